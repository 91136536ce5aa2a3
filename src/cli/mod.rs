//! The command line: a file for each command.

mod doctor;
mod export;
mod generate;
mod grade;
mod init;
mod new;
mod output;
mod progress;
mod report;
mod run;
mod similar;
mod stress;
mod verify;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, CommandFactory, Parser, Subcommand};
use serde::Serialize;

use crate::grade::{Task, TimeLimit};
use crate::problem::{Course, Problem};
use crate::report::{Audience, safe};
use crate::runner::Runner;
use crate::sandbox::{Mode, Sandbox};
use crate::text;

const EXAMPLES: &str = "\
Examples:
  judge init course                 Start a course, with a problem and a sample class
  judge grade                       Grade everything in submissions/
  judge grade lms.zip --problem sum --gradebook export.csv --column \"Lab 3\"
  judge run sum solution.py         Judge one submission, test by test
  judge verify sum                  Check a problem and the strength of its tests

Exit codes: 0 done; 1 not accepted, a fault found, or a failing input found; 2 judge could not do all of its job.";

/// Grades programming assignments: writes tests from a short spec, runs submissions in a sandbox, gives verdicts.
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
struct Global {
    /// Work as if started in this folder
    #[arg(short = 'C', global = true, value_name = "COURSE")]
    course: Option<PathBuf>,
    /// Runs at a time [default: the cores available]
    #[arg(short, long, global = true)]
    jobs: Option<NonZeroUsize>,
    /// How programs are confined
    #[arg(long, global = true, value_enum, default_value_t, value_name = "MODE")]
    sandbox: Mode,
    /// Log each build and run, and why the cache had none or a run was repeated
    #[arg(short, long, global = true)]
    verbose: bool,
    /// Print one JSON document; messages go to standard error
    #[arg(long, global = true)]
    json: bool,
    /// Show hidden tests, and what programs printed on them, to staff; with =students, in feedback too
    #[arg(long, global = true, value_enum, value_name = "TO", hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "staff")]
    reveal: Option<Audience>,
}

#[derive(Subcommand)]
enum Command {
    Grade(grade::Args),
    Run(run::Args),
    Gen(generate::Args),
    Verify(verify::Args),
    Stress(stress::Args),
    New(new::Args),
    Report(report::Args),
    Similar(similar::Args),
    Export(export::Args),
    Init(init::Args),
    /// Check this machine: the sandbox, and a small program in each language
    Doctor,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How a command ended. An `Err` is `Incomplete` too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Yes = 0,
    No = 1,
    Incomplete = 2,
}

/// What `-v` prints to.
struct Log;

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("judge")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            note(safe::line(&record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

pub fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    if global.verbose && log::set_logger(&Log).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
    let exit = dispatch(command, &global).unwrap_or_else(|error| {
        let message = safe::log(&format!("{error:#}"));
        let red = anstyle::AnsiColor::Red.on_default().bold();
        note(format_args!("{red}error:{red:#} {message}"));
        if global.json {
            let _ = print_json(&serde_json::json!({ "error": message }));
        }
        Exit::Incomplete
    });
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command, global: &Global) -> Result<Exit> {
    match command {
        Command::Grade(args) => grade::main(args, global),
        Command::Run(args) => run::main(args, global),
        Command::Gen(args) => generate::main(args, global),
        Command::Verify(args) => verify::main(args, global),
        Command::Stress(args) => stress::main(args, global),
        Command::New(args) => new::main(args, global),
        Command::Report(args) => report::main(args, global),
        Command::Similar(args) => similar::main(args, global),
        Command::Export(args) => export::main(args, global),
        Command::Init(args) => init::main(args, global),
        Command::Doctor => doctor::main(global),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            print(String::from_utf8_lossy(&script)).map(|()| Exit::Yes)
        }
    }
}

impl Global {
    fn course(&self) -> Result<Course> {
        Course::open(self.course.as_deref().unwrap_or(".".as_ref()))
    }

    /// Where a path that the user typed leads: from the current folder if it is there, else from `-C`.
    fn path(&self, typed: &std::path::Path) -> PathBuf {
        match &self.course {
            Some(course) if !typed.exists() => course.join(typed),
            _ => typed.into(),
        }
    }

    /// A problem by its name or path.
    fn problem(&self, course: &Course, typed: &str) -> Result<Problem> {
        let path = self.path(typed.as_ref());
        let by_name = course.path("problems").join(typed).exists() || !path.exists();
        course.problem(if by_name { typed } else { path.to_str().context("a path is not UTF-8")? })
    }

    /// The problems named or, if none is, all of the course's.
    fn problems(&self, course: &Course, typed: &[String]) -> Result<Vec<Problem>> {
        let names = if typed.is_empty() { course.problem_ids()? } else { typed.into() };
        let root = course.root.display();
        ensure!(!names.is_empty(), "{root} has no problems; start one with `judge new NAME`");
        names.iter().map(|name| self.problem(course, name)).collect()
    }

    /// No program may read the course, the problems, or anything beneath `private`.
    fn runner(&self, course: &Course, problems: &[Problem], private: &[PathBuf]) -> Result<Runner> {
        let dirs = problems.iter().flat_map(Problem::paths);
        let private: Vec<_> = dirs.chain(private).cloned().collect();
        let cache = course.cache()?;
        let sandbox = Sandbox::new(self.sandbox, &[private, course.private_paths()].concat())?;
        Ok(Runner::new(sandbox, cache, self.jobs.map(usize::from)))
    }

    /// Prints `json` with `--json`, and `text` without it.
    fn print_either(&self, json: &impl Serialize, text: impl Display) -> Result<()> {
        if self.json { print_json(json) } else { print(text) }
    }
}

/// A problem with its tests, which are generated if need be.
fn task(runner: &Runner, course: &Course, problem: Problem) -> Result<Task> {
    let mut task = Task { set: crate::generate::tests(runner, course, &problem)?, problem };
    let id = task.problem.id.clone();
    let tell = |what: &str| note(text::printable(format!("{id}: {what}").as_bytes()));
    let notes = &task.problem.expectations.notes;
    notes.faults.iter().chain(&notes.caveats).for_each(|remark| tell(remark));
    let origin =
        task.settle_time_limit(runner, || tell("timing the jury's submissions, once, to find the time limit"))?;
    if matches!(origin, TimeLimit::Derived | TimeLimit::Guessed) {
        tell(&task.time_limit_note(origin));
    }
    Ok(task)
}

/// Prints to standard output, with colour if that is a terminal and `NO_COLOR` is not set.
fn print(text: impl Display) -> Result<()> {
    finish_printing(anstream::stdout().write_all(text.to_string().as_bytes()))
}

fn print_json(value: &impl Serialize) -> Result<()> {
    let json = safe::json(&serde_json::to_string_pretty(value)?);
    finish_printing(writeln!(io::stdout(), "{json}"))
}

/// A reader that has left, like `head`, has seen all that it wanted.
fn finish_printing(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot print"),
        _ => Ok(()),
    }
}

/// Prints a line to standard error.
fn note(line: impl Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}
