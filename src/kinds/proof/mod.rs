//! Submissions that are proofs: a C starter with ACSL annotations added, checked by Frama-C's WP and CVC4.
//!
//! The prover takes axioms and admissions on trust, so the `gate` comes first. `docs/proofs.md` is the manual.

mod annotation;
mod gate;
mod goals;
mod kind;
mod prover;
mod tools;

pub use kind::{Proof, RawProof};
pub use prover::try_prover;
pub use tools::{PACKAGES, versions};
