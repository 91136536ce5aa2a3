//! `grid`: rows of numbers or of characters.

use super::declaration::{Declaration, Lowered, Lowering};
use super::string;
use crate::input::{Part, Structure};

pub const GRID: Lowering = Lowering { keys: &["rows", "columns", "alphabet", "min", "max", "decimals"], lower };

fn lower(it: &mut Declaration) -> Lowered {
    let rows = it.size("rows", &it.raw.rows)?;
    let columns = it.size("columns", &it.raw.columns)?;
    it.imply_not_negative(&rows);
    it.imply_not_negative(&columns);
    let numeric_key = it.raw.given().into_iter().find(|(key, _)| ["min", "max", "decimals"].contains(&&**key));
    let domain = match (&it.raw.alphabet, numeric_key) {
        (None, _) => it.numbers(0)?,
        (Some(_), None) => string::characters(it)?,
        (Some(_), Some((key, _))) => return Err(it.fault(&key, "a grid has either `alphabet`, or `min` and `max`")),
    };
    let structure = Structure::Grid { rows: rows.clone(), columns: columns.clone() };
    it.declare(structure, domain, |id| Part::lines(rows, vec![Part::Items(id, columns)]))
}
