//! A spec with those that it extends, and where in them each key was typed.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};

use super::raw::RawSpec;
use crate::input::Fault;
use crate::problem::yaml::Document;
use crate::store::listing;
use crate::text;

pub const SPEC: &str = "problem.yaml";

/// A problem's own spec, and then each that it extends.
pub struct Lineage(pub Vec<Layer>);

pub struct Layer {
    pub dir: PathBuf,
    document: Document,
    pub spec: RawSpec,
}

impl Lineage {
    pub fn read(dir: &Path) -> Result<Self> {
        let (mut layers, mut next) = (Vec::<Layer>::new(), Some(dir.to_path_buf()));
        while let Some(dir) = next.take() {
            let document = Document::read(&dir.join(SPEC))?;
            let spec = document.parse::<Option<RawSpec>>()?.unwrap_or_default();
            if let Some(parent) = &spec.extends {
                let path = dir.with_file_name(parent);
                let fault = |message| document.fault(&["extends"], message);
                ensure!(path.join(SPEC).exists(), fault(format!("there is no problem `{parent}` beside this one")));
                let is_parent = |dir: &Path| dir.canonicalize().ok() == path.canonicalize().ok();
                let circular = is_parent(&dir) || layers.iter().any(|layer| is_parent(&layer.dir));
                ensure!(!circular, fault(format!("`{parent}` leads back to this problem")));
                next = Some(path);
            }
            layers.push(Layer { dir, document, spec });
        }
        Ok(Self(layers))
    }

    /// Each key from the nearest spec that has it.
    pub fn spec(&self) -> RawSpec {
        self.0.iter().map(|layer| layer.spec.clone()).reduce(RawSpec::extending).unwrap_or_default().for_its_kind()
    }

    /// The layer that a key's value came from.
    pub fn giver(&self, path: &[&str]) -> &Layer {
        self.0.iter().find(|layer| layer.document.has(&path[..path.len().min(1)])).unwrap_or(&self.0[0])
    }

    pub fn fault(&self, path: &[&str], message: impl Display) -> Error {
        self.giver(path).document.fault(path, message)
    }

    pub fn input_fault(&self, prefix: &[&str], fault: Fault) -> Error {
        let path: Vec<_> = prefix.iter().copied().chain(fault.path.iter().map(String::as_str)).collect();
        self.fault(&path, fault.message)
    }

    /// A file or folder that the key at `path` names.
    pub fn file(&self, path: &[&str], name: &str) -> Result<PathBuf> {
        let dir = &self.giver(path).dir;
        let file = dir.join(name.replace('\\', "/"));
        let others = || listing::list(dir).unwrap_or_default().into_iter().map(|path| listing::file_name(&path));
        let missing = || format!("there is no `{name}` in {}{}", dir.display(), text::suggestion(name, others()));
        ensure!(file.exists(), self.fault(path, missing()));
        Ok(file)
    }
}
