//! Why a submission failed, in parts that every format lays out in its own way.

use std::borrow::Cow;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::results::{Example, Graded, Step, TestResult, Verdict};

#[derive(Debug, Default, Serialize)]
pub struct Section<'a> {
    pub title: String,
    /// Sentences.
    pub notes: Vec<&'a str>,
    /// The note that names a usual slip, if one does.
    pub hint: &'a str,
    pub quotes: Vec<Quote<'a>>,
}

/// Text to show as it is, under a label.
#[derive(Debug, Serialize)]
pub struct Quote<'a> {
    pub label: &'static str,
    pub text: Cow<'a, str>,
    pub is_diff: bool,
}

impl<'a> Section<'a> {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    fn list(title: &str, items: &'a [String]) -> Option<Self> {
        (!items.is_empty()).then(|| Self { notes: items.iter().map(String::as_str).collect(), ..Self::new(title) })
    }

    fn note(mut self, note: &'a str) -> Self {
        if !note.is_empty() && !self.notes.contains(&note) {
            self.notes.push(note);
        }
        self
    }

    fn quote(mut self, label: &'static str, text: &'a str) -> Self {
        if !text.is_empty() {
            self.quotes.push(Quote { label, text: text.into(), is_diff: false });
        }
        self
    }
}

/// The files, repairs, compiler messages, broken rules, the failures that may be shown, and the small failing example.
pub fn sections(graded: &Graded) -> Vec<Section<'_>> {
    let files = Section::list("Files judged", &graded.files);
    let repairs = Section::list("Repairs", &graded.repairs);
    let message =
        graded.message.as_deref().filter(|_| !graded.is_refused_by_rules()).map(|message| match graded.verdict {
            Verdict::Ce => Section::new("The submission does not compile").quote("Compiler messages", message),
            Verdict::Review => {
                let (cause, messages) = split_review(message);
                let title =
                    if graded.needs_a_look() { "No score until a person has looked" } else { "A person has looked" };
                Section::new(title)
                    .note(cause)
                    .note(graded.fallback.as_deref().unwrap_or_default())
                    .quote("Messages", messages)
            }
            _ => Section::new("Not graded").note(message).quote("Its messages", checker_said(graded)),
        });
    [files, repairs, message]
        .into_iter()
        .flatten()
        .chain(broken_rules(graded))
        .chain(failures(graded))
        .chain(graded.example.as_ref().map(example))
        .chain(diagnosis(graded))
        .collect()
}

/// A failure of each group, one that may be quoted if there is one, and then the names of its other failed tests.
fn failures(graded: &Graded) -> Vec<Section<'_>> {
    let mut sections = unit_failures(graded);
    let failed = graded.tests.iter().filter(|test| test.verdict.is_failure() && !test.is_public_unit_test());
    let mut by_group = IndexMap::<_, Vec<_>>::new();
    failed.for_each(|test| by_group.entry(&test.group).or_default().push(test));
    for (group, mut tests) in by_group {
        let first = tests.remove(tests.iter().position(|test| test.detail.is_some()).unwrap_or(0));
        let mut section = failure(first);
        if graded.groups.len() > 1 && graded.groups.iter().any(|it| it.name == *group) {
            section.title += &format!(", in the group {group}");
        }
        let others = tests.iter().map(|test| format!("{} ({})", test.name, test.verdict.meaning())).join("\n");
        section.quotes.extend((!others.is_empty()).then(|| Quote {
            label: "Also failed",
            text: others.into(),
            is_diff: false,
        }));
        sections.push(section);
    }
    sections
}

fn diagnosis(graded: &Graded) -> Option<Section<'_>> {
    let section = Section::new("This may help to find the fault")
        .note(&graded.finding)
        .quote("Compiler warnings", &graded.warnings);
    (!graded.finding.is_empty() || !graded.warnings.is_empty()).then_some(section)
}

pub fn comments(graded: &Graded) -> Option<Section<'_>> {
    Section::list("From the teacher", &graded.comments)
}

/// Each step after the first has its sign.
pub fn step_points(step: &Step, at: usize) -> String {
    match step.change {
        Some(change) if at > 0 && change.0 > 0.0 => format!("+{change}"),
        Some(change) => change.to_string(),
        None => "not yet".into(),
    }
}

