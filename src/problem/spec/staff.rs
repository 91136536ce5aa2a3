//! What students are given and hand in: `provided/`, `starter/`, `submit`, `languages` and `rules`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::lineage::Lineage;
use super::raw::{RawSanitize, RawSpec};
use crate::data::Data;
use crate::kinds::SourceRules;
use crate::language::{Language, SourceFile, StaffFiles, litter, paths};
use crate::problem::checked::StoredTest;
use crate::syntax::Grammar;
use crate::test::Channels;
use crate::test::saved::Cleanup;
use crate::text;
use crate::units::ByteSize;

const MAX_FILES: usize = 5000;
const MAX_SIZE: ByteSize = ByteSize::mib(200);

impl Lineage {
    pub fn source_rules(&self, spec: &RawSpec, dirs: &[PathBuf], mut source_rules: SourceRules) -> Result<SourceRules> {
        // Backwards, since each is put first.
        for (typed, change) in spec.languages.iter().flat_map(|languages| languages.0.iter().rev()) {
            let change = change.clone().unwrap_or_default();
            let fault = |error: Error| self.fault(&["languages", typed], error.root_cause());
            let id = source_rules.languages.take(typed, change.clone()).map_err(fault)?;
            source_rules.taken.shift_insert(0, id, change);
        }
        let (provided, starter) =
            (files(dirs, "provided", spec.verbatim != Some(true))?, files(dirs, "starter", false)?);
        let submit = spec.submitted();
        for name in &submit {
            paths::check_relative(name).map_err(|why| self.fault(&["submit"], why))?;
            let message = format!("provided/{name} would replace every student's; move it to starter/");
            ensure!(provided.iter().all(|file| file.name != *name), self.fault(&["submit"], message));
        }
        if let Some(start) = &spec.start {
            let known = || provided.iter().map(|file| &file.name).chain(&submit);
            let message = format!("`{start}` is in neither provided/ nor `submit`{}", text::suggestion(start, known()));
            ensure!(known().contains(start), self.fault(&["start"], message));
        }
        let of_students = starter.iter().map(|file| &file.name).chain(&submit).chain(&spec.reference);
        let start = spec
            .start
            .clone()
            .or_else(|| driver_of(&provided, &of_students.map(|name| paths::stem(name)).collect_vec()));
        let start = start.filter(|_| spec.start.is_some() || spec.function.is_none() && spec.unit.is_none());
        let rules = spec.rules.clone().unwrap_or_default();
        rules.check().map_err(|fault| self.input_fault(&["rules"], fault))?;
        let none_taken = |can: fn(&Language) -> bool| {
            let mut taken = source_rules.languages.iter().filter(|it| source_rules.taken.contains_key(&it.id));
            !source_rules.taken.is_empty() && !taken.any(|language| can(language))
        };
        let has_rules = !rules.is_empty() || spec.groups.iter().flatten().any(|(_, group)| !group.rules.is_empty());
        let message = "rules can be checked only in C, C++, Java, Python and Rust";
        ensure!(!has_rules || !none_taken(|it| it.grammar().is_some()), self.fault(&["languages"], message));
        let sanitize = spec.sanitize.as_ref().and_then(RawSanitize::checked);
        let message = "none of the problem's `languages` has sanitizers; C and C++ do";
        ensure!(
            sanitize.is_none() || !none_taken(|it| !it.rules.sanitize.is_empty()),
            self.fault(&["sanitize"], message)
        );
        Ok(SourceRules {
            staff_files: StaffFiles { provided, starter, submit, of_tests: Vec::new() },
            rules,
            sanitize,
            start,
            ..source_rules
        })
    }
}

/// The one provided program in Python or Java that uses one of these modules, which students write.
fn driver_of(provided: &[SourceFile], modules: &[&str]) -> Option<String> {
    let is_driver = |file: &&SourceFile| {
        let grammar = Grammar::of_extension(paths::extension(&file.name));
        let Some(grammar @ (Grammar::Python | Grammar::Java)) = grammar else { return false };
        let outline = grammar.parse(&file.text().unwrap_or_default()).outline();
        let uses = |module: &&str| match grammar {
            Grammar::Python => outline.imports.iter().any(|import| import.name == *module),
            _ => outline.words.contains(*module) && paths::stem(&file.name) != *module,
        };
        outline.can_start && modules.iter().any(uses)
    };
    provided.iter().filter(is_driver).exactly_one().ok().map(|file| file.name.clone())
}

/// The names of the files that tests bring or ask for.
pub fn files_of_tests(channels: &Channels, stored: &[StoredTest]) -> Vec<String> {
    let named = || stored.iter().filter_map(|test| test.named.as_ref());
    let stated = named().flat_map(|test| test.setup.files.iter().chain(&test.setup.writes)).map(|file| &file.name);
    let names =
        channels.files.keys().chain(&channels.writes).chain(named().flat_map(|test| &test.writes)).chain(stated);
    names
        .filter(|name| Grammar::of_extension(paths::extension(name)).is_none() && *name != "*")
        .unique()
        .cloned()
        .collect()
}

/// The files in the folder `name` of a problem and of its parents. A nearer file replaces a farther one.
fn files(dirs: &[PathBuf], name: &str, repairs_text: bool) -> Result<Vec<SourceFile>> {
    let mut files = Vec::<SourceFile>::new();
    for dir in dirs.iter().map(|dir| dir.join(name)).filter(|dir| dir.is_dir()) {
        let mut found = in_folder(&dir, repairs_text).with_context(|| format!("cannot read {}", dir.display()))?;
        found.retain(|file| files.iter().all(|nearer| nearer.name != file.name));
        files.extend(found);
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

fn in_folder(dir: &Path, repairs_text: bool) -> Result<Vec<SourceFile>> {
    // Cargo's settings and checksums say where a project's own copies of its crates are.
    let is_kept = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_cargos_output = name == "target" && entry.path().with_file_name("Cargo.toml").exists();
        entry.depth() == 0 || name.starts_with(".cargo") || !litter::is_litter(&name) && !is_cargos_output
    };
    let (mut files, mut size) = (Vec::new(), 0);
    for entry in WalkDir::new(dir).follow_links(true).into_iter().filter_entry(is_kept) {
        let entry = entry?;
        if entry.file_type().is_file() {
            size += entry.metadata()?.len();
            let data =
                if repairs_text { Cleanup::read_if_text(entry.path())? } else { Data::File(entry.path().into()) };
            files.push(SourceFile::new(entry.path().strip_prefix(dir)?.to_string_lossy(), data));
        }
        ensure!(files.len() <= MAX_FILES && size <= MAX_SIZE.0, "it has more than {MAX_FILES} files or {MAX_SIZE}");
    }
    Ok(files)
}
