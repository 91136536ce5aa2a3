//! What a failing student is told.

use crate::support::Course;

fn feedback(course: &Course, name: &str, code: &str) -> String {
    course.write(&format!("submissions/sample/{name}"), code);
    course.judge(&["grade"]).exits(0);
    course.read("results/feedback/sample.txt")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn each_group_that_lost_points_is_explained_and_each_failed_test_is_named() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "groups: { a: { points: 40 }, b: { points: 60, scoring: each } }\n");
    for name in ["a-2", "b-2"] {
        course.write(&format!("problems/sum/tests/{name}.in"), "5 6\n");
        course.write(&format!("problems/sum/tests/{name}.ans"), "11\n");
    }
    let text = feedback(&course, "sum.py", "print(-8)\n");
    assert_has(
        &text,
        &["in the group a", "in the group b", "Also failed", "+ -8", "0 passed, 1 failed; no need to run the other 1"],
    );
}

#[test]
fn a_failing_c_program_gets_warnings_and_the_sanitizers_line_but_the_same_verdict() {
    let code = "#include <stdio.h>\nint main(void) {\nint a, b, unset; scanf(\"%d %d\", &a, &b);\n\
        a += 2147483647;\nprintf(\"%d %d\\n\", a, unset); }\n";
    let text = feedback(&Course::with_sum(), "sum.c", code);
    assert_has(&text, &["WA wrong answer", "sum.c:5:", "uninitialized", "signed integer overflow, at line 4 of sum.c"]);
}

#[test]
fn a_long_public_input_is_shrunk_and_a_failure_that_needs_a_full_line_has_an_example() {
    let course = Course::new();
    let line = "{ type: string, length: 1..300, alphabet: a-z }";
    course.write("problems/size/problem.yaml", format!("reference: size.py\ninput: [line: {line}]\n"));
    course.write("problems/size/size.py", "print(len(input()))\n");
    course.write("problems/size/samples/1.in", "z".repeat(60));
    assert_has(
        &feedback(&course, "size.py", "print(len(input()) + 1)\n"),
        &["A small input that fails", "Input\n    a\n"],
    );
    let text = feedback(&course, "size.py", "print(min(len(input()), 299))\n");
    assert_has(&text, &["A small input that fails", "Answer\n    300\n"]);
}

#[test]
fn a_slip_at_an_exact_boundary_has_an_example() {
    let course = Course::new();
    let number = "{ type: int, min: 0, max: 5000 }";
    course.write("problems/gap/problem.yaml", format!("reference: gap.c\ninput: [{{ a: {number}, b: {number} }}]\n"));
    let code =
        "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", b - a > 137); }\n";
    course.write("problems/gap/gap.c", code);
    assert_has(
        &feedback(&course, "gap.c", &code.replace("> 137", ">= 137")),
        &["A small input that fails", "expected `0`, got `1`"],
    );
}
