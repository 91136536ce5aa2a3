//! `sanitize: true`: what it finds, and that it moves no limit.

use serde_json::Value;

use crate::support::{Course, assert_verdict};

fn course() -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "limits: { time: 1s, memory: 64MiB }\nsanitize: true\n");
    course
}

/// Adds the two numbers, after `statements` on line 4.
fn program(statements: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b);\n{statements}\n\
         printf(\"%d\", a + b); }}\n"
    )
}

fn reason(result: &Value, test: usize) -> &str {
    result["tests"][test]["reason"].as_str().unwrap_or_default()
}

#[test]
fn they_give_the_line_in_every_sandbox_and_quote_no_hidden_test() {
    let course = course();
    course.write("a.c", program("int *p = malloc(8); if (a == 20) p[2] = 1;"));
    course.write("b.c", program("if (a == 20) a += 2147483647;"));
    for mode in ["auto", "namespaces", "landlock", "none"] {
        if mode != "auto"
            && course.judge(&["--sandbox", mode, "run", "sum", "a.c"]).stderr.contains("cannot be confined")
        {
            continue;
        }
        for (name, found) in [("a.c", "an access out of bounds"), ("b.c", "a signed integer overflow")] {
            let ran = course.judge(&["--sandbox", mode, "run", "sum", name, "--json"]);
            let result = &ran.json()["results"][0];
            assert_verdict(result, "RE");
            assert_eq!(reason(result, 1), format!("the sanitizers found {found}, at line 4 of {name}"), "{mode}");
            assert!(!ran.stdout.contains("2147483647"));
        }
    }
}

#[test]
fn they_work_in_cpp_and_leave_other_languages_alone() {
    let course = course();
    let result = course.run("sum", "a.cpp", program("int *p = new int; delete p; a = *(volatile int *)p;"));
    assert_eq!(reason(&result, 0), "the sanitizers found a use of memory after it was freed, at line 4 of a.cpp");
    assert_verdict(&course.run("sum", "a.py", "print(sum(map(int, input().split())))"), "AC");
}

#[test]
fn the_limits_are_those_of_a_plain_build() {
    let course = course();
    // 1.2 million blocks take 38 MiB, and more than 64 MiB with the sanitizers.
    let blocks =
        |count| program(&format!("for (int i = 0; i < {count}; i++) {{ char *volatile p = malloc(24); *p = 1; }}"));
    let fill = "char *volatile p = malloc(80 << 20); for (int i = 0; i < 80 << 20; i += 4096) p[i] = 1;";
    assert_verdict(&course.run("sum", "a.c", blocks(1_200_000)), "AC");
    assert_verdict(&course.run("sum", "a.c", blocks(9_000_000)), "MLE");
    assert_verdict(&course.run("sum", "a.c", program(fill)), "MLE");
    assert_verdict(&course.run("sum", "a.c", program("if (a == 20) exit(3);")), "RE");
    // An optimiser removes this loop, and without one it takes many seconds.
    assert_verdict(&course.run("sum", "a.c", program("if (a == 20) for (long i = 0; i < 1L << 34; i++) {}")), "AC");
}

#[test]
fn sanitizers_that_do_not_work_cost_no_marks() {
    let course = course();
    course.write("judge.toml", "[languages.c]\nsanitize = \"-fsanitize=nothing\"\n");
    assert_verdict(&course.run("sum", "a.c", program("")), "JE");
}
