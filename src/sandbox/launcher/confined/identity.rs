//! The user that programs run as, which decides how their threads and processes are counted.

use std::{fs, io};

use anyhow::Result;
use rustix::process::{DumpableBehavior, Gid, Uid, geteuid, set_dumpable_behavior};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

/// Root's programs may ignore file modes, or they could not reach a toolchain in root's home.
/// The view still decides which files they can open.
const KEPT: CapabilitySet = CapabilitySet::DAC_OVERRIDE;

pub struct Identity {
    /// The launcher's capabilities.
    held: CapabilitySet,
    /// Whether `RLIMIT_NPROC` counts all of the user's tasks, and not only this launcher's.
    pub shares_task_limit: bool,
}

impl Identity {
    pub fn current() -> Result<Self> {
        Ok(Self { held: thread::capabilities(None)?.effective, shares_task_limit: true })
    }

    pub fn entered_user_namespace(&mut self) {
        let system = rustix::system::uname();
        let release = system.release().to_string_lossy();
        let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
        self.shares_task_limit = version[..] < [5, 14][..];
        self.held = CapabilitySet::empty();
    }

    /// The process limit does not bind root, so root's programs run as a user of their own.
    pub fn drop_privileges(&mut self) -> Result<()> {
        let kept = self.held & KEPT;
        let needed =
            CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::SETPCAP | CapabilitySet::KILL | KEPT;
        let has_all_ids = || fs::read_to_string("/proc/self/uid_map").is_ok_and(|map| map.contains("4294967295"));
        if geteuid().is_root() && self.held.contains(needed) && has_all_ids() {
            let id = 0x6000_0000 | random()? as u32 >> 4;
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
            thread::set_thread_groups(&[])?;
            thread::set_thread_res_gid(Gid::from_raw(id), Gid::from_raw(id), Gid::from_raw(id))?;
            thread::set_thread_res_uid(Uid::from_raw(id), Uid::from_raw(id), Uid::from_raw(id))?;
            let sets = CapabilitySets { effective: self.held, permitted: self.held, inheritable: kept };
            thread::set_capabilities(None, sets)?;
            thread::configure_capability_in_ambient_set(kept, true)?;
            self.shares_task_limit = false;
        }
        set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        Ok(thread::set_no_new_privs(true)?)
    }

    /// For the child, before it starts the program.
    pub fn drop_capabilities(&self) -> rustix::io::Result<()> {
        let kept = self.held & KEPT;
        let inheritable = if geteuid().is_root() { CapabilitySet::empty() } else { kept };
        thread::set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable })
    }
}

pub fn random() -> io::Result<u64> {
    let mut bytes = [0; 8];
    rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
    Ok(u64::from_ne_bytes(bytes))
}
