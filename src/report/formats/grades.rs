//! Tables for a spreadsheet.

use anyhow::Result;
use itertools::Itertools;

use crate::report::format::StaffFormat;
use crate::report::{Shown, explain, safe};

pub const FORMAT: StaffFormat =
    StaffFormat { file: "grades.csv", purpose: "a score for each student and problem", render };

/// A row for each student and problem. A missing score is an empty cell, never 0.
fn render(results: &Shown) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record("student,problem,verdict,score,max_score,late,submitted,name,id,note".split(','))?;
    for graded in &results.results {
        let origin = graded.origin.as_ref();
        let notes = [explain::cause(graded)].into_iter().chain(graded.repairs.iter().map(String::as_str));
        let lateness = match graded {
            graded if graded.is_late() => "late",
            graded if graded.may_be_late() => "unknown",
            _ => "",
        };
        let row: [&str; 10] = [
            &graded.student,
            &graded.problem,
            &graded.verdict.to_string(),
            &graded.score.map(|score| score.to_string()).unwrap_or_default(),
            &graded.max_score.to_string(),
            lateness,
            origin.and_then(|origin| origin.submitted.as_deref()).unwrap_or_default(),
            origin.map_or("", |origin| &origin.name),
            origin.map_or("", |origin| &origin.id),
            &notes.filter(|note| !note.is_empty()).join("; "),
        ];
        csv.write_record(row.map(safe::cell))?;
    }
    Ok(csv.into_inner()?)
}

/// Who got no grade in the gradebook, and why.
pub fn left_out(students: &[(String, String)]) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["student", "reason"])?;
    students.iter().try_for_each(|(student, reason)| csv.write_record([safe::cell(student), safe::cell(reason)]))?;
    Ok(csv.into_inner()?)
}
