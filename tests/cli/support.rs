//! A course in a temporary folder, and `judge` run in it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// A path in this repository.
pub fn shipped(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Course(TempDir);

impl Course {
    /// Its secret is fixed, so that a test gets the same hidden inputs each time.
    pub fn new() -> Self {
        let course = Self(TempDir::new().unwrap());
        course.write(".judge/secret", "the secret of the tests\n");
        course.write("judge.toml", "");
        course
    }

    /// With the problem `sum`: add two numbers. It has one sample and two hidden tests, and needs no reference.
    pub fn with_sum() -> Self {
        let course = Self::new();
        course.write("problems/sum/problem.yaml", "limits: { time: 1s, memory: 128MiB }\n");
        for (name, input, answer) in
            [("samples/1", "1 2\n", "3\n"), ("tests/a", "20 22\n", "42\n"), ("tests/b", "7000 654\n", "7654\n")]
        {
            course.write(&format!("problems/sum/{name}.in"), input);
            course.write(&format!("problems/sum/{name}.ans"), answer);
        }
        course
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Always with one size and time, so that a toolchain that reads the file seems unchanged.
    pub fn write_unnoticed(&self, name: &str, line: &str) {
        let path = self.write(name, format!("{line:40}"));
        fs::File::open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }

    pub fn write_executable(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.write(name, content);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Copies a folder of this repository, such as `problems/877`, to `name`.
    pub fn copy(&self, from: &str, name: &str) {
        for file in files_in(&shipped(from)) {
            let relative = file.strip_prefix(shipped(from)).unwrap();
            self.write(&format!("{name}/{}", relative.display()), fs::read(&file).unwrap());
        }
    }

    /// For a test that is not about the strength of a problem's generated tests, if it has the default number.
    pub fn shorten_search(&self, problem: &str) {
        let path = format!("problems/{problem}/problem.yaml");
        let spec = self.read(&path);
        if spec.contains("\ninput:") && !spec.contains("\ntests:") {
            self.write(&path, spec + "tests: { search: 8 }\n");
        }
    }

    /// `judge` in this course, with none of the outer CI's variables.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(JUDGE);
        command.args(args).current_dir(self.0.path());
        for name in ["JUDGE_SECRET", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    pub fn judge(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }

    /// Saves a submission as `name`, judges it on `problem`, and gives its entry in the results.
    pub fn run(&self, problem: &str, name: &str, code: impl AsRef<[u8]>) -> Value {
        self.write(name, code);
        self.judge(&["run", problem, name, "--json"]).json()["results"][0].take()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("judge prints only text");
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that it printed `text`, on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let json: Value = serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"));
        assert!(json.get("error").is_none(), "{}", self.stderr);
        json
    }
}

/// Every file beneath `dir`, sorted.
pub fn files_in(dir: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

#[track_caller]
pub fn assert_verdict(result: &Value, verdict: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
}

/// The ids of the live processes with this name.
pub fn processes_named(name: &str) -> Vec<i32> {
    let is_named = |pid: &i32| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        stat.split_once(&format!("({name}) ")).is_some_and(|(_, state)| !state.starts_with('Z'))
    };
    fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .filter(is_named)
        .collect()
}

/// Whether a check that needs an optional tool can be made. In CI it always must be.
pub fn has(tool: &str) -> bool {
    let is_installed = std::env::split_paths(&std::env::var_os("PATH").unwrap()).any(|dir| dir.join(tool).exists());
    assert!(is_installed || std::env::var_os("CI").is_none(), "CI needs {tool}; scripts/test installs it");
    is_installed
}

/// The programs of a toolchain that `scripts/install-test-tools` adds. In CI it always must be there.
pub fn toolchain(name: &str) -> Option<PathBuf> {
    let bin = shipped(&format!("target/{name}/bin"));
    assert!(bin.exists() || std::env::var_os("CI").is_none(), "CI needs {name}; scripts/test installs it");
    bin.exists().then_some(bin)
}
