//! The one reader of `/proc/PID/stat`, and of a thread's file of that name.

use std::fs;
use std::path::Path;

#[derive(Debug, PartialEq)]
pub struct ProcStat {
    /// `R` if it has a core or waits for one, `D` if it waits for a disk, and so on.
    pub state: char,
    /// CPU time in clock ticks.
    pub ticks: u64,
    /// The same for the children that it has waited for.
    pub children_ticks: u64,
    pub threads: u64,
    pub resident_pages: u64,
}

impl ProcStat {
    /// From the folder of a process or a thread. `None` once that has gone.
    pub fn read(folder: &Path) -> Option<Self> {
        Self::parse(&String::from_utf8_lossy(&fs::read(folder.join("stat")).ok()?))
    }

    fn parse(line: &str) -> Option<Self> {
        // The name is the second field, and the program chooses it.
        let (_, after_name) = line.rsplit_once(") ")?;
        let fields: Vec<_> = after_name.split(' ').collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| Some(fields.get(number - 3)?.parse::<u64>().unwrap_or(0));
        Some(Self {
            state: after_name.chars().next()?,
            ticks: field(14)? + field(15)?,
            children_ticks: field(16)? + field(17)?,
            threads: field(20)?,
            resident_pages: field(24)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pass_for_fields() {
        let line = "7 (a) R 1 2) S 1 7 7 0 -1 0 0 0 0 0 10 20 3 4 20 0 5 0 99 4096 600 0\n";
        let expected = ProcStat { state: 'S', ticks: 30, children_ticks: 7, threads: 5, resident_pages: 600 };
        assert_eq!(ProcStat::parse(line), Some(expected));
        assert_eq!(ProcStat::parse("7 (a) S 1"), None);
    }
}
