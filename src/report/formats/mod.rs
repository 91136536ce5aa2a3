//! The report formats.

mod github;
pub(super) mod grades;
pub mod html;
mod junit;
mod platforms;

use super::format::{CiFormat, StaffFormat};

pub const STAFF: &[StaffFormat] = &[grades::FORMAT, html::FORMAT];
pub const CI: &[CiFormat] = &[junit::FORMAT, github::FORMAT, platforms::GRADESCOPE, platforms::CLASSROOM50];
