//! Code as tokens: enough to find a name or compare two files, without parsing either.

/// Java counts as C.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    C,
    Python,
    Rust,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// A comment, a literal and a preprocessor line are each one token.
    pub text: &'a str,
    /// Its offset in the code.
    pub at: usize,
    /// From 1.
    pub line: usize,
    pub is_comment: bool,
}

/// Longest first.
const OPERATORS: &[&str] = &[
    "<<=", ">>=", "::", "..", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=",
];

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| in_word(c) && !c.is_ascii_digit())
    }
}

impl Syntax {
    pub fn tokens(self, code: &str) -> Vec<Token<'_>> {
        let (mut tokens, mut at, mut line) = (Vec::new(), 0, 1);
        while let Some(first) = code[at..].chars().next() {
            let rest = &code[at..];
            let comment = self.comment(rest);
            let text = &rest[..comment.unwrap_or_else(|| self.size(rest, first))];
            if !first.is_whitespace() {
                tokens.push(Token { text, at, line, is_comment: comment.is_some() });
            }
            at += text.len();
            line += text.matches('\n').count();
        }
        tokens
    }

    /// Without the comments.
    pub fn code_tokens(self, code: &str) -> Vec<Token<'_>> {
        let mut tokens = self.tokens(code);
        tokens.retain(|token| !token.is_comment);
        tokens
    }

    fn comment(self, rest: &str) -> Option<usize> {
        if rest.starts_with(if self == Self::Python { "#" } else { "//" }) {
            return Some(rest.find('\n').unwrap_or(rest.len()));
        }
        let inside = rest.strip_prefix("/*").filter(|_| self != Self::Python)?;
        Some(inside.find("*/").map_or(rest.len(), |end| end + 4))
    }

    fn size(self, rest: &str, first: char) -> usize {
        let is_lifetime = || !rest[1..].starts_with('\\') && rest.chars().nth(2) != Some('\'');
        match first {
            '#' if self == Self::C => directive(rest),
            '\'' if self == Self::Rust && is_lifetime() => 1,
            '"' | '\'' => {
                let is_long = rest.as_bytes().starts_with(&[first as u8; 3]);
                literal(rest, &rest[..if is_long { 3 } else { 1 }], is_long || self == Self::Rust)
            }
            // C++ allows 1'000.
            '0'..='9' => rest.find(|c| !in_word(c) && c != '\'').unwrap_or(rest.len()),
            _ if in_word(first) => rest.find(|c| !in_word(c)).unwrap_or(rest.len()),
            _ => OPERATORS.iter().find(|operator| rest.starts_with(**operator)).map_or(first.len_utf8(), |it| it.len()),
        }
    }
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// To the end of the line, or to a comment.
fn directive(rest: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| match c {
        '\n' => !rest[..at].trim_end_matches('\r').ends_with('\\'),
        _ => rest[at..].starts_with("//") || rest[at..].starts_with("/*"),
    };
    rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)].trim_end().len()
}

fn literal(rest: &str, quote: &str, spans_lines: bool) -> usize {
    let mut chars = rest.char_indices().skip(quote.len());
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '\n' if !spans_lines => return at,
            _ if rest[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(syntax: Syntax, code: &str) -> Vec<&str> {
        syntax.code_tokens(code).iter().map(|token| token.text).collect()
    }

    #[test]
    fn comments_and_literals_hide_what_is_in_them() {
        let c = "#define A 1 // b\nx+ ++y /* { */ '\"' \"\\\"{\" 1'000";
        assert_eq!(texts(Syntax::C, c), ["#define A 1", "x", "+", "++", "y", "'\"'", "\"\\\"{\"", "1'000"]);
        assert_eq!(texts(Syntax::Rust, "&'a '{' #"), ["&", "'", "a", "'{'", "#"]);
        assert_eq!(texts(Syntax::Python, "'''a\n'b''' // 2 # c"), ["'''a\n'b'''", "/", "/", "2"]);
    }
}
