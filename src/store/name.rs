//! The name of a cache entry. It has a part for each thing that the entry depends on, so a miss can be explained.

use std::fmt;
use std::path::{Path, PathBuf};

use derive_more::Display;
use itertools::Itertools;

use super::listing::{file_name, list};
use super::{Hash, Key};

#[derive(Clone, Display)]
#[display("{}", parts.iter().map(|(_, part)| part).join("-"))]
pub struct EntryName {
    /// The first is what the entry is about. Each has the words for it.
    parts: Vec<(&'static str, String)>,
}

impl EntryName {
    pub fn new(what: &'static str, subject: Hash) -> Self {
        Self { parts: vec![(what, subject.short())] }
    }

    /// Adds a checked value by its `Debug` form, so that none of its fields can be forgotten.
    pub fn with(mut self, what: &'static str, value: &impl fmt::Debug) -> Self {
        self.parts.push((what, Key::new(what).settings(value).finish().short()[..16].into()));
        self
    }

    pub fn hash(&self) -> Hash {
        Hash::of(self.to_string().as_bytes())
    }

    pub fn path_in(&self, dir: &Path) -> PathBuf {
        dir.join(self.to_string())
    }

    /// How it differs from the most similar entry in `dir`. This lists the folder, so it is only for the log.
    pub fn why_missing(&self, dir: &Path) -> String {
        let (subject, id) = &self.parts[0];
        let changes = |name: String| -> Vec<&str> {
            let pairs = self.parts.iter().zip(name.split('-'));
            pairs.filter_map(|((what, ours), theirs)| (ours != theirs).then_some(*what)).collect()
        };
        let names = list(dir).unwrap_or_default().into_iter().map(|path| file_name(&path));
        match names.filter(|name| name.starts_with(id)).map(changes).min_by_key(Vec::len) {
            None => format!("{subject} is new"),
            Some(changed) if changed.is_empty() => "the entry is damaged".into(),
            Some(changed) => format!("{} changed", changed.join(" and ")),
        }
    }
}
