//! The keys about hand-written tests, and what those need where there is no reference.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::lineage::Lineage;
use super::raw::RawSpec;
use super::{named, stored};
use crate::problem::checked::{NamedTest, StoredTest};
use crate::problem::groups::Group;
use crate::test::{Check, SAMPLES};
use crate::text;

impl Lineage {
    pub fn stored(
        &self,
        spec: &RawSpec,
        dirs: &[PathBuf],
        groups: &[Group],
        check: &Check,
        context: &named::Context,
    ) -> Result<Vec<StoredTest>> {
        let mut tests = stored::tests(dirs, groups, context)?;
        for test in tests.iter_mut().filter(|_| check.is_interactive()) {
            test.answer.get_or_insert_default();
        }
        for name in spec.public.iter().flatten() {
            let suggestion = || text::suggestion(name, tests.iter().map(|test| &test.name));
            let unknown = || self.fault(&["public"], format!("`{name}` is not a test in tests/{}", suggestion()));
            // A parent may have another test of this name, which stays hidden.
            let nearest = |dir| tests.iter().position(|test| test.name == *name && test.path.starts_with(dir));
            let at = dirs.iter().find_map(nearest).ok_or_else(unknown)?;
            tests[at].hidden = false;
        }
        // Public tests come first, so that their failures are seen.
        let order = spec.order.as_deref().unwrap_or_default();
        tests.sort_by_cached_key(|test| (test.hidden, order.iter().position(|name| *name == test.name)));
        if spec.reference.is_none() {
            let needs_reference = "there is no `reference` to give these";
            ensure!(spec.exits.is_none(), self.fault(&["exits"], needs_reference));
            if let Some((test, gap)) = tests.iter().find_map(|test| Some((test, gap(test, context)?))) {
                return Err(self.fault(&[], format!("{}{gap}, or a `reference`", test.path.display())));
            }
            let message =
                "there is nothing to score: give `input` and a `reference`, or put NAME.in and NAME.ans in tests/";
            ensure!(tests.iter().any(|test| test.group != SAMPLES), self.fault(&[], message));
        }
        Ok(tests)
    }
}

/// What a test leaves to the reference.
fn gap(test: &StoredTest, context: &named::Context) -> Option<String> {
    let Some(NamedTest { setup, exit, writes }) = &test.named else {
        let files = context.writes.first().map(|name| format!(" cannot say what is in {name}; add a named test"));
        return test.answer.is_none().then(|| " has no .ans or .out file; add one".into()).or(files);
    };
    let name = &test.name;
    if let Some(file) = writes.first().filter(|_| exit.is_none_or(|exit| exit == 0)) {
        return Some(format!(
            ": `{name}` does not say what is in {file}; add `writes: {{ {file}: {{ file: NAME }} }}`"
        ));
    }
    (test.answer.is_none() && exit.is_none() && setup.writes.is_empty())
        .then(|| format!(": `{name}` checks nothing; add an `answer`"))
}
