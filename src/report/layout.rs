//! The parts of styled text that the terminal, feedback and CI formats share.

use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::explain::{self, Section};
use super::safe;
use super::table::{self, left, right};
use crate::results::{Graded, GroupResult, Results, Step, TotalScore, Verdict};
use crate::text::count;
use crate::units::{ByteSize, show_duration};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

pub fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GREEN,
        Verdict::Wa | Verdict::Re | Verdict::Ce => RED,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => YELLOW,
        Verdict::Je | Verdict::Review => AnsiColor::Magenta.on_default().bold(),
        Verdict::Missing | Verdict::Skipped => DIM,
    }
}

/// "6 students: 4 AC, 2 WA".
pub fn counts(results: &Results) -> String {
    let verdicts = results.results.iter().counts_by(|graded| graded.verdict);
    let verdicts = verdicts.iter().sorted().map(|(verdict, n)| format!("{n} {verdict}")).join(", ");
    let students = count(results.students().count(), "student");
    if verdicts.is_empty() { students } else { format!("{students}: {verdicts}") }
}

pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).join("\n")
}

pub fn problem_title(name: &str, id: &str) -> String {
    if name == id { id.into() } else { format!("{name} ({id})") }
}

pub fn unstyled(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

pub fn heading(results: &Results, graded: &Graded) -> String {
    let mut title = graded.problem.clone();
    let mut facts = Vec::from_iter(graded.language.clone());
    if let Some(info) = results.problem(&graded.problem) {
        title = problem_title(&info.name, &info.problem);
        let time = show_duration(Duration::from_millis(info.time_limit_ms));
        facts.push(format!("limits {time} and {}", ByteSize::kib(info.memory_limit_kib)));
    }
    format!("{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}\n", safe::line(&title), safe::line(&facts.join(", ")))
}

pub fn groups(graded: &Graded) -> String {
    let row = |group: &GroupResult| {
        let tests = || graded.tests.iter().filter(|test| test.group == group.name);
        let passed = tests().filter(|test| test.verdict == Verdict::Ac).count();
        let skipped = tests().filter(|test| test.verdict == Verdict::Skipped).count();
        let mut progress = format!("{passed} of {} passed", count(tests().count(), "test"));
        let breaks_rule = graded.broken_rules.iter().any(|rule| rule.group.as_ref() == Some(&group.name));
        if tests().next().is_none() && !breaks_rule {
            progress =
                if group.verdict == Verdict::Ac { "its rules are kept" } else { "it needs all tests to pass" }.into();
        } else if breaks_rule {
            progress = "a rule is broken".into();
        } else if skipped > 0 {
            let failed = tests().count() - passed - skipped;
            progress = format!("{passed} passed, {failed} failed; no need to run the other {skipped}");
        } else if group.verdict.is_failure() && passed == tests().count() {
            progress += ", but a sample failed";
        }
        let points = TotalScore { score: group.score.filter(|_| group.max_score.0 > 0.0), max_score: group.max_score };
        let verdict = left(group.verdict).style(style(group.verdict));
        vec![left(&group.name), verdict, right(points), left(progress).style(DIM)]
    };
    let header = [left("Group"), left("Verdict"), right("Points")];
    table::headed(header, graded.groups.iter().filter(|group| !group.manual && !graded.tests.is_empty()).map(row))
}

/// The way from the tests' score to the final one, and the teacher's comments.
pub fn steps(graded: &Graded) -> String {
    let row = |(at, step): (usize, &Step)| vec![left(&step.what), right(explain::step_points(step, at))];
    let mut rows = graded.steps.iter().enumerate().map(row).collect_vec();
    let last = graded.score.filter(|_| !rows.is_empty());
    rows.extend(last.map(|score| vec![left("Final score").style(BOLD), right(score).style(BOLD)]));
    paragraphs([table::render(rows), explain::comments(graded).as_ref().map(section).unwrap_or_default()])
}

pub fn verdict_line(graded: &Graded) -> String {
    let style = style(graded.verdict).bold();
    let score = match (graded.score, graded.raw_score) {
        (Some(score), _) => format!("{score}/{} points", graded.max_score),
        (None, Some(raw)) => format!("{raw} points from the tests, and the teacher's are still to come"),
        (None, None) => "no score".into(),
    };
    let is_settled = graded.raw_score.is_none() && graded.score.is_some();
    let meaning = if is_settled { "settled by the teacher" } else { graded.verdict.meaning() };
    format!("{style}{}{style:#} {meaning}: {score}\n", graded.verdict)
}

pub fn section(section: &Section) -> String {
    let mut out = format!("{BOLD}{}{BOLD:#}\n", safe::line(&section.title));
    for note in &section.notes {
        out.extend(safe::log(note).lines().map(|line| format!("  {line}\n")));
    }
    for quote in &section.quotes {
        let _ = writeln!(out, "  {DIM}{}{DIM:#}", quote.label);
        for line in safe::log(&quote.text).lines() {
            let style = match line.as_bytes().first().filter(|_| quote.is_diff) {
                Some(b'-') => GREEN,
                Some(b'+') => RED,
                _ => Style::new(),
            };
            let _ = writeln!(out, "    {style}{line}{style:#}");
        }
    }
    out
}
