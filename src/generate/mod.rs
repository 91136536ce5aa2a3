//! Writes a problem's tests from its input description and its reference.
//!
//! `catalog` lists the edge cases of each variable and `strategy` combines them into plans. `draw` bends a plan into
//! a legal input, `select` keeps the inputs that add something, and `set` stores them. No choice depends on time or
//! on the number of jobs.

mod balance;
mod catalog;
mod draw;
mod folder;
pub mod hardening;
mod network;
mod oracle;
mod pattern;
mod pick;
mod plan;
mod random;
mod repair;
mod replay;
mod select;
mod set;
mod stored;
mod strategy;
mod supply;

pub use draw::Drawn;
pub use oracle::Oracle;
pub use replay::replay;
pub use set::{Recipe, tests};
pub use stored::StoredFaults;
pub use supply::{Reach, Supply};

/// Raised whenever the same spec, reference and secret would give other tests, so that they get another id.
const VERSION: u32 = 2;

#[cfg(test)]
pub(crate) mod fixtures;
