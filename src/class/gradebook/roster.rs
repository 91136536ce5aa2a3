//! Students' ids, and the teacher's roster of them.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use unicode_normalization::UnicodeNormalization;

use super::columns::ColumnRole;
use crate::class::sheet::{self, Sheet, cell};
use crate::results::Graded;

/// An id in the form in which ids are compared.
pub fn key(id: &str) -> String {
    // Brightspace writes `#501`, and a spreadsheet may write `501.0`.
    let id = id.trim_start_matches('#');
    let id = id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(id);
    id.to_lowercase().nfc().collect()
}

/// The teacher's own map: a student in the first column, and their ids under the gradebook's headings.
pub struct Roster(HashMap<String, Vec<(ColumnRole, String)>>);

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let sheet = Sheet::read(path, sheet::IDS, |heading| ColumnRole::of(heading).is_some_and(ColumnRole::is_id))
            .with_context(|| format!("cannot use the roster {}", path.display()))?;
        let roles: Vec<_> = sheet.headings.iter().map(|it| ColumnRole::of(it).filter(|role| role.is_id())).collect();
        let mut roster = Self(HashMap::new());
        for row in &sheet.rows {
            let ids = roles.iter().enumerate().skip(1).filter_map(|(at, role)| Some(((*role)?, key(&cell(row, at)))));
            roster.0.entry(key(&cell(row, 0))).or_default().extend(ids);
        }
        Ok(roster)
    }

    /// The ids of a student who is listed by their name or by their id in the download.
    pub(super) fn ids(&self, graded: &Graded) -> Option<&Vec<(ColumnRole, String)>> {
        self.0.get(&key(&graded.student)).or_else(|| self.0.get(&key(&graded.origin.as_ref()?.id)))
    }
}
