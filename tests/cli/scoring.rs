//! What a failed sample costs, and how numbers are compared: at home, and the same in an export.

use serde_json::{Value, json};

use crate::support::Course;

/// A program that echoes its input, but for these.
fn failing(inputs: &str) -> String {
    format!("n = input()\nprint(0 if n in {inputs:?}.split() else n)")
}

/// The problem `p`, whose tests are `(file, number)`, and its ICPC export.
fn exported(spec: &str, tests: &[(&str, u32)]) -> Course {
    let course = Course::new();
    course.write("problems/p/problem.yaml", spec);
    for (name, number) in tests {
        course.write(&format!("problems/p/{name}.in"), format!("{number}\n"));
        course.write(&format!("problems/p/{name}.ans"), format!("{number}\n"));
    }
    course.judge(&["export", "p", "--to", "icpc", "--out", "package"]).exits(0);
    course
}

#[track_caller]
fn assert_scores(course: &Course, cases: &[(&str, &str, u32)]) {
    for (inputs, verdict, score) in cases {
        for problem in ["p", "package"] {
            let result = course.run(problem, "a.py", failing(inputs));
            let found = json!([result["verdict"], result["score"], result["max_score"]]);
            assert_eq!(found, json!([verdict, score, 100]), "{problem} failing {inputs}: {result:#}");
        }
    }
}

#[test]
fn a_failed_sample_costs_its_group() {
    let spec = "input: [n: { type: int, min: 1, max: 99 }]\ngroups:
  extra: { points: 0 }
  small: { points: 40, require: [n <= 10] }
  large: { points: 60, scoring: each }";
    let samples = [("samples/1", 1), ("samples/2", 20), ("samples/large-3", 3)];
    let tests = [("tests/small/a", 5), ("tests/large/a", 50), ("tests/large/b", 51), ("tests/extra/a", 99)];
    let course = exported(spec, &[&samples[..], &tests].concat());
    assert_scores(
        &course,
        &[
            ("", "AC", 100),
            ("1", "WA", 60),
            ("20", "WA", 70),
            ("3", "WA", 70),
            ("20 3 50", "WA", 40),
            ("99", "AC", 100),
        ],
    );
    course.write("a.py", failing("1"));
    course.judge(&["run", "p", "a.py"]).exits(1).says("1 of 1 test passed, but a sample failed");

    course.write("problems/p/problem.yaml", format!("{spec}\npublic: [small-a, large-a, large-b]"));
    course.judge(&["export", "p", "--to", "public", "--out", "out"]).exits(0);
    course.write("out/a.py", failing("3"));
    assert_eq!(course.judge(&["-C", "out", "run", "p", "out/a.py", "--json"]).json()["results"][0]["score"], 70);
}

#[test]
fn a_failed_sample_fails_the_only_group() {
    assert_scores(&exported("", &[("samples/1", 1), ("tests/a", 2)]), &[("1", "WA", 0)]);
}

#[test]
fn a_sample_of_no_known_group_counts_where_it_costs_least() {
    let spec = "groups: { a: { points: 70 }, b: { points: 30 } }";
    let course = exported(spec, &[("samples/1", 1), ("samples/a-2", 2), ("tests/a/x", 3), ("tests/b/x", 4)]);
    assert_scores(&course, &[("", "AC", 100), ("1", "WA", 70), ("1 3", "WA", 30), ("1 4", "WA", 70), ("2", "WA", 30)]);
}

/// Each case is an answer, an output, and whether that is right.
#[track_caller]
fn assert_comparisons(compare: &str, cases: &[(&str, &str, bool)]) {
    let course = Course::new();
    course.write("problems/p/problem.yaml", format!("groups: {{ all: {{ points: 1, scoring: each }} }}\n{compare}"));
    for (at, (answer, output, _)) in cases.iter().enumerate() {
        course.write(&format!("problems/p/tests/{at}.in"), format!("{output}\n"));
        course.write(&format!("problems/p/tests/{at}.ans"), format!("{answer}\n"));
    }
    course.judge(&["export", "p", "--to", "icpc", "--out", "package"]).exits(0);
    for problem in ["p", "package"] {
        let result = course.run(problem, "echo.py", "print(input())");
        let tests: &Vec<Value> = result["tests"].as_array().unwrap();
        assert_eq!(tests.len(), cases.len());
        for (test, (answer, output, is_right)) in tests.iter().zip(cases) {
            assert_eq!(test["verdict"], if *is_right { "AC" } else { "WA" }, "{problem}: {answer} and {output}");
        }
    }
}

#[test]
fn a_zero_may_have_a_sign() {
    let cases = [
        ("0.00", "-0.00", true),
        ("-0.00", "0.00", true),
        ("(0.0,1.5)", "(-0.0,1.5)", true),
        ("-0", "0", true),
        ("0", "-0", false),
        ("0.00", "-0.0", false),
        ("0.01", "-0.01", false),
        ("1.5", "1.50", false),
        ("a0.0", "a-0.0", false),
        ("7", "07", false),
    ];
    assert_comparisons("", &cases);
    assert_comparisons("compare: exact", &[("0.00", "-0.00", false), ("0.00", "0.00", true)]);
    assert_comparisons("compare: [exact, ignore_case]", &[("0.00", "-0.00", false), ("a", "A", true)]);
}

#[test]
fn a_tolerance_reaches_numbers_in_text_and_spares_integers() {
    let long = "9".repeat(400);
    let cases = [
        ("0.50.", "0.5001.", true),
        ("$3.50", "$3.5", true),
        ("x=3.50,", "x=3.4999,", true),
        ("(1.0,-2.0)", "(1,-2.0001)", true),
        ("12.5%", "12.501%", true),
        ("x=0.0000001", "x=1e-07", true),
        ("x=0.00", "x=-0.0001", true),
        ("1.0-2.0", "1.0-2.00", true),
        ("5", "5.0001", true),
        ("5", "+05", true),
        ("0", "-0", true),
        ("$3.50", "$3.60", false),
        ("$3.50", "3.50", false),
        ("0.50.", "0.50", false),
        ("x=3.50", "y=3.50", false),
        ("x=3.50", "x=-3.50", false),
        ("(1.0,2.0)", "(1.0,2.0,3.0)", false),
        ("1000000007", "1000000008", false),
        ("1000000007.", "1000000008.", false),
        ("n=1000000007", "n=1000000008", false),
        ("100000000000000000001", "100000000000000000002", false),
        (&long, &format!("{long}9"), false),
        ("12:05", "12:5", false),
        ("10.0.0.10", "10.0.0.1", false),
        ("a1e5", "a10e4", false),
        ("1.0", "nan", false),
    ];
    assert_comparisons("compare: { tolerance: 1e-3 }", &cases);
}
