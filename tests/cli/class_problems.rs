//! Submissions that are a class: every language and type, the sequences of calls, feedback, and the exports.

use serde_json::Value;

use crate::generating::{hidden_folder, tests_in};
use crate::support::{Course, Ran, assert_verdict, files_in};

fn min_stack() -> Course {
    let course = Course::new();
    course.copy("examples/class-min-stack", "problems/s");
    course
}

fn change_spec(course: &Course, from: &str, to: &str) {
    let spec = course.read("problems/s/problem.yaml");
    assert!(spec.contains(from));
    course.write("problems/s/problem.yaml", spec.replace(from, to));
}

fn first_failure(result: &Value) -> &Value {
    result["tests"].as_array().unwrap().iter().find(|test| test["verdict"] != "AC").unwrap()
}

/// It has a list before another argument, a name that two methods share, and one that some language reserves.
const SHELF: &str = "
reference: REFERENCE
class:
  name: Shelf
  arguments: [{start: {type: list, length: 0..3, min: 0, max: 10^12}}]
  calls: 12
  methods:
    add_all: {arguments: [{a: {type: list, length: 0..3, min: 0, max: 9}}, {on as bool: {type: int, min: 0, max: 1}}]}
    delete: {returns: long}
    at: {arguments: [{a: {type: int, min: 0, max: 3}}], returns: long, throws: true}
    items: {returns: list of long}
    echo: {arguments: [{text: {type: string, length: 1..5, alphabet: 'ab '}}], returns: string}
tests: {public: 1, hidden: 4, search: 0}
";

/// Each throws on an empty `delete`. `SLIP` is 0 in a right one.
const SHELVES: [(&str, &str); 5] = [
    (
        "shelf.c",
        "struct Shelf { long long items[99]; int size; };\n\
         struct Shelf *shelfCreate(long long *start, int size) { struct Shelf *s = calloc(1, sizeof *s);\n\
         while (size--) s->items[s->size++] = *start++; return s; }\n\
         void shelf_add_all(struct Shelf *s, int *a, int size, bool on) { while (on && size--) s->items[s->size++] = *a++; }\n\
         long long shelfDelete(struct Shelf *s) { assert(s->size); return s->items[--s->size] + SLIP; }\n\
         long long shelfAt(struct Shelf *s, int a) { if (a >= s->size) abort(); return s->items[a]; }\n\
         long long *shelfItems(struct Shelf *s, int *size) { *size = s->size; return s->items; }\n\
         char *shelfEcho(struct Shelf *s, char *text) { puts(text); return text; }\n",
    ),
    (
        "shelf.cpp",
        "class Shelf { vector<long long> all; public: Shelf(const vector<long long> &start) : all(start) {}\n\
         void addAll(vector<int> a, bool on) { if (on) all.insert(all.end(), a.begin(), a.end()); }\n\
         long long delete_() { auto last = at(all.size() - 1); all.pop_back(); return last + SLIP; }\n\
         long long at(int a) { return all.at(a); } vector<long long> items() { return all; }\n\
         string echo(string text) { return text; } };\n",
    ),
    (
        "Work.java",
        "public class Shelf { private List<Long> all = new ArrayList<>();\n\
         Shelf(long[] start) { for (long x : start) all.add(x); }\n\
         void addAll(int[] a, boolean on) { if (on) for (long x : a) all.add(x); }\n\
         long delete() { return all.remove(all.size() - 1) + SLIP; } long at(int a) { return all.get(a); }\n\
         List<Long> items() { return all; } String echo(String text) { return text; } }\n",
    ),
    (
        "shelf.py",
        "class Shelf:\n    def __init__(self, start): self.all = start\n    def addAll(self, a, on): self.all += a * on\n    \
         def delete(self): return self.all.pop() + SLIP\n    def at(self, a): return self.all[a]\n    \
         def items(self): return self.all\n    def echo(self, text): return text\n",
    ),
    (
        "shelf.rs",
        "struct Shelf(Vec<i64>);\nimpl Shelf { fn new(start: Vec<i64>) -> Self { Self(start) }\n\
         fn add_all(&mut self, a: &[i32], on: bool) { if on { self.0.extend(a.iter().map(|x| *x as i64)) } }\n\
         fn delete(&mut self) -> Option<i64> { Some(self.0.pop()? + SLIP) }\n\
         fn at(&self, a: usize) -> i64 { self.0[a] } fn items(&self) -> Vec<i64> { self.0.clone() }\n\
         fn echo(&self, text: &str) -> String { text.into() } }\n",
    ),
];

