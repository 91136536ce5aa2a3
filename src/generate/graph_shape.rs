//! Edge cases for trees and graphs: a spanning skeleton, further edges, then labels.

use std::collections::HashSet;

use super::random::Random;
use crate::input::{Components, Edge, Graph};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphShape {
    pub skeleton: Skeleton,
    pub chords: Chords,
    pub pieces: Pieces,
    pub labels: Labels,
    pub density: Density,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skeleton {
    Random,
    Path,
    Star,
    Binary,
    /// Each node hangs on one of the last few.
    Deep,
    Caterpillar,
    /// A path that ends in a star.
    Broom,
    /// Three long paths from one node.
    Spider,
    /// None, unless the graph has to be connected.
    Bare,
}

/// The edges beyond the skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chords {
    Random,
    /// Between near nodes, so that distances stay long.
    Short,
    /// No odd cycle, or a single edge that makes one.
    Bipartite,
    NearlyBipartite,
    /// No directed cycle, or a single edge from the last node back to the first.
    Forward,
    Ring,
    /// Loops and repeats, where the graph may have them.
    Repeats,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pieces {
    One,
    Two,
    Many,
    LastAlone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Labels {
    InOrder,
    Reversed,
    Shuffled,
    /// Shuffled, but for the first and last nodes, which statements like to ask about.
    EndsKept,
}

/// How many edges the shape wants for its nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Density {
    Any,
    /// As many as nodes, plus this.
    Sparse(i8),
    Double,
    Complete,
}

/// Takes only the edges that keep a graph legal.
pub struct LegalEdges<'g> {
    graph: &'g Graph,
    pub list: Vec<Edge>,
    count: usize,
    seen: HashSet<u64>,
    components: Components,
    /// How many more edges may join nothing new.
    spare: usize,
}

impl<'g> LegalEdges<'g> {
    pub fn new(graph: &'g Graph, nodes: usize, count: usize) -> Self {
        let spare = match graph {
            Graph { acyclic: true, directed: false, .. } => 0,
            Graph { connected: true, .. } => (count + 1).saturating_sub(nodes),
            _ => count,
        };
        Self { graph, list: Vec::new(), count, seen: HashSet::new(), components: Components::new(nodes), spare }
    }

    pub fn is_full(&self) -> bool {
        self.list.len() == self.count
    }

    pub fn add(&mut self, edge: Edge) -> bool {
        let Graph { simple, acyclic, is_tree, lower_first, .. } = *self.graph;
        let edge = if lower_first { lower_node_first(edge) } else { edge };
        let is_loop = edge[0] == edge[1] && (simple || acyclic);
        if self.is_full() || is_loop || (simple && !is_tree && !self.seen.insert(self.graph.edge_key(edge))) {
            return false;
        }
        if !self.components.join(edge) {
            let Some(spare) = self.spare.checked_sub(1) else { return false };
            self.spare = spare;
        }
        self.list.push(edge);
        true
    }
}

/// Where no path leads `from` one node `to` the other, they trade labels with the ends of a long one.
pub fn relabel_for_path(graph: &Graph, edges: &mut [Edge], [from, to]: Edge) {
    let trade = |edges: &mut [Edge], a: u32, b: u32| {
        for node in edges.as_flattened_mut().iter_mut().filter(|node| [a, b].contains(node)) {
            *node = if *node == a { b } else { a };
        }
    };
    if from != to
        && graph.reached(edges, from).len() == 1
        && let Some(&[start, _]) = edges.iter().find(|[a, b]| a != b)
    {
        trade(edges, from, start);
    }
    let reached = graph.reached(edges, from);
    if !reached.contains(&to) && reached.len() > 1 {
        trade(edges, to, reached[reached.len() - 1]);
    }
}

fn lower_node_first([a, b]: Edge) -> Edge {
    [a.min(b), a.max(b)]
}

impl GraphShape {
    pub const RANDOM: Self = Self {
        skeleton: Skeleton::Random,
        chords: Chords::Random,
        pieces: Pieces::One,
        labels: Labels::Shuffled,
        density: Density::Any,
    };

    pub fn edges(self, graph: &Graph, nodes: usize, count: usize, random: &mut Random) -> Option<Vec<Edge>> {
        let piece = match self.pieces {
            _ if graph.connected => nodes,
            Pieces::One => nodes,
            Pieces::Two => nodes.div_ceil(2),
            Pieces::Many => nodes.isqrt() + 1,
            Pieces::LastAlone => nodes.saturating_sub(1),
        };
        let edges = LegalEdges::new(graph, nodes, count);
        let sides = vec![false; nodes];
        let mut builder = GraphBuilder { shape: self, graph, nodes, piece: piece.max(1), edges, sides, random };
        if nodes > 0 {
            builder.skeleton();
            builder.chords();
            builder.fill();
        }
        builder.edges.is_full().then(|| builder.labelled())
    }
}

