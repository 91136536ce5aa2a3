//! When two tokens that are spelt differently still say the same. `export/icpc/compare.py` has the same rules.

use std::ops::Range;

use super::tokens::same_word;
use crate::problem::{Numbers, Tokens};

pub fn are_alike(rules: &Tokens, expected: &[u8], got: &[u8]) -> bool {
    if rules.numbers == Numbers::Icpc {
        return are_close(rules, expected, got);
    }
    if !rules.has_tolerance() {
        return !rules.spaces_count && are_alike_in_text(rules, expected, got);
    }
    match (integer(expected), integer(got)) {
        (Some(expected), Some(got)) => expected == got,
        _ => are_close(rules, expected, got) || are_alike_in_text(rules, expected, got),
    }
}

/// Rust reads decimals, `inf` and `nan`. Only the first are finite.
pub fn value(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether some number in `text` has a second spelling that is right without a tolerance.
pub fn has_signed_zero(text: &[u8]) -> bool {
    let mut numbers = spans(text).map(|span| &text[span]);
    numbers.any(|number| is_zero(number) && (number.starts_with(b"-") || !is_whole(number)))
}

fn are_close(rules: &Tokens, expected: &[u8], got: &[u8]) -> bool {
    let (Some(expected), Some(got)) = (value(expected), value(got)) else { return false };
    let error = (expected - got).abs();
    rules.absolute.is_some_and(|most| error <= most)
        || rules.relative.is_some_and(|most| error <= most * expected.abs())
}

/// The numbers are compared in pairs, and the text around them must match.
fn are_alike_in_text(rules: &Tokens, expected: &[u8], got: &[u8]) -> bool {
    let (mut our_end, mut their_end) = (0, 0);
    for (ours, theirs) in spans(expected).zip(spans(got)) {
        let has_same_text = same_word(rules, &expected[our_end..ours.start], &got[their_end..theirs.start]);
        (our_end, their_end) = (ours.end, theirs.end);
        if !has_same_text || !same_number(rules, &expected[ours], &got[theirs]) {
            return false;
        }
    }
    same_word(rules, &expected[our_end..], &got[their_end..])
}

fn same_number(rules: &Tokens, expected: &[u8], got: &[u8]) -> bool {
    if same_word(rules, expected, got) {
        return true;
    }
    let lost_its_sign = is_zero(expected) && expected.strip_prefix(b"-") == Some(got);
    if is_whole(expected) && is_whole(got) {
        // In text the spelling counts, as in `12:05`. An integer sum that comes to `-0` is a slip.
        return lost_its_sign;
    }
    let gained_a_sign = is_zero(expected) && got.strip_prefix(b"-") == Some(expected);
    lost_its_sign || gained_a_sign || are_close(rules, expected, got)
}

/// Whether it is negative, and its digits without leading zeros. A full stop may follow it.
fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let token = token.strip_suffix(b".").unwrap_or(token);
    if !is_whole(token) {
        return None;
    }
    let digits = token.iter().position(|byte| (b'1'..=b'9').contains(byte)).map_or(&[][..], |at| &token[at..]);
    Some((token[0] == b'-' && !digits.is_empty(), digits))
}

fn unsigned(number: &[u8]) -> &[u8] {
    number.strip_prefix(b"-").or(number.strip_prefix(b"+")).unwrap_or(number)
}

fn is_whole(number: &[u8]) -> bool {
    let digits = unsigned(number);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

fn is_zero(number: &[u8]) -> bool {
    number.iter().take_while(|byte| !b"eE".contains(byte)).all(|byte| b"+-.0".contains(byte))
}

fn spans(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(next_number(text, 0), |last| next_number(text, last.end))
}

/// The first number at or after `from`.
///
/// A sign or a point starts it only after punctuation: in `3-0.5` and `No.5` they are text. Digits with several
/// points, such as a date, come as one piece that has no value.
fn next_number(text: &[u8], from: usize) -> Option<Range<usize>> {
    let first_digit = from + text[from..].iter().position(u8::is_ascii_digit)?;
    let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    let past_digits = |from: usize| from + text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let follows_word = |at: usize| at > 0 && (text[at - 1].is_ascii_alphanumeric() || text[at - 1] == b'.');
    let mut start = first_digit;
    for marks in [&b"."[..], b"+-"] {
        if start > 0 && marks.contains(&text[start - 1]) && !follows_word(start - 1) {
            start -= 1;
        }
    }
    let mut end = past_digits(first_digit);
    while text.get(end) == Some(&b'.') && is_digit(end + 1) {
        end = past_digits(end + 1);
    }
    // In a name such as `a1e5`, the `e` is a letter.
    let is_in_name = follows_word(start) && is_whole(&text[start..end]);
    if !is_in_name && matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        if is_digit(exponent) {
            end = past_digits(exponent);
        }
    }
    Some(start..end)
}
