//! What `stress` prints.

use super::{explain, layout};
use crate::results::{Example, Verdict};
use crate::text::count;

pub fn outcome(passed: usize, example: Option<&Example>) -> String {
    let style = layout::style(Verdict::Ac).bold();
    match example {
        Some(example) => layout::section(&explain::example(example)),
        None => format!("{style}No failure{style:#} on {}.\n", count(passed, "fresh input")),
    }
}
