//! Which row is which student's. In doubt it is nobody's: a grade must never land on the wrong student.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::book::Gradebook;
use super::columns::ColumnRole;
use super::roster::key;
use crate::class::names;
use crate::results::{Graded, Lms, Origin, Results};
use crate::text::fold;

/// The student's rows (a team has several), or why none can be chosen.
pub type RowMatch = Result<Vec<usize>, Unmatched>;

pub struct Unmatched {
    pub reason: String,
    /// The rows that could be the student's.
    pub candidates: Vec<usize>,
}

fn unmatched(reason: impl Into<String>, candidates: &[usize]) -> RowMatch {
    Err(Unmatched { reason: reason.into(), candidates: candidates.into() })
}

const ABSENT: &str = "not in the gradebook";

/// A team's name without what Moodle takes out of a file's name. All else counts: `1.12` is not `11.2`.
fn team_key(name: &str) -> String {
    let name = name.replace('_', " ").replace(|c| r#"&<>"`|':\/*?"#.contains(c), "");
    key(&name.split_whitespace().join(" "))
}

/// A match for each student. Rows that two students claim go to neither.
pub fn match_students(book: &Gradebook, results: &Results) -> Vec<RowMatch> {
    let index = RowIndex::new(book);
    let students: Vec<_> = results.students().map(|student| &student[0]).collect();
    let shared = names::common_prefix(students.iter().map(|graded| graded.student.as_str()), '-');
    let prefix = if students.len() > 2 { shared } else { "" };
    let mut matches: Vec<_> = students.iter().map(|graded| index.find(graded, prefix)).collect();
    let claims = matches.iter().flatten().flatten().copied().counts();
    for found in &mut matches {
        if let Ok(rows) = found
            && let Some(&row) = rows.iter().find(|row| claims[row] > 1)
        {
            *found = unmatched(format!("several students match the row of {}; use --roster", book.label(row)), rows);
        }
    }
    matches
}

struct RowIndex<'a> {
    book: &'a Gradebook,
    rows: HashMap<(ColumnRole, String), Vec<usize>>,
}

impl<'a> RowIndex<'a> {
    fn new(book: &'a Gradebook) -> Self {
        let mut rows = HashMap::<_, Vec<_>>::new();
        for row in book.student_rows() {
            let mut keys = vec![(ColumnRole::Name, names::words(&book.name(row)).join(" "))];
            for (column, role) in book.roles.iter().enumerate() {
                let id = key(&book.cell(row, column));
                match *role {
                    // A worksheet has `Participant 123`, in the user's language.
                    Some(ColumnRole::LmsId) if book.lms == Some(Lms::Moodle) => {
                        keys.push((ColumnRole::LmsId, id.trim_start_matches(|c: char| !c.is_ascii_digit()).into()));
                    }
                    Some(ColumnRole::Group) => keys.push((ColumnRole::Group, team_key(&id))),
                    Some(role) if role.is_id() => keys.push((role, id)),
                    _ => {}
                }
            }
            for key in keys.into_iter().filter(|(_, id)| !id.is_empty()) {
                rows.entry(key).or_default().push(row);
            }
        }
        Self { book, rows }
    }

    fn get(&self, role: ColumnRole, id: &str) -> &[usize] {
        self.rows.get(&(role, key(id))).map_or(&[], Vec::as_slice)
    }

