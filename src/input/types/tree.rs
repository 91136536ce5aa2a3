//! `tree`.

use super::declaration::{Declaration, Lowered, Lowering};
use super::graph;
use crate::expr::Op;
use crate::input::Graph;

pub const TREE: Lowering =
    Lowering { keys: &["nodes", "first", "directed", "weights", "with", "lower_first", "parents"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    let nodes = it.size("nodes", &it.raw.nodes)?;
    let graph = graph::described(it, nodes.clone(), nodes.with(Op::Sub, 1));
    if graph.as_parents && graph.weighted {
        return Err(it.fault("weights", "a line of parents has no weights; describe them as a list of their own"));
    }
    graph::declare(it, Graph { connected: true, acyclic: true, is_tree: true, ..graph })
}
