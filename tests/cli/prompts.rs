//! `prompts: ignore`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use crate::support::{Course, assert_verdict};

const REFERENCE: &str =
    "for _ in range(int(input('Count: '))):\n    print('odd' if int(input('Number: ')) % 2 else 'even')";

/// Reads a count, and says of so many numbers whether each is even.
fn parity() -> Course {
    let course = Course::new();
    course.write("problems/p/problem.yaml", "reference: r.py\ncompare: { prompts: ignore }");
    course.write("problems/p/r.py", REFERENCE);
    course.write("problems/p/samples/a.yaml", "three: { input: [3, 1, 2, 4], answer: [odd, even, even] }");
    course.write("problems/p/tests/a.yaml", "two: { input: [2, 8, 7] }\nnone: { input: 0 }");
    course
}

/// `ASK` stands for a prompt, and `ODD` for the remainder that is called odd.
const PROGRAMS: [(&str, &str); 6] = [
    (
        "a.c",
        "#include <stdio.h>\nint main() { int n, x; printf(\"%s\", \"ASK\"); scanf(\"%d\", &n);\n\
        while (n--) { printf(\"%s\", \"ASK\"); scanf(\"%d\", &x); puts(x % 2 == ODD ? \"odd\" : \"even\"); } }",
    ),
    (
        "a.cpp",
        "#include <iostream>\nusing namespace std;\nint main() { ios::sync_with_stdio(false); cin.tie(nullptr);\n\
        int n, x; cout << \"ASK\"; cin >> n; while (n--) { cout << \"ASK\"; cin >> x; cout << (x % 2 == ODD ? \"odd\\n\" : \"even\\n\"); } }",
    ),
    (
        "a.py",
        "import sys\ndef ask():\n    print('ASK', end='')\n    return int(sys.stdin.readline())\n\
        for _ in range(ask()):\n    print('odd' if ask() % 2 == ODD else 'even')",
    ),
    (
        "A.java",
        "import java.util.*;\npublic class A { static int ask() { System.out.print(\"ASK\"); return new Scanner(System.in).nextInt(); }\n\
        public static void main(String[] a) { for (int n = ask(); n > 0; n--) System.out.println(ask() % 2 == ODD ? \"odd\" : \"even\"); } }",
    ),
    (
        "a.rs",
        "fn ask() -> i32 { print!(\"ASK\"); let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); s.trim().parse().unwrap() }\n\
        fn main() { for _ in 0..ask() { println!(\"{}\", if ask() % 2 == ODD { \"odd\" } else { \"even\" }); } }",
    ),
    (
        "a.js",
        "let left = -1; process.stdout.write('ASK');\nconst lines = require('readline').createInterface({ input: process.stdin });\n\
        lines.on('line', x => { if (left < 0) left = +x; else { console.log(x % 2 == ODD ? 'odd' : 'even'); left--; }\n\
        if (left) process.stdout.write('ASK'); else process.exit(); });",
    ),
];

#[test]
fn any_wording_gets_one_verdict_in_every_language() {
    let course = parity();
    for (file, code) in PROGRAMS {
        for (index, prompt) in ["", "n?", "Next one\\n"].into_iter().enumerate() {
            course
                .write(&format!("class/right-{index}-{file}/{file}"), code.replace("ASK", prompt).replace("ODD", "1"));
        }
        course.write(&format!("class/wrong-{file}/{file}"), code.replace("ASK", "A number ").replace("ODD", "0"));
    }
    let results = course.judge(&["grade", "class", "--json"]).exits(0).json();
    assert_eq!(results["results"].as_array().unwrap().len(), 24);
    for result in results["results"].as_array().unwrap() {
        assert_verdict(result, if result["student"].as_str().unwrap().starts_with("right") { "AC" } else { "WA" });
    }
}

#[test]
fn output_between_reads_counts_and_several_answers_do_not_pass() {
    let course = parity();
    let all_first = "import sys\nfor x in sys.stdin.read().split()[1:]: print('odd' if int(x) % 2 else 'even')";
    assert_verdict(&course.run("p", "a.py", all_first), "AC");
    for code in [
        "for _ in range(int(input())):\n    input('n: ')\n    print('even\\nodd')",
        "for _ in range(int(input())):\n    print('odd')\n    input()\n    print('even')",
        "for _ in range(int(input())):\n    x = int(input('n: '))\n    print('got', x)\n    print('odd' if x % 2 else 'even')",
        "for _ in range(int(input())):\n    x = int(input('n: '))\nprint('even')",
    ] {
        assert_verdict(&course.run("p", "a.py", code), "WA");
    }
    let buffered = PROGRAMS[0]
        .1
        .replace("ASK", "n: ")
        .replace("ODD", "1")
        .replace("int n,", "static char b[999]; setvbuf(stdout, b, _IOFBF, 999); int n,");
    assert!(course.run("p", "a.c", buffered)["tests"][0]["detail"]["hint"].as_str().unwrap().contains("Flush"));
    let found = course.run("p", "a.py", REFERENCE.replace("'even'", "'EVEN'").replace("Number", "Go on"));
    assert_eq!(found["tests"][0]["detail"]["output"], "odd\nEVEN\nEVEN\n");
}

