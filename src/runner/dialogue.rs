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
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionread, retry_on_intr};

use crate::sandbox::{self, Activity, Command, Company, Ending, Facts, Limit, Permit, Run, Running, Sandbox, Stderr};
use crate::units::ByteSize;

const TICK: Duration = Duration::from_millis(15);
/// An interactor that has read everything, and is found asleep this often in a row, waits for more.
const QUIET_TICKS: u32 = 3;
/// How long an interactor may work through what a failed submission left.
const TIME_AFTER_FAILURE: Duration = Duration::from_secs(5);

/// The submission's run, and the interactor's unless it had to be stopped. Neither has any output.
pub fn hold(sandbox: &Sandbox, commands: [&Command; 2], accepts: i32, company: Company) -> Result<(Run, Option<Run>)> {
    let [mut submission, mut interactor] = commands.map(Command::clone);
    let idle_limit = submission.limits.wall;
    interactor.limits.wall += idle_limit;
    submission.limits.wall = interactor.limits.wall + idle_limit;
    let permit = sandbox.admit(ByteSize(submission.limits.memory.0 + interactor.limits.memory.0), company);
    let ((questions, ask), (replies, reply)) = (io::pipe()?, io::pipe()?);
    let mut dialogue = Dialogue {
        submission: Side::start(sandbox, &permit, &submission, replies, ask)?,
        interactor: Side::start(sandbox, &permit, &interactor, questions, reply)?,
        failed_at: None,
        idle: Duration::ZERO,
        quiet_ticks: 0,
    };
    let mut last_tick = Instant::now();
    while dialogue.submission.running.is_some() || dialogue.interactor.running.is_some() {
        dialogue.listen(last_tick + TICK, accepts)?;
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
    submission: Side<'a>,
    interactor: Side<'a>,
    failed_at: Option<Instant>,
    idle: Duration,
    quiet_ticks: u32,
}

struct Side<'a> {
    running: Option<Running<'a>>,
    /// `None` once the other side has been shown the end, and this side has ended.
    input: Option<PipeReader>,
    output: Option<PipeWriter>,
    stderr: Stderr,
    /// Held so that the pipe wakes us for data only.
    _stderr_end: std::os::fd::OwnedFd,
    facts: Facts,
    activity: Activity,
    was_stopped: bool,
}

impl Dialogue<'_> {
    /// Handles what happens by `deadline`.
    fn listen(&mut self, deadline: Instant, accepts: i32) -> Result<()> {
        let timeout = Timespec::try_from(deadline.saturating_duration_since(Instant::now()))?;
        let mut fds = [&self.submission, &self.interactor].map(Side::sources).concat();
        retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
        let ready: Vec<_> = fds.iter().map(|fd| !fd.revents().is_empty()).collect();
        if self.submission.attend(ready[0], ready[1])? {
            if self.submission.facts.succeeded() {
                self.submission.output = None;
            } else {
                (self.failed_at, self.quiet_ticks) = (Some(Instant::now()), 0);
            }
        }
        if self.interactor.attend(ready[2], ready[3])? {
            // 7 is testlib's way to accept in part.
            if [Ending::Exit(accepts), Ending::Exit(7)].contains(&self.interactor.facts.ending) {
                self.interactor.output = None;
            } else {
                self.submission.stop()?;
            }
        }
        Ok(())
    }

    fn tick(&mut self, elapsed: Duration, idle_limit: Duration) -> Result<()> {
        let is_busy = [self.submission.has_worked(), self.interactor.has_worked(), self.interactor.activity.is_napping];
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

impl<'a> Side<'a> {
    fn start(
        sandbox: &'a Sandbox,
        permit: &Permit,
        command: &Command,
        input: PipeReader,
        output: PipeWriter,
    ) -> Result<Self> {
        let (stderr, stderr_end) = sandbox::pipe()?;
        Ok(Self {
            running: Some(sandbox.start(permit, command, [input.as_fd(), output.as_fd(), stderr_end.as_fd()])?),
            input: Some(input),
            output: Some(output),
            stderr: Stderr::new(stderr),
            _stderr_end: stderr_end,
            facts: Facts::default(),
            activity: Activity::default(),
            was_stopped: false,
        })
    }

    /// Its end or, after that, what it has left unread; and its standard error.
    fn sources(&self) -> [PollFd<'_>; 2] {
        let first = match (&self.running, &self.input) {
            (Some(running), _) => PollFd::new(running, PollFlags::IN),
            (None, Some(input)) => PollFd::new(input, PollFlags::IN),
            (None, None) => PollFd::new(&self.stderr, PollFlags::empty()),
        };
        [first, PollFd::new(&self.stderr, PollFlags::IN)]
    }

    /// Takes the news from its two [`sources`](Self::sources), and says whether it has just ended.
    fn attend(&mut self, first: bool, logged: bool) -> Result<bool> {
        if logged {
            self.stderr.read()?;
        }
        if let Some(running) = self.running.take_if(|_| first) {
            self.facts = running.finish()?;
            self.activity = Activity::default();
            return Ok(true);
        }
        // The other side must not block on a pipe that nobody reads.
        if let Some(input) = self.input.as_mut().filter(|_| first)
            && input.read(&mut [0; 1 << 16])? == 0
        {
            self.input = None;
        }
        Ok(false)
    }

    fn has_worked(&mut self) -> bool {
        let before = self.activity;
        self.activity = self.running.as_ref().map(Running::activity).unwrap_or_default();
        self.activity.is_awake || self.activity.ticks != before.ticks
    }

    fn stop(&mut self) -> Result<()> {
        if let Some(running) = self.running.as_ref().filter(|_| !self.was_stopped) {
            running.stop()?;
            self.was_stopped = true;
        }
        Ok(())
    }

    fn finish(self) -> Result<Run> {
        Ok(Run { facts: self.facts, stderr: self.stderr.finish()?, ..Run::default() })
    }
}
