//! Lowers the typed description into the grammar. Each type of the spec has a file, and a row in [`lowering`].

mod binary_tree;
mod choice;
mod declaration;
mod earlier;
mod graph;
mod grid;
mod list;
mod literal;
mod number;
mod permutation;
mod repeat;
mod string;
mod tree;

use super::raw::{RawInput, RawLine, Type};
use super::{Fault, Input, Layout, Part};
use crate::expr::BlockId;
use declaration::{Declaration, Lowering, Place};

fn lowering(r#type: Type) -> Lowering {
    match r#type {
        Type::Int => number::INT,
        Type::Float => number::FLOAT,
        Type::String => string::STRING,
        Type::Choice => choice::CHOICE,
        Type::Literal => literal::LITERAL,
        Type::Earlier => earlier::EARLIER,
        Type::List => list::LIST,
        Type::Permutation => permutation::PERMUTATION,
        Type::Grid => grid::GRID,
        Type::Tree => tree::TREE,
        Type::BinaryTree => binary_tree::BINARY_TREE,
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
        let place =
            Place { is_alone: entry.len() == 1, ends_line: true, ends_input: block == 0 && index + 1 == raw.0.len() };
        let line = lower_line(input, entry, block, &[path, &[index.to_string()]].concat(), place)?;
        let has_own_lines = match line[..] {
            [Part::Variable(id)] => input.variables[id].has_own_lines(),
            [Part::Block(id)] => input.blocks[id].layout == Layout::Lines,
            _ => false,
        };
        input.blocks[block].parts.extend(if has_own_lines { line } else { vec![Part::Line(line)] });
    }
    Ok(())
}

/// The parts of keys that lie side by side, at `place` as a whole.
fn lower_line(
    input: &mut Input,
    keys: &RawLine,
    block: BlockId,
    path: &[String],
    place: Place,
) -> Result<Vec<Part>, Fault> {
    let mut line = Vec::new();
    for (position, (name, raw)) in keys.iter().enumerate() {
        let path = [path, std::slice::from_ref(name)].concat();
        let place = Place { ends_line: place.ends_line && position + 1 == keys.len(), ..place };
        Declaration { input, name, raw, block, path: &path, place, line: &mut line }.lower(lowering(raw.r#type))?;
    }
    Ok(line)
}
