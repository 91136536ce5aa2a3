use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// `lines` is the value of `input:` without its brackets; `require` is separated by `;`.
pub fn described(lines: &str, require: &str) -> Result<Input, Fault> {
    let require: Vec<_> = require.split_terminator(';').map(String::from).collect();
    Input::new(&serde_yaml::from_str(&format!("[{lines}]")).unwrap(), &require)
}

pub const PILES: &str = "n: {type: int, min: 2, max: 500}, a: {type: list, length: n, min: 1, max: 500}";
pub const CASES: &str = "t: {type: int, min: 1, max: 100}, cases: {type: repeat, count: t, lines: [
    {n: {type: int, min: 1, max: 1000}, x: {type: float, min: -1, max: 1, decimals: 2}},
    s: {type: string, length: 0..n, alphabet: 01}]}";
pub const COMMANDS: &str = "all: {type: repeat, count: 1..50, lines: [op: {type: choice, of: {
    push: {x: {type: int, min: 1, max: 99}}, find: {y: {type: earlier, of: x}}, pop: }}]}";
pub const STACK: &str = "op != 'pop' or sum_before(op == 'push') > sum_before(op == 'pop'); sum(x) <= 500";
const MIXED: &str = "{n: {type: int, min: 1, max: 9}, m: {type: int, min: 0, max: 9}},
    p: {type: permutation, length: n}, g: {type: grid, rows: 2, columns: n, alphabet: '.#'},
    t: {type: tree, nodes: n, parents: true},
    e: {type: graph, nodes: n, edges: m, directed: true, acyclic: true, weights: {min: -5, max: 5}}";
const MIXED_INPUT: &str = "3 2\n3 1 2\n.#.\n##.\n1 2\n1 2 -5\n2 3 0\n";

