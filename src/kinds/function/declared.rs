//! Arguments that are described where they are named, as those of a method are. They become variables of one input.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_yaml::{Mapping, Value};

use super::signature::Argument;
use crate::input::{Fault, Input, RawInput};

/// The keys of a description that may name other variables.
const EXPRESSIONS: [&str; 8] = ["min", "max", "length", "rows", "columns", "nodes", "edges", "of"];

#[derive(Clone, Debug)]
pub struct Declared {
    pub name: String,
    /// What follows `as`.
    wanted: Option<String>,
    /// Its name in the input, which no other variable has.
    pub variable: String,
    /// The entry of `arguments` that it is in.
    pub entry: usize,
    /// Where it lies in the spec.
    pub path: Vec<String>,
    pub description: Value,
}

/// The arguments beneath `path`, in order.
pub fn list(arguments: Option<&RawInput>, path: &[&str]) -> Result<Vec<Declared>, Fault> {
    let entries = serde_yaml::to_value(arguments).expect("a description is plain data");
    let mut all = Vec::<Declared>::new();
    for (entry, keys) in entries.as_sequence().into_iter().flatten().enumerate() {
        for (key, description) in keys.as_mapping().into_iter().flatten() {
            let key = key.as_str().unwrap_or_default();
            let (name, wanted) = Argument::split(key);
            let fault = |message| Fault::at(&[path, &["arguments", &entry.to_string(), key]].concat(), message);
            if matches!(description["type"].as_str(), Some("repeat" | "literal")) || description["of"].is_mapping() {
                return Err(fault("an argument is one value, such as a number, a string, a list or a grid"));
            }
            if all.iter().any(|other| other.name == name) {
                return Err(fault("an earlier argument has this name"));
            }
            let (wanted, path, description) = (wanted.map(String::from), fault("").path, description.clone());
            all.push(Declared { name: name.into(), wanted, variable: name.into(), entry, path, description });
        }
    }
    Ok(all)
}

/// Puts `owner` before the variable's name of each argument that `is_taken`, wherever the arguments use it.
pub fn rename(arguments: &mut [Declared], owner: &str, is_taken: impl Fn(&str) -> bool) {
    for argument in arguments.iter_mut().filter(|argument| is_taken(&argument.name)) {
        argument.variable = format!("{owner}_{}", argument.name);
    }
    let renamed = arguments.to_vec();
    for argument in arguments {
        edit_expressions(&mut argument.description, &|text| with_variables(text, &renamed));
    }
}

/// An expression over the arguments' names, as one over their variables.
pub fn with_variables(expression: &str, arguments: &[Declared]) -> String {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"'[^']*'|\w+ *\(|\w+").expect("it is well formed"));
    let variable = |word: &Captures| {
        arguments.iter().find(|argument| argument.name == word[0]).map_or(word[0].into(), |it| it.variable.clone())
    };
    WORDS.replace_all(expression, variable).into()
}

fn edit_expressions(description: &mut Value, edit: &dyn Fn(&str) -> String) {
    for (key, value) in description.as_mapping_mut().into_iter().flatten() {
        match value {
            Value::String(text) if key.as_str().is_some_and(|key| EXPRESSIONS.contains(&key)) => *text = edit(text),
            _ => edit_expressions(value, edit),
        }
    }
}

/// The arguments side by side, as the keys of one line.
pub fn line(arguments: &[Declared]) -> Value {
    let keys = arguments.iter().map(|argument| (argument.variable.clone().into(), argument.description.clone()));
    Mapping::from_iter(keys).into()
}

/// A line for each entry.
pub fn lines(arguments: &[Declared]) -> Vec<Value> {
    arguments.chunk_by(|a, b| a.entry == b.entry).map(line).collect()
}

pub fn mapping<const N: usize>(keys: [(&str, Value); N]) -> Value {
    Mapping::from_iter(keys.map(|(key, value)| (key.into(), value))).into()
}

/// The input with these lines. A fault is placed at the argument that it is about, and else at `otherwise`.
pub fn input(lines: Vec<Value>, arguments: &[&Declared], otherwise: &[&str]) -> Result<Input, Fault> {
    let raw = serde_yaml::from_value(lines.into()).map_err(|error| Fault::at(otherwise, error.to_string()))?;
    Input::new(&raw, &[]).map_err(|Fault { path, message }| {
        let at_argument = |step: usize| {
            // Variables are the keys of an entry, or of a word of a choice.
            let is_key = path[step - 1].parse::<usize>().is_ok() || step > 1 && path[step - 2] == "of";
            let argument = arguments.iter().find(|argument| is_key && argument.variable == path[step])?;
            Some([&argument.path, &path[step + 1..]].concat())
        };
        match (1..path.len()).rev().find_map(at_argument) {
            Some(path) => Fault { path, message },
            None => Fault::at(otherwise, message),
        }
    })
}

/// The arguments of one call, in an input that was made of them.
pub fn checked(arguments: &[Declared], input: &Input) -> Result<Vec<Argument>, Fault> {
    let checked = |Declared { name, wanted, variable, path, .. }: &Declared| {
        let id = input.variables.iter().position(|it| it.name == *variable).expect("each argument is a variable");
        Argument::of_one_value(name, id, wanted.as_deref(), input)
            .map_err(|message| Fault { path: path.clone(), message })
    };
    arguments.iter().map(checked).collect()
}
