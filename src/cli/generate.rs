//! `judge gen`.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::{Exit, Global, print, print_json, progress, task};
use crate::class::{Class, ReadOptions, Submission};
use crate::generate::hardening::Hardening;
use crate::generate::{self, EarlierSet};
use crate::grade::Task;
use crate::problem::{Course, Problem};
use crate::report::safe;
use crate::runner::Runner;
use crate::text::count;
use crate::units::ByteSize;
use crate::verify::{self, ClassFindings, Dispute, Grade, GradeChange, Hardened, SetAside, Targets};

const EXAMPLES: &str = "Examples:
  judge gen
  judge gen sum --harden
  judge gen sum --harden --class submissions.zip";

/// Generate and store the tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Names under problems/, or paths of problems [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Add tests that kill the reference's surviving mutants and the wrong solutions that pass
    #[arg(long)]
    harden: bool,
    /// Instead, add the fewest tests that catch wrong submissions which pass today. SOURCE is as for `judge grade`
    #[arg(long, value_name = "SOURCE", requires = "harden")]
    class: Option<PathBuf>,
    /// Make the tests with this release's generator, if an earlier one made them. Grades may change
    #[arg(long)]
    renew: bool,
    /// The most mutants to harden against [default: 60, or none with --class]
    #[arg(long, value_name = "N", requires = "harden")]
    mutants: Option<usize>,
}

#[derive(Serialize)]
struct Summary {
    problem: String,
    set: String,
    public: usize,
    hidden: usize,
    bytes: u64,
    /// Where fewer tests were made than were asked for, and why.
    shortfalls: Vec<String>,
    /// Whether `hardening.json` names tests that this set lacks, because an earlier generator found them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    needs_hardening_again: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    hardened: Option<Hardened>,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let problems = global.problems(&course, &args.problems)?;
    let source = args.class.as_ref().map(|typed| global.path(typed));
    let runner = global.runner(&course, &problems, source.as_slice())?;
    let read = |source: PathBuf| read_class(&runner, &course, &source, &problems, !args.problems.is_empty());
    let class = source.map(read).transpose()?;
    let known = args.mutants.or(class.is_none().then_some(super::verify::MUTANTS));
    let mut summaries = Vec::new();
    for problem in problems {
        let mut made = progress::spin(format!("Generating {}", problem.id), || {
            if args.renew || args.harden {
                let earlier = if args.renew { EarlierSet::Renew } else { EarlierSet::Refuse };
                generate::tests_with(&runner, &course, &problem, earlier)?;
            }
            task(&runner, &course, problem)
        })?;
        let mut hardened = None;
        if args.harden && (made.problem.is_generated() || !args.problems.is_empty()) {
            let is_its = |submission: &&Submission| submission.problem == made.problem.id;
            let submissions =
                class.as_ref().map(|class| Vec::from_iter(class.submissions.iter().filter(is_its).cloned()));
            let targets = Targets { known, class: submissions.as_deref() };
            let message = format!("Hardening {}", made.problem.id);
            hardened = Some(progress::spin(message, || verify::harden(&runner, &course, &mut made, targets))?);
        }
        let summary = summary(&made, hardened, args.renew)?;
        if !global.json {
            print(&summary)?;
        }
        summaries.push(summary);
    }
    if global.json {
        print_json(&serde_json::json!({ "schema": 1, "problems": summaries }))?;
    }
    let mut findings = summaries.iter().filter_map(|summary| summary.hardened.as_ref()?.class.as_ref());
    Ok(if findings.any(|findings| findings.suspect.is_some()) { Exit::No } else { Exit::Yes })
}

fn read_class(runner: &Runner, course: &Course, source: &Path, problems: &[Problem], only: bool) -> Result<Class> {
    let problems = problems.iter().unique_by(|problem| &problem.id).cloned().collect_vec();
    let scratch = runner.sandbox.scratch().into();
    Class::read(source, &ReadOptions { only, scratch, ..ReadOptions::of(course, &problems)? })
}

