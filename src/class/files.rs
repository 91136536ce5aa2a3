//! A folder or an archive as a list of files. Nothing is unpacked until it is asked for, and then only
//! by reading: no name or link in an archive ever reaches the file system unchecked.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use crate::language::litter::is_litter;
use crate::text;
use crate::units::ByteSize;

/// Entries in a download.
const MAX_CLASS_ENTRIES: usize = 200_000;
/// What one student's work may come to, unpacked.
const MAX_ENTRIES: usize = 10_000;
const MAX_SIZE: ByteSize = ByteSize::mib(64);
const MAX_NESTING: usize = 4;
const MAX_PATH: usize = 1000;

const ARCHIVES: &[&str] = &["zip", "tar.gz", "tgz", "tar", "rar", "7z", "tar.xz", "tar.bz2"];

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

#[derive(Clone)]
pub struct Zip(Rc<RefCell<ZipArchive<Box<dyn Seekable>>>>);

#[derive(Clone)]
pub enum Content {
    Disk(PathBuf),
    Zipped(Zip, usize),
    Memory(Rc<[u8]>),
    Folder,
    Link,
    /// It might hold the work, but cannot be read: the reason.
    Refused(String),
}

#[derive(Clone)]
pub struct Entry {
    /// Relative, with `/` between folders.
    pub path: String,
    pub content: Content,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    /// In lower case, and looking past the `.txt` that some editors add.
    pub fn extension(&self) -> String {
        let name = self.name().to_lowercase();
        let name = name.strip_suffix(".txt").filter(|rest| rest.contains('.')).unwrap_or(&name);
        name.rsplit_once('.').map_or("", |(_, extension)| extension).into()
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// The path without its ending, if it is an archive's.
    pub fn archive_stem(&self) -> Option<&str> {
        ARCHIVES.iter().filter(|_| !self.is_folder()).find_map(|ending| {
            let (stem, found) = self.path.split_at_checked(self.path.len().checked_sub(ending.len())?)?;
            stem.strip_suffix('.').filter(|_| found.eq_ignore_ascii_case(ending))
        })
    }

    /// The start of the file, for a look at what it mentions.
    pub fn peek(&self) -> String {
        text::decode(&self.head(ByteSize::kib(256).0).unwrap_or_default())
    }

    pub fn head(&self, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match &self.content {
            Content::Disk(path) => File::open(path)?.take(limit).read_to_end(&mut bytes)?,
            Content::Zipped(zip, index) => zip.0.borrow_mut().by_index(*index)?.take(limit).read_to_end(&mut bytes)?,
            Content::Memory(content) => content.take(limit).read_to_end(&mut bytes)?,
            Content::Folder => 0,
            Content::Link => bail!("it is a link, and links are not followed"),
            Content::Refused(reason) => bail!("{reason}"),
        };
        Ok(bytes)
    }
}

/// What is left of the limits on one student's work.
pub struct Budget {
    bytes: u64,
    entries: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { bytes: MAX_SIZE.0, entries: MAX_ENTRIES }
    }
}

impl Budget {
    pub fn read(&mut self, entry: &Entry) -> Result<Vec<u8>> {
        let bytes = entry.head(self.bytes + 1)?;
        self.spend(0, bytes.len() as u64).map(|()| bytes)
    }

    fn spend(&mut self, entries: usize, bytes: u64) -> Result<()> {
        let fits = entries <= self.entries && bytes <= self.bytes;
        (self.entries, self.bytes) = (self.entries.saturating_sub(entries), self.bytes.saturating_sub(bytes));
        ensure!(fits, "the work passes the limit of {MAX_SIZE} and {MAX_ENTRIES} files, unpacked");
        Ok(())
    }
}

