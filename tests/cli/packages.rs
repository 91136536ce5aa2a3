//! ICPC packages, in both versions.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::checkers::{FLUSH, GUESS_INTERACTOR, guesser};
use crate::support::{Course, assert_verdict, files_in, has};

const FINAL: &str = "problem_format_version: 2025-09\nname: { sv: Eko, en: Echo }\n";
const ECHO: &str = "print(input())";

/// Prints its input, a number, unless that is one of `except`.
fn echo_but(except: &str, then: &str) -> String {
    format!("n = int(input())\nif n in [{except}]: {then}\nprint(n)")
}

/// The package `echo`, whose tests are numbered from 1 and are their own answers.
fn package(settings: &str, tests: &[&str], files: &[(&str, &str)]) -> Course {
    let course = Course::new();
    course.write("problems/echo/problem.yaml", settings);
    course.write("problems/echo/.timelimit", "1\n");
    for (number, name) in (1..).zip(tests) {
        for extension in ["in", "ans"] {
            course.write(&format!("problems/echo/data/{name}.{extension}"), format!("{number}\n"));
        }
    }
    files.iter().for_each(|(name, text)| drop(course.write(&format!("problems/echo/{name}"), text)));
    course
}

fn plain(settings: &str, files: &[(&str, &str)]) -> Course {
    package(settings, &["sample/1", "secret/10", "secret/2"], files)
}

#[track_caller]
fn assert_earns(course: &Course, code: &str, verdict: &str, score: Value) {
    let result = course.run("echo", "a.py", code);
    assert_eq!((&result["verdict"], &result["score"]), (&verdict.into(), &score), "{result:#}");
}

fn verified(course: &Course) -> Value {
    course.judge(&["verify", "echo", "--json"]).json()["problems"][0].take()
}

#[test]
fn a_pass_fail_package_is_worth_all_or_nothing() {
    let course = plain("", &[]);
    let right = course.run("echo", "a.py", ECHO);
    let tests: Vec<_> = right["tests"].as_array().unwrap().iter().map(|it| json!([it["name"], it["hidden"]])).collect();
    assert_eq!(json!(tests), json!([["sample/1", false], ["secret/10", true], ["secret/2", true]]));
    assert_eq!(
        (&right["score"], &right["language"]),
        (&json!(100), &json!(if has("pypy3") { "pypy" } else { "python" }))
    );
    assert_earns(&course, &echo_but("1", "n = 0"), "WA", json!(0));
    assert_earns(&course, &echo_but("3", "exit(1)"), "RE", json!(0));
    assert_eq!(course.run("echo", "a.py", format!("import numpy\n{ECHO}"))["language"], "python");
    assert_verdict(&course.run("echo", "a.js", "console.log(require('fs').readFileSync(0, 'utf8'))"), "AC");
}

#[test]
fn the_default_validator_takes_its_flags_from_the_problem_and_the_group() {
    for (flags, own, output, verdict) in [
        ("", "", "yes  1.0", "AC"),
        ("", "", "Yes 1.00", "WA"),
        ("case_sensitive", "", "yes 1.0", "WA"),
        ("", "space_change_sensitive", "yes  1.0", "WA"),
        ("float_tolerance 1e-3", "", "Yes 1.0005", "AC"),
        ("float_tolerance 1e-3", "float_tolerance 1e-6", "Yes 1.0005", "WA"),
        ("float_relative_tolerance 0.5", "", "Yes nan", "WA"),
    ] {
        let own = format!("output_validator_flags: {own}");
        let files = [("data/secret/1.ans", "Yes 1.0\n"), ("data/secret/testdata.yaml", &own)];
        let course = package(&format!("validator_flags: {flags}"), &["secret/1"], &files);
        assert_verdict(&course.run("echo", "a.py", format!("print('{output}')")), verdict);
    }
    plain("validator_flags: float_tolerence 1", &[])
        .judge(&["verify"])
        .exits(2)
        .says("did you mean `float_tolerance`?");
}

