//! Small slips in a source: operators, constants, loop bounds and integer widths.
//!
//! Types are not known, so a few mutants do not compile. Those are left out later.

use std::ops::Range;

use crate::syntax::{self, Grammar, Node, Syntax};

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

/// The nodes whose operator stands between two operands. A Rust macro's arguments are only a row of tokens.
const OPERATIONS: &str = "binary_expression binary_operator boolean_operator comparison_operator assignment_expression \
    augmented_assignment compound_assignment_expr range_expression token_tree";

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

/// In the order of the code.
pub fn mutations(code: &str, grammar: Grammar) -> Vec<Mutation> {
    let syntax = grammar.parse(code);
    let Some(root) = syntax.root() else { return Vec::new() };
    let is_code =
        |node: &Node| !["import", "use_decl", "preproc_include", "comment"].iter().any(|it| node.kind().contains(it));
    let mut found = Vec::new();
    for parent in syntax::descendants(root, is_code).filter(is_code) {
        for node in parent.children(&mut parent.walk()).filter(|node| !node.byte_range().is_empty()) {
            let replacements = replacements(&syntax, parent, node);
            found.extend(replacements.into_iter().map(|new| Mutation::at(node.byte_range(), new)));
            found.extend(narrower(&syntax, parent, node));
        }
        found.extend(range_end(&syntax, parent));
    }
    found.sort_by_key(|mutation| mutation.places[0].start);
    if grammar == Grammar::Rust {
        // Rust converts nothing by itself, so a type is narrowed everywhere at once.
        let tokens = syntax.code_tokens();
        for [wide, narrow] in RUST_WIDTHS {
            let is_suffixed = |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(wide);
            let uses = tokens.iter().filter(|token| token.text == wide || is_suffixed(token.text));
            let places: Vec<_> = uses.map(|token| token.end() - wide.len()..token.end()).collect();
            found.extend((!places.is_empty()).then(|| Mutation { places, new: narrow.into() }));
        }
    }
    found
}

fn replacements(syntax: &Syntax, parent: Node, node: Node) -> Vec<String> {
    let text = syntax.text(node);
    match node.kind() {
        "number_literal" | "integer_literal" | "decimal_integer_literal" | "integer" => {
            let is_exit_code = parent.kind() == "return_statement" && syntax.grammar != Grammar::Python;
            if is_exit_code || parent.kind() == "field_expression" { Vec::new() } else { neighbours(text) }
        }
        "!" | "not" if matches!(parent.kind(), "unary_expression" | "not_operator") => vec![String::new()],
        _ if node.child_count() > 0 || node.kind().contains("string") => Vec::new(),
        _ => {
            let follows_operand = || node.prev_sibling().is_some_and(|before| before.is_named());
            let is_between = || OPERATIONS.split_whitespace().any(|kind| kind == parent.kind()) && follows_operand();
            let operators = OPERATORS.iter().filter(|(old, _)| *old == text && is_between()).flat_map(|(_, new)| *new);
            // `min` and the like are names of variables too.
            let is_call =
                syntax.code[node.end_byte()..].starts_with(['(', '<']) || !["min", "max", "any", "all"].contains(&text);
            let opposites = OPPOSITES.iter().filter(|pair| pair.contains(&text) && is_call).flatten();
            operators.chain(opposites.filter(|word| **word != text)).map(|new| new.to_string()).collect()
        }
    }
}

/// A decimal integer plus one and minus one.
fn neighbours(literal: &str) -> Vec<String> {
    let (sign, literal) = literal.strip_prefix('-').map_or(("", literal), |rest| ("-", rest));
    let suffix = literal.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
    let digits = literal[..literal.len() - suffix.len()].replace('_', "");
    let value = digits.parse::<u64>().ok().filter(|_| !suffix.starts_with(['.', 'e', 'E', 'x', 'b', 'o', '\'']));
    let near = value.into_iter().flat_map(|value| [value.checked_add(1), value.checked_sub(1)]).flatten();
    near.map(|value| format!("{sign}{value}{suffix}")).collect()
}

/// In C, C++ and Java: a 64-bit type, or the type of a table's cells.
fn narrower(syntax: &Syntax, parent: Node, node: Node) -> Option<Mutation> {
    let is_type = node.kind().ends_with("_type") || matches!(node.kind(), "sized_type_specifier" | "type_identifier");
    if !is_type || parent.kind() == "sized_type_specifier" || syntax.grammar == Grammar::Rust {
        return None;
    }
    let name = syntax.text(node);
    let after = syntax.code[node.end_byte()..].trim_start().trim_start_matches(syntax::in_word);
    let narrow = match C_WIDTHS.iter().find(|[wide, _]| *wide == name) {
        Some([_, narrow]) => narrow,
        None if node.kind() == "sized_type_specifier" && name.contains("long") => "int",
        None if name == "int" && after.starts_with(['[', '>']) => "short",
        None => return None,
    };
    Some(Mutation::at(node.byte_range(), narrow))
}

/// In Python: a `range` that stops one step early.
fn range_end(syntax: &Syntax, call: Node) -> Option<Mutation> {
    let is_range = call.kind() == "call" && syntax.field(call, "function") == "range";
    let arguments = syntax::children(call.child_by_field_name("arguments").filter(|_| is_range)?);
    let end = arguments.get(1).or(arguments.first())?.end_byte();
    let counts_down = arguments.get(2).is_some_and(|step| syntax.text(*step).starts_with('-'));
    Some(Mutation::at(end..end, if counts_down { " + 1" } else { " - 1" }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn mutants(code: &str, language: &str) -> Vec<String> {
        mutations(code, Grammar::of_extension(language).unwrap()).iter().map(|mutation| mutation.apply(code)).collect()
    }

    #[test]
    fn comments_strings_imports_and_templates_are_left_alone() {
        let cpp = "#include <map>\n// a + 1\nvector<pair<char, char>> v; /* 2 */ puts(\"1 < 2\"); return 0;";
        assert_eq!(mutants(cpp, "cpp"), [""; 0]);
        assert_eq!(mutants("use a::*;\nfn f<'a>() { let v: Vec<&'a str> = vec!['+']; }", "rs"), [""; 0]);
        assert_eq!(mutants("from a import *\n'''1 + 1'''\nprint(*a)  # 3", "py"), [""; 0]);
    }

    #[test]
    fn each_language_has_its_loop_bounds_and_widths() {
        assert_eq!(
            mutants("for i in a..b { f(i as i64) }", "rs"),
            ["for i in a..=b { f(i as i64) }", "for i in a..b { f(i as i32) }"]
        );
        assert_eq!(mutants("range(len(a))", "py"), ["range(len(a) - 1)"]);
        assert_eq!(mutants("long long s = i<n;", "c"), ["int s = i<n;", "long long s = i<=n;", "long long s = i>n;"]);
        assert_eq!(mutants("Math.max(x, 1L);", "java"), ["Math.min(x, 1L);", "Math.max(x, 2L);", "Math.max(x, 0L);"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_can_be_mutated(code in "([-+*/<>=!(),.'\"\\\\#e01 \né]|range|long|i64|\\PC){0,30}") {
            for language in [Grammar::Rust, Grammar::C, Grammar::Python] {
                for mutation in mutations(&code, language) {
                    let (_, before, after) = mutation.first_change(&code);
                    prop_assert_ne!(before, after);
                }
            }
        }
    }
}
