//! From the files that were handed in to a [`Source`]: which of them count, and in what language.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::paths::extension;
use super::project::{File, ProgramFiles, Project};
use super::repair::{self, Changes};
use super::source::{Choice, Source, SourceFile, Unclear, list_names};
use super::staff_files::strip_common_folders;
use super::start::{self, Wanted};
use super::{EXECUTABLE, Gathered, Keyboard, Language, Languages, data_files, litter, sidework};
use crate::syntax::{self, Grammar, Outline};
use crate::text;
use crate::units::ByteSize;

const MAX_CODE: ByteSize = ByteSize::mib(16);
const MAX_SIZE: ByteSize = ByteSize::mib(256);

/// Files whose start has been found. What is repaired in them depends on what they are for.
#[derive(Default)]
pub struct Selection {
    pub language: Arc<Language>,
    project: Project,
    needs: ProgramFiles,
    /// The files that are not code.
    others: Vec<SourceFile>,
    repairs: Vec<String>,
    provided: Vec<SourceFile>,
}

impl Selection {
    /// The error is an [`Unclear`] when the files are at fault.
    pub fn new(mut files: Vec<SourceFile>, languages: &Languages, wanted: &Wanted) -> Result<Self> {
        files.sort_by(|a, b| a.name.cmp(&b.name));
        strip_common_folders(&mut files)?;
        Self::of(Gathered { files, ..Gathered::default() }, languages, wanted)
    }

    /// Of files that already have their places.
    pub fn of(gathered: Gathered, languages: &Languages, wanted: &Wanted) -> Result<Self> {
        let Gathered { mut files, mut repairs, guess } = gathered;
        repair_extensions(&mut files, languages, &mut repairs);
        let is_source = |file: &SourceFile| languages.of_file(&file.name).is_some();
        let is_header = |file: &SourceFile| syntax::is_header(extension(&file.name));
        let provided = wanted.provided.to_vec();
        if !files.iter().any(|file| is_source(file) || is_header(file) && provided.iter().any(is_source)) {
            return Ok(Self { provided, ..Self::executable(files, languages)? });
        }
        files.retain(|file| provided.iter().all(|other| other.name != file.name));
        files.extend(provided.clone());
        files.sort_by(|a, b| a.name.cmp(&b.name));
        let code: Vec<_> = files.extract_if(.., |file| is_source(file) || is_header(file)).collect();
        check_size(&code, &files)?;
        let owners: Vec<_> = code.iter().map(|file| languages.of_file(&file.name).cloned()).collect();
        let read = |(file, owner): (&SourceFile, &Option<Arc<Language>>)| read_code(file, owner.as_deref());
        let mut project = Project(code.iter().zip(&owners).map(read).collect::<Result<_>>()?);
        for file in &mut project.0 {
            file.is_provided = provided.iter().any(|other| other.name == file.name);
        }
        let mut needs = start::find(&project, &owners, wanted)?;
        needs.guess = guess.or(needs.guess);
        let language = owners[needs.files[0]].clone().context("the start has no language")?;
        if project[needs.files[0]].grammar.is_none() && language.compiles_all_sources() {
            let is_part = |file: &File| language.owns(&file.name) && !language.is_start(&file.text);
            let parts = (0..code.len()).filter(|at| !needs.files.contains(at) && is_part(&project[*at]));
            needs.files.extend(parts.collect::<Vec<_>>());
        }
        if language.has_build_tool() {
            // `make` would take a program that was handed in for one that it has built.
            files.retain(|file| provided.iter().any(|it| it.name == file.name) || !litter::is_native(&file.data));
        }
        let mut selection = Self { language, project, needs, others: files, repairs, provided };
        selection.note_doubts(wanted);
        Ok(selection)
    }

    fn executable(mut files: Vec<SourceFile>, languages: &Languages) -> Result<Self> {
        let names = list_names(files.iter().map(|file| &*file.name));
        let is_executable = |head: Vec<u8>| head.starts_with(b"\x7fELF") || head.starts_with(b"#!");
        files.retain(|file| file.data.head(4).is_ok_and(is_executable));
        let why = format!("it has no source in a known language and no Linux executable; it has {names}");
        ensure!(!files.is_empty(), Unclear(why));
        ensure!(files.len() == 1, start::several(names));
        let language = languages.get(EXECUTABLE).context("no language for executables")?.clone();
        Ok(Self { language, others: files, ..Self::default() })
    }

