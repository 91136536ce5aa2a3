//! Just enough of a lexer to tell code from comments, strings and imports.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Rust,
    /// C, C++ and Java, and the guess for any other language.
    C,
    Python,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Word,
    Number,
    Quoted,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub class: Class,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The longer before the shorter.
const SIGNS: [&str; 29] = [
    "..=", "...", "<<=", ">>=", "//=", "..", "::", "->", "=>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=",
    "-=", "*=", "/=", "%=", "^=", "|=", "&=", "<<", ">>", "**", "//",
];

pub fn tokens(code: &str, dialect: Dialect) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::<Token>::new(), 0);
    while start < code.len() {
        let starts_line = tokens.last().is_none_or(|last| code[last.end()..start].contains('\n'));
        let (length, class) = next(&code[start..], dialect, starts_line);
        tokens.extend(class.map(|class| Token { text: &code[start..start + length], start, class }));
        start += length;
    }
    tokens
}

/// The length of what `rest` starts with, and its class unless it is to be skipped.
fn next(rest: &str, dialect: Dialect, starts_line: bool) -> (usize, Option<Class>) {
    let until = |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    let run = |keep: fn(char) -> bool| rest.find(|c| !keep(c)).unwrap_or(rest.len());
    let first = rest.chars().next().unwrap_or_default();
    let is_import = starts_line
        && ["use ", "import ", "from ", "package ", "using namespace "].iter().any(|it| rest.starts_with(it));
    let is_python = dialect == Dialect::Python;
    match first {
        _ if first.is_whitespace() => (run(char::is_whitespace), None),
        _ if is_import || first == '#' || (!is_python && rest.starts_with("//")) => (until(0, "\n"), None),
        _ if !is_python && rest.starts_with("/*") => (until(2, "*/"), None),
        _ if rest.starts_with("\"\"\"") || rest.starts_with("'''") => (until(3, &rest[..3]), Some(Class::Quoted)),
        // A lifetime or a label.
        '\'' if dialect == Dialect::Rust && !rest.starts_with("'\\") && rest.chars().nth(2) != Some('\'') => (1, None),
        '"' | '\'' => (quoted(rest, first), Some(Class::Quoted)),
        '0'..='9' => (number(rest), Some(Class::Number)),
        _ if first.is_alphabetic() || first == '_' => (run(|c| c.is_alphanumeric() || c == '_'), Some(Class::Word)),
        _ => (
            SIGNS.iter().find(|sign| rest.starts_with(**sign)).map_or(first.len_utf8(), |sign| sign.len()),
            Some(Class::Sign),
        ),
    }
}

fn quoted(rest: &str, quote: char) -> usize {
    let mut chars = rest.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}

fn number(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'.' | b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'-' | b'+' => {
            bytes[at - 1].eq_ignore_ascii_case(&b'e') && bytes[at - 2].is_ascii_digit() && !rest.starts_with("0x")
        }
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|at| !continues(*at)).unwrap_or(bytes.len())
}
