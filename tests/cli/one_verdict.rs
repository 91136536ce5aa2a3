//! One submission, one verdict: cached or not, with or without shortcuts, at home or in any export.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::languages::{C, PYTHON};
use crate::support::{Course, assert_verdict, files_in, has, shipped};

const NO_SHORTCUTS: &str = "[languages.c]\nshortcuts = []\n[languages.cpp]\nshortcuts = []\nprecompile = []\n\
    [languages.python]\nstartup = 'plain'\n[languages.java]\nshort_run = []\n";

/// The results by student.
fn grade(course: &Course, home: &str, problem: &str, more: &[&str]) -> BTreeMap<String, Value> {
    let class = course.path("class");
    let args = [&["-C", home, "grade", class.to_str().unwrap(), "-p", problem, "--json"], more].concat();
    let results = course.judge(&args).exits(0).json()["results"].as_array().unwrap().clone();
    results.into_iter().map(|result| (result["student"].as_str().unwrap().into(), result)).collect()
}

fn grades(results: &BTreeMap<String, Value>) -> Vec<String> {
    results.iter().map(|(student, result)| format!("{student}: {} {}", result["verdict"], result["score"])).collect()
}

/// Copies a shipped problem with those that it may extend, and makes a class of its known solutions.
fn course_of(folder: &str, problem: &str) -> Course {
    let course = Course::new();
    for name in [problem, problem.split('-').next().unwrap()].into_iter().filter(|it| shipped(folder).join(it).exists())
    {
        course.copy(&format!("{folder}/{name}"), &format!("problems/{name}"));
        course.shorten_search(name);
    }
    let solutions = course.path(&format!("problems/{problem}/solutions"));
    for path in files_in(&solutions) {
        let parts: Vec<_> = path.strip_prefix(&solutions).unwrap().iter().map(|part| part.to_str().unwrap()).collect();
        let student = parts[..2].join("-").replace('.', "-");
        course.write(&format!("class/{student}/{}", parts[1..].join("/")), fs::read(&path).unwrap());
    }
    course
}

/// The export shares the builds, but not the runs.
fn grade_in_export(course: &Course, export: &str, problem: &str) -> BTreeMap<String, Value> {
    fs::create_dir_all(course.path(&format!("{export}/.judge"))).unwrap();
    std::os::unix::fs::symlink(course.path(".judge/builds"), course.path(&format!("{export}/.judge/builds"))).unwrap();
    grade(course, export, problem, &[])
}

fn check(folder: &str, problem: &str) {
    let course = course_of(folder, problem);
    let home = grade(&course, ".", problem, &[]);
    assert!(home.values().all(|result| result["score"].is_number()), "{problem}: {:?}", grades(&home));
    let same = |way: &str, other: &BTreeMap<_, _>| assert_eq!(grades(other), grades(&home), "{problem}, {way}");
    same("cached", &grade(&course, ".", problem, &[]));
    same("with --rerun", &grade(&course, ".", problem, &["--rerun"]));

    let export = |to: &str, out: &str| course.judge(&["export", problem, "--to", to, "--out", out]);
    let grade_in = |export: &str| grade_in_export(&course, export, problem);
    export("gradescope", "gradescope").exits(0);
    same("on Gradescope", &grade_in("gradescope"));

    export("public", "public").exits(0);
    let public = |result: &Value| -> Vec<_> {
        let tests = result["tests"].as_array().unwrap().iter().filter(|test| test["hidden"] == false);
        let mut verdicts: Vec<_> = tests.map(|test| test["verdict"].to_string()).collect();
        verdicts.sort();
        verdicts
    };
    for (student, result) in grade_in("public") {
        assert_eq!(public(&result), public(&home[&student]), "{problem} for students: {student}");
    }

    let package = export("icpc", &format!("contest/problems/{problem}"));
    if package.code == 0 {
        // A package has one time limit, and runs Python as PyPy unless the course names its own.
        course.write("contest/judge.toml", "[languages.python]\nrun = '/usr/bin/python3 {main}'\n");
        let limit = course.path(&format!("contest/problems/{problem}/.timelimit"));
        assert!(limit.exists());
        let in_contest = grade_in("contest");
        for (student, result) in &home {
            let is_timed = |result: &Value| result["tests"].as_array().unwrap().iter().any(|it| it["verdict"] == "TLE");
            let other = &in_contest[student];
            if !is_timed(result) {
                assert_eq!(other["score"], result["score"], "{problem} as a package: {student}");
            }
            assert_eq!(other["verdict"] == "AC", result["verdict"] == "AC", "{problem} as a package: {student}");
        }
    } else {
        package.exits(2).says("a package takes whole programs");
    }

    course.write("judge.toml", NO_SHORTCUTS);
    same("without shortcuts", &grade(&course, ".", problem, &[]));
}

