//! Comparing names as different systems spell them.

use itertools::Itertools;

use crate::text::fold;

/// A person's name, whatever the order of its words.
pub fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || matches!(c, ',' | '_' | '-')).map(fold);
    words.filter(|word| !word.is_empty()).sorted().collect()
}

/// Whether these can be one person: a site may add a username, and a zip or a spreadsheet may garble accents.
pub fn agree(a: &str, b: &str) -> bool {
    let within = |a: &[String], b: &[String]| a.iter().all(|word| b.contains(word));
    let plain = |name: &str| words(&name.replace(|c: char| !c.is_ascii(), ""));
    let (words_a, words_b) = (words(a), words(b));
    within(&words_a, &words_b) || within(&words_b, &words_a) || (plain(a) == plain(b) && !plain(a).is_empty())
}

/// The longest start that all share and that ends in `separator`.
pub fn common_prefix<'a>(names: impl Iterator<Item = &'a str> + Clone, separator: char) -> &'a str {
    let first = names.clone().next().unwrap_or_default();
    let mut prefixes = first.rmatch_indices(separator).map(|(at, _)| &first[..=at]);
    prefixes.find(|prefix| names.clone().all(|name| name.starts_with(prefix))).unwrap_or_default()
}
