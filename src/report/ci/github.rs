//! A GitHub Actions job summary, and annotations.

use crate::report::safe::{self, markdown, markup};
use crate::report::{ForStudents, feedback, terminal};
use crate::results::{Graded, Total, Verdict};
use crate::text;

/// GitHub drops a summary over 1 MiB whole, and shows ten errors a step.
const MAX_SUMMARY: usize = 900 << 10;
const MAX_ANNOTATIONS: usize = 10;

fn faulty(results: &ForStudents) -> impl Iterator<Item = &Graded> {
    results.results.iter().filter(|graded| !matches!(graded.verdict, Verdict::Ac | Verdict::Missing))
}

pub fn summary(results: &ForStudents) -> String {
    let title = |graded: &Graded| [markdown(&graded.student), markdown(&graded.problem)];
    let row = |graded: &Graded| {
        let ([student, problem], verdict) = (title(graded), graded.verdict);
        let points = Total::of(std::slice::from_ref(graded));
        format!("| {student} | {problem} | **{verdict}** {} | {points} |\n", verdict.meaning())
    };
    let detail = |graded| {
        // A blank line would end the HTML block, and what follows would be Markdown again.
        let text = markup(&feedback::text(results, graded)).replace('\n', "&#10;");
        format!("\n<details><summary>{}</summary><pre>{text}</pre></details>\n", title(graded).join(" on "))
    };
    let mut out = format!("## {}\n\n", terminal::counts(results));
    out += "| Student | Problem | Verdict | Points |\n|---|---|---|--:|\n";
    for part in results.results.iter().map(row).chain(faulty(results).map(detail)) {
        if out.len() + part.len() > MAX_SUMMARY {
            return out + "\nThe rest does not fit here; see `report.html`.\n";
        }
        out += &part;
    }
    out
}

/// Workflow commands, for the job's log.
pub fn annotations(results: &ForStudents) -> String {
    let encode = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let annotation = |graded: &Graded| {
        let title = safe::line(&format!("{} on {}: {}", graded.student, graded.problem, graded.verdict.meaning()));
        let title = encode(&title).replace(':', "%3A").replace(',', "%2C");
        let message = text::excerpt(feedback::text(results, graded).as_bytes(), 80, 3500);
        format!("::error title={title}::{}\n", encode(&message))
    };
    faulty(results).take(MAX_ANNOTATIONS).map(annotation).collect()
}
