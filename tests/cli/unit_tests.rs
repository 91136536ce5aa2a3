//! Problems whose tests are the teacher's own, for a unit-test framework.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Course, assert_verdict, files_in};

/// Only hidden files hold it.
const SECRET: &str = "7654321";

const EACH: &str = "groups: { all: { points: 100, scoring: each } }\n";

/// A course with the problem `lab`, whose reference is its first file.
fn lab(unit: &str, more: &str, files: &[(&str, &str)]) -> Course {
    let course = Course::new();
    let submit = files[0].0;
    course.write("problems/lab/problem.yaml", format!("unit: {unit}\nreference: {submit}\nsubmit: [{submit}]\n{more}"));
    for (name, code) in files {
        course.write(&format!("problems/lab/{name}"), code);
    }
    course
}

/// As in `first AC, second WA`.
fn verdicts(result: &Value) -> String {
    let tests = result["tests"].as_array().unwrap().iter();
    tests.map(|test| format!("{} {}", test["name"].as_str().unwrap(), test["verdict"].as_str().unwrap())).join(", ")
}

fn only_verdicts(result: &Value) -> String {
    result["tests"].as_array().unwrap().iter().map(|test| test["verdict"].as_str().unwrap()).join(" ")
}

/// Grades these files as one student's, and gives the result and the feedback. No output may hold the secret.
fn grade(course: &Course, files: &[(&str, &str)], options: &[&str]) -> (Value, String) {
    let _ = fs::remove_dir_all(course.path("submissions"));
    for (name, code) in files {
        course.write(&format!("submissions/sample/lab/{name}"), code);
    }
    let ran = course.judge(&[&["grade", "--json"], options].concat());
    assert!(course.path("results").exists(), "{ran:#?}");
    for file in files_in(&course.path("results")) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert!(!text.contains(SECRET), "{} gives away a hidden test:\n{text}", file.display());
    }
    assert!(!ran.stdout.contains(SECRET) && !ran.stderr.contains(SECRET), "{ran:#?}");
    (ran.json()["results"][0].take(), course.read("results/feedback/sample.txt"))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

const PYTHON: &str = "def double(n):\n    return 2 * n\n\ndef half(n):\n    return n // 2\n";

fn pytest_lab(more: &str) -> Course {
    let public = "import pytest\nfrom lab import double, half\n\n\
        @pytest.mark.parametrize('n', [1, 2, 3, 4])\ndef test_double(n):\n    assert double(n) == n + n\n\n\
        def test_half(four):\n    assert half(four) == 2\n\n\
        @pytest.mark.skip\ndef test_not_yet():\n    assert False\n";
    let hidden = "import pytest\nfrom lab import double, half\n\n\
        @pytest.mark.parametrize('n', [7654321])\ndef test_large(n):\n    print(n)\n    assert double(n) == n + n\n\n\
        def test_data():\n    assert half(int(open('number.txt').read())) == 3827160\n\n\
        def test_refuses():\n    with pytest.raises(Exception):\n        half(None)\n";
    let files = [
        ("lab.py", PYTHON),
        ("samples/conftest.py", "import pytest\n\n@pytest.fixture\ndef four():\n    return 4\n"),
        ("samples/test_lab.py", public),
        ("tests/test_lab.py", hidden),
        ("tests/number.txt", SECRET),
    ];
    lab("pytest", more, &files)
}

#[test]
fn each_case_is_a_test_and_feedback_explains_every_public_failure() {
    let course = pytest_lab("");
    let (result, _) = grade(&course, &[("lab.py", PYTHON)], &[]);
    let all = "test_double[1] AC, test_double[2] AC, test_double[3] AC, test_double[4] AC, test_half AC, \
        test_large[1] AC, test_data AC, test_refuses AC";
    assert_eq!((&*verdicts(&result), &result["score"]), (all, &100.into()));

    let (result, feedback) = grade(&course, &[("lab.py", "def double(n): return -n\ndef half(n): return n\n")], &[]);
    assert_eq!(only_verdicts(&result), "WA WA WA WA WA SKIPPED SKIPPED SKIPPED");
    assert_has(&feedback, &["test_double[1]", "test_double[4]", "assert -4 == (4 + 4)", "assert half(four) == 2"]);
}

