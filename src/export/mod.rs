//! A problem, written for students or for another system.

mod frozen;
pub mod gradescope;
pub mod icpc;
pub mod public;

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::data::Data;
use crate::store::{self, Ledger, OnForeignFile, listing};
use crate::test::{Test, files};

/// These can hold the secret or hidden tests. Other hidden files, such as `.github`, belong in an export.
const PRIVATE: [&str; 2] = [".git", ".judge"];

/// Files by relative path, each with its mode, to be saved as a folder or a zip.
#[derive(Default)]
pub struct Bundle(BTreeMap<String, (Data, u32)>);

impl Bundle {
    pub fn add(&mut self, name: impl Into<String>, data: impl Into<Data>) {
        self.0.insert(name.into(), (data.into(), 0o644));
    }

    fn add_test(&mut self, name: &str, test: &Test) {
        files::of(name, test).into_iter().for_each(|file| self.add(file.name, file.data));
    }

    pub fn add_executable(&mut self, name: impl Into<String>, data: impl Into<Data>) {
        self.0.insert(name.into(), (data.into(), 0o755));
    }

    /// Adds a file, or all beneath a folder. Links inside a folder are left out: they could lead anywhere.
    pub fn copy(&mut self, name: &str, path: &Path) -> Result<()> {
        let cannot = || format!("cannot read {}", path.display());
        // A link that is named outright is followed.
        let root = path.canonicalize().with_context(cannot)?;
        let is_public = |entry: &DirEntry| entry.depth() == 0 || !PRIVATE.iter().any(|name| entry.file_name() == *name);
        for entry in WalkDir::new(&root).into_iter().filter_entry(is_public) {
            let entry = entry.with_context(cannot)?;
            if entry.file_type().is_file() {
                let inner = entry.path().strip_prefix(&root)?.to_string_lossy();
                let is_executable = fs::metadata(entry.path()).with_context(cannot)?.permissions().mode() & 0o100 != 0;
                let file = (Data::File(entry.path().into()), if is_executable { 0o755 } else { 0o644 });
                self.0.insert(format!("{name}/{inner}").trim_matches('/').into(), file);
            }
        }
        Ok(())
    }

    /// Writes the files that `dir` does not have yet, and gives their names.
    pub fn add_to_folder(&self, dir: &Path) -> Result<Vec<&str>> {
        let mut written = Vec::new();
        for (name, (data, mode)) in self.0.iter().filter(|(name, _)| dir.join(name).symlink_metadata().is_err()) {
            let path = dir.join(name);
            store::write_with(&path, |file| data.copy_to(file))?;
            if mode & 0o100 != 0 {
                fs::set_permissions(&path, Permissions::from_mode(*mode))?;
            }
            written.push(name.as_str());
        }
        Ok(written)
    }

    /// A zip if `out` is named like one, else a new or empty folder. Only an earlier export is replaced.
    pub fn save(&self, out: &Path, ledger: &Ledger) -> Result<()> {
        if !listing::has_extension(out, "zip") {
            let is_free = !out.exists() || fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
            let shown = out.display();
            ensure!(is_free, "{shown} is in use; give --out a new or empty folder, or a name that ends in .zip");
            return self.add_to_folder(out).map(drop);
        }
        let saved = ledger.write(out, OnForeignFile::Refuse, |file| {
            let mut zip = ZipWriter::new(file);
            for (name, (data, mode)) in &self.0 {
                zip.start_file(name, SimpleFileOptions::default().unix_permissions(*mode).compression_level(Some(2)))?;
                data.copy_to(&mut zip)?;
            }
            zip.finish()?;
            Ok(())
        });
        saved.map(drop)
    }
}

/// This very program, so that other machines grade with the same version.
pub fn own_binary() -> Result<Data> {
    Ok(Data::File(std::env::current_exe().context("cannot find judge's own binary")?))
}
