//! Where a student has defined the function. A wrong guess here only ever ends in a compile error.

use anyhow::{Context, Result};

use crate::language::{Source, SourceFile, paths};
use crate::syntax::{self, Grammar, Token};
use crate::text;

/// The class that LeetCode puts its functions in.
pub const SOLUTION: &str = "Solution";

#[derive(Clone, Default)]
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
    /// Whether its name is only mentioned, and no definition was seen.
    pub is_presumed: bool,
    /// Its first line, as the problem asks for it.
    pub heading: String,
}

impl Definition {
    /// The file that the work starts in, with nothing found in it yet.
    pub fn in_start(source: &Source) -> Result<Self> {
        let file = source.files.iter().find(|file| file.name == source.main).context("a source has no start")?;
        Ok(Self { file: file.name.clone(), code: file.text()?, ..Self::default() })
    }

    /// The definition, or else what to tell the student.
    pub fn find(source: &Source, grammar: Grammar, names: &[String], heading: &str) -> Result<Result<Self, String>> {
        let start = Self::in_start(source)?;
        let outline = grammar.parse(&start.code).outline();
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
            (None, None) => {
                let others = outline.functions.iter().map(|function| &function.name);
                return Ok(Err(format!("{}\nIt must be: {heading}", missing("function", &names[0], others))));
            }
        };
        Ok(Ok(Self {
            name: name.clone(),
            owner,
            is_on_object,
            is_presumed: best.is_none(),
            heading: heading.into(),
            ..start
        }))
    }

    /// What to say if the driver does not compile: that it must be as `wanted`, unless a brace explains it.
    pub fn advice(&self, grammar: Grammar, wanted: String) -> String {
        match unclosed_brace(&grammar.parse(&self.code).tokens()) {
            Some(line) => format!("The `{{` on line {line} of {} is never closed.", self.file),
            None => wanted,
        }
    }

    /// Replaces the text of its file.
    pub fn rewrite(&self, source: &mut Source, code: &str) {
        source.files.iter_mut().filter(|file| file.name == self.file).for_each(|file| file.data = code.into());
    }
}

/// Says that there is no such function or class, with the closest of the `others`.
pub fn missing<'a>(what: &str, name: &str, others: impl IntoIterator<Item = &'a String>) -> String {
    let hint = text::closest(name, others).map(|other| format!("; is that what you meant by `{other}`?"));
    format!("there is no {what} `{name}`{}", hint.unwrap_or_default())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OwnType {
    /// A class or a struct has that name.
    Named,
    /// It is a `typedef` of a struct with another name.
    Alias,
}

/// How the source defines a type, if it does not merely use it.
pub fn own_type(source: &Source, grammar: Grammar, name: &str) -> Result<Option<OwnType>> {
    let is_header = |file: &&SourceFile| syntax::is_header(paths::extension(&file.name));
    let is_c = grammar.is_c_family();
    let definition = |words: &[&str]| match *words {
        ["class" | "struct" | "record", it, ..] if it == name && !is_c => Some(OwnType::Named),
        ["class" | "struct", it, "{" | ":" | "final", ..] if it == name => Some(OwnType::Named),
        ["}", it, ";" | ",", ..] if it == name && is_c => Some(OwnType::Alias),
        ["typedef", "struct", tag, it, ..] if it == name && tag != name => Some(OwnType::Alias),
        _ => None,
    };
    let mut found = Vec::new();
    for file in source.code().chain(source.files.iter().filter(is_header)) {
        let code = file.text()?;
        let words: Vec<_> = grammar.parse(&code).code_tokens().iter().map(|token| token.text).collect();
        found.extend((0..words.len()).filter_map(|at| definition(&words[at..])));
    }
    Ok(found.into_iter().min())
}

/// The line of a `{` that is never closed.
fn unclosed_brace(tokens: &[Token]) -> Option<usize> {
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
