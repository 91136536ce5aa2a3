//! Running a compiler in the sandbox, and saying why it failed.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use bstr::ByteSlice;

use super::program::{self, Placeholders};
use crate::data::Data;
use crate::language::{Source, SourceFile, Startup};
use crate::sandbox::{Attempt, Command, Doubt, Ending, Limit, Limits, Run, Sandbox, ScratchFolder};
use crate::text;
use crate::units::{ByteSize, show_duration};

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(40),
    memory: ByteSize::mib(2048),
    output: ByteSize::mib(1),
    disk: ByteSize::mib(512),
};

pub const STARTUP_PY: &str = include_str!("startup.py");

/// The language's own command, with no shortcut.
pub fn plain_command(source: &Source) -> Result<Command> {
    let placeholders = Placeholders { source, dir: "".as_ref(), memory: LIMITS.memory, archive: None };
    let mut command = placeholders.command(&source.language.rules.compile, LIMITS)?;
    // `stdbuf` reaches only a program that loads the C library.
    command.argv.retain(|word| word != "-static" || source.keyboard.is_none());
    Ok(command)
}

/// The same without the flags that make errors of warnings.
pub fn lenient_command(source: &Source) -> Result<Command> {
    const STRICT: &[&str] = &["-Werror", "-pedantic-errors", "-Dwarnings", "--deny="];
    let mut command = plain_command(source)?;
    command.argv.retain(|word| !STRICT.iter().any(|flag| word.starts_with(flag)));
    Ok(command)
}

/// The folder of a compiler that succeeded.
pub struct Compiled {
    pub folder: ScratchFolder,
    pub took_shortcut: bool,
}

impl Compiled {
    /// The files of the program's folder. They last as long as this does.
    pub fn files(&self, source: &Source) -> Result<Vec<(String, Data)>> {
        let mut files = self.folder.files()?;
        files.retain(|(name, _)| !name.starts_with(program::DATA) && !name.starts_with(program::SHORTCUT));
        for file in source.choice.data.clone() {
            files.push((format!("{}/{}", program::DATA, file.name), file.data));
        }
        if self.took_shortcut {
            files.push((program::SHORTCUT.into(), Data::default()));
        }
        Ok(files)
    }
}

/// A new folder with the source's files.
pub fn lay_out(sandbox: &Sandbox, source: &Source) -> Result<ScratchFolder> {
    let folder = sandbox.folder()?;
    let startup =
        (source.language.rules.startup == Startup::Python).then(|| SourceFile::new(program::STARTUP, STARTUP_PY));
    for file in source.files.iter().chain(&startup) {
        let path = folder.path().join(&file.name);
        file.data.save(&path)?;
        if source.language.has_build_tool() {
            ready_for_build_tool(file, &path)?;
        }
    }
    Ok(folder)
}

/// Scripts and Makefiles lose Windows' line ends. All files get one time, so that none is remade from another.
fn ready_for_build_tool(file: &SourceFile, path: &Path) -> Result<()> {
    let is_script = file.data.head(2)? == b"#!";
    if is_script || file.name.to_lowercase().ends_with("makefile") {
        fs::write(path, file.data.bytes()?.replace("\r\n", "\n"))?;
        fs::set_permissions(path, Permissions::from_mode(0o755))?;
    }
    Ok(File::open(path)?.set_modified(UNIX_EPOCH + Duration::from_secs(1 << 30))?)
}

/// Runs a compiler on the source, in a new folder.
pub fn attempt(sandbox: &Sandbox, source: &Source, command: Command) -> Result<(ScratchFolder, Run)> {
    let folder = lay_out(sandbox, source)?;
    run_in(sandbox, &folder, command).map(|run| (folder, run))
}

/// Runs a compiler, again on its own if the machine may have got in its way.
pub fn run_in(sandbox: &Sandbox, folder: &ScratchFolder, mut command: Command) -> Result<Run> {
    command.dir = Some(folder.path().into());
    Attempt::Plain.settle(&command.argv[0], |attempt| {
        let run = sandbox.run(&command, &Data::default(), attempt)?;
        // A compiler's driver turns the signal that ended one of its parts into a message.
        let was_starved = !run.facts.succeeded() && run.stderr.contains_str("Killed signal terminated");
        let doubt = run.facts.doubt().or(was_starved.then_some(Doubt::Load));
        Ok((run, doubt))
    })
}

pub fn failure_message(run: &Run) -> Result<String> {
    let Limits { cpu, memory, disk, output, .. } = LIMITS;
    let exceeded = run.facts.exceeded.or(run.stderr.contains_str("File size limit exceeded").then_some(Limit::Disk));
    let cause = match (exceeded, run.facts.ending) {
        (Some(Limit::Cpu | Limit::Wall), _) => {
            format!("compiling took more than the limit of {}\n", show_duration(cpu))
        }
        (Some(Limit::Memory), _) => format!("compiling took more than the limit of {memory} of memory\n"),
        (Some(Limit::Disk), _) => format!("compiling wrote more than the limit of {disk}\n"),
        (Some(Limit::Output), _) => format!("the compiler printed more than the limit of {output}\n"),
        (Some(Limit::Tasks), _) => "compiling started too many processes\n".into(),
        (None, Ending::Signal(signal)) => format!("the compiler was ended by signal {signal}\n"),
        (None, Ending::Exit(_)) => String::new(),
    };
    let messages = [run.stdout.head(4096)?, run.stderr.clone()].concat();
    Ok((cause + &text::excerpt(&messages, 40, 4000)).trim_end().into())
}
