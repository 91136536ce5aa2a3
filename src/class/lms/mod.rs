//! How each LMS names the top entries of its download.
//!
//! A name is the LMS's prefix and then a file name that the student chose. So a prefix is read from the left and
//! ends as early as it can, and one layout is chosen for the whole download.

mod blackboard;
mod brightspace;
mod canvas;
mod dates;
mod moodle;

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;

use super::Options;
use super::files::Entry;
use crate::results::{Lms, Origin};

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
    prefix_length: usize,
}

impl Upload {
    fn new(student: String, origin: Origin, entry: &str, file: &str) -> Self {
        let prefix_length = entry.len() - file.len();
        Self { student, origin, attempt: String::new(), time: None, file: file.into(), prefix_length }
    }

    /// `written` is the time as the entry spells it, which tells attempts apart even if it cannot be read.
    fn at(mut self, written: &str, time: Option<DateTime>) -> Self {
        self.origin.submitted = time.map(|time| time.strftime("%Y-%m-%d %H:%M:%S").to_string());
        self.attempt = self.origin.submitted.clone().unwrap_or_else(|| written.into());
        self.time = time;
        self
    }
}

/// Each top name, with the first entry at or beneath it.
pub type Tops<'a> = BTreeMap<&'a str, &'a Entry>;
pub type Uploads<'a> = BTreeMap<&'a str, Upload>;

/// The top entries that an LMS named, if this is an LMS's download.
pub fn recognise<'a>(tops: &Tops<'a>, options: &Options) -> Option<Uploads<'a>> {
    let each = |read: fn(&str) -> Option<Upload>| -> Uploads<'a> {
        tops.keys().filter_map(|&name| Some((name, read(name)?))).collect()
    };
    let mut layouts = vec![each(moodle::read), blackboard::read(tops), each(brightspace::read), each(canvas::read)];

    // A student has one vote, however many files they uploaded.
    let mut voters = vec![BTreeSet::new(); layouts.len()];
    let mut other_students = 0;
    let attempts = blackboard::entries_in_attempt(tops);
    for (&name, &entry) in tops {
        let is_folder = entry.path != name || entry.is_folder();
        // Canvas makes no folders, and reads `Lab_3_123456_attempt_…` as its own.
        let may_be_canvas = !is_folder && attempts.get(name).is_none_or(|&entries| canvas::may_name(name, entries));
        let readings = layouts.iter().enumerate().filter_map(|(at, uploads)| Some((at, uploads.get(name)?)));
        let readings = readings.filter(|(_, upload)| may_be_canvas || upload.origin.lms != Lms::Canvas);
        match readings.min_by_key(|(_, upload)| upload.prefix_length) {
            Some((at, upload)) => drop(voters[at].insert(&upload.student)),
            None => other_students += usize::from(is_folder || options.may_be_work(entry)),
        }
    }
    let (chosen, votes) = voters.iter().map(BTreeSet::len).enumerate().max_by_key(|&(_, votes)| votes)?;
    (votes > 0 && votes * 2 >= other_students).then(|| layouts.swap_remove(chosen))
}

fn pattern(pattern: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(&format!("(?s)^{pattern}$")).expect("a valid pattern")
}

fn field<'a>(found: &regex_lite::Captures<'a>, name: &str) -> &'a str {
    found.name(name).map_or("", |field| field.as_str())
}

#[cfg(test)]
mod tests;
