//! `sanitize: true`: what it finds, and that it moves no limit.

use serde_json::Value;

use crate::support::{Course, assert_verdict};

fn course() -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "limits: { time: 1s, memory: 64MiB }\nsanitize: true\n");
    course
}

/// Adds the two numbers, after `statements` on line 4.
fn program(statements: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b);\n{statements}\n\
         printf(\"%d\", a + b); }}\n"
    )
}

fn reason(result: &Value, test: usize) -> &str {
    result["tests"][test]["reason"].as_str().unwrap_or_default()
}

#[test]
fn they_give_the_line_in_every_sandbox_and_quote_no_hidden_test() {
    let course = course();
    course.write("a.c", program("int *p = malloc(8); if (a == 20) p[2] = 1;"));
    course.write("b.c", program("if (a == 20) a += (int)(~0u >> 1);"));
    for mode in ["auto", "namespaces", "landlock", "none"] {
        if mode != "auto"
            && course.judge(&["--sandbox", mode, "run", "sum", "a.c"]).stderr.contains("cannot be confined")
        {
            continue;
        }
        for (name, found) in [("a.c", "an access out of bounds"), ("b.c", "a signed integer overflow")] {
            let ran = course.judge(&["--sandbox", mode, "run", "sum", name, "--json"]);
            let result = &ran.json()["results"][0];
            assert_verdict(result, "RE");
            assert_eq!(reason(result, 1), format!("the sanitizers found {found}, at line 4 of {name}"), "{mode}");
            assert!(!ran.stdout.contains("2147483647"));
        }
    }
}

#[test]
fn they_work_in_cpp_and_leave_other_languages_alone() {
    let course = course();
    let result = course.run("sum", "a.cpp", program("int *p = new int; delete p; a = *(volatile int *)p;"));
    assert_eq!(reason(&result, 0), "the sanitizers found a use of memory after it was freed, at line 4 of a.cpp");
    assert_verdict(&course.run("sum", "a.py", "print(sum(map(int, input().split())))"), "AC");
}

#[test]
fn the_limits_are_those_of_a_plain_build() {
    let course = course();
    // 1.2 million blocks take 38 MiB, and more than 64 MiB with the sanitizers.
    let blocks =
        |count| program(&format!("for (int i = 0; i < {count}; i++) {{ char *volatile p = malloc(24); *p = 1; }}"));
    let fill = "char *volatile p = malloc(80 << 20); for (int i = 0; i < 80 << 20; i += 4096) p[i] = 1;";
    assert_verdict(&course.run("sum", "a.c", blocks(1_200_000)), "AC");
    assert_verdict(&course.run("sum", "a.c", blocks(9_000_000)), "MLE");
    assert_verdict(&course.run("sum", "a.c", program(fill)), "MLE");
    assert_verdict(&course.run("sum", "a.c", program("if (a == 20) exit(3);")), "RE");
    // An optimiser removes this loop, and without one it takes many seconds.
    assert_verdict(&course.run("sum", "a.c", program("if (a == 20) for (long i = 0; i < 1L << 34; i++) {}")), "AC");
}

#[test]
fn sanitizers_that_do_not_work_cost_no_marks() {
    let course = course();
    course.write("judge.toml", "[languages.c]\nsanitize = \"-fsanitize=nothing\"\n");
    assert_verdict(&course.run("sum", "a.c", program("")), "JE");
}

fn checking_leaks(leaks: &str, more: &str) -> Course {
    let course = Course::with_sum();
    course
        .write("problems/sum/problem.yaml", format!("limits: {{ time: 5s }}\nsanitize: {{ leaks: {leaks} }}\n{more}"));
    course
}

const LOST: &str = "the sanitizers found a leak: memory that was lost";
const KEPT: &str = "the sanitizers found a leak: memory that was never freed";

#[test]
fn a_leak_has_its_line_in_every_sandbox_but_not_for_students_on_a_hidden_test() {
    let course = checking_leaks("true", "");
    course.write(
        "class/student/a.c",
        program("if (a == 20) { char *line = NULL; size_t n; getline(&line, &n, stdin); }"),
    );
    for mode in ["auto", "namespaces", "landlock", "none"] {
        let ran = course.judge(&["--sandbox", mode, "grade", "class", "--json"]);
        if mode == "auto" || !ran.stderr.contains("cannot be confined") {
            assert_eq!(reason(&ran.json()["results"][0], 1), format!("{LOST}, allocated at line 4 of a.c"), "{mode}");
            let feedback = course.read("results/feedback/student.txt");
            assert!(
                feedback.contains(LOST) && !feedback.contains("line 4") && !feedback.contains("bytes"),
                "{feedback}"
            );
        }
    }
}

