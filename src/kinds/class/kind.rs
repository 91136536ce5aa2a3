//! A student's class, made into a program.

use std::fmt::Debug;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::calls::{Calls, Method};
use super::feedback::Feedback;
use super::spec::RawClass;
use super::spelling::Spelling;
use super::writing;
use crate::data::Data;
use crate::input::{Fault, Input};
use crate::kinds::function::code::indented;
use crate::kinds::function::definition::Definition;
use crate::kinds::function::dialects::{DIALECTS, dialect_of};
use crate::kinds::function::driver::Dialect;
use crate::kinds::function::signature::Signature;
use crate::kinds::function::{names, results};
use crate::kinds::{Description, Kind, SourceRules};
use crate::language::{Source, SourceFile};
use crate::results::Verdict;
use crate::runner::{Outcome, TestRun};
use crate::test::{Check, Test};

#[derive(Clone, Debug)]
pub struct Class {
    raw: RawClass,
    calls: Calls,
}

impl Kind for Class {
    fn source(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Source> {
        self.with_driver(self.select(files, source_rules)?, &self.calls)
    }

    fn reference(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Option<Source>> {
        let source = self.source(files, source_rules)?;
        match &source.driver.refusal {
            Some(why) => bail!("the reference must be the class that students write, but {why}"),
            None => Ok(Some(source)),
        }
    }

    fn answer_identity(&self, _reference: &Source) -> Result<String> {
        let of_method = |method: &Method| method.signature.identity();
        Ok(self.calls.methods.iter().map(of_method).chain([self.calls.constructor.identity()]).join("\n"))
    }

    fn calls(&self) -> Option<&Calls> {
        Some(&self.calls)
    }

    fn catching_reference(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Option<Source>> {
        self.with_driver(self.select(files, source_rules)?, &self.calls.catching_all()).map(Some)
    }

    fn judge(&self, test_run: &TestRun, _later: &[Test]) -> Result<Vec<Outcome>> {
        let outcome = test_run.outcome(&|wrong, output| self.as_calls(test_run, wrong, Some(output)))?;
        let is_explained = matches!(outcome.verdict, Verdict::Ac | Verdict::Wa);
        Ok(vec![if is_explained { outcome } else { self.as_calls(test_run, outcome, None)? }])
    }

    fn verdict_settings(&self) -> &dyn Debug {
        &self.raw
    }

    fn handouts(&self) -> Vec<SourceFile> {
        DIALECTS.into_iter().map(|dialect| writing::starter(&self.calls, &self.spelling(dialect))).collect()
    }

    fn needs_lines(&self) -> bool {
        self.calls.signatures().any(Signature::prints_layout)
    }

    fn description(&self) -> Result<Description> {
        let keys = [("class".into(), serde_yaml::to_value(&self.raw)?)].into_iter().collect();
        Ok(Description { keys, not_a_program: Some("a class"), ..Description::default() })
    }
}

impl Class {
    /// `input` is the one that `raw` gave.
    pub fn new(raw: &RawClass, input: &Input, check: &Check) -> Result<Self, Fault> {
        let calls = raw.calls(input)?;
        results::check_judging(calls.signatures(), check, "class")?;
        Ok(Self { raw: raw.clone(), calls })
    }

    fn spelling(&self, dialect: &'static Dialect) -> Spelling {
        Spelling::usual(&self.raw.name, &self.calls, dialect)
    }

    fn select(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Source> {
        let start = source_rules.start.clone().or(self.only_definer(&files, source_rules)?);
        let methods = DIALECTS.into_iter().flat_map(|dialect| self.spelling(dialect).methods);
        let spellings = methods.flat_map(|name| [names::snake_case(&name), name]);
        let wanted = spellings.chain([self.raw.name.clone()]).unique().collect_vec();
        SourceRules { start, ..source_rules.clone() }.select(files, &wanted, &self.handouts())?.library()
    }

    /// The one file with methods of this class, as against those of a node's class with the same names.
    fn only_definer(&self, files: &[SourceFile], source_rules: &SourceRules) -> Result<Option<String>> {
        const MAX_FILES: usize = 50;
        const MAX_SIZE: u64 = 1 << 20;
        let files = source_rules.gather(files.into())?.files;
        let mut definers = Vec::new();
        for file in files.iter().filter(|_| (2..=MAX_FILES).contains(&files.len())) {
            let language = source_rules.languages.of_file(&file.name);
            let is_taken = |id: &String| source_rules.taken.is_empty() || source_rules.taken.contains_key(id);
            let grammar = language.filter(|it| is_taken(&it.id)).and_then(|language| language.grammar());
            let Some(dialect) = DIALECTS.into_iter().find(|dialect| Some(dialect.grammar) == grammar) else { continue };
            if file.data.size()? > MAX_SIZE {
                return Ok(None);
            }
            if self.spelling(dialect).defined_in(&dialect.grammar.parse(&file.text()?).outline()) > 0 {
                definers.push(file.name.clone());
            }
        }
        Ok(definers.into_iter().exactly_one().ok())
    }

    /// A student's files with the driver, or else refused.
    fn with_driver(&self, mut source: Source, calls: &Calls) -> Result<Source> {
        let Some(dialect) = dialect_of(&source) else {
            let languages = DIALECTS.map(|dialect| dialect.name).join(" or ");
            return Ok(source.refused(format!("this problem asks for the source of a class in {languages}")));
        };
        let usual = self.spelling(dialect);
        let headings = writing::headings(calls, &usual);
        let wanted = format!("It must have:\n{}", indented(&headings.join("\n")).trim_end());
        let spelling = match usual.in_source(&source)? {
            Ok(spelling) => spelling,
            Err(missing) => return Ok(source.refused(format!("{missing}\n{wanted}"))),
        };
        let (name, heading) = (spelling.class.clone(), headings[0].clone());
        let definition = Definition { owner: Some(name.clone()), name, heading, ..Definition::in_start(&source)? };
        let advice = format!("`{}` cannot be used as the problem asks. {wanted}", spelling.class);
        source.driver.advice = Some(definition.advice(dialect.grammar, advice));
        dialect.complete(source, &[definition], &writing::driver(calls, &spelling))
    }

    fn as_calls(&self, test_run: &TestRun, mut failure: Outcome, output: Option<&Data>) -> Result<Outcome> {
        let source = &test_run.program.source;
        if let Some((dialect, detail)) = dialect_of(source).zip(failure.detail.as_mut())
            && let Ok(spelling) = &self.spelling(dialect).in_source(source)?
        {
            Feedback { calls: &self.calls, spelling, test_run }.rewrite(detail, output)?;
        }
        Ok(failure)
    }
}
