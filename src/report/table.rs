//! Columns of text for a terminal.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::safe;

#[derive(Default)]
pub struct TableCell {
    text: String,
    style: Style,
    right: bool,
}

pub fn left(text: impl ToString) -> TableCell {
    TableCell { text: safe::line(&text.to_string()), ..TableCell::default() }
}

pub fn right(text: impl ToString) -> TableCell {
    TableCell { right: true, ..left(text) }
}

impl TableCell {
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }
}

/// Rows under a bold header, or nothing if there are no rows.
pub fn headed(header: impl IntoIterator<Item = TableCell>, rows: impl IntoIterator<Item = Vec<TableCell>>) -> String {
    let header = header.into_iter().map(|cell| cell.style(Style::new().bold())).collect();
    let rows: Vec<_> = [header].into_iter().chain(rows).collect();
    if rows.len() > 1 { render(rows) } else { String::new() }
}

pub fn render(rows: impl IntoIterator<Item = Vec<TableCell>>) -> String {
    let rows = Vec::from_iter(rows);
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &TableCell| cell.text.width()).max();
    let widths: Vec<usize> = (0..columns).filter_map(width).collect();
    let mut out = String::new();
    for row in &rows {
        for (TableCell { text, style, right }, &width) in row.iter().zip(&widths).filter(|(_, width)| **width > 0) {
            let gap = width - text.width();
            let (before, after) = if *right { (gap, 2) } else { (0, gap + 2) };
            let style = if text.is_empty() { Style::new() } else { *style };
            let _ = write!(out, "{:before$}{style}{text}{style:#}{:after$}", "", "");
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
    }
    out
}
