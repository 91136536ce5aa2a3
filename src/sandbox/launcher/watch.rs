//! Watching one run until it ends or passes a limit.

use std::collections::BTreeMap;
use std::mem;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::Pid;

use super::processes::{self, Reaped, Sample};

use super::workdir::Workdir;
use super::{Launcher, socket};
use crate::sandbox::{Ending, Facts, Limit, Limits, MAX_TASKS, wire};
use crate::units::ByteSize;

const TICK: Duration = Duration::from_millis(10);
const LONGEST_TICK: Duration = Duration::from_millis(40);

/// A warm interpreter. It forks for each run, and reports `[status, microseconds, KiB]`: first
/// for its own start, which every run is charged, and then for each run.
pub struct Interpreter {
    pub pid: Pid,
    control: OwnedFd,
    start: Option<(Duration, u64)>,
}

impl Interpreter {
    pub fn new(pid: Pid, control: OwnedFd) -> Self {
        Self { pid, control, start: None }
    }

    pub fn fork(&self, streams: &[BorrowedFd]) {
        // If it has died, the watch will find that out.
        let _ = wire::send(self.control.as_fd(), &(), streams);
    }

    fn report(&self) -> Option<(Ending, Duration, u64)> {
        let ([status, micros, kib], _): ([u64; 3], _) = wire::receive(self.control.as_fd(), &mut [0; 128]).ok()??;
        Some((processes::ending(status as i32), Duration::from_micros(micros), kib << 10))
    }
}

pub struct Watch<'a> {
    launcher: &'a Launcher,
    limits: Limits,
    started: Instant,
    other_tasks: Option<u64>,
    facts: Facts,
    reaped_cpu: Duration,
    /// Each process's time when last seen: a parent can have its children's time go uncounted.
    seen_cpu: BTreeMap<i32, Duration>,
    queued: Duration,
    last_sum: u64,
    crowded: bool,
}

impl<'a> Watch<'a> {
    pub fn start(launcher: &'a Launcher, limits: Limits) -> Self {
        Self {
            launcher,
            limits,
            started: Instant::now(),
            other_tasks: launcher.identity.other_tasks(),
            facts: Facts::default(),
            reaped_cpu: Duration::ZERO,
            seen_cpu: BTreeMap::new(),
            queued: Duration::ZERO,
            last_sum: 0,
            crowded: false,
        }
    }

    /// When this returns, no process of the run is left. The interpreter is taken if it had to go too.
    pub fn until_ended(
        mut self,
        leader: Pid,
        interpreter: &mut Option<Interpreter>,
        workdir: &Workdir,
    ) -> Result<Facts> {
        let ending = self.follow(leader, interpreter, workdir);
        self.facts.wall = self.started.elapsed();
        let start = interpreter.as_ref().and_then(|interpreter| interpreter.start);
        let ended_itself = matches!(ending, Ok(Some(_)));
        if !(start.is_some() && ended_itself && self.launcher.reaper.is_only_child(leader)) {
            *interpreter = None;
            // An interpreter's own figures cover earlier runs, so what outlived this one goes uncounted.
            self.facts.disturbed |= start.is_some() && self.facts.exceeded.is_none();
            processes::kill_group(&self.launcher.filter, leader, |process| {
                if start.is_none() {
                    self.count(&process);
                }
            });
        }
        self.facts.ending = ending?.unwrap_or(Ending::Signal(libc::SIGKILL));
        if let Some((cpu, memory)) = start {
            self.facts.cpu += cpu;
            self.facts.wall += cpu;
            self.facts.memory = self.facts.memory.max(ByteSize(memory));
        }
        self.conclude(ended_itself, workdir);
        Ok(self.facts)
    }

    /// How the program ended, or `None` if it has to be killed.
    fn follow(
        &mut self,
        leader: Pid,
        interpreter: &mut Option<Interpreter>,
        workdir: &Workdir,
    ) -> Result<Option<Ending>> {
        let launcher = self.launcher;
        let mut next_tick = self.started + TICK / 2;
        loop {
            let warm = interpreter.as_ref().is_some_and(|interpreter| interpreter.start.is_some());
            let control = interpreter.as_ref().map(|interpreter| interpreter.control.as_fd());
            let sources = [Some(launcher.reaper.as_fd()), control, Some(socket())];
            let [child_ended, reported, told_to_stop] = wait_for(sources, next_tick)?;
            if let Some(warming) = interpreter.as_mut().filter(|_| reported) {
                match warming.report() {
                    Some((_, cpu, memory)) if !warm => warming.start = Some((cpu, memory)),
                    Some((ending, cpu, memory)) => {
                        self.count(&Reaped { pid: 0, ending, cpu, memory });
                        return Ok(Some(ending));
                    }
                    None if warm => return Ok(None),
                    // It never took up the offer, and is an ordinary run.
                    None => *interpreter = None,
                }
                continue;
            }
            if child_ended {
                launcher.reaper.acknowledge();
                // Under an interpreter, orphans stay unreaped as the sign that there were any.
                while !warm && let Some(process) = processes::wait(-leader.as_raw_pid(), libc::WNOHANG) {
                    self.count(&process);
                    if process.pid == leader.as_raw_pid() {
                        return Ok(Some(process.ending));
                    }
                }
            }

            if told_to_stop {
                return Ok(None);
            }
            let now = Instant::now();
            if now >= next_tick {
                let mut processes = launcher.reaper.sample(leader);
                processes.retain(|process| !warm || process.pid != leader.as_raw_pid());
                self.facts.exceeded = self.measure(&processes, workdir);
                if self.facts.exceeded.is_some() {
                    return Ok(None);
                }
                // Where a look takes longer, look less often.
                next_tick = Instant::now() + (now.elapsed() * 50).clamp(TICK, LONGEST_TICK);
            }
        }
    }

