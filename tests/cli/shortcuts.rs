//! Each shortcut against the plain path: none may change a verdict.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::languages::C;
use crate::support::{Course, assert_verdict, files_in, shipped};

fn verdicts(results: &Value) -> Vec<(String, String, Value)> {
    let text = |value: &Value| value.as_str().unwrap().to_string();
    let each = results["results"].as_array().unwrap().iter();
    each.map(|result| (text(&result["student"]), text(&result["verdict"]), result["message"].clone())).collect()
}

fn shared_files(course: &Course, extension: &str) -> usize {
    files_in(&course.path(".judge")).iter().filter(|path| path.extension().is_some_and(|own| own == extension)).count()
}

#[test]
fn a_precompiled_header_and_another_linker_change_no_verdict() {
    let course = Course::with_sum();
    let main = |body: &str| {
        format!("int main() {{ int a, b; std::scanf(\"%d %d\", &a, &b); {body}; std::printf(\"%d\", a + b); }}\n")
    };
    let start = "#include <cstdio>\n#include <stdexcept>\n";
    let sources = [
        ("AC", format!("{start}{}", main(""))),
        (
            "AC",
            format!(
                "// A comment.\n{start}{}",
                main("try { throw std::range_error(\"\"); } catch (std::exception &) {}")
            ),
        ),
        ("AC", format!("{start}#define ONE 1\n#include <thread>\n{}", main("std::thread([] {}).join()"))),
        ("CE", format!("{start}{}", main("std::vector<int> absent"))),
        ("CE", format!("{start}int printf;\n{}", main(""))),
        ("CE", format!("#define runtime_error 0\n{start}{}", main(""))),
        ("CE", format!("#include <cstdio>\n{}", main("std::range_error(\"\")"))),
        ("RE", format!("{start}{}", main("throw std::range_error(\"\")"))),
    ];
    for (number, (_, code)) in sources.iter().enumerate() {
        course.write(&format!("submissions/sample-{number}/sum.cpp"), code);
    }
    let quick = verdicts(&course.judge(&["grade", "--json"]).json());
    assert_eq!(shared_files(&course, "gch"), 1);
    assert!(quick.iter().map(|result| &*result.1).eq(sources.iter().map(|source| source.0)), "{quick:#?}");
    course.write("judge.toml", "[languages.cpp]\nshortcuts = []\nprecompile = []\n");
    assert_eq!(verdicts(&course.judge(&["grade", "--json"]).says("8 builds").json()), quick);
}

#[test]
fn what_is_too_large_to_link_statically_still_builds() {
    let code = format!("char big[3UL << 30];\n{}", C.replace("printf(", "big[a] = 1; b += big[b + a]; printf("));
    assert_verdict(&Course::with_sum().run("sum", "a.c", code), "AC");
}

#[test]
fn a_shortcut_that_this_machine_lacks_is_passed_over() {
    let course = Course::with_sum();
    course.write("judge.toml", "[languages.c]\nshortcuts = ['-fuse-ld=absent', '-DSECOND']\n");
    assert_verdict(&course.run("sum", "a.c", C), "AC");
    assert_verdict(&course.run("sum", "b.c", format!("#ifdef SECOND\n{C}#endif\n")), "AC");
}

#[test]
fn short_java_runs_change_no_verdict() {
    let course = Course::with_sum();
    let bodies = [
        ("AC", ""),
        ("AC", "byte[] more_than_a_short_run_gets = new byte[100 << 20];"),
        ("AC", "down(1_000_000);"),
        ("MLE", "byte[] too_much = new byte[200 << 20];"),
        ("RE", "in.nextInt();"),
    ];
    for (number, (_, body)) in bodies.iter().enumerate() {
        let code = format!(
            "public class Main {{ static int down(int n) {{ return n == 0 ? 0 : 1 + down(n - 1); }}
             public static void main(String[] args) {{ var in = new java.util.Scanner(System.in); {body}
             System.out.println(in.nextInt() + in.nextInt()); }} }}"
        );
        course.write(&format!("submissions/sample-{number}/sum.java"), code);
    }
    let quick = verdicts(&course.judge(&["grade", "--json"]).json());
    assert_eq!(shared_files(&course, "jsa"), 1);
    assert!(quick.iter().map(|result| &*result.1).eq(bodies.iter().map(|body| body.0)), "{quick:#?}");
    course.write("judge.toml", "[languages.java]\nshort_run = []\n");
    assert_eq!(verdicts(&course.judge(&["grade", "--json"]).says(" 0 from the cache").json()), quick);
}

/// A problem with three tests that all have this answer.
fn answering(answer: impl AsRef<[u8]>) -> Course {
    let course = Course::new();
    course.write("problems/p/problem.yaml", "limits: { time: 2s }\ngroups: { all: { points: 3, scoring: each } }");
    for number in 1..=3 {
        course.write(&format!("problems/p/tests/{number}.in"), format!("{number}\n"));
        course.write(&format!("problems/p/tests/{number}.ans"), &answer);
    }
    course
}

