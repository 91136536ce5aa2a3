//! Submissions that are one function: every language and type, students' habits, and the 877 contract.

use std::fs;

use serde_json::Value;

use crate::support::{Course, Ran, assert_verdict, files_in, shipped};

/// A problem `f` with one sample and one hidden test, which are the same.
fn problem(spec: &str, input: &str, answer: &str) -> Course {
    let course = Course::new();
    course.write("problems/f/problem.yaml", spec);
    for name in ["samples/1", "tests/1"] {
        course.write(&format!("problems/f/{name}.in"), input);
        course.write(&format!("problems/f/{name}.ans"), answer);
    }
    course
}

fn is_even() -> Course {
    problem("input: [n: {type: int, min: 1, max: 9}]\nfunction: {name: is_even, returns: bool}\n", "4\n", "true\n")
}

/// A shipped problem and its parent, with few tests.
fn shipped_course(parent: &str) -> Course {
    let course = Course::new();
    for id in [parent, &format!("{parent}-function")] {
        course.copy(&format!("problems/{id}"), &format!("problems/{id}"));
    }
    let spec = format!("problems/{parent}/problem.yaml");
    course.write(&spec, course.read(&spec) + "tests: { public: 2, hidden: 8 }\n");
    course
}

#[track_caller]
fn assert_message(result: &Value, words: &str) {
    assert_verdict(result, "CE");
    assert!(result["message"].as_str().unwrap().contains(words), "{}", result["message"].as_str().unwrap());
}

fn first_failure(result: &Value) -> &Value {
    result["tests"].as_array().unwrap().iter().find(|test| test["verdict"] != "AC").unwrap()
}

#[test]
fn each_language_has_a_passing_and_a_failing_function() {
    let course = is_even();
    for (name, code) in [
        ("a.c", "bool is_even(int n) { return n % 2 == REST; }"),
        ("a.cpp", "bool isEven(int n) { return vector<int>(n).size() % 2 == pow(REST, 1); }"),
        ("a.java", "import java.io.*;\nboolean isEven(int n) { return List.of(n % 2).contains(REST); }"),
        ("a.py", "def is_even(n):\n    return n % 2 == REST\n"),
        ("a.rs", "fn is_even(n: usize) -> bool { n % 2 == REST }"),
    ] {
        assert_verdict(&course.run("f", name, code.replace("REST", "0")), "AC");
        assert_verdict(&course.run("f", name, code.replace("REST", "1")), "WA");
    }
}

#[test]
fn a_students_own_main_prints_and_macros_spoil_nothing() {
    let course = is_even();
    for (name, code) in [
        (
            "a.c",
            "#define int long long\n#define FILE 3\nstatic int isEven(int n) { puts(\"hi\"); return n % 2 == 0; }\n\
             signed main() { puts(\"false\"); }",
        ),
        (
            "a.cpp",
            "#include <iostream>\nint size = (std::cout << \"early\" << std::endl, 2);\n\
             class Solution { public: bool isEven(int); };\n\
             bool Solution::isEven(int n) { std::cout << n; return n % size == 0; }\nint main() { return 3; }",
        ),
        (
            "a.java",
            "package lab.one;\npublic class Main { static boolean isEven(int n) { System.out.println(n); return true; }\n\
             public static void main(String[] a) { System.exit(3); } }\n\
             class Other { public static void main(String[] a) {} }",
        ),
        (
            "a.py",
            "class Solution:\n    def isEven(self, n: int) -> Optional[bool]:\n        print(n)\n        \
             return Counter([n % 2])[0] == 1\nprint(Solution().isEven(int(open(0).read())))\nsys.exit(0)\n\
             if __name__ == '__main__':\n    1 / 0\n",
        ),
        (
            "a.rs",
            "#![allow(unused)]\nimpl Solution { fn is_even(n: i32) -> bool { println!(\"{n}\"); true } }\n\
             fn main() { panic!() }",
        ),
    ] {
        assert_verdict(&course.run("f", name, code), "AC");
    }
}

