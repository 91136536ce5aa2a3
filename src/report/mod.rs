//! Results, rendered for people and for other programs.

pub mod ci;
mod explain;
mod feedback;
pub mod folder;
mod history;
mod html;
pub mod merge;
pub mod safe;
mod shown;
mod spreadsheet;
pub mod stress;
mod table;
pub mod terminal;
pub mod verify;

pub use shown::{Audience, ForStudents, Shown};
