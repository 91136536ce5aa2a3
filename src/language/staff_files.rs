//! The files that a problem gives and asks for, and the places of a student's files among them.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::paths::{self, extension, file_name, folder, stem};
use super::sidework;
use super::source::{SourceFile, Unclear, list_names};
use crate::syntax::{Grammar, Import};

/// Several folders of one project have a file of such a name.
const NAMES_IN_MANY_FOLDERS: [&str; 2] = ["__init__.py", "mod.rs"];

/// Where the files go that lie outside the folder of the work.
const OUTSIDE: &str = "other-files/";

#[derive(Clone, Debug, Default)]
pub struct StaffFiles {
    /// Laid over the student's files, and put in the working folder of each run.
    pub provided: Vec<SourceFile>,
    /// What students start from.
    pub starter: Vec<SourceFile>,
    /// The student's files that count: names, patterns, or folders that end in `/`. Empty for all.
    pub submit: Vec<String>,
    /// The files that tests bring or ask for. A student's copy is left over from their own runs.
    pub of_tests: Vec<String>,
}

/// A student's files that count, each in its place.
#[derive(Default)]
pub struct Gathered {
    pub files: Vec<SourceFile>,
    pub repairs: Vec<String>,
    pub guess: Option<String>,
}

impl StaffFiles {
    /// The error is an [`Unclear`] when none of the files counts.
    pub fn gather(&self, mut files: Vec<SourceFile>) -> Result<Gathered> {
        let names = list_names(files.iter().map(|file| &*file.name));
        files.sort_by(|a, b| a.name.cmp(&b.name));
        let is_lone = files.len() == 1;
        self.find_top(&mut files)?;
        let is_of_tests =
            |name: &str| self.of_tests.iter().any(|pattern| paths::fits(file_name(name), file_name(pattern)));
        files.retain(|file| !is_of_tests(&file.name) || self.submit.contains(&file.name));
        let had_files = !files.is_empty();
        let replaced: Vec<_> = files.extract_if(.., |file| self.would_replace_provided(file)).collect();
        ensure!(
            !files.is_empty() || !had_files,
            Unclear(format!("it has only files that the problem provides: {names}"))
        );
        let mut gathered = Gathered::default();
        let changed = replaced.iter().filter(|file| !is_among(file, &self.provided));
        gathered
            .repairs
            .extend(changed.map(|file| format!("left out {}, since the problem provides its own", shown(file))));
        if self.submit.iter().all(|entry| is_pattern(entry)) {
            self.move_beside_provided(&mut files, is_lone);
        }
        if self.submit.is_empty() {
            return Ok(Gathered { files, ..gathered });
        }
        let (patterns, named): (Vec<_>, Vec<_>) = self.submit.iter().partition(|entry| is_pattern(entry));
        let missing: Vec<_> =
            named.into_iter().filter(|name| !self.take_named(name, &mut files, &mut gathered)).collect();
        patterns.into_iter().for_each(|pattern| take_fitting(pattern, &mut files, &mut gathered));
        files.retain(|file| !self.is_untouched(file));
        missing.iter().for_each(|name| take_misnamed(name, &missing, &mut files, &mut gathered));
        ensure!(!gathered.files.is_empty(), Unclear(format!("it has no {}, only {names}", self.submit.join(" or "))));
        if let Some(file) = self.needed_among(&files, &gathered.files) {
            gathered.guess.get_or_insert(format!("it uses {}, which the problem does not take", shown(file)));
        }
        Ok(gathered)
    }

