//! `rules`: what a broken one does to a grade. `src/rules/cases.txt` has what each rule means.

use serde_json::{Value, json};

use crate::support::{Course, assert_verdict};

const PLAIN: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const LOOPS: &str = "total = 0\nfor word in input().split():\n    total += int(word)\nprint(total)\n";
const USES_SUM: &str = "add = sum\nprint(add(map(int, input().split())))\n";
const GROUPS: &str = "rules: { forbid: [sum] }\n\
    groups: { works: { points: 70 }, style: { points: 30, rules: { forbid: [loop] } } }\n";

fn course(spec: &str) -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", spec);
    course
}

fn grades(course: &Course, args: &[&str]) -> Value {
    let json = course.judge(&[args, &["--json"]].concat()).json();
    let row = |it: &Value| (it["student"].as_str().unwrap().to_string(), json!([it["verdict"], it["score"]]));
    json["results"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_rule_costs_the_whole_or_its_group_and_feedback_gives_the_line_also_on_gradescope() {
    let course = course(GROUPS);
    for (student, code) in
        [("empty", ""), ("loops", LOOPS), ("plain", PLAIN), ("summed", USES_SUM), ("wrong", "print(3)")]
    {
        course.write(&format!("class/{student}/sum.py"), code);
    }
    course.write("class/plain/scratch.py", "for x in []: print(sum(x))");
    let expected = json!({
        "empty": ["WA", 0], "loops": ["WA", 70], "plain": ["AC", 100], "summed": ["CE", 0], "wrong": ["WA", 0],
    });
    assert_eq!(grades(&course, &["grade", "class", "--junit", "junit.xml"]), expected);
    let (loops, summed) = (course.read("results/feedback/loops.txt"), course.read("results/feedback/summed.txt"));
    assert!(
        loops.contains("The group style earns nothing") && loops.contains("line 2 of sum.py uses a loop"),
        "{loops}"
    );
    assert!(summed.contains("line 1 of sum.py uses `sum`") && !summed.contains("does not compile"), "{summed}");
    assert!(course.read("junit.xml").contains("line 2 of sum.py uses a loop"));

    course.judge(&["export", "sum", "--to", "gradescope", "--out", "gradescope"]).exits(0);
    assert_eq!(grades(&course, &["-C", "gradescope", "grade", course.path("class").to_str().unwrap()]), expected);
    course.judge(&["export", "sum", "--to", "icpc", "--out", "icpc"]).exits(2).says("`rules`");
}

#[test]
fn changing_the_rules_runs_nothing_again() {
    let course = course("rules: { forbid: [goto] }\n");
    course.write("class/loops/sum.py", LOOPS);
    assert_eq!(grades(&course, &["grade", "class"])["loops"], json!(["AC", 100]));
    course.write("problems/sum/problem.yaml", GROUPS);
    let ran = course.judge(&["-v", "grade", "class", "--json"]);
    assert_eq!(ran.json()["results"][0]["score"], 70);
    assert!(ran.stderr.contains("grading loops") && !ran.stderr.contains("judging"), "{}", ran.stderr);
}

#[test]
fn code_that_cannot_be_checked_gets_the_compilers_error_or_a_person() {
    let course = course("rules: { forbid: [loop] }\n");
    let broken = course.run("sum", "a.py", "for x in:\n");
    assert_verdict(&broken, "CE");
    assert!(broken["message"].as_str().unwrap().contains("SyntaxError"));
    let digraphs = "#include <stdio.h>\nint main(void) <% int a, b; \
        while (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\", a + b); %>";
    assert_verdict(&course.run("sum", "a.c", digraphs), "REVIEW");
    assert_verdict(&course.run("sum", "script", "#!/bin/sh\nread a b\necho $((a + b))\n"), "REVIEW");
}

#[test]
fn a_function_is_held_to_them_without_its_driver() {
    let input = "input: [{ a: { type: int, min: 0, max: 9000 }, b: { type: int, min: 0, max: 9000 } }]";
    let rules = "rules: { forbid: [loop, import, global, math], require: [recursion] }";
    let course = course(&format!("{input}\nfunction: {{ name: add, returns: int }}\n{rules}\n"));
    for (name, code) in [
        ("a.py", "def add(a, b):\n    return add(a + 1, b - 1) if b else a\n"),
        ("a.c", "int add(int a, int b) { return b ? add(a + 1, b - 1) : a; }"),
        ("A.java", "class A { int add(int a, int b) { return b > 0 ? add(a + 1, b - 1) : a; } }"),
        ("a.rs", "fn add(a: i32, b: i32) -> i32 { if b > 0 { add(a + 1, b - 1) } else { a } }"),
    ] {
        assert_verdict(&course.run("sum", name, code), "AC");
    }
    let idle = course.run(
        "sum",
        "a.cpp",
        "int idle(int n) { return n ? idle(n - 1) : 0; }\nint add(int a, int b) { return a + b; }",
    );
    assert_eq!(idle["message"], "it must use recursion, and nothing calls the code at line 1 of a.cpp");
    // The driver imports `floor` for the student.
    let floor = course.run("sum", "a.py", "def add(a, b):\n    return add(a + 1, b - 1) if b else floor(a)\n");
    assert_eq!(floor["message"], "line 2 of a.py uses `math`, which is forbidden");
}

#[test]
fn staff_files_and_files_that_make_does_not_use_are_not_held_to_them() {
    let course = course("languages: { c: { compile: make, run: ./sum } }\nrules: { forbid: [loop] }\n");
    course.write("problems/sum/provided/Makefile", "sum: main.c add.c\n\tcc -o sum main.c add.c\n");
    let main = "#include <stdio.h>\nint add(int, int);\n\
        int main(void) { int a, b; while (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\", add(a, b)); }";
    course.write("problems/sum/provided/main.c", main);
    course.write("work/add.c", "int add(int a, int b) { return a + b; }");
    course.write("work/mine.c", "int main(void) { for (;;); }");
    course.judge(&["run", "sum", "work"]).exits(0);
    course.write("work/add.c", "int add(int a, int b) {\nwhile (b--) a++; return a; }");
    course.judge(&["run", "sum", "work"]).exits(1).says("line 2 of add.c uses a loop");
}

#[test]
fn verify_holds_known_solutions_to_them() {
    let course = course(GROUPS);
    course.write("problems/sum/solutions/compile_error/summed.py", USES_SUM);
    course.write("problems/sum/solutions/wrong_answer/loops.py", LOOPS);
    course.judge(&["verify"]).exits(0);
    course.write("problems/sum/solutions/accepted/summed.py", USES_SUM);
    course.write("problems/sum/solutions/accepted/loops.py", LOOPS);
    course
        .judge(&["verify"])
        .exits(1)
        .says("line 1 of summed.py uses `sum`")
        .says("since line 2 of loops.py uses a loop");
}

#[test]
fn rules_that_cannot_work_are_refused_at_load() {
    for (spec, message) in [
        ("rules: { forbid: [loops] }", "did you mean `loop`?"),
        ("groups: { a: { points: 1, rules: { require: [recursoin] } } }", "did you mean `recursion`?"),
        ("rules: { forbid: [sort], require: [sort()] }", "is forbidden too"),
        ("languages: [javascript]\nrules: { forbid: [loop] }", "rules can be checked only in"),
    ] {
        course(spec).judge(&["verify"]).exits(2).says(message);
    }
}

#[test]
fn code_for_unit_tests_is_held_to_them_also_as_a_notebook() {
    let course = Course::new();
    let groups = "groups: { style: { points: 30, rules: { require: [recursion] } }, works: { points: 70 } }";
    let spec =
        format!("reference: reference.py\nunit: unittest\nsubmit: [lab.py]\nrules: {{ forbid: [loop] }}\n{groups}");
    course.write("problems/lab/problem.yaml", spec);
    course.write("problems/lab/reference.py", "def twice(n): return 2 * n");
    let test = "import lab, unittest\nclass T(unittest.TestCase):\n  def test_twice(self):\n    \
        for n in range(3): self.assertEqual(lab.twice(n), 2 * n)\n";
    course.write("problems/lab/tests/test_lab.py", test);
    let cells = json!([{ "cell_type": "code", "source": "def twice(n): return n and 2 + twice(n - 1)" }]);
    course.write("class/notebook/lab.ipynb", json!({ "nbformat": 4, "cells": cells }).to_string());
    course.write("class/idle/lab.py", "def twice(n): return n + n\ndef idle(): idle()");
    course.write("class/loops/lab.py", "def twice(n): return sum(2 for _ in range(n))");
    course.write("class/empty/lab.py", "");
    let expected = json!({ "empty": ["RE", 0], "idle": ["WA", 70], "loops": ["CE", 0], "notebook": ["AC", 100] });
    assert_eq!(grades(&course, &["grade", "class"]), expected);
}
