//! `judge doctor`.

use std::fmt::Write;
use std::sync::Arc;

use anstyle::AnsiColor;
use anyhow::Result;
use rustix::process::{Resource, getrlimit};
use serde::Serialize;

use super::{Exit, Global};
use crate::kinds::proof;
use crate::kinds::unit::{EXAMPLES, Example};
use crate::language::{Language, Languages, Rules};
use crate::runner::Runner;
use crate::sandbox::{self, Sandbox};
use crate::text;
use crate::units::ByteSize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    /// It works, with less than it could have.
    Note,
    /// Optional, and not installed.
    Absent,
    Broken,
}

#[derive(Serialize)]
struct Check {
    name: String,
    status: Status,
    message: String,
}

impl Check {
    fn new(name: &str, status: Status, message: impl ToString) -> Self {
        Self { name: name.into(), status, message: text::printable(message.to_string().as_bytes()) }
    }
}

pub fn main(global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let runner = global.runner(&course, &[], &[]);
    let mut checks = Vec::new();
    match &runner {
        Ok(runner) => {
            checks.extend(protection(&runner.sandbox));
            checks.extend(machine(runner));
            let languages: Vec<_> = course.languages.iter().filter(|each| !each.rules.extensions.is_empty()).collect();
            checks.extend(runner.map(&languages, |each| Ok(language(runner, each)))?);
            checks.extend(sanitizers(runner, &course.languages));
            checks.extend(runner.map(&EXAMPLES, |example| Ok(framework(runner, &course.languages, example)))?);
            checks.push(prover(runner));
        }
        Err(error) => checks.push(Check::new("sandbox", Status::Broken, format!("{error:#}"))),
    }
    let sandbox = runner.as_ref().ok().map(|runner| runner.sandbox.protection().to_string());
    global.print_either(&serde_json::json!({ "sandbox": sandbox, "checks": checks }), render(&checks))?;
    Ok(if checks.iter().any(|check| check.status == Status::Broken) { Exit::Incomplete } else { Exit::Yes })
}

fn protection(sandbox: &Sandbox) -> Vec<Check> {
    let protection = sandbox.protection();
    let landlock =
        if protection.landlock { format!(" (Landlock version {})", sandbox::landlock_abi()) } else { String::new() };
    let mut checks = vec![if protection.confines() {
        Check::new("sandbox", Status::Ok, format!("{protection}{landlock}, with seccomp and limits"))
    } else {
        Check::new("sandbox", Status::Note, "none: programs can do whatever you can")
    }];
    if let Some((stronger, why)) = sandbox.refusals().last() {
        checks.push(Check::new("", Status::Note, format!("{stronger} would add a second fence, but: {why}")));
    }
    checks
}

fn machine(runner: &Runner) -> Vec<Check> {
    let capacity =
        format!("{} at a time, within {} of free memory", text::count(runner.jobs, "run"), sandbox::available_memory());
    let mut checks = vec![Check::new("machine", Status::Ok, capacity)];
    if let Some(most) = getrlimit(Resource::Stack).maximum.map(ByteSize) {
        let message =
            format!("deep recursion stops at {most}, the hard stack limit; raise it with `ulimit -Hs unlimited`");
        checks.push(Check::new("stack", Status::Note, message));
    }
    checks
}

fn language(runner: &Runner, language: &Arc<Language>) -> Check {
    let Rules { name, hello, install, .. } = &language.rules;
    let toolchain = match language.toolchain() {
        Ok(toolchain) => toolchain,
        Err(error) => return Check::new(name, Status::Absent, error),
    };
    match runner.builder.run_hello(language) {
        Ok(()) if hello.is_empty() => Check::new(name, Status::Note, "found, but not tried: it has no `hello`"),
        Ok(()) => Check::new(name, Status::Ok, &toolchain.version),
        Err(error) => {
            let install = if install.is_empty() { String::new() } else { format!("Install it whole ({install}). ") };
            let section = format!("[languages.{}] in judge.toml", language.id);
            let mend = format!("{install}If it needs files in another folder, add that to `reads` under {section}.");
            Check::new(name, Status::Broken, format!("{}\n{mend}", format!("{error:#}").trim_end()))
        }
    }
}

/// Few problems ask for them, so their absence is not a fault.
fn sanitizers(runner: &Runner, languages: &Languages) -> Option<Check> {
    let c = languages.get("c").filter(|c| c.toolchain().is_ok())?;
    Some(match runner.builder.run_hello(&c.with_sanitizers(Default::default())) {
        Ok(()) => Check::new("sanitizers", Status::Ok, "for problems with `sanitize: true`"),
        Err(error) => {
            let message = format!("`sanitize: true` needs the compiler's libasan and libubsan: {error:#}");
            Check::new("sanitizers", Status::Absent, message.trim_end())
        }
    })
}

/// A course needs at most a few of them, so one that does not work is not a fault.
fn framework(runner: &Runner, languages: &Languages, example: &Example) -> Check {
    let Example { title, unit, .. } = example;
    match example.run(runner, languages, &[]) {
        Ok(()) => Check::new(title, Status::Ok, format!("for problems with `unit: {unit}`")),
        Err(error) => {
            let cause = error.root_cause().to_string();
            let cause = text::excerpt(cause.trim().as_bytes(), 2, 200);
            Check::new(title, Status::Absent, format!("for `unit: {unit}`, {}\n{cause}", unit.how_to_install()))
        }
    }
}

fn prover(runner: &Runner) -> Check {
    match proof::versions().map(|versions| proof::try_prover(runner).map(|()| versions)) {
        Ok(Ok(versions)) => Check::new("proofs", Status::Ok, versions),
        Ok(Err(error)) => {
            let mend = format!("Install it whole (apt install --no-install-recommends {}).", proof::PACKAGES);
            Check::new("proofs", Status::Broken, format!("{}\n{mend}", error.root_cause()))
        }
        Err(error) => Check::new("proofs", Status::Absent, error),
    }
}

fn render(checks: &[Check]) -> String {
    let width = checks.iter().map(|check| check.name.chars().count()).max().unwrap_or(0);
    let mut out = String::new();
    for Check { name, status, message } in checks {
        let (word, colour) = match status {
            Status::Ok => ("ok", AnsiColor::Green),
            Status::Note => ("note", AnsiColor::Yellow),
            Status::Absent => ("absent", AnsiColor::Yellow),
            Status::Broken => ("broken", AnsiColor::Red),
        };
        let (style, message) = (colour.on_default(), message.replace('\n', &format!("\n{:1$}", "", width + 10)));
        let _ = writeln!(out, "{style}{word:6}{style:#}  {name:width$}  {message}");
    }
    out
}
