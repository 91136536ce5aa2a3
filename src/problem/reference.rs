//! A reference that is only the problem's function, and so needs the driver as a submission does.

use anyhow::Result;

use super::Problem;
use crate::language::{Languages, Source, SourceFile};
use crate::syntax::Grammar;
use crate::text;
use crate::units::ByteSize;

impl Problem {
    /// The reference with its driver. `None` if it is to be built as a whole program.
    pub fn driven_reference(&self, languages: &Languages) -> Result<Option<Source>> {
        let Some(path) = self.reference.as_ref().filter(|_| self.form.function.is_some()) else { return Ok(None) };
        for file in Source::list(path)? {
            if starts_a_program(&file, languages)? {
                return Ok(None);
            }
        }
        Ok(Some(self.read_source(path, languages)?).filter(|source| source.fitting.refusal.is_none()))
    }

    /// What the setter wrote that shapes a driver's output. A new release of the driver does not change it.
    pub fn driver_identity(&self, language: &str) -> Result<String> {
        let Some(function) = &self.spec.function else { return Ok(String::new()) };
        let mut identity = serde_json::to_string(&(&function.arguments, &function.returns, &function.booleans))?;
        if let Some(name) = function.drivers.get(language) {
            for path in self.paths().map(|dir| dir.join(name)).filter(|path| path.exists()) {
                identity += &text::read(&path, ByteSize::mib(1))?.replace("\r\n", "\n");
            }
        }
        Ok(identity)
    }
}

/// Whether it has a `main` or, in Python, which needs none, reads standard input.
fn starts_a_program(file: &SourceFile, languages: &Languages) -> Result<bool> {
    let Some(language) = languages.of_file(&file.name) else { return Ok(false) };
    let grammar = language.grammar().unwrap_or(Grammar::Cpp);
    let code = file.text()?;
    let words: Vec<_> = grammar.parse(&code).code_tokens().iter().map(|token| token.text).collect();
    Ok((0..words.len()).any(|at| match words[at..] {
        ["main", "(", ..] => grammar != Grammar::Python,
        ["input", "(", ..]
        | ["=", "input", ..]
        | ["iter", "(", "input", ..]
        | ["stdin" | "fileinput", ..]
        | ["open" | "read" | "fdopen" | "FileIO", "(", "0", ..] => grammar == Grammar::Python,
        [word, ..] => word.contains("/dev/stdin"),
        [] => false,
    }))
}
