//! A package's `problem.yaml`, and the files in which contest systems keep its time limit.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::files::language_id;
use crate::problem::checked::Timing;
use crate::problem::expectations::Notes;
use crate::problem::yaml::Document;
use crate::test::{Checker, Scores, StatedLimits};
use crate::text;
use crate::units::{ByteSize, parse_duration};

/// Stands until a limit is derived, and for good if there is no solution to derive one from.
const UNSTATED_TIME: Duration = Duration::from_secs(10);

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
    rights_owner embargo_until keywords limits validation validator_flags grading scoring languages \
    allow_file_writing constants";
const LIMITS: &str = "memory output code compilation_time compilation_memory validation_time validation_memory \
    validation_output validation_passes time_multiplier time_safety_margin time_limit time_resolution time_multipliers";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Legacy,
    /// 2023-07, which mixes the other two.
    Draft,
    Final,
}

pub struct Settings {
    pub version: Version,
    pub name: Option<String>,
    pub is_scored: bool,
    /// It says that it has a checker.
    pub is_custom: bool,
    pub is_interactive: bool,
    pub passes: u32,
    pub scores: Scores,
    pub flags: Vec<String>,
    pub limits: StatedLimits,
    pub checker_limits: StatedLimits,
    pub timing: Timing,
    pub languages: Vec<String>,
    pub constants: Vec<(String, String)>,
}

/// Packages give most keys in several shapes, so those are read as any value.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "keys such as `name` and `limits`")]
struct Raw {
    problem_format_version: Option<String>,
    r#type: Value,
    name: Value,
    validation: Value,
    validator_flags: Value,
    #[serde(alias = "scoring")]
    grading: Value,
    limits: Value,
    languages: Value,
    constants: Option<BTreeMap<String, Value>>,
}

impl Settings {
    pub fn read(dir: &Path, notes: &mut Notes) -> Result<Self> {
        let path = dir.join("problem.yaml");
        let document = if path.exists() { Document::read(&path)? } else { Document::new(&path, String::new())? };
        let raw = document.parse::<Option<Raw>>()?.unwrap_or_default();
        note_unknown(&document.parse()?, KEYS, notes);
        note_unknown(&raw.limits, LIMITS, notes);
        let version = match raw.problem_format_version.as_deref().unwrap_or("legacy") {
            "legacy" | "legacy-icpc" => Version::Legacy,
            "2023-07" | "2023-07-draft" | "draft" => Version::Draft,
            "2025-09" => Version::Final,
            _ => {
                bail!(document.fault(&["problem_format_version"], "the known versions are legacy, 2023-07 and 2025-09"))
            }
        };
        let kinds = kinds(&document, &raw)?;
        let is = |kind: &str| kinds.iter().any(|word| word == kind);
        if raw.grading["objective"] == "min" {
            notes.caveats.push("`objective: min`: scores are given as they are, and the lowest is the best".into());
        }

        let limit = |path: &[&str], usual: f64| match path.iter().fold(&raw.limits, |value, key| &value[key]) {
            Value::Null => Ok(usual),
            value => number(value).filter(|number| (0.001..=1e6).contains(number)).ok_or_else(|| {
                document.fault(&[&["limits"], path].concat(), "expected a number above 0, with no unit")
            }),
        };
        let size = |key, usual| limit(&[key], usual).map(|mib| ByteSize((mib * f64::from(1 << 20)) as u64));
        let (multiplier, margin) = if version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let stated_time = match raw.limits["time_limit"] {
            Value::Null => time_limit_beside(dir)?,
            _ => Some(Duration::from_secs_f64(limit(&["time_limit"], 0.0)?)),
        };
        let timing = Timing {
            is_stated: stated_time.is_some(),
            multiplier: limit(&["time_multipliers", "ac_to_time_limit"], limit(&["time_multiplier"], multiplier)?)?,
            margin: limit(&["time_multipliers", "time_limit_to_tle"], limit(&["time_safety_margin"], margin)?)?,
            resolution: limit(&["time_resolution"], 1.0)?,
        };
        let name = match &raw.name {
            Value::Object(by_language) => by_language.get("en").or(by_language.values().next()).unwrap_or_default(),
            name => name,
        };
        let codes = words(&raw.languages);
        Ok(Self {
            version,
            name: scalar(name),
            is_scored: is("scoring"),
            is_custom: is("custom") || is("interactive") || is("multi-pass"),
            is_interactive: is("interactive"),
            passes: if is("multi-pass") { limit(&["validation_passes"], 2.0)? as u32 } else { 1 },
            scores: match version {
                _ if !is("scoring") => Scores::Ignored,
                Version::Legacy if is("score") => Scores::RequiredPoints,
                Version::Legacy => Scores::Ignored,
                _ => Scores::OptionalPoints,
            },
            flags: words(&raw.validator_flags),
            limits: StatedLimits {
                time: stated_time.unwrap_or(UNSTATED_TIME),
                memory: size("memory", 2048.0)?,
                output: size("output", 8.0)?,
            },
            checker_limits: StatedLimits {
                time: Duration::from_secs_f64(limit(&["validation_time"], 60.0)?),
                memory: size("validation_memory", 2048.0)?,
                output: size("validation_output", 8.0)?.max(Checker::USUAL_LIMITS.output),
            },
            timing,
            languages: codes.iter().filter(|code| *code != "all").map(|code| language_id(code).into()).collect(),
            constants: raw.constants.iter().flatten().flat_map(|(name, value)| spellings(name, value)).collect(),
        })
    }
}

