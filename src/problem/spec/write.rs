//! A checked problem as one spec that extends nothing, for a course that has its tests as files.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde_yaml::{Mapping, Value, to_value};

use super::raw::{Prompts, RawCompare, RawGroup, RawSanitize};
use crate::kinds::SourceRules;
use crate::problem::checked::Problem;
use crate::problem::groups::Group;
use crate::store::listing::file_name;
use crate::test::{Check, StaffProgram, StatedLimits};
use crate::units::ByteSize;

/// The spec's text, and the files that it names with where each lies. It has these of the problem's `groups`, and
/// `tests` are the names of those in `tests/`, in order, each with whether it is hidden.
pub fn write(
    problem: &Problem,
    groups: &[&Group],
    tests: &[(String, bool)],
) -> Result<(String, Vec<(String, PathBuf)>)> {
    let cannot = || format!("{} has rules that a spec cannot state; copy its own folder", problem.id);
    ensure!(problem.timing.is_none() && problem.groups.iter().all(|group| group.parent.is_none()), cannot());
    let kind = problem.kind.description().with_context(cannot)?;
    let mut files = kind.files;
    let mut spec = Mapping::new();
    let mut set = |key: &str, value: Value| spec.extend(without_nulls(value).map(|value| (key.into(), value)));

    set("name", problem.name.clone().into());
    let StatedLimits { time, memory, output } = problem.limits;
    let limits = [("time", format!("{}s", time.as_secs_f64())), ("memory", size(memory)), ("output", size(output))];
    set("limits", to_value(IndexMap::from(limits))?);
    if let Some((input, conditions)) = &problem.typed_input {
        set("input", to_value(input)?);
        set("require", to_value(conditions)?);
    }
    let raw = |group: &&Group| RawGroup {
        points: group.points.0,
        require: group.conditions.clone(),
        scoring: group.scoring(),
        // Each test is exported with its group, and a pattern may name a hidden one.
        tests: Vec::new(),
        rules: group.rules.clone(),
    };
    set("groups", to_value(groups.iter().map(|group| (&group.name, raw(group))).collect::<IndexMap<_, _>>())?);
    set("public", tests.iter().filter(|(_, hidden)| !hidden).map(|(name, _)| &**name).collect());
    // The first failure gives the verdict.
    set("order", tests.iter().map(|(name, _)| &**name).collect());

    let Check { compare, forgives_file_ends, is_layout_unstated: _, ignores_prompts, checker } = &problem.check;
    let mut named = |role: &str, program: &StaffProgram| {
        let name = format!("{role}/{}", file_name(&program.path));
        files.push((name.clone(), program.path.clone()));
        name
    };
    let rules = compare.as_tokens();
    let raw = RawCompare {
        ignore_case: rules.ignore_case,
        tokens: !rules.spaces_count && checker.is_none(),
        lines: rules.forgives_line_ends,
        exact: rules.spaces_count && !rules.forgives_line_ends,
        prompts: ignores_prompts.then_some(Prompts::Ignore),
        tolerance: rules.absolute,
        checker: checker.as_ref().and_then(|checker| Some(named("checker", checker.programs.first()?))),
        interactor: checker.as_ref().and_then(|checker| Some(named("interactor", checker.interactor.as_ref()?))),
        protocol: checker.as_ref().map(|checker| checker.protocol),
        passes: checker.as_ref().map(|checker| checker.passes),
    };
    set("compare", to_value(raw)?);
    // What a program printed is to be compared as it is.
    set("verbatim", (!forgives_file_ends).into());
    let SourceRules { taken, staff_files, rules, sanitize, start, .. } = &problem.source_rules;
    set("sanitize", to_value(sanitize.map(RawSanitize::of))?);
    set("submit", to_value(Some(&staff_files.submit).filter(|names| !names.is_empty()))?);
    set("start", to_value(start)?);
    set("rules", to_value(Some(rules).filter(|rules| !rules.is_empty()))?);
    kind.keys.into_iter().for_each(|(key, value)| set(key.as_str().unwrap_or_default(), value));
    // Not through `set`, since a language without changes has an empty map.
    spec.extend((!taken.is_empty()).then(|| to_value(taken)).transpose()?.map(|taken| ("languages".into(), taken)));
    Ok((serde_yaml::to_string(&spec)?, files))
}

fn size(size: ByteSize) -> String {
    if size.0.is_multiple_of(1 << 20) { format!("{}MiB", size.0 >> 20) } else { format!("{}B", size.0) }
}

/// Without the keys that have no value.
fn without_nulls(value: Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::Sequence(items) => Some(items.into_iter().filter_map(without_nulls).collect()),
        Value::Mapping(keys) => {
            let kept = keys.into_iter().filter_map(|(key, value)| Some((key, without_nulls(value)?)));
            Some(Mapping::from_iter(kept)).filter(|keys| !keys.is_empty()).map(Value::from)
        }
        value => Some(value),
    }
}
