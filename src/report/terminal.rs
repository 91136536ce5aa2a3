//! What `grade`, `run` and `stress` print. The text carries styles; print it through `anstream`.

use std::fmt::Write;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};

use super::folder::{KeptFiles, WrittenFolder};
use super::history::{Regrade, Standing};
use super::layout::{self, BOLD, DIM, GREEN, YELLOW, paragraphs, style};
use super::shown::Shown;
use super::table::{self, TableCell, left, right};
use super::{explain, feedback, safe};
use crate::class::gradebook::FilledGradebook;
use crate::results::{Example, Graded, TestResult, TotalScore, Verdict, is_extra};
use crate::term;
use crate::text::count;
use crate::units::{ByteSize, show_duration};

/// A student-by-problem table, then whatever needs a person, then the counts.
pub fn class(results: &Shown) -> String {
    let problems: IndexSet<&str> = results.results.iter().map(|graded| graded.problem.as_str()).collect();
    let mut header = vec![left("Student")];
    header.extend(problems.iter().map(left));
    header.extend((problems.len() > 1).then(|| right("Total")));
    let mut rows = vec![header.into_iter().map(|cell| cell.style(BOLD)).collect()];
    rows.extend(results.students().map(|student| student_row(student, &problems)));

    let mut out = table::render(rows);
    let waiting = results.results.iter().filter(|graded| graded.needs_a_look());
    for (index, graded) in waiting.enumerate() {
        let style = style(graded.verdict);
        let gap = if index == 0 { "\n" } else { "" };
        let cause = format!("{}, {}: {}", graded.student, graded.problem, explain::cause(graded));
        let cause = graded.fallback.iter().fold(cause, |cause, fallback| format!("{cause}; {fallback}"));
        let _ = writeln!(out, "{gap}{style}{}{style:#} {}", graded.verdict, safe::line(&cause));
    }
    let _ = writeln!(out, "\n{}", layout::counts(results));
    let awaited = results.results.iter().filter(|graded| graded.awaited_groups().next().is_some()).count();
    if awaited > 0 {
        let awaited = count(awaited, "submission");
        let _ = writeln!(
            out,
            "{YELLOW}No manual points yet for {awaited}.{YELLOW:#} Enter them in {}, and run `judge report`.",
            term::FILE
        );
    }
    out
}

fn student_row(student: &[Graded], problems: &IndexSet<&str>) -> Vec<TableCell> {
    let cell = |problem: &&str| match student.iter().find(|graded| graded.problem == *problem) {
        Some(Graded { verdict, score: Some(score), .. }) => {
            left(format!("{:<3} {score:>3}", verdict.to_string())).style(style(*verdict))
        }
        Some(Graded { verdict, raw_score: Some(raw), .. }) => {
            left(format!("{:<3} {raw:>3}+?", verdict.to_string())).style(style(*verdict))
        }
        Some(Graded { verdict, .. }) => left(verdict).style(style(*verdict)),
        None => TableCell::default(),
    };
    let mut row = vec![left(&student[0].student)];
    row.extend(problems.iter().map(cell));
    row.extend((problems.len() > 1).then(|| right(TotalScore::of(student))));
    row.extend(student.iter().any(Graded::is_late).then(|| left("late").style(YELLOW)));
    row.extend(student.iter().any(Graded::may_be_late).then(|| left("late?").style(YELLOW)));
    row
}

/// What a regrade changed, what the gradebook got, and which files were written.
pub fn summary_of_writing(results: &Shown, written: &WrittenFolder, gradebook: Option<&FilledGradebook>) -> String {
    let files = written.files.iter().map(|(path, purpose)| vec![left(path.display()), left(purpose).style(DIM)]);
    paragraphs([
        written.regrade.as_ref().map(regrade).unwrap_or_default(),
        written.kept.as_ref().map(kept).unwrap_or_default(),
        gradebook.map(entered).unwrap_or_default(),
        table::render(files),
        feedback::advice(results).iter().map(|line| format!("{line}\n")).collect(),
    ])
}

fn kept(KeptFiles { dir, foreign, is_revealed }: &KeptFiles) -> String {
    let dir = safe::line(&dir.to_string_lossy());
    let mut out = format!("The earlier files are in {dir}.\n");
    if !foreign.is_empty() {
        let names = safe::list(foreign);
        let files = count(foreign.len(), "file");
        out += &format!("{YELLOW}Kept there whole, as they may hold your own changes, {files}:{YELLOW:#} {names}\n");
        if *is_revealed {
            out += "Those date from a grading with --reveal, so they may quote hidden tests.\n";
        }
    }
    out
}

