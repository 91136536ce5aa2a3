//! How much memory runs may take.

use std::fs;
use std::path::Path;

use super::procfs::table_value;
use crate::units::ByteSize;

/// What the machine has free, or what a container's quota leaves, whichever is less.
pub fn available_memory() -> ByteSize {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let machine = table_value(&read("/proc/meminfo"), "MemAvailable:").map_or(u64::MAX / 2, |kib| kib << 10);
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
                least = least.min(limit.saturating_sub(table_value(&read("memory.stat"), used_field).unwrap_or(0)));
            }
        }
    }
    least
}

#[cfg(test)]
mod tests {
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
}
