//! Submissions that are proofs: a C starter with ACSL annotations added, checked by Frama-C's WP and CVC4.
//!
//! The prover takes axioms and admissions on trust, so the `gate` comes first. `docs/proofs.md` is the manual.

mod annotation;
mod gate;
pub mod goals;
pub mod tools;

use std::path::Path;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::input::Fault;
use crate::language::{Source, SourceFile};
use crate::syntax::Grammar;
use crate::text;
use crate::units::ByteSize;

/// What Frama-C is given in place of the student's file, with the same line numbers.
pub const MAIN: &str = "proof.c";

const MAX_SIZE: ByteSize = ByteSize::kib(128);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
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
    starter: Text,
    headers: Vec<Text>,
    pub steps: u64,
}

/// A file with plain line ends.
#[derive(Clone, Debug)]
struct Text {
    name: String,
    code: String,
}

impl Text {
    fn new(name: &str, code: &str) -> Self {
        Self { name: name.into(), code: code.replace("\r\n", "\n").replace('\r', "\n") }
    }

    fn file(&self) -> SourceFile {
        SourceFile::new(&self.name, &*self.code)
    }
}

impl Proof {
    /// `dir` is where the files that it names lie.
    pub fn new(raw: &RawProof, dir: &Path) -> Result<Self, Fault> {
        let fault = |key: &str, message: String| Fault { path: vec!["proof".into(), key.into()], message };
        let read = |key, name: &String| {
            let code = text::read(&dir.join(name), MAX_SIZE).map_err(|error| fault(key, format!("{error:#}")))?;
            Ok(Text::new(&Path::new(name).file_name().unwrap_or_default().to_string_lossy(), &code))
        };
        let headers = raw.headers.iter().map(|name| read("headers", name)).collect::<Result<_, _>>()?;
        let proof =
            Self { starter: read("starter", &raw.starter)?, headers, steps: raw.steps.unwrap_or(250_000).into() };
        if let Some(name) = gate::includes(&proof.starter).find(|name| proof.headers.iter().all(|it| it.name != *name))
        {
            return Err(fault("starter", format!("it includes `{name}`, which is not among the `headers`")));
        }
        if proof.contracts().is_empty() {
            return Err(fault("starter", "no function that it defines has a contract with an `ensures` clause".into()));
        }
        // To CVC4, 0 means no limit.
        if proof.steps < 1000 {
            return Err(fault("steps", "no goal is proved in fewer than 1000 steps".into()));
        }
        Ok(proof)
    }

    /// The starter and its headers.
    pub fn handouts(&self) -> Vec<SourceFile> {
        self.fixed().map(Text::file).collect()
    }

    /// Each function of the starter that has `ensures` clauses, and how many.
    pub fn contracts(&self) -> Vec<(&str, usize)> {
        gate::contracts(self)
    }

    /// What passed the gate, or else refused. Only the former needs Frama-C.
    pub fn source(&self, handed_in: Source) -> Result<Source> {
        let code = match self.pass_gate(&handed_in)? {
            Ok(code) => code,
            Err(why) => return Ok(handed_in.refused(why)),
        };
        let mut source = tools::source(&code, self.headers.iter().map(Text::file).collect())?;
        source.repairs = handed_in.repairs;
        source.choice.judged = handed_in.choice.judged;
        source.choice.guess = handed_in.choice.guess;
        Ok(source)
    }

    fn pass_gate(&self, handed_in: &Source) -> Result<Result<String, String>> {
        if handed_in.language.grammar() != Some(Grammar::C) {
            return Ok(Err(format!("this problem asks for {}, with annotations added", self.starter.name)));
        }
        let mut attempts = Vec::new();
        for file in &handed_in.files {
            let header = self.headers.iter().find(|header| header.name == file.name);
            if header.is_none() && file.name != handed_in.main {
                continue;
            }
            let name = text::printable(file.name.as_bytes());
            if file.data.size()? > MAX_SIZE.0 {
                return Ok(Err(format!("{name} is larger than the limit of {MAX_SIZE}")));
            }
            let text = Text::new(&name, &file.text()?);
            match header.map(|header| gate::unchanged(header, &text)) {
                Some(Err(refusal)) => return Ok(Err(refusal.in_file(&name))),
                Some(Ok(())) => {}
                None => attempts.push(text),
            }
        }
        let attempt = attempts.pop().context("the proof is not among the files")?;
        Ok(gate::check(self, &attempt).map_err(|refusal| refusal.in_file(&attempt.name)))
    }

    fn fixed(&self) -> impl Iterator<Item = &Text> {
        [&self.starter].into_iter().chain(&self.headers)
    }
}
