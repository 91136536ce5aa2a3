//! Scoring by a package's nested groups.

use anyhow::{Context, Result, bail, ensure};

use super::Task;
use crate::problem::Checker;
use crate::problem::package::{Aggregate, Branch, Child, Grader, Package, Verdicts};
use crate::results::Verdict;
use crate::runner::{Outcome, Runner, Score};
use crate::sandbox::Limits;
use crate::verdict;

/// From the worst to the best, under the format's names.
const NAMES: [(Verdict, &str); 6] = [
    (Verdict::Re, "RTE"),
    (Verdict::Mle, "MLE"),
    (Verdict::Tle, "TLE"),
    (Verdict::Ole, "OLE"),
    (Verdict::Wa, "WA"),
    (Verdict::Ac, "AC"),
];

/// What a test or a branch came to.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub verdict: Verdict,
    pub score: f64,
}

struct Marker<'a> {
    runner: &'a Runner,
    task: &'a Task,
    package: &'a Package,
    outcomes: &'a [Option<Outcome>],
    marks: Vec<Mark>,
}

impl Task {
    /// A mark for each branch, the root's first. One that was never reached is `Skipped`. An error is a JE.
    pub fn marks(&self, runner: &Runner, package: &Package, outcomes: &[Option<Outcome>]) -> Result<Vec<Mark>> {
        let marks = vec![Mark { verdict: Verdict::Skipped, score: 0.0 }; package.tree.branches.len()];
        let mut marker = Marker { runner, task: self, package, outcomes, marks };
        marker.branch(0)?;
        Ok(marker.marks)
    }
}

impl Marker<'_> {
    fn branch(&mut self, at: usize) -> Result<Mark> {
        let branch = &self.package.tree.branches[at];
        if branch.requires.iter().any(|&required| self.marks[required].verdict != Verdict::Ac) {
            return Ok(self.marks[at]);
        }
        let mut marks = Vec::new();
        for child in &branch.children {
            let mark = match *child {
                Child::Test(test) => self.test(branch, test)?,
                Child::Branch(inner) => self.branch(inner)?,
            };
            marks.push(mark);
            if branch.stops && mark.verdict != Verdict::Ac {
                break;
            }
        }
        let mark = match &branch.grader {
            Grader::Custom(args) => self.ask_grader(args, &marks)?,
            &Grader::Default { verdicts, aggregate, ignore_sample, accept_if_any } => {
                let counted = &marks[if ignore_sample { marks.len() - 1 } else { 0 }..];
                let is_enough = accept_if_any && counted.iter().any(|mark| mark.verdict == Verdict::Ac);
                let verdict = if is_enough { Verdict::Ac } else { worst(verdicts, counted) };
                let scores: Vec<_> = counted.iter().map(|mark| mark.score).collect();
                Mark { verdict, score: aggregate.of(&scores, verdict == Verdict::Ac) }
            }
        };
        ensure!(
            mark.score <= branch.bound + 1e-6,
            "the score of {} on data/{} is above its maximum of {}",
            mark.score,
            branch.name,
            branch.bound
        );
        self.marks[at] = mark;
        Ok(mark)
    }

    fn test(&self, branch: &Branch, at: usize) -> Result<Mark> {
        let name = &self.task.set.tests[at].name;
        let outcome = self.outcomes[at].as_ref().filter(|outcome| outcome.verdict != Verdict::Je);
        let Outcome { verdict, score, .. } = *outcome.with_context(|| format!("test {name} was not judged"))?;
        let is_whole = matches!(branch.grader, Grader::Default { aggregate: Aggregate::Whole(_), .. });
        let score = match score {
            _ if verdict != Verdict::Ac => branch.reject_score,
            None => branch.accept_score,
            Some(_) if is_whole => bail!("the checker scored {name}, whose group is pass-fail"),
            Some(_) if branch.bound == 0.0 && branch.name == "sample" => 0.0,
            Some(Score::Points(points)) => points,
            Some(Score::Share(share)) => share * branch.accept_score,
        };
        Ok(Mark { verdict, score })
    }

    fn ask_grader(&self, args: &[String], marks: &[Mark]) -> Result<Mark> {
        let path = self.package.grader.as_ref().context("the package has no grader")?;
        let usual = Checker::USUAL_LIMITS;
        let limits = Limits::new(usual.time, usual.memory, usual.output);
        let mut command = self.runner.own_program(&self.task.problem, path)?.command(limits)?;
        command.argv.extend(args.iter().cloned());
        let name =
            |mark: &Mark| NAMES.iter().find(|(verdict, _)| *verdict == mark.verdict).map_or("WA", |(_, name)| name);
        let lines: String = marks.iter().map(|mark| format!("{} {}\n", name(mark), mark.score)).collect();
        let run = self.runner.run_own(&command, &lines.as_str().into())?;
        if let Some(failure) = verdict::failure(&run.facts, &limits, &Default::default(), "") {
            bail!("the grader {} {}", path.display(), failure.reason);
        }
        let said = String::from_utf8_lossy(&run.stdout.head(1000)?).into_owned();
        let read = || {
            let [word, score] = said.split_whitespace().collect::<Vec<_>>()[..] else { return None };
            let verdict = NAMES.iter().find(|(_, name)| *name == word)?.0;
            Some(Mark { verdict, score: score.parse().ok().filter(|score: &f64| score.is_finite())? })
        };
        read().with_context(|| format!("the grader {} gave no verdict and score", path.display()))
    }
}

fn worst(mode: Verdicts, marks: &[Mark]) -> Verdict {
    let mut failures = marks.iter().map(|mark| mark.verdict).filter(|&verdict| verdict != Verdict::Ac);
    let rank = |verdict: &Verdict| NAMES.iter().position(|(own, _)| own == verdict).unwrap_or(NAMES.len());
    match mode {
        Verdicts::WorstError => failures.min_by_key(rank),
        Verdicts::FirstError => failures.next(),
        Verdicts::AlwaysAccept => None,
    }
    .unwrap_or(Verdict::Ac)
}
