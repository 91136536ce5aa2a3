//! The jury's submissions, and what their folders and `submissions.yaml` expect of them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use super::files::{Files, language_id};
use super::settings::{Version, is_yes, number, scalar, words};
use crate::problem::expectations::{Bound, KnownSolution, Notes, Rule};
use crate::problem::pattern::PathPattern;
use crate::results::Verdict::{self, Ac, Ce, Mle, Ole, Re, Tle, Wa};
use crate::store::listing::file_name;

const ANY: &[Verdict] = &[Ac, Wa, Tle, Re];
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

impl Rule {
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
        let permitted = [&[Ac], required, others].concat().into_iter().sorted().dedup().collect_vec();
        let stated_bound = (!is_strict && permitted != [Ac] && required != [Tle]).then_some(Bound::Neither);
        Some(Self { permitted, required: required.into(), stated_bound, ..Self::default() })
    }

    /// Takes over the keys that `keys` has.
    fn changed_by(mut self, keys: &Value) -> Result<Self> {
        for (key, list) in [("permitted", &mut self.permitted), ("required", &mut self.required)] {
            if let Some(value) = keys.get(key) {
                let known =
                    |word: String| verdict(&word).with_context(|| format!("`{word}` is not AC, WA, TLE or RTE"));
                *list = words(value).into_iter().map(known).try_collect()?;
            }
        }
        if let Some(value) = keys.get("score") {
            let ends = value.as_array().map_or([value; 2], |_| [&value[0], &value[1]]).map(number);
            let [Some(least), Some(most)] = ends else { bail!("`score` is a number, or a range like [20, 40]") };
            self.score = Some([least, most]);
        }
        self.message = scalar(&keys["message"]).or(self.message);
        self.stated_bound = match keys.get("use_for_time_limit") {
            None => self.stated_bound,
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

pub fn read(files: &Files, version: Version, notes: &mut Notes) -> Result<Vec<KnownSolution>> {
    let mut jury = Vec::new();
    for folder in files.list("submissions")?.iter().filter(|path| path.is_dir()) {
        for path in files.programs(files.name(folder))? {
            jury.push(KnownSolution::of_jury(files, &file_name(folder), &path, version));
        }
    }
    // Expectations grade nobody, so a fault in them stops no grading.
    if let Err(error) = apply(files, &mut jury, notes) {
        notes.faults.push(format!("submissions.yaml: {error:#}"));
    }
    Ok(jury)
}

fn apply(files: &Files, jury: &mut [KnownSolution], notes: &mut Notes) -> Result<()> {
    let path = files.dir.join("submissions/submissions.yaml");
    for (text, keys) in files.settings::<IndexMap<String, Value>>(&path)?.unwrap_or_default() {
        let pattern = PathPattern::new(&text)?;
        let mut matched = jury.iter_mut().filter(|each| pattern.matches(&each.name)).peekable();
        if matched.peek().is_none() && Rule::of_folder(&text, Version::Final).is_none() {
            notes.warnings.push(format!("submissions.yaml: `{text}` matches no submission"));
        }
        matched.try_for_each(|each| each.apply_entry(&text, &keys)).with_context(|| format!("`{text}`"))?;
    }
    Ok(())
}

impl KnownSolution {
    fn of_jury(files: &Files, folder: &str, path: &Path, version: Version) -> Self {
        let commented = expected_in_comment(files, path);
        let rule = match &commented {
            Some(verdicts) => Some(Rule {
                permitted: verdicts.clone(),
                stated_bound: (verdicts != &[Ac]).then_some(Bound::Neither),
                ..Rule::default()
            }),
            None => Rule::of_folder(folder, version),
        };
        let expected = match &rule {
            Some(rule) if version == Version::Final && commented.is_none() && rule.required != [Ce] => Vec::new(),
            Some(rule) if rule.required.is_empty() => rule.permitted.clone(),
            Some(rule) => rule.required.clone(),
            None => Vec::new(),
        };
        let code = files.code(path).and_then(|code| {
            let is_known = code.iter().any(|file| files.languages.of_file(&file.name).is_some());
            ensure!(is_known, "its language is not one that judge.toml or `judge` knows");
            Ok(code)
        });
        let is_partial = folder.starts_with("partial") && version != Version::Final;
        Self { is_partial, rules: Vec::from_iter(rule), ..Self::new("submissions", path, code, expected) }
    }

    /// One entry of `submissions.yaml`.
    fn apply_entry(&mut self, pattern: &str, keys: &Value) -> Result<()> {
        self.language = scalar(&keys["language"]).map(|code| language_id(&code).into()).or(self.language.take());
        self.entry = scalar(&keys["entrypoint"]).or(self.entry.take());
        let entries = || keys.as_object().into_iter().flatten().filter(|(key, _)| !OTHER_KEYS.contains(&key.as_str()));
        if entries().next().is_none() {
            return Ok(());
        }
        self.expected.clear();
        // A bare folder name changes that folder's own rule; any other pattern adds one.
        let is_own_folder = self.name.split('/').next() == Some(pattern);
        match self.rules.first_mut().filter(|_| is_own_folder && Rule::of_folder(pattern, Version::Final).is_some()) {
            Some(rule) => *rule = rule.clone().changed_by(keys)?,
            None => self.rules.push(Rule::default().changed_by(keys)?),
        }
        for (about, keys) in entries().filter(|(key, _)| !RULE_KEYS.contains(&key.as_str())) {
            self.rules.push(Rule { about: Some(PathPattern::new(about)?), ..Rule::default() }.changed_by(keys)?);
        }
        Ok(())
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
