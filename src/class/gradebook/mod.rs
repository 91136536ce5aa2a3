//! The teacher's own export, filled in. Only rows with a new grade go back, with only the columns
//! that an import needs, so that uploading it can change nothing else.

mod columns;
mod given;
mod matching;
mod sheet;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::ByteRecord;

use super::names::fold;
use crate::results::{Graded, Lms, Results, Total};
use crate::text;
use columns::Role;
pub use given::Given;
pub use matching::Roster;
use matching::{Index, Match};
use sheet::Sheet;

pub struct Gradebook {
    sheet: Sheet,
    roles: Vec<Option<Role>>,
    /// Canvas for its gradebook, Moodle for its grading worksheet. The others need no special care.
    lms: Option<Lms>,
    id_column: usize,
    column: usize,
    out_of: f64,
    roster: Roster,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub column: String,
    pub out_of: f64,
    /// The problems whose scores were added up.
    pub problems: Vec<String>,
    pub entered: usize,
    /// How many students have a row, with or without a grade.
    pub matched: usize,
    /// Who got no grade, and why.
    pub left_out: Vec<(String, String)>,
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>, out_of: Option<f64>, roster: Roster) -> Result<Self> {
        let is_heading = |heading: &str| {
            Role::of(heading).is_some_and(Role::is_id)
                || column.is_some_and(|wanted| heading.eq_ignore_ascii_case(wanted))
        };
        Sheet::read(path, is_heading)
            .and_then(|sheet| Self::new(sheet, column, out_of, roster))
            .with_context(|| format!("cannot use the gradebook {}", path.display()))
    }

    fn new(sheet: Sheet, wanted: Option<&str>, out_of: Option<f64>, roster: Roster) -> Result<Self> {
        let headings = sheet.headings();
        let roles: Vec<_> = headings.iter().map(|heading| Role::of(heading)).collect();
        let id_column = roles.iter().position(|role| *role == Some(Role::LmsId));
        let id_column = id_column.or(roles.iter().position(|role| role.is_some_and(Role::is_id)));
        let first = headings.iter().position(|heading| !heading.is_empty()).unwrap_or(0);
        let mut book =
            Self { sheet, roles, lms: None, id_column: id_column.unwrap_or(first), column: 0, out_of: 0.0, roster };
        if book.is_worksheet() {
            book.lms = Some(Lms::Moodle);
            book.roles[book.id_column] = Some(Role::LmsId);
            if fold(&headings[book.id_column]) != "identifier" && !book.roles.contains(&Some(Role::Name)) {
                book.roles[book.id_column + 1].get_or_insert(Role::Name);
            }
        } else if book.roles[book.id_column] == Some(Role::LmsId) {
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
        book.out_of = out_of.map_or_else(|| book.points_possible(&headings), Ok)?;
        Ok(book)
    }

    /// Moodle's worksheet, in any language: each id is a word and a number.
    fn is_worksheet(&self) -> bool {
        let is_participant =
            |id: String| id.ends_with(|c: char| c.is_ascii_digit()) && id.starts_with(char::is_alphabetic);
        let ids = || self.student_rows().map(|row| self.cell(row, self.id_column));
        let is_named = fold(&sheet::cell(&self.sheet.header, self.id_column)) == "identifier";
        let may_be =
            matches!(self.roles[self.id_column], None | Some(Role::LmsId)) && self.roles.len() > self.id_column + 2;
        is_named || may_be && ids().next().is_some() && ids().all(is_participant)
    }

    fn points_possible(&self, headings: &[String]) -> Result<f64> {
        let heading = &headings[self.column];
        let written = if self.lms == Some(Lms::Moodle) {
            let column = headings.iter().position(|it| fold(it) == "maximumgrade").unwrap_or(self.column + 1);
            self.student_rows().map(|row| self.cell(row, column)).find(|points| !points.is_empty())
        } else {
            let in_row = self.points_row().map(|row| self.cell(row, self.column));
            in_row.or(columns::points_in(heading).map(String::from))
        };
        match written.as_deref().and_then(number) {
            Some(points) if points > 0.0 => Ok(points),
            _ => bail!(
                "cannot tell how many points `{heading}` is worth{}; give that with --out-of",
                written.filter(|it| !it.is_empty()).map(|it| format!(" from `{it}`")).unwrap_or_default()
            ),
        }
    }

    fn cell(&self, row: usize, column: usize) -> String {
        sheet::cell(&self.sheet.rows[row], column)
    }

    fn ids(&self, row: usize) -> Vec<String> {
        let is_id = |at: &usize| *at == self.id_column || self.roles[*at].is_some_and(Role::is_id);
        (0..self.roles.len()).filter(is_id).map(|at| matching::key(&self.cell(row, at))).collect()
    }

    fn student_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.sheet.rows.len()).filter(|&row| self.ids(row).iter().any(|id| !id.is_empty()))
    }

    /// Canvas's rows above the students: how grades are posted, and the points possible.
    fn leading_rows(&self) -> std::ops::Range<usize> {
        0..self.student_rows().next().unwrap_or(self.sheet.rows.len())
    }

    fn points_row(&self) -> Option<usize> {
        self.leading_rows().rfind(|&row| !self.name(row).is_empty())
    }

    fn name(&self, row: usize) -> String {
        let columns = (0..self.roles.len()).filter(|&at| self.roles[at] == Some(Role::Name));
        columns.map(|at| self.cell(row, at)).collect::<Vec<_>>().join(" ").trim().into()
    }

    fn label(&self, row: usize) -> String {
        format!("{} ({})", self.name(row), self.cell(row, self.id_column)).trim().into()
    }

    fn has_decimal_comma(&self) -> bool {
        let is_figure = |at: &usize| self.roles[*at].is_none();
        let mut cells = self.sheet.rows.iter().flat_map(|row| {
            (0..self.roles.len()).filter(is_figure).map(|at| sheet::cell(row, at)).filter(|cell| number(cell).is_some())
        });
        let mark = cells.find_map(|cell| cell.chars().rfind(|c| matches!(c, '.' | ',')));
        mark.map_or(self.sheet.delimiter == b';', |mark| mark == ',')
    }

    fn matches(&self, results: &Results) -> Vec<Match> {
        Index::new(self).match_all(&results.students().map(|student| &student[0]).collect::<Vec<_>>())
    }

    /// Moodle tells of lateness only in its worksheet.
    pub fn mark_late(&self, results: &mut Results) {
        let status = self.sheet.headings().iter().position(|heading| fold(heading) == "status");
        let Some(status) = status.filter(|_| self.lms == Some(Lms::Moodle)) else { return };
        let matches = self.matches(results);
        for (student, rows) in results.results.chunk_by_mut(|a, b| a.student == b.student).zip(matches) {
            let late = rows.iter().flatten().any(|&row| self.cell(row, status).split(' ').any(|word| word == "late"));
            student.iter_mut().filter_map(|graded| graded.origin.as_mut()).for_each(|origin| origin.late |= late);
        }
    }

    /// Enters the sum of each student's scores on `problems`. With `given`, other people's grades stay.
    pub fn fill(&self, results: &Results, problems: &[String], given: Option<&Given>) -> Result<Filled> {
        let mut grades = BTreeMap::new();
        let mut left_out = Vec::new();
        let mut matched = 0;
        for (student, found) in results.students().zip(self.matches(results)) {
            let rows = found.as_deref().unwrap_or_default();
            matched += usize::from(found.is_ok());
            let grade = found.clone().and_then(|_| self.grade(student, problems, rows));
            for &row in rows {
                let kept = grade.as_ref().ok().zip(given).and_then(|(&grade, given)| given.keeps(self, row, grade));
                grades.insert(row, grade.clone().ok().filter(|_| kept.is_none()));
                left_out.extend(kept.map(|reason| (self.label(row), reason)));
            }
            left_out.extend(grade.err().map(|reason| (student[0].student.clone(), reason)));
        }
        let absent = self.student_rows().filter(|row| !grades.contains_key(row));
        left_out.extend(absent.map(|row| (self.label(row), "in the gradebook, but matches no submission".into())));

        let mark = if self.has_decimal_comma() { "," } else { "." };
        let mut rows = vec![self.trim(&self.sheet.header, None)];
        rows.extend(self.leading_rows().map(|row| self.trim(&self.sheet.rows[row], None)));
        let above = rows.len();
        for (row, grade) in grades {
            let written = grade.map(|grade| format!("{grade:.2}").replace('.', mark));
            rows.extend(written.map(|grade| self.trim(&self.sheet.rows[row], Some(&grade))));
        }
        Ok(Filled {
            bytes: self.sheet.render(&rows)?,
            column: self.heading(),
            out_of: self.out_of,
            problems: problems.into(),
            entered: rows.len() - above,
            matched,
            left_out,
        })
    }

    fn heading(&self) -> String {
        sheet::cell(&self.sheet.header, self.column)
    }

    /// The student's points in this column, or why there are none.
    fn grade(&self, student: &[Graded], problems: &[String], rows: &[usize]) -> Result<f64, String> {
        let student: Vec<_> = student.iter().filter(|graded| problems.contains(&graded.problem)).cloned().collect();
        if let Some(problem) = problems.iter().find(|&problem| student.iter().all(|it| it.problem != *problem)) {
            return Err(format!("no result on {problem}"));
        }
        let total = Total::of(&student);
        if let Some(graded) = student.iter().find(|graded| graded.score.is_none()) {
            let rest = if total.score.is_some() { format!("; the rest comes to {total}") } else { String::new() };
            return Err(format!("{} on {}{rest}", graded.verdict, graded.problem));
        }
        if rows.iter().any(|&row| self.cell(row, self.column).eq_ignore_ascii_case("EX")) {
            return Err(format!("excused in the gradebook; their work comes to {total}"));
        }
        let score = total.score.filter(|_| total.max_score.0 > 0.0).ok_or("the problem is worth no points")?;
        // The nudge rounds an exact half up, however binary fractions have stored it.
        Ok((score.0 / total.max_score.0 * self.out_of * 100.0 + 1e-6).round() / 100.0)
    }

    /// The row without other assignments, and with `grade` entered.
    fn trim(&self, row: &ByteRecord, grade: Option<&str>) -> ByteRecord {
        let headings = &self.sheet.header;
        let is_kept = |at: &usize| *at == self.column || self.roles[*at].is_some() || self.lms == Some(Lms::Moodle);
        let write = |at: usize| {
            let cell = row.get(at).unwrap_or_default();
            let is_students =
                matches!(self.roles[at], Some(Role::Name | Role::Group)) || &headings[at] == b"Online text";
            match grade {
                Some(grade) if at == self.column => grade.into(),
                Some(_) if is_students && text::is_formula(cell) => [b"'", cell].concat(),
                _ => cell.to_vec(),
            }
        };
        (0..headings.len()).filter(is_kept).map(write).collect()
    }
}

/// The last `.` or `,` is the decimal mark. `1,000` could be either, and is no number.
fn number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, "0"));
    let whole = whole.replace(['.', ',', ' ', '\u{a0}'], "");
    let is_plain = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_plain(&whole) && is_plain(fraction) && fraction.len() != 3)
        .then(|| format!("{whole}.{fraction}").parse().ok())?
}
