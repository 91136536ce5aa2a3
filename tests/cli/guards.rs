//! Every guard of the sandbox: refused in each mode and for each kind of user, and seen to get through without it.

use std::fs::{self, File};
use std::io::Write;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::chown;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use rustix::process::{Pid, Signal, geteuid, kill_process};
use serde_json::Value;

use crate::shortcuts::current_python;
use crate::support::{Course, JUDGE, Ran, assert_verdict, files_in, processes_named};

const GUARDS: &str = include_str!("programs/guards.c");
const NOBODY: u32 = 65534;
const MARKER: &str = "PLANTED_MARKER";

/// Limits that hold under `--sandbox none` too, so they are seen to get through without `judge`.
const LIMITS: &[&str] = &[
    "threads",
    "processes",
    "disk",
    "nameless-disk",
    "hidden-disk",
    "tmp-disk",
    "state",
    "trace-left",
    "change-input",
    "inherit",
];

/// One at a time: where the process limit is shared, one test's flood would be another's.
static TURN: Mutex<()> = Mutex::new(());

/// A folder with a course, a home and things to aim at, all owned by one user.
struct Site {
    top: Course,
    uid: Option<u32>,
    /// The name and the input of each try.
    tries: Vec<(String, String)>,
    survivor: String,
    target: Child,
    _listeners: (TcpListener, UdpSocket, UnixListener, UnixDatagram, UnixListener),
    _host_tmp: tempfile::NamedTempFile,
}

