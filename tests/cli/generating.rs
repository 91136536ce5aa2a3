//! `judge gen`: what is generated, and how it is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use crate::support::{Course, Ran, assert_verdict, files_in, shipped};

pub const SPEC: &str = "\
reference: reference.c
input:
  - n: { type: int, min: 1, max: 300 }
  - a: { type: list, length: n, min: -1000, max: 1000 }
groups:
  small: { points: 40, require: [n <= 10] }
  large: { points: 60 }
";

/// With a short search, since most tests here are about what happens to a set afterwards.
fn spec() -> String {
    format!("{SPEC}tests: {{ search: 4 }}\n")
}

pub const TOTAL: &str = r#"#include <stdio.h>
int main(void) {
    int n, value, total = 0;
    scanf("%d", &n);
    while (n--) scanf("%d", &value), total += value;
    printf("%d\n", total);
}
"#;

/// With the problem `total`: add up a list.
pub fn course() -> Course {
    let course = Course::new();
    course.write("problems/total/problem.yaml", spec());
    course.write("problems/total/reference.c", TOTAL);
    course
}

pub fn with_secret(course: &Course, secret: &str, args: &[&str]) -> Ran {
    course.command(args).env("JUDGE_SECRET", secret).output().unwrap().into()
}

/// Generates a problem's tests and gives the folder of the hidden ones.
pub fn hidden_folder(course: &Course, problem: &str, secret: &str) -> PathBuf {
    let made = with_secret(course, secret, &["gen", problem, "--json"]).exits(0).json();
    course.path(&format!("testdata/{problem}/hidden/{}", made["problems"][0]["set"].as_str().unwrap()))
}

pub fn contents(dir: &std::path::Path) -> BTreeMap<String, String> {
    let entry =
        |path: PathBuf| (path.strip_prefix(dir).unwrap().display().to_string(), fs::read_to_string(&path).unwrap());
    files_in(dir).into_iter().map(entry).collect()
}

/// Each input with its answer.
pub fn tests_in(dir: &std::path::Path) -> Vec<(String, String)> {
    let files = contents(dir);
    let test = |(name, input): (&String, &String)| {
        Some((input.clone(), files[&format!("{}.ans", name.strip_suffix(".in")?)].clone()))
    };
    files.iter().filter_map(test).collect()
}

fn inputs_in(dir: &std::path::Path) -> BTreeSet<String> {
    tests_in(dir).into_iter().map(|(input, _)| input).collect()
}

#[test]
fn the_same_secret_gives_the_same_bytes_and_another_gives_other_hidden_tests() {
    let (one, other) = (course(), course());
    with_secret(&one, "a", &["gen", "-j", "1"]).exits(0);
    with_secret(&other, "a", &["gen", "-j", "5"]).exits(0);
    assert_eq!(contents(&one.path("testdata")), contents(&other.path("testdata")));

    let (first, second) = (hidden_folder(&one, "total", "a"), hidden_folder(&one, "total", "b"));
    assert!(inputs_in(&first).intersection(&inputs_in(&second)).count() < 20);
    assert_eq!(contents(&one.path("testdata/total/public")), contents(&other.path("testdata/total/public")));
}

#[test]
fn a_set_has_every_bound_and_no_input_twice() {
    let course = course();
    let hidden = hidden_folder(&course, "total", "a");
    let all = [tests_in(&hidden), tests_in(&course.path("testdata/total/public"))].concat();
    assert_eq!(all.len(), 74 + 8);
    assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), all.len());
    let inputs = inputs_in(&hidden);
    for n in [1, 2, 9, 10, 11, 299, 300] {
        assert!(inputs.iter().any(|input| input.starts_with(&format!("{n}\n"))), "no test has n = {n}");
    }
    for value in ["-1000", "-999", "0", "999", "1000"] {
        assert!(
            inputs.iter().any(|input| input.split_whitespace().skip(1).any(|word| word == value)),
            "none has {value}"
        );
    }
}

