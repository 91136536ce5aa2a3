//! From the tests' scores to final ones: attempts, lateness, and the teacher's adjustments. Nothing is run.

mod adjustments;
mod final_score;
mod matching;
mod notes;

use std::mem;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::results::{Graded, Results};
pub use adjustments::{Adjustments, FILE};
pub use matching::Scope;
pub use notes::notes;

/// Leaves one result for each student and problem, with its final score. What an earlier call did is undone.
pub fn settle(results: &mut Results, adjustments: &Adjustments, scope: &Scope) -> Result<()> {
    ensure!(
        adjustments.has_file() || !results.adjusted,
        "these results have adjustments, but this course has no {FILE}; name it with --adjustments, or undo them with an empty one"
    );
    let mut adjusted = matching::by_submission(adjustments, results, scope)?;
    results.adjusted = !adjusted.is_empty();
    let key = |graded: &Graded| (graded.student.clone(), graded.problem.clone());
    for (key, attempts) in &mem::take(&mut results.results).into_iter().chunk_by(key) {
        let with_others = |mut graded: Graded| mem::take(&mut graded.other_attempts).into_iter().chain([graded]);
        let attempts = attempts.flat_map(with_others).sorted_by_key(|graded| graded.attempt).collect();
        let adjustment = adjusted.remove(&key).unwrap_or_default();
        let graded = final_score::of(attempts, results.problem(&key.1), &adjustment);
        results.results.push(graded);
    }
    Ok(())
}
