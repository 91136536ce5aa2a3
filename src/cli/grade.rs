//! `judge grade`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use jiff::civil::DateTime;

use super::output::{self, Destination, OutputArgs};
use super::{Exit, Global, note, progress, task};
use crate::class::{self, Class};
use crate::grade::Options;
use crate::report::safe;
use crate::results::AttemptRule;
use crate::{dates, store, text, units, verify};

const EXAMPLES: &str = "Examples:
  judge grade
  judge grade submissions.zip --problem sum --gradebook export.csv --column \"Lab 3\"
  judge grade clones/ --shard 2/8
  judge grade . --student me --junit junit.xml";

/// Grade a class
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An LMS download, zipped or not, or a folder with a folder for each student [default: submissions/]
    source: Option<PathBuf>,
    /// Grade only this problem; may be repeated
    #[arg(short, long = "problem", value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Where to write the results [default: results/, or results/shards/I-of-N/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Take all of SOURCE as this one student's work
    #[arg(long, value_name = "NAME")]
    student: Option<String>,
    /// Use this in place of each problem's `due`, like "2027-01-15 23:59"
    #[arg(long, value_name = "TIME", value_parser = dates::read_due)]
    due: Option<DateTime>,
    /// Grade only share I of N; `judge report` joins the shares
    #[arg(long, value_name = "I/N", value_parser = parse_shard, conflicts_with = "gradebook")]
    shard: Option<(usize, usize)>,
    /// Start no build or run after this long, like 9m; what is unfinished gets no score
    #[arg(long, value_name = "TIME", value_parser = units::parse_duration)]
    deadline: Option<Duration>,
    /// Run every test again, even if its result is cached
    #[arg(long)]
    rerun: bool,
    #[command(flatten)]
    output: OutputArgs,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    shard.filter(|&(index, count)| (1..=count).contains(&index)).ok_or("write I/N with I from 1 to N, like 2/8")
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let deadline = args.deadline.map(|time| Instant::now() + time);
    let course = global.course()?;
    let source = args.source.map_or_else(|| course.path("submissions"), |typed| global.path(&typed));
    let out = match (args.out, args.shard) {
        (Some(out), _) => out,
        (None, None) => course.path("results"),
        (None, Some((index, count))) => {
            store::ignore_in_git(&course.path("results"))?;
            course.path(&format!("results/shards/{index}-of-{count}"))
        }
    };
    let mut destination = Destination::open(out, &args.output, global)?;
    destination.scope.is_part_of_class = args.student.is_some() || args.shard.is_some();
    let only = !args.problems.is_empty();
    let names = if only { args.problems } else { course.problem_ids()? };
    ensure!(!names.is_empty(), "{} has no problems; start a course with `judge init`", course.root.display());
    if destination.gradebook.is_some() && !only {
        output::ensure_one_problem(&names)?;
    }
    let mut problems = names.iter().map(|name| global.problem(&course, name)).collect::<Result<Vec<_>>>()?;
    problems.sort_by(|a, b| a.id.cmp(&b.id));
    problems.dedup_by(|a, b| a.id == b.id);
    problems.iter_mut().for_each(|problem| problem.policy.due = args.due.or(problem.policy.due));

    let private: Vec<_> =
        [source.clone(), destination.out.clone()].into_iter().chain(args.output.paths(global)).collect();
    let runner = global.runner(&course, &problems, &private)?;
    let choosing = problems.iter().filter(|problem| problem.policy.attempt != AttemptRule::Latest);
    let read_options = class::ReadOptions {
        only,
        student: args.student,
        every_attempt: choosing.map(|problem| problem.id.clone()).collect(),
        scratch: runner.sandbox.scratch().into(),
        ..class::ReadOptions::of(&course, &problems)?
    };
    let mut class = Class::read(&source, &read_options)?;
    note_gaps(&class, &read_options);
    problems.retain(|problem| class.submissions.iter().any(|submission| submission.problem == problem.id));
    let shard = args.shard.map(|(index, count)| class.keep_shard(index, count));
    let tasks = problems.into_iter().map(|problem| task(&runner, &course, problem)).collect::<Result<Vec<_>>>()?;

    let options = Options { rerun: args.rerun, deadline, ..Options::default() };
    let mut results = progress::grade(&runner, &tasks, &class.submissions, options)?;
    let is_cut_short = deadline.is_some_and(|deadline| Instant::now() >= deadline);
    if !is_cut_short {
        verify::add_examples(&runner, &course, &tasks, &class.submissions, &mut results);
        verify::diagnosis::add(&runner, &tasks, &class.submissions, &mut results, deadline);
        tasks
            .iter()
            .filter_map(|task| verify::prompts_note(&runner, task, &class.submissions, &results))
            .for_each(note);
    }
    results.shard = shard;
    destination.publish(results, &read_options.problems, is_cut_short)
}

/// Says what the source or the options leave undone.
fn note_gaps(class: &Class, read_options: &class::ReadOptions) {
    let tell = |what: &str, names: &[String]| {
        if !names.is_empty() {
            note(format_args!("{what}: {}", safe::list(names)));
        }
    };
    let files = text::count(class.ignored.len(), "file");
    tell(&format!("Passed over {files} that no student's name is on"), &class.ignored);
    let mut unnamed = read_options.problems.clone();
    unnamed.retain(|problem| class.submissions.iter().all(|submission| submission.problem != *problem));
    tell("Not graded without --problem, since no file is named after them", &unnamed);
}
