//! A folder or an archive as a list of files. Nothing is unpacked until it is asked for, and then only
//! by reading: no name or link in an archive ever reaches the file system unchecked.

use std::fs::{self, File};
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use crate::archive::{self, ZipMember};
use crate::data::Reader;
use crate::language::litter::{self, is_litter};
use crate::language::{notebook, paths, project};
use crate::store::listing;
use crate::syntax::Grammar;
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

#[derive(Clone)]
pub enum Storage {
    Disk(PathBuf),
    Zipped(ZipMember),
    Memory(Rc<[u8]>),
    Folder,
    Link,
    /// It might hold the work, but cannot be read: the reason.
    Refused(String),
}

#[derive(Clone)]
pub struct ListedFile {
    /// Relative, with `/` between folders.
    pub path: String,
    pub content: Storage,
}

impl ListedFile {
    pub fn name(&self) -> &str {
        paths::file_name(&self.path)
    }

    pub fn stem(&self) -> &str {
        paths::stem(&self.path)
    }

    /// In lower case, and looking past the `.txt` that some editors add.
    pub fn extension(&self) -> String {
        let name = self.name().to_lowercase();
        let name = name.strip_suffix(".txt").filter(|rest| rest.contains('.')).unwrap_or(&name);
        paths::extension(name).into()
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Storage::Folder)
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

    pub fn as_code(&self) -> project::File {
        if notebook::is_notebook(&self.path) {
            let json = text::decode(&self.head(ByteSize::mib(16).0).unwrap_or_default());
            let code = notebook::code(&self.path, &json).unwrap_or_default();
            return project::File::new(&notebook::converted_name(&self.path), code, Some(Grammar::Python));
        }
        project::File::new(&self.path, self.peek(), Grammar::of_extension(&self.extension()))
    }

    pub fn head(&self, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match &self.content {
            Storage::Disk(path) => File::open(path)?.take(limit).read_to_end(&mut bytes)?,
            Storage::Zipped(member) => member.copy_to(&mut bytes, limit)? as usize,
            Storage::Memory(content) => content.take(limit).read_to_end(&mut bytes)?,
            Storage::Folder => 0,
            Storage::Link => bail!("it is a link, and links are not followed"),
            Storage::Refused(reason) => bail!("{reason}"),
        };
        Ok(bytes)
    }
}

/// What is left of the limits on one student's work.
pub struct UnpackBudget {
    bytes: u64,
    entries: usize,
}

impl UnpackBudget {
    pub const FULL: Self = Self { bytes: MAX_SIZE.0, entries: MAX_ENTRIES };

    pub fn read(&mut self, entry: &ListedFile) -> Result<Vec<u8>> {
        let bytes = entry.head(self.bytes + 1)?;
        self.spend(0, bytes.len() as u64).map(|()| bytes)
    }

    fn spend(&mut self, entries: usize, bytes: u64) -> Result<()> {
        let fits = entries <= self.entries && bytes <= self.bytes;
        self.entries = self.entries.saturating_sub(entries);
        self.bytes = self.bytes.saturating_sub(bytes);
        ensure!(fits, "the work passes the limit of {MAX_SIZE} and {MAX_ENTRIES} files, unpacked");
        Ok(())
    }
}

