//! Tests of the real binary, with real compilers.

mod support;

mod generating;
mod guards;
mod languages;
mod regrading;
mod shipped;
mod verdicts;
mod verifying;
