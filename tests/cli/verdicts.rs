//! Ways in which judges have given wrong verdicts, each with a small program of our own.

use serde_json::Value;

use crate::languages::{C, PYTHON};
use crate::support::{Course, assert_verdict};

/// A problem with one public and one hidden test, whose answer is `ok`.
fn course(limits: &str) -> Course {
    let course = Course::new();
    course.write("problems/p/problem.yaml", format!("limits: {{ {limits} }}\n"));
    for (name, input) in [("samples/1", "1\n"), ("tests/2", "2\n")] {
        course.write(&format!("problems/p/{name}.in"), input);
        course.write(&format!("problems/p/{name}.ans"), "ok\n");
    }
    course
}

fn c(body: &str) -> String {
    let headers = ["pthread", "signal", "stdio", "stdlib", "string", "sys/mman", "sys/wait", "time", "unistd"];
    let includes: String = headers.iter().map(|name| format!("#include <{name}.h>\n")).collect();
    format!("{includes}char *volatile p;\nint main(void) {{ {body}; puts(\"ok\"); }}\n")
}

fn java(body: &str) -> String {
    format!(
        "public class Main {{ static int down(int n) {{ return n == 0 ? 0 : 1 + down(n - 1); }}
         public static void main(String[] args) throws Exception {{ {body}; System.out.println(\"ok\"); }} }}"
    )
}

fn rust(body: &str) -> String {
    format!("use std::hint::black_box;\nfn main() {{ {body}; println!(\"ok\"); }}")
}

#[track_caller]
fn all_get(verdict: &str, course: &Course, programs: &[(&str, String)]) -> Vec<Value> {
    let results: Vec<_> = programs.iter().map(|(name, code)| course.run("p", name, code)).collect();
    for (result, (_, code)) in results.iter().zip(programs) {
        assert_eq!(result["verdict"], verdict, "{code}\n{result:#}");
    }
    results
}

#[track_caller]
fn assert_holds(value: &Value, text: &str) {
    assert!(value.as_str().is_some_and(|whole| whole.contains(text)), "no `{text}` in {value:#}");
}

#[test]
fn running_out_of_memory_is_mle() {
    all_get("MLE", &course("time: 3s, memory: 64MiB"), &[
        ("grows.c", c("for (int i = 0; i < 300; i++) memset(p = malloc(1 << 20), 1, 1 << 20)")),
        ("huge.c", c("p = malloc(1UL << 44); memset(p, 1, 200 << 20)")),
        ("split.c", c("for (int i = 0; i < 6; i++) if (!fork()) { memset(p = malloc(30 << 20), 1, 30 << 20); sleep(2); _exit(0); } while (wait(0) > 0)")),
        ("huge.cpp", "#include <vector>\nchar *volatile p;\nint main() { std::vector<char> v; v.reserve(1UL << 44); p = v.data(); }".into()),
        ("huge.rs", rust("black_box(Vec::<u8>::with_capacity(black_box(1 << 44)))")),
        ("huge.py", "bytes(1 << 44)".into()),
        ("grows.py", "x = [1] * 30_000_000".into()),
        ("Main.java", java("long[] all = new long[100_000_000]")),
        ("Main.java", java("var all = new java.util.ArrayList<int[]>(); for (int i = 0; i < 300; i++) all.add(new int[1 << 18])")),
    ]);
}

#[test]
fn memory_within_the_limit_or_never_touched_is_not_mle() {
    all_get(
        "AC",
        &course("time: 3s, memory: 64MiB"),
        &[
            (
                "reserves.c",
                c("static char big[1 << 30]; p = big; p[5] = 1; p = malloc(1 << 30); p[5] = 1; p = malloc(1UL << 44)"),
            ),
            (
                "shares.c",
                c(
                    "memset(p = malloc(40 << 20), 1, 40 << 20); for (int i = 0; i < 3; i++) if (!fork()) { usleep(100000); _exit(0); } while (wait(0) > 0)",
                ),
            ),
            (
                "Main.java",
                java(
                    "byte[] most = new byte[58 << 20]; long n = 0; for (int i = 0; i < 2000; i++) n += new int[1 << 16].length",
                ),
            ),
        ],
    );
}

#[test]
fn neither_the_judges_memory_nor_a_large_input_is_charged() {
    let course = course("time: 5s, memory: 24MiB");
    let code = c("char part[4096]; while (read(0, part, sizeof part) > 0)");
    let without = course.run("p", "streams.c", &code)["tests"][0]["memory_kib"].as_u64().unwrap();
    // With these line ends, `judge` holds the whole input while the program runs.
    course.write("problems/p/tests/2.in", format!("{}\r\n", "7".repeat(48 << 20)));
    let result = course.run("p", "streams.c", &code);
    assert_verdict(&result, "AC");
    assert!(result["tests"][1]["memory_kib"].as_u64().unwrap() < without + (4 << 10), "{without}: {result:#}");
}

#[test]
fn deep_recursion_works_in_every_language() {
    let deep_c = format!(
        "int down(int n) {{ volatile char frame[100]; frame[0] = 1; return n ? down(n - 1) + frame[0] : 0; }}\n{}",
        c("down(1000000)")
    );
    all_get("AC", &course("time: 3s, memory: 256MiB"), &[
        ("a.c", deep_c.clone()),
        ("a.cpp", deep_c),
        ("a.rs", rust("fn down(n: u32) -> u32 { let frame = black_box([1u8; 100]); if n == 0 { 0 } else { down(n - 1) + black_box(&frame)[0] as u32 } } down(500_000)")),
        ("a.py", "def down(n): return n and 1 + down(n - 1)\ndown(500_000)\nprint('ok')".into()),
        ("b.py", "import functools, sys\nsys.setrecursionlimit(10**6)\n@functools.cache\ndef down(n): return n and 1 + down(n - 1)\ndown(100_000)\nprint('ok')".into()),
        ("Main.java", java("down(1_000_000)")),
("a.js", "const down = n => n && 1 + down(n - 1);\ndown(500000);\nconsole.log('ok');".into()),
    ]);
}

#[test]
fn ordinary_habits_work() {
    let course = course("time: 5s");
    all_get("AC", &course, &[
        ("threads.cpp", "#include <cstdio>\n#include <thread>\n#include <vector>\nint main() { std::vector<std::jthread> all; for (int i = 0; i < 32; i++) all.emplace_back([] {}); std::puts(\"ok\"); }".into()),
        ("files.c", c("if (!freopen(\"/dev/stdin\", \"r\", stdin) || !freopen(\"/dev/stdout\", \"w\", stdout) || !fopen(\"scratch\", \"w\") || getchar() < '1') return 1")),
        ("chatty.c", c("static char line[1 << 16]; for (int i = 0; i < 2000; i++) write(2, line, sizeof line)")),
        ("signals.c", c("signal(SIGUSR1, SIG_IGN); if (raise(SIGUSR1) || kill(getpid(), SIGUSR1)) return 1; int child = fork(); if (!child) sleep(5), _exit(0); if (kill(child, SIGTERM)) return 1; wait(0)")),
        ("unknown_call.c", c("syscall(999)")),
        ("stdin.py", "import asyncio, mmap, os, tempfile\nassert open('/dev/stdin').read() and os.fstat(0).st_size == 2\nmmap.mmap(0, 0, access=mmap.ACCESS_READ)\ntempfile.TemporaryFile()\nasyncio.run(asyncio.sleep(0))\nprint('ok')".into()),
        ("Main.java", java("Thread t = new Thread(null, () -> down(100_000), \"deep\", 1 << 26); t.start(); t.join(); new java.io.FileInputStream(\"/dev/stdin\").read(); new java.security.SecureRandom().nextInt(); String.format(\"%.2f\", 1.5)")),
    ]);
    // The system's Python is the one that is sure to have numpy.
    course.write("judge.toml", "[languages.python]\ncompile = []\nrun = '/usr/bin/python3 {main}'\n");
    all_get(
        "AC",
        &course,
        &[("numbers_.py", "import numpy\nassert (numpy.eye(200) @ numpy.eye(200)).sum() == 200\nprint('ok')".into())],
    );
}

#[test]
fn a_program_that_never_ends_is_tle() {
    let results = all_get("TLE", &course("time: 50ms"), &[
        ("spins.c", c("while (clock() < 5 * CLOCKS_PER_SEC)")),
        ("sleeps.c", c("sleep(20)")),
        ("retries.py", "import time\nwhile time.process_time() < 5:\n    try: sum(range(9999))\n    except BaseException: pass".into()),
        ("hides.c", c("signal(SIGCHLD, SIG_IGN); if (!fork()) { while (clock() < CLOCKS_PER_SEC / 3); _exit(0); } wait(0)")),
        ("borderline.c", c("while (clock() < CLOCKS_PER_SEC * 0.06)")),
    ]);
    // Stopped by the exact limit, and not by the kernel's, which counts whole seconds.
    assert!(results[0]["tests"][0]["cpu_ms"].as_f64().unwrap() < 1000.0, "{:#}", results[0]);
    assert_holds(&results[1]["tests"][0]["reason"], "asleep or waiting");
}

#[test]
fn time_does_not_carry_over() {
    let course = course("time: 200ms");
    for number in 3..12 {
        course.write(&format!("problems/p/tests/{number}.in"), number.to_string());
        course.write(&format!("problems/p/tests/{number}.ans"), "ok");
    }
    all_get(
        "AC",
        &course,
        &[
            ("a.c", c("while (clock() < CLOCKS_PER_SEC / 20)")),
            ("a.py", "import time\nwhile time.process_time() < 0.15: pass\nprint('ok')".into()),
        ],
    );
}

#[test]
fn a_program_cannot_dictate_its_verdict() {
    let phrases = "Time limit exceeded\\nstd::bad_alloc\\nMemoryError\\nTerminating due to java.lang.OutOfMemoryError";
    let course = course("time: 3s");
    all_get("AC", &course, &[("a.c", c(&format!("fputs(\"{phrases}\", stderr)")))]);
    all_get(
        "RE",
        &course,
        &[
            ("a.c", c(&format!("fputs(\"{phrases}\", stderr); return 137"))),
            ("a.c", c("raise(SIGKILL)")),
            ("a.c", c("raise(SIGXCPU)")),
            ("Main.java", java(&format!("System.err.println(\"{phrases}\"); System.exit(1)"))),
        ],
    );
}

#[test]
fn a_crash_says_why() {
    let cases = [
        ("a.c", c("*p = 1"), "segmentation fault", ""),
        ("a.c", c("volatile int zero = 0; return getchar() / zero"), "division by zero", ""),
        ("a.c", c("return 7"), "exit code 7", ""),
        (
            "a.cpp",
            "#include <vector>\nint main() { return std::vector<int>().at(3); }".into(),
            "std::out_of_range",
            "what()",
        ),
        ("a.rs", rust("black_box(vec![1])[black_box(5)]"), "index out of bounds", "a.rs:2"),
        ("a.py", "\nprint([][0])".into(), "IndexError", "File \"a.py\", line 2"),
        ("a.py", "def down(): down()\ndown()".into(), "RecursionError", "maximum recursion"),
        ("Main.java", java("Integer.parseInt(\"x\")"), "NumberFormatException", "Main.java:2"),
    ];
    let course = course("time: 3s");
    for (name, code, reason, message) in cases {
        let result = &all_get("RE", &course, &[(name, code)])[0];
        assert_holds(&result["tests"][0]["detail"]["message"], message);
        assert_holds(&result["tests"][1]["reason"], reason);
    }
}

#[test]
fn a_crash_does_not_carry_a_hidden_input_out() {
    let course = Course::with_sum();
    course.write("a.py", "raise type('Error' + input().replace(' ', '') + 'Error', (Exception,), {})('x')");
    let ran = course.judge(&["run", "sum", "a.py", "--all-tests", "--json"]).says("Error12Error");
    assert!(!ran.stdout.contains("7000654"), "{}", ran.stdout);
}

#[test]
fn odd_bytes_are_wrong_and_are_shown_escaped() {
    let course = course("");
    course.write("a.c", c("fwrite(\"ok\\0\\xff\\x1b[2J\", 1, 8, stdout); return 0"));
    let ran = course.judge(&["run", "p", "a.c"]).exits(1).says("ok\\x00\\xff\\x1b[2J");
    assert!(!ran.stdout.contains(['\0', '\x1b']));
}

#[test]
fn nan_is_not_within_any_tolerance() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "compare: { tolerance: 1e-3 }\n");
    assert_verdict(&course.run("sum", "a.py", "print('nan')"), "WA");
    assert_verdict(&course.run("sum", "a.py", "print(sum(map(float, input().split())) + 1e-4)"), "AC");
}

#[test]
fn tests_saved_on_windows_do_not_fail_right_code() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "\u{feff}compare: exact\r\n");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    course.write("problems/sum/tests/a.in", "\u{feff}20 22\r\n");
    course.write("problems/sum/tests/a.ans", "42\r\n");
    course.write("problems/sum/tests/b.ans", "7654");
    course.write("problems/sum/tests/c.IN", utf16("\u{feff}2 2\r\n"));
    course.write("problems/sum/tests/c.OUT", utf16("\u{feff}4\r\n"));
    let result = course.run("sum", "a.c", C);
    assert_verdict(&result, "AC");
    assert_eq!(result["tests"].as_array().unwrap().len(), 4);
    course.write("a.c", C.replace("\\n", " \\r\\n"));
    course.judge(&["run", "sum", "a.c"]).exits(1).says("expected the end of the line, got a space").says("3 \\r");
}

