//! Tests of the real binary, with real compilers.

mod support;

mod generating;
mod guards;
mod languages;
mod regrading;
mod shipped;
mod shortcuts;
mod verdicts;
mod verifying;
