//! Changes that make a program do here what it does on the student's machine. None of them moves a line.

mod c;
mod java;
mod prompts;
mod python;
mod rust;

use std::collections::BTreeMap;

use anyhow::Result;

pub use prompts::flush as flush_prompts;
pub use python::declared_as_utf8;

use super::project::{ProgramFiles, Project};
use super::{Language, SourceFile};
use crate::syntax::{Edit, Grammar};

/// Files are named by their places in the [`Project`].
#[derive(Default)]
pub struct Changes {
    pub edits: BTreeMap<usize, Vec<Edit>>,
    pub renamed: BTreeMap<usize, String>,
    pub added: Vec<SourceFile>,
    /// The file to start in, if it is no longer the student's own start.
    pub main: Option<String>,
    /// The files besides the start that it takes in.
    pub included: Vec<String>,
    pub class: String,
    pub edition: Option<String>,
    /// What the student is told of them.
    pub repairs: Vec<String>,
    pub guess: Option<String>,
    pub unportable: Option<String>,
}

const PAUSE: &str = "let it end without waiting for a key";

impl Changes {
    fn edit(&mut self, file: usize, span: std::ops::Range<usize>, text: impl Into<String>) {
        self.edits.entry(file).or_default().push((span, text.into()));
    }
}

/// Makes the files find each other.
pub fn links(project: &Project, needs: &ProgramFiles) -> Result<Changes> {
    let mut changes = Changes::default();
    match needs.files.first().and_then(|start| project[*start].grammar) {
        Some(Grammar::C | Grammar::Cpp) => c::links(project, needs, &mut changes),
        Some(Grammar::Java) => java::name_after_classes(project, needs, &mut changes)?,
        _ => {}
    }
    Ok(changes)
}

/// Makes the files find each other, and the program start as it does by hand. `others` are the files that are not code.
pub fn program(project: &Project, needs: &ProgramFiles, others: &[SourceFile], language: &Language) -> Result<Changes> {
    let mut changes = links(project, needs)?;
    if needs.files.first().is_some_and(|start| project[*start].grammar.is_some_and(Grammar::is_c_family)) {
        c::second_main(project, needs, &mut changes);
    }
    match needs.files.first().and_then(|start| project[*start].grammar) {
        // The course has asked for these to be compile errors.
        Some(Grammar::C | Grammar::Cpp) if language.rules.compile.iter().any(|it| it.starts_with("-Werror")) => {}
        Some(Grammar::C) => c::void_main(project, needs.files[0], &mut changes),
        Some(Grammar::Cpp) => {
            c::void_main(project, needs.files[0], &mut changes);
            c::missing_returns(project, needs, &mut changes);
        }
        Some(Grammar::Java) => java::start(project, needs, language, &mut changes),
        Some(Grammar::Python) => {
            python::start(project, needs, &mut changes);
            python::last_pause(project, needs.files[0], &mut changes);
        }
        Some(Grammar::Rust) => rust::start(project, needs, others, &mut changes)?,
        None => {}
    }
    Ok(changes)
}
