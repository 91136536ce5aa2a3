//! What a build tool such as `make` or `cargo` leaves behind.

use std::fs;

use anyhow::Result;
use itertools::Itertools;

use super::program::BINARY;
use crate::language::{Source, litter, paths};
use crate::sandbox::ScratchFolder;

/// Cargo's and CMake's own records, which no run needs.
const RECORDS: [&str; 6] = ["deps", "incremental", "build", ".fingerprint", ".cargo", "CMakeFiles"];

/// Puts the program where `run` expects it. The inner error says why there is none.
pub fn finish(folder: &ScratchFolder, source: &Source) -> Result<Result<(), String>> {
    let mut programs = Vec::new();
    for (name, data) in folder.files()? {
        let mut folders = paths::folder(&name).split('/');
        let is_record = folders.any(|it| RECORDS.contains(&it) && (it != "build" || name.starts_with("target/")));
        if source.files.iter().any(|file| file.name == name) {
            continue;
        } else if is_record {
            fs::remove_file(folder.path().join(&name))?;
        } else if litter::is_native(&data) && !["o", "so"].contains(&paths::extension(&name)) {
            programs.push(name);
        }
    }
    let start = source.language.rules.run.first().map_or("", String::as_str);
    let Some(wanted) = start.strip_prefix("{dir}/").or((start == "{binary}").then_some(BINARY)) else {
        return Ok(Ok(()));
    };
    if folder.files()?.iter().any(|(name, _)| name == wanted) {
        return Ok(Ok(()));
    }
    let wanted_name = if wanted == BINARY { "one program" } else { wanted };
    let [only] = &programs[..] else {
        let made = if programs.is_empty() { "none".into() } else { programs.iter().join(", ") };
        return Ok(Err(format!("the build should make {wanted_name}, but it made {made}")));
    };
    // The build may have left a link at the place.
    let files = folder.files()?;
    let is_real_folder = |dir: &str| dir.is_empty() || files.iter().any(|(name, _)| paths::is_within(name, dir));
    if !is_real_folder(paths::folder(wanted)) {
        return Ok(Err(format!("the build should make {wanted_name}, but it made {only}")));
    }
    Ok(fs::rename(folder.path().join(only), folder.path().join(wanted))
        .map_err(|_| format!("the build made no {wanted_name}")))
}
