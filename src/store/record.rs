//! Cache entries: JSON behind a checksum, so that a damaged one reads as absent.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Hash;

pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, json) = bytes.split_at_checked(64)?;
    (checksum == Hash::of(json).to_string().as_bytes()).then(|| serde_json::from_slice(json).ok())?
}

pub fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    let json = format!("\n{}\n", serde_json::to_string(value)?);
    super::write(path, format!("{}{json}", Hash::of(json.as_bytes())))
}
