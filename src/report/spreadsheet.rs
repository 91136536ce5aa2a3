//! Tables for a spreadsheet.

use std::io::Write;

use anyhow::Result;
use indexmap::IndexSet;

use super::{Shown, explain, safe};

/// A row for each student and problem. A missing score is an empty cell, never 0.
pub fn grades(results: &Shown, file: impl Write) -> Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    csv.write_record([
        "student",
        "problem",
        "verdict",
        "score",
        "max_score",
        "late",
        "submitted",
        "name",
        "id",
        "note",
    ])?;
    for graded in &results.results {
        let origin = graded.origin.as_ref();
        let cause = Some(explain::cause(graded)).filter(|cause| !cause.is_empty());
        let notes: IndexSet<_> = cause.into_iter().chain(graded.repairs.iter().map(String::as_str)).collect();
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
            &Vec::from_iter(notes).join("; "),
        ];
        csv.write_record(row.map(safe::cell))?;
    }
    Ok(csv.flush()?)
}

/// Who got no grade in the gradebook, and why.
pub fn left_out(students: &[(String, String)], file: impl Write) -> Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    csv.write_record(["student", "reason"])?;
    students.iter().try_for_each(|(student, reason)| csv.write_record([safe::cell(student), safe::cell(reason)]))?;
    Ok(csv.flush()?)
}
