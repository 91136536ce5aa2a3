//! `earlier`: a value that another variable has had.

use super::declaration::{Declaration, Domain, Lowered, Lowering};
use super::list;
use crate::expr::{BlockId, Node, Scope};
use crate::input::raw_forms::Of;
use crate::input::{Cursor, Earlier, Part, Structure};

pub const EARLIER: Lowering = Lowering { keys: &["of"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    let Of::Name(name) = it.needed("of", &it.raw.of)? else {
        return Err(it.fault("of", "this is the name of an earlier variable"));
    };
    it.input.identity += &format!(" of={name}");
    let named = it.input.variable(name).map_err(|message| it.fault("of", message))?;
    let of = match named.node {
        Node::Variable(id) if !it.input.variables[id].has_own_lines() => id,
        _ => return Err(it.fault("of", format!("`{name}` is not a number, string, choice or list"))),
    };
    let source = it.input.variables[of].clone();
    let is_item = source.list().is_some() && !source.is_text();
    let earlier = Earlier { of, within: within(it, source.block, is_item), is_item };
    let domain = Domain {
        decimals: source.decimals,
        alphabet: source.alphabet.clone(),
        words: source.words.clone(),
        ..Domain::integers(source.range.lo.into(), source.range.hi.into())
    };
    if source.is_text() {
        let lengths = Cursor::new(it.input).length(of);
        let id = it.add_length(lengths.lo.max(0).into(), lengths.hi.min(u32::MAX.into()).into())?;
        let length = list::unstated(it, id);
        list::declare(it, list::plain(length), domain)?;
    } else {
        it.declare(Structure::Number, domain, |id| Part::Items(id, 1.into()))?;
    }
    it.input.variables.last_mut().expect("it was just declared").earlier = Some(earlier);
    Ok(())
}

/// The innermost block that holds this key, and the whole list or the whole run of the repeat that the values are from.
fn within(it: &Declaration, source: BlockId, is_item: bool) -> BlockId {
    let mut block = if is_item { source } else { it.input.parent(it.input.repeat_around(source)) };
    while !it.input.encloses(block, it.block) {
        block = it.input.parent(block);
    }
    block
}
