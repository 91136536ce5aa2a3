//! The `class` key as it is typed, and the input that it stands for.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_yaml::{Mapping, Value};

use super::calls::{Calls, Method};
use crate::expr::Scope;
use crate::input::{Fault, Input, Layout, RawInput};
use crate::kinds::function::declared::{self, Declared, mapping};
use crate::kinds::function::results::{RawResults, RawReturns, RawThrows};
use crate::kinds::function::signature::Signature;
use crate::kinds::function::{names, reading};

/// The names that conditions know the number of calls by, and each call's method.
const CALLS: &str = "calls";
const METHOD: &str = "method";
const SEQUENCE: &str = "sequence";
const USUAL_CALLS: &str = "1..200";
/// Ends a list that another argument follows.
const CLOSING: &str = ";";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a class, like `{ name: Stack, methods: { size: { returns: int } } }`")]
pub struct RawClass {
    /// In C, the struct's name and the start of each function's.
    pub name: String,
    /// The constructor's, described like `input`.
    pub arguments: Option<RawInput>,
    /// How many calls a test has: a range, or the most. `1..200`, by default.
    #[schemars(extend("type" = ["string", "integer", "null"]))]
    pub calls: Option<String>,
    #[schemars(with = "BTreeMap<String, Option<RawMethod>>")]
    #[serde(serialize_with = "with_keys")]
    pub methods: IndexMap<String, Option<RawMethod>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a method, like `{ returns: int }`, or `{}`")]
pub struct RawMethod {
    /// Another name in some languages.
    pub names: BTreeMap<String, String>,
    /// Each with its description, like `[x: { type: int, min: 1, max: 9 }]`.
    pub arguments: Option<RawInput>,
    pub returns: Option<RawReturns>,
    /// The arguments that it changes in place.
    pub changes: Vec<String>,
    /// Without this, a call on which the reference throws is left out.
    pub throws: Option<RawThrows>,
}

/// An exported spec leaves out empty mappings, so each method is given a key.
fn with_keys<S: serde::Serializer>(methods: &IndexMap<String, Option<RawMethod>>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(methods.iter().map(|(name, method)| {
        let mut method = method.clone().unwrap_or_default();
        method.throws.get_or_insert(RawThrows::Any(false));
        (name, method)
    }))
}

/// The arguments of the constructor, and of each method.
struct Arguments {
    constructor: Vec<Declared>,
    methods: Vec<Vec<Declared>>,
}

impl RawClass {
    /// The sequences of calls, as a description.
    pub fn input(&self) -> Result<Input, Fault> {
        self.check_names()?;
        let Arguments { constructor, methods } = self.arguments()?;
        let lines = methods.iter().map(|arguments| declared::line(arguments));
        let words = Mapping::from_iter(self.methods.keys().map(|name| Value::from(&**name)).zip(lines));
        let call = mapping([(METHOD, mapping([("type", "choice".into()), ("of", words.into())]))]);
        let calls = self.calls.as_deref().unwrap_or(USUAL_CALLS);
        let count = if calls.contains("..") { calls.into() } else { format!("1..{calls}") };
        let repeat = mapping([("type", "repeat".into()), ("count", count.into()), ("lines", vec![call].into())]);
        let lines = [declared::lines(&constructor), vec![mapping([(SEQUENCE, repeat)])]].concat();
        let all = constructor.iter().chain(methods.iter().flatten()).collect_vec();
        let mut input = declared::input(lines, &all, &["class", CALLS])?;
        let count = input.blocks[sequence(&input)].length.expect("its count is a range");
        input.variables[count].name = CALLS.into();
        reading::check(&input).map_err(|why| Fault::at(&["class"], why))?;
        Ok(input)
    }

