//! Cached runs. They are kept apart from scoring, so changing points reruns nothing.
//!
//! There is one file for a program under one set of conditions. A file for each test would have a
//! name that the program could work out for each possible answer, and then look for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::language::Language;
use crate::problem::{Problem, Test};
use crate::runner::{Outcome, Runner};
use crate::store::{self, Hash, Key};

/// The most work that a kill can cost, for each submission under way.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub struct Memory {
    path: PathBuf,
    outcomes: BTreeMap<Hash, Outcome>,
    unsaved_since: Option<Instant>,
}

impl Memory {
    /// Even one opened `afresh` lets identical tests share a run.
    pub fn open(runner: &Runner, problem: &Problem, language: &Language, program: Hash, afresh: bool) -> Self {
        let rules = &language.rules;
        let key = Key::new("runs 2")
            .hash(program)
            .settings(&(&rules.run, &rules.short_run, rules.extra_memory, &rules.out_of_memory))
            .settings(&(&problem.id, problem.limits_for(language)))
            .hash(runner.comparison_key(problem))
            .settings(&runner.sandbox.protection());
        let path = runner.cache.join("runs").join(key.finish().short());
        Self { outcomes: store::load(&path).filter(|_| !afresh).unwrap_or_default(), path, unsaved_since: None }
    }

    pub fn recall(&self, test: &Test) -> Option<Outcome> {
        self.outcomes.get(&test.hash).cloned()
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
