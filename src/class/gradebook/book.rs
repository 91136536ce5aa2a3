//! Reading a gradebook: its students, the column to fill, and what that is worth.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::columns::{self, ColumnRole};
use super::roster::{self, Roster};
use crate::class::sheet::{self, Sheet};
use crate::results::{Graded, Lms, TotalScore};
use crate::text::fold;

pub struct Gradebook {
    pub(super) sheet: Sheet,
    pub(super) roles: Vec<Option<ColumnRole>>,
    /// Canvas for its gradebook, Moodle for its grading worksheet. The others need no special care.
    pub(super) lms: Option<Lms>,
    pub(super) id_column: usize,
    pub(super) column: usize,
    pub(super) out_of: f64,
    pub(super) roster: Option<Roster>,
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>, out_of: Option<f64>, roster: Option<Roster>) -> Result<Self> {
        let is_heading = |heading: &str| {
            ColumnRole::of(heading).is_some_and(ColumnRole::is_id)
                || column.is_some_and(|wanted| heading.eq_ignore_ascii_case(wanted))
        };
        Sheet::read(path, sheet::IDS, is_heading)
            .and_then(|sheet| Self::new(sheet, column, out_of, roster))
            .with_context(|| format!("cannot use the gradebook {}", path.display()))
    }

    fn new(sheet: Sheet, wanted: Option<&str>, out_of: Option<f64>, roster: Option<Roster>) -> Result<Self> {
        let headings = sheet.headings.clone();
        let roles: Vec<_> = headings.iter().map(|heading| ColumnRole::of(heading)).collect();
        let id_column = roles.iter().position(|role| *role == Some(ColumnRole::LmsId));
        let id_column = id_column.or(roles.iter().position(|role| role.is_some_and(ColumnRole::is_id)));
        let first = headings.iter().position(|heading| !heading.is_empty()).unwrap_or(0);
        let mut book =
            Self { sheet, roles, lms: None, id_column: id_column.unwrap_or(first), column: 0, out_of: 0.0, roster };
        if book.is_worksheet() {
            book.lms = Some(Lms::Moodle);
            book.roles[book.id_column] = Some(ColumnRole::LmsId);
            if fold(&headings[book.id_column]) != "identifier" && !book.roles.contains(&Some(ColumnRole::Name)) {
                book.roles[book.id_column + 1].get_or_insert(ColumnRole::Name);
            }
        } else if book.roles[book.id_column] == Some(ColumnRole::LmsId) {
            book.lms = Some(Lms::Canvas);
        }
        ensure!(book.roles[book.id_column].is_some(), "it has no column of ids, such as ID, Username or Email");

        let is_open = |at: &usize| {
            let is_read_only = book.points_row().is_some_and(|row| book.cell(row, *at).starts_with('('));
            book.roles[*at].is_none() && !headings[*at].is_empty() && !is_read_only
        };
        let candidates: Vec<_> = (0..headings.len()).filter(is_open).collect();
        // A worksheet is for one assignment, and does not say its name.
        let grade = candidates.iter().find(|&&at| book.lms == Some(Lms::Moodle) && fold(&headings[at]) == "grade");
        book.column = grade.map_or_else(|| columns::find(&headings, &candidates, wanted), |&at| Ok(at))?;
        book.out_of = out_of.map_or_else(|| book.points_possible(), Ok)?;
        Ok(book)
    }

    /// Moodle's worksheet, in any language: each id is a word and a number.
    fn is_worksheet(&self) -> bool {
        let is_participant =
            |id: String| id.ends_with(|c: char| c.is_ascii_digit()) && id.starts_with(char::is_alphabetic);
        let ids = || self.student_rows().map(|row| self.cell(row, self.id_column));
        let is_named = fold(&self.sheet.headings[self.id_column]) == "identifier";
        let may_be = matches!(self.roles[self.id_column], None | Some(ColumnRole::LmsId))
            && self.roles.len() > self.id_column + 2;
        is_named || may_be && ids().next().is_some() && ids().all(is_participant)
    }

    fn points_possible(&self) -> Result<f64> {
        let heading = &self.sheet.headings[self.column];
        let written = if self.lms == Some(Lms::Moodle) {
            let column = self.worksheet_column("maximumgrade").unwrap_or(self.column + 1);
            self.student_rows().map(|row| self.cell(row, column)).find(|points| !points.is_empty())
        } else {
            let in_row = self.points_row().map(|row| self.cell(row, self.column));
            in_row.or(columns::points_in(heading).map(String::from))
        };
        let points = written.as_deref().and_then(number).filter(|points| *points > 0.0);
        let from = written.filter(|it| !it.is_empty()).map(|it| format!(" from `{it}`")).unwrap_or_default();
        points
            .with_context(|| format!("cannot tell how many points `{heading}` is worth{from}; give that with --out-of"))
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> String {
        sheet::cell(&self.sheet.rows[row], column)
    }

    pub(super) fn ids(&self, row: usize) -> Vec<String> {
        let is_id = |at: &usize| *at == self.id_column || self.roles[*at].is_some_and(ColumnRole::is_id);
        (0..self.roles.len()).filter(is_id).map(|at| roster::key(&self.cell(row, at))).collect()
    }

    pub(super) fn student_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.sheet.rows.len()).filter(|&row| self.ids(row).iter().any(|id| !id.is_empty()))
    }

    /// Canvas's rows above the students: how grades are posted, and the points possible.
    pub(super) fn leading_rows(&self) -> std::ops::Range<usize> {
        0..self.student_rows().next().unwrap_or(self.sheet.rows.len())
    }

    fn points_row(&self) -> Option<usize> {
        self.leading_rows().rfind(|&row| !self.name(row).is_empty())
    }

    pub(super) fn name(&self, row: usize) -> String {
        let columns = (0..self.roles.len()).filter(|&at| self.roles[at] == Some(ColumnRole::Name));
        columns.map(|at| self.cell(row, at)).collect::<Vec<_>>().join(" ").trim().into()
    }

    pub(super) fn label(&self, row: usize) -> String {
        format!("{} ({})", self.name(row), self.cell(row, self.id_column)).trim().into()
    }

    /// The column of a Moodle worksheet that has this heading, folded.
    pub(super) fn worksheet_column(&self, heading: &str) -> Option<usize> {
        self.sheet.headings.iter().position(|it| fold(it) == heading).filter(|_| self.lms == Some(Lms::Moodle))
    }

    /// The student's points in this column, or why there are none.
    pub(super) fn grade(&self, student: &[Graded], problems: &[String], rows: &[usize]) -> Result<f64, String> {
        let student: Vec<_> = student.iter().filter(|graded| problems.contains(&graded.problem)).cloned().collect();
        if let Some(problem) = problems.iter().find(|&problem| student.iter().all(|it| it.problem != *problem)) {
            return Err(format!("no result on {problem}"));
        }
        let total = TotalScore::of(&student);
        if let Some(graded) = student.iter().find(|graded| graded.score.is_none()) {
            let rest = if total.score.is_some() { format!("; the rest comes to {total}") } else { String::new() };
            let is_awaited = graded.awaited_groups().next().is_some() && !graded.needs_a_look();
            let why = if is_awaited { "no manual points yet".into() } else { graded.verdict.to_string() };
            return Err(format!("{why} on {}{rest}", graded.problem));
        }
        if rows.iter().any(|&row| self.cell(row, self.column).eq_ignore_ascii_case("EX")) {
            return Err(format!("excused in the gradebook; their work comes to {total}"));
        }
        let score = total.score.filter(|_| total.max_score.0 > 0.0).ok_or("the problem is worth no points")?;
        // The nudge rounds an exact half up, however binary fractions have stored it.
        Ok((score.0 / total.max_score.0 * self.out_of * 100.0 + 1e-6).round() / 100.0)
    }
}

/// The last `.` or `,` is the decimal mark. `1,000` could be either, and is no number.
pub fn number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, "0"));
    let whole = whole.replace(['.', ',', ' ', '\u{a0}'], "");
    let is_plain = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_plain(&whole) && is_plain(fraction) && fraction.len() != 3)
        .then(|| format!("{whole}.{fraction}").parse().ok())?
}
