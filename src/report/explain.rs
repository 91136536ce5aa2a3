//! Why a submission failed, in parts that every format lays out in its own way.

use serde::Serialize;

use crate::results::{Example, Graded, TestResult, Verdict};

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
    pub text: &'a str,
}

pub const DIFF: &str = "Difference (- answer, + output)";

impl<'a> Section<'a> {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    fn note(mut self, note: &'a str) -> Self {
        self.notes.extend(Some(note).filter(|note| !note.is_empty() && !self.notes.contains(note)));
        self
    }

    fn quote(mut self, label: &'static str, text: &'a str) -> Self {
        self.quotes.extend(Some(Quote { label, text }).filter(|_| !text.is_empty()));
        self
    }
}

/// Repairs, compiler messages, the first failure that may be shown, and the small failing example.
pub fn sections(graded: &Graded) -> Vec<Section<'_>> {
    let repairs = Section { notes: graded.repairs.iter().map(String::as_str).collect(), ..Section::new("Repairs") };
    let message = graded.message.as_deref().map(|message| match graded.verdict {
        Verdict::Ce => Section::new("The submission does not compile").quote("Compiler messages", message),
        _ => Section::new("Not graded").note(message).quote("Its messages", checker_said(graded)),
    });
    let shown = graded.tests.iter().find(|test| test.verdict.is_failure() && test.detail.is_some());
    let failure = shown.or(graded.first_failure()).map(failure);
    let repairs = Some(repairs).filter(|section| !section.notes.is_empty());
    [repairs, message, failure, graded.example.as_ref().map(example)].into_iter().flatten().collect()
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
    let section = section.note(if repeats_title { "" } else { reason }).note(&detail.message).note(&detail.hint);
    let section = Section { hint: &detail.hint, ..section }.quote("Input", &detail.input);
    match detail.diff.as_str() {
        "" => section.quote("Answer", &detail.answer).quote("Output", &detail.output),
        diff => section.quote(DIFF, diff),
    }
    .quote("Standard error", &detail.stderr)
}

pub fn example(example: &Example) -> Section<'_> {
    Section::new(format!("A small input that fails: {}", example.verdict.meaning()))
        .note(&example.message)
        .quote("Input", &example.input)
        .quote("Answer", &example.answer)
        .quote("Output", &example.output)
}
