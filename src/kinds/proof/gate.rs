//! A proof must be the starter, token for token, with only annotations added.
//!
//! Frama-C never sees the student's file. It gets the starter's own tokens and the annotations that passed, on the
//! student's lines, so it cannot find anything in the file that the gate took for a comment.

use super::annotation::{self, Annotation, Names, Refusal};
use crate::language::SourceFile;
use crate::syntax::{Grammar, Token};
use crate::text;

/// A C file with plain line ends.
#[derive(Clone, Debug)]
pub struct CFile {
    pub name: String,
    pub code: String,
}

impl CFile {
    pub fn new(name: &str, code: &str) -> Self {
        Self { name: name.into(), code: code.replace("\r\n", "\n").replace('\r', "\n") }
    }

    pub fn source_file(&self) -> SourceFile {
        SourceFile::new(&self.name, &*self.code)
    }
}

/// C tokens and annotations. A preprocessor line is one token.
fn tokens(file: &CFile) -> Vec<Token<'_>> {
    let mut tokens = Vec::<Token>::new();
    for token in Grammar::C.parse(&file.code).tokens() {
        let is_continued = |last: &&mut Token| {
            let gap = file.code[last.end()..token.at].replace("\\\n", "");
            last.text.starts_with('#') && !token.is_comment && !gap.contains('\n')
        };
        match tokens.last_mut().filter(is_continued) {
            Some(directive) => directive.text = &file.code[directive.at..token.end()],
            None => tokens.push(token),
        }
    }
    tokens.retain(|token| !token.is_comment || Annotation::of(token).is_some());
    tokens
}

fn is_same(a: &Token, b: &Token) -> bool {
    match (Annotation::of(a), Annotation::of(b)) {
        (Some(a), Some(b)) => a.words().eq(b.words()),
        _ if a.text.starts_with('#') && b.text.starts_with('#') => {
            let words = |text| annotation::words(text, 1).into_iter().map(|word| word.text);
            words(a.text).eq(words(b.text))
        }
        _ => a.text == b.text,
    }
}

fn changed(expected: Option<&Token>, found: Option<&Token>, file: &CFile) -> Refusal {
    let show = |token: Option<&Token>| match token {
        Some(token) => format!("`{}`", text::excerpt(token.text.as_bytes(), 1, 40).replace('\n', "")),
        None => "the end of the file".into(),
    };
    let why =
        format!("the code and the contract must stay as given: expected {}, found {}", show(expected), show(found));
    Refusal { line: found.map_or(file.code.lines().count().max(1), |token| token.line), why }
}

pub fn unchanged(given: &CFile, returned: &CFile) -> Result<(), Refusal> {
    let (expected, found) = (tokens(given), tokens(returned));
    let same = expected.iter().zip(&found).take_while(|(a, b)| is_same(a, b)).count();
    match (expected.get(same), found.get(same)) {
        (None, None) => Ok(()),
        (expected, found) => Err(changed(expected, found, returned)),
    }
}

/// The file for Frama-C. `given` is the starter, and then its headers.
pub fn check(given: &[CFile], attempt: &CFile) -> Result<String, Refusal> {
    let (expected, found) = (tokens(&given[0]), tokens(attempt));
    let mut names = Names::default();
    names.taken.extend(taken_names(given));
    let (mut output, mut next, mut brackets) = (LineKeeper::default(), 0, 0);
    for token in &found {
        if let Some(own) = expected.get(next).filter(|own| is_same(own, token)) {
            output.write(token.line, own.text, next > 0 && expected[next - 1].end() == own.at);
            brackets += i32::from(matches!(own.text, "(" | "[")) - i32::from(matches!(own.text, ")" | "]"));
            next += 1;
            continue;
        }
        let annotation = Annotation::of(token).ok_or_else(|| changed(expected.get(next), Some(token), attempt))?;
        let text = annotation.check(&mut names)?;
        if let Some(why) = misplaced(&expected, next, brackets) {
            return Err(Refusal { line: token.line, why: why.into() });
        }
        output.write(token.line, &text, false);
    }
    if next < expected.len() {
        return Err(changed(expected.get(next), None, attempt));
    }
    names.check_order()?;
    Ok(output.code + "\n")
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
fn taken_names(given: &[CFile]) -> impl Iterator<Item = &str> {
    let tokens = given.iter().flat_map(tokens);
    tokens.flat_map(|token| token.text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '\\'))
}

pub fn includes(file: &CFile) -> impl Iterator<Item = &str> {
    let included =
        tokens(file).into_iter().filter_map(|token| token.text.strip_prefix('#')?.trim().strip_prefix("include"));
    included.filter_map(|name| name.trim().strip_prefix('"')?.strip_suffix('"'))
}

/// Each function of the starter that has `ensures` clauses, and how many.
pub fn contracts(given: &[CFile]) -> Vec<(&str, usize)> {
    let starter = tokens(&given[0]);
    let is_defined = |name: &str| {
        let headings = starter.split_inclusive(|token| matches!(token.text, ";" | "{" | "}"));
        headings.filter(|it| it[it.len() - 1].text == "{").any(|heading| function_of(heading) == Some(name))
    };
    let mut contracts = Vec::new();
    for tokens in given.iter().map(tokens) {
        for (at, token) in tokens.iter().enumerate() {
            let ensures = Annotation::of(token).map_or(0, |it| it.words().filter(|word| *word == "ensures").count());
            let function = function_of(&tokens[at..]).filter(|name| ensures > 0 && is_defined(name));
            contracts.extend(function.map(|name| (name, ensures)));
        }
    }
    contracts
}

fn function_of<'a>(heading: &[Token<'a>]) -> Option<&'a str> {
    heading.windows(2).find(|pair| pair[1].text == "(").map(|pair| pair[0].text)
}

/// A file being written with each token on a chosen line.
#[derive(Default)]
struct LineKeeper {
    code: String,
    ended_lines: usize,
    /// The last token runs to the end of its line.
    must_break: bool,
}

impl LineKeeper {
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
