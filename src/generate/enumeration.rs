//! Every input of a description, or every one that is made of its few simplest values.

use std::ops::Range;

use indexmap::IndexMap;

use super::draw::{self, Choices, Drawn};
use super::goal::NumberGoal;
use super::random::Bits;
use crate::expr::{BlockId, Interval, VariableId};
use crate::input::{Cursor, Earlier, Edge, Graph, Input};

/// So many draws for each input that is wanted. Conditions make several give the same input, or none.
const DRAWS: usize = 8;

/// `None` if there are more than `most`.
pub fn all(input: &Input, most: usize) -> Option<Vec<Drawn>> {
    with_values(input, None, most)
}

/// With as many values for each number, item and size as give at most `most` inputs.
pub fn simplest(input: &Input, most: usize) -> Vec<Drawn> {
    (2..=most).map_while(|values| with_values(input, Some(values), most)).last().unwrap_or_default()
}

fn with_values(input: &Input, values: Option<usize>, most: usize) -> Option<Vec<Drawn>> {
    if input.variables.iter().any(|variable| variable.graph().is_some()) {
        return None;
    }
    let mut counter = Counter { values, digits: Vec::new(), used: 0 };
    let mut found = IndexMap::new();
    for _ in 0..most * DRAWS {
        found.extend(draw::draw(input, &mut counter).map(|drawn| (drawn.bytes.clone(), drawn)));
        if found.len() > most {
            break;
        }
        if !counter.advance() {
            return Some(found.into_values().collect());
        }
    }
    None
}

/// The choices of an input as the digits of a number, which is counted up.
struct Counter {
    /// How many values each choice may take, if not all.
    values: Option<usize>,
    /// Each with the number of values that it has.
    digits: Vec<(usize, usize)>,
    used: usize,
}

impl Counter {
    /// False after the last input.
    fn advance(&mut self) -> bool {
        self.digits.truncate(std::mem::take(&mut self.used));
        while self.digits.pop_if(|(digit, base)| *digit + 1 >= *base).is_some() {}
        self.digits.last_mut().map(|(digit, _)| *digit += 1).is_some()
    }

    fn digit(&mut self, base: usize) -> usize {
        if self.used == self.digits.len() {
            self.digits.push((0, base));
        }
        self.used += 1;
        self.digits[self.used - 1].0
    }

    fn limited(&self, count: i128) -> usize {
        count.min(self.values.unwrap_or(usize::MAX) as i128) as usize
    }

    /// The simplest values are the first letters, and the round numbers nearest to zero.
    fn value(&mut self, input: &Input, id: VariableId, range: Interval) -> i128 {
        let variable = &input.variables[id];
        if variable.is_choice() {
            return variable.words[self.digit(variable.words.len())].value.into();
        }
        if variable.is_text() {
            return variable.alphabet[self.digit(self.limited(variable.alphabet.len() as i128))].into();
        }
        let step = self.values.and(variable.exact_steps(range).next()).unwrap_or(1);
        let steps = range.multiples_of(step);
        let count = self.limited(steps.count());
        let first = Interval { hi: steps.hi + 1 - count as i128, ..steps }.nearest((1 - count as i128) / 2);
        (first + self.digit(count) as i128) * step
    }
}

impl Choices for Counter {
    fn number(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> NumberGoal {
        NumberGoal::Near(self.value(cursor.input, id, range))
    }

    fn items(&mut self, cursor: &Cursor, id: VariableId, [rows, columns]: [usize; 2], range: Interval) -> Vec<i64> {
        (0..rows * columns).map(|_| self.value(cursor.input, id, range) as i64).collect()
    }

    fn edges(&mut self, _: VariableId, _: &Graph, _: usize, _: usize) -> Option<Vec<Edge>> {
        None
    }

    fn earlier(&mut self, _: &Cursor, _: VariableId, _: Earlier, candidates: Range<usize>) -> usize {
        candidates.start + self.digit(candidates.len())
    }

    fn enter(&mut self, _: BlockId, _: usize, _: usize) {}

    fn shares_evenly(&self) -> bool {
        false
    }

    fn bits(&mut self) -> Bits {
        Bits::default()
    }
}
