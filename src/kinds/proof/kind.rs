//! A student's proof, made into what Frama-C is given.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::gate::{self, CFile};
use super::{prover, tools};
use crate::data::Data;
use crate::input::Fault;
use crate::kinds::{Description, Kind, SourceRules};
use crate::language::{Source, SourceFile};
use crate::runner::{Outcome, TestRun};
use crate::store::listing::file_name;
use crate::syntax::Grammar;
use crate::test::{SAMPLES, StatedLimits, Test, TestSet};
use crate::text;
use crate::units::ByteSize;

const MAX_SIZE: ByteSize = ByteSize::kib(128);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a proof, like `{ starter: starter.c, headers: [problem.h] }`")]
pub struct RawProof {
    /// The C file that students add annotations to.
    pub starter: String,
    /// The files that it includes, which may hold the contract.
    #[serde(default)]
    pub headers: Vec<String>,
    /// The most steps that the prover may take on one goal. 250000, by default.
    pub steps: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Proof {
    /// The starter, and then its headers.
    given: Vec<CFile>,
    steps: u64,
    raw: RawProof,
    /// Where the files that it names lie.
    dir: PathBuf,
}

impl Kind for Proof {
    /// What passed the gate, or else refused. Only the former needs Frama-C.
    fn source(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Source> {
        let functions: Vec<_> = gate::contracts(&self.given).into_iter().map(|(name, _)| name.into()).collect();
        let handed_in = source_rules.select(files, &functions, &self.handouts())?.verbatim();
        let code = match self.pass_gate(&handed_in)? {
            Ok(code) => code,
            Err(why) => return Ok(handed_in.refused(why)),
        };
        let mut source = tools::source(&code, self.given[1..].iter().map(CFile::source_file).collect())?;
        source.repairs = handed_in.repairs;
        source.choice.judged = handed_in.choice.judged;
        source.choice.guess = handed_in.choice.guess;
        Ok(source)
    }

    /// One public test, whose input is the limit that the proof is held to.
    fn tests(&self) -> Result<Option<TestSet>> {
        let test = Test::new("proof", SAMPLES + 1, false, format!("{} steps\n", self.steps).into(), Data::default())?;
        Ok(Some(TestSet { id: test.hash.short(), tests: vec![test] }))
    }

    /// The guards on each goal.
    fn limits(&self) -> Option<StatedLimits> {
        Some(tools::goal_limits(self.steps))
    }

    fn judge(&self, test_run: &TestRun, _later: &[Test]) -> Result<Vec<Outcome>> {
        Ok(vec![prover::prove(test_run.runner, &test_run.program.source, &gate::contracts(&self.given), self.steps)?])
    }

    fn verdict_settings(&self) -> &dyn Debug {
        &self.steps
    }

    fn handouts(&self) -> Vec<SourceFile> {
        self.given.iter().map(CFile::source_file).collect()
    }

    fn description(&self) -> Result<Description> {
        let files = [&self.raw.starter].into_iter().chain(&self.raw.headers);
        Ok(Description {
            keys: [("proof".into(), serde_yaml::to_value(&self.raw)?)].into_iter().collect(),
            files: files.map(|name| (name.clone(), self.dir.join(name))).collect(),
            packages: tools::PACKAGES,
            not_a_program: Some("a proof"),
        })
    }
}

impl Proof {
    pub fn new(raw: &RawProof, dir: &Path) -> Result<Self, Fault> {
        let fault = |key: &str, message: String| Fault::at(&["proof", key], message);
        let read = |key, name: &String| {
            let code = text::read(&dir.join(name), MAX_SIZE).map_err(|error| fault(key, format!("{error:#}")))?;
            Ok(CFile::new(&file_name(name.as_ref()), &code))
        };
        let mut given = vec![read("starter", &raw.starter)?];
        for name in &raw.headers {
            given.push(read("headers", name)?);
        }
        if let Some(name) = gate::includes(&given[0]).find(|name| given[1..].iter().all(|it| it.name != *name)) {
            return Err(fault("starter", format!("it includes `{name}`, which is not among the `headers`")));
        }
        let proof = Self { given, steps: raw.steps.unwrap_or(250_000).into(), raw: raw.clone(), dir: dir.into() };
        if gate::contracts(&proof.given).is_empty() {
            return Err(fault("starter", "no function that it defines has a contract with an `ensures` clause".into()));
        }
        // To CVC4, 0 means no limit.
        if proof.steps < 1000 {
            return Err(fault("steps", "no goal is proved in fewer than 1000 steps".into()));
        }
        Ok(proof)
    }

    fn pass_gate(&self, handed_in: &Source) -> Result<Result<String, String>> {
        if handed_in.language.grammar() != Some(Grammar::C) {
            return Ok(Err(format!("this problem asks for {}, with annotations added", self.given[0].name)));
        }
        let mut attempt = None;
        for file in &handed_in.files {
            let header = self.given[1..].iter().find(|header| header.name == file.name);
            if header.is_none() && file.name != handed_in.main {
                continue;
            }
            let name = text::printable(file.name.as_bytes());
            if file.data.size()? > MAX_SIZE.0 {
                return Ok(Err(format!("{name} is larger than the limit of {MAX_SIZE}")));
            }
            let text = CFile::new(&name, &file.text()?);
            match header.map(|header| gate::unchanged(header, &text)) {
                Some(Err(refusal)) => return Ok(Err(refusal.in_file(&name))),
                Some(Ok(())) => {}
                None => attempt = Some(text),
            }
        }
        let attempt = attempt.context("the proof is not among the files")?;
        Ok(gate::check(&self.given, &attempt).map_err(|refusal| refusal.in_file(&attempt.name)))
    }
}
