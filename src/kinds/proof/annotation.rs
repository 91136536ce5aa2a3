//! The annotations that a student may add. Each kind either is proved before it is used, or only names a formula.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::syntax::Token;
use crate::text;

const ALLOWED: &str = "`assert`, `loop invariant`, `loop assigns`, `loop variant`, `lemma`, `predicate` and `logic`";

/// These are refused wherever they stand, even if the gate should misjudge where a clause ends.
const FORBIDDEN: &str = "admit allocates assumes axiom axiomatic behavior breaks continues decreases ensures exits for \
    frees ghost global inductive pragma reads requires returns terminates volatile";

/// Each of these takes the next `;` for its own.
const BINDERS: [&str; 4] = ["forall", "exists", "lambda", "let"];

/// A goal's name is made of these names, and becomes a file's.
const LONGEST_NAME: usize = 60;

/// Why a proof does not pass the gate.
pub struct Refusal {
    pub line: usize,
    pub why: String,
}

impl Refusal {
    pub fn in_file(&self, name: &str) -> String {
        format!("{name}, line {}: {}", self.line, self.why)
    }
}

/// The tokens of ACSL or of a preprocessor line, neither of which C's grammar looks into.
pub fn words(text: &str, first_line: usize) -> Vec<Token<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let literals = r#""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"#;
        let operators = r"<<=|>>=|::|\.\.|->|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=";
        Regex::new(&format!(r"//.*|/\*|{literals}|[\w$]+|{operators}|\S")).expect("a valid pattern")
    });
    let (mut line, mut counted) = (first_line, 0);
    let tokens = TOKEN.find_iter(text).filter(|found| !found.as_str().starts_with("//")).map(|found| {
        line += text[counted..found.start()].matches('\n').count();
        counted = found.start();
        Token { text: found.as_str(), at: found.start(), line, is_comment: found.as_str() == "/*" }
    });
    tokens.collect()
}

pub struct Annotation<'a> {
    /// What is between the marks.
    text: &'a str,
    line: usize,
    is_block: bool,
}

/// The names in use, and the student's definitions so far.
#[derive(Default)]
pub struct Names<'a> {
    pub taken: BTreeSet<&'a str>,
    /// Each name that a definition mentions before it has been defined, with its line.
    early: Vec<(&'a str, usize)>,
    defined: BTreeSet<&'a str>,
}

impl<'a> Annotation<'a> {
    pub fn of(token: &Token<'a>) -> Option<Self> {
        let block = token.text.strip_prefix("/*@").map(|text| text.strip_suffix("*/").unwrap_or(text));
        Some(Self { text: block.or(token.text.strip_prefix("//@"))?, line: token.line, is_block: block.is_some() })
    }

    /// `@` is white space in ACSL.
    fn tokens(&self) -> Vec<Token<'a>> {
        words(self.text, self.line).into_iter().filter(|token| token.text != "@").collect()
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.tokens().into_iter().map(|token| token.text)
    }

    /// The annotation without its comments, if all of it is allowed.
    pub fn check(&self, names: &mut Names<'a>) -> Result<String, Refusal> {
        let tokens = self.tokens();
        for (at, token) in tokens.iter().enumerate() {
            if let Some(why) = flaw(token, tokens.get(at + 1)) {
                return Err(Refusal { line: token.line, why });
            }
        }
        clauses(&tokens).into_iter().try_for_each(|clause| check_clause(clause, names))?;
        let (mut text, mut end) = (String::new(), 0);
        for token in &tokens {
            text.extend(self.text[end..token.at].chars().map(|c| if c == '\n' { c } else { ' ' }));
            text += token.text;
            end = token.end();
        }
        Ok(match (tokens.is_empty(), self.is_block) {
            (true, _) => text,
            (_, true) => format!("/*@ {text} */"),
            (_, false) => format!("//@ {text}"),
        })
    }
}

