//! Which files a program may read. Namespaces and Landlock both enforce the same view.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
];

/// Each run has one of its own, which is its `/dev/shm` too.
pub const TMP: &str = "/tmp";

/// Devices that keep nothing. They can be written too.
pub const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

#[derive(Clone, Default)]
pub struct View {
    /// As they were asked for, perhaps through links.
    pub named: Vec<PathBuf>,
    /// The same without links, none beneath another that already shows it.
    pub shown: Vec<PathBuf>,
    /// The private paths that lie beneath those.
    pub hidden: Vec<PathBuf>,
}

impl View {
    pub fn system(private: &[PathBuf]) -> Self {
        Self::default().widened(&SYSTEM.iter().map(PathBuf::from).collect::<Vec<_>>(), private)
    }

    /// What must be added to this view to show `reads`.
    pub fn widened(&self, reads: &[PathBuf], private: &[PathBuf]) -> Self {
        let mut found: Vec<_> = reads.iter().filter_map(|path| Some((path.canonicalize().ok()?, path))).collect();
        found.sort();
        let mut more = Self::default();
        for (real, path) in found.into_iter().filter(|(real, _)| !private.contains(real)) {
            more.named.push(path.clone());
            if !self.shows(&real) && !more.shows(&real) {
                more.hidden.extend(private.iter().filter(|private| private.starts_with(&real)).cloned());
                more.shown.push(real);
            }
        }
        more.hidden.sort();
        more.hidden.dedup();
        more
    }

    /// The deepest rule wins: a toolchain shows inside a home, and a course hides inside `/usr`.
    pub fn shows(&self, path: &Path) -> bool {
        let depth = |rules: &[PathBuf]| {
            rules.iter().filter(|rule| path.starts_with(rule)).map(|rule| rule.as_os_str().len()).max()
        };
        depth(&self.shown) > depth(&self.hidden)
    }
}

pub fn is_tmp(path: &Path) -> bool {
    path == Path::new(TMP) || path == Path::new("/dev/shm")
}

/// Where a file right in a run's `/tmp` really lies, given the folder `tmp` that holds those.
pub fn tmp_file(tmp: &Path, path: &[u8]) -> Option<PathBuf> {
    let path = as_path(path);
    path.parent().filter(|parent| is_tmp(parent))?;
    // A path that ends in `..` has no name.
    Some(tmp.join(path.file_name()?))
}

pub fn existing_tmp_file(tmp: &Path, path: &[u8]) -> Option<PathBuf> {
    tmp_file(tmp, path).filter(|file| file.exists())
}

pub fn as_path(bytes: &[u8]) -> &Path {
    OsStr::from_bytes(bytes).as_ref()
}
