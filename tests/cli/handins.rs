//! Which of a student's files are the program.

use crate::support::{Course, assert_verdict};

const PROGRAMS: [(&str, &str); 5] = [
    ("<C>", "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a PLUS b); }"),
    ("<CPP>", "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << (a PLUS b); }"),
    (
        "<JAVA>",
        "public static void main(String[] x) { java.util.Scanner in = new java.util.Scanner(System.in);
            System.out.println(in.nextInt() PLUS in.nextInt()); }",
    ),
    ("<PYTHON>", "print(int(input()) PLUS int(input()))"),
    (
        "<RUST>",
        "fn main() { let all: Vec<i32> = std::io::stdin().lines().map(|it| it.unwrap().parse().unwrap()).collect();
            println!(\"{}\", all[0] PLUS all[1]); }",
    ),
];

fn course() -> Course {
    let course = Course::new();
    course.write("problems/sum/problem.yaml", "name: Sum\n");
    for (name, input, answer) in [("samples/1", "1\n2\n", "3\n"), ("tests/1", "20\n22\n", "42\n")] {
        course.write(&format!("problems/sum/{name}.in"), input);
        course.write(&format!("problems/sum/{name}.ans"), answer);
    }
    course
}

fn filled(code: &str, sign: &str) -> String {
    PROGRAMS.iter().fold(code.to_string(), |code, (mark, program)| code.replace(mark, program)).replace("PLUS", sign)
}

