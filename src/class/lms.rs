//! How each LMS names the top entries of its download.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::files::Entry;
use super::names::common_prefix;
use crate::results::{Lms, Origin};

macro_rules! pattern {
    ($name:ident, $pattern:literal) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new(concat!("(?s)^", $pattern, "$")).unwrap());
    };
}

pattern!(MOODLE, r"(?<head>(?<name>.+?)(?:_(?<id>\d+))?)_+assignsubmission_[a-z]+(?:_(?<file>.*))?");
pattern!(BLACKBOARD, r"(?<head>.+_.+?)_[^_]+_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)");
pattern!(BRIGHTSPACE, r"(?<folder>(?<id>\d+)-\d+ - (?<name>.+?) - (?<time>.*?\d{4}.*?))(?: ?- (?<file>.+))?");
pattern!(CANVAS_QUIZ, r"(?<name>.*?)(?<id>\d+)_question_\d+_(?<upload>\d+)_(?<file>.+)");
pattern!(CANVAS_ANONYMOUS, r"(?<late>LATE_)?(?<id>anon_[A-Za-z0-9]+)_(?:(?<upload>\d+)_)?(?<file>.+)");
pattern!(CANVAS, r"(?<name>.*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<upload>\d+)_(?<file>.+)");
pattern!(CANVAS_TEXT, r"(?<name>.*?)(?<late>_LATE|_late)?_(?<id>\d+)_(?<file>(?:text|link)\.html)");
pattern!(
    BRIGHTSPACE_TIME,
    r"(?i)(?:(?<d1>\d\d?) )?(?<month>[a-z]{3})[a-z.]*(?: (?<d2>\d\d?))?,? (?<year>\d{4}),? (?<h>\d\d?)[:_.]?(?<m>\d\d)[^a-z0-9]*(?<half>[ap])?.*"
);

/// What the name of a top entry says.
pub struct Upload {
    pub student: String,
    pub origin: Origin,
    /// Equal for the files of one attempt.
    pub attempt: String,
    /// The file's own name; empty for a folder of files, and for a receipt.
    pub file: String,
}

/// The top entries that an LMS named, if most of them are one LMS's.
pub fn recognise<'a>(tops: &BTreeMap<&'a str, &Entry>) -> Option<BTreeMap<&'a str, Upload>> {
    let each = |read: fn(&str) -> Option<Upload>| -> BTreeMap<_, _> {
        tops.keys().filter_map(|&name| Some((name, read(name)?))).collect()
    };
    let is_most = |uploads: &BTreeMap<_, _>| !uploads.is_empty() && uploads.len() * 3 >= tops.len();
    // Canvas makes no folders, and plain students' folders can have numbers in their names.
    let has_files = || tops.iter().any(|(name, entry)| entry.path == *name && !entry.is_folder());
    (Some(each(moodle)).filter(is_most))
        .or_else(|| Some(blackboard(tops)).filter(is_most))
        .or_else(|| Some(each(brightspace)).filter(is_most))
        .or_else(|| has_files().then(|| each(canvas)).filter(is_most))
}

fn field<'a>(found: &regex_lite::Captures<'a>, name: &str) -> &'a str {
    found.name(name).map_or("", |field| field.as_str())
}

fn canvas(entry: &str) -> Option<Upload> {
    let quiz = entry.contains("_question_").then_some(&CANVAS_QUIZ);
    let anonymous = entry.contains("anon_").then_some(&CANVAS_ANONYMOUS);
    let found = quiz.into_iter().chain(anonymous).chain([&CANVAS, &CANVAS_TEXT]).find_map(|it| it.captures(entry))?;
    let [name, id, upload, file, late] = ["name", "id", "upload", "file", "late"].map(|name| field(&found, name));
    let student = if name.is_empty() { id.into() } else { format!("{name}_{id}") };
    let file_starts_with_number = file.split_once('_').is_some_and(|(first, _)| first.parse::<u64>().is_ok());
    let origin = Origin {
        late: !late.is_empty(),
        feedback_prefix: (!upload.is_empty()).then(|| format!("{student}_{upload}_")),
        other_id: (file_starts_with_number && late.is_empty()).then(|| upload.into()),
        ..Origin::new(Lms::Canvas, id, name)
    };
    Some(Upload { student, origin, attempt: String::new(), file: file.into() })
}

