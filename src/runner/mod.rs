//! Building programs and judging their runs: what generation, grading and verifying all stand on.

mod checker;
mod dialogue;
mod outcome;
mod parallel;
mod runs;
mod sanitized;
mod test_run;

pub use checker::{CheckerFault, Score};
pub use outcome::Outcome;
pub use runs::Runner;
pub use test_run::TestRun;