#[test]
fn an_unchanged_set_needs_no_build_and_a_changed_one_deletes_nothing() {
    let course = course();
    let first = hidden_folder(&course, "total", "a");
    let (hidden, public) = (contents(&first), contents(&course.path("testdata/total/public")));
    fs::remove_dir_all(course.path(".judge/builds")).unwrap();
    course.write("problems/total/problem.yaml", format!("# Other points.\n{}", spec().replace("60", "10")));
    course.write("problems/total/reference.c", TOTAL.replace('\n', "\r\n"));
    assert_eq!(hidden_folder(&course, "total", "a"), first);
    assert!(!course.path(".judge/builds").exists());

    course.write("problems/total/problem.yaml", spec().replace("300", "200"));
    let second = hidden_folder(&course, "total", "a");
    course.write("problems/total/reference.c", TOTAL.replace("= 0", "= 1"));
    let third = hidden_folder(&course, "total", "a");
    assert!(first != second && second != third);
    assert_eq!(contents(&first), hidden);
    let earlier = fs::read_dir(course.path("testdata/total/earlier")).unwrap().map(|entry| entry.unwrap().path());
    assert!(earlier.filter(|path| path.is_dir()).any(|dir| contents(&dir) == public));
}

#[test]
fn a_damaged_set_is_made_again() {
    let course = course();
    let hidden = hidden_folder(&course, "total", "a");
    let whole = contents(&course.path("testdata"));
    let answer = fs::read_to_string(hidden.join("small-03.ans")).unwrap();
    let damages: [&dyn Fn(); 4] = [
        &|| fs::write(hidden.join("small-03.ans"), "x".repeat(answer.len())).unwrap(),
        &|| fs::remove_file(hidden.join("large-07.in")).unwrap(),
        &|| fs::write(hidden.join("manifest.json"), "{").unwrap(),
        &|| drop(course.write("testdata/total/public/public-small-01.in", "1\n")),
    ];
    for damage in damages {
        damage();
        hidden_folder(&course, "total", "a");
        assert_eq!(contents(&course.path("testdata")), whole);
    }
}

#[test]
fn processes_that_generate_at_once_agree() {
    let (course, alone) = (course(), course());
    let start = || course.command(&["gen"]).env("JUDGE_SECRET", "a").stdout(Stdio::null()).spawn().unwrap();
    for mut child in [start(), start(), start()] {
        assert!(child.wait().unwrap().success());
    }
    with_secret(&alone, "a", &["gen"]).exits(0);
    assert_eq!(contents(&course.path("testdata")), contents(&alone.path("testdata")));
}

#[test]
fn an_extension_shares_its_parents_tests_until_it_changes_them() {
    let course = course();
    course.write("problems/quick/problem.yaml", "extends: total\nlimits: { time: 500ms }\n");
    course.write("problems/short/problem.yaml", "extends: total\nrequire: [n <= 50]\n");
    let made = course.judge(&["gen", "total", "quick", "short", "--json"]).json();
    assert_eq!(made["problems"][0]["set"], made["problems"][1]["set"]);
    assert_ne!(made["problems"][0]["set"], made["problems"][2]["set"]);
    assert!(!course.path("testdata/quick").exists() && course.path("testdata/short/public").exists());
}

#[test]
fn an_unsatisfiable_spec_names_its_cause() {
    let course = course();
    for (require, cause) in [
        ("[n > 300]", "problem.yaml:9:11: require[0]: no input can meet `n > 300`"),
        ("[n > 10]", "groups.small.require[0]: no input can meet `n <= 10`"),
        ("[a % 2 == 0, sum(a) % 2 == 1]", "found no input that meets `sum(a) % 2 == 1`"),
    ] {
        course.write("problems/total/problem.yaml", format!("{}require: {require}\n", spec()));
        course.judge(&["gen"]).exits(2).says(cause);
    }
}

#[test]
fn a_reference_that_crashes_is_named_and_shows_no_hidden_input() {
    let course = course();
    let crash = r#"if (n == 300) return fputs("said on a hidden input", stderr), 3; while"#;
    course.write("problems/total/reference.c", TOTAL.replace("while", crash));
    let ran = course.judge(&["gen"]).exits(2).says("reference.c fails with RE").says("group `large`");
    assert!(!ran.stderr.contains("said on"));
    assert!(fs::read_to_string(&files_in(&course.path(".judge/failed"))[0]).unwrap().starts_with("300\n"));
}

#[test]
fn a_reference_without_its_compiler_is_named() {
    let course = course();
    course.write("judge.toml", "[languages.c]\ncompile = \"no-such-cc {sources}\"\n");
    course.judge(&["gen"]).exits(2).says("no-such-cc");
}

