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
    Some(index.checked_sub(1).map_or(0, |before| ends[before])..end)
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
        let start = self.runs[block].last().copied().unwrap_or(0);
        self.runs[block].push(start + count);
        start..start + count
    }
}
