//! A run whose input arrives a piece at a time, and only when it waits for more.
//!
//! A program that waits prints nothing, so what it had printed by then does not depend on the machine's load.

use std::io::{self, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::io::ioctl_fionread;

use super::capture::Capture;
use super::linux::Awaited;
use super::{Attempt, Command, Run, Sandbox};

/// An empty pipe takes this much at once.
const MAX_PIECE: usize = 4096;
const FIRST_PAUSE: Duration = Duration::from_micros(40);
const LONGEST_PAUSE: Duration = Duration::from_millis(2);
/// Where the kernel does not say what a program waits for, so many looks in a row must find it asleep.
const LOOKS_IF_UNKNOWN: u32 = 6;
/// The same for one that waits for something else: it may be checking for input now and then.
const LOOKS_IF_OTHER: u32 = 1000;

impl Sandbox {
    /// The run, and how much it had printed before each piece that it got and before the end of its input.
    pub fn run_typing(&self, command: &Command, pieces: &[&[u8]], attempt: Attempt) -> Result<(Run, Vec<u64>)> {
        let mut command = command.clone();
        let size: usize = pieces.iter().map(|piece| piece.len()).sum();
        // Waiting for a piece is not the program's own delay. It is rounded, so that runs can share a warm interpreter.
        let waits = (pieces.len() + size / MAX_PIECE).max(256).next_power_of_two();
        command.limits.wall += LONGEST_PAUSE * 2 * waits as u32;
        let reservation = self.reserve(command.limits.memory, attempt);
        let (stdin, mut keyboard) = io::pipe()?;
        let mut capture = Capture::start(self, &reservation, &command, stdin.as_fd())?;
        let mut printed = Vec::new();
        let wait = |capture: &mut Capture| until_waiting(capture, || Ok(ioctl_fionread(&stdin)? == 0));
        for piece in pieces {
            for (index, part) in piece.chunks(MAX_PIECE).enumerate() {
                if !wait(&mut capture)? {
                    return Ok((capture.finish()?, printed));
                }
                if index == 0 {
                    printed.push(capture.printed()?);
                }
                keyboard.write_all(part)?;
            }
        }
        if !wait(&mut capture)? {
            return Ok((capture.finish()?, printed));
        }
        printed.push(capture.printed()?);
        drop(keyboard);
        Ok((capture.until_ended()?, printed))
    }
}

/// Says whether the program has come to wait for input. If not, it has ended.
fn until_waiting(capture: &mut Capture, has_read_all: impl Fn() -> Result<bool>) -> Result<bool> {
    let mut pause = FIRST_PAUSE;
    let mut looks = 0;
    let mut next_look = Instant::now() + pause;
    while capture.step(Some(next_look))? {
        if Instant::now() < next_look {
            continue;
        }
        let awaited =
            if has_read_all()? { Awaited::under(capture.running.handle.supervisor.id()) } else { Awaited::Nothing };
        looks = if awaited == Awaited::Nothing { 0 } else { looks + 1 };
        let needed = match awaited {
            Awaited::Input => 1,
            Awaited::Unknown => LOOKS_IF_UNKNOWN,
            Awaited::Other | Awaited::Nothing => LOOKS_IF_OTHER,
        };
        if looks >= needed {
            return Ok(true);
        }
        pause = LONGEST_PAUSE.min(pause * 2);
        next_look = Instant::now() + pause;
    }
    Ok(false)
}
