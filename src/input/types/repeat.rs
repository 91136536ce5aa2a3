//! `repeat`: a block of lines, or of words on one line.

use itertools::Itertools;

use super::declaration::{Declaration, Lowered, Lowering};
use crate::expr::{BlockId, Node, Op, Over, Scope, VariableId};
use crate::input::raw_forms::Names;
use crate::input::{Block, Cursor, Fault, Input, Layout, Part};

pub const REPEAT: Lowering =
    Lowering { keys: &["count", "lines", "words", "until", "distinct", "sorted", "descending", "index"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    let layout = if it.raw.words.is_some() { Layout::Words } else { Layout::Lines };
    if layout == Layout::Lines {
        it.check_alone()?;
    }
    let length = it.unstated_size("count", &it.raw.count)?;
    let count = length.map_or_else(|| it.size("count", &it.raw.count), |id| Ok(Node::Variable(id)))?;
    let closing = it.raw.until.as_ref().map(|text| it.fixed_words("until", text)).transpose()?;
    check_end(it, layout, length.is_some(), closing.as_deref())?;
    it.imply(0.into(), count.clone(), "a count that is not negative");
    let id = it.add_block(Block { length, closing, ..Block::new(it.name, it.block, count, layout) });
    it.name_index(Over::Repetitions(id))?;
    match (&it.raw.lines, &it.raw.words) {
        (Some(lines), None) => super::lower(it.input, lines, id, &[it.path, &["lines".into()]].concat())?,
        (None, Some(words)) if !words.is_empty() => {
            it.input.blocks[id].parts = it.lower_words(&["words"], words, id, false)?
        }
        _ => return Err(it.fault("", "type `repeat` needs `lines` or, to repeat within a line, `words`")),
    }
    it.line.push(Part::Block(id));
    order(it, id)
}

fn check_end(it: &Declaration, layout: Layout, is_unstated: bool, closing: Option<&str>) -> Lowered {
    match (layout, closing) {
        (Layout::Words, Some(word)) if word.is_empty() || word.contains(' ') => {
            Err(it.fault("until", "a repeat of `words` ends with one word"))
        }
        (Layout::Words, None) if is_unstated => it.check_ends_line(),
        (_, None) if is_unstated && !it.place.ends_input => {
            let message = format!("nothing says where `{}` ends, so it needs `until`, or must end the input", it.name);
            Err(it.fault("count", message))
        }
        _ => Ok(()),
    }
}

/// Reads `distinct`, `sorted` and `descending`.
fn order(it: &mut Declaration, block: BlockId) -> Lowered {
    let descending = it.raw.descending.unwrap_or(false);
    let distinct = variables(it, "distinct", it.raw.distinct.as_ref(), block)?;
    let by_all = Names::All(descending);
    let sorted = variables(it, "sorted", it.raw.sorted.as_ref().or(Some(&by_all)), block)?;
    if let Some(id) = sorted.iter().find(|id| it.input.variables[**id].block != block) {
        let name = &it.input.variables[*id].name;
        return Err(
            it.fault("sorted", format!("`{name}` does not come once in each repetition; name others to sort by"))
        );
    }
    let rooms: Option<Vec<_>> = distinct.iter().map(|id| room(it.input, block, *id)).collect();
    if let Some(room) = rooms.into_iter().flatten().reduce(|a, b| a.with(Op::Mul, b)) {
        it.imply(it.input.blocks[block].count.clone(), room, "enough values for its repetitions to be distinct");
    }
    let block = &mut it.input.blocks[block];
    block.distinct = distinct;
    block.sorted = sorted;
    block.descending = descending;
    Ok(())
}

fn variables(it: &Declaration, key: &str, names: Option<&Names>, block: BlockId) -> Result<Vec<VariableId>, Fault> {
    let input = &*it.input;
    let own = |name: &String| match input.variable(name).map_err(|message| it.fault(key, message))?.node {
        Node::Variable(id) if input.variables[id].block == block => Ok(id),
        _ => Err(it.fault(key, format!("`{name}` is not a variable that comes once in each repetition"))),
    };
    let is_inside =
        |id: &VariableId| input.encloses(block, input.variables[*id].block) && !input.variables[*id].is_length();
    let ids = match names {
        None | Some(Names::All(false)) => Vec::new(),
        Some(Names::All(true)) => (0..input.variables.len()).filter(is_inside).collect(),
        Some(Names::One(name)) => vec![own(name)?],
        Some(Names::Some(names)) => names.iter().map(own).try_collect()?,
    };
    if ids.iter().any(|id| input.variables[*id].graph().is_some()) {
        return Err(it.fault(key, "trees and graphs cannot be compared; name the other variables"));
    }
    Ok(ids)
}

/// No fewer than the values that a variable of `block` can have in one run, if that can be told.
fn room(input: &Input, block: BlockId, id: VariableId) -> Option<Node> {
    let variable = &input.variables[id];
    let varies = |node: &Node| match node {
        Node::Variable(other) | Node::Item(other, _) => input.encloses(block, input.variables[*other].block),
        other => matches!(other, Node::Index(_) | Node::Fold(_)),
    };
    match variable {
        _ if variable.block != block => None,
        _ if variable.is_choice() => Some((variable.words.len() as i128).into()),
        _ if variable.is_text() => {
            let lengths = Cursor::new(input).length(id);
            let texts = |length| (variable.alphabet.len() as u32).checked_pow(length as u32).map(i128::from);
            let all: Option<i128> = (lengths.lo.max(0)..=lengths.hi).take(64).map(texts).sum();
            all.filter(|_| lengths.hi < 64).map(Node::from)
        }
        _ if !variable.is_number() => None,
        _ if variable.min.any(varies) || variable.max.any(varies) => Some(variable.range.count().into()),
        _ => Some(variable.max.clone().with(Op::Sub, variable.min.clone()).with(Op::Add, 1).with(Op::Max, 0)),
    }
}
