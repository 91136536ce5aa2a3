//! Variables whose value is one that an earlier variable had.

use std::ops::Range;

use super::{Cursor, Values};
use crate::expr::{BlockId, VariableId};

#[derive(Clone, Copy, Debug)]
pub struct Earlier {
    pub of: VariableId,
    /// Only values from the current repetition of this block count.
    pub within: BlockId,
    /// Each item of a list is one value.
    pub is_item: bool,
}

impl Earlier {
    /// The numbers of the values that may be repeated here.
    pub fn candidates(&self, cursor: &Cursor) -> Range<usize> {
        let (input, values) = (cursor.input, &*cursor.values);
        let first =
            values.first_within(input, self.within, cursor.repetition(self.within), input.variables[self.of].block);
        match self.is_item {
            true => values.items_before(self.of, first)..values.column(self.of).len(),
            false => first..values.occurrences(self.of),
        }
    }

    pub fn value<'v>(&self, values: &'v Values, candidate: usize) -> &'v [i64] {
        match self.is_item {
            true => &values.column(self.of)[candidate..=candidate],
            false => values.items(self.of, candidate).unwrap_or_default(),
        }
    }
}
