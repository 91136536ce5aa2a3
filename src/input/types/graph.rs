//! `graph`, and what a tree shares with it.

use super::declaration::{Declaration, Domain, Lowered, Lowering};
use crate::expr::{Node, Op};
use crate::input::{Block, Graph, Layout, Part, Structure};

pub const GRAPH: Lowering = Lowering {
    keys: &["nodes", "edges", "first", "directed", "simple", "connected", "acyclic", "weights", "with", "lower_first"],
    lower,
};

fn lower(it: &mut Declaration) -> Lowered {
    let nodes = it.size("nodes", &it.raw.nodes)?;
    let edges = it.size("edges", &it.raw.edges)?;
    let graph = described(it, nodes, edges);
    let spanning = graph.nodes.clone().with(Op::Sub, 1);
    if graph.connected {
        it.imply(spanning.clone(), graph.edges.clone(), "enough edges to be connected");
    }
    let pairs = graph.nodes.clone().with(Op::Mul, spanning.clone());
    let room = match (graph.simple, graph.acyclic, graph.directed) {
        (true, false, true) if graph.lower_first => pairs.with(Op::Div, 2),
        (_, true, false) => spanning.with(Op::Max, 0),
        (true, false, true) => pairs,
        (true, ..) => pairs.with(Op::Div, 2),
        (false, true, true) => pairs.with(Op::Mul, i128::from(u32::MAX)),
        (false, false, _) => graph.nodes.clone().with(Op::Mul, i128::from(u32::MAX)),
    };
    it.imply(graph.edges.clone(), room, "enough nodes for its edges");
    declare(it, graph)
}

/// The graph that the keys describe.
pub fn described(it: &mut Declaration, nodes: Node, edges: Node) -> Graph {
    it.imply_not_negative(&edges);
    Graph {
        nodes,
        edges,
        first: it.raw.first.unwrap_or(1).into(),
        directed: it.raw.directed.unwrap_or(false),
        simple: it.raw.simple.unwrap_or(true),
        connected: it.raw.connected.unwrap_or(false),
        acyclic: it.raw.acyclic.unwrap_or(false),
        weighted: it.raw.weights.is_some(),
        lower_first: it.raw.lower_first.unwrap_or(false),
        as_parents: it.raw.parents.unwrap_or(false),
        is_tree: false,
    }
}

pub fn declare(it: &mut Declaration, graph: Graph) -> Lowered {
    let domain = match &it.raw.weights {
        Some(weights) => it.bounded("weights.", &weights.min, &weights.max, weights.decimals.unwrap_or(0))?,
        None => Domain::integers(1.into(), 1.into()),
    };
    let Graph { edges, weighted, as_parents, .. } = graph.clone();
    if let Some(columns) = &it.raw.with {
        if weighted || as_parents {
            return Err(it.fault(
                "with",
                "`with` goes with neither `weights` nor `parents`; make a weight one of its variables",
            ));
        }
        let id = it.input.variables.len();
        let block = it.add_block(Block::new(it.name, it.block, edges, Layout::Lines));
        it.declare(Structure::Graph(graph), domain, |_| Part::Block(block))?;
        let columns = it.lower_words(&["with"], columns, block, true)?;
        it.input.blocks[block].parts.push(Part::Line([vec![Part::Edge(id)], columns].concat()));
        return Ok(());
    }
    it.declare(Structure::Graph(graph), domain, |id| match (as_parents, weighted) {
        (true, _) => Part::Line(vec![Part::Repeat(edges, vec![Part::Parent(id)])]),
        (false, true) => Part::lines(edges, vec![Part::Edge(id), Part::Items(id, 1.into())]),
        (false, false) => Part::lines(edges, vec![Part::Edge(id)]),
    })
}