    fn count(&mut self, process: &Reaped) {
        self.reaped_cpu += process.cpu;
        self.facts.cpu = self.facts.cpu.max(self.reaped_cpu);
        self.facts.memory = self.facts.memory.max(ByteSize(process.memory));
    }

    fn measure(&mut self, processes: &[Sample], workdir: &Workdir) -> Option<Limit> {
        let (reaper, limits) = (&self.launcher.reaper, self.limits);
        if processes.iter().map(|process| process.threads).sum::<u64>() > MAX_TASKS {
            return Some(Limit::Tasks);
        }
        self.note_crowding();

        self.seen_cpu.extend(processes.iter().map(|process| (process.pid, process.cpu)));
        // Parents come first, so a child that is reaped between two reads is missed, and not counted twice.
        let live: Duration = processes.iter().map(|process| process.cpu + process.children_cpu).sum();
        self.facts.cpu = self.facts.cpu.max(self.seen_cpu.values().sum());

        let resident = || processes.iter().map(|process| process.memory);
        let mut memory = resident().max().unwrap_or(0);
        if memory <= limits.memory.0 && resident().sum::<u64>() > limits.memory.0 {
            // The shares shift while processes come and go, so a sum counts only if the next look bears it out.
            let sum = processes.iter().map(|process| reaper.own_memory(process.pid)).sum();
            memory = memory.max(mem::replace(&mut self.last_sum, sum).min(sum));
        } else {
            self.last_sum = 0;
        }
        self.facts.memory = self.facts.memory.max(ByteSize(memory));

        [
            (self.facts.memory > limits.memory, Limit::Memory),
            (self.facts.cpu.max(live + self.reaped_cpu) > limits.cpu, Limit::Cpu),
            (self.has_stalled(processes), Limit::Wall),
            (workdir.is_on_disk() && self.disk_used(processes, workdir) > limits.disk.0, Limit::Disk),
        ]
        .into_iter()
        .find_map(|(passed, limit)| passed.then_some(limit))
    }

    /// Whether it is past the wall-clock limit by its own doing, and not for want of a core.
    fn has_stalled(&mut self, processes: &[Sample]) -> bool {
        let (reaper, elapsed) = (&self.launcher.reaper, self.started.elapsed());
        if elapsed <= self.limits.wall + self.queued || processes.iter().any(|process| reaper.is_runnable(process.pid))
        {
            return false;
        }
        let queued = processes.iter().map(|process| reaper.time_queued(process.pid)).max();
        self.queued = self.queued.max(queued.unwrap_or_default());
        elapsed > self.limits.wall + self.queued
    }

    fn disk_used(&self, processes: &[Sample], workdir: &Workdir) -> u64 {
        let deleted = processes.iter().flat_map(|process| self.launcher.reaper.deleted_files(process.pid));
        let deleted: BTreeMap<_, _> = deleted.map(|file| (file.ino(), file.blocks() * 512)).collect();
        workdir.size().saturating_add(deleted.values().sum())
    }

    /// Where the process limit is shared, a flood elsewhere can keep this run from starting a thread.
    fn note_crowding(&mut self) {
        if let (Some(before), Some(now)) = (self.other_tasks, self.launcher.identity.other_tasks()) {
            self.crowded |= now > before + MAX_TASKS;
        }
    }

    /// A run can pass a limit between two ticks and still end by itself.
    fn conclude(&mut self, ended_itself: bool, workdir: &Workdir) {
        self.note_crowding();
        let mut case = self.launcher.clerk.case();
        let signalled = mem::take(&mut case.signalled);
        self.facts.refused_memory = mem::take(&mut case.refused_memory);
        drop(case);
        let (facts, limits) = (&mut self.facts, self.limits);
        let overfull =
            || facts.ending == Ending::Signal(libc::SIGXFSZ) || workdir.is_on_disk() && workdir.size() > limits.disk.0;
        facts.exceeded = facts
            .exceeded
            .or((facts.memory > limits.memory).then_some(Limit::Memory))
            .or((facts.cpu > limits.cpu).then_some(Limit::Cpu))
            .or_else(|| overfull().then_some(Limit::Disk));
        let killed_by_another = ended_itself && facts.ending == Ending::Signal(libc::SIGKILL) && !signalled;
        facts.disturbed |= facts.exceeded.is_none() && (killed_by_another || self.crowded && !facts.succeeded());
    }
}

/// Which of the descriptors are readable by `deadline`.
fn wait_for(sources: [Option<BorrowedFd>; 3], deadline: Instant) -> Result<[bool; 3]> {
    let timeout = Timespec::try_from(deadline.saturating_duration_since(Instant::now()))?;
    // An absent source stands in as the socket, with no events asked for.
    let mut fds = sources.map(|source| match source {
        Some(fd) => PollFd::from_borrowed_fd(fd, PollFlags::IN),
        None => PollFd::from_borrowed_fd(socket(), PollFlags::empty()),
    });
    retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
    Ok(std::array::from_fn(|at| sources[at].is_some() && !fds[at].revents().is_empty()))
}
