//! Which submission each row of the adjustments is about. In doubt it is an error.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::adjustments::{Adjustments, Row};
use super::final_score::Adjustment;
use crate::class::names;
use crate::results::{Graded, ProblemInfo, Results};
use crate::units::Points;
use crate::{dates, text};

/// A final score above this share of the points possible is a slip, such as 750 for 75.
const MOST_WITH_BONUS: f64 = 1.5;

/// What rows may be about besides these results.
#[derive(Default)]
pub struct Scope {
    pub course_problems: Vec<String>,
    /// Whether the class has students who are not in the results.
    pub is_part_of_class: bool,
}

/// By student and problem.
pub fn by_submission(
    adjustments: &Adjustments,
    results: &Results,
    scope: &Scope,
) -> Result<HashMap<(String, String), Adjustment>> {
    let mut found = HashMap::<_, Adjustment>::new();
    if adjustments.rows.is_empty() {
        return Ok(found);
    }
    let students = StudentIndex::new(results, scope.is_part_of_class);
    for row in &adjustments.rows {
        let mut add = || {
            let Some(info) = problem(row, results, scope)? else { return Ok(()) };
            let Some(student) = students.find(row, &info.problem)? else { return Ok(()) };
            add_row(found.entry((student.into(), info.problem.clone())).or_default(), row, info)
        };
        add().map_err(|why| adjustments.fault(row.line, &why))?;
    }
    Ok(found)
}

/// The name that is spelt so, or the only one that differs in letter case or leading zeros.
fn named<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let alike = names.iter().filter(|name| plain(name) == plain(typed));
    names.iter().find(|name| **name == typed).or(alike.exactly_one().ok()).copied()
}

/// Without what a spreadsheet changes in a name.
fn plain(name: &str) -> String {
    let name = crate::class::gradebook::id_key(name.trim_start_matches('\''));
    name.parse::<u64>().map_or(name, |number| number.to_string())
}

/// `None` for a problem of the course that these results lack.
fn problem<'a>(row: &Row, results: &'a Results, scope: &Scope) -> Result<Option<&'a ProblemInfo>, String> {
    let graded = results.problems.iter().map(|info| &*info.problem);
    let known = graded.chain(scope.course_problems.iter().map(String::as_str)).unique().collect_vec();
    match (&*row.problem, &known[..]) {
        ("", [only]) => Ok(results.problem(only)),
        ("", _) => Err(format!("say which problem it is about: {}", known.join(", "))),
        (typed, _) => named(typed, &known)
            .map(|name| results.problem(name))
            .ok_or_else(|| format!("there is no problem `{typed}`{}", text::suggestion(typed, &known))),
    }
}

fn add_row(adjustment: &mut Adjustment, row: &Row, info: &ProblemInfo) -> Result<(), String> {
    let names = info.groups.iter().map(|group| &*group.name).collect_vec();
    let name = named(&row.group, &names);
    let group = info.groups.iter().find(|group| Some(&*group.name) == name);
    if group.is_none() && !row.group.is_empty() {
        let advice =
            if names.is_empty() { "grade it again first".into() } else { format!("it has {}", names.join(", ")) };
        return Err(format!("{} has no group `{}`; {advice}", info.problem, row.group));
    }
    if let Some(cell) = row.unread.iter().find(|cell| group.is_none() && named(cell, &names).is_some()) {
        return Err(format!("`{cell}` is a group, but is not in the column `group`"));
    }
    if let Some((own, usual)) = row.due.zip(info.policy.due).filter(|(own, usual)| own < usual) {
        return Err(format!("{} is before the problem's due time, {}", dates::show(own), dates::show(usual)));
    }
    let twice = |what: &str| format!("an earlier row gives {} another {what}; keep one", row.student);
    if let Some(typed) = row.points {
        let max = group.map_or(info.max_score, |group| group.max_score);
        let points = Points::new(typed.of(max.0)?);
        let earlier = match group {
            Some(group) if points > max => {
                return Err(format!("{} is worth {max}, not {points}; for more, set the final score", group.name));
            }
            Some(group) => adjustment.groups.insert(group.name.clone(), points),
            None if points.0 > max.0 * MOST_WITH_BONUS => {
                return Err(format!("{} is worth {max}, so {points} is too much even with a bonus", info.problem));
            }
            None => adjustment.score.replace(points),
        };
        if earlier.is_some_and(|earlier| earlier != points) {
            return Err(twice(&name.map_or("final score".into(), |name| format!("score for {name}"))));
        }
    }
    if row.due.is_some_and(|due| adjustment.due.replace(due).is_some_and(|earlier| earlier != due)) {
        return Err(twice("due time"));
    }
    let comment = name.map_or(row.comment.clone(), |name| format!("{name}: {}", row.comment));
    if !row.comment.is_empty() && !adjustment.comments.contains(&comment) {
        adjustment.comments.push(comment);
    }
    Ok(())
}

