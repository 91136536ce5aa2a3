//! Frama-C and CVC4: how each is found and called.
//!
//! Why3 reaches its provers through a named socket, which the sandbox refuses. So WP runs with an empty cache and
//! `offline`, which makes it write each goal's file and start no prover, and `judge` runs CVC4 on those files itself.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::language::{Language, Source, SourceFile, Toolchain};
use crate::sandbox::{Command, Limits};
use crate::test;
use crate::units::ByteSize;

pub const PACKAGES: &str = "frama-c-base why3 cvc4";

/// What Frama-C is given in place of the student's file, with the same line numbers.
pub const MAIN: &str = "proof.c";

/// Where WP writes the goals, and its count of them.
pub const GOALS: &str = "goals";
pub const REPORT: &str = "report.json";

/// A small, true contract that WP cannot prove without CVC4.
pub const HELLO: &str = "/*@ requires 0 <= x <= 9; ensures \\result >= x; */\nint square(int x) { return x * x; }\n";

/// Building a proof is checking its syntax and types.
static FRAMA_C: LazyLock<Arc<Language>> = LazyLock::new(|| {
    let rules = toml::toml! {
        name = "Frama-C"
        extensions = ["c"]
        compile = "frama-c -no-autoload-plugins -kernel-verbose 0 {main}"
        version = "-version"
        reads = ["/etc/ocamlfind.conf"]
        hello = HELLO
    };
    Language::tool("acsl", rules)
});

static CVC4: LazyLock<Arc<Language>> = LazyLock::new(|| {
    let rules = toml::toml! {
        name = "CVC4"
        run = "cvc4"
        version = "--version"
    };
    Language::tool("cvc4", rules)
});

fn toolchain(tool: &'static Language) -> Result<&'static Toolchain> {
    let name = &tool.rules.name;
    tool.toolchain().map_err(|_| {
        anyhow!("proofs need {name}, which was not found; install it (apt install --no-install-recommends {PACKAGES})")
    })
}

fn prover_version() -> Result<&'static str> {
    toolchain(&CVC4)?.version.split_whitespace().last().context("cvc4 does not say its version")
}

/// Fails if either is missing.
pub fn versions() -> Result<String> {
    Ok(format!("Frama-C {}, CVC4 {}", toolchain(&FRAMA_C)?.version, prover_version()?))
}

/// Why3's settings are among its files, so the key of its build covers the prover too.
pub fn source(code: &str, mut files: Vec<SourceFile>) -> Result<Source> {
    toolchain(&FRAMA_C)?;
    let (path, version) = (toolchain(&CVC4)?.program("cvc4"), prover_version()?);
    let settings =
        format!("[main]\nmagic = 14\n[partial_prover]\nname = \"CVC4\"\npath = {path:?}\nversion = {version:?}\n");
    files.extend([SourceFile::new(".why3.conf", &*settings), SourceFile::new(MAIN, code)]);
    Ok(Source { main: MAIN.into(), ..Source::bare(&FRAMA_C, files) })
}

/// Writes every goal, those for run-time errors included. One job keeps its log in the order of its listing.
pub fn write_goals() -> Result<Command> {
    let words = format!(
        "-no-autoload-plugins -load-module wp,rtegen {MAIN} -wp -wp-rte -wp-prover cvc4 -wp-par 1 -wp-cache offline \
         -wp-cache-dir . -wp-out {GOALS} -wp-filename-truncation 0 -wp-report-json {REPORT} -wp-print -wp-msg-key prover"
    );
    let limits = Limits::new(Duration::from_secs(60), ByteSize::mib(1024), ByteSize::mib(64));
    command(&FRAMA_C, "frama-c", &words, Limits { disk: ByteSize::mib(256), ..limits })
}

/// Reads one goal.
pub fn prove_goal(steps: u64) -> Result<Command> {
    let words = format!("--lang=smt2 --no-interactive --stats --rlimit={steps}");
    command(&CVC4, "cvc4", &words, goal_limits(steps).of_run())
}

/// These are only for a search that stops counting steps. The steps themselves take a fraction of this time.
pub fn goal_limits(steps: u64) -> test::StatedLimits {
    let time = Duration::from_micros(120 * steps).max(Duration::from_secs(10));
    test::StatedLimits { time, memory: ByteSize::mib(1024), output: ByteSize::mib(1) }
}

fn command(tool: &'static Language, program: &str, words: &str, limits: Limits) -> Result<Command> {
    let toolchain = toolchain(tool)?;
    let argv = [toolchain.program(program)].into_iter().chain(words.split_whitespace().map(String::from)).collect();
    Ok(Command { env: toolchain.env.clone(), reads: toolchain.reads.clone(), ..Command::new(argv, limits) })
}
