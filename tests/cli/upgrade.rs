//! What an earlier release stored stays in use, until the problem changes.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::generating::{contents, with_secret};
use crate::support::{Course, assert_verdict, shipped};

/// The ids of the public and the hidden tests of `double`, as released and as generator version 1 would have them.
const RELEASED: [&str; 2] = ["7c02f48c93dd570dc6d7bf0c9e528c72", "7b3be6176c3babc9ff434662157b45e4"];
const EARLIER: [&str; 2] = ["fcdde8e8f04005bf3ef139aeceeaf267", "42f62687f19eae9ab7e2f24d7e71e677"];
const INTERACTOR: &str = "compare: { interactor: interactor.py }\n";

fn released_course() -> Course {
    let course = Course::new();
    let archive = File::open(shipped("tests/cli/released/course.tar.gz")).unwrap();
    tar::Archive::new(flate2::read::GzDecoder::new(archive)).unpack(course.path("")).unwrap();
    course
}

/// The released course, in which `double` has tests that today's generator cannot make.
fn course_of_an_earlier_generator() -> Course {
    let course = released_course();
    let hidden = format!("testdata/double/hidden/{}", EARLIER[1]);
    fs::rename(course.path(&format!("testdata/double/hidden/{}", RELEASED[1])), course.path(&hidden)).unwrap();
    for path in [format!("{hidden}/manifest.json"), "testdata/double/public/manifest.json".into()] {
        course.write(&path, course.read(&path).replace(RELEASED[0], EARLIER[0]).replace(RELEASED[1], EARLIER[1]));
    }
    course
}

fn set_of(course: &Course, problem: &str) -> Value {
    course.judge(&["gen", problem, "--json"]).exits(0).json()["problems"][0]["set"].take()
}

/// The sets, and each submission's verdict, score and tests.
fn grades(course: &Course) -> Value {
    let results: Value = serde_json::from_str(&course.read("results/results.json")).unwrap();
    let each = |list: &Value, pick: &dyn Fn(&Value) -> Value| list.as_array().unwrap().iter().map(pick).collect();
    let graded = |it: &Value| {
        let tests: Value = each(&it["tests"], &|test| json!([test["name"], test["verdict"]]));
        json!([it["student"], it["problem"], it["verdict"], it["score"], tests])
    };
    Value::Array(vec![
        each(&results["problems"], &|problem| problem["set"].clone()),
        each(&results["results"], &graded),
    ])
}

#[test]
fn a_released_course_is_regraded_on_its_stored_tests_to_the_same_grades() {
    let course = released_course();
    let before = grades(&course);
    let tests = contents(&course.path("testdata"));
    let history = contents(&course.path("results/history/001"));
    course.judge(&["report", "results/results.json"]).exits(0).says("92.5");
    course.judge(&["grade", "submissions"]).exits(0);
    assert_eq!(grades(&course), before);
    assert_eq!(contents(&course.path("testdata")), tests);
    assert_eq!(contents(&course.path("results/history/001")), history);
}

#[test]
fn a_set_of_an_earlier_generator_stays_until_it_is_renewed() {
    let course = course_of_an_earlier_generator();
    assert_eq!(set_of(&course, "double"), EARLIER[1]);
    course.judge(&["gen", "double", "--harden"]).exits(2).says("judge gen double --renew");
    course.judge(&["gen", "double", "--renew"]).exits(0);
    assert_ne!(set_of(&course, "double"), EARLIER[1]);
    assert!(course.path(&format!("testdata/double/hidden/{}/all-01.in", EARLIER[1])).exists());
    assert!(course.path(&format!("testdata/double/earlier/{}/public-all-01.in", EARLIER[0])).exists());
}

#[test]
fn a_change_leaves_an_earlier_generator_and_undoing_it_comes_back() {
    let course = course_of_an_earlier_generator();
    let spec = course.read("problems/double/problem.yaml");
    course.write("problems/double/problem.yaml", spec.replace("max: 9", "max: 8"));
    assert_ne!(set_of(&course, "double"), EARLIER[1]);
    course.write("problems/double/problem.yaml", spec);
    assert_eq!(set_of(&course, "double"), EARLIER[1]);
}

#[test]
fn missing_tests_of_an_earlier_generator_stop_the_grading() {
    for part in ["hidden", "public"] {
        let course = course_of_an_earlier_generator();
        let folder = format!("testdata/double/{part}");
        fs::remove_dir_all(course.path(&folder)).unwrap();
        course.judge(&["grade", "submissions"]).exits(2).says(&folder).says("judge gen double --renew");
        assert!(!course.path(&folder).exists());
    }
}

