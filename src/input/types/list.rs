//! `list`, and what strings and permutations share with it.

use super::declaration::{Declaration, Domain, Lowered, Lowering};
use crate::expr::{Expr, Node, Op, Over, VariableId};
use crate::input::{Fault, List, Part, Structure};

pub const LIST: Lowering = Lowering {
    keys: &["length", "min", "max", "decimals", "distinct", "sorted", "descending", "until", "index"],
    lower,
};

fn lower(it: &mut Declaration) -> Lowered {
    let length = length(it)?;
    let domain = it.numbers(0)?;
    let room = domain.max.clone().with(Op::Sub, domain.min.clone()).with(Op::Add, 1);
    let closing = it.raw.until.as_ref().map(|text| it.fixed_words("until", text)).transpose()?;
    let list = List { closing: closing.clone(), ..with_order(it, length, room)? };
    let id = it.input.variables.len();
    declare(it, list, domain)?;
    closing.map_or(Ok(()), |closing| close(it, id, closing))
}

fn close(it: &mut Declaration, id: VariableId, closing: String) -> Lowered {
    if closing.is_empty() || closing.contains(' ') {
        return Err(it.fault("until", "a list ends with one value or word, like `0` or `end`"));
    }
    if closing.parse::<f64>().is_ok_and(f64::is_finite) {
        let value = it.expression("until", &closing)?;
        let own = Expr { node: Node::Variable(id), decimals: it.input.variables[id].decimals, ..Expr::number(0) };
        let decimals = own.decimals.max(value.decimals);
        let node = own.scaled(decimals, false).with(Op::Unequal, value.scaled(decimals, false));
        let condition = Expr { node, block: it.block, list: Some(id), ..Expr::number(0) };
        it.input.add_rule(condition, &format!("`{}` ending at its first {closing}", it.name), false, it.path);
    }
    it.input.variables[id].parts.push(Part::Literal { name: it.name.into(), text: closing });
    Ok(())
}

pub fn length(it: &mut Declaration) -> Result<Node, Fault> {
    let length = match it.unstated_size("length", &it.raw.length)? {
        Some(id) => unstated(it, id),
        None => it.size("length", &it.raw.length)?,
    };
    it.imply_not_negative(&length);
    Ok(length)
}

/// Makes variable `id` the length of the list that is declared next.
pub fn unstated(it: &mut Declaration, id: VariableId) -> Node {
    it.line.push(Part::Length(id));
    Node::Variable(id)
}

/// Reads `distinct`, `sorted` and `descending`. An item can have `room` different values.
pub fn with_order(it: &mut Declaration, length: Node, room: Node) -> Result<List, Fault> {
    let distinct = it.flag("distinct", &it.raw.distinct)?;
    if distinct {
        it.imply(length.clone(), room, "enough values for its items to be distinct");
    }
    let descending = it.raw.descending.unwrap_or(false);
    let sorted = it.flag("sorted", &it.raw.sorted)? || descending;
    Ok(List { distinct, sorted, descending, ..plain(length) })
}

pub fn plain(length: Node) -> List {
    List { length, distinct: false, sorted: false, descending: false, closing: None }
}

pub fn declare(it: &mut Declaration, list: List, domain: Domain) -> Lowered {
    // A word ends at the next space, unless it may be empty.
    let is_open_ended = list.closing.is_none()
        && matches!(it.line.last(), Some(Part::Length(length))
        if domain.alphabet.is_empty() || it.input.variables[*length].range.contains(0));
    let (id, length) = (it.input.variables.len(), list.length.clone());
    it.declare(Structure::List(list), domain, |id| Part::Items(id, length))?;
    if is_open_ended {
        it.check_ends_line()?;
    }
    it.name_index(Over::Items(id))
}
