//! A student's function, made into a program.

use std::path::Path;

use anyhow::Result;

use super::clauses::{self, Clause};
use super::definition::{self, Definition};
use super::spec::{RawFunction, Version};
use crate::input::{Fault, Input};
use crate::language::{Source, SourceFile};
use crate::text;

#[derive(Clone, Debug)]
pub struct Function {
    versions: Vec<Version>,
    pub clauses: Vec<Clause>,
}

impl Function {
    /// `dir` is where the files that it names lie.
    pub fn new(raw: &RawFunction, input: Option<&Input>, dir: &Path) -> Result<Self, Fault> {
        Ok(Self { versions: raw.versions(input, dir)?, clauses: clauses::check(&raw.clauses)? })
    }

    /// A student's files with the driver, or else refused.
    pub fn source(&self, mut source: Source) -> Result<Source> {
        let grammar = source.language.grammar();
        let Some(Version { dialect, names, code, .. }) =
            self.versions.iter().find(|it| Some(it.dialect.grammar) == grammar)
        else {
            let names: Vec<_> = self.versions.iter().map(|version| version.dialect.name).collect();
            let why = format!("this problem asks for the source of a function in {}", names.join(" or "));
            return Ok(source.refused(why));
        };
        let heading = &code.heading;
        let found = match Definition::find(&source, dialect.grammar, names)? {
            Ok(found) => found,
            Err(others) => {
                let hint =
                    text::closest(&names[0], others).map(|other| format!("; is that what you meant by `{other}`?"));
                let why =
                    format!("there is no function `{}`{}\nIt must be: {heading}", names[0], hint.unwrap_or_default());
                return Ok(source.refused(why));
            }
        };
        source.fitting.advice = Some(match definition::unclosed_brace(&dialect.grammar.parse(&found.code).tokens()) {
            Some(line) => format!("The `{{` on line {line} of {} is never closed.", found.file),
            None => format!("The function cannot be called with the signature that it has. It must be: {heading}"),
        });
        (dialect.add_driver)(&mut source, &found, code)?;
        source.files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(source)
    }

    /// Every spelling of its name.
    pub fn names(&self) -> Vec<String> {
        self.versions.iter().flat_map(|version| version.names.clone()).collect()
    }

    /// A student may hand a driver back, beside their own work.
    pub fn is_driver(&self, file: &SourceFile) -> bool {
        self.versions.iter().any(|version| version.driver_file.as_ref() == Some(&file.name))
    }

    /// The file that a student starts from, for each language.
    pub fn starters(&self) -> Vec<SourceFile> {
        self.versions
            .iter()
            .map(|version| SourceFile::new(version.dialect.starter_file, &*version.code.starter))
            .collect()
    }
}