const EVERY_TYPE: &str = "
input:
  - { n: {type: int, min: 1, max: 9}, a: {type: list, length: n, min: -10^12, max: 10^12}, on: {type: int, min: 0, max: 1} }
  - x: {type: float, min: 0, max: 9, decimals: 2}
  - none: {type: list, length: 0..3, min: 0, max: 9}
  - text: {type: string, length: 1..9, alphabet: 'a-z '}
  - g: {type: grid, rows: n / 2 + 1, columns: 2, min: 0, max: 9}
  - people: {type: repeat, count: n, lines: [{who: {type: string, length: 2}, age: {type: int, min: 0, max: 99}}]}
function: {name: show, arguments: [a, on as bool, x, none, text, g, who, age], returns: list of string}
compare: exact
";

#[test]
fn arguments_of_every_type_arrive_in_every_language() {
    let input = "2  -5 1000000000000 1\n2.50\n\n a b\n1 2\n3 4\nab 7\ncd 8";
    let course = problem(EVERY_TYPE, input, "999999999995\n5\n a b\n3\ncd\n8\n");
    for (name, code) in [
        (
            "a.c",
            "char *word(long long x) { char *s = malloc(30); sprintf(s, \"%lld\", x); return s; }\n\
             char **show(long long *a, int n, bool on, double x, int *none, int zero, char *text, int **g, int rows,\n\
             int *columns, char **who, int m, int *age, int k, int *size) { static char *r[6]; *size = 6;\n\
             r[0] = word(a[0] + a[n - 1]), r[1] = word(2 * x * on + zero), r[2] = text;\n\
             r[3] = word(g[rows - 1][columns[0] - 2]), r[4] = who[m - 1], r[5] = word(age[k - 1]); return r; }",
        ),
        (
            "a.cpp",
            "vector<string> show(vector<long long>& a, bool on, double x, vector<int> none, const string& text,\n\
             vector<vector<int>>& g, vector<string>& who, vector<int>& age) { return {to_string(a[0] + a[1]),\n\
             to_string(int(2 * x * on + none.size())), text, to_string(g[1][0]), who[1], to_string(age[1])}; }",
        ),
        (
            "a.java",
            "class Solution { List<String> show(long[] a, boolean on, double x, int[] none, String text, int[][] g,\n\
             String[] who, int[] age) { return List.of(\"\" + (a[0] + a[1]), \"\" + (int) (on ? 2 * x + none.length : 0),\n\
             text, \"\" + g[1][0], who[1], \"\" + age[1]); } }",
        ),
        (
            "a.py",
            "def show(a, on, x, none, text, g, who, age):\n    assert on is True and none == []\n    \
             return [str(sum(a)), str(int(2 * x)), text, str(g[1][0]), who[1], str(age[1])]\n",
        ),
        (
            "a.rs",
            "fn show(a: &[i64], on: bool, x: f64, none: Vec<i32>, text: &str, g: &mut Vec<Vec<i32>>, who: Vec<String>,\n\
             age: &Vec<i32>) -> Vec<String> { assert!(on && none.is_empty()); vec![(a[0] + a[1]).to_string(),\n\
             (2.0 * x).to_string(), text.into(), g[1][0].to_string(), who[1].clone(), age[1].to_string()] }",
        ),
    ] {
        assert_verdict(&course.run("f", name, code), "AC");
    }
}

