//! Expands the macros that C and C++ code defines itself, so that its tree shows what the compiler sees. No line moves.

use std::collections::HashMap;
use std::ops::Range;

use super::preprocessing::Tokens;
use super::{Edit, edited};

/// How many tokens the macros of one file may expand to, and how deep they may nest.
const MAX_TOKENS: usize = 1_000_000;
const MAX_DEPTH: usize = 64;

/// What takes or gives a type in a way that the grammars do not know. `T` stands for any type.
const BUILT_IN: &str = "#define typeof(x) T\n#define __typeof(x) T\n#define __typeof__(x) T\n\
    #define va_arg(list, type) ((type) va_arg(list))\n";

#[derive(Clone)]
pub struct Macros(HashMap<String, Macro>);

#[derive(Clone)]
struct Macro {
    /// `None` if it takes no brackets.
    parameters: Option<Vec<String>>,
    body: Vec<String>,
}

struct Expansion<'a> {
    macros: &'a Macros,
    /// The macros being expanded. None of them expands inside itself.
    active: Vec<&'a str>,
    tokens_left: &'a mut usize,
}

impl Default for Macros {
    fn default() -> Self {
        let mut macros = Self(HashMap::new());
        macros.learn(BUILT_IN);
        macros
    }
}

impl Macros {
    /// Takes in those that a header defines.
    pub fn learn(&mut self, header: &str) {
        self.read(header);
    }

    /// The code without what `#if 0` leaves out, and with these macros and its own expanded. `None` if they never end.
    pub fn expand(&self, code: &str) -> Option<String> {
        Some(edited(code, self.clone().read(code)?))
    }

    fn read(&mut self, code: &str) -> Option<Vec<Edit>> {
        let tokens = Tokens::of(code);
        let Tokens { texts, spans, lines } = &tokens;
        let replace = |places: Range<usize>, text: &str| {
            let span = spans[places.start].start..spans[places.end - 1].end;
            let line_ends = "\n".repeat(code[span.clone()].matches('\n').count());
            (span, format!(" {} {line_ends}", text.replace('\n', " ")))
        };
        let mut edits = Vec::new();
        let mut tokens_left = MAX_TOKENS;
        let mut dead = DeadCode::default();
        // The arguments of a macro may go on into later lines.
        let mut done = 0;
        for line in lines.iter().cloned() {
            let directive = if texts[line.start] == "#" { &texts[line.start + 1..line.end] } else { &[] };
            if line.start >= done && (dead.covers(directive) || self.follow(&tokens, line.clone())) {
                edits.push(replace(line, ""));
                continue;
            }
            for at in line.filter(|_| directive.is_empty()) {
                if at >= done && self.0.contains_key(&texts[at]) {
                    let mut expansion = Expansion { macros: self, active: Vec::new(), tokens_left: &mut tokens_left };
                    let (expanded, used) = expansion.first(&texts[at..])?;
                    done = at + used;
                    edits.push(replace(at..done, &expanded.join(" ")));
                }
            }
        }
        Some(edits)
    }

    /// Follows a line if it is a `#define` or an `#undef`, and says whether it is.
    fn follow(&mut self, Tokens { texts, spans, .. }: &Tokens, line: Range<usize>) -> bool {
        match &texts[line.clone()] {
            [hash, word, name, ..] if hash == "#" && word == "undef" => drop(self.0.remove(name)),
            [hash, word, name, rest @ ..] if hash == "#" && word == "define" => {
                let touches_name = || spans[line.start + 2].end == spans[line.start + 3].start;
                let close = rest.iter().position(|token| token == ")").filter(|_| rest[0] == "(" && touches_name());
                let names = |close: usize| rest[1..close].concat().split_terminator(',').map(String::from).collect();
                let body = rest[close.map_or(0, |close| close + 1)..].to_vec();
                self.0.insert(name.clone(), Macro { parameters: close.map(names), body });
            }
            _ => return false,
        }
        true
    }
}

const QUOTE: &str = "#";
const PASTE: &str = "##";

/// How many conditions deep a line is, counted from an `#if 0`.
#[derive(Default)]
struct DeadCode(usize);

