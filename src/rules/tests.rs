//! What each rule means in each language. `tests/cli/rules.rs` has what becomes of a grade.

use super::calls::Start;
use super::code::OwnCode;
use super::inspection::{Finding, Inspection};
use super::rule::Rule;
use crate::language::paths::extension;
use crate::syntax::Grammar;

/// A case starts with `=== FILE`, its rule and what becomes of it. `--- FILE` starts another file.
/// A rule that is broken names the line that ends in `!!`, if there is one.
const CASES: &str = include_str!("cases.txt");

fn finding(files: Vec<(String, String)>, how: &str, rule: &str) -> Finding {
    let grammar = Grammar::of_extension(extension(&files[0].0)).unwrap();
    let code = OwnCode::new(grammar, files, vec!["staff.py".into(), "staff.h".into(), "staff.rs".into()]);
    let inspection = Inspection::new(&code, Start::Program(&["solve".to_string()].into()));
    let rule = Rule::parse(rule).unwrap();
    if how == "forbid" { inspection.forbid(&rule) } else { inspection.require(&rule) }
}

#[test]
fn each_case_gets_its_finding() {
    let mut wrong = Vec::new();
    for case in CASES.split("=== ").skip(1) {
        let (heading, body) = case.split_once('\n').unwrap();
        let [name, how, rules, expected] = heading.split(' ').collect::<Vec<_>>()[..] else { panic!("{heading}") };
        let body = format!("{name}\n{body}");
        let files: Vec<_> = body.split("--- ").map(|file| file.split_once('\n').unwrap()).collect();
        let marked = |(name, code): &(&str, &str)| {
            code.lines().position(|line| line.ends_with("!!")).map(|at| format!("line {} of {name}", at + 1))
        };
        let place = files.iter().find_map(marked).unwrap_or_default();
        for rule in rules.split(',') {
            let files = files.iter().map(|(name, code)| (name.to_string(), code.replace("!!\n", "\n"))).collect();
            match (finding(files, how, rule), expected) {
                (Finding::Kept, "kept") => {}
                (Finding::Broken(why), "broken") | (Finding::Unsure(why), "unsure") if why.contains(&place) => {}
                (found, _) => wrong.push(format!("{rule} gives {found:?} in: {case}")),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn code_that_is_too_deep_or_expands_too_far_is_left_to_a_person() {
    let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(3000), close.repeat(3000));
    let doubling: String = (0..40).map(|at| format!("#define A{} A{at} + A{at}\n", at + 1)).collect();
    for (name, code) in [
        ("a.py", format!("x = {}", nested("f([", "])"))),
        ("a.py", format!("x = a{}", ".b()".repeat(3000))),
        ("a.rs", format!("fn main() {{ {} }}", nested("f(|| {", "})"))),
        ("a.rs", format!("fn main() {{ m!{} }}", nested("(", ")"))),
        ("A.java", format!("class A {{ int x = {}; }}", nested("new A() { int f() { return ", "; } }"))),
        ("a.cpp", format!("int x = {};", nested("f([] { auto g = [] { return ", "; }; })"))),
        ("a.c", format!("#define F(x) x\nint x = {};", nested("F(", ")"))),
        ("a.c", format!("{doubling}int x = A40;")),
    ] {
        let found = finding(vec![(name.into(), code)], "forbid", "recursion");
        assert!(matches!(found, Finding::Unsure(_)), "{name}: {found:?}");
    }
}

#[test]
fn a_slip_for_a_keyword_is_refused_and_a_real_name_is_not() {
    for (slip, keyword) in [("loops", "loop"), ("recursoin", "recursion"), ("Goto", "goto"), ("while", "loop")] {
        assert!(Rule::parse(slip).unwrap_err().starts_with(&format!("`{slip}` is no rule; did you mean `{keyword}`?")));
    }
    for name in ["log", "pop", "floor", "glob", "sort()", ".sort", "vec!", "<string.h>", "importlib", "pool"] {
        assert!(Rule::parse(name).is_ok(), "{name}");
    }
    assert!(["", "a b", "a..b", "*"].iter().all(|name| Rule::parse(name).is_err()));
}
