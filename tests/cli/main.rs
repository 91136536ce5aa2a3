//! Tests of the real binary, with real compilers.

mod support;

mod languages;
