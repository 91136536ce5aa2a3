//! How alike two submissions are: the share of their features that they have in common, where a rare one weighs more.
//!
//! A feature never spans two statements, so moving statements or adding some takes none away.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::statements::{Statement, hash};

/// A statement's features are itself, and its runs of up to this many tokens.
const LONGEST_RUN: usize = 3;
/// Work counts as having at least this weight. Else code that nearly everyone writes would match itself fully.
const LEAST_WEIGHT: f64 = 25.0;
/// With fewer features, about three statements' worth, a match says that much less.
const LEAST_FEATURES: usize = 50;
/// How much the smaller work counts in the pair's size. At 1, added code would change nothing, but a stub would match all.
const SMALLER_SHARE: f64 = 0.75;

fn features(statements: &[Statement], given: &HashSet<u64>) -> Vec<u64> {
    let mut features = Vec::new();
    for statement in statements.iter().filter(|statement| !given.contains(&statement.hash)) {
        let tokens = [&[0], &statement.tokens[..], &[0]].concat();
        features.extend((1..=LONGEST_RUN).flat_map(|length| tokens.windows(length)).map(hash));
        features.push(statement.hash);
    }
    features.sort_unstable();
    features.dedup();
    features
}

/// Calls `found` with each two works, the earlier first, and their score. `given` are the staff's statements.
pub fn of_each_pair(works: &[Vec<Statement>], given: &HashSet<u64>, mut found: impl FnMut(usize, usize, f64)) {
    let features = works.iter().map(|statements| features(statements, given)).collect_vec();
    let mut holders = HashMap::<u64, Vec<u32>>::new();
    for (work, features) in features.iter().enumerate() {
        features.iter().for_each(|feature| holders.entry(*feature).or_default().push(work as u32));
    }
    let weight = |holders: usize| ((works.len() + 1) as f64 / holders as f64).ln();
    let size = |features: &Vec<u64>| features.iter().map(|feature| weight(holders[feature].len())).sum::<f64>();
    let sizes = features.iter().map(|features| size(features).max(LEAST_WEIGHT).ln()).collect_vec();
    let mut shared = vec![0.0; works.len()];
    for (a, own) in features.iter().enumerate() {
        for holders in own.iter().map(|feature| &holders[feature]) {
            let weight = weight(holders.len());
            let later = &holders[holders.partition_point(|work| *work as usize <= a)..];
            later.iter().for_each(|b| shared[*b as usize] += weight);
        }
        for b in a + 1..works.len() {
            let size = SMALLER_SHARE * sizes[a].min(sizes[b]) + (1.0 - SMALLER_SHARE) * sizes[a].max(sizes[b]);
            let trust = own.len().min(features[b].len()).min(LEAST_FEATURES) as f64 / LEAST_FEATURES as f64;
            found(a, b, (std::mem::take(&mut shared[b]) / size.exp() * trust * 1e4).round() / 1e4);
        }
    }
}
