//! How many tests each group is to get, and why one got fewer.

use anyhow::Result;
use itertools::Itertools;

use super::search::Allowance;
use super::select::{GROUP_BYTES, PUBLIC_SIZE};
use crate::input::Input;
use crate::problem::Problem;
use crate::results::is_extra;
use crate::test::{SAMPLES, Test, TestSet};
use crate::units::ByteSize;

/// The runs that the search for a rare answer may take at each size, unless the spec says.
const PATIENCE: usize = 256;
/// The extra tests of a set. The first is as many as keep grading within twice its time when every test is tiny.
const EXTRA: [usize; 2] = [68, 300];

/// The narrowest first: an input that fits two groups is more at home there.
pub fn ranked_groups(problem: &Problem) -> Vec<usize> {
    let width = |input: &Input| {
        input.variables.iter().map(|it| it.range.count().max(1).ilog2() as isize * 100).sum::<isize>()
            - input.rules.len() as isize
    };
    (SAMPLES + 1..problem.groups.len())
        .sorted_by_key(|index| problem.groups[*index].input.as_ref().map(width))
        .collect()
}

/// The share of the group at `rank` among the [`ranked_groups`].
pub fn asked_for(problem: &Problem, rank: usize, hidden: bool) -> usize {
    let counts = problem.counts;
    let groups = problem.groups.len() - 1;
    let share = |total: u16| (usize::from(total) + rank) / groups;
    // An export for students holds only the groups that have a public test.
    if hidden {
        counts.hidden.map_or((68 / groups).max(18), share)
    } else {
        counts.public.map_or(share(6).max(1), share)
    }
}

pub fn patience(problem: &Problem) -> usize {
    problem.counts.search.map_or(PATIENCE, usize::from)
}

/// A group's share of the wide search. A stated number of hidden tests is kept to.
pub fn allowance(problem: &Problem) -> Allowance {
    // Groups of one input cover for each other. Those of several functions do not.
    let are_apart = problem.groups.iter().any(|group| problem.kind.function_of(&group.name).is_some());
    allowance_among(problem, if are_apart { 1 } else { problem.groups.len() - 1 })
}

pub fn allowance_among(problem: &Problem, groups: usize) -> Allowance {
    let (work, extra) = match problem.counts.hidden {
        None => (8 * patience(problem), EXTRA.map(|extra| extra.min(2 * patience(problem)))),
        Some(hidden) => (patience(problem) * usize::from(hidden / 10).min(8), [0, 0]),
    };
    Allowance { work: work / groups, least_extra: extra[0] / groups, most_extra: extra[1] / groups }
}

/// Where each test is a share of the points, the extra ones would leave the large ones hardly any.
pub fn without_outweighing(problem: &Problem, mut tests: Vec<Test>) -> Vec<Test> {
    tests.retain(|test| problem.groups[test.group].stops || !is_extra(&test.name, &problem.groups[test.group].name));
    tests
}

/// A remark for each group that has fewer generated tests than were asked for. It needs only the stored set.
pub fn shortfalls(problem: &Problem, set: &TestSet) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    if !problem.is_generated() {
        return Ok(remarks);
    }
    for (rank, index) in ranked_groups(problem).into_iter().enumerate() {
        let tests = set.tests.iter().filter(|test| test.group == index && problem.stored_as(test).is_none());
        let sizes: Vec<_> =
            tests.clone().map(|test| anyhow::Ok(test.input.size()? + test.answer.size()?)).try_collect()?;
        for (kind, hidden) in [("public", false), ("hidden", true)] {
            let made = tests.clone().filter(|test| test.hidden == hidden).count();
            let asked = asked_for(problem, rank, hidden);
            if made < asked {
                let (group, why) = (&problem.groups[index].name, cause(problem, hidden, &sizes));
                remarks.push(format!("Group `{group}` has {made} of the {asked} {kind} tests asked for: {why}."));
            }
        }
    }
    Ok(remarks)
}

fn cause(problem: &Problem, hidden: bool, sizes: &[u64]) -> String {
    let are_large = sizes.iter().filter(|size| **size > PUBLIC_SIZE).count() * 2 > sizes.len();
    if hidden && sizes.iter().sum::<u64>() > GROUP_BYTES / 2 {
        format!("the inputs are large, and a group is kept to about {}", ByteSize(GROUP_BYTES))
    } else if !hidden && are_large {
        format!("a public test may have at most {}, and these are larger", ByteSize(PUBLIC_SIZE))
    } else if problem.generator.is_some() {
        "the generator printed no other inputs".into()
    } else if problem.validator.is_some() {
        "no other inputs were found that meet the conditions and pass the validator".into()
    } else {
        "no other inputs were found within the bounds and conditions".into()
    }
}