#[test]
fn a_warm_interpreter_behaves_as_a_fresh_one() {
    // Only a warm interpreter has `resource` loaded, so the test fails if the plain path had to take over.
    let code = r#"
import atexit, builtins, os, signal, sys, threading, time, traceback
print(__name__, os.path.basename(__file__), [os.path.basename(word) for word in sys.argv], __spec__, sorted(globals()))
print(os.path.samefile(sys.path[0], os.path.dirname(__file__) or "."), [name for name in os.environ if name.startswith("JUDGE")])
print(hasattr(builtins, "left_over"), sys.stdin.seekable(), sys.stdin.tell(), len(input()), sys.stdout.line_buffering)
print(signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGCHLD), signal.pthread_sigmask(signal.SIG_BLOCK, []))
print(threading.current_thread().name, threading.main_thread().native_id == os.getpid(), list({"a", "b", "c", "d"}))
print([fd for fd in range(3, 10) if os.path.exists(f"/dev/fd/{fd}")], [frame.name for frame in traceback.extract_stack()])
builtins.left_over = True
class Last:
    def __del__(self): print("finalised")
last = Last()
atexit.register(print, "exit handler")
threading.Thread(target=lambda: (time.sleep(0.02), print("late thread"))).start()
"#;
    let scratch = Course::new();
    let python = Command::new("python3")
        .arg(scratch.write("a.py", code))
        .env_remove("JUDGE_SECRET")
        .env_remove("PYTHONUNBUFFERED")
        .env("PYTHONHASHSEED", "0")
        .stdin(std::fs::File::open(scratch.write("input", "1\n")).unwrap())
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    let course = answering([b"warm\n", &python.stdout[..]].concat());
    let says_which = "print('warm' if 'resource' in __import__('sys').modules else 'fresh')";
    course.write("a.py", format!("{says_which}{code}"));
    course.judge(&["run", "p", "a.py", "--reveal"]).exits(0);
}

#[test]
fn a_warm_interpreter_gives_each_run_its_own_random_numbers() {
    let course = answering("");
    course.write("problems/p/problem.yaml", "reference: reference.py\n");
    course.write("problems/p/reference.py", "import random\nprint(random.getrandbits(64))");
    (1..=3).for_each(|number| std::fs::remove_file(course.path(&format!("problems/p/tests/{number}.ans"))).unwrap());
    course.write("a.py", "print(0)");
    let results = course.judge(&["-j1", "run", "p", "a.py", "--json", "--reveal", "--all-tests"]).json();
    let answers: std::collections::BTreeSet<_> =
        (0..3).map(|at| results["results"][0]["tests"][at]["detail"]["answer"].as_str().unwrap()).collect();
    assert_eq!(answers.len(), 3);
}

#[test]
fn a_warm_run_is_charged_for_starting_and_leaves_nothing_behind() {
    let course = answering("False\n");
    let code = "import os\nprint(os.path.exists('note'))\nif input() == '2': open('note', 'w')\n";
    let warm = course.run("p", "a.py", code);
    assert_verdict(&warm, "AC");
    course.write("judge.toml", "[languages.python]\nstartup = 'plain'\n");
    let fresh = course.run("p", "a.py", code);
    let least = |result: &Value, key: &str| {
        (0..3).map(|at| result["tests"][at][key].as_f64().unwrap()).fold(f64::MAX, f64::min)
    };
    assert!(least(&warm, "memory_kib") > least(&fresh, "memory_kib") * 0.8, "{warm:#} {fresh:#}");
    assert!(least(&warm, "cpu_ms") > least(&fresh, "cpu_ms") * 0.3, "{warm:#} {fresh:#}");
}

#[test]
fn a_run_cannot_reach_its_warm_interpreter() {
    let code = "import os\ntry: os.kill(os.getppid(), 0)\nexcept PermissionError: pass\nelse: print('signalled')\n\
                try: open(f'/proc/{os.getppid()}/mem', 'r+b')\nexcept OSError: pass\nelse: print('opened')\n";
    let course = answering("signalled\n");
    for answer in ["signalled\n", "opened\n", "signalled\nopened\n"] {
        (1..=3).for_each(|number| drop(course.write(&format!("problems/p/tests/{number}.ans"), answer)));
        assert_eq!(course.run("p", "a.py", code)["score"], 0);
    }
    course.judge(&["--sandbox", "none", "run", "p", "a.py"]).exits(0);
}

/// The one that `scripts/install-test-tools` installs. CI must have it.
pub fn current_python() -> Option<PathBuf> {
    let python = shipped("target/python/bin/python3");
    assert!(python.exists() || std::env::var_os("CI").is_none(), "CI needs a current Python; scripts/test installs it");
    python.canonicalize().ok()
}

