//! `binary_tree`: a list of its values from left to right, and a second one for its shape. See `level_order`.

use super::declaration::{Declaration, Domain, Lowered, Lowering};
use super::list::{self, LIST};
use crate::input::level_order::NULL;
use crate::input::{Part, Structure};

pub const BINARY_TREE: Lowering = Lowering { keys: &["length", "min", "max", "distinct", "sorted", "until"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    match &it.raw.until {
        Some(closing) if closing.0 == NULL => return Err(it.fault("until", "this word stands for a missing child")),
        Some(_) => {}
        None => it.check_ends_line()?,
    }
    (LIST.lower)(it)?;
    let id = it.input.variables.len() - 1;
    let values = &mut it.input.variables[id];
    values.parts[0] = Part::LevelOrder(id);
    let length = values.extent()[1].clone();
    let ranks = Domain::integers(0.into(), length.clone());
    let shape = it.add(format!("shape({})", it.name), Structure::List(list::plain(length)), ranks)?;
    it.input.variables[shape].parts.push(Part::Ranks);
    it.line.push(Part::Variable(shape));
    Ok(())
}
