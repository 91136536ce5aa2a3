//! Submissions that are whole programs.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::{Description, Kind, SourceRules};
use crate::language::{Languages, Source, SourceFile, Unclear};

#[derive(Clone, Debug, Default)]
pub struct WholeProgram {
    /// Files that join a submission, by the id of its language. They replace its files of the same name.
    pub provided: BTreeMap<String, Vec<SourceFile>>,
    /// The only languages that it takes, by their ids. Empty for all.
    pub languages: Vec<String>,
    /// Whether Python is run as contests run it.
    pub uses_contest_python: bool,
}

impl Kind for WholeProgram {
    fn source(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Source> {
        let selection = source_rules.select(files, &[], &[])?;
        let mut source =
            if source_rules.uses_keyboard { selection.program_at_keyboard() } else { selection.program() }?;
        if let Some(provided) = self.provided.get(&source.language.id) {
            source = with_provided(source, provided);
        }
        let is_taken = |source: &Source| self.languages.is_empty() || self.languages.contains(&source.language.id);
        let was_taken = is_taken(&source);
        if self.uses_contest_python {
            source = with_contest_python(source, &source_rules.languages)?;
        }
        if !was_taken && !is_taken(&source) {
            let (name, taken) = (&source.language.rules.name, self.languages.join(", "));
            return Err(Unclear(format!("it is in {name}, and the problem takes only {taken}")).into());
        }
        Ok(source)
    }

    fn reference(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Option<Source>> {
        let SourceRules { taken, staff_files, uses_keyboard, .. } = source_rules;
        let has_own_build = taken.values().any(|change| !change.is_empty()) || !staff_files.provided.is_empty();
        let source = || self.source(files, &SourceRules { sanitize: None, ..source_rules.clone() });
        (has_own_build || *uses_keyboard).then(source).transpose()
    }

    fn is_whole_program(&self) -> bool {
        true
    }

    fn description(&self) -> Result<Description> {
        let Self { provided, languages, uses_contest_python } = self;
        ensure!(provided.is_empty() && languages.is_empty() && !uses_contest_python, "how its submissions are built");
        Ok(Description::default())
    }
}

/// Where no provided file is plainly a driver, the program starts in the submission's own.
fn with_provided(own: Source, provided: &[SourceFile]) -> Source {
    let mut files = own.files.clone();
    files.retain(|file| provided.iter().all(|other| other.name != file.name));
    files.extend_from_slice(provided);
    let mut source = Source::new(&own.language, files.clone()).unwrap_or(Source { files, ..own.clone() });
    source.repairs = own.repairs;
    source.choice.judged = own.choice.judged;
    source.choice.guess = own.choice.guess;
    source.choice.unportable = own.choice.unportable;
    source
}

/// Contests set their limits for PyPy, and take a file for Python 2 if its first line says so.
pub fn with_contest_python(mut source: Source, languages: &Languages) -> Result<Source> {
    let Some(main) = source.files.iter().find(|file| file.name == source.main) else { return Ok(source) };
    if source.language.id != "python" {
        return Ok(source);
    }
    let is_old = main.text()?.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"));
    // PyPy lacks numpy, and a course may have chosen a Python of its own.
    let needs_cpython = source.language.rules.run.0[0] != "python3"
        || source.code().any(|file| file.text().is_ok_and(|code| code.contains("numpy")));
    let pypy = || languages.get("pypy").filter(|pypy| !needs_cpython && pypy.toolchain().is_ok());
    if let Some(other) = if is_old { languages.get("python2") } else { pypy() } {
        source.language = other.clone();
    }
    Ok(source)
}
