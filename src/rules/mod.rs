//! What a student's code may not use, and what it must.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::Fault;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "rules, like `{ forbid: [loop, sorted], require: [recursion] }`")]
pub struct CodeRules {
    /// `loop`, `recursion`, `global`, `goto` or `import`, or else a function, method, type or module.
    pub forbid: Vec<String>,
    pub require: Vec<String>,
}

impl CodeRules {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The fault's path starts inside `rules`.
    pub fn check(&self) -> Result<(), Fault> {
        match self.require.iter().find(|name| self.forbid.contains(name)) {
            Some(name) => Err(Fault::at(&["require"], format!("`{name}` is forbidden too"))),
            None => Ok(()),
        }
    }
}