    /// One of the `rest` that the files which count import or include.
    fn needed_among<'a>(&self, rest: &'a [SourceFile], taken: &[SourceFile]) -> Option<&'a SourceFile> {
        let grammar = |file: &SourceFile| Grammar::of_extension(extension(&file.name));
        let has_place = |file: &SourceFile| {
            taken.iter().chain(&self.provided).any(|it| file_name(&it.name) == file_name(&file.name))
        };
        let mut rest = rest.iter().filter(|file| grammar(file).is_some() && !has_place(file)).peekable();
        rest.peek()?;
        let outlines =
            taken.iter().filter_map(|file| Some(grammar(file)?.parse(&file.text().ok()?).outline())).collect_vec();
        rest.find(|file| {
            let own = stem(&file.name);
            let is_named = |import: &Import| match grammar(file).is_some_and(Grammar::is_c_family) {
                true => file_name(&import.name) == file_name(&file.name),
                false => import.name.split(['.', '/']).any(|part| part == own),
            };
            match grammar(file) {
                Some(Grammar::Java) => {
                    outlines.iter().any(|it| it.words.contains(own))
                        && !outlines.iter().any(|it| it.globals.iter().any(|class| class == own))
                }
                _ => outlines.iter().flat_map(|outline| &outline.imports).any(is_named),
            }
        })
    }

    fn known_names(&self) -> impl Iterator<Item = &str> {
        self.provided.iter().chain(&self.starter).map(|file| &file.name).chain(&self.submit).map(String::as_str)
    }

    /// Takes off the folders around the work. A file that the problem knows shows which those are.
    fn find_top(&self, files: &mut [SourceFile]) -> Result<()> {
        let top_of = |file: &SourceFile| {
            let starts = [0].into_iter().chain(file.name.match_indices('/').map(|(at, _)| at + 1));
            let mut tops = starts.filter(|at| self.known_names().any(|known| is_named_by(&file.name[*at..], known)));
            tops.next().map(|at| file.name[..at].to_string())
        };
        let tops = files.iter().filter_map(top_of).counts();
        let rank =
            |(top, count): &(String, usize)| (sidework::version_rank(top), *count, Reverse(top.len()), top.clone());
        let Some((top, _)) = tops.into_iter().max_by_key(rank) else { return strip_common_folders(files) };
        for file in files.iter_mut().filter(|_| !top.is_empty()) {
            file.name = file.name.strip_prefix(&top).map_or_else(|| format!("{OUTSIDE}{}", file.name), String::from);
        }
        Ok(())
    }

    /// Whether a build or an import could find it in place of a staff file, or beside one as its double.
    fn would_replace_provided(&self, file: &SourceFile) -> bool {
        let own = file_name(&file.name);
        let is_expected = self.starter.iter().map(|it| &it.name).chain(&self.submit).any(|name| *name == file.name);
        let class = (extension(own) == "java" && !self.provided.is_empty())
            .then(|| Grammar::Java.parse(&file.text().unwrap_or_default()).outline().public_class)
            .flatten();
        self.provided.iter().any(|SourceFile { name, .. }| {
            let is_namesake = own.eq_ignore_ascii_case(file_name(name)) && !NAMES_IN_MANY_FOLDERS.contains(&own);
            let goes_first = match file_name(name) {
                // `make` would remake its Makefile from a `Makefile.sh`.
                "Makefile" | "makefile" => own.to_lowercase().contains("makefile"),
                "Cargo.toml" => own == "build.rs",
                _ if extension(name) == "java" => class.as_deref() == Some(stem(name)),
                _ => name.strip_suffix(".py").is_some_and(|module| file.name == format!("{module}/__init__.py")),
            };
            let is_in_the_way = paths::is_within(&file.name, name) || paths::is_within(name, &file.name);
            is_in_the_way || !is_expected && (is_namesake || goes_first)
        })
    }

    /// An upload loses its folders. A file goes where the starter has it, and a lone one where the starter's only source is.
    fn move_beside_provided(&self, files: &mut [SourceFile], is_lone: bool) {
        for at in 0..files.len() {
            let own = &files[at].name;
            let sources = || self.starter.iter().filter(|it| extension(&it.name) == extension(own));
            let namesake = sources().filter(|it| file_name(&it.name) == own).exactly_one().ok();
            let place =
                namesake.or_else(|| sources().exactly_one().ok().filter(|_| is_lone && !self.provided.is_empty()));
            if let Some(place) = place.filter(|place| files.iter().all(|file| file.name != place.name)) {
                files[at].name = place.name.clone();
            }
        }
    }

    fn is_untouched(&self, file: &SourceFile) -> bool {
        is_among(file, &self.starter)
    }

    /// Takes the file of this name, wherever it lies. Says whether there is one.
    fn take_named(&self, name: &str, files: &mut Vec<SourceFile>, gathered: &mut Gathered) -> bool {
        let is_for_another = |file: &SourceFile| file.name != name && self.submit.contains(&file.name);
        let is_it = |file: &mut SourceFile| is_version_of(&file.name, name) && !is_for_another(file);
        let mut versions: Vec<_> = files.extract_if(.., is_it).collect();
        if !versions.iter().all(|file| self.is_untouched(file)) {
            versions.retain(|file| !self.is_untouched(file));
        }
        let is_spare = |file: &&SourceFile| {
            let is_named = self.submit.iter().any(|name| is_version_of(&file.name, name));
            extension(&file.name) == extension(name) && !is_named && !self.is_untouched(file)
        };
        if let Some(spare) = files.iter().find(is_spare).filter(|_| versions.iter().any(|it| self.is_untouched(it))) {
            gathered.guess = Some(format!("{name} is still the starter, so the work could be in {}", shown(spare)));
            if files.iter().filter(is_spare).any(|file| paths::mentions(stem(&file.name), stem(name))) {
                return false;
            }
        }
        versions.sort_by_key(|file| (sidework::version_rank(&file.name), file.name == name, Reverse(file.name.len())));
        let Some(file) = versions.pop() else { return false };
        versions
            .retain(|other| other.data.hash().ok() != file.data.hash().ok() && sidework::version_rank(&other.name).0);
        let is_later = |other: &&SourceFile| {
            paths::mentions(stem(&other.name), stem(name))
                && sidework::version_rank(&other.name) > sidework::version_rank(&file.name)
        };
        if let Some(other) = versions.last().or(files.iter().filter(is_spare).find(is_later)) {
            gathered.guess = Some(format!("{} was taken for {name}, but it could be {}", shown(&file), shown(other)));
        }
        gathered.add(file, name);
        true
    }
}