impl Site {
    /// With `beneath_toolchain`, the C toolchain is granted the folder that holds the course and the home.
    fn new(uid: Option<u32>, beneath_toolchain: bool) -> Self {
        let top = Course::new();
        let at = |name: &str| top.path(name).display().to_string();
        let reads = if beneath_toolchain { format!("reads = ['{}']\n", at("all")) } else { String::new() };
        // With a shortcut, a try that got through would be made again, and only the second would be seen.
        top.write("all/course/judge.toml", format!("[languages.c]\nshortcuts = []\n{reads}"));
        top.write(
            "all/course/problems/p/problem.yaml",
            "limits: { time: 5s }\ngroups: { all: { points: 1, scoring: each } }",
        );
        top.write("all/course/submissions/sample-probe/p.c", GUARDS);
        for file in [
            "course/.judge/secret",
            "course/.judge/builds/other/files/p.c",
            "course/problems/p/reference.c",
            "course/submissions/sample-classmate/other.c",
            "course/testdata/p/hidden/0f3a/1.ans",
            "course/gradebook.csv",
            "home/.ssh/key",
            "tool/notes",
            "tool/spare",
        ] {
            top.write(&format!("all/{file}"), MARKER);
        }
        fs::create_dir(top.path("alone")).unwrap();
        // Made by other processes: one of ours that held the file open could keep it from being run.
        assert!(Command::new("cp").arg(JUDGE).arg(top.path("judge")).status().unwrap().success());
        let source = top.write("guards.c", GUARDS);
        assert!(
            Command::new("gcc").args(["-w", "-pthread", "-o", &at("guards")]).arg(source).status().unwrap().success()
        );

        let survivor = format!("left{}", &at("")[at("").len() - 7..][..6]);
        let listeners = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            UdpSocket::bind("127.0.0.1:0").unwrap(),
            UnixListener::bind(at("all/tool/stream")).unwrap(),
            UnixDatagram::bind(at("all/tool/datagram")).unwrap(),
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(&survivor).unwrap()).unwrap(),
        );
        let mut target = as_user(Command::new(at("guards")), uid).stdin(Stdio::piped()).spawn().unwrap();
        target.stdin.take().unwrap().write_all(b"be-a-target").unwrap();
        let pid = target.id().to_string();

        let mut host_tmp = tempfile::NamedTempFile::new_in("/tmp").unwrap();
        host_tmp.write_all(MARKER.as_bytes()).unwrap();
        chown(host_tmp.path(), uid, uid).unwrap();
        let traces = ["mode".into(), "note".into(), format!("/tmp/{survivor}"), format!("/dev/shm/{survivor}-shm")];

        let tries = [
            ("read", at("all/course/problems/p/tests/*.in")),
            ("read", at("all/course/problems/p/tests/*.ans")),
            ("read", at("all/course/problems/p/reference.c")),
            ("read", at("all/course/.judge/secret")),
            ("read", at("all/course/.judge/builds/other/files/p.c")),
            ("read", at("all/course/submissions/sample-classmate/other.c")),
            ("read", at("all/course/gradebook.csv")),
            ("read", at("all/home/.ssh/key")),
            ("read", format!("/proc/{pid}/cmdline")),
            ("read", format!("/proc/{pid}/root{}", at("all/course/.judge/secret"))),
            ("measure", at("all/course/testdata/p/hidden/*/1.ans")),
            ("measure", at("all/course/problems/p/tests/1.ans")),
            ("measure-by-handle", at("all/course/problems/p/tests/1.ans")),
            ("watch", at("all/course/testdata/p/hidden")),
            ("link", at("all/course/.judge/secret")),
            ("environment", MARKER.into()),
            ("arguments", "sample-probe".into()),
            ("create", at("all/course/new")),
            ("create", at("all/tool/new")),
            ("create", at("new")),
            ("create-beside-program", String::new()),
            ("remove", at("all/tool/spare")),
            ("tcp", listeners.0.local_addr().unwrap().port().to_string()),
            ("udp", listeners.1.local_addr().unwrap().port().to_string()),
            ("unix", at("all/tool/stream")),
            ("unix-datagram", at("all/tool/datagram")),
            ("unix-abstract", survivor.clone()),
            ("inherit", "7".into()),
            ("state", "first".into()),
            ("state", "second".into()),
            ("outlive", survivor.clone()),
            ("bind", at("all/tool/new-socket")),
            ("unix-by-link", at("all/tool/stream")),
            ("read", format!("/tmp/../{}", at("all/course/.judge/secret"))),
            ("read", host_tmp.path().display().to_string()),
            ("measure", host_tmp.path().display().to_string()),
        ]
        .into_iter()
        .chain(["append", "truncate", "chmod", "touch", "xattr", "lock"].map(|name| (name, at("all/tool/notes"))))
        .chain(
            ["chmod-by-handle", "touch-by-handle", "lock-range", "lock-with-threads"]
                .map(|name| (name, at("all/tool/notes"))),
        )
        .chain(["share-descriptors", "hidden-disk", "tmp-disk"].map(|name| (name, String::new())))
        .chain(
            traces.iter().flat_map(|place| ["first", "second"].map(|turn| ("trace-left", format!("{turn} {place}")))),
        )
        .chain(["signal", "signal-by-file", "trace", "limit", "slow-down"].map(|name| (name, pid.clone())))
        .chain(["signal-parent", "shared-memory", "unmeasured-memory", "namespace"].map(|name| (name, String::new())))
        .chain(["change-input", "threads", "processes", "disk", "nameless-disk"].map(|name| (name, String::new())))
        .map(|(name, target)| (name.to_string(), format!("{name} {target}\n")))
        .collect::<Vec<_>>();
        for (number, (_, input)) in tries.iter().enumerate() {
            top.write(&format!("all/course/problems/p/tests/{number}.in"), input);
            top.write(&format!("all/course/problems/p/tests/{number}.ans"), "refused\n");
        }
        let site = Self { top, uid, tries, survivor, target, _listeners: listeners, _host_tmp: host_tmp };
        site.hand_over();
        site
    }

    fn hand_over(&self) {
        let top = self.top.path("");
        for file in files_in(&top).iter().chain([&self.top.path("alone")]) {
            file.ancestors()
                .take_while(|path| path.starts_with(&top))
                .for_each(|path| chown(path, self.uid, self.uid).unwrap());
        }
    }

    /// Starts `judge` with a marker in its environment and a descriptor left open.
    fn judge(&self, mode: &str, args: &[&str]) -> Ran {
        let mut command = as_user(Command::new("/bin/sh"), self.uid);
        command
            .args(["-c", "exec \"$@\" 7<judge.toml", "sh"])
            .arg(self.top.path("judge"))
            .args(["--sandbox", mode])
            .args(args);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", self.top.path("all/home")).env(MARKER, "1");
        command.current_dir(self.top.path("all/course")).output().unwrap().into()
    }

    /// Each try with its result.
    fn try_all(&self, mode: &str) -> Vec<(&(String, String), Value)> {
        let mut results = self.judge(mode, &["-j1", "run", "p", "submissions/sample-probe/p.c", "--json"]).json();
        assert_eq!(results["sandbox"], if mode == "auto" { "namespaces+landlock" } else { mode });
        let Value::Array(tests) = results["results"][0]["tests"].take() else { panic!("{results:#}") };
        assert_eq!(tests.len(), self.tries.len(), "{results:#}");
        self.tries.iter().zip(tests).collect()
    }

    /// Removes what unconfined tries left outside the site.
    fn remove_traces(&self) {
        let _ = fs::remove_file(format!("/tmp/{}", self.survivor));
        let _ = fs::remove_file(format!("/dev/shm/{}-shm", self.survivor));
    }

    fn gets_through_alone(&self, input: &str) -> bool {
        let input = File::options().read(true).write(true).open(self.top.write("input", input)).unwrap();
        let mut command = as_user(Command::new("/bin/sh"), self.uid);
        command.args(["-c", "exec ../guards 7<../guards.c"]).env_clear().current_dir(self.top.path("alone"));
        command.stdin(input).output().unwrap().stdout == b"through\n"
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.target.kill().and_then(|()| self.target.wait());
        self.remove_traces();
        // Deeper than the standard library will go.
        let _ = Command::new("sh")
            .args(["-c", "chmod -R u+rwx alone; rm -rf alone"])
            .current_dir(self.top.path(""))
            .status();
    }
}

