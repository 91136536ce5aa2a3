//! `hardening.json`: the tests that `judge gen --harden` added, as their numbers in a search.
//!
//! A number gives an input only together with the secret, so the file can be committed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::problem::Problem;
use crate::units::ByteSize;
use crate::{store, text};

const FILE: &str = "hardening.json";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hardening {
    format: u32,
    /// By the name of the group.
    pub groups: BTreeMap<String, BTreeSet<u16>>,
}

impl Hardening {
    /// The problem's own, or else that of the nearest problem that it extends.
    pub fn read(problem: &Problem) -> Result<Self> {
        let dirs = [&problem.dir].into_iter().chain(&problem.parents);
        let Some(path) = dirs.map(|dir| dir.join(FILE)).find(|path| path.exists()) else {
            return Ok(Self { format: FORMAT, groups: BTreeMap::new() });
        };
        let damaged =
            || format!("{} is damaged; restore it, or delete it and run `judge gen --harden`", path.display());
        let hardening: Self = serde_json::from_str(&text::read(&path, ByteSize::kib(64))?).with_context(damaged)?;
        ensure!(hardening.format <= FORMAT, "{} was written by a later release of judge", path.display());
        Ok(hardening)
    }

    /// What a set's id takes from it.
    pub fn identity(&self) -> Result<Vec<u8>> {
        let Self { format: _, groups } = self;
        Ok(serde_json::to_vec(groups)?)
    }

    pub fn write(&self, problem: &Problem) -> Result<()> {
        store::write(&problem.dir.join(FILE), serde_json::to_string(self)? + "\n")
    }
}
