//! `int` and `float`.

use super::declaration::{Declaration, Lowered, Lowering};
use crate::input::{Part, Structure};

pub const INT: Lowering = Lowering { keys: &["min", "max"], lower: |it| lower(it, 0) };
pub const FLOAT: Lowering = Lowering { keys: &["min", "max", "decimals"], lower: |it| lower(it, 6) };

fn lower(it: &mut Declaration, usual_decimals: u32) -> Lowered {
    let domain = it.numbers(usual_decimals)?;
    it.declare(Structure::Number, domain, |id| Part::Items(id, 1.into()))
}
