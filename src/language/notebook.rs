//! Jupyter notebooks. One becomes a Python file of its code cells, and messages about that file name the cell.

use std::sync::LazyLock;

use anyhow::{Result, anyhow, ensure};
use regex_lite::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use super::paths::{self, extension};
use super::source::{Source, SourceFile, Unclear};
use crate::syntax::{Grammar, ipython};
use crate::text;
use crate::units::ByteSize;

pub const EXTENSION: &str = "ipynb";
/// With its pictures.
const MAX_SIZE: ByteSize = ByteSize::mib(128);

/// The Python file says where its lines came from, so that this survives any renaming.
const FIRST_LINE: &str = "# The code cells of ";
const CELL_LINE: &str = "# judge: code cell ";
const WRITING_LINE: &str = "# judge: this cell writes a source file";

#[derive(Deserialize)]
struct Notebook {
    nbformat: Option<u32>,
    cells: Option<Vec<Cell>>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Option<CellSource>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellSource {
    Whole(String),
    Lines(Vec<String>),
}

pub fn is_notebook(name: &str) -> bool {
    extension(name).eq_ignore_ascii_case(EXTENSION)
}

/// What a file is called once it is converted. Any other file keeps its name.
pub fn converted_name(name: &str) -> String {
    if is_notebook(name) { format!("{}py", &name[..name.len() - EXTENSION.len()]) } else { name.into() }
}

/// Replaces each notebook by its code. One that is damaged, or that differs from the `.py` of its name, stays as it is.
/// The error is an [`Unclear`], if that leaves no code at all.
pub fn convert(files: &mut Vec<SourceFile>) -> Result<()> {
    let names: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
    let is_checkpoint =
        |name: &str| name.contains("-checkpoint.") && names.contains(&name.replace("-checkpoint.", "."));
    let notebooks: Vec<_> = files.extract_if(.., |file| is_notebook(&file.name)).collect();
    let mut damage = None;
    for notebook in notebooks.into_iter().filter(|notebook| !is_checkpoint(&notebook.name)) {
        let name = converted_name(&notebook.name);
        let namesake = files.iter().position(|file| file.name == name);
        match (read(&notebook), namesake) {
            (Ok(code), None) => files.push(SourceFile::new(name, code)),
            (Ok(code), Some(at)) if is_export_of(&files[at].text()?, &code) => files[at] = SourceFile::new(name, code),
            (Ok(_), Some(_)) => files.push(notebook),
            (Err(why), _) => {
                damage.get_or_insert(format!("the notebook {} cannot be read: {why}", notebook.name));
                files.push(notebook);
            }
        }
    }
    let has_code = files.iter().any(|file| Grammar::of_extension(extension(&file.name)).is_some());
    damage.filter(|_| !has_code).map_or(Ok(()), |why| Err(Unclear(why).into()))
}

/// What has to be guessed, if [`convert`] has left out a notebook or code in one.
pub fn doubt(files: &[SourceFile]) -> Option<String> {
    if Notebooks::among(files).0.iter().any(|(_, code)| code.contains(WRITING_LINE)) {
        return Some("the code under `%%writefile` in its notebook was left out".into());
    }
    let SourceFile { name, .. } = files.iter().find(|file| is_notebook(&file.name))?;
    let script = converted_name(name);
    Some(match files.iter().any(|file| file.name == script) {
        true => format!("{script} was judged, and not {name}, whose code is not the same"),
        false => format!("{name} was left out, since it is damaged or not in Python"),
    })
}

fn read(file: &SourceFile) -> Result<String> {
    ensure!(file.data.size()? <= MAX_SIZE.0, "it is larger than the limit of {MAX_SIZE}");
    code(&file.name, &file.text()?)
}

/// The Python file for a notebook's text.
pub fn code(name: &str, json: &str) -> Result<String> {
    let damaged = |error: serde_json::Error| anyhow!("it is damaged, or no notebook (at its line {})", error.line());
    let Notebook { nbformat, cells, metadata } = serde_json::from_str(json).map_err(damaged)?;
    ensure!(nbformat.is_none_or(|format| format >= 4), "its format is older than 4; open it in Jupyter and save it");
    let cells = cells.ok_or(anyhow!("it has no list of cells"))?;
    let language = metadata["kernelspec"]["language"].as_str().or(metadata["language_info"]["name"].as_str());
    ensure!(language.is_none_or(|it| it.to_lowercase().contains("python")), "it is not in Python");

    let mut lines = Vec::new();
    let mut prelude = Vec::new();
    for (at, cell) in cells.into_iter().filter(|cell| cell.cell_type == "code").enumerate() {
        let source = match cell.source {
            Some(CellSource::Whole(text)) => text,
            Some(CellSource::Lines(lines)) => lines.concat(),
            None => String::new(),
        };
        lines.push(format!("{CELL_LINE}{}", at + 1));
        let magic = source.trim_start().lines().next().unwrap_or_default();
        if magic.starts_with("%%writefile") && Grammar::of_extension(extension(magic.trim_end())).is_some() {
            lines.push(WRITING_LINE.into());
        }
        for mut line in ipython::plain_python(&source) {
            // Any cell may have this, but only the start of a file.
            if line.starts_with("from __future__ import ") && !line.contains(['(', '#', '\\']) {
                prelude.push(std::mem::take(&mut line));
            }
            lines.push(line);
        }
    }
    // Not an assignment, since a course's tests may refuse code outside functions.
    if lines.iter().any(|line| line.contains("display(")) {
        lines.insert(0, "def display(*values): print(*values)".into());
    }
    let name = paths::file_name(name).replace(char::is_control, "_");
    Ok(format!("{FIRST_LINE}{name}\n{}\n{}\n", prelude.join("; "), lines.join("\n")))
}

/// Whether a script has the statements of a notebook's code, as Jupyter, Colab and VS Code export them.
fn is_export_of(script: &str, code: &str) -> bool {
    let statements = |text: &str| {
        let python = ipython::plain_python(text).join("\n");
        let syntax = Grammar::Python.parse(&python);
        // Colab saves text cells as strings.
        let is_text = |token: &str| token.starts_with("\"\"\"");
        syntax.code_tokens().iter().filter(|it| !is_text(it.text)).map(|it| it.text.to_string()).collect::<Vec<_>>()
    };
    let cells = code.find(CELL_LINE).map_or("", |at| &code[at..]);
    let own = statements(cells);
    !own.is_empty() && own == statements(script)
}

/// The name of the notebook that a Python file was made from.
fn origin(code: &str) -> Option<&str> {
    code.lines().next()?.strip_prefix(FIRST_LINE).filter(|name| is_notebook(name))
}

/// A line of any file, as its author would look for it: `line 4 of a.py`, or `line 2 of code cell 3 of a.ipynb`.
pub fn place(name: &str, code: &str, line: usize) -> String {
    let place = in_notebook(code, line).unwrap_or_else(|| format!("line {line} of {name}"));
    text::printable(place.as_bytes())
}

fn in_notebook(code: &str, line: usize) -> Option<String> {
    let notebook = origin(code)?;
    let cells = code.lines().take(line).enumerate().filter_map(|(at, text)| Some((at, text.strip_prefix(CELL_LINE)?)));
    let (at, cell) = cells.last()?;
    Some(format!("line {} of code cell {cell} of {notebook}", (line - at - 1).max(1)))
}

/// The files of a source that were notebooks.
pub struct Notebooks(Vec<(String, String)>);

impl Notebooks {
    pub fn of(source: &Source) -> Self {
        Self::among(&source.files)
    }

