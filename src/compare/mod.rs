//! Whether an output matches its answer and, if not, how to show it. Bytes throughout, in bounded memory.

mod diff;
pub mod files;
mod hints;
mod numbers;
pub mod partial;
pub mod prompts;
mod tokens;

use std::io::BufRead;

use anyhow::Result;

pub use numbers::has_signed_zero;

use crate::data::Data;
use crate::results::Detail;
use crate::test::{Compare, Numbers};

/// Where an output first differs from its answer.
#[derive(Debug, PartialEq)]
pub struct Mismatch {
    pub message: String,
    answer_offset: u64,
    output_offset: u64,
}

/// `None` if the output is right.
pub fn compare(how: &Compare, answer: &Data, output: &Data) -> Result<Option<Mismatch>> {
    let Some(offset) = first_difference(&mut answer.open()?, &mut output.open()?)? else { return Ok(None) };
    match how {
        Compare::Exact => exact_mismatch(answer, output, offset).map(Some),
        Compare::Tokens(rules) => tokens::compare(rules, answer, output),
    }
}

/// Whether the output is right for an answer that a person typed, had they ended it with one line feed.
pub fn differs_only_at_the_end(how: &Compare, typed: &Data, output: &Data) -> Result<bool> {
    // Nobody types more.
    if typed.size()? > 1 << 20 {
        return Ok(false);
    }
    Ok(compare(how, &[typed.bytes()?.trim_ascii_end(), b"\n"].concat().into(), output)?.is_none())
}

/// The message, hint and diff for a wrong answer.
pub fn explain(how: &Compare, mismatch: Mismatch, answer: &Data, output: &Data) -> Result<Detail> {
    Ok(Detail {
        diff: diff::around(how, (answer, mismatch.answer_offset), (output, mismatch.output_offset))?,
        hint: hints::usual_slip(how, answer, output)?.into(),
        message: mismatch.message,
        ..Detail::default()
    })
}

/// Whether a tolerance that is meant for the fractions at the start of an answer also covers integers there.
pub fn mixes_numbers(how: &Compare, answer: &Data) -> Result<bool> {
    if !matches!(how, Compare::Tokens(rules) if rules.has_tolerance() && rules.numbers == Numbers::WholeTokens) {
        return Ok(false);
    }
    let head = answer.head(4096)?;
    // The last piece may have been cut short.
    let numbers = head.rsplit(|&byte| tokens::is_space(byte)).skip(usize::from(head.len() == 4096));
    let kinds: Vec<_> =
        numbers.filter(|token| numbers::value(token).is_some()).map(|token| token.contains(&b'.')).collect();
    Ok(kinds.contains(&true) && kinds.contains(&false))
}

/// The number of the first line near the start of an answer that is indented, or has a gap between two tokens.
pub fn first_laid_out_line(answer: &Data) -> Result<Option<usize>> {
    let is_laid_out = |line: &[u8]| {
        let line = line.trim_ascii_end();
        line.starts_with(b" ") || line.contains(&b'\t') || line.windows(2).any(|pair| pair == b"  ")
    };
    Ok(answer.head(1 << 16)?.split(|byte| *byte == b'\n').position(is_laid_out).map(|index| index + 1))
}

fn first_difference(a: &mut impl BufRead, b: &mut impl BufRead) -> Result<Option<u64>> {
    let mut offset = 0;
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let size = left.len().min(right.len());
        if size == 0 {
            return Ok((left.len() != right.len()).then_some(offset));
        }
        if left[..size] != right[..size] {
            return Ok(Some(offset + left.iter().zip(right).take_while(|(a, b)| a == b).count() as u64));
        }
        a.consume(size);
        b.consume(size);
        offset += size as u64;
    }
}

