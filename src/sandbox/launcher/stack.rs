//! The stack of a child that shares the launcher's memory.

use std::ffi::c_void;
use std::{io, ptr};

const SIZE: usize = 64 << 10;

/// It lies above a page that cannot be touched, so an overflow kills the child and spares the launcher's memory.
pub struct ChildStack {
    start: *mut c_void,
    length: usize,
}

impl ChildStack {
    pub fn new() -> io::Result<Self> {
        let guard = rustix::param::page_size();
        let (length, access) = (guard + SIZE, libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: a new anonymous mapping overlaps nothing.
        let start =
            unsafe { libc::mmap(ptr::null_mut(), length, access, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let stack = Self { start, length };
        // SAFETY: this is the first page of that mapping, which nothing uses yet.
        super::check(unsafe { libc::mprotect(start, guard, libc::PROT_NONE) }.into())?;
        Ok(stack)
    }

    /// Stacks grow down.
    pub fn top(&self) -> *mut c_void {
        self.start.wrapping_byte_add(self.length)
    }
}

impl Drop for ChildStack {
    fn drop(&mut self) {
        // SAFETY: the mapping is this value's own, and the launcher is suspended while a child uses it.
        unsafe { libc::munmap(self.start, self.length) };
    }
}
