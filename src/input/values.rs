//! The values of one input.

use std::ops::Range;

use super::{Edge, Input};
use crate::expr::{BlockId, VariableId};

/// A column for each variable. A variable has one occurrence for each repetition of its block, counted from the
/// start of the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    columns: Vec<Column>,
    /// For each block, where each run of its repetitions ends: one run for each repetition of its parent.
    runs: Vec<Vec<usize>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Column {
    items: Vec<i64>,
    /// Beside the items, for a graph.
    edges: Vec<Edge>,
    ends: Vec<usize>,
}

fn span(ends: &[usize], index: usize) -> Option<Range<usize>> {
    let end = *ends.get(index)?;
    Some(end_before(ends, index)..end)
}

fn end_before(ends: &[usize], index: usize) -> usize {
    index.checked_sub(1).map_or(0, |before| ends[before])
}

impl Column {
    /// Keeps the occurrences before `first`.
    fn truncate(&mut self, first: usize) {
        let start = end_before(&self.ends, first);
        self.items.truncate(start);
        self.edges.truncate(start);
        self.ends.truncate(first);
    }
}

impl Values {
    pub(super) fn new(input: &Input) -> Self {
        Self { columns: vec![Column::default(); input.variables.len()], runs: vec![Vec::new(); input.blocks.len()] }
    }

    /// A number is one item.
    pub fn items(&self, id: VariableId, occurrence: usize) -> Option<&[i64]> {
        let column = &self.columns[id];
        Some(&column.items[span(&column.ends, occurrence)?])
    }

    pub fn items_mut(&mut self, id: VariableId, occurrence: usize) -> &mut [i64] {
        let column = &mut self.columns[id];
        &mut column.items[span(&column.ends, occurrence).unwrap_or_default()]
    }

    /// With nodes numbered from 0.
    pub fn edges(&self, id: VariableId, occurrence: usize) -> &[Edge] {
        let column = &self.columns[id];
        span(&column.ends, occurrence).and_then(|span| column.edges.get(span)).unwrap_or_default()
    }

    /// The items of every occurrence.
    pub fn column(&self, id: VariableId) -> &[i64] {
        &self.columns[id].items
    }

    pub fn occurrences(&self, id: VariableId) -> usize {
        self.columns[id].ends.len()
    }

    /// The repetitions of `block` within one repetition of its parent.
    pub fn repetitions(&self, block: BlockId, within: usize) -> Option<Range<usize>> {
        span(&self.runs[block], within)
    }

    /// The first repetition of `inner` that lies in or after one repetition of `outer`, which encloses it.
    pub(super) fn first_within(&self, input: &Input, outer: BlockId, repetition: usize, inner: BlockId) -> usize {
        if inner == outer {
            return repetition;
        }
        end_before(&self.runs[inner], self.first_within(input, outer, repetition, input.blocks[inner].parent))
    }

    /// How many items the occurrences before this one have.
    pub(super) fn items_before(&self, id: VariableId, occurrence: usize) -> usize {
        end_before(&self.columns[id].ends, occurrence)
    }

    /// The number of numbers and characters.
    pub fn size(&self) -> usize {
        self.columns.iter().map(|column| column.items.len()).sum()
    }

    pub(super) fn push(&mut self, id: VariableId, items: &[i64], edges: &[Edge]) {
        let column = &mut self.columns[id];
        column.items.extend_from_slice(items);
        column.edges.extend_from_slice(edges);
        column.ends.push(column.items.len());
    }

    pub(super) fn push_run(&mut self, block: BlockId, count: usize) -> Range<usize> {
        let start = self.all_repetitions(block);
        self.runs[block].push(start + count);
        start..start + count
    }

    /// Adds a repetition to the latest run of `block`.
    pub(super) fn extend_run(&mut self, block: BlockId) -> usize {
        let end = self.runs[block].last_mut().expect("the run has begun");
        *end += 1;
        *end - 1
    }

    pub(super) fn pop(&mut self, id: VariableId) {
        let last = self.occurrences(id) - 1;
        self.columns[id].truncate(last);
    }

    /// Takes off what the repetitions of `block` hold, from `first` on.
    pub(super) fn truncate(&mut self, input: &Input, block: BlockId, first: usize) {
        for id in input.variables_of(block) {
            self.columns[id].truncate(first);
        }
        for child in input.children(block) {
            self.truncate(input, child, end_before(&self.runs[child], first));
            self.runs[child].truncate(first);
        }
    }

    /// Adds what one repetition of `block` holds in `other`.
    pub(super) fn append(&mut self, input: &Input, block: BlockId, other: &Self, repetition: usize) {
        for id in input.variables_of(block) {
            self.push(id, other.items(id, repetition).unwrap_or_default(), other.edges(id, repetition));
        }
        for child in input.children(block) {
            let run = other.repetitions(child, repetition).unwrap_or_default();
            self.push_run(child, run.len());
            run.for_each(|inner| self.append(input, child, other, inner));
        }
    }

    /// How many repetitions `block` has in all runs.
    pub(super) fn all_repetitions(&self, block: BlockId) -> usize {
        self.runs[block].last().copied().unwrap_or(0)
    }
}