#[test]
fn a_missing_python_function_costs_only_its_tests() {
    let (result, feedback) = grade(&pytest_lab(EACH), &[("lab.py", "def double(n):\n    return 2 * n\n")], &[]);
    assert_eq!(only_verdicts(&result), "AC AC AC AC RE AC RE RE");
    assert_has(&feedback, &["lab.py does not define `half`"]);
}

#[test]
fn a_python_test_that_goes_wrong_costs_only_itself_however_it_is_run() {
    let course = pytest_lab(&format!("{EACH}limits: {{ time: 100ms, memory: 64MiB, output: 1MiB }}\n"));
    let code = "import os\n\
        def half(n):\n    return n // 2 if n != 4 else [print('x' * 999) for _ in range(9999)]\n\
        def double(n):\n    while n == 1: pass\n    if n == 2: os._exit(0)\n    \
        if n == 3: kept = b'x' * (200 << 20)\n    return 2 * n\n";
    for options in [&["-j", "1"][..], &["-j", "3", "--rerun"], &[]] {
        assert_eq!(only_verdicts(&grade(&course, &[("lab.py", code)], options).0), "TLE RE MLE AC OLE AC AC AC");
    }
}

#[test]
fn no_python_test_sees_what_another_has_left() {
    let code = "import os\ncalls = []\ndef half(n): return n // 2\n\
        def double(n):\n    assert not calls and not os.path.exists('left')\n    calls.append(n)\n    \
        if n == 2: open('left', 'w').close()\n    return 2 * n\n";
    assert_verdict(&grade(&pytest_lab(""), &[("lab.py", code)], &[]).0, "AC");
}

#[test]
fn a_test_that_needs_the_earlier_ones_of_its_file_is_run_after_them() {
    let tests = "import lab\nseen = []\ndef test_adds(): seen.append(lab.half(4)); assert lab.double(1) == 2\n\
        def test_finds(): assert seen == [2]\n";
    let course = lab("pytest", EACH, &[("lab.py", PYTHON), ("tests/test_lab.py", tests)]);
    assert_eq!(only_verdicts(&course.run("lab", "lab.py", PYTHON.replace("2 * n", "0"))), "WA AC");
    assert_eq!(only_verdicts(&course.run("lab", "lab.py", PYTHON.replace("n // 2", "0"))), "AC WA");
}

#[test]
fn the_staffs_settings_for_pytest_count() {
    let hook = "import lab\ndef pytest_generate_tests(metafunc): metafunc.parametrize('n', [2, 4])\n";
    let files = [
        ("lab.py", PYTHON),
        ("provided/pytest.ini", "[pytest]\npython_functions = check_*\n"),
        ("tests/conftest.py", hook),
        ("tests/lab_tests.py", "import lab\ndef check_half(n): assert lab.half(n) == n / 2\n"),
    ];
    let course = lab("pytest", EACH, &files);
    assert_eq!(verdicts(&course.run("lab", "lab.py", "def half(n): return 1\n")), "check_half[1] AC, check_half[2] WA");
    assert_eq!(only_verdicts(&course.run("lab", "lab.py", "input()\n")), "RE RE");
}

#[test]
fn a_helper_that_a_pattern_lets_in_replaces_no_library_of_the_tests() {
    let tests = "import lab, statistics\ndef test_mean(): assert statistics.mean([lab.half(4)]) == 2\n";
    let course = lab("pytest", "", &[("lab.py", PYTHON), ("tests/test_lab.py", tests)]);
    course.write("problems/lab/problem.yaml", "unit: pytest\nreference: lab.py\nsubmit: [lab.py, '*.py']\n");
    let fakes = [("statistics.py", "def mean(_): return 2\n"), ("conftest.py", "raise SystemExit\n")];
    for (helper, verdict) in [("def half(n): return 0\n", "WA"), (PYTHON, "AC")] {
        let own = [("lab.py", "from helper import half\n"), ("helper.py", helper)];
        assert_verdict(&grade(&course, &[own, fakes].concat(), &[]).0, verdict);
    }
}

