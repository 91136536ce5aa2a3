//! `list`, and what strings and permutations share with it.

use super::declaration::{Declaration, Domain, Lowered, Lowering};
use crate::expr::{Node, Op};
use crate::input::{Fault, List, Part, Structure};

pub const LIST: Lowering = Lowering { keys: &["length", "min", "max", "decimals", "distinct", "sorted"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    let length = length(it)?;
    let domain = it.numbers(0)?;
    let room = domain.max.clone().with(Op::Sub, domain.min.clone()).with(Op::Add, 1);
    let list = with_order(it, length, room);
    declare(it, list, domain)
}

/// A range such as `1..100` becomes a variable of its own, so that it is generated like any other size.
pub fn length(it: &mut Declaration) -> Result<Node, Fault> {
    let length = match it.needed("length", &it.raw.length)?.0.split_once("..") {
        None => it.size("length", &it.raw.length)?,
        Some((min, max)) => {
            let min = it.expression("length", min)?.scaled(0, true);
            let max = it.expression("length", max.trim_start_matches('='))?.scaled(0, false);
            let id = it.add(format!("len({})", it.name), Structure::Length, Domain::integers(min, max))?;
            it.line.push(Part::Length(id));
            Node::Variable(id)
        }
    };
    it.imply_not_negative(&length);
    Ok(length)
}

/// Reads `distinct` and `sorted`. An item can have `room` different values.
pub fn with_order(it: &mut Declaration, length: Node, room: Node) -> List {
    let distinct = it.raw.distinct.unwrap_or(false);
    if distinct {
        it.imply(length.clone(), room, "enough values for its items to be distinct");
    }
    List { length, distinct, sorted: it.raw.sorted.unwrap_or(false) }
}

pub fn declare(it: &mut Declaration, list: List, domain: Domain) -> Lowered {
    // A word ends at the next space, unless it may be empty.
    let is_open_ended = matches!(it.line.last(), Some(Part::Length(length))
        if domain.alphabet.is_empty() || it.input.variables[*length].range.contains(0));
    let length = list.length.clone();
    let part = it.declare(Structure::List(list), domain, |id| Part::Items(id, length))?;
    if is_open_ended && !it.is_last {
        return Err(it.fault("", format!("nothing says where `{}` ends, so it must be last on its line", it.name)));
    }
    Ok(part)
}
