//! Files that speed up many builds or runs, and are worth making only for several.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

use super::cache::{self, BuildRecord, OncePerKey};
use crate::store::Hash;

/// Making one takes about as long as it saves three submissions.
const MIN_BUILDS: usize = 4;

pub struct ShortcutCache {
    dir: PathBuf,
    /// The builds to come, by what they could share.
    expected: Mutex<BTreeMap<Hash, BTreeSet<Hash>>>,
    ready: OncePerKey<Hash, bool>,
}

impl ShortcutCache {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, expected: Mutex::default(), ready: OncePerKey::default() }
    }

    pub fn expect(&self, key: Hash, build: Hash) {
        self.expected.lock().unwrap().entry(key).or_default().insert(build);
    }

    /// The folder of its files, if it is cached or enough builds will use it. `make` saves the cache entry.
    pub fn get(&self, key: Hash, make: impl FnOnce(&Path) -> Result<BuildRecord>) -> Option<PathBuf> {
        let entry_dir = self.dir.join(key.short());
        let wanted = self.expected.lock().unwrap().get(&key).is_some_and(|builds| builds.len() >= MIN_BUILDS);
        // If making it fails, the rest only takes longer.
        let prepare = || cache::load(&entry_dir).is_some() || wanted && make(&entry_dir).is_ok();
        ((wanted || entry_dir.exists()) && self.ready.get(key, prepare)).then(|| cache::files(&entry_dir))
    }
}