/// A folder or a single file, sorted by path. Links directly in a class's folder are the teacher's own, and are followed.
pub fn list(source: &Path, is_class: bool) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    if fs::metadata(source)?.is_dir() {
        walk(source, "", is_class, &mut entries)?;
    } else {
        let path = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
        entries.push(Entry { path, content: Content::Disk(source.into()) });
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// A zip that holds a whole class.
pub fn list_download(path: &Path) -> Result<Vec<Entry>> {
    let mut budget = Budget { entries: MAX_CLASS_ENTRIES, ..Budget::default() };
    let mut entries = list_zip(BufReader::new(File::open(path)?), &mut budget)?;
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

fn walk(dir: &Path, prefix: &str, follow_links: bool, entries: &mut Vec<Entry>) -> Result<()> {
    for found in fs::read_dir(dir)? {
        let found = found?;
        let name = found.file_name().to_string_lossy().into_owned();
        if is_litter(&name) {
            continue;
        }
        let (path, mut kind) = (format!("{prefix}{name}"), found.file_type()?);
        if kind.is_symlink() && follow_links {
            kind = fs::metadata(found.path()).map_or(kind, |meta| meta.file_type());
        }
        let content = if path.len() > MAX_PATH {
            Content::Refused("its path is too long".into())
        } else if kind.is_dir() {
            let walked = walk(&found.path(), &format!("{path}/"), false, entries);
            walked.map_or_else(|error| Content::Refused(error.to_string()), |()| Content::Folder)
        } else if kind.is_file() {
            Content::Disk(found.path())
        } else {
            Content::Link
        };
        entries.push(Entry { path, content });
    }
    Ok(())
}

/// An archive's entry under a clean path, unless it is litter.
fn archived(name: &str, content: Content) -> Option<Entry> {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let path = parts.join("/");
    if name.starts_with(['/', '\\']) || parts.contains(&"..") {
        return Some(Entry { path, content: Content::Refused("its path leads out of the archive".into()) });
    }
    let is_usable = !path.contains('\0') && path.len() <= MAX_PATH && parts.iter().all(|part| part.len() < 256);
    let content = if is_usable { content } else { Content::Refused("no file can have its name".into()) };
    (!parts.is_empty() && !parts.into_iter().any(is_litter)).then_some(Entry { path, content })
}

fn list_zip(mut reader: impl Seekable + 'static, budget: &mut Budget) -> Result<Vec<Entry>> {
    // This pass counts before an index is built, and sees the repeated names that the index would hide.
    let mut directory = ZipIterable::try_new(&mut reader, Default::default())?;
    ensure!(directory.len() <= budget.entries, "it has more than the limit of {} files", budget.entries);
    budget.spend(directory.len(), 0)?;
    let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
    for file in directory.files()? {
        repeated.extend(seen.replace(file?.name()?.into_owned()));
    }

    let zip = Zip(Rc::new(RefCell::new(ZipArchive::new(Box::new(reader) as Box<dyn Seekable>)?)));
    let (archive, mut entries) = (zip.0.borrow(), Vec::new());
    for index in 0..archive.len() {
        let file = archive.by_index_data(index)?;
        let name = file.name()?;
        let content = if file.is_dir() {
            Content::Folder
        } else if file.is_symlink() {
            Content::Link
        } else if repeated.contains(&*name) {
            Content::Refused("the archive holds two files of that name".into())
        } else {
            Content::Zipped(zip.clone(), index)
        };
        entries.extend(archived(&name, content));
    }
    Ok(entries)
}

fn list_tar(reader: impl Read, budget: &mut Budget) -> Result<Vec<Entry>> {
    // The cap also covers long names and other records that `tar` reads by itself.
    let (mut archive, mut entries) = (tar::Archive::new(reader.take(2 * MAX_SIZE.0)), Vec::new());
    for file in archive.entries()? {
        let mut file = file?;
        budget.spend(1, file.size() + file.path_bytes().len() as u64)?;
        let content = match file.header().entry_type() {
            tar::EntryType::Regular => {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes)?;
                Content::Memory(bytes.into())
            }
            tar::EntryType::Symlink | tar::EntryType::Link => Content::Link,
            _ => continue,
        };
        entries.extend(archived(&text::decode(&file.path_bytes()), content));
    }
    Ok(entries)
}

/// One student's files, with each archive replaced by a folder of its name.
pub fn open_archives(entries: Vec<Entry>) -> Vec<Entry> {
    let mut files = Vec::new();
    open_nested(entries, MAX_NESTING, &mut Budget::default(), &mut files);
    files
}

fn open_nested(entries: Vec<Entry>, nesting: usize, budget: &mut Budget, files: &mut Vec<Entry>) {
    for entry in entries.into_iter().filter(|entry| !entry.is_folder()) {
        let Some(folder) = entry.archive_stem() else {
            files.push(entry);
            continue;
        };
        match open(&entry, nesting, budget) {
            Ok(mut inner) => {
                inner.iter_mut().for_each(|file| file.path = format!("{folder}/{}", file.path));
                open_nested(inner, nesting - 1, budget, files);
            }
            Err(error) => files.push(Entry { content: Content::Refused(format!("{error:#}")), ..entry }),
        }
    }
}

fn open(archive: &Entry, nesting: usize, budget: &mut Budget) -> Result<Vec<Entry>> {
    ensure!(nesting > 0, "archives are nested more than {MAX_NESTING} deep");
    let bytes = budget.read(archive)?;
    match bytes[..] {
        [b'P', b'K', ..] => list_zip(Cursor::new(bytes), budget),
        [0x1f, 0x8b, ..] => list_tar(flate2::read::GzDecoder::new(&bytes[..]), budget),
        _ if bytes.get(257..262) == Some(b"ustar") => list_tar(&bytes[..], budget),
        _ => bail!("it is not a zip, tar or tar.gz archive"),
    }
    .context("the archive cannot be unpacked")
}