/// Why a token may not be in an annotation. Most of these would reach the preprocessor.
fn flaw(token: &Token, next: Option<&Token>) -> Option<String> {
    let joined = next.filter(|next| next.at == token.end());
    let pair = (token.text, joined.and_then(|next| next.text.chars().next()));
    let shown = text::excerpt(token.text.as_bytes(), 1, 30);
    let is_character = matches!(token.text.as_bytes(), [b'\'', c, b'\''] if c.is_ascii_alphanumeric() || *c == b' ');
    let why = match pair {
        (word, _) if FORBIDDEN.split_whitespace().any(|forbidden| forbidden == word) => {
            format!("`{word}` is not allowed; a proof may add only {ALLOWED}")
        }
        _ if token.text.starts_with('#') || matches!(pair, ("%", Some(':')) | ("?", Some('?'))) => {
            "an annotation may not use `#` or the preprocessor".into()
        }
        ("\\", next) if !next.is_some_and(|c| c.is_ascii_alphabetic()) => {
            "an annotation may not join lines with `\\`".into()
        }
        _ if token.is_comment || pair == ("*", Some('/')) => "a comment inside an annotation starts with `//`".into(),
        _ if !token.text.chars().all(|c| c.is_ascii_graphic()) && !is_character => {
            format!("`{shown}` is not plain ASCII; write operators like `\\forall` and `==>`")
        }
        _ if token.text.contains(['"', '\'', '$']) && !is_character => format!("`{shown}` may not be in an annotation"),
        _ if token.text.starts_with('_') || token.text.len() > LONGEST_NAME => {
            format!("`{shown}`: a name starts with a letter, and has at most {LONGEST_NAME} characters")
        }
        _ => return None,
    };
    Some(why)
}

fn clauses<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let (mut clauses, mut start, mut depth, mut binders) = (Vec::new(), 0, 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ if depth > 0 => {}
            word if BINDERS.contains(&word) && at > 0 && tokens[at - 1].text == "\\" => binders += 1,
            ";" if binders > 0 => binders -= 1,
            ";" => {
                clauses.push(&tokens[start..=at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    clauses.extend(Some(&tokens[start..]).filter(|rest| !rest.is_empty()));
    clauses
}

fn check_clause<'a>(clause: &[Token<'a>], names: &mut Names<'a>) -> Result<(), Refusal> {
    let refuse = |why: String| Err(Refusal { line: clause[0].line, why });
    let word = |at: usize| clause.get(at).map_or("", |token| token.text);
    // A definition is known only by the word that starts its clause.
    if let Some(inner) = clause[1..].iter().find(|token| ["logic", "predicate", "lemma"].contains(&token.text)) {
        return Err(Refusal { line: inner.line, why: format!("a `;` is missing before `{}`", inner.text) });
    }
    match (word(0), word(1)) {
        ("assert", _) | ("loop", "invariant" | "assigns" | "variant") => Ok(()),
        ("lemma", _) if clause.len() > 1 => names.claim(&clause[1]),
        ("predicate" | "logic", _) => {
            let heading = clause.iter().position(|token| matches!(token.text, "(" | "{" | "=" | ";"));
            let body = clause.iter().position(|token| token.text == "=");
            let is_plain = |token: &Token| token.is_word() || token.text == "*";
            match heading.zip(body) {
                Some((end @ 2.., body)) if clause[..end].iter().all(is_plain) => {
                    names.define(&clause[end - 1], &clause[body..])
                }
                _ => refuse(
                    "a definition has a new name and a body, like `logic integer twice(integer x) = 2 * x;`".into(),
                ),
            }
        }
        ("loop", kind) => refuse(format!("`loop {kind}` is not allowed; a proof may add only {ALLOWED}")),
        (kind, _) => refuse(format!("`{kind}` is not allowed; a proof may add only {ALLOWED}")),
    }
}

impl<'a> Names<'a> {
    /// ACSL would let a second definition overload the first, and so change what the contract says.
    fn claim(&mut self, name: &Token<'a>) -> Result<(), Refusal> {
        if name.is_word() && self.taken.insert(name.text) {
            return Ok(());
        }
        Err(Refusal { line: name.line, why: format!("the name `{}` is already in use; choose a new one", name.text) })
    }

    fn define(&mut self, name: &Token<'a>, body: &[Token<'a>]) -> Result<(), Refusal> {
        self.claim(name)?;
        let mentioned = body.windows(2).filter(|pair| pair[0].text != "\\").map(|pair| &pair[1]);
        self.early.extend(mentioned.filter(|it| !self.defined.contains(it.text)).map(|it| (it.text, it.line)));
        self.defined.insert(name.text);
        Ok(())
    }

    /// Nothing checks that a recursion ends, and one that does not is a contradiction.
    pub fn check_order(&self) -> Result<(), Refusal> {
        self.early.iter().find(|(name, _)| self.defined.contains(name)).map_or(Ok(()), |&(name, line)| {
            Err(Refusal { line, why: format!("`{name}` is used before its definition ends; recursion is not allowed") })
        })
    }
}
