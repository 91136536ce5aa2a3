//! Judging a proof: WP writes the goals, and the prover tries each in the sandbox.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use super::goals::{Goal, Goals, ProverAnswer, Status};
use super::tools;
use crate::data::Data;
use crate::language::Source;
use crate::results::Verdict;
use crate::runner::{Outcome, Runner};
use crate::sandbox::{Command, Facts};
use crate::text;

/// An open goal takes all of its steps, so the rest are not tried after this many.
const MOST_OPEN: usize = 3;
/// A whole proof may take this many times the steps of one goal.
const GOALS_WORTH: u64 = 40;

/// One proof at a time spreads over all the jobs.
static PROVING: Mutex<()> = Mutex::new(());

/// What the goals so far add up to.
#[derive(Default)]
struct Tally {
    tried: usize,
    open: Vec<String>,
    steps: u64,
    was_stopped: bool,
}

impl Tally {
    fn add(&mut self, goal: &Goal, answer: ProverAnswer) {
        self.tried += 1;
        self.steps += answer.steps;
        self.was_stopped |= answer.status == Status::Stopped;
        self.open.extend((answer.status != Status::Proved).then(|| goal.title.clone()));
    }

    fn is_settled(&self, steps: u64) -> bool {
        self.was_stopped || self.open.len() >= MOST_OPEN || self.steps > steps * GOALS_WORTH
    }

    fn failure(&self, goals: &Goals, steps: u64) -> Option<(Verdict, String)> {
        if self.open.is_empty() {
            let reason = format!("the whole proof takes more than {} steps", steps * GOALS_WORTH);
            return self.is_settled(steps).then_some((Verdict::Tle, reason));
        }
        let mut reason = format!("{} not proved within {steps} steps", text::count(self.open.len(), "goal"));
        reason.extend(self.open.iter().map(|title| format!("\n- {title}")));
        if let untried @ 1.. = goals.left.len() - self.tried {
            reason += &format!("\nAnother {untried} of the {} goals were not tried.", goals.total);
        }
        Some((Verdict::Wa, reason))
    }
}

pub fn prove(runner: &Runner, source: &Source, contracts: &[(&str, usize)], steps: u64) -> Result<Outcome> {
    let outcome = prove_source(runner, source, contracts, steps)?;
    if outcome.verdict != Verdict::Ac {
        try_prover(runner)?;
    }
    Ok(outcome)
}

/// Fails unless a small, true contract is proved here. A student is blamed only after this has passed.
pub fn try_prover(runner: &Runner) -> Result<()> {
    let source = tools::source(tools::HELLO, Vec::new())?;
    let proved = prove_source(runner, &source, &[("square", 1)], 250_000).and_then(|outcome| {
        ensure!(outcome.verdict == Verdict::Ac, "{}", outcome.reason.unwrap_or_default());
        Ok(())
    });
    proved.context("Frama-C does not work on this machine (try `judge doctor`)")
}

fn prove_source(runner: &Runner, source: &Source, contracts: &[(&str, usize)], steps: u64) -> Result<Outcome> {
    let folder = runner.sandbox.folder()?;
    source.files.iter().try_for_each(|file| file.data.save(&folder.path().join(&file.name)))?;
    let command = Command { dir: Some(folder.path().into()), ..tools::write_goals()? };
    let run = runner.sandbox.run_with_retries(&command, &Data::default())?;
    let (mut facts, log) = (run.facts, String::from_utf8_lossy(&run.stdout.bytes()?).into_owned());
    let failure = if facts.exceeded.is_some() {
        Some((Verdict::Tle, "the annotations are too many or too large for WP to make goals of".into()))
    } else if !facts.succeeded() {
        let complaint = log.find("rror").and_then(|at| log[..at].rfind('\n')).map_or(&*log, |at| &log[at..]);
        let complaint = text::excerpt(&[complaint.as_bytes(), &run.stderr].concat(), 10, 800);
        Some((Verdict::Ce, format!("WP cannot handle the annotations:{complaint}")))
    } else {
        let goals = Goals::read(&log, &folder.files()?, source, contracts)?;
        try_goals(runner, &goals.left, steps, &mut facts)?.failure(&goals, steps)
    };
    Ok(match failure {
        Some((verdict, reason)) => Outcome { reason: Some(reason), ..Outcome::new(verdict, &facts) },
        None => Outcome::new(Verdict::Ac, &facts),
    })
}

/// The tally is that of trying the goals in order, however many were tried at once.
fn try_goals(runner: &Runner, goals: &[Goal], steps: u64, facts: &mut Facts) -> Result<Tally> {
    let (command, so_far) = (tools::prove_goal(steps)?, Mutex::new(Tally::default()));
    let _turn = PROVING.lock().unwrap();
    let try_goal = |goal: &Goal| {
        let run = runner.sandbox.run_with_retries(&command, &goal.problem()?)?;
        anyhow::Ok((goal.answer(&run)?, run.facts))
    };
    let answers = runner.map(goals, |goal| {
        if so_far.lock().unwrap().is_settled(steps) {
            return Ok(None);
        }
        let tried = try_goal(goal)?;
        so_far.lock().unwrap().add(goal, tried.0);
        Ok(Some(tried))
    })?;
    let mut tally = Tally::default();
    for (goal, tried) in goals.iter().zip(answers) {
        if tally.is_settled(steps) {
            break;
        }
        let (answer, used) = tried.map_or_else(|| try_goal(goal), Ok)?;
        tally.add(goal, answer);
        facts.cpu += used.cpu;
        facts.wall += used.wall;
        facts.memory.0 = facts.memory.0.max(used.memory.0);
    }
    Ok(tally)
}
