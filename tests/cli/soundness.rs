//! Problems that would give wrong grades stop grading, and tests count however they were saved.

use std::fs;

use serde_json::json;

use crate::checkers::{GUESS_INTERACTOR, guesser};
use crate::support::{Course, assert_verdict};

const NUMBER: &str = "reference: reference.py\ntests: { public: 1, hidden: 6, search: 0 }
input: [n: { type: int, min: 1, max: 1000 }]\n";
const SUM: &str = "print(sum(map(int, input().split())))";

fn with_reference(spec: &str, code: &str) -> Course {
    let course = Course::new();
    course.write("problems/p/problem.yaml", spec);
    course.write("problems/p/reference.py", code);
    course.write("class/sample/a.py", "print(1)");
    course
}

/// All commands but the first find the set stored.
#[track_caller]
fn assert_stops(course: &Course, cause: &str) {
    course.judge(&["gen"]).exits(2).says(cause);
    course.judge(&["grade", "class"]).exits(2).says(cause);
    course.judge(&["run", "p", "class/sample/a.py"]).exits(2).says(cause);
    course.judge(&["export", "p", "--to", "icpc", "--out", "out"]).exits(2).says(cause);
    course.judge(&["verify"]).exits(1).says(cause);
    assert!(!course.path("results/grades.csv").exists() && !course.path("out").exists());
}

#[test]
fn a_reference_must_repeat_its_answers() {
    let course = with_reference(NUMBER, "import os\nprint(os.urandom(8).hex())");
    course.judge(&["grade", "class"]).exits(2).says("two answers to one input");
}

#[test]
fn a_checker_must_accept_the_reference() {
    let course = with_reference(&format!("{NUMBER}compare: {{ checker: check.py }}"), "print(input())");
    course.write("problems/p/check.py", "exit(42)");
    course.judge(&["gen"]).exits(0);
    fs::remove_dir_all(course.path(".judge/builds")).unwrap();
    course.judge(&["gen"]).exits(0);
    assert!(!course.path(".judge/builds").exists());

    let picky = "import sys\nif input() == '1000': sys.stderr.write('quotes 1000'); exit(43)\nexit(42)";
    course.write("problems/p/check.py", picky);
    assert_stops(&course, "the checker rejects the reference's own answer on test all-");
    assert!(!course.judge(&["gen"]).stderr.contains("quotes"));
    course.write("problems/p/check.py", "raise ValueError('no good')");
    course.judge(&["gen"]).exits(2).says("given the reference's own answer").says("ValueError: no good");
}

#[test]
fn an_interactor_must_accept_the_reference() {
    let course = with_reference(&format!("{}compare: {{ interactor: game.c }}", NUMBER.replace(".py", ".c")), "");
    course.write("problems/p/game.c", GUESS_INTERACTOR);
    course.write("problems/p/reference.c", guesser("high = 999;", "fflush(stdout);", ""));
    course.judge(&["gen"]).exits(2).says("the interactor rejects the reference's own answer");
}

#[test]
fn answers_must_differ_unless_the_spec_says_otherwise() {
    assert_stops(&with_reference(NUMBER, "def double(n): return 2 * n"), "the reference prints nothing");
    let course = with_reference(NUMBER, "print(input() == '617')");
    assert_stops(&course, "have the same answer");
    let rare = course.write("problems/p/tests/rare.in", "617\n");
    course.judge(&["gen"]).exits(0);
    fs::remove_file(rare).unwrap();
    course.write("problems/p/problem.yaml", format!("{NUMBER}constant_answer: true"));
    course.judge(&["verify", "--mutants", "0"]).exits(0);
    assert_verdict(&course.run("p", "a.py", "print(False)"), "AC");

    let tiny = with_reference(&format!("{NUMBER}compare: {{ tolerance: 0.01 }}"), "print(int(input()) / 1e6)");
    tiny.judge(&["gen"]).exits(2).says("have the same answer");
}

#[test]
fn a_greeting_needs_no_key() {
    let course = with_reference("reference: reference.py", "print('Hello')");
    course.write("problems/p/tests/1.in", "");
    assert_verdict(&course.run("p", "a.py", "print('Hello')"), "AC");
    course.write("problems/p/reference.py", "def greet(): print('Hello')");
    course.judge(&["gen"]).exits(2).says("the reference prints nothing");
}

#[test]
fn a_reference_that_is_only_a_function_gets_the_driver() {
    for (file, code) in [
        ("reference.py", "def twice(n):\n    return n * 2\n"),
        ("reference.c", "// No main() here.\nint twice(int n) { return n * 2; }\n"),
        ("reference.rs", "fn twice(n: i32) -> i32 { n * 2 }\n"),
        ("Solution.java", "class Solution { int twice(int n) { return n * 2; } }\n"),
        ("whole.py", "def twice(n):\n    return n\nread = input\nprint(2 * twice(int(read())))\n"),
    ] {
        let course = Course::new();
        let spec = NUMBER.replace("reference.py", file) + "sanitize: true\nfunction: { name: twice, returns: int }";
        course.write("problems/p/problem.yaml", spec);
        course.write(&format!("problems/p/{file}"), code);
        assert_verdict(&course.run("p", "a.py", "def twice(n): return n + n"), "AC");
        let found = course.run("p", "a.py", "def twice(n): return n + n + (n == 1000)");
        assert_eq!((&found["verdict"], &found["example"]["answer"]), (&json!("WA"), &json!("2000\n")), "{file}");
        if file == "reference.py" {
            let strength = course.judge(&["verify", "--json"]).exits(0).json()["problems"][0]["strength"].take();
            assert!(strength["killed"].as_u64() > Some(0) && strength["survivors"] == json!([]), "{strength}");
        }
    }
}