struct StudentIndex<'a> {
    results: &'a Results,
    is_part_of_class: bool,
    /// By each spelling that a teacher may use, the surest kind first.
    by_spelling: [HashMap<String, Vec<&'a Graded>>; 3],
}

impl<'a> StudentIndex<'a> {
    fn new(results: &'a Results, is_part_of_class: bool) -> Self {
        let mut by_spelling: [HashMap<_, Vec<_>>; 3] = Default::default();
        for graded in &results.results {
            let mut spellings = vec![(0, graded.student.clone()), (1, plain(&graded.student))];
            if let Some(origin) = &graded.origin {
                spellings.extend([(2, plain(&origin.id)), (2, names::words(&origin.name).join(" "))]);
            }
            for (kind, spelling) in spellings {
                by_spelling[kind].entry(spelling).or_default().push(graded);
            }
        }
        Self { results, is_part_of_class, by_spelling }
    }

    /// `None` for a student of the class who is not in these results.
    fn find(&self, row: &Row, problem: &str) -> Result<Option<&'a str>, String> {
        let typed = &row.student;
        if typed.is_empty() {
            return Err("it names no student".into());
        }
        let words = names::words(typed);
        let spellings = [(0, typed.clone()), (1, plain(typed)), (2, plain(typed)), (2, words.join(" "))];
        // A namesake could be in another part of the class.
        let mut spellings = spellings.iter().take(if self.is_part_of_class { 3 } else { 4 });
        let found = spellings.find_map(|(kind, spelling)| self.by_spelling[*kind].get(spelling));
        let found = found.into_iter().flatten().filter(|graded| graded.problem == problem);
        let is_absent = |label: &&String| {
            let (name, id) = label.strip_suffix(')').and_then(|label| label.rsplit_once('(')).unwrap_or_default();
            plain(id) == plain(typed) || !words.is_empty() && names::words(name) == words
        };
        let absent = self.results.absent.iter().find(is_absent);
        match found.map(|graded| &*graded.student).unique().collect_vec()[..] {
            [student] => match absent.filter(|_| plain(student) != plain(typed)) {
                Some(other) => Err(format!("`{typed}` could be {student} or {other}; write the one or the other's id")),
                None => Ok(Some(student)),
            },
            [] if self.is_part_of_class || row.points.is_none() && absent.is_some() => Ok(None),
            [] if absent.is_some() => {
                Err(format!("{typed} handed in nothing, so enter that grade in the gradebook itself"))
            }
            [] => {
                let suggestion = text::suggestion(typed, self.results.students().map(|student| &student[0].student));
                let advice = "; name students as grades.csv does, and leave out those who handed in nothing";
                Err(format!(
                    "no student is called `{typed}`{}",
                    if suggestion.is_empty() { advice } else { &suggestion }
                ))
            }
            ref several => Err(format!("`{typed}` could be {}; write one of those", several.join(" or "))),
        }
    }
}
