//! What students hand in. Each kind of problem is a folder here, with one type that implements [`Kind`].

pub mod function;
mod kind;
pub mod program;
pub mod proof;

pub use kind::{Description, Kind, SourceRules};
