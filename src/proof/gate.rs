//! A proof must be the starter, token for token, with only annotations added.
//!
//! Frama-C never sees the student's file. It gets the starter's own tokens and the annotations that passed, on the
//! student's lines, so it cannot find anything in the file that the gate took for a comment.

use std::collections::BTreeSet;

use super::annotation::{Annotation, Names};
use super::{Proof, Text};
use crate::language::{Syntax, Token};
use crate::text;

pub struct Refusal {
    pub line: usize,
    pub why: String,
}

impl Refusal {
    pub fn in_file(&self, name: &str) -> String {
        format!("{name}, line {}: {}", self.line, self.why)
    }
}

/// C tokens and annotations.
fn tokens(file: &Text) -> Vec<Token<'_>> {
    let mut tokens = Syntax::C.tokens(&file.code);
    tokens.retain(|token| !token.is_comment || Annotation::of(token).is_some());
    tokens
}

fn is_same(a: &Token, b: &Token) -> bool {
    match (Annotation::of(a), Annotation::of(b)) {
        (Some(a), Some(b)) => a.words().eq(b.words()),
        _ if a.text.starts_with('#') && b.text.starts_with('#') => {
            let words = |token: &Token| -> Vec<String> {
                Syntax::C.code_tokens(&token.text[1..]).iter().map(|word| word.text.into()).collect()
            };
            words(a) == words(b)
        }
        _ => a.text == b.text,
    }
}

fn changed(expected: Option<&Token>, found: Option<&Token>, file: &Text) -> Refusal {
    let show = |token: Option<&Token>| match token {
        Some(token) => format!("`{}`", text::excerpt(token.text.as_bytes(), 1, 40).replace('\n', "")),
        None => "the end of the file".into(),
    };
    let why =
        format!("the code and the contract must stay as given: expected {}, found {}", show(expected), show(found));
    Refusal { line: found.map_or(file.code.lines().count().max(1), |token| token.line), why }
}

pub fn unchanged(given: &Text, returned: &Text) -> Result<(), Refusal> {
    let (expected, found) = (tokens(given), tokens(returned));
    let same = expected.iter().zip(&found).take_while(|(a, b)| is_same(a, b)).count();
    if same == expected.len().max(found.len()) {
        Ok(())
    } else {
        Err(changed(expected.get(same), found.get(same), returned))
    }
}

/// The file for Frama-C.
pub fn check(proof: &Proof, attempt: &Text) -> Result<String, Refusal> {
    let (expected, found) = (tokens(&proof.starter), tokens(attempt));
    let mut names = Names::new(taken_names(proof));
    let (mut page, mut next, mut brackets) = (Page::default(), 0, 0);
    for token in &found {
        if let Some(own) = expected.get(next).filter(|own| is_same(own, token)) {
            page.write(token.line, own.text, next > 0 && expected[next - 1].end() == own.at);
            brackets += i32::from(matches!(own.text, "(" | "[")) - i32::from(matches!(own.text, ")" | "]"));
            next += 1;
            continue;
        }
        let annotation = Annotation::of(token).ok_or_else(|| changed(expected.get(next), Some(token), attempt))?;
        let text = annotation.check(&mut names)?;
        if let Some(why) = misplaced(&expected, next, brackets) {
            return Err(Refusal { line: token.line, why: why.into() });
        }
        page.write(token.line, &text, false);
    }
    if next < expected.len() {
        return Err(changed(expected.get(next), None, attempt));
    }
    names.check_order()?;
    Ok(page.code + "\n")
}

/// Why no annotation may stand before the starter's token `next`.
fn misplaced(starter: &[Token], next: usize, brackets: i32) -> Option<&'static str> {
    if starter[next..].iter().any(|token| token.text.starts_with('#') && token.text.contains("include")) {
        return Some("no annotation may come before an `#include`");
    }
    let is_between = next.checked_sub(1).map(|before| &starter[before]).is_none_or(|before| {
        before.is_comment
            || before.text.starts_with('#')
            || [";", "{", "}", ")", ":", "else", "do"].contains(&before.text)
    });
    (brackets > 0 || !is_between).then_some("an annotation stands between statements, not inside one")
}

/// Every word of the starter and its headers. ACSL's own, such as `\max`, keep their backslash.
fn taken_names(proof: &Proof) -> BTreeSet<&str> {
    let tokens = proof.fixed().flat_map(tokens);
    tokens.flat_map(|token| token.text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '\\')).collect()
}

pub fn includes(file: &Text) -> impl Iterator<Item = &str> {
    let included =
        tokens(file).into_iter().filter_map(|token| token.text.strip_prefix('#')?.trim().strip_prefix("include"));
    included.filter_map(|name| name.trim().strip_prefix('"')?.strip_suffix('"'))
}

pub fn contracts(proof: &Proof) -> Vec<(&str, usize)> {
    let starter = tokens(&proof.starter);
    let is_defined = |name: &str| {
        let headings = starter.split_inclusive(|token| matches!(token.text, ";" | "{" | "}"));
        headings.filter(|it| it[it.len() - 1].text == "{").any(|heading| function_of(heading) == Some(name))
    };
    let mut contracts = Vec::new();
    for tokens in proof.fixed().map(tokens) {
        for (at, token) in tokens.iter().enumerate() {
            let ensures = Annotation::of(token).map_or(0, |it| it.words().filter(|word| *word == "ensures").count());
            contracts
                .extend(function_of(&tokens[at..]).filter(|it| ensures > 0 && is_defined(it)).map(|it| (it, ensures)));
        }
    }
    contracts
}

fn function_of<'a>(heading: &[Token<'a>]) -> Option<&'a str> {
    heading.windows(2).find(|pair| pair[1].text == "(").map(|pair| pair[0].text)
}

/// A file being written with each token on a chosen line.
#[derive(Default)]
struct Page {
    code: String,
    ended_lines: usize,
    /// The last token runs to the end of its line.
    must_break: bool,
}

impl Page {
    fn write(&mut self, line: usize, text: &str, is_joined: bool) {
        let needs_line = self.must_break || text.starts_with('#') && !self.code.is_empty();
        let breaks = (line - 1).saturating_sub(self.ended_lines).max(needs_line.into());
        // The halves of `1.5` are two tokens, and must stay together.
        let gap = if is_joined && !needs_line { String::new() } else { "\n".repeat(breaks) + " " };
        self.ended_lines += gap.matches('\n').count() + text.matches('\n').count();
        self.code.extend([&gap, text]);
        self.must_break = text.starts_with('#') || text.starts_with("//");
    }
}
