//! `provided/` and `starter/`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::data::Data;
use crate::language::{SourceFile, litter};
use crate::units::ByteSize;

const MAX_FILES: usize = 5000;
const MAX_SIZE: ByteSize = ByteSize::mib(200);

/// The files in the folder `name` of a problem and of its parents. A nearer file replaces a farther one.
pub fn files(dirs: &[PathBuf], name: &str) -> Result<Vec<SourceFile>> {
    let mut files = Vec::<SourceFile>::new();
    for dir in dirs.iter().map(|dir| dir.join(name)).filter(|dir| dir.is_dir()) {
        let mut found = in_folder(&dir).with_context(|| format!("cannot read {}", dir.display()))?;
        found.retain(|file| files.iter().all(|nearer| nearer.name != file.name));
        files.extend(found);
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

fn in_folder(dir: &Path) -> Result<Vec<SourceFile>> {
    // Cargo's settings and checksums say where a project's own copies of its crates are.
    let is_kept = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_cargos_output = name == "target" && entry.path().with_file_name("Cargo.toml").exists();
        entry.depth() == 0 || name.starts_with(".cargo") || !litter::is_litter(&name) && !is_cargos_output
    };
    let (mut files, mut size) = (Vec::new(), 0);
    for entry in WalkDir::new(dir).follow_links(true).into_iter().filter_entry(is_kept) {
        let entry = entry?;
        if entry.file_type().is_file() {
            size += entry.metadata()?.len();
            files.push(SourceFile::new(
                entry.path().strip_prefix(dir)?.to_string_lossy(),
                Data::File(entry.path().into()),
            ));
        }
        ensure!(files.len() <= MAX_FILES && size <= MAX_SIZE.0, "it has more than {MAX_FILES} files or {MAX_SIZE}");
    }
    Ok(files)
}
