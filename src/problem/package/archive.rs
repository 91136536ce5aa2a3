//! A package in a zip.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::is_package;
use crate::store::{self, Hash, listing};
use crate::units::ByteSize;

const MAX_FILES: usize = 100_000;
const MAX_SIZE: ByteSize = ByteSize::mib(8 << 10);

pub fn is_archive(path: &Path) -> bool {
    (listing::has_extension(path, "zip") || listing::has_extension(path, "kpp")) && path.is_file()
}

/// The package's folder in `cache`, where it is unpacked once.
pub fn unpack(archive: &Path, cache: &Path) -> Result<PathBuf> {
    let home = cache.join(Hash::of_file(archive)?.short());
    if !home.exists() {
        let draft = store::temp_dir_in(cache)?;
        extract(archive, draft.path()).with_context(|| format!("cannot unpack {}", archive.display()))?;
        store::publish_dir(draft, &home)?;
    }
    // People zip the folder as often as what is in it.
    let mut found = if is_package(&home) { vec![home] } else { listing::list(&home)? };
    found.retain(|dir| !dir.is_symlink() && is_package(dir));
    ensure!(!found.is_empty(), "{} is not a problem package: it has no data/secret", archive.display());
    ensure!(found.len() == 1, "{} holds several packages; unpack it into problems/", archive.display());
    Ok(found.remove(0))
}

fn extract(archive: &Path, target: &Path) -> Result<()> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(archive)?))?;
    ensure!(zip.len() <= MAX_FILES, "it has more than {MAX_FILES} files");
    let too_large = || format!("it unpacks to more than {MAX_SIZE}");
    ensure!(zip.decompressed_size().is_none_or(|size| size <= MAX_SIZE.0.into()), too_large());
    let (mut room, mut links) = (MAX_SIZE.0, Vec::new());
    for at in 0..zip.len() {
        let entry = zip.by_index(at)?;
        let path = target.join(entry.enclosed_name().context("a name in it leads outside it")?);
        if entry.is_dir() {
            fs::create_dir_all(&path)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(target))?;
        if entry.is_symlink() {
            links.push((io::read_to_string(entry.take(4096))?, path));
        } else {
            let size = io::copy(&mut entry.take(room + 1), &mut File::create(&path)?)?;
            room = room.checked_sub(size).with_context(too_large)?;
        }
    }
    // Links come last, so that nothing is written through one.
    Ok(links.into_iter().try_for_each(|(original, link)| symlink(original, link))?)
}
