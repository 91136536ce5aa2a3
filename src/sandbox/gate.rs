//! Admits runs while their memory limits fit in what is free, first come first served.

use std::fs;
use std::path::Path;
use std::sync::{Condvar, Mutex};

use crate::units::ByteSize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Company {
    Shared,
    /// With no other run of this process beside it.
    Alone,
}

pub struct Gate {
    budget: u64,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    taken: u64,
    tickets: u64,
    serving: u64,
}

pub struct Permit<'a> {
    gate: &'a Gate,
    share: u64,
}

impl Gate {
    pub fn new() -> Self {
        Self { budget: available_memory().0.max(1), queue: Mutex::default(), changed: Condvar::new() }
    }

    pub fn enter(&self, memory: ByteSize, company: Company) -> Permit<'_> {
        let share = if company == Company::Alone { self.budget } else { memory.0.min(self.budget) };
        let mut queue = self.queue.lock().unwrap();
        let ticket = queue.tickets;
        queue.tickets += 1;
        let blocked = |queue: &mut Queue| queue.serving != ticket || queue.taken + share > self.budget;
        let mut queue = self.changed.wait_while(queue, blocked).unwrap();
        queue.serving += 1;
        queue.taken += share;
        self.wake(&queue);
        Permit { gate: self, share }
    }

    fn wake(&self, queue: &Queue) {
        if queue.serving != queue.tickets {
            self.changed.notify_all();
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut queue = self.gate.queue.lock().unwrap();
        queue.taken -= self.share;
        self.gate.wake(&queue);
    }
}

/// What the machine has free, or what a container's quota leaves, whichever is less.
pub fn available_memory() -> ByteSize {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let machine = field(&read("/proc/meminfo"), "MemAvailable:").map_or(u64::MAX / 2, |kib| kib << 10);
    ByteSize(machine.min(quota_left("/sys/fs/cgroup".as_ref(), &read("/proc/self/cgroup"))))
}

/// The least room under any cgroup above this process. File cache counts as room.
fn quota_left(root: &Path, membership: &str) -> u64 {
    let mut least = u64::MAX;
    for line in membership.lines() {
        let (root, limit_file, used_field, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (root.into(), "memory.max", "anon", group),
            [_, "memory", group] => (root.join("memory"), "memory.limit_in_bytes", "total_rss", group),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let read = |file| fs::read_to_string(root.join(group).join(file)).unwrap_or_default();
            if let Ok(limit) = read(limit_file).trim().parse::<u64>() {
                least = least.min(limit.saturating_sub(field(&read("memory.stat"), used_field).unwrap_or(0)));
            }
        }
    }
    least
}

/// The number after `name` in one of the kernel's tables.
pub fn field(table: &str, name: &str) -> Option<u64> {
    table.split_whitespace().skip_while(|word| *word != name).nth(1)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    use std::thread;

    use super::*;

    #[test]
    fn a_parents_quota_binds() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("pod/job")).unwrap();
        for (file, text) in
            [("pod/memory.max", "1000"), ("pod/memory.stat", "anon 300\nfile 600"), ("pod/job/memory.max", "max")]
        {
            fs::write(root.path().join(file), text).unwrap();
        }
        assert_eq!(quota_left(root.path(), "0::/pod/job\n"), 700);
    }

    #[test]
    fn runs_never_take_more_than_the_budget() {
        let gate = Gate { budget: 100, queue: Mutex::default(), changed: Condvar::new() };
        let taken = AtomicU64::new(0);
        thread::scope(|scope| {
            for (memory, company, share) in [(40, Company::Shared, 40), (1, Company::Alone, 100)].repeat(3) {
                let (gate, taken) = (&gate, &taken);
                scope.spawn(move || {
                    for _ in 0..200 {
                        let _permit = gate.enter(ByteSize(memory), company);
                        assert!(taken.fetch_add(share, SeqCst) + share <= 100);
                        thread::yield_now();
                        taken.fetch_sub(share, SeqCst);
                    }
                });
            }
        });
    }
}
