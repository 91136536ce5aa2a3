//! Watching one run until it ends or passes a limit.

use std::collections::BTreeMap;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};
use std::{iter, mem};

use anyhow::Result;
use rustix::process::Pid;

use super::child::ChildSetup;
use super::executor::GuardedCalls;
use super::workdir::Workdir;
use crate::sandbox::linux::{self, ChildMonitor, ProcDir, ProcessUsage, Reaped};
use crate::sandbox::{Ending, Facts, Limit, MAX_TASKS, wait_readable, wire};
use crate::units::ByteSize;

const TICK: Duration = Duration::from_millis(10);
const LONGEST_TICK: Duration = Duration::from_millis(40);

/// It forks for each run, and reports `[status, microseconds, KiB]`: first for its own start, which
/// every run is charged, and then for each run.
pub struct WarmInterpreter {
    pub pid: Pid,
    control: OwnedFd,
    startup: Option<Reaped>,
}

impl WarmInterpreter {
    pub fn new(pid: Pid, control: OwnedFd) -> Self {
        Self { pid, control, startup: None }
    }

    /// Returns the run's process group. If the interpreter has died, the watcher will find that out.
    pub fn start_run(&self, streams: &[BorrowedFd]) -> Pid {
        let _ = wire::send(self.control.as_fd(), &(), streams);
        self.pid
    }

    fn report(&self) -> Option<Reaped> {
        let ([status, micros, kib], _): ([u64; 3], _) = wire::receive(self.control.as_fd(), &mut [0; 128]).ok()??;
        let ending = Ending::from_status(status as i32);
        Some(Reaped { pid: 0, ending, cpu: Duration::from_micros(micros), memory: kib << 10 })
    }
}

/// A live process of the run.
struct Member {
    pid: i32,
    dir: ProcDir,
    usage: ProcessUsage,
}

pub struct RunWatcher<'a> {
    monitor: &'a ChildMonitor,
    workdir: &'a Workdir,
    setup: &'a ChildSetup,
    started: Instant,
    facts: Facts,
    totals: Totals,
}

#[derive(Default)]
struct Totals {
    reaped_cpu: Duration,
    /// Each process's time when last seen: a parent can have its children's time go uncounted.
    seen_cpu: BTreeMap<i32, Duration>,
    /// Time spent waiting for a core.
    queued: Duration,
    last_memory_sum: u64,
    /// So many tasks were started elsewhere that the run may have been unable to start its own.
    lacked_tasks: bool,
}

impl<'a> RunWatcher<'a> {
    pub fn start(monitor: &'a ChildMonitor, workdir: &'a Workdir, setup: &'a ChildSetup) -> Self {
        Self { monitor, workdir, setup, started: Instant::now(), facts: Facts::default(), totals: Totals::default() }
    }

    /// When this returns, no process of the run is left. The interpreter is taken if it had to be killed too.
    pub fn until_ended(mut self, leader: Pid, interpreter: &mut Option<WarmInterpreter>) -> Result<Facts> {
        let ending = self.wait_for_ending(leader, interpreter);
        self.facts.wall = self.started.elapsed();
        let startup = interpreter.as_ref().and_then(|interpreter| interpreter.startup);
        let ended_itself = matches!(ending, Ok(Some(_)));
        let left_no_orphan = || self.monitor.children().is_some_and(|children| children == [leader.as_raw_pid()]);
        if !(startup.is_some() && ended_itself && left_no_orphan()) {
            *interpreter = None;
            let killed = kill_group(&*self.workdir.calls, leader);
            match startup {
                // An interpreter's own figures cover earlier runs, so what outlived this one cannot be counted.
                Some(_) => self.facts.disturbed |= self.facts.exceeded.is_none(),
                None => killed.iter().for_each(|process| self.count(process)),
            }
        }
        self.facts.ending = ending?.unwrap_or(Ending::Signal(libc::SIGKILL));
        if let Some(startup) = startup {
            self.facts.cpu += startup.cpu;
            self.facts.wall += startup.cpu;
            self.facts.memory = self.facts.memory.max(ByteSize(startup.memory));
        }
        self.conclude(ended_itself);
        Ok(self.facts)
    }

