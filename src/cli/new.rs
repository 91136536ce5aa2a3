//! `judge new`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use serde_json::json;

use super::{Exit, Global, output};
use crate::problem::{Course, RawSpec};
use crate::store;

const SCHEMA: &str = "problem.schema.json";

/// Start a problem that already works, to edit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge new two-sum\n  judge new two-sum --language cpp\n  judge new stack --kind pytest"
)]
pub struct Args {
    /// The name of its folder under problems/
    name: String,
    /// The language of its reference
    #[arg(short, long, value_enum, default_value_t)]
    language: ReferenceLanguage,
    /// Start from the example of such an assignment
    #[arg(short, long, conflicts_with = "language", value_parser = KINDS.map(|(kind, _)| kind))]
    kind: Option<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum ReferenceLanguage {
    #[default]
    Python,
    C,
    Cpp,
    Java,
    Rust,
}

macro_rules! template {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("template/", $name)))),*]
    };
}

const FILES: [(&str, &str); 4] = template!("problem.yaml", "statement.md", "samples/1.in", "samples/1.ans");
/// In the order of `ReferenceLanguage`, each with a solution that misses an edge case.
const PROGRAMS: [[(&str, &str); 2]; 5] = [
    template!("reference.py", "solutions/wrong_answer/starts_at_zero.py"),
    template!("reference.c", "solutions/wrong_answer/starts_at_zero.c"),
    template!("reference.cpp", "solutions/wrong_answer/starts_at_zero.c"),
    template!("Reference.java", "solutions/wrong_answer/StartsAtZero.java"),
    template!("reference.rs", "solutions/wrong_answer/starts_at_zero.rs"),
];

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

/// Each with its folder among the examples.
const KINDS: [(&str, &str); 18] = [
    ("prompts", "prompts-guess"),
    ("layout", "layout-pyramid"),
    ("arguments", "arguments-rotate"),
    ("files", "files-negative"),
    ("provided", "provided-bag"),
    ("make", "make-lookup"),
    ("function", "function-search-tree"),
    ("functions", "function-list-lab"),
    ("class", "class-min-stack"),
    ("pytest", "unit-pytest"),
    ("unittest", "unit-unittest"),
    ("doctest", "unit-doctest"),
    ("junit", "unit-junit5"),
    ("rust", "unit-rust"),
    ("googletest", "unit-googletest"),
    ("rules", "rules-merge-sort"),
    ("leaks", "leaks-linked-list"),
    ("notebook", "notebook-median"),
];

/// Contents, by their paths in the problem.
type Files = Vec<(PathBuf, Vec<u8>)>;

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let Args { name, language, kind } = args;
    let example = KINDS.iter().find(|(known, _)| Some(*known) == kind.as_deref());
    let files = example.map_or_else(|| Ok(program(&name, language)), |(_, folder)| copy_of_example(folder))?;
    let dir = create(&global.course()?, &name, files)?;
    let next = format!("Edit its problem.yaml, reference and statement, then run `judge verify {name}`.");
    global.print_either(&json!({ "problem": name, "path": dir }), format!("Made {}. {next}\n", dir.display()))?;
    Ok(Exit::Yes)
}

/// A whole program with generated tests.
pub fn program(name: &str, language: ReferenceLanguage) -> Files {
    let programs = PROGRAMS[language as usize];
    let filled = |text: &str| text.replace("$NAME", name).replace("$REFERENCE", programs[0].0);
    FILES.into_iter().chain(programs).map(|(file, text)| (file.into(), filled(text).into())).collect()
}

fn copy_of_example(folder: &str) -> Result<Files> {
    let mut pending = vec![EXAMPLES.get_dir(folder).context("this build of judge lacks that example")?];
    let mut files = Files::new();
    while let Some(dir) = pending.pop() {
        pending.extend(dir.dirs());
        for file in dir.files() {
            let path = file.path().strip_prefix(folder)?;
            let heading = if path == "problem.yaml" {
                format!("# yaml-language-server: $schema=../{SCHEMA}\n")
            } else {
                String::new()
            };
            files.push((path.into(), [heading.as_bytes(), file.contents()].concat()));
        }
    }
    Ok(files)
}

/// Makes `problems/NAME`, and puts the schema that its spec points editors at beside it.
pub fn create(course: &Course, name: &str, files: Files) -> Result<PathBuf> {
    let is_plain =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    ensure!(is_plain && name.len() <= 64, "a problem's name is up to 64 letters, digits, `-` and `_`, like `two-sum`");
    let problems = course.path("problems");
    let dir = problems.join(name);
    ensure!(dir.symlink_metadata().is_err(), "{} already exists; choose another name", dir.display());
    let draft = store::temp_dir_in(&problems)?;
    for (file, content) in files {
        store::write(&draft.path().join(name).join(file), content)?;
    }
    std::fs::rename(draft.path().join(name), &dir).with_context(|| format!("cannot write {}", dir.display()))?;
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(RawSpec))?;
    output::save(&output::ledger(course), &problems.join(SCHEMA), |file| Ok(writeln!(file, "{schema}")?))?;
    Ok(dir)
}
