//! The `function` key as it is typed, and its checking.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::clauses::{self, RawClause};
use super::signature::{Argument, Scalar, Signature, Type};
use super::{CALLEE, Dialect, Function, Version, Written, reading};
use crate::input::{Fault, Input};
use crate::text;
use crate::units::ByteSize;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a function, like `{ name: two_sum, arguments: [a, k], returns: int }`")]
pub struct RawFunction {
    /// Written `two_sum` in C, Python and Rust, and `twoSum` in C++ and Java. Both are accepted everywhere.
    pub name: String,
    /// Another name in some languages.
    #[serde(default)]
    pub names: BTreeMap<String, String>,
    /// Variables of the input, each as `a` or `a as long`. All of them, by default.
    pub arguments: Option<Vec<String>>,
    /// `int`, `long`, `float`, `bool` or `string`, alone or after `list of` or `grid of`.
    pub returns: Option<String>,
    /// How the answers write true and false, like `[YES, NO]`. `[true, false]`, by default.
    pub booleans: Option<[String; 2]>,
    /// Hand-written drivers, by language. Without `returns`, only these languages are accepted.
    #[serde(default)]
    pub drivers: BTreeMap<String, String>,
    /// Hand-written starter files, by language.
    #[serde(default)]
    pub starters: BTreeMap<String, String>,
    /// The parts of the function's contract, so that a wrong answer can be named.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, RawClause>")]
    pub clauses: IndexMap<String, RawClause>,
}

pub fn fault(path: &[&str], message: impl Into<String>) -> Fault {
    Fault { path: ["function"].iter().chain(path).map(|key| key.to_string()).collect(), message: message.into() }
}

impl Function {
    /// `dir` is where the files that it names lie.
    pub fn new(raw: &RawFunction, input: Option<&Input>, dir: &Path) -> Result<Self, Fault> {
        raw.check_names()?;
        let signature = raw.returns.as_ref().map(|returns| raw.signature(returns, input)).transpose()?;
        let mut versions = BTreeMap::new();
        for (dialect, id, ..) in Dialect::ALL {
            let names = spellings(raw.names.get(id), &raw.name, dialect);
            let generated = signature.as_ref().map(|signature| dialect.write(signature, &names[0]));
            if let Some(written) = raw.completed(generated, id, &names[0], dir)? {
                versions.insert(dialect, Version { names, written, driver_file: raw.drivers.get(id).cloned() });
            }
        }
        if versions.is_empty() {
            return Err(fault(&[], "say what it `returns`, or give hand-written `drivers`"));
        }
        Ok(Self { versions, clauses: clauses::check(&raw.clauses)? })
    }
}

impl RawFunction {
    pub fn returns_floats(&self) -> bool {
        self.returns.as_ref().and_then(|typed| Type::parse(typed)).is_some_and(|it| it.scalar == Scalar::Float)
    }

    fn check_names(&self) -> Result<(), Fault> {
        let ids = Dialect::ALL.map(|(_, id, ..)| id);
        for (key, by_language) in [("names", &self.names), ("drivers", &self.drivers), ("starters", &self.starters)] {
            if let Some(id) = by_language.keys().find(|id| Dialect::of(id).is_none()) {
                return Err(fault(&[key, id], format!("`{id}` is not one of {}", ids.join(", "))));
            }
        }
        let others = self.names.iter().map(|(id, name)| (vec!["names", id], name));
        for (path, name) in others.chain([(vec!["name"], &self.name)]) {
            if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !is_plain(name) || name == "main" {
                return Err(fault(&path, "a function's name is letters, digits and `_`, and is not `main`"));
            }
        }
        Ok(())
    }

