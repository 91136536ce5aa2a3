//! Tests of the real binary, with real compilers.

mod soundness;
mod support;

mod assignments;
mod checkers;
mod class_problems;
mod classroom;
mod functions;
mod generating;
mod guards;
mod handins;
mod hardening;
mod inputs;
mod keeping;
mod languages;
mod layers;
mod lms;
mod notebooks;
mod one_verdict;
mod package_export;
mod packages;
mod prompts;
mod proofs;
mod regrading;
mod reports;
mod rules;
mod sanitizers;
mod scoring;
mod shipped;
mod shortcuts;
mod staff_files;
mod unit_tests;
mod upgrade;
mod verdicts;
mod verifying;
