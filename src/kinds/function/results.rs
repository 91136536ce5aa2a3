//! The keys that say what comes of a call, for a function and for a method alike.

use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::names;
use super::signature::{Argument, Scalar, Shape, Signature, Type};
use crate::input::Fault;
use crate::test::Check;
use crate::text;

/// `int`, `long`, `float`, `bool` or `string`, alone or after `list of` or `grid of`; `linked list` or `binary tree`.
/// Several of these are a tuple.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a type like `int`, or several like `[int, bool]`")]
pub enum RawReturns {
    One(String),
    Tuple(Vec<String>),
}

/// `true` if an error may be the expected result, or that error's type by language: `{ python: ValueError }`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected `true`, or the error's type by language, like `{ python: ValueError }`")]
pub enum RawThrows {
    Any(bool),
    Named(BTreeMap<String, String>),
}

pub struct RawResults<'a> {
    pub returns: Option<&'a RawReturns>,
    pub changes: &'a [String],
    pub throws: Option<&'a RawThrows>,
}

const MAX_TUPLE: usize = 8;

impl RawResults<'_> {
    /// The keys lie beneath `path`.
    pub fn signature(&self, arguments: Vec<Argument>, path: &[&str]) -> Result<Signature, Fault> {
        let fault = |key, message: String| Fault::at(&[path, &[key]].concat(), message);
        let returns = self.returns().map_err(|message| fault("returns", message))?;
        let changes = self.changes.iter().unique().map(|name| changed(name, &arguments));
        let changes = changes.try_collect().map_err(|message| fault("changes", message))?;
        Ok(Signature { arguments, returns, changes, throws: self.throws(&[path, &["throws"]].concat())? })
    }

    fn returns(&self) -> Result<Vec<Type>, String> {
        let typed = match self.returns {
            None => &[][..],
            Some(RawReturns::One(typed)) => std::slice::from_ref(typed),
            Some(RawReturns::Tuple(typed)) if (1..=MAX_TUPLE).contains(&typed.len()) => typed,
            Some(RawReturns::Tuple(_)) => return Err(format!("a tuple has from 1 to {MAX_TUPLE} types")),
        };
        let types = "a type is int, long, float, bool or string, alone or after `list of` or `grid of`, \
                     or else `linked list` or `binary tree`";
        typed.iter().map(|typed| Type::parse(typed).ok_or_else(|| types.into())).collect()
    }

    fn throws(&self, path: &[&str]) -> Result<Option<BTreeMap<String, String>>, Fault> {
        let errors = match self.throws {
            None | Some(RawThrows::Any(false)) => return Ok(None),
            Some(RawThrows::Any(true)) => return Ok(Some(BTreeMap::new())),
            Some(RawThrows::Named(errors)) => errors,
        };
        names::check_languages(errors, path)?;
        for (id, error) in errors {
            let fault = |message| Fault::at(&[path, &[id]].concat(), message);
            let is_name =
                if id == "cpp" { error.split("::").all(text::is_identifier) } else { text::is_identifier(error) };
            if ["c", "rust"].contains(&&**id) {
                return Err(fault("errors have a type only in C++, Java and Python"));
            } else if !is_name {
                return Err(fault("this is the name of a class, like `ValueError` or `std::out_of_range`"));
            }
        }
        Ok(Some(errors.clone()))
    }
}

/// The position of an argument that is changed in place.
fn changed(name: &str, arguments: &[Argument]) -> Result<usize, String> {
    let Some(position) = arguments.iter().position(|argument| argument.typed_name == name) else {
        let hint = text::suggestion(name, arguments.iter().map(|argument| &argument.typed_name));
        return Err(format!("`{name}` is not an argument{hint}"));
    };
    if arguments[position].r#type.shape == Shape::One {
        return Err(format!("`{name}` is a single value, which not every language can change in place"));
    }
    Ok(position)
}

/// Whether what these calls print can be judged by `check`. `key` is the spec's key that asks for them.
pub fn check_judging<'a>(
    signatures: impl IntoIterator<Item = &'a Signature>,
    check: &Check,
    key: &str,
) -> Result<(), Fault> {
    if check.is_interactive() {
        return Err(Fault::at(&[key], "only a whole program can talk to an `interactor`"));
    }
    let has_floats = signatures.into_iter().flat_map(Signature::printed).any(|it| it.scalar == Scalar::Float);
    if has_floats && !check.compare.as_tokens().has_tolerance() && check.checker.is_none() {
        return Err(Fault::at(&[key], "languages print floats differently; add `compare: { tolerance: 1e-6 }`"));
    }
    Ok(())
}