#[test]
fn too_much_output_is_ole_however_the_program_ends() {
    all_get(
        "OLE",
        &course("time: 3s, output: 1KiB"),
        &[
            ("exits.c", c("printf(\"%2000s\", \"\")")),
            ("floods.c", c("for (long i = 0; i < 100000000; i++) puts(\"ok\")")),
            ("floods.py", "for _ in range(10**7): print('ok')".into()),
            (
                "file.c",
                c(
                    "static char part[1 << 20]; FILE *f = fopen(\"big\", \"w\"); for (int i = 0; i < 100; i++) fwrite(part, 1, sizeof part, f)",
                ),
            ),
        ],
    );
}

#[test]
fn a_wrong_answer_in_a_large_table_gets_a_short_diff() {
    let course = course("time: 3s");
    let table = "for i in range(400): print(*(-1 if (i, j) == WRONG else i * j for j in range(300)))";
    let rows = (0..400).map(|i| (0..300).map(|j| (i * j).to_string()).collect::<Vec<_>>().join(" ") + "\n");
    course.write("problems/p/samples/1.ans", rows.collect::<String>());
    course.write("a.py", table.replace("WRONG", "(250, 200)"));
    let ran = course
        .judge(&["run", "p", "a.py"])
        .exits(1)
        .says("line 251, token 201: expected `50000`, got `-1`")
        .says("49750 -1 50250");
    assert!(ran.stdout.len() < 5000, "{}", ran.stdout);
}