fn exact_mismatch(answer: &Data, output: &Data, offset: u64) -> Result<Mismatch> {
    let place = tokens::locate(output, offset)?;
    let show = |data: &Data| -> Result<String> {
        Ok(match data.read_at(offset, 1)?[..] {
            [] => "the end".into(),
            [b'\n'] => "the end of the line".into(),
            [b' '] => "a space".into(),
            [b'\t'] => "a tab".into(),
            [b'\r'] => "a carriage return".into(),
            ref byte => format!("`{}`", crate::text::printable(byte)),
        })
    };
    let message =
        format!("line {}, column {}: expected {}, got {}", place.line, place.column, show(answer)?, show(output)?);
    Ok(Mismatch { message, answer_offset: offset, output_offset: offset })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test::Tokens;

    fn message(rules: Tokens, answer: &str, output: &str) -> Option<String> {
        compare(&Compare::Tokens(rules), &answer.into(), &output.into()).unwrap().map(|mismatch| mismatch.message)
    }

    #[test]
    fn spacing_does_not_matter_but_every_other_byte_does() {
        let plain = Tokens::default();
        assert_eq!(message(plain, "1 2\n3\n", " 1\r\n2\x0b3"), None);
        assert_eq!(message(plain, "1 2\n3 4\n", "1 2\n3 5\n").unwrap(), "line 2, token 2: expected `4`, got `5`");
        assert_eq!(message(plain, "ok", "ok\0no").unwrap(), "line 1, token 1: expected `ok`, got `ok\\x00no`");
        assert_eq!(message(plain, "1 2", "1").unwrap(), "line 1, token 2: expected `2`, got the end of the output");
        assert!(message(plain, "yes", "YES").is_some());
        assert_eq!(message(Tokens { ignore_case: true, ..plain }, "yes", "YES"), None);
    }

    #[test]
    fn long_tokens_are_compared_whole() {
        let long = "7".repeat(1 << 16);
        assert_eq!(message(Tokens::default(), &format!("{long}{long}"), &format!(" {long}{long} ")), None);
        assert!(message(Tokens::default(), &format!("{long}{long}"), &format!("{long} {long}")).is_some());
    }

    #[test]
    fn only_finite_decimals_get_the_tolerance() {
        let close = Tokens { absolute: Some(1e-3), relative: Some(1e-6), ..Tokens::default() };
        for (answer, output) in [("1.0", "1.0009"), ("1e9", "1000000500"), ("0.5", ".5"), ("5", "+5."), ("inf", " inf")]
        {
            assert_eq!(message(close, answer, output), None, "{answer} {output}");
        }
        for (answer, output) in
            [("1.0", "1.002"), ("1", "nan"), ("inf", "0"), ("16", "0x10"), ("1", "1e999"), ("1e999", "2e999")]
        {
            assert!(message(close, answer, output).is_some(), "{answer} {output}");
        }
    }

    #[test]
    fn a_tolerance_reaches_every_number_of_a_long_list() {
        let close = Tokens { absolute: Some(1e-3), ..Tokens::default() };
        let (answer, output) = ("0.5,".repeat(50_000), "0.50001,".repeat(50_000));
        assert_eq!(message(close, &answer, &output), None);
        assert!(message(close, &format!("{answer}1.5"), &format!("{output}1.6")).is_some());
        assert!(message(close, &"0.5,".repeat(257), &format!("{}0.5 ,", "0.5,".repeat(256))).is_some());
    }

    #[test]
    fn a_package_keeps_the_rules_of_its_format() {
        let icpc = Tokens { numbers: Numbers::WholeTokens, ..Tokens::default() };
        let close = Tokens { relative: Some(1e-6), ..icpc };
        assert!(message(icpc, "0.00", "-0.00").is_some());
        assert!(message(close, "$3.50", "$3.5").is_some());
        assert_eq!(message(close, "1000000007", "1000000008"), None);
    }

    #[test]
    fn lines_keep_their_layout_but_not_their_ends() {
        let lines = Tokens { spaces_count: true, forgives_line_ends: true, ..Tokens::default() };
        assert_eq!(message(lines, " #\n\n## #\n", " # \r\n \t\n## #"), None);
        assert_eq!(message(lines, "#\n", "#\n\n \n"), None);
        for output in ["#\n\n## #\n", " #\n## #\n", " #\n\n##  #\n", "\n #\n\n## #\n", " #\n\n ## #\n"] {
            assert!(message(lines, " #\n\n## #\n", output).is_some(), "{output:?}");
        }
    }

    #[test]
    fn spaces_can_be_made_to_count() {
        let strict = Tokens { spaces_count: true, ignore_case: true, ..Tokens::default() };
        assert_eq!(message(strict, "a b\n", "A b\n"), None);
        assert!(message(strict, "a b\n", "a  b\n").is_some());
        assert!(message(strict, "a b\n", "a b").is_some());
    }
}