/// A folder or a single file, sorted by path. Links directly in a class's folder are the teacher's own, and are followed.
pub fn list(source: &Path, is_class: bool) -> Result<Vec<ListedFile>> {
    let mut entries = Vec::new();
    if fs::metadata(source)?.is_dir() {
        for top in fs::read_dir(source)? {
            walk(source, &top?.path(), is_class, &mut entries);
        }
    } else {
        entries.push(ListedFile { path: listing::file_name(source), content: Storage::Disk(source.into()) });
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// A zip that holds a whole class.
pub fn list_download(path: &Path) -> Result<Vec<ListedFile>> {
    let mut budget = UnpackBudget { entries: MAX_CLASS_ENTRIES, ..UnpackBudget::FULL };
    let mut entries = list_zip(BufReader::new(File::open(path)?), &mut budget)?;
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// Adds `top`, which lies directly in `source`, and all beneath it.
fn walk(source: &Path, top: &Path, follows_link: bool, entries: &mut Vec<ListedFile>) {
    let relative = |path: &Path| path.strip_prefix(source).unwrap_or(path).to_string_lossy().into_owned();
    let is_listed = |path: &str| !path.split('/').any(is_litter) && paths::folder(path).len() <= MAX_PATH;
    let walk = WalkDir::new(top).follow_root_links(follows_link && top.is_dir()).into_iter();
    for found in walk.filter_entry(|found| is_listed(&relative(found.path()))) {
        let place = found.as_ref().map_or_else(|error| error.path().unwrap_or(top), |found| found.path());
        let path = relative(place);
        let is_followed = follows_link && place == top;
        let content = match &found {
            _ if !is_listed(&path) => continue,
            _ if path.len() > MAX_PATH => Storage::Refused("its path is too long".into()),
            Err(error) => {
                entries.pop_if(|folder| folder.path == path);
                Storage::Refused(error.io_error().map_or(error.to_string(), ToString::to_string))
            }
            Ok(found) if found.file_type().is_dir() || is_followed && top.is_dir() => Storage::Folder,
            Ok(found) if found.file_type().is_file() || is_followed && top.is_file() => Storage::Disk(place.into()),
            Ok(_) => Storage::Link,
        };
        entries.push(ListedFile { path, content });
    }
}

/// An archive's entry under a clean path, unless it is litter.
fn archived(name: &str, content: Storage) -> Option<ListedFile> {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let path = parts.join("/");
    if name.starts_with(['/', '\\']) || parts.contains(&"..") {
        return Some(ListedFile { path, content: Storage::Refused("its path leads out of the archive".into()) });
    }
    let is_usable = !path.contains('\0') && path.len() <= MAX_PATH && parts.iter().all(|part| part.len() < 256);
    let content = if is_usable { content } else { Storage::Refused("no file can have its name".into()) };
    (!parts.is_empty() && !parts.into_iter().any(is_litter)).then_some(ListedFile { path, content })
}

fn list_zip(reader: impl Reader + 'static, budget: &mut UnpackBudget) -> Result<Vec<ListedFile>> {
    let entry = |member: ZipMember| {
        let content = match member {
            ZipMember { is_folder: true, .. } => Storage::Folder,
            ZipMember { is_link: true, .. } => Storage::Link,
            ZipMember { is_repeated: true, .. } => Storage::Refused("the archive holds two files of that name".into()),
            _ => Storage::Zipped(member.clone()),
        };
        archived(&member.name, content)
    };
    Ok(archive::list_zip(reader, &mut budget.entries)?.into_iter().filter_map(entry).collect())
}

fn list_tar(reader: impl Read, budget: &mut UnpackBudget) -> Result<Vec<ListedFile>> {
    // The cap also covers long names and other records that `tar` reads by itself.
    let mut archive = tar::Archive::new(reader.take(2 * MAX_SIZE.0));
    let mut entries = Vec::new();
    for file in archive.entries()? {
        let mut file = file?;
        budget.spend(1, file.size() + file.path_bytes().len() as u64)?;
        let content = match file.header().entry_type() {
            tar::EntryType::Regular => {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes)?;
                Storage::Memory(bytes.into())
            }
            tar::EntryType::Symlink | tar::EntryType::Link => Storage::Link,
            _ => continue,
        };
        entries.extend(archived(&text::decode(&file.path_bytes()), content));
    }
    Ok(entries)
}

/// One student's files, with each archive replaced by a folder of its name, and without what tools made.
pub fn open_archives(entries: Vec<ListedFile>) -> Vec<ListedFile> {
    let mut files = Vec::new();
    let mut budget = UnpackBudget::FULL;
    open_nested(entries, MAX_NESTING, &mut budget, &mut files);
    litter::drop_generated(&mut files, |file| &file.path);
    files
}

fn open_nested(entries: Vec<ListedFile>, nesting: usize, budget: &mut UnpackBudget, files: &mut Vec<ListedFile>) {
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
            Err(error) => files.push(ListedFile { content: Storage::Refused(format!("{error:#}")), ..entry }),
        }
    }
}

fn open(archive: &ListedFile, nesting: usize, budget: &mut UnpackBudget) -> Result<Vec<ListedFile>> {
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
