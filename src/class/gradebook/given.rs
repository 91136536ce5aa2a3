//! The grades that `judge` gave earlier. It replaces those, and no grade that a person gave.

use std::collections::HashSet;
use std::path::Path;

use super::book::{Gradebook, number};
use super::matching::match_students;
use crate::results::Results;
use crate::text::fold;

/// Pairs of a row's ids and a grade that `judge` entered there, in hundredths of a point.
#[derive(Default)]
pub struct GivenGrades(HashSet<(Vec<String>, i64)>);

fn hundredths(points: f64) -> i64 {
    (points * 100.0).round() as i64
}

impl GivenGrades {
    /// Adds the grades in a gradebook that was filled earlier, if it has the column of `book`.
    /// A file that a person may have edited comes with its `results`, and counts only where they bear it out.
    pub fn add(&mut self, book: &Gradebook, path: &Path, results: Option<&Results>) {
        let heading = &book.sheet.headings[book.column];
        let Ok(filled) = Gradebook::read(path, Some(heading), Some(book.out_of), None) else { return };
        let computed = results.map(|results| book.computed(results));
        let grades = filled
            .student_rows()
            .filter_map(|row| Some((filled.ids(row), hundredths(number(&filled.cell(row, filled.column))?))));
        self.0.extend(grades.filter(|grade| computed.as_ref().is_none_or(|computed| computed.0.contains(grade))));
    }

    /// Why the grade in this row stays in place of `grade`, if it does.
    pub(super) fn keeps(&self, book: &Gradebook, row: usize, grade: f64) -> Option<String> {
        let cell = book.cell(row, book.column);
        // An export may give more decimals than `number` takes for certain.
        let points = number(&cell).or_else(|| cell.replace(',', ".").parse().ok()).map(hundredths);
        let is_ours = points.is_some_and(|it| it == hundredths(grade) || self.0.contains(&(book.ids(row), it)));
        let reason = format!("has {cell}, which judge did not give; --replace-grades would enter {grade}");
        (is_grade(&cell) && !is_ours).then_some(reason)
    }
}

impl Gradebook {
    pub fn has_grades(&self) -> bool {
        self.student_rows().any(|row| is_grade(&self.cell(row, self.column)))
    }

    fn computed(&self, results: &Results) -> GivenGrades {
        let problems: Vec<_> = results.problems.iter().map(|info| info.problem.clone()).collect();
        let mut given = GivenGrades::default();
        for (student, rows) in results.students().zip(match_students(self, results)) {
            if let (Ok(rows), Ok(grade)) = (rows, self.grade(student, &problems, &[])) {
                given.0.extend(rows.iter().map(|&row| (self.ids(row), hundredths(grade))));
            }
        }
        given
    }
}

/// Anything but what an LMS writes where there is no grade yet.
pub(super) fn is_grade(cell: &str) -> bool {
    !["", "na", "needsgrading", "needsmarking", "inprogress", "notgraded"].contains(&&*fold(cell))
}