impl DeadCode {
    /// Whether the next line is left out. `directive` is its tokens after a `#`.
    fn covers(&mut self, directive: &[String]) -> bool {
        match (self.0, directive.first().map_or("", String::as_str)) {
            (0, _) => {
                self.0 = usize::from(directive == ["if", "0"]);
                return false;
            }
            (_, "if" | "ifdef" | "ifndef") => self.0 += 1,
            (_, "endif") | (1, "else" | "elif") => self.0 -= 1,
            _ => {}
        }
        self.0 > 0
    }
}

impl Expansion<'_> {
    /// What the first token becomes, and how many tokens that uses up.
    fn first(&mut self, tokens: &[String]) -> Option<(Vec<String>, usize)> {
        *self.tokens_left = self.tokens_left.checked_sub(1)?;
        let unchanged = Some((vec![tokens[0].clone()], 1));
        let found = self.macros.0.get_key_value(&tokens[0]).filter(|(name, _)| !self.active.contains(&name.as_str()));
        let Some((name, Macro { parameters, body })) = found else { return unchanged };
        if self.active.len() == MAX_DEPTH {
            return None;
        }
        let (body, used) = match parameters {
            None => (body.clone(), 1),
            Some(_) if tokens.get(1).is_none_or(|next| next != "(") => return unchanged,
            Some(parameters) => {
                let (arguments, length) = arguments(&tokens[1..], parameters.len())?;
                *self.tokens_left = self.tokens_left.checked_sub(length)?;
                (self.substituted(body, parameters, &arguments)?, 1 + length)
            }
        };
        self.active.push(name);
        let expanded = self.all(&body);
        self.active.pop();
        Some((expanded?, used))
    }

    fn all(&mut self, mut tokens: &[String]) -> Option<Vec<String>> {
        let mut all = Vec::new();
        while !tokens.is_empty() {
            let (expanded, used) = self.first(tokens)?;
            all.extend(expanded);
            tokens = &tokens[used..];
        }
        Some(all)
    }

    fn substituted(&mut self, body: &[String], parameters: &[String], arguments: &[&[String]]) -> Option<Vec<String>> {
        let argument = |token: &str| {
            let is_it = |name: &String| name.trim_end_matches('.') == token || name == "..." && token == "__VA_ARGS__";
            parameters.iter().position(is_it).map(|at| arguments.get(at).copied().unwrap_or_default())
        };
        let mut result = Vec::<String>::new();
        for (at, token) in body.iter().enumerate().filter(|(_, token)| *token != QUOTE && *token != PASTE) {
            let given = argument(token);
            let plain = given.unwrap_or(std::slice::from_ref(token));
            *self.tokens_left = self.tokens_left.checked_sub(plain.len())?;
            match at.checked_sub(1).map(|before| body[before].as_str()) {
                Some(QUOTE) => result.push("\"\"".into()),
                // `, ##__VA_ARGS__` drops the comma if nothing follows.
                Some(PASTE) if plain.is_empty() => drop(result.pop_if(|last| last == ",")),
                Some(PASTE) => {
                    *self.tokens_left = self.tokens_left.checked_sub(plain[0].len())?;
                    let joined = result.pop().unwrap_or_default() + &plain[0];
                    result.push(joined);
                    result.extend_from_slice(&plain[1..]);
                }
                _ if given.is_none() || body.get(at + 1).is_some_and(|next| next == PASTE) => {
                    result.extend_from_slice(plain)
                }
                _ => {
                    // It counts towards the depth, and hides no macro.
                    self.active.push("");
                    let expanded = self.all(plain);
                    self.active.pop();
                    result.extend(expanded?);
                }
            }
        }
        Some(result)
    }
}

/// The arguments in the brackets that `tokens` start with, and the length of those. The last argument takes the rest.
fn arguments(tokens: &[String], count: usize) -> Option<(Vec<&[String]>, usize)> {
    let mut arguments = Vec::new();
    let mut start = 1;
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match token.as_str() {
            "(" => depth += 1,
            ")" if depth == 1 => {
                arguments.push(&tokens[start..at]);
                return Some((arguments, at + 1));
            }
            ")" => depth -= 1,
            "," if depth == 1 && arguments.len() + 1 < count => {
                arguments.push(&tokens[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    None
}
