//! Which of a student's files the program starts in.

use std::cmp::Reverse;
use std::sync::Arc;

use super::paths::{self, file_name, folder, stem};
use super::project::{File, Needs, Project};
use super::source::{SourceFile, Unclear, list_names};
use super::{Language, sidework};

/// More possible starts than this are not weighed against each other.
const MAX_STARTS: usize = 50;

/// What a problem knows about the work that it asks for.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    /// The problem's id, which the files may be named after.
    pub problem: &'a str,
    pub takes_no_input: bool,
    /// If the work is a function and not a program, the names that it may have.
    pub functions: &'a [String],
    /// The files that students were given.
    pub handouts: &'a [SourceFile],
    /// The file to start in, if that is known.
    pub start: Option<&'a str>,
}

pub struct Start {
    pub needs: Needs,
    /// Set if another file could have been meant.
    pub guess: Option<String>,
}

struct Candidate<'a> {
    at: usize,
    file: &'a File,
    language: &'a Language,
    needs: Needs,
    /// In any of the files that it needs.
    reads_input: bool,
}

/// `languages` has each file's language. A header has none.
pub fn find(project: &Project, languages: &[Option<Arc<Language>>], wanted: &Wanted) -> Result<Start, Unclear> {
    let mut sources: Vec<_> = (0..project.0.len()).filter(|at| languages[*at].is_some()).collect();
    let file = |at: &usize| &project.0[*at];
    let language = |at: &usize| languages[*at].as_deref().expect("a source has a language");
    keep_some(&mut sources, |at| wanted.start == Some(&file(at).name));
    if let [only] = sources[..] {
        return Ok(Start { needs: project.needs(only), guess: None });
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
        return Ok(Start { needs: Needs { files: sources, ..Needs::default() }, guess: None });
    }
    if sources.len() > MAX_STARTS {
        return Err(several(names(&sources)));
    }
    let candidate = |at: &usize| {
        let needs = project.needs(*at);
        let reads_input = needs.files.iter().any(|own| file(own).outline().reads_input);
        Candidate { at: *at, file: file(at), language: language(at), needs, reads_input }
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
    let is_alone = |it: &Candidate| it.needs.files.len() == 1;
    keep_some(candidates, |it| !is_alone(it) || !sidework::is_template(&it.file.name, it.file.outline()));
    keep_some(candidates, |it| it.is_named(wanted) || !sidework::is_scratch(&it.file.name, it.file.outline()));
    if !wanted.functions.is_empty() {
        return;
    }
    if !wanted.takes_no_input && candidates.iter().any(|it| it.reads_input && (it.is_named(wanted) || it.is_main())) {
        candidates.retain(|it| it.reads_input);
    }
    let is_part_of = |part: &Candidate, whole: &Candidate| {
        let is_surely_whole = whole.is_named(wanted) || whole.is_main() || whole.file.outline().reads_input;
        let is_library = !part.file.outline().start_is_optional || is_surely_whole && !part.is_named(wanted);
        whole.at != part.at
            && whole.needs.files.contains(&part.at)
            && is_library
            && !part.is_main()
            && !part.is_named(wanted)
    };
    let parts = candidates.iter().filter(|part| candidates.iter().any(|whole| is_part_of(part, whole)));
    let parts: Vec<_> = parts.map(|part| part.at).collect();
    keep_some(candidates, |it| !parts.contains(&it.at));
}

fn best(mut candidates: Vec<Candidate>, project: &Project, wanted: &Wanted) -> Result<Start, Unclear> {
    candidates.sort_by_cached_key(|it| (Reverse(it.rank(wanted)), it.file.name.len()));
    let chosen = candidates.remove(0);
    let texts = |it: &Candidate| it.needs.files.iter().map(|at| &project.0[*at].text).collect::<Vec<_>>();
    let is_copy =
        |other: &Candidate| stem(&other.file.name).contains(stem(&chosen.file.name)) && texts(other) == texts(&chosen);
    candidates.retain(|other| !is_copy(other));
    let others = list_names(candidates.iter().map(|it| &*it.file.name));
    match candidates.first() {
        None => Ok(Start { needs: chosen.needs, guess: None }),
        Some(next) if next.rank(wanted) == chosen.rank(wanted) => {
            Err(several(list_names([&chosen].into_iter().chain(&candidates).map(|it| &*it.file.name))))
        }
        Some(_) => {
            let guess = format!("{} was taken for the program, but it could be {others}", chosen.file.name);
            Ok(Start { needs: chosen.needs, guess: Some(guess) })
        }
    }
}

fn several(names: String) -> Unclear {
    Unclear(format!("more than one file could be the program: {names}"))
}

impl Candidate<'_> {
    fn is_named(&self, wanted: &Wanted) -> bool {
        paths::words(stem(&self.file.name)) == paths::words(wanted.problem)
    }

    fn is_main(&self) -> bool {
        let is_listed = |main: &String| file_name(main).eq_ignore_ascii_case(file_name(&self.file.name));
        self.language.rules.mains.iter().any(is_listed)
    }

    /// Higher for the likelier start.
    fn rank(&self, wanted: &Wanted) -> impl Ord + use<> {
        let (name, outline) = (&self.file.name, self.file.outline());
        let (is_current, is_final) = sidework::version_rank(name);
        let is_guarded_c = self.file.grammar.is_some_and(|grammar| grammar.is_c_family()) && outline.start_is_optional;
        let depth = folder(name).split_terminator('/').count();
        let by_name = [is_final, self.is_named(wanted), paths::mentions(name, wanted.problem), self.is_main()];
        let fits_input = !wanted.functions.is_empty() || self.reads_input != wanted.takes_no_input;
        (fits_input, is_current, by_name, !is_guarded_c, outline.reads_input != wanted.takes_no_input, Reverse(depth))
    }
}
