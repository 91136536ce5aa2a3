//! How each LMS names the top entries of its download.
//!
//! A name is the LMS's prefix and then a file name that the student chose. So a prefix is read from the left and
//! ends as early as it can, and one layout is chosen for the whole download.

mod blackboard;
mod brightspace;
mod canvas;
mod moodle;
mod upload;

use std::collections::BTreeSet;

use super::options::ReadOptions;
use crate::results::Lms;
pub use upload::{TopEntries, Upload, Uploads};

/// The top entries that an LMS named, if this is an LMS's download.
pub fn recognise<'a>(tops: &TopEntries<'a>, options: &ReadOptions) -> Option<Uploads<'a>> {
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
