//! Compilers that stay running. Tests are compiled against each submission, and a new `javac` takes ten times as long.
//!
//! They run nothing that they compile, and keep nothing of a request, so one can serve a whole class.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use crate::kinds::unit::protocol::{self, Lists};
use crate::language::SourceFile;
use crate::sandbox::{self, Attempt, Command, OutputPipe, Sandbox};
use crate::text;

pub struct Class {
    /// The file that it was compiled from.
    pub source: String,
    pub code: Vec<u8>,
}

/// The classes by their names, or the compiler's messages.
pub type Compiled = Result<BTreeMap<String, Class>, String>;

#[derive(Debug, Default)]
pub struct Compilers {
    idle: Mutex<Vec<Compiler>>,
}

impl Compilers {
    /// `files` are beneath `sources/` and `classes/`. Sources besides those `named` are compiled if they are needed.
    pub fn compile(
        &self,
        sandbox: &Arc<Sandbox>,
        command: &Command,
        named: &[&str],
        files: &[SourceFile],
    ) -> Result<Compiled> {
        let token = protocol::new_token()?;
        let contents = files.iter().map(|file| file.data.bytes()).collect::<Result<Vec<_>>>()?;
        let names = files.iter().map(|file| &file.name);
        let request = Lists::default().with([&token]).with(named).with(names).with(contents).0;
        let ask = |mut compiler: Compiler| -> Result<Compiled> {
            let compiled = compiler.ask(&token, &request)?;
            self.idle.lock().unwrap().push(compiler);
            Ok(compiled)
        };
        let used = self.idle.lock().unwrap().pop();
        // One that has been running may have reached a limit through its earlier work.
        used.and_then(|used| ask(used).ok()).map_or_else(|| ask(Compiler::start(sandbox, command)?), Ok)
    }
}

#[derive(Debug)]
struct Compiler {
    requests: Option<PipeWriter>,
    replies: BufReader<PipeReader>,
    /// It lasts as long as the process, and gives what that printed on standard error.
    watcher: Option<JoinHandle<Result<Vec<u8>>>>,
}

impl Compiler {
    fn start(sandbox: &Arc<Sandbox>, command: &Command) -> Result<Self> {
        let (input, requests) = io::pipe()?;
        let (replies, output) = io::pipe()?;
        let (sandbox, command) = (sandbox.clone(), command.clone());
        let watcher = thread::spawn(move || watch(&sandbox, &command, input, output));
        Ok(Self { requests: Some(requests), replies: BufReader::new(replies), watcher: Some(watcher) })
    }

    fn ask(&mut self, token: &str, request: &[u8]) -> Result<Compiled> {
        // If it has ended, there is no reply either.
        let _ = self.requests.as_mut().context("javac has ended")?.write_all(request);
        let mut classes = BTreeMap::new();
        for line in (&mut self.replies).split(b'\n') {
            let as_text = |field: &[u8]| field.to_str_lossy().into_owned();
            match &mut protocol::event(token, &line?).unwrap_or_default()[..] {
                [_, name, source, code] => {
                    classes.insert(as_text(name), Class { source: as_text(source), code: std::mem::take(code) });
                }
                [status, _] if status == b"compiled" => return Ok(Ok(classes)),
                [_, messages] => return Ok(Err(text::excerpt(messages, 40, 4000))),
                _ => {}
            }
        }
        bail!("javac ended while it compiled the tests:\n{}", text::excerpt(&self.stop()?, 10, 1000))
    }

    fn stop(&mut self) -> Result<Vec<u8>> {
        self.requests = None;
        self.watcher.take().and_then(|watcher| watcher.join().ok()).context("javac has ended")?
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

/// Runs a compiler until its input ends. The pipes close when this returns.
fn watch(sandbox: &Sandbox, command: &Command, input: PipeReader, output: PipeWriter) -> Result<Vec<u8>> {
    let mut stderr = OutputPipe::new()?;
    // It is mostly idle, so it keeps no reservation: a run that has to be alone would wait for ever.
    let reservation = sandbox.reserve(command.limits.memory, Attempt::Plain);
    let running = sandbox.start(&reservation, command, [input.as_fd(), output.as_fd(), stderr.writer.as_fd()])?;
    drop(reservation);
    while !sandbox::wait_readable([Some(running.as_fd()), Some(stderr.reader.as_fd())], None)?[0] {
        stderr.read_keeping_ends()?;
    }
    running.finish()?;
    stderr.into_ends()
}
