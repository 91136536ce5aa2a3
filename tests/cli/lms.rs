//! LMS downloads in, gradebooks and feedback out.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::{Course, files_in};

pub const RIGHT: &str = "print(sum(map(int, input().split())))\n";
/// Passes the group `small` only.
pub const PARTLY: &str = "print(sum(map(int, input().split())) % 1000)\n";
pub const WRONG: &str = "print(0)\n";
const JAVA: &str = "package lab3;\npublic class Main { public static void main(String[] x) {
    var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }\n";

/// `sum`, with 40 points for its small test and 60 for its large one.
pub fn course() -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "groups: { a: { points: 40 }, b: { points: 60 } }\n");
    course
}

fn zip<N: AsRef<str>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, B)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn unzip(course: &Course, name: &str) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(File::open(course.path(name)).unwrap()).unwrap();
    let count = zip.len();
    let read = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into_owned(), String::from_utf8_lossy(&bytes).into_owned())
    };
    (0..count).map(read).collect()
}

/// "student problem VERDICT" for each result.
fn verdicts(course: &Course, args: &[&str]) -> Vec<String> {
    let json = course.judge(&[&["grade", "--json"], args].concat()).json();
    let line = |it: &Value| ["student", "problem", "verdict"].map(|key| it[key].as_str().unwrap()).join(" ");
    json["results"].as_array().unwrap().iter().map(line).collect()
}