#[test]
fn a_zip_is_graded_like_its_folder_and_kept_from_programs() {
    let course = plain("", &[]);
    let mut zip = zip::ZipWriter::new(File::create(course.path("problems/zipped.zip")).unwrap());
    for file in files_in(&course.path("problems/echo")) {
        let name = file.strip_prefix(course.path("problems")).unwrap();
        zip.start_file(name.to_str().unwrap(), SimpleFileOptions::default()).unwrap();
        zip.write_all(&fs::read(&file).unwrap()).unwrap();
    }
    zip.add_symlink("echo/data/secret/3.in", "../sample/1.in", SimpleFileOptions::default()).unwrap();
    zip.add_symlink("echo/data/secret/3.ans", "../sample/1.ans", SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap();
    assert_eq!(course.run("problems/zipped.zip", "a.py", ECHO)["tests"].as_array().unwrap().len(), 4);

    let unpacked = files_in(&course.path(".judge/packages")).into_iter().find(|file| file.ends_with("2.ans")).unwrap();
    course.write("submissions/sample-right/zipped.py", ECHO);
    course.write("submissions/sample-spy/zipped.py", format!("open({unpacked:?})\n{ECHO}"));
    let results = course.judge(&["grade", "--problem", "zipped", "--json"]).exits(0).json();
    assert_eq!([&results["results"][0]["verdict"], &results["results"][1]["verdict"]], ["AC", "RE"]);
}

#[test]
fn what_would_change_a_grade_is_refused() {
    let course = plain("", &[("data/secret/3.in", "")]);
    course.judge(&["verify"]).exits(2).says("3.in has no .ans file");
    symlink(course.write("private.txt", ""), course.path("problems/echo/data/secret/3.ans")).unwrap();
    course.judge(&["verify"]).exits(2).says("leads out of the package");
    plain("validation: custom", &[]).judge(&["verify"]).exits(2).says("output_validators/ has none");
    plain("limits: { memory: 1GB }", &[]).judge(&["verify"]).exits(2).says("problem.yaml:1:19: limits.memory");
    plain("type: submit-answer", &[]).judge(&["verify"]).exits(2).says("not answer files");
}

#[test]
fn strays_from_the_format_are_understood() {
    let settings = "\u{feff}validation: default\r\ncolour: red\r\nconstants: { call: input }\r\n";
    let files = [
        ("data/sample/shown.in", "7\n"),
        ("data/secret/old.in", "8\r\n"),
        ("data/secret/old.out", "\u{feff}8\r\n"),
        ("submissions/accepted/a.py", "print({{call}}())"),
        ("submissions/mixed/b.py", "# @EXPECTED_RESULTS@: WRONG-ANSWER, RUN-ERROR\nexit(1)"),
    ];
    let course = plain(settings, &files);
    course.judge(&["verify"]).exits(0).says("unknown key `colour`").says("shown.in has no answer").says("mixed/b.py");
    course.judge(&["run", "echo", "problems/echo/submissions/accepted/a.py"]).exits(0);
}

fn subtasks(settings: &str, root: &str, more: &[(&str, &str)]) -> Course {
    let root = format!("on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100\n{root}");
    let files = [
        ("data/testdata.yaml", &*root),
        ("data/sample/testdata.yaml", "accept_score: 0\ngrader_flags: first_error"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        ("data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\nrange: 0 30\ngrader_flags: min"),
        ("data/secret/b/testdata.yaml", "accept_score: 35\nrange: 0 70\ngrader_flags: sum"),
    ];
    let tests = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/deeper/1"];
    package(&format!("type: scoring\n{settings}"), &tests, &[&files, more].concat())
}

#[test]
fn a_group_that_continues_does_so_inside_one_that_breaks() {
    let files = [("data/secret/testdata.yaml", "on_reject: continue\naccept_score: 25")];
    let course = package("type: scoring", &["secret/1", "secret/2", "secret/3", "secret/4"], &files);
    assert_earns(&course, &echo_but("1", "n = 0"), "WA", json!(75));
}

#[test]
fn legacy_groups_are_scored_by_their_flags() {
    let course = subtasks("", "", &[]);
    assert_earns(&course, &echo_but("1", "n = 0"), "AC", json!(100));
    assert_earns(&course, &echo_but("5", "n = 0"), "WA", json!(65));
    let result = course.run("echo", "a.py", echo_but("2", "exit(1)"));
    assert_eq!((&result["score"], &result["tests"][2]["verdict"]), (&json!(70), &json!("SKIPPED")));
    let groups = json!([
        { "name": "a", "verdict": "RE", "score": 0, "max_score": 30 },
        { "name": "b", "verdict": "AC", "score": 70, "max_score": 70 },
    ]);
    assert_eq!(result["groups"], groups);
}

#[test]
fn a_checker_gives_scores_and_a_grader_adds_them_up() {
    let checker = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write(input())\nexit(42)";
    let grader = "import sys\nprint('AC', max(float(line.split()[1]) for line in sys.stdin) + ('min' in sys.argv))";
    let files = [("output_validators/check.py", checker), ("graders/grade.py", grader)];
    let course = subtasks("validation: custom score", "grading: custom", &files);
    assert_earns(&course, "print(20)", "AC", json!(21));
    assert_earns(&course, "print(31)", "JE", Value::Null);
    course.write("problems/echo/graders/grade.py", "print('fine')");
    assert_earns(&course, "print(20)", "JE", Value::Null);
}

#[test]
fn groups_of_2025_have_shares_and_prerequisites() {
    let checker = "import sys\nwords = input().split()\n\
        if words[1:]: open(sys.argv[3] + 'score_multiplier.txt', 'w').write(words[1])\n\
        exit(42 if words[0] == open(sys.argv[2]).read().strip() and sys.argv[4:] == ['{{word}}', 'a b'] else 43)";
    let files = [
        ("output_validator/check.py", checker),
        ("data/test_group.yaml", "output_validator_args: [word, a b]"),
        ("data/secret/a/test_group.yaml", "max_score: {{first}}"),
        ("data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a"),
        ("data/secret/c/test_group.yaml", "max_score: 20\nscore_aggregation: min"),
    ];
    let tests = ["sample/1", "secret/a/1", "secret/b/1", "secret/b/tidy/1", "secret/b/tidy/2", "secret/c/1"];
    let course = package(&format!("{FINAL}type: scoring\nconstants: {{ first: 20, word: word }}"), &tests, &files);
    assert_earns(&course, ECHO, "AC", json!(100));
    assert_earns(&course, &echo_but("4", "n = 0"), "WA", json!(80));
    assert_earns(&course, &echo_but("2", "n = 0"), "WA", json!(20));
    assert_earns(&course, &echo_but("3, 6", "n = f'{n} 0.5'"), "AC", json!(80));
    assert_earns(&course, &echo_but("2", "n = '2 0.5'"), "JE", Value::Null);
}

#[test]
fn a_test_can_bring_arguments_and_files() {
    let files = [("data/secret/1.yaml", "args: [note]\nfull_feedback: true"), ("data/secret/1.files/note", "1")];
    let course = package(FINAL, &["secret/1"], &files);
    let result = course.run("echo", "a.py", "import sys\nprint(open(sys.argv[1]).read())");
    assert_eq!((&result["verdict"], &result["tests"][0]["hidden"]), (&json!("AC"), &json!(false)));
}

#[test]
fn a_language_that_the_package_does_not_take_needs_a_person() {
    let course = plain(&format!("{FINAL}languages: [c, python3]"), &[]);
    assert_verdict(&course.run("echo", "a.py", ECHO), "AC");
    assert_verdict(&course.run("echo", "a.rs", "fn main() {}"), "REVIEW");
}

#[test]
fn identical_tests_share_a_run() {
    let course = plain("", &[("data/secret/2.in", "2\n"), ("data/secret/2.ans", "2\n")]);
    course.write("a.py", format!("import os\nkept = 'x' * (os.urandom(1)[0] << 16)\n{ECHO}"));
    let tests =
        course.judge(&["run", "echo", "a.py", "--json", "--rerun", "-j", "1"]).json()["results"][0]["tests"].take();
    let usage = |at: usize| ["cpu_ms", "wall_ms", "memory_kib"].map(|key| tests[at][key].clone());
    assert_eq!(usage(1), usage(2));
}

#[test]
fn included_drivers_start_the_program() {
    let files = [
        ("include/python3/main.py", "from echo import same\nprint(same(input()))"),
        (
            "include/c/driver.c",
            "#include <stdio.h>\nint same(int);\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", same(n)); }",
        ),
    ];
    let course = plain("", &files);
    assert_verdict(&course.run("echo", "echo.py", "def same(n): return n"), "AC");
    assert_verdict(&course.run("echo", "echo.c", "int same(int n) { return n; }"), "AC");
    assert_verdict(&course.run("echo", "echo.c", "int same(int n) { return 1; }"), "WA");
    assert_verdict(&plain(FINAL, &[("include/default/unused.py", "")]).run("echo", "a.py", ECHO), "AC");
}