/// Every public unit test that fails. What several have in common, such as a failed import, is quoted once.
fn unit_failures(graded: &Graded) -> Vec<Section<'_>> {
    let failed = graded.tests.iter().filter(|test| test.is_public_unit_test()).collect::<Vec<_>>();
    let mut sections = Vec::new();
    for (at, test) in failed.iter().enumerate() {
        let mut section = failure(test);
        if at > 0 && failed[at - 1].detail == test.detail && !section.quotes.is_empty() {
            section.quotes.clear();
            section.notes = vec!["It fails in the same way."];
        }
        sections.push(section);
    }
    sections
}

/// A section for the whole problem's, or for each group's.
pub fn broken_rules(graded: &Graded) -> impl Iterator<Item = Section<'_>> {
    graded.broken_rules.chunk_by(|a, b| a.group == b.group).map(|rules| {
        let title = match &rules[0].group {
            Some(group) => format!("The group {group} earns nothing, since a rule is broken"),
            None => "The submission breaks a rule".into(),
        };
        rules.iter().fold(Section::new(title), |section, rule| section.note(&rule.reason))
    })
}

/// A REVIEW's message is stored as its cause and then, from the second line on, a compiler's messages.
fn split_review(message: &str) -> (&str, &str) {
    let (cause, messages) = message.split_once('\n').unwrap_or((message, ""));
    (cause.trim_end_matches(':'), messages)
}

/// Why there is no score.
pub fn cause(graded: &Graded) -> &str {
    let message = graded.message.as_deref().unwrap_or_default();
    match graded.verdict {
        Verdict::Ce => "",
        Verdict::Review => split_review(message).0,
        _ => message,
    }
}

/// What a CI format says of a submission that ran no tests or has no score. A JE's cause is for staff.
pub fn cause_for_students(graded: &Graded) -> &str {
    graded.message.as_deref().filter(|_| graded.verdict != Verdict::Je).unwrap_or(graded.verdict.meaning())
}

/// What a checker that failed had to say, if its test may be shown.
fn checker_said(graded: &Graded) -> &str {
    let details = graded.tests.iter().filter(|test| test.verdict == Verdict::Je).find_map(|test| test.detail.as_ref());
    details.map_or("", |detail| &detail.message)
}

pub fn failure(test: &TestResult) -> Section<'_> {
    let kind = if test.hidden { "Hidden test" } else { "Test" };
    let section = Section::new(format!("{kind} {}: {}", test.name, test.verdict.meaning()));
    let reason = test.reason.as_deref().unwrap_or_default();
    let Some(detail) = &test.detail else { return section.note(reason) };
    let repeats_title = test.verdict == Verdict::Wa && !detail.message.is_empty();
    // A traceback is quoted below, with its last frame.
    let is_quoted = detail.message.starts_with("  File ") && detail.stderr.contains(&detail.message);
    let message = if is_quoted { detail.message.lines().last().unwrap_or_default() } else { &detail.message };
    let section = section.note(if repeats_title { "" } else { reason }).note(message).note(&detail.hint);
    let section = Section { hint: &detail.hint, ..section }.quote("Command", &detail.command);
    let section = section.quote("Failure", &detail.assertion);
    let mut section = section.quote("Files", &detail.files).quote("Input", &detail.input);
    match detail.diff.as_str() {
        "" => section = section.quote("Answer", &detail.answer).quote("Output", &detail.output),
        text => section.quotes.push(Quote {
            label: "Difference (- answer, + output)",
            text: spaced(text).into(),
            is_diff: true,
        }),
    }
    section.quote("Standard error", &detail.stderr)
}

/// With a space after each line's mark, so that a negative number does not read as `--8`.
fn spaced(diff: &str) -> String {
    diff.lines()
        .map(|line| line.split_at_checked(1).map_or("\n".into(), |(mark, text)| format!("{mark} {text}\n")))
        .collect()
}

pub fn example(example: &Example) -> Section<'_> {
    Section::new(format!("A small input that fails: {}", example.verdict.meaning()))
        .note(&example.message)
        .quote("Command", &example.command)
        .quote("Files", &example.files)
        .quote("Input", &example.input)
        .quote("Answer", &example.answer)
        .quote("Output", &example.output)
}
