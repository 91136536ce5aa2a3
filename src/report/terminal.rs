//! What `grade` and `run` print. The text carries styles; print it through `anstream`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indexmap::IndexSet;

use super::explain::{self, Section};
use super::folder::{Kept, Written};
use super::history::{Regrade, Standing};
use super::table::{self, Cell};
use super::{Shown, safe};
use crate::class::gradebook::Filled;
use crate::results::{Graded, GroupResult, Results, TestResult, Total, Verdict};
use crate::text::{self, count};
use crate::units::{ByteSize, show_duration};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();

pub fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GREEN,
        Verdict::Wa | Verdict::Re | Verdict::Ce => RED,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => YELLOW,
        Verdict::Je | Verdict::Review => AnsiColor::Magenta.on_default().bold(),
        Verdict::Missing | Verdict::Skipped => DIM,
    }
}

/// A student-by-problem table, then whatever needs a person, then the counts.
pub fn class(results: &Shown) -> String {
    let problems: IndexSet<&str> = results.results.iter().map(|graded| graded.problem.as_str()).collect();
    let mut header = vec![Cell::left("Student")];
    header.extend(problems.iter().map(Cell::left));
    header.extend((problems.len() > 1).then(|| Cell::right("Total")));
    let mut rows = vec![header.into_iter().map(|cell| cell.style(BOLD)).collect()];
    rows.extend(results.students().map(|student| student_row(student, &problems)));

    let mut out = table::render(&rows);
    let waiting = results.results.iter().filter(|graded| matches!(graded.verdict, Verdict::Je | Verdict::Review));
    for (index, graded) in waiting.enumerate() {
        let (style, gap) = (style(graded.verdict), if index == 0 { "\n" } else { "" });
        let cause = format!("{}, {}: {}", graded.student, graded.problem, explain::cause(graded));
        let _ = writeln!(out, "{gap}{style}{}{style:#} {}", graded.verdict, safe::line(&cause));
    }
    let _ = writeln!(out, "\n{}", counts(results));
    out
}

fn student_row(student: &[Graded], problems: &IndexSet<&str>) -> Vec<Cell> {
    let cell = |problem: &&str| match student.iter().find(|graded| graded.problem == *problem) {
        Some(Graded { verdict, score: Some(score), .. }) => {
            Cell::left(format!("{verdict:<3} {score:>3}")).style(style(*verdict))
        }
        Some(Graded { verdict, .. }) => Cell::left(verdict).style(style(*verdict)),
        None => Cell::default(),
    };
    let mut row = vec![Cell::left(&student[0].student)];
    row.extend(problems.iter().map(cell));
    row.extend((problems.len() > 1).then(|| Cell::right(Total::of(student))));
    row.extend(student.iter().any(Graded::is_late).then(|| Cell::left("late").style(YELLOW)));
    row.extend(student.iter().any(Graded::may_be_late).then(|| Cell::left("late?").style(YELLOW)));
    row
}

/// "6 students: 4 AC, 2 WA".
pub(super) fn counts(results: &Results) -> String {
    let mut verdicts = BTreeMap::new();
    for graded in &results.results {
        *verdicts.entry(graded.verdict).or_insert(0) += 1;
    }
    let verdicts: Vec<_> = verdicts.iter().map(|(verdict, n)| format!("{n} {verdict}")).collect();
    let students = count(results.students().count(), "student");
    if verdicts.is_empty() { students } else { format!("{students}: {}", verdicts.join(", ")) }
}

/// What a regrade changed, what the gradebook got, and which files were written.
pub fn news(written: &Written, gradebook: Option<&Filled>) -> String {
    let file = |(path, purpose): &(PathBuf, _)| vec![Cell::left(path.display()), Cell::left(purpose).style(DIM)];
    let files = table::render(&written.files.iter().map(file).collect::<Vec<_>>());
    let mut parts = Vec::from_iter(written.regrade.as_ref().map(regrade));
    parts.extend(written.kept.as_ref().map(kept));
    parts.extend(gradebook.map(entered));
    parts.push(files);
    parts.push(written.advice.iter().map(|line| format!("{line}\n")).collect());
    paragraphs(parts)
}

fn kept(Kept { dir, foreign, is_revealed }: &Kept) -> String {
    let dir = safe::line(&dir.to_string_lossy());
    let mut out = format!("The earlier files are in {dir}.\n");
    if !foreign.is_empty() {
        let names = text::excerpt(safe::line(&foreign.join(", ")).as_bytes(), 1, 400);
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
        Some((verdict, Some(score))) => Cell::left(format!("{verdict} {score}")).style(style(verdict)),
        Some((verdict, None)) => Cell::left(verdict).style(style(verdict)),
        None => Cell::left("absent").style(DIM),
    };
    let rows: Vec<_> = (changes.iter())
        .map(|it| {
            vec![
                Cell::left(&it.student),
                Cell::left(&it.problem),
                standing(it.before),
                Cell::left("->"),
                standing(it.after),
            ]
        })
        .collect();
    let changed = if rows.is_empty() { "no score".into() } else { count(rows.len(), "score") };
    let tests = match &new_tests[..] {
        [] => String::new(),
        problems => format!(" The tests changed for {}.", safe::line(&problems.join(", "))),
    };
    format!("{BOLD}Regrade:{BOLD:#} {changed} changed.{tests}\n{}", table::render(&rows))
}

