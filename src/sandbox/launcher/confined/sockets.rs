//! Unix sockets among a run's own files, which Python's `multiprocessing` needs.
//!
//! The broker binds or connects a new socket, and puts that in place of the caller's.

use std::os::fd::{AsFd, OwnedFd};
use std::{fs, thread};

use rustix::fs::{Mode, OFlags, ResolveFlags, fcntl_setfl, open, openat2};
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::caller::{Caller, Response, RunPaths, errno, handle_path};
use super::landlock;
use super::view::as_path;

/// Only without a chroot, where the name of an abstract socket would be the whole machine's.
pub fn bind(caller: &Caller, paths: &RunPaths) -> Result<Response, Errno> {
    let current = fs::read_link(caller.entry(paths, "cwd")).map_err(errno)?;
    let address = SocketAddrUnix::new(current.join(as_path(&read_address(caller)?)))?;
    let socket = new_socket()?;
    let bind = || {
        landlock::confine_sockets(&paths.workdir).map_err(errno)?;
        net::bind(&socket, &address)
    };
    // In a thread of its own, since Landlock cannot be lifted.
    thread::scope(|scope| thread::Builder::new().spawn_scoped(scope, bind).map_err(errno)?.join().unwrap())?;
    replace(caller, paths, socket)
}

pub fn connect(caller: &Caller, paths: &RunPaths) -> Result<Response, Errno> {
    let path = read_address(caller)?;
    let (start, resolve) =
        if path.starts_with(b"/") { ("root", ResolveFlags::IN_ROOT) } else { ("cwd", ResolveFlags::BENEATH) };
    let how = OFlags::PATH | OFlags::CLOEXEC;
    let start = open(caller.entry(paths, start), how, Mode::empty())?;
    let file = openat2(start, path, how, Mode::empty(), resolve)?;
    if !paths.holds(&file)? {
        return Err(Errno::PERM);
    }
    let socket = new_socket()?;
    net::connect(&socket, &SocketAddrUnix::new(handle_path(&file))?)?;
    replace(caller, paths, socket)
}

/// The path in the call's address. Any other kind of address is refused.
fn read_address(caller: &Caller) -> Result<Vec<u8>, Errno> {
    let [_, address, size, ..] = caller.arguments;
    let mut bytes = vec![0; (size as u32 as usize).min(size_of::<libc::sockaddr_un>())];
    caller.read(address, &mut bytes)?;
    let name = bytes.strip_prefix(&(libc::AF_UNIX as u16).to_ne_bytes()).ok_or(Errno::PERM)?;
    let path = name.split(|&byte| byte == 0).next().filter(|path| !path.is_empty());
    path.map(Vec::from).ok_or(Errno::PERM)
}

/// Non-blocking, because the broker must never wait for a program.
fn new_socket() -> Result<OwnedFd, Errno> {
    net::socket_with(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC | SocketFlags::NONBLOCK, None)
}

fn replace(caller: &Caller, paths: &RunPaths, socket: OwnedFd) -> Result<Response, Errno> {
    let number = caller.arguments[0] as i32;
    let info = fs::read_to_string(caller.entry(paths, &format!("fdinfo/{number}"))).map_err(|_| Errno::BADF)?;
    let octal = info.lines().find_map(|line| line.strip_prefix("flags:")).ok_or(Errno::BADF)?;
    let flags = OFlags::from_bits_retain(u32::from_str_radix(octal.trim(), 8).map_err(|_| Errno::BADF)?);
    fcntl_setfl(&socket, flags & OFlags::NONBLOCK)?;
    caller.give(socket.as_fd(), Some(number), flags).map(|_| Response::DONE)
}
