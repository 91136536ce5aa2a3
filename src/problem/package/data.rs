//! A package's `data/`: its tests, and the settings that its folders hand down.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use super::files::Files;
use super::flags;
use super::settings::{Settings, Version, is_yes, number, words};
use crate::data::Data;
use crate::problem::expectations::Notes;
use crate::problem::groups::{Aggregate, Grader, Group, Groups, Scoring, Verdicts};
use crate::store::listing::{file_name, has_extension, stem};
use crate::test::saved::Cleanup;
use crate::test::{Compare, Scores, Setup, Test, files};
use crate::units::Points;

const MAX_DEPTH: usize = 32;
const MAX_ENTRIES: usize = 1_000_000;
/// What a problem is worth that is only passed or failed.
const WHOLE: f64 = 100.0;

const LEGACY_SCORING: [&str; 5] = ["on_reject", "grading", "grader_flags", "accept_score", "range"];
const NOT_INHERITED: [&str; 5] = ["max_score", "score", "score_aggregation", "aggregation", "require_pass"];

/// What a test's `given` arguments hold for one input validator. They are for all, or for each by its name.
pub fn arguments_for(validator: &Path, given: &Value) -> Vec<String> {
    let names = [file_name(validator), stem(validator)];
    match given {
        Value::Object(_) if names.iter().any(|name| given["name"] == *name) => words(&given["flags"]),
        Value::Object(map) => names.iter().find_map(|name| map.get(name)).map(words).unwrap_or_default(),
        all => words(all),
    }
}

pub struct Tests {
    pub tests: Vec<Test>,
    /// By the name of the test.
    pub validator_args: BTreeMap<String, Value>,
    pub groups: Groups,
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
    /// Its input and its answer.
    Test(PathBuf, Option<PathBuf>),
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
    found: Tests,
}

