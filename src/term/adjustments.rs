//! Reading `adjustments.csv`. It is the teacher's, and is never written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::ByteRecord;
use itertools::Itertools;
use jiff::civil::{DateTime, Time};

use crate::class::sheet::{Sheet, cell};
use crate::dates;
use crate::store::listing::{self, has_extension};
use crate::text::{self, fold};

pub const FILE: &str = "adjustments.csv";

/// Each column's headings, folded. Other columns, such as private notes, are not read.
const HEADINGS: [&[&str]; 6] = [
    &["student", "students"],
    &["problem", "problems", "assignment"],
    &["group", "groups"],
    &["points", "point", "score", "marks", "mark", "grade"],
    &["due", "duedate", "deadline", "extension"],
    &["comment", "comments", "feedback"],
];

#[derive(Default)]
pub struct Adjustments {
    pub(super) path: PathBuf,
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    pub line: u64,
    pub student: String,
    pub problem: String,
    pub group: String,
    pub points: Option<TypedPoints>,
    pub due: Option<DateTime>,
    pub comment: String,
    /// Its cells under other headings.
    pub unread: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TypedPoints {
    Plain(f64),
    Percent(f64),
    OutOf(f64, f64),
}

impl Adjustments {
    /// Those in a course's folder, whatever the letter case of the file's name.
    pub fn of_course(root: &Path) -> Result<Self> {
        let is_named = |path: &PathBuf| listing::file_name(path).to_lowercase().starts_with("adjustments.");
        let files = listing::list(root)?.into_iter().filter(is_named).collect_vec();
        let is_workbook = |path: &&PathBuf| ["xlsx", "xls", "ods", "numbers"].iter().any(|it| has_extension(path, it));
        match (
            files.iter().find(|path| listing::file_name(path).eq_ignore_ascii_case(FILE)),
            files.iter().find(is_workbook),
        ) {
            (Some(path), _) => Self::read(path),
            (_, Some(path)) => bail!("{} would not be read; save it as {FILE}", path.display()),
            _ => Ok(Self::default()),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let mut adjustments = Self { path: path.into(), rows: Vec::new() };
        if Sheet::is_blank(path)? {
            return Ok(adjustments);
        }
        let cannot = || format!("cannot use {}", path.display());
        let is_heading = |heading: &str| HEADINGS[0].contains(&&*fold(heading));
        let sheet = Sheet::read(path, "the columns student,problem,group,points,due,comment", is_heading);
        let sheet = sheet.with_context(cannot)?;
        let columns = columns(&sheet).with_context(cannot)?;
        for record in &sheet.rows {
            let line = record.position().map_or(0, |position| position.line());
            let row = Row::read(record, line, &sheet, columns).map_err(|why| adjustments.fault(line, &why))?;
            adjustments.rows.push(row);
        }
        // A row of the blank sheet that is not yet filled in says nothing.
        adjustments.rows.retain(|row| row.points.is_some() || row.due.is_some() || !row.comment.is_empty());
        Ok(adjustments)
    }

    /// Fails if the blank sheet at `path` was filled in where it lies, since it is about to be replaced.
    pub fn ensure_has_rows_of(&self, path: &Path) -> Result<()> {
        let key = |row: &Row| (fold(&row.student), fold(&row.group));
        let known: HashSet<_> = self.rows.iter().map(key).collect();
        let is_copied = Self::read(path).unwrap_or_default().rows.iter().all(|row| known.contains(&key(row)));
        ensure!(
            is_copied,
            "{} has your points, but is never read; move its rows to the course's {FILE}",
            path.display()
        );
        Ok(())
    }

    pub fn has_file(&self) -> bool {
        self.path != *""
    }

    pub(super) fn fault(&self, line: u64, why: &str) -> anyhow::Error {
        anyhow!("{}, line {line}: {why}", self.path.display())
    }
}

fn columns(sheet: &Sheet) -> Result<[Option<usize>; 6]> {
    let mut columns = [None; 6];
    for (at, heading) in sheet.headings.iter().enumerate() {
        if let Some(known) = HEADINGS.iter().position(|names| names.contains(&&*fold(heading))) {
            ensure!(columns[known].replace(at).is_none(), "it has two columns for `{}`", HEADINGS[known][0]);
        }
    }
    let lacking = || HEADINGS.iter().zip(columns).filter(|(_, at)| at.is_none()).map(|(names, _)| names[0]);
    for (_, heading) in sheet.headings.iter().enumerate().filter(|(at, _)| !columns.contains(&Some(*at))) {
        let suggestion = text::suggestion(heading, lacking());
        ensure!(suggestion.is_empty(), "it has a column `{heading}`{suggestion}");
    }
    ensure!(columns[3..].iter().any(Option::is_some), "it has no column `points`, `due` or `comment`");
    Ok(columns)
}

impl Row {
    fn read(record: &ByteRecord, line: u64, sheet: &Sheet, columns: [Option<usize>; 6]) -> Result<Self, String> {
        let [student, problem, group, points, due, mut comment] =
            columns.map(|at| at.map(|at| cell(record, at)).unwrap_or_default());
        let (width, delimiter) = (sheet.headings.len(), char::from(sheet.delimiter));
        let cells = (0..record.len()).map(|at| cell(record, at)).collect_vec();
        // Prose has a space after its commas.
        let is_row =
            |line: &str| line.split(delimiter).skip(1).filter(|it| !it.starts_with(' ')).count() >= width.min(4) - 1;
        if cells.iter().any(|cell| cell.lines().skip(1).any(is_row)) {
            return Err("a quote is not closed, so the next rows would become part of this one".into());
        }
        if (width..record.len()).any(|at| !cell(record, at).is_empty()) {
            let may_be_decimals = columns[3] == Some(width - 2) && comment.parse::<u8>().is_ok();
            if columns[5] != Some(width - 1) || may_be_decimals {
                return Err("it has more cells than the header; put a text or a number with commas in quotes".into());
            }
            // A comment that was typed without quotes.
            let mut parts = record.iter().skip(width - 1).map(String::from_utf8_lossy);
            comment = parts.join(&delimiter.to_string()).trim().into();
        }
        let points = (!points.is_empty()).then(|| TypedPoints::read(&points)).transpose()?;
        let due = (!due.is_empty()).then(|| read_extension(&due)).transpose()?;
        let unread =
            cells.into_iter().enumerate().filter(|(at, _)| !columns.contains(&Some(*at))).map(|it| it.1).collect();
        Ok(Self { line, student, problem, group, points, due, comment, unread })
    }
}

fn read_extension(text: &str) -> Result<DateTime, String> {
    // A spreadsheet may write a whole day in this way.
    match dates::read_due(text)? {
        due if due.time() == Time::constant(0, 0, 59, 0) => {
            Err(format!("`{text}` may mean the start or the end of that day; write 23:59 of the last day"))
        }
        due => Ok(due),
    }
}

impl TypedPoints {
    fn read(text: &str) -> Result<Self, String> {
        let number = |text: &str| {
            let is_plain = text.trim().chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
            // `1,000` is a thousand to some, and one to others.
            let is_certain = text.trim().rsplit_once(',').is_none_or(|(_, fraction)| fraction.len() != 3);
            text.trim().replace(',', ".").parse().ok().filter(|it: &f64| is_plain && is_certain && *it <= 1e9)
        };
        let points = match (text.strip_suffix('%'), text.split_once('/')) {
            (Some(percent), _) => number(percent).map(Self::Percent),
            (_, Some((points, most))) => {
                number(points).zip(number(most)).map(|(points, most)| Self::OutOf(points, most))
            }
            _ => number(text).map(Self::Plain),
        };
        points.ok_or_else(|| match text.starts_with(['+', '-']) {
            true => format!("`{text}` looks like a change; write the points that the student is to have"),
            false => format!("`{text}` is not a number of points, like 8, 7.5 or 80%"),
        })
    }

    /// For a group or a problem that is worth `max`.
    pub fn of(self, max: f64) -> Result<f64, String> {
        match self {
            Self::Percent(percent) => Ok(max * percent / 100.0),
            Self::OutOf(_, most) if most != max => Err(format!("the points possible are {max}, not {most}")),
            Self::Plain(points) | Self::OutOf(points, _) => Ok(points),
        }
    }
}
