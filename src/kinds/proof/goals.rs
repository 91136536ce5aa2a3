//! What WP and CVC4 wrote. Whatever is not as expected is an error, and never a proof.

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use serde_json::Value;

use super::tools::{GOALS, MAIN, REPORT};
use crate::data::Data;
use crate::language::Source;
use crate::sandbox::Run;
use crate::text;

pub struct Goals {
    pub total: usize,
    /// Those that WP could not prove by simplifying, in the order of its listing.
    pub left: Vec<Goal>,
}

pub struct Goal {
    /// Its kind, name and line.
    pub title: String,
    file: Data,
}

impl Goals {
    /// `files` are what WP left in its folder. `contracts` are the functions that must have goals, and how many.
    pub fn read(log: &str, files: &[(String, Data)], source: &Source, contracts: &[(&str, usize)]) -> Result<Self> {
        let (_, report) = files.iter().find(|(name, _)| name == REPORT).context("WP wrote no report")?;
        let report: Value = serde_json::from_slice(&report.bytes()?).context("cannot read WP's report")?;
        for (function, clauses) in contracts {
            let names = report["wp:functions"][function].as_object().into_iter().flat_map(|goals| goals.keys());
            let is_postcondition = |name: &&String| name.contains("_ensures") && !name.contains("_assert");
            let found = names.filter(is_postcondition).count();
            ensure!(found >= *clauses, "WP made goals for only {found} of the {clauses} `ensures` of `{function}`");
        }
        let count = |what: &str| report["wp:global"]["wp:main"][what].as_u64().unwrap_or(0) as usize;

        let ids =
            log.lines().filter_map(|line| line.strip_prefix("[wp] [Qed] Goal typed_")?.strip_suffix(" preprocessing"));
        let titles =
            log.lines().filter_map(|line| line.strip_prefix("Goal ").or(line.starts_with("Lemma ").then_some(line)));
        let mut left = Vec::new();
        for (id, title) in ids.zip(titles) {
            let start = format!("{GOALS}/typed/{id}_Why3_CVC4");
            if let Some((_, file)) = files.iter().find(|(name, _)| name.starts_with(&start)) {
                // The student's file has another name, and the same lines.
                let title = with_line(title.trim_end_matches(':'), source)?.replace(&format!("file {MAIN}, "), "");
                left.push(Goal { title, file: file.clone() });
            }
        }
        let (total, valid) = (count("total"), count("valid"));
        let written = files.iter().filter(|(name, _)| name.starts_with(&format!("{GOALS}/"))).count();
        ensure!(
            total > 0 && valid + left.len() == total && left.len() == written,
            "WP made {total} goals and proved {valid}, but wrote {written} for the prover; Frama-C 25 is known to work"
        );
        Ok(Self { total, left })
    }
}

/// WP gives no place for a lemma or a postcondition.
fn with_line(title: &str, source: &Source) -> Result<String> {
    let named = title.strip_prefix("Lemma ").or_else(|| title.strip_prefix("Post-condition '")?.split('\'').next());
    let Some(name) = named.filter(|_| !title.contains("(file ")) else { return Ok(title.into()) };
    let clause = Regex::new(&format!(r"\b(lemma|ensures)\s+{}\b", regex_lite::escape(name)))?;
    for file in &source.files {
        let code = file.text()?;
        if let Some(found) = clause.find(&code) {
            return Ok(format!("{title} (file {}, line {})", file.name, code[..found.start()].split('\n').count()));
        }
    }
    Ok(title.into())
}

impl Goal {
    /// In SMT-LIB, which is what follows WP's own first line.
    pub fn problem(&self) -> Result<Data> {
        let bytes = self.file.bytes()?;
        Ok(bytes[memchr::memchr(b'\n', &bytes).unwrap_or(0)..].to_vec().into())
    }

    /// What CVC4 made of it.
    pub fn answer(&self, run: &Run) -> Result<ProverAnswer> {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let steps = stderr.lines().find_map(|line| line.split_once("resourceUnitsUsed, ")?.1.trim().parse().ok());
        let stdout = run.stdout.head(300)?;
        let status = match String::from_utf8_lossy(&stdout).lines().next() {
            _ if run.facts.exceeded.is_some() => Status::Stopped,
            Some("unsat") => Status::Proved,
            Some("sat" | "unknown") => Status::Open,
            _ => bail!("CVC4 gave no answer for {}: {}", self.title, text::excerpt(&stdout, 3, 300)),
        };
        Ok(ProverAnswer { status, steps: steps.unwrap_or(0) })
    }
}

#[derive(Clone, Copy)]
pub struct ProverAnswer {
    pub status: Status,
    pub steps: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Proved,
    Open,
    /// It ran out of time or memory before it ran out of steps.
    Stopped,
}
