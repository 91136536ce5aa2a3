//! Writing by rename. A draft names its process, so a later one can sweep up after a kill.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use tempfile::{Builder, TempDir};

use super::Key;

const DRAFT: &str = ".judge-draft-";

/// Process ids mean something only within one boot and one PID namespace.
static LOCAL_PREFIX: LazyLock<String> = LazyLock::new(|| {
    let boot = fs::read("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let namespace = fs::metadata("/proc/self/ns/pid").map_or(0, |meta| meta.ino());
    let id = Key::new("host").bytes(boot).bytes(namespace.to_le_bytes()).finish();
    format!("{DRAFT}{}-", id.tag())
});

/// Replaces `path` with `bytes`, making its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(bytes.as_ref())?))
}

/// Replaces `path` with what `fill` writes, or leaves it alone if `fill` fails.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    let write = || -> Result<()> {
        let dir = path.parent().filter(|dir| *dir != "").unwrap_or(".".as_ref());
        let draft =
            Builder::new().prefix(&prepare(dir)?).permissions(Permissions::from_mode(0o666)).tempfile_in(dir)?;
        let mut file = BufWriter::with_capacity(1 << 16, draft.as_file());
        fill(&mut file)?;
        file.into_inner().map_err(io::IntoInnerError::into_error)?;
        draft.persist(path).map_err(|failed| failed.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A private folder in `dir`, removed on drop or, after a kill, by the next process.
pub fn temp_dir_in(dir: &Path) -> Result<TempDir> {
    let private = Permissions::from_mode(0o700);
    prepare(dir)
        .and_then(|prefix| Builder::new().prefix(&prefix).permissions(private).tempdir_in(dir))
        .with_context(|| format!("cannot make a folder in {}", dir.display()))
}

/// Renames a finished folder to `path`. If another process got there first, theirs stays.
pub fn publish_dir(mut draft: TempDir, path: &Path) -> Result<()> {
    match fs::rename(draft.path(), path) {
        Ok(()) => draft.disable_cleanup(true),
        Err(e) if matches!(e.kind(), ErrorKind::DirectoryNotEmpty | ErrorKind::AlreadyExists) => {}
        Err(e) => return Err(e).with_context(|| format!("cannot write {}", path.display())),
    }
    Ok(())
}

/// Like [`publish_dir`], but what is at `path` stays only if it `is_intact`.
pub fn publish_dir_over_damage(draft: TempDir, path: &Path, is_intact: impl FnOnce() -> bool) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        let dir = path.parent().context("a cache entry has no folder")?;
        // Two processes that mend one entry must not throw out each other's. Some file systems have no locks.
        let lock = File::open(dir)?;
        let _ = lock.lock();
        if !is_intact() {
            let discarded = temp_dir_in(dir)?;
            let _ = fs::rename(path, discarded.path().join("damaged"));
        }
        return publish_dir(draft, path);
    }
    publish_dir(draft, path)
}

/// Makes `dir`, with a `.gitignore` that keeps all of it out of git.
pub fn ignore_in_git(dir: &Path) -> Result<()> {
    let path = dir.join(".gitignore");
    if path.exists() { Ok(()) } else { write(&path, "*\n") }
}

/// Makes and sweeps `dir`, and gives the prefix for this process's drafts.
fn prepare(dir: &Path) -> io::Result<String> {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    fs::create_dir_all(dir)?;
    if SWEPT.lock().unwrap().insert(dir.into()) {
        for entry in fs::read_dir(dir).into_iter().flatten().flatten().filter(is_abandoned) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
    Ok(format!("{}{}-", *LOCAL_PREFIX, std::process::id()))
}

fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    let Some(name) = name.to_str().filter(|name| name.starts_with(DRAFT)) else { return false };
    let owner = || Pid::from_raw(name.strip_prefix(&*LOCAL_PREFIX)?.split('-').next()?.parse().ok()?);
    let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    match owner() {
        Some(pid) => test_kill_process(pid) == Err(Errno::SRCH),
        None => age().is_some_and(|age| age > Duration::from_secs(7 * 86_400)),
    }
}
