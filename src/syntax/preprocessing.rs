//! C and C++ as the preprocessor reads them. Before its macros are expanded, code may have no tree to take tokens from.

use std::ops::Range;

use super::in_word;

const OPERATORS: &str = "<<= >>= <=> ->* ... :: -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## .*";

/// Code, without its comments.
pub struct Tokens {
    pub texts: Vec<String>,
    pub spans: Vec<Range<usize>>,
    /// The places of the tokens of each line. A backslash joins two lines.
    pub lines: Vec<Range<usize>>,
}

impl Tokens {
    pub fn of(code: &str) -> Self {
        let mut tokens = Self { texts: Vec::new(), spans: Vec::new(), lines: Vec::new() };
        let mut at = 0;
        while let Some(first) = code[at..].chars().next() {
            let rest = &code[at..];
            if first == '\n' {
                tokens.end_line();
            }
            let length = gap(rest, first).unwrap_or_else(|| {
                let length = token(rest, first);
                tokens.texts.push(rest[..length].into());
                tokens.spans.push(at..at + length);
                length
            });
            at += length;
        }
        tokens.end_line();
        tokens
    }

    fn end_line(&mut self) {
        let start = self.lines.last().map_or(0, |line| line.end);
        if start < self.texts.len() {
            self.lines.push(start..self.texts.len());
        }
    }
}

/// The length of the white space or the comment that `rest` starts with, if it does.
fn gap(rest: &str, first: char) -> Option<usize> {
    match first {
        '/' if rest.starts_with("//") => Some(rest.find('\n').unwrap_or(rest.len())),
        '/' if rest.starts_with("/*") => Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
        '\\' => ["\\\n", "\\\r\n"].into_iter().find(|joint| rest.starts_with(joint)).map(str::len),
        _ => first.is_whitespace().then(|| first.len_utf8()),
    }
}

fn token(rest: &str, first: char) -> usize {
    let run = |is_part: &dyn Fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
    if first.is_ascii_digit() || first == '.' && rest[1..].starts_with(|c: char| c.is_ascii_digit()) {
        return number(rest);
    }
    let word = run(&in_word);
    match (&rest[..word], rest[word..].chars().next()) {
        ("R" | "LR" | "uR" | "UR" | "u8R", Some('"')) => word + raw_string(&rest[word..]),
        ("" | "L" | "u" | "U" | "u8", Some(quote @ ('"' | '\''))) => word + quoted(&rest[word..], quote),
        ("", _) => OPERATORS.split(' ').find(|it| rest.starts_with(it)).map_or(first.len_utf8(), str::len),
        _ => word,
    }
}

fn number(rest: &str) -> usize {
    let is_exponent = |at: usize| rest[..at].ends_with(['e', 'E', 'p', 'P']);
    let is_part = |(at, c): &(usize, char)| in_word(*c) || ".'".contains(*c) || "+-".contains(*c) && is_exponent(*at);
    rest.char_indices().find(|it| !is_part(it)).map_or(rest.len(), |(at, _)| at)
}

/// One that is never closed ends with its line.
fn quoted(rest: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, c) in rest.char_indices().skip(1) {
        match c {
            '\r' => {}
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '\n' => return at,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}

fn raw_string(rest: &str) -> usize {
    let Some(open) = rest.bytes().take(18).position(|byte| byte == b'(') else { return 1 };
    let close = format!("){}\"", &rest[1..open]);
    rest.find(&close).map_or(rest.len(), |at| at + close.len())
}