fn entered(Filled { column, out_of, problems, entered, left_out, .. }: &Filled) -> String {
    let rows: Vec<_> = left_out.iter().map(|(who, why)| vec![Cell::left(who), Cell::left(why).style(YELLOW)]).collect();
    let others = if rows.is_empty() { String::new() } else { format!(" {} left as they are:", rows.len()) };
    let (grades, column) = (count(*entered, "grade"), safe::line(column));
    let problems = safe::line(&problems.join(" + "));
    format!(
        "{BOLD}Gradebook:{BOLD:#} {grades} out of {out_of} in `{column}`, from {problems}.{others}\n{}",
        table::render(&rows)
    )
}

/// Every test, the first failure, the groups and the verdict.
pub fn submission(results: &Shown, graded: &Graded) -> String {
    let mut parts = vec![heading(results, graded), tests(&graded.tests)];
    parts.extend(explain::sections(graded).iter().map(section));
    parts.extend([groups(graded), outcome(graded)]);
    paragraphs(parts)
}

pub(super) fn paragraphs(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub(super) fn heading(results: &Results, graded: &Graded) -> String {
    let (mut title, mut facts) = (graded.problem.clone(), Vec::from_iter(graded.language.clone()));
    if let Some(info) = results.problem(&graded.problem) {
        if info.name != info.problem {
            title = format!("{} ({title})", info.name);
        }
        let time = show_duration(Duration::from_millis(info.time_limit_ms));
        facts.push(format!("limits {time} and {}", ByteSize::kib(info.memory_limit_kib)));
    }
    format!("{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}\n", safe::line(&title), safe::line(&facts.join(", ")))
}

fn tests(tests: &[TestResult]) -> String {
    if tests.is_empty() {
        return String::new();
    }
    let header = [Cell::left("Test"), Cell::left("Verdict"), Cell::right("Time"), Cell::right("Memory")];
    let mut rows = vec![header.map(|cell| cell.style(BOLD)).into()];
    // A failed group can leave dozens of tests unrun, and they have nothing to say.
    for run in tests.chunk_by(|a, b| a.verdict == Verdict::Skipped && b.verdict == Verdict::Skipped) {
        let test = &run[0];
        let name = if run.len() > 1 { count(run.len(), "test") } else { test.name.clone() };
        let mut row = vec![Cell::left(name), Cell::left(test.verdict).style(style(test.verdict))];
        if test.verdict != Verdict::Skipped {
            let time = show_duration(Duration::try_from_secs_f64(test.cpu_ms / 1e3).unwrap_or_default());
            row.extend([Cell::right(time), Cell::right(ByteSize::kib(test.memory_kib))]);
            row.push(Cell::left(if test.hidden { "hidden" } else { "" }).style(DIM));
            row.extend(test.reason.as_ref().and_then(|reason| reason.lines().next()).map(Cell::left));
        }
        rows.push(row);
    }
    table::render(&rows)
}

pub(super) fn groups(graded: &Graded) -> String {
    let row = |group: &GroupResult| {
        let tests = || graded.tests.iter().filter(|test| test.group == group.name);
        let passed = tests().filter(|test| test.verdict == Verdict::Ac).count();
        let skipped = tests().filter(|test| test.verdict == Verdict::Skipped).count();
        let mut progress = format!("{passed} of {} passed", count(tests().count(), "test"));
        if skipped > 0 {
            let _ = write!(progress, ", {skipped} not run");
        } else if group.verdict.is_failure() && passed == tests().count() {
            progress += ", but a sample failed";
        }
        vec![
            Cell::left(&group.name),
            Cell::left(group.verdict).style(style(group.verdict)),
            Cell::right(Total { score: group.score.filter(|_| group.max_score.0 > 0.0), max_score: group.max_score }),
            Cell::left(progress).style(DIM),
        ]
    };
    if graded.groups.is_empty() || graded.tests.is_empty() {
        return String::new();
    }
    let header = [Cell::left("Group"), Cell::left("Verdict"), Cell::right("Points")];
    let mut rows = vec![header.map(|cell| cell.style(BOLD)).into()];
    rows.extend(graded.groups.iter().map(row));
    table::render(&rows)
}

pub(super) fn outcome(graded: &Graded) -> String {
    let style = style(graded.verdict).bold();
    let score = graded.score.map_or("no score".into(), |score| format!("{score}/{} points", graded.max_score));
    format!("{style}{}{style:#} {}: {score}\n", graded.verdict, graded.verdict.meaning())
}

pub(super) fn section(section: &Section) -> String {
    let mut out = format!("{BOLD}{}{BOLD:#}\n", safe::line(&section.title));
    for note in &section.notes {
        for line in safe::log(note).lines() {
            let _ = writeln!(out, "  {line}");
        }
    }
    for quote in &section.quotes {
        let _ = writeln!(out, "  {DIM}{}{DIM:#}", quote.label);
        for line in safe::log(quote.text).lines() {
            let style = match line.as_bytes().first().filter(|_| quote.label == explain::DIFF) {
                Some(b'-') => GREEN,
                Some(b'+') => RED,
                _ => Style::new(),
            };
            let _ = writeln!(out, "    {style}{line}{style:#}");
        }
    }
    out
}
