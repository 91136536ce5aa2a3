//! `string`, and the alphabet that a grid may have too.

use itertools::Itertools;

use super::declaration::{Declaration, Domain, Lowered, Lowering};
use super::list;
use crate::input::Fault;

pub const STRING: Lowering = Lowering { keys: &["length", "alphabet", "distinct", "sorted"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    let length = list::length(it)?;
    let domain = characters(it)?;
    let list = list::with_order(it, length, (domain.alphabet.len() as i128).into());
    list::declare(it, list, domain)
}

pub fn characters(it: &Declaration) -> Result<Domain, Fault> {
    let alphabet = alphabet(it.raw.alphabet.as_ref().map_or("a-z", |text| &text.0));
    if alphabet.iter().all(|c| *c == b' ') || !alphabet.iter().all(|c| (b' '..=b'~').contains(c)) {
        return Err(it.fault("alphabet", "an alphabet is printable ASCII characters, like `a-z` or `\".#\"`"));
    }
    let [min, max] = [0, alphabet.len() - 1].map(|at| i128::from(alphabet[at]).into());
    Ok(Domain { min, max, decimals: 0, alphabet })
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
