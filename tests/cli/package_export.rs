//! `export --to icpc`, read back by `judge` itself.

use serde_json::{Value, json};

use crate::checkers::{FLUSH, GUESS_INTERACTOR, guesser};
use crate::support::{Course, assert_verdict, files_in};

fn export(course: &Course, problem: &str, out: &str) {
    course.judge(&["export", problem, "--to", "icpc", "--out", out]).exits(0);
}

fn faults(course: &Course, package: &str) -> Value {
    let found = course.judge(&["verify", package, "--json"]).json()["problems"][0].take();
    assert_eq!(found["not_run"], json!([]));
    found["faults"].clone()
}

#[test]
fn an_export_loads_back_with_the_same_verdicts_and_scores() {
    let course = Course::new();
    course.copy("problems/1510", "problems/1510");
    course.shorten_search("1510");
    // One of each kind is enough.
    let solutions = files_in(&course.path("problems/1510/solutions"));
    let kept = ["look_back.c", "deep_recursion.py", "no_memo.cpp", "constant.py", "short_n.c"];
    let (solutions, others): (Vec<_>, _) =
        solutions.iter().partition(|path| kept.iter().any(|name| path.ends_with(name)));
    others.iter().for_each(|path| std::fs::remove_file(path).unwrap());
    export(&course, "1510", "out");
    assert_eq!(faults(&course, "out"), json!([]));
    assert!(course.read("out/problem_statement/problem.en.tex").contains("\\section*{Input}"));
    for solution in solutions {
        let grade = |problem| {
            let result = &course.judge(&["run", problem, solution.to_str().unwrap(), "--json"]).json()["results"][0];
            json!([result["verdict"], result["score"], result["max_score"]])
        };
        assert_eq!(grade("out"), grade("1510"), "{}", solution.display());
    }
}

#[test]
fn the_exported_validator_knows_every_type_and_condition() {
    let course = Course::new();
    let spec = r#"
reference: count.py
tests: { public: 0, hidden: 12, search: 0 }
input:
  - { n: { type: int, min: 2, max: 6 }, x: { type: float, min: -1, max: 1, decimals: 2 } }
  - a: { type: list, length: n, min: 1, max: 9, distinct: true, sorted: true }
  - word: { type: string, length: 1..4, alphabet: 'a"' }
  - cells: { type: grid, rows: 2, columns: n, alphabet: ".#" }
  - t: { type: tree, nodes: n, weights: { min: 1, max: 5 } }
  - g: { type: graph, nodes: n, edges: 1, directed: true, acyclic: true }
  - cases: { type: repeat, count: 2, lines: [k: { type: int, min: 0, max: max(a) }] }
require: ["sum(k) <= 10", "a[0] < 5 or n == 2"]
groups: { few: { points: 1, require: [n <= 3] }, any: { points: 2, scoring: each } }
"#;
    course.write("problems/p/problem.yaml", spec);
    course.write("problems/p/count.py", "import sys\nprint(len(sys.stdin.read()))");
    export(&course, "p", "out");
    let valid = "3 0.50\n2 4 8\na\"\n.#.\n###\n1 2 5\n2 3 1\n3 1\n8\n2\n";
    let slips = [
        ("3 0.50", "3 1.01"),
        ("3 0.50", "3 0.501"),
        ("3 0.50", "03 0.50"),
        ("2 4 8", "4 2 8"),
        ("2 4 8", "2 8 8"),
        ("2 4 8", "2  4 8"),
        ("2 4 8", "5 6 8"),
        ("a\"", "aaaaa"),
        ("###", "##x"),
        ("2 3 1", "2 1 1"),
        ("1 2 5", "1 2 6"),
        ("\n3 1\n", "\n3 3\n"),
        ("8\n2\n", "9\n0\n"),
        ("8\n2\n", "8\n3\n"),
        ("8\n2\n", "8\n"),
        ("8\n2\n", "8\n2\n1\n"),
    ];
    for (at, (right, wrong)) in slips.iter().enumerate() {
        course.write(&format!("out/data/invalid_input/{at}.in"), valid.replacen(right, wrong, 1));
    }
    course.write("out/data/invalid_input/valid.in", valid);
    assert_eq!(faults(&course, "out"), json!(["no input validator refuses data/invalid_input/valid.in"]));

    course.write("out/data/secret/2-any/testdata.yaml", "input_validator_flags: 1-few");
    assert!(faults(&course, "out").to_string().contains("validate.py refuses test secret/2-any/"));
}

#[test]
fn a_testlib_checker_is_exported_with_scripts_around_it() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "compare: { checker: check.c, protocol: testlib }\nvalidator: any.py");
    course.write("problems/sum/any.py", "input()");
    let checker = "#include <stdio.h>\n\
        int main(int count, char **args) { return getc(fopen(args[2], \"r\")) != getc(fopen(args[3], \"r\")); }";
    course.write("problems/sum/check.c", checker);
    course.write("problems/sum/solutions/accepted/a.py", "print(str(sum(map(int, input().split())))[0])");
    course.write("problems/sum/solutions/wrong_answer/a.py", "print(3)");
    export(&course, "sum", "sum.zip");
    assert_eq!(faults(&course, "sum.zip"), json!([]));
    assert_verdict(&course.run("sum.zip", "a.py", "print(3)"), "WA");
}

#[test]
fn an_interactive_problem_is_exported() {
    let course = Course::new();
    course.write("problems/guess/problem.yaml", "compare: { interactor: game.c }");
    course.write("problems/guess/game.c", GUESS_INTERACTOR);
    course.write("problems/guess/tests/1.in", "77\n");
    course.write("problems/guess/solutions/accepted/a.c", guesser("", FLUSH, ""));
    export(&course, "guess", "out");
    assert_eq!(faults(&course, "out"), json!([]));
}
