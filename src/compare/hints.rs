//! How a wrong output relates to its answer. A hint states what is so, and guesses at no cause.

use anyhow::Result;

use super::tokens::{self, words};
use crate::data::Data;
use crate::test::{Compare, Tokens};

/// Slips show on small tests too, so large ones are not searched.
const LARGEST: u64 = 1 << 20;

pub fn usual_slip(how: &Compare, answer: &Data, output: &Data) -> Result<&'static str> {
    if answer.size()? > LARGEST || output.size()? > LARGEST {
        return Ok("");
    }
    let rules = how.as_tokens();
    let (answer, output) = (answer.bytes()?, output.bytes()?);
    let (expected, got) = (words(&answer), words(&output));
    let alike = |rules, a: &[&[u8]], b: &[&[u8]]| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| tokens::matches(&rules, a, b))
    };
    let (extra, shared) = (got.len().saturating_sub(expected.len()), got.len().min(expected.len()));
    let ends_right = || {
        let ([first, rest @ ..], [joined, others @ ..]) = (&expected[..], &got[extra..]) else { return false };
        // A prompt with no line feed joins the first token.
        let (prompt, end) = joined.split_at(joined.len().saturating_sub(first.len()));
        let is_prompt = prompt.last().is_none_or(|byte| b":?>=".contains(byte));
        let has_words =
            got[..extra].iter().copied().flatten().chain(prompt).any(|byte| !b"-.0123456789".contains(byte));
        is_prompt && has_words && tokens::matches(&rules, first, end) && alike(rules, rest, others)
    };
    Ok(if got.is_empty() && !expected.is_empty() {
        "The program printed nothing on this input."
    } else if alike(rules, &expected, &got) {
        "Only the spaces or line ends differ, and in this problem they count."
    } else if alike(Tokens { ignore_case: true, ..rules }, &expected, &got) {
        "Only the letter case differs."
    } else if ends_right() && !alike(rules, &expected[..shared], &got[..shared]) {
        "The output ends with the answer, but has a prompt or other text before it."
    } else if !alike(rules, &expected[..shared], &got[..shared]) {
        ""
    } else if extra > 0 {
        "The output starts with the answer, but more follows it."
    } else {
        "The output is right as far as it goes, but the rest is missing."
    })
}
