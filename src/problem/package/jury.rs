//! The jury's submissions, and what their folders and `submissions.yaml` expect of them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use indexmap::IndexMap;
use serde_json::Value;

use super::files::language_id;
use super::pattern::Pattern;
use super::settings::{Version, is_yes, number, scalar, words};
use super::{Files, Notes};
use crate::language::{Languages, Source, Unclear};
use crate::problem::Problem;
use crate::problem::stored::file_name;
use crate::results::Verdict::{self, Ac, Ce, Mle, Ole, Re, Tle, Wa};

const ANY: &[Verdict] = &[Ac, Wa, Tle, Re];
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

#[derive(Clone, Debug)]
pub struct Jury {
    /// Like `wrong_answer/greedy.py`.
    pub name: String,
    pub path: PathBuf,
    /// If its verdict as a whole is one of these, its rules need not be looked at.
    pub enough: Vec<Verdict>,
    /// It is accepted, but with less than the best score.
    pub is_partial: bool,
    pub rules: Vec<Rule>,
    language: Option<String>,
    entrypoint: Option<String>,
}

/// An empty list asks for nothing.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// The tests or groups that it is about, if not all.
    pub about: Option<Pattern>,
    /// For every test.
    pub permitted: Vec<Verdict>,
    /// For at least one.
    pub required: Vec<Verdict>,
    pub score: Option<[f64; 2]>,
    /// A part of some message of the checker's.
    pub message: Option<String>,
    bound: Option<Bound>,
}

/// What a submission says about the time limit.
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
        self.bound.unwrap_or(match (&self.permitted[..], &self.required[..]) {
            (_, [Tle]) => Bound::Upper,
            ([_, ..], _) if !self.permitted.contains(&Tle) => Bound::Lower,
            _ => Bound::Neither,
        })
    }

    fn of_folder(folder: &str, version: Version) -> Option<Self> {
        let is_strict = version == Version::Final;
        let (required, others): (&[_], &[_]) = match &*folder.to_lowercase().replace('-', "_") {
            "accepted" => (&[], &[]),
            "wrong_answer" | "no_output" => (&[Wa], &[]),
            "time_limit_exceeded" | "time_limit" => (&[Tle], if is_strict { &[] } else { &[Wa] }),
            "run_time_error" | "runtime_error" | "run_time_exception" => (&[Re], if is_strict { &[] } else { ANY }),
            "memory_limit_exceeded" => (&[Re], ANY),
            "output_limit_exceeded" => (&[Ole], ANY),
            "compile_error" | "compiler_error" => (&[Ce], &[]),
            "partially_accepted" | "partial" => (&[], ANY),
            "slow_accepted" => (&[], &[Tle]),
            "rejected" => (&[Wa, Tle, Re], &[]),
            "brute_force" => (&[Tle, Re], &[]),
            _ => return None,
        };
        let mut permitted = [&[Ac], required, others].concat();
        permitted.sort();
        permitted.dedup();
        let bound = (!is_strict && permitted != [Ac] && required != [Tle]).then_some(Bound::Neither);
        Some(Self { permitted, required: required.into(), bound, ..Self::default() })
    }

    /// Takes over the keys that `keys` has.
    fn changed_by(mut self, keys: &Value) -> Result<Self> {
        for (key, list) in [("permitted", &mut self.permitted), ("required", &mut self.required)] {
            if let Some(value) = keys.get(key) {
                let known =
                    |word: &String| verdict(word).with_context(|| format!("`{word}` is not AC, WA, TLE or RTE"));
                *list = words(value).iter().map(known).collect::<Result<_>>()?;
            }
        }
        if let Some(value) = keys.get("score") {
            let ends = value.as_array().map_or([value; 2], |_| [&value[0], &value[1]]).map(number);
            let [Some(least), Some(most)] = ends else { bail!("`score` is a number, or a range like [20, 40]") };
            self.score = Some([least, most]);
        }
        self.message = scalar(&keys["message"]).or(self.message);
        self.bound = match keys.get("use_for_time_limit") {
            None => self.bound,
            Some(value) if value == "lower" => Some(Bound::Lower),
            Some(value) if value == "upper" => Some(Bound::Upper),
            Some(value) => (!is_yes(value)).then_some(Bound::Neither),
        };
        Ok(self)
    }
}

fn verdict(word: &str) -> Option<Verdict> {
    Some(match &*word.trim().to_uppercase().replace('-', "_") {
        "AC" | "CORRECT" | "ACCEPTED" => Ac,
        "WA" | "WRONG_ANSWER" | "NO_OUTPUT" => Wa,
        "TLE" | "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => Tle,
        "RTE" | "RE" | "RUN_ERROR" | "RUN_TIME_ERROR" => Re,
        "MLE" | "MEMORY_LIMIT" => Mle,
        "OLE" | "OUTPUT_LIMIT" => Ole,
        "CE" | "COMPILER_ERROR" => Ce,
        _ => return None,
    })
}

pub fn read(files: &Files, version: Version, notes: &mut Notes) -> Result<Vec<Jury>> {
    let path = files.dir.join("submissions/submissions.yaml");
    let mut jury = Vec::new();
    for folder in files.list("submissions")?.iter().filter(|path| path.is_dir()) {
        for path in files.programs(files.name(folder))? {
            jury.push(Jury::new(files, &file_name(folder), path, version));
        }
    }
    // Expectations grade nobody, so a fault in them stops no grading.
    if let Err(error) = apply(files, &path, &mut jury, notes) {
        notes.faults.push(format!("submissions.yaml: {error:#}"));
    }
    Ok(jury)
}