#[test]
fn a_validator_may_bring_its_own_build_script() {
    let files = [
        ("output_validators/own/build", "#!/bin/bash -e\ngcc -o check check.c\ncp start run\nchmod +x run"),
        ("output_validators/own/start", "#!/bin/sh\nexec \"$(dirname \"$0\")/check\""),
        ("output_validators/own/check.c", "#include <stdio.h>\nint main(void) { return getchar() == 'y' ? 42 : 43; }"),
    ];
    let course = plain("validation: custom", &files);
    assert_earns(&course, "print('y')", "AC", json!(100));
    assert_earns(&course, "print('n')", "WA", json!(0));
}

#[test]
fn an_interactive_package_needs_no_answers() {
    let files = [("output_validator/game/game.c", GUESS_INTERACTOR), ("data/secret/1.in", "77\n")];
    let course = package(&format!("{FINAL}type: interactive"), &[], &files);
    assert_verdict(&course.run("echo", "a.c", guesser("", FLUSH, "")), "AC");
    assert_verdict(&course.run("echo", "a.py", "print(1)"), "WA");
}

#[test]
fn a_time_limit_is_stated_or_derived_once() {
    let limit = |course: &Course| {
        course.write("a.py", ECHO);
        course.judge(&["run", "echo", "a.py", "--json"]).json()["problems"][0]["time_limit_ms"].take()
    };
    assert_eq!(limit(&plain(&format!("{FINAL}limits: {{ time_limit: 1.5 }}"), &[])), 1500);
    let files = [(".timelimit", ""), ("domjudge-problem.ini", "name='x'\r\ntimelimit='2.5'\r\n")];
    assert_eq!(limit(&plain("", &files)), 2500);

    // Each run takes 110 ms, or up to 90 ms more by chance.
    let busy = "#include <stdio.h>\n#include <time.h>\n\
        int main(void) { long until = 110000 + time(0) % 10 * 9000; while (clock() < until); putchar(getchar()); }";
    let course = plain("limits: { time_multiplier: 100 }", &[(".timelimit", ""), ("submissions/accepted/a.c", busy)]);
    let derived = limit(&course);
    assert!((12_000..=25_000).contains(&derived.as_u64().unwrap()), "{derived}");
    fs::remove_dir_all(course.path(".judge/runs")).unwrap();
    let again = course.judge(&["run", "echo", "a.py", "--json", "--rerun"]);
    assert_eq!((&again.json()["problems"][0]["time_limit_ms"], again.stderr.contains("timing")), (&derived, false));
}

