//! When a run is made again. This is the one policy, for submissions, compilers and a problem's own programs.

use anyhow::{Result, bail};

use super::{Command, Facts, Run, Sandbox};
use crate::data::Data;

/// One way to make a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attempt {
    /// Beside others, with every shortcut.
    Quick,
    /// Beside others, with none.
    Plain,
    /// With none, and with no other run of this process beside it.
    Alone,
}

/// Why an attempt's result does not count.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// It was quick, and failed or came near a limit.
    Shortcut,
    /// Other runs may have made it fail.
    Load,
    /// Something outside the program ended it.
    Killed,
}

impl Attempt {
    /// Makes attempts, from this one on, until the result of one counts. `name` is for messages.
    pub fn settle<T>(mut self, name: &str, make: impl Fn(Self) -> Result<(T, Option<Doubt>)>) -> Result<T> {
        loop {
            let (result, doubt) = make(self)?;
            let (next, why) = match (self, doubt) {
                (Self::Alone, Some(Doubt::Killed)) => {
                    bail!("something outside `judge` keeps killing {name}; is the machine out of memory?")
                }
                (_, None) | (Self::Alone, _) | (Self::Plain, Some(Doubt::Shortcut)) => return Ok(result),
                (_, Some(Doubt::Shortcut)) => (Self::Plain, "without shortcuts: it failed, or came near a limit"),
                (_, Some(Doubt::Load)) => (Self::Alone, "on its own: other runs may have held it up"),
                (_, Some(Doubt::Killed)) => (Self::Alone, "on its own: something outside it ended it"),
            };
            log::info!("running {name} again, {why}");
            self = next;
        }
    }
}

impl Facts {
    pub fn doubt(&self) -> Option<Doubt> {
        self.disturbed.then_some(Doubt::Killed)
    }
}

impl Sandbox {
    /// Runs a tool that takes no shortcut.
    pub fn run_with_retries(&self, command: &Command, input: &Data) -> Result<Run> {
        Attempt::Plain.settle(&command.argv[0], |attempt| {
            let run = self.run(command, input, attempt)?;
            let doubt = run.facts.doubt();
            Ok((run, doubt))
        })
    }
}
