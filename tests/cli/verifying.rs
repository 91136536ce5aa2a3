//! `judge verify`, `gen --harden`, `stress` and the example in the feedback.

use std::fs;

use crate::generating::{SPEC, TOTAL, contents, course, hidden_folder, with_secret};
use crate::support::{Course, assert_verdict};

/// Wrong only for five items with certain totals, which no edge case aims at.
fn rarely_wrong() -> String {
    TOTAL
        .replace("while (n--)", "for (int i = 0; i < n; i++)")
        .replace("total);", "total + (total % 13 == 7 && n == 5));")
}

fn faults(course: &Course) -> String {
    course.judge(&["verify", "--mutants", "0", "--json"]).exits(1).json()["problems"][0]["faults"].to_string()
}

#[test]
fn a_sound_problem_gets_its_coverage_time_and_strength() {
    let course = course();
    course.write("problems/total/reference.c", TOTAL.replace("total);", "total > 5000000 ? -1 : total);"));
    let found = course.judge(&["verify", "--json"]).exits(0).json()["problems"][0].take();
    let bounds = found["groups"].as_array().unwrap().iter().flat_map(|group| group["bounds"].as_array().unwrap());
    assert_eq!(bounds.filter(|bound| bound["reached"] == true).count(), 8);
    assert_eq!(found["time"]["limit_ms"], 1000);
    assert!(found["strength"]["killed"].as_u64() >= Some(4), "{found:#}");
    course
        .judge(&["verify"])
        .says("reference.c:6  printf(\"%d\\n\", total [->-]{+>=+} 5000000")
        .says("Suggested limit");
}

#[test]
fn each_kind_of_fault_is_reported() {
    let course = course();
    let planted = course.write("problems/total/solutions/wrong_answer/right.c", TOTAL);
    assert!(faults(&course).contains("solutions/wrong_answer/right.c should get WA, but gets AC"));
    fs::remove_file(planted).unwrap();

    course.write("problems/total/reference.c", TOTAL.replace("total);", "total > 20000);"));
    assert!(faults(&course).contains("a constant passes every test of group `small`"));

    let clock = "struct timespec now; timespec_get(&now, TIME_UTC); total += now.tv_nsec; printf";
    course.write("problems/total/reference.c", format!("#include <time.h>\n{}", TOTAL.replace("printf", clock)));
    assert!(faults(&course).contains("not deterministic"));

    course.write("problems/total/reference.c", TOTAL);
    course.write("problems/total/samples/1.in", "1\n5\n");
    course.write("problems/total/samples/1.ans", "6\n");
    course.write("problems/total/samples/2.in", "0\n");
    let both = faults(&course);
    assert!(
        both.contains("disagrees with the reference") && both.contains("line 1: `n` is below its minimum"),
        "{both}"
    );
}

#[test]
fn hardening_kills_a_wrong_solution_with_tests_that_can_be_made_again() {
    let course = course();
    course.write("problems/total/solutions/wrong_answer/rare.c", rarely_wrong());
    let verify = ["verify", "--mutants", "0"];
    let secret =
        ["a", "b", "c", "d"].into_iter().find(|secret| with_secret(&course, secret, &verify).code == 1).unwrap();
    let before = contents(&hidden_folder(&course, "total", secret)).len();
    with_secret(&course, secret, &["gen", "--harden", "--mutants", "0"])
        .exits(0)
        .says("killed    solutions/wrong_answer/rare.c");
    with_secret(&course, secret, &verify).exits(0);

    let hardened = contents(&hidden_folder(&course, "total", secret));
    assert_eq!(hardened.len(), before + 2);
    assert!(course.read("problems/total/hardening.json").len() < 60);
    fs::remove_dir_all(course.path("testdata")).unwrap();
    fs::remove_dir_all(course.path(".judge")).unwrap();
    assert_eq!(contents(&hidden_folder(&course, "total", secret)), hardened);
}

#[test]
fn stress_shrinks_without_the_secret_or_the_tests() {
    let course = course();
    fs::remove_file(course.path(".judge/secret")).unwrap();
    course.write("wrong.c", TOTAL.replace("total += value", "total += value < -700 ? 0 : value"));
    let found = course.judge(&["stress", "total", "wrong.c", "--json", "--save", "failing.in"]).exits(1).json();
    assert_eq!([&found["input"], &found["answer"], &found["output"]], ["1\n-701\n", "-701\n", "0\n"]);
    assert_eq!(course.read("failing.in"), "1\n-701\n");
    course.write("right.c", TOTAL);
    assert_eq!(course.judge(&["stress", "total", "right.c", "--runs", "50", "--json"]).exits(0).json()["found"], false);
    assert!(!course.path(".judge/secret").exists() && !course.path("testdata").exists());
}

#[test]
fn feedback_gets_an_example_only_when_no_public_test_fails() {
    let course = course();
    course.write("problems/total/problem.yaml", format!("{SPEC}tests: {{ public: 0 }}\n"));
    course.write("problems/total/samples/1.in", "2\n3 4\n");
    let wrong = TOTAL.replace("total += value", "total += value == 1000 ? 0 : value");
    let result = course.run("total", "wrong.c", &wrong);
    assert_verdict(&result, "WA");
    assert_eq!(result["example"]["input"], "1\n1000\n");
    assert!(course.run("total", "seen.c", TOTAL.replace("= 0", "= 1")).get("example").is_none());

    fs::remove_dir_all(course.path(".judge/builds")).unwrap();
    assert_eq!(course.run("total", "wrong.c", &wrong)["example"], result["example"]);
    assert!(!course.path(".judge/builds").exists());
}
