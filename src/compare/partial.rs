//! Answers that describe only a part of the output.

use anyhow::Result;
use itertools::Itertools;
use regex_lite::RegexBuilder;

use crate::data::Data;
use crate::results::Detail;
use crate::test::{AnswerForm, Compare};
use crate::text;

/// What the output lacks, if anything.
pub fn lack(how: &Compare, form: AnswerForm, answer: &Data, output: &Data) -> Result<Option<Detail>> {
    let rules = how.as_tokens();
    let text = |data: &Data| data.bytes().map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n"));
    let (wanted, output) = (text(answer)?, text(output)?);
    let (is_found, verb) = if form == AnswerForm::Matches {
        // Without the last line end, so that `$` can follow the last word.
        let pattern = RegexBuilder::new(&wanted).case_insensitive(rules.ignore_case).build()?;
        (pattern.is_match(&output) || pattern.is_match(output.trim_end()), "match")
    } else {
        let plain = |text: &str| {
            let text = if rules.ignore_case { text.to_lowercase() } else { text.into() };
            match rules {
                _ if rules.forgives_line_ends => text.lines().map(str::trim_end).join("\n"),
                _ if rules.spaces_count => text,
                _ => text.split_whitespace().join(" "),
            }
        };
        (plain(&output).contains(&plain(&wanted)), "contain")
    };
    let message = format!("the output should {verb} `{}`", text::excerpt(wanted.trim_end().as_bytes(), 4, 200));
    Ok((!is_found).then(|| Detail { message, ..Detail::default() }))
}