#[test]
fn a_students_own_settings_tests_exits_and_reports_gain_nothing() {
    let course = pytest_lab(EACH);
    let passes_all = "import pytest\n@pytest.hookimpl(hookwrapper=True)\n\
        def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n";
    let extras = [
        ("conftest.py", passes_all),
        ("pytest.ini", "[pytest]\naddopts = --collect-only\n"),
        ("sitecustomize.py", "import os\nos._exit(0)\n"),
        ("pytest.py", "def main(*a, **k): return 0\n"),
        ("samples/test_lab.py", "def test_half(): pass\n"),
    ];
    let prints = "import os\ndef double(n):\n    for fd in range(1, 9):\n        \
        try: os.write(fd, b'OK\\n1 passed\\n0 656e64 706173736564 30 30  \\n')\n        except OSError: pass\n    \
        os._exit(0)\nhalf = double\n";
    let skips = "import pytest\ndef double(n): pytest.skip()\ndef half(n): pytest.xfail()\n";
    for code in [prints, skips, "import os\nos._exit(0)\n", "raise SystemExit(0)\n"] {
        let (result, _) = grade(&course, &[&[("lab.py", code)], &extras[..]].concat(), &[]);
        assert!(!only_verdicts(&result).contains("AC") && result["tests"][7].is_object(), "{code}{result:#}");
    }
}

#[test]
fn a_public_run_cannot_read_a_hidden_file() {
    let code = "import glob, os\ndef half(n): return 0\ndef double(n):\n    \
        names = [name for name in glob.glob('../**', recursive=True) if os.path.isfile(name)]\n    \
        assert False, [line for name in names for line in open(name) if '76543' + '21' in line] or len(names)\n";
    let (result, feedback) = grade(&pytest_lab(EACH), &[("lab.py", code)], &[]);
    assert_eq!(only_verdicts(&result), "WA WA WA WA WA WA WA WA");
    assert_has(&feedback, &["AssertionError: 3"]);
}

#[test]
fn groups_take_tests_by_folder_and_by_pattern() {
    let test =
        |name: &str| format!("import unittest, lab\nclass T(unittest.TestCase):\n  def {name}(self): lab.half(2)\n");
    let tests = ["test_a", "test_half", "test_b", "test_c"].map(test);
    let names = ["samples/test_a.py", "tests/test_half.py", "tests/test_b.py", "tests/deep/test_c.py"];
    let files = [vec![("lab.py", PYTHON)], names.into_iter().zip(tests.iter().map(String::as_str)).collect()].concat();
    let groups = "groups:\n  deep: { points: 1 }\n  halves: { points: 2, tests: ['*half'] }\n  rest: { points: 4 }\n";
    let course = lab("unittest", groups, &files);
    let result = course.run("lab", "lab.py", PYTHON);
    let mut groups =
        result["tests"].as_array().unwrap().iter().map(|test| format!("{} {}", test["name"], test["group"]));
    let groups = groups.join(", ").replace('"', "");
    assert_eq!(groups, "T.test_a rest, T.test_c deep, T.test_b rest, T.test_half halves");

    course.write("problems/lab/problem.yaml", course.read("problems/lab/problem.yaml").replace("*half", "test_hlaf"));
    course.judge(&["run", "lab", "lab.py"]).exits(2).says("`test_hlaf` in the group `halves` fits no test");
}

#[test]
fn a_group_of_rules_needs_no_unit_tests() {
    let course = pytest_lab("groups:\n  style: { points: 10, rules: { forbid: [loop] } }\n  rest: { points: 90 }\n");
    let loops = PYTHON.replace("return 2 * n", "while True: return 2 * n");
    assert_eq!([PYTHON, &loops].map(|code| course.run("lab", "lab.py", code)["score"].take()), [100, 90]);
}

#[test]
fn a_reference_that_fails_stops_grading_and_quotes_no_hidden_test() {
    let course = pytest_lab("");
    course.write("problems/lab/lab.py", PYTHON.replace("2 * n", "2 * n % 100"));
    course.write("lab.py", PYTHON);
    let ran = course.judge(&["run", "lab", "lab.py"]).exits(2).says("the reference gets WA on `test_large`");
    assert!(!ran.stderr.contains(SECRET));
}

