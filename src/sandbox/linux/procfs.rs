//! The one reader of a process's or a thread's folder in `/proc`.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

/// What `/proc` calls a run's input.
pub const INPUT_NAME: &str = "/memfd:input (deleted)";

/// Once the process has gone, each method gives `None`, nothing or zero.
pub struct ProcDir(pub PathBuf);

#[derive(Debug, PartialEq)]
pub struct ProcessUsage {
    /// `R` if it has a core or waits for one, `D` if it waits for a disk, and so on.
    pub state: char,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub threads: u64,
    /// Resident, in bytes.
    pub memory: u64,
}

impl ProcessUsage {
    fn parse(stat: &str) -> Option<Self> {
        // The name is the second field, and the program chooses it.
        let (_, after_name) = stat.rsplit_once(") ")?;
        let fields: Vec<_> = after_name.split(' ').collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| Some(fields.get(number - 3)?.parse::<u64>().unwrap_or(0));
        let time = |ticks: u64| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        Some(Self {
            state: after_name.chars().next()?,
            cpu: time(field(14)? + field(15)?),
            children_cpu: time(field(16)? + field(17)?),
            threads: field(20)?,
            memory: field(24)? * rustix::param::page_size() as u64,
        })
    }
}

impl ProcDir {
    fn stat(&self) -> Option<ProcessUsage> {
        ProcessUsage::parse(&self.read("stat"))
    }

    pub fn usage(&self) -> Option<ProcessUsage> {
        let mut usage = self.stat()?;
        if usage.memory == 0 && usage.threads > 1 {
            // The main thread has ended, and only the others still show the memory.
            let pages = self.threads().filter_map(|thread| thread.second_number("statm")).max().unwrap_or(0);
            usage.memory = pages * rustix::param::page_size() as u64;
        }
        Some(usage)
    }

    /// The process that a thread belongs to.
    pub fn process_id(&self) -> Option<i32> {
        // The name comes first, and the program chooses it.
        table_value(self.read("status").split_once('\n')?.1, "Tgid:")?.try_into().ok()
    }

    /// Its memory, with each shared page divided among those that share it. Slow.
    pub fn proportional_memory(&self) -> u64 {
        let share = table_value(&self.read("smaps_rollup"), "Pss:");
        share.map(|kib| kib << 10).or_else(|| Some(self.usage()?.memory)).unwrap_or(0)
    }

    /// The longest that one of its threads has been ready to run but had no core.
    pub fn time_queued(&self) -> Duration {
        Duration::from_nanos(self.threads().filter_map(|thread| thread.second_number("schedstat")).max().unwrap_or(0))
    }

    /// Whether one of its threads has a core or is waiting for one. The kernel counts a wait only once it ends.
    pub fn is_runnable(&self) -> bool {
        self.threads().filter_map(|thread| thread.stat()).any(|stat| stat.state == 'R')
    }

    /// The files that it has deleted but still has open, apart from its input.
    pub fn deleted_files(&self) -> impl Iterator<Item = fs::Metadata> {
        let on_disk = |fd: &PathBuf| fd.read_link().is_ok_and(|file| file != *INPUT_NAME);
        self.entries("fd").filter(on_disk).filter_map(|fd| fd.metadata().ok()).filter(|meta| meta.nlink() == 0)
    }

    fn threads(&self) -> impl Iterator<Item = Self> {
        self.entries("task").map(Self)
    }

    fn children(&self) -> Vec<Self> {
        let lists: String = self.threads().map(|thread| thread.read("children")).collect();
        lists.split_whitespace().map(|pid| Self(self.0.with_file_name(pid))).collect()
    }

    fn entries(&self, folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
        self.0.join(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
    }

    fn second_number(&self, file: &str) -> Option<u64> {
        self.read(file).split(' ').nth(1)?.parse().ok()
    }

    fn read(&self, file: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.join(file)).unwrap_or_default()).into_owned()
    }
}

/// Whether a run is doing anything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Activity {
    /// It has a core or waits for one, or has yet to start.
    pub is_runnable: bool,
    /// It waits for time to pass, not for another program.
    pub is_on_timer: bool,
    pub cpu: Duration,
}

impl Activity {
    /// Of the run under this supervisor's launcher. Where the kernel lists no children, every run looks idle.
    pub fn under(supervisor: u32) -> Self {
        let launcher = ProcDir(format!("/proc/{supervisor}").into()).children();
        let mut pending: Vec<_> = launcher.iter().flat_map(ProcDir::children).collect();
        let mut activity = Self { is_runnable: pending.is_empty() && !launcher.is_empty(), ..Self::default() };
        while let Some(process) = pending.pop() {
            for (at, thread) in process.threads().enumerate() {
                let Some(stat) = thread.stat() else { continue };
                activity.is_runnable |= matches!(stat.state, 'R' | 'D');
                activity.is_on_timer |= at == 0 && thread.read("wchan").contains("nanosleep");
                activity.cpu += stat.cpu;
            }
            pending.extend(process.children());
        }
        activity
    }
}

/// What a run is waiting for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Awaited {
    Nothing,
    /// A pipe, or whichever of several descriptors is ready first.
    Input,
    /// Time, or another of its threads.
    Other,
    /// It is asleep, and the kernel does not say where.
    Unknown,
}

impl Awaited {
    /// Of the run under this supervisor's launcher.
    pub fn under(supervisor: u32) -> Self {
        let launcher = ProcDir(format!("/proc/{supervisor}").into()).children();
        let mut pending: Vec<_> = launcher.iter().flat_map(ProcDir::children).collect();
        if pending.is_empty() && !launcher.is_empty() {
            return Self::Nothing;
        }
        let mut places = Vec::new();
        while let Some(process) = pending.pop() {
            let threads: Vec<_> = process.threads().collect();
            let own: Vec<_> = threads.iter().map(|thread| thread.read("wchan")).collect();
            // A runtime's other threads go on compiling and collecting while the program reads.
            let is_reading = own.iter().any(|place| place.contains("pipe_read") || place == "pipe_wait");
            if !is_reading && threads.iter().filter_map(ProcDir::stat).any(|stat| matches!(stat.state, 'R' | 'D')) {
                return Self::Nothing;
            }
            places.extend(own);
            pending.extend(process.children());
        }
        let is_at = |words: &[&str]| places.iter().any(|place| words.iter().any(|word| place.contains(word)));
        if is_at(&["pipe_read", "pipe_wait", "poll", "select"]) {
            Self::Input
        } else if places.iter().any(|place| place.len() > 1) {
            Self::Other
        } else {
            Self::Unknown
        }
    }
}

/// The names in a folder that are numbers.
pub fn numbered_entries(folder: &Path) -> io::Result<impl Iterator<Item = i32> + use<>> {
    Ok(folder.read_dir()?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()))
}

/// The number after `name` in one of the kernel's tables.
pub fn table_value(table: &str, name: &str) -> Option<u64> {
    table.split_whitespace().skip_while(|word| *word != name).nth(1)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pass_for_fields() {
        let line = "7 (a) R 1 2) S 1 7 7 0 -1 0 0 0 0 0 10 20 3 4 20 0 5 0 99 4096 600 0\n";
        let [cpu, children_cpu] = [300, 70].map(Duration::from_millis);
        let memory = 600 * rustix::param::page_size() as u64;
        assert_eq!(ProcessUsage::parse(line), Some(ProcessUsage { state: 'S', cpu, children_cpu, threads: 5, memory }));
        assert_eq!(ProcessUsage::parse("7 (a) S 1"), None);
    }
}