#[test]
fn the_usual_slips_are_named() {
    let course = Course::with_sum();
    for (code, hint) in [
        (PYTHON.replace("input()", "input('Two numbers:')"), "a prompt"),
        (format!("{PYTHON}print('done')"), "more follows"),
        ("pass".into(), "printed nothing"),
    ] {
        assert_holds(&course.run("sum", "a.py", code)["tests"][0]["detail"]["hint"], hint);
    }
    assert_eq!(course.run("sum", "a.py", "print(13)")["tests"][0]["detail"]["hint"], "");
}

#[test]
fn a_compile_error_keeps_the_first_messages_and_names_a_limit() {
    let course = course("");
    let errors: String = (0..1500).map(|number| format!("int x{number} = missing{number};\n")).collect();
    let results = all_get(
        "CE",
        &course,
        &[
            ("many.c", errors),
            ("syntax.py", "print('ok'".into()),
            ("big.c", "char big[600 << 20] = {1};\nint main(void) { return big[5]; }".into()),
        ],
    );
    assert_holds(&results[0]["message"], "many.c:1:");
    assert!(results[0]["message"].as_str().unwrap().len() < 5000);
    assert_holds(&results[1]["message"], "SyntaxError");
    assert_holds(&results[2]["message"], "the limit of");
    assert!(results.iter().all(|result| result["score"] == 0));
}

#[test]
fn a_link_that_a_compiler_plants_is_not_followed() {
    let course = Course::with_sum();
    let (kept, answers) = (course.write("kept/file", "kept"), course.path("problems/sum/tests"));
    let plant = format!(
        "ln -s {} answers; ln -s {}/a.ans answer; ln -s {} kept",
        answers.display(),
        answers.display(),
        course.path("kept").display()
    );
    course.write("judge.toml", format!("[languages.sh]\nextensions = ['sh']\ncompile = ['sh', '-c', '{plant}']\nrun = ['sh', '{{main}}', '{{dir}}']\n"));
    let result = course.run(
        "sum",
        "a.sh",
        format!("ln -s {} kept; cat $1/answer $1/answers/a.ans; true", course.path("kept").display()),
    );
    assert_verdict(&result, "WA");
    assert_eq!(result["tests"][0]["detail"]["output"], "");
    assert!(kept.exists());
}
