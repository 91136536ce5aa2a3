//! Brightspace: `4711-8802 - Student One - Jan 15, 2027 905 PM`, as a folder or before ` - ` and the file's name.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::upload::{Upload, field, pattern};
use crate::dates;
use crate::results::{Lms, Origin};

/// A `-` with a space after it parts the fields, and the date is the first of them that has a year.
static FORM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?<id>\d+)-\d+ - (?<name>.+?) ?- (?<time>(?:[^-]|-[^ ])*?\d{4}.*?)(?: ?- (?<file>.*))?")
});

pub fn read(entry: &str) -> Option<Upload> {
    let found = entry.contains(" - ").then(|| FORM.captures(entry))??;
    let [id, name, time, file] = ["id", "name", "time", "file"].map(|name| field(&found, name));
    // Feedback goes back in the layout that the work came in.
    let feedback_prefix = match found.name("file") {
        Some(file) => entry[..file.start()].into(),
        None => format!("{entry}/"),
    };
    let origin = Origin { feedback_prefix: Some(feedback_prefix), ..Origin::new(Lms::Brightspace, id, name) };
    Some(Upload::new(format!("{name}_{id}"), origin, entry, file).at(time, dates::read(time)))
}
