//! Which of a student's files are judged, from files in memory and without a sandbox.

use judge::class::files::{ListedFile, Storage};
use judge::class::pick::AttemptFiles;
use judge::class::students::StudentAttempt;
use judge::class::{ReadOptions, Submission, Work, attempts};
use walkdir::WalkDir;

const PROGRAM: &str = "print(input())\n";
const USES_HELPER: &str = "import helper\nprint(helper.add(1, 2))\n";
const HELPER: &str = "def add(a, b):\n    return a + b\n";

type Texts<'a> = &'a [(&'a str, &'a str)];

fn in_memory(files: Texts) -> Vec<ListedFile> {
    let file = |&(path, text): &(&str, &str)| ListedFile {
        path: path.into(),
        content: Storage::Memory(text.as_bytes().into()),
    };
    files.iter().map(file).collect()
}

fn options(problems: &[&str]) -> ReadOptions {
    let problems = problems.iter().map(|&problem| problem.into()).collect();
    ReadOptions { problems, extensions: vec!["py".into()], ..ReadOptions::default() }
}

/// The paths chosen for the first of `problems`, or why there are none.
fn chosen(problems: &[&str], files: Texts) -> String {
    let dir = tempfile::tempdir().unwrap();
    let options = options(problems);
    let mut submission = Submission::single("sample", problems[0], dir.path());
    match AttemptFiles::new(in_memory(files), true, &options).work(&mut submission, dir.path()).unwrap() {
        Work::Path(root) => {
            let found = WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file());
            let mut paths: Vec<_> =
                found.map(|it| it.path().strip_prefix(&root).unwrap().display().to_string()).collect();
            paths.sort();
            paths.join(" ")
        }
        Work::Missing => "MISSING".into(),
        Work::Review(reason) => format!("REVIEW: {reason}"),
    }
}

/// The files to judge for the last of `uploads`, and whether that is a guess.
fn joined(uploads: &[Texts]) -> (Vec<(String, String)>, bool) {
    let attempt = |files: &Texts| StudentAttempt { files: in_memory(files), ..StudentAttempt::default() };
    let all: Vec<_> = uploads.iter().map(attempt).collect();
    let (latest, earlier) = all.split_last().unwrap();
    let joined = attempts::complete(latest, earlier, &options(&["sum"]));
    let mut files: Vec<_> = joined.files.iter().map(|file| (file.path.clone(), file.peek())).collect();
    files.sort();
    (files, joined.guess.is_some())
}

fn owned(files: Texts) -> Vec<(String, String)> {
    files.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}

#[test]
fn a_file_or_a_folder_goes_to_the_problem_that_it_names() {
    let both = ["sum", "max"];
    assert_eq!(chosen(&both, &[("Sum.py", PROGRAM), ("max.py", PROGRAM)]), "Sum.py");
    assert_eq!(chosen(&both, &[("sum/max.py", PROGRAM), ("max/a.py", PROGRAM)]), "sum/max.py");
    assert_eq!(chosen(&both, &[("my_sum_final.py", PROGRAM), ("max.py", PROGRAM)]), "my_sum_final.py");
    assert_eq!(chosen(&both, &[("max.py", PROGRAM)]), "MISSING");
}

#[test]
fn any_name_will_do_only_when_one_problem_is_graded() {
    assert_eq!(chosen(&["sum"], &[("a.py", PROGRAM)]), "a.py");
    assert_eq!(
        chosen(&["sum", "max"], &[("a.py", PROGRAM)]),
        "REVIEW: cannot tell whether this is the work on sum: a.py"
    );
}

#[test]
fn helpers_and_data_come_along_and_documents_do_not() {
    let files =
        [("sum.py", USES_HELPER), ("helper.py", HELPER), ("max.py", PROGRAM), ("words.txt", "a"), ("essay.pdf", "")];
    assert_eq!(chosen(&["sum", "max"], &files), "helper.py sum.py words.txt");
    assert_eq!(chosen(&["sum"], &[("a.py", PROGRAM), ("env/pyvenv.cfg", ""), ("env/bin/tool.py", PROGRAM)]), "a.py");
}

#[test]
fn a_copys_suffix_is_taken_off_where_the_shorter_name_is_expected() {
    assert_eq!(chosen(&["sum"], &[("sum-2.py", USES_HELPER), ("helper (1).py", HELPER)]), "helper.py sum.py");
    assert_eq!(chosen(&["sum"], &[("part-2.py", PROGRAM)]), "part-2.py");
}

#[test]
fn what_is_unclear_goes_to_a_person() {
    assert_eq!(
        chosen(&["sum"], &[("sum.py", PROGRAM), ("sum-1.py", HELPER)]),
        "REVIEW: there are two versions of sum.py"
    );
    assert_eq!(
        chosen(&["sum"], &[("essay.pdf", "")]),
        "REVIEW: there is no source in a known language, only essay.pdf"
    );
    assert_eq!(chosen(&["sum"], &[]), "REVIEW: it has no files, or only an empty archive");
    assert!(chosen(&["sum"], &[("sum.zip", "damaged")]).starts_with("REVIEW: cannot use sum.zip"));
}

#[test]
fn a_forgotten_file_joins_the_upload_that_needs_it() {
    let (program, helper) = (("sum.py", USES_HELPER), ("helper.py", HELPER));
    let whole = (owned(&[helper, program]), true);
    assert_eq!(joined(&[&[program], &[helper]]), whole);
    assert_eq!(joined(&[&[helper], &[program]]), whole);
    assert_eq!(joined(&[&[program, ("helper.py", "add = max\n")], &[("helper (1).py", HELPER)]]), whole);

    let (reader, data) = (("sum.py", "print(open('words.txt').read())\n"), ("words.txt", "a"));
    assert_eq!(joined(&[&[reader], &[data]]), (owned(&[reader, data]), true));
}

#[test]
fn whole_work_stays_alone_and_a_stray_part_is_a_guess() {
    let (program, helper) = (("new.py", PROGRAM), ("helper.py", HELPER));
    let (earlier, next_version) = ([("sum.py", USES_HELPER), helper], ("sum2.py", PROGRAM));
    assert_eq!(joined(&[&earlier, &[next_version]]), (owned(&[next_version]), false));
    // Under another name it may be an extra, such as `bonus.py`.
    assert_eq!(joined(&[&earlier, &[program]]), (owned(&[program]), true));
    assert_eq!(joined(&[&[program], &[helper]]), (owned(&[helper]), true));
}
