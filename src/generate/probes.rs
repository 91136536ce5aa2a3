//! Makes a copy of the reference that tells which way each of its comparisons and conditions goes.
//!
//! `a < b` becomes `judge_seen(7, a < b, (b) < (a))`, which needs no types and tells less, equal and greater apart.
//! The copy writes `@seen N` to standard error when it first meets an outcome, and `@work` after each fixed number of
//! probes. It stops after [`MOST_WORK`] of those, so its work is measured and bounded without a clock.

use std::collections::BTreeSet;

use crate::syntax::{self, Edit, Grammar, Node, Syntax};

pub const SEEN: &str = "@seen ";
pub const WORK: &str = "@work";
pub const MOST_WORK: usize = 64;
const MOST_PROBES: usize = 400;

/// With these, the way through a program can differ from run to run or from one library to another.
const UNREPEATABLE: &str = "rand srand random random_device mt19937 mt19937_64 shuffle random_shuffle time clock chrono \
    Instant SystemTime thread threading HashMap HashSet unordered_map unordered_set unordered_multimap unordered_multiset";
/// Calls that may be made twice.
const PURE: &str = "abs fabs llabs sqrt pow hypot min max len size length strlen top front back";
/// Code in these runs while compiling, or as often as a library's sort cares to call it.
const UNPROBED: &str = "lambda lambda_expression closure_expression template_argument_list array_declarator \
    static_assert_declaration const_item static_item mod_item array_type";
const EFFECTS: &str = "assignment_expression update_expression comma_expression named_expression macro_invocation \
    await yield try_expression block lambda lambda_expression closure_expression";

/// `{size}` is the number of outcomes and `{most}` is [`MOST_WORK`]. A program may have made `int` a macro.
const C: &str = r#"
void judge_tell(unsigned, const char *, ...) __asm__("dprintf");
void judge_stop(unsigned) __asm__("_exit");
static unsigned judge_seen(unsigned probe, unsigned holds, unsigned reversed) {
    static char seen[{size}];
    static unsigned calls;
    unsigned outcome = 4 * probe + 2 * holds + reversed;
    if (!seen[outcome]) seen[outcome] = 1, judge_tell(2, "\n@seen %u\n", outcome);
    if (++calls % (1 << 18) == 0) judge_tell(2, "\n@work\n");
    if (calls >> 18 == {most}) judge_stop(0);
    return holds;
}
"#;
const PYTHON: &str = r#"import os as judge_os
judge_outcomes, judge_calls = set(), [0]
def judge_seen(probe, holds, other):
    outcome = 4 * probe + (2 if holds else 0) + (1 if other else 0)
    if outcome not in judge_outcomes:
        judge_outcomes.add(outcome)
        judge_os.write(2, b"\n@seen %d\n" % outcome)
    judge_calls[0] += 1
    if judge_calls[0] % 2048 == 0:
        judge_os.write(2, b"\n@work\n")
        if judge_calls[0] // 2048 == {most}:
            judge_os._exit(0)
    return holds
"#;
const RUST: &str = r#"
fn judge_seen(probe: usize, holds: bool, reversed: bool) -> bool {
    static mut SEEN: [bool; {size}] = [false; {size}];
    static mut CALLS: usize = 0;
    let outcome = 4 * probe + 2 * holds as usize + reversed as usize;
    unsafe {
        if !SEEN[outcome] { SEEN[outcome] = true; eprint!("\n@seen {}\n", outcome); }
        CALLS += 1;
        if CALLS % (1 << 18) == 0 { eprint!("\n@work\n"); }
        if CALLS >> 18 == {most} { std::process::exit(0); }
    }
    holds
}
"#;

