//! Checkers, interactors and passes in a spec.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use serde_json::Value;

use crate::support::{Course, Ran, assert_verdict};

/// Accepts any two numbers whose sum is the answer.
const SPLIT_CHECKER: &str = r#"
import sys
wanted, words = int(open(sys.argv[2]).read()), sys.stdin.read().split()
if len(words) == 2 and sum(map(int, words)) == wanted:
    sys.exit(42)
open(sys.argv[3] + "judgemessage.txt", "w").write(f"they do not make {wanted}")
open(sys.argv[3] + "teammessage.txt", "w").write("print two parts")
sys.exit(43)
"#;

/// Answers up to ten guesses at the input's first number.
pub const GUESS_INTERACTOR: &str = r#"#include <stdio.h>
int main(int count, char **args) {
    int secret, guess;
    fscanf(fopen(args[1], "r"), "%d", &secret);
    for (int turn = 0; turn < 10 && scanf("%d", &guess) == 1 && guess > 0; turn++) {
        puts(guess < secret ? "1" : guess > secret ? "-1" : "0");
        fflush(stdout);
        if (guess == secret) return 42;
    }
    return 43;
}"#;

pub fn guesser(before: &str, flush: &str, after: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int low = 1, high = 1000, reply = 1; {before}
        while (reply) {{
            int guess = (low + high) / 2;
            printf(\"%d\\n\", guess); {flush}
            scanf(\"%d\", &reply);
            if (reply > 0) low = guess + 1; else high = guess - 1;
        }} {after} }}"
    )
}

pub const FLUSH: &str = "fflush(stdout);";

fn with_compare(compare: &str, file: &str, code: &str) -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", format!("limits: {{ time: 200ms }}\ncompare: {compare}\n"));
    course.write(&format!("problems/sum/{file}"), code);
    course
}

fn guessing_game(tests: usize) -> Course {
    let course = Course::new();
    course.write("problems/guess/problem.yaml", "limits: { time: 100ms }\ncompare: { interactor: game.c }\n");
    course.write("problems/guess/game.c", GUESS_INTERACTOR);
    for at in 0..tests {
        course.write(&format!("problems/guess/tests/{at}.in"), format!("{}\n", 3 + at));
    }
    course
}

#[test]
fn a_checker_decides_and_its_messages_stay_with_the_test() {
    let course = with_compare("{ checker: check.py }", "check.py", SPLIT_CHECKER);
    assert_verdict(&course.run("sum", "swap.py", "print(*input().split()[::-1])"), "AC");
    let wrong = course.run("sum", "whole.py", "print(sum(map(int, input().split())))");
    assert_verdict(&wrong, "WA");
    assert_eq!(wrong["tests"][0]["detail"]["message"], "they do not make 3");
    assert_eq!(wrong["tests"][0]["detail"]["hint"], "print two parts");
    assert!(!wrong.to_string().contains("make 42"));
    course.judge(&["run", "sum", "whole.py", "--reveal", "--json"]).says("they do not make 42");
}

#[test]
fn a_changed_checker_is_not_answered_from_the_cache() {
    let course = with_compare("{ checker: check.py }", "check.py", "exit(42)");
    assert_verdict(&course.run("sum", "a.py", "print(0)"), "AC");
    course.write("problems/sum/check.py", "exit(43)");
    assert_verdict(&course.run("sum", "a.py", "print(0)"), "WA");
}

#[test]
fn a_checker_that_fails_gives_je_and_quotes_no_hidden_test() {
    let on_hidden =
        |what| format!("import os, sys\nanswer = open(sys.argv[2]).read()\nif answer == '3\\n': exit(42)\n{what}");
    for (file, code, reason) in [
        ("check.py", on_hidden("raise ValueError('secret ' + answer)"), "exit code 1"),
        ("check.py", on_hidden("exit(0)"), "protocol: testlib"),
        ("check.py", on_hidden("os.abort()"), "SIGABRT"),
        ("check.py", on_hidden("open('feedback/score.txt', 'w').write('secret ' + answer); exit(42)"), "from 0 to 1"),
        ("check.c", "int main() { secret 42 }".into(), "does not compile"),
    ] {
        let course = with_compare(&format!("{{ checker: {file} }}"), file, &code);
        let result = course.run("sum", "a.py", "print(0)");
        assert_verdict(&result, "JE");
        assert_eq!(result["score"], Value::Null);
        let shown = course.judge(&["run", "sum", "a.py"]).exits(2).says(reason);
        let hidden: Vec<_> = result["tests"].as_array().unwrap().iter().filter(|test| test["hidden"] == true).collect();
        assert!(!format!("{hidden:?} {}", result["message"]).contains("secret"), "{result:#}");
        assert!(file == "check.c" || !shown.stdout.contains("secret"), "{}", shown.stdout);
    }
}

