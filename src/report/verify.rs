//! What `verify` prints.

use std::time::Duration;

use anstyle::Style;

use super::layout::{BOLD, DIM, GREEN, RED, YELLOW, paragraphs, problem_title};
use super::safe;
use super::table::{self, left, right};
use crate::text::count;
use crate::units::show_duration;
use crate::verify::{GroupCoverage, Margin, SolutionCheck, Strength, Verification};

pub fn verification(found: &Verification) -> String {
    paragraphs([
        format!("{BOLD}{}{BOLD:#}\n", safe::line(&problem_title(&found.name, &found.problem))),
        groups(&found.groups),
        solutions(&found.solutions),
        found.time.as_ref().map(time).unwrap_or_default(),
        found.strength.as_ref().map(strength).unwrap_or_default(),
        remarks("Not run", YELLOW, &found.not_run) + &remarks("Warning", YELLOW, &found.warnings),
        faults(&found.faults, found.not_run.len()),
    ])
}

fn groups(groups: &[GroupCoverage]) -> String {
    let row = |group: &GroupCoverage| {
        let answer = group.most_common_answer.as_ref().map(|answer| format!(" (`{answer}`)")).unwrap_or_default();
        let share = 100 * group.most_common / group.tests;
        let missed =
            group.bounds.iter().filter(|bound| !bound.reached).map(|it| format!("{} = {}", it.variable, it.value));
        let bounds = match (group.bounds.len(), missed.collect::<Vec<_>>()) {
            (0, _) => left("no `input` to check").style(DIM),
            (all, missed) if missed.is_empty() => left(format!("all {all}")),
            (all, missed) => left(format!("{} of {all}; not {}", all - missed.len(), missed.join(", "))).style(YELLOW),
        };
        let answers = format!("{} different; the commonest{answer} is {share}%", group.distinct_answers);
        vec![left(&group.name), right(group.tests), left(answers), bounds]
    };
    table::headed(["Group", "Tests", "Answers", "Bounds reached"].map(left), groups.iter().map(row))
}

fn solutions(solutions: &[SolutionCheck]) -> String {
    let row = |it: &SolutionCheck| {
        let score = it.score.map(|score| format!(" {score}")).unwrap_or_default();
        let missed = it.expected.first().filter(|_| !it.holds && !it.expected.contains(&it.verdict));
        vec![
            left(&it.name),
            left(format!("{}{score}", it.verdict)).style(if it.holds { GREEN } else { RED }),
            left(it.test.as_deref().unwrap_or_default()).style(DIM),
            left(missed.map(|verdict| format!("expected {verdict}")).unwrap_or_default()),
        ]
    };
    table::headed(["Known solution", "Verdict", "First failure"].map(left), solutions.iter().map(row))
}

fn time(margin: &Margin) -> String {
    let show = |ms: f64| show_duration(Duration::from_secs_f64(ms / 1e3));
    format!(
        "{BOLD}Time{BOLD:#}  The slowest right program, {}, needs {}: {:.0}% of the limit of {}. Suggested limit: {}.\n",
        safe::line(&margin.slowest),
        show(margin.slowest_ms),
        100.0 * margin.slowest_ms / margin.limit_ms as f64,
        show(margin.limit_ms as f64),
        show(margin.suggested_ms as f64),
    )
}

fn strength(Strength { mutants, killed, survivors }: &Strength) -> String {
    let share = 100 * killed / mutants.max(&1);
    let mutants = count(*mutants, "mutant");
    let mut out =
        format!("{BOLD}Strength{BOLD:#}  The tests kill {killed} of {mutants} of the reference ({share}%).\n");
    for survivor in survivors {
        let change = diff(&survivor.before, &survivor.after);
        out += &format!("  {DIM}{}:{}{DIM:#}  {change}\n", safe::line(&survivor.file), survivor.line);
    }
    if !survivors.is_empty() {
        out += "  A survivor may be equivalent. `judge gen --harden` looks for tests that kill the others.\n";
    }
    out
}

/// One line, with the change marked as `git diff --word-diff` does.
fn diff(before: &str, after: &str) -> String {
    let words = |line| -> Vec<&[u8]> {
        let class = |byte: &u8| (byte.is_ascii_alphanumeric() || !byte.is_ascii(), b"<>=!+-*/%&|^.".contains(byte));
        str::as_bytes(line).chunk_by(|a, b| class(a) == class(b) && class(a) != (false, false)).collect()
    };
    let (old, new) = (words(before), words(after));
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let text = |words: &[&[u8]]| String::from_utf8_lossy(&words.concat()).into_owned();
    let marked = |words: &[&[u8]], open, close| {
        if words.is_empty() { String::new() } else { format!("{open}{}{close}", text(words)) }
    };
    let removed = marked(&old[start..old.len() - end], "[-", "-]");
    let added = marked(&new[start..new.len() - end], "{+", "+}");
    safe::line(&[text(&old[..start]), removed, added, text(&old[old.len() - end..])].concat())
}

fn remarks(kind: &str, style: Style, remarks: &[String]) -> String {
    let style = style.bold();
    remarks.iter().map(|remark| format!("{style}{kind}:{style:#} {}\n", safe::log(remark).trim_end())).collect()
}

fn faults(faults: &[String], not_run: usize) -> String {
    let good = GREEN.bold();
    if faults.is_empty() {
        let but = if not_run > 0 { format!(" in what was run; {not_run} not run") } else { String::new() };
        return format!("{good}No faults{but}.{good:#}\n");
    }
    remarks("Fault", RED, faults)
}
