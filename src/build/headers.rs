//! Precompiled headers, which save most of the time that C++ takes to compile.
//!
//! A header is made of exactly the `#include <...>` lines that a source starts with, and serves
//! only sources that start with the same lines. So it shows a source nothing that it would not
//! have seen anyway, at the same point.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, ensure};

use super::{Once, compile_command, run_in};
use crate::data::Data;
use crate::language::{Source, SourceFile};
use crate::sandbox::{Command, Sandbox};
use crate::store::{self, Hash, Key};

/// Making a header takes about three compiles, and each use saves most of one.
const WORTH_IT: usize = 4;

const HEADER: &str = "prelude.h";

pub struct Headers {
    dir: PathBuf,
    /// The builds to come, by the header that they could use.
    expected: Mutex<BTreeMap<Hash, BTreeSet<Hash>>>,
    ready: Once<Hash, bool>,
}

impl Headers {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, expected: Mutex::default(), ready: Once::new() }
    }

    pub fn expect(&self, source: &Source, build: Hash) -> Option<Hash> {
        let (key, _) = prelude_of(source)?;
        self.expected.lock().unwrap().entry(key).or_default().insert(build);
        Some(key)
    }

    /// Adds a header to a compile command, if there is one or enough sources will use it.
    pub fn apply(&self, sandbox: &Sandbox, source: &Source, command: &mut Command) {
        let Some((key, prelude)) = prelude_of(source) else { return };
        let home = self.dir.join(key.short());
        let wanted = self.expected.lock().unwrap().get(&key).is_some_and(|builds| builds.len() >= WORTH_IT);
        // If making it fails, compiling only takes longer.
        let prepare = || is_intact(&home) || wanted && self.make(sandbox, source, &prelude, &home).is_ok();
        if (wanted || home.exists()) && self.ready.get(key, prepare) {
            command.argv.splice(1..1, ["-include".into(), home.join(HEADER).to_string_lossy().into_owned()]);
            command.reads.push(home);
        }
    }

    fn make(&self, sandbox: &Sandbox, source: &Source, prelude: &str, home: &Path) -> Result<()> {
        let header = SourceFile::new(HEADER, prelude);
        let folder = sandbox.folder()?;
        header.data.save(&folder.path().join(HEADER))?;
        // The same flags, or the compiler would not use the result.
        let mut command = compile_command(&Source { files: vec![], main: HEADER.into(), ..source.clone() })?;
        command.argv.retain(|word| word != HEADER && !word.starts_with("-l"));
        command.argv.extend(source.language.rules.precompile.0.iter().cloned().chain([HEADER.into()]));
        ensure!(run_in(sandbox, &folder, command)?.facts.succeeded());

        let draft = store::temp_dir_in(&self.dir)?;
        let compiled = Data::File(folder.path().join(super::program::BINARY));
        header.data.save(&draft.path().join(HEADER))?;
        compiled.save(&draft.path().join(format!("{HEADER}.gch")))?;
        store::save(&draft.path().join("record"), &checksums(draft.path())?)?;
        store::publish_dir_over_damage(draft, home, || is_intact(home))
    }
}

fn checksums(home: &Path) -> Result<[Hash; 2]> {
    Ok([Hash::of_file(&home.join(HEADER))?, Hash::of_file(&home.join(format!("{HEADER}.gch")))?])
}

fn is_intact(home: &Path) -> bool {
    store::load(&home.join("record"))
        .is_some_and(|recorded: [Hash; 2]| checksums(home).is_ok_and(|found| found == recorded))
}

/// The includes that all of a source's files start with, and the key of their header.
fn prelude_of(source: &Source) -> Option<(Hash, String)> {
    let rules = &source.language.rules;
    if rules.precompile.0.is_empty() {
        return None;
    }
    let mut preludes = source.code().map(|file| file.text().map(|code| leading_includes(&code)).unwrap_or_default());
    let prelude = preludes.next().filter(|first| !first.is_empty() && preludes.all(|other| other == *first))?;
    let identity = source.language.toolchain().ok()?.identity;
    let command = compile_command(&Source { files: vec![], main: String::new(), ..source.clone() }).ok()?;
    Some((Key::new("header").hash(identity).settings(&(command.argv, command.env)).bytes(&prelude).finish(), prelude))
}

/// Stops at anything that is not a plain comment or a library's header.
fn leading_includes(mut code: &str) -> String {
    let mut includes = String::new();
    loop {
        code = code.trim_ascii_start();
        let skipped = if let Some(comment) = code.strip_prefix("/*") {
            comment.find("*/").map(|end| end + 4)
        } else if code.starts_with("//") {
            code.find(['\n', '\r'])
        } else if let Some((name, size)) = include_at(code) {
            includes += &format!("#include <{name}>\n");
            Some(size)
        } else {
            None
        };
        match skipped {
            // A backslash can join a comment to the next line.
            Some(size) if !code[..size].contains('\\') => code = &code[size..],
            _ => return includes,
        }
    }
}

fn include_at(code: &str) -> Option<(&str, usize)> {
    let blank = [' ', '\t'];
    let rest = code.strip_prefix('#')?.trim_start_matches(blank).strip_prefix("include")?.trim_start_matches(blank);
    let (name, rest) = rest.strip_prefix('<')?.split_once('>')?;
    let is_plain = !name.starts_with('/')
        && !name.contains("..")
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_+./".contains(c));
    let ends_line = ["\n", "\r", "//"].iter().any(|end| rest.trim_start_matches(blank).starts_with(end));
    (is_plain && ends_line).then_some((name, code.len() - rest.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_source_really_starts_with_is_taken() {
        let both = "#include <map>\n#include <set>\n";
        assert_eq!(
            leading_includes("/* a */ // b\r\n# include<map> // c\n\n#include <set>\nint x;\n#include <list>\n"),
            both
        );
        for code in [
            "#define int long\n#include <map>\n",
            "// a \\\n#include <map>\n",
            "/*/\n#include <map>\n*/",
            "#include \"map\"\n",
        ] {
            assert_eq!(leading_includes(code), "", "{code}");
        }
    }
}