#[test]
fn staff_can_see_why_a_checker_failed() {
    let course = with_compare("{ checker: check.py }", "check.py", "raise ValueError('no good')");
    course.write("a.py", "print(0)");
    course.judge(&["run", "sum", "a.py"]).exits(2).says("ValueError: no good");
}

#[test]
fn a_checker_is_confined() {
    let course = Course::with_sum();
    let private = course.path("problems/sum/tests/a.ans");
    course.write("problems/sum/problem.yaml", "compare: { checker: check.py }");
    course.write("problems/sum/check.py", format!("try: open({private:?})\nexcept OSError: exit(42)\nexit(43)"));
    assert_verdict(&course.run("sum", "a.py", "print(0)"), "AC");
}

#[test]
fn a_testlib_checker_has_its_own_arguments_and_codes() {
    let code = r#"
import sys
output, answer = (open(path).read().strip() for path in sys.argv[2:4])
if output == "half":
    sys.stderr.write("points 0.5 nearly")
exit(0 if output == answer else {"half": 7, "": 2, "fail": 3}.get(output, 1))"#;
    let course = with_compare("{ checker: check.py, protocol: testlib }", "check.py", code);
    for (code, verdict, score) in [
        ("print(sum(map(int, input().split())))", "AC", Value::from(100)),
        ("print('half')", "AC", 50.into()),
        ("print(1)", "WA", 0.into()),
        ("pass", "WA", 0.into()),
        ("print('fail')", "JE", Value::Null),
    ] {
        let result = course.run("sum", "a.py", code);
        assert_eq!((&result["verdict"], &result["score"]), (&verdict.into(), &score), "{code}");
    }
}

#[test]
fn a_testlib_interactor_hands_its_file_to_the_checker() {
    let talk = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\nopen(sys.argv[2], 'w').write(input())";
    let course = with_compare("{ interactor: talk.py, checker: check.py, protocol: testlib }", "talk.py", talk);
    course.write(
        "problems/sum/check.py",
        "import sys\nexit(int(open(sys.argv[2]).read() != open(sys.argv[3]).read().strip()))",
    );
    assert_verdict(&course.run("sum", "a.py", "print(sum(map(int, input().split())))"), "AC");
    assert_verdict(&course.run("sum", "a.py", "input(); print(0)"), "WA");
}

#[test]
fn a_spec_that_mixes_ways_to_compare_is_refused() {
    for (compare, message) in [
        ("{ checker: check.py, tolerance: 1e-6 }", "decides alone"),
        ("{ checker: check.py, interactor: check.py }", "gives the verdict itself"),
        ("{ checker: chek.py }", "did you mean `check.py`?"),
        ("{ protocol: testlib }", "there is no `checker`"),
    ] {
        with_compare(compare, "check.py", "").judge(&["verify", "sum"]).exits(2).says(message);
    }
}

#[test]
fn verify_warns_that_a_packages_tolerance_covers_integers() {
    let course = Course::new();
    course.write("package/problem.yaml", "validator_flags: float_tolerance 1e-6");
    course.write("package/data/secret/1.in", "");
    course.write("package/data/secret/1.ans", "1000000007 0.5\n");
    course.judge(&["verify", "package"]).says("lets a slightly wrong integer pass");
}

