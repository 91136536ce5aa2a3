//! Proofs: the gate, which needs no prover, and then Frama-C itself.

use serde_json::Value;

use crate::support::{Course, assert_verdict, has};

const INCLUDE: &str = "#include \"problem.h\"\n";
const STATEMENT: &str = "  int score =";

fn course() -> Course {
    let course = Course::new();
    for id in ["877", "877-proof"] {
        course.copy(&format!("problems/{id}"), &format!("problems/{id}"));
    }
    course
}

/// Judges `path` on a machine with no tools at all.
fn without_tools(course: &Course, path: &str) -> Value {
    let mut command = course.command(&["run", "877-proof", path, "--json"]);
    crate::support::Ran::from(command.env("PATH", "/nowhere").output().unwrap()).json()["results"][0].take()
}

/// The starter with `added` on line 2, or on line 15 inside the function.
fn starter_with(course: &Course, place: &str, added: &str) -> String {
    let new = if place == INCLUDE { format!("{INCLUDE}{added}") } else { format!("{added}\n{place}") };
    course.read("problems/877-proof/starter.c").replacen(place, &new, 1)
}

fn reason(result: &Value) -> &str {
    result["tests"][0]["reason"].as_str().unwrap_or_default()
}

#[test]
fn the_gate_refuses_every_shortcut_with_its_line() {
    let course = course();
    let global = |added| (starter_with(&course, INCLUDE, added), 2);
    let inner = |added| (starter_with(&course, STATEMENT, added), 15);
    let starter = course.read("problems/877-proof/starter.c");
    for ((code, line), words) in [
        (global("/*@ axiomatic A { axiom no: \\false; } */"), "`axiomatic` is not allowed"),
        (global("//@ axiom no: \\false;"), "`axiom` is not allowed"),
        (global("/*@ admit lemma no: \\false; */"), "`admit` is not allowed"),
        (inner("//@ admit \\false;"), "`admit` is not allowed"),
        (inner("/*@ assert \\forall integer k; k == k; admit loop invariant \\false; */"), "`admit` is not allowed"),
        (inner("/*@ assert \\true; check \\true; */"), "`check` is not allowed"),
        (inner("/*@ assigns \\nothing; */"), "`assigns` is not allowed"),
        (global("/*@ logic integer f(integer x) = f(x) + 1; */"), "recursion is not allowed"),
        (global("/*@ predicate u(integer x) = !v(x); predicate v(integer x) = u(x); */"), "recursion is not allowed"),
        (global("/*@ logic integer f __USER_LABEL_PREFIX__ (integer x) = f(x) + 1; */"), "a name starts with a letter"),
        (global("/*@ logic integer f PROBLEM_H (integer x) = f(x) + 1; */"), "already in use"),
        (global("/*@ inductive p(integer x) { case a: p(0) ==> \\false; } */"), "`inductive` is not allowed"),
        (global("/*@ logic integer f(integer x); */"), "a new name and a body"),
        (global("/*@ requires \\false; */"), "`requires` is not allowed"),
        (inner("/*@ ghost while (1); */"), "`ghost` is not allowed"),
        (global("#define ensures requires"), "must stay as given"),
        ((format!("#define PROBLEM_H\n{starter}"), 1), "expected `#include \"problem.h\"`"),
        (inner("/*@ assert \\true; ad##mit \\false; */"), "may not use `#`"),
        (inner("/*@ assert \\true; %:define x */"), "may not use `#`"),
        (inner("/*@ assert \\true; ad\\\nmit \\false; */"), "may not join lines"),
        (global("/*@ logic integer stone_score(int *xs, int i, int j) = 1; */"), "`stone_score` is already in use"),
        ((format!("/*@ predicate early = \\true; */\n{starter}"), 1), "before an `#include`"),
        ((starter.replace("score > 0", "1"), 16), "expected `score`, found `1`"),
        ((starter.replace("d++", "d+ +"), 5), "expected `++`"),
        ((starter.replace("(dp, d)", "/*@ assert \\true; */ (dp, d)"), 6), "between statements"),
        (("#include \"problem.h\"\n".into(), 1), "found the end of the file"),
    ] {
        course.write("a.c", &code);
        let result = without_tools(&course, "a.c");
        assert_verdict(&result, "CE");
        let message = result["message"].as_str().unwrap();
        assert!(message.starts_with(&format!("a.c, line {line}: ")) && message.contains(words), "{message}\n{code}");
    }
}

