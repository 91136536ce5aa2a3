//! The student's own data files, which each run finds in its working folder.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::paths::{self, extension, file_name, folder, stem};
use super::project::File;
use super::sidework;
use super::source::{Choice, SourceFile};

/// Gives each file that the `code` may open the names that it has from wherever the student started the program.
pub fn place(code: &[&File], others: &[SourceFile], choice: &mut Choice) {
    if others.is_empty() {
        return;
    }
    let strings = || code.iter().flat_map(|file| &file.outline().strings);
    let written = strings().map(|text| text.replace('\\', "/")).into_group_map_by(|it| file_name(it).to_lowercase());
    // A name that is put together has only its parts in the code.
    let endings: BTreeSet<_> = strings().map(|text| extension(text)).filter(|it| !it.is_empty()).collect();
    let parts: BTreeSet<_> = strings().map(|text| text.trim_matches('/')).filter(|it| !it.is_empty()).collect();
    let replaces_input = code.iter().any(|file| replaces_standard_input(file));
    for file in others {
        let name = &file.name;
        let written = written.get(&file_name(name).to_lowercase()).map_or(&[][..], Vec::as_slice);
        let is_hinted =
            endings.contains(extension(name)) || parts.contains(stem(name)) || parts.contains(file_name(folder(name)));
        let is_in_words = code
            .iter()
            .any(|it| (it.grammar.is_none() || it.outline().is_unparsed) && it.text.contains(file_name(name)));
        if written.is_empty() && !is_in_words && (sidework::is_boilerplate(name) || !is_hinted) {
            continue;
        }
        if replaces_input != sidework::is_sample_input(name) {
            let what = if replaces_input { "held back, since" } else { "there when it ran, and" };
            choice.guess.get_or_insert(format!("{name} was {what} the program may read it in place of its input"));
        }
        if !replaces_input {
            add(file, &code[0].name, written, choice);
        }
    }
}

fn replaces_standard_input(file: &File) -> bool {
    let outline = file.outline();
    outline.mentions("freopen setIn rdbuf") || file.text.replace(' ', "").contains("sys.stdin=open")
}

fn add(file: &SourceFile, start: &str, written: &[String], choice: &mut Choice) {
    let homes = std::iter::successors(Some(start), |path| (!path.is_empty()).then(|| folder(path)));
    let mut names: Vec<_> = homes.skip(1).map(|home| paths::relative(home, &file.name)).collect();
    for path in written {
        if path.starts_with('/') || path.contains(':') || path.contains("..") {
            choice.guess.get_or_insert(format!("it opens {path}, which is outside the folder that it runs in"));
        } else {
            names.push(paths::join("", path));
            // On Linux, a path with Windows' separators is the name of one file.
            names.push(paths::join("", path).replace('/', "\\"));
        }
    }
    let is_usable = |name: &String| !name.starts_with("../") && name.len() < 256 && !name.contains('\0');
    for name in names.into_iter().filter(is_usable).take(16) {
        let clashes = |other: &SourceFile| paths::is_within(&name, &other.name) || paths::is_within(&other.name, &name);
        if !choice.data.iter().any(clashes) {
            choice.data.push(SourceFile::new(name, file.data.clone()));
        }
    }
    choice.judged.push(file.name.clone());
}
