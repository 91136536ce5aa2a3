//! Results, rendered for people and for other programs.

mod explain;
mod feedback;
pub mod folder;
pub mod format;
pub mod formats;
pub mod history;
mod layout;
pub mod merge;
pub mod safe;
mod shown;
pub mod similar;
mod table;
pub mod terminal;
pub mod verify;

pub use shown::{Audience, ForStudents, Shown};
