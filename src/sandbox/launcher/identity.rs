//! Whose programs these are, which decides how their threads and processes are counted.

use std::fs;

use anyhow::Result;
use rustix::process::{DumpableBehavior, Gid, Uid, geteuid, set_dumpable_behavior};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::sandbox::MAX_TASKS;

pub struct Identity {
    /// What a program keeps, if it is confined.
    capabilities: Option<CapabilitySet>,
    held: CapabilitySet,
    /// Whether `RLIMIT_NPROC` counts this launcher's tasks alone, and not all of the user's.
    counted_apart: bool,
}

impl Identity {
    pub fn current() -> Result<Self> {
        Ok(Self { capabilities: None, held: thread::capabilities(None)?.effective, counted_apart: false })
    }

    pub fn entered_user_namespace(&mut self) {
        let system = rustix::system::uname();
        let release = system.release().to_string_lossy();
        let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
        self.counted_apart = version[..] >= [5, 14][..];
        self.held = CapabilitySet::empty();
    }

    /// The process limit does not bind root, so root's programs run as a user of their own.
    ///
    /// They keep root's way past file modes, or they could not reach a toolchain in root's home.
    /// The view still decides which files they can open.
    pub fn set_apart(&mut self) -> Result<()> {
        let kept = self.held & CapabilitySet::DAC_OVERRIDE;
        self.capabilities = Some(kept);
        let needed = CapabilitySet::SETUID
            | CapabilitySet::SETGID
            | CapabilitySet::SETPCAP
            | CapabilitySet::KILL
            | CapabilitySet::DAC_OVERRIDE;
        let has_all_ids = || fs::read_to_string("/proc/self/uid_map").is_ok_and(|map| map.contains("4294967295"));
        if geteuid().is_root() && self.held.contains(needed) && has_all_ids() {
            let id = 0x6000_0000 | super::seccomp::random()? as u32 >> 4;
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
            thread::set_thread_groups(&[])?;
            thread::set_thread_res_gid(Gid::from_raw(id), Gid::from_raw(id), Gid::from_raw(id))?;
            thread::set_thread_res_uid(Uid::from_raw(id), Uid::from_raw(id), Uid::from_raw(id))?;
            let sets = CapabilitySets { effective: self.held, permitted: self.held, inheritable: kept };
            thread::set_capabilities(None, sets)?;
            thread::configure_capability_in_ambient_set(kept, true)?;
            self.counted_apart = true;
        }
        set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        Ok(thread::set_no_new_privs(true)?)
    }

    /// For the child, before it starts the program.
    pub fn drop_capabilities(&self) -> rustix::io::Result<()> {
        let Some(kept) = self.capabilities else { return Ok(()) };
        let inheritable = if geteuid().is_root() { CapabilitySet::empty() } else { kept };
        thread::set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable })
    }

    /// Every task on the machine, if the user's other tasks count against a program's limit.
    pub fn other_tasks(&self) -> Option<u64> {
        (!self.counted_apart).then(|| rustix::system::sysinfo().procs.into())
    }

    /// `RLIMIT_NPROC`. A shared count makes it only a backstop: the watch then keeps the cap.
    pub fn task_limit(&self) -> u64 {
        self.other_tasks().map_or(MAX_TASKS, |others| others + 2 * MAX_TASKS)
    }
}