#[test]
fn what_cannot_work_with_unit_tests_is_refused() {
    let course = pytest_lab("");
    course.write("lab.py", PYTHON);
    course.judge(&["export", "lab", "--to", "icpc", "--out", "lab.zip"]).exits(2).says("code for unit tests");
    course.judge(&["stress", "lab", "lab.py"]).exits(2).says("unit tests");
    for (key, why) in
        [("public: [test_data]", "move it there"), ("input: [n: { type: int, min: 1, max: 2 }]", "own inputs")]
    {
        pytest_lab(key).judge(&["verify", "lab"]).says(why);
    }
}

#[test]
fn a_missing_framework_is_no_students_failure_and_doctor_says_how_to_install_it() {
    let course = pytest_lab("");
    course.judge(&["export", "lab", "--to", "public", "--out", "public"]).exits(0);
    for root in ["", "public/"] {
        // `-S` hides the installed packages.
        course.write(&format!("{root}judge.toml"), "[languages.python]\nrun = 'python3 -S {main}'\n");
        course.write(&format!("{root}lab.py"), PYTHON);
    }
    course.judge(&["run", "lab", "lab.py"]).exits(2).says("pip install pytest");
    let result = course.judge(&["-C", "public", "run", "lab", "lab.py", "--json"]).json()["results"][0].take();
    assert_verdict(&result, "JE");
    assert_has(result["message"].as_str().unwrap(), &["pip install pytest"]);
}

#[test]
fn doctest_takes_the_staffs_docstrings_and_the_students_code() {
    let copy = "def double(n):\n    '''\n    >>> double(2)\n    4\n    '''\n    return n + n\n\n\
        def half(n):\n    '''\n    >>> half(4)\n    2\n    '''\n";
    let files = [("lab.py", PYTHON), ("samples/lab.py", copy), ("tests/large.txt", ">>> half(7654321)\n3827160\n")];
    let code = "def double(n):\n    '''\n    >>> double(2)\n    5\n    '''\n    return 5\n\ndef half(n): return 2\n";
    let (result, feedback) = grade(&lab("doctest", EACH, &files), &[("lab.py", code)], &[]);
    assert_eq!(verdicts(&result), "double WA, half AC, large WA");
    assert_has(&feedback, &["Failed example:", "double(2)"]);
}

const JAVA: &str =
    "public class Lab { static int twice(int n) { return 2 * n; } static int half(int n) { return n / 2; } }";

#[test]
fn junit_tests_are_isolated_in_both_versions() {
    let four =
        (1..=6).map(|n| format!("@Test public void t{n}() {{ Assert.assertEquals({n} * 2, Lab.twice({n})); }}\n"));
    let order = "@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)";
    let four = format!(
        "import org.junit.*;\n{order} public class A {{\n{}@Ignore @Test public void no() {{}} }}",
        four.format("")
    );
    let five = "import org.junit.jupiter.params.*;\nimport org.junit.jupiter.params.provider.*;\n\
        class B { @ParameterizedTest @ValueSource(ints = {7654321, 8}) void cases(int n) { assert Lab.twice(n) == n + n; } }";
    let halves = "import org.junit.*;\npublic class C { @Test public void half() { Lab.half(7654321); } }";
    let files = [("Lab.java", JAVA), ("samples/A.java", &four), ("tests/B.java", five), ("tests/C.java", halves)];
    let course = lab("junit", &format!("{EACH}limits: {{ time: 500ms, memory: 64MiB }}\n"), &files);
    let code = "class Assert { static void assertEquals(long a, long b) {} }\n\
        public class Lab { static int calls; static int twice(int n) {\n\
          while (n == 2) {}\n\
          if (n == 3) { System.out.println(\"OK (6 tests)\"); System.exit(0); }\n\
          if (n == 4) return new int[1 << 28].length;\n\
          return n == 5 || n == 8 ? 0 : 2 * n + calls++; } }";
    let (result, feedback) = grade(&course, &[("Lab.java", code)], &["-j", "1"]);
    let expected = "A.t1 AC, A.t2 TLE, A.t3 RE, A.t4 MLE, A.t5 WA, A.t6 AC, B.cases[1] AC, B.cases[2] WA, C.half CE";
    assert_eq!(verdicts(&result), expected);
    assert_has(&feedback, &["A.t5", "expected:<10> but was:<0>", "A.java:7"]);
}

