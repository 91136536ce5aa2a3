//! The `functions` key as it is typed, and the inputs that it stands for.
//!
//! A test's first line names one function, and its arguments follow.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::declared::{self, Declared, mapping};
use super::results::{RawResults, RawReturns, RawThrows};
use super::signature::Signature;
use super::{names, reading};
use crate::input::{Fault, Input, RawInput};
use crate::text;

const KEY: &str = "functions";
/// The name of the first line.
const FIRST_LINE: &str = "judge_function";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(with = "BTreeMap<String, RawMember>")]
pub struct RawFunctions(IndexMap<String, RawMember>);

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a function, like `{ arguments: [n: { … }], returns: int }`")]
pub struct RawMember {
    /// Another name in some languages.
    pub names: BTreeMap<String, String>,
    /// Described like `input`.
    pub arguments: Option<RawInput>,
    /// Conditions that its arguments meet.
    pub require: Vec<String>,
    pub returns: Option<RawReturns>,
    /// The arguments that it changes in place. They are printed after its result.
    pub changes: Vec<String>,
    pub throws: Option<RawThrows>,
}

/// One of the functions, checked.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub names: BTreeMap<String, String>,
    /// Of its own tests.
    pub input: Input,
    pub signature: Signature,
}

impl RawFunctions {
    pub fn names(&self) -> impl ExactSizeIterator<Item = &String> {
        self.0.keys()
    }

    /// The inputs of the function that a group is named after.
    pub fn input_of_group(&self, name: &str) -> Result<Input, Fault> {
        let unknown =
            || format!("each group is named after one of the `{KEY}`{}", text::suggestion(name, self.names()));
        let raw = self.0.get(name).ok_or_else(|| Fault::at(&["groups", name], unknown()))?;
        Ok(raw.check(name)?.input)
    }

    /// The inputs of all the functions.
    pub fn input(&self) -> Result<Input, Fault> {
        self.members()?;
        let choice = mapping([("type", "choice".into()), ("of", self.names().map(|name| &**name).collect())]);
        let mut lines = vec![mapping([(FIRST_LINE, choice)])];
        let mut conditions = Vec::new();
        for (index, (name, raw)) in self.0.iter().enumerate() {
            let mut arguments = raw.arguments(name)?;
            declared::rename(&mut arguments, &format!("{name}{index}"), |_| true);
            conditions.extend(raw.require.iter().map(|condition| declared::with_variables(condition, &arguments)));
            let count = format!("{FIRST_LINE} == '{name}'");
            let own = declared::lines(&arguments).into();
            let repeat = mapping([("type", "repeat".into()), ("count", count.into()), ("lines", own)]);
            lines.extend((!arguments.is_empty()).then(|| mapping([(&format!("{FIRST_LINE}{index}"), repeat)])));
        }
        declared::input(lines, &[], &[KEY])?.narrowed(&conditions).map_err(|fault| Fault::at(&[KEY], fault.message))
    }

    pub(super) fn members(&self) -> Result<Vec<Member>, Fault> {
        if self.0.is_empty() {
            return Err(Fault::at(&[KEY], "name each function, with its `arguments` and what it `returns`"));
        }
        if let Some(name) = self.names().duplicates_by(|name| names::plain(name)).next() {
            return Err(Fault::at(&[KEY, name], "in some language, an earlier function has this name"));
        }
        self.0.iter().map(|(name, raw)| raw.check(name)).collect()
    }
}

impl RawMember {
    fn arguments(&self, name: &str) -> Result<Vec<Declared>, Fault> {
        declared::list(self.arguments.as_ref(), &[KEY, name])
    }

    fn check(&self, name: &str) -> Result<Member, Fault> {
        let path = [KEY, name];
        names::check(name, &path)?;
        names::check_others(&self.names, &path)?;
        let arguments = self.arguments(name)?;
        let first = mapping([(FIRST_LINE, mapping([("type", "literal".into()), ("text", name.into())]))]);
        let lines = [vec![first], declared::lines(&arguments)].concat();
        let beneath = |fault: Fault| Fault { path: [Fault::at(&path, "").path, fault.path].concat(), ..fault };
        let input = declared::input(lines, &arguments.iter().collect_vec(), &path)?;
        let input = input.narrowed(&self.require).map_err(beneath)?;
        reading::check(&input).map_err(|why| Fault::at(&path, why))?;
        let results =
            RawResults { returns: self.returns.as_ref(), changes: &self.changes, throws: self.throws.as_ref() };
        let signature = results.signature(declared::checked(&arguments, &input)?, &path)?;
        if !signature.prints() {
            return Err(Fault::at(&path, "say what it `returns` or `changes`"));
        }
        Ok(Member { name: name.into(), names: self.names.clone(), input, signature })
    }
}