#[test]
fn a_package_has_no_time_factors() {
    let course = plain("", &[(".timelimit", "0.3")]);
    let busy = format!("import time # as if with numpy\nwhile time.process_time() < 0.5: pass\n{ECHO}");
    assert_verdict(&course.run("echo", "a.py", busy), "TLE");
}

#[test]
fn verify_holds_the_jury_to_its_folders_and_lists_what_it_cannot_run() {
    let validator = "import sys\nexit(42 if int(input()) <= int(sys.argv[1]) else 43)";
    let (wrong, crash) = (echo_but("3", "n = 0"), echo_but("2", "exit(1)"));
    let files = [
        ("data/testdata.yaml", "input_validator_flags: 3"),
        ("input_format_validators/bounds.py", validator),
        ("submissions/accepted/right.py", ECHO),
        ("submissions/accepted/right.class", ""),
        ("submissions/accepted/right.hs", "main = interact id"),
        ("submissions/wrong_answer/late.py", &wrong),
        ("submissions/runtime_error/crash.py", &crash),
    ];
    let course = plain("", &files);
    let found = verified(&course);
    assert_eq!((&found["faults"], found["solutions"].as_array().unwrap().len()), (&json!([]), 3));
    course.judge(&["verify", "echo"]).exits(0).says("Not run: submissions/accepted/right.hs").says("1 not run");

    course.write("problems/echo/submissions/wrong_answer/right.py", ECHO);
    course.write("problems/echo/submissions/accepted/wrong.py", &wrong);
    course.write("problems/echo/data/testdata.yaml", "input_validator_flags: 2");
    let expected = json!([
        "input_format_validators/bounds.py refuses test secret/2",
        "submissions/accepted/wrong.py may get only AC, but gets WA on test secret/2",
        "submissions/wrong_answer/right.py should get WA, but does not on any test",
    ]);
    assert_eq!(verified(&course)["faults"], expected);
    course.judge(&["verify", "echo"]).exits(1);
}