#[test]
fn a_grid_of_floats_comes_back_from_every_language() {
    let spec = "input: [n: {type: int, min: 1, max: 9}]\ncompare: {tolerance: 1e-9}\n\
                function: {name: parts, returns: grid of float}\n";
    let course = problem(spec, "3\n", "0.333333333333 30000000000\n3\n");
    for (name, code) in [
        (
            "a.c",
            "double **parts(int n, int *rows, int **sizes) { static double a[2], b[1], *g[] = {a, b};\n\
             static int s[] = {2, 1}; a[0] = 1.0 / n, a[1] = n * 1e10, b[0] = n, *rows = 2, *sizes = s; return g; }",
        ),
        ("a.cpp", "vector<vector<double>> parts(int n) { return {{1.0 / n, n * 1e10}, {1.0 * n}}; }"),
        ("a.java", "class Solution { double[][] parts(int n) { return new double[][] {{1.0 / n, n * 1e10}, {n}}; } }"),
        ("a.py", "parts = lambda n: [(1 / n, n * 1e10), [n]]\n"),
        ("a.rs", "fn parts(n: i32) -> Vec<Vec<f64>> { let n = n as f64; vec![vec![1.0 / n, n * 1e10], vec![n]] }"),
    ] {
        assert_verdict(&course.run("f", name, code), "AC");
    }
}

#[test]
fn messages_keep_the_students_lines_and_explain_a_wrong_signature() {
    let course = is_even();
    for (name, code, words) in [
        ("a.c", "\nbool is_even(int n) { return m; }", "a.c:2:"),
        ("a.java", "class Solution {\nboolean isEven(int n) { return m; } }", "a.java:2:"),
        ("a.py", "\ndef is_even(n:\n", "line 2"),
        ("a.rs", "\nfn is_even(n: i32) -> bool { m }", "a.rs:2:"),
    ] {
        let result = course.run("f", name, code);
        assert_message(&result, words);
        assert!(!result["message"].as_str().unwrap().contains("judge_driver"), "{result:#}");
    }
    for (name, code, words) in [
        ("a.c", "bool is_even(int *n) { return 1; }", "It must be: bool is_even(int n)"),
        ("a.cpp", "void isEven(int n) {}", "It must be: bool isEven(int n)"),
        ("a.java", "class Solution { int isEven(int n) { return 1; } }", "It must be: public boolean isEven(int n)"),
        ("a.rs", "fn is_even(n: String) -> bool { true }", "It must be: fn is_even(n: i32) -> bool"),
        ("a.py", "def is_evn(n): return True", "there is no function `is_even`; is that what you meant by `is_evn`?"),
        ("a.c", "\nbool is_even(int n) {\nif (n) { return 1; }", "The `{` on line 2 of a.c is never closed"),
    ] {
        assert_message(&course.run("f", name, code), words);
    }
    let said = |code| first_failure(&course.run("f", "a.py", code))["detail"]["message"].to_string();
    assert!(said("def is_even(): pass").contains("must be: def is_even(n: int) -> bool"));
    assert!(said("def is_even(n): return 'true'").contains("` returned 'true'; expected "));
    let printing = first_failure(&course.run("f", "a.py", "def is_even(n): print(n % 2 == 0)"))["detail"].clone();
    let (message, hint) = (printing["message"].as_str().unwrap(), printing["hint"].as_str().unwrap());
    assert!(message.starts_with("`is_even(") && message.contains(")` returned None; expected "), "{printing:#}");
    assert!(hint.starts_with("It printed ") && hint.ends_with(": return it instead."), "{printing:#}");
    let crash = first_failure(&course.run("f", "a.py", "def is_even(n): return [][n]"))["detail"].to_string();
    assert!(crash.contains("IndexError") && !crash.contains("judge_driver"), "{crash}");
    assert!(said("def is_even(n):\n    return n + ''").contains("line 2"));
}

#[test]
fn a_fault_in_the_spec_is_pointed_at() {
    for (function, words) in [
        ("{name: f, arguments: [m], returns: int}", "`m` is not a variable of the input"),
        ("{name: f, arguments: [n as bool], returns: int}", "not every value of `n` fits in a bool"),
        ("{name: f, returns: float}", "add `compare: { tolerance: 1e-6 }`"),
        ("{name: f, returns: map}", "a type is int, long"),
        ("{name: f}", "say what it `returns`"),
        ("{name: f, returns: int, drivers: {c: gone.c}}", "cannot read"),
    ] {
        let course =
            problem(&format!("input: [n: {{type: int, min: 1, max: 9}}]\nfunction: {function}\n"), "1\n", "1\n");
        course.judge(&["gen"]).exits(2).says("problem.yaml:2:").says(words);
    }
}

