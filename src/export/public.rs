//! A course for students: public tests only.

use anyhow::{Result, ensure};

use super::{Bundle, frozen};
use crate::grade::Task;
use crate::kinds::SourceRules;
use crate::language::{SourceFile, StaffFiles};
use crate::problem::{Course, Problem};

/// What the course keeps in this folder, such as the students' workflow, is copied as it is.
pub const FOR_STUDENTS: &str = "student";
/// Where workflows find `judge`.
pub const BINARY: &str = "tools/judge";

pub fn bundle(course: &Course, Task { problem, set }: &Task) -> Result<Bundle> {
    let tests: Vec<_> = set.tests.iter().filter(|test| !test.hidden).collect();
    ensure!(!tests.is_empty(), "{} has no public test; add one to its samples/", problem.id);
    let mut bundle = frozen::course(course, problem, &tests)?;
    bundle.add(
        "README.md",
        include_str!("public.md")
            .replace("$WORK", &work(problem))
            .replace("$ID", &problem.id)
            .replace("$NAME", &problem.name),
    );
    let StaffFiles { provided, starter, .. } = &problem.source_rules.staff_files;
    let is_taken = |file: &SourceFile| {
        let language = problem.source_rules.languages.of_file(&file.name);
        problem.source_rules.taken.is_empty()
            || language.is_none_or(|it| problem.source_rules.taken.contains_key(&it.id))
    };
    // With the staff's files beside them, so that students can build their work by hand.
    for starter in problem.kind.handouts().into_iter().filter(is_taken).chain(starter.clone()).chain(provided.clone()) {
        bundle.add(format!("starter/{}", starter.name), starter.data);
    }
    for (from, to) in [(FOR_STUDENTS, ""), (BINARY, BINARY)].into_iter().filter(|it| course.path(it.0).exists()) {
        bundle.copy(to, &course.path(from))?;
    }
    Ok(bundle)
}

/// How students should name their files.
fn work(problem: &Problem) -> String {
    let SourceRules { languages, taken, staff_files, .. } = &problem.source_rules;
    if !staff_files.submit.is_empty() {
        return format!("as `{}`", staff_files.submit.join("`, `"));
    }
    let extension = taken.keys().find_map(|id| languages.get(id)?.rules.extensions.first());
    format!("in one file such as `$ID.{}` or in a folder `$ID/`", extension.map_or("py", String::as_str))
}
