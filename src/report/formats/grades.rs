//! Tables for a spreadsheet.

use anyhow::Result;
use itertools::Itertools;

use crate::report::format::StaffFormat;
use crate::report::{Shown, explain, safe};
use crate::results::Step;

pub const FORMAT: StaffFormat =
    StaffFormat { file: "grades.csv", purpose: "a score for each student and problem", render };

/// A row for each student and problem. A missing score is an empty cell, never 0.
fn render(results: &Shown) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(
        "student,problem,verdict,score,max_score,late,submitted,name,id,note,raw_score,steps,comment".split(','),
    )?;
    for graded in &results.results {
        let origin = graded.origin.as_ref();
        let notes = [explain::cause(graded)]
            .into_iter()
            .chain(graded.fallback.iter().chain(&graded.repairs).map(String::as_str));
        let lateness = match graded {
            graded if graded.is_late() => "late",
            graded if graded.may_be_late() => "unknown",
            _ => "",
        };
        let step = |(at, step): (usize, &Step)| format!("{}: {}", step.what, explain::step_points(step, at));
        let row: [&str; 13] = [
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
            &graded.raw_score.map(|score| score.to_string()).unwrap_or_default(),
            &graded.steps.iter().enumerate().map(step).join("; "),
            &graded.comments.join(" "),
        ];
        csv.write_record(row.map(safe::cell))?;
    }
    Ok(csv.into_inner()?)
}

/// Rows for the adjustments, if any manual points are still to give.
pub fn blank_sheet(results: &Shown) -> Result<Option<Vec<u8>>> {
    let awaited = results.results.iter().flat_map(|graded| graded.awaited_groups().map(move |group| (graded, group)));
    let rows =
        awaited.map(|(graded, group)| [&*graded.student, &graded.problem, &group.name, "", "", ""].map(safe::cell));
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return Ok(None);
    }
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["student", "problem", "group", "points", "due", "comment"])?;
    rows.try_for_each(|row| csv.write_record(row))?;
    Ok(Some(csv.into_inner()?))
}

/// Who got no grade in the gradebook, and why.
pub fn left_out(students: &[(String, String)]) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["student", "reason"])?;
    students.iter().try_for_each(|(student, reason)| csv.write_record([safe::cell(student), safe::cell(reason)]))?;
    Ok(csv.into_inner()?)
}
