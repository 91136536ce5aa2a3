//! Which files `judge` wrote, so that it never destroys one that a person wrote or changed.
//!
//! A line of the ledger is the hash of a name and the hash of a content. It is added before the file is renamed into
//! place, and never taken out, so neither a kill nor a second process can make a file of ours look foreign.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{BufWriter, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Hash;

const FILE: &str = ".judge-written";

pub struct Ledger {
    path: PathBuf,
    lines: HashSet<String>,
}

/// What to do when a file that is not ours is in the way.
#[derive(Clone, Copy, PartialEq)]
pub enum OnForeignFile {
    KeepCopy,
    Refuse,
}

fn line(name: &Path, content: Hash) -> String {
    format!("{} {}", name_hash(name), content.short())
}

fn name_hash(name: &Path) -> String {
    Hash::of(name.as_os_str().as_bytes()).short()
}

impl Ledger {
    /// The ledger in `dir`. One that is missing or damaged only makes files look foreign, which loses nothing.
    pub fn open(dir: &Path) -> Self {
        let path = dir.join(FILE);
        let text = fs::read(&path).unwrap_or_default();
        Self { lines: String::from_utf8_lossy(&text).lines().map(String::from).collect(), path }
    }

    pub fn has(&self, name: impl AsRef<Path>, content: Hash) -> bool {
        self.lines.contains(&line(name.as_ref(), content))
    }

    /// Whether `judge` may ever have written a file of this name. With no ledger, there is no telling.
    pub fn may_have_written(&self, name: impl AsRef<Path>) -> bool {
        let start = name_hash(name.as_ref());
        self.lines.is_empty() || self.lines.iter().any(|line| line.starts_with(&start))
    }

    /// Call this before the files are written.
    pub fn record<N: AsRef<Path>>(&self, files: impl IntoIterator<Item = (N, Hash)>) {
        let lines = files.into_iter().map(|(name, content)| line(name.as_ref(), content));
        // The line feed comes first, to end a line that a kill cut short.
        let new: String = lines.filter(|line| !self.lines.contains(line)).map(|line| format!("\n{line}")).collect();
        if !new.is_empty() {
            let file = OpenOptions::new().create(true).append(true).open(&self.path);
            let _ = file.and_then(|mut file| file.write_all(new.as_bytes()));
        }
    }

    /// Writes one file that the user named. Gives the path of the copy, if a foreign file was there.
    pub fn write(
        &self,
        path: &Path,
        foreign: OnForeignFile,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<Option<PathBuf>> {
        let mut kept = None;
        super::write_with(path, |draft| {
            fill(draft)?;
            draft.rewind()?;
            let new = Hash::of_reader(*draft.get_ref())?;
            let absolute = std::path::absolute(path)?;
            let (dir, file) = absolute.parent().zip(absolute.file_name()).context("it is not a file's name")?;
            let name = dir.canonicalize()?.join(file);
            if path.exists() {
                ensure!(path.is_file(), "it is not a file");
                let old = Hash::of_file(path)?;
                match foreign {
                    _ if old == new || self.has(&name, old) => {}
                    OnForeignFile::KeepCopy => kept = Some(keep_copy(path)?),
                    OnForeignFile::Refuse => {
                        bail!("a file that judge has no record of writing is there; move it, or give another name")
                    }
                }
            }
            self.record([(name, new)]);
            Ok(())
        })?;
        Ok(kept)
    }
}

/// Copies `junit.xml` to the first of `junit.xml.kept-1`, `junit.xml.kept-2`, … that is free.
fn keep_copy(path: &Path) -> Result<PathBuf> {
    let mut copies = (1..=u32::MAX).map(|number| PathBuf::from(format!("{}.kept-{number}", path.display())));
    let copy = copies.find(|copy| copy.symlink_metadata().is_err()).context("no name is free")?;
    fs::copy(path, &copy).with_context(|| format!("cannot keep a copy as {}", copy.display()))?;
    Ok(copy)
}
