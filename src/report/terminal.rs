//! What `grade` and `run` print. The text carries styles; print it through `anstream`.

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexSet;

use super::folder::{KeptFiles, WrittenFolder};
use super::history::{Regrade, ScoreChange, Standing};
use super::layout::{self, BOLD, DIM, YELLOW, paragraphs, style};
use super::shown::Shown;
use super::table::{self, TableCell};
use super::{explain, safe};
use crate::class::gradebook::FilledGradebook;
use crate::results::{Graded, TestResult, TotalScore, Verdict};
use crate::text::count;
use crate::units::{ByteSize, show_duration};

/// A student-by-problem table, then whatever needs a person, then the counts.
pub fn class(results: &Shown) -> String {
    let problems: IndexSet<&str> = results.results.iter().map(|graded| graded.problem.as_str()).collect();
    let mut header = vec![TableCell::left("Student")];
    header.extend(problems.iter().map(TableCell::left));
    header.extend((problems.len() > 1).then(|| TableCell::right("Total")));
    let mut rows = vec![header.into_iter().map(|cell| cell.style(BOLD)).collect()];
    rows.extend(results.students().map(|student| student_row(student, &problems)));

    let mut out = table::render(&rows);
    let waiting = results.results.iter().filter(|graded| matches!(graded.verdict, Verdict::Je | Verdict::Review));
    for (index, graded) in waiting.enumerate() {
        let style = style(graded.verdict);
        let gap = if index == 0 { "\n" } else { "" };
        let cause = format!("{}, {}: {}", graded.student, graded.problem, explain::cause(graded));
        let _ = writeln!(out, "{gap}{style}{}{style:#} {}", graded.verdict, safe::line(&cause));
    }
    let _ = writeln!(out, "\n{}", layout::counts(results));
    out
}

fn student_row(student: &[Graded], problems: &IndexSet<&str>) -> Vec<TableCell> {
    let cell = |problem: &&str| match student.iter().find(|graded| graded.problem == *problem) {
        Some(Graded { verdict, score: Some(score), .. }) => {
            TableCell::left(format!("{verdict:<3} {score:>3}")).style(style(*verdict))
        }
        Some(Graded { verdict, .. }) => TableCell::left(verdict).style(style(*verdict)),
        None => TableCell::default(),
    };
    let mut row = vec![TableCell::left(&student[0].student)];
    row.extend(problems.iter().map(cell));
    row.extend((problems.len() > 1).then(|| TableCell::right(TotalScore::of(student))));
    row.extend(student.iter().any(Graded::is_late).then(|| TableCell::left("late").style(YELLOW)));
    row.extend(student.iter().any(Graded::may_be_late).then(|| TableCell::left("late?").style(YELLOW)));
    row
}

/// What a regrade changed, what the gradebook got, and which files were written.
pub fn summary_of_writing(written: &WrittenFolder, gradebook: Option<&FilledGradebook>) -> String {
    let file =
        |(path, purpose): &(PathBuf, _)| vec![TableCell::left(path.display()), TableCell::left(purpose).style(DIM)];
    let files = table::render(&written.files.iter().map(file).collect::<Vec<_>>());
    let mut parts = Vec::from_iter(written.regrade.as_ref().map(regrade));
    parts.extend(written.kept.as_ref().map(kept));
    parts.extend(gradebook.map(entered));
    parts.push(files);
    parts.push(written.advice.iter().map(|line| format!("{line}\n")).collect());
    paragraphs(parts)
}

fn kept(KeptFiles { dir, foreign, is_revealed }: &KeptFiles) -> String {
    let dir = safe::line(&dir.to_string_lossy());
    let mut out = format!("The earlier files are in {dir}.\n");
    if !foreign.is_empty() {
        let names = safe::list(foreign);
        let files = count(foreign.len(), "file");
        let _ =
            writeln!(out, "{YELLOW}Kept there whole, as they may hold your own changes, {files}:{YELLOW:#} {names}");
        if *is_revealed {
            out += "Those date from a grading with --reveal, so they may quote hidden tests.\n";
        }
    }
    out
}

fn regrade(Regrade { changes, new_tests }: &Regrade) -> String {
    let standing = |side: Option<Standing>| match side {
        Some((verdict, Some(score))) => TableCell::left(format!("{verdict} {score}")).style(style(verdict)),
        Some((verdict, None)) => TableCell::left(verdict).style(style(verdict)),
        None => TableCell::left("absent").style(DIM),
    };
    let row = |ScoreChange { student, problem, before, after }: &ScoreChange| {
        vec![
            TableCell::left(student),
            TableCell::left(problem),
            standing(*before),
            TableCell::left("->"),
            standing(*after),
        ]
    };
    let rows: Vec<_> = changes.iter().map(row).collect();
    let changed = if rows.is_empty() { "no score".into() } else { count(rows.len(), "score") };
    let tests = match &new_tests[..] {
        [] => String::new(),
        problems => format!(" The tests changed for {}.", safe::line(&problems.join(", "))),
    };
    format!("{BOLD}Regrade:{BOLD:#} {changed} changed.{tests}\n{}", table::render(&rows))
}

fn entered(FilledGradebook { column, out_of, problems, entered, replaced, left_out, .. }: &FilledGradebook) -> String {
    let rows: Vec<_> =
        left_out.iter().map(|(who, why)| vec![TableCell::left(who), TableCell::left(why).style(YELLOW)]).collect();
    let others = if rows.is_empty() { String::new() } else { format!(" {} left as they are:", rows.len()) };
    let grades = count(*entered, "grade");
    let column = safe::line(column);
    let problems = safe::line(&problems.join(" + "));
    let replaced: String =
        replaced.iter().map(|row| format!("{YELLOW}Replaced:{YELLOW:#} {}\n", safe::line(row))).collect();
    format!(
        "{BOLD}Gradebook:{BOLD:#} {grades} out of {out_of} in `{column}`, from {problems}.{others}\n{}{replaced}",
        table::render(&rows)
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
    let header =
        [TableCell::left("Test"), TableCell::left("Verdict"), TableCell::right("Time"), TableCell::right("Memory")];
    let mut rows = Vec::new();
    // Skipped tests in a row share one line, since a failed group can leave dozens.
    for run in tests.chunk_by(|a, b| a.verdict == Verdict::Skipped && b.verdict == Verdict::Skipped) {
        let test = &run[0];
        let name = if run.len() > 1 { count(run.len(), "test") } else { test.name.clone() };
        let mut row = vec![TableCell::left(name), TableCell::left(test.verdict).style(style(test.verdict))];
        if test.verdict != Verdict::Skipped {
            let time = show_duration(Duration::try_from_secs_f64(test.cpu_ms / 1e3).unwrap_or_default());
            row.extend([TableCell::right(time), TableCell::right(ByteSize::kib(test.memory_kib))]);
            row.push(TableCell::left(if test.hidden { "hidden" } else { "" }).style(DIM));
            row.extend(test.reason.as_ref().and_then(|reason| reason.lines().next()).map(TableCell::left));
        }
        rows.push(row);
    }
    table::headed(header, rows)
}
