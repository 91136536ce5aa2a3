//! Layout, named tests, and arguments, exit codes and files.

use serde_json::json;

use crate::support::{Course, assert_verdict};

fn with_tests(spec: &str, samples: &str, tests: &str) -> Course {
    let course = Course::new();
    course.write("problems/p/problem.yaml", spec);
    course.write("problems/p/samples/cases.yaml", samples);
    course.write("problems/p/tests/cases.yaml", tests);
    course
}

#[test]
fn a_laid_out_answer_needs_the_spec_to_choose() {
    let course = with_tests("", "", "figure: { answer: [' #', '##'] }");
    course.write("left.py", "print('#\\n##')");
    course.judge(&["run", "p", "left.py"]).exits(2).says("line 1 of the answer in test figure").says("compare: lines");
    course.write("problems/p/problem.yaml", "compare: tokens");
    course.judge(&["run", "p", "left.py"]).exits(0);
    course.write("problems/p/problem.yaml", "compare: lines");
    course.judge(&["run", "p", "left.py"]).exits(1);
    assert_verdict(&course.run("p", "a.py", "print(' #  \\r\\n##\\n')"), "AC");
    course.write("problems/p/problem.yaml", "compare: [lines, exact]");
    course.judge(&["run", "p", "left.py"]).exits(2).says("keep one of");
}

const COPY: &str = "import sys\nif len(sys.argv) != 3:\n    print('Usage: copy FROM TO')\n    sys.exit(2)\n\
    open(sys.argv[2], 'wb').write(open(sys.argv[1], 'rb').read())\nprint('copied', sys.argv[1])\n";

fn copying() -> Course {
    let samples = "usage: { arguments: [it's], answer: { matches: '^Usage.*TO$' } }\n\
        bytes: { arguments: [a.bin, b.bin], files: [a.bin], writes: [b.bin], answer: { contains: copied } }";
    let tests = "too many: { arguments: [a, b, c] }\n\
        text: { arguments: [input1.txt, out/b.txt], files: [input1.txt], writes: ['out/*.txt'] }\n\
        stated: { arguments: [a, b], files: { a: [SECRET, 1.50] }, writes: { b: \"SECRET\\n1.50\" } }";
    let course = with_tests("reference: r.py\ngroups: { all: { points: 90, scoring: each } }", samples, tests);
    course.write("problems/p/r.py", COPY);
    course.write("problems/p/samples/a.bin", b"\xff\r\n\0 \x09");
    course.write("problems/p/tests/input1.txt", "\u{feff}one\r\ntwo\r\n");
    course
}

#[test]
fn named_tests_check_exit_codes_and_files_at_home_and_in_an_export() {
    let course = copying();
    course.judge(&["export", "p", "--to", "gradescope", "--out", "out"]).exits(0);
    let text_mode = COPY.replace(".read())", ".read().replace(b'\\r', b''))");
    for (code, verdict, score) in [
        (COPY.to_string(), "AC", 90.0),
        (COPY.replace("FROM TO'", "Error: A TO', file=sys.stderr"), "AC", 90.0),
        (format!("{COPY}if '/' in sys.argv[2]: open('out/more.txt', 'w')"), "WA", 60.0),
        (COPY.replace("exit(2)", "exit(1)"), "WA", 30.0),
        (COPY.replace("exit(2)", "exit(0)"), "WA", 30.0),
        (COPY.replace("sys.exit(2)", "1 / 0"), "RE", 30.0),
        (COPY.replace("open(sys.argv[2], 'wb').write", "len"), "WA", 0.0),
        (
            COPY.replace(
                "open(sys.argv[2], 'wb').write(open(sys.argv[1], 'rb').read())",
                "import os; os.symlink(*sys.argv[1:])",
            ),
            "WA",
            0.0,
        ),
        (text_mode, "WA", 60.0),
    ] {
        let home = course.run("p", "a.py", &code);
        let exported = course.judge(&["-C", "out", "run", "p", "a.py", "--json"]).json()["results"][0].take();
        for result in [home, exported] {
            assert_eq!(
                (&result["verdict"], result["score"].as_f64()),
                (&json!(verdict), Some(score)),
                "{code}\n{result:#}"
            );
            assert!(!result.to_string().contains("SECRET"));
        }
    }
    let ran = course.judge(&["run", "p", "a.py"]).says("python3 a.py a.bin b.bin").says("ff 0d 0a 00 20 09");
    ran.says("b.bin, offset 1: expected 0d, got 0a");
    course.write("a.py", "print('Usage: TO')");
    course.judge(&["run", "p", "a.py"]).says(r"a.py 'it'\''s'").says("expected exit code 2, got 0");
    course.judge(&["export", "p", "--to", "icpc", "--out", "icpc"]).exits(2).says("cannot hold");
    course.judge(&["export", "p", "--to", "public", "--out", "public"]).exits(0);
    let files = crate::support::files_in(&course.path("public"));
    assert!(files.iter().all(|path| !String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains("SECRET")));
}

#[test]
fn a_file_left_from_the_students_own_runs_does_not_count() {
    let course = with_tests("", "", "appends: { writes: { log.txt: one } }");
    course.write("right/a.py", "open('log.txt', 'a').write('one')");
    course.write("wrong/a.py", "name = 'log.txt'");
    for (student, code) in [("right", 0), ("wrong", 1)] {
        course.write(&format!("{student}/log.txt"), "one");
        course.judge(&["run", "p", student]).exits(code);
    }
}

