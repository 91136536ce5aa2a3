//! The inside of the `judge` command. A module imports only from those listed above it.

pub mod units;

pub mod text;

pub mod store;

pub mod archive;

pub mod data;

pub mod results;

pub mod expr;

pub mod input;

pub mod syntax;

pub mod language;

pub mod sandbox;

pub mod function;

pub mod proof;

pub mod problem;

pub mod build;

pub mod compare;

pub mod verdict;

pub mod runner;

pub mod generate;

pub mod class;

pub mod grade;

pub mod verify;

pub mod export;

pub mod report;

pub mod cli;
