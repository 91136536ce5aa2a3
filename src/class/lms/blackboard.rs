//! Blackboard: `Lab 3_student1_attempt_2027-01-15-23-58-07`, then `_` and the file's name, or `.txt` for the receipt.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::DateTime;
use regex_lite::Regex;

use super::upload::{TopEntries, Upload, Uploads, field, pattern};
use crate::class::names::common_prefix;
use crate::results::{Lms, Origin};

static FORM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<head>.+?_.+?)_[^_]+_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.*)|\.txt)"));

struct EntryName<'a> {
    entry: &'a str,
    /// The assignment's title, `_`, and the username.
    head: &'a str,
    time: &'a str,
    /// `None` for a receipt.
    file: Option<&'a str>,
}

impl<'a> EntryName<'a> {
    fn read(entry: &'a str) -> Option<Self> {
        let found = (entry.matches('-').count() >= 5).then(|| FORM.captures(entry))??;
        let file = found.name("file").map(|file| file.as_str());
        Some(Self { entry, head: field(&found, "head"), time: field(&found, "time"), file })
    }

    fn attempt(&self) -> (&'a str, &'a str) {
        (self.head, self.time)
    }
}

fn names<'a>(tops: &TopEntries<'a>) -> Vec<EntryName<'a>> {
    tops.keys().filter_map(|&entry| EntryName::read(entry)).collect()
}

/// For each entry that Blackboard may have named, how many entries its attempt has.
pub fn entries_in_attempt<'a>(tops: &TopEntries<'a>) -> HashMap<&'a str, usize> {
    let names = names(tops);
    let counts = names.iter().counts_by(EntryName::attempt);
    names.iter().map(|name| (name.entry, counts[&name.attempt()])).collect()
}

pub fn read<'a>(tops: &TopEntries<'a>) -> Uploads<'a> {
    let names = names(tops);
    let receipts = names.iter().filter(|name| name.file.is_none());
    let receipts: BTreeMap<_, _> = receipts.map(|name| (name.attempt(), Receipt(tops[name.entry].peek()))).collect();
    // Titles and usernames may both hold `_`, so learn the title from a receipt or from what all names share.
    let title = (receipts.iter().find_map(|((head, _), receipt)| head.strip_suffix(receipt.student(head)?.1)))
        .unwrap_or_else(|| common_prefix(names.iter().map(|name| name.head), '_'));

    let upload = |name: &EntryName| {
        let receipt = receipts.get(&name.attempt());
        let (full_name, username) = receipt.and_then(|receipt| receipt.student(name.head)).unzip();
        let username = username.or(name.head.strip_prefix(title)).unwrap_or(name.head);
        let origin = Origin::new(Lms::Blackboard, username, full_name.unwrap_or_default());
        let mut upload = Upload::new(username.into(), origin, name.entry, name.file.unwrap_or_default());
        if let Some(original) = name.file.and(receipt).and_then(|receipt| receipt.original_name(name.entry)) {
            upload.file = original.into();
        }
        upload.at(name.time, DateTime::strptime("%Y-%m-%d-%H-%M-%S", name.time).ok())
    };
    names.iter().map(|name| (name.entry, upload(name))).collect()
}

/// The labels follow the user's language, so only the layout is read.
struct Receipt(String);

impl Receipt {
    /// The name and the username in `Name: Student One (student1)`, if `head` ends in that username.
    fn student(&self, head: &str) -> Option<(&str, &str)> {
        let (name, username) = self.0.lines().next()?.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
        head.strip_suffix(username)?.ends_with('_').then_some((name.trim(), username))
    }

    fn original_name(&self, entry: &str) -> Option<&str> {
        let values: Vec<_> = self.0.lines().map(|line| line.split_once(':').map_or("", |it| it.1.trim())).collect();
        let original = values.windows(2).rfind(|pair| pair[1] == entry)?[0];
        Some(original).filter(|name| !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\']))
    }
}