    /// How the program ended, or `None` if it has to be killed.
    fn wait_for_ending(&mut self, leader: Pid, interpreter: &mut Option<WarmInterpreter>) -> Result<Option<Ending>> {
        let mut next_tick = self.started + TICK / 2;
        loop {
            let is_warm = interpreter.as_ref().is_some_and(|interpreter| interpreter.startup.is_some());
            let control = interpreter.as_ref().map(|interpreter| interpreter.control.as_fd());
            let sources = [Some(self.monitor.as_fd()), control, Some(wire::to_judge())];
            let [child_ended, reported, told_to_stop] = wait_readable(sources, Some(next_tick))?;
            if let Some(reporter) = interpreter.as_mut().filter(|_| reported) {
                match reporter.report() {
                    Some(startup) if !is_warm => reporter.startup = Some(startup),
                    Some(run) => {
                        self.count(&run);
                        return Ok(Some(run.ending));
                    }
                    None if is_warm => return Ok(None),
                    // It closed the socket without a report, so it runs the program itself, as a cold one does.
                    None => *interpreter = None,
                }
                continue;
            }
            if child_ended {
                self.monitor.acknowledge();
                // Under an interpreter, orphans stay unreaped, so that `until_ended` finds them.
                while !is_warm && let Some(process) = linux::wait(-leader.as_raw_pid(), libc::WNOHANG) {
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
                let members = self.monitor.members(leader).filter(|(pid, _)| !is_warm || *pid != leader.as_raw_pid());
                let members: Vec<_> =
                    members.filter_map(|(pid, dir)| Some(Member { pid, usage: dir.usage()?, dir })).collect();
                self.facts.exceeded = self.measure(&members);
                if self.facts.exceeded.is_some() {
                    return Ok(None);
                }
                // Where measuring takes longer, measure less often.
                next_tick = Instant::now() + (now.elapsed() * 50).clamp(TICK, LONGEST_TICK);
            }
        }
    }

    fn count(&mut self, process: &Reaped) {
        self.totals.reaped_cpu += process.cpu;
        self.facts.cpu = self.facts.cpu.max(self.totals.reaped_cpu);
        self.facts.memory = self.facts.memory.max(ByteSize(process.memory));
    }

    fn measure(&mut self, members: &[Member]) -> Option<Limit> {
        let limits = self.setup.limits;
        if members.iter().map(|member| member.usage.threads).sum::<u64>() > MAX_TASKS {
            return Some(Limit::Tasks);
        }
        self.note_other_tasks();

        self.totals.seen_cpu.extend(members.iter().map(|member| (member.pid, member.usage.cpu)));
        // Parents come first, so a child that is reaped between two reads is missed, and not counted twice.
        let live: Duration = members.iter().map(|member| member.usage.cpu + member.usage.children_cpu).sum();
        self.facts.cpu = self.facts.cpu.max(self.totals.seen_cpu.values().sum());

        let resident = || members.iter().map(|member| member.usage.memory);
        let mut memory = resident().max().unwrap_or(0);
        let last_sum = mem::take(&mut self.totals.last_memory_sum);
        if memory <= limits.memory.0 && resident().sum::<u64>() > limits.memory.0 {
            // The shares shift while processes come and go, so only the lower of two sums in a row counts.
            self.totals.last_memory_sum = members.iter().map(|member| member.dir.proportional_memory()).sum();
            memory = memory.max(last_sum.min(self.totals.last_memory_sum));
        }
        self.facts.memory = self.facts.memory.max(ByteSize(memory));

        [
            (self.facts.memory > limits.memory, Limit::Memory),
            (self.facts.cpu.max(live + self.totals.reaped_cpu) > limits.cpu, Limit::Cpu),
            (self.has_stalled(members), Limit::Wall),
            (self.exceeds_disk(members), Limit::Disk),
        ]
        .into_iter()
        .find_map(|(passed, limit)| passed.then_some(limit))
    }

    /// Whether it is past the wall-clock limit, not counting the time that it waited for a core.
    fn has_stalled(&mut self, members: &[Member]) -> bool {
        let overtime = self.started.elapsed().saturating_sub(self.setup.limits.wall);
        if overtime <= self.totals.queued || members.iter().any(|member| member.dir.is_runnable()) {
            return false;
        }
        self.totals.queued = members.iter().map(|member| member.dir.time_queued()).fold(self.totals.queued, Ord::max);
        overtime > self.totals.queued
    }

    fn exceeds_disk(&self, members: &[Member]) -> bool {
        if !self.workdir.is_on_disk() {
            return false;
        }
        let deleted = members.iter().flat_map(|member| member.dir.deleted_files());
        let deleted: BTreeMap<_, _> = deleted.map(|file| (file.ino(), file.blocks() * 512)).collect();
        self.workdir.size().saturating_add(deleted.values().sum()) > self.setup.limits.disk.0
    }

    fn note_other_tasks(&mut self) {
        if let Some((before, now)) = self.setup.other_tasks.zip(self.monitor.other_tasks()) {
            self.totals.lacked_tasks |= now > before + MAX_TASKS;
        }
    }

    /// A run can pass a limit between two ticks and still end by itself.
    fn conclude(&mut self, ended_itself: bool) {
        self.note_other_tasks();
        let Facts { ending, exceeded, memory, cpu, .. } = self.facts;
        let exceeds_disk = || ending == Ending::Signal(libc::SIGXFSZ) || self.exceeds_disk(&[]);
        self.facts.exceeded = exceeded
            .or((memory > self.setup.limits.memory).then_some(Limit::Memory))
            .or((cpu > self.setup.limits.cpu).then_some(Limit::Cpu))
            .or_else(|| exceeds_disk().then_some(Limit::Disk));
        let was_killed = ended_itself && ending == Ending::Signal(libc::SIGKILL);
        let was_killed_by_another = was_killed && !self.workdir.calls.observed().sent_signal;
        let was_starved = self.totals.lacked_tasks && !self.facts.succeeded();
        self.facts.disturbed |= self.facts.exceeded.is_none() && (was_killed_by_another || was_starved);
    }
}

/// Returns once all of the group is gone.
pub fn kill_group(calls: &dyn GuardedCalls, group: Pid) -> Vec<Reaped> {
    let reap = |()| iter::from_fn(|| linux::wait(-group.as_raw_pid(), 0)).collect();
    calls.kill_group(group).map(reap).unwrap_or_default()
}
