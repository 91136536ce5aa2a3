//! `judge gen --harden --class`, and `hardening.json`.

use std::fs;

use serde_json::{Value, json};

use crate::generating::{hidden_folder, tests_in, with_secret};
use crate::support::{Course, Ran};

const SECRET: &str = "class";
const SPEC: &str = "\
reference: reference.c
input:
  - a: { type: int, min: 1000, max: 999999 }
    b: { type: int, min: 1000, max: 999999 }
tests: { public: 1, hidden: 4, search: 0 }
";

/// Adds two numbers, after the statement `slip`.
fn sum(slip: &str) -> String {
    let start = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n";
    format!(
        r#"{start}int main(void) {{ long a, b; scanf("%ld %ld", &a, &b); long s = a + b; {slip}; printf("%ld\n", s); }}"#
    )
}

fn course(spec: &str, reference: &str) -> Course {
    let course = Course::new();
    course.write("problems/sum/problem.yaml", spec);
    course.write("problems/sum/reference.c", reference);
    course
}

fn hand_in(course: &Course, student: &str, code: &str) {
    course.write(&format!("class/{student}/sum.c"), code);
}

/// A condition that is false on all of today's tests, and true on the other inputs for which `rare` is.
fn only_elsewhere(course: &Course, rare: &str) -> String {
    let hidden = tests_in(&hidden_folder(course, "sum", SECRET));
    let tests = hidden.into_iter().chain(tests_in(&course.path("testdata/sum/public")));
    tests.fold(format!("({rare})"), |condition, (_, answer)| format!("{condition} && a + b != {}", answer.trim()))
}

fn harden(course: &Course, options: &[&str]) -> Ran {
    with_secret(course, SECRET, &[&["gen", "sum", "--harden", "--class", "class"], options].concat())
}

fn hardened(course: &Course, exit: i32) -> Value {
    harden(course, &["--json"]).exits(exit).json()["problems"][0]["hardened"].take()
}

fn scores(course: &Course) -> Vec<Value> {
    let results = with_secret(course, SECRET, &["grade", "class", "--json"]).json();
    results["results"].as_array().unwrap().iter().map(|result| result["score"].clone()).collect()
}

#[test]
fn one_test_catches_several_slips_and_the_grades_change_as_told() {
    let course = course(SPEC, &sum(""));
    for student in ["a", "b", "c"] {
        hand_in(&course, student, &sum(""));
    }
    hand_in(&course, "d", &sum(&format!("s += {}", only_elsewhere(&course, "a % 7 == 3"))));
    hand_in(&course, "e", &sum(&format!("if ({}) abort()", only_elsewhere(&course, "b % 5 == 2"))));
    hand_in(&course, "f", &sum("s = 0"));
    hand_in(&course, "g", "not C");
    assert_eq!(scores(&course), [100, 100, 100, 100, 100, 0, 0]);
    let before = tests_in(&hidden_folder(&course, "sum", SECRET));

    let told = harden(&course, &["-j", "1"]).exits(0).says("added 1 test").says("the 5 submissions").says("caught 2");
    let told = told.says("d  from 100 (AC) to 0 (WA)").says("e  from 100 (AC) to 0 (RE)").says("2 grades would change");
    assert_eq!(scores(&course), [100, 100, 100, 0, 0, 0, 0]);
    let mut after = tests_in(&hidden_folder(&course, "sum", SECRET));
    after.retain(|test| !before.contains(test));
    let [(input, _)] = &after[..] else { panic!("{after:?}") };
    let record = course.read("problems/sum/hardening.json");
    assert!(![&told.stdout, &told.stderr, &record].iter().any(|text| text.contains(input.trim())));

    harden(&course, &[]).exits(0).says("added 0 tests").says("No grade would change");
    fs::remove_file(course.path("problems/sum/hardening.json")).unwrap();
    let change = |student, verdict| json!({ "student": student, "before": { "verdict": "AC", "score": 100 }, "after": { "verdict": verdict, "score": 0 } });
    assert_eq!(hardened(&course, 0)["class"]["changes"], json!([change("d", "WA"), change("e", "RE")]));
    assert_eq!(course.read("problems/sum/hardening.json"), record);
}

#[test]
fn a_submission_is_tried_in_each_group_that_it_passes() {
    let groups =
        "groups:\n  small: { points: 40, require: [a < 5000] }\n  large: { points: 60, require: [a >= 5000] }\n";
    let course = course(&format!("{SPEC}{groups}"), &sum(""));
    hand_in(&course, "a", &sum(&format!("s += a >= 5000 || {}", only_elsewhere(&course, "b % 3 == 1"))));
    harden(&course, &[]).exits(0).says("added 1 test").says("a  from 40 (WA) to 0 (WA)");
}