fn regrade(Regrade { changes, new_tests }: &Regrade) -> String {
    let standing = |side: Option<Standing>| match side {
        Some((verdict, Some(score))) => left(format!("{verdict} {score}")).style(style(verdict)),
        Some((verdict, None)) => left(verdict).style(style(verdict)),
        None => left("absent").style(DIM),
    };
    let rows = changes.iter().map(|((student, problem), [before, after])| {
        vec![left(student), left(problem), standing(*before), left("->"), standing(*after)]
    });
    let changed = if changes.is_empty() { "no score".into() } else { count(changes.len(), "score") };
    let tests = match &new_tests[..] {
        [] => String::new(),
        problems => format!(" The tests changed for {}.", safe::line(&problems.join(", "))),
    };
    format!("{BOLD}Regrade:{BOLD:#} {changed} changed.{tests}\n{}", table::render(rows))
}

fn entered(FilledGradebook { column, out_of, problems, entered, replaced, left_out, .. }: &FilledGradebook) -> String {
    let rows = table::render(left_out.iter().map(|(who, why)| vec![left(who), left(why).style(YELLOW)]));
    let others = if left_out.is_empty() { String::new() } else { format!(" {} left as they are:", left_out.len()) };
    let grades = count(*entered, "grade");
    let column = safe::line(column);
    let problems = safe::line(&problems.join(" + "));
    let replaced: String =
        replaced.iter().map(|row| format!("{YELLOW}Replaced:{YELLOW:#} {}\n", safe::line(row))).collect();
    format!(
        "{BOLD}Gradebook:{BOLD:#} {grades} out of {out_of} in `{column}`, from {problems}.{others}\n{rows}{replaced}"
    )
}

/// Every test, the first failure, the groups and the verdict.
pub fn submission(results: &Shown, graded: &Graded) -> String {
    let mut parts = vec![layout::heading(results, graded), tests(&graded.tests)];
    parts.extend(explain::sections(graded).iter().map(layout::section));
    parts.extend([layout::groups(graded), layout::verdict_line(graded)]);
    paragraphs(parts)
}

fn tests(tests: &[TestResult]) -> String {
    let header = [left("Test"), left("Verdict"), right("Time"), right("Memory")];
    let mut rows = Vec::new();
    // Skipped tests in a row share one line, since a failed group can leave dozens. So do extra tests with one verdict.
    let mut lines = IndexMap::<_, Vec<_>>::new();
    let runs = tests.chunk_by(|a, b| a.verdict == Verdict::Skipped && b.verdict == Verdict::Skipped);
    for (at, run) in runs.enumerate() {
        let TestResult { name, group, verdict, .. } = &run[0];
        let is_shared = *verdict != Verdict::Skipped && is_extra(name, group);
        lines.entry(if is_shared { (0, Some((group, verdict))) } else { (at, None) }).or_default().extend(run);
    }
    for ((_, extra), line) in lines {
        let test = line.iter().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms)).expect("a line has a test");
        let name = match extra {
            _ if line.len() == 1 => test.name.clone(),
            Some((group, _)) => format!("{group}, {} extra", line.len()),
            None => count(line.len(), "test"),
        };
        let mut row = vec![left(name), left(test.verdict).style(style(test.verdict))];
        if test.verdict != Verdict::Skipped {
            let time = show_duration(Duration::try_from_secs_f64(test.cpu_ms / 1e3).unwrap_or_default());
            row.extend([right(time), right(ByteSize::kib(test.memory_kib))]);
            row.push(left(if test.hidden { "hidden" } else { "" }).style(DIM));
            row.extend(test.reason.as_ref().and_then(|reason| reason.lines().next()).map(left));
        }
        rows.push(row);
    }
    table::headed(header, rows)
}

/// The failing input that a search found, or else how many inputs passed.
pub fn stress(passed: usize, example: Option<&Example>) -> String {
    let style = GREEN.bold();
    match example {
        Some(example) => layout::section(&explain::example(example)),
        None => format!("{style}No failure{style:#} on {}.\n", count(passed, "fresh input")),
    }
}
