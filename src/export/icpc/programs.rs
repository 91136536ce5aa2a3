//! A problem's own programs as a package's validators. One that speaks another protocol gets `build`
//! and `run` scripts around it.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use super::Writer;
use crate::language::{Source, Words};
use crate::test::{Checker, Protocol};

const SCRIPT: &str = "#!/bin/sh\nhere=$(dirname \"$0\")\n";
const FROM_TESTLIB: &str = "case $? in 0 | 7) exit 42 ;; 1 | 2 | 4 | 8) exit 43 ;; *) exit 1 ;; esac\n";
const SIZES: [&str; 3] = ["{memory_mib}", "{heap_mib}", "{stack_mib}"];

impl Writer<'_> {
    pub fn checker(&mut self, checker: &Checker) -> Result<()> {
        const HOME: &str = "output_validators/checker";
        if checker.protocol == Protocol::Kattis {
            let mut programs = checker.interactor.iter().chain(checker.programs.first());
            return programs.try_for_each(|program| self.source(HOME, &program.path).map(drop));
        }
        let call = "\"$1\" \"$3/output\" \"$2\" 2>\"$3/judgemessage.txt\"";
        let start = if checker.interactor.is_some() { "" } else { "cat >\"$3/output\"\n" };
        let mut parts: Vec<_> = checker.interactor.iter().map(|program| ("interactor", &*program.path)).collect();
        parts.extend(checker.programs.first().map(|program| ("checker", &*program.path)));
        let calls = |commands: &[String]| commands.iter().map(|command| format!("{command} {call}")).join(" &&\n");
        self.scripted(HOME, &parts, |commands| format!("{start}{}\n{FROM_TESTLIB}", calls(commands)))
    }

    /// The spec's `validator`, which accepts with exit code 0.
    pub fn own_validator(&mut self, path: &Path) -> Result<()> {
        self.scripted("input_validators/own", &[("validator", path)], |commands| {
            format!("{} && exit 42\nexit 43\n", commands[0])
        })
    }

    fn source(&mut self, folder: &str, path: &Path) -> Result<Source> {
        let source = Source::read(path, &self.problem.source_rules.languages)?;
        source.files.iter().for_each(|file| self.bundle.add(format!("{folder}/{}", file.name), file.data.clone()));
        Ok(source)
    }

    /// Puts each part in a folder of its name. `run` makes a script of the commands that start them.
    fn scripted(&mut self, home: &str, parts: &[(&str, &Path)], run: impl Fn(&[String]) -> String) -> Result<()> {
        let (mut build, mut commands) = (format!("{SCRIPT}set -e\n"), Vec::new());
        for (name, path) in parts {
            let source = self.source(&format!("{home}/{name}"), path)?;
            let rules = &source.language.rules;
            if !rules.compile.0.is_empty() {
                build += &format!("(cd \"$here/{name}\" && {})\n", shell(&rules.compile, &source, "."));
            }
            commands.push(shell(&rules.run, &source, &format!("\"$here\"/{name}")));
        }
        self.bundle.add_executable(format!("{home}/build"), build);
        self.bundle.add_executable(format!("{home}/run"), format!("{SCRIPT}{}", run(&commands)));
        Ok(())
    }
}

/// A language's command for files in `dir`, which is already quoted.
fn shell(template: &Words, source: &Source, dir: &str) -> String {
    let quoted = |word: &str| format!("'{}'", word.replace('\'', "'\\''"));
    let path = |name: &str| format!("{dir}/{}", quoted(name));
    let word = |word: &String| match word.as_str() {
        "{sources}" => source.code().map(|file| path(&file.name)).join(" "),
        "{main}" => path(&source.main),
        "{binary}" => path("program"),
        "{dir}" | "{classpath}" => dir.into(),
        "{edition}" => source.edition().into(),
        "{class}" => quoted(&source.class),
        _ => quoted(&SIZES.iter().fold(word.clone(), |word, size| word.replace(size, "512"))),
    };
    // These stand for what only `judge` adds to a build.
    let is_own = |word: &&String| !["{included}", "{archive}"].iter().any(|name| word.contains(name));
    template.0.iter().filter(is_own).map(word).join(" ")
}