#[test]
fn only_all_fails_what_can_still_be_reached() {
    let kept = program("static void **table; table = malloc(8); *table = malloc(1);");
    assert_verdict(&checking_leaks("true", "").run("sum", "a.c", &kept), "AC");
    let course = checking_leaks("all", "");
    assert_eq!(reason(&course.run("sum", "a.c", &kept), 0), format!("{KEPT}, allocated at line 4 of a.c"));
    let holder = program("void *large = malloc(99);\nvoid **holder = malloc(8); *holder = large;");
    assert_eq!(reason(&course.run("sum", "a.c", holder), 0), format!("{LOST}, allocated at line 5 of a.c"));
    let cycle =
        program("struct N { N *next; }; N *n = new N; n->next = new N{n}; n = 0; printf(\"%d\", a + b); exit(0);");
    assert_eq!(reason(&course.run("sum", "a.cpp", cycle), 0), format!("{LOST}, allocated at line 4 of a.cpp"));
}

#[test]
fn libraries_threads_and_a_nested_exit_are_no_leaks() {
    let course = checking_leaks("all", "");
    let cpp = r#"#include <clocale>
        #include <iostream>
        #include <string>
        #include <thread>
        #include <unistd.h>
        #include <vector>
        #include <sys/wait.h>
        std::vector<std::string> names{"a name that is too long to lie in the string itself"};
        thread_local std::vector<int> own(9);
        void leave(int sum) { std::cout << sum << std::endl; std::exit(0); }
        int main() {
            std::ios::sync_with_stdio(false);
            std::setlocale(LC_ALL, "");
            std::cout.imbue(std::locale(std::locale(), new std::numpunct<char>));
            setenv("A", "b", 1);
            if (fork() == 0) { new int; return 0; }
            int a, b;
            if (wait(&a) < 0 || a) return 1;
            std::cin >> a >> b;
            std::thread([] { own[0]++; try { throw own; } catch (...) {} }).join();
            std::vector<int> numbers{a, b, own[0]};
            if (a == 20) leave(a + b);
            if (a == 1) std::thread([held = new int] { sleep(3); delete held; }).detach();
            std::cout << a + b;
        }"#;
    assert_verdict(&course.run("sum", "a.cpp", cpp), "AC");
    let packed = "static struct __attribute__((packed)) { char c; char *p; } s; s.p = (char *)malloc(4) + 4;";
    assert_verdict(&checking_leaks("true", "").run("sum", "a.c", program(packed)), "AC");
}

#[test]
fn what_a_driver_allocates_or_is_handed_is_no_leak() {
    let input = "input: [{ v: { type: list, length: 2, min: 0, max: 9000 } }]";
    let course = checking_leaks("all", &format!("{input}\nfunction: {{ name: add, returns: list of int }}\n"));
    let c = |more: &str| {
        format!(
            "int *add(int *v, int n, int *size) {{\n{more} int *sum = malloc(4); \
            *sum = v[0] + v[1]; *size = 1; return sum; }}"
        )
    };
    assert_verdict(&course.run("sum", "a.c", c("")), "AC");
    assert_eq!(reason(&course.run("sum", "a.c", c("malloc(1);")), 0), format!("{LOST}, allocated at line 2 of a.c"));
    let cpp = "struct Solution { vector<int> sum; \
        vector<int> add(vector<int> &v) { sum.push_back(v[0] + v[1]); return sum; } };";
    assert_verdict(&course.run("sum", "a.cpp", cpp), "AC");
}

#[test]
fn they_work_through_make_and_blame_no_staff_file() {
    let course = checking_leaks("all", "languages: { c: { compile: make, run: ./sum } }\n");
    let makefile =
        "CFLAGS = -O2 -Wall -Werror -Wno-unused\nsum: main.o add.o\n\t$(CC) -static -s -o sum main.o add.o\n";
    course.write("problems/sum/provided/Makefile", makefile);
    let main = "#include <stdio.h>\n#include <stdlib.h>\nint add(int, int);\n\
        int main(void) { int *v = malloc(8); if (scanf(\"%d %d\", v, v + 1)) printf(\"%d\", add(v[0], v[1])); }";
    course.write("problems/sum/provided/main.c", main);
    let add = |statements: &str| {
        let code = format!(
            "#include <stdlib.h>\nint add(int a, int b) {{\nchar *p = malloc(1); {statements} return a + b; }}"
        );
        course.run("sum", "add.c", code)
    };
    assert_verdict(&add("free(p);"), "AC");
    assert_eq!(reason(&add(""), 0), format!("{LOST}, allocated at line 3 of add.c"));
    assert_eq!(reason(&add("p[a] = 1;"), 0), "the sanitizers found an access out of bounds, at line 3 of add.c");
    // Neither may pass for a program without faults.
    course.write("problems/sum/provided/Makefile", format!("{makefile}\tstrip sum\n"));
    assert_verdict(&add(""), "JE");
    course.write("problems/sum/provided/Makefile", format!("CC = /usr/bin/gcc\n{makefile}"));
    assert_verdict(&add(""), "JE");
}

#[test]
fn leaks_are_refused_where_no_language_has_them() {
    checking_leaks("true", "languages: [java]\n").judge(&["verify"]).exits(2).says("has sanitizers");
}
