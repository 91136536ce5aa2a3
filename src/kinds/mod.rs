//! What students hand in: a folder for each kind of problem.

pub mod function;
pub mod proof;
