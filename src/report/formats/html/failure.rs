//! Which submissions fail in the same way, and how to say that way in a line.

use itertools::Itertools;
use serde::Serialize;

use crate::results::{Graded, Verdict};
use crate::store::Key;
use crate::text;

#[derive(Serialize)]
pub struct Failure {
    key: String,
    label: String,
}

/// `None` if it has no fault of its own.
pub fn of(graded: &Graded) -> Option<Failure> {
    let example = graded.example.as_ref().map(|example| (&example.input, &example.output));
    let label = match graded.tests.iter().any(|test| test.verdict.is_failure()) {
        _ if !graded.verdict.is_failure() => return None,
        true => of_tests(graded)?,
        false if graded.broken_rules.is_empty() => compile_error(graded.message.as_deref().unwrap_or_default()),
        false => "breaks a rule".into(),
    };
    let key = Key::new("failure").settings(&(graded.verdict, &graded.behaviour, example, &label));
    Some(Failure { key: key.finish().short()[..12].into(), label })
}

/// In words that do not depend on the student's file or line.
fn compile_error(messages: &str) -> String {
    let error = messages.lines().find_map(|line| line.split_once("rror").and_then(|(_, rest)| rest.split_once(": ")));
    error.map_or("does not compile".into(), |(_, what)| short(what))
}

fn of_tests(graded: &Graded) -> Option<String> {
    let failed = || graded.tests.iter().filter(|test| test.verdict.is_failure());
    let test = failed().find(|test| test.detail.is_some()).or(failed().next())?;
    let quoted = test.detail.as_ref().map(|it| (test.verdict, &it.command, &it.input, &it.output, &it.answer));
    let example = graded.example.as_ref().map(|it| (it.verdict, &it.command, &it.input, &it.output, &it.answer));
    let what = test.public_reason.as_deref().unwrap_or(test.verdict.meaning());
    Some(match example.or(quoted).filter(|(_, command, input, ..)| !command.is_empty() || !input.is_empty()) {
        Some((Verdict::Wa, .., output, answer)) if output.is_empty() && answer.is_empty() => {
            let message =
                graded.example.as_ref().map(|it| &it.message).or(test.detail.as_ref().map(|it| &it.message))?;
            text::excerpt(message.lines().next()?.as_bytes(), 1, 160)
        }
        Some((Verdict::Wa, command, input, output, answer)) => {
            let (output, answer) = from_difference(output, answer);
            format!("{} gives {}, not {}", quote(&format!("{command} {input}")), quote(&output), quote(&answer))
        }
        Some((_, command, input, ..)) => format!("{what}, on {}", quote(&format!("{command} {input}"))),
        None => format!("{what}, on {}", short(&failed().map(|test| &test.name).join(", "))),
    })
}

/// Without the words that both start with, but for the last few.
fn from_difference(output: &str, answer: &str) -> (String, String) {
    let same = output.split_whitespace().zip(answer.split_whitespace()).take_while(|(a, b)| a == b).count();
    let dropped = same.saturating_sub(2);
    let rest =
        |text: &str| (dropped > 0).then_some("…").into_iter().chain(text.split_whitespace().skip(dropped)).join(" ");
    (rest(output), rest(answer))
}

fn quote(text: &str) -> String {
    if text.trim().is_empty() { "nothing".into() } else { format!("“{}”", short(text)) }
}

fn short(text: &str) -> String {
    text::excerpt(text.split_whitespace().join(" ").as_bytes(), 1, 60)
}
