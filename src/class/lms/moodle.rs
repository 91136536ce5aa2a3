//! Moodle: `Student One_123_assignsubmission_file`, as a folder or before the file's name.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::upload::{Upload, field, pattern};
use crate::results::{Lms, Origin};

static FORM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<head>(?<name>.+?)(?:_(?<id>\d+))?)_+assignsubmission_[a-z]+(?:_(?<file>.*))?"));

pub fn read(entry: &str) -> Option<Upload> {
    let found = entry.contains("_assignsubmission_").then(|| FORM.captures(entry))??;
    let [head, name, id, file] = ["head", "name", "id", "file"].map(|name| field(&found, name));
    // Moodle up to 4.0 needs the last `_`, and later ones allow it.
    let feedback_prefix = Some(format!("{head}_assignsubmission_file_/"));
    let origin = Origin { feedback_prefix, ..Origin::new(Lms::Moodle, id, name) };
    Some(Upload::new(head.into(), origin, entry, file))
}
