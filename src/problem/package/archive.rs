//! A package in a zip.

use std::fs::{self, File};
use std::io::BufReader;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::is_package;
use crate::archive::list_zip;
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
    let mut files_left = MAX_FILES;
    let members = list_zip(BufReader::new(File::open(archive)?), &mut files_left)?;
    let too_large = || format!("it unpacks to more than {MAX_SIZE}");
    ensure!(members.iter().map(|member| member.size).fold(0, u64::saturating_add) <= MAX_SIZE.0, too_large());
    let mut room = MAX_SIZE.0;
    let mut links = Vec::new();
    for member in members {
        let path = target.join(member.enclosed_path()?);
        fs::create_dir_all(if member.is_folder { &path } else { path.parent().unwrap_or(target) })?;
        if member.is_link {
            let mut original = Vec::new();
            member.copy_to(&mut original, 4096)?;
            links.push((String::from_utf8(original)?, path));
        } else if !member.is_folder {
            let size = member.copy_to(&mut File::create(&path)?, room + 1)?;
            room = room.checked_sub(size).with_context(too_large)?;
        }
    }
    // Links come last, so that nothing is written through one.
    Ok(links.into_iter().try_for_each(|(original, link)| symlink(original, link))?)
}
