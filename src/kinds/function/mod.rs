//! Submissions that are functions: their signatures in each language, and the driver that calls them.
//!
//! A driver makes a whole program of the function. It reads the test's input as it is and prints an ordinary output,
//! so it holds no secret, and the comparison stays outside. `docs/functions.md` is the manual.
//!
//! Classes are driven by the same means, so some of the modules are open to `kinds::class`.

mod c;
pub(super) mod call;
mod clauses;
pub(super) mod code;
mod cpp;
pub(super) mod declared;
pub(super) mod definition;
pub(super) mod dialects;
pub(super) mod driver;
mod feedback;
mod java;
mod kind;
pub(super) mod literals;
pub(super) mod names;
mod python;
pub(super) mod reading;
pub(super) mod results;
mod rust;
mod several;
mod several_spec;
pub(super) mod signature;
mod spec;

pub use kind::Function;
pub use several::Functions;
pub use several_spec::RawFunctions;
pub use spec::RawFunction;