#[test]
fn a_faulty_named_test_is_told_with_its_place() {
    for (tests, says) in [
        ("a: { answer: 1, argumnets: [x] }", "did you mean `arguments`"),
        ("a: { answer: 1.50 }", "text in quotes"),
        ("a: { input: 0x1F, answer: 31 }", "to keep its spelling"),
        ("a: { input: x }", "`a` checks nothing"),
        ("a: { writes: [out.txt] }", "does not say what is in out.txt"),
        ("a: { exit: 1, files: [gone.txt] }", "cases.yaml:1:4: a: there is no"),
        ("a: { exit: 1, writes: { ../x: y } }", "must be a name like"),
        ("a: { answer: { matches: '(' } }", "no regular expression"),
        ("a: { exit: 1, group: al }", "did you mean `all`"),
        ("a: { exit: 1 }\na: { exit: 2 }", "given twice"),
    ] {
        with_tests("", "", tests).judge(&["gen"]).exits(2).says(says);
    }
    let course = with_tests("reference: r.py", "", "a: { arguments: [x] }");
    course.write("problems/p/r.py", "import sys\nprint(int(sys.argv[1]))");
    course.judge(&["gen"]).exits(2).says("`a`").says("ValueError");
    course.write("problems/p/tests/cases.yaml", "a: { arguments: ['1'], writes: [out.txt] }");
    course.judge(&["gen"]).exits(2).says("does not write out.txt");
    course.write("problems/p/tests/cases.yaml", "a: { arguments: ['1'], exit: 1 }");
    course.judge(&["gen"]).exits(2).says("disagrees with the reference");
}

#[test]
fn a_named_test_finds_its_group() {
    let groups = "groups: { errors: { points: 30, tests: ['rejects*'] }, rest: { points: 50 }, extra: { points: 20 } }";
    let tests = "rejects x: { input: x, exit: 1 }\nplain: { input: y, answer: y }\nbonus: { input: z, answer: Z, group: extra }";
    let course = with_tests(groups, "", tests);
    assert_eq!(course.run("p", "a.py", "print(input())")["score"], 50);
    assert_eq!(course.run("p", "a.py", "s = input()\nif s == 'x': exit(1)\nprint(s)")["score"], 80);
}

const TOP: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    int main(int c, char **v) { int k = atoi(v[2]), n = 0; short x; long sum = 0; char word[9];\n\
    if (k < 0) return 3; scanf(\"%8s\", word); FILE *in = fopen(v[3], \"rb\");\n\
    while (fread(&x, 2, 1, in)) sum += x * k; fprintf(fopen(\"sum.txt\", \"w\"), \"%s %ld\\n\", word, sum); }";

#[test]
fn generated_arguments_files_and_exit_codes_are_checked_shrunk_and_exported() {
    let course = Course::new();
    let spec = "reference: r.c\ntests: { public: 0, hidden: 12 }\ninput:\n  - k: { type: int, min: -3, max: 9 }\n    \
        word: { type: string, length: 1..3 }\n  - a: { type: list, length: 1..20, min: -999, max: 999 }\n\
        arguments: [-k, k, in.raw]\nfiles: { in.raw: [a as i16] }\nwrites: [sum.txt]\n";
    course.write("problems/p/problem.yaml", spec);
    course.write("problems/p/r.c", TOP);
    course.judge(&["gen"]).exits(2).says("exits: [3]");
    course.write("problems/p/problem.yaml", format!("{spec}exits: [0, 3]"));
    course.write("problems/p/samples/1.in", "2 ab\n1 2\n");
    course.judge(&["export", "p", "--to", "gradescope", "--out", "out"]).exits(0);
    let unsigned = TOP.replace("short x", "unsigned short x");
    for (code, exit) in [(TOP.into(), 0), (TOP.replace("return 3", "return 0"), 1), (unsigned, 1)] {
        course.write("a.c", code);
        course.judge(&["run", "p", "a.c"]).exits(exit);
        course.judge(&["-C", "out", "run", "p", "a.c"]).exits(exit);
    }
    let example = course.judge(&["run", "p", "a.c", "--json"]).json()["results"][0]["example"].take();
    assert_eq!((&example["command"], &example["input"]), (&json!("./a -k 1 in.raw"), &json!("a\n")));
    assert_eq!(example["files"], "in.raw (2 bytes)\n  ff ff\n");
    assert_eq!(
        course.judge(&["stress", "p", "a.c", "--json"]).exits(1).json()["arguments"],
        json!(["-k", "1", "in.raw"])
    );
    course.judge(&["verify", "--mutants", "0"]).exits(0);

    for (old, new, says) in [
        ("-k, k,", "-k, kk,", "`kk` is not a variable"),
        ("reference: r.c", "reference: r.c\ncompare: { checker: r.c }", "sees only standard input"),
        ("a as i16", "a as u8", "from 0 to 255"),
        ("reference: r.c", "reference: r.c\nfunction: { name: f, returns: int }", "only a whole program"),
    ] {
        course.write("problems/p/problem.yaml", spec.replace(old, new));
        course.judge(&["gen"]).exits(2).says(says);
    }
}
