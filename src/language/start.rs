//! Which of a student's files the program starts in.

use std::cmp::Reverse;
use std::sync::Arc;

use super::paths::{self, file_name, folder, stem};
use super::project::{File, ProgramFiles, Project};
use super::source::{SourceFile, Unclear, list_names};
use super::{Language, sidework};
use crate::syntax::Grammar;

/// More possible starts than this are not weighed against each other.
const MAX_STARTS: usize = 50;

/// What a problem knows about the work that it asks for.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    /// The problem's id, which the files may be named after.
    pub problem: &'a str,
    pub takes_no_input: bool,
    pub takes_files_or_arguments: bool,
    /// If the work is a function and not a program, the names that it may have.
    pub functions: &'a [String],
    /// The files that students were given.
    pub handouts: &'a [SourceFile],
    /// The file to start in, if that is known.
    pub start: Option<&'a str>,
    /// The staff's files, which are laid over the student's.
    pub provided: &'a [SourceFile],
    /// The ids of the only languages that it takes. Empty for all.
    pub languages: &'a [String],
}

struct Candidate<'a> {
    at: usize,
    file: &'a File,
    language: &'a Language,
    needs: ProgramFiles,
    /// In any of the files that it needs.
    reads_input: bool,
    /// Whether another candidate needs it.
    is_used: bool,
}

/// `languages` has each file's language. A header has none.
pub fn find(project: &Project, languages: &[Option<Arc<Language>>], wanted: &Wanted) -> Result<ProgramFiles, Unclear> {
    let mut sources: Vec<_> = (0..project.len()).filter(|at| languages[*at].is_some()).collect();
    let file = |at: &usize| &project[*at];
    let language = |at: &usize| languages[*at].as_deref().expect("a source has a language");
    let owned: Vec<_> = sources.iter().filter(|at| !file(at).is_provided).map(|at| &language(at).id).collect();
    let is_in_own_language = |at: &usize| owned.is_empty() || owned.contains(&&language(at).id);
    keep_some(&mut sources, |at| wanted.start == Some(&file(at).name) && is_in_own_language(at));
    let is_taken = |at: &usize| wanted.languages.contains(&language(at).id);
    if sources.iter().any(|at| is_taken(at) && !file(at).is_provided) {
        sources.retain(is_taken);
    }
    if let Some(first) = sources.iter().find(|at| language(at).has_build_tool() && is_in_own_language(at)) {
        let others = (0..project.len()).filter(|other| other != first);
        return Ok(ProgramFiles { files: [*first].into_iter().chain(others).collect(), ..ProgramFiles::default() });
    }
    if !wanted.functions.is_empty() || !keep_some(&mut sources, |at| is_staff_start(project, *at, language(at))) {
        keep_some(&mut sources, |at| !file(at).is_provided);
    }
    if let [only] = sources[..] {
        return Ok(project.needs(only));
    }
    keep_some(&mut sources, |at| !sidework::is_editor_file(&file(at).name));
    keep_some(&mut sources, |at| !is_handout(file(at), wanted));
    keep_some(&mut sources, |at| !sidework::is_test(&file(at).name, file(at).outline()));
    let has_start = if wanted.functions.is_empty() {
        keep_some(&mut sources, |at| can_start(file(at), language(at)))
    } else {
        let is_wanted = |name: &String| wanted.functions.contains(name);
        keep_some(&mut sources, |at| file(at).outline().functions.iter().any(|function| is_wanted(&function.name)))
            || keep_some(&mut sources, |at| file(at).outline().words.iter().any(is_wanted))
    };
    let names = |sources: &[usize]| list_names(sources.iter().map(|at| &*file(at).name));
    if !has_start {
        if sources.iter().any(|at| language(at).id != language(&sources[0]).id) {
            return Err(Unclear(format!("it has sources in more than one language: {}", names(&sources))));
        }
        // The compiler will say that there is no start, or a driver will bring one.
        sources.sort_by_key(|at| !is_main(file(at), language(at)));
        let is_script = file(&sources[0]).grammar == Some(Grammar::Python) && wanted.functions.is_empty();
        let guess = (is_script && sources.len() > 1).then(|| format!("none of {} starts a program", names(&sources)));
        return Ok(ProgramFiles { files: sources, guess, ..ProgramFiles::default() });
    }
    if sources.len() > MAX_STARTS {
        return Err(several(names(&sources)));
    }
    let candidate = |at: &usize| {
        let needs = project.needs(*at);
        let reads_input = needs.files.iter().any(|own| file(own).outline().reads_input);
        Candidate { at: *at, file: file(at), language: language(at), needs, reads_input, is_used: false }
    };
    let mut candidates: Vec<_> = sources.iter().map(candidate).collect();
    drop_sidework(&mut candidates, wanted);
    best(candidates, project, wanted)
}

/// Keeps the items that `is_kept` holds for, unless that would leave none. Says whether it holds for any.
fn keep_some<T>(items: &mut Vec<T>, is_kept: impl Fn(&T) -> bool) -> bool {
    let any = items.iter().any(&is_kept);
    items.retain(|item| !any || is_kept(item));
    any
}

/// Whether it is a staff file that starts a program, of which the student writes a part.
fn is_staff_start(project: &Project, at: usize, language: &Language) -> bool {
    let file = &project[at];
    if !file.is_provided || !can_start(file, language) {
        return false;
    }
    match file.grammar {
        // Only there does a `main` show what a file is for. Elsewhere, a library has one to try it out.
        Some(grammar @ (Grammar::C | Grammar::Cpp | Grammar::Rust)) if !file.outline().start_is_optional => {
            let is_alike = |other: Grammar| other == grammar || other.is_c_family() && grammar.is_c_family();
            project.iter().any(|other| !other.is_provided && other.grammar.is_some_and(is_alike))
        }
        _ => project.needs(at).files.iter().any(|needed| !project[*needed].is_provided),
    }
}

