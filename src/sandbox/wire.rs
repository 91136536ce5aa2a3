//! Messages between `judge` and a launcher: JSON packets, with descriptors attached.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::io::retry_on_intr;
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, SocketFlags, SocketType, recvmsg, sendmsg, socketpair,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Command, Protection};

/// The first message.
#[derive(Serialize, Deserialize)]
pub struct LauncherConfig {
    pub protection: Protection,
    pub scratch: PathBuf,
    pub private: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with the three standard streams.
    Run(Command),
    /// The last command, on new streams.
    Again,
    Stop,
    Quit,
}

/// A failure is the machine's or `judge`'s, and cannot pass for a program's exit code.
pub type Reply<T> = Result<T, String>;

/// In a launcher, its end of the socket.
pub fn to_judge() -> BorrowedFd<'static> {
    rustix::stdio::stdin()
}

pub fn pair() -> io::Result<(OwnedFd, OwnedFd)> {
    Ok(socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?)
}

pub fn send(socket: BorrowedFd, message: &impl Serialize, fds: &[BorrowedFd]) -> io::Result<()> {
    let bytes = serde_json::to_vec(message)?;
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    retry_on_intr(|| sendmsg(socket, &[IoSlice::new(&bytes)], &mut control, SendFlags::NOSIGNAL))?;
    Ok(())
}

/// `None` once the other side has gone.
pub fn receive<T: DeserializeOwned>(socket: BorrowedFd, buffer: &mut [u8]) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let size =
        retry_on_intr(|| recvmsg(socket, &mut [IoSliceMut::new(buffer)], &mut control, RecvFlags::CMSG_CLOEXEC))?.bytes;
    let fds = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(fds)) => fds.collect(),
        _ => Vec::new(),
    };
    Ok(if size == 0 { None } else { Some((serde_json::from_slice(&buffer[..size])?, fds)) })
}
