//! Canvas: `studentone_LATE_501_9001_Main.java` has a name, a user id, an upload's id and the file.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::upload::{Upload, field, pattern};
use crate::results::{Lms, Origin};

/// Of two forms whose prefixes are equally long, the first counts.
static FORMS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"(?<name>.*?)(?<id>\d+)_question_\d+_(?<upload>\d+)_(?<file>.*)",
        r"(?<late>LATE_)?(?<id>anon_[A-Za-z0-9]+)_(?<upload>\d+)_(?<file>.*)",
        r"(?<late>LATE_)?(?<id>anon_[A-Za-z0-9]+)_(?<file>(?:text|link)\.html)",
        r"(?<name>.*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<upload>\d+)_(?<file>.*)",
        r"(?<name>.*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<file>(?:text|link)\.html)",
    ]
    .map(pattern)
});

pub fn read(entry: &str) -> Option<Upload> {
    let readings = FORMS.iter().filter(|_| entry.contains('_')).filter_map(|form| form.captures(entry));
    let found = readings.min_by_key(|found| entry.len() - field(found, "file").len())?;
    let [name, id, upload, file, late] = ["name", "id", "upload", "file", "late"].map(|name| field(&found, name));
    let student = if name.is_empty() { id.into() } else { format!("{name}_{id}") };
    let file_starts_with_number = file.split_once('_').is_some_and(|(first, _)| first.parse::<u64>().is_ok());
    let origin = Origin {
        late: !late.is_empty(),
        feedback_prefix: (!upload.is_empty()).then(|| format!("{student}_{upload}_")),
        feedback_name: (!upload.is_empty()).then(|| file.into()),
        other_id: (file_starts_with_number && late.is_empty()).then(|| upload.into()),
        ..Origin::new(Lms::Canvas, id, name)
    };
    Some(Upload::new(student, origin, entry, file))
}

/// Whether Canvas can have named an entry that starts like `entries` in all, itself included.
/// Each upload has an id of its own, and a student's name has neither spaces nor capitals.
pub fn may_name(entry: &str, entries: usize) -> bool {
    let is_foreign = |c: char| c.is_whitespace() || c.is_uppercase();
    entries == 1 && read(entry).is_some_and(|upload| !upload.origin.name.contains(is_foreign))
}