    /// The one row that all these ids lead to.
    fn only<'k>(&self, ids: impl IntoIterator<Item = (ColumnRole, &'k str)>) -> RowMatch {
        let rows = ids.into_iter().flat_map(|(role, id)| self.get(role, id)).copied().unique().collect_vec();
        match rows.len() {
            0 => unmatched(ABSENT, &[]),
            1 => Ok(rows),
            count => unmatched(format!("{count} rows of the gradebook could be theirs; use --roster"), &rows),
        }
    }

    fn find(&self, graded: &Graded, prefix: &str) -> RowMatch {
        if let Some(ids) = self.book.roster.as_ref().and_then(|roster| roster.ids(graded)) {
            return self.only(ids.iter().map(|(role, id)| (*role, id.as_str())));
        }
        let Some(origin) = &graded.origin else { return self.by_folder(&graded.student, prefix) };
        match (origin.lms, self.book.lms) {
            (Lms::Canvas, Some(Lms::Canvas)) => self.by_canvas_id(origin),
            (Lms::Canvas, _) => unmatched("the work is from Canvas, but the gradebook is not; use --roster", &[]),
            (Lms::Moodle, Some(Lms::Moodle)) => self.by_participant(origin),
            (Lms::Blackboard, _) => self.only([(ColumnRole::Login, &*origin.id)]),
            (Lms::Moodle | Lms::Brightspace, _) => self.by_name(&origin.name),
        }
    }

    fn by_canvas_id(&self, origin: &Origin) -> RowMatch {
        let rows = self.get(ColumnRole::LmsId, &origin.id);
        let is_named = rows.iter().any(|&row| fold(&self.book.name(row)) == fold(&origin.name));
        match origin.other_id.as_deref().filter(|_| !is_named) {
            None if !rows.is_empty() => Ok(rows.into()),
            // Only a short number can be the end of a team's name. A long one is a user who has left.
            Some(_) if rows.is_empty() && origin.id.len() > 2 => unmatched(ABSENT, &[]),
            other => self.only([Some(&*origin.id), other].into_iter().flatten().map(|id| (ColumnRole::LmsId, id))),
        }
    }

    /// Participant numbers differ between assignments, and a team's number is no participant's, so names must agree.
    fn by_participant(&self, origin: &Origin) -> RowMatch {
        let team = self.get(ColumnRole::Group, &team_key(&origin.name));
        let column = self.book.roles.iter().position(|role| *role == Some(ColumnRole::Group));
        let teams: BTreeSet<_> = team.iter().filter_map(|&row| Some(self.book.cell(row, column?))).collect();
        match teams.len() {
            0 => {}
            1 => return Ok(team.into()),
            _ => return unmatched(format!("it could be the work of {}", teams.iter().join(" or ")), team),
        }
        let row = self.only([(ColumnRole::LmsId, &*origin.id)])?[0];
        let is_blind =
            fold(&self.book.cell(row, self.book.id_column)) == fold(&format!("{}{}", origin.name, origin.id));
        let name = self.book.name(row);
        let is_unnamed_team = column.is_some() && name.is_empty();
        if is_blind || !is_unnamed_team && names::agree(&origin.name, &name) {
            return Ok(vec![row]);
        }
        let other = self.book.label(row);
        unmatched(format!("the worksheet gives their number to {other}; is it this assignment's?"), &[])
    }

    /// Some sites put the username before the name.
    fn by_name(&self, name: &str) -> RowMatch {
        let (login, rest) = name.split_once(' ').unwrap_or_default();
        match self.get(ColumnRole::Login, login) {
            &[row] if names::words(rest) == names::words(&self.book.name(row)) => Ok(vec![row]),
            _ => self.only([(ColumnRole::Name, &*names::words(name).join(" "))]),
        }
    }

    fn by_folder(&self, folder: &str, prefix: &str) -> RowMatch {
        let name = names::words(folder).join(" ");
        let ids =
            [ColumnRole::LmsId, ColumnRole::StudentId, ColumnRole::Login, ColumnRole::Email].map(|role| (role, folder));
        let is_usable =
            |(role, _): &(ColumnRole, &str)| *role != ColumnRole::LmsId || self.book.lms != Some(Lms::Moodle);
        let username = (ColumnRole::Login, folder.strip_prefix(prefix).unwrap_or(folder));
        self.only(ids.into_iter().filter(is_usable).chain([(ColumnRole::Name, &*name), username]))
    }
}
