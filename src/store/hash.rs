//! Content names and cache keys.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

use anyhow::{Context, Result};
use derive_more::Display;
use serde::{Deserialize, Deserializer, de};
use serde_with::SerializeDisplay;

#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay)]
#[display("{}", blake3::Hash::from(*_0))]
pub struct Hash(pub [u8; 32]);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 32];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Self(bytes))
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        File::open(path).and_then(Self::of_reader).with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn of_reader(reader: impl io::Read) -> io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(reader)?.finalize().into()))
    }

    /// Enough to tell things apart in a log.
    pub fn tag(&self) -> String {
        self.to_string()[..8].into()
    }

    /// 128 bits in hex: a file name that cannot be guessed or made to collide by chance.
    pub fn short(&self) -> String {
        self.to_string()[..32].into()
    }
}

impl<'de> Deserialize<'de> for Hash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let hash = blake3::Hash::from_hex(String::deserialize(deserializer)?);
        Ok(Self(hash.map_err(de::Error::custom)?.into()))
    }
}

/// A hash of several fields. Each is length-prefixed, so that none can run into the next.
#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new(purpose: &str) -> Self {
        Self(blake3::Hasher::new()).bytes(purpose)
    }

    pub fn bytes(mut self, field: impl AsRef<[u8]>) -> Self {
        let field = field.as_ref();
        self.0.update(&(field.len() as u64).to_le_bytes()).update(field);
        self
    }

    pub fn hash(self, field: Hash) -> Self {
        self.bytes(field.0)
    }

    /// Adds settings by their `Debug` form, which may change between releases: for caches only.
    pub fn settings(self, field: &impl fmt::Debug) -> Self {
        self.bytes(format!("{field:?}"))
    }

    pub fn finish(self) -> Hash {
        Hash(self.0.finalize().into())
    }
}