    fn note_doubts(&mut self, wanted: &Wanted) {
        let guess = &mut self.needs.guess;
        let needed = || self.needs.files.iter().map(|at| &self.project[*at]);
        let mut parsed = self.project.iter().filter(|file| file.is_parsed() && self.project.len() > 1);
        if let Some(file) = parsed.find(|file| file.outline().is_unparsed) {
            guess.get_or_insert(format!("{} is too large or too unusual to tell which files it goes with", file.name));
        }
        let mut guessed = needed().filter(|file| file.is_encoding_guessed);
        if let Some(file) = guessed.find(|file| file.outline().strings.iter().any(|text| !text.is_ascii())) {
            guess.get_or_insert(format!("{} is not UTF-8, so the letters in its strings were guessed", file.name));
        }
        let may_be_work = |name: &str| sidework::may_hide_code(name) || name == format!("{}.txt", wanted.problem);
        let is_own = |file: &&SourceFile| wanted.provided.iter().all(|other| other.name != file.name);
        let unknown: Vec<_> = self.others.iter().filter(is_own).filter(|file| may_be_work(&file.name)).collect();
        let is_work = |outline: &Outline| match wanted.functions {
            [] => outline.reads_input,
            names => names.iter().any(|name| outline.words.contains(name)),
        };
        if !unknown.is_empty() && !needed().any(|file| is_work(file.outline())) {
            let start = &self.project[self.needs.files[0]].name;
            let unknown = list_names(unknown.iter().map(|it| &*it.name));
            guess.get_or_insert(format!("{start} was taken for the program, but it could be {unknown}"));
        }
    }

    /// A whole program, repaired so that it does here what it does on the student's machine.
    pub fn program(self) -> Result<Source> {
        let changes = self.program_changes()?;
        Ok(self.finish(changes))
    }

    /// The same, to be run as at a keyboard.
    pub fn program_at_keyboard(self) -> Result<Source> {
        let mut changes = self.program_changes()?;
        repair::flush_prompts(&self.project, &self.needs, &mut changes);
        let needed: Vec<_> = self.needs.files.iter().map(|at| &self.project[*at]).collect();
        let keyboard = Some(Keyboard::for_files(&needed));
        Ok(Source { keyboard, ..self.finish(changes) })
    }

    fn program_changes(&self) -> Result<Changes> {
        match self.language.has_build_tool() {
            true => Ok(Changes::default()),
            false => repair::program(&self.project, &self.needs, &self.others, &self.language),
        }
    }

    /// Code for a driver to call.
    pub fn library(self) -> Result<Source> {
        let changes = repair::links(&self.project, &self.needs)?;
        Ok(self.finish(changes))
    }

    /// Code whose exact text matters.
    pub fn verbatim(self) -> Source {
        self.finish(Changes::default())
    }

    fn finish(mut self, changes: Changes) -> Source {
        let needs = self.needs;
        let unportable = changes.unportable.or(needs.unportable);
        let mut choice = Choice { guess: needs.guess.or(changes.guess), unportable, ..Choice::default() };
        choice.provided.extend(self.provided.iter().map(|file| file.name.clone()));
        choice.data.extend(self.provided.iter().filter(|file| extension(&file.name) != "jar").cloned());
        if needs.files.is_empty() {
            choice.judged.extend(self.others.iter().map(|file| file.name.clone()));
            return Source { main: choice.judged[0].clone(), choice, ..Source::bare(&self.language, self.others) };
        }
        let needed: Vec<_> = needs.files.iter().map(|at| &self.project[*at]).collect();
        choice.judged.extend(needed.iter().filter(|file| !file.is_provided).map(|file| file.name.clone()));
        choice.written.extend(needed.iter().map(|file| SourceFile::new(&file.name, &*file.text)));
        let own_data: Vec<_> =
            self.others.iter().filter(|file| !choice.provided.contains(&file.name)).cloned().collect();
        data_files::place(&needed, &own_data, &mut choice);

        let name = |at: usize| changes.renamed.get(&at).unwrap_or(&self.project[at].name).clone();
        let taken: Vec<_> = changes.renamed.values().collect();
        let mut files = self.others;
        for (at, file) in self.project.iter().enumerate() {
            let is_needed = needs.files.contains(&at);
            if !changes.renamed.contains_key(&at) && taken.contains(&&file.name) {
                continue;
            }
            if !is_needed || needs.imported.contains(&at) && file.grammar.is_some_and(Grammar::is_c_family) {
                choice.uncompiled.push(name(at));
            }
            if is_needed && file.was_converted && !file.is_provided {
                self.repairs.push(format!("saved {} as plain UTF-8", file.name));
            }
            let edits = changes.edits.get(&at).cloned().unwrap_or_default();
            files.push(SourceFile::new(name(at), syntax::edited(&file.text, edits)));
        }
        let main = changes.main.clone().unwrap_or_else(|| name(needs.files[0]));
        files.retain(|file| changes.added.iter().all(|added| added.name != file.name));
        files.extend(changes.added);
        self.repairs.extend(changes.repairs);
        let (class, edition) = (changes.class, changes.edition);
        let mut source =
            Source { main, class, edition, choice, repairs: self.repairs, ..Source::bare(&self.language, files) };
        // The syntax check must still see the student's own start.
        source.driver.included.extend(changes.main.map(|_| needed[0].name.clone()));
        source.driver.included.extend(changes.included);
        if needed[0].is_provided && needed[0].grammar == Some(Grammar::Python) {
            source.driver.included.extend(needed.iter().filter(|file| !file.is_provided).map(|file| file.name.clone()));
        }
        source
    }
}

