//! The list of a problem's tests: what the reference passes.

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::protocol::Found;
use super::suite::Suite;
use super::tester::{TestId, Tester};
use crate::build::Program;
use crate::results::Verdict;
use crate::runner::{Outcome, Runner};
use crate::sandbox::Limits;
use crate::store::{self, Hash};
use crate::text;

/// A test that the reference passes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passed {
    pub file: String,
    pub found: Found,
}

/// Leaves out the tests that are skipped. Fails if the reference fails one.
pub fn passed_by(reference: &Program, tester: &Tester, runner: &Runner, limits: Limits) -> Result<Vec<Passed>> {
    let mut files = Vec::new();
    for file in &tester.assignment.suite.files {
        if tester.framework.may_hold_tests(file)? {
            files.push(&*file.name);
        }
    }
    let of_files = runner.map(&files, |file| passed_in(file, reference, tester, runner, limits))?;
    Ok(of_files.concat())
}

fn passed_in(file: &str, reference: &Program, tester: &Tester, runner: &Runner, limits: Limits) -> Result<Vec<Passed>> {
    let found = match tester.find(runner, reference, file, limits)? {
        Ok(found) => found,
        Err(why) => bail!("{file} does not load with the reference{}", quoted(runner, file, &why)?),
    };
    let ids: Vec<_> = found.iter().map(|test| TestId { file: file.into(), key: test.key.clone() }).collect();
    let mut judged = Vec::new();
    while judged.len() < ids.len() {
        judged.extend(tester.judge(runner, reference, &ids[judged.len()..], limits)?);
        let mut failed =
            found.iter().zip(&judged).filter(|(_, it)| !it.was_skipped && it.outcome.verdict != Verdict::Ac);
        if let Some((test, it)) = failed.next() {
            return Err(failure(runner, file, test, &it.outcome)?);
        }
    }
    let passed = found.into_iter().zip(judged).filter(|(_, it)| !it.was_skipped);
    Ok(passed.map(|(found, _)| Passed { file: file.into(), found }).collect())
}

fn failure(runner: &Runner, file: &str, test: &Found, outcome: &Outcome) -> Result<anyhow::Error> {
    let detail = outcome.detail.clone().unwrap_or_default();
    let advice = match outcome.verdict {
        Verdict::Tle | Verdict::Mle | Verdict::Ole => "; raise the problem's `limits`, which hold for each test",
        _ => "; each test runs on its own, and must not need an earlier one",
    };
    let said = quoted(runner, file, &[detail.assertion, detail.stderr].concat())?;
    let (function, reason) = (&test.function, outcome.reason.as_deref().unwrap_or_default());
    Ok(anyhow!("the reference gets {} on `{function}` in {file} ({reason}){advice}{said}", outcome.verdict))
}

/// What may quote a hidden file is saved and not printed, since students may see a job's log.
fn quoted(runner: &Runner, file: &str, said: &str) -> Result<String> {
    if said.is_empty() {
        return Ok(String::new());
    }
    if !Suite::is_hidden(file) {
        return Ok(format!(":\n{}", text::printable(said.trim_end().as_bytes())));
    }
    let path = runner.cache.join("failed").join(format!("{}.txt", Hash::random()?.short()));
    store::write(&path, said)?;
    Ok(format!(".\nThe messages are saved as {}", path.display()))
}
