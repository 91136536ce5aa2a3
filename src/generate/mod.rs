//! Writes a problem's tests from its input description and its reference.
//!
//! `catalog` lists the edge cases of each variable and `strategy` combines them into plans. `mixture` makes random plans.
//! `draw` makes a legal input from a plan, `search` tries many small ones, `select` keeps the inputs that add
//! something, and `set` stores them in the folders that `location` gives.
//! No choice depends on time or on the number of jobs.

mod balance;
mod calls;
mod catalog;
mod counts;
mod draw;
mod enumeration;
mod folder;
mod goal;
mod graph_shape;
mod group_tests;
pub mod hardening;
mod input_source;
mod location;
mod mixture;
mod oracle;
mod pattern;
mod phrase;
mod pick;
mod plan;
mod presentation;
mod probes;
mod random;
mod recipe;
mod redraw;
mod repair;
mod replay;
mod search;
mod select;
mod set;
mod sifter;
mod soundness;
mod stored;
mod strategy;
mod trace;
mod variation;
mod vocabulary;
mod wish;

pub use counts::shortfalls;
pub use draw::Drawn;
pub use input_source::{InputSource, Reach};
pub use oracle::{Oracle, check_typed_size};
pub use recipe::Recipe;
pub use replay::replay;
pub use set::{EarlierSet, searched, tests, tests_with};
pub use stored::Faults;

#[cfg(test)]
pub(crate) mod fixtures;