#[test]
fn every_known_solution_of_every_shipped_problem_has_one_verdict() {
    let mut checked = 0;
    for entry in fs::read_dir(shipped("problems")).unwrap().map(Result::unwrap).filter(|it| it.path().is_dir()) {
        let needs_prover = fs::read_to_string(entry.path().join("problem.yaml")).unwrap().contains("proof:");
        if !needs_prover || has("frama-c") {
            check("problems", entry.file_name().to_str().unwrap());
            checked += 1;
        }
    }
    assert!(checked >= 4);
}

#[test]
fn every_example_gives_the_same_grades_from_its_gradescope_export() {
    let examples: Vec<_> = fs::read_dir(shipped("examples")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert!(examples.len() >= 25);
    for problem in examples.iter().map(|name| name.to_str().unwrap()) {
        let course = course_of("examples", problem);
        let home = grade(&course, ".", problem, &[]);
        assert!(home.values().all(|result| result["score"].is_number()), "{problem}: {:?}", grades(&home));
        course.judge(&["export", problem, "--to", "gradescope", "--out", "gradescope"]).exits(0);
        assert_eq!(grades(&grade_in_export(&course, "gradescope", problem)), grades(&home), "{problem}");
    }
}

fn exported(course: &Course, problem: &str, file: &str, code: &str) -> [Value; 2] {
    let home = course.run(problem, file, code);
    let _ = fs::remove_dir_all(course.path("out"));
    course.judge(&["export", problem, "--to", "gradescope", "--out", "out"]).exits(0);
    [home, course.judge(&["-C", "out", "run", problem, file, "--json"]).json()["results"][0].take()]
}

#[test]
fn a_function_keeps_its_words_and_arguments_in_an_export() {
    let course = Course::new();
    let spec = "reference: odd.py\ntests: { public: 1, hidden: 4 }\ninput:\n  - tests: { type: int, min: 0, max: 1e3 }\n\
        function: { name: odd, arguments: [tests], returns: bool, booleans: [True, False] }\n";
    course.write("problems/odd/problem.yaml", spec);
    course.write("problems/odd/odd.py", "print(int(input()) % 2 == 1)");
    course.write("problems/odd/tests/one.in", "1\n");
    for result in exported(&course, "odd", "a.py", "def odd(n): return n % 2 == 1") {
        assert_verdict(&result, "AC");
    }

    course.write(
        "judge.toml",
        "[languages.c99]\nextensions = ['c']\ncompile = 'gcc -std=c99 -o {binary} {sources}'\nrun = '{binary}'\n",
    );
    for result in exported(&course, "odd", "a.c", "bool odd(int n) { return n % 2; }") {
        assert_verdict(&result, "AC");
        assert_eq!(result["language"], "c99");
    }
}

#[test]
fn an_export_judges_its_tests_in_the_same_order() {
    let course = Course::new();
    let spec = "reference: echo.py\ntests: { public: 0, hidden: 4 }\ninput: [n: { type: int, min: 1, max: 1e9 }]\n";
    course.write("problems/echo/problem.yaml", spec);
    course.write("problems/echo/echo.py", "print(input())");
    course.write("problems/echo/tests/tricky.in", "77\n");
    for result in exported(&course, "echo", "a.py", "assert input() == '77'") {
        assert_verdict(&result, "WA");
    }
}

#[test]
fn an_exact_comparison_is_as_strict_in_an_export_and_in_the_cache() {
    let course = Course::with_sum();
    course.write("problems/sum/reference.py", "print(sum(map(int, input().split())), end='')");
    for (name, answer) in [("samples/1", "3"), ("tests/a", "42"), ("tests/b", "7654")] {
        course.write(&format!("problems/sum/{name}.ans"), answer);
    }
    for (spec, verdict) in [("compare: exact\n", "AC"), ("compare: exact\nreference: reference.py\n", "WA")] {
        course.write("problems/sum/problem.yaml", spec);
        exported(&course, "sum", "a.py", PYTHON).iter().for_each(|result| assert_verdict(result, verdict));
    }
}

#[test]
fn an_export_holds_the_files_that_the_languages_name_or_is_refused() {
    let course = Course::with_sum();
    course.write_executable("tools/cc", "#!/bin/sh\nexec gcc -DPLUS=+ \"$@\"\n");
    course.write("judge.toml", "[languages.c]\ncompile = './tools/cc -o {binary} {sources}'\n");
    exported(&course, "sum", "a.c", &C.replace("a + b", "a PLUS b"))
        .iter()
        .for_each(|result| assert_verdict(result, "AC"));

    let refused = |settings: String, why| {
        course.write("judge.toml", format!("[languages.c]\n{settings}\n"));
        course.judge(&["export", "sum", "--to", "public", "--out", "refused"]).exits(2).says(why);
    };
    refused(
        format!("compile = 'gcc -I{} -o {{binary}} {{sources}}'", course.path("tools").display()),
        "no other machine will have that",
    );
    refused("reads = ['problems']".into(), "would give away");
}

#[test]
fn a_course_file_in_a_command_is_found_exported_and_watched() {
    let course = Course::with_sum();
    let settings = "[languages.toy]\nextensions = ['toy']\nrun = 'python3 {course}/tools/run.py {main}'\n";
    course.write("tools/run.py", "print(0)");
    for (unusable, advice) in [
        (settings.into(), "add tools/run.py to `reads`"),
        (settings.replace("{course}/", "") + "reads = ['tools']", "write {course}/tools/run.py"),
    ] {
        course.write("judge.toml", unusable);
        let result = course.run("sum", "a.toy", PYTHON);
        assert!(result["verdict"] == "JE" && result["message"].as_str().unwrap().contains(advice), "{result}");
    }
    course.write("judge.toml", format!("{settings}reads = ['tools']"));
    assert_verdict(&course.run("sum", "a.toy", PYTHON), "WA");
    course.write("tools/run.py", "import sys\nexec(open(sys.argv[1]).read())");
    exported(&course, "sum", "a.toy", PYTHON).iter().for_each(|result| assert_verdict(result, "AC"));
}

#[test]
fn an_exact_comparison_is_the_same_in_a_package() {
    let course = Course::new();
    course.write("problems/typed/problem.yaml", "compare: exact\n");
    course.write("problems/typed/tests/1.ans", "7");
    course.write("problems/printed/problem.yaml", "compare: exact\nreference: r.py\n");
    course.write("problems/printed/r.py", "print(input(), end='\\r\\n')");
    for (problem, right, wrong) in [("typed", "\\n", " \\n"), ("printed", "\\r\\n", "\\n")] {
        course.write(&format!("problems/{problem}/tests/1.in"), "7\n");
        let package = format!("problems/{problem}package");
        course.judge(&["export", problem, "--to", "icpc", "--out", &package]).exits(0);
        for place in [problem, &package] {
            assert_verdict(&course.run(place, "a.py", format!("print(input(), end='{right}')")), "AC");
            assert_verdict(&course.run(place, "a.py", format!("print(input(), end='{wrong}')")), "WA");
        }
    }
}

#[test]
fn a_copy_of_the_reference_does_not_leave_with_the_checker() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "reference: r.py\ncompare: { checker: check }\n");
    course.write("problems/sum/check/main.py", "exit(42)");
    for name in ["r.py", "check/r.py.bak"] {
        course.write(&format!("problems/sum/{name}"), PYTHON);
    }
    course.judge(&["export", "sum", "--to", "public", "--out", "out"]).exits(2).says("would give away");
}

#[test]
fn the_log_says_what_was_run_and_why() {
    let course = Course::with_sum();
    course.write("a.c", C.replace("a + b", "a - b"));
    let log = || course.judge(&["run", "sum", "a.c", "-v"]).exits(1);
    let first =
        log().says("the source is new").says("the program is new").says("gcc -O2").says("on test sample-1 of sum");
    first.says("again with a plain build: it got WA");
    assert!(!log().stderr.contains("running"));
    course.write("problems/sum/problem.yaml", "limits: { time: 2s, memory: 128MiB }\n");
    assert!(!log().says("the limits changed").stderr.contains("building"));
    course.write("judge.toml", "[languages.c]\ncompile = 'gcc -o {binary} {sources}'\n");
    log().says("the compile command changed");
}