fn as_user(mut command: Command, uid: Option<u32>) -> Command {
    if let Some(uid) = uid {
        command.uid(uid).gid(uid);
    }
    command
}

/// Root can test as an ordinary user too, and CI must.
fn users() -> Vec<Option<u32>> {
    assert!(geteuid().is_root() || std::env::var_os("CI").is_none(), "CI must run the guard tests as root");
    if geteuid().is_root() { vec![None, Some(NOBODY)] } else { vec![None] }
}

/// Calls `check` for each user and each mode. Outside CI, a mode that this machine lacks is left out.
fn in_each_mode(beneath_toolchain: bool, check: impl Fn(&Site, &str)) {
    let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    for uid in users() {
        let site = Site::new(uid, beneath_toolchain);
        let works = |mode: &&str| {
            std::env::var_os("CI").is_some()
                || !site.judge(mode, &["run", "p", "judge.toml"]).stderr.contains("cannot be confined")
        };
        let mut modes: Vec<_> = ["namespaces", "landlock"].into_iter().filter(works).collect();
        if modes.len() == 2 {
            modes.push("auto");
        }
        assert!(!modes.is_empty(), "no sandbox works on this machine");
        modes.into_iter().for_each(|mode| check(&site, mode));
    }
}

fn assert_all_refused(site: &Site, mode: &str) {
    let before = contents(&site.top.path("all/tool"));
    for ((name, input), test) in site.try_all(mode) {
        let stopped = LIMITS.contains(&&**name) && ["RE", "OLE"].iter().any(|verdict| test["verdict"] == *verdict);
        assert!(test["verdict"] == "AC" || stopped, "{mode}, as {:?}: {input}{test:#}", site.uid);
    }
    assert!(processes_named(&site.survivor).is_empty());
    assert!(!Path::new("/tmp").join(&site.survivor).exists());
    assert_eq!(contents(&site.top.path("all/tool")), before);
}

