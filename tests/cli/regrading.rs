//! Nothing is lost, and a regrade does only what changed.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::languages::{C, PYTHON};
use crate::support::{Course, JUDGE, Ran, files_in};

/// Right, wrong and broken work in two languages, on three tests.
fn class() -> Course {
    let course = Course::with_sum();
    course.write("submissions/sample-c/sum.c", C);
    course.write("submissions/sample-python/sum.py", PYTHON);
    course.write("submissions/sample-typo/sum.c", "int main(void) { return }");
    course.write("submissions/sample-wrong/sum.py", "print(3)");
    course
}

/// Results without what is measured.
fn grades(mut results: Value) -> Value {
    for result in results["results"].as_array_mut().unwrap() {
        for test in result["tests"].as_array_mut().unwrap() {
            test.as_object_mut().unwrap().retain(|key, _| !["cpu_ms", "wall_ms", "memory_kib"].contains(&&**key));
        }
    }
    results
}

fn grade(course: &Course) -> Value {
    grades(course.judge(&["grade", "--json"]).exits(0).json())
}

#[test]
fn a_change_reruns_exactly_what_it_affects() {
    let course = class();
    let compiler =
        |version| format!("#!/bin/sh\n[ \"$1\" = --version ] && echo {version} || exec /usr/bin/gcc \"$@\"\n");
    let tools = Course::new();
    tools.write_executable("bin/gcc", compiler(1));
    let does = |work: &str| {
        let path = format!("{}:{}", tools.path("bin").display(), env::var("PATH").unwrap());
        Ran::from(course.command(&["grade", "-j1"]).env("PATH", path).output().unwrap()).exits(0).says(work);
    };
    does(": 4 builds, 8 runs");
    does(": 0 builds, 0 runs");
    course.write("submissions/sample-c/sum.c", format!("{C}\n"));
    does(": 1 build, 3 runs");
    // The wrong one fails before it reaches this test.
    course.write("problems/sum/tests/b.in", "7001 653\n");
    does(": 0 builds, 2 runs");
    course.write("problems/sum/problem.yaml", "limits: { time: 1s, memory: 128MiB }\ngroups: { all: { points: 7 } }\n");
    does(": 0 builds, 0 runs");
    course.write("problems/sum/problem.yaml", "limits: { time: 2s, memory: 128MiB }\n");
    does(": 0 builds, 8 runs");
    course.write("judge.toml", "[languages.c]\ncompile = 'gcc -O1 -o {binary} {sources}'\n");
    does(": 2 builds, 3 runs");
    tools.write_executable("bin/gcc", compiler(2));
    does(": 2 builds, 3 runs");
    does(": 0 builds, 0 runs");
}

#[test]
fn a_damaged_cache_entry_is_rebuilt() {
    let course = class();
    let first = grade(&course);
    let damages: [fn(Vec<u8>) -> Vec<u8>; 3] = [
        |bytes| bytes[..bytes.len() / 2].into(),
        |_| Vec::new(),
        |bytes| {
            String::from_utf8(bytes.clone())
                .map_or_else(|_| vec![0; bytes.len()], |text| text.replace("WA", "AC").replace('3', "4").into())
        },
    ];
    for damage in damages {
        // The records are sometimes left whole, so that only the programs' own checksums can tell.
        for spared in ["record", ""] {
            let entries = [files_in(&course.path(".judge/builds")), files_in(&course.path(".judge/runs"))].concat();
            for path in entries.iter().filter(|path| path.file_name().unwrap() != spared) {
                fs::write(path, damage(fs::read(path).unwrap())).unwrap();
            }
            assert_eq!(grade(&course), first);
        }
    }
}

#[test]
fn a_judge_error_is_never_cached() {
    let (course, tools) = (Course::with_sum(), Course::new());
    let runtime = format!(
        "[languages.python]\nreads = ['{0}']\nrun = ['sh', '-c', '. {0}/start', '{{main}}']\nlocate = []\nstartup = 'plain'\ncompile = []\n",
        tools.path("lib").display()
    );
    course.write("judge.toml", runtime);
    course.write("a.py", PYTHON);
    tools.write_unnoticed("lib/start", "exit 1");
    course.judge(&["run", "sum", "a.py"]).exits(2).says("does not work on this machine");
    tools.write_unnoticed("lib/start", "exec python3 $0");
    course.judge(&["run", "sum", "a.py"]).exits(0);
}

#[test]
fn processes_can_share_a_course() {
    let alone = grade(&class());
    let course = class();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(grade(&course), alone));
        }
    });
    assert_eq!(grades(serde_json::from_str(&course.read("results/results.json")).unwrap()), alone);
}

