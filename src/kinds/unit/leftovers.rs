//! What a pattern in `submit` takes besides the work: copies of the staff's files, tests and scratch files.

use std::collections::BTreeSet;

use anyhow::Result;

use super::frameworks::RawUnit;
use super::suite::Suite;
use super::tester::Tester;
use crate::language::{Gathered, SourceFile, paths, sidework};
use crate::syntax::{Grammar, Outline};

/// A file that `submit` names always stays.
pub fn leave_out(gathered: &mut Gathered, tester: &Tester) -> Result<()> {
    let assignment = &tester.assignment;
    if gathered.files.iter().all(|file| assignment.submit.contains(&file.name)) {
        return Ok(());
    }
    let mut work = Vec::new();
    let mut spare = Vec::new();
    let mut namesakes = Vec::new();
    for file in gathered.files.drain(..) {
        let name = std::slice::from_ref(&file.name);
        // Doctest reads only the docstrings of the staff's copy.
        let mut staff = assignment.suite.files.iter().filter(|_| tester.unit != RawUnit::Doctest);
        match staff.find(|it| Suite::is_copy(&it.name, name)) {
            _ if assignment.submit.contains(&file.name) => work.push(file),
            Some(staff) if staff.data.hash()? == file.data.hash()? => {}
            Some(_) => namesakes.push(file),
            None if may_be_spare(&file, tester.unit)? => spare.push(file),
            None => work.push(file),
        }
    }
    let mut mentioned = words(work.iter().chain(&assignment.suite.files).chain(&assignment.provided))?;
    while let Some(at) = spare.iter().position(|file| mentioned.contains(paths::stem(&file.name))) {
        mentioned.extend(words([&spare[at]])?);
        work.push(spare.remove(at));
    }
    // The tests find the work in some other way.
    if !work.iter().any(|file| grammar(file).is_some() && paths::stem(&file.name) != "__init__") {
        work.append(&mut spare);
    }
    let used = words(&work)?;
    if let Some(file) = namesakes.iter().find(|file| used.contains(paths::stem(&file.name))) {
        gathered.guess = Some(format!("its {} was left out, since the tests have a file of that name", file.name));
    }
    work.sort_by(|a, b| a.name.cmp(&b.name));
    gathered.files = work;
    Ok(())
}

fn grammar(file: &SourceFile) -> Option<Grammar> {
    Grammar::of_extension(paths::extension(&file.name))
}

/// Whether it is no part of the work unless other code mentions its name.
fn may_be_spare(file: &SourceFile, unit: RawUnit) -> Result<bool> {
    let Some(grammar) = grammar(file) else { return Ok(false) };
    let outline = || file.text().map(|code| grammar.parse(&code).outline());
    Ok(match grammar {
        // Doctest takes the names of every file.
        Grammar::Python if unit == RawUnit::Doctest => !sidework::version_rank(&file.name).0,
        Grammar::Python => !paths::stem(&file.name).starts_with("__"),
        Grammar::Java => sidework::may_be_sidework(&file.name, &outline()?) || !sidework::version_rank(&file.name).0,
        // The linker takes a file that nothing names.
        Grammar::C | Grammar::Cpp => sidework::is_test(&file.name, &outline()?),
        Grammar::Rust => false,
    })
}

fn words<'a>(files: impl IntoIterator<Item = &'a SourceFile>) -> Result<BTreeSet<String>> {
    let mut words = BTreeSet::new();
    for file in files.into_iter().filter(|file| grammar(file).is_some()) {
        words.extend(Outline::of_words(&file.text()?).words);
    }
    Ok(words)
}
