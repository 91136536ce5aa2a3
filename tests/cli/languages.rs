//! Each language and each form of submission, and a course's own languages.

use std::process::Command;

use crate::support::{Course, assert_verdict};

pub const C: &str =
    "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
pub const PYTHON: &str = "print(sum(map(int, input().split())))\n";
const CPP: &str = "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }\n";
pub const RUST: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|word| word.parse::<i32>().unwrap()).sum::<i32>());
}"#;
const JAVA: &str = "package lab.one;\npublic class Adder { public static void main(String[] args) {
    java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }";

#[test]
fn every_built_in_language_is_accepted() {
    let course = Course::with_sum();
    for (name, code) in [
        ("-a b.c", C),
        ("a.cpp", CPP),
        ("my sum.rs", RUST),
        ("a.PY", PYTHON),
        ("sum.java", JAVA),
        ("script", "#!/bin/sh\nread a b\necho $((a + b))\n"),
    ] {
        let result = course.run("sum", &format!("./{name}"), code);
        assert_verdict(&result, "AC");
        assert_eq!(result["score"], 100);
    }
}

#[test]
fn a_ready_built_executable_is_accepted() {
    let course = Course::with_sum();
    assert!(
        Command::new("gcc").arg(course.write("a.c", C)).arg("-o").arg(course.path("sum")).status().unwrap().success()
    );
    course.judge(&["run", "sum", "./sum"]).exits(0);
}

#[test]
fn a_folder_is_one_program() {
    let course = Course::with_sum();
    course.write("c/lab/add.h", "int add(int, int);\n");
    course.write("c/lab/add.c", "int add(int a, int b) { return a + b; }\n");
    course.write("c/lab/start.c", format!("#include \"add.h\"\n{}", C.replace("a + b", "add(a, b)")));
    course.write("c/__MACOSX/._start.c", "\0\x05");
    course.write("py/helper.py", "def add(a, b): return a + b\n");
    course.write("py/start.py", "from helper import add\nprint(add(*map(int, input().split())))\n");
    for folder in ["c", "py"] {
        course.judge(&["run", "sum", folder]).exits(0);
    }
}

#[test]
fn two_programs_in_a_folder_need_a_person() {
    let course = Course::with_sum();
    course.write("both/first.c", C);
    course.write("both/second.c", C);
    let results = course.judge(&["run", "sum", "both", "--json"]).says("first.c, second.c").json();
    assert_verdict(&results["results"][0], "REVIEW");
    assert!(results["results"][0]["score"].is_null());
}

#[test]
fn a_source_saved_on_windows_is_mended() {
    let course = Course::with_sum();
    let utf16: Vec<u8> =
        format!("\u{feff}{}", C.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_verdict(&course.run("sum", "a.c", utf16), "AC");
    assert_verdict(&course.run("sum", "Adder.java", [b"// caf\xe9\r\n", JAVA.as_bytes()].concat()), "AC");
}

#[test]
fn a_course_can_change_a_language_and_add_one() {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "[languages.c]\ncompile = 'gcc -DPLUS=+ -o {binary} {sources}'\n[languages.awk]\nextensions = ['.awk']\nrun = ['awk', '-f', '{main}']\n",
    );
    assert_verdict(&course.run("sum", "a.c", C.replace("a + b", "a PLUS b")), "AC");
    assert_verdict(&course.run("sum", "a.awk", "{ print $1 + $2 }"), "AC");
}

#[test]
fn the_time_factor_scales_the_limit() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "limits: { time: 50ms }\n");
    let busy = format!("import time\nwhile time.process_time() < 0.4: pass\n{PYTHON}");
    assert_verdict(&course.run("sum", "a.py", &busy), "TLE");
    course.write("judge.toml", "[languages.python]\ntime_factor = 40\n");
    assert_verdict(&course.run("sum", "a.py", &busy), "AC");
}

#[test]
fn a_missing_compiler_is_named_and_costs_no_marks() {
    let course = Course::with_sum();
    course.write("judge.toml", "[languages.c]\ncompile = 'no-such-cc -o {binary} {sources}'\n");
    course.write("submissions/sample-c/sum.c", C);
    course.write("submissions/sample-python/sum.py", PYTHON);
    course.judge(&["grade"]).exits(2).says("`no-such-cc`, which was not found");
    let results = course.judge(&["grade", "--json"]).json();
    assert_verdict(&results["results"][0], "JE");
    assert!(results["results"][0]["score"].is_null());
    assert_verdict(&results["results"][1], "AC");
}

#[test]
fn a_broken_toolchain_costs_no_marks() {
    let course = Course::with_sum();
    course.write("judge.toml", "[languages.c]\ncompile = 'gcc -o {binary} {sources} -lmissing'\n[languages.java]\nrun = 'java -XX:+Missing {class}'\n");
    assert_verdict(&course.run("sum", "a.c", C), "JE");
    assert_verdict(&course.run("sum", "Adder.java", JAVA), "JE");
    course.judge(&["doctor"]).exits(2).says("-lmissing").says("[languages.c]");
}

#[test]
fn doctor_tries_every_language() {
    let course = Course::new();
    let report = course.judge(&["doctor", "--json"]).exits(0).json();
    for name in ["sandbox", "C", "C++", "Rust", "Python 3", "Java"] {
        assert!(
            report["checks"].as_array().unwrap().iter().any(|check| check["name"] == name && check["status"] == "ok"),
            "{report:#}"
        );
    }
}
