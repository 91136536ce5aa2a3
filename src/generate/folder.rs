//! A folder of tests with its manifest. It appears whole, and damage to it is noticed.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::problem::Problem;
use crate::runner::Runner;
use crate::store::{self, Hash, Key};
use crate::test::Test;

const MANIFEST: &str = "manifest.json";
const ARCHIVE: &str = "earlier";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// Of everything that the tests were made from.
    id: String,
    /// The id of the public tests that go with hidden ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    public: Option<String>,
    tests: Vec<Entry>,
    /// Of `tests`.
    checksum: Hash,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    group: String,
    /// Of the input and the answer.
    hash: Hash,
}

#[derive(Clone)]
pub struct TestFolder<'a> {
    pub runner: &'a Runner,
    pub problem: &'a Problem,
    pub path: PathBuf,
    pub id: String,
    /// For hidden tests, the id of the public ones.
    pub public: Option<String>,
}

fn checksum(entries: &[Entry]) -> Hash {
    entries.iter().fold(Key::new("manifest"), |key, it| key.bytes(&it.name).bytes(&it.group).hash(it.hash)).finish()
}

fn files(dir: &Path, name: &str) -> [PathBuf; 2] {
    crate::test::files::names(name).map(|file| dir.join(file))
}

impl TestFolder<'_> {
    /// The stored tests or, if they are missing, out of date or damaged, those that `make` gives, now stored.
    pub fn tests(&self, make: impl FnOnce() -> Result<Vec<Test>>) -> Result<Vec<Test>> {
        if self.exists()?
            && let Some(tests) = self.load()
        {
            return Ok(tests);
        }
        self.save(&make()?)?;
        self.load().with_context(|| format!("{} changed while it was being written", self.path.display()))
    }

    /// Whether these tests were stored here, intact or not.
    pub fn exists(&self) -> Result<bool> {
        Ok(self.manifest()?.is_some_and(|manifest| manifest.id == self.id))
    }

    /// These public tests, if those of another set have taken their place.
    pub fn archived(&self) -> Option<Vec<Test>> {
        Self { path: self.path.with_file_name(ARCHIVE).join(&self.id), ..self.clone() }.load()
    }

    /// `None` if it is missing or damaged. One of a later format is an error, so that nothing overwrites it.
    fn manifest(&self) -> Result<Option<Manifest>> {
        let path = self.path.join(MANIFEST);
        let json: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap_or_default()).unwrap_or_default();
        let is_known = json["format"].as_u64().is_none_or(|format| format <= FORMAT.into());
        ensure!(is_known, "{} was written by a later release of judge; upgrade to use it", path.display());
        Ok(serde_json::from_value(json).ok())
    }

    pub fn load(&self) -> Option<Vec<Test>> {
        let manifest = self.manifest().ok()??;
        if manifest.id != self.id || manifest.checksum != checksum(&manifest.tests) {
            return None;
        }
        let hidden = self.public.is_some();
        let mut tests = Vec::new();
        let mut stamp = Key::new("stamp").hash(manifest.checksum);
        for Entry { name, group, hash } in manifest.tests {
            let paths = files(&self.path, &name);
            for path in &paths {
                let meta = fs::metadata(path).ok()?;
                stamp = stamp.settings(&(meta.ino(), meta.len(), meta.ctime(), meta.ctime_nsec()));
            }
            let group = self.problem.groups.iter().position(|known| known.name == group)?;
            let [input, answer] = paths.map(Data::File);
            tests.push(Test { name, group, charged_to: None, hidden, input, answer, setup: Default::default(), hash });
        }
        // Files that have not been touched since they were last hashed need not be read again.
        let stamp = stamp.finish();
        let seen = self.runner.cache.join("seen").join(Hash::of(self.id.as_bytes()).short());
        if store::load(&seen) != Some(stamp) {
            let rehash =
                |test: &Test| Ok(Test::new("", 0, false, test.input.clone(), test.answer.clone())?.hash == test.hash);
            self.runner.map(&tests, rehash).ok().filter(|intact| !intact.contains(&false))?;
            let _ = store::save(&seen, &stamp);
        }
        Some(tests)
    }

    fn save(&self, tests: &[Test]) -> Result<()> {
        let parent = self.path.parent().context("a folder of tests has a parent")?;
        if self.public.is_some() {
            store::ignore_in_git(parent)?;
        }
        let draft = store::temp_dir_in(parent)?;
        self.runner.map(tests, |test| {
            let [input, answer] = files(draft.path(), &test.name);
            test.input.save(&input).and_then(|()| test.answer.save(&answer))
        })?;
        let group = |test: &Test| self.problem.groups[test.group].name.clone();
        let entry = |test: &Test| Entry { name: test.name.clone(), group: group(test), hash: test.hash };
        let tests: Vec<_> = tests.iter().map(entry).collect();
        let (id, public) = (self.id.clone(), self.public.clone());
        let manifest = Manifest { format: FORMAT, id, public, checksum: checksum(&tests), tests };
        Data::from(serde_json::to_string_pretty(&manifest)? + "\n").save(&draft.path().join(MANIFEST))?;
        if self.public.is_none() {
            fs::set_permissions(draft.path(), Permissions::from_mode(0o755))?;
            self.keep_earlier(&parent.join(ARCHIVE))?;
        }
        store::publish_dir_over_damage(draft, &self.path, || self.load().is_some())
    }

    /// Public tests always lie in the same place, so those of an earlier set are moved aside, to be kept for appeals.
    fn keep_earlier(&self, archive: &Path) -> Result<()> {
        let is_plain = |id: &str| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        if let Some(earlier) = self.manifest()?.filter(|manifest| manifest.id != self.id && is_plain(&manifest.id)) {
            store::ignore_in_git(archive)?;
            // This fails if they are there already.
            let _ = fs::rename(&self.path, archive.join(earlier.id));
        }
        Ok(())
    }
}
