//! The leak check: `leaks.c`, compiled once and linked into each program that is checked.

use anyhow::{Result, ensure};

use super::compile;
use crate::data::Data;
use crate::language::{Leaks, Source, paths};
use crate::sandbox::{Command, Sandbox};
use crate::syntax;

pub const CODE: &str = include_str!("leaks.c");
pub const OBJECT: &str = "leaks.o";
/// Lets it see `main` return and `exit` be called. A `main` in a library must still be found.
pub const LINK_FLAG: &str = "-Wl,--wrap=main,--wrap=exit,--undefined=main";

/// `command` starts a compiler.
pub fn object(sandbox: &Sandbox, mut command: Command) -> Result<Data> {
    let folder = sandbox.folder()?;
    Data::from(CODE).save(&folder.path().join("leaks.c"))?;
    command
        .argv
        .extend("-x c -std=gnu11 -O2 -gdwarf-4 -g1 -fPIC -U_FORTIFY_SOURCE -c leaks.c".split(' ').map(String::from));
    let run = compile::run_in(sandbox, &folder, command)?;
    ensure!(
        run.facts.succeeded(),
        "the leak check does not compile on this machine:\n{}",
        compile::failure_message(&run)?
    );
    Ok(std::fs::read(folder.path().join(OBJECT))?.into())
}

/// What a run tells the check: how strict to be, and whose each file is.
pub fn settings(source: &Source) -> Vec<String> {
    let mode = match source.language.leaks {
        Leaks::None => return Vec::new(),
        Leaks::Lost => "lost",
        Leaks::All => "all",
    };
    let is_code =
        |name: &&String| syntax::Grammar::of_extension(paths::extension(name)).is_some() || source.language.owns(name);
    let entry = |name: &String| format!("{}{name}\n", if source.is_students(name) { '+' } else { '-' });
    let files: String = source.files.iter().map(|file| &file.name).filter(is_code).map(entry).collect();
    vec![format!("JUDGE_LEAKS={mode}"), format!("JUDGE_LEAKS_FILES={files}")]
}