/// The words of `type` and `validation`. DOMjudge puts those of one version in the other's key.
fn kinds(document: &Document, raw: &Raw) -> Result<Vec<String>> {
    const KNOWN: [&str; 7] = ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
    let mut kinds = Vec::new();
    for (key, value) in [("type", &raw.r#type), ("validation", &raw.validation)] {
        let switched_on = |map: &Map<String, Value>| map.keys().filter(|word| is_yes(&map[*word])).cloned().collect();
        for word in value.as_object().map_or_else(|| words(value), switched_on) {
            let word = word.to_lowercase().replace("multipass", "multi-pass");
            ensure!(word != "submit-answer", document.fault(&[key], "`judge` grades programs, not answer files"));
            let unknown = || format!("`{word}` is not one of {}{}", KNOWN.join(", "), text::suggestion(&word, KNOWN));
            ensure!(KNOWN.contains(&&*word), document.fault(&[key], unknown()));
            kinds.push(word);
        }
    }
    Ok(kinds)
}

fn note_unknown(map: &Value, known: &str, notes: &mut Notes) {
    let known = || known.split_whitespace();
    for key in map.as_object().into_iter().flat_map(|map| map.keys()).filter(|key| !known().any(|own| own == *key)) {
        let suggestion = text::suggestion(key, known());
        // A slip in a key that matters changes grades.
        let list = if suggestion.is_empty() { &mut notes.warnings } else { &mut notes.caveats };
        list.push(format!("problem.yaml: the unknown key `{key}` is ignored{suggestion}"));
    }
}

fn time_limit_beside(dir: &Path) -> Result<Option<Duration>> {
    for (name, key) in [(".timelimit", None), ("domjudge-problem.ini", Some("timelimit"))] {
        let path = dir.join(name);
        let text = if path.is_file() { text::read(&path, ByteSize::kib(64))? } else { continue };
        let mut entries = text.split(['\r', '\n']).filter_map(|line| line.split_once('='));
        let value = match key {
            Some(key) => entries.find(|(name, _)| name.trim().eq_ignore_ascii_case(key)).map_or("", |(_, value)| value),
            None => &text,
        };
        let seconds = value.trim().trim_matches(['"', '\'']).trim_end_matches('s');
        if !seconds.is_empty() {
            let time = parse_duration(&format!("{seconds}s")).ok();
            return time.map(Some).with_context(|| format!("{}: a time limit is seconds, like 1.5", path.display()));
        }
    }
    Ok(None)
}

/// `{{name}}`, and `{{name.variant}}` for each variant.
fn spellings(name: &str, value: &Value) -> Vec<(String, String)> {
    let mut values = vec![(name.to_string(), value.get("value").unwrap_or(value))];
    values.push((format!("{name}.value"), values[0].1));
    values.extend(value.as_object().into_iter().flatten().map(|(variant, value)| (format!("{name}.{variant}"), value)));
    values.into_iter().filter_map(|(name, value)| Some((format!("{{{{{name}}}}}"), scalar(value)?))).collect()
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn number(value: &Value) -> Option<f64> {
    scalar(value)?.trim().parse().ok()
}

/// Packages are written for YAML 1.1, where `yes` is true.
pub fn is_yes(value: &Value) -> bool {
    scalar(value).is_some_and(|word| ["true", "yes", "on"].contains(&&*word.to_lowercase()))
}

/// A list's items, or a string's words.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().filter_map(scalar).collect(),
        _ => scalar(value).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}
