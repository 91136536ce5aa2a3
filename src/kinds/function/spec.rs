//! The `function` key as it is typed, and its checking.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use itertools::Itertools;

use super::clauses::RawClause;
use super::driver::{CALLEE, Code, Dialect};
use super::signature::{Argument, Scalar, Signature, Type};
use super::{c, java, python, reading, rust};
use crate::input::{Fault, Input, Structure};
use crate::text;
use crate::units::ByteSize;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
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

/// The languages that have drivers.
const DIALECTS: [&Dialect; 5] = [&c::C, &c::CPP, &java::JAVA, &python::PYTHON, &rust::RUST];

/// The function in one language.
#[derive(Clone, Debug)]
pub struct Version {
    pub dialect: &'static Dialect,
    /// The spellings that are accepted, the usual one first.
    pub names: Vec<String>,
    pub code: Code,
}

type MaybeVersion = Result<Option<Version>, Fault>;

fn fault(path: &[&str], message: impl Into<String>) -> Fault {
    Fault::at(&[&["function"], path].concat(), message)
}

impl RawFunction {
    /// One for each language that it may be written in. `dir` is where the files that it names lie.
    pub(super) fn versions(&self, input: Option<&Input>, dir: &Path) -> Result<Vec<Version>, Fault> {
        self.check_names()?;
        let signature = self.returns.as_ref().map(|returns| self.signature(returns, input)).transpose()?;
        let version = |dialect| self.version(dialect, signature.as_ref(), dir).transpose();
        let versions: Vec<_> = DIALECTS.into_iter().filter_map(version).try_collect()?;
        if versions.is_empty() {
            return Err(fault(&[], "say what it `returns`, or give hand-written `drivers`"));
        }
        Ok(versions)
    }

    pub fn returns_floats(&self) -> bool {
        self.returns.as_ref().and_then(|typed| Type::parse(typed)).is_some_and(|it| it.scalar == Scalar::Float)
    }

    fn check_names(&self) -> Result<(), Fault> {
        let ids = DIALECTS.map(|dialect| dialect.id);
        for (key, by_language) in [("names", &self.names), ("drivers", &self.drivers), ("starters", &self.starters)] {
            if let Some(id) = by_language.keys().find(|id| !ids.contains(&id.as_str())) {
                return Err(fault(&[key, id], format!("`{id}` is not one of {}", ids.join(", "))));
            }
        }
        let others = self.names.iter().map(|(id, name)| (vec!["names", id], name));
        for (path, name) in others.chain([(vec!["name"], &self.name)]) {
            if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !text::is_identifier(name) || name == "main" {
                return Err(fault(&path, "a function's name is letters, digits and `_`, and is not `main`"));
            }
        }
        Ok(())
    }

    /// What is generated from the signature, with the setter's own files in its place.
    fn version(&self, dialect: &'static Dialect, signature: Option<&Signature>, dir: &Path) -> MaybeVersion {
        let id = dialect.id;
        let names = spellings(self.names.get(id), &self.name, dialect);
        let name = &names[0];
        let read = |key, files: &BTreeMap<String, String>| {
            let read = files.get(id).map(|file| text::read(&dir.join(file), ByteSize::mib(1))).transpose();
            read.map_err(|error| fault(&[key, id], format!("{error:#}")))
        };
        let (driver, starter) = (read("drivers", &self.drivers)?, read("starters", &self.starters)?);
        let mut code = match (signature, &driver, &starter) {
            (Some(signature), ..) => (dialect.write)(signature, name),
            (None, Some(_), Some(_)) => Code::default(),
            (None, None, None) => return Ok(None),
            (None, Some(_), None) => {
                return Err(fault(&["drivers", id], "give its signature in a file under `starters`"));
            }
            (None, None, Some(_)) => return Err(fault(&["starters", id], "there is no driver for this language")),
        };
        if let Some(starter) = starter {
            let missing = || fault(&["starters", id], format!("it does not define `{name}`"));
            code.heading = heading(&starter, dialect, name).ok_or_else(missing)?;
            code.starter = starter;
        }
        if let Some(driver) = driver {
            if !driver.contains("judge_drive") || !driver.contains(CALLEE) {
                return Err(fault(&["drivers", id], format!("a driver defines `judge_drive`, and calls `{CALLEE}`")));
            }
            code.driver = driver;
        }
        Ok(Some(Version { dialect, names, code }))
    }

    fn signature<'a>(&self, returns: &str, input: Option<&'a Input>) -> Result<Signature<'a>, Fault> {
        let input = input.ok_or_else(|| fault(&[], "there is no `input` for its arguments to come from"))?;
        let types = "a type is int, long, float, bool or string, alone or after `list of` or `grid of`";
        let returns = Type::parse(returns).ok_or_else(|| fault(&["returns"], types))?;
        let booleans = self.booleans.clone().unwrap_or(["true".into(), "false".into()]);
        if !booleans.iter().all(|word| text::is_identifier(word)) || booleans[0] == booleans[1] {
            return Err(fault(&["booleans"], "these are two different words, like `[YES, NO]` or `[1, 0]`"));
        }
        let stated = input.variables.iter().filter(|variable| !matches!(variable.structure, Structure::Length));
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
        reading::check(input)
            .map_err(|why| fault(&[], format!("{why}; leave out `returns`, and give hand-written `drivers`")))?;
        Ok(Signature { arguments, returns, booleans, input })
    }
}

/// The start of the function's definition in a starter, on one line.
fn heading(starter: &str, dialect: &Dialect, name: &str) -> Option<String> {
    let functions = dialect.grammar.parse(starter).outline().functions;
    let function = functions.into_iter().find(|function| function.name == name)?;
    Some(starter[function.heading].lines().map(str::trim).join(" ").trim_end_matches([' ', '{', ':']).into())
}

fn spellings(own: Option<&String>, name: &str, dialect: &Dialect) -> Vec<String> {
    let (mut snake, mut camel, mut previous) = (String::new(), String::new(), ' ');
    for c in name.chars() {
        let starts_word = c.is_ascii_uppercase() && (previous.is_ascii_lowercase() || previous.is_ascii_digit());
        snake.extend(starts_word.then_some('_').into_iter().chain([c.to_ascii_lowercase()]));
        camel.extend((c != '_').then(|| if previous == '_' { c.to_ascii_uppercase() } else { c }));
        previous = c;
    }
    let both = if dialect.prefers_camel_case { [camel, snake] } else { [snake, camel] };
    own.cloned().into_iter().chain(both).chain([name.into()]).collect()
}
