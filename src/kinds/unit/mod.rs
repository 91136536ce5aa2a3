//! Code that the teacher's unit tests call.
//!
//! A submission is built without any test. Each file of tests is then built against it, and run by a harness that
//! drives the real framework. A public test's build and run have no hidden file.

mod entries;
mod framework;
mod frameworks;
mod googletest;
mod junit;
mod kind;
mod leftovers;
mod list;
mod outcome;
mod protocol;
mod python;
mod rust;
mod suite;
mod tester;

pub use entries::GroupRule;
pub use frameworks::{EXAMPLES, Example, RawUnit};
pub use kind::{Unit, UnitSpec};