#[test]
fn stored_tests_are_answered_and_checked() {
    let course = course();
    course.write("problems/total/samples/1.in", "\u{feff}2\r\n3 4\r\n");
    for _ in 0..2 {
        assert_verdict(&course.run("total", "right.c", TOTAL), "AC");
    }
    course.write("problems/total/samples/1.ans", "8\n");
    course.judge(&["run", "total", "right.c"]).exits(2).says("1.in has an answer that disagrees with the reference");
    course.write("problems/total/samples/1.ans", "7\n");
    course.write("problems/total/tests/extra.in", "2\n31337 1\n");
    let ran =
        course.judge(&["gen"]).exits(2).says("extra.in is not a valid input").says("line 2: item 1 of `a` is above");
    assert!(!ran.stderr.contains("31337"));
}

#[test]
fn a_generator_is_seeded_from_the_secret_and_checked() {
    let course = course();
    let generator = r#"#include <stdio.h>
        int main(void) {
            unsigned long long seed; int size; char group[65];
            scanf("%llu %d %s", &seed, &size, group);
            int n = group[0] == 's' ? 2 : 2 + size;
            printf("%d\n", n);
            while (n--) printf("%llu ", (seed >> n % 50) % 500 * 2);
        }"#;
    course.write("problems/total/generator.c", generator);
    course.write("problems/total/problem.yaml", spec() + "generator: generator.c\n");
    let inputs = inputs_in(&hidden_folder(&course, "total", "a"));
    assert!(inputs.len() == 68 + 8 && inputs.iter().any(|input| input.starts_with("102\n")));
    assert_ne!(inputs, inputs_in(&hidden_folder(&course, "total", "b")));
    course.write("problems/total/generator.c", generator.replace("? 2", "? 11"));
    course.judge(&["gen"]).exits(2).says("prints an invalid input: it does not meet `n <= 10`");
}

