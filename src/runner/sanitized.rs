//! Judging a program that was built with the sanitizers.
//!
//! They cost time and memory, so they decide only what they found, and runs that stay within the limits even so.
//! Any other run is made again with a plain build, whose verdict counts.

use anyhow::{Result, bail};

use super::{Outcome, TestRun};
use crate::build::Built;
use crate::language::Source;
use crate::results::Verdict;
use crate::sandbox::Limits;
use crate::units::ByteSize;

/// A program that was built without them is simply run.
pub fn judge(asked: TestRun, run: impl Fn(TestRun) -> Result<Outcome>) -> Result<Outcome> {
    let TestRun { runner, program, limits, .. } = asked;
    let Some(language) = program.source.language.without_sanitizers.clone() else { return run(asked) };
    let memory = ByteSize(limits.memory.0 * 2 + ByteSize::mib(64).0);
    let raised = Limits { cpu: limits.cpu * 2, wall: limits.wall * 2, memory, ..limits };
    let outcome = run(TestRun { limits: raised, ..asked })?;
    let has_output = matches!(outcome.verdict, Verdict::Ac | Verdict::Wa);
    let is_within = outcome.cpu() <= limits.cpu && outcome.memory_kib <= limits.memory.0 >> 10;
    if has_output && is_within || outcome.is_sanitizer_finding {
        return Ok(outcome);
    }
    if !has_output {
        // If they cannot start here, the plain build would pass what they should have caught.
        runner.builder.ensure_works(&program.source.language)?;
    }
    log::info!("running {} again without the sanitizers: they found nothing", program.name());
    match runner.builder.build(&Source { language, ..program.source.clone() })? {
        Built::Program(plain) => run(TestRun { program: &plain, ..asked }),
        Built::Failed(messages) => bail!("it compiles only with the sanitizers:\n{messages}"),
    }
}
