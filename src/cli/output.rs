//! Where results go: the options and steps that `grade`, `run` and `report` share.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::{Exit, Global, note, print, print_json};
use crate::class::gradebook::{Gradebook, Roster};
use crate::problem::Course;
use crate::report::format::{CiFormat, CiOutput};
use crate::report::{Shown, folder, formats, safe, terminal};
use crate::results::{Results, Verdict};
use crate::store::{self, Ledger, OnForeignFile};
use crate::term::{self, Adjustments, Scope};

// What `grade` and `report` write besides the folder of results.
#[derive(clap::Args)]
#[command(next_help_heading = "Grades")]
pub struct OutputArgs {
    /// Your points, extensions and comments [default: the course's adjustments.csv]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// An export from the LMS, to fill in as gradebook.csv
    #[arg(long, value_name = "EXPORT")]
    gradebook: Option<PathBuf>,
    /// The assignment's column in it, if there is more than one
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
    /// The column's points possible, if the export does not say
    #[arg(long, value_name = "POINTS", requires = "gradebook", value_parser = positive)]
    out_of: Option<f64>,
    /// A CSV that maps students, in its first column, to the gradebook's ids
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    roster: Option<PathBuf>,
    /// Also replace the grades in the export that judge did not give
    #[arg(long, requires = "gradebook")]
    replace_grades: bool,
    #[command(flatten)]
    ci: CiArgs,
}

/// Which problems make up a grade is for the teacher to say, since what was handed in is up to the students.
pub fn ensure_one_problem(problems: &[String]) -> Result<()> {
    ensure!(
        problems.len() <= 1,
        "say which problems the gradebook's column is for, with a --problem for each one to add up: {}",
        problems.join(", ")
    );
    Ok(())
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let is_positive = |points: &f64| points.is_finite() && *points > 0.0;
    text.parse().ok().filter(is_positive).ok_or("write a number above 0, like 20")
}

impl OutputArgs {
    /// The files that no program may read.
    pub fn paths(&self, global: &Global) -> impl Iterator<Item = PathBuf> {
        self.gradebook.iter().chain(&self.roster).chain(&self.adjustments).map(|path| global.path(path))
    }

    fn read_gradebook(&self, global: &Global) -> Result<Option<Gradebook>> {
        let Some(path) = self.gradebook.as_ref().map(|path| global.path(path)) else { return Ok(None) };
        let roster = self.roster.as_ref().map(|path| Roster::read(&global.path(path))).transpose()?;
        Gradebook::read(&path, self.column.as_deref(), self.out_of, roster).map(Some)
    }
}