/// The code with its probes, and how many there are. `None` if there is nothing to probe, or it cannot be relied on.
pub fn probed(code: &str, grammar: Grammar) -> Option<(String, usize)> {
    let helper = match grammar {
        Grammar::C | Grammar::Cpp => C,
        Grammar::Python => PYTHON,
        Grammar::Rust => RUST,
        // A JVM starts too slowly for a wide search.
        Grammar::Java => return None,
    };
    let syntax = grammar.parse(code);
    let tokens = syntax.code_tokens();
    let is_use = |pair: &[syntax::Token]| {
        listed(UNREPEATABLE, pair[0].text) && (listed("( . :: <", pair[1].text) || pair[1].is_word())
    };
    if tokens.windows(2).any(is_use) || grammar == Grammar::Python && makes_set(&syntax) {
        return None;
    }
    let passed = tokens.windows(2).filter(|pair| listed(") ,", pair[1].text)).map(|pair| pair[0].text).collect();
    let mut prober = Prober { syntax: &syntax, passed, openings: Vec::new(), closings: Vec::new() };
    let mut first = None;
    for item in syntax::children(syntax.root()?) {
        prober.visit(item);
        first = first.or((!prober.openings.is_empty()).then_some(item.start_byte()));
    }
    let Prober { openings, closings, .. } = prober;
    let count = openings.len();
    let place = first.map(|first| if grammar == Grammar::Rust { code.len() } else { first })?;
    let helper = helper.replace("{size}", &(4 * count).to_string()).replace("{most}", &MOST_WORK.to_string());
    // At one offset, inner calls close first and outer ones open first.
    let edits = closings.into_iter().rev().chain([(place..place, helper)]).chain(openings).collect();
    Some((syntax::edited(code, edits), count))
}

/// The order of a set differs between versions of Python. One that is only asked `x in {...}` has no order.
fn makes_set(syntax: &Syntax) -> bool {
    syntax.root().into_iter().flat_map(|root| syntax::descendants(root, |_| true)).any(|node| match node.kind() {
        "identifier" => listed("set frozenset", syntax.text(node)),
        "set" | "set_comprehension" => node.parent().is_none_or(|parent| parent.kind() != "comparison_operator"),
        _ => false,
    })
}

fn listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

struct Prober<'a> {
    syntax: &'a Syntax<'a>,
    /// The words that end an argument. A function among them may be a sort's comparator.
    passed: BTreeSet<&'a str>,
    openings: Vec<Edit>,
    closings: Vec<Edit>,
}