pub fn read(files: &Files, settings: &Settings, has_checker: bool, notes: &mut Notes) -> Result<Tests> {
    let groups = Groups { charges_samples: false, ..Groups::flat(Vec::new()) };
    let found = Tests { tests: Vec::new(), validator_args: BTreeMap::new(), groups };
    let mut reader = Reader { files, settings, has_checker, notes, entries: 0, contents: BTreeMap::new(), found };
    let data = reader.folder(&files.dir.join("data"), "", &Keys::default())?;
    ensure!(!data.entries.is_empty(), "{} has no tests in data/sample or data/secret", files.dir.display());
    // The samples have the first place, even if there are none.
    reader.found.groups.all.extend(data.folders().all(|folder| folder.name != "sample").then(Group::samples));
    let root = reader.group(&data, None, settings.version == Version::Legacy || data.scores_the_legacy_way())?;
    reader.choose_reported();
    let groups = &mut reader.found.groups;
    groups.root = root;
    let is_unbounded = groups.iter().any(|group| group.bound.is_infinite() && group.path == "secret");
    groups.has_best_score = !is_unbounded || settings.scores == Scores::Ignored && groups.graders().next().is_none();
    Ok(reader.found)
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
        let listed = self.files.list(self.files.name(path))?;
        let answers = files::answers(&listed);
        for path in listed {
            let answer = answers.get(&stem(&path)).map(|paths| paths[0].clone());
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
            } else if is_input && inner.starts_with("sample/") && answer.is_none() && !self.settings.is_interactive {
                self.notes.warnings.push(format!("data/{inner} has no answer, so it is not judged"));
            } else if is_input && path.exists() {
                entries.push(Entry::Test(path, answer));
            } else if has_extension(&path, "ans") && !path.with_extension("in").exists() && !inner.starts_with("sample")
            {
                self.notes.faults.push(format!("data/{inner} has no input beside it, so that test is left out"));
            }
        }
        Ok(Folder { path: path.into(), name: name.into(), keys, has_settings: file.is_some(), entries })
    }

    /// Reads a folder as the group at `place`, or as the root.
    fn group(&mut self, folder: &Folder, place: Option<usize>, is_legacy: bool) -> Result<Group> {
        let rules = if is_legacy { self.legacy_rules(folder) } else { self.final_rules(folder) };
        let mut group = rules.with_context(|| format!("the settings of {}", folder.path.display()))?;
        // It keeps its place while the groups in it are read.
        self.found.groups.all.extend(place.map(|_| Group::samples()));
        let children = self.children(folder, place, is_legacy)?;
        if !is_legacy && group.bound.is_finite() {
            let is_sum = matches!(group.grader, Grader::Default { aggregate: Aggregate::Sum, .. });
            group.accept_score = group.bound / if is_sum { children.len() as f64 } else { 1.0 };
            group.stops &= !self.settings.is_scored || children[0].is_none();
        }
        group.points = self.best(&group, &children);
        Ok(group)
    }

    /// For each child, the points of the group that it is, or `None` for a test.
    fn children(&mut self, folder: &Folder, place: Option<usize>, is_legacy: bool) -> Result<Vec<Option<Points>>> {
        let mut children = Vec::new();
        for entry in &folder.entries {
            match entry {
                Entry::Test(input, answer) => {
                    self.test(folder, input, answer.as_deref(), place.context("a test is in no group")?)?;
                    children.push(None);
                }
                Entry::Folder(inner)
                    if is_legacy || place.is_none() || folder.name == "secret" && inner.has_settings =>
                {
                    let at = self.found.groups.all.len();
                    let group = self.group(inner, Some(at), is_legacy)?;
                    children.push(Some(group.points));
                    self.found.groups.all[at] = Group { parent: place, ..group };
                }
                // In 2025-09 any other folder only keeps files tidy.
                Entry::Folder(inner) => children.extend(self.children(inner, place, is_legacy)?),
            }
        }
        Ok(children)
    }

    fn find(&self, path: &str) -> Option<usize> {
        self.found.groups.all.iter().position(|group| group.path == path)
    }

    fn legacy_rules(&self, folder: &Folder) -> Result<Group> {
        let keys = &folder.keys;
        let flags = words(keys.get(&["grader_flags"]));
        let mut group = pass_or_fail(folder);
        group.stops = keys.get(&["on_reject"]) != "continue";
        group.grader = flags::grader(&flags, folder.name.is_empty());
        if !self.settings.is_scored {
            if let Grader::Default { aggregate, .. } = &mut group.grader {
                *aggregate = Aggregate::Whole(WHOLE);
            }
            return Ok(group);
        }
        if keys.get(&["grading"]) == "custom" {
            let program = self.files.programs("graders")?.into_iter().next();
            let program = program.context("it says `grading: custom`, but graders/ has no program")?;
            group.grader = Grader::Custom(self.files.staff_program(&program), flags);
        }
        group.accept_score = keys.number("accept_score", 1.0)?;
        group.reject_score = keys.number("reject_score", 0.0)?;
        group.bound = match &words(keys.get(&["range"]))[..] {
            [] => f64::INFINITY,
            range => range.get(1).and_then(|most| most.parse().ok()).context("`range` is two numbers, like `0 100`")?,
        };
        Ok(group)
    }

    fn final_rules(&self, folder: &Folder) -> Result<Group> {
        let (keys, mut group) = (&folder.keys, pass_or_fail(folder));
        if !self.settings.is_scored {
            return Ok(group);
        }
        let (usual_bound, usual_mode) = match folder.name.as_str() {
            "" => (f64::INFINITY, "sum"),
            "sample" => (0.0, "sum"),
            "secret" => (WHOLE, "sum"),
            _ => (f64::INFINITY, "pass-fail"),
        };
        group.bound = match keys.get(&["max_score", "score"]) {
            Value::Null => usual_bound,
            value if value == "unbounded" => f64::INFINITY,
            value => number(value).filter(|most| *most >= 0.0).context("`max_score` is a number, or `unbounded`")?,
        };
        let aggregate = match keys.get(&["score_aggregation", "aggregation"]).as_str().unwrap_or(usual_mode) {
            "pass-fail" if group.bound.is_finite() => Aggregate::Whole(group.bound),
            "pass-fail" => bail!("a pass-fail group needs a `max_score`"),
            "sum" => Aggregate::Sum,
            "min" => Aggregate::Min,
            _ => bail!("`score_aggregation` is pass-fail, sum or min"),
        };
        group.stops = aggregate != Aggregate::Sum;
        let (verdicts, ignore_sample) = (Verdicts::FirstError, folder.name.is_empty());
        group.grader = Grader::Default { verdicts, aggregate, ignore_sample, accept_if_any: false };
        for name in words(keys.get(&["require_pass"])) {
            let name = name.trim_matches('/');
            let earlier = self.find(name).or_else(|| self.find(&format!("secret/{name}")));
            ensure!(earlier.is_some() || name == "sample", "`require_pass` names `{name}`, which is no earlier group");
            group.requires.extend(earlier);
        }
        Ok(group)
    }

    /// Where a program gives the scores, only the stated range tells what can be had.
    fn best(&self, group: &Group, children: &[Option<Points>]) -> Points {
        let is_scored_by_checker = self.settings.scores == Scores::RequiredPoints && group.bound.is_finite();
        let of_test = if is_scored_by_checker { group.bound } else { group.accept_score };
        let scores: Vec<_> = children.iter().map(|child| child.map_or(of_test, |points| points.0)).collect();
        let best = match group.grader {
            Grader::Default { aggregate, ignore_sample: true, .. } => aggregate.of(&scores[scores.len() - 1..], true),
            Grader::Default { aggregate, .. } => aggregate.of(&scores, true),
            Grader::Custom(..) if group.bound.is_finite() => group.bound,
            Grader::Custom(..) => scores.iter().sum(),
        };
        Points::new(best.min(group.bound))
    }

    fn test(&mut self, folder: &Folder, path: &Path, answer: Option<&Path>, group: usize) -> Result<()> {
        let name = format!("{}/{}", folder.name, stem(path));
        let keys = folder.keys.beneath(self.files.settings(&path.with_extension("yaml"))?.unwrap_or_default());
        let own_flags = words(keys.get(&["output_validator_args", "output_validator_flags"]));
        let checker_arguments = [self.settings.flags.clone(), own_flags].concat();
        let compare = (!self.has_checker).then(|| flags::comparison(&checker_arguments));
        let compare = compare.transpose().with_context(|| path.display().to_string())?;

        ensure!(answer.is_some() || self.settings.is_interactive, "{} has no .ans file beside it", path.display());
        let spaces_count = compare.as_ref().is_some_and(Compare::spaces_count);
        let answer = answer.map(|path| self.content(path, spaces_count)).transpose()?.unwrap_or_default();
        let extras = path.with_extension("files");
        let files = if extras.is_dir() { self.files.beneath(&extras)? } else { Vec::new() };
        let hidden = keys.0.get("full_feedback").map_or(!name.starts_with("sample/"), |shown| !is_yes(shown));
        let setup =
            Setup { arguments: words(keys.get(&["args"])), files, compare, checker_arguments, ..Setup::default() };
        let input = self.content(path, true)?;
        self.found.tests.push(Test::new(&name, group, hidden, input, answer)?.with_setup(setup)?);
        self.found.validator_args.insert(name, keys.get(&["input_validator_args", "input_validator_flags"]).clone());
        Ok(())
    }

    fn content(&mut self, path: &Path, line_ends_matter: bool) -> Result<Data> {
        let key = (self.files.resolve(path)?, line_ends_matter);
        if !self.contents.contains_key(&key) {
            let repairs = Cleanup { line_ends: line_ends_matter, legacy_encodings: false };
            self.contents.insert(key.clone(), repairs.read(&key.0)?);
        }
        Ok(self.contents[&key].clone())
    }

    /// Results show the folders in `secret` if they are what is scored, and else `secret` as a whole.
    fn choose_reported(&mut self) {
        let Some(secret) = self.find("secret") else {
            return self.notes.caveats.push("data/secret has no tests, so the samples alone decide".into());
        };
        let is_split = self.settings.is_scored && self.found.tests.iter().all(|test| test.group != secret);
        for (at, group) in self.found.groups.all.iter_mut().enumerate() {
            group.is_reported = if is_split { group.parent == Some(secret) } else { at == secret };
        }
    }
}

fn pass_or_fail(folder: &Folder) -> Group {
    let name =
        if folder.name == "sample" { "samples" } else { folder.name.strip_prefix("secret/").unwrap_or(&folder.name) };
    let grader = Grader::plain(Verdicts::FirstError, Aggregate::Whole(WHOLE));
    let path = folder.name.clone();
    Group { path, is_reported: false, grader, accept_score: 1.0, ..Group::new(name, 0.0, Scoring::All) }
}
