//! Bytes that may be too many to hold: an input, an answer or an output.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempPath;

use crate::store::Hash;

#[derive(Clone, Debug)]
pub enum Data {
    Bytes(Arc<Vec<u8>>),
    File(PathBuf),
    /// A file that goes with its last owner.
    Temp(Arc<TempPath>),
}

pub trait Reader: BufRead + Seek {}

impl<T: BufRead + Seek> Reader for T {}

enum Place<'a> {
    Memory(&'a [u8]),
    Disk(&'a Path),
}

impl Data {
    fn place(&self) -> Place<'_> {
        match self {
            Self::Bytes(bytes) => Place::Memory(bytes),
            Self::File(path) => Place::Disk(path),
            Self::Temp(path) => Place::Disk(path),
        }
    }

    pub fn open(&self) -> Result<Box<dyn Reader + '_>> {
        Ok(match self.place() {
            Place::Memory(bytes) => Box::new(Cursor::new(bytes)),
            Place::Disk(path) => Box::new(BufReader::with_capacity(1 << 16, reading(path, File::open)?)),
        })
    }

    pub fn size(&self) -> Result<u64> {
        Ok(match self.place() {
            Place::Memory(bytes) => bytes.len() as u64,
            Place::Disk(path) => reading(path, fs::metadata)?.len(),
        })
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match self.place() {
            Place::Memory(bytes) => bytes.into(),
            Place::Disk(path) => reading(path, fs::read)?.into(),
        })
    }

    /// The first `size` bytes.
    pub fn head(&self, size: usize) -> Result<Vec<u8>> {
        self.read_at(0, size as u64)
    }

    pub fn read_at(&self, offset: u64, size: u64) -> Result<Vec<u8>> {
        let mut reader = self.open()?;
        reader.seek_relative(offset.try_into()?)?;
        let mut bytes = Vec::new();
        reader.take(size).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn hash(&self) -> Result<Hash> {
        match self.place() {
            Place::Memory(bytes) => Ok(Hash::of(bytes)),
            Place::Disk(path) => Hash::of_file(path),
        }
    }

    pub fn copy_to(&self, target: &mut impl Write) -> Result<()> {
        match self.place() {
            Place::Memory(bytes) => target.write_all(bytes)?,
            Place::Disk(path) => drop(io::copy(&mut reading(path, File::open)?, target)?),
        }
        Ok(())
    }

    /// Copies to a new file in a scratch folder, making its parents.
    pub fn save(&self, path: &Path) -> Result<()> {
        let attempt = || {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            self.copy_to(&mut File::create(path)?)
        };
        attempt().with_context(|| format!("cannot write {}", path.display()))
    }
}

fn reading<'a, T>(path: &'a Path, read: impl FnOnce(&'a Path) -> io::Result<T>) -> Result<T> {
    read(path).with_context(|| format!("cannot read {}", path.display()))
}

impl Default for Data {
    fn default() -> Self {
        Self::Bytes(Arc::default())
    }
}

impl<T: Into<Vec<u8>>> From<T> for Data {
    fn from(bytes: T) -> Self {
        Self::Bytes(Arc::new(bytes.into()))
    }
}