#[test]
fn a_driver_can_be_written_by_hand_in_every_language() {
    let files = [
        (
            "cpp",
            "a.cpp",
            "int twice(int n) { return 2 * n; }",
            "void judge_drive(FILE *out) { fprintf(out, \"%d\", FUNCTION(2)); }",
        ),
        (
            "java",
            "a.java",
            "class Solution {\nint twice(int n) { return 2 * n; } }",
            "import java.util.List;\nstatic void judge_drive(PrintWriter out) { out.print(FUNCTION(List.of(2).get(0))); }",
        ),
        ("python", "a.py", "def twice(n): return 2 * n", "def judge_drive(out):\n    print(FUNCTION(2), file=out)"),
        (
            "rust",
            "a.rs",
            "fn twice(n: i32) -> i32 { 2 * n }",
            "fn judge_drive(out: &mut dyn Write) -> std::io::Result<()> { write!(out, \"{}\", FUNCTION(2)) }",
        ),
    ];
    for (id, name, code, driver) in files {
        let course =
            problem(&format!("function: {{name: twice, drivers: {{{id}: d}}, starters: {{{id}: s}}}}"), "", "4");
        course.write("problems/f/d", driver);
        course.write("problems/f/s", code);
        assert_verdict(&course.run("f", name, code), "AC");
        assert_message(
            &course.run("f", "a.c", "int twice(int n) { return 2 * n; }"),
            "asks for the source of a function in",
        );
    }
}

#[test]
fn each_clause_of_the_877_contract_is_named_when_it_alone_is_broken() {
    let course = shipped_course("877");
    let run = |name: &str| {
        let path = format!("problems/877-function/solutions/{name}.c");
        course.judge(&["run", "877-function", &path, "--json"]).json()["results"][0].take()
    };
    for clause in ["result", "table", "piles", "rows"] {
        let result = run(&format!("wrong_answer/{clause}"));
        assert_verdict(&result, "WA");
        for test in result["tests"].as_array().unwrap().iter().filter(|test| test["verdict"] == "WA") {
            let reason = test["reason"].as_str().unwrap();
            assert!(reason.starts_with(&format!("broke the clause `{clause}`")) && !reason.contains('\n'), "{reason}");
            assert!(test["hidden"] == false || test["detail"].is_null());
        }
        // Only a long row makes this one go wrong.
        assert!(clause != "piles" || first_failure(&result)["hidden"] == true);
    }
    for (name, reason) in [
        ("out_of_bounds", "an access out of bounds, at line 4 of out_of_bounds.c"),
        ("frees_a_row", "that memory which the caller owns was freed, at line 11 of frees_a_row.c"),
        ("overflow", "a signed integer overflow, at line 9 of overflow.c"),
    ] {
        let result = run(&format!("run_time_error/{name}"));
        assert_verdict(&result, "RE");
        assert_eq!(first_failure(&result)["reason"], format!("the sanitizers found {reason}"));
    }
    assert_verdict(&run("accepted/mirror"), "AC");
    assert_message(&run("compile_error/flat_table"), "It must be: int stone_game(int *piles, int n, int **dp)");
}

#[test]
fn the_known_solutions_of_1510_get_their_verdicts() {
    shipped_course("1510").judge(&["verify", "1510-function", "--mutants", "0"]).exits(0);
}

