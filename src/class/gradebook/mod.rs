//! The teacher's own export, filled in. Only rows with a new grade go back, with only the columns
//! that an import needs, so that uploading it can change nothing else.

mod book;
mod columns;
mod fill;
mod given;
mod matching;
mod roster;

pub use book::Gradebook;
pub use fill::FilledGradebook;
pub use given::GivenGrades;
pub use roster::{Roster, key as id_key};
