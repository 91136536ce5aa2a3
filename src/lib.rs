//! The inside of the `judge` command. A module imports only from those listed above it.

pub mod text;
pub mod units;

pub mod expr;

pub mod input;

pub mod store;

pub mod results;

pub mod generate;

pub mod class;

pub mod verify;

pub mod report;
