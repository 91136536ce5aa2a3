//! A package's `data/`: its tests, and the settings that its folders hand down.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use super::settings::{Settings, Version, is_yes, number, words};
use super::{Aggregate, Branch, Child, Files, Grader, Notes, Scores, Tree, Verdicts, flags};
use crate::data::Data;
use crate::problem::saved::Repairs;
use crate::problem::stored::{self, file_name, has_extension};
use crate::problem::{Compare, Group, SAMPLES, Scoring, Setup, StoredTest};
use crate::units::Points;

const MAX_DEPTH: usize = 32;
const MAX_ENTRIES: usize = 1_000_000;
/// What a problem is worth that is only passed or failed.
const WHOLE: f64 = 100.0;

const LEGACY_SCORING: [&str; 5] = ["on_reject", "grading", "grader_flags", "accept_score", "range"];
const NOT_INHERITED: [&str; 5] = ["max_score", "score", "score_aggregation", "aggregation", "require_pass"];

#[derive(Clone, Debug)]
pub struct Case {
    pub hidden: bool,
    pub setup: Setup,
    pub validator_args: ValidatorArgs,
}

/// Arguments for every input validator, or for each by its name.
#[derive(Clone, Debug, Default)]
pub struct ValidatorArgs(Value);

impl ValidatorArgs {
    pub fn of(&self, validator: &Path) -> Vec<String> {
        let names = [file_name(validator), stored::stem(validator)];
        match &self.0 {
            Value::Object(map) if map.get("name").is_some_and(|name| names.iter().any(|own| name == own)) => {
                words(&self.0["flags"])
            }
            Value::Object(map) => names.iter().find_map(|name| map.get(name)).map(words).unwrap_or_default(),
            all => words(all),
        }
    }
}

#[derive(Default)]
pub struct Tests {
    pub stored: Vec<StoredTest>,
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    pub tree: Tree,
}

/// The keys of a `testdata.yaml`, a `test_group.yaml` or a test's own file, with those that it inherits.
#[derive(Clone, Default)]
struct Keys(Map<String, Value>);

struct Folder {
    path: PathBuf,
    /// Its path under `data/`.
    name: String,
    keys: Keys,
    has_settings: bool,
    entries: Vec<Entry>,
}

enum Entry {
    Input(PathBuf),
    Folder(Folder),
}

struct Reader<'a> {
    files: &'a Files,
    settings: &'a Settings,
    has_checker: bool,
    notes: &'a mut Notes,
    entries: usize,
    /// Groups share tests through links, and each file is looked through once.
    contents: BTreeMap<(PathBuf, bool), Data>,
    tests: Tests,
}

pub fn read(files: &Files, settings: &Settings, has_checker: bool, notes: &mut Notes) -> Result<Tests> {
    let (contents, tests) = Default::default();
    let mut reader = Reader { files, settings, has_checker, notes, entries: 0, contents, tests };
    let root = reader.folder(&files.dir.join("data"), "", &Keys::default())?;
    ensure!(!root.entries.is_empty(), "{} has no tests in data/sample or data/secret", files.dir.display());
    reader.branch(&root, None, settings.version == Version::Legacy || root.scores_the_legacy_way())?;
    if reader.tests.tree.find("secret").is_none() {
        reader.notes.caveats.push("data/secret has no tests, so the samples alone decide".into());
    }
    reader.name_groups();
    Ok(reader.tests)
}

impl Keys {
    /// The value under the first of a key's spellings that has one.
    fn get(&self, spellings: &[&str]) -> &Value {
        spellings.iter().find_map(|key| self.0.get(*key)).unwrap_or_default()
    }

    fn number(&self, key: &str, usual: f64) -> Result<f64> {
        let given = self.0.get(key).map(|value| number(value).filter(|number| number.is_finite()));
        given.unwrap_or(Some(usual)).with_context(|| format!("`{key}` is not a number"))
    }

    fn beneath(&self, mut own: Map<String, Value>) -> Self {
        if let Some(Value::Object(nested)) = own.remove("scoring") {
            own.extend(nested);
        }
        let inherited = self.0.clone().into_iter().filter(|(key, _)| !NOT_INHERITED.contains(&key.as_str()));
        Self(inherited.chain(own).filter(|(_, value)| !value.is_null()).collect())
    }
}

