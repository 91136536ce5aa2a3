//! `judge init`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Exit, Global, new};
use crate::export::public::{BINARY, FOR_STUDENTS};
use crate::export::{Bundle, own_binary};
use crate::problem::Course;
use crate::units::ByteSize;
use crate::{store, text};

const SETTINGS: &str = "judge.toml";
const PROBLEM: &str = "largest";
/// Work on the problem that `judge new` starts from.
const SAMPLE_CLASS: [(&str, &str); 5] = [
    ("sample-correct", "input()\nprint(max(int(word) for word in input().split()))\n"),
    ("sample-first-ten", "input()\nprint(max(int(word) for word in input().split()[:10]))\n"),
    ("sample-prompt", "input('How many? ')\nprint(max(int(word) for word in input().split()))\n"),
    (
        "sample-starts-at-zero",
        "input()\nbest = 0\nfor word in input().split():\n    best = max(best, int(word))\nprint(best)\n",
    ),
    ("sample-typo", "input()\nprint(max(int(word) for word in input().split())\n"),
];

/// Start a course, with a problem and a sample class; in a course, add only what is missing
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge init course\n  judge init --ci github")]
pub struct Args {
    /// The course's folder [default: the current one]
    dir: Option<PathBuf>,
    /// Also write what this system needs to grade; may be repeated
    #[arg(long, value_enum, value_name = "SYSTEM", value_delimiter = ',')]
    ci: Vec<CiSystem>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum CiSystem {
    /// Workflows for staff and for students
    Github,
    /// Pipelines for staff and for students
    Gitlab,
    /// A job array
    Slurm,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let dir: PathBuf = global.course.iter().chain(&args.dir).collect();
    let dir = if dir == *"" { ".".into() } else { dir };
    let mut made = Vec::from_iter(pin_secret(&dir)?.then(|| SETTINGS.to_string()));
    let course = Course::open(&dir)?;
    let mut files = Bundle::default();
    if course.problem_ids()?.is_empty() {
        new::create(&course, PROBLEM, new::program(PROBLEM, new::ReferenceLanguage::Python))?;
        made.push(format!("problems/{PROBLEM}/"));
        for (student, code) in SAMPLE_CLASS.into_iter().filter(|_| !course.path("submissions").exists()) {
            files.add(format!("submissions/{student}/{PROBLEM}.py"), code);
        }
    }
    args.ci.iter().try_for_each(|system| add_system(*system, &mut files))?;
    made.extend(files.add_to_folder(&course.root)?.into_iter().map(String::from));

    let mut lines = match made.is_empty() {
        true => vec![format!("{} is a course already, and nothing was missing.", dir.display())],
        false => vec![format!("Wrote in {}:\n  {}", course.root.display(), made.join("\n  "))],
    };
    if course.path(".judge/secret").exists() {
        lines
            .push("Hidden tests are made from .judge/secret, which git ignores. Keep a copy somewhere private.".into());
    }
    if args.ci.iter().any(|system| *system != CiSystem::Slurm) {
        lines.push("Keep this repository private, and store that secret in its CI settings as JUDGE_SECRET.".into());
        lines.push(format!("`judge export PROBLEM --to public` makes the students' repository, with {FOR_STUDENTS}/."));
    }
    let there = if dir == *"." { String::new() } else { format!("cd {} && ", dir.display()) };
    let text = format!("{}\n\nNext: {there}judge grade\n", lines.join("\n"));
    global.print_either(&serde_json::json!({ "course": course.root, "made": made }), text).map(|()| Exit::Yes)
}

/// Makes `judge.toml` and the secret if need be. Says whether the fingerprint was missing.
fn pin_secret(dir: &Path) -> Result<bool> {
    let path = dir.join(SETTINGS);
    if !path.exists() {
        store::write(&path, "")?;
    }
    let course = Course::open(dir)?;
    let settings = text::read(&path, ByteSize::mib(1))?;
    if settings.parse::<toml::Table>()?.contains_key("secret_fingerprint") {
        return Ok(false);
    }
    let why = "# Names the course's secret without giving it away. Grading with another secret, or none, is an error.";
    let pin = format!("{why}\nsecret_fingerprint = \"{}\"\n", course.secret()?.fingerprint());
    store::write(&path, if settings.is_empty() { pin } else { format!("{pin}\n{settings}") }).map(|()| true)
}

fn add_system(system: CiSystem, files: &mut Bundle) -> Result<()> {
    let (name, staff, student) = match system {
        CiSystem::Github => (
            ".github/workflows/judge.yml",
            include_str!("workflows/github-staff.yml"),
            include_str!("workflows/github-student.yml"),
        ),
        CiSystem::Gitlab => {
            (".gitlab-ci.yml", include_str!("workflows/gitlab-staff.yml"), include_str!("workflows/gitlab-student.yml"))
        }
        CiSystem::Slurm => {
            files.add_executable("grade-on-slurm", include_str!("workflows/grade-on-slurm"));
            return Ok(());
        }
    };
    files.add(name, staff);
    files.add(format!("{FOR_STUDENTS}/{name}"), student);
    files.add_executable(BINARY, own_binary()?);
    Ok(())
}
