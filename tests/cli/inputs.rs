//! Inputs without stated counts, with words, patterns and alternatives: in drivers, exports and shrinking.

use serde_json::json;

use crate::support::{Course, assert_verdict};

const EVERY_FORM: &str = r#"
input:
  - at: { type: string, pattern: "([01][0-9]|2[0-3]):[0-5][0-9]" }
    is: { type: literal, text: is for }
    note: { type: string, pattern: "a b|c" }
  - marks: { type: list, length: 0..4, min: 0, max: 9, descending: true, until: 0, index: i }
    terms: { type: repeat, count: 0..3, words: { sign: { type: choice, of: ["+", '"'] }, term: { type: int, min: 0, max: 9 } } }
  - roads: { type: graph, nodes: 3, edges: 2, directed: true, lower_first: true, with: { toll: { type: choice, of: [5, 10] } } }
  - people:
      type: repeat
      count: 1..4
      until: 0 0
      distinct: name
      sorted: age
      index: j
      lines: [{ name: { type: string, length: 1..3, alphabet: 0ab }, age: { type: int, min: 0, max: j } }]
  - gap: { type: literal, text: "" }
  - commands:
      type: repeat
      count: 1..6
      lines: [op: { type: choice, of: { push: { x: { type: int, min: 1, max: 9 } }, ask: { who: { type: earlier, of: name } }, pop: {} } }]
require:
  - marks != i
  - not prime(marks + 1)
  - reaches(roads, 1, 2)
  - op != 'pop' or sum_before(op == 'push') > sum_before(op == 'pop')
  - x != previous(x)
tests: { public: 0, hidden: 8, search: 0 }
"#;

const VALID: &str = "23:59 is for a b\n7 3 0 + 1 \" 2\n1 2 5\n2 3 10\nab 0\n0 2\n0 0\n\npush 4\nask ab\npop\npush 4\n";

#[test]
fn the_exported_validator_and_judge_refuse_the_same_slips() {
    let course = Course::new();
    course.write("problems/p/problem.yaml", format!("reference: count.c\n{EVERY_FORM}"));
    course.write(
        "problems/p/count.c",
        "#include <stdio.h>\nint main() { int n = 0; while (getchar() > 0) n++; printf(\"%d\", n); }",
    );
    course.write("problems/p/tests/valid.in", VALID);
    course.judge(&["export", "p", "--to", "icpc", "--out", "out"]).exits(0);
    let slips = [
        ("23:59", "24:59"),
        ("is for", "is"),
        ("a b\n", "a c\n"),
        ("7 3 0", "3 7 0"),
        ("7 3 0", "7 6 0"),
        ("7 3 0", "9 8 3 0"),
        ("1 2 5\n2 3 10", "1 3 5\n1 3 10"),
        ("7 3 0 + 1 \" 2", "7 3"),
        ("+ 1", "- 1"),
        ("+ 1", "+ 1 + 1 + 1"),
        ("\" 2", "\""),
        ("1 2 5", "2 1 5"),
        ("1 2 5", "1 2 6"),
        ("1 2 5", "1 3 5"),
        ("0 2\n", "ab 2\n"),
        ("ab 0\n0 2", "ab 1\nb 0"),
        ("ab 0\n0 2", "ab 2\n0 2"),
        ("ab 0\n0 2\n", ""),
        ("0 0\n", ""),
        ("\n\npush", "\npush"),
        ("ask ab", "ask b"),
        ("ask ab", "push 4"),
        ("ask ab", "pop"),
        ("pop\n", "pop 1\n"),
        ("push 4\nask ab\npop\npush 4\n", ""),
    ];
    for (at, (right, wrong)) in slips.iter().enumerate() {
        let input = VALID.replacen(right, wrong, 1);
        course.write(&format!("out/data/invalid_input/{at}.in"), &input);
        course.write("problems/p/tests/valid.in", &input);
        course.judge(&["gen", "p"]).exits(2).says("is not a valid input");
    }
    course.write("out/data/invalid_input/valid.in", VALID);
    let faults = course.judge(&["verify", "out", "--json"]).json()["problems"][0]["faults"].take();
    assert_eq!(faults, json!(["no input validator refuses data/invalid_input/valid.in"]));
}

#[test]
fn every_driver_reads_every_form() {
    let course = Course::new();
    let function = "function: { name: f, returns: string, arguments: [note, marks, sign, toll, name, x, who] }";
    course.write("problems/p/problem.yaml", format!("reference: f.py\n{function}{EVERY_FORM}"));
    course.write("problems/p/samples/1.in", VALID);
    course.write("problems/p/samples/1.ans", "a b 10 \" 15 0 8 ab\n");
    let python = "def f(note, marks, sign, toll, name, x, who):\n    \
        return ' '.join([note, str(sum(marks)), *sign[-1:], str(sum(toll)), name[-1], str(sum(x)), *who])\n";
    course.write("problems/p/f.py", python);
    let c = r#"static int sum(int *a, int n) { return n ? a[0] + sum(a + 1, n - 1) : 0; }
        char *f(char *note, int *marks, int m, char **sign, int s, int *toll, int t, char **name, int n, int *x, int k,
                char **who, int w) {
            static char out[200];
            sprintf(out, "%s %d %s %d %s %d", note, sum(marks, m), s ? sign[s - 1] : "", sum(toll, t), name[n - 1], sum(x, k));
            for (int at = 0; at < w; at++) strcat(strcat(out, " "), who[at]);
            return out;
        }"#;
    let java = r#"String f(String note, int[] marks, String[] sign, int[] toll, String[] name, int[] x, String[] who) {
            return note + " " + Arrays.stream(marks).sum() + " " + (sign.length > 0 ? sign[sign.length - 1] : "") + " "
                + Arrays.stream(toll).sum() + " " + name[name.length - 1] + " " + Arrays.stream(x).sum() + " " + String.join(" ", who);
        }"#;
    let rust = r#"fn f(note: String, marks: Vec<i32>, sign: Vec<String>, toll: Vec<i32>, name: Vec<String>, x: Vec<i32>,
             who: Vec<String>) -> String {
            let [marks, toll, x] = [marks, toll, x].map(|items| items.iter().sum::<i32>());
            format!("{note} {marks} {} {toll} {} {x} {}", sign.last().map_or("", |s| s), name.last().unwrap(), who.join(" "))
        }"#;
    for (name, code) in [("a.c", c), ("a.java", java), ("a.rs", rust)] {
        assert_verdict(&course.run("p", name, code), "AC");
    }
}

#[test]
fn a_failing_list_of_commands_shrinks_to_the_few_that_matter() {
    let course = Course::new();
    let spec = "reference: right.c
input:
  - commands:
      type: repeat
      count: 1..100
      lines: [op: { type: choice, of: { push: { x: { type: int, min: 1, max: 99 } }, pop: {} } }]
require: [op != 'pop' or sum_before(op == 'push') > sum_before(op == 'pop')]";
    let stack = r#"#include <stdio.h>
        int main(void) {
            char op[9];
            int items[100], first = 0, end = 0;
            while (scanf("%s", op) == 1) op[1] == 'u' ? scanf("%d", &items[end++]) : printf("%d\n", items[--end]);
        }"#;
    course.write("problems/p/problem.yaml", spec);
    course.write("problems/p/right.c", stack);
    course.write("queue.c", stack.replace("--end", "first++"));
    let found = course.judge(&["stress", "p", "queue.c", "--json"]).exits(1).json();
    assert!(["push 1\npush 2\npop\n", "push 2\npush 1\npop\n"].contains(&found["input"].as_str().unwrap()), "{found}");
}
