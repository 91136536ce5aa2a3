//! The runs of statements that two submissions share, in whatever order.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde::Serialize;

use super::statements::Statement;
use crate::results::CodeFile;

/// A shorter run is in any two programs.
const LEAST_TOKENS: usize = 10;
/// Of a statement that is repeated more often, the later copies start no run.
const MAX_STARTS: usize = 32;

#[derive(Serialize)]
pub struct Place<'a> {
    pub file: &'a str,
    /// The first and the last, from 1.
    pub lines: [usize; 2],
}

/// Where it is in each student's code.
pub type Passage<'a> = [Place<'a>; 2];

/// The longest are taken first, and they are given in the order of the first student's code.
pub fn between<'a>(works: [&[Statement]; 2], code: [&'a [CodeFile]; 2], given: &HashSet<u64>) -> Vec<Passage<'a>> {
    let [a, b] = works.map(|work| work.iter().filter(|statement| !given.contains(&statement.hash)).collect_vec());
    let places = b.iter().enumerate().map(|(at, statement)| (statement.hash, at)).into_group_map();
    let goes_on = |i: usize, j: usize| {
        let is_next =
            |work: &[&Statement], at: usize| at > 0 && work.get(at).is_some_and(|it| it.file == work[at - 1].file);
        is_next(&a, i) && is_next(&b, j) && a[i].hash == b[j].hash && a[i - 1].hash == b[j - 1].hash
    };
    let mut runs = Vec::new();
    let mut seen = HashMap::new();
    for (i, statement) in a.iter().enumerate() {
        if *seen.entry(statement.hash).and_modify(|count| *count += 1).or_insert(1) > MAX_STARTS {
            continue;
        }
        let starts = places.get(&statement.hash).into_iter().flatten().take(MAX_STARTS).filter(|j| !goes_on(i, **j));
        runs.extend(starts.map(|&j| (i, j, 1 + (1..).take_while(|step| goes_on(i + step, j + step)).count())));
    }
    runs.sort_by_key(|(.., length)| Reverse(*length));
    let (mut taken_a, mut taken_b) = (vec![false; a.len()], vec![false; b.len()]);
    let mut kept = Vec::new();
    for (i, j, length) in runs {
        let is_free = |step: &usize| !taken_a[i + step] && !taken_b[j + step];
        let free = (0..length).skip_while(|step| !is_free(step)).take_while(is_free).collect_vec();
        if free.iter().map(|step| a[i + step].tokens.len()).sum::<usize>() >= LEAST_TOKENS {
            let (i, j, length) = (i + free[0], j + free[0], free.len());
            taken_a[i..i + length].fill(true);
            taken_b[j..j + length].fill(true);
            kept.push((i, j, length));
        }
    }
    let place = |run: &[&Statement], code: &'a [CodeFile]| Place {
        file: &code[run[0].file].name,
        lines: [run[0].lines[0], run[run.len() - 1].lines[1]],
    };
    let passage = |(i, j, length)| [place(&a[i..i + length], code[0]), place(&b[j..j + length], code[1])];
    kept.into_iter().sorted().map(passage).collect()
}