#[test]
fn a_change_to_the_function_gives_new_answers() {
    let spec = format!("{NUMBER}function: {{ name: is_odd, returns: bool }}");
    let course = with_reference(&spec, "def is_odd(n): return n % 2 == 1");
    course.judge(&["gen"]).exits(0);
    course.write("problems/p/problem.yaml", spec.replace("bool }", "bool, booleans: [odd, even] }"));
    assert_verdict(&course.run("p", "a.py", "def is_odd(n): return bool(n & 1)"), "AC");
}

#[test]
fn a_condition_must_leave_more_than_trivial_inputs() {
    let spec = "reference: reference.py\ntests: { public: 0, hidden: 8, search: 0 }\ninput:
  - n: { type: int, min: 1, max: 50 }
  - items: { type: repeat, count: n, lines: [x: { type: int, min: 1, max: 100 }] }\n";
    let course = with_reference(&format!("{spec}require: ['count(x, x) == 1']"), "print(sum(map(int, open(0))))");
    assert_stops(
        &course,
        "the condition `count(x, x) == 1` leaves only trivial inputs: no generated test has n above 1",
    );
    for (require, code) in [("'count(x, x) == 1'", 2), ("'count(x, x) == 1', n <= 1", 0), ("sum(x) <= 60", 0)] {
        let groups = format!("groups: {{ a: {{ points: 1, require: [{require}] }}, b: {{ points: 1 }} }}");
        course.write("problems/p/problem.yaml", format!("{spec}{groups}"));
        course.judge(&["gen"]).exits(code);
    }
}

#[test]
fn gen_says_why_it_made_fewer_tests() {
    let course = with_reference(NUMBER, "print(input())");
    assert_eq!(course.judge(&["gen", "--json"]).json()["problems"][0]["shortfalls"], json!([]));
    course.write("problems/p/problem.yaml", NUMBER.replace("1000", "4").replace("public: 1", "public: 0"));
    for _ in 0..2 {
        course.judge(&["gen"]).exits(0).says("has 4 of the 6 hidden tests asked for: no other inputs were found");
    }
}

#[test]
fn a_file_that_looks_like_a_test_must_be_read() {
    for name in [
        "tests/3.in.txt",
        "tests/input1.txt",
        "tests/big_output.txt",
        "tests/3.IN ",
        "tests/3.in copy",
        "tests/03",
        "tests/test3.txt",
        "tests/all/deep/3.in",
        "samples/more/3.in",
        "samples/3.expected",
        "test/3.in",
        "Sample/3.in",
        "hidden-tests/3.in",
    ] {
        let course = Course::with_sum();
        course.write(&format!("problems/sum/{name}"), "1 1\n");
        course.write("a.py", SUM);
        course.judge(&["run", "sum", "a.py"]).exits(2).says(&format!("{name}`")).says("would not be read");
        course.judge(&["verify"]).exits(2).says(name);
    }
    let course = Course::with_sum();
    for name in ["README.md", "README", "notes.txt", "make_input.py", "gen2.sh", "a.in~", "Thumbs.db", ".DS_Store"] {
        course.write(&format!("problems/sum/tests/{name}"), "text");
    }
    course.write("problems/sum/notes/3.in", "text");
    assert_verdict(&course.run("sum", "a.py", SUM), "AC");
}

#[test]
fn a_hand_written_test_keeps_its_letters() {
    let course = Course::new();
    course.write("problems/p/problem.yaml", "compare: exact");
    let utf16: Vec<_> = "\u{feff}café\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (at, saved) in [&b"caf\xe9\r\n"[..], b"caf\xe9", "\u{feff}café\n".as_bytes(), &utf16].iter().enumerate() {
        course.write(&format!("problems/p/tests/{at}.in"), saved);
        course.write(&format!("problems/p/tests/{at}.ans"), saved);
    }
    assert_verdict(&course.run("p", "a.py", "assert input() == 'café'\nprint('café')"), "AC");
}

#[test]
fn bytes_that_are_not_text_stay_as_they_are() {
    const HEX: &str = "print(open(0, 'rb').read().hex())";
    let course = Course::new();
    course.write("problems/p/problem.yaml", "");
    course.write("problems/p/tests/1.in", b"\x89\r\n\0\xe9");
    course.write("problems/p/tests/1.ans", "890d0a00e9");
    assert_verdict(&course.run("p", "a.py", HEX), "AC");

    course.write("problems/p/problem.yaml", "verbatim: true");
    course.write("package/problem.yaml", "limits: { time_limit: 1 }");
    for dir in ["problems/p/tests", "package/data/secret"] {
        course.write(&format!("{dir}/2.in"), b"caf\xe9");
        course.write(&format!("{dir}/2.ans"), "636166e9");
    }
    assert_verdict(&course.run("p", "a.py", HEX), "AC");
    assert_verdict(&course.run("package", "a.py", HEX), "AC");
}

#[test]
fn an_export_keeps_the_bytes_that_the_reference_printed() {
    let code = "open(1, 'wb').write(b'caf\\xe9 ' + input().encode())";
    let course = with_reference(NUMBER, code);
    course.judge(&["export", "p", "--to", "public", "--out", "out"]).exits(0);
    course.write("out/a.py", code);
    course.judge(&["-C", "out", "run", "p", "out/a.py"]).exits(0);
}

#[test]
fn an_export_loses_no_test_to_another_of_its_name() {
    let course = Course::new();
    course.write("problems/p/problem.yaml", "");
    for (name, number) in [("all-1", "1"), ("all/1", "2")] {
        course.write(&format!("problems/p/tests/{name}.in"), number);
        course.write(&format!("problems/p/tests/{name}.ans"), number);
    }
    course.judge(&["export", "p", "--to", "gradescope", "--out", "out"]).exits(2).says("two tests called `all-1`");
}
