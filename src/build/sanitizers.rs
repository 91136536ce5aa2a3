//! What a build with the sanitizers needs besides their flags: the leak check, and compilers that add the flags
//! themselves when a build tool calls them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::{Builder, cache, compile, leaks};
use crate::data::Data;
use crate::language::{Language, Leaks, Source, SourceFile, leak_check_fault, litter};
use crate::sandbox::{Attempt, Command, ScratchFolder};
use crate::store::Key;

const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];
const WRAPPER: &str = include_str!("sanitizing-compiler.sh");

/// All that [`apply`] adds to a build, for its key.
pub fn identity(language: &Language) -> Option<impl std::fmt::Debug> {
    let check = (language.leaks != Leaks::None).then_some(leaks::CODE);
    let wrapper = language.has_build_tool().then_some((WRAPPER, &language.rules.sanitize));
    language.without_sanitizers.as_ref().map(|_| Key::new("sanitizers").settings(&(check, wrapper)).finish())
}

/// Adds them to the command that builds a source.
pub fn apply(builder: &Builder, source: &Source, command: &mut Command) -> Result<()> {
    let language = &source.language;
    if language.without_sanitizers.is_none() || !language.has_build_tool() && language.leaks == Leaks::None {
        return Ok(());
    }
    let key = Key::new("sanitizers").hash(language.toolchain()?.identity).settings(&identity(language)).finish();
    let entry = builder.dir.join(key.short());
    let prepare = || match cache::load(&entry) {
        Some(_) => Ok(()),
        None => files(builder, language).and_then(|files| cache::save(&entry, Ok(files))).map(drop),
    };
    builder.working.get(key.short(), || prepare().map_err(|error| format!("{error:#}"))).map_err(|why| anyhow!(why))?;
    let dir = cache::files(&entry);
    if language.has_build_tool() {
        command.env.retain(|setting| !setting.starts_with("PATH="));
        command.env.push(format!("PATH={}:{}", dir.display(), search_path(language)?));
    } else {
        command.argv.extend([
            leaks::LINK_FLAG.into(),
            "-Xlinker".into(),
            dir.join(leaks::OBJECT).display().to_string(),
        ]);
    }
    command.reads.push(dir);
    Ok(())
}

/// A build tool may have called a compiler by another name, and then every fault would go unnoticed.
pub fn ensure_applied(source: &Source, folder: &ScratchFolder) -> Result<()> {
    if source.language.without_sanitizers.is_none() || !source.language.has_build_tool() {
        return Ok(());
    }
    let has_them = |data: &Data| data.bytes().is_ok_and(|bytes| memchr::memmem::find(&bytes, b"__asan_init").is_some());
    let files = folder.files()?;
    let mut programs = files.iter().filter(|(_, data)| litter::is_native(data)).peekable();
    let why = format!("`sanitize` needs the build to call one of {} by that name, with no path", COMPILERS.join(", "));
    ensure!(programs.peek().is_none() || programs.any(|(_, data)| has_them(data)), why);
    Ok(())
}

fn search_path(language: &Language) -> Result<&str> {
    language
        .toolchain()?
        .env
        .iter()
        .find_map(|setting| setting.strip_prefix("PATH="))
        .context("a toolchain has no PATH")
}

fn files(builder: &Builder, language: &Language) -> Result<Vec<(String, Data)>> {
    let (toolchain, path) = (language.toolchain()?, search_path(language)?);
    let find = |name: &'static str| Some((name, which::which_in(name, Some(path), "/").ok()?));
    let compilers: Vec<_> = COMPILERS.into_iter().filter_map(find).filter(|_| language.has_build_tool()).collect();
    let mut files: Vec<_> =
        compilers.iter().map(|(name, real)| (name.to_string(), wrapper(language, real).into())).collect();
    if language.leaks != Leaks::None {
        let own = || PathBuf::from(toolchain.program(&language.rules.compile[0]));
        let compiler = compilers.first().map_or_else(own, |(_, real)| real.clone());
        let command = Command::new(vec![compiler.display().to_string()], compile::LIMITS);
        let command = Command { env: toolchain.env.clone(), reads: toolchain.reads.clone(), ..command };
        files.push((leaks::OBJECT.into(), leaks::object(&builder.sandbox, command)?));
    }
    Ok(files)
}

fn wrapper(language: &Language, compiler: &Path) -> String {
    let quoted = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
    let is_for_linker = |flag: &&String| *flag == "-no-pie" || flag.starts_with("-static-") || flag.starts_with("-Wl,");
    let (linking, compiling): (Vec<_>, Vec<_>) = language.rules.sanitize.iter().partition(is_for_linker);
    let mut linking = linking.into_iter().map(|flag| quoted(flag)).join(" ");
    if language.leaks != Leaks::None {
        linking += &format!(" {} -Xlinker \"${{0%/*}}/{}\"", leaks::LINK_FLAG, leaks::OBJECT);
    }
    let compiling = compiling.into_iter().map(|flag| quoted(flag)).join(" ");
    WRAPPER
        .replace("@LINKING", &linking)
        .replace("@FLAGS", &compiling)
        .replace("@COMPILER", &quoted(&compiler.to_string_lossy()))
}

impl Builder {
    /// Fails if the leak check misses the leak of a small program here.
    pub fn ensure_leaks_are_found(&self, language: &Arc<Language>) -> Result<()> {
        let language = language.of_course.as_ref().unwrap_or(language);
        let Some(extension) = language.rules.extensions.first().filter(|_| !language.has_build_tool()) else {
            return Ok(());
        };
        let code = "#include <stdlib.h>\nint main(void) { return malloc(1) == NULL; }\n";
        let source = Source::new(language, vec![SourceFile::new(format!("Main.{extension}"), code)])?;
        let Some(program) = self.build(&source)?.program() else { return Ok(()) };
        let run = self.sandbox.run(&program.command(compile::LIMITS)?, &Data::default(), Attempt::Plain)?;
        match leak_check_fault(&String::from_utf8_lossy(&run.stderr), language) {
            Some(why) => bail!("leaks cannot be looked for on this machine: {why}"),
            None => Ok(()),
        }
    }
}
