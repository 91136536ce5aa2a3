//! The flags of the format's default output validator.

use anyhow::{Context, Result, bail};

use crate::problem::{Compare, Numbers, Tokens};

/// A later tolerance replaces an earlier one, since a group's flags follow the problem's.
pub fn comparison(flags: &[String]) -> Result<Compare> {
    let mut rules = Tokens { ignore_case: true, numbers: Numbers::Icpc, ..Tokens::default() };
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
