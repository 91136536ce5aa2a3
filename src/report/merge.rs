//! Reading stored results, and joining shards into a class.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use crate::results::{Results, SCHEMA};
use crate::text;
use crate::units::ByteSize;

pub const RESULTS: &str = "results.json";

/// Reads a `results.json`, or the one in a folder.
pub fn read(path: &Path) -> Result<Results> {
    let path = if path.is_dir() { path.join(RESULTS) } else { path.into() };
    let json = text::read(&path, ByteSize::mib(512))?;
    let results = serde_json::from_str::<Results>(&json);
    let stated_schema = || serde_json::from_str::<Value>(&json).ok()?["schema"].as_u64();
    let schema = results.as_ref().ok().map(|it| it.schema.into()).or_else(stated_schema);
    ensure!(schema.is_none_or(|schema| schema <= SCHEMA.into()), "{} was written by a newer judge", path.display());
    let mut results = results.with_context(|| format!("{} is not a file of results", path.display()))?;
    // Results of the first release have no `raw_score`.
    for graded in results.results.iter_mut().filter(|graded| graded.steps.is_empty()) {
        graded.raw_score = graded.score;
    }
    Ok(results)
}

/// One class, sorted as a single run would give it. Refuses gaps, overlaps and different test sets.
pub fn merge(paths: &[PathBuf]) -> Result<Results> {
    let parts = paths.iter().map(|path| Ok((path.display().to_string(), read(path)?))).collect::<Result<Vec<_>>>()?;
    let sandbox = parts.iter().flat_map(|(_, part)| part.sandbox.split_terminator(", ")).unique().join(", ");
    let mut first_seen = IndexMap::new();
    for (name, part) in &parts {
        for info in &part.problems {
            let problem = &info.problem;
            let (first, known) = *first_seen.entry(problem).or_insert((name, info));
            ensure!(
                known.set == info.set,
                "{first} and {name} were graded on different test sets of {problem}; grade with one spec and one secret"
            );
            ensure!(
                known == info,
                "{first} and {name} were graded with different points, limits or due times for {problem}"
            );
        }
    }
    check_shards(&parts)?;
    let mut seen = HashMap::new();
    for (name, part) in &parts {
        for graded in &part.results {
            if let Some(first) = seen.insert((&graded.student, &graded.problem), name) {
                bail!("{first} and {name} overlap: both have {} on {}", graded.student, graded.problem);
            }
        }
    }
    let problems = first_seen.into_values().map(|(_, info)| info.clone()).collect();
    let adjusted = parts.iter().any(|(_, part)| part.adjusted);
    let absent = if let [(_, only)] = &parts[..] { only.absent.clone() } else { Vec::new() };
    let results = parts.into_iter().flat_map(|(_, part)| part.results).sorted_by(|a, b| a.student.cmp(&b.student));
    Ok(Results { absent, adjusted, ..Results::new(&sandbox, problems, results.collect()) })
}

fn check_shards(parts: &[(String, Results)]) -> Result<()> {
    let Some((first, whole)) = parts.iter().find_map(|(name, part)| Some((name, part.shard.as_ref()?))) else {
        return Ok(());
    };
    let mut present = BTreeMap::new();
    for (name, part) in parts {
        let shard = part.shard.as_ref().with_context(|| format!("{first} is a shard, but {name} is not"))?;
        let count = whole.count;
        ensure!(shard.count == count, "{first} is one of {count} shards, but {name} is one of {}", shard.count);
        ensure!(shard.class == whole.class, "{first} and {name} are shards of different classes or downloads");
        if let Some(other) = present.insert(shard.index, name) {
            bail!("{other} and {name} overlap: both are shard {}/{}", shard.index, shard.count);
        }
    }
    let gaps = (1..=whole.count).filter(|index| !present.contains_key(index)).take(20);
    let gaps: Vec<_> = gaps.map(|index| format!("{index}/{}", whole.count)).collect();
    ensure!(gaps.is_empty(), "the shards have a gap: missing {}", gaps.join(", "));
    let found: usize = parts.iter().map(|(_, part)| part.results.len()).sum();
    ensure!(found == whole.total, "the shards have a gap: they hold {found} results of {}", whole.total);
    Ok(())
}