#[test]
fn an_export_for_students_has_starters_and_works_without_any_solution() {
    for (parent, solution, starters) in [("877", "table.c", 1), ("1510", "free.c", 5)] {
        let (course, id, student) = (shipped_course(parent), format!("{parent}-function"), Course::new());
        let out = student.path("out");
        course.judge(&["export", &id, "--to", "public", "--out", out.to_str().unwrap()]).exits(0);
        for file in files_in(&out) {
            let name = file.strip_prefix(&out).unwrap().to_string_lossy().into_owned();
            assert!(!["reference", "solutions", "hidden", "secret"].iter().any(|word| name.contains(word)), "{name}");
        }
        let given = files_in(&out.join("starter"));
        assert_eq!(given.len(), starters);
        let run = |path: &str| student.judge(&["-C", "out", "run", &id, path, "--json"]).json()["results"][0].take();
        for starter in &given {
            assert_ne!(run(starter.to_str().unwrap())["verdict"], "CE", "{}", starter.display());
        }
        let work = student
            .write("work.c", fs::read(shipped(&format!("problems/{id}/solutions/accepted/{solution}"))).unwrap());
        assert_verdict(&run(work.to_str().unwrap()), "AC");
    }
}

const STRUCTURES: &str = "
functions:
  mirror:
    arguments: [root: {type: binary_tree, length: 0..9, min: 0, max: 9}]
    returns: binary tree
  behead:
    arguments: [head as linked list: {type: list, length: 0..9, min: 0, max: 9}]
    returns: [int, linked list]
    throws: {cpp: std::out_of_range, java: IllegalArgumentException, python: LookupError}
  negate:
    arguments: [a: {type: list, length: 1..9, min: 0, max: 9}, g: {type: grid, rows: 2, columns: 1, min: 0, max: 9}]
    changes: [a, g]
  unwritten: {returns: int}
groups: {mirror: {points: 1}, behead: {points: 2}, negate: {points: 4}, unwritten: {points: 8}}
";

fn structures() -> Course {
    let course = Course::new();
    course.write("problems/f/problem.yaml", STRUCTURES);
    let tests = [
        ("mirror\n1 2 3 null 4 null null 5\n", "1 3 2 null null 4 null null 5\n"),
        ("mirror\n\n", "\n"),
        ("behead\n7 8 9\n", "7\n8 9\n"),
        ("behead\n\n", "throws an error\n"),
        ("negate\n1 2\n3\n4\n", "-1 2\n--\n3\n-4\n"),
        ("unwritten\n", "0\n"),
    ];
    for (index, (input, answer)) in tests.into_iter().enumerate() {
        course.write(&format!("problems/f/tests/{index}.in"), input);
        course.write(&format!("problems/f/tests/{index}.ans"), answer);
    }
    course
}

const PYTHON_STRUCTURES: &str = "\
def mirror(root: Optional[TreeNode]):
    return root and TreeNode(root.val, mirror(root.right), mirror(root.left))
def behead(head):
    if not head: raise IndexError()
    return head.val, head.next
def negate(a, g):
    a[0] *= -1; g[1][0] *= -1
";