    fn among(files: &[SourceFile]) -> Self {
        let is_converted =
            |file: &&SourceFile| file.data.head(FIRST_LINE.len()).is_ok_and(|it| it == FIRST_LINE.as_bytes());
        let converted = files.iter().filter(|file| file.name.ends_with(".py")).filter(is_converted);
        Self(converted.filter_map(|file| Some((file.name.clone(), file.text().ok()?))).collect())
    }

    /// The name under which a file was handed in.
    pub fn original_name(&self, name: &str) -> String {
        let notebook = self.code(name).and_then(origin);
        notebook.map_or(name.into(), |notebook| paths::join(paths::folder(name), notebook))
    }

    /// Python's or a test framework's messages, with the cell in place of each line of a converted file.
    pub fn explain(&self, message: &str) -> String {
        static PLACE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"File "([^"\n]+)", line (\d+)|([^\s"]+\.py):(\d+)"#).expect("a valid pattern")
        });
        let in_cell = |found: &Captures| {
            let (name, line) = (found.get(1).or(found.get(3))?, found.get(2).or(found.get(4))?);
            let place = in_notebook(self.code(name.as_str())?, line.as_str().parse().ok()?)?;
            Some(format!("At {}", text::printable(place.as_bytes())))
        };
        PLACE.replace_all(message, |found: &Captures| in_cell(found).unwrap_or_else(|| found[0].into())).into_owned()
    }

    pub fn has_several_cells(&self) -> bool {
        self.0.iter().any(|(_, code)| code.matches(CELL_LINE).count() > 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn code(&self, path: &str) -> Option<&str> {
        let is_it = |name: &str| path.strip_suffix(name).is_some_and(|it| it.is_empty() || it.ends_with('/'));
        self.0.iter().find(|(name, _)| is_it(name)).map(|(_, code)| code.as_str())
    }
}
