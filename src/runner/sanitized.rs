//! Judging a program that was built with the sanitizers.
//!
//! They cost time and memory, so they decide only what they found, and runs that stay within the limits even so.
//! Any other run is made again with a plain build, whose verdict counts.

use anyhow::{Result, bail};

use super::outcome::Outcome;
use crate::build::{Builder, Built, Program};
use crate::language::{Source, leak_check_fault};
use crate::results::Verdict;
use crate::sandbox::Limits;
use crate::units::ByteSize;

/// A program that was built without them is simply run.
pub fn judge(
    builder: &Builder,
    program: &Program,
    limits: Limits,
    run: impl Fn(&Program, Limits) -> Result<Outcome>,
) -> Result<Outcome> {
    let Some(language) = program.source.language.without_sanitizers.clone() else { return run(program, limits) };
    let memory = ByteSize(limits.memory.0 * 2 + ByteSize::mib(64).0);
    let outcome = run(program, Limits { cpu: limits.cpu * 2, wall: limits.wall * 2, memory, ..limits })?;
    let stderr = outcome.detail.as_ref().map_or("", |detail| &detail.stderr);
    if leak_check_fault(stderr, &program.source.language).is_some() {
        // The program could have printed anything there, so the cause is asked of a program of our own.
        builder.ensure_leaks_are_found(&program.source.language)?;
        bail!("leaks cannot be looked for in this build: it needs line numbers, so it must not be stripped");
    }
    let has_output = matches!(outcome.verdict, Verdict::Ac | Verdict::Wa);
    let is_within = outcome.cpu() <= limits.cpu && outcome.memory_kib <= limits.memory.0 >> 10;
    if has_output && is_within || outcome.is_sanitizer_finding {
        return Ok(outcome);
    }
    if !has_output {
        // If they cannot start here, the plain build would pass what they should have caught.
        builder.ensure_works(&program.source.language)?;
    }
    log::info!("running {} again without the sanitizers: they found nothing", program.name());
    match builder.build(&Source { language, ..program.source.clone() })? {
        Built::Program(plain) => run(&plain, limits),
        Built::Failed(messages) => bail!("it compiles only with the sanitizers:\n{messages}"),
    }
}
