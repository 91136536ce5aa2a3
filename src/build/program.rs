//! A built program, and the commands that a language's templates stand for.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::language::{Source, Startup, Words};
use crate::sandbox::{Command, Limits};
use crate::store::Hash;
use crate::units::ByteSize;

/// What `{binary}` is called. No handed-in file starts with a dot.
pub const BINARY: &str = ".program";
/// Where a program's folder keeps `startup.py`.
pub const STARTUP: &str = ".startup/sitecustomize.py";

/// What a level of Python recursion takes, with its share of a traceback.
const PYTHON_FRAME: u64 = 400;

#[derive(Clone, Debug)]
pub struct Program {
    pub source: Source,
    /// Covers everything that it was built from.
    pub key: Hash,
    pub dir: PathBuf,
}

impl Program {
    /// The command that runs it. The language's own overhead is added to the memory limit.
    pub fn command(&self, mut limits: Limits) -> Result<Command> {
        let rules = &self.source.language.rules;
        let memory = limits.memory;
        limits.memory.0 += rules.extra_memory.0;
        let mut command = expand(&rules.run, &self.source, &self.dir, memory, limits)?;
        command.reads.push(self.dir.clone());
        if rules.startup == Startup::Python {
            let startup = self.dir.join(STARTUP).with_file_name("");
            command.env.insert(0, format!("PYTHONPATH={}", startup.components().as_path().display()));
            command.env.push(format!("JUDGE_DEPTH={}", (memory.0 / PYTHON_FRAME).clamp(1000, 1 << 30)));
        }
        Ok(command)
    }

    /// Whether one of the machine's programs runs it.
    pub fn needs_runtime(&self) -> bool {
        self.source.language.rules.run.0.first().is_some_and(|word| !word.contains('{'))
    }

    pub fn can_stay_warm(&self) -> bool {
        self.source.language.rules.startup == Startup::Python
    }

    /// A message of the program's, without the path of the cache that it lives in.
    pub fn without_paths(&self, message: &[u8]) -> Vec<u8> {
        let dir = format!("{}/", self.dir.display());
        let (mut plain, mut rest) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(message, &dir) {
            plain.extend(&message[rest..at]);
            rest = at + dir.len();
        }
        plain.extend(&message[rest..]);
        plain
    }
}

/// Fills in a template for files that lie in `dir`, which is empty for the working folder.
pub fn expand(template: &Words, source: &Source, dir: &Path, memory: ByteSize, limits: Limits) -> Result<Command> {
    let toolchain = source.language.toolchain()?;
    let path = |name: &str| match dir.join(name).to_string_lossy() {
        // A file's name must not pass for an option.
        path if path.starts_with(['-', '@', '+']) => format!("./{path}"),
        path => path.into_owned(),
    };
    let mib = (memory.0 >> 20).max(1);
    let value = |name: &str| match name {
        "main" => Some(path(&source.main)),
        "binary" => Some(path(BINARY)),
        "dir" => Some(path(".")),
        "class" => Some(source.class.clone()),
        "memory_mib" => Some(mib.to_string()),
        // The limit, and room for the JVM's young generation.
        "heap_mib" => Some((mib + 24).to_string()),
        // The JVM takes no more.
        "stack_mib" => Some(mib.min(1024).to_string()),
        _ => None,
    };
    let mut argv = Vec::new();
    for word in &template.0 {
        match word.as_str() {
            "{sources}" => argv.extend(source.code().map(|file| path(&file.name))),
            word if argv.is_empty() && !word.contains('{') => argv.push(toolchain.program(word)),
            word => argv.push(fill(word, value)),
        }
    }
    Ok(Command { argv, env: toolchain.env.clone(), reads: toolchain.reads.clone(), dir: None, limits, warm: false })
}

/// In one pass, so that a file's name is never taken for a placeholder.
fn fill(word: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = word.split('{');
    let start = pieces.next().unwrap_or_default().to_string();
    pieces.fold(start, |filled, piece| {
        match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => filled + &value + rest,
            None => filled + "{" + piece,
        }
    })
}
