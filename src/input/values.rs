//! The values of one input, and how they are written.

use std::ops::Range;

use super::{Cursor, Edge, Graph, Input, Kind, Line, Variable};
use crate::expr::{self, BlockId, VariableId};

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

impl Input {
    /// Single spaces, and a line feed after every line.
    pub fn render(&self, values: &Values) -> Vec<u8> {
        let mut out = Vec::with_capacity(values.size() * 4);
        render_block(&mut Cursor::over(self, values), 0, &mut out);
        out
    }
}

fn render_block(cursor: &mut Cursor, block: BlockId, out: &mut Vec<u8>) {
    for line in &cursor.input.blocks[block].lines {
        match line {
            Line::Variables(ids) => render_line(cursor, ids, out),
            Line::Repeat(inner) => cursor.for_each_repetition(*inner, |cursor| render_block(cursor, *inner, out)),
        }
    }
}

fn render_line(cursor: &mut Cursor, ids: &[VariableId], out: &mut Vec<u8>) {
    let start = out.len();
    for id in ids {
        let variable = &cursor.input.variables[*id];
        match &variable.kind {
            Kind::Grid { rows, columns } => {
                let (rows, columns) = (cursor.size(rows).unwrap_or(0), cursor.size(columns).unwrap_or(0));
                for row in 0..rows {
                    write_items(variable, &cursor.items(*id)[row * columns..][..columns], out);
                    out.push(b'\n');
                }
                return;
            }
            Kind::Graph(graph) => return write_graph(variable, graph, cursor.edges(*id), cursor.items(*id), out),
            _ => {
                if out.len() > start && !cursor.items(*id).is_empty() {
                    out.push(b' ');
                }
                write_items(variable, cursor.items(*id), out);
            }
        }
    }
    out.push(b'\n');
}

fn write_items(variable: &Variable, items: &[i64], out: &mut Vec<u8>) {
    for (index, item) in items.iter().enumerate() {
        if index > 0 && !variable.is_text() {
            out.push(b' ');
        }
        variable.write(out, *item);
    }
}

fn write_graph(variable: &Variable, graph: &Graph, edges: &[Edge], weights: &[i64], out: &mut Vec<u8>) {
    let write_node = |out: &mut Vec<u8>, node: u32| expr::write_scaled(out, graph.first + i64::from(node), 0);
    for (index, ([from, to], weight)) in edges.iter().zip(weights).enumerate() {
        if graph.as_parents {
            out.extend((index > 0).then_some(b' '));
            write_node(out, *from);
            continue;
        }
        write_node(out, *from);
        out.push(b' ');
        write_node(out, *to);
        if graph.weighted {
            out.push(b' ');
            variable.write(out, *weight);
        }
        out.push(b'\n');
    }
    out.extend(graph.as_parents.then_some(b'\n'));
}
