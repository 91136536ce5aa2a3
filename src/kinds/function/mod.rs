//! Submissions that are one function: its signature in each language, and the driver that calls it.
//!
//! A driver makes a whole program of the function. It reads the test's input as it is and prints an ordinary output,
//! so it holds no secret, and the comparison stays outside. `docs/functions.md` is the manual.

mod c;
mod clauses;
mod definition;
mod driver;
mod java;
mod kind;
mod python;
mod reading;
mod rust;
mod signature;
mod spec;

pub use kind::Function;
pub use spec::RawFunction;
