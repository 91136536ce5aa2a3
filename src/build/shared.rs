//! Files that speed up many builds or runs, and are worth making only for several.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

use super::cache::{self, Once, Record};
use crate::store::Hash;

/// Making one takes about as long as it saves three submissions.
const WORTH_IT: usize = 4;

pub struct Shared {
    dir: PathBuf,
    /// The builds to come, by what they could share.
    expected: Mutex<BTreeMap<Hash, BTreeSet<Hash>>>,
    ready: Once<Hash, bool>,
}

impl Shared {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, expected: Mutex::default(), ready: Once::new() }
    }

    pub fn expect(&self, key: Hash, build: Hash) {
        self.expected.lock().unwrap().entry(key).or_default().insert(build);
    }

    /// The folder of its files, if it is cached or enough builds will use it. `make` saves the cache entry.
    pub fn get(&self, key: Hash, make: impl FnOnce(&Path) -> Result<Record>) -> Option<PathBuf> {
        let home = self.dir.join(key.short());
        let wanted = self.expected.lock().unwrap().get(&key).is_some_and(|builds| builds.len() >= WORTH_IT);
        // If making it fails, the rest only takes longer.
        let prepare = || cache::load(&home).is_some() || wanted && make(&home).is_ok();
        ((wanted || home.exists()) && self.ready.get(key, prepare)).then(|| cache::files(&home))
    }
}
