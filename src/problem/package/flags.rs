//! The flags of the format's default output validator and default grader.

use anyhow::{Context, Result, bail};

use crate::problem::groups::{Aggregate, Grader, Verdicts};
use crate::test::{Compare, Numbers, Tokens};

/// A later tolerance replaces an earlier one, since a group's flags follow the problem's.
pub fn comparison(flags: &[String]) -> Result<Compare> {
    let mut rules = Tokens { ignore_case: true, numbers: Numbers::WholeTokens, ..Tokens::default() };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|word| word.parse().ok()).filter(|most: &f64| *most >= 0.0);
            number.with_context(|| format!("`{flag}` needs a number after it, like 1e-6")).map(Some)
        };
        match flag {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.spaces_count = true,
            "float_absolute_tolerance" => rules.absolute = tolerance()?,
            "float_relative_tolerance" => rules.relative = tolerance()?,
            "float_tolerance" => [rules.absolute, rules.relative] = [tolerance()?; 2],
            _ => bail!("the default output validator has no flag `{flag}`{}", crate::text::suggestion(flag, KNOWN)),
        }
    }
    Ok(Compare::Tokens(rules))
}

const KNOWN: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_absolute_tolerance",
    "float_relative_tolerance",
    "float_tolerance",
];

/// From legacy `grader_flags`, where the last mode named wins.
pub fn grader(flags: &[String], is_root: bool) -> Grader {
    let (mut verdicts, mut aggregate) = (Verdicts::WorstError, Aggregate::Sum);
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => verdicts = Verdicts::WorstError,
            "first_error" => verdicts = Verdicts::FirstError,
            "always_accept" => verdicts = Verdicts::AlwaysAccept,
            "sum" => aggregate = Aggregate::Sum,
            "avg" => aggregate = Aggregate::Average,
            "min" => aggregate = Aggregate::Min,
            "max" => aggregate = Aggregate::Max,
            _ => {}
        }
    }
    let has = |flag| flags.iter().any(|own| own == flag);
    Grader::Default {
        verdicts,
        aggregate,
        ignore_sample: is_root && has("ignore_sample"),
        accept_if_any: has("accept_if_any_accepted"),
    }
}