type Upload = (Vec<(&'static str, Vec<u8>)>, Option<u32>);

/// What student `n` hands in, and the score that it earns.
fn upload(n: usize) -> Upload {
    let one = |name, code: &str, score| (vec![(name, code.into())], score);
    let nested = zip([("lab 3/src/main.py", RIGHT), ("__MACOSX/lab 3/src/._main.py", "\0"), (".DS_Store", "")]);
    let helped = "from helper import add\nprint(add(*map(int, input().split())))\n";
    match n % 15 {
        0 => one("sum.py", RIGHT, Some(100)),
        1 => one("my solución.PY", PARTLY, Some(40)),
        2 => one("Main-2.java", JAVA, Some(100)),
        3 => one("main.py", &format!("\u{feff}{RIGHT}"), Some(100)),
        4 => (vec![("work.zip", zip([("again.zip", nested)]))], Some(100)),
        5 => one("wrong.py", WRONG, Some(0)),
        6 => one("essay.docx", "PK", None),
        7 => one("broken.zip", "PK\x03\x04 cut short", None),
        8 => (vec![("one.py", RIGHT.into()), ("two.py", PARTLY.into())], None),
        9 => (vec![], None),
        10 => (vec![("main-1.py", helped.into()), ("helper-1.py", "def add(a, b): return a + b\n".into())], Some(100)),
        11 => one("sum.py.txt", PARTLY, Some(40)),
        12 => (vec![("report.pdf", "%PDF".into()), ("2027_lab.py", RIGHT.into())], Some(100)),
        13 => one("typo.py", "print(", Some(0)),
        _ => (vec![("slip.zip", zip([("../../escaped.py", RIGHT)]))], None),
    }
}

/// Each name is shared by two students, who hand in different things.
fn name(n: usize) -> String {
    format!("Zoë Sample{}", n / 2)
}

#[test]
fn a_messy_class_of_300_makes_the_round_trip_for_canvas() {
    let course = course();
    let mut export = "\u{feff}Student;ID;SIS User ID;SIS Login ID;Section;Lab 30 (7);Lab 3 (8);Final Score\r\n\
        ;;;;;;Manual Posting;\r\n    Points Possible;;;;;10,00;12,50;(read only)\r\n"
        .to_string();
    let mut expected = "\u{feff}Student;ID;SIS User ID;SIS Login ID;Section;Lab 3 (8)\r\n\
        ;;;;;Manual Posting\r\n    Points Possible;;;;;12,50\r\n"
        .to_string();
    let mut files = vec![("dropped_9999_1_sum.py".to_string(), RIGHT.into())];
    for n in 0..300 {
        let ((uploads, score), id) = (upload(n), 500 + n);
        let prefix = format!("sample{}zoë_{}{id}", n / 2, if n % 7 == 0 { "LATE_" } else { "" });
        files.extend(
            uploads
                .into_iter()
                .zip(0..)
                .map(|((file, bytes), k)| (format!("{prefix}_{}_{file}", 9000 + 2 * n + k), bytes)),
        );
        let row = format!("Sample{}, Zoë;{id};00{n};s{n};A", n / 2);
        export += &format!("{row};9,00;{};80,5\r\n", if n == 15 { "EX" } else { "3,00" });
        if let Some(score) = score.filter(|_| n != 15) {
            expected += &format!("{row};{:.2}\r\n", f64::from(score) / 8.0).replace('.', ",");
        }
    }
    course.write("submissions.zip", zip(files));
    course.write("export.csv", export);
    let args = ["grade", "submissions.zip", "--problem", "sum", "--gradebook", "export.csv", "--column", "Lab 3"];
    course.judge(&args).exits(0).says("0 grades out of 12.5").says("has 3,00, which judge did not give");
    let args = [&args[..], &["--replace-grades"]].concat();
    course.judge(&args).exits(0).says("199 grades out of 12.5").says("not in the gradebook");

    assert_eq!(course.read("results/gradebook.csv"), expected);
    let left_out = course.read("results/left-out.csv");
    assert!(left_out.contains("dropped_9999,not in") && left_out.contains("Zoë (509)\",\"in the gradebook, but"));
    let grades = course.read("results/grades.csv");
    assert!(
        grades.contains("sample3zoë_507,sum,REVIEW,,100,late,") && grades.contains("renamed Main-2.java to Main.java")
    );
    let feedback = unzip(&course, "results/feedback.zip");
    assert_eq!(feedback.len(), 281);
    assert!(feedback["sample0zoë_501_9002_feedback.txt"].contains("40/100"));
    assert!(!files_in(&course.path("")).iter().any(|path| path.ends_with("escaped.py")));
}

#[test]
fn a_messy_class_of_300_makes_the_round_trip_for_moodle() {
    let course = course();
    let header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n";
    let (mut worksheet, mut expected, mut files) = (header.to_string(), header.to_string(), Vec::new());
    for n in 0..300 {
        let ((uploads, score), layout) = (upload(n), ["/", "_/", "_"][n / 15 % 3]);
        let folder = format!("{}_{}_assignsubmission_file{layout}", name(n), 100 + n);
        files.extend(uploads.into_iter().map(|(file, bytes)| (format!("{folder}{file}"), bytes)));
        let status = if n == 1 { "Submitted for grading - 2 hours late" } else { "Submitted for grading" };
        let row = |grade: &str| format!("Participant {},{},{status},{grade},20.00,-,- see me\n", 100 + n, name(n));
        worksheet += &row("7.00");
        expected.extend(score.map(|score| row(&format!("{}.00", score / 5))));
    }
    course.write("download.zip", zip(files));
    course.write("worksheet.csv", worksheet);
    course
        .judge(&["grade", "download.zip", "--gradebook", "worksheet.csv", "--replace-grades"])
        .exits(0)
        .says("Upload the grades before feedback.zip");

    assert_eq!(course.read("results/gradebook.csv"), expected);
    assert!(course.read("results/grades.csv").contains("Zoë Sample0_101,sum,WA,40,100,late,"));
    assert!(
        unzip(&course, "results/feedback.zip")["Zoë Sample0_101_assignsubmission_file_/feedback.txt"]
            .contains("40/100")
    );
}

/// Grades `submissions/` into `export`, and gives the filled gradebook.
pub fn fill(course: &Course, export: impl AsRef<[u8]>, more: &[&str]) -> String {
    course.write("export.csv", export);
    course.judge(&[&["grade", "--gradebook", "export.csv"], more].concat()).exits(0);
    judge::text::decode(&std::fs::read(course.path("results/gradebook.csv")).unwrap())
}

#[test]
fn blackboard_takes_the_latest_attempt_and_gets_utf16_back() {
    let course = course();
    let entry = "submissions/Lab_3_a_one_attempt_2027-01";
    course.write(&format!("{entry}-09-10-00-00_sum.py"), WRONG);
    course.write(&format!("{entry}-16-00-00-07_sum.py"), PARTLY);
    course.write(&format!("{entry}-16-00-00-07.txt"), "Name: Sample One (a_one)\nAssignment: Lab_3\n");
    course.write("submissions/Lab_3_a_two_attempt_2027-01-15-23-59-30_x.py", RIGHT);
    let export = "\u{feff}\"Username\"\t\"Lab 2 [Total Pts: 5] |1\"\t\"Lab 3 [Total Pts: 20 Score] |2\"\n\
        \"a_one\"\t\"1\"\t\"Needs Grading\"\n\"a_two\"\t\"2\"\t\"\"\n";
    let export: Vec<_> = export.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let filled = fill(&course, export, &["--column", "lab 3", "--due", "2027-01-15 23:59"]);
    assert_eq!(filled, "\"Username\"\t\"Lab 3 [Total Pts: 20 Score] |2\"\n\"a_one\"\t\"8.00\"\n\"a_two\"\t\"20.00\"\n");
    assert!(std::fs::read(course.path("results/gradebook.csv")).unwrap().starts_with(b"\xff\xfe\"\0"));
    let grades = course.read("results/grades.csv");
    assert!(grades.contains("a_one,sum,WA,40,100,late,") && grades.contains("a_two,sum,AC,100,100,,"), "{grades}");
}

#[test]
fn brightspace_orders_attempts_by_time_and_leaves_namesakes_to_a_roster() {
    let course = course();
    course.write("submissions/1-88 - Sample One - Jan 9, 2027 905 PM/a.py", WRONG);
    course.write("submissions/1-88 - Sample One - Jan 15, 2027 1205 AM/a.py", WRONG);
    course.write("submissions/1-88 - Sample One - Jan 15, 2027 905 AM/a.py", RIGHT);
    course.write("submissions/2-88 - Sample Twin - Jan 15, 2027 1158 PM - a.py", PARTLY);
    course.write("submissions/3-88 - Sample Twin - Jan 15, 2027 1158 PM - a.py", WRONG);
    course.write("submissions/index.html", "");
    let header = "OrgDefinedId,Last Name,First Name,Lab 3 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n";
    let export = format!("{header}#71,One,Sample,,#\n#72,Twin,Sample,,#\n#73,Twin,Sample,,#\n");
    assert_eq!(fill(&course, &export, &[]), format!("{header}#71,One,Sample,10.00,#\n"));
    let left_out = course.read("results/left-out.csv");
    assert!(left_out.matches("is in doubt").count() == 2 && !left_out.contains("no submission"), "{left_out}");
    let with_roster = ["grade", "--gradebook", "export.csv", "--roster", "roster.csv"];
    course.write("roster.csv", "student,OrgDefinedId\nSample Twin,73\n");
    course.judge(&with_roster).exits(0).says("The roster has no effect");
    course.write("roster.csv", "student,OrgDefinedId\nSample Twin_2,73\nSample Twin_3,73\n");
    assert!(!course.judge(&with_roster).exits(0).says("several students match").stderr.contains("no effect"));
    assert!(course.read("results/left-out.csv").contains("(#73),\"in the gradebook, but its submission is in doubt"));
    course.write("roster.csv", "student,OrgDefinedId\nSample Twin_2,73\n3,72\n");
    let filled = fill(&course, &export, &["--roster", "roster.csv"]);
    assert!(filled.ends_with("#72,Twin,Sample,0.00,#\n#73,Twin,Sample,4.00,#\n"), "{filled}");
}

#[test]
fn a_grade_never_follows_a_number_to_another_student() {
    let moodle = course();
    moodle.write("submissions/Sample One_1_assignsubmission_file/a.py", RIGHT);
    moodle.write("submissions/Sample Two_2_assignsubmission_file/a.py", WRONG);
    moodle.write("submissions/Team Red_3_assignsubmission_file/a.py", PARTLY);
    let header = "ID;Vollständiger Name;Group;Bewertung;Bestwertung\n";
    let rows = ["1;Sample One;;", "2;Sample Other;;", "3;Sample Three;Blue;", "4;Sample Four;Team Red;"];
    let worksheet = rows.iter().fold(header.to_string(), |all, row| format!("{all}Teilnehmer/in{row};10,00\n"));
    assert_eq!(
        fill(&moodle, worksheet, &["--column", "Bewertung"]),
        format!("{header}Teilnehmer/in1;Sample One;;10,00;10,00\nTeilnehmer/in4;Sample Four;Team Red;4,00;10,00\n")
    );

    let canvas = course();
    for name in ["team_1_501_9001_a.py", "one_502_9002_1_a.py", "anon_1_9003_a.py", "two_503_text.html"] {
        canvas.write(&format!("submissions/{name}"), RIGHT);
    }
    let export = "Student,ID,Lab (1)\nOther,1,\nMember,501,\nOne,502,\nTwo,503,4\nThird,9002,\n";
    assert_eq!(fill(&canvas, export, &["--out-of", "5"]), "Student,ID,Lab (1)\nOne,502,5.00\n");
}

#[test]
fn a_gradebook_is_read_as_people_save_it_or_refused_before_grading() {
    let course = course();
    course.write("submissions/one_501_9001_a.py", PARTLY);
    let clean = "Student,ID,Lab 3 (8),Lab 4 (9)\nPoints Possible,,20,\"1,000\"\n=One,501,,\n";
    let expected = "Student,ID,Lab 3 (8)\nPoints Possible,,20\n'=One,501,8.00\n";
    for export in [clean.into(), format!("Grades, spring\n\n{clean},,,\n"), clean.replace(",501,", ", 501 ,")] {
        assert_eq!(fill(&course, export, &["--column", "Lab 3"]).replace(" 501 ", "501"), expected);
    }
    assert!(fill(&course, clean.replace(",501,", ",501.0,"), &["--column", "Lab 3"]).ends_with(",8.00\n"));
    let refuses = |more: &[&str], message| {
        let ran = course.judge(&[&["grade", "--gradebook", "export.csv"], more].concat()).exits(2).says(message);
        assert!(!ran.stderr.contains("Graded"));
    };
    refuses(&[], "say which column to fill with --column: `Lab 3 (8)`, `Lab 4 (9)`");
    refuses(&["--column", "Lab3"], "did you mean `Lab 3`?");
    refuses(&["--column", "Lab 4"], "from `1,000`; give that with --out-of");
}

#[test]
fn files_go_to_their_problem_and_doubt_goes_to_a_person() {
    let course = course();
    course.write("problems/twice/problem.yaml", "extends: sum\n");
    course.write("problems/unused/problem.yaml", "extends: sum\n");
    for (path, code) in [
        ("both/Sum (1).py", RIGHT),
        ("both/twice/main.py", WRONG),
        ("clone/.git/config", ""),
        ("clone/README.md", ""),
        ("loose/lab3_sum_final.py", RIGHT),
        ("unclear/sum.py", RIGHT),
        ("unclear/other.py", RIGHT),
    ] {
        course.write(&format!("cs-lab-submissions/cs-lab-{path}"), code);
    }
    std::fs::create_dir(course.path("cs-lab-submissions/link")).unwrap();
    std::os::unix::fs::symlink(course.write("private.py", RIGHT), course.path("cs-lab-submissions/link/sum.py"))
        .unwrap();
    let expected = [("both", "AC", "WA"), ("clone", "MISSING", "MISSING"), ("link", "REVIEW", "MISSING")];
    let expected = expected.into_iter().chain([("loose", "AC", "MISSING"), ("unclear", "AC", "REVIEW")]);
    let expected: Vec<_> =
        expected.flat_map(|(who, sum, twice)| [format!("{who} sum {sum}"), format!("{who} twice {twice}")]).collect();
    assert_eq!(verdicts(&course, &["cs-lab-submissions"]), expected);
    assert!(verdicts(&course, &["cs-lab-submissions", "--problem", "twice"]).contains(&"loose twice MISSING".into()));
}

#[test]
fn an_archive_past_a_limit_is_one_review() {
    let course = course();
    let deep = (0..5).fold(zip([("sum.py", RIGHT)]), |inner, _| zip([("in.zip", inner)]));
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    tar.append_path_with_name(course.write("a.py", RIGHT), "lab/a.py").unwrap();
    let class = [
        ("class/big/work.zip", zip([("sum.py", vec![b'#'; 65 << 20])])),
        ("class/deep/work.zip", deep),
        ("class/many/work.zip", zip((0..10_001).map(|n| (format!("{n}"), "")))),
        ("class/copy/lab.zip", zip([("main.py", "import add"), ("add.py", RIGHT)])),
        ("class/copy/main.py", "import add".into()),
        ("class/copy/add.py", RIGHT.into()),
        ("class/rar/work.rar", b"Rar!".into()),
        ("class/tar/work.tar.gz", tar.into_inner().unwrap().finish().unwrap()),
    ];
    course.write("class.zip", zip(class));
    let ran = course.judge(&["grade", "class.zip"]).exits(0).says("6 students: 2 AC, 4 REVIEW");
    ran.says("limit of 64 MiB").says("nested more than 4 deep").says("limit of 10000 files").says("not a zip, tar");
}

#[test]
fn a_grade_that_moodle_has_locked_is_left_out() {
    let course = course();
    course.write("submissions/One_1_assignsubmission_file/a.py", RIGHT);
    course.write("submissions/Two_2_assignsubmission_file/a.py", PARTLY);
    let header = "Identifier,Full name,Grade,Maximum Grade,Grade can be changed\n";
    let worksheet = format!("{header}Participant 1,One,,10,Yes\nParticipant 2,Two,,10,No\n");
    assert_eq!(fill(&course, worksheet, &["--replace-grades"]), format!("{header}Participant 1,One,10.00,10,Yes\n"));
    assert!(course.read("results/left-out.csv").contains("let this grade be changed; their work comes to 4"));
}

#[test]
fn teams_with_like_names_are_told_apart() {
    let course = course();
    course.write("submissions/Team 1.12_7_assignsubmission_file/a.py", RIGHT);
    course.write("submissions/R D Team_8_assignsubmission_file/a.py", PARTLY);
    let header = "Identifier,Full name,Group,Grade,Maximum Grade\n";
    let rows = "Participant 1,One,Team 1.12,,10\nParticipant 2,Two,Team 11.2,,10\nParticipant 3,Three,R_D: Team,,10\n";
    let filled = fill(&course, format!("{header}{rows}"), &[]);
    assert_eq!(
        filled,
        format!("{header}Participant 1,One,Team 1.12,10.00,10\nParticipant 3,Three,R_D: Team,4.00,10\n")
    );
}

#[test]
fn accents_match_in_any_form_and_go_back_in_their_encoding() {
    let course = course();
    course.write("submissions/1-88 - Zoë Müller - Jan 9, 2027 905 PM/a.py", RIGHT);
    course.write("submissions/2-88 - José Sample - Jan 9, 2027 905 PM/a.py", PARTLY);
    let windows = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    let export = |a, b| windows(&format!("Username,Name,Übung\r\nz,Zoë Müller,{a}\r\nj,Pepe Sample,{b}\r\n"));
    let roster = "student,Username\nJosé Sample_2,j\n";
    for roster in [windows(roster), roster.replace('é', "e\u{301}").into()] {
        course.write("roster.csv", roster);
        fill(&course, export("", ""), &["--column", "übung", "--out-of", "10", "--roster", "roster.csv"]);
        assert_eq!(std::fs::read(course.path("results/gradebook.csv")).unwrap(), export("10.00", "4.00"));
    }
}

#[test]
fn a_forgotten_file_joins_the_earlier_upload_and_whole_work_replaces_it() {
    const MAIN: &str = "from helper import add\nprint(add(*map(int, input().split())))\n";
    const HELPER: &str = "def add(a, b): return a + b\n";
    const BROKEN: &str = "def add(a, b): return a - b\n";
    let c = "#include <stdio.h>\n#include \"add.h\"\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", add(a, b)); }";
    let add = "int add(int a, int b) { return a + b; }";
    let commented = format!("# import the solution\nsolution = 1\n{RIGHT}");
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Files, Files, &str); 13] = [
        (&[("main.py", MAIN)], &[("helper.py", HELPER)], "AC"),
        (&[("helper.py", HELPER)], &[("main.py", MAIN)], "AC"),
        (&[("lab/main.py", MAIN), ("lab/helper.py", BROKEN)], &[("helper.py", HELPER)], "AC"),
        (&[("main.py", MAIN), ("helper.py", HELPER)], &[("helper.py", BROKEN)], "REVIEW"),
        (&[("main.c", c), ("add.c", add)], &[("add.h", "int add(int, int);")], "AC"),
        (&[("main.py", &commented)], &[("bonus.py", WRONG)], "REVIEW"),
        (&[("main.py", &commented)], &[("main2.py", WRONG)], "WA"),
        (&[("main.py", MAIN), ("helper.py", HELPER)], &[("main.py", WRONG)], "WA"),
        (&[("main.py", WRONG)], &[("second.py", RIGHT)], "AC"),
        (&[("main.py", MAIN), ("helper.py", BROKEN)], &[("helper (1).py", HELPER)], "AC"),
        (&[("main.py", &format!("table = 'a.csv'\n{RIGHT}"))], &[("a.csv", "1")], "AC"),
        (&[("main.py", MAIN)], &[("misnamed.py", HELPER)], "REVIEW"),
        (&[("main.c", "int add(int, int);\nint main() {}")], &[("add.c", add)], "REVIEW"),
    ];
    let course = course();
    for (student, (first, second, _)) in cases.iter().enumerate() {
        for (time, files) in [("905", first), ("907", second)] {
            for (name, code) in *files {
                course.write(&format!("submissions/{student}-8 - Sample - Jan 15, 2027 {time} PM/{name}"), code);
            }
        }
    }
    let mut expected: Vec<_> = cases.iter().enumerate().map(|(n, case)| format!("Sample_{n} sum {}", case.2)).collect();
    expected.sort();
    assert_eq!(verdicts(&course, &[]), expected);
    let together = "the uploads of 2027-01-15 21:05 and 2027-01-15 21:07 were taken together";
    for student in ["Sample_0", "Sample_3"] {
        assert_eq!(course.read(&format!("results/feedback/{student}.txt")).matches(together).count(), 1);
        let grades = course.read("results/grades.csv");
        let row = grades.lines().find(|row| row.starts_with(&format!("{student},"))).unwrap();
        assert_eq!(row.matches(together).count(), 1, "{row}");
    }

    course.write("problems/twice/problem.yaml", "extends: sum\n");
    for (name, code) in [("905 PM/sum.py", MAIN), ("906 PM/twice.py", MAIN), ("907 PM/helper.py", HELPER)] {
        course.write(&format!("shared/1-8 - Sample - Jan 15, 2027 {name}"), code);
    }
    assert_eq!(verdicts(&course, &["shared"]), ["Sample_1 sum AC", "Sample_1 twice AC"]);
}

