//! `permutation`.

use super::declaration::{Declaration, Domain, Lowered, Lowering};
use super::list;
use crate::expr::Op;
use crate::input::List;

pub const PERMUTATION: Lowering = Lowering { keys: &["length", "first", "index"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    let first = i128::from(it.raw.first.unwrap_or(1));
    let length = list::length(it)?;
    let domain = Domain::integers(first.into(), length.clone().with(Op::Add, first - 1));
    list::declare(it, List { distinct: true, ..list::plain(length) }, domain)
}