fn is_handout(file: &File, wanted: &Wanted) -> bool {
    let is_same = |text: String| text.split_whitespace().eq(file.text.split_whitespace());
    wanted.handouts.iter().any(|handout| handout.text().is_ok_and(is_same))
}

fn can_start(file: &File, language: &Language) -> bool {
    match &language.rules.defines_main {
        Some(_) => language.is_start(&file.text),
        None if file.grammar.is_some() => file.outline().can_start,
        // A compiler that is given all sources finds the start itself.
        None => !language.compiles_all_sources(),
    }
}

/// Leaves out what is surely not the program, as long as something else can be.
fn drop_sidework(candidates: &mut Vec<Candidate>, wanted: &Wanted) {
    if !wanted.takes_no_input || wanted.takes_files_or_arguments {
        let is_template = |file: &File| sidework::is_template(&file.name, file.outline());
        keep_some(candidates, |it| it.needs.files.len() > 1 || !is_template(it.file));
    }
    if wanted.takes_no_input && candidates.iter().any(|it| it.is_named(wanted) && !it.reads_input) {
        candidates.retain(|it| !it.reads_input || it.is_expected(wanted));
    }
    let is_sidework =
        |it: &Candidate| !it.is_expected(wanted) && sidework::may_be_sidework(&it.file.name, it.file.outline());
    if !wanted.functions.is_empty() {
        keep_some(candidates, |it| !is_sidework(it));
        return;
    }
    let readers = || candidates.iter().filter(|it| it.reads_input && !wanted.takes_no_input);
    let (has_reader, has_expected_reader) = (readers().next().is_some(), readers().any(|it| it.is_expected(wanted)));
    let is_idle = |it: &Candidate| match is_sidework(it) {
        true => has_reader && !it.reads_input || has_expected_reader && !it.file.outline().reads_input,
        false => has_expected_reader && !it.reads_input,
    };
    candidates.retain(|it| !is_idle(it));

    let is_library = |part: &Candidate, whole: &Candidate| {
        let outline = part.file.outline();
        let is_outranked = whole.file.outline().reads_input && !is_sidework(whole)
            || whole.is_expected(wanted) && !outline.reads_input;
        whole.uses(part)
            && !part.is_expected(wanted)
            && (outline.start_only_assigns && !is_sidework(whole) || is_outranked)
    };
    let libraries = candidates.iter().filter(|part| candidates.iter().any(|whole| is_library(part, whole)));
    let libraries: Vec<_> = libraries.map(|part| part.at).collect();
    keep_some(candidates, |it| !libraries.contains(&it.at));
    for at in 0..candidates.len() {
        candidates[at].is_used = candidates.iter().any(|whole| whole.uses(&candidates[at]));
    }
}

fn is_main(file: &File, language: &Language) -> bool {
    language.rules.mains.iter().any(|main| file_name(main).eq_ignore_ascii_case(file_name(&file.name)))
}

fn best(mut candidates: Vec<Candidate>, project: &Project, wanted: &Wanted) -> Result<ProgramFiles, Unclear> {
    candidates.sort_by_cached_key(|it| (Reverse(it.rank(wanted)), it.file.name.len()));
    let chosen = candidates.remove(0);
    let texts = |it: &Candidate| it.needs.files.iter().map(|at| &project[*at].text).collect::<Vec<_>>();
    let is_copy =
        |other: &Candidate| stem(&other.file.name).contains(stem(&chosen.file.name)) && texts(other) == texts(&chosen);
    candidates.retain(|other| !is_copy(other));
    let Some(next) = candidates.first() else { return Ok(chosen.needs) };
    let others = candidates.iter().map(|it| &*it.file.name);
    if next.rank(wanted) == chosen.rank(wanted) {
        return Err(several(list_names(others.chain([&*chosen.file.name]))));
    }
    let guess = format!("{} was taken for the program, but it could be {}", chosen.file.name, list_names(others));
    Ok(ProgramFiles { guess: Some(guess), ..chosen.needs })
}

pub fn several(names: String) -> Unclear {
    Unclear(format!("more than one file could be the program: {names}"))
}

impl Candidate<'_> {
    fn is_named(&self, wanted: &Wanted) -> bool {
        paths::words(stem(&self.file.name)) == paths::words(wanted.problem)
    }

    /// Whether it has a name that a program is expected to have.
    fn is_expected(&self, wanted: &Wanted) -> bool {
        self.is_named(wanted) || is_main(self.file, self.language)
    }

    fn uses(&self, other: &Self) -> bool {
        self.at != other.at && self.needs.files.contains(&other.at)
    }

    /// Higher for the likelier start.
    fn rank(&self, wanted: &Wanted) -> impl Ord + use<> {
        let (name, outline) = (&self.file.name, self.file.outline());
        let (is_current, version) = sidework::version_rank(name);
        let is_guarded_c = self.file.grammar.is_some_and(|grammar| grammar.is_c_family()) && outline.start_is_optional;
        let depth = folder(name).split_terminator('/').count();
        let by_name = [self.is_named(wanted), paths::mentions(name, wanted.problem), is_main(self.file, self.language)];
        let fits_input = !wanted.functions.is_empty() || self.reads_input != wanted.takes_no_input;
        let fits_input_itself = outline.reads_input != wanted.takes_no_input;
        (fits_input, is_current, version, by_name, !self.is_used, !is_guarded_c, fits_input_itself, Reverse(depth))
    }
}
