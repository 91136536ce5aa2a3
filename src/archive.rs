//! Reading zips. Nothing here touches the paths that a zip names.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use crate::data::Reader;

/// A file, a folder or a link in a zip, which is read only when asked.
#[derive(Clone)]
pub struct ZipMember {
    /// As the zip spells it, unchecked.
    pub name: String,
    pub size: u64,
    pub is_folder: bool,
    pub is_link: bool,
    /// Another member has the same name, and is not listed.
    pub is_repeated: bool,
    zip: Rc<RefCell<ZipArchive<Box<dyn Reader>>>>,
    index: usize,
}

impl ZipMember {
    /// Copies at most `limit` bytes, and says how many.
    pub fn copy_to(&self, writer: &mut impl Write, limit: u64) -> Result<u64> {
        Ok(io::copy(&mut self.zip.borrow_mut().by_index(self.index)?.take(limit), writer)?)
    }

    /// Its name as a relative path that stays inside any folder.
    pub fn enclosed_path(&self) -> Result<PathBuf> {
        self.zip.borrow_mut().by_index(self.index)?.enclosed_name().context("a name in it leads outside it")
    }
}

/// `room` is how many members it may have, and is lowered by how many it has.
pub fn list_zip(mut reader: impl Reader + 'static, room: &mut usize) -> Result<Vec<ZipMember>> {
    // This pass counts before an index is built, and sees the repeated names that the index would hide.
    let mut directory = ZipIterable::try_new(&mut reader, Default::default())?;
    ensure!(directory.len() <= *room, "it has more than the limit of {room} files");
    *room -= directory.len();
    let mut seen = HashSet::new();
    let mut repeated = HashSet::new();
    for file in directory.files()? {
        repeated.extend(seen.replace(file?.name()?.into_owned()));
    }

    let zip = Rc::new(RefCell::new(ZipArchive::new(Box::new(reader) as Box<dyn Reader>)?));
    let archive = zip.borrow();
    let member = |index| {
        let file = archive.by_index_data(index)?;
        let name = file.name()?.into_owned();
        Ok(ZipMember {
            size: file.size(),
            is_folder: file.is_dir(),
            is_link: file.is_symlink() && !file.is_dir(),
            is_repeated: repeated.contains(&name),
            zip: zip.clone(),
            name,
            index,
        })
    };
    (0..archive.len()).map(member).collect()
}