    /// What was generated, with the setter's own files in its place.
    fn completed(
        &self,
        generated: Option<Written>,
        id: &str,
        name: &str,
        dir: &Path,
    ) -> Result<Option<Written>, Fault> {
        let read = |key, files: &BTreeMap<String, String>| {
            let read = files.get(id).map(|file| text::read(&dir.join(file), ByteSize::mib(1))).transpose();
            read.map_err(|error| fault(&[key, id], format!("{error:#}")))
        };
        let (driver, starter) = (read("drivers", &self.drivers)?, read("starters", &self.starters)?);
        let mut written = match (generated, &driver, &starter) {
            (Some(generated), ..) => generated,
            (None, Some(_), Some(_)) => Written::default(),
            (None, None, None) => return Ok(None),
            (None, Some(_), None) => {
                return Err(fault(&["drivers", id], "give its signature in a file under `starters`"));
            }
            (None, None, Some(_)) => return Err(fault(&["starters", id], "there is no driver for this language")),
        };
        if let Some(starter) = starter {
            let missing = || fault(&["starters", id], format!("it does not define `{name}`"));
            written.heading = heading(&starter, id, name).ok_or_else(missing)?;
            written.starter = starter;
        }
        if let Some(driver) = driver {
            if !driver.contains("judge_drive") || !driver.contains(CALLEE) {
                return Err(fault(&["drivers", id], format!("a driver defines `judge_drive`, and calls `{CALLEE}`")));
            }
            written.driver = driver;
        }
        Ok(Some(written))
    }

    fn signature(&self, returns: &str, input: Option<&Input>) -> Result<Signature, Fault> {
        let input = input.ok_or_else(|| fault(&[], "there is no `input` for its arguments to come from"))?;
        let types = "a type is int, long, float, bool or string, alone or after `list of` or `grid of`";
        let returns = Type::parse(returns).ok_or_else(|| fault(&["returns"], types))?;
        let booleans = self.booleans.clone().unwrap_or(["true".into(), "false".into()]);
        if !booleans.iter().all(|word| is_plain(word)) || booleans[0] == booleans[1] {
            return Err(fault(&["booleans"], "these are two different words, like `[YES, NO]` or `[1, 0]`"));
        }
        let stated = input.variables().iter().filter(|variable| !variable.name.starts_with("len("));
        let typed = self.arguments.clone().unwrap_or_else(|| stated.map(|variable| variable.name.clone()).collect());
        let mut arguments = Vec::<Argument>::new();
        for (index, typed) in typed.iter().enumerate() {
            let fault = |message| fault(&["arguments", &index.to_string()], message);
            let argument = Argument::new(typed, input).map_err(fault)?;
            if arguments.iter().any(|other| other.variable == argument.variable) {
                return Err(fault(format!("`{typed}` is already an argument")));
            }
            arguments.push(argument);
        }
        let steps = reading::steps(input)
            .map_err(|why| fault(&[], format!("{why}; leave out `returns`, and give hand-written `drivers`")))?;
        Ok(Signature { arguments, returns, booleans, steps, variables: input.variables().len() })
    }
}

pub fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The line of a starter on which the function's definition starts, to the end of its parameters.
fn heading(starter: &str, id: &str, name: &str) -> Option<String> {
    let tokens = Dialect::of(id)?.syntax().code_tokens(starter);
    let at = tokens.windows(2).position(|pair| pair[0].text == name && pair[1].text == "(")?;
    let last_line = tokens[at..].iter().find(|token| token.text == ")")?.line;
    let lines: Vec<_> = starter.lines().take(last_line).skip(tokens[at].line - 1).map(str::trim).collect();
    Some(lines.join(" ").trim_end_matches([' ', '{', ':']).into())
}

fn spellings(own: Option<&String>, name: &str, dialect: Dialect) -> Vec<String> {
    let (mut snake, mut camel, mut previous) = (String::new(), String::new(), ' ');
    for c in name.chars() {
        let starts_word = c.is_ascii_uppercase() && (previous.is_ascii_lowercase() || previous.is_ascii_digit());
        snake.extend(starts_word.then_some('_').into_iter().chain([c.to_ascii_lowercase()]));
        camel.extend((c != '_').then(|| if previous == '_' { c.to_ascii_uppercase() } else { c }));
        previous = c;
    }
    let both = if matches!(dialect, Dialect::Cpp | Dialect::Java) { [camel, snake] } else { [snake, camel] };
    own.cloned().into_iter().chain(both).chain([name.into()]).collect()
}
