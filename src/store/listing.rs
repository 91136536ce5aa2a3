//! The entries of a folder that people keep, and the parts of their names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

/// A folder's visible entries, with `2` before `10`. A missing folder has none.
pub fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    if !dir.exists() {
        return Ok(Vec::new());
    }
    let cannot = || format!("cannot read {}", dir.display());
    let entries = dir.read_dir().with_context(cannot)?;
    let mut paths: Vec<_> = entries.map_ok(|entry| entry.path()).try_collect().with_context(cannot)?;
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort_by_cached_key(|path| {
        let name = file_name(path);
        let parts = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let rank = |part: &[u8]| if part[0].is_ascii_digit() { part.len() } else { usize::MAX };
        parts.map(|part| (rank(part), part.to_vec())).collect_vec()
    });
    Ok(paths)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