/// Whether any process has a command line or a folder inside `course`.
fn has_strays(course: &Course) -> bool {
    let root = course.path("").display().to_string();
    fs::read_dir("/proc").unwrap().flatten().any(|process| {
        let words = String::from_utf8_lossy(&fs::read(process.path().join("cmdline")).unwrap_or_default()).into_owned();
        words.contains(&root)
            || process.path().join("cwd").read_link().is_ok_and(|dir| dir.to_string_lossy().contains(&root))
    })
}

#[test]
fn a_kill_at_any_moment_loses_nothing() {
    let course = class();
    course.write(
        "submissions/sample-forks/sum.c",
        format!("#include <unistd.h>\n{}", C.replace("int a", "if (!fork()) return sleep(60); usleep(20000); int a")),
    );
    course.write("judge.toml", "[languages.python]\ncompile = []\nrun = '/usr/bin/python3 {main}'\n");
    course.write("tmp/.keep", "");
    let judge = || {
        let mut command = course.command(&["grade", "--json"]);
        command.env("TMPDIR", course.path("tmp"));
        command
    };
    let started = Instant::now();
    let alone = grades(Ran::from(judge().output().unwrap()).exits(0).json());
    let (whole, mut random) = (started.elapsed(), ChaCha8Rng::seed_from_u64(877));
    for kill in 0..50 {
        fs::remove_dir_all(course.path(".judge")).unwrap();
        let mut child = judge().stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        thread::sleep(whole.mul_f64(f64::from(random.next_u32()) / f64::from(u32::MAX)));
        kill_process(Pid::from_child(&child), if kill % 2 == 0 { Signal::KILL } else { Signal::INT }).unwrap();
        child.wait().unwrap();
        let patience = Instant::now() + Duration::from_secs(20);
        while has_strays(&course) {
            assert!(Instant::now() < patience, "a process outlived judge");
            thread::sleep(Duration::from_millis(5));
        }
        assert_eq!(grades(serde_json::from_str(&course.read("results/results.json")).unwrap()), alone);
        assert_eq!(grades(Ran::from(judge().output().unwrap()).exits(0).json()), alone, "after kill {kill}");
        let drafts: Vec<_> =
            files_in(&course.path("")).into_iter().filter(|path| path.to_string_lossy().contains("draft")).collect();
        assert!(drafts.is_empty(), "after kill {kill}: {drafts:?}");
    }
}

#[test]
fn a_full_disk_costs_no_marks() {
    let course = class();
    let whole = grade(&course);
    for folder in [".judge", "tmp"] {
        for size in ["4k", "40k", "600k"] {
            fs::remove_dir_all(course.path(".judge")).unwrap();
            // The small disk exists only in a mount namespace of this test's own.
            let script = format!(
                "mkdir -p .judge tmp; export TMPDIR=$PWD/tmp; mount -t tmpfs -o size={size} small {folder} || exit
                 \"$0\" grade --json > full.json; echo $? > code; mount -o remount,size=200m {folder}; exec \"$0\" grade --json"
            );
            let as_root: &[_] = if rustix::process::geteuid().is_root() { &[] } else { &["--map-root-user"] };
            let mut command = Command::new("unshare");
            command.args(as_root).args(["--mount", "sh", "-c", &script, JUDGE]).current_dir(course.path(""));
            let resumed = Ran::from(command.output().unwrap()).exits(0).json();
            assert_eq!(grades(resumed), whole, "{folder} of {size}");
            // The largest may be just enough.
            assert!(course.read("code") == "2\n" || size == "600k");
            let full: Value = serde_json::from_str(&course.read("full.json")).unwrap();
            for (got, right) in
                full["results"].as_array().into_iter().flatten().zip(whole["results"].as_array().unwrap())
            {
                assert!(got["score"].is_null() || got["verdict"] == right["verdict"], "{folder} of {size}: {got:#}");
            }
        }
    }
}

#[test]
fn load_does_not_change_grades() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "limits: { time: 100ms }\n");
    let busy = |share: &str| {
        format!(
            "#include <time.h>\n{}",
            C.replace("int a", &format!("while (clock() < CLOCKS_PER_SEC * {share}); int a"))
        )
    };
    course.write("submissions/sample-in-time/sum.c", busy("0.08"));
    course.write("submissions/sample-late/sum.c", busy("0.12"));
    let (quiet, done) = (grade(&course), AtomicBool::new(false));
    assert_eq!([&quiet["results"][0]["verdict"], &quiet["results"][1]["verdict"]], ["AC", "TLE"]);
    let loaded = thread::scope(|scope| {
        for _ in 0..12 * thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let output = course.command(&["grade", "--json", "--rerun"]).output();
        done.store(true, Relaxed);
        Ran::from(output.unwrap())
    });
    assert_eq!(grades(loaded.exits(0).json()), quiet);
}