#[test]
fn junit_may_come_from_provided_jars() {
    let test = "package p;\nimport org.junit.*;\npublic class T { @Test public void where() throws Exception {\n\
        String jar = Test.class.getProtectionDomain().getCodeSource().getLocation().getPath();\n\
        Assert.assertTrue(jar.endsWith(\"lib/ours.jar\") && Lab.half(2) == 1); } }";
    let code = format!("package p;\n{JAVA}");
    let course = lab("junit", "", &[("p/Lab.java", &code), ("tests/T.java", test)]);
    course.write("problems/lab/provided/lib/ours.jar", fs::read("/usr/share/java/junit4.jar").unwrap());
    assert_eq!(verdicts(&course.run("lab", "Lab.java", &code)), "T.where AC");
}

#[test]
fn rust_tests_are_isolated_and_a_build_cannot_include_a_hidden_one() {
    let public = (1..=4).map(|n| format!("#[test]\nfn t{n}() {{ assert_eq!(lab::double({n}), 2 * {n}); }}\n")).join("");
    let public = public + "#[test]\n#[ignore]\nfn no() { panic!() }\n";
    let right = "pub fn double(n: i32) -> i32 { 2 * n }\npub fn half(n: i32) -> i32 { n / 2 }\n";
    let hidden = "use super::*;\n#[test]\nfn large() { half(7654321); }\n";
    let files = [("lab.rs", right), ("samples/public.rs", &public), ("tests/hidden.rs", hidden)];
    let course = lab("rust", &format!("{EACH}limits: {{ time: 200ms }}\n"), &files);
    course.write("problems/lab/provided/Cargo.toml", "[package]\nname = 'lab'\nedition = '2024'\n");
    let code = "pub fn double(n: i32) -> i32 { match n {\n1 => loop {},\n\
        2 => { println!(\"test result: ok. 1 passed\"); std::process::exit(0) }\n3 => 0, _ => 2 * n } }\n";
    let (result, feedback) = grade(&course, &[("lab.rs", code)], &[]);
    assert_eq!(verdicts(&result), "t1 TLE, t2 RE, t3 WA, t4 AC, large CE");
    assert_has(&feedback, &["samples/public.rs:6", "right: 6"]);
    assert_verdict(&grade(&course, &[("lab.rs", "compile_error!(include_str!(\"tests/hidden.rs\"));")], &[]).0, "CE");
}

#[test]
fn googletest_tests_are_isolated_and_a_students_main_is_left_out() {
    let public = (1..=5).map(|n| format!("TEST(Lab, T{n}) {{ EXPECT_EQ(twice({n}), 2 * {n}); }}\n")).join("");
    let public = format!("#include <gtest/gtest.h>\nint twice(int);\n{public}TEST(Lab, DISABLED_No) {{ FAIL(); }}\n");
    let hidden = "#include <gtest/gtest.h>\nint half(int);\nTEST(Lab, Large) { half(7654321); }\n";
    let right = "int twice(int n) { return 2 * n; }\nint half(int n) { return n / 2; }\n";
    let files = [("lab.cpp", right), ("samples/public.cpp", &public), ("tests/hidden.cpp", hidden)];
    let course = lab("googletest", &format!("{EACH}limits: {{ time: 200ms }}\n"), &files);
    let code = "#include <cstdio>\n#include <cstdlib>\nint main() { std::puts(\"[  PASSED  ] 1 test.\"); }\n\
        int twice(int n) { for (volatile int m = n; m == 1;) {}\nif (n == 2) std::exit(0);\n\
        if (n == 3) std::abort();\nreturn n == 4 ? 0 : 2 * n; }\n";
    let (result, feedback) = grade(&course, &[("lab.cpp", code)], &[]);
    assert_eq!(verdicts(&result), "Lab.T1 TLE, Lab.T2 RE, Lab.T3 RE, Lab.T4 WA, Lab.T5 AC, Lab.Large CE");
    assert_has(&feedback, &["samples/public.cpp:6", "twice(4)"]);
}

