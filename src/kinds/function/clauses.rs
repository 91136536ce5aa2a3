//! The clauses of a function's contract. They come from the spec, so one can be named even for a hidden test.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::input::Fault;
use crate::text;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a clause, like `{ says: the list is unchanged }`")]
pub struct RawClause {
    /// What must hold, as the student will read it.
    pub says: String,
    /// The first line of the output that it is about; it runs up to the next clause's. A clause without one is
    /// checked by the driver, which prints `broken NAME` in place of the output.
    pub line: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub name: String,
    pub says: String,
    /// The lines of the output, counted from 0, if it is about any.
    pub lines: Option<std::ops::Range<usize>>,
}

pub fn check(raw: &IndexMap<String, RawClause>) -> Result<Vec<Clause>, Fault> {
    let clause = |(name, clause): (&String, &RawClause)| {
        if !text::is_identifier(name) {
            return Err(Fault::at(&["function", "clauses", name], "a clause's name is letters, digits and `_`"));
        }
        let starts = || raw.values().filter_map(|other| other.line);
        if clause.line.is_some_and(|line| line == 0 || starts().filter(|other| *other == line).count() > 1) {
            return Err(Fault::at(
                &["function", "clauses", name, "line"],
                "lines count from 1, and each starts only one clause",
            ));
        }
        let end = |line| starts().filter(|other| *other > line).min().map_or(usize::MAX, |next| next - 1);
        Ok(Clause { name: name.clone(), says: clause.says.clone(), lines: clause.line.map(|line| line - 1..end(line)) })
    };
    raw.iter().map(clause).collect()
}
