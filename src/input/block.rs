//! A part of the input that comes any number of times.

use super::{Input, Part, Values};
use crate::expr::{BlockId, Node, VariableId};

/// The whole input (block 0), one `repeat`, the lines of a graph's edges, or what follows one word of a choice.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    pub parent: BlockId,
    pub count: Node,
    pub parts: Vec<Part>,
    pub layout: Layout,
    /// The variable that is its count, if the input does not state that.
    pub length: Option<VariableId>,
    /// The line or word that follows the last repetition.
    pub closing: Option<String>,
    /// No two repetitions agree in all of these, if there are any.
    pub distinct: Vec<VariableId>,
    /// The repetitions are in the order of these, if there are any.
    pub sorted: Vec<VariableId>,
    pub descending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Lines,
    /// All repetitions lie on one line.
    Words,
    /// It lies on the line of a choice, and comes once if that has this value.
    Alternative(VariableId, i64),
}

/// What repetitions are compared by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepetitionKey {
    /// The numbers that it starts with. Most keys are no more, and so need no allocation.
    head: [i64; 3],
    rest: Option<Vec<i128>>,
}

impl Block {
    pub fn new(name: &str, parent: BlockId, count: Node, layout: Layout) -> Self {
        Self {
            name: name.into(),
            parent,
            count,
            parts: Vec::new(),
            layout,
            length: None,
            closing: None,
            distinct: Vec::new(),
            sorted: Vec::new(),
            descending: false,
        }
    }

    /// Whether a repetition with the key `earlier` may come before one with `later`.
    pub fn order(&self, earlier: &RepetitionKey, later: &RepetitionKey) -> std::cmp::Ordering {
        if self.descending { later.cmp(earlier) } else { earlier.cmp(later) }
    }
}

impl Input {
    /// The values that the variables `ids` have in one repetition of `block`. A string comes before its continuations.
    pub fn key(&self, values: &Values, block: BlockId, repetition: usize, ids: &[VariableId]) -> RepetitionKey {
        let (mut head, mut rest) = ([0; 3], Vec::new());
        let is_own_number = |id: &&VariableId| self.variables[**id].is_number() && self.variables[**id].block == block;
        let numbers = ids.iter().take(head.len()).take_while(is_own_number).count();
        for (place, id) in head.iter_mut().zip(&ids[..numbers]) {
            *place = values.column(*id)[repetition];
        }
        for id in &ids[numbers..] {
            let first = |repetition| values.first_within(self, block, repetition, self.variables[*id].block);
            for occurrence in first(repetition)..first(repetition + 1) {
                rest.extend(values.items(*id, occurrence).unwrap_or_default().iter().map(|item| i128::from(*item)));
                rest.push(i128::MIN + 1);
            }
            rest.push(i128::MIN);
        }
        RepetitionKey { head, rest: (!rest.is_empty()).then_some(rest) }
    }

    pub(super) fn children(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        (block + 1..self.blocks.len()).filter(move |child| self.blocks[*child].parent == block)
    }

    pub fn variables_of(&self, block: BlockId) -> impl Iterator<Item = VariableId> {
        (0..self.variables.len()).filter(move |id| self.variables[*id].block == block)
    }

    /// The block itself or, for an alternative, the nearest block around it that is none.
    pub fn repeat_around(&self, block: BlockId) -> BlockId {
        match self.blocks[block].layout {
            Layout::Alternative(..) => self.repeat_around(self.blocks[block].parent),
            _ => block,
        }
    }
}