fn cause(input: &Input, text: &str) -> String {
    input.validate(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn what_is_read_is_written_back() {
    for (lines, text) in [(MIXED, MIXED_INPUT), (CASES, "2\n3 -0.05\n010\n1 1.00\n\n")] {
        let input = described(lines, "").unwrap();
        assert_eq!(input.render(&input.validate(text.as_bytes()).unwrap()), text.as_bytes());
    }
}

#[test]
fn an_input_may_be_saved_in_any_usual_way() {
    let input = described(PILES, "").unwrap();
    for text in ["2\n1 2", "2\r\n1 2\r\n", "2 \n 1\t2\n\n\n"] {
        assert_eq!(input.validate(text.as_bytes()), input.validate(b"2\n1 2\n"));
    }
}

#[test]
fn an_invalid_input_gets_a_line_and_a_cause() {
    let input = described(PILES, "sum(a) % 2 == 1; max(a) <= 9").unwrap();
    assert_eq!(cause(&input, "2\n1\n"), "line 2: item 2 of `a` is missing");
    assert_eq!(cause(&input, "2\n1 501\n"), "line 2: item 2 of `a` is above its maximum");
    assert_eq!(cause(&input, "2 1 2\n"), "line 1: the line goes on after `n`");
    assert_eq!(cause(&input, "2\n1 1\n"), "it does not meet `sum(a) % 2 == 1`");
    assert_eq!(cause(&input, "2\n1 10\n"), "it does not meet `max(a) <= 9`");
    let input = described(MIXED, "").unwrap();
    assert_eq!(cause(&input, &MIXED_INPUT.replace("3 1 2", "3 1 1")), "line 2: `p` has an item twice");
    assert_eq!(cause(&input, &MIXED_INPUT.replace("2 3 0", "2 1 0")), "line 7: `e` has a cycle");
}

#[test]
fn a_condition_holds_in_each_repetition_and_a_sum_spans_them() {
    let input = described(CASES, "sum(n) <= 5; len(s) >= 1; count(s == '1') <= 1").unwrap();
    assert!(input.validate(b"2\n3 0\n010\n2 0.5\n1\n").is_ok());
    assert_eq!(cause(&input, "2\n3 0\n0\n3 0\n1\n"), "it does not meet `sum(n) <= 5`");
    assert_eq!(cause(&input, "2\n3 0\n0\n2 0\n11\n"), "it does not meet `count(s == '1') <= 1`");
}

#[test]
fn conditions_narrow_ranges() {
    let input = described(PILES, "n % 7 == 0; all(abs(a - 10) < 3); sum(a) <= 800").unwrap();
    let ranges: Vec<_> = input.variables.iter().map(|variable| (variable.range.lo, variable.range.hi)).collect();
    assert_eq!(ranges, [(7, 98), (8, 12)]);
}

#[test]
fn a_fault_names_its_key() {
    let path = |lines, require| described(lines, require).unwrap_err().path.join(".");
    assert_eq!(path("n: {type: int, min: 1, max: m}", ""), "input.0.n.max");
    assert_eq!(path("n: {type: int, min: 1, max: 9, sorted: true}", ""), "input.0.n.sorted");
    assert_eq!(path("a: {type: list, length: 9, min: 1, max: 5, distinct: true}", ""), "input.0.a");
    assert_eq!(path(PILES, "n % 2 == 0; n % 2 == 1; n > 3"), "require.1");
    assert_eq!(path(PILES, "sum(a) < 2"), "require.0");
}

#[test]
fn commands_follow_their_words_and_what_came_before() {
    let input = described(COMMANDS, &format!("{STACK}; min(x) < 9")).unwrap();
    let text = "push 4\nfind 4\npush 50\npop\npop\n";
    assert_eq!(input.render(&input.validate(text.as_bytes()).unwrap()), text.as_bytes());
    assert_eq!(cause(&input, "push 4\nfind 5\npush 5\n"), "line 2: `y` is not one of the earlier values");
    assert_eq!(cause(&input, "push 4\npop 4\n"), "line 2: the line goes on after `op`");
    assert_eq!(cause(&input, "peek\n"), "line 1: `op` is not one of its words");
    assert!(cause(&input, "push 4\npop\npop\n").contains("op != 'pop'"));
    assert_eq!(cause(&input, "push 40\npop\n"), "it does not meet `min(x) < 9`");
}

#[test]
fn a_part_of_an_input_keeps_its_literals_alternatives_and_closing_lines() {
    let lines = "{k: {type: choice, of: {a: {n: {type: int, min: 1, max: 9}}, b: }}, is: {type: literal, text: is}},
        rows: {type: repeat, count: 0..3, until: 0, lines: [x: {type: int, min: 1, max: 9}]}";
    let input = described(lines, "").unwrap();
    let values = input.validate(b"a 3 is\n7\n0\n").unwrap();
    assert_eq!(input.render_only(&values, &|name| name == "k"), b"a 3\n");
    assert_eq!(input.render_only(&values, &|name| name != "k"), b"is\n7\n0\n");
}

#[test]
fn a_description_that_cannot_be_read_back_is_refused() {
    let x = "x: {type: int, min: 1, max: 9}";
    for (lines, require, words) in [
        (format!("r: {{type: repeat, count: 1..5, lines: [{x}]}}, y: {{type: literal, text: a}}"), "", "needs `until`"),
        (
            format!("{{r: {{type: repeat, count: 1..5, words: {{{x}}}}}, y: {{type: literal, text: a}}}}"),
            "",
            "last on its line",
        ),
        (format!("r: {{type: repeat, count: 10, distinct: true, lines: [{x}]}}"), "", "to be distinct"),
        (format!("r: {{type: repeat, count: 3, sorted: y, lines: [{x}]}}"), "", "`y` is not"),
        ("s: {type: string, pattern: 'a+'}".into(), "", "any length"),
        ("s: {type: string, pattern: '(a'}".into(), "", "unclosed group"),
        ("s: {type: string, pattern: '(ab)+', length: 3}".into(), "", "its pattern allows"),
        ("s: {type: string, pattern: '[ab]*a[ab]{30}', length: 40}".into(), "", "too large"),
        ("c: {type: choice, of: [push, pop]}".into(), "c != 'pups'", "`pups` is not"),
        ("c: {type: choice, of: [1, 2]}".into(), "c != '1'", "never that"),
    ] {
        let message = described(&lines, require).unwrap_err().message;
        assert!(message.contains(words), "{lines}: {message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_input_is_refused_or_reads_back(at in 0..MIXED_INPUT.len(), cut in 0..3usize, new in "[-0-9 .#\n]{0,3}|9{19}") {
        let input = described(MIXED, "").unwrap();
        let text = [&MIXED_INPUT[..at], &new, MIXED_INPUT.get(at + cut..).unwrap_or("")].concat();
        if let Ok(values) = input.validate(text.as_bytes()) {
            prop_assert_eq!(input.validate(&input.render(&values)), Ok(values));
        }
    }

    #[test]
    fn a_pattern_matches_what_a_regular_expression_does(
        pattern in r"(([ab1]|\[a-b\]|\((a|b1)\|(1|)\))[*+?]?(\{0,2\})?\|?){1,4}", text in "[ab1]{0,5}"
    ) {
        let own = TextPattern::new(&pattern).unwrap();
        let mut codes: Vec<_> = text.bytes().map(i64::from).collect();
        let matches = regex_lite::Regex::new(&format!("^({pattern})$")).unwrap().is_match(&text);
        prop_assert_eq!(own.matches(&codes), matches);
        let has_length = own.has_length(&(text.len() as i128).into()) == 1.into();
        prop_assert_eq!(own.fit(&mut codes, &own.alphabet()).is_some(), has_length);
        prop_assert_eq!(own.matches(&codes), has_length);
    }

    #[test]
    fn no_condition_makes_the_checker_panic(
        rule in "(sum|min|max|len|abs|)\\([tnxs]([-+*/%^][tnxs0-9]|\\[-?[0-9n]\\])?\\) (<|<=|==|!=|>) (max\\(n\\)|[tnxs0-9])"
    ) {
        if let Ok(input) = described(CASES, &rule) {
            let _ = input.validate(b"2\n3 -0.05\n010\n1 1.00\n\n");
        }
    }
}
