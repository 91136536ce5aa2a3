//! Which parts of an input go to the command line or into files, and what comes out besides standard output.
//!
//! Generating, storing and shrinking see one input and one answer. These are taken apart only to be judged or exported.

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::{AnswerForm, Product, Setup, Test};
use crate::data::Data;
use crate::input::{Fault, Input, Spelling, Values, Variable};
use crate::language::{SourceFile, paths};
use crate::text;
use crate::units::ByteSize;

const MAX_COMMAND: ByteSize = ByteSize::kib(32);
const BINARY_TYPES: [&str; 8] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"];

/// Set ids hold it, so how it is serialized must never change.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Channels {
    /// Variables, and words that are passed as they are.
    pub arguments: Vec<String>,
    /// The variables in each file, as `a` or `a as i16`. A file without any takes the place of standard input.
    pub files: IndexMap<String, Vec<String>>,
    /// Names or patterns.
    pub writes: Vec<String>,
    /// The exit codes besides 0 that the reference may end with.
    pub exits: Vec<i32>,
}

impl Channels {
    /// The variables that it names must be among the outermost of `input`.
    pub fn check(&self, input: Option<&Input>) -> Result<(), Fault> {
        let names = input.map(outermost_names).unwrap_or_default();
        let unknown = |name: &str| {
            format!("`{name}` is not a variable of `input` outside any repeat{}", text::suggestion(name, &names))
        };
        for (index, word) in self.arguments.iter().enumerate() {
            let is_like_a_variable = text::is_identifier(word) && word.starts_with(char::is_alphabetic);
            if input.is_some() && is_like_a_variable && !names.contains(&word.as_str()) {
                return Err(Fault::at(&["arguments", &index.to_string()], unknown(word)));
            }
        }
        for (file, entries) in &self.files {
            let fault = |message| Fault::at(&["files", file], message);
            paths::check_relative(file).map_err(fault)?;
            if !entries.iter().map(|entry| entry.contains(" as ")).all_equal() {
                return Err(fault("a file is text or binary: give every variable a type, or none".into()));
            }
            for (name, binary_type) in entries.iter().map(|entry| split_entry(entry)) {
                let input = input.filter(|_| names.contains(&name)).ok_or_else(|| fault(unknown(name)))?;
                binary_type.map_or(Ok(()), |binary_type| check_fit(input, name, binary_type)).map_err(fault)?;
            }
        }
        if self.files.values().filter(|entries| entries.is_empty()).count() > 1 {
            return Err(Fault::at(&["files"], "say which variables go where, like `{ a.txt: [a], b.txt: [b] }`"));
        }
        self.writes
            .iter()
            .try_for_each(|name| paths::check_relative(name))
            .map_err(|why| Fault::at(&["writes"], why))?;
        match self.exits.iter().all(|exit| (0..=255).contains(exit)) {
            true => Ok(()),
            false => Err(Fault::at(&["exits"], "an exit code is from 0 to 255")),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether an answer is a packed [`Product`].
    pub fn packs_answers(&self) -> bool {
        !self.writes.is_empty() || !self.exits.is_empty()
    }

    /// Whether any of an input is left for standard input.
    pub fn leaves_stdin(&self, input: Option<&Input>) -> bool {
        let is_elsewhere = |name: &&str| self.named_variables().contains(name);
        self.files.values().all(|entries| !entries.is_empty())
            && !input.is_some_and(|it| outermost_names(it).iter().all(is_elsewhere))
    }

    /// With the words among the arguments that are no variables.
    fn named_variables(&self) -> Vec<&str> {
        let in_files = self.files.values().flatten().map(|entry| split_entry(entry).0);
        self.arguments.iter().map(String::as_str).chain(in_files).collect()
    }

    /// The arguments, unless they depend on the input.
    pub fn fixed_arguments(&self, input: Option<&Input>) -> Option<&[String]> {
        let names = input.map(outermost_names).unwrap_or_default();
        self.arguments.iter().all(|word| !names.contains(&word.as_str())).then_some(&self.arguments)
    }

    /// What a run on this input is given.
    pub fn setup(&self, description: Option<&Input>, input: &Data) -> Result<Setup> {
        let mut setup = Setup { arguments: self.arguments.clone(), stdin: Some(input.clone()), ..Setup::default() };
        setup.patterns = self.writes.iter().filter(|name| name.contains('*')).cloned().collect();
        let elsewhere = self.named_variables();
        if let Some(description) = description.filter(|it| outermost_names(it).iter().any(|it| elsewhere.contains(it)))
        {
            let values = description.validate(&input.bytes()?).context("an input is not valid")?;
            setup.arguments =
                self.arguments.iter().flat_map(|word| arguments_for(description, &values, word)).collect();
            for (name, entries) in self.files.iter().filter(|(_, entries)| !entries.is_empty()) {
                setup.files.push(SourceFile::new(name, file_content(description, &values, entries)));
            }
            setup.stdin = Some(description.render_only(&values, &|name| !elsewhere.contains(&name)).into());
        }
        if let Some((name, _)) = self.files.iter().find(|(_, entries)| entries.is_empty()) {
            setup.files.push(SourceFile::new(name, setup.stdin.replace(Data::default()).unwrap_or_default()));
        }
        let size: usize = setup.arguments.iter().map(|word| word.len() + 1).sum();
        let advice = "lower a `max`, or put the variable in one of the `files`";
        ensure!(size as u64 <= MAX_COMMAND.0, "a command line is longer than the limit of {MAX_COMMAND}; {advice}");
        Ok(setup)
    }

    /// A test as it is generated, taken apart. Any other stays as it is.
    pub fn route(&self, description: Option<&Input>, test: &Test) -> Result<Test> {
        if self.is_empty() || !test.is_plain() {
            return Ok(test.clone());
        }
        let product = match self.packs_answers() {
            true => Product::unpack(&test.answer)?,
            false => Product { stdout: test.answer.clone(), ..Product::default() },
        };
        let answer_form = if product.exit == 0 { AnswerForm::Whole } else { AnswerForm::Any };
        test.clone().expecting(Setup { answer_form, ..self.setup(description, &test.input)? }, product)
    }
}

fn outermost_names(input: &Input) -> Vec<&str> {
    let variables = input.variables.iter().filter(|variable| variable.block == 0).map(|variable| &*variable.name);
    let repeats = input.blocks.iter().skip(1).filter(|block| block.parent == 0).map(|block| &*block.name);
    variables.chain(repeats).collect()
}

fn variable<'a>(input: &'a Input, name: &str) -> Option<(usize, &'a Variable)> {
    input.variables.iter().enumerate().rfind(|(_, variable)| variable.name == name)
}

fn split_entry(entry: &str) -> (&str, Option<&str>) {
    entry.split_once(" as ").map_or((entry.trim(), None), |(name, binary_type)| (name.trim(), Some(binary_type.trim())))
}

fn bits(binary_type: &str) -> usize {
    binary_type[1..].parse().unwrap_or(8)
}

fn check_fit(input: &Input, name: &str, binary_type: &str) -> Result<(), String> {
    if !BINARY_TYPES.contains(&binary_type) {
        return Err(format!("`{binary_type}` is not one of {}", BINARY_TYPES.join(", ")));
    }
    let count = 1i128 << bits(binary_type);
    let least = if binary_type.starts_with('i') { -count / 2 } else { 0 };
    let fits =
        |it: &Variable| it.decimals == 0 && it.graph().is_none() && it.range.lo >= least && it.range.hi < least + count;
    match variable(input, name).is_some_and(|(_, variable)| fits(variable)) {
        true => Ok(()),
        false => Err(format!("`{name}` must be integers from {least} to {} to be {binary_type}", least + count - 1)),
    }
}

/// A string is one argument, whatever it holds. Anything else gives one for each of its tokens.
fn arguments_for(input: &Input, values: &Values, word: &str) -> Vec<String> {
    if !outermost_names(input).contains(&word) {
        return vec![word.into()];
    }
    let written = String::from_utf8_lossy(&input.render_only(values, &|name| name == word)).into_owned();
    match variable(input, word).is_some_and(|(_, variable)| variable.spelling() != Spelling::Numbers) {
        true => written.lines().map(String::from).collect(),
        false => written.split_whitespace().map(String::from).collect(),
    }
}

/// Binary numbers have their lowest byte first.
fn file_content(input: &Input, values: &Values, entries: &[String]) -> Vec<u8> {
    let mut content = Vec::new();
    for (name, binary_type) in entries.iter().map(|entry| split_entry(entry)) {
        let Some(((id, _), binary_type)) = variable(input, name).zip(binary_type) else {
            return input.render_only(values, &|name| entries.iter().any(|entry| entry == name));
        };
        for item in values.column(id) {
            content.extend_from_slice(&item.to_le_bytes()[..bits(binary_type) / 8]);
        }
    }
    content
}
