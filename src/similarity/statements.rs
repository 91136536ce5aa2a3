//! Code as statements, without what is easy to change: comments, layout, and the names that the student chose.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::language::paths::extension;
use crate::results::CodeFile;
use crate::syntax::{Grammar, Syntax, Token};

/// What stands for each name that the student chose.
const OWN_NAME: &str = "";

pub struct Statement {
    /// Its place among the student's files.
    pub file: usize,
    /// The first and the last, from 1.
    pub lines: [usize; 2],
    /// The hash of each.
    pub tokens: Vec<u64>,
    /// Of all of them.
    pub hash: u64,
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A file in a language without a grammar has a statement for each line, and keeps its names.
pub fn read(code: &[CodeFile]) -> Vec<Statement> {
    let parsed: Vec<_> =
        code.iter().map(|it| Some(Grammar::of_extension(extension(&it.name))?.parse(&it.text))).collect();
    let usages: Vec<_> = parsed.iter().flatten().map(Syntax::usage).collect();
    let names: HashSet<_> = usages.iter().flat_map(|usage| usage.own_names()).collect();
    let members: HashSet<_> = usages.iter().flat_map(|usage| usage.members()).collect();
    let mut statements = Vec::new();
    for (file, syntax) in parsed.iter().enumerate() {
        let tokens = syntax.as_ref().map_or_else(|| words(&code[file].text), Syntax::code_tokens);
        let ends_with_line = syntax.as_ref().is_none_or(|syntax| syntax.grammar == Grammar::Python);
        for tokens in split(&tokens, ends_with_line) {
            let plain = |(at, token): (usize, &Token)| {
                let is_member = at > 0 && [".", "->"].contains(&tokens[at - 1].text);
                let is_own = if is_member { &members } else { &names }.contains(token.text);
                hash(if is_own { OWN_NAME } else { token.text.trim_matches(['"', '\'']) })
            };
            let lines = [tokens[0].line, tokens[tokens.len() - 1].line];
            let tokens: Vec<_> = tokens.iter().enumerate().map(plain).collect();
            statements.push(Statement { file, lines, hash: hash(&tokens), tokens });
        }
    }
    statements
}

fn words(text: &str) -> Vec<Token<'_>> {
    let of_line = |(at, line)| {
        str::split_whitespace(line).map(move |text| Token { text, at: 0, line: at + 1, is_comment: false })
    };
    text.lines().enumerate().flat_map(of_line).collect()
}

/// None is empty.
fn split<'t, 'a>(tokens: &'t [Token<'a>], ends_with_line: bool) -> Vec<&'t [Token<'a>]> {
    let mut statements = Vec::new();
    let (mut start, mut depth) = (0, 0_usize);
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_separator = token.text == ";" || !ends_with_line && ["{", "}"].contains(&token.text);
        let is_by_line = ends_with_line && depth == 0 || tokens[start].text.starts_with('#');
        if is_separator || tokens.get(at + 1).is_none_or(|next| is_by_line && next.line > token.line) {
            statements.push(&tokens[start..at + usize::from(!is_separator)]);
            start = at + 1;
        }
    }
    statements.retain(|tokens| !tokens.is_empty());
    statements
}
