//! One entry of the build cache: a folder of files with their checksums, or the reason why there are none.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result};

use crate::data::Data;
use crate::store::{self, Hash};

/// The files' hashes, or the compiler's messages.
pub type BuildRecord = Result<BTreeMap<String, Hash>, String>;

pub fn files(entry: &Path) -> PathBuf {
    entry.join("files")
}

/// `None` if the entry is absent or damaged.
pub fn load(entry: &Path) -> Option<BuildRecord> {
    let is_intact = |(name, hash): (&String, &Hash)| {
        let path = files(entry).join(name);
        Hash::of_file(&path).is_ok_and(|found| found == *hash)
            && path.metadata().is_ok_and(|meta| meta.permissions().mode() & 0o100 != 0)
    };
    store::load(&entry.join("record")).filter(|record: &BuildRecord| record.iter().flatten().all(is_intact))
}

pub fn save(entry: &Path, made: Result<Vec<(String, Data)>, String>) -> Result<BuildRecord> {
    let draft = store::temp_dir_in(entry.parent().context("a cache entry has no folder")?)?;
    let record = match made {
        Ok(made) => Ok(copy_files(made, &files(draft.path()))?),
        Err(messages) => Err(messages),
    };
    store::save(&draft.path().join("record"), &record)?;
    store::publish_dir_over_damage(draft, entry, || load(entry).is_some_and(|record| record.is_ok()))?;
    Ok(record)
}

/// A handed-in script may have lost its mode, so each file is made executable.
pub fn copy_files(made: Vec<(String, Data)>, target: &Path) -> Result<BTreeMap<String, Hash>> {
    let copy = |(name, data): (String, Data)| {
        let path = target.join(&name);
        data.save(&path)?;
        fs::set_permissions(&path, Permissions::from_mode(0o755)).context("cannot keep a build")?;
        Ok((name, data.hash()?))
    };
    made.into_iter().map(copy).collect()
}

/// Work that is done once per key, by the first thread that needs it.
pub struct OncePerKey<K, V>(Mutex<BTreeMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for OncePerKey<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Ord, V: Clone> OncePerKey<K, V> {
    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().unwrap().entry(key).or_default().clone();
        cell.get_or_init(work).clone()
    }
}
