//! Several functions in one file, made into one program. A missing one fails only its own tests.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::call::Call;
use super::code::{indented, quoted};
use super::definition::{self, Definition};
use super::dialects::{DIALECTS, dialect_of};
use super::driver::{Dialect, Driver};
use super::feedback::{self, Feedback};
use super::several_spec::{Member, RawFunctions};
use super::signature::{self, Signature};
use super::{names, results};
use crate::data::Data;
use crate::input::Fault;
use crate::kinds::{Description, Kind, SourceRules};
use crate::language::{Source, SourceFile};
use crate::results::Detail;
use crate::runner::{Outcome, TestRun};
use crate::syntax::Grammar;
use crate::test::{Check, Test};
use crate::text;

/// So many bytes hold a function's name, or the message that it is missing.
const SHOWN: usize = 1024;

#[derive(Clone, Debug)]
pub struct Functions {
    raw: RawFunctions,
    members: Vec<Member>,
}

/// A definition, or else what to tell the student.
type Found = Result<Definition, String>;

impl Kind for Functions {
    fn source(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Source> {
        Ok(self.with_driver(files, source_rules)?.0)
    }

    fn reference(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Option<Source>> {
        let (source, missing) = self.with_driver(files, source_rules)?;
        match missing.first().or(source.driver.refusal.as_ref()) {
            Some(why) => bail!("the reference must have all of the `functions`, but {why}"),
            None => Ok(Some(source)),
        }
    }

    fn answer_identity(&self, _reference: &Source) -> Result<String> {
        Ok(self.signatures().map(Signature::identity).join("\n"))
    }

    fn judge(&self, test_run: &TestRun, _later: &[Test]) -> Result<Vec<Outcome>> {
        let input = test_run.test.input.head(SHOWN)?;
        let name = input.trim_ascii_start().split(u8::is_ascii_whitespace).next();
        let member = self.members.iter().find(|member| name == Some(member.name.as_bytes()));
        let Some((member, dialect)) = member.zip(dialect_of(&test_run.program.source)) else {
            return Ok(vec![test_run.outcome(&|wrong, _| Ok(wrong))?]);
        };
        let (Member { signature, input, .. }, name) = (member, &member.spellings(dialect)[0]);
        let feedback = Feedback { name, signature, input, grammar: dialect.grammar, test_run };
        let explain = |wrong, output: &_| name_missing(member.absence(dialect), wrong, output);
        Ok(vec![feedback::outcome(Some(feedback), test_run, &explain)?])
    }

    fn function_of(&self, group: &str) -> Option<Vec<String>> {
        let member = self.members.iter().find(|member| member.name == group)?;
        Some(DIALECTS.into_iter().flat_map(|dialect| member.spellings(dialect)).collect())
    }

    fn handouts(&self) -> Vec<SourceFile> {
        let starter = |dialect: &Dialect| {
            let stubs = self.members.iter().map(|member| (dialect.stub)(&member.heading(dialect))).join("\n");
            let code = dialect.node_comment(&Signature::nodes(self.signatures())) + &(dialect.starter)(&stubs);
            SourceFile::new(dialect.starter_file, &*code)
        };
        DIALECTS.map(starter).into()
    }

    fn needs_lines(&self) -> bool {
        self.signatures().any(Signature::prints_layout)
    }

    fn description(&self) -> Result<Description> {
        let keys = [("functions".into(), serde_yaml::to_value(&self.raw)?)].into_iter().collect();
        Ok(Description { keys, not_a_program: Some("functions"), ..Description::default() })
    }
}

impl Functions {
    pub fn new(raw: &RawFunctions, check: &Check) -> Result<Self, Fault> {
        let functions = Self { raw: raw.clone(), members: raw.members()? };
        results::check_judging(functions.signatures(), check, "functions")?;
        Ok(functions)
    }

    fn signatures(&self) -> impl Iterator<Item = &Signature> + Clone {
        self.members.iter().map(|member| &member.signature)
    }

    /// A student's files with the driver, or else refused, and a message for each function that they lack.
    fn with_driver(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<(Source, Vec<String>)> {
        let spellings = self.members.iter().cartesian_product(DIALECTS).flat_map(|(it, dialect)| it.spellings(dialect));
        let mut source = source_rules.select(files, &spellings.collect_vec(), &self.handouts())?.library()?;
        let Some(dialect) = dialect_of(&source) else {
            let languages = DIALECTS.map(|dialect| dialect.name).join(" or ");
            let why = format!("this problem asks for the source of functions in {languages}");
            return Ok((source.refused(why), Vec::new()));
        };
        let found: Vec<_> = self.members.iter().map(|member| member.find(&source, dialect)).try_collect()?;
        let (definitions, missing): (Vec<_>, Vec<_>) = found.iter().cloned().partition_result();
        let Some(first) = definitions.first() else { return Ok((source.refused(missing.join("\n")), missing)) };
        if !missing.is_empty() {
            source
                .choice
                .unportable
                .get_or_insert("a function is missing, and its other code may still call it".into());
        }
        let headings = indented(&definitions.iter().map(|definition| &definition.heading).join("\n"));
        let wanted = format!("A function cannot be called with the signature that it has. They must be:\n{headings}");
        source.driver.advice = Some(first.advice(dialect.grammar, wanted.trim_end().into()));
        Ok((dialect.complete(source, &definitions, &self.driver(dialect, &found))?, missing))
    }

    fn driver(&self, dialect: &Dialect, found: &[Found]) -> Driver {
        let mut branches = Vec::new();
        for (Member { name, input, signature, .. }, found) in self.members.iter().zip(found) {
            let code = match found {
                Ok(definition) => {
                    let callee = &(dialect.callee)(definition);
                    let call = Call { signature, callee, object: None, label: "", is_last: true };
                    dialect.style.lines(input, &input.grammar()[1..]) + &call.write(dialect)
                }
                // It quotes a name of the student's, and a driver's strings are ASCII.
                Err(missing) => (dialect.say)(&quoted(&format!("{}\n", missing.replace(|c: char| !c.is_ascii(), "?")))),
            };
            branches.push((&**name, code));
        }
        let variables = self.members.iter().map(|member| member.input.variables.len()).max().unwrap_or(0);
        let code = (dialect.frame)(variables, &signature::usual_booleans(), &dialect.style.by_first_word(&branches));
        Driver::new(code, self.signatures())
    }
}

/// For a missing function the driver prints the `reason`, in place of a result. That has only the spec's words, so it
/// can be shown for a hidden test too.
fn name_missing(reason: String, mut wrong: Outcome, output: &Data) -> Result<Outcome> {
    let printed = output.head(SHOWN)?;
    if !printed.starts_with(reason.as_bytes()) {
        return Ok(wrong);
    }
    if let Some(detail) = &mut wrong.detail {
        **detail = Detail { message: text::printable(printed.trim_ascii_end()), ..Detail::default() };
    }
    Ok(Outcome { reason: Some(reason), ..wrong })
}

impl Member {
    fn spellings(&self, dialect: &Dialect) -> Vec<String> {
        names::spellings(&self.names, &self.name, dialect)
    }

    fn heading(&self, dialect: &Dialect) -> String {
        dialect.function_heading(&self.signature, &self.spellings(dialect)[0])
    }

    /// How each message about its absence starts.
    fn absence(&self, dialect: &Dialect) -> String {
        definition::missing("function", &self.spellings(dialect)[0], [])
    }

    fn find(&self, source: &Source, dialect: &Dialect) -> Result<Found> {
        let (spellings, heading) = (self.spellings(dialect), self.heading(dialect));
        let found = Definition::find(source, dialect.grammar, &spellings, &heading)?;
        // The name may be a variable's, and to call that would keep the other functions from compiling.
        if dialect.grammar != Grammar::Python && found.as_ref().is_ok_and(|definition| definition.is_presumed) {
            return Ok(Err(format!("{}\nIt must be: {heading}", self.absence(dialect))));
        }
        Ok(found)
    }
}