#[test]
fn a_changed_contract_or_another_language_is_refused() {
    let course = course();
    course.write("work/starter.c", course.read("problems/877-proof/starter.c"));
    course.write("work/problem.h", course.read("problems/877-proof/problem.h").replace("n <= 500", "n <= 0"));
    assert!(without_tools(&course, "work")["message"].as_str().unwrap().starts_with("problem.h, line 14: "));
    course.write("a.py", "print(1)");
    assert_verdict(&without_tools(&course, "a.py"), "CE");
}

#[test]
fn what_passes_the_gate_is_a_judge_error_without_frama_c() {
    let course = course();
    let honest = course.read("problems/877-proof/solutions/accepted/invariants.c");
    course.write("a.c", format!("\u{feff}// Löser's proof: no admit, no axiom\n{honest}").replace('\n', "\r\n"));
    let result = without_tools(&course, "a.c");
    assert_verdict(&result, "JE");
    assert!(result["score"].is_null() && result["message"].as_str().unwrap().contains("apt install"), "{result:#}");
}

#[test]
fn the_honest_proof_is_accepted_and_the_starter_and_a_false_lemma_are_not() {
    if !has("frama-c") {
        return;
    }
    let course = course();
    let run = |name: &str| {
        let path = format!("problems/877-proof/solutions/{name}.c");
        course.judge(&["run", "877-proof", &path, "--json"]).json()["results"][0].take()
    };
    assert_eq!(run("accepted/invariants")["score"], 100);
    for (name, goal) in [
        ("bare_starter", "- Post-condition 'table' in 'stone_game' (file problem.h, line 28)"),
        ("false_lemma", "- Lemma anything (line 3)"),
    ] {
        let result = run(&format!("wrong_answer/{name}"));
        assert_verdict(&result, "WA");
        assert!(reason(&result).contains(goal), "{result:#}");
    }
}

const COUNT: &str = "/*@ requires 0 <= n <= 99; ensures \\result == 2 * n; */
int twice(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += 2;
  return sum;
}
";

fn own_proof(annotations: &str) -> String {
    COUNT.replace("  for", &format!("{annotations} for"))
}

#[test]
fn a_teacher_can_set_and_export_another_proof() {
    if !has("frama-c") {
        return;
    }
    let course = Course::new();
    course.write("problems/twice/problem.yaml", "proof: { starter: twice.c, steps: 20000 }\n");
    course.write("problems/twice/twice.c", COUNT);
    let invariant = "/*@ loop invariant 0 <= i <= n && paired(i, sum); // why: \\forall\n @ loop assigns i, sum; @*/";
    let definition = "/*@ predicate paired(integer a, integer b) = b == 2 * a; lemma zero: paired(0, 0); */ ";
    let honest = definition.to_string() + &own_proof(invariant);
    course.write("problems/twice/solutions/accepted/a.c", &honest);
    course.judge(&["verify"]).exits(0);

    let weak = course.run("twice", "a.c", own_proof("/*@ loop invariant range: i < n; loop assigns i, sum; */"));
    assert!(reason(&weak).contains("- Preservation of Invariant 'range' (line 4)"), "{weak:#}");
    let mistyped = course.run("twice", "a.c", own_proof("/*@ loop invariant total > 0; */"));
    assert_verdict(&mistyped, "CE");
    assert!(mistyped["message"].as_str().unwrap().contains("proof.c:4"), "{mistyped:#}");
    assert_verdict(&course.run("twice", "a.c", honest.replace("n <= 99", "n <= 0")), "CE");

    course.judge(&["export", "twice", "--to", "public", "--out", "out"]).exits(0);
    assert!(course.read("out/starter/twice.c") == COUNT && !course.path("out/problems/twice/solutions").exists());
    let work = course.write("a.c", honest);
    for mode in ["namespaces", "landlock"] {
        let ran = course.judge(&["-C", "out", "--sandbox", mode, "run", "twice", work.to_str().unwrap()]);
        assert!(ran.code == 0 || ran.stderr.contains("cannot be confined"), "{ran:#?}");
    }
}
