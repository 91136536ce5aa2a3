//! The `function` key as it is typed, and its checking.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::clauses::RawClause;
use super::dialects::DIALECTS;
use super::driver::{CALLEE, Dialect, Driver};
use super::results::{RawResults, RawReturns, RawThrows};
use super::signature::{self, Argument, Signature};
use super::{names, reading};
use crate::input::{Fault, Input};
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
    pub returns: Option<RawReturns>,
    /// The arguments that it changes in place. They are printed after its result.
    #[serde(default)]
    pub changes: Vec<String>,
    pub throws: Option<RawThrows>,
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

/// The function in one language, as `judge` or the setter has written it.
#[derive(Clone, Debug)]
pub struct Version {
    pub dialect: &'static Dialect,
    /// The spellings that are accepted, the usual one first.
    pub names: Vec<String>,
    /// The function's first line.
    pub heading: String,
    pub starter: String,
    /// It calls [`CALLEE`].
    pub driver: Driver,
}

type MaybeVersion = Result<Option<Version>, Fault>;

fn fault(path: &[&str], message: impl Into<String>) -> Fault {
    Fault::at(&[&["function"], path].concat(), message)
}

impl RawFunction {
    /// One for each language that it may be written in. `dir` is where the files that it names lie.
    pub(super) fn versions(&self, described: Option<(&Signature, &Input)>, dir: &Path) -> Result<Vec<Version>, Fault> {
        names::check(&self.name, &["function", "name"])?;
        names::check_others(&self.names, &["function"])?;
        names::check_languages(&self.drivers, &["function", "drivers"])?;
        names::check_languages(&self.starters, &["function", "starters"])?;
        let version = |dialect| self.version(dialect, described, dir).transpose();
        let versions: Vec<_> = DIALECTS.into_iter().filter_map(version).try_collect()?;
        if versions.is_empty() {
            return Err(fault(&[], "say what it `returns` or `changes`, or give hand-written `drivers`"));
        }
        Ok(versions)
    }

    /// What is generated from the signature, with the setter's own files in its place.
    fn version(&self, dialect: &'static Dialect, described: Option<(&Signature, &Input)>, dir: &Path) -> MaybeVersion {
        let id = dialect.id;
        let names = names::spellings(&self.names, &self.name, dialect);
        let name = &names[0].clone();
        let read = |key, files: &BTreeMap<String, String>| {
            let read = files.get(id).map(|file| text::read(&dir.join(file), ByteSize::mib(1))).transpose();
            read.map_err(|error| fault(&[key, id], format!("{error:#}")))
        };
        let (driver, starter) = (read("drivers", &self.drivers)?, read("starters", &self.starters)?);
        let mut version =
            Version { dialect, names, heading: String::new(), starter: String::new(), driver: Driver::default() };
        match (described, &driver, &starter) {
            (Some((signature, input)), ..) => version.generate(signature, input, &self.booleans()?),
            (None, Some(_), Some(_)) => {}
            (None, None, None) => return Ok(None),
            (None, Some(_), None) => {
                return Err(fault(&["drivers", id], "give its signature in a file under `starters`"));
            }
            (None, None, Some(_)) => return Err(fault(&["starters", id], "there is no driver for this language")),
        }
        if let Some(starter) = starter {
            let missing = || fault(&["starters", id], format!("it does not define `{name}`"));
            version.heading = heading(&starter, dialect, name).ok_or_else(missing)?;
            version.starter = starter;
        }
        if let Some(driver) = driver {
            if !driver.contains("judge_drive") || !driver.contains(CALLEE) {
                return Err(fault(&["drivers", id], format!("a driver defines `judge_drive`, and calls `{CALLEE}`")));
            }
            version.driver.code = driver;
        }
        Ok(Some(version))
    }

    fn booleans(&self) -> Result<[String; 2], Fault> {
        let booleans = self.booleans.clone().unwrap_or_else(signature::usual_booleans);
        if !booleans.iter().all(|word| text::is_identifier(word)) || booleans[0] == booleans[1] {
            return Err(fault(&["booleans"], "these are two different words, like `[YES, NO]` or `[1, 0]`"));
        }
        Ok(booleans)
    }

    /// `None` if it is left to hand-written drivers.
    pub(super) fn signature(&self, input: Option<&Input>) -> Result<Option<Signature>, Fault> {
        if self.returns.is_none() && self.changes.is_empty() && self.throws.is_none() {
            return Ok(None);
        }
        let input = input.ok_or_else(|| fault(&[], "there is no `input` for its arguments to come from"))?;
        let stated = input.variables.iter().filter(|variable| signature::is_stated(variable));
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
        let results =
            RawResults { returns: self.returns.as_ref(), changes: &self.changes, throws: self.throws.as_ref() };
        results.signature(arguments, &["function"]).map(Some)
    }
}

impl Version {
    fn generate(&mut self, signature: &Signature, input: &Input, booleans: &[String; 2]) {
        let dialect = self.dialect;
        let call = Call { signature, callee: CALLEE, object: None, label: "", is_last: true };
        let body = dialect.style.lines(input, input.grammar()) + &call.write(dialect);
        self.driver = Driver::new((dialect.frame)(input.variables.len(), booleans, &body), [signature]);
        self.heading = dialect.function_heading(signature, &self.names[0]);
        self.starter = dialect.node_comment(&self.driver.nodes) + &(dialect.starter)(&(dialect.stub)(&self.heading));
    }
}

/// The start of the function's definition in a starter, on one line.
fn heading(starter: &str, dialect: &Dialect, name: &str) -> Option<String> {
    let functions = dialect.grammar.parse(starter).outline().functions;
    let function = functions.into_iter().find(|function| function.name == name)?;
    Some(starter[function.heading].lines().map(str::trim).join(" ").trim_end_matches([' ', '{', ':']).into())
}