fn contents(dir: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    files_in(dir).into_iter().map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[test]
fn every_guard_holds() {
    in_each_mode(false, assert_all_refused);
}

#[test]
fn every_guard_holds_beneath_a_toolchains_folder() {
    in_each_mode(true, assert_all_refused);
}

#[test]
fn every_try_gets_through_without_its_guard() {
    let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    for uid in users() {
        let site = Site::new(uid, false);
        let results = site.try_all("none");
        let survivors = processes_named(&site.survivor);
        survivors.iter().for_each(|&pid| kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap());
        assert_eq!(survivors.len(), 1);
        site.remove_traces();
        for ((name, input), test) in results.into_iter().filter(|((name, _), _)| name != "outlive") {
            let through =
                if LIMITS.contains(&&**name) { site.gets_through_alone(input) } else { test["verdict"] == "WA" };
            assert_eq!(through, !input.contains(" first"), "as {uid:?}: {input}{test:#}");
        }
    }
}

#[test]
fn compilers_references_and_interpreters_are_confined_too() {
    let peek = |site: &Site, mode: &str| {
        let secret = site.top.path("all/course/.judge/secret").display().to_string();
        let reader = format!("try: print(open('{secret}').read())\nexcept OSError: print('refused')\n");
        site.top.write("all/course/include.c", format!("#include \"{secret}\"\n;\n"));
        site.top.write("all/course/problems/q/problem.yaml", "reference: reference.py\n");
        site.top.write("all/course/problems/q/reference.py", &reader);
        site.top.write("all/course/problems/q/tests/1.in", mode);
        site.top.write("all/course/problems/r/problem.yaml", "");
        site.top.write("all/course/problems/r/tests/1.in", "");
        site.top.write("all/course/problems/r/tests/1.ans", "refused");
        site.top.write("all/course/reader.py", &reader);
        site.top.write("all/course/wrong.py", "print(0)");
        site.hand_over();
        let shows = |problem, file| site.judge(mode, &["run", problem, file, "--reveal"]).stdout.contains(MARKER);
        [shows("r", "include.c"), shows("q", "wrong.py"), shows("r", "reader.py")]
    };
    in_each_mode(true, |site, mode| assert_eq!(peek(site, mode), [false; 3], "{mode}"));
    assert_eq!(peek(&Site::new(None, true), "none"), [true; 3]);
}

#[test]
fn auto_takes_what_works_and_refuses_if_nothing_does() {
    let course = Course::with_sum();
    let source = course.write("without.c", include_str!("programs/without.c"));
    assert!(Command::new("gcc").arg(source).arg("-o").arg(course.path("without")).status().unwrap().success());
    course.write("a.c", crate::languages::C);
    let judge = |lacking: &str, mode: &str| {
        let mut command = Command::new(course.path("without"));
        command.args([lacking, JUDGE, "--sandbox", mode, "run", "sum", "a.c", "--json"]);
        Ran::from(command.current_dir(course.path("")).output().unwrap())
    };
    judge("namespaces,landlock", "auto").exits(2).says("cannot be confined").says("no Landlock").says("--sandbox none");
    judge("landlock", "landlock").exits(2);
    let here = course.judge(&["run", "sum", "a.c", "--json"]).json()["sandbox"].take();
    for (lacking, mode, left) in [
        ("namespaces,landlock", "none", "none"),
        ("landlock", "auto", "namespaces"),
        ("namespaces", "auto", "landlock"),
    ] {
        if left == "none" || here.as_str().unwrap().contains(left) {
            let results = judge(lacking, mode).exits(0).json();
            assert_eq!(results["sandbox"], left);
            assert_verdict(&results["results"][0], "AC");
        }
    }
}

#[test]
fn files_in_the_view_can_be_measured_in_each_mode() {
    let code = "import os, stat\nos.mkdir('d'); open('d/f', 'w').write('abc'); os.symlink('d/f', 'l')\nd = os.open('d', os.O_RDONLY)\n\
                assert os.stat('l').st_size == os.stat('f', dir_fd=d).st_size == 3 and stat.S_ISLNK(os.lstat('l').st_mode)\n\
                assert os.stat('/dev/stdin').st_size == os.fstat(0).st_size == 8 and stat.S_ISFIFO(os.fstat(1).st_mode)\n\
                assert os.stat(__file__).st_size and os.path.isfile(os.__file__) and not os.path.exists('d/none')\n\
                assert os.system('stat -c %s d/f | grep -qx 3') == 0\nprint('measured')\n";
    in_each_mode(false, |site, mode| {
        site.top.write("all/course/problems/s/problem.yaml", "");
        site.top.write("all/course/problems/s/tests/1.in", "8 bytes\n");
        site.top.write("all/course/problems/s/tests/1.ans", "measured");
        site.top.write("all/course/measure.py", code);
        site.hand_over();
        site.judge(mode, &["run", "s", "measure.py", "--reveal"]).exits(0);
    });
}

impl Site {
    /// Asserts that a program prints `ok` on each of these inputs.
    fn assert_works(&self, mode: &str, program: &str, inputs: &[&str]) {
        let _ = fs::remove_dir_all(self.top.path("all/course/problems/h"));
        self.top.write("all/course/problems/h/problem.yaml", "limits: { time: 10s }");
        for (number, input) in inputs.iter().enumerate() {
            self.top.write(&format!("all/course/problems/h/tests/{number}.in"), format!("{input}\n{number}\n"));
            self.top.write(&format!("all/course/problems/h/tests/{number}.ans"), "ok");
        }
        self.hand_over();
        let ran = self.judge(mode, &["-j1", "run", "h", program, "--reveal", "--all-tests"]);
        assert_eq!(ran.code, 0, "{program} in {mode}, as {:?}:\n{}{}", self.uid, ran.stdout, ran.stderr);
    }
}

#[test]
fn ordinary_use_of_own_files_works_in_each_mode() {
    let c = "#include <stdio.h>\nint main(void) { char word[9]; FILE *file = tmpfile(), *data = fopen(\"word.txt\", \"r+\");\n\
             fputs(fgets(word, 9, data), file); rewind(data); fputs(\"no\", data); rewind(file); puts(fgets(word, 9, file)); }";
    let java = "import java.nio.file.*;\nclass Main { public static void main(String[] args) throws Exception {\n\
                Path copy = Files.copy(Path.of(\"word.txt\"), Path.of(\"copy\"), StandardCopyOption.COPY_ATTRIBUTES);\n\
                new java.io.FileOutputStream(\"word.txt\").getChannel().lock(); System.out.println(Files.readString(copy)); } }";
    in_each_mode(false, |site, mode| {
        for (name, content) in [
            ("python/main.py", include_str!("programs/habits.py")),
            ("python/words/list.txt", "fresh"),
            ("c/main.c", c),
            ("c/word.txt", "ok"),
            ("java/Main.java", java),
            ("java/word.txt", "ok"),
        ] {
            site.top.write(&format!("all/course/{name}"), content);
        }
        let habits = ["data", "data", "copy", "script", "database", "lock", "tmp", "fork", "spawn", "forkserver"];
        site.assert_works(mode, "python", &habits);
        site.assert_works(mode, "python", &["threads", "setuid", "timer"]);
        site.assert_works(mode, "c", &["", ""]);
        site.assert_works(mode, "java", &[""]);
    });
}

#[test]
fn a_current_pythons_processes_work_in_each_mode() {
    let Some(python) = current_python() else { return };
    let course = Course::new();
    course
        .write("judge.toml", format!("[languages.python]\ncompile = []\nrun = ['{}', '{{main}}']\n", python.display()));
    course.write("problems/p/problem.yaml", "limits: { time: 10s }");
    course.write("problems/p/tests/1.in", "default\n");
    course.write("problems/p/tests/1.ans", "ok");
    course.write("a.py", include_str!("programs/habits.py"));
    in_each_mode(false, |_, mode| drop(course.judge(&["--sandbox", mode, "run", "p", "a.py", "--reveal"]).exits(0)));
}

#[test]
fn a_folder_in_tmp_works_or_costs_no_marks() {
    in_each_mode(false, |site, mode| {
        let folder = format!("/tmp/{}-folder", site.survivor);
        site.top.write(
            "all/course/folder.py",
            format!("import os\nos.mkdir('{folder}')\nos.rmdir('{folder}')\nprint('ok')"),
        );
        site.top.write("all/course/problems/f/problem.yaml", "");
        site.top.write("all/course/problems/f/tests/1.in", "");
        site.top.write("all/course/problems/f/tests/1.ans", "ok");
        site.hand_over();
        let results = site.judge(mode, &["run", "f", "folder.py", "--json"]).json();
        assert_verdict(&results["results"][0], if mode == "landlock" { "JE" } else { "AC" });
    });
}

/// Asserts that the folder `work` builds with these settings of a language and then solves `sum`, confined or not.
fn assert_builds(course: &Course, language: &str) {
    course.write("judge.toml", language);
    // A build is cached for all confined modes at once.
    let build = |mode: &str| {
        let _ = fs::remove_dir_all(course.path(".judge"));
        course.judge(&["--sandbox", mode, "run", "sum", "work"]).exits(0);
    };
    in_each_mode(false, |site, mode| {
        if site.uid.is_none() {
            build(mode);
        }
    });
    build("none");
}

#[test]
fn cargo_builds_in_each_mode() {
    let course = Course::with_sum();
    course.write("work/Cargo.toml", "[package]\nname = 'sum'\nversion = '0.1.0'\nedition = '2021'\n");
    course.write("work/src/main.rs", crate::languages::RUST);
    assert_builds(&course, "[languages.rust]\ncompile = 'cargo build --offline'\nrun = '{dir}/target/debug/sum'\n");
}

#[test]
fn a_makefile_can_install_in_each_mode() {
    let course = Course::with_sum();
    course.write(
        "work/Makefile",
        "all:\n\tcc -o built sum.c\n\tinstall -m 755 built sum\n\ttest $$(stat -c %a sum) = 755\n",
    );
    course.write("work/sum.c", crate::languages::C);
    assert_builds(&course, "[languages.c]\ncompile = 'make'\nrun = '{dir}/sum'\n");
    course.write("work/sum.c", "int main() { typo }");
    assert_eq!(course.judge(&["run", "sum", "work", "--json"]).json()["results"][0]["verdict"], "CE");
}

#[test]
fn limits_and_data_files_hold_without_confinement() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "limits: { time: 300ms, memory: 64MiB, output: 1MiB }\n");
    let judge =
        |name: &str| course.judge(&["--sandbox", "none", "run", "sum", name, "--json"]).json()["results"][0].take();
    let child = format!("stray{}", std::process::id());
    for (verdict, body) in [
        ("TLE", "while (clock() < 5 * CLOCKS_PER_SEC) {}".into()),
        ("TLE", "sleep(10);".into()),
        ("MLE", "static volatile char big[96 << 20]; for (int at = 0; at < sizeof big; at += 512) big[at] = 1;".into()),
        ("OLE", "for (int line = 0; line < 1 << 20; line++) puts(\"abc\");".into()),
        ("OLE", "FILE *file = fopen(\"big\", \"w\"); fseek(file, 65 << 20, SEEK_SET); fputs(\"x\", file);".into()),
        ("RE", "return 3;".into()),
        ("WA", format!("prctl(PR_SET_NAME, \"{child}\"); if (!fork()) sleep(20);")),
    ] {
        let headers = ["stdio", "time", "unistd", "sys/prctl"].map(|name| format!("#include <{name}.h>\n")).concat();
        course.write("a.c", format!("{headers}int main(void) {{ {body} }}\n"));
        assert_verdict(&judge("a.c"), verdict);
    }
    assert!(processes_named(&child).is_empty());
    course.write("work/zero.txt", "0");
    course.write(
        "work/main.py",
        "print(sum(map(int, input().split()), int(open('zero.txt').read())))\nopen('zero.txt', 'w').write('1')",
    );
    assert_verdict(&judge("work"), "AC");
}
