//! A course: its folder, `judge.toml` and its secret.

use std::env;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::checked::Problem;
use super::package;
use super::spec::{self, SPEC};
use super::yaml::{point_at, with_suggestion};
use crate::language::{Languages, Rules};
use crate::store::{self, Hash, Key, listing};
use crate::text;
use crate::units::ByteSize;

const SETTINGS: &str = "judge.toml";

/// `judge.toml`. A language is read here whole, for errors with a position, and again as changes.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings<L> {
    secret_fingerprint: Option<String>,
    languages: L,
}

pub struct Course {
    /// Absolute, without links.
    pub root: PathBuf,
    pub languages: Languages,
    fingerprint: Option<String>,
}

impl Course {
    /// The folders that hold tests, solutions or grades.
    pub const FOLDERS: [&str; 5] = [".judge", "problems", "testdata", "submissions", "results"];

    /// The course that `dir` is in. Without a `judge.toml` above it, `dir` itself serves as one.
    pub fn open(dir: &Path) -> Result<Self> {
        let dir = dir.canonicalize().with_context(|| format!("cannot open the course {}", dir.display()))?;
        let root = dir.ancestors().find(|dir| dir.join(SETTINGS).exists()).unwrap_or(&dir).to_path_buf();
        let path = shortest(&root.join(SETTINGS));
        let text = if path.exists() { text::read(&path, ByteSize::mib(1))? } else { String::new() };
        let explain = |error: toml::de::Error| {
            let before = &text[..error.span().map_or(0, |span| span.start)];
            let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
            point_at(&path, &text, before.matches('\n').count() + 1, column, &with_suggestion(error.message()))
        };
        toml::from_str::<Settings<std::collections::BTreeMap<String, Rules>>>(&text).map_err(explain)?;
        let settings: Settings<toml::Table> = toml::from_str(&text).map_err(explain)?;
        let languages = Languages::new(settings.languages, &root).with_context(|| path.display().to_string())?;
        Ok(Self { root, languages, fingerprint: settings.secret_fingerprint })
    }

    /// A path in the course, written as briefly as the current folder allows.
    pub fn path(&self, name: &str) -> PathBuf {
        shortest(&self.root.join(name))
    }

    /// The absolute path of `.judge`, which this makes if need be.
    pub fn cache(&self) -> Result<PathBuf> {
        let dir = self.root.join(".judge");
        store::ignore_in_git(&dir)?;
        Ok(dir.canonicalize()?)
    }

    /// The names under `problems/`.
    pub fn problem_ids(&self) -> Result<Vec<String>> {
        let dirs = listing::list(&self.path("problems"))?;
        let id = |path: &PathBuf| match path.is_dir() {
            true => Some(listing::file_name(path)),
            // A zip that has been unpacked beside itself is the same problem.
            false => (package::is_archive(path) && !path.with_extension("").is_dir()).then(|| listing::stem(path)),
        };
        Ok(dirs.iter().filter_map(id).collect())
    }

    /// A problem by its name under `problems/`, or by its path.
    pub fn problem(&self, name: &str) -> Result<Problem> {
        let named = self.path("problems").join(name);
        let mut dir = if named.is_dir() && !name.starts_with('.') { named } else { name.into() };
        let zipped = ["", ".zip", ".kpp"].map(|extension| self.path("problems").join(format!("{name}{extension}")));
        if let Some(archive) = zipped.iter().chain([&dir]).find(|path| package::is_archive(path) && !dir.is_dir()) {
            let dir = package::unpack(archive, &self.cache()?.join("packages"))?;
            return package::load(&shortest(&dir), &listing::stem(archive), Some(archive), &self.languages);
        }
        if dir.ends_with(SPEC) {
            dir.set_file_name("");
            dir.push(".");
        }
        if !dir.exists() {
            let ids = self.problem_ids()?;
            ensure!(
                !ids.is_empty(),
                "there is no problem `{name}`, and {} has none; start a course with `judge init`",
                self.root.display()
            );
            bail!("there is no problem `{name}`; the course has {}{}", ids.join(", "), text::suggestion(name, &ids));
        }
        if dir.file_name().is_none() || dir.parent() == Some("".as_ref()) {
            dir = dir.canonicalize()?;
        }
        let id = listing::file_name(&dir);
        if package::is_package(&dir) {
            package::load(&dir, &id, None, &self.languages)
        } else {
            spec::load(&dir, &id, &self.languages)
        }
    }