#[test]
fn due_reads_other_languages_and_says_when_it_cannot() {
    let course = course();
    course.write("flat/1-88 - Sample One- 24 oktober 2026 2105 - a.py", RIGHT);
    course.write("flat/2-88 - Sample Two- 1.2.2026 2105 - a.py", RIGHT);
    course.judge(&["grade", "flat", "--due", "2026-10-24 21:04"]).exits(0).says("or check: Sample Two_2");
    let grades = course.read("results/grades.csv");
    assert!(grades.contains("One_1,sum,AC,100,100,late,2026-10-24 21:05:00"), "{grades}");
    assert!(grades.contains("Two_2,sum,AC,100,100,unknown,"), "{grades}");
    course.write("submissions/one/a.py", RIGHT);
    course.judge(&["grade", "--due", "2026-10-24"]).exits(0).says("this source has no times");
}

#[test]
fn canvas_feedback_fits_the_name_that_canvas_gives_it() {
    let course = course();
    course.write("submissions/one_501_9001_a.pdf", "%PDF");
    course.write("submissions/one_501_9002_sum.py", RIGHT);
    course.write("submissions/two_502_9003_lab3.zip", zip([("sum.py", RIGHT)]));
    course.write("submissions/three_503_9004_essay.docx", "PK");
    course.judge(&["grade"]).exits(0).says("Canvas renames each feedback").says("For 1 student that is a name like");
    let feedback = unzip(&course, "results/feedback.zip");
    assert!(feedback["one_501_9002_feedback.txt"].starts_with("Feedback for one_501"));
    assert!(feedback["two_502_9003_feedback.zip"].starts_with("PK"));
}

#[test]
fn the_teacher_says_which_problems_make_up_a_grade() {
    let course = course();
    course.write("problems/twice/problem.yaml", "extends: sum\n");
    course.write("submissions/one/sum.py", RIGHT);
    course.write("export.csv", "Username,Lab [Total Pts: 10] |1\none,\n");
    let grade = ["grade", "--gradebook", "export.csv"];
    course.judge(&grade).exits(2).says("--problem for each one to add up: sum, twice");
    course.judge(&["grade"]).exits(0).says("no file is named after them: twice");
    course.write("submissions/one/twice.py", WRONG);
    course.judge(&[&grade[..], &["-p", "sum", "-p", "twice"]].concat()).exits(0).says("from sum + twice.");
    assert!(course.read("results/gradebook.csv").ends_with("one,5.00\n"));
    course.judge(&["report", "results", "--gradebook", "export.csv"]).exits(2).says("sum, twice");
    course.judge(&["report", "results", "--gradebook", "export.csv", "-p", "sum"]).exits(0).says("from sum.");
    assert!(course.read("results/gradebook.csv").ends_with("one,10.00\n"));
}