#[test]
fn tests_of_a_later_format_are_refused_and_kept() {
    for folder in ["public".into(), format!("hidden/{}", RELEASED[1])] {
        let course = released_course();
        course.write(&format!("testdata/double/{folder}/manifest.json"), r#"{ "format": 2, "cases": {} }"#);
        let stored = contents(&course.path("testdata"));
        course.judge(&["gen", "double"]).exits(2).says("manifest.json was written by a later release");
        // New hidden tests would go into another folder.
        if folder == "public" {
            course.judge(&["gen", "double", "--renew"]).exits(2).says("a later release");
        }
        assert_eq!(contents(&course.path("testdata")), stored);
    }
}

/// A manifest under the released id is enough to show that the set is looked for there.
#[test]
fn a_reference_that_needs_repairs_keeps_its_released_id() {
    let course = Course::new();
    let spec = "input: [n: { type: int, min: 1, max: 9 }]\ntests: { public: 0, hidden: 2, search: 0 }\n";
    let code = b"// caf\xe9\r\n#include <stdio.h>\r\nvoid main() { putchar(getchar()); fflush(stdout); _exit(0); }\r\n";
    course.write("problems/p/problem.yaml", format!("reference: reference\n{spec}"));
    course.write("problems/p/reference/main.c", code);
    course.write("problems/p/reference/Thumbs.db", "x");
    course.write("problems/p/reference/target/log", "y");
    let id = "17ce5ffec976847537b93f092ff819a2";
    let manifest = json!({ "format": 1, "id": id, "tests": [], "checksum": "0".repeat(64) });
    course.write(&format!("testdata/p/hidden/{id}/manifest.json"), manifest.to_string());
    with_secret(&course, "a", &["gen"]).exits(2).says("an earlier release of judge made its tests");
}

/// Asserts that the right program passes `double` and an empty one earns nothing, and gives the set.
fn assert_sound(course: &Course) -> Value {
    assert_verdict(&course.run("double", "right.py", "print(2 * int(input()))"), "AC");
    assert_eq!(course.run("double", "empty.py", "input()")["score"], 0);
    set_of(course, "double")
}

#[test]
fn answers_follow_the_interactor_as_it_is_removed_and_added() {
    for starts_interactive in [true, false] {
        let course = released_course();
        let interactive = course.read("problems/double/problem.yaml");
        let mut specs = [interactive.replace(INTERACTOR, ""), interactive];
        if starts_interactive {
            specs.reverse();
        } else {
            fs::remove_dir_all(course.path("testdata/double")).unwrap();
        }
        let sets = [0, 1, 0, 1].map(|turn| {
            course.write("problems/double/problem.yaml", &specs[turn]);
            assert_sound(&course)
        });
        assert_ne!(sets[0], sets[1]);
        assert_eq!(sets[..2], sets[2..]);
    }
}

#[test]
fn an_extension_that_drops_the_interactor_has_its_own_answers() {
    let course = released_course();
    course.write("problems/plain/problem.yaml", "extends: double\ncompare: { interactor: null, ignore_case: true }\n");
    let stored = contents(&course.path("testdata/double"));
    assert_verdict(&course.run("plain", "right.py", "print(2 * int(input()))"), "AC");
    assert_eq!(contents(&course.path("testdata/double")), stored);
}

#[test]
fn answers_that_are_rightly_empty_keep_their_set() {
    let course = released_course();
    course.write("problems/double/problem.yaml", course.read("problems/double/problem.yaml").replace(INTERACTOR, ""));
    course.write("problems/double/reference.py", "print(end='last' if input() == '9' else '')");
    let set = set_of(&course, "double");
    assert_eq!(course.read("testdata/double/public/public-all-01.ans"), "");
    assert_eq!(set_of(&course, "double"), set);
}

#[test]
fn answers_follow_the_function_as_it_is_added_and_removed() {
    let course = released_course();
    let program = course.read("problems/double/problem.yaml").replace(INTERACTOR, "");
    let function = "def double(n):\n    return 2 * n\n";
    course.write("problems/double/reference.py", function);
    for _ in 0..2 {
        course.write("problems/double/problem.yaml", &program);
        course.judge(&["gen", "double"]).exits(2).says("the reference prints nothing");
        course.write("problems/double/problem.yaml", format!("{program}function: {{ name: double, returns: int }}\n"));
        assert_verdict(&course.run("double", "right.py", function), "AC");
        assert_verdict(&course.run("double", "wrong.py", function.replace('2', "3")), "WA");
    }
}
