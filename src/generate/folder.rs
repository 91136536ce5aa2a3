//! A folder of tests with its manifest. It appears whole, and damage to it is noticed.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::problem::{Problem, Test};
use crate::runner::Runner;
use crate::store::{self, Hash, Key};

const MANIFEST: &str = "manifest.json";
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

pub struct Folder<'a> {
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
    ["in", "ans"].map(|extension| dir.join(format!("{name}.{extension}")))
}

impl Folder<'_> {
    /// The stored tests or, if they are missing, out of date or damaged, those that `make` gives, now stored.
    pub fn tests(&self, make: impl FnOnce() -> Result<Vec<Test>>) -> Result<Vec<Test>> {
        if let Some(tests) = self.load() {
            return Ok(tests);
        }
        self.save(&make()?)?;
        self.load().with_context(|| format!("{} changed while it was being written", self.path.display()))
    }

    fn manifest(&self) -> Option<Manifest> {
        let manifest: Manifest = serde_json::from_slice(&fs::read(self.path.join(MANIFEST)).ok()?).ok()?;
        (manifest.checksum == checksum(&manifest.tests)).then_some(manifest)
    }

    fn load(&self) -> Option<Vec<Test>> {
        let manifest = self.manifest().filter(|manifest| manifest.id == self.id)?;
        let (mut tests, mut stamp) = (Vec::new(), Key::new("stamp").hash(manifest.checksum));
        for Entry { name, group, hash } in manifest.tests {
            let paths = files(&self.path, &name);
            for path in &paths {
                let meta = fs::metadata(path).ok()?;
                stamp = stamp.settings(&(meta.ino(), meta.len(), meta.ctime(), meta.ctime_nsec()));
            }
            let group = self.problem.groups.iter().position(|known| known.name == group)?;
            let [input, answer] = paths.map(Data::File);
            tests.push(Test {
                name,
                group,
                charged_to: None,
                hidden: self.public.is_some(),
                input,
                answer,
                setup: Default::default(),
                hash,
            });
        }
        // Files that have not been touched since they were last hashed need not be read again.
        let (stamp, seen) = (stamp.finish(), self.runner.cache.join("seen").join(Hash::of(self.id.as_bytes()).short()));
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
        let entry = |test: &Test| Entry {
            name: test.name.clone(),
            group: self.problem.groups[test.group].name.clone(),
            hash: test.hash,
        };
        let tests: Vec<_> = tests.iter().map(entry).collect();
        let (id, public) = (self.id.clone(), self.public.clone());
        let manifest = Manifest { format: FORMAT, id, public, checksum: checksum(&tests), tests };
        Data::from(&*(serde_json::to_string_pretty(&manifest)? + "\n")).save(&draft.path().join(MANIFEST))?;
        if self.public.is_none() {
            fs::set_permissions(draft.path(), Permissions::from_mode(0o755))?;
            self.keep_earlier(&parent.join("earlier"))?;
        }
        store::publish_dir_over_damage(draft, &self.path, || self.load().is_some())
    }

    /// Public tests always lie in the same place, so those of an earlier set are moved aside. Grades get appealed.
    fn keep_earlier(&self, archive: &Path) -> Result<()> {
        let is_plain = |id: &str| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        if let Some(earlier) = self.manifest().filter(|manifest| manifest.id != self.id && is_plain(&manifest.id)) {
            store::ignore_in_git(archive)?;
            // This fails if they are there already.
            let _ = fs::rename(&self.path, archive.join(earlier.id));
        }
        Ok(())
    }
}
