//! Where a student has defined the function. A wrong guess here only ever ends in a compile error.

use anyhow::Result;

use super::Dialect;
use crate::language::{Source, Token};

/// The class that LeetCode puts its functions in.
pub const SOLUTION: &str = "Solution";

pub struct Site {
    pub file: String,
    /// That file's text.
    pub code: String,
    /// The spelling that the student chose.
    pub name: String,
    /// Whether it is more than a mention.
    pub is_defined: bool,
    /// The class that it is a method of.
    pub owner: Option<String>,
    /// Whether it is called on an object.
    pub is_on_object: bool,
    /// The line of a `{` in that file that is never closed.
    pub unclosed_line: Option<usize>,
}

/// A name with parameters and a body, outside any function.
struct Definition<'a> {
    name: &'a str,
    owner: Option<&'a str>,
    is_on_object: bool,
}

impl Site {
    /// The site, or else the names of the functions that there are.
    pub fn find(source: &Source, dialect: Dialect, names: &[String]) -> Result<Result<Self, Vec<String>>> {
        let (mut best, mut others) = (None::<(_, Self)>, Vec::new());
        for file in source.code() {
            let code = file.text()?;
            let tokens = dialect.syntax().code_tokens(&code);
            let (defined, unclosed_line) = definitions(&tokens, dialect);
            others.extend(defined.iter().map(|definition| definition.name.to_string()));
            // It may be made by a macro or an assignment, so a mere mention will do if there is nothing better.
            let mentions = names.iter().filter(|name| tokens.iter().any(|token| token.text == *name));
            let mentions = mentions.map(|name| (false, Definition { name, owner: None, is_on_object: false }));
            for (is_defined, Definition { name, owner, is_on_object }) in
                defined.into_iter().map(|definition| (true, definition)).chain(mentions)
            {
                let Some(spelling) = names.iter().position(|known| known == name) else { continue };
                let rank = (!is_defined, owner != Some(SOLUTION), owner.is_some(), spelling);
                if best.as_ref().is_none_or(|(best, _)| rank < *best) {
                    let (file, name, owner) = (file.name.clone(), name.into(), owner.map(String::from));
                    let code = code.clone();
                    best = Some((rank, Self { file, code, name, is_defined, owner, is_on_object, unclosed_line }));
                }
            }
        }
        Ok(best.map(|(_, site)| site).ok_or(others))
    }
}

fn definitions<'a>(tokens: &[Token<'a>], dialect: Dialect) -> (Vec<Definition<'a>>, Option<usize>) {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let mut found = Vec::new();
    // The line of each open brace, and its class if it is a class's.
    let mut open: Vec<(usize, Option<&str>)> = Vec::new();
    let (mut class, mut is_static, mut is_before_heading) = (None, false, true);
    for (at, token) in tokens.iter().enumerate() {
        let before = |back: usize| at.checked_sub(back).map_or("", text);
        match token.text {
            "class" | "struct" | "impl" if is_before_heading => class = Some(text(at + 1)),
            "static" => is_static = true,
            "{" => open.push((token.line, class.filter(|_| is_before_heading))),
            "}" => drop(open.pop()),
            name if token.is_word() => {
                let is_defined = match dialect {
                    Dialect::Python => before(1) == "def",
                    Dialect::Rust => before(1) == "fn",
                    _ => text(at + 1) == "(" && before(1) != "@" && has_body(&tokens[at + 1..]),
                };
                is_before_heading &= !is_defined;
                let owner = match open[..] {
                    [] => Some(before(2)).filter(|_| before(1) == "::"),
                    [(_, Some(class))] => Some(class),
                    _ => continue,
                };
                let is_on_object = match dialect {
                    Dialect::Rust => (2..=4).any(|ahead| text(at + ahead) == "self"),
                    _ => owner.is_some() && !is_static,
                };
                found.extend(is_defined.then_some(Definition { name, owner, is_on_object }));
            }
            _ => {}
        }
        if matches!(token.text, "{" | "}" | ";") {
            (class, is_static, is_before_heading) = (None, false, true);
        }
    }
    (found, open.first().map(|(line, _)| *line))
}

/// Whether a body follows the parameters that `tokens` starts with.
fn has_body(tokens: &[Token]) -> bool {
    // No heading is longer, and a bound keeps the search linear.
    tokens.iter().take(200).find(|token| matches!(token.text, "{" | ";")).is_some_and(|token| token.text == "{")
}
