//! What a student's code may not use, and what it must. It is checked on the syntax tree, so nothing is run.

mod calls;
mod code;
mod files;
mod inspection;
mod names;
mod resolve;
mod rule;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::Fault;
use crate::language::{Source, SourceFile};
use calls::Start;
use code::OwnCode;
use inspection::{Finding, Inspection};
use rule::Rule;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "rules, like `{ forbid: [loop, sorted], require: [recursion] }`")]
pub struct CodeRules {
    /// `loop`, `recursion`, `global`, `goto` or `import`, or else a function, method, type or module.
    pub forbid: Vec<String>,
    /// The same names. Code that nothing can call does not count.
    pub require: Vec<String>,
}

/// How a submission stands to one set of rules. The texts are for the student.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Compliance {
    #[default]
    Kept,
    Broken(Vec<String>),
    /// None is broken for certain, but a person must look.
    Unsure(String),
}

impl CodeRules {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The fault's path starts inside `rules`.
    pub fn check(&self) -> Result<(), Fault> {
        let parsed = |key, names: &[String]| -> Result<Vec<_>, Fault> {
            names.iter().map(|name| Rule::parse(name).map_err(|why| Fault::at(&[key], why))).collect()
        };
        let (forbidden, required) = (parsed("forbid", &self.forbid)?, parsed("require", &self.require)?);
        match required.iter().position(|rule| forbidden.contains(rule)) {
            Some(at) => Err(Fault::at(&["require"], format!("`{}` is forbidden too", self.require[at]))),
            None => Ok(()),
        }
    }

    fn compliance(&self, inspection: &Inspection) -> Compliance {
        let forbidden = self.forbid.iter().flat_map(|name| Rule::parse(name)).map(|rule| inspection.forbid(&rule));
        let required = self.require.iter().flat_map(|name| Rule::parse(name)).map(|rule| inspection.require(&rule));
        let mut broken = Vec::new();
        let mut otherwise = Compliance::Kept;
        for finding in forbidden.chain(required) {
            match finding {
                Finding::Kept => {}
                Finding::Broken(why) => broken.push(why),
                Finding::Unsure(why) => otherwise = Compliance::Unsure(why),
            }
        }
        if broken.is_empty() { otherwise } else { Compliance::Broken(broken) }
    }
}

/// Some rules and, if they are about one function and what it calls, the names that it may have.
pub type RuleSet<'a> = (&'a CodeRules, Option<Vec<String>>);

/// Holds a source to each set of rules. `tests` are files besides its own that may call its functions.
pub fn compliance(sets: &[RuleSet], source: &Source, tests: &[SourceFile]) -> Result<Vec<Compliance>> {
    let each = |check: &dyn Fn(&RuleSet) -> Compliance| {
        sets.iter().map(|set| if set.0.is_empty() { Compliance::Kept } else { check(set) }).collect()
    };
    if sets.iter().all(|(rules, _)| rules.is_empty()) {
        return Ok(each(&|_| Compliance::Kept));
    }
    let Some(grammar) = source.language.grammar() else {
        let why = format!("rules cannot be checked in the language {}", source.language.rules.name);
        return Ok(each(&|_| Compliance::Unsure(why.clone())));
    };
    let mut code = OwnCode::new(grammar, files::own(source, grammar)?, source.choice.provided.clone());
    code.add_prelude(&source.driver.prelude);
    let needs_callers = sets.iter().any(|(rules, _)| !rules.require.is_empty());
    let callers = if needs_callers { files::callers(source, tests)? } else { Default::default() };
    Ok(each(&|(rules, function)| {
        rules.compliance(&Inspection::new(&code, function.as_deref().map_or(Start::Program(&callers), Start::Function)))
    }))
}

#[cfg(test)]
mod tests;
