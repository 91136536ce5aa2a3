//! A Gradescope autograder: `judge` itself, and the problem with all its tests.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::{Bundle, frozen, own_binary};
use crate::grade::Task;
use crate::problem::Course;

pub fn bundle(course: &Course, Task { problem, set }: &Task, deadline: Duration) -> Result<Bundle> {
    let mut bundle = frozen::course(course, problem, &set.tests.iter().collect::<Vec<_>>())?;
    let run = include_str!("run_autograder").replace("$DEADLINE", &format!("{}ms", deadline.as_millis()));
    bundle.add_executable("run_autograder", run);
    let languages = problem.source_rules.languages.iter();
    let tools = languages
        .filter_map(|it| it.rules.compile.first())
        .filter(|it| ["make", "cargo", "clang"].contains(&it.as_str()));
    let packages =
        tools.map(String::as_str).chain(problem.kind.description()?.packages.split_whitespace()).unique().join(" ");
    let mut setup = include_str!("setup.sh").to_string();
    if !packages.is_empty() {
        setup += &format!("apt-get install -y -qq --no-install-recommends {packages}\n");
    }
    bundle.add_executable("setup.sh", setup);
    bundle.add_executable("judge", own_binary()?);
    Ok(bundle)
}
