//! What is worth noting about an input: the ways that the reference takes on it, and the form of its answer.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::oracle::Oracle;
use super::probes::{self, MOST_WORK, SEEN, WORK};
use super::vocabulary::own_files;
use crate::build::Program;
use crate::data::Data;
use crate::expr::VariableId;
use crate::language::Source;
use crate::store::Hash;
use crate::syntax::Grammar;

/// Standard error up to this size is kept whole.
const WHOLE_REPORT: usize = 32 << 10;
/// So much of an answer is looked at.
const ANSWER_HEAD: usize = 400;
/// What a run is taken to cost when no probes count its work.
const UNCOUNTED_WORK: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Feature {
    /// One outcome of one probe.
    Branch(u16),
    /// The answer has a word of this form.
    Answer(WordForm),
    /// The variable is at or beside a constant of the reference.
    Value(VariableId, i64),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WordForm {
    /// A word that is in the reference's code, such as `impossible`.
    Known(String),
    /// With its sign, and its size as 0, 1 or more.
    Number {
        is_negative: bool,
        size: u8,
        is_whole: bool,
    },
    Other,
    /// The answer has no word, one, or more.
    Count(usize),
}

pub struct Trace {
    pub features: BTreeSet<Feature>,
    /// Of what was printed.
    pub output: Hash,
    /// The answer, if the reference itself was run.
    pub answer: Option<Data>,
    /// In units of about what it takes to start a compiled program.
    pub work: usize,
}

impl Trace {
    /// Whether the run was stopped for its work.
    pub fn is_heavy(&self) -> bool {
        self.work >= MOST_WORK
    }
}

pub struct Tracer<'a> {
    oracle: &'a Oracle<'a>,
    /// The reference with probes.
    probed: Option<Arc<Program>>,
    /// The reference's code, in lower case.
    code: String,
}

impl<'a> Tracer<'a> {
    pub fn new(oracle: &'a Oracle) -> Result<Self> {
        let mut source = oracle.reference()?.source.clone();
        let files: Vec<_> = own_files(&source).collect();
        let code = files.iter().map(|(_, code, _)| code.to_lowercase()).join("\n");
        let copies = files.iter().filter_map(|(index, code, grammar)| Some((*index, probes::probed(code, *grammar)?)));
        let mut probed = None;
        if let Some((index, (code, _))) =
            copies.max_by_key(|(_, (_, count))| *count).filter(|_| !oracle.problem.check.is_interactive())
        {
            source.files[index].data = code.into_bytes().into();
            probed = oracle.runner.builder.build(&source)?.program();
        }
        log::info!(
            "the search for tests runs the reference {} probes",
            if probed.is_some() { "with" } else { "without" }
        );
        Ok(Self { oracle, probed, code })
    }

    /// What the problem's programs cost for one tiny input, in the units of [`Trace::work`].
    pub fn starting_cost(&self) -> Result<usize> {
        let problem = self.oracle.problem;
        let read = |path: &PathBuf| Source::read(path, &problem.source_rules.languages);
        let others: Vec<_> = problem.generator.iter().chain(&problem.validator).map(read).try_collect()?;
        let least = if self.probed.is_some() { 1 } else { UNCOUNTED_WORK };
        let reference = cost_of(&self.oracle.reference()?.source).max(least);
        // A class is also run to learn which calls throw.
        let runs = if problem.kind.calls().is_some() { 2 } else { 1 };
        Ok(others.iter().map(cost_of).sum::<usize>() + runs * reference)
    }

    /// Fails where the reference does. Its `answer`, if that is known, may save a run.
    pub fn trace(&self, input: &Data, answer: Option<&Data>) -> Result<Trace> {
        let Oracle { runner, problem, .. } = self.oracle;
        let (mut report, mut output) = (Vec::new(), None);
        if let Some(program) = &self.probed {
            let setup = problem.channels.setup(problem.input.as_ref(), input)?;
            let execution = runner.execute(program, &setup, &problem.channels.writes, self.oracle.limits(program))?;
            output = execution.failure.is_none().then(|| execution.output(program)).transpose()?;
            report = Some(execution.run.stderr)
                .filter(|report| output.is_some() && report.len() <= WHOLE_REPORT)
                .unwrap_or_default();
        }
        let answer = match answer {
            None if output.is_none() => Some(self.oracle.answer(input, true)?),
            known => known.cloned(),
        };
        let output = output.or(answer.clone()).unwrap_or_default();
        let report = String::from_utf8_lossy(&report);
        let work = report.lines().filter(|line| *line == WORK).count();
        let mut trace = Trace { features: BTreeSet::new(), output: Hash::of(&[]), answer, work };
        if !trace.is_heavy() {
            trace
                .features
                .extend(report.lines().filter_map(|line| line.strip_prefix(SEEN)?.parse().ok()).map(Feature::Branch));
            trace.features.extend(self.forms(&output.head(ANSWER_HEAD)?).map(Feature::Answer));
            trace.output = output.hash()?;
        }
        Ok(trace)
    }

    fn forms(&self, answer: &[u8]) -> impl Iterator<Item = WordForm> {
        let answer = String::from_utf8_lossy(answer).to_lowercase();
        let form = |word: &str| match word.parse::<f64>() {
            Ok(number) => WordForm::Number {
                is_negative: number < 0.0,
                size: number.abs().ceil().min(2.0) as u8,
                is_whole: number.fract() == 0.0,
            },
            Err(_) if word.len() > 1 && self.code.contains(word) => WordForm::Known(word.into()),
            Err(_) => WordForm::Other,
        };
        let forms = answer.split_whitespace().map(form).collect_vec();
        [WordForm::Count(forms.len().min(2))].into_iter().chain(forms)
    }
}

/// What it takes to start, in the units of [`Trace::work`].
pub fn cost_of(source: &Source) -> usize {
    match source.language.grammar() {
        Some(Grammar::C | Grammar::Cpp | Grammar::Rust) => 1,
        Some(Grammar::Python) => 8,
        Some(Grammar::Java) | None => 50,
    }
}
