//! A class's methods, and the calls and results in a test.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use crate::expr::{BlockId, VariableId};
use crate::input::{Input, Part, Values};
use crate::kinds::function::call::THROWS;
use crate::kinds::function::signature::{Scalar, Shape, Signature};

#[derive(Clone, Debug)]
pub struct Calls {
    pub input: Input,
    /// Its repetitions are the calls.
    pub block: BlockId,
    /// How many calls there are, and which method each is of.
    pub count: VariableId,
    pub method: VariableId,
    pub constructor: Signature,
    pub methods: Vec<Method>,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    /// Its other names, by language.
    pub names: BTreeMap<String, String>,
    pub signature: Signature,
    /// Its value in the choice of a method.
    pub word: i64,
    /// What follows its name on a line.
    pub parts: Vec<Part>,
}

impl Method {
    /// What its result is printed after.
    pub fn label(&self) -> String {
        format!("{}: ", self.name)
    }
}

impl Calls {
    pub fn signatures(&self) -> impl Iterator<Item = &Signature> + Clone {
        self.methods.iter().map(|method| &method.signature).chain([&self.constructor])
    }

    /// The constructor's arguments that are single integers.
    pub fn constructor_numbers(&self) -> impl Iterator<Item = VariableId> {
        let arguments = self.constructor.arguments.iter().filter(|it| it.r#type.shape == Shape::One);
        arguments.filter(|it| matches!(it.r#type.scalar, Scalar::Int | Scalar::Long)).map(|it| it.variable)
    }

    /// The method of each call.
    pub fn sequence(&self, values: &Values) -> Vec<&Method> {
        let method = |word: &i64| self.methods.iter().find(|method| method.word == *word).expect("it was validated");
        values.column(self.method).iter().map(method).collect()
    }

    /// The same class, for a driver that goes on after any call that throws.
    pub fn catching_all(&self) -> Self {
        let mut calls = self.clone();
        for method in &mut calls.methods {
            method.signature.throws.get_or_insert_default();
        }
        calls
    }

    /// What the output of a driver that is [`Self::catching_all`] says about its input.
    pub fn sift(&self, input: &[u8], values: &Values, output: &[u8]) -> Sifted {
        let sequence = self.sequence(values);
        let results = results(&sequence, output, |_| true);
        let is_kept = |call: &usize| sequence[*call].signature.throws.is_some() || !has_thrown(results[*call]);
        if (0..sequence.len()).all(|call| is_kept(&call)) {
            let printed = sequence.iter().zip(&results).filter(|(method, _)| method.signature.prints());
            let lines =
                printed.map(|(method, result)| [method.label().as_bytes(), result.unwrap_or_default()].concat());
            return Sifted::Answer(lines.flatten().collect());
        }
        let (constructor, calls) = self.lines(input, values);
        let kept = (0..calls.len()).filter(is_kept).map(|call| calls[call]);
        Sifted::Shorter(constructor.into_iter().chain(kept).flatten().copied().collect())
    }

    /// The lines of a generated input: those of the constructor's arguments, and those of the calls.
    pub fn lines<'a>(&self, input: &'a [u8], values: &Values) -> (Vec<&'a [u8]>, Vec<&'a [u8]>) {
        let mut lines: Vec<_> = input.lines_with_terminator().collect();
        let calls = lines.split_off(lines.len() - values.occurrences(self.method));
        (lines, calls)
    }
}

pub enum Sifted {
    /// No call is left out, and the usual driver prints this.
    Answer(Vec<u8>),
    /// The input without the calls that are left out.
    Shorter(Vec<u8>),
}

pub fn has_thrown(result: Option<&[u8]>) -> bool {
    result.is_some_and(|result| result.trim_ascii() == THROWS.as_bytes())
}

/// What was printed for each call, without its label. A result may take several lines.
pub fn results<'a>(sequence: &[&Method], output: &'a [u8], prints: impl Fn(&Method) -> bool) -> Vec<Option<&'a [u8]>> {
    let mut results = vec![None; sequence.len()];
    let mut awaited = (0..sequence.len()).filter(|call| prints(sequence[*call])).peekable();
    let mut current = None;
    let mut end = 0;
    for line in output.lines_with_terminator() {
        let start = end;
        end += line.len();
        let label = |call: &usize| sequence[*call].label();
        // A typed answer may have lost the space at the end of a line.
        let starts =
            |label: String| line.starts_with(label.as_bytes()) || line.trim_ascii_end() == label.trim_end().as_bytes();
        if let Some(call) = awaited.next_if(|call| starts(label(call))) {
            current = Some((call, (start + label(&call).len()).min(end)));
        }
        if let Some((call, start)) = current {
            results[call] = Some(&output[start..end]);
        }
    }
    results
}
