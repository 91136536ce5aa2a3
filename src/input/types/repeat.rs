//! `repeat`: a block of lines.

use super::declaration::{Declaration, Lowered, Lowering};
use crate::input::{Block, Part};

pub const REPEAT: Lowering = Lowering { keys: &["count", "lines"], lower };

/// The caller lowers `lines` into the new block.
fn lower(it: &mut Declaration) -> Lowered {
    it.check_alone()?;
    let count = it.size("count", &it.raw.count)?;
    it.needed("lines", &it.raw.lines)?;
    it.imply(0.into(), count.clone(), "a count that is not negative");
    it.input.blocks.push(Block { name: it.name.into(), parent: it.block, count, parts: Vec::new() });
    Ok(Part::Block(it.input.blocks.len() - 1))
}
