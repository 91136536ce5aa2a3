//! A Cargo project as the one crate that `rustc` builds.

use anyhow::Result;

use super::Changes;
use crate::language::paths::{self, file_name, folder};
use crate::language::project::{ProgramFiles, Project};
use crate::language::{DRIVER, SourceFile};
use crate::syntax::{Grammar, in_word};

const OWN_ROOTS: [&str; 6] = ["std", "core", "alloc", "crate", "self", "super"];

pub fn start(project: &Project, needs: &ProgramFiles, others: &[SourceFile], changes: &mut Changes) -> Result<()> {
    let start = needs.files[0];
    let is_above = |file: &&SourceFile| {
        file_name(&file.name) == "Cargo.toml" && paths::is_within(&project[start].name, folder(&file.name))
    };
    let manifest =
        others.iter().filter(is_above).max_by_key(|file| file.name.len()).map(SourceFile::text).transpose()?;
    let manifest: toml::Table = manifest.and_then(|text| text.parse().ok()).unwrap_or_default();
    let setting = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    changes.edition = setting("package", "edition").filter(|year| year.parse::<u16>().is_ok()).map(String::from);
    let crates = manifest.get("dependencies").and_then(toml::Value::as_table);
    let is_used =
        |name: &&String| needs.files.iter().any(|at| project[*at].outline().mentions(&name.replace('-', "_")));
    if let Some(name) = crates.into_iter().flat_map(toml::Table::keys).find(is_used) {
        changes.unportable = Some(format!("it needs the crate `{name}`, which is not here"));
    }
    if let Some(library) = project.library(start) {
        // Without a manifest, the name is the one that the program imports from.
        let imports = &project[start].outline().imports;
        let is_foreign =
            |name: &&str| !OWN_ROOTS.contains(name) && imports.iter().all(|it| it.is_library || it.name != *name);
        let imported = || imports.iter().map(|import| import.name.as_str()).find(is_foreign);
        if let Some(name) = setting("lib", "name").or(setting("package", "name")).or_else(imported) {
            join(project, needs, library, &name.replace(|c| !in_word(c), "_"), changes);
        }
    }
    Ok(())
}

/// The library becomes the crate's root under its own name, and the program becomes a module of it.
fn join(project: &Project, needs: &ProgramFiles, library: usize, name: &str, changes: &mut Changes) {
    let start = needs.files[0];
    if project[library].outline().can_start {
        changes.unportable = Some("lib.rs has a `main` of its own, which only Cargo keeps apart".into());
    }
    let in_library = project.needs(library).files;
    for &at in needs.files.iter().filter(|at| !in_library.contains(at)) {
        for pair in Grammar::Rust.parse(&project[at].text).code_tokens().windows(2) {
            if (pair[0].text, pair[1].text) == ("crate", "::") {
                changes.edit(at, pair[0].span(), format!("crate::{DRIVER}"));
            }
        }
    }
    let path = paths::relative(folder(&project[library].name), &project[start].name);
    let program_end = format!("\npub fn {DRIVER}() -> impl std::process::Termination {{ main() }}\n");
    let library_end = format!(
        "\nextern crate self as {name};\n#[path = {path:?}] mod {DRIVER};\n\
         fn main() -> impl std::process::Termination {{ {DRIVER}::{DRIVER}() }}\n"
    );
    for (at, code) in [(start, program_end), (library, library_end)] {
        let end = project[at].text.len();
        changes.edit(at, end..end, code);
    }
    changes.main = Some(project[library].name.clone());
}