#[test]
fn verify_follows_submissions_yaml_and_the_checkers_own_tests() {
    let checker = "import sys\nif input() == open(sys.argv[2]).read().strip(): exit(42)\n\
        open(sys.argv[3] + 'judgemessage.txt', 'w').write('not the same')\nexit(43)";
    let mixed = "n = int(input())\nprint(0 if n == 2 else n if n == 1 else 1 // 0)";
    let files = [
        ("output_validator/check.py", checker),
        ("submissions/accepted/right.py", ECHO),
        ("submissions/wrong_answer/mixed.py", mixed),
        ("data/invalid_output/1.in", ""),
        ("data/invalid_output/1.ans", "1\n"),
        ("data/invalid_output/1.out", "2\n"),
    ];
    let course = plain(FINAL, &files);
    let faults = |yaml: &str| {
        course.write("problems/echo/submissions/submissions.yaml", yaml);
        verified(&course)["faults"].to_string()
    };
    assert!(faults("").contains("mixed.py may get only AC or WA, but gets RE on test secret/2"));
    let lenient = "wrong_answer: { permitted: [AC, WA, RTE], message: the same }\n";
    assert_eq!(faults(lenient), "[]");
    assert!(faults("wrong_answer/*: { permitted: [AC, WA, RTE] }").contains("may get only AC or WA"));
    assert!(
        faults(&format!("{lenient}'*/{{mixed,b}}.py': {{ sample: {{ required: [WA] }} }}")).contains("not on `sample`")
    );
    assert!(faults(&format!("{lenient}accepted/*: {{ message: hello }}")).contains("does not get the message `hello`"));
    course.write("problems/echo/data/invalid_output/1.out", "1\n");
    assert!(faults(lenient).contains("invalid_output/1.out is accepted"));
}
