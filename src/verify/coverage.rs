//! Which bounds each group's tests reach, and how their answers are spread.

use std::collections::BTreeMap;

use anyhow::Result;

use super::findings::{Bound, GroupCoverage, Verification};
use crate::grade::Task;
use crate::problem::Group;
use crate::runner::Runner;
use crate::test::{SAMPLES, Test};
use crate::text;

pub fn check(runner: &Runner, task: &Task, reveal: bool, found: &mut Verification) -> Result<()> {
    let scored: Vec<_> = task.set.tests.iter().filter(|test| test.group != SAMPLES).collect();
    for (index, group) in task.problem.groups.iter().enumerate().skip(SAMPLES + 1) {
        let tests: Vec<_> = scored.iter().copied().filter(|test| test.group == index).collect();
        let mut answers = BTreeMap::<_, Vec<&Test>>::new();
        for (test, hash) in tests.iter().zip(runner.map(&tests, |test| test.expectation())?) {
            answers.entry(hash).or_default().push(test);
        }
        let Some(commonest) = answers.values().max_by_key(|same| same.len()) else { continue };
        let constant = &commonest[0].answer;
        let passes = |test: &&Test| match test.setup.writes.is_empty() && commonest[0].setup.writes.is_empty() {
            true => {
                Ok(test.setup.exit == commonest[0].setup.exit && runner.accepts(&task.problem.check, test, constant)?)
            }
            false => anyhow::Ok(answers.len() == 1),
        };
        let must_vary = group.points.0 > 0.0 && !task.problem.constant_answer;
        let first_failure = || tests.iter().map(passes).find(|passed| !matches!(passed, Ok(true))).transpose();
        if must_vary && task.problem.check.has_one_output() && first_failure()?.is_none() {
            let name = &group.name;
            found.faults.push(format!("a program that prints a constant passes every test of group `{name}`"));
        }
        found.groups.push(GroupCoverage {
            name: group.name.clone(),
            tests: tests.len(),
            distinct_answers: answers.len(),
            most_common: commonest.len(),
            most_common_answer: reveal.then_some(text::excerpt(constant.head(41)?.trim_ascii(), 1, 40)),
            bounds: bounds(runner, group, &scored)?,
        });
    }
    Ok(())
}

fn bounds(runner: &Runner, group: &Group, tests: &[&Test]) -> Result<Vec<Bound>> {
    let Some(input) = &group.input else { return Ok(Vec::new()) };
    let valued = input.variables.iter().enumerate().filter(|(_, it)| it.has_items() && !it.is_ranks());
    let ends = Vec::from_iter(valued.flat_map(|(id, it)| [(id, "min", it.range.lo), (id, "max", it.range.hi)]));
    let reached = runner.map(tests, |test| {
        let values = input.validate(&test.input.bytes()?).ok();
        let holds = |&(id, _, value): &_| values.as_ref().is_some_and(|it| it.column(id).contains(&(value as i64)));
        Ok(ends.iter().map(holds).collect::<Vec<_>>())
    })?;
    let bound = |(index, &(id, end, value)): (usize, &(usize, _, _))| {
        let variable = &input.variables[id];
        let reached = reached.iter().any(|of_test| of_test[index]);
        Bound { variable: variable.name.clone(), end, value: variable.show(value as i64), reached }
    };
    Ok(ends.iter().enumerate().map(bound).collect())
}