#[test]
fn a_warm_run_ends_as_a_fresh_one_does() {
    for python in [Some("/usr/bin/python3".into()), current_python()].into_iter().flatten() {
        let course = answering("ok\n");
        course.write(
            "judge.toml",
            format!("[languages.python]\ncompile = []\nrun = ['{}', '{{main}}']\n", python.display()),
        );
        assert_endings(&course);
        course.write("problems/p/problem.yaml", "compare: { checker: check.py }");
        course.write("problems/p/check.py", "import sys\nsys.exit(42)");
        assert_verdict(&course.run("p", "a.py", "print('anything')"), "AC");
    }
}

fn assert_endings(course: &Course) {
    for (ending, verdict) in [
        ("", "AC"),
        ("sys.exit(3)", "RE"),
        ("raise SystemExit('why')", "RE"),
        ("1 / 0", "RE"),
        ("class Last:\n    def __del__(self): print('more')\nlast = Last()", "WA"),
        ("def steps():\n    try: yield\n    finally: print('more')\nwalk = steps(); next(walk)", "WA"),
        ("sys.stdout.flush(); out = open(1, 'w', closefd=False); out.write('more')", "WA"),
        ("import atexit; atexit.register(print, 'more')", "WA"),
    ] {
        assert_verdict(&course.run("p", "a.py", format!("import sys\nprint('ok')\n{ending}\n")), verdict);
    }
}

#[test]
fn data_files_are_fresh_under_a_warm_interpreter() {
    let course = answering("True fresh\n");
    course.write("work/note.txt", "fresh");
    // A write through `mmap` moves no time on a tmpfs.
    let code = "import mmap, sys\nfile = open('note.txt', 'r+')\nprint('resource' in sys.modules, file.read())\n\
                mmap.mmap(file.fileno(), 0)[:] = b'stale'\n";
    course.write("work/main.py", code);
    course.judge(&["-j1", "run", "p", "work", "--reveal"]).exits(0);
}

#[test]
fn data_files_are_there_for_an_interactive_run() {
    let course = answering("");
    course.write("problems/p/problem.yaml", "compare: { interactor: talk.py }");
    course.write("problems/p/talk.py", "import sys\nsys.exit(42 if input() == 'fresh' else 43)");
    course.write("work/note.txt", "fresh");
    course.write("work/main.py", "print(open('note.txt').read())\nopen('note.txt', 'w')");
    course.judge(&["-j1", "run", "p", "work", "--reveal"]).exits(0);
}

#[test]
fn a_run_that_fails_only_with_a_shortcut_is_made_again_without() {
    let course = Course::with_sum();
    // In a static program, the C library calls this one too.
    let own_memcpy = "#include <stdio.h>\n\
        void memcpy(char *from, char *to, int n) { for (volatile int i = 0; i < n; i++) to[i] = from[i]; }\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";
    assert_verdict(&course.run("sum", "a.c", own_memcpy), "AC");

    course.write("judge.toml", "[languages.c]\nshortcuts = ['-DQUICK']\n");
    let either = |quick: &str, plain: &str| format!("#ifdef QUICK\n{quick}\n#else\n{plain}\n#endif\n");
    let (wrong, crash) = ("int main() {}", "int main() { return 1; }");
    assert_verdict(&course.run("sum", "a.c", either(wrong, C)), "AC");
    assert_verdict(&course.run("sum", "a.c", either(crash, wrong)), "WA");
    assert_verdict(&course.run("sum", "a.c", either(crash, "#error")), "RE");
}

#[test]
fn a_rerun_tries_a_compile_error_again() {
    let (course, library) = (Course::with_sum(), Course::new());
    let folder = library.path("").display().to_string();
    let settings =
        format!("[languages.c]\ncompile = 'gcc -I{folder} -o {{binary}} {{sources}}'\nreads = ['{folder}']\n");
    course.write("judge.toml", settings);
    library.write_unnoticed("course.h", "#error");
    assert_verdict(&course.run("sum", "a.c", format!("#include <course.h>\n{C}")), "CE");
    library.write_unnoticed("course.h", "");
    course.judge(&["run", "sum", "a.c"]).exits(1);
    course.judge(&["run", "sum", "a.c", "--rerun"]).exits(0);
    course.judge(&["run", "sum", "a.c"]).exits(0);
}

#[test]
fn strict_flags_leave_a_compile_error_the_students() {
    let course = Course::with_sum();
    // No program of ours can suit every warning. A flag that does not exist is still the course's fault.
    for (flags, verdict) in [("-Wall -Werror -ansi", "CE"), ("-Werror -Wtraditional", "CE"), ("-Werror=absent", "JE")] {
        course.write("judge.toml", format!("[languages.c]\ncompile = 'gcc {flags} -o {{binary}} {{sources}}'\n"));
        assert_verdict(&course.run("sum", "a.c", "int main(void) { return absent; }"), verdict);
    }
}
