//! A repetition that is there already, or that looks like the closing line, is drawn again with its choices scattered.

use std::collections::HashSet;

use super::goal::NumberGoal;
use super::random::Bits;
use crate::expr::{BlockId, Interval, VariableId};
use crate::input::{Cursor, Input, Layout, RepetitionKey, Variable};

/// How often one of `count` repetitions may be drawn again. The last free value takes about `count` tries to hit.
pub fn patience(count: usize) -> usize {
    200 + 12 * count
}

/// Whether the repetition just drawn may stay. `keys` are those of the run so far, and get its own if so.
pub fn is_usable(cursor: &Cursor, id: BlockId, keys: &mut HashSet<RepetitionKey>) -> bool {
    let (input, block) = (cursor.input, &cursor.input.blocks[id]);
    if let Some(closing) = &block.closing {
        let start = String::from_utf8_lossy(&input.render_start(cursor, id)).into_owned();
        let compared = if block.layout == Layout::Lines { usize::MAX } else { 1 };
        if start.split_whitespace().take(compared).map(as_read).eq(closing.split_whitespace().map(as_read)) {
            return false;
        }
    }
    block.distinct.is_empty() || keys.insert(input.key(&cursor.values, id, cursor.repetition(id), &block.distinct))
}

/// To a program, `0.00` closes the input as `0` does.
fn as_read(word: &str) -> Result<f64, &str> {
    word.parse().ok().filter(|number: &f64| number.is_finite()).ok_or(word)
}

/// Moves each choice by a random amount, so that the plan still shows where there is room.
#[derive(Clone, Copy)]
pub struct Scatter {
    /// Numbers move by up to 2 to this power, and so many items change.
    spread: usize,
    bits: Bits,
    /// Its digits are the numbers of a distinct repetition, once those may lie anywhere.
    sweep: u128,
}

impl Scatter {
    pub const WIDEST: usize = 63;

    /// Successive `turn`s go through all values before one comes again. At random, the last free ones would take long.
    pub fn new(spread: usize, bits: Bits, turn: usize) -> Self {
        const PRIME: u128 = 11_400_714_819_323_198_549;
        Self { spread: spread.min(Self::WIDEST), bits, sweep: turn as u128 * PRIME }
    }

    pub fn next(&mut self) -> Bits {
        self.bits = self.bits.at(0);
        self.bits
    }

    pub fn number(&mut self, input: &Input, id: VariableId, goal: NumberGoal, range: Interval) -> NumberGoal {
        let variable = &input.variables[id];
        if variable.is_choice() {
            return NumberGoal::Near(variable.words[self.next().below(variable.words.len())].value.into());
        }
        let centre = goal.within(range);
        let radius = if input.is_size(id) { self.spread as i128 / 2 } else { 1 << self.spread };
        let (window, count) = (range.prefer(centre - radius, centre + radius), range.count() as u128);
        if window == range && self.sweep >> 32 >= count && input.blocks[variable.block].distinct.contains(&id) {
            let digit = self.sweep % count;
            self.sweep /= count;
            return NumberGoal::Near(range.lo + digit as i128);
        }
        NumberGoal::Near(self.next().within(window))
    }

    pub fn items(&mut self, variable: &Variable, items: &mut [i64], range: Interval) {
        for _ in 0..self.spread.min(4 * items.len()) {
            items[self.next().below(items.len())] = match &variable.alphabet[..] {
                [] => self.next().within(range) as i64,
                letters => letters[self.next().below(letters.len())].into(),
            };
        }
    }
}
