//! Lowers the typed description into the grammar. Each type of the spec has a file, and a row in [`lowering`].

mod declaration;
mod graph;
mod grid;
mod list;
mod number;
mod permutation;
mod repeat;
mod string;
mod tree;

use super::raw::{RawInput, Type};
use super::{Fault, Input, Part};
use crate::expr::BlockId;
use declaration::{Declaration, Lowering};

fn lowering(r#type: Type) -> Lowering {
    match r#type {
        Type::Int => number::INT,
        Type::Float => number::FLOAT,
        Type::String => string::STRING,
        Type::List => list::LIST,
        Type::Permutation => permutation::PERMUTATION,
        Type::Grid => grid::GRID,
        Type::Tree => tree::TREE,
        Type::Graph => graph::GRAPH,
        Type::Repeat => repeat::REPEAT,
    }
}

/// Adds the entries of `raw`, which lies at `path` in the spec, to a block.
pub fn lower(input: &mut Input, raw: &RawInput, block: BlockId, path: &[String]) -> Result<(), Fault> {
    if raw.0.is_empty() || raw.0.iter().any(|entry| entry.is_empty()) {
        let message = "each entry describes a line, like `- n: { type: int, min: 1, max: 100 }`".into();
        return Err(Fault { path: path.into(), message });
    }
    for (index, entry) in raw.0.iter().enumerate() {
        let mut line = Vec::new();
        for (position, (name, raw)) in entry.iter().enumerate() {
            let path = [path, &[index.to_string(), name.clone()]].concat();
            let (is_alone, is_last) = (entry.len() == 1, position + 1 == entry.len());
            let part = Declaration { input, name, raw, block, path: &path, is_alone, is_last, line: &mut line }
                .lower(lowering(raw.r#type))?;
            if let (Part::Block(inner), Some(lines)) = (&part, &raw.lines) {
                lower(input, lines, *inner, &[&path[..], &["lines".into()]].concat())?;
            }
            match part {
                Part::Variable(id) if !input.variables[id].has_own_lines() => line.push(part),
                _ => input.blocks[block].parts.push(part),
            }
        }
        if !line.is_empty() {
            input.blocks[block].parts.push(Part::Line(line));
        }
    }
    Ok(())
}
