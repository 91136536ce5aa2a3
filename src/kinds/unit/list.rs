//! The list of a problem's tests: what the reference passes.

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::outcome::Judged;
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
    let id = |key: String| TestId { file: file.into(), key };
    let mut ids: Vec<_> = found.iter().map(|test| id(test.key.clone())).collect();
    let mut judged = Vec::new();
    for (at, test) in found.iter().enumerate() {
        if judged.len() == at {
            judged.extend(tester.judge(runner, reference, &ids[at..], limits)?);
        }
        // A test that needs what the earlier ones of its file leave is always run after them.
        if has_failed(&judged[at]) && at > 0 && tester.can_chain(runner, reference, file)? {
            ids[at] = id(found[..=at].iter().map(|test| &test.key).join("\n"));
            judged[at] = tester.judge(runner, reference, &ids[at..=at], limits)?.swap_remove(0);
        }
        if has_failed(&judged[at]) {
            return Err(failure(runner, file, test, &judged[at].outcome)?);
        }
    }
    let tests = found.into_iter().zip(ids).map(|(found, id)| Found { key: id.key, ..found });
    let passed = tests.zip(judged).filter(|(_, it)| !it.was_skipped);
    Ok(passed.map(|(found, _)| Passed { file: file.into(), found }).collect())
}

fn has_failed(judged: &Judged) -> bool {
    !judged.was_skipped && judged.outcome.verdict != Verdict::Ac
}

fn failure(runner: &Runner, file: &str, test: &Found, outcome: &Outcome) -> Result<anyhow::Error> {
    let detail = outcome.detail.clone().unwrap_or_default();
    let advice = match outcome.verdict {
        Verdict::Tle | Verdict::Mle | Verdict::Ole => "; raise the problem's `limits`, which hold for each test",
        _ => "",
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