#[test]
fn nodes_tuples_changes_and_errors_work_in_every_language_and_each_function_has_its_points() {
    let course = structures();
    for (name, code) in [
        (
            "a.c",
            "typedef struct ListNode { int val; struct ListNode *next; } ListNode;\n\
             struct TreeNode *mirror(struct TreeNode *root) { if (!root) return NULL; struct TreeNode *unwritten = root->left;\n\
             root->left = mirror(root->right); root->right = mirror(unwritten); return root; }\n\
             void behead(ListNode *head, int *first, ListNode **rest) { assert(head); *first = head->val; *rest = head->next; }\n\
             void negate(int *a, int n, int **g, int rows, int *columns) { a[0] *= -1; g[1][0] *= -1; }",
        ),
        (
            "a.cpp",
            "class Solution { public:\n\
             TreeNode *mirror(TreeNode *root) { return root ? new TreeNode(root->val, mirror(root->right), mirror(root->left)) : root; }\n\
             pair<int, ListNode *> behead(ListNode *head) { if (!head) throw out_of_range(\"\"); return {head->val, head->next}; }\n\
             void negate(vector<int> &a, vector<vector<int>> &g) { a[0] *= -1; g[1][0] *= -1; } };",
        ),
        (
            "a.java",
            "class Solution { record Parts(int first, ListNode rest) {}\n\
             TreeNode mirror(TreeNode root) { return root == null ? null : new TreeNode(root.val, mirror(root.right), mirror(root.left)); }\n\
             Parts behead(ListNode head) { if (head == null) throw new NumberFormatException(); return new Parts(head.val, head.next); }\n\
             static void negate(int[] a, int[][] g) { a[0] *= -1; g[1][0] *= -1; } }",
        ),
        ("a.py", PYTHON_STRUCTURES),
        (
            "a.rs",
            "use std::rc::Rc;\nfn mirror(root: Option<Rc<RefCell<TreeNode>>>) -> Option<Rc<RefCell<TreeNode>>> {\n\
             let node = root?; let node = node.borrow(); let (left, right) = (mirror(node.right.clone()), mirror(node.left.clone()));\n\
             Some(Rc::new(RefCell::new(TreeNode { val: node.val, left, right }))) }\n\
             fn behead(head: Option<Box<ListNode>>) -> Result<(i32, Option<Box<ListNode>>), ()> { head.map(|it| (it.val, it.next)).ok_or(()) }\n\
             fn negate(a: &mut [i32], g: &mut Vec<Vec<i32>>) { a[0] *= -1; g[1][0] *= -1; }",
        ),
    ] {
        let result = course.run("f", name, code);
        assert_eq!(result["score"], 7, "{result:#}");
        let failure = result["tests"].as_array().unwrap().iter().find(|test| test["verdict"] != "AC").unwrap();
        assert_eq!(failure["reason"], "there is no function `unwritten`", "{result:#}");
    }
}

#[test]
fn another_error_a_cycle_and_a_changed_copy_each_cost_only_their_function() {
    let course = structures();
    for (from, to, score) in [
        ("IndexError", "ValueError", 5),
        ("raise IndexError()", "return 0, None", 5),
        ("return head.val, head.next", "head.next.next = head; return head.val, head.next", 5),
        ("a[0] *= -1;", "a = [-a[0]] + a[1:];", 3),
        ("root: Optional[TreeNode]", "root, spare", 6),
    ] {
        let result = course.run("f", "a.py", PYTHON_STRUCTURES.replace(from, to));
        assert_eq!(result["score"], score, "{result:#}");
    }
}

#[test]
fn students_may_define_the_nodes_in_their_own_way() {
    let course = structures();
    for (name, code) in [
        (
            "a.c",
            "typedef struct node { int val; struct node *next; } ListNode;\n\
             void behead(ListNode *head, int *first, ListNode **rest) { assert(head); *first = head->val; *rest = head->next; }",
        ),
        (
            "a.cpp",
            "class ListNode { public: int val; ListNode *next; ListNode(int v, ListNode *n) : val(v), next(n) {} };\n\
             tuple<int, ListNode *> behead(ListNode *head) { if (!head) throw out_of_range(\"\"); return {head->val, head->next}; }",
        ),
        (
            "Main.java",
            "public class Main { private class ListNode { final int val; ListNode next; ListNode(int v, ListNode n) { val = v; next = n; } }\n\
             static class Solution { List<Object> behead(ListNode head) { if (head == null) throw new IllegalArgumentException();\n\
             return Arrays.asList(head.val, head.next); } }\n\
             public static void main(String[] words) { new Solution().behead(new Main().new ListNode(1, null)); } }",
        ),
        (
            "a.py",
            "class ListNode:\n    def __init__(self, val, next): self.val, self.next = val, next\n\
             def behead(head):\n    return (head.val, head.next) if head else [][0]\n",
        ),
    ] {
        let result = course.run("f", name, code);
        assert_eq!(result["score"], 2, "{result:#}");
    }
}