/// Grades every hand-in of `handins.txt`, and compares with the verdict in this column of its heading.
fn grade_all(sign: &str, column: usize, usual: &str) -> Course {
    let course = course();
    let mut expected = Vec::new();
    for handin in include_str!("handins.txt").split("\n=== ").skip(1) {
        let mut parts = handin.split("\n--- ");
        let heading: Vec<_> = parts.next().unwrap().split(' ').collect();
        for file in parts {
            let (path, code) = file.split_once('\n').unwrap_or((file, ""));
            course.write(&format!("submissions/{}/{path}", heading[0]), filled(code, sign) + "\n");
        }
        expected.push((heading[0], *heading.get(column).unwrap_or(&usual)));
    }
    expected.sort();
    let json = course.judge(&["grade", "--json"]).json();
    let results = json["results"].as_array().unwrap();
    assert_eq!(results.len(), expected.len());
    let wrong = results.iter().zip(&expected).filter(|(result, (_, verdict))| result["verdict"] != *verdict);
    let wrong: Vec<_> = wrong.map(|(result, expected)| format!("{expected:?}: {result}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    course
}

#[test]
fn what_works_by_hand_never_scores_zero() {
    let course = grade_all("+", 1, "AC");
    let feedback = course.read("results/feedback/c-src-include.txt");
    assert!(feedback.contains("src/main.c") && feedback.contains("src/add.c"), "{feedback}");
    assert!(!feedback.contains("test_add.c"), "{feedback}");
}

#[test]
fn wrong_work_needs_a_person_only_after_a_guess() {
    let course = grade_all("*", 2, "WA");
    let feedback = course.read("results/feedback/python-versions.txt");
    assert!(feedback.contains("lab.py was taken for the program, but it could be lab - Copy.py"), "{feedback}");
}

#[test]
fn a_file_named_after_another_problem_comes_along_only_if_it_is_needed() {
    let course = course();
    course.write("problems/stack/problem.yaml", "extends: sum\n");
    for (path, code) in [
        ("imports/sum.py", "import stack\n<PYTHON>"),
        ("imports/stack.py", "class Stack: pass"),
        ("links/sum.c", "#include \"stack.h\"\nint g(void) { return f(); }\n<C>"),
        ("links/stack.h", "int f(void);"),
        ("links/stack.c", "int f(void) { return 0; }"),
        ("mentions/sum.py", "stack = []"),
        ("mentions/stack.py", "<PYTHON>"),
        ("misplaced/stack/sum.py", "<PYTHON>"),
        ("uses/Sum.java", "public class Sum { }"),
        ("uses/Demo.java", "public class Demo { Sum sum; <JAVA> }"),
    ] {
        course.write(&format!("submissions/{path}"), filled(code, "+"));
    }
    course.judge(&["grade", "-p", "sum"]).exits(0);
    let grades = course.read("results/grades.csv");
    for row in ["imports,sum,AC", "links,sum,AC", "mentions,sum,WA", "misplaced,sum,REVIEW", "uses,sum,AC"] {
        assert!(grades.contains(row), "{grades}");
    }
}

#[test]
fn a_source_in_windows_1252_keeps_its_letters() {
    let course = course();
    course.write("problems/sum/samples/1.ans", "Größe 3 °C");
    course.write("problems/sum/tests/1.ans", "Größe 42 °C");
    let java = "public class Main { public static void main(String[] x) { var in = new java.util.Scanner(System.in);
        int größe = in.nextInt() + in.nextInt(); System.out.println(\"Größe \" + größe + \" °C\"); } }";
    let python = "print('Größe', int(input()) + int(input()), '°C')";
    let c = filled("<C>", "+").replace("%d\\n", "Größe %d °C");
    for (name, code) in
        [("Main.java", java), ("a.py", python), ("b.py", &format!("# -*- coding: cp1252 -*-\n{python}")), ("a.c", &c)]
    {
        assert_verdict(&course.run("sum", name, encoding_rs::WINDOWS_1252.encode(code).0), "AC");
    }
    assert_verdict(&course.run("sum", "mixed.c", [c.as_bytes(), b" // caf\xe9"].concat()), "REVIEW");
}

#[test]
fn a_function_is_found_among_tests_and_the_untouched_starter() {
    let course = Course::new();
    let spec = "reference: add.py\ninput:\n  - { a: { type: int, min: 0, max: 9 }, b: { type: int, min: 0, max: 9 } }\n\
        function: { name: add, returns: int }\ntests: { public: 1, hidden: 4 }\n";
    course.write("problems/add/problem.yaml", spec);
    course.write("problems/add/add.py", "print(sum(map(int, input().split())))");
    course.write("python/starter.py", "def add(a: int, b: int) -> int:\r\n    ...\r\n");
    course.write("python/work.py", "def add(a, b): return a + b");
    course.write("java/Solution.java", "class Solution { int add(int a, int b) { return a + b; } }");
    course.write(
        "java/SolutionTest.java",
        "import org.junit.Test;\nclass SolutionTest { int add(int a, int b) { return 0; } }",
    );
    course.write("tryout/a.py", "def add(a, b): return a + b\nprint(add(int(input()), int(input())))");
    course.write("private/A.java", "class A { private static int add(int a, int b) { return a + b; } }");
    for folder in ["python", "java", "tryout", "private"] {
        course.judge(&["run", "add", folder]).exits(0);
    }
    course.write("notebook/work.ipynb", "{}");
    course.write("notebook/notes.py", "print(1)");
    course.write("clash/a.c", "int index;\nint add(int a, int b) { return a + b + index; }");
    for folder in ["notebook", "clash"] {
        assert_verdict(&course.judge(&["run", "add", folder, "--json"]).json()["results"][0], "REVIEW");
    }
}

#[test]
fn a_compact_java_source_runs_on_java_25() {
    let Some(jdk) = crate::support::toolchain("jdk25") else { return };
    let course = course();
    let settings = "[languages.java]\ncompile = 'BIN/javac -d . {sources}'\nrun = 'BIN/java -cp {dir} {class}'\n";
    course.write("judge.toml", settings.replace("BIN", &jdk.to_string_lossy()));
    let body = "void main() { IO.println(Integer.parseInt(IO.readln()) + Integer.parseInt(IO.readln())); }";
    assert_verdict(
        &course.run("sum", "lab 1.java", format!("import module java.base;\nrecord Pair(int a) {{}}\n{body}")),
        "AC",
    );
    assert_verdict(&course.run("sum", "Adder.java", format!("class Adder {{ {body} }}")), "AC");
    assert_verdict(&course.run("sum", "Typo.java", body.replace(';', "")), "CE");
}

#[test]
fn code_that_is_hard_to_parse_stops_nobody() {
    let course = course();
    let nested: String = (0..520).map(|depth| format!("{}if 1:\n", " ".repeat(depth))).collect();
    let comments = format!("if 1:\n{}    <PYTHON>", "    # a line\n".repeat(20_000));
    for (path, code) in [
        ("deep/a.py", format!("{nested}{}'text'\n", " ".repeat(520))),
        ("long/a.py", comments),
        ("open/a.c", "/* ".repeat(40_000)),
    ] {
        course.write(&format!("submissions/{path}"), filled(&code, "+"));
        course.write(&format!("submissions/{}/notes.txt", &path[..4]), "");
    }
    course.judge(&["grade"]).exits(0).says("long     AC");
}

#[test]
fn a_program_that_only_greets_is_the_work_where_there_is_no_input() {
    let course = course();
    for name in ["samples/1", "tests/1"] {
        course.write(&format!("problems/sum/{name}.in"), "");
        course.write(&format!("problems/sum/{name}.ans"), "Hello, World!");
    }
    course.write("work/main.py", "print('Hello, World!')");
    course.write("work/scratch.py", "print(1)");
    course.judge(&["run", "sum", "work"]).exits(0);
}
