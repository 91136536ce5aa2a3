//! A submission and an interactor, each reading what the other prints.
//!
//! The verdict must not depend on which of them ends first, so:
//!
//! - `judge` holds both ends of both pipes. Neither side can get SIGPIPE, or see the end of its
//!   input before `judge` has passed it on.
//! - The end is never passed on from a submission that failed. The interactor reads what there is,
//!   and if it rejects that, the answer was wrong before the failure. If it waits for more, it is stopped.
//! - Only time in which neither side does anything counts against the wall-clock limit.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::io::ioctl_fionread;

use crate::sandbox::{
    self, Activity, Attempt, Command, Ending, Facts, Limit, OutputPipe, Reservation, Run, Running, Sandbox,
};
use crate::units::ByteSize;

const TICK: Duration = Duration::from_millis(15);
/// An interactor that has read everything, and is found asleep this often in a row, waits for more.
const QUIET_TICKS: u32 = 3;
/// How long an interactor may work through what a failed submission left.
const TIME_AFTER_FAILURE: Duration = Duration::from_secs(5);

/// The submission's run, and the interactor's unless it had to be stopped. Neither has any output.
pub fn run(
    sandbox: &Sandbox,
    commands: [&Command; 2],
    accepting_exit: i32,
    attempt: Attempt,
) -> Result<(Run, Option<Run>)> {
    let [mut submission, mut interactor] = commands.map(Command::clone);
    let idle_limit = submission.limits.wall;
    interactor.limits.wall += idle_limit;
    submission.limits.wall = interactor.limits.wall + idle_limit;
    let reservation = sandbox.reserve(ByteSize(submission.limits.memory.0 + interactor.limits.memory.0), attempt);
    let (from_submission, to_interactor) = io::pipe()?;
    let (from_interactor, to_submission) = io::pipe()?;
    let mut dialogue = Dialogue {
        submission: Participant::start(sandbox, &reservation, &submission, from_interactor, to_interactor)?,
        interactor: Participant::start(sandbox, &reservation, &interactor, from_submission, to_submission)?,
        failed_at: None,
        idle: Duration::ZERO,
        quiet_ticks: 0,
    };
    let mut last_tick = Instant::now();
    while dialogue.submission.running.is_some() || dialogue.interactor.running.is_some() {
        dialogue.handle_events(last_tick + TICK, accepting_exit)?;
        if last_tick.elapsed() >= TICK {
            dialogue.tick(last_tick.elapsed(), idle_limit)?;
            last_tick = Instant::now();
        }
    }
    let Dialogue { mut submission, interactor, idle, .. } = dialogue;
    if idle > idle_limit {
        submission.facts.exceeded.get_or_insert(Limit::Wall);
    }
    let has_decided = !interactor.was_stopped || matches!(interactor.facts.ending, Ending::Exit(_));
    Ok((submission.finish()?, has_decided.then(|| interactor.finish()).transpose()?))
}

struct Dialogue<'a> {
    submission: Participant<'a>,
    interactor: Participant<'a>,
    failed_at: Option<Instant>,
    idle: Duration,
    quiet_ticks: u32,
}

struct Participant<'a> {
    running: Option<Running<'a>>,
    /// `None` once it has ended, and its input has too.
    input: Option<PipeReader>,
    output: Option<PipeWriter>,
    stderr: OutputPipe,
    facts: Facts,
    activity: Activity,
    was_stopped: bool,
}

impl Dialogue<'_> {
    /// Handles what either program does by `deadline`.
    fn handle_events(&mut self, deadline: Instant, accepting_exit: i32) -> Result<()> {
        let sources = [
            self.submission.end_or_input(),
            Some(self.submission.stderr.reader.as_fd()),
            self.interactor.end_or_input(),
            Some(self.interactor.stderr.reader.as_fd()),
        ];
        let ready = sandbox::wait_readable(sources, Some(deadline))?;
        if self.submission.read_ready(ready[0], ready[1])? {
            if self.submission.facts.succeeded() {
                self.submission.output = None;
            } else {
                self.failed_at = Some(Instant::now());
                self.quiet_ticks = 0;
            }
        }
        if self.interactor.read_ready(ready[2], ready[3])? {
            // 7 is testlib's way to accept in part.
            if [Ending::Exit(accepting_exit), Ending::Exit(7)].contains(&self.interactor.facts.ending) {
                self.interactor.output = None;
            } else {
                self.submission.stop()?;
            }
        }
        Ok(())
    }

    fn tick(&mut self, elapsed: Duration, idle_limit: Duration) -> Result<()> {
        let is_busy =
            [self.submission.has_worked(), self.interactor.has_worked(), self.interactor.activity.is_on_timer];
        let is_quiet = !is_busy.contains(&true);
        self.quiet_ticks = if is_quiet { self.quiet_ticks + 1 } else { 0 };
        if let Some(failed_at) = self.failed_at {
            let unread = self.interactor.input.as_ref().map_or(Ok(0), ioctl_fionread)?;
            if self.quiet_ticks >= QUIET_TICKS && unread == 0 || failed_at.elapsed() > TIME_AFTER_FAILURE {
                self.interactor.stop()?;
            }
        } else if is_quiet && self.submission.running.is_some() {
            // If `judge` itself was held up, it does not know what they did meanwhile.
            self.idle += elapsed.min(4 * TICK);
            if self.idle > idle_limit {
                self.submission.stop()?;
                self.interactor.stop()?;
            }
        }
        Ok(())
    }
}

impl<'a> Participant<'a> {
    fn start(
        sandbox: &'a Sandbox,
        reservation: &Reservation,
        command: &Command,
        input: PipeReader,
        output: PipeWriter,
    ) -> Result<Self> {
        let stderr = OutputPipe::new()?;
        let streams = [input.as_fd(), output.as_fd(), stderr.writer.as_fd()];
        Ok(Self {
            running: Some(sandbox.start(reservation, command, streams)?),
            input: Some(input),
            output: Some(output),
            stderr,
            facts: Facts::default(),
            activity: Activity::default(),
            was_stopped: false,
        })
    }

    /// Becomes readable when it ends, and after that whenever input arrives for it.
    fn end_or_input(&self) -> Option<BorrowedFd<'_>> {
        self.running.as_ref().map(Running::as_fd).or(self.input.as_ref().map(PipeReader::as_fd))
    }

    /// Reads what is ready of [`Self::end_or_input`] and its standard error. Says whether it has just ended.
    fn read_ready(&mut self, is_ready: bool, logged: bool) -> Result<bool> {
        if logged {
            self.stderr.read_keeping_ends()?;
        }
        if let Some(running) = self.running.take_if(|_| is_ready) {
            self.facts = running.finish()?;
            self.activity = Activity::default();
            return Ok(true);
        }
        // The other side must not block on a pipe that nobody reads.
        if let Some(input) = self.input.as_mut().filter(|_| is_ready)
            && input.read(&mut [0; 1 << 16])? == 0
        {
            self.input = None;
        }
        Ok(false)
    }

    fn has_worked(&mut self) -> bool {
        let before = self.activity;
        self.activity = self.running.as_ref().map(Running::activity).unwrap_or_default();
        self.activity.is_runnable || self.activity.cpu != before.cpu
    }

    fn stop(&mut self) -> Result<()> {
        if let Some(running) = self.running.as_ref().filter(|_| !self.was_stopped) {
            running.stop()?;
            self.was_stopped = true;
        }
        Ok(())
    }

    fn finish(self) -> Result<Run> {
        Ok(Run { facts: self.facts, stderr: self.stderr.into_ends()?, ..Run::default() })
    }
}