fn moodle(entry: &str) -> Option<Upload> {
    let found = entry.contains("_assignsubmission_").then(|| MOODLE.captures(entry))??;
    let [head, name, id, file] = ["head", "name", "id", "file"].map(|name| field(&found, name));
    let feedback_prefix = Some(format!("{head}_assignsubmission_file/"));
    let origin = Origin { feedback_prefix, ..Origin::new(Lms::Moodle, id, name) };
    Some(Upload { student: head.into(), origin, attempt: String::new(), file: file.into() })
}

fn brightspace(entry: &str) -> Option<Upload> {
    let found = entry.contains(" - ").then(|| BRIGHTSPACE.captures(entry))??;
    let [folder, id, name, time, file] = ["folder", "id", "name", "time", "file"].map(|name| field(&found, name));
    let (submitted, feedback_prefix) = (brightspace_time(time), Some(format!("{folder}/")));
    let attempt = submitted.clone().unwrap_or_else(|| time.into());
    let origin = Origin { submitted, feedback_prefix, ..Origin::new(Lms::Brightspace, id, name) };
    Some(Upload { student: format!("{name}_{id}"), origin, attempt, file: file.into() })
}

fn brightspace_time(time: &str) -> Option<String> {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let found = BRIGHTSPACE_TIME.captures(time)?;
    let number = |name| field(&found, name).parse::<u32>().ok();
    let month = MONTHS.iter().position(|month| month.eq_ignore_ascii_case(field(&found, "month")))? + 1;
    let hour = match field(&found, "half") {
        "" => number("h")?,
        half => number("h")? % 12 + if half.eq_ignore_ascii_case("p") { 12 } else { 0 },
    };
    let (year, day, minute) = (number("year")?, number("d1").or(number("d2"))?, number("m")?);
    Some(format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:00"))
}

fn blackboard<'a>(tops: &BTreeMap<&'a str, &Entry>) -> BTreeMap<&'a str, Upload> {
    let dated = tops.keys().filter(|name| name.matches('-').count() >= 5);
    let found: Vec<_> = dated.filter_map(|&name| Some((name, BLACKBOARD.captures(name)?))).collect();
    let receipts: BTreeMap<_, _> = (found.iter().filter(|(_, found)| field(found, "file").is_empty()))
        .map(|(name, found)| ((field(found, "head"), field(found, "time")), Receipt(tops[name].peek())))
        .collect();
    // Titles and usernames may both hold `_`, so learn the title from a receipt or from what all names share.
    let heads: BTreeSet<_> = found.iter().map(|(_, found)| field(found, "head")).collect();
    let title = (receipts.iter().find_map(|((head, _), receipt)| head.strip_suffix(receipt.student()?.1)))
        .unwrap_or_else(|| common_prefix(heads.iter().copied(), '_'));

    let upload = |entry: &str, found: &regex_lite::Captures| {
        let [head, time, file] = ["head", "time", "file"].map(|name| field(found, name));
        let receipt = receipts.get(&(head, time));
        let (name, username) = receipt.and_then(Receipt::student).unzip();
        let username = username.or(head.strip_prefix(title)).unwrap_or(head);
        let attempt = format!("{} {}", &time[..10], time[11..].replace('-', ":"));
        let origin = Origin::new(Lms::Blackboard, username, name.unwrap_or_default());
        let origin = Origin { submitted: Some(attempt.clone()), ..origin };
        let file = receipt.and_then(|receipt| receipt.original_name(entry)).unwrap_or(file).into();
        Upload { student: username.into(), origin, attempt, file }
    };
    found.iter().map(|(entry, found)| (*entry, upload(entry, found))).collect()
}

/// The labels follow the user's language, so only the layout is read.
struct Receipt(String);

impl Receipt {
    /// The name and the username in `Name: Student One (student1)`.
    fn student(&self) -> Option<(&str, &str)> {
        let (name, username) = self.0.lines().next()?.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
        Some((name.trim(), username))
    }

    fn original_name(&self, entry: &str) -> Option<&str> {
        let values: Vec<_> = self.0.lines().map(|line| line.split_once(':').map_or("", |it| it.1.trim())).collect();
        let original = values.windows(2).rfind(|pair| pair[1] == entry)?[0];
        Some(original).filter(|name| !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\']))
    }
}
