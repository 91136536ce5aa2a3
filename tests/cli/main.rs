//! Tests of the real binary, with real compilers.

mod support;

mod guards;
mod languages;
mod regrading;
mod verdicts;
