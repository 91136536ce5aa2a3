//! Which files of a source the rules are about, and which ones call them.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::language::paths::extension;
use crate::language::project::{File, Project};
use crate::language::{Source, SourceFile, sidework};
use crate::syntax::{self, Grammar, Outline};

/// The names and texts of the student's files that are judged, as they were written.
pub fn own(source: &Source, grammar: Grammar) -> Result<Vec<(String, String)>> {
    let is_code = |name: &str| source.language.owns(name) || grammar.is_c_family() && is_c_family(name);
    // A kind that neither chooses nor repairs files leaves `written` empty.
    let files = if source.choice.written.is_empty() { &source.files } else { &source.choice.written };
    let mut project = Project(Vec::new());
    for file in files.iter().filter(|file| is_code(&file.name) && Source::is_own(&file.name)) {
        project.0.push(File::new(&file.name, file.text()?, Some(grammar)));
    }
    let used = source.language.has_build_tool().then(|| used_by_build_tool(source, &project)).flatten();
    let is_judged = |(at, file): &(usize, File)| {
        source.is_students(&file.name) && used.as_ref().is_none_or(|used| used.contains(at))
    };
    Ok(project.0.into_iter().enumerate().filter(is_judged).map(|(_, file)| (file.name, file.text)).collect())
}

fn is_c_family(name: &str) -> bool {
    Grammar::of_extension(extension(name)).is_some_and(Grammar::is_c_family)
}

/// A build tool is given every file. Those count that its program needs, unless it is unclear where that starts.
fn used_by_build_tool(source: &Source, project: &Project) -> Option<BTreeSet<usize>> {
    let starts = || (0..project.len()).filter(|at| project[*at].outline().can_start);
    let is_staff = |at: &usize| !source.is_students(&project[*at].name);
    let is_work = |at: &usize| !sidework::may_be_sidework(&project[*at].name, project[*at].outline());
    let starts: Vec<_> = if starts().any(|at| is_staff(&at)) {
        starts().filter(is_staff).collect()
    } else {
        starts().filter(is_work).collect()
    };
    let used: BTreeSet<_> = starts.into_iter().flat_map(|start| project.needs(start).files).collect();
    used.iter().any(|at| !is_staff(at)).then_some(used)
}

/// The words of the code that may call the student's: drivers, staff files and unit tests.
pub fn callers(source: &Source, tests: &[SourceFile]) -> Result<BTreeSet<String>> {
    let is_code = |file: &&SourceFile| source.language.owns(&file.name) || syntax::is_header(extension(&file.name));
    let others = source.files.iter().filter(|file| !source.is_students(&file.name)).filter(is_code);
    let mut words = BTreeSet::new();
    for file in others.chain(tests) {
        words.extend(Outline::of_words(&file.text()?).words);
    }
    Ok(words)
}
