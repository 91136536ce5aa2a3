//! Cached runs. They are kept apart from scoring, so changing points reruns nothing.
//!
//! There is one file for a program under one set of conditions. A file for each test would have a
//! name that the program could work out for each possible answer, and then look for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::language::Language;
use crate::problem::Problem;
use crate::runner::{Outcome, Runner};
use crate::store::{self, EntryName, Hash};
use crate::test::Test;

/// The most work that a kill can cost, for each submission under way.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub struct RunCache {
    path: PathBuf,
    outcomes: BTreeMap<Hash, Outcome>,
    had_runs: bool,
    unsaved_since: Option<Instant>,
}

impl RunCache {
    pub fn open(runner: &Runner, problem: &Problem, language: &Language, program: Hash) -> Self {
        let name = EntryName::new("the program", program)
            .with("the problem", &problem.id)
            .with("the language's settings", &language.rules)
            .with("the limits", &problem.limits_for(language))
            .with("the comparison or checker", &problem.verdict_key(runner))
            .with("the sandbox", &runner.sandbox.protection());
        let dir = runner.cache.join("runs");
        let path = name.path_in(&dir);
        let outcomes = store::load(&path).unwrap_or_else(|| {
            log::info!("no runs are cached for {} on {}: {}", program.tag(), problem.id, name.why_missing(&dir));
            BTreeMap::new()
        });
        Self { path, had_runs: !outcomes.is_empty(), outcomes, unsaved_since: None }
    }

    /// Identical tests still share a run afterwards.
    pub fn forget(&mut self) {
        log::info!("ignoring the cached runs, as --rerun asks");
        self.outcomes.clear();
        self.had_runs = false;
    }

    pub fn recall(&self, test: &Test) -> Option<Outcome> {
        let outcome = self.outcomes.get(&test.hash).cloned();
        if outcome.is_none() && self.had_runs {
            log::info!("no run is cached for test {}: it is new or changed, or was skipped before", test.name);
        }
        outcome
    }

    pub fn keep(&mut self, test: &Test, outcome: &Outcome) {
        self.outcomes.insert(test.hash, outcome.clone());
        let since = *self.unsaved_since.get_or_insert_with(Instant::now);
        if since.elapsed() + Duration::from_secs_f64(outcome.wall_ms / 1e3) > SAVE_EVERY {
            self.save();
        }
    }

    pub fn save(&mut self) {
        if self.unsaved_since.take().is_some() {
            // A cache that cannot be written costs only time.
            let _ = store::save(&self.path, &self.outcomes);
        }
    }
}