#[test]
fn a_program_may_ask_for_each_number_of_a_line_and_take_its_time() {
    let course = parity();
    course.write("problems/p/r.py", "a, b = input('Two numbers > ').split()\nprint(int(a) + int(b))");
    course.write("problems/p/samples/a.yaml", "saved: { input: 3 4, answer: Two numbers > 7 }");
    course.write("problems/p/tests/a.yaml", "other: { input: 1 1 }");
    let code = "#include <stdio.h>\n#include <unistd.h>\nint main() { int a, b; usleep(50000); printf(\"a = \"); scanf(\"%d\", &a);\n\
        usleep(50000); printf(\"and b: \"); scanf(\"%d\", &b); printf(\"%d\", a + b); }";
    assert_verdict(&course.run("p", "a.c", code), "AC");
    let named = "#include <stdio.h>\n#define P \"Other \"\nint spread(int n) { return n; }\n\
        int main() { int a, b; scanf(\"%d\", &a); printf(P); scanf(\"%d\", &b); printf(\"%d\", spread(a) + b); }";
    assert_verdict(&course.run("p", "a.c", named), "AC");
    let raw = "#include <stdio.h>\n#include <unistd.h>\nint main() { char s[99] = {0}; int a, b; write(1, \"$ \", 2); read(0, s, 98);\n\
        sscanf(s, \"%d %d\", &a, &b); printf(\"%d\", a + b); }";
    assert_verdict(&course.run("p", "a.c", raw), "AC");
}

#[test]
fn load_and_the_sandbox_change_nothing() {
    let course = parity();
    let numbers = (0..40).map(|number| format!(", {number}")).collect::<String>();
    course.write("problems/p/tests/a.yaml", format!("many: {{ input: [40{numbers}] }}"));
    for (file, code) in [PROGRAMS[0], PROGRAMS[2]] {
        course.write(&format!("class/{file}/{file}"), code.replace("ASK", "Next one\\n").replace("ODD", "1"));
    }
    let is_done = AtomicBool::new(false);
    let results = thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let grade = |mode| course.judge(&["grade", "class", "--rerun", "--sandbox", mode]);
        let results = ["auto", "landlock", "namespaces", "none"].map(grade);
        is_done.store(true, Relaxed);
        results
    });
    results.into_iter().for_each(|ran| drop(ran.exits(0).says("2 AC")));
}

#[test]
fn without_the_key_the_teacher_hears_who_fails_only_for_prompts() {
    let course = parity();
    course.write("problems/p/problem.yaml", "reference: r.py");
    course.write("problems/p/samples/a.yaml", "three: { input: [3, 1, 2, 4] }");
    course.write("class/same/a.py", REFERENCE);
    course.write("class/no-space/a.py", REFERENCE.replace(": '", ":'"));
    course.write("class/silent/a.c", PROGRAMS[0].1.replace("ASK", "").replace("ODD", "1"));
    course.write("class/wrong/a.py", REFERENCE.replace("% 2", "% 3"));
    course.judge(&["grade", "class"]).exits(0).says("1 AC, 3 WA").says("p: 2 students fail only for prompts");
}

#[test]
fn what_may_be_a_prompt_in_an_answer_stops_the_grading() {
    let course = parity();
    course.write("problems/p/r.py", "input('a: ')\nprint('Now the other')\nprint(input())");
    course.write("problems/p/samples/a.yaml", "one: { input: [1, 2] }");
    course.write("problems/p/tests/a.yaml", "two: { input: [3, 4] }");
    course.judge(&["gen"]).exits(2).says("prints `Now the other` and then waits");

    course.write("problems/p/problem.yaml", "compare: { prompts: ignore }");
    course.write("problems/p/samples/a.yaml", "");
    course.write("problems/p/tests/a.yaml", "two: { input: 3, answer: 'Enter n: 3' }");
    course.judge(&["gen"]).exits(2).says("starts with a prompt");
    course.write("problems/p/tests/a.yaml", format!("long: {{ input: \"{}\", answer: 3 }}", "1\\n".repeat(2001)));
    course.judge(&["gen"]).exits(2).says("at most 2000 lines");
}
