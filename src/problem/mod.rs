//! A course and its problems. Each loader checks its format once, into a [`Problem`]; later code never sees YAML.

mod checked;
mod course;
mod expectations;
mod groups;
mod package;
mod pattern;
mod spec;
pub mod yaml;

pub use checked::{Counts, NamedTest, Problem, StoredTest, Timing};
pub use course::{Course, Secret};
pub use expectations::{Bound, Expectations, KnownOutput, KnownSolution, Notes, Rule, Validator};
pub use groups::{Aggregate, Grader, Group, Groups, Scoring, Verdicts};
pub use spec::{RawSpec, write as write_spec, write_named_tests};
