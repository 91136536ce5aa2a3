//! `string`, and the alphabet that a grid may have too.

use std::sync::Arc;

use itertools::Itertools;

use super::declaration::{Declaration, Domain, Lowered, Lowering};
use super::list;
use crate::input::{Fault, TextPattern};

pub const STRING: Lowering =
    Lowering { keys: &["length", "alphabet", "pattern", "distinct", "sorted", "descending", "index"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    if let Some(pattern) = &it.raw.pattern {
        return lower_matching(it, &pattern.0);
    }
    let length = list::length(it)?;
    let domain = characters(it)?;
    let list = list::with_order(it, length, (domain.alphabet.len() as i128).into())?;
    list::declare(it, list, domain)
}

fn lower_matching(it: &mut Declaration, pattern: &str) -> Lowered {
    if let Some((key, _)) = it.raw.given().iter().find(|(key, _)| !["pattern", "length", "index"].contains(&&**key)) {
        return Err(it.fault(key, format!("a string has either `pattern` or `{key}`")));
    }
    let pattern = TextPattern::new(pattern).map_err(|message| it.fault("pattern", message))?;
    let length = match pattern.extent() {
        _ if it.raw.length.is_some() => list::length(it)?,
        (least, Some(most)) if least == most => (least as i128).into(),
        (least, Some(most)) => {
            let id = it.add_length((least as i128).into(), (most as i128).into())?;
            list::unstated(it, id)
        }
        (_, None) => return Err(it.fault("pattern", "this matches text of any length; add one, like `length: 1..100`")),
    };
    it.imply_condition(pattern.has_length(&length), "a length that its pattern allows");
    let domain = of_alphabet(pattern.alphabet());
    list::declare(it, list::plain(length), Domain { pattern: Some(Arc::new(pattern)), ..domain })
}

pub fn characters(it: &Declaration) -> Result<Domain, Fault> {
    let alphabet = alphabet(it.raw.alphabet.as_ref().map_or("a-z", |text| &text.0));
    if alphabet.iter().all(|c| *c == b' ') || !alphabet.iter().all(|c| (b' '..=b'~').contains(c)) {
        return Err(it.fault("alphabet", "an alphabet is printable ASCII characters, like `a-z` or `\".#\"`"));
    }
    Ok(of_alphabet(alphabet))
}

fn of_alphabet(alphabet: Vec<u8>) -> Domain {
    let [min, max] = [0, alphabet.len() - 1].map(|at| i128::from(alphabet[at]).into());
    Domain { alphabet, ..Domain::integers(min, max) }
}

/// The sorted characters of `a-z0-9_`. A `-` that is not inside a range of letters or digits stands for itself.
fn alphabet(text: &str) -> Vec<u8> {
    let mut letters = Vec::new();
    let mut rest = text.as_bytes();
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    while let [first, after @ ..] = rest {
        let (last, after) = match after {
            [b'-', last, after @ ..] if first < last && classes.iter().any(|is| is(first) && is(last)) => (last, after),
            _ => (first, after),
        };
        letters.extend(*first..=*last);
        rest = after;
    }
    letters.into_iter().sorted().dedup().collect()
}
