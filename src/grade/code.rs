//! The code that results keep.

use std::path::Path;

use crate::language::{Source, SourceFile};
use crate::language::{notebook, paths};
use crate::problem::Problem;
use crate::results::CodeFile;
use crate::syntax::Grammar;

/// Of one submission. A file that would pass it is left out.
const MAX_BYTES: u64 = 256 << 10;

/// The student's own sources, before any repair.
pub fn handed_in(source: &Source) -> Vec<CodeFile> {
    // A kind that neither chooses nor repairs files leaves `written` empty.
    let files = if source.choice.written.is_empty() { &source.files } else { &source.choice.written };
    let is_code = |name: &str| source.language.owns(name) || Grammar::of_extension(paths::extension(name)).is_some();
    kept(files.iter().filter(|file| source.is_students(&file.name) && is_code(&file.name)))
}

/// The same for the work at `path`. If it is not clear which files make the program, all of its sources.
pub fn at(path: &Path, problem: &Problem) -> Vec<CodeFile> {
    match problem.read_source(path) {
        Ok(source) => handed_in(&source),
        Err(_) => {
            let files = Source::list(path).unwrap_or_default();
            kept(files.iter().filter(|file| problem.source_rules.languages.of_file(&file.name).is_some()))
        }
    }
}

/// The code that the staff gave to all students.
pub fn starter(problem: &Problem) -> Vec<CodeFile> {
    let staff = &problem.source_rules.staff_files;
    let mut files = [&problem.kind.handouts()[..], &staff.starter, &staff.provided].concat();
    // A starter that cannot be read only goes unrecognised.
    let _ = notebook::convert(&mut files);
    kept(files.iter().filter(|file| Grammar::of_extension(paths::extension(&file.name)).is_some()))
}

fn kept<'a>(files: impl Iterator<Item = &'a SourceFile>) -> Vec<CodeFile> {
    let mut room = MAX_BYTES;
    let keep = |file: &SourceFile| {
        room = room.checked_sub(file.data.size().ok()?)?;
        Some(CodeFile { name: file.name.clone(), text: file.text().ok()?.replace("\r\n", "\n") })
    };
    files.filter_map(keep).collect()
}