#[test]
fn a_flaky_submission_adds_nothing_and_one_that_hangs_is_caught() {
    let course = course(&format!("{SPEC}limits: {{ time: 100ms }}\n"), &sum(""));
    let rare = only_elsewhere(&course, "a % 3 == 1");
    let coin = "struct timespec t; clock_gettime(CLOCK_REALTIME, &t); srand(t.tv_nsec)";
    hand_in(&course, "flaky", &sum(&format!("{coin}; s += {rare} && rand() % 8 == 0")));
    let found = hardened(&course, 0);
    assert_eq!([&found["added"], &found["class"]["set_aside"][0]["student"]], [&json!(0), &json!("flaky")]);
    assert!(!course.path("problems/sum/hardening.json").exists());

    hand_in(&course, "hangs", &sum(&format!("while ({rare})")));
    harden(&course, &[]).exits(0).says("added 1 test").says("hangs  from 100 (AC) to 0 (TLE)").says("added for flaky");
}

#[test]
fn a_class_that_agrees_against_the_reference_makes_it_suspect_until_staff_give_the_answer() {
    let course = course(SPEC, &sum(""));
    let slip = sum(&format!("s += {}", only_elsewhere(&course, "a % 7 == 3")));
    hand_in(&course, "a", &slip);
    hand_in(&course, "b", &slip.replace("%ld\\n", " %ld"));
    hand_in(&course, "c", &sum(""));
    // Those that fail every test in their own ways do not make the others a minority.
    for wrong in 1..4 {
        hand_in(&course, &format!("wrong{wrong}"), &sum(&format!("s = {wrong}")));
    }
    let told = harden(&course, &[]).exits(1).says("The reference is suspect").says("2 submissions agree");
    assert!(!course.path("problems/sum/hardening.json").exists());
    let [input, answer, other] = ["in", "ans", "class"].map(|end| course.read(&format!(".judge/disputed/sum.{end}")));
    assert_eq!(other.trim().parse::<i64>().unwrap(), answer.trim().parse::<i64>().unwrap() + 1);
    assert!(!told.stdout.contains(input.trim()) && !told.stderr.contains(input.trim()));

    course.write("problems/sum/tests/checked.in", input);
    course.write("problems/sum/tests/checked.ans", answer);
    assert_eq!(hardened(&course, 0)["class"]["suspect"], Value::Null);
}

#[test]
fn a_reference_that_is_wrong_on_a_test_of_today_is_suspect_too() {
    let course = course(SPEC, &sum("s += a > 5000"));
    for student in ["a", "b"] {
        hand_in(&course, student, &sum(""));
    }
    hand_in(&course, "c", &sum("s += a > 5000"));
    let suspect = hardened(&course, 1)["class"]["suspect"].take();
    assert_eq!([&suspect["students"], &suspect["with_reference"]], [&json!(["a", "b"]), &json!(1)]);
}

#[test]
fn the_numbers_of_an_earlier_generator_add_no_tests_and_are_replaced() {
    let course = course(SPEC, &sum(""));
    let before = tests_in(&hidden_folder(&course, "sum", SECRET));
    hand_in(&course, "a", &sum(&format!("s += {}", only_elsewhere(&course, "a % 7 == 3"))));
    course.write("problems/sum/hardening.json", r#"{"format":2,"generator":1,"groups":{"all":[901,902]}}"#);
    assert_eq!(tests_in(&hidden_folder(&course, "sum", SECRET)), before);
    with_secret(&course, SECRET, &["gen", "--renew"]).exits(0).says("harden again");
    harden(&course, &[]).exits(0).says("added 1 test");
    assert_eq!(tests_in(&hidden_folder(&course, "sum", SECRET)).len(), before.len() + 1);

    course.write("problems/sum/hardening.json", r#"{"format":2,"generator":99,"groups":{}}"#);
    with_secret(&course, SECRET, &["gen"]).exits(2).says("a later release");
}

#[test]
fn the_class_votes_on_arguments_and_written_files_too() {
    let program = |slip: &str| {
        let code = sum(slip).replace("main(void)", "main(int count, char **words)");
        code.replace(
            r#"scanf("%ld %ld", &a, &b)"#,
            r#"a = atol(words[1]); scanf("%ld", &b); freopen("out.txt", "w", stdout)"#,
        )
    };
    let course = course(&format!("{SPEC}arguments: [a]\nwrites: [out.txt]\n"), &program("s += a > 5000"));
    hand_in(&course, "a", &program(""));
    hand_in(&course, "b", &program("").replace("%ld\\n", " %ld"));
    assert_eq!(hardened(&course, 1)["class"]["suspect"]["students"], json!(["a", "b"]));
}

#[test]
fn in_a_large_class_an_input_that_one_fails_is_tried_on_all() {
    let course = course(&SPEC.replace("max: 999999", "max: 1019"), &sum(""));
    course
        .write("judge.toml", "[languages.shell]\nextensions = [\"sh\"]\nrun = \"sh {main}\"\nversion = \"-c true\"\n");
    let rare = only_elsewhere(&course, "a == 1007 && b >= 1012");
    for student in 0..100 {
        // Most fail at once, which makes the class large and the test quick.
        let slip = if student < 8 { format!("[ $(({rare})) = 0 ] || exit 1") } else { "exit 1".into() };
        course.write(&format!("class/s{student}/sum.sh"), format!("# {student}\nread a b\n{slip}\necho $((a + b))\n"));
    }
    harden(&course, &[]).exits(0).says("added 1 test").says("caught 8").says("8 grades would change");
}
