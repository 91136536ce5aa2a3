//! Every format of results: what it says, and what it must not.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::lms::{PARTLY, RIGHT, WRONG, course};
use crate::support::{Course, Ran, files_in};

const FORMATS: [&str; 7] = [
    "--junit",
    "results/junit.xml",
    "--github",
    "--gradescope",
    "results/gs.json",
    "--classroom50",
    "results/c50.json",
];

fn in_every_format(course: &Course, args: &[&str]) -> Ran {
    let mut command = course.command(&[args, &FORMATS].concat());
    command.env("GITHUB_STEP_SUMMARY", course.path("results/summary.md"));
    command.envs([("CLASSROOM", "cs"), ("ASSIGNMENT", "lab"), ("SUBMISSION_TAG", "submit/1")]);
    command.output().unwrap().into()
}

fn json_in(course: &Course, name: &str) -> Value {
    serde_json::from_str(&course.read(name)).unwrap()
}

/// The streams and the files under `results/` that hold `text`.
fn holders(course: &Course, ran: &Ran, text: &str) -> Vec<String> {
    let read = |path: std::path::PathBuf| {
        let name = path.strip_prefix(course.path("results")).unwrap().display().to_string();
        (name, String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned())
    };
    let streams = [("stdout".into(), ran.stdout.clone()), ("stderr".into(), ran.stderr.clone())];
    let all = files_in(&course.path("results")).into_iter().map(read).chain(streams);
    all.filter(|(_, content)| content.contains(text)).map(|(name, _)| name).collect()
}

#[test]
fn a_marker_in_a_hidden_input_is_in_no_output_without_reveal() {
    const MARKER: &str = "Zq7marker";
    let course = course();
    course.write("problems/sum/tests/a.in", format!("{MARKER} 1\n"));
    course.write("problems/sum/tests/b.in", format!("{MARKER} 2\n"));
    let echo = "import sys\ns = input()\nprint(3 if s == '1 2' else s)\nprint(s, file=sys.stderr)\nif s.endswith('r 2'): raise Exception(s)\n";
    course.write("submissions/one_501_9001_echo.py", echo);
    course.write("export.csv", "Student,ID,Lab (1)\nPoints Possible,,5\nOne,501,\n");
    let grade = ["grade", "--gradebook", "export.csv"];

    let for_staff = in_every_format(&course, &[&grade[..], &["--reveal"]].concat()).exits(0);
    assert_eq!(holders(&course, &for_staff, MARKER), ["report.html", "results.json"]);

    let revealed = in_every_format(&course, &[&grade[..], &["--reveal=students"]].concat()).exits(0);
    let found = holders(&course, &revealed, MARKER);
    for name in ["results.json", "report.html", "feedback.zip", "junit.xml", "summary.md", "gs.json", "stderr"] {
        assert!(found.contains(&name.into()), "{name} is not in {found:?}");
    }
    fs::rename(course.path("results/summary.md"), course.path("summary.md")).unwrap();
    course.write("revealed.json", course.read("results/results.json"));

    let run = ["run", "sum", "submissions/one_501_9001_echo.py"];
    for args in
        [&grade[..], &["grade", "--json"], &["report", "revealed.json"], &run, &[&run[..], &["--json"]].concat()]
    {
        let ran = in_every_format(&course, args).says("WA");
        assert_eq!(holders(&course, &ran, MARKER), [""; 0], "{args:?}");
    }
    let ran = in_every_format(&course, &grade);
    let set = json_in(&course, "results/results.json")["problems"][0]["set"].take();
    assert!(holders(&course, &ran, set.as_str().unwrap()).iter().all(|name| name.ends_with("results.json")));
}

