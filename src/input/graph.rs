//! The properties of a described graph, and whether a list of edges has them.

use indexmap::IndexSet;
use itertools::Itertools;

use crate::expr::Node;

#[derive(Clone, Debug)]
pub struct Graph {
    pub nodes: Node,
    pub edges: Node,
    /// The number of the first node.
    pub first: i64,
    pub directed: bool,
    /// No loops and no repeated edges.
    pub simple: bool,
    /// In one piece when directions are ignored.
    pub connected: bool,
    pub acyclic: bool,
    pub weighted: bool,
    /// No edge names its higher node first.
    pub lower_first: bool,
    /// A tree written as one line: the parent of each node but the first, which is always an earlier node.
    pub as_parents: bool,
    pub is_tree: bool,
}

/// Two nodes, numbered from 0.
pub type Edge = [u32; 2];

/// Which nodes are joined so far.
pub struct Components(Vec<u32>);

impl Components {
    pub fn new(nodes: usize) -> Self {
        Self((0..nodes as u32).collect())
    }

    /// False if the two were joined already.
    pub fn join(&mut self, [a, b]: Edge) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// The lowest node of its component.
    pub fn root(&mut self, mut node: u32) -> u32 {
        while self.0[node as usize] != node {
            let above = self.0[self.0[node as usize] as usize];
            self.0[node as usize] = above;
            node = above;
        }
        node
    }
}

impl Graph {
    /// Equal for edges that repeat each other.
    pub fn edge_key(&self, [a, b]: Edge) -> u64 {
        let (a, b) = if self.directed { (a, b) } else { (a.min(b), a.max(b)) };
        u64::from(a) << 32 | u64::from(b)
    }

    /// The nodes that a path leads to from `start`, the nearest first.
    pub fn reached(&self, edges: &[Edge], start: u32) -> Vec<u32> {
        let back = edges.iter().filter(|_| !self.directed).map(|[from, to]| [*to, *from]);
        let edges = edges.iter().copied().chain(back).sorted_unstable().collect_vec();
        let mut reached = IndexSet::from([start]);
        let mut visited = 0;
        while let Some(&node) = reached.get_index(visited) {
            reached.extend(leaving(&edges, node));
            visited += 1;
        }
        reached.into_iter().collect()
    }

    /// The first property that the edges lack, as in "`g` has a cycle".
    pub fn flaw(&self, nodes: usize, edges: &[Edge]) -> Option<&'static str> {
        if self.lower_first && edges.iter().any(|[a, b]| a > b) {
            return Some("has an edge whose first node is the higher");
        }
        if self.connected && edges.len() + 1 < nodes {
            return Some("is not connected");
        }
        if self.connected || (self.acyclic && !self.directed) {
            let mut components = Components::new(nodes);
            let joins = edges.iter().filter(|edge| components.join(**edge)).count();
            if joins < edges.len() && (self.is_tree || (self.acyclic && !self.directed)) {
                return Some("has a cycle");
            }
            if self.connected && joins + 1 < nodes {
                return Some("is not connected");
            }
        }
        if self.is_tree {
            let mut has_parent = vec![false; nodes];
            let enters_again = |[_, to]: &Edge| *to == 0 || std::mem::replace(&mut has_parent[*to as usize], true);
            return (self.directed && edges.iter().any(enters_again)).then_some("has an edge towards its first node");
        }
        if self.simple {
            if edges.iter().any(|[a, b]| a == b) {
                return Some("has an edge from a node to itself");
            }
            if has_repeats(edges.iter().map(|edge| self.edge_key(*edge)).collect()) {
                return Some("has an edge twice");
            }
        }
        (self.acyclic && self.directed && has_directed_cycle(nodes, edges)).then_some("has a cycle")
    }
}

pub fn has_repeats<T: Ord>(mut items: Vec<T>) -> bool {
    items.sort_unstable();
    items.windows(2).any(|pair| pair[0] == pair[1])
}

/// Where the sorted `edges` lead from `node`.
fn leaving(edges: &[Edge], node: u32) -> impl Iterator<Item = u32> {
    let from_node = &edges[edges.partition_point(|[from, _]| *from < node)..];
    from_node.iter().take_while(move |[from, _]| *from == node).map(|[_, to]| *to)
}

/// Takes away nodes that no edge enters until none is left; the edges that remain lie on or behind a cycle.
fn has_directed_cycle(nodes: usize, edges: &[Edge]) -> bool {
    let mut edges = edges.to_vec();
    edges.sort_unstable();
    let mut entering = vec![0u32; nodes];
    edges.iter().for_each(|[_, to]| entering[*to as usize] += 1);
    let mut free: Vec<_> = (0..nodes as u32).filter(|node| entering[*node as usize] == 0).collect();
    let mut remaining = edges.len();
    while let Some(node) = free.pop() {
        for to in leaving(&edges, node) {
            remaining -= 1;
            entering[to as usize] -= 1;
            if entering[to as usize] == 0 {
                free.push(to);
            }
        }
    }
    remaining > 0
}
