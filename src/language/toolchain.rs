//! Finding a language's real programs, and the folders that they must read.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use wait_timeout::ChildExt;
use walkdir::{DirEntry, WalkDir};

use super::{Language, Languages};
use crate::store::{Hash, Key};
use crate::text;

const PROBE_TIME: Duration = Duration::from_secs(60);
/// In a folder of `reads`, a change is noticed among this many entries. A larger one is an installation.
const MAX_STAMPS: usize = 2000;
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// The parts of an installation, such as `/opt/gcc`, that its programs use.
const PARTS: &[&str] = &["lib", "lib64", "libexec", "include", "pyvenv.cfg"];
/// These too, unless the installation is a home, where they hold the user's own things.
const PARTS_OUTSIDE_HOME: &[&str] = &["bin", "share", "conf", "release", "pkg", "src"];

#[derive(Default)]
pub struct Toolchain {
    /// The program behind the first word of each command.
    programs: BTreeMap<String, PathBuf>,
    pub reads: Vec<PathBuf>,
    pub env: Vec<String>,
    pub version: String,
    /// Changes whenever the toolchain does.
    pub identity: Hash,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self> {
        let rules = &language.rules;
        let words = [&rules.compile, &rules.run].into_iter().filter_map(|command| command.first());
        let reads: Vec<_> = rules.reads.iter().flat_map(|pattern| expand(&language.root.join(pattern))).collect();
        language.check_course_files(&reads)?;
        // A teacher may mend a header or a script of the course.
        let entries = reads.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name().into_iter().take(MAX_STAMPS));
        let files: BTreeSet<_> =
            entries.flatten().filter(|it| !it.file_type().is_dir()).map(DirEntry::into_path).collect();
        let mut identity = files.iter().fold(Key::new("toolchain"), stamp);
        let mut found = Self { reads, ..Self::default() };
        // A build tool goes on to call the course's compiler.
        if let Some(usual) = language.of_course.as_ref().and_then(|usual| usual.toolchain().ok()) {
            found.programs = usual.programs.clone();
            found.reads.extend(usual.reads.clone());
            found.env = usual.env.iter().filter(|setting| !setting.starts_with("PATH=")).cloned().collect();
            found.version = usual.version.clone();
            identity = identity.hash(usual.identity);
        }
        let mut last = None;
        for word in words.filter(|word| !word.contains('{')) {
            if !found.programs.contains_key(word) {
                let mut program = on_path(word, &language.root).with_context(|| missing(word, language))?;
                if let Some(said) = locate(word, &program, language)? {
                    program = found.follow(&said, program);
                    identity = identity.bytes(said);
                }
                found.add_program(&program);
                found.programs.insert(word.clone(), program);
            }
            last = found.programs.get(word);
        }
        if let Some(program) = last.filter(|_| !rules.version.is_empty()) {
            // A compiler that does not know the option may still compile.
            let said = probe(program, &rules.version.0).unwrap_or_default();
            found.version = said.lines().next().unwrap_or_default().into();
            identity = identity.bytes(said);
        }
        let dirs = found.programs.values().filter_map(|program| program.parent()?.to_str());
        let path = dirs.filter(|dir| !SYSTEM_PATH.contains(dir)).chain([SYSTEM_PATH]).join(":");
        // The C library takes the first value of a name, so the course's own come first.
        found.env = [rules.env.clone(), vec![format!("PATH={path}"), "LANG=C.UTF-8".into()], found.env].concat();
        found.env.extend(found.programs.contains_key("cargo").then(|| "CARGO_NET_OFFLINE=true".into()));
        let packages = found.reads.iter().filter(|path| path.to_string_lossy().ends_with("-packages"));
        found.identity = found.programs.values().chain(packages).fold(identity, stamp).finish();
        Ok(found)
    }

    /// `word`, or the path of the program that it names.
    pub fn program(&self, word: &str) -> String {
        self.programs.get(word).map_or_else(|| word.into(), |path| path.to_string_lossy().into_owned())
    }

    /// Takes in what `locate` printed, and returns the real program behind a shim.
    fn follow(&mut self, said: &str, mut program: PathBuf) -> PathBuf {
        let name = program.file_name().unwrap_or_default().to_owned();
        let mut is_real = false;
        for line in said.lines() {
            let path = Path::new(line);
            if path.is_relative() {
                match line.split_once('=') {
                    Some(_) => self.env.push(line.into()),
                    None => self.version = line.split(" (").next().unwrap_or(line).into(),
                }
            } else if path.is_file() {
                program = path.into();
                is_real = true;
            } else if path.join("bin").is_dir() {
                self.add_installation(path);
                if !is_real && path.join("bin").join(&name).is_file() {
                    program = path.join("bin").join(&name);
                }
            } else if path.is_dir() {
                self.reads.push(path.into());
            }
        }
        program
    }

    fn add_program(&mut self, program: &Path) {
        self.reads.push(program.into());
        for program in [Some(program.into()), program.canonicalize().ok()].into_iter().flatten() {
            if let Some(root) = program.parent().filter(|dir| dir.ends_with("bin")).and_then(Path::parent) {
                self.add_installation(root);
            }
        }
    }

    fn add_installation(&mut self, root: &Path) {
        if root == "/" || root.starts_with("/usr/lib") || root == "/usr" {
            return;
        }
        let in_home = env::home_dir().is_some_and(|home| root == home || root == home.join(".local"));
        let parts = PARTS.iter().chain(if in_home { &[] } else { PARTS_OUTSIDE_HOME }).map(|part| root.join(part));
        let targets = expand(&root.join(format!("{}-*", env::consts::ARCH)));
        for part in parts.chain(targets).filter(|part| part.exists()) {
            if !self.reads.contains(&part) {
                self.reads.push(part);
            }
        }
    }
}