fn shelf(reference: &str) -> Course {
    let course = Course::new();
    course.write("problems/s/problem.yaml", SHELF.replace("REFERENCE", reference));
    SHELVES
        .iter()
        .for_each(|(name, code)| drop(course.write(&format!("problems/s/{name}"), code.replace("SLIP", "0"))));
    course.write(
        "problems/s/samples/1.in",
        "1000000000000\nadd_all 4 5 ; 1\nadd_all ; 0\necho a b\nat 3\nitems\ndelete\n",
    );
    course.write("problems/s/samples/1.ans", "echo: a b\nat: throws an error\nitems: 1000000000000 4 5\ndelete: 5\n");
    course
}

#[test]
fn a_reference_in_any_language_leaves_out_the_calls_that_it_throws_on() {
    for (reference, _) in SHELVES {
        let course = shelf(reference);
        let careless = SHELVES[3].1.replace("self.all.pop() + SLIP", "self.all.pop() if self.all else sys.exit(1)");
        assert_verdict(&course.run("s", "a.py", careless), "AC");
    }
}

#[test]
fn a_wrong_class_is_shown_its_calls_in_its_own_language() {
    let course = shelf("shelf.py");
    course.judge(&["export", "s", "--to", "public", "--out", "public"]).exits(0);
    let calls = [
        ["Shelf *obj = shelfCreate((long long[]){1000000000000}, 1);", "shelf_add_all(obj, (int[]){4, 5}, 2, true);"],
        ["obj.addAll({4, 5}, true);", "obj.delete_();  // should return 5, but returns 6"],
        ["Shelf obj = new Shelf(new long[]{1000000000000L});", "obj.at(3);  // should throw an error"],
        ["obj.addAll([], False)", "obj.items()  # should return [1000000000000, 4, 5]"],
        ["let mut obj = Shelf::new(vec![1000000000000]);", "obj.echo(\"a b\".to_string());  // should return \"a b\""],
    ];
    for ((name, code), calls) in SHELVES.into_iter().zip(calls) {
        let path = course.write(name, code.replace("SLIP", "1"));
        let mut run = course.command(&["run", "s", path.to_str().unwrap()]);
        let ran = Ran::from(run.current_dir(course.path("public")).output().unwrap());
        ran.exits(1).says(calls[0]).says(calls[1]);
    }
    for starter in files_in(&course.path("public/starter")) {
        let result = course.judge(&["run", "s", starter.to_str().unwrap(), "--json"]).json();
        let verdict = result["results"][0]["verdict"].as_str().unwrap();
        assert!(["WA", "RE"].contains(&verdict), "{result:#}");
    }
}

#[test]
fn feedback_is_the_shortest_failing_sequence() {
    let course = min_stack();
    let result = course.run("s", "a.py", course.read("problems/s/solutions/wrong_answer/keeps_popped_minimum.py"));
    let calls = result["example"]["input"].as_str().unwrap();
    let methods: Vec<_> = calls.lines().map(|line| line.split('(').next().unwrap()).collect();
    assert_eq!(methods.len(), 5, "{calls}");
    assert_eq!([methods[0], methods[4]], ["obj = MinStack", "obj.minimum"]);

    let stress = ["stress", "s", "problems/s/solutions/wrong_answer/holds_only_32.py", "--time", "5m", "--json"];
    let found = course.judge(&stress).exits(1).json();
    assert_eq!(found["calls"].as_str().unwrap().matches("obj.push(").count(), 33, "{found:#}");
}

#[test]
fn sequences_grow_drain_and_come_back_to_their_keys() {
    let tests = tests_in(&hidden_folder(&min_stack(), "s", "a"));
    let (mut highest, mut most_drained) = (0, 0);
    for (input, _) in &tests {
        let (mut size, mut peak) = (0, 0);
        for line in input.lines() {
            assert!(size > 0 || line.starts_with("push"), "{input}");
            size += i32::from(line.starts_with("push")) - i32::from(line == "pop");
            peak = peak.max(size);
            most_drained = most_drained.max(peak - size);
        }
        highest = highest.max(peak);
    }
    assert!(highest >= 60 && most_drained >= 20, "{highest} {most_drained}");

    let course = Course::new();
    course.copy("examples/class-lru-cache", "problems/s");
    let answers: String = tests_in(&hidden_folder(&course, "s", "a")).into_iter().map(|(_, answer)| answer).collect();
    let misses = answers.matches("throws").count();
    assert!(misses > 20 && answers.lines().count() - misses > 20, "{answers}");
}

