//! The inside of the `judge` command. A module imports only from those listed above it.

#![deny(unsafe_code)]

pub mod units;

pub mod text;

pub mod dates;

pub mod store;

pub mod data;

pub mod archive;

pub mod results;

pub mod expr;

pub mod input;

pub mod syntax;

pub mod language;

pub mod rules;

#[allow(unsafe_code)]
pub mod sandbox;

pub mod test;

pub mod build;

pub mod compare;

pub mod verdict;

pub mod runner;

pub mod kinds;

pub mod problem;

pub mod generate;

pub mod class;

pub mod grade;

pub mod term;

pub mod similarity;

pub mod verify;

pub mod export;

pub mod report;

pub mod cli;