fn summary(Task { problem, set }: &Task, hardened: Option<Hardened>, is_renewed: bool) -> Result<Summary> {
    let hidden = set.tests.iter().filter(|test| test.hidden).count();
    let bytes = set.tests.iter().map(|test| Ok(test.input.size()? + test.answer.size()?)).sum::<Result<u64>>()?;
    Ok(Summary {
        problem: problem.id.clone(),
        set: set.id.clone(),
        public: set.tests.len() - hidden,
        hidden,
        bytes,
        shortfalls: generate::shortfalls(problem, set)?,
        needs_hardening_again: is_renewed && Hardening::read(problem)?.is_outdated(),
        hardened,
    })
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { problem, set, public, hidden, bytes, shortfalls, needs_hardening_again, hardened } = self;
        let (problem, tests) = (safe::line(problem), count(public + hidden, "test"));
        writeln!(f, "{problem}: {tests} ({public} public, {hidden} hidden), {}, set {set}", ByteSize(*bytes))?;
        shortfalls.iter().try_for_each(|remark| writeln!(f, "  {}", safe::line(remark)))?;
        if *needs_hardening_again {
            writeln!(
                f,
                "  An earlier generator found the tests in hardening.json, and this set lacks them: harden again."
            )?;
        }
        hardened.iter().try_for_each(|hardened| write_hardened(f, problem.as_str(), hardened))
    }
}

fn write_hardened(f: &mut fmt::Formatter, problem: &str, hardened: &Hardened) -> fmt::Result {
    let Hardened { added, killed, alive, class } = hardened;
    if let Some(dispute) = class.as_ref().and_then(|findings| findings.suspect.as_ref()) {
        return write_dispute(f, problem, dispute);
    }
    let advice = if *added > 0 { "; commit hardening.json to keep them" } else { "" };
    writeln!(f, "  Hardening added {}{advice}.", count(*added, "test"))?;
    killed.iter().try_for_each(|name| writeln!(f, "  killed    {}", safe::line(name)))?;
    alive.iter().try_for_each(|name| writeln!(f, "  survives  {}", safe::line(name)))?;
    class.iter().try_for_each(|findings| write_class(f, findings))
}

fn write_class(f: &mut fmt::Formatter, findings: &ClassFindings) -> fmt::Result {
    let ClassFindings { tried, caught, set_aside, changes, suspect: _ } = findings;
    writeln!(f, "  Tried the {} that passed a group, and caught {}.", count(*tried, "submission"), caught.len())?;
    for SetAside { student, reason } in set_aside {
        writeln!(f, "  No test was added for {}: {}.", safe::line(student), safe::line(reason))?;
    }
    if changes.is_empty() {
        return writeln!(f, "  No grade would change.");
    }
    writeln!(f, "  {} would change at the next `judge grade`:", count(changes.len(), "grade"))?;
    let width = changes.iter().map(|change| safe::line(&change.student).chars().count()).max().unwrap_or(0);
    let show =
        |Grade { verdict, score }: &Grade| score.map_or(verdict.to_string(), |score| format!("{score} ({verdict})"));
    for GradeChange { student, before, after } in changes {
        writeln!(f, "    {:width$}  from {} to {}", safe::line(student), show(before), show(after))?;
    }
    Ok(())
}

fn write_dispute(f: &mut fmt::Formatter, problem: &str, dispute: &Dispute) -> fmt::Result {
    let Dispute { students, with_reference, input, reference_answer, class_answer } = dispute;
    let agreeing = count(students.len(), "submission");
    writeln!(f, "  The reference is suspect, so nothing was added.")?;
    writeln!(f, "  On one input, {agreeing} agree on another answer, and {with_reference} on the reference's.")?;
    for (what, path) in
        [("the input", input), ("the reference's answer", reference_answer), ("the class's answer", class_answer)]
    {
        writeln!(f, "    {what:22}  {}", safe::line(&path.display().to_string()))?;
    }
    writeln!(
        f,
        "  If the class is right, correct the reference. If not, copy the first two files to tests/ of {problem}."
    )
}
