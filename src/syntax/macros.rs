//! Expands the macros that C and C++ code defines itself, so that its tree shows what the compiler sees. No line moves.

use std::collections::HashMap;

use super::{Edit, Grammar, Node, Syntax, Token, children, edited};

/// How many tokens the macros of one file may expand to, and how deep they may nest.
const MAX_TOKENS: usize = 1_000_000;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Default)]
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

impl Macros {
    /// Takes in those that a header defines.
    pub fn learn(&mut self, header: &Syntax) {
        let dead = dead_code(header);
        header.nodes().filter(|node| !is_among(&dead, node.start_byte())).for_each(|node| self.apply(header, node));
    }

    /// The code without what `#if 0` leaves out, and with these macros and its own expanded. `None` if they never end.
    pub fn expand(&self, syntax: &Syntax) -> Option<String> {
        let mut macros = self.clone();
        let mut edits = dead_code(syntax);
        let dead = edits.clone();
        let is_live = |at: usize| !is_among(&dead, at);
        let is_directive = |node: &Node| matches!(node.kind(), "preproc_def" | "preproc_function_def" | "preproc_call");
        let mut directives = syntax.nodes().filter(|node| is_directive(node) && is_live(node.start_byte())).peekable();
        let tokens: Vec<_> = syntax.code_tokens().into_iter().filter(|token| is_live(token.at)).collect();
        let texts: Vec<_> = tokens.iter().map(|token| token.text.to_string()).collect();
        let mut tokens_left = MAX_TOKENS;
        let mut skipped_to = 0;
        let mut directive_line = 0;
        for (at, token) in tokens.iter().enumerate() {
            while let Some(directive) = directives.next_if(|directive| directive.start_byte() <= token.at) {
                macros.apply(syntax, directive);
                skipped_to = skipped_to.max(directive.end_byte());
            }
            if token.text.starts_with('#') {
                directive_line = token.line;
            }
            if token.at < skipped_to || token.line == directive_line || !macros.0.contains_key(token.text) {
                continue;
            }
            let mut expansion = Expansion { macros: &macros, active: Vec::new(), tokens_left: &mut tokens_left };
            let (expanded, used) = expansion.first(&texts[at..])?;
            skipped_to = tokens[at + used - 1].end();
            edits.push(keeping_lines(syntax, token.at..skipped_to, &expanded.join(" ")));
        }
        edits.sort_by_key(|(span, _)| span.start);
        // Dead code may lie inside the arguments of a macro.
        edits.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        Some(edited(syntax.code, edits))
    }

    /// Follows a `#define` or an `#undef`.
    fn apply(&mut self, syntax: &Syntax, node: Node) {
        match node.kind() {
            "preproc_call" if syntax.field(node, "directive").ends_with("undef") => {
                self.0.remove(syntax.field(node, "argument").trim());
            }
            "preproc_def" | "preproc_function_def" => {
                let names = |list: Node| {
                    let names = syntax.text(list).trim_matches(['(', ')']).split(',').map(str::trim);
                    names.filter(|name| !name.is_empty()).map(String::from).collect()
                };
                let parameters = node.child_by_field_name("parameters").map(names);
                let body = body_tokens(syntax.grammar, syntax.field(node, "value"));
                self.0.insert(syntax.field(node, "name").into(), Macro { parameters, body });
            }
            _ => {}
        }
    }
}

/// The grammar takes any `#` for a directive, so `#` and `##` are parsed as words that no code has.
const QUOTE: &str = "__judge_quote";
const PASTE: &str = "__judge_paste";

fn body_tokens(grammar: Grammar, body: &str) -> Vec<String> {
    let body = body.replace("\\\r\n", " ").replace("\\\n", " ");
    let body = body.replace("##", &format!(" {PASTE} ")).replace('#', &format!(" {QUOTE} "));
    grammar.parse(&body).code_tokens().iter().map(|token: &Token| token.text.into()).collect()
}

/// Edits that blank each branch under `#if 0`, in order.
fn dead_code(syntax: &Syntax) -> Vec<Edit> {
    let mut edits = Vec::<Edit>::new();
    for node in syntax.nodes().filter(|node| node.kind() == "preproc_if" && syntax.field(*node, "condition") == "0") {
        let start = children(node)[0].end_byte();
        let next = node.child_by_field_name("alternative").or(node.children(&mut node.walk()).last());
        let end = next.map_or(start, |next| next.start_byte());
        if start < end && edits.last().is_none_or(|(span, _)| span.end <= start) {
            edits.push(keeping_lines(syntax, start..end, ""));
        }
    }
    edits
}

fn is_among(edits: &[Edit], at: usize) -> bool {
    edits.get(edits.partition_point(|(span, _)| span.end <= at)).is_some_and(|(span, _)| span.contains(&at))
}

fn keeping_lines(syntax: &Syntax, span: std::ops::Range<usize>, text: &str) -> Edit {
    let line_ends = "\n".repeat(syntax.code[span.clone()].matches('\n').count());
    (span, format!(" {} {line_ends}", text.replace('\n', " ")))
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
