//! What a report format is. Each lies in a file under `formats/`, and is listed in `formats/mod.rs`.

use anyhow::Result;

use super::shown::{ForStudents, Shown};

/// A file that every grading writes to the folder of results.
pub struct StaffFormat {
    pub file: &'static str,
    pub purpose: &'static str,
    pub render: fn(&Shown) -> Result<Vec<u8>>,
}

/// What an option of `grade`, `run` and `report` asks for. Students may see it.
pub struct CiFormat {
    pub option: &'static str,
    pub help: &'static str,
    pub output: CiOutput,
}

pub type PrintLine = fn(&str);

pub enum CiOutput {
    /// The option names a file, which gets this text.
    File(fn(&ForStudents) -> Result<String>),
    /// The option is a flag. The function is given a way to print a line to the job's log.
    Log(fn(&ForStudents, PrintLine) -> Result<()>),
}

/// A variable of the CI job. An empty one is not set.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
