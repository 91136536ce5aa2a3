//! Arguments and results as feedback shows them.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::code::quoted;
use super::signature::{Argument, Scalar, Shape, Signature, Type};
use crate::input::{Input, Values};
use crate::syntax::Grammar;

/// How Python's driver prints a value of the wrong type.
static MARKED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(?:\w+:)?(<[^<>]*>|[^<>]*)>").expect("a valid pattern"));

/// One occurrence of an argument, as code. Linked lists and binary trees are written as on LeetCode.
pub fn argument(input: &Input, values: &Values, argument: &Argument, occurrence: usize, grammar: Grammar) -> String {
    let (id, r#type) = (argument.variable, argument.r#type);
    let variable = &input.variables[id];
    let items = values.items(id, occurrence).unwrap_or_default();
    let words = |items: &[i64]| items.iter().map(|item| variable.show(*item)).collect_vec();
    let one = |word: &String| scalar(word, r#type.scalar, grammar);
    match r#type.shape {
        Shape::One if variable.is_text() => one(&items.iter().map(|code| char::from(*code as u8)).collect()),
        Shape::One => one(&words(items).concat()),
        Shape::List if variable.is_number() || variable.list().is_some() => {
            list(&words(items).iter().map(one).collect_vec(), r#type.scalar, grammar)
        }
        Shape::BinaryTree => brackets(input.level_order(values, id, occurrence)),
        // Only the constructor takes what has lines of its own.
        _ if variable.list().is_none() => {
            let text = input.render_only(values, &|name| name == variable.name);
            brackets(String::from_utf8_lossy(&text).lines().map(|row| match variable.is_text() {
                true => quoted(row),
                false => brackets(row.split_whitespace()),
            }))
        }
        _ => brackets(words(items)),
    }
}

fn scalar(word: &str, scalar: Scalar, grammar: Grammar) -> String {
    match (scalar, grammar) {
        (Scalar::String, Grammar::Rust) => format!("{}.to_string()", quoted(word)),
        (Scalar::String, _) => quoted(word),
        (Scalar::Bool, _) => boolean(word == "1", grammar).into(),
        (Scalar::Long, Grammar::Java) => format!("{word}L"),
        (Scalar::Float, _) if !word.contains('.') => format!("{word}.0"),
        _ => word.into(),
    }
}

fn boolean(value: bool, grammar: Grammar) -> &'static str {
    let words = if grammar == Grammar::Python { ["False", "True"] } else { ["false", "true"] };
    words[usize::from(value)]
}

fn list(items: &[String], scalar: Scalar, grammar: Grammar) -> String {
    let (count, items) = (items.len(), items.join(", "));
    let [c, java] = [["int", "int"], ["long long", "long"], ["double"; 2], ["bool", "boolean"], ["char *", "String"]]
        [scalar as usize];
    match grammar {
        Grammar::C if count == 0 => "NULL, 0".into(),
        Grammar::C => format!("({c}[]){{{items}}}, {count}"),
        Grammar::Cpp => format!("{{{items}}}"),
        Grammar::Java => format!("new {java}[]{{{items}}}"),
        Grammar::Python => format!("[{items}]"),
        Grammar::Rust => format!("vec![{items}]"),
    }
}

fn brackets(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    format!("[{}]", items.into_iter().format(", "))
}

/// What a driver printed for a call, on one line.
pub fn result(printed: &str, signature: &Signature, grammar: Grammar) -> String {
    let printed = printed.strip_suffix('\n').unwrap_or(printed);
    let unmarked = MARKED.replace_all(printed, "$1");
    if grammar == Grammar::Python && MARKED.find(printed).is_some_and(|found| found.len() == printed.len()) {
        return unmarked.into();
    }
    let printed = if grammar == Grammar::Python { &unmarked } else { printed };
    let Ok(Type { scalar, shape }) = signature.printed().exactly_one() else {
        return format!("({})", printed.lines().format(", "));
    };
    let one = |word: &str| match (scalar, word) {
        (Scalar::String, _) => quoted(word),
        (Scalar::Bool, "true" | "false") => boolean(word == "true", grammar).into(),
        _ => word.into(),
    };
    let row = |line: &str| brackets(line.split_whitespace().map(one));
    match (shape, scalar) {
        (Shape::One, _) => one(printed),
        (Shape::List, Scalar::String) => brackets(printed.lines().map(one)),
        (Shape::Grid, _) => brackets(printed.lines().map(row)),
        _ => row(printed),
    }
}
