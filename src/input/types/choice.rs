//! `choice`: one of some words, and the variables that follow each.

use itertools::Itertools;

use super::declaration::{Declaration, Domain, Lowered, Lowering};
use crate::expr::{Node, Op, Scope};
use crate::input::raw_forms::Of;
use crate::input::{Block, Fault, Layout, Part, Structure, Word};

pub const CHOICE: Lowering = Lowering { keys: &["of"], lower };

const MAX_WORDS: usize = 1000;
/// Where the values of longer words start: above any integer that is likely to be a word.
const FIRST_VALUE: i64 = 1 << 62;

fn lower(it: &mut Declaration) -> Lowered {
    let of = it.needed("of", &it.raw.of)?;
    let typed = match of {
        Of::Words(words) => words.iter().map(|word| word.0.as_str()).collect(),
        Of::Alternatives(words) => words.keys().map(String::as_str).collect(),
        Of::Name(_) => Vec::new(),
    };
    it.input.identity += &format!(" of={}", typed.join(" "));
    let words = words(it, &typed)?;
    let sorted = words.iter().cloned().sorted_by_key(|word| word.value).collect_vec();
    if let Some([a, b]) = sorted.iter().array_windows().find(|[a, b]| a.value == b.value) {
        return Err(it.fault("of", format!("`{}` and `{}` count as the same word", a.text, b.text)));
    }
    let [min, max] = [0, sorted.len() - 1].map(|at| i128::from(sorted[at].value).into());
    let id = it.input.variables.len();
    it.declare(Structure::Number, Domain { words: sorted, ..Domain::integers(min, max) }, |id| {
        Part::Items(id, 1.into())
    })?;
    let Of::Alternatives(alternatives) = of else { return Ok(()) };
    for (word, following) in words.iter().zip(alternatives.values()).filter(|(_, following)| !following.0.is_empty()) {
        let is_chosen = Node::Variable(id).with(Op::Equal, i128::from(word.value));
        let block = it.add_block(Block::new(it.name, it.block, is_chosen, Layout::Alternative(id, word.value)));
        it.input.blocks[block].parts = it.lower_words(&["of", &word.text], &following.0, block, it.place.ends_line)?;
        it.line.push(Part::Block(block));
    }
    Ok(())
}

/// A word has the same value in every choice, so that two choices can be compared.
fn words(it: &Declaration, typed: &[&str]) -> Result<Vec<Word>, Fault> {
    let is_word = |text: &&str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_graphic());
    if !(1..=MAX_WORDS).contains(&typed.len()) || !typed.iter().all(is_word) {
        let message = format!("this is 1 to {MAX_WORDS} words of printable ASCII without spaces, like `[push, pop]`");
        return Err(it.fault("of", message));
    }
    let first_free = FIRST_VALUE + (it.input.variables.len() * MAX_WORDS) as i64;
    let word = |text: &&str| {
        let integer = text.parse::<i64>().ok().filter(|value| value.to_string() == *text);
        let character = text.bytes().exactly_one().ok().map(i64::from);
        let known = || it.input.word(text).ok().map(|value| value as i64);
        let free = || first_free + typed.iter().position(|other| other == text).unwrap_or(0) as i64;
        Word { value: integer.or(character).or_else(known).unwrap_or_else(free), text: text.to_string() }
    };
    Ok(typed.iter().map(word).collect())
}
