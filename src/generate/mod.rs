//! generate

mod set;

pub use set::tests;
