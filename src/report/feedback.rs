//! What each student is told: plain text, because an LMS may relabel any other kind of file.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::shown::ForStudents;
use super::{explain, layout, safe};
use crate::results::{Graded, Lms, Origin, Results, TotalScore, Verdict};
use crate::text::count;

pub const FOLDER: &str = "feedback";
pub const ZIP: &str = "feedback.zip";
const TEXT: &str = "feedback.txt";
/// Usual uploads that no text editor opens by default.
const NOT_TEXT: &[&str] = &[
    "pdf", "doc", "docx", "odt", "png", "jpg", "jpeg", "rar", "7z", "gz", "tgz", "tar", "jar", "class", "exe", "ipynb",
];

/// Contents, by relative path.
pub type Contents = BTreeMap<String, Vec<u8>>;

/// One submission's feedback. It has no times, and a JE's cause is for staff.
pub fn text(results: &ForStudents, graded: &Graded) -> String {
    let mut parts = vec![layout::heading(results, graded) + &layout::verdict_line(graded), layout::groups(graded)];
    parts.push(layout::steps(graded));
    if graded.verdict != Verdict::Je {
        parts.extend(explain::sections(graded).iter().map(layout::section));
    } else if graded.needs_a_look() {
        parts.push("The grader could not finish. That is not your fault; your teacher will grade this again.\n".into());
    }
    layout::unstyled(&layout::paragraphs(parts))
}

fn letter(results: &ForStudents, student: &[Graded]) -> String {
    let late = if student.iter().any(Graded::is_late) { " (handed in late)" } else { "" };
    let mut letter = format!("Feedback for {}{late}\n", safe::line(&student[0].student));
    let total = TotalScore::of(student);
    if student.len() > 1 && total.score.is_some() {
        letter += &format!("Total: {total} points\n");
    }
    student.iter().fold(letter, |letter, graded| format!("{letter}\n{}\n{}", "-".repeat(72), text(results, graded)))
}

/// A student's file in the folder of results.
pub fn name(student: &str) -> String {
    format!("{FOLDER}/{}.txt", safe::file_name(student))
}

/// A file for each student and, if their LMS takes one back, the zip.
pub fn files(results: &ForStudents) -> Result<Contents> {
    let mut files = Contents::new();
    let mut returned = Contents::new();
    for student in results.students() {
        let letter = letter(results, student).into_bytes();
        if let Some(origin) = &student[0].origin
            && let Some(prefix) = origin.feedback_prefix.as_ref().filter(|prefix| stays_inside(prefix))
        {
            match arrives_as(origin, &["zip"]) {
                true => returned.insert(format!("{prefix}{ZIP}"), zip(&[(TEXT.into(), letter.clone())].into())?),
                false => returned.insert(format!("{prefix}{TEXT}"), letter.clone()),
            };
        }
        files.insert(name(&student[0].student), letter);
    }
    if !returned.is_empty() {
        files.insert(ZIP.into(), zip(&returned)?);
    }
    Ok(files)
}

/// Whether the LMS will give the feedback a name with one of these extensions.
fn arrives_as(origin: &Origin, extensions: &[&str]) -> bool {
    let extension = origin.feedback_name.as_ref().and_then(|name| name.rsplit('.').next());
    extension.is_some_and(|extension| extensions.iter().any(|it| it.eq_ignore_ascii_case(extension)))
}

/// Entries have a fixed date, so the same files give the same bytes.
fn zip(files: &Contents) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// What the LMS does with the zip that a teacher would not expect.
pub fn advice(results: &Results) -> Vec<String> {
    let origins = || results.students().filter_map(|student| student[0].origin.as_ref());
    let mut advice = Vec::new();
    if origins().any(|origin| origin.lms == Lms::Moodle) {
        advice.push(format!(
            "Upload the grades before {ZIP}: Moodle skips grades from a worksheet that is older than the feedback."
        ));
    }
    if origins().any(|origin| origin.feedback_name.is_some()) {
        advice.push("Canvas renames each feedback to a file that the student uploaded, such as Main.java. Tell them to open it.".into());
    }
    let misnamed = origins().filter(|origin| arrives_as(origin, NOT_TEXT)).count();
    if misnamed > 0 {
        let them = count(misnamed, "student");
        advice.push(format!("For {them} that is a name like essay.pdf, which opens only once it is renamed to .txt."));
    }
    advice
}

/// Whether a name with this prefix stays inside the zip. Stored results may have been edited.
fn stays_inside(prefix: &str) -> bool {
    !prefix.starts_with(['.', '/']) && !prefix.trim_end_matches('/').contains(['/', '\\'])
}
