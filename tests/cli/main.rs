//! Tests of the real binary, with real compilers.

mod soundness;
mod support;

mod checkers;
mod classroom;
mod functions;
mod generating;
mod guards;
mod handins;
mod hardening;
mod keeping;
mod languages;
mod layers;
mod lms;
mod one_verdict;
mod package_export;
mod packages;
mod proofs;
mod regrading;
mod reports;
mod sanitizers;
mod scoring;
mod shipped;
mod shortcuts;
mod upgrade;
mod verdicts;
mod verifying;
