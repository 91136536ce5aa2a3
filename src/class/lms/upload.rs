//! What every LMS's names are read into.

use std::collections::BTreeMap;

use jiff::civil::DateTime;

use crate::class::files::ListedFile;
use crate::results::Origin;

/// What the name of a top entry says.
pub struct Upload {
    pub student: String,
    pub origin: Origin,
    /// Equal for the files of one attempt.
    pub attempt: String,
    pub time: Option<DateTime>,
    /// The file's own name; empty for a folder of files, and for a receipt.
    pub file: String,
    /// How much of the entry's name the LMS wrote.
    pub(super) prefix_length: usize,
}

impl Upload {
    pub(super) fn new(student: String, origin: Origin, entry: &str, file: &str) -> Self {
        let prefix_length = entry.len() - file.len();
        Self { student, origin, attempt: String::new(), time: None, file: file.into(), prefix_length }
    }

    /// `written` is the time as the entry spells it, which tells attempts apart even if it cannot be read.
    pub(super) fn at(mut self, written: &str, time: Option<DateTime>) -> Self {
        self.origin.submitted = time.map(|time| time.strftime("%Y-%m-%d %H:%M:%S").to_string());
        self.attempt = self.origin.submitted.clone().unwrap_or_else(|| written.into());
        self.time = time;
        self
    }
}

/// Each top name, with the first entry at or beneath it.
pub type TopEntries<'a> = BTreeMap<&'a str, &'a ListedFile>;
pub type Uploads<'a> = BTreeMap<&'a str, Upload>;

pub fn pattern(pattern: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(&format!("(?s)^{pattern}$")).expect("a valid pattern")
}

pub fn field<'a>(found: &regex_lite::Captures<'a>, name: &str) -> &'a str {
    found.name(name).map_or("", |field| field.as_str())
}