impl Folder {
    fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.entries.iter().filter_map(|entry| if let Entry::Folder(folder) = entry { Some(folder) } else { None })
    }

    fn scores_the_legacy_way(&self) -> bool {
        LEGACY_SCORING.iter().any(|key| self.keys.0.contains_key(*key))
            || self.folders().any(Self::scores_the_legacy_way)
    }
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, name: &str, inherited: &Keys) -> Result<Folder> {
        let file =
            ["test_group.yaml", "testdata.yaml"].map(|file| path.join(file)).into_iter().find(|file| file.exists());
        let own = file.as_ref().map(|file| self.files.settings(file)).transpose()?;
        let keys = inherited.beneath(own.flatten().unwrap_or_default());
        let mut entries = Vec::new();
        for path in self.files.list(self.files.name(path))? {
            let inner = if name.is_empty() { file_name(&path) } else { format!("{name}/{}", file_name(&path)) };
            self.entries += 1;
            let is_sane = self.entries <= MAX_ENTRIES && inner.matches('/').count() < MAX_DEPTH;
            ensure!(is_sane, "{}: data/ is too large or too deep; does a link lead in a circle?", path.display());
            let is_input = has_extension(&path, "in");
            if name.is_empty() && inner != "sample" && inner != "secret" {
                self.notes.caveats.extend(is_input.then(|| format!("data/{inner} is in neither sample/ nor secret/")));
            } else if path.is_dir() && !has_extension(&path, "files") {
                let folder = self.folder(&path, &inner, &keys)?;
                entries.extend((!folder.entries.is_empty()).then_some(Entry::Folder(folder)));
            } else if is_input && inner.starts_with("sample/") && self.lacks_answer(&path) {
                self.notes.warnings.push(format!("data/{inner} has no answer, so it is not judged"));
            } else if is_input && path.exists() {
                entries.push(Entry::Input(path));
            } else if has_extension(&path, "ans") && !path.with_extension("in").exists() && !inner.starts_with("sample")
            {
                self.notes.faults.push(format!("data/{inner} has no input beside it, so that test is left out"));
            }
        }
        Ok(Folder { path: path.into(), name: name.into(), keys, has_settings: file.is_some(), entries })
    }

    fn branch(&mut self, folder: &Folder, parent: Option<usize>, is_legacy: bool) -> Result<usize> {
        let at = self.tests.tree.branches.len();
        let rules = if is_legacy { self.legacy_rules(folder, parent) } else { self.final_rules(folder, parent) };
        let about = || format!("the settings of {}", folder.path.display());
        self.tests.tree.branches.push(rules.with_context(about)?);
        let children = self.children(folder, at, is_legacy)?;
        let branch = &mut self.tests.tree.branches[at];
        if !is_legacy && branch.bound.is_finite() {
            let is_sum = matches!(branch.grader, Grader::Default { aggregate: Aggregate::Sum, .. });
            branch.accept_score = branch.bound / if is_sum { children.len() as f64 } else { 1.0 };
            branch.stops &= !self.settings.is_scored || matches!(children[0], Child::Test(_));
        }
        branch.children = children;
        self.tests.tree.branches[at].best = self.best(&self.tests.tree.branches[at]);
        Ok(at)
    }

    fn children(&mut self, folder: &Folder, branch: usize, is_legacy: bool) -> Result<Vec<Child>> {
        let mut children = Vec::new();
        for entry in &folder.entries {
            match entry {
                Entry::Input(path) => children.push(self.test(folder, path, branch)?),
                Entry::Folder(inner) if is_legacy || branch == 0 || folder.name == "secret" && inner.has_settings => {
                    children.push(Child::Branch(self.branch(inner, Some(branch), is_legacy)?));
                }
                // In 2025-09 any other folder only keeps files tidy.
                Entry::Folder(inner) => children.extend(self.children(inner, branch, is_legacy)?),
            }
        }
        Ok(children)
    }

    fn legacy_rules(&self, folder: &Folder, parent: Option<usize>) -> Result<Branch> {
        let keys = &folder.keys;
        let flags = words(keys.get(&["grader_flags"]));
        let mut branch = pass_or_fail(folder, parent);
        branch.stops = keys.get(&["on_reject"]) != "continue";
        branch.grader = Grader::from_flags(&flags, parent.is_none());
        if !self.settings.is_scored {
            if let Grader::Default { aggregate, .. } = &mut branch.grader {
                *aggregate = Aggregate::Whole(WHOLE);
            }
            return Ok(branch);
        }
        if keys.get(&["grading"]) == "custom" {
            branch.grader = Grader::Custom(flags);
        }
        (branch.accept_score, branch.reject_score) =
            (keys.number("accept_score", 1.0)?, keys.number("reject_score", 0.0)?);
        branch.bound = match &words(keys.get(&["range"]))[..] {
            [] => f64::INFINITY,
            range => range.get(1).and_then(|most| most.parse().ok()).context("`range` is two numbers, like `0 100`")?,
        };
        Ok(branch)
    }

    fn final_rules(&self, folder: &Folder, parent: Option<usize>) -> Result<Branch> {
        let (keys, mut branch) = (&folder.keys, pass_or_fail(folder, parent));
        if !self.settings.is_scored {
            return Ok(branch);
        }
        let (usual_bound, usual_mode) = match folder.name.as_str() {
            "" => (f64::INFINITY, "sum"),
            "sample" => (0.0, "sum"),
            "secret" => (WHOLE, "sum"),
            _ => (f64::INFINITY, "pass-fail"),
        };
        branch.bound = match keys.get(&["max_score", "score"]) {
            Value::Null => usual_bound,
            value if value == "unbounded" => f64::INFINITY,
            value => number(value).filter(|most| *most >= 0.0).context("`max_score` is a number, or `unbounded`")?,
        };
        let aggregate = match keys.get(&["score_aggregation", "aggregation"]).as_str().unwrap_or(usual_mode) {
            "pass-fail" if branch.bound.is_finite() => Aggregate::Whole(branch.bound),
            "pass-fail" => bail!("a pass-fail group needs a `max_score`"),
            "sum" => Aggregate::Sum,
            "min" => Aggregate::Min,
            _ => bail!("`score_aggregation` is pass-fail, sum or min"),
        };
        branch.stops = aggregate != Aggregate::Sum;
        let (verdicts, ignore_sample) = (Verdicts::FirstError, parent.is_none());
        branch.grader = Grader::Default { verdicts, aggregate, ignore_sample, accept_if_any: false };
        for name in words(keys.get(&["require_pass"])) {
            let (name, tree) = (name.trim_matches('/'), &self.tests.tree);
            let earlier =
                tree.find(name).or_else(|| tree.find(&format!("secret/{name}"))).filter(|at| Some(*at) != parent);
            ensure!(earlier.is_some() || name == "sample", "`require_pass` names `{name}`, which is no earlier group");
            branch.requires.extend(earlier);
        }
        Ok(branch)
    }

    /// Where a program gives the scores, only the stated range tells what can be had.
    fn best(&self, branch: &Branch) -> f64 {
        let branches = &self.tests.tree.branches;
        let scores = branch.children.iter().map(|child| match child {
            Child::Test(_) if self.settings.scores == Scores::Required && branch.bound.is_finite() => branch.bound,
            Child::Test(_) => branch.accept_score,
            Child::Branch(at) => branches[*at].best,
        });
        let scores: Vec<_> = scores.collect();
        let best = match branch.grader {
            Grader::Default { aggregate, ignore_sample: true, .. } => aggregate.of(&scores[scores.len() - 1..], true),
            Grader::Default { aggregate, .. } => aggregate.of(&scores, true),
            Grader::Custom(_) if branch.bound.is_finite() => branch.bound,
            Grader::Custom(_) => scores.iter().sum(),
        };
        Points::new(best.min(branch.bound)).0
    }

    fn test(&mut self, folder: &Folder, path: &Path, branch: usize) -> Result<Child> {
        let name = format!("{}/{}", folder.name, stored::stem(path));
        let keys = folder.keys.beneath(self.files.settings(&path.with_extension("yaml"))?.unwrap_or_default());
        let own_flags = words(keys.get(&["output_validator_args", "output_validator_flags"]));
        let checker_args = [self.settings.flags.clone(), own_flags].concat();
        let compare = (!self.has_checker).then(|| flags::comparison(&checker_args));
        let compare = compare.transpose().with_context(|| path.display().to_string())?;

        ensure!(!self.lacks_answer(path), "{} has no .ans file beside it", path.display());
        let spaces_count = matches!(compare, Some(Compare::Tokens(rules)) if rules.spaces_count);
        let answer = answer_to(path).map(|path| self.content(&path, spaces_count)).transpose()?.unwrap_or_default();
        let extras = path.with_extension("files");
        let files = if extras.is_dir() { self.files.beneath(&extras)? } else { Vec::new() };
        let hidden = keys.0.get("full_feedback").map_or(!name.starts_with("sample/"), |shown| !is_yes(shown));
        self.tests.cases.push(Case {
            hidden,
            setup: Setup { compare, checker_args, args: words(keys.get(&["args"])), files, branch },
            validator_args: ValidatorArgs(keys.get(&["input_validator_args", "input_validator_flags"]).clone()),
        });
        let input = self.content(path, true)?;
        self.tests.stored.push(StoredTest {
            name,
            group: SAMPLES,
            charged_to: None,
            path: path.into(),
            input,
            answer: Some(answer),
        });
        Ok(Child::Test(self.tests.stored.len() - 1))
    }

    fn lacks_answer(&self, input: &Path) -> bool {
        !self.settings.is_interactive && answer_to(input).is_none()
    }

    fn content(&mut self, path: &Path, line_ends_matter: bool) -> Result<Data> {
        let key = (self.files.resolve(path)?, line_ends_matter);
        if !self.contents.contains_key(&key) {
            let repairs = Repairs { line_ends: line_ends_matter, legacy_encodings: false };
            self.contents.insert(key.clone(), repairs.read(&key.0)?);
        }
        Ok(self.contents[&key].clone())
    }

    /// Results show the folders in `secret` if they are what is scored, and else `secret` as a whole.
    fn name_groups(&mut self) {
        let Tests { stored, cases, groups, tree } = &mut self.tests;
        let mut shown = Vec::from_iter(tree.find("secret"));
        if let Some(secret) = tree.find("secret").filter(|_| self.settings.is_scored) {
            let inner = tree.branches[secret].children.iter().map(|child| match child {
                Child::Branch(at) => Some(*at),
                Child::Test(_) => None,
            });
            shown = inner.collect::<Option<_>>().unwrap_or(shown);
        }
        groups.push(Group { name: "samples".into(), points: Points(0.0), scoring: Scoring::Each, input: None });
        for at in shown {
            let branch = &mut tree.branches[at];
            branch.group = Some(groups.len());
            let name = branch.name.strip_prefix("secret/").unwrap_or(&branch.name).into();
            let scoring = if branch.stops { Scoring::All } else { Scoring::Each };
            groups.push(Group { name, points: Points(branch.best), scoring, input: None });
        }
        for (test, case) in stored.iter_mut().zip(cases) {
            test.group = tree.lineage(case.setup.branch).find_map(|at| tree.branches[at].group).unwrap_or(SAMPLES);
        }
    }
}

/// Older DOMjudge packages call it `.out`.
fn answer_to(input: &Path) -> Option<PathBuf> {
    ["ans", "out"].into_iter().map(|extension| input.with_extension(extension)).find(|path| path.exists())
}

fn pass_or_fail(folder: &Folder, parent: Option<usize>) -> Branch {
    let (verdicts, aggregate) = (Verdicts::FirstError, Aggregate::Whole(WHOLE));
    Branch {
        name: folder.name.clone(),
        parent,
        children: Vec::new(),
        stops: true,
        requires: Vec::new(),
        grader: Grader::Default { verdicts, aggregate, ignore_sample: false, accept_if_any: false },
        accept_score: 1.0,
        reject_score: 0.0,
        bound: f64::INFINITY,
        best: 0.0,
        group: None,
    }
}
