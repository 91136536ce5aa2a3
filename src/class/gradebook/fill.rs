//! Entering grades.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use csv::ByteRecord;

use super::book::{Gradebook, number};
use super::columns::ColumnRole;
use super::given::{GivenGrades, is_grade};
use super::matching::match_students;
use crate::class::sheet;
use crate::results::{Lms, Results};
use crate::text;

pub struct FilledGradebook {
    pub bytes: Vec<u8>,
    pub column: String,
    pub out_of: f64,
    /// The problems whose scores were added up.
    pub problems: Vec<String>,
    pub entered: usize,
    /// How many students have a row, with or without a grade.
    pub matched: usize,
    /// The rows that had another grade, each with that grade.
    pub replaced: Vec<String>,
    /// Who got no grade, and why.
    pub left_out: Vec<(String, String)>,
}

impl Gradebook {
    /// Moodle tells of lateness only in its worksheet.
    pub fn mark_late(&self, results: &mut Results) {
        let Some(status) = self.worksheet_column("status") else { return };
        let matches = match_students(self, results);
        for (student, rows) in results.results.chunk_by_mut(|a, b| a.student == b.student).zip(matches) {
            let late = rows.iter().flatten().any(|&row| self.cell(row, status).split(' ').any(|word| word == "late"));
            student.iter_mut().filter_map(|graded| graded.origin.as_mut()).for_each(|origin| origin.late |= late);
        }
    }

    /// The students whose rows fit no submission.
    pub fn absent(&self, results: &Results) -> Vec<String> {
        let matches = match_students(self, results).into_iter();
        let taken: HashSet<_> =
            matches.flat_map(|found| found.unwrap_or_else(|unmatched| unmatched.candidates)).collect();
        self.student_rows().filter(|row| !taken.contains(row)).map(|row| self.label(row)).collect()
    }

    /// Whether there is a roster, and it names none of these students.
    pub fn has_unused_roster(&self, results: &Results) -> bool {
        self.roster.as_ref().is_some_and(|roster| results.results.iter().all(|graded| roster.ids(graded).is_none()))
    }

    /// Enters the sum of each student's scores on `problems`. With `given`, other people's grades stay.
    pub fn fill(&self, results: &Results, problems: &[String], given: Option<&GivenGrades>) -> Result<FilledGradebook> {
        let mut grades = BTreeMap::new();
        let mut left_out = Vec::new();
        let mut matched = 0;
        let mut in_doubt = HashSet::new();
        for (student, found) in results.students().zip(match_students(self, results)) {
            let rows = match found {
                Ok(rows) => rows,
                Err(unmatched) => {
                    in_doubt.extend(unmatched.candidates);
                    left_out.push((student[0].student.clone(), unmatched.reason));
                    continue;
                }
            };
            matched += 1;
            let grade = self.grade(student, problems, &rows);
            for row in rows {
                let why_kept = |&grade: &f64| self.why_locked(row, grade).or_else(|| given?.keeps(self, row, grade));
                let kept = grade.as_ref().ok().and_then(why_kept);
                grades.insert(row, grade.clone().ok().filter(|_| kept.is_none()));
                left_out.extend(kept.map(|reason| (self.label(row), reason)));
            }
            left_out.extend(grade.err().map(|reason| (student[0].student.clone(), reason)));
        }
        for row in self.student_rows().filter(|row| !grades.contains_key(row)) {
            let why = if in_doubt.contains(&row) { "its submission is in doubt" } else { "matches no submission" };
            left_out.push((self.label(row), format!("in the gradebook, but {why}")));
        }

        let mark = if self.has_decimal_comma() { "," } else { "." };
        let mut rows = vec![self.row_to_upload(&self.sheet.header, None)];
        rows.extend(self.leading_rows().map(|row| self.row_to_upload(&self.sheet.rows[row], None)));
        let above = rows.len();
        let mut replaced = Vec::new();
        for (row, grade) in grades {
            let Some(grade) = grade else { continue };
            rows.push(self.row_to_upload(&self.sheet.rows[row], Some(&format!("{grade:.2}").replace('.', mark))));
            // A person may have entered a grade that `judge` also gave once.
            let old = self.cell(row, self.column);
            if is_grade(&old) && number(&old).is_none_or(|old| (old - grade).abs() > 0.005) {
                replaced.push(format!("{} had {old}", self.label(row)));
            }
        }
        Ok(FilledGradebook {
            bytes: self.sheet.render(&rows)?,
            column: self.sheet.headings[self.column].clone(),
            out_of: self.out_of,
            problems: problems.into(),
            entered: rows.len() - above,
            matched,
            replaced,
            left_out,
        })
    }

    /// Moodle skips a row whose grade is locked or overridden.
    fn why_locked(&self, row: usize, grade: f64) -> Option<String> {
        let is_locked = self.cell(row, self.worksheet_column("gradecanbechanged")?).eq_ignore_ascii_case("no");
        is_locked.then(|| format!("Moodle does not let this grade be changed; their work comes to {grade}"))
    }

    fn has_decimal_comma(&self) -> bool {
        let is_figure = |at: &usize| self.roles[*at].is_none();
        let mut cells = self.sheet.rows.iter().flat_map(|row| {
            (0..self.roles.len()).filter(is_figure).map(|at| sheet::cell(row, at)).filter(|cell| number(cell).is_some())
        });
        let mark = cells.find_map(|cell| cell.chars().rfind(|c| matches!(c, '.' | ',')));
        mark.map_or(self.sheet.delimiter == b';', |mark| mark == ',')
    }

    /// The row without other assignments, and with `grade` entered.
    fn row_to_upload(&self, row: &ByteRecord, grade: Option<&str>) -> ByteRecord {
        let headings = &self.sheet.header;
        let is_kept = |at: &usize| *at == self.column || self.roles[*at].is_some() || self.lms == Some(Lms::Moodle);
        let write = |at: usize| {
            let cell = row.get(at).unwrap_or_default();
            let is_students =
                matches!(self.roles[at], Some(ColumnRole::Name | ColumnRole::Group)) || &headings[at] == b"Online text";
            match grade {
                Some(grade) if at == self.column => grade.into(),
                Some(_) if is_students && text::is_formula(cell) => [b"'", cell].concat(),
                _ => cell.to_vec(),
            }
        };
        (0..headings.len()).filter(is_kept).map(write).collect()
    }
}
