//! Small slips in a source: operators, constants, loop bounds and integer widths.
//!
//! Nothing is parsed, so a few mutants do not compile. Those are left out later.

use std::ops::Range;

use super::lexer::{self, Class, Dialect, Token};

/// Replaces each of `places`, which are in order, with `new`.
#[derive(Clone, Debug, PartialEq)]
pub struct Mutation {
    places: Vec<Range<usize>>,
    new: String,
}

/// For a sign between two operands.
#[rustfmt::skip]
const OPERATORS: [(&str, &[&str]); 24] = [
    ("<", &["<=", ">"]), ("<=", &["<"]), (">", &[">=", "<"]), (">=", &[">"]), ("==", &["!="]), ("!=", &["=="]),
    ("+", &["-"]), ("-", &["+"]), ("*", &["+"]), ("/", &["*"]), ("//", &["*"]), ("%", &["/"]),
    ("+=", &["-=", "="]), ("-=", &["+="]), ("*=", &["+="]), ("|=", &["="]), ("^=", &["|="]), ("^", &["|"]),
    ("&&", &["||"]), ("||", &["&&"]), ("and", &["or"]), ("or", &["and"]), ("..", &["..="]), ("..=", &[".."]),
];

/// Each is swapped for the other.
#[rustfmt::skip]
const OPPOSITES: [[&str; 2]; 9] = [
    ["min", "max"], ["true", "false"], ["True", "False"], ["any", "all"], ["break", "continue"], ["floor", "ceil"],
    ["lower_bound", "upper_bound"], ["bisect_left", "bisect_right"], ["pop_front", "pop_back"],
];

const RUST_WIDTHS: [[&str; 2]; 7] =
    [["i128", "i64"], ["u128", "u64"], ["i64", "i32"], ["u64", "u32"], ["i32", "i16"], ["u32", "u16"], ["f64", "f32"]];
const C_WIDTHS: [[&str; 2]; 5] =
    [["long", "int"], ["int64_t", "int32_t"], ["uint64_t", "uint32_t"], ["__int128", "long long"], ["double", "float"]];

const KEYWORDS: [&str; 12] =
    ["return", "in", "if", "else", "while", "and", "or", "not", "case", "mut", "const", "match"];
const TYPES: [&str; 7] = ["int", "char", "long", "double", "void", "bool", "auto"];
const TEMPLATES: [&str; 20] = [
    "vector",
    "pair",
    "tuple",
    "map",
    "set",
    "multiset",
    "multimap",
    "unordered_map",
    "unordered_set",
    "queue",
    "deque",
    "stack",
    "priority_queue",
    "array",
    "greater",
    "less",
    "function",
    "template",
    "static_cast",
    "numeric_limits",
];

impl Mutation {
    fn at(place: Range<usize>, new: impl ToString) -> Self {
        Self { places: vec![place], new: new.to_string() }
    }

    pub fn apply(&self, code: &str) -> String {
        let mut code = code.to_string();
        self.places.iter().rev().for_each(|place| code.replace_range(place.clone(), &self.new));
        code
    }

    /// The number of the first line that changes, and that line before and after.
    pub fn first_change(&self, code: &str) -> (usize, String, String) {
        let index = code[..self.places[0].start].matches('\n').count();
        let line = |code: &str| code.lines().nth(index).unwrap_or_default().trim().to_string();
        (index + 1, line(code), line(&self.apply(code)))
    }
}

pub fn mutations(code: &str, language: &str) -> Vec<Mutation> {
    let dialect = match language {
        "rust" => Dialect::Rust,
        "python" => Dialect::Python,
        _ => Dialect::C,
    };
    let tokens = lexer::tokens(code, dialect);
    let (mut found, mut open_templates) = (Vec::new(), 0usize);
    for (at, token) in tokens.iter().enumerate() {
        let site = Site { before: &tokens[..at], token, after: &tokens[at + 1..], dialect };
        match token.text {
            "<" if dialect != Dialect::Python && site.opens_template() => open_templates += 1,
            ">" | ">>" if open_templates > 0 => open_templates = open_templates.saturating_sub(token.text.len()),
            ";" | "{" => open_templates = 0,
            _ => found.extend(site.replacements().into_iter().map(|new| Mutation::at(token.start..token.end(), new))),
        }
        found.extend(site.narrower().into_iter().chain(site.range_end()));
    }
    if dialect == Dialect::Rust {
        // Rust converts nothing by itself, so a type is narrowed everywhere at once.
        for [wide, narrow] in RUST_WIDTHS {
            let uses =
                tokens.iter().filter(|it| it.text == wide || (it.class == Class::Number && it.text.ends_with(wide)));
            let places: Vec<_> = uses.map(|token| token.end() - wide.len()..token.end()).collect();
            found.extend((!places.is_empty()).then(|| Mutation { places, new: narrow.into() }));
        }
    }
    found
}

/// A token among its neighbours.
struct Site<'a> {
    before: &'a [Token<'a>],
    token: &'a Token<'a>,
    after: &'a [Token<'a>],
    dialect: Dialect,
}