#[test]
fn a_validator_sifts_the_described_inputs() {
    let course = course();
    course.write("problems/total/validator.c", TOTAL.replace(r#"printf("%d\n", total)"#, "return total < 0"));
    course.write("problems/total/problem.yaml", spec() + "validator: validator.c\n");
    let tests = tests_in(&hidden_folder(&course, "total", "a"));
    assert!(tests.len() >= 40 && tests.iter().all(|(_, answer)| !answer.starts_with('-')));
    course.write("problems/total/validator.c", "int main(void) { return 1; }");
    course.judge(&["gen"]).exits(2).says("the validator refuses every input");
}

#[test]
fn a_new_problem_works_in_every_language_and_the_shipped_schema_is_current() {
    let course = Course::new();
    for language in ["python", "c", "cpp", "rust", "java"] {
        course.judge(&["new", language, "--language", language]).exits(0);
        let spec = format!("problems/{language}/problem.yaml");
        course.write(&spec, course.read(&spec) + "tests: { public: 0, hidden: 2, search: 0 }\n");
    }
    course.judge(&["verify", "--mutants", "0"]).exits(0);
    course.judge(&["new", "c"]).exits(2).says("already exists");
    course.judge(&["new", "../c"]).exits(2).says("letters, digits");
    let schema = "problems/problem.schema.json";
    assert!(course.read(schema) == fs::read_to_string(shipped(schema)).unwrap(), "copy {schema} from `judge new`");
}

/// The hidden tests of a problem with this input and reference.
fn made(input: &str, name: &str, reference: &str) -> (Course, Vec<(String, String)>) {
    let course = Course::new();
    course.write("problems/p/problem.yaml", format!("reference: {name}\ninput: [{input}]\n"));
    course.write(&format!("problems/p/{name}"), reference);
    let tests = tests_in(&hidden_folder(&course, "p", "a"));
    (course, tests)
}

#[test]
fn the_search_finds_a_tie_in_a_comparison_that_the_answer_does_not_show() {
    let input = "{ a: { type: int, min: 1, max: 1000 }, b: { type: int, min: 1, max: 1000 }, c: { type: int, min: 1, max: 1000 } }";
    for (name, reference) in [
        (
            "r.c",
            r#"#include <stdio.h>
            int main() { int a, b, c; scanf("%d%d%d", &a, &b, &c); if (a * a + b * b < c * c) c = -c; printf("%d", c); }"#,
        ),
        (
            "r.py",
            "a, b, c = map(int, input().split())\nfor _ in [0]:\n    if a * a + b * b < c * c:\n        c = -c\nprint(c)",
        ),
        (
            "r.rs",
            r#"fn main() {
            let line = std::io::stdin().lines().next().unwrap().unwrap();
            let v: Vec<i32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
            for _ in 0..1 { let sign = if v[0] * v[0] + v[1] * v[1] < v[2] * v[2] { -1 } else { 1 }; print!("{}", sign * v[2]) }
        }"#,
        ),
    ] {
        let is_tie = |(input, _): &&(String, String)| {
            let squares: Vec<_> = input.split_whitespace().map(|word| word.parse::<i32>().unwrap().pow(2)).collect();
            squares[0] + squares[1] == squares[2]
        };
        let wide = Course::new();
        wide.write(
            "problems/p/problem.yaml",
            format!("reference: {name}\ninput: [{input}]\ntests: {{ hidden: 40 }}\n"),
        );
        wide.write(&format!("problems/p/{name}"), reference);
        with_secret(&wide, "a", &["gen", "-v"]).exits(0).says("runs the reference with probes");
        // An interpreter affords too few runs to be sure of so rare a find.
        if name != "r.py" {
            assert!(tests_in(&hidden_folder(&wide, "p", "a")).iter().any(|test| is_tie(&test)), "{name}");
        }
    }
}

#[test]
fn the_words_and_numbers_of_the_reference_are_tested_with_their_neighbours() {
    let reference = r#"#include <stdio.h>
        #include <string.h>
        int main() { char s[99]; int n; scanf("%s %d", s, &n); printf("%d %d", !!strstr(s, "sesame"), n > 7351); }"#;
    let (course, tests) =
        made("{ s: { type: string, length: 1..50 }, n: { type: int, min: 0, max: 1e6 } }", "r.c", reference);
    for n in 7350..=7352 {
        assert!(tests.iter().any(|(input, _)| input.ends_with(&format!(" {n}\n"))), "{n}");
    }
    for slip in [r#"strstr(s, "sesam")"#, r#"strstr(s, "esame")"#, r#"(strstr(s, "sesame") == s)"#] {
        assert_verdict(&course.run("p", "a.c", reference.replace(r#"strstr(s, "sesame")"#, slip)), "WA");
    }
}

#[test]
fn no_string_starts_or_ends_with_a_space() {
    let reference = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) > 0;) putchar(c == ' ' ? '_' : c); }";
    let text = "{ type: string, length: 1..3, alphabet: 'a-z ' }";
    let (_, tests) = made(&format!("s: {text}, {{ n: {{ type: int, min: 1, max: 1 }}, t: {text} }}"), "r.c", reference);
    let strings: Vec<_> = tests.iter().flat_map(|(input, _)| input.lines()).map(|it| it.replace("1 ", "")).collect();
    assert!(strings.iter().all(|text| text.trim() == text) && strings.iter().any(|text| text.contains(' ')));
}

#[test]
fn a_small_space_is_tested_whole() {
    let reference = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", a * b); }";
    let (course, hidden) =
        made("{ a: { type: int, min: 1, max: 15 }, b: { type: int, min: a, max: 15 } }", "r.c", reference);
    let all = [hidden, tests_in(&course.path("testdata/p/public"))].concat();
    assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), 120);
}

#[test]
fn extra_tests_with_one_verdict_share_a_line() {
    let course = course();
    course.write("right.c", TOTAL);
    let ran = course.judge(&["run", "total", "right.c"]).exits(0).says("small, 4 extra").says("large, 4 extra");
    assert!(!ran.stdout.contains("-extra"), "{}", ran.stdout);
}

#[test]
fn extra_tests_do_not_outweigh_large_ones_where_each_is_a_share_of_the_points() {
    let course = course();
    course.write("problems/total/problem.yaml", spec().replace(" }\ntests", ", scoring: each }\ntests"));
    let tests = course.run("total", "right.c", TOTAL)["tests"].to_string();
    assert!(tests.contains("small-extra001") && !tests.contains("large-extra"));
}
