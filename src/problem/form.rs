//! What a submission to a problem is, and how its files become the source that is built.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::Problem;
use crate::language::{Languages, Source, SourceFile};

/// By default, a submission is a whole program that is built as it is.
#[derive(Clone, Debug, Default)]
pub struct Form {
    /// Files that join a submission, by the id of its language. They replace its files of the same name.
    pub include: BTreeMap<String, Vec<SourceFile>>,
}

impl Problem {
    /// Reads a submission or a known solution. The reference is a whole program, and does not come this way.
    pub fn read_source(&self, path: &Path, languages: &Languages) -> Result<Source> {
        self.source(Source::list(path)?, languages)
    }

    pub fn source(&self, files: Vec<SourceFile>, languages: &Languages) -> Result<Source> {
        Source::from_files_with(files, languages, |language, mut files| {
            let included = self.form.include.get(&language.id).map_or(&[][..], Vec::as_slice);
            files.retain(|file| included.iter().all(|own| own.name != file.name));
            files.extend_from_slice(included);
            self.adopt(Source::new(language, files)?, languages)
        })
    }

    /// A package has a say in how a source is run.
    pub fn adopt(&self, source: Source, languages: &Languages) -> Result<Source> {
        match &self.package {
            Some(package) => package.adopt(source, languages),
            None => Ok(source),
        }
    }
}
