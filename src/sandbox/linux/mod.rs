//! All that the shared parts of the sandbox and the plain executor need beyond POSIX.
//!
//! A port to another system replaces this folder, and leaves out `launcher/confined`.

mod children;
mod memory;
mod procfs;
mod spawn;

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Seek};

use anyhow::Result;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

pub use children::{ChildMonitor, Reaped, wait};
pub use memory::available_memory;
pub use procfs::{Activity, Awaited, INPUT_NAME, ProcDir, ProcessUsage};
pub use spawn::ChildStack;

use crate::data::Data;

/// The running binary, even if its file has been replaced since.
pub const OWN_BINARY: &str = "/proc/self/exe";

/// A copy of the input that the program can read and seek but not change.
pub fn input_file(input: &Data) -> Result<File> {
    let mut file = File::from(memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    input.copy_to(&mut file)?;
    fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
    file.rewind()?;
    Ok(file)
}

pub fn open_descriptors() -> io::Result<Vec<i32>> {
    Ok(procfs::numbered_entries("/proc/self/fd".as_ref())?.collect())
}

/// Names this process, and has the kernel kill its programs first when memory runs out.
pub fn mark_as_launcher(name: &str) -> Result<()> {
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    Ok(rustix::thread::set_name(&CString::new(name)?)?)
}

pub fn die_with_parent() -> rustix::io::Result<()> {
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))
}
