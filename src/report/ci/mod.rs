//! Results in the forms that CI services and autograding platforms read. Students see all of these.

pub mod github;
pub mod junit;
pub mod platforms;

use super::{explain, terminal};
use crate::results::{Graded, Verdict};

/// Why a submission ran no tests, or has no score.
fn cause(graded: &Graded) -> &str {
    graded.message.as_deref().filter(|_| graded.verdict != Verdict::Je).unwrap_or(graded.verdict.meaning())
}

fn plain(section: &explain::Section) -> String {
    anstream::adapter::strip_str(&terminal::section(section)).to_string()
}