/// What a program that may be a shim says of the real one. A course's own language asks as the built-in ones do.
fn locate(word: &str, program: &Path, language: &Language) -> Result<Option<String>> {
    let builtin = |id| Languages::new(Default::default(), &language.root).map(|all| all.get(id).cloned());
    let (program, like) = match word {
        // It lies beside the real `rustc`.
        "cargo" => (on_path("rustc", &language.root).with_context(|| missing("rustc", language))?, builtin("rust")?),
        "rustc" if language.rules.locate.is_empty() => (program.into(), builtin("rust")?),
        "python3" if language.rules.locate.is_empty() => (program.into(), builtin("python")?),
        "make" | "sh" | "bash" => return Ok(None),
        _ => (program.into(), None),
    };
    let arguments = &like.as_deref().unwrap_or(language).rules.locate;
    (!arguments.is_empty()).then(|| probe(&program, arguments)).transpose()
}

fn missing(word: &str, language: &Language) -> String {
    let Language { id, rules, .. } = language;
    let install = if rules.install.is_empty() { String::new() } else { format!(" ({})", rules.install) };
    format!(
        "{} needs `{word}`, which was not found; install it{install}, or name another under [languages.{id}] in judge.toml",
        rules.name
    )
}

fn on_path(word: &str, root: &Path) -> Option<PathBuf> {
    let name = if word.contains('/') { root.join(word).components().collect() } else { PathBuf::from(word) };
    // A relative entry of PATH could lead into a student's folder.
    let dirs = env::var_os("PATH").unwrap_or_default();
    let dirs = env::join_paths(env::split_paths(&dirs).filter(|dir| dir.is_absolute())).ok()?;
    which::which_in_global(name, Some(dirs)).ok()?.find(|program| program.is_absolute())
}

/// The paths that match a pattern which may end in `*`.
pub fn expand(pattern: &Path) -> Vec<PathBuf> {
    let Some(start) = pattern.to_str().and_then(|pattern| pattern.strip_suffix('*')) else {
        return vec![pattern.into()];
    };
    let entries = pattern.parent().and_then(|dir| dir.read_dir().ok()).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.to_string_lossy().starts_with(start)).collect()
}

fn stamp(key: Key, path: &PathBuf) -> Key {
    key.settings(&(path, fs::metadata(path).ok().map(|meta| (meta.len(), meta.mtime(), meta.mtime_nsec()))))
}

/// What one of the teacher's own programs prints, on either stream.
fn probe(program: &Path, args: &[String]) -> Result<String> {
    let memory = rustix::fs::memfd_create(c"probe", rustix::fs::MemfdFlags::CLOEXEC)?;
    let mut said = fs::File::from(memory);
    let mut child = Command::new(program)
        .args(args)
        // Elsewhere, a student's `rust-toolchain.toml` or `site.py` could choose what runs.
        .current_dir("/")
        .env_remove("JUDGE_SECRET")
        .stdin(Stdio::null())
        .stdout(said.try_clone()?)
        .stderr(said.try_clone()?)
        .spawn()
        .with_context(|| format!("cannot run {}", program.display()))?;
    let Some(status) = child.wait_timeout(PROBE_TIME)? else {
        child.kill().and_then(|()| child.wait())?;
        bail!("{} did not answer within {PROBE_TIME:?}", program.display());
    };
    let mut bytes = Vec::new();
    said.rewind().and_then(|()| said.read_to_end(&mut bytes))?;
    let start = text::excerpt(&bytes, 5, 500);
    let complaint = start.split("\n\n").next().unwrap_or_default().trim_end();
    ensure!(status.success(), "{} does not work: {complaint}", program.display());
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
