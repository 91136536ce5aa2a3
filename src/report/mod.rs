//! Results, rendered for people and for other programs.

pub mod ci;
mod explain;
mod feedback;
pub mod folder;
mod history;
mod html;
pub mod merge;
pub mod safe;
mod spreadsheet;
pub mod stress;
mod table;
pub mod terminal;
pub mod verify;

use std::ops::Deref;

use crate::results::Results;

/// Results that have passed the one filter. Every format takes these, so none can quote a hidden test by mistake.
pub struct Shown(Results);

impl Shown {
    /// Unless `reveal`, drops everything that quotes a hidden test or what a program printed on it.
    pub fn new(mut results: Results, reveal: bool) -> Self {
        if !reveal {
            let tests = results.results.iter_mut().flat_map(|graded| &mut graded.tests);
            tests.filter(|test| test.hidden).for_each(|test| test.detail = None);
        }
        results.revealed = reveal;
        Self(results)
    }
}

impl Deref for Shown {
    type Target = Results;

    fn deref(&self) -> &Results {
        &self.0
    }
}
