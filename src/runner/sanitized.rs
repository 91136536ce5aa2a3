//! Judging a program that was built with the sanitizers.
//!
//! They cost time and memory, so they decide only what they found, and runs that stay within the limits even so.
//! Any other run is made again with a plain build, whose verdict counts.

use anyhow::{Context, Result, bail};

use super::{Outcome, Runner};
use crate::build::{Built, Program};
use crate::language::{Finding, Source};
use crate::results::Verdict;
use crate::sandbox::Limits;
use crate::units::ByteSize;

impl Runner {
    pub(super) fn judge_sanitized(
        &self,
        program: &Program,
        limits: Limits,
        judge: impl Fn(&Program, Limits) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let memory = ByteSize(limits.memory.0 * 2 + ByteSize::mib(64).0);
        let outcome = judge(program, Limits { cpu: limits.cpu * 2, wall: limits.wall * 2, memory, ..limits })?;
        let has_output = matches!(outcome.verdict, Verdict::Ac | Verdict::Wa);
        let is_within = outcome.cpu_ms <= limits.cpu.as_secs_f64() * 1e3 && outcome.memory_kib <= limits.memory.0 >> 10;
        if has_output && is_within || outcome.reason.as_deref().is_some_and(Finding::is_behind) {
            return Ok(outcome);
        }
        if !has_output {
            // If they cannot start here, the plain build would pass what they should have caught.
            self.builder.vouch_for(&program.source.language)?;
        }
        let language = self.languages.get(&program.source.language.id).context("the language has gone")?.clone();
        match self.builder.build(&Source { language, ..program.source.clone() })? {
            Built::Program(plain) => judge(&plain, limits),
            Built::Failed(messages) => bail!("it compiles only with the sanitizers:\n{messages}"),
        }
    }
}
