//! What submissions with the same fault have in common.

use itertools::Itertools;

use crate::results::Verdict;
use crate::runner::Outcome;
use crate::store::Key;
use crate::test::TestSet;

/// A hash of which tests failed, each with its output or its kind of crash. `None` if none did.
pub fn of(set: &TestSet, outcomes: &[Outcome]) -> Option<String> {
    let mut failed = set.tests.iter().zip(outcomes).filter(|(_, outcome)| outcome.verdict.is_failure()).peekable();
    failed.peek()?;
    let mut key = Key::new("behaviour");
    for (test, Outcome { verdict, public_reason, detail, .. }) in failed {
        let output = detail.as_ref().filter(|_| *verdict == Verdict::Wa).map_or("", |detail| {
            // A class's result is in the message.
            if detail.output.is_empty() { &detail.message } else { &detail.output }
        });
        // With the test's hash in it, the output on a hidden test cannot be found by trying.
        key = key.hash(test.hash).settings(&(verdict, public_reason)).bytes(output.split_whitespace().join(" "));
    }
    Some(key.finish().short())
}
