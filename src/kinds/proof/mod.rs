//! Submissions that are proofs: a C starter with ACSL annotations added, checked by Frama-C's WP and CVC4.
//!
//! The prover takes axioms and admissions on trust, so the `gate` comes first. `docs/proofs.md` is the manual.

mod annotation;
mod gate;
pub mod goals;
mod kind;
pub mod tools;

pub use kind::{Proof, RawProof};
