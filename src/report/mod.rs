//! Results, rendered for people and for other programs.

mod explain;
pub mod safe;
pub mod stress;
mod table;
pub mod terminal;
pub mod verify;

use crate::results::Results;

/// The one filter: drops everything that quotes a hidden test or what a program printed on it.
pub fn conceal(results: &mut Results) {
    for test in results.results.iter_mut().flat_map(|graded| &mut graded.tests).filter(|test| test.hidden) {
        test.detail = None;
    }
}