#[test]
fn a_students_text_stays_text() {
    let course = course();
    let printed = r"\x1b[2J</script></pre><img src=x>]]>\n\n::error::forged\n##[error]forged [[ATTACHMENT|a]]\0";
    course.write("submissions/=1+1 <b> ##[group]|\x1b[1m/sum.py", format!("print('{printed}')"));
    for args in [&["grade"][..], &["grade", "--json"]] {
        let ran = in_every_format(&course, args).exits(0);
        assert_eq!(holders(&course, &ran, "\x1b"), [""; 0]);
        let log = format!("{}{}", ran.stdout, ran.stderr);
        assert!(!log.contains("##["), "{log}");
        assert_eq!(log.lines().filter(|line| line.trim_start().starts_with("::")).count(), 1, "{log}");
    }
    for name in ["report.html", "junit.xml", "summary.md"] {
        let text = course.read(&format!("results/{name}"));
        assert!(text.contains("forged") && !text.contains("<img") && !text.contains("<b>"), "{name}");
    }
    assert!(course.read("results/grades.csv").contains("\n'=1+1"));
    let parse = "import sys, xml.etree.ElementTree as x; print(x.parse(sys.argv[1]).find('.//failure').text)";
    let failure = Command::new("python3").args(["-c", parse]).arg(course.path("results/junit.xml")).output().unwrap();
    assert!(!Ran::from(failure).exits(0).says("<img src=x>").stdout.contains("[[ATTACHMENT"));
}