impl Prober<'_> {
    fn visit(&mut self, item: Node) {
        let nodes: Vec<_> = syntax::descendants(item, |node| self.is_probed(*node)).collect();
        let mut conditions = BTreeSet::new();
        for node in nodes {
            if self.openings.len() == MOST_PROBES || node.has_error() || !self.is_probed(node) {
                continue;
            }
            let condition = node.child_by_field_name("condition").filter(|_| node.kind() != "switch_statement");
            conditions.extend(condition.map(|condition| condition.id()));
            if let Some(reversed) = self.comparison(node) {
                self.wrap(node, reversed);
            } else if conditions.contains(&node.id()) {
                match self.inner_conditions(node) {
                    Some(inner) => conditions.extend(inner.iter().map(Node::id)),
                    None => self.wrap(node, None),
                }
            } else if node.kind() == "for_statement" || node.kind() == "for_expression" {
                self.count_rounds(node);
            }
        }
    }

    fn is_probed(&self, node: Node) -> bool {
        if !matches!(node.kind(), "function_definition" | "function_item") {
            let is_constant = node.kind() == "declaration"
                && (node.parent().is_some_and(|parent| parent.parent().is_none())
                    || self
                        .syntax
                        .text(node)
                        .split_whitespace()
                        .take(2)
                        .any(|word| listed("const constexpr static", word)));
            return !listed(UNPROBED, node.kind()) && !is_constant;
        }
        let body = node.child_by_field_name("body").map_or(node.end_byte(), |body| body.start_byte());
        let heading = self.syntax.code[node.start_byte()..body].split('(').next().unwrap_or_default();
        let words: Vec<_> = heading.split(|c| !syntax::in_word(c)).filter(|word| !word.is_empty()).collect();
        let is_special = words.iter().any(|word| listed("operator constexpr cmp partial_cmp __lt__", word));
        !is_special
            && !words.windows(2).any(|pair| pair == ["const", "fn"])
            && words.last().is_none_or(|name| !self.passed.contains(name))
    }

    /// For a comparison: the same with its sides swapped, where that tells more and has no effects.
    fn comparison(&self, node: Node) -> Option<Option<String>> {
        let sign = match node.kind() {
            "binary_expression" => self.syntax.field(node, "operator"),
            "comparison_operator" => self.syntax.field(node, "operators"),
            _ => return None,
        };
        let is_order = listed("< <= > >=", sign);
        let reversed = match syntax::children(node)[..] {
            [left, right] if is_order && self.is_pure(node) => {
                Some(format!("({}) {sign} ({})", self.syntax.text(right), self.syntax.text(left)))
            }
            _ => None,
        };
        (is_order || listed("== !=", sign) || node.kind() == "comparison_operator").then_some(reversed)
    }

    fn is_pure(&self, node: Node) -> bool {
        syntax::descendants(node, |_| true).all(|inner| match inner.kind() {
            "call" | "call_expression" => self
                .syntax
                .field(inner, "function")
                .rsplit(|c| !syntax::in_word(c))
                .next()
                .is_some_and(|name| listed(PURE, name)),
            kind => !listed(EFFECTS, kind),
        })
    }

    /// The conditions that this one is made of. `None` if it is one to be probed itself.
    fn inner_conditions<'t>(&self, node: Node<'t>) -> Option<Vec<Node<'t>>> {
        let is_logic = listed("&& || and or ! not", self.syntax.field(node, "operator"));
        match node.kind() {
            "condition_clause" => Some(node.child_by_field_name("value").into_iter().collect()),
            "parenthesized_expression" | "not_operator" => Some(syntax::children(node)),
            _ if is_logic => Some(syntax::children(node)),
            kind if kind.ends_with("_expression")
                || listed("identifier call subscript attribute binary_operator", kind) =>
            {
                None
            }
            // `while True` has one outcome, but its rounds are work.
            "true" | "number_literal" | "integer" => None,
            _ => Some(Vec::new()),
        }
    }

    fn wrap(&mut self, node: Node, reversed: Option<String>) {
        let probe = self.openings.len();
        let (opening, closing) = if self.syntax.grammar.is_c_family() {
            (
                format!("(judge_seen({probe}, ("),
                format!(") ? 1 : 0, {} ? 1 : 0) != 0)", reversed.as_deref().unwrap_or("0")),
            )
        } else {
            (format!(" judge_seen({probe}, ("), format!("), {})", reversed.as_deref().unwrap_or("0 > 1")))
        };
        self.openings.push((node.start_byte()..node.start_byte(), self.spaced(node, opening)));
        self.closings.push((node.end_byte()..node.end_byte(), closing));
    }

    /// A call needs a space after a keyword, as in `if(a)<b`, and must have none at the start of a line.
    fn spaced(&self, node: Node, opening: String) -> String {
        if self.syntax.code[..node.start_byte()].ends_with(syntax::in_word) {
            opening
        } else {
            opening.trim_start().into()
        }
    }

    /// In Python and Rust a `for` has no comparison that would count its work.
    fn count_rounds(&mut self, node: Node) {
        let Some(body) = node.child_by_field_name("body") else { return };
        let (call, start) = (format!("judge_seen({}, 1 > 0, 0 > 1)", self.openings.len()), body.start_byte());
        let indent = self.syntax.code[..start].rsplit('\n').next().unwrap_or_default();
        match self.syntax.grammar {
            Grammar::Rust => self.openings.push((start + 1..start + 1, format!("{call};"))),
            Grammar::Python if indent.trim().is_empty() => {
                self.openings.push((start..start, format!("{call}\n{indent}")))
            }
            Grammar::Python => self.openings.push((start..start, format!("{call}; "))),
            _ => {}
        }
    }
}
