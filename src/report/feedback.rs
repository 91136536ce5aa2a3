//! What each student is told: plain text, because an LMS may relabel any other kind of file.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Shown, explain, safe, terminal};
use crate::results::{Graded, Total, Verdict};
use crate::store;

pub const FOLDER: &str = "feedback";
pub const ZIP: &str = "feedback.zip";

/// One submission's feedback. It has no times, and a JE's cause is for staff.
pub fn text(results: &Shown, graded: &Graded) -> String {
    let mut parts = vec![terminal::heading(results, graded) + &terminal::outcome(graded), terminal::groups(graded)];
    if graded.verdict == Verdict::Je {
        parts.push("The grader could not finish. That is not your fault; your teacher will grade this again.\n".into());
    } else {
        parts.extend(explain::sections(graded).iter().map(terminal::section));
    }
    anstream::adapter::strip_str(&terminal::paragraphs(parts)).to_string()
}

fn letter(results: &Shown, student: &[Graded]) -> String {
    let late = if student.iter().any(Graded::is_late) { " (handed in late)" } else { "" };
    let mut letter = format!("Feedback for {}{late}\n", safe::line(&student[0].student));
    let total = Total::of(student);
    if student.len() > 1 && total.score.is_some() {
        letter += &format!("Total: {total} points\n");
    }
    student.iter().fold(letter, |letter, graded| format!("{letter}\n{}\n{}", "-".repeat(72), text(results, graded)))
}

pub fn path(out: &Path, student: &str) -> PathBuf {
    out.join(FOLDER).join(safe::file_name(student) + ".txt")
}

/// Writes a file for each student and, if their LMS takes one back, the zip. Says whether it wrote the zip.
pub fn write(results: &Shown, out: &Path) -> Result<bool> {
    let mut returned = Vec::new();
    for student in results.students() {
        let (path, letter) = (path(out, &student[0].student), letter(results, student));
        if !fs::read(&path).is_ok_and(|old| old == letter.as_bytes()) {
            store::write(&path, &letter)?;
        }
        let prefix = student[0].origin.as_ref().and_then(|origin| origin.feedback_prefix.as_deref());
        returned.extend(prefix.filter(|prefix| stays_inside(prefix)).map(|prefix| (prefix, letter)));
    }
    if returned.is_empty() {
        return Ok(false);
    }
    store::write_with(&out.join(ZIP), |file| {
        let mut zip = ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (prefix, letter) in &returned {
            let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            zip.start_file(format!("{prefix}feedback.txt"), options)?;
            zip.write_all(letter.as_bytes())?;
        }
        Ok(file.write_all(zip.finish()?.get_ref())?)
    })?;
    Ok(true)
}

/// Stored results may come from anywhere.
fn stays_inside(prefix: &str) -> bool {
    !prefix.starts_with(['.', '/']) && !prefix.trim_end_matches('/').contains(['/', '\\'])
}