#[test]
fn platforms_get_points_by_group() {
    let course = course();
    course.write("work/anything.py", PARTLY);
    in_every_format(&course, &["grade", "work", "--student", "me"]).exits(0);
    let gradescope = json_in(&course, "results/gs.json");
    assert_eq!([&gradescope["score"], &gradescope["tests"][1]["max_score"]], [40, 60]);
    let classroom = json_in(&course, "results/c50.json");
    assert_eq!([&classroom["score"], &classroom["max-score"]], [40, 100]);
    assert_eq!(classroom["tests"][0], json!({ "test-name": "sum: a", "passed": true, "score": 40, "max-score": 40 }));
    assert!(course.read("results/junit.xml").contains(r#"tests="3" failures="1" errors="0""#));
}

#[test]
fn feedback_names_the_usual_slips() {
    let course = course();
    course.write("problems/sum/samples/1.ans", "Three\n");
    for (student, code, hint) in [
        ("prompt", "print('Numbers? Three')", "prompt"),
        ("case", "print('THREE')", "case"),
        ("silent", "pass", "nothing"),
    ] {
        course.write(&format!("submissions/{student}/sum.py"), code);
        course.judge(&["grade"]).exits(0);
        let feedback = course.read(&format!("results/feedback/{student}.txt"));
        assert!(feedback.split_once("Test sample-1").unwrap().1.contains(hint), "{feedback}");
    }
}

#[test]
fn a_regrade_says_what_changed_and_keeps_the_earlier_results() {
    let course = course();
    course.write("submissions/one/sum.py", PARTLY);
    course.write("submissions/two/sum.py", RIGHT);
    course.write("export.csv", "Username,Lab [Total Pts: 10] |1\none,\ntwo,\n");
    course.judge(&["grade", "--gradebook", "export.csv"]).exits(0);
    let first = course.read("results/results.json");
    course.write("submissions/one/sum.py", RIGHT);
    course.judge(&["grade"]).says("1 score changed").says("one  sum  WA 40  ->  AC 100");
    assert_eq!(course.read("results/history/001/results.json"), first);
    assert!(course.read("results/history/001/gradebook.csv").contains("one,4.00"));
    assert!(!course.path("results/gradebook.csv").exists(), "a stale gradebook could be uploaded");
    course.judge(&["grade"]).says("no score changed");
    assert!(!course.path("results/history/002").exists());
}

#[test]
fn shards_run_at_once_and_merge_to_a_single_run() {
    let course = course();
    for n in 0..20 {
        course.write(&format!("submissions/student-{n}/sum.py"), [RIGHT, PARTLY, WRONG][n % 3]);
    }
    std::thread::scope(|scope| {
        for shard in ["1/3", "2/3", "3/3"] {
            scope.spawn(|| course.judge(&["grade", "--shard", shard]).exits(0));
        }
    });
    let [one, two, three] = ["results/shards/1-of-3", "results/shards/2-of-3", "results/shards/3-of-3"];
    course.judge(&["report", three, one, two]).exits(0);
    course.judge(&["grade", "--out", "single"]).exits(0);
    assert_eq!(course.read("results/grades.csv"), course.read("single/grades.csv"));

    course.judge(&["report", one, three]).exits(2).says("gap: missing 2/3");
    course.judge(&["report", one, two, two, three]).exits(2).says("overlap");
    course.judge(&["report", "single"]).exits(0).says("single/grades.csv");
    course.judge(&["report", "single", "results"]).exits(2).says("overlap");
    course.write("submissions/newcomer/sum.py", RIGHT);
    course.judge(&["grade", "--shard", "2/3"]).exits(0);
    course.judge(&["report", one, two, three]).exits(2).says("different classes");
    course.write("problems/sum/tests/a.in", "21 21\n");
    course.judge(&["grade", "--shard", "2/3"]).exits(0);
    course.judge(&["report", one, two, three]).exits(2).says("different test sets");
}

#[test]
fn students_see_no_number_that_a_program_chose_on_a_hidden_test() {
    let course = course();
    course.write("problems/sum/tests/a.in", "137 0\n");
    course.write("problems/sum/tests/b.in", "10 0\n");
    let code = "import os\na = int(input().split()[0])\nif a == 10: os.kill(os.getpid(), a)\nprint(3)\nraise SystemExit(a if a > 1 else 0)\n";
    course.write("submissions/one_501_9001_a.py", code);
    let ran = in_every_format(&course, &["grade"]).exits(0);
    for number in ["code 137", "signal 10"] {
        assert_eq!(holders(&course, &ran, number), ["report.html", "results.json"]);
    }
    assert!(course.read("results/feedback/one_501.txt").contains("run-time error"));
    assert_eq!(course.read("results/junit.xml").matches(r#"time="0.000"><failure"#).count(), 2);
}

#[test]
fn students_are_told_the_kind_of_crash_on_a_hidden_test() {
    let course = course();
    course.write("problems/sum/problem.yaml", "sanitize: true\n");
    let python =
        |crash: &str| format!("import os\na, b = map(int, input().split())\nif a > 1: {crash}\nprint(a + b)\n");
    let c = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b);\n\
             if (a > 1) a += 2147483647;\nprintf(\"%d\", a + b); }\n";
    let cases = [
        ("error", "py", python("1 // 0"), "ZeroDivisionError", "exit code"),
        ("signal", "py", python("os.kill(os.getpid(), 11)"), "a segmentation fault: a bad pointer", "signal 11"),
        ("overflow", "c", c.into(), "the sanitizers found a signed integer overflow", "line 3"),
    ];
    for (student, extension, code, ..) in &cases {
        course.write(&format!("submissions/{student}/sum.{extension}"), code);
    }
    // The second grading comes from the cache.
    for _ in 0..2 {
        let ran = in_every_format(&course, &["grade"]);
        for (student, _, _, kind, number) in &cases {
            assert!(course.read(&format!("results/feedback/{student}.txt")).contains(kind), "{student}");
            assert!(course.read("results/junit.xml").contains(kind), "{student}");
            assert_eq!(holders(&course, &ran, number), ["report.html", "results.json"]);
        }
    }

    // The first release stored only the reason for staff.
    course.write("old.json", course.read("results/results.json").replace("public_reason", "unknown"));
    course.judge(&["report", "old.json", "--out", "old"]).exits(0);
    let feedback = course.read("old/feedback/error.txt");
    assert!(feedback.contains("run-time error") && !feedback.contains("ZeroDivisionError"), "{feedback}");
}

#[test]
fn a_review_names_its_files_and_has_no_score_on_any_platform() {
    let course = course();
    let test = json!({ "name": "a", "group": "a", "hidden": true, "verdict": "WA", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 9 });
    let graded = json!({ "student": "one", "problem": "sum", "verdict": "REVIEW", "score": null, "max_score": 100,
        "message": "second.py was taken", "files": ["second.py", "util.py"], "tests": [test] });
    course.write("stored.json", json!({ "schema": 1, "results": [graded] }).to_string());
    let ran = in_every_format(&course, &["report", "stored.json"]).exits(2).says("no result for Classroom 50");
    let gradescope = json_in(&course, "results/gs.json");
    assert!(gradescope.get("score").is_none() && gradescope.get("tests").is_none(), "{gradescope}");
    assert!(!course.path("results/c50.json").exists());
    assert!(course.read("results/junit.xml").contains(r#"message="a person must look">second.py was taken"#));
    assert_eq!(
        holders(&course, &ran, "Files judged"),
        ["feedback/one.txt", "gs.json", "report.html", "summary.md", "stderr"]
    );
    assert!(course.read("results/feedback/one.txt").contains("Files judged\n  second.py\n  util.py\n"));
}
