//! A failed test, written as calls in the student's language.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::calls::{self, Calls, Method};
use super::forms::{Filling, Forms};
use super::spelling::Spelling;
use crate::data::Data;
use crate::input::Values;
use crate::kinds::function::literals;
use crate::kinds::function::signature::Signature;
use crate::results::Detail;
use crate::runner::TestRun;
use crate::{compare, text};

const OBJECT: &str = "obj";
/// Of a longer sequence, so many calls are shown at each end.
const SHOWN_AT_EACH_END: usize = 32;
const LINE_SIZE: usize = 200;

pub struct Feedback<'a> {
    pub calls: &'a Calls,
    pub spelling: &'a Spelling,
    pub test_run: &'a TestRun<'a>,
}

impl Feedback<'_> {
    /// Puts the calls in place of the input and the outputs. With the `output` of a wrong answer, they end at the
    /// first wrong result. A named test that is no sequence of calls is left as it is.
    pub fn rewrite(&self, detail: &mut Detail, output: Option<&Data>) -> Result<()> {
        let test = self.test_run.test;
        let Ok(values) = self.calls.input.validate(&test.input.bytes()?) else { return Ok(()) };
        let sequence = self.calls.sequence(&values);
        let results = |printed| calls::results(&sequence, printed, |method| method.signature.prints());
        let (answer, output) = (test.answer.bytes()?, output.map(Data::bytes).transpose()?);
        let (expected, given) = (results(&answer), output.as_deref().map(results));
        let wrong = given.as_ref().map(|given| self.first_wrong(&expected, given)).transpose()?.flatten();
        if given.is_some() && wrong.is_none() {
            // A checker has decided, and its message may be about the output as it was printed.
            detail.input = self.listing(&values, &sequence, &|_| None);
            return Ok(());
        }
        let remark = |call: usize| {
            let signature = &sequence[call].signature;
            let throw = format!("throw {}", signature.error_in(self.spelling.dialect.id));
            let should = format!("should {}", self.outcome(expected[call]?, signature, "return", &throw));
            Some(match &given {
                Some(given) if wrong == Some(call) => match given[call] {
                    Some(result) => {
                        format!("{should}, but {}", self.outcome(result, signature, "returns", "throws an error"))
                    }
                    None => format!("{should}, but the program ended"),
                },
                _ => should,
            })
        };
        detail.input = self.listing(&values, &sequence[..wrong.map_or(sequence.len(), |call| call + 1)], &remark);
        if let Some(call) = wrong {
            let statement = self.statement(&values, &sequence, call);
            let said = remark(call).unwrap_or_default();
            detail.message = shortened(&format!("`{}` {said}", statement.trim_end_matches(';')));
        }
        [&mut detail.answer, &mut detail.output, &mut detail.diff, &mut detail.hint]
            .into_iter()
            .for_each(String::clear);
        Ok(())
    }

    fn first_wrong(&self, expected: &[Option<&[u8]>], given: &[Option<&[u8]>]) -> Result<Option<usize>> {
        let check = self.test_run.check;
        for call in (0..expected.len()).filter(|call| check.checker.is_none() && expected[*call] != given[*call]) {
            let Some(answer) = expected[call] else { continue };
            let Some(output) = given[call] else { return Ok(Some(call)) };
            if compare::compare(&check.compare, &answer.to_vec().into(), &output.to_vec().into())?.is_some() {
                return Ok(Some(call));
            }
        }
        Ok(None)
    }

    /// What came of a call, after one of these verbs.
    fn outcome(&self, result: &[u8], signature: &Signature, returns: &str, throws: &str) -> String {
        if calls::has_thrown(Some(result)) {
            return throws.into();
        }
        if signature.printed().next().is_none() {
            return format!("{returns} normally");
        }
        let printed = String::from_utf8_lossy(&result[..result.len().min(LINE_SIZE)]);
        let value = literals::result(&printed, signature, self.spelling.dialect.grammar);
        format!("{returns} {}", text::excerpt(value.as_bytes(), 1, LINE_SIZE / 3))
    }

    fn listing(&self, values: &Values, sequence: &[&Method], remark: &dyn Fn(usize) -> Option<String>) -> String {
        let (spelling, forms) = (self.spelling, Forms::of(self.spelling.dialect));
        let list = &self.arguments(values, &self.calls.constructor, 0).join(", ");
        let create = Filling { class: &spelling.class, name: &spelling.create, object: OBJECT, list };
        let mut lines = vec![shortened(&create.fill(forms.shown_create))];
        let skipped = SHOWN_AT_EACH_END..sequence.len().saturating_sub(SHOWN_AT_EACH_END);
        for call in 0..sequence.len() {
            if !skipped.contains(&call) {
                let comment = remark(call).map(|remark| format!("  {} {remark}", forms.comment));
                lines.push(shortened(&self.statement(values, sequence, call)) + &comment.unwrap_or_default());
            } else if call == skipped.start {
                lines.push(format!("{} … and {} …", forms.comment, text::count(skipped.len(), "more call")));
            }
        }
        lines.join("\n") + "\n"
    }

    fn statement(&self, values: &Values, sequence: &[&Method], call: usize) -> String {
        let (dialect, forms) = (self.spelling.dialect, Forms::of(self.spelling.dialect));
        let method = sequence[call];
        let names: HashMap<_, _> = self.calls.methods.iter().map(|it| it.word).zip(&self.spelling.methods).collect();
        let callee = Filling { name: names[&method.word], object: OBJECT, ..Filling::default() }.fill(forms.callee);
        let occurrence = sequence[..call].iter().filter(|earlier| earlier.word == method.word).count();
        let object = forms.has_prefixes.then(|| OBJECT.to_string());
        let arguments = object.into_iter().chain(self.arguments(values, &method.signature, occurrence)).join(", ");
        format!("{callee}({arguments}){}", if dialect.style.braces { ";" } else { "" })
    }

    fn arguments(&self, values: &Values, signature: &Signature, occurrence: usize) -> Vec<String> {
        let grammar = self.spelling.dialect.grammar;
        let literal = |argument| literals::argument(&self.calls.input, values, argument, occurrence, grammar);
        signature.arguments.iter().map(literal).collect()
    }
}

fn shortened(line: &str) -> String {
    text::excerpt(line.as_bytes(), 1, 2 * LINE_SIZE)
}