impl Gathered {
    fn add(&mut self, file: SourceFile, name: &str) {
        if file_name(&file.name) != file_name(name) {
            self.repairs.push(format!("took {} for {name}", shown(&file)));
        }
        self.files.push(SourceFile::new(name, file.data));
    }
}

/// Whether one of the `others` has its name and, but for white space, its contents.
fn is_among(file: &SourceFile, others: &[SourceFile]) -> bool {
    let bare = |file: &SourceFile| {
        file.data.bytes().map(|bytes| bytes.iter().filter(|it| it.is_ascii_graphic()).copied().collect_vec()).ok()
    };
    others.iter().any(|other| file_name(&other.name) == file_name(&file.name) && bare(other) == bare(file))
}

fn shown(file: &SourceFile) -> &str {
    file.name.strip_prefix(OUTSIDE).unwrap_or(&file.name)
}

fn is_pattern(entry: &str) -> bool {
    entry.contains('*') || entry.ends_with('/')
}

fn is_named_by(path: &str, entry: &str) -> bool {
    if entry.ends_with('/') { path.starts_with(entry) } else { paths::fits(path, entry) }
}

/// Whether it has that name, but for its folder, its letter case, or what a download or an editor has added.
pub fn is_version_of(path: &str, name: &str) -> bool {
    let (own, wanted) = (file_name(path).to_lowercase(), file_name(name).to_lowercase());
    let own = own.strip_suffix(".txt").filter(|_| extension(&wanted) != "txt").unwrap_or(&own);
    let added = stem(own).strip_prefix(stem(&wanted)).filter(|_| extension(own) == extension(&wanted));
    let is_count = |added: &str| added.trim_start_matches([' ', '-', '(']).trim_end_matches(')').parse::<u8>().is_ok();
    added.is_some_and(|added| added.is_empty() || added.starts_with([' ', '-', '(']) && is_count(added))
}

/// Where none lies in its place, those with a fitting name are put there.
fn take_fitting(pattern: &str, files: &mut Vec<SourceFile>, gathered: &mut Gathered) {
    let count = gathered.files.len();
    gathered.files.extend(files.extract_if(.., |file| is_named_by(&file.name, pattern)));
    if gathered.files.len() == count && !folder(pattern).contains('*') {
        let fits =
            |file: &mut SourceFile| pattern.ends_with('/') || paths::fits(file_name(&file.name), file_name(pattern));
        for file in files.extract_if(.., fits).unique_by(|file| file_name(&file.name).to_string()) {
            let name = paths::join(folder(pattern), file_name(&file.name));
            if pattern.ends_with('/') {
                gathered.guess.get_or_insert(format!("it has no folder {pattern}, so {} was put there", shown(&file)));
            }
            gathered.add(file, &name);
        }
    }
}

/// Takes another file of the same type for one that is missing. That is no guess only if there is nothing else.
fn take_misnamed(name: &str, missing: &[&String], files: &mut Vec<SourceFile>, gathered: &mut Gathered) {
    let is_alike = |path: &str| extension(path).eq_ignore_ascii_case(extension(name));
    let mut alike: Vec<_> = (0..files.len()).filter(|at| is_alike(&files[*at].name)).collect();
    let is_only_one = alike.len() == 1 && missing.iter().filter(|other| is_alike(other)).count() == 1;
    let names = list_names(alike.iter().map(|at| &*files[*at].name));
    if alike.is_empty() {
        return;
    }
    let is_test = sidework::is_named_like_test(file_name(&files[alike[0]].name));
    if !is_only_one || is_test || gathered.files.iter().any(|file| is_alike(&file.name)) {
        gathered.guess.get_or_insert(format!("it has no {name}, which could be {names}"));
    }
    alike.retain(|at| is_only_one || paths::mentions(stem(&files[*at].name), stem(name)));
    if let Some(at) = alike.into_iter().max_by_key(|at| sidework::version_rank(&files[*at].name)) {
        gathered.add(files.remove(at), name);
    }
}

/// People hand in the folder around their work, too. One that Python imports from is a part of it.
pub(super) fn strip_common_folders(files: &mut [SourceFile]) -> Result<()> {
    while let Some((top, _)) = files.first().and_then(|file| file.name.split_once('/')) {
        let top = top.to_string();
        if !files.iter().all(|file| file.name.starts_with(&format!("{top}/"))) {
            break;
        }
        let imports = [format!("from {top}."), format!("from {top} "), format!("import {top}."), "from .".into()];
        let is_module = files.iter().any(|file| file.name == format!("{top}/{top}.py"));
        for file in files.iter().filter(|file| !is_module && extension(&file.name) == "py") {
            let code = String::from_utf8_lossy(&file.data.head(1 << 16)?).into_owned();
            if imports.iter().any(|import| code.contains(import)) {
                return Ok(());
            }
        }
        files.iter_mut().for_each(|file| drop(file.name.drain(..=top.len())));
    }
    Ok(())
}
