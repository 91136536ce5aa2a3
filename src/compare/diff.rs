//! A short diff around the first difference, however long the files or their lines are.

use std::time::{Duration, Instant};

use anyhow::Result;
use similar::Algorithm;

use super::tokens::{is_space, words};
use crate::data::Data;
use crate::test::Compare;
use crate::text;

/// How far is read on each side of the difference.
const REACH: u64 = 32 << 10;
const LINES_BEFORE: usize = 2;
const LINES_FROM: usize = 4;
const WIDTH: usize = 72;

pub fn around(how: &Compare, answer: (&Data, u64), output: (&Data, u64)) -> Result<String> {
    let (answer, output) = (Window::read(answer)?, Window::read(output)?);
    let keys = |window: &Window| window.lines.iter().map(|line| key(how, line)).collect::<Vec<_>>();
    let (old, new) = (keys(&answer), keys(&output));
    let deadline = Instant::now() + Duration::from_secs(1);
    let mut diff = String::new();
    let operations = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    for change in operations.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
        diff += &match (change.old_index(), change.new_index()) {
            (Some(at), None) => format!("-{}\n", answer.show(at, how)),
            (None, Some(at)) => format!("+{}\n", output.show(at, how)),
            (_, at) => format!(" {}\n", output.show(at.unwrap_or_default(), how)),
        };
    }
    Ok(diff)
}

/// Lines with equal keys differ in nothing that counts.
fn key(how: &Compare, line: &[u8]) -> Vec<u8> {
    let Compare::Tokens(rules) = how else { return line.into() };
    let line = if rules.ignore_case { line.to_ascii_lowercase() } else { line.into() };
    match rules {
        _ if rules.forgives_line_ends => line.trim_ascii_end().into(),
        _ if rules.spaces_count => line,
        _ => words(&line).join(&b' '),
    }
}

struct Window {
    /// With their line feeds.
    lines: Vec<Vec<u8>>,
    /// The line and column of the difference.
    focus: (usize, usize),
}

impl Window {
    fn read((data, offset): (&Data, u64)) -> Result<Self> {
        let start = offset.saturating_sub(REACH);
        let bytes = data.read_at(start, 2 * REACH)?;
        let before = &bytes[..bytes.len().min((offset - start) as usize)];
        let line_starts: Vec<_> = memchr::memrchr_iter(b'\n', before).take(LINES_BEFORE + 1).map(|at| at + 1).collect();
        let column = before.len() - line_starts.first().unwrap_or(&0);
        // The first line read is whole only if the file starts there.
        let (from, above) = match line_starts.len() {
            count if count > LINES_BEFORE || count > 0 && start > 0 => (line_starts[count - 1], count - 1),
            count => (0, count),
        };
        let lines = bytes[from..].split_inclusive(|&byte| byte == b'\n').take(above + LINES_FROM).map(Vec::from);
        Ok(Self { lines: lines.collect(), focus: (above, column) })
    }

    fn show(&self, at: usize, how: &Compare) -> String {
        let whole = &self.lines[at];
        let line = whole.strip_suffix(b"\n").unwrap_or(whole);
        let mut from = 0;
        if at == self.focus.0 && self.focus.1 > WIDTH / 2 {
            from = self.focus.1 - WIDTH / 3;
            from += line[from..self.focus.1].iter().position(|&byte| is_space(byte)).unwrap_or(0);
        }
        let shown = text::excerpt(&line[from..], 1, WIDTH).replace('\t', "→");
        let trimmed = shown.trim_end_matches(' ');
        let trailing_spaces = "·".repeat(shown.len() - trimmed.len());
        let ends_count = how.spaces_count() && !how.as_tokens().forgives_line_ends;
        let is_unended = ends_count && line.len() == whole.len() && line.len() - from <= WIDTH;
        let cut = if from > 0 { "…" } else { "" };
        format!("{cut}{trimmed}{trailing_spaces}{}", if is_unended { " (no line feed)" } else { "" })
    }
}