impl Site<'_> {
    fn previous(&self) -> &str {
        self.before.last().map_or("", |token| token.text)
    }

    fn following(&self, skip: usize) -> &str {
        self.after.get(skip).map_or("", |token| token.text)
    }

    fn opens_template(&self) -> bool {
        let name = self.previous();
        let is_type = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        name == "::" || is_type || TEMPLATES.contains(&name)
    }

    fn follows_operand(&self) -> bool {
        self.before.last().is_some_and(|token| match token.class {
            Class::Word => !KEYWORDS.contains(&token.text) && !TYPES.contains(&token.text),
            Class::Sign => [")", "]"].contains(&token.text),
            _ => true,
        })
    }

    fn replacements(&self) -> Vec<String> {
        let text = self.token.text;
        let is_ignored = self.previous() == "." || (self.previous() == "return" && self.dialect == Dialect::C);
        if self.token.class == Class::Number {
            let digits = text.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(text.len());
            let (value, suffix) = (text[..digits].replace('_', "").parse::<u64>().ok(), &text[digits..]);
            let value = value.filter(|_| !is_ignored && !suffix.starts_with(['.', 'e', 'E', 'x', 'b', 'o', '\'']));
            let near = value.into_iter().flat_map(|value| [value.checked_add(1), value.checked_sub(1)]).flatten();
            return near.map(|value| format!("{value}{suffix}")).collect();
        }
        let is_macro = self.before.last().is_some_and(|it| it.end() == self.token.start && it.class == Class::Word);
        if (text == "!" && !is_macro) || (text == "not" && self.dialect == Dialect::Python) {
            return vec![String::new()];
        }
        let operators =
            OPERATORS.iter().filter(|(old, _)| *old == text && self.follows_operand()).flat_map(|(_, new)| *new);
        let is_call =
            self.following(0) == "(" || self.following(0) == "<" || !["min", "max", "any", "all"].contains(&text);
        let pairs = OPPOSITES.iter().filter(|pair| pair.contains(&text) && is_call);
        operators.chain(pairs.flatten().filter(|word| **word != text)).map(|new| new.to_string()).collect()
    }

    /// In C, C++ and Java: a 64-bit type, or the type of a table's cells.
    fn narrower(&self) -> Option<Mutation> {
        let Token { text, start, .. } = *self.token;
        if self.dialect != Dialect::C || self.previous() == "long" {
            return None;
        }
        let is_table = self.following(1) == "[" || (self.previous() == "<" && self.following(0).starts_with('>'));
        let narrow = C_WIDTHS.iter().find(|[wide, _]| *wide == text).map(|[_, narrow]| *narrow);
        let narrow = narrow.or((text == "int" && is_table).then_some("short"))?;
        let rest =
            self.after.iter().take_while(|token| text == "long" && ["long", "int", "double"].contains(&token.text));
        Some(Mutation::at(start..rest.last().unwrap_or(self.token).end(), narrow))
    }

    /// In Python: a `range` that stops one step early.
    fn range_end(&self) -> Option<Mutation> {
        if self.dialect != Dialect::Python || self.token.text != "range" || self.following(0) != "(" {
            return None;
        }
        let (mut depth, mut commas) = (0, 0);
        let end = self.after.iter().find(|token| {
            depth += i32::from(["(", "["].contains(&token.text)) - i32::from([")", "]"].contains(&token.text));
            commas += i32::from(depth == 1 && token.text == ",");
            depth == 0 || commas == 2
        })?;
        let counts_down = self.after.iter().find(|token| token.start > end.start).is_some_and(|step| step.text == "-");
        Some(Mutation::at(end.start..end.start, if commas == 2 && counts_down { " + 1" } else { " - 1" }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn mutants(code: &str, language: &str) -> Vec<String> {
        mutations(code, language).iter().map(|mutation| mutation.apply(code)).collect()
    }

    #[test]
    fn comments_strings_imports_and_templates_are_left_alone() {
        let cpp = "#include <map>\n// a + 1\nvector<pair<char, char>> v; /* 2 */ puts(\"1 < 2\"); return 0;";
        assert_eq!(mutants(cpp, "cpp"), [""; 0]);
        assert_eq!(mutants("use a::*;\nfn f<'a>() { let v: Vec<&'a str> = vec!['+']; }", "rust").len(), 4);
        assert_eq!(mutants("from a import *\n'''1 + 1'''\nprint(*a)  # 3", "python"), [""; 0]);
    }

    #[test]
    fn each_language_has_its_loop_bounds_and_widths() {
        assert_eq!(
            mutants("for i in a..b { f(i as i64) }", "rust"),
            ["for i in a..=b { f(i as i64) }", "for i in a..b { f(i as i32) }"]
        );
        assert_eq!(mutants("range(len(a))", "python"), ["range(len(a) - 1)"]);
        assert_eq!(mutants("long long s; i<n", "c"), ["int s; i<n", "long long s; i<=n", "long long s; i>n"]);
        assert_eq!(mutants("Math.max(x, 1L)", "java"), ["Math.min(x, 1L)", "Math.max(x, 2L)", "Math.max(x, 0L)"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_can_be_mutated(code in "([-+*/<>=!(),.'\"\\\\#e01 \né]|range|long|i64|\\PC){0,30}") {
            for language in ["rust", "c", "python"] {
                for mutation in mutations(&code, language) {
                    let (_, before, after) = mutation.first_change(&code);
                    prop_assert_ne!(before, after);
                }
            }
        }
    }
}
