//! `literal`: words that are always the same.

use super::declaration::{Declaration, Lowered, Lowering};
use crate::input::Part;

pub const LITERAL: Lowering = Lowering { keys: &["text"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    let text = it.fixed_words("text", it.needed("text", &it.raw.text)?)?;
    if text.is_empty() {
        it.check_alone()?;
    }
    it.line.push(Part::Literal { name: it.name.into(), text });
    Ok(())
}