fn check_size(code: &[SourceFile], others: &[SourceFile]) -> Result<()> {
    let size = |files: &[SourceFile]| files.iter().map(|file| file.data.size()).sum::<Result<u64>>();
    let fits = size(code)? <= MAX_CODE.0 && size(code)? + size(others)? <= MAX_SIZE.0;
    ensure!(fits, Unclear(format!("it is larger than the limit of {MAX_CODE} of code and {MAX_SIZE} in all")));
    Ok(())
}

/// Reads the code once, so that what is hashed is what is built, and as UTF-8, which every compiler takes.
fn read_code(file: &SourceFile, language: Option<&Language>) -> Result<File> {
    let bytes = file.data.bytes()?;
    let grammar = language.map_or(Some(Grammar::Cpp), Language::grammar);
    let (text, encoding) = text::decode_with_encoding(&bytes);
    let mut code = File::new(&file.name, text.into_owned(), grammar);
    code.was_converted = code.text.as_bytes() != &*bytes;
    code.is_encoding_guessed = code.was_converted && encoding.output_encoding() != encoding_rs::UTF_8;
    if code.was_converted && grammar == Some(Grammar::Python) {
        code.text = repair::declared_as_utf8(&code.text);
    }
    Ok(code)
}

/// Mends `a.PY`, and `Main.java.txt` where nothing else is a source.
fn repair_extensions(files: &mut [SourceFile], languages: &Languages, repairs: &mut Vec<String>) {
    let has_code = files.iter().any(|file| languages.of_file(&file.name).is_some());
    for at in 0..files.len() {
        let old = &files[at].name;
        let is_text = extension(old).eq_ignore_ascii_case("txt");
        let name = if is_text && !has_code { &old[..old.len() - 4] } else { old };
        let Some((stem, extension)) = name.rsplit_once('.') else { continue };
        let new = format!("{stem}.{}", extension.to_lowercase());
        let is_free = || files.iter().all(|file| file.name != new);
        if languages.of_file(old).is_none() && languages.of_file(&new).is_some() && is_free() {
            repairs.push(format!("renamed {old} to {new}"));
            files[at].name = new;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const READS: &str = "print(input())";

    /// The files that are judged on the problem `sum`, and whether that is a guess; or else why none are.
    fn chosen(files: &[(&str, &str)]) -> Result<(Vec<String>, bool), String> {
        let files = files.iter().map(|(name, code)| SourceFile::new(*name, *code)).collect();
        let languages = Languages::new(toml::Table::new(), "/".as_ref()).unwrap();
        let selection = Selection::new(files, &languages, &Wanted { problem: "sum", ..Wanted::default() });
        let choice = selection.and_then(Selection::program).map_err(|error| error.to_string())?.choice;
        Ok((choice.judged, choice.guess.is_some()))
    }

    #[test]
    fn a_program_takes_the_files_that_it_needs_and_no_others() {
        let files = [("a.c", "int main() { return f(getchar()); }"), ("f.c", "int f(int x) {}"), ("g.c", "int g() {}")];
        assert_eq!(chosen(&files), Ok((vec!["a.c".into(), "f.c".into()], false)));
    }

    #[test]
    fn tests_and_templates_leave_no_doubt_but_a_second_program_does() {
        let beside = |name, code| chosen(&[("lab.py", READS), (name, code)]);
        assert_eq!(beside("test_lab.py", "import pytest, lab\nlab.f(input)"), Ok((vec!["lab.py".into()], false)));
        assert_eq!(beside("main.py", "print('Hello, World!')"), Ok((vec!["lab.py".into()], false)));
        assert_eq!(beside("sum.py", "input()"), Ok((vec!["sum.py".into()], true)));
        assert_eq!(
            beside("other.py", "input()"),
            Err("more than one file could be the program: lab.py, other.py".into())
        );
    }
}