fn apply(files: &Files, path: &Path, jury: &mut [Jury], notes: &mut Notes) -> Result<()> {
    for (text, keys) in files.settings::<IndexMap<String, Value>>(path)?.unwrap_or_default() {
        let pattern = Pattern::new(&text)?;
        let mut matched = jury.iter_mut().filter(|each| pattern.matches(&each.name)).peekable();
        if matched.peek().is_none() && Rule::of_folder(&text, Version::Final).is_none() {
            notes.warnings.push(format!("submissions.yaml: `{text}` matches no submission"));
        }
        matched.try_for_each(|each| each.take(&text, &keys)).with_context(|| format!("`{text}`"))?;
    }
    Ok(())
}

impl Jury {
    fn new(files: &Files, folder: &str, path: PathBuf, version: Version) -> Self {
        let commented = expected_in_comment(files, &path);
        let rule = match &commented {
            Some(verdicts) => Some(Rule {
                permitted: verdicts.clone(),
                bound: (verdicts != &[Ac]).then_some(Bound::Neither),
                ..Rule::default()
            }),
            None => Rule::of_folder(folder, version),
        };
        let enough = match &rule {
            Some(rule) if version == Version::Final && commented.is_none() && rule.required != [Ce] => Vec::new(),
            Some(rule) if rule.required.is_empty() => rule.permitted.clone(),
            Some(rule) => rule.required.clone(),
            None => Vec::new(),
        };
        Self {
            name: format!("{folder}/{}", file_name(&path)),
            path,
            enough,
            is_partial: folder.starts_with("partial") && version != Version::Final,
            rules: Vec::from_iter(rule),
            language: None,
            entrypoint: None,
        }
    }

    /// Applies one entry of `submissions.yaml`.
    fn take(&mut self, pattern: &str, keys: &Value) -> Result<()> {
        self.language = scalar(&keys["language"]).or(self.language.take());
        self.entrypoint = scalar(&keys["entrypoint"]).or(self.entrypoint.take());
        let entries = || keys.as_object().into_iter().flatten().filter(|(key, _)| !OTHER_KEYS.contains(&key.as_str()));
        if entries().next().is_none() {
            return Ok(());
        }
        self.enough.clear();
        // A bare folder name changes that folder's own rule; any other pattern adds one.
        let is_own_folder = self.name.split('/').next() == Some(pattern);
        match self.rules.first_mut().filter(|_| is_own_folder && Rule::of_folder(pattern, Version::Final).is_some()) {
            Some(rule) => *rule = rule.clone().changed_by(keys)?,
            None => self.rules.push(Rule::default().changed_by(keys)?),
        }
        for (about, keys) in entries().filter(|(key, _)| !RULE_KEYS.contains(&key.as_str())) {
            self.rules.push(Rule { about: Some(Pattern::new(about)?), ..Rule::default() }.changed_by(keys)?);
        }
        Ok(())
    }

    /// Whether its run on a test bounds the time limit in this way.
    pub fn bounds(&self, bound: Bound, test: &str) -> bool {
        let rules = || self.rules.iter().filter(|rule| rule.covers(test));
        rules().any(|rule| rule.bound() == bound) && rules().all(|rule| rule.bound != Some(Bound::Neither))
    }

    /// Its source. The error says why it cannot be run on this machine.
    pub fn source(&self, problem: &Problem, files: &Files, languages: &Languages) -> Result<Source> {
        let code = files.code(&self.path)?;
        // The entry point of a folder is the file that is named, whatever the others look like.
        let entry = self.entrypoint.as_ref().filter(|entry| code.iter().any(|file| file.name == **entry));
        let declared = self.language.as_deref().map(language_id);
        let declared = declared.map(|id| languages.get(id).with_context(|| format!("there is no language `{id}`")));
        let declared = declared.transpose()?;
        if code.iter().all(|file| languages.of_file(&file.name).is_none()) && declared.is_none() {
            bail!(Unclear("its language is not one that judge.toml or `judge` knows".into()));
        }
        let mut source = match (declared.or_else(|| languages.of_file(entry?)), entry) {
            (Some(language), Some(entry)) if problem.form.include.is_empty() => {
                let source = Source::bare(language, code);
                problem.adopt(
                    Source { main: entry.clone(), class: entry.trim_end_matches(".java").into(), ..source },
                    languages,
                )?
            }
            _ => problem.source(code, languages)?,
        };
        if let Some(old) = declared.filter(|language| language.id == "python2") {
            source.language = old.clone();
        }
        if let Some(class) = self.entrypoint.as_ref().filter(|_| source.language.rules.classes && entry.is_none()) {
            source.class = class.clone();
        }
        source.language.toolchain()?;
        Ok(source)
    }
}

/// DOMjudge's way to allow several verdicts.
fn expected_in_comment(files: &Files, path: &Path) -> Option<Vec<Verdict>> {
    let in_file = |text: String| {
        let line = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?;
        let verdicts: Vec<_> = line.split([',', ' ']).filter_map(verdict).collect();
        (!verdicts.is_empty()).then_some(verdicts)
    };
    files.beneath(path).ok()?.iter().find_map(|file| in_file(crate::text::decode(&file.data.head(1 << 16).ok()?)))
}