/// The CI formats that were asked for, each with its file if it takes one.
pub struct CiArgs(Vec<(&'static CiFormat, PathBuf)>);

impl clap::Args for CiArgs {
    fn augment_args(command: Command) -> Command {
        command.next_help_heading("CI and autograders").args(formats::CI.iter().map(|format| {
            let option = Arg::new(format.option).long(format.option).help(format.help);
            match format.output {
                CiOutput::File(_) => option.value_name("FILE").value_parser(clap::value_parser!(PathBuf)),
                CiOutput::Log(_) => option.action(ArgAction::SetTrue),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for CiArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let asked_for = |format: &'static CiFormat| match format.output {
            CiOutput::File(_) => matches.get_one::<PathBuf>(format.option).map(|path| (format, path.clone())),
            CiOutput::Log(_) => matches.get_flag(format.option).then(|| (format, PathBuf::new())),
        };
        Ok(Self(formats::CI.iter().filter_map(asked_for).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}

impl CiArgs {
    pub fn write(&self, results: &Shown, is_cut_short: bool, ledger: &Ledger) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut results = results.for_students();
        results.is_cut_short = is_cut_short;
        for (format, path) in &self.0 {
            match format.output {
                CiOutput::File(render) => {
                    let text = render(&results)?;
                    save(ledger, path, |file| Ok(file.write_all(text.as_bytes())?))?;
                }
                // Runners read both streams, and standard output may be JSON.
                CiOutput::Log(write) => write(&results, |line| note(line))?,
            }
        }
        Ok(())
    }
}

/// The record of the single files that commands in this course wrote.
pub fn ledger(course: &Course) -> Ledger {
    let dir = course.path(".judge");
    // Without the folder there is no record, and files are only kept more often.
    let _ = store::ignore_in_git(&dir);
    Ledger::open(&dir)
}

/// Writes a file, and says where the one before it went if that was not `judge`'s.
pub fn save(ledger: &Ledger, path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    if let Some(copy) = ledger.write(path, OnForeignFile::KeepCopy, fill)? {
        note(safe::line(&format!("The earlier {} may be yours, so it is kept as {}.", path.display(), copy.display())));
    }
    Ok(())
}

/// Where results go, and the teacher's files that shape them. Those are read before anything is run.
pub struct Destination<'a> {
    pub out: PathBuf,
    pub gradebook: Option<Gradebook>,
    pub scope: Scope,
    /// Whether the results are earlier ones, whose scores stay as they were.
    pub is_history: bool,
    adjustments: Adjustments,
    args: &'a OutputArgs,
    global: &'a Global,
}

impl<'a> Destination<'a> {
    pub fn open(out: PathBuf, args: &'a OutputArgs, global: &'a Global) -> Result<Self> {
        let outputs: Vec<_> = folder::contents().iter().filter_map(|it| out.join(it.0).canonicalize().ok()).collect();
        for input in args.paths(global) {
            let input_path = input.canonicalize().with_context(|| format!("cannot read {}", input.display()))?;
            ensure!(!outputs.contains(&input_path), "{} is where results go; move or rename it", input.display());
        }
        let course = global.course()?;
        let adjustments = match &args.adjustments {
            Some(path) => Adjustments::read(&global.path(path))?,
            None => Adjustments::of_course(&course.path(""))?,
        };
        adjustments.ensure_has_rows_of(&out.join(folder::MANUAL))?;
        let scope = Scope { course_problems: course.problem_ids()?, is_part_of_class: false };
        Ok(Self { out, gradebook: args.read_gradebook(global)?, scope, is_history: false, adjustments, args, global })
    }

    /// Writes the folder of results and the CI formats, and prints the class. The gradebook gets the sum over `problems`.
    pub fn publish(self, mut results: Results, problems: &[String], is_cut_short: bool) -> Result<Exit> {
        let Self { out, gradebook, scope, is_history, adjustments, args, global } = self;
        if let Some(book) = &gradebook {
            book.mark_late(&mut results);
            results.absent = book.absent(&results);
            if book.has_unused_roster(&results) {
                note("The roster has no effect: its first column names none of the students as grades.csv does.");
            }
        }
        if !is_history {
            term::settle(&mut results, &adjustments, &scope)?;
        }
        for (what, students) in term::notes(&results) {
            note(if students.is_empty() { what } else { format!("{what}: {}", safe::list(&students)) });
        }
        let results = Shown::new(results, global.reveal);
        let fill = |book: Gradebook| {
            let given = (!args.replace_grades).then(|| folder::given(&out, &book));
            book.fill(&results, problems, given.as_ref())
        };
        let filled = gradebook.map(fill).transpose()?;
        let written = folder::write(&out, &results, filled.as_ref())?;
        let summary = terminal::summary_of_writing(&results, &written, filled.as_ref());
        if global.json {
            print_json(&*results)?;
            note(summary.trim_end());
        } else {
            print(format_args!("{}\n{summary}", terminal::class(&results)))?;
        }
        let is_unmatched = filled.is_some_and(|filled| filled.matched == 0);
        if is_unmatched {
            note(
                "No student matches a row of the gradebook. Is it this class's? If so, map the students with --roster.",
            );
        }
        args.ci.write(&results, is_cut_short, &Ledger::open(&out))?;
        let has_error = results.results.iter().any(|graded| graded.verdict == Verdict::Je && graded.needs_a_look());
        Ok(if has_error || is_unmatched { Exit::Incomplete } else { Exit::Yes })
    }
}
