//! Code that the teacher's unit tests call.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Description, Kind, SourceRules};
use crate::input::Fault;
use crate::language::{Source, SourceFile};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RawUnit(String);

/// What a spec says about its unit tests.
pub struct UnitSpec<'a> {
    pub raw: &'a RawUnit,
    /// The problem's folder, and then those that it extends.
    pub dirs: &'a [PathBuf],
    /// Each group's name and its patterns for tests, by the group's index. The samples come first.
    pub groups: Vec<(&'a str, &'a [String])>,
    pub reference: Option<&'a Path>,
    /// The tests in `tests/` that students may see.
    pub public: &'a [String],
    /// The order of the tests, as an export states it.
    pub order: &'a [String],
    pub source_rules: &'a SourceRules,
}

#[derive(Debug)]
pub struct Unit;

impl Unit {
    pub fn new(_spec: UnitSpec) -> Result<Self, Fault> {
        Err(Fault::at(&["unit"], "no framework of this name is known"))
    }
}

impl Kind for Unit {
    fn source(&self, _files: Vec<SourceFile>, _source_rules: &SourceRules) -> Result<Source> {
        bail!("no framework is known")
    }

    fn description(&self) -> Result<Description> {
        bail!("no framework is known")
    }
}