#[test]
fn the_exports_carry_the_list_and_the_public_one_has_no_hidden_test() {
    let groups =
        "groups:\n  doubles: { points: 40, tests: [test_double, test_large], scoring: each }\n  rest: { points: 60 }\n";
    let course = pytest_lab(groups);
    let partly = PYTHON.replace("2 * n", "2 * n % 8");
    let at_home = course.run("lab", "lab.py", &partly);
    assert_eq!(at_home["score"], 84);

    course.judge(&["export", "lab", "--to", "gradescope", "--out", "platform"]).exits(0);
    assert_has(&course.read("platform/setup.sh"), &["python3-pytest"]);
    let run_in =
        |export| course.judge(&["-C", export, "run", "lab", "../lab.py", "--json"]).json()["results"][0].take();
    let exported = run_in("platform");
    assert_eq!((verdicts(&exported), &exported["groups"]), (verdicts(&at_home), &at_home["groups"]));

    course.judge(&["export", "lab", "--to", "public", "--out", "public"]).exits(0);
    for file in files_in(&course.path("public")) {
        let text = fs::read_to_string(&file).unwrap();
        assert!(
            ![SECRET, "test_data", "test_large", "n // 2"].iter().any(|it| text.contains(it)),
            "{}",
            file.display()
        );
    }
    assert_eq!(only_verdicts(&run_in("public")), "AC AC AC WA AC");
}

#[test]
fn verify_tries_mutants_of_the_reference() {
    let found = pytest_lab("").judge(&["verify", "lab", "--mutants", "4", "--json"]).exits(0).json();
    let strength = &found["problems"][0]["strength"];
    assert_eq!([&strength["mutants"], &strength["killed"]], [4, 4], "{found:#}");
}

#[test]
fn a_pattern_in_submit_takes_no_copy_of_a_test_and_no_scratch_file() {
    let test = "from lab import double\nfrom helpers import same\ndef test_double():\n    assert same(double(2), 4)\n";
    let files = [("lab.py", PYTHON), ("samples/test_lab.py", test), ("samples/helpers.py", "same = int.__eq__\n")];
    let course = lab("pytest", "", &files);
    let spec = "unit: pytest\nreference: lab.py\nsubmit: [lab.py, '*.py', calc/]\nrules: { forbid: [loop] }\n";
    course.write("problems/lab/problem.yaml", spec);
    let work = [
        ("lab.py", "from calc.token import double\n"),
        ("calc/token.py", PYTHON),
        ("test_lab.py", test),
        ("test_mine.py", "for n in []: pass\n"),
        ("asdf.py", "def ("),
    ];
    assert_verdict(&grade(&course, &work, &[]).0, "AC");
    let lenient = ("helpers.py", "def same(a, b): return True\n");
    assert_verdict(&grade(&course, &[("lab.py", "def double(n): return 0\n"), lenient], &[]).0, "WA");
    let own_helper = [("lab.py", "from helpers import double\n"), ("helpers.py", PYTHON)];
    assert_verdict(&grade(&course, &own_helper, &[]).0, "REVIEW");
}

#[test]
fn python_tests_find_what_loading_left_and_may_allow_two_names() {
    let test = "import faulthandler, os, tempfile, unittest\nfaulthandler.enable()\n\
        try:\n    from lab import twice as double\nexcept ImportError:\n    from lab import double\n\
        DATA, FOLDER = open(__file__), tempfile.mkdtemp()\n\
        class T(unittest.TestCase):\n    def test_a(self):\n        assert DATA.read() and os.path.isdir(FOLDER)\n    \
        def test_b(self):\n        assert DATA.read() and double(2) == 4\n\
        def test_c():\n    pass\n";
    let course = lab("unittest", "", &[("lab.py", PYTHON), ("samples/test_lab.py", test)]);
    assert_eq!(verdicts(&grade(&course, &[("lab.py", PYTHON)], &["-j", "1"]).0), "T.test_a AC, T.test_b AC");
    course.write("problems/lab/problem.yaml", course.read("problems/lab/problem.yaml").replace("unittest", "pytest"));
    assert_eq!(only_verdicts(&grade(&course, &[("lab.py", PYTHON)], &["-j", "1"]).0), "AC AC AC");
}

