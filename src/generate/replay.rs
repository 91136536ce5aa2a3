//! The values of an input are the record of its choices. Replaying an edited record gives a legal input like it.

use std::ops::Range;

use super::draw::{self, Choices, Drawn};
use super::goal::NumberGoal;
use super::graph_shape::LegalEdges;
use super::random::Bits;
use crate::expr::{BlockId, Interval, Scope, VariableId};
use crate::input::{Components, Cursor, Earlier, Edge, Graph, Input, Structure, Values};

/// Only so many of the latest values are searched for the one that a variable repeats.
const SEARCHED: usize = 256;

/// Replays `edited`, a copy of `original` with some values changed. Whatever a lowered size no longer has room for
/// is taken out at position `cut`: items, rows, columns, nodes, edges or repetitions.
pub fn replay(input: &Input, original: &Values, edited: &Values, cut: usize) -> Option<Drawn> {
    let mut sizes = vec![Vec::new(); input.variables.len()];
    for (id, variable) in input.variables.iter().enumerate() {
        if let Structure::Grid { columns: size, .. } | Structure::Graph(Graph { nodes: size, .. }) = &variable.structure
        {
            Cursor::over(input, original).for_all(variable.block, &mut |at| sizes[id].push(at.size(size).unwrap_or(0)));
        }
    }
    let at = vec![0; input.blocks.len()];
    draw::draw(input, &mut Replay { input, record: edited, cut, at, sizes, weights: None }).ok()
}

struct Replay<'a> {
    input: &'a Input,
    record: &'a Values,
    cut: usize,
    /// For each block, the recorded repetition that is being replayed.
    at: Vec<usize>,
    /// The recorded columns or nodes of each occurrence of a grid or graph.
    sizes: Vec<Vec<usize>>,
    /// Those of the edges just kept.
    weights: Option<Vec<i64>>,
}

impl Replay<'_> {
    fn occurrence(&self, id: VariableId) -> usize {
        self.at[self.input.variables[id].block]
    }

    fn recorded(&self, id: VariableId) -> &[i64] {
        self.record.items(id, self.occurrence(id)).unwrap_or_default()
    }

    /// Which of `had` recorded things becomes number `index` of `wanted`. The last is repeated to make up more.
    fn source(&self, index: usize, wanted: usize, had: usize) -> usize {
        let skipped = if index >= self.cut { had.saturating_sub(wanted) } else { 0 };
        (index + skipped).min(had.saturating_sub(1))
    }
}

impl Choices for Replay<'_> {
    fn number(&mut self, _: &Cursor, id: VariableId, _: Interval) -> NumberGoal {
        NumberGoal::Near(self.recorded(id).first().map_or(0, |value| (*value).into()))
    }

    fn items(&mut self, _: &Cursor, id: VariableId, [rows, columns]: [usize; 2], _: Interval) -> Vec<i64> {
        if let (Some(_), Some(weights)) = (self.input.variables[id].graph(), self.weights.take()) {
            return weights;
        }
        let recorded = self.recorded(id);
        let width = self.sizes[id].get(self.occurrence(id)).copied().unwrap_or(recorded.len()).max(1);
        let cell = |index| {
            let row = self.source(index / columns, rows, recorded.len() / width);
            recorded.get(row * width + self.source(index % columns, columns, width)).copied().unwrap_or(0)
        };
        (0..rows * columns).map(cell).collect()
    }

    /// A node that is taken out merges into a neighbour, so that paths through it survive.
    fn edges(&mut self, id: VariableId, graph: &Graph, nodes: usize, count: usize) -> Option<Vec<Edge>> {
        let had = (*self.sizes[id].get(self.occurrence(id))?).max(nodes);
        let (cut, gone) = (self.cut.min(nodes) as u32, (had - nodes) as u32);
        // Survivors first, so that each is the root of the nodes merged into it.
        let label = |node: u32| match node.checked_sub(cut) {
            Some(past) if past < gone => nodes as u32 + past,
            Some(_) => node - gone,
            None => node,
        };
        let recorded: Vec<_> = self.record.edges(id, self.occurrence(id)).iter().map(|edge| edge.map(label)).collect();
        let is_rooted = graph.as_parents || (graph.is_tree && graph.directed);
        let mut merged = Components::new(had);
        for edge in &recorded {
            let [from, to] = edge.map(|node| merged.root(node) as usize);
            let merging = if is_rooted { edge[1] as usize } else { from.max(to) };
            if merging >= nodes {
                merged.join(*edge);
            }
        }
        // The edges at the cut come last, so that they are the ones left out.
        let surplus = if gone > 0 { 0..0 } else { self.cut..self.cut + recorded.len().saturating_sub(count) };
        let order = (0..recorded.len()).filter(|index| !surplus.contains(index)).chain(surplus.clone());
        let (mut edges, mut weights) = (LegalEdges::new(graph, nodes, count), Vec::new());
        for index in order.filter(|index| *index < recorded.len()) {
            let edge = recorded[index].map(|node| merged.root(node));
            let has_collapsed = edge[0] == edge[1] && recorded[index][0] != recorded[index][1];
            if !has_collapsed && edge.iter().all(|node| (*node as usize) < nodes) && edges.add(edge) {
                weights.push(self.recorded(id)[index]);
            }
        }
        self.weights = Some(weights);
        edges.is_full().then_some(edges.list)
    }

    /// The value most like the recorded one, which may have been edited since.
    fn earlier(&mut self, cursor: &Cursor, id: VariableId, earlier: Earlier, candidates: Range<usize>) -> usize {
        let recorded = self.recorded(id);
        let difference = |candidate: &usize| {
            let value = earlier.value(&cursor.values, *candidate);
            let changes = value.iter().zip(recorded).map(|(a, b)| u128::from(a.abs_diff(*b))).sum::<u128>();
            (changes, value.len().abs_diff(recorded.len()))
        };
        candidates.clone().rev().take(SEARCHED).min_by_key(difference).unwrap_or(candidates.start)
    }

    fn enter(&mut self, block: BlockId, index: usize, count: usize) {
        let run = self.record.repetitions(block, self.at[self.input.parent(block)]).unwrap_or_default();
        self.at[block] = run.start + self.source(index, count, run.len());
    }

    fn shares_evenly(&self) -> bool {
        false
    }

    fn bits(&mut self) -> Bits {
        Bits::default().at(self.cut)
    }
}