/// A graph being built. Until it is labelled, a piece is a run of nodes and a parent comes before its child.
struct GraphBuilder<'a> {
    shape: GraphShape,
    graph: &'a Graph,
    nodes: usize,
    piece: usize,
    edges: LegalEdges<'a>,
    /// The parity of each node's depth.
    sides: Vec<bool>,
    random: &'a mut Random,
}

impl GraphBuilder<'_> {
    fn add(&mut self, from: usize, to: usize) -> bool {
        let forward = self.graph.acyclic || matches!(self.shape.chords, Chords::Forward | Chords::Ring);
        let (from, to) = if forward { (from.min(to), from.max(to)) } else { (from, to) };
        self.edges.add([from as u32, to as u32])
    }

    fn skeleton(&mut self) {
        let half = self.piece / 2;
        for node in (0..self.nodes).filter(|node| node % self.piece > 0) {
            let place = node % self.piece;
            let parent = match self.shape.skeleton {
                Skeleton::Bare if !self.graph.connected => {
                    self.sides[node] = node % 2 == 1;
                    continue;
                }
                Skeleton::Random | Skeleton::Bare => self.random.below(place),
                Skeleton::Path => place - 1,
                Skeleton::Star => 0,
                Skeleton::Binary => (place - 1) / 2,
                Skeleton::Deep => place - 1 - self.random.below(place.min(3)),
                Skeleton::Caterpillar => (place - 1) & !1,
                Skeleton::Broom => (place - 1).min(half),
                Skeleton::Spider => place.saturating_sub(3),
            } + (node - place);
            self.sides[node] = !self.sides[parent];
            self.edges.add([parent as u32, node as u32]);
        }
    }

    fn chords(&mut self) {
        let (chords, last) = (self.shape.chords, self.piece.min(self.nodes) - 1);
        if chords == Chords::Ring && !self.graph.acyclic {
            self.edges.add([last as u32, 0]);
        }
        if chords == Chords::NearlyBipartite {
            let end = self.nodes - 1;
            (0..end).rfind(|other| self.sides[*other] == self.sides[end]).map(|other| self.add(other, end));
        }
        let mut misses = 0;
        while !self.edges.is_full() && misses < 64 {
            let from = self.random.below(self.nodes);
            let start = from - from % self.piece;
            let size = self.piece.min(self.nodes - start);
            let added = match chords {
                Chords::Short => {
                    let reach = 2 + 2 * self.edges.count / self.nodes;
                    let to = start + (from - start + 1 + self.random.below(reach)).min(size - 1);
                    self.add(from, to)
                }
                Chords::Repeats if !self.graph.simple && !self.edges.list.is_empty() && !self.random.one_in(3) => {
                    let [a, b] = self.random.choose(&self.edges.list).map(|node| node as usize);
                    let (a, b) = self.random.choose(&[(a, b), (b, a), (a, b), (a, a)]);
                    self.add(a, b)
                }
                _ => {
                    let to = start + self.random.below(size);
                    let is_barred = matches!(chords, Chords::Bipartite | Chords::NearlyBipartite);
                    !(is_barred && self.sides[from] == self.sides[to]) && self.add(from, to)
                }
            };
            misses = if added { 0 } else { misses + 1 };
        }
    }

    /// Goes through all pairs, nearest first, when random pairs no longer give new edges.
    fn fill(&mut self) {
        for gap in (1..self.nodes).chain([0]).cycle().take(self.nodes.max(self.edges.count + 1) * 2) {
            for from in 0..self.nodes - gap {
                if self.edges.is_full() {
                    return;
                }
                self.add(from, from + gap);
                let second = if self.graph.acyclic { [from, from + gap] } else { [from + gap, from] };
                self.edges.add(second.map(|node| node as u32));
            }
        }
    }

    fn labelled(self) -> Vec<Edge> {
        let (graph, mut edges) = (self.graph, self.edges.list);
        let is_rooted = graph.is_tree && graph.directed;
        if graph.as_parents || self.nodes < 2 {
            return edges;
        }
        if graph.lower_first && graph.directed {
            // Other labels would turn edges round.
            if self.shape.labels != Labels::InOrder {
                self.random.shuffle(&mut edges);
            }
            return edges;
        }
        let mut labels: Vec<_> = (0..self.nodes as u32).collect();
        let movable = &mut labels[usize::from(is_rooted)..];
        match self.shape.labels {
            Labels::InOrder => return edges,
            Labels::Reversed => movable.reverse(),
            Labels::Shuffled => self.random.shuffle(movable),
            Labels::EndsKept => self.random.shuffle(&mut labels[1..self.nodes - 1]),
        }
        for edge in &mut edges {
            *edge = edge.map(|node| labels[node as usize]);
            if !graph.directed && self.shape.labels != Labels::Reversed && self.random.one_in(2) {
                edge.reverse();
            }
            if graph.lower_first {
                *edge = lower_node_first(*edge);
            }
        }
        match self.shape.labels {
            Labels::Reversed => edges.reverse(),
            _ => self.random.shuffle(&mut edges),
        }
        edges
    }
}
