//! Whether a run is doing anything. Of two programs that talk, each waits for the other, so only
//! both together can be stuck.

use std::fs;
use std::path::PathBuf;

use super::Running;
use super::proc_stat::ProcStat;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Activity {
    /// It has a core or waits for one, or has yet to start.
    pub is_awake: bool,
    /// It waits for time to pass, not for another program.
    pub is_napping: bool,
    /// Its CPU time so far, in clock ticks.
    pub ticks: u64,
}

impl Running<'_> {
    /// Where the kernel lists no children, every run looks asleep.
    pub fn activity(&self) -> Activity {
        let launcher = children(&self.link.keeper().to_string());
        let mut pending: Vec<_> = launcher.iter().flat_map(|pid| children(pid)).collect();
        let mut activity = Activity { is_awake: pending.is_empty() && !launcher.is_empty(), ..Activity::default() };
        while let Some(pid) = pending.pop() {
            for (at, thread) in threads(&pid).enumerate() {
                let Some(stat) = ProcStat::read(&thread) else { continue };
                activity.is_awake |= matches!(stat.state, 'R' | 'D');
                activity.is_napping |= at == 0 && read(thread.join("wchan")).contains("nanosleep");
                activity.ticks += stat.ticks;
            }
            pending.extend(children(&pid));
        }
        activity
    }
}

fn threads(pid: &str) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn children(pid: &str) -> Vec<String> {
    let lists: String = threads(pid).map(|thread| read(thread.join("children"))).collect();
    lists.split_whitespace().map(String::from).collect()
}

fn read(path: PathBuf) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}