    /// The `submit` of a problem under `problems/`, which need not be sound.
    pub fn submitted(&self, id: &str) -> Vec<String> {
        spec::submitted(&self.path("problems").join(id)).unwrap_or_default()
    }

    /// What no program may read, wherever links and checkouts have put it.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let parts = Self::FOLDERS.map(|part| self.root.join(part));
        let checkout = self.root.ancestors().find(|dir| dir.join(".git").exists()).map(|dir| dir.join(".git"));
        let linked = ["problems", "submissions"]
            .into_iter()
            .flat_map(|part| listing::list(&self.root.join(part)).unwrap_or_default());
        let linked = linked.filter(|path| path.is_symlink() && path.is_dir());
        itertools::chain!([self.root.join("")], parts, checkout, linked).collect()
    }

    /// `JUDGE_SECRET`, or else `.judge/secret`, which is made on first use unless one is pinned.
    pub fn secret(&self) -> Result<Secret> {
        let path = self.path(".judge/secret");
        let given = env::var_os("JUDGE_SECRET").map(|value| value.to_string_lossy().trim().to_string());
        let (secret, origin) = match given.filter(|value| !value.is_empty()) {
            Some(value) => (Secret(value), "JUDGE_SECRET".into()),
            None => {
                if !path.exists() {
                    ensure!(
                        self.fingerprint.is_none(),
                        "judge.toml pins the course's secret, but it is not here: set JUDGE_SECRET to it, or copy .judge/secret from the machine that has it"
                    );
                    self.make_secret().with_context(|| format!("cannot write {}", path.display()))?;
                }
                (Secret(text::read(&path, ByteSize::kib(64))?.trim().into()), path.display().to_string())
            }
        };
        let is_empty = secret.0.is_empty();
        ensure!(!is_empty, "{origin} is empty; restore it, or delete it to get a new secret and new hidden tests");
        let own = secret.fingerprint();
        if let Some(pinned) = &self.fingerprint {
            ensure!(
                pinned.trim().eq_ignore_ascii_case(&own),
                "{origin} is not this course's secret: judge.toml pins the fingerprint {pinned}, and its own is {own}. \
                 Use the right secret, or change `secret_fingerprint` to grade with other hidden tests"
            );
        }
        Ok(secret)
    }

    fn make_secret(&self) -> Result<()> {
        let (cache, drafts) = (self.cache()?, store::temp_dir_in(&self.cache()?)?);
        let mut draft = tempfile::NamedTempFile::new_in(&drafts)?;
        writeln!(draft, "{}", Hash::random()?)?;
        draft.as_file().sync_all()?;
        match draft.persist_noclobber(cache.join("secret")) {
            // Another process made one first.
            Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => Err(failed.error.into()),
            _ => Ok(()),
        }
    }
}

fn shortest(path: &Path) -> PathBuf {
    let relative = env::current_dir().ok().and_then(|here| Some(path.strip_prefix(here).ok()?.to_path_buf()));
    relative.filter(|relative| *relative != *"").unwrap_or_else(|| path.into())
}

/// What the hidden tests are made from. It has no `Debug`, so that no log can show it.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Names the secret without giving it away.
    pub fn fingerprint(&self) -> String {
        Key::new("secret fingerprint").bytes(&self.0).finish().short()[..16].into()
    }
}