#[test]
fn an_interactive_problem_is_generated_and_verified() {
    let course = guessing_game(0);
    let spec = "reference: right.c\ninput: [n: { type: int, min: 1, max: 1000 }]\ntests: { hidden: 8 }\n";
    course.write("problems/guess/problem.yaml", format!("{spec}compare: {{ interactor: game.c }}"));
    course.write("problems/guess/right.c", guesser("", FLUSH, ""));
    course.write("problems/guess/solutions/wrong_answer/one.py", "print(500)");
    course.judge(&["verify", "guess", "--mutants", "0"]).exits(0).says("No faults");
    course.judge(&["run", "guess", "problems/guess/right.c"]).exits(0);
    course.judge(&["stress", "guess", "problems/guess/solutions/wrong_answer/one.py"]).exits(1);
}

#[test]
fn waiting_in_a_dialogue_is_blamed_on_the_right_side() {
    let course = guessing_game(1);
    let silent = course.run("guess", "a.c", guesser("", "", ""));
    assert_verdict(&silent, "TLE");
    assert!(silent["tests"][0]["reason"].as_str().unwrap().contains("flush"));
    assert_verdict(&course.run("guess", "a.c", guesser("", FLUSH, "for (;;);")), "TLE");
    assert_verdict(&course.run("guess", "a.py", "while True: print(500)"), "WA");

    // The submission's own wall-clock limit is 0.7 s.
    let slow = GUESS_INTERACTOR.replace("int secret", "sleep(1); int secret");
    course.write("problems/guess/game.c", format!("#include <unistd.h>\n{slow}"));
    assert_verdict(&course.run("guess", "a.c", guesser("", FLUSH, "")), "AC");
    course.write("problems/guess/game.c", "int main(void) { return 1; }");
    assert_verdict(&course.run("guess", "a.c", guesser("", FLUSH, "")), "JE");
}

#[test]
fn interactive_verdicts_are_the_same_in_200_runs_under_load() {
    let course = guessing_game(200);
    let cases = [
        ("AC", guesser("", FLUSH, "")),
        ("AC", guesser("", FLUSH, "for (int i = 0; i < 50000; i++) puts(\"more\");")),
        ("RE", guesser("", FLUSH, "return 3;")),
        ("RE", guesser("puts(\"1000\"); fflush(stdout); abort();", FLUSH, "")),
        ("WA", guesser("return 0;", FLUSH, "")),
        ("WA", guesser("puts(\"-1\"); fflush(stdout); abort();", FLUSH, "")),
        ("WA", guesser("puts(\"-1\"); fflush(stdout); for (;;);", FLUSH, "")),
    ];
    let done = AtomicBool::new(false);
    let outputs = thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let outputs = cases.each_ref().map(|(_, code)| {
            course.write("a.c", code);
            course.command(&["run", "guess", "a.c", "--all-tests", "--json", "-j", "8"]).output()
        });
        done.store(true, Relaxed);
        outputs
    });
    for ((verdict, code), output) in cases.iter().zip(outputs) {
        let results = Ran::from(output.unwrap()).json();
        let tests = results["results"][0]["tests"].as_array().unwrap();
        assert_eq!(tests.iter().filter(|test| test["verdict"] == *verdict).count(), 200, "{code}");
    }
}

#[test]
fn passes_share_the_checkers_notes_and_nothing_of_the_submissions() {
    let code = r#"
import os, sys
if not os.path.exists(sys.argv[3] + "noted"):
    open(sys.argv[3] + "noted", "w").close()
    open(sys.argv[3] + "nextpass.in", "w").write(sys.stdin.read())
    exit(42)
exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)"#;
    let course = with_compare("{ checker: check.py, passes: 2 }", "check.py", code);
    assert_verdict(&course.run("sum", "a.py", "print(sum(map(int, input().split())))"), "AC");
    let smuggler = "import os\nif os.path.exists('kept'): print(open('kept').read())\n\
        else: open('kept', 'w').write(str(sum(map(int, input().split())))); print(0)";
    assert_verdict(&course.run("sum", "a.py", smuggler), "WA");
    course.write("problems/sum/check.py", "open('feedback/nextpass.in', 'w').close(); exit(42)");
    assert_verdict(&course.run("sum", "a.py", "pass"), "JE");
}
