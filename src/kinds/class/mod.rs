//! Submissions that are a class, tested by sequences of calls. `docs/classes.md` is the manual.
//!
//! A test's input has the constructor's arguments and then a line for each call: `push 3`. Its answer has a line for
//! each call with a result: `pop: 3`. The drivers read and print as those of functions do.

mod calls;
mod feedback;
mod forms;
mod kind;
mod spec;
mod spelling;
mod writing;

pub use calls::{Calls, Method, Sifted};
pub use kind::Class;
pub use spec::RawClass;
