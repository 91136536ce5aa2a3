//! What a problem says about itself, for `verify` to check: solutions with their verdicts, and inputs and outputs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::pattern::PathPattern;
use crate::data::Data;
use crate::kinds::{Kind, SourceRules};
use crate::language::{Source, SourceFile, Unclear};
use crate::results::Verdict;
use crate::store::listing::file_name;
use crate::test::{StaffProgram, Test};

#[derive(Clone, Debug, Default)]
pub struct Expectations {
    pub solutions: Vec<KnownSolution>,
    /// Whether their scores say more than their verdicts.
    pub shows_scores: bool,
    pub validators: Vec<Validator>,
    /// Inputs that some validator must refuse, by their names.
    pub illegal_inputs: Vec<(String, Data)>,
    pub outputs: Vec<KnownOutput>,
    pub notes: Notes,
}

/// What the loader found.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// It can be judged, but not as its setter meant.
    pub faults: Vec<String>,
    /// Warnings that whoever grades with it should see too.
    pub caveats: Vec<String>,
    pub warnings: Vec<String>,
    pub not_run: Vec<String>,
}

/// It exits with 42 on a legal input.
#[derive(Clone, Debug)]
pub struct Validator {
    pub program: StaffProgram,
    /// By the name of the test.
    pub arguments: BTreeMap<String, Vec<String>>,
}

/// An output that the check must accept, or must reject.
#[derive(Clone, Debug)]
pub struct KnownOutput {
    pub test: Test,
    pub output: Data,
    pub is_right: bool,
}

#[derive(Clone, Debug)]
pub struct KnownSolution {
    /// `solutions` or `submissions`.
    pub folder: &'static str,
    /// Like `wrong_answer/greedy.py`.
    pub name: String,
    pub path: PathBuf,
    /// Or why it cannot be run.
    pub files: Result<Vec<SourceFile>, String>,
    /// The id of its language, and the file or class that it starts in, where the problem says.
    pub language: Option<String>,
    pub entry: Option<String>,
    /// If its verdict as a whole is one of these, it does as expected.
    pub expected: Vec<Verdict>,
    /// If not, it must meet these, and have at least one.
    pub rules: Vec<Rule>,
    /// It is accepted, but with less than the best score.
    pub is_partial: bool,
}

/// An empty list asks for nothing.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// The tests or groups that it is about, if not all.
    pub about: Option<PathPattern>,
    /// For every test.
    pub permitted: Vec<Verdict>,
    /// For at least one.
    pub required: Vec<Verdict>,
    pub score: Option<[f64; 2]>,
    /// A part of some message of the checker's.
    pub message: Option<String>,
    /// Where it does not follow from the verdicts.
    pub stated_bound: Option<Bound>,
}

/// What a solution says about the time limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    Neither,
    Lower,
    Upper,
}

impl Rule {
    pub fn covers(&self, name: &str) -> bool {
        self.about.as_ref().is_none_or(|pattern| pattern.matches(name))
    }

    pub fn bound(&self) -> Bound {
        self.stated_bound.unwrap_or(match (&self.permitted[..], &self.required[..]) {
            (_, [Verdict::Tle]) => Bound::Upper,
            ([_, ..], _) if !self.permitted.contains(&Verdict::Tle) => Bound::Lower,
            _ => Bound::Neither,
        })
    }
}

impl KnownSolution {
    pub fn new(folder: &'static str, path: &Path, files: Result<Vec<SourceFile>>, expected: Vec<Verdict>) -> Self {
        let name = format!("{}/{}", file_name(path.parent().unwrap_or(path)), file_name(path));
        let (path, files) = (path.into(), files.map_err(|error| format!("{error:#}")));
        Self { folder, name, path, files, language: None, entry: None, expected, rules: Vec::new(), is_partial: false }
    }

    /// Its path in the problem.
    pub fn label(&self) -> String {
        format!("{}/{}", self.folder, self.name)
    }

    /// Whether its run on a test bounds the time limit in this way.
    pub fn bounds(&self, bound: Bound, test: &str) -> bool {
        let rules = || self.rules.iter().filter(|rule| rule.covers(test));
        let is_plainly_right = self.rules.is_empty() && self.expected == [Verdict::Ac];
        let says_so = is_plainly_right && bound == Bound::Lower || rules().any(|rule| rule.bound() == bound);
        says_so && rules().all(|rule| rule.stated_bound != Some(Bound::Neither))
    }

    /// The error says why it cannot be run.
    pub fn source(&self, kind: &dyn Kind, source_rules: &SourceRules) -> Result<Source> {
        let files = self.files.clone().map_err(|why| anyhow!(Unclear(why)))?;
        let language = |id| source_rules.languages.get(id).with_context(|| format!("there is no language `{id}`"));
        let declared = self.language.as_deref().map(language).transpose()?;
        let names_a_file = files.iter().any(|file| Some(&file.name) == self.entry.as_ref());
        let mut source = kind.source(files, &SourceRules { start: self.entry.clone(), ..source_rules.clone() })?;
        // `python2` for a `.py` file. A language that owns the file has been chosen already, or replaced on purpose.
        if let Some(language) = declared.filter(|language| !language.owns(&source.main)) {
            source.language = language.clone();
        }
        if let Some(class) = self.entry.as_ref().filter(|_| source.language.rules.classes && !names_a_file) {
            source.class = class.clone();
        }
        Ok(source)
    }
}