#[test]
fn the_class_is_found_among_other_files_and_a_missing_one_is_named() {
    let course = min_stack();
    let stack = course.read("problems/s/reference.py").replace("= []", "= Items()");
    course.write("problems/s/provided/items.py", "class Items(list):\n    pass\n");
    course.write("work/stack.py", format!("from items import Items\n{stack}"));
    course.write("work/other.py", "class Other:\n    def push(self, x): pass\n    def pop(self): pass\n");
    course.write("work/main.py", "from stack import MinStack\nMinStack().push(int(input()))\n");
    let result = course.judge(&["run", "s", "work", "--json"]).json();
    assert_verdict(&result["results"][0], "AC");

    let result = course.run("s", "a.py", stack.replace("MinStack", "MinStak"));
    assert_verdict(&result, "CE");
    let message = result["message"].as_str().unwrap();
    assert!(message.contains("meant by `MinStak`?") && message.contains("def push(self, x: int) -> None"), "{message}");
}

#[test]
fn groups_rules_submit_and_leaks_apply_to_a_class() {
    let course = min_stack();
    let keys = "submit: [stack.c]\nsanitize: {leaks: true}\ngroups:\n  plain: {points: 30, require: [\"method != 'minimum'\", calls <= 9]}\n  \
                all: {points: 70, rules: {forbid: [goto]}}\ntests: { public: 0, hidden: 6,";
    change_spec(&course, "tests: { public: 2, hidden: 16,", keys);
    let code = course.read("problems/s/solutions/accepted/linked.c");
    let result = course.run(
        "s",
        "stack.c",
        code.replace("{ return obj->top->least; }", "{ goto end; end: return obj->top->least; }"),
    );
    assert_eq!(result["score"], 30, "{result:#}");
    let result = course.run("s", "stack.c", code.replace("free(obj);", ""));
    assert!(first_failure(&result)["reason"].as_str().unwrap().contains("leak"), "{result:#}");
}

#[test]
fn mutants_hardening_and_the_exports_work_with_a_class() {
    let course = min_stack();
    std::fs::remove_dir_all(course.path("problems/s/solutions/accepted")).unwrap();
    let reference = course.read("problems/s/reference.py").replace("pop()", "pop(len(self.items) - 1)");
    course.write("problems/s/reference.py", &reference);
    change_spec(&course, "hidden: 16", "hidden: 6");
    course.judge(&["gen", "s", "--harden"]).exits(0);
    let found = course.judge(&["verify", "--json"]).exits(0).json();
    assert!(found["problems"][0]["strength"]["killed"].as_u64().unwrap() > 0, "{found:#}");
    course.judge(&["export", "s", "--to", "icpc", "--out", "icpc"]).exits(2).says("a class");
    course.judge(&["export", "s", "--to", "gradescope", "--out", "gradescope"]).exits(0);
}

#[test]
fn faults_of_the_problem_are_told_to_the_setter() {
    for (from, to, words) in [
        ("min: -1000", "min: y", "class.methods.push.arguments[0].x.min: `y` is not an earlier variable"),
        ("calls: 1..200", "calls: many", "class.calls"),
        ("pop: { returns: int }", "pop: { returns: float }", "tolerance"),
        ("pop: {", "new: {", "the constructor's arguments go beside `methods`"),
        ("class:", "input: [n: {type: int, min: 1, max: 2}]\nclass:", "take the place of this"),
        ("name: MinStack", "name: Heap", "there is no class `Heap`"),
    ] {
        let course = min_stack();
        change_spec(&course, from, to);
        course.judge(&["gen", "s"]).exits(2).says(words);
    }
    let course = min_stack();
    std::fs::remove_dir_all(course.path("problems/s/samples")).unwrap();
    change_spec(&course, "hidden: 16", "hidden: 4");
    course
        .write("problems/s/reference.py", course.read("problems/s/reference.py").replace("min(self.items)", "min([])"));
    course.judge(&["gen", "s"]).exits(2).says("no scored test calls `minimum`");
}
