//! `hardening.json`: the tests that `judge gen --harden` added, as their numbers in a search.
//!
//! A number gives an input only together with the secret, so the file can be committed. It gives another input under
//! another version of the generator, so the file names its version.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::recipe::VERSION;
use crate::problem::Problem;
use crate::units::ByteSize;
use crate::{store, text};

const FILE: &str = "hardening.json";
const FORMAT: u32 = 2;
/// Format 1 names no version. This is the last that wrote it.
const VERSION_OF_FORMAT_1: u32 = 2;

/// By the name of the group.
type Numbers = BTreeMap<String, BTreeSet<u16>>;

#[derive(Clone, Debug)]
pub struct Hardening {
    /// The tests to add to a set of this version. There are none if the file is outdated.
    pub groups: Numbers,
    stored: Stored,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    format: u32,
    #[serde(default = "version_of_format_1")]
    generator: u32,
    groups: Numbers,
}

fn version_of_format_1() -> u32 {
    VERSION_OF_FORMAT_1
}

impl Hardening {
    /// The problem's own, or else that of the nearest problem that it extends.
    pub fn read(problem: &Problem) -> Result<Self> {
        let dirs = [&problem.dir].into_iter().chain(&problem.parents);
        let Some(path) = dirs.map(|dir| dir.join(FILE)).find(|path| path.exists()) else {
            return Ok(Self { groups: Numbers::new(), stored: Stored::new(Numbers::new()) });
        };
        let damaged =
            || format!("{} is damaged; restore it, or delete it and run `judge gen --harden`", path.display());
        let stored: Stored = serde_json::from_str(&text::read(&path, ByteSize::kib(64))?).with_context(damaged)?;
        let is_known = stored.format <= FORMAT && stored.generator <= VERSION;
        ensure!(is_known, "{} was written by a later release of judge", path.display());
        let groups = if stored.generator == VERSION { stored.groups.clone() } else { Numbers::new() };
        Ok(Self { groups, stored })
    }

    /// Whether an earlier version of the generator found these tests. Only its stored set has them.
    pub fn is_outdated(&self) -> bool {
        self.stored.generator < VERSION && !self.stored.groups.is_empty()
    }

    /// What a set's id takes from the file. Stored sets are named after it.
    pub fn identity(&self) -> Result<Vec<u8>> {
        let Stored { format: _, generator, groups } = &self.stored;
        let mut identity = serde_json::to_vec(groups)?;
        // The same numbers in an outdated file add no tests, so they must name another set.
        if *generator > VERSION_OF_FORMAT_1 && !groups.is_empty() {
            identity.extend(generator.to_le_bytes());
        }
        Ok(identity)
    }

    /// Stores `groups`, which replace those of an outdated file.
    pub fn write(self, problem: &Problem) -> Result<()> {
        store::write(&problem.dir.join(FILE), serde_json::to_string(&Stored::new(self.groups))? + "\n")
    }
}

impl Stored {
    fn new(groups: Numbers) -> Self {
        Self { format: FORMAT, generator: VERSION, groups }
    }
}
