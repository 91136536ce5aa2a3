//! Writes a problem's tests from its input description and its reference.
//!
//! `catalog` lists the edge cases of each variable and `strategy` combines them into plans. `draw` bends a plan into
//! a legal input, `select` keeps the inputs that add something, and `set` stores them. No choice depends on time or
//! on the number of jobs.

mod balance;
mod catalog;
mod counts;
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
mod soundness;
mod stored;
mod strategy;
mod supply;

pub use counts::shortfalls;
pub use draw::Drawn;
pub use oracle::Oracle;
pub use replay::replay;
pub use set::{Recipe, tests};
pub use supply::{Reach, Supply};

/// Raised whenever the same spec, reference and secret would give other tests, so that they get another id.
const VERSION: u32 = 2;

/// What is wrong with a problem's tests. No student is graded on them.
#[derive(Debug)]
pub struct Faults(pub Vec<String>);

impl std::fmt::Display for Faults {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

impl std::error::Error for Faults {}

#[cfg(test)]
pub(crate) mod fixtures;