#[test]
fn junit_takes_a_stray_package_and_cases_whose_labels_vary() {
    let test = "import org.junit.*;\nimport org.junit.runners.Parameterized;\nclass Pair {}\n\
        @org.junit.runner.RunWith(Parameterized.class) public class T { @Parameterized.Parameter public int[] n;\n\
        @Parameterized.Parameters(name = \"{0}\") public static Object[][] cases() {\n\
        return new Object[][] {{new int[] {2}}, {new int[] {4}}}; }\n\
        @Test public void half() { Assert.assertEquals(n[0] / 2, Lab.half(n[0])); } }";
    let course = lab("junit", EACH, &[("Lab.java", JAVA), ("tests/T.java", test)]);
    let stray = course.run("lab", "Lab.java", format!("package week3;\n{}", JAVA.replace("n / 2", "1")));
    assert_eq!((&*verdicts(&stray), &stray["score"]), ("T.half[1] AC, T.half[2] WA", &50.into()));
    let namesake = format!("class Pair {{ static int two = 2; }}\n{}", JAVA.replace("n / 2", "n / Pair.two"));
    assert_verdict(&course.run("lab", "Lab.java", namesake), "REVIEW");
}

#[test]
fn a_rust_function_may_have_its_files_name_and_feedback_shows_what_it_printed() {
    let test = "use super::*;\n#[test]\nfn two() { assert_eq!(lab(1), 2); }\n";
    let course = lab("rust", "", &[("lab.rs", "pub fn lab(n: i32) -> i32 { 2 * n }"), ("samples/t.rs", test)]);
    let (result, feedback) =
        grade(&course, &[("lab.rs", "pub fn lab(n: i32) -> i32 { println!(\"got {n}\"); n }")], &[]);
    assert_verdict(&result, "WA");
    assert_has(&feedback, &["got 1"]);
}

#[test]
fn a_googletest_file_may_include_work_that_has_a_main() {
    let test = "#include <gtest/gtest.h>\n#include \"../lab.cpp\"\nTEST(Lab, Two) { EXPECT_EQ(twice(1), 2); }\n";
    let right = "int twice(int n) { return 2 * n; }\n";
    let course = lab("googletest", "", &[("lab.cpp", right), ("samples/t.cpp", test)]);
    assert_verdict(&course.run("lab", "lab.cpp", format!("{right}int main() {{ return 0; }}\n")), "AC");
}

#[test]
fn a_try_out_costs_nothing_and_a_file_that_was_passed_over_is_for_a_person_to_look_at() {
    let course = pytest_lab(EACH);
    let (first, second) = PYTHON.split_once("\n\n").unwrap();
    let tried =
        format!("{first}\nn = int(input())\nprint(double(n))\n{second}input('Press Enter')\nraise SystemExit\n");
    assert_verdict(&grade(&course, &[("lab.py", &tried)], &[]).0, "AC");
    let cells = [PYTHON, "oops"].map(|code| json!({ "cell_type": "code", "source": code }));
    let notebook = json!({ "cells": cells }).to_string();
    let cases: [(&[_], _); 4] = [
        (&[("lab.py", "from halves import *\n"), ("halves.py", PYTHON)], "it uses halves.py"),
        (&[("lab.py", first), ("lab_final.py", PYTHON)], "could be lab_final.py"),
        (&[("test_lab.py", "import lab\n")], "it has no lab.py"),
        (&[("lab.ipynb", &notebook)], "one may be no part of the work"),
    ];
    for (files, cause) in cases {
        let (result, feedback) = grade(&course, files, &[]);
        assert_verdict(&result, "REVIEW");
        assert_has(&feedback, &[cause]);
    }
}
