//! Where a student has defined the function. A wrong guess here only ever ends in a compile error.

use anyhow::{Context, Result};

use crate::language::Source;
use crate::syntax::{Grammar, Token};

/// The class that LeetCode puts its functions in.
pub const SOLUTION: &str = "Solution";

pub struct Definition {
    pub file: String,
    /// That file's text.
    pub code: String,
    /// The spelling that the student chose.
    pub name: String,
    /// The class that it is a method of.
    pub owner: Option<String>,
    /// Whether it is called on an object.
    pub is_on_object: bool,
}

impl Definition {
    /// The definition, or else the names of the functions that there are.
    pub fn find(source: &Source, grammar: Grammar, names: &[String]) -> Result<Result<Self, Vec<String>>> {
        let file = source.files.iter().find(|file| file.name == source.main).context("a source has no start")?;
        let code = file.text()?;
        let outline = grammar.parse(&code).outline();
        let wanted = outline.functions.iter().filter(|function| names.contains(&function.name));
        let best = wanted.min_by_key(|function| {
            let spelling = names.iter().position(|name| *name == function.name);
            (function.owners != [SOLUTION], function.owners.len(), spelling)
        });
        // A macro or an assignment may define it, so a mere mention will do if there is nothing better.
        let mentioned = names.iter().find(|name| outline.words.contains(*name));
        let (name, owner, is_on_object) = match (best, mentioned) {
            (Some(function), _) => (&function.name, function.owners.last().cloned(), function.is_on_object),
            (None, Some(name)) => (name, outline.mentions(SOLUTION).then(|| SOLUTION.into()), grammar != Grammar::Rust),
            (None, None) => return Ok(Err(outline.functions.into_iter().map(|function| function.name).collect())),
        };
        Ok(Ok(Self { file: file.name.clone(), name: name.clone(), owner, is_on_object, code }))
    }

    /// Replaces the text of its file.
    pub fn rewrite(&self, source: &mut Source, code: &str) {
        source.files.iter_mut().filter(|file| file.name == self.file).for_each(|file| file.data = code.into());
    }
}

/// The line of a `{` that is never closed.
pub fn unclosed_brace(tokens: &[Token]) -> Option<usize> {
    let mut open = Vec::new();
    for token in tokens {
        match token.text {
            "{" => open.push(token.line),
            "}" => drop(open.pop()),
            _ => {}
        }
    }
    open.first().copied()
}