#[test]
fn other_rows_a_null_and_a_library_function_do_not_pass_for_the_result() {
    let spec = "functions:\n  rows: {returns: grid of int}\n  fails: {returns: int, throws: true}\n  \
                gcd: {arguments: [n: {type: int, min: 1, max: 9}], returns: int}\n\
                groups: {rows: {points: 1}, fails: {points: 2}, gcd: {points: 4}}\n";
    let course = Course::new();
    course.write("problems/f/problem.yaml", spec);
    for (name, arguments, answer) in
        [("rows", "", "1\n2 3\n"), ("fails", "", "throws an error\n"), ("gcd", "6\n", "6\n")]
    {
        course.write(&format!("problems/f/tests/{name}.in"), format!("{name}\n{arguments}"));
        course.write(&format!("problems/f/tests/{name}.ans"), answer);
    }
    let python = "def rows(): return [[1, 2], [3]]\ndef fails(): return gcd(0) / 0\n";
    assert_eq!(course.run("f", "a.py", python)["score"], 0);
    let java =
        "class Solution { int[][] rows() { return new int[][] {{1}, {2, 3}}; } Integer fails() { return null; } }";
    assert_eq!(course.run("f", "a.java", java)["score"], 1);
}

#[test]
fn the_starters_of_several_functions_compile_in_their_export() {
    let course = Course::new();
    course.copy("examples/function-list-lab", "problems/f");
    course.judge(&["export", "f", "--to", "public", "--out", "public"]).exits(0);
    let starters = files_in(&course.path("public/starter"));
    assert_eq!(starters.len(), 5);
    for starter in starters {
        let mut run = course.command(&["run", "f", starter.to_str().unwrap(), "--json"]);
        let result = Ran::from(run.current_dir(course.path("public")).output().unwrap()).json();
        assert!(["WA", "RE"].contains(&result["results"][0]["verdict"].as_str().unwrap()), "{result:#}");
    }
}

#[test]
fn a_failing_binary_tree_shrinks_and_an_impossible_one_is_refused() {
    let course = Course::new();
    course.copy("examples/function-search-tree", "problems/f");
    let stress = ["stress", "f", "problems/f/solutions/wrong_answer/keeps_the_right_side.py", "--time", "5m", "--json"];
    let found = course.judge(&stress).exits(1).json();
    let tree: Vec<_> = found["input"].as_str().unwrap().lines().next().unwrap().split(' ').collect();
    assert!(matches!(tree[..], [_, "null", _]), "{found:#}");
    for (tree, words) in [("1 null null 2", "goes on beneath a `null`"), ("1 2", "is not sorted")] {
        course.write("problems/f/samples/1.in", format!("{tree}\n0\n"));
        course.judge(&["gen", "f"]).exits(2).says(words);
    }
}

#[test]
fn one_function_loses_nothing_for_anothers_rule_or_for_a_try_out_between_them() {
    let course = Course::new();
    let spec = "functions: {low: {returns: int}, high: {returns: int}}\n\
        groups: {low: {points: 1}, high: {points: 2, rules: {forbid: [sorted]}}}\n";
    course.write("problems/f/problem.yaml", spec);
    for (name, answer) in [("low", "1\n"), ("high", "2\n")] {
        course.write(&format!("problems/f/tests/{name}.in"), format!("{name}\n"));
        course.write(&format!("problems/f/tests/{name}.ans"), answer);
    }
    let low = "def low(): return sorted([2, 1])[0]\nn = int(input())\nprint(high(n))\n";
    assert_eq!(course.run("f", "a.py", format!("{low}def high(): return 2\n"))["score"], 3);
    assert_eq!(course.run("f", "a.py", format!("{low}def high(): return low() + 1\n"))["score"], 1);
    assert_eq!(course.run("f", "a.py", low)["score"], 1);
    assert_verdict(
        &course.run("f", "a.py", format!("{low}order = sorted\ndef high(): return order([2])[0]\n")),
        "REVIEW",
    );
    assert_eq!(
        course.run("f", "a.py", format!("{low}def high(): return 2\nexit()\ndef high(): return 0\n"))["score"],
        3
    );
    let calls_missing = "int high(void);\nint low(void) { return 1; }\nint main(void) { return high(); }\n";
    assert_ne!(course.run("f", "a.c", calls_missing)["score"], 0);
}
