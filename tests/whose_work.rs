//! Nothing that a student names or writes changes whose work anything is.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use judge::class::ReadOptions;
use judge::class::files::{ListedFile, Storage};
use judge::class::students::Students;

/// An entry's start for each of two students, with `#` for the upload's number.
const LAYOUTS: &[[&str; 2]] = &[
    ["one_501_90#_", "two_LATE_502_91#_"],
    ["one_LATE_501_90#_", "two_502_91#_"],
    ["anon_Xk3p9_90#_", "LATE_anon_Yk3p9_91#_"],
    ["one501_question_7_90#_", "two502_question_7_91#_"],
    ["Sample One_1_assignsubmission_file_", "Sample Two_2_assignsubmission_file_"],
    ["Sample One_1_assignsubmission_file/", "Sample Two_2_assignsubmission_file_/"],
    ["Lab_one_attempt_2027-01-15-10-00-00_", "Lab_two_attempt_2027-01-15-11-00-00_"],
    ["lab_3_501_attempt_2027-01-15-10-00-00_", "lab_3_502_attempt_2027-01-15-11-00-00_"],
    ["1-88 - Sample One - Jan 15, 2027 905 PM/", "2-88 - Sample Two - Jan 16, 2027 905 PM/"],
    ["1-88 - Sample One- Jan 15, 2027 905 PM - ", "2-88 - Sample Two- Jan 16, 2027 905 PM - "],
];
const PIECES: &[&str] = &[
    "_",
    "x",
    "7",
    " - ",
    "_LATE",
    "two_502_9100_",
    "502_question_1_2_",
    "anon_Yk3p9_1_",
    "_502_text.html",
    "Sample Two_2_assignsubmission_file_",
    "Lab_two_",
    "attempt_2027-01-14-09-00-00",
    "2-88 - Sample Two - Jan 1, 2027 905 AM",
    ".txt",
    ".py",
    ".zip",
];
const CONTENTS: &[&str] = &["", "Name: Two (two)\n", "Name: Two (3_502)\n", "PK\x03\x04"];

/// The download in which the first student uploads `files`, and the second one file.
fn download(layout: [&str; 2], files: &[(String, &str)]) -> Vec<ListedFile> {
    let entry = |path: String, text: &str| ListedFile { path, content: Storage::Memory(text.as_bytes().into()) };
    let mut entries = vec![entry("index.html".into(), ""), entry(layout[1].replace('#', "0") + "b.py", "theirs")];
    for (number, (name, text)) in files.iter().enumerate() {
        entries.push(entry(layout[0].replace('#', &number.to_string()) + name, text));
    }
    for prefix in layout.into_iter().filter(|prefix| prefix.contains("_attempt_")) {
        let username = prefix.split("_attempt_").next().unwrap().rsplit('_').next().unwrap();
        entries.push(entry(format!("{}.txt", prefix.trim_end_matches('_')), &format!("Name: Sample ({username})")));
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries
}

/// For each attempt: its student, all that it says of them, and whether it holds the second student's file alone.
fn credits(entries: &[ListedFile]) -> Vec<String> {
    let options = ReadOptions { extensions: vec!["py".into()], ..ReadOptions::default() };
    let mut credits = Vec::new();
    for (student, attempts) in Students::find("download.zip", entries, &options).by_name {
        for attempt in attempts.values() {
            let origin = attempt.origin.as_ref().map(|it| (it.lms, &it.id, &it.name, it.late, &it.submitted));
            let is_second = matches!(&attempt.files[..], [file] if file.peek() == "theirs");
            credits.push(format!("{student} {origin:?} {is_second}"));
        }
    }
    credits
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(877), ..ProptestConfig::default() })]

    #[test]
    fn uploads_change_no_student_layout_or_lateness(
        files in vec((vec(select(PIECES), 1..5).prop_map(|pieces| pieces.concat()), select(CONTENTS)), 1..9),
    ) {
        for &layout in LAYOUTS {
            let plain = credits(&download(layout, &[("a.py".into(), "")]));
            prop_assert!(plain.len() == 2 && plain.iter().all(|credit| credit.contains("Some((")), "{plain:?}");
            prop_assert_eq!(credits(&download(layout, &files)), plain);
        }
    }
}