    fn check_names(&self) -> Result<(), Fault> {
        names::check(&self.name, &["class", "name"])?;
        if self.methods.is_empty() {
            return Err(Fault::at(&["class", "methods"], "name its methods, like `size: { returns: int }`"));
        }
        let mut taken = vec!["new".into(), "create".into(), "free".into(), names::plain(&self.name)];
        for (name, method) in &self.methods {
            let path = ["class", "methods", name];
            names::check(name, &path)?;
            method.iter().try_for_each(|method| names::check_others(&method.names, &path))?;
            if taken.contains(&names::plain(name)) {
                let message = "in some language, this is the name of the constructor, the destructor or another method";
                return Err(Fault::at(&path, format!("{message}; the constructor's arguments go beside `methods`")));
            }
            taken.push(names::plain(name));
        }
        Ok(())
    }

    fn arguments(&self) -> Result<Arguments, Fault> {
        let mut constructor = declared::list(self.arguments.as_ref(), &["class"])?;
        let of_method = |(name, method): (&String, &Option<RawMethod>)| {
            declared::list(method.as_ref().and_then(|it| it.arguments.as_ref()), &["class", "methods", name])
        };
        let mut methods: Vec<_> = self.methods.iter().map(of_method).try_collect()?;
        let is_reserved = |name: &str| [CALLS, METHOD, SEQUENCE].contains(&name);
        let uses = constructor.iter().chain(methods.iter().flatten()).map(|argument| argument.name.clone()).counts();
        declared::rename(&mut constructor, "new", is_reserved);
        for (method, arguments) in self.methods.keys().zip(&mut methods) {
            declared::rename(arguments, method, |name| is_reserved(name) || uses[name] > 1);
            check_one_line(arguments)?;
        }
        Ok(Arguments { constructor, methods })
    }

    /// `input` is this class's, perhaps narrowed.
    pub(super) fn calls(&self, input: &Input) -> Result<Calls, Fault> {
        let arguments = self.arguments()?;
        let block = sequence(input);
        let method = input.variables.iter().position(|variable| variable.name == METHOD).expect("it was lowered");
        let mut methods = Vec::new();
        for ((name, raw), arguments) in self.methods.iter().zip(&arguments.methods) {
            let RawMethod { names, returns, changes, throws, .. } = raw.clone().unwrap_or_default();
            let results = RawResults { returns: returns.as_ref(), changes: &changes, throws: throws.as_ref() };
            let signature = results.signature(declared::checked(arguments, input)?, &["class", "methods", name])?;
            let word = input.word(name).expect("it is a word of the choice") as i64;
            let own = input.blocks.iter().find(|block| block.layout == Layout::Alternative(method, word));
            let parts = own.map(|block| block.parts.clone()).unwrap_or_default();
            methods.push(Method { name: name.clone(), names, signature, word, parts });
        }
        if !methods.iter().any(|method| method.signature.prints()) {
            return Err(Fault::at(&["class", "methods"], "no method `returns` anything, so nothing can be compared"));
        }
        let constructor =
            Signature { arguments: declared::checked(&arguments.constructor, input)?, ..Signature::default() };
        let count = input.blocks[block].length.expect("its count is a range");
        Ok(Calls { input: input.clone(), block, count, method, constructor, methods })
    }
}

fn sequence(input: &Input) -> usize {
    input.blocks.iter().position(|block| block.name == SEQUENCE).expect("it was lowered")
}

/// A call is one line, so each list but the last needs a closing word.
fn check_one_line(arguments: &mut [Declared]) -> Result<(), Fault> {
    let count = arguments.len();
    for (position, Declared { description, path, .. }) in arguments.iter_mut().enumerate() {
        match description["type"].as_str() {
            Some("grid" | "tree" | "graph") => {
                let message = "only the constructor can take this, since a call is one line".into();
                return Err(Fault { path: path.clone(), message });
            }
            Some("list" | "binary_tree") if position + 1 < count && description["until"].is_null() => {
                description["until"] = CLOSING.into();
            }
            _ => {}
        }
    }
    Ok(())
}
