//! Namespaces, and a root file system that holds only the view.
//!
//! The launcher still sees the whole machine, so that it can mount each program's files. Programs
//! are confined with `chroot`, which holds because they have no capability to use it again. Paths
//! are the same inside as outside.

use std::ffi::{CString, OsString};
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind, mount_bind_recursive, mount_change,
    mount_remount, unmount,
};
use rustix::process::{getegid, geteuid};
use rustix::thread::UnshareFlags;

use super::identity::Identity;
use super::view::{DEVICES, TMP, View};
use crate::units::ByteSize;

/// Makes the caller's next child process 1 of a new namespace. Root needs no user namespace for that.
pub fn unshare_processes(identity: &mut Identity) -> Result<()> {
    let uid = geteuid().as_raw();
    let gid = getegid().as_raw();
    if uid == 0 && unshare(UnshareFlags::NEWPID).is_ok() {
        return Ok(());
    }
    unshare(UnshareFlags::NEWUSER | UnshareFlags::NEWPID).context("cannot make a user namespace")?;
    // gVisor has no such file, and needs none.
    let _ = fs::write("/proc/self/setgroups", "deny");
    fs::write("/proc/self/uid_map", format!("{uid} {uid} 1"))
        .and_then(|()| fs::write("/proc/self/gid_map", format!("{gid} {gid} 1")))
        .context("user namespaces are restricted (see the sysctl kernel.apparmor_restrict_unprivileged_userns)")?;
    identity.entered_user_namespace();
    Ok(())
}

fn unshare(flags: UnshareFlags) -> rustix::io::Result<()> {
    assert!(!flags.contains(UnshareFlags::FILES));
    // SAFETY: only unsharing the descriptor table is unsafe.
    unsafe { rustix::thread::unshare_unsafe(flags) }
}

pub struct Chroot {
    /// The programs' root, read-only.
    pub root: PathBuf,
    /// The same, for a child that must not allocate.
    pub c_root: CString,
    /// The same folder, writable, in which the launcher makes mount points.
    stage: PathBuf,
    system: View,
    host_mounts: Vec<PathBuf>,
}

/// What was added to the chroot for one command. Dropping it takes that out again.
#[derive(Default)]
pub struct AddedMounts {
    mounts: Vec<PathBuf>,
    nodes: Vec<PathBuf>,
    /// The run's own `/tmp`, as the launcher reaches it in the chroot.
    tmp: Option<PathBuf>,
}

impl Drop for AddedMounts {
    fn drop(&mut self) {
        // What is mounted beneath `/tmp` goes with it.
        let is_beneath_tmp = |point: &Path| self.tmp.as_ref().is_some_and(|tmp| point.starts_with(tmp) && point != tmp);
        for point in self.mounts.iter().rev().filter(|point| !is_beneath_tmp(point)) {
            // One program's files must never stay in the next one's view.
            unmount(point, UnmountFlags::DETACH).expect("a mount of our own can be detached");
        }
        for node in self.nodes.iter().rev() {
            let _ = fs::remove_dir(node).or_else(|_| fs::remove_file(node));
        }
    }
}

impl Chroot {
    pub fn new(scratch: &Path, system: &View) -> Result<Self> {
        unshare(UnshareFlags::NEWNS | UnshareFlags::NEWNET | UnshareFlags::NEWIPC).context("cannot make namespaces")?;
        mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC).context("cannot mount")?;
        let host_mounts = mount_points()?;
        mount("tmpfs", scratch, "tmpfs", MountFlags::NOSUID, c"mode=755").context("cannot mount a tmpfs")?;
        let root = scratch.join("root");
        let c_root = CString::new(root.clone().into_os_string().into_vec())?;
        let chroot = Self { root, c_root, stage: scratch.join("stage"), system: system.clone(), host_mounts };
        fs::create_dir(&chroot.root)?;
        fs::create_dir(&chroot.stage)?;
        mount_bind(&chroot.stage, &chroot.root)?;
        make_read_only(&chroot.root)?;

        let mut lasting = std::mem::ManuallyDrop::new(AddedMounts::default());
        chroot.show(system, &mut lasting)?;
        for device in DEVICES {
            chroot.bind(device.as_ref(), device.as_ref(), &mut lasting)?;
            make_read_only(&chroot.inside(device.as_ref()))?;
        }
        for (link, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
            symlink(format!("/proc/self/fd{target}"), chroot.stage.join("dev").join(link))?;
        }
        symlink(TMP, chroot.stage.join("dev/shm"))?;
        fs::create_dir(chroot.stage.join("proc"))?;
        let flags = MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        mount("proc", chroot.root.join("proc"), "proc", flags, None).context("cannot mount /proc")?;
        Ok(chroot)
    }

    pub fn inside(&self, path: &Path) -> PathBuf {
        rebased(path, &self.root)
    }

    /// Mounts a view read-only, and covers its hidden paths with empty ones.
    fn show(&self, view: &View, added: &mut AddedMounts) -> Result<()> {
        let shown = view.shown.iter().map(|path| (path, true));
        let mut steps: Vec<_> = shown.chain(view.hidden.iter().map(|path| (path, false))).collect();
        steps.sort();
        for (path, shown) in steps {
            let point = self.inside(path);
            if shown {
                self.bind(path, path, added)?;
                for below in self.host_mounts.iter().filter(|below| below.starts_with(path) && *below != path) {
                    make_read_only(&self.inside(below))?;
                }
            } else if point.exists() {
                self.bind(&rebased(path, &self.stage), path, added)?;
            } else {
                continue;
            }
            make_read_only(&point)?;
        }
        view.named.iter().try_for_each(|path| self.copy_links(path, added))
    }

    /// Mounts a run's `/tmp`, then its view, which may lie beneath that, and then its working folder.
    pub fn show_run(&self, view: &View, workdir: &Path, tmp: &Path, added: &mut AddedMounts) -> Result<()> {
        if !view.shows(TMP.as_ref()) {
            self.bind(tmp, TMP.as_ref(), added)?;
            added.tmp = Some(self.inside(TMP.as_ref()));
        }
        self.show(view, added)?;
        self.bind(workdir, workdir, added)
    }

    /// Mounts `source`, writable, at `path`.
    fn bind(&self, source: &Path, path: &Path, added: &mut AddedMounts) -> Result<()> {
        self.make_node(path, path.is_dir(), added)?;
        let point = self.inside(path);
        mount_bind_recursive(source, &point).with_context(|| format!("cannot mount {}", path.display()))?;
        added.mounts.push(point);
        Ok(())
    }

    fn make_node(&self, path: &Path, is_dir: bool, added: &mut AddedMounts) -> Result<()> {
        let node = rebased(path, &self.stage);
        if !node.exists() {
            self.make_node(path.parent().context("the chroot has no root")?, true, added)?;
            let make = |node: &Path| if is_dir { fs::create_dir(node) } else { fs::write(node, "") };
            make(&node)?;
            added.nodes.push(node.clone());
            if let Some(point) = self.in_own_tmp(path, added) {
                make(&point)?;
                mount_bind(&node, &point)?;
                make_read_only(&point)?;
            }
        }
        Ok(())
    }

    /// A run's own `/tmp` covers the mount points there, so one that lies right in it must be made again here.
    fn in_own_tmp(&self, path: &Path, added: &AddedMounts) -> Option<PathBuf> {
        Some(self.inside(path)).filter(|point| point.parent() == added.tmp.as_deref())
    }

    /// Repeats the links on the way to `path`, which is known to resolve.
    fn copy_links(&self, path: &Path, added: &mut AddedMounts) -> Result<()> {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            let step = real.join(part);
            let Ok(target) = fs::read_link(&step) else {
                real = step;
                continue;
            };
            let node = rebased(&step, &self.stage);
            if !self.system.shows(&step) && !node.is_symlink() {
                self.make_node(&real, true, added)?;
                symlink(&target, &node)?;
                added.nodes.push(node);
                if let Some(link) = self.in_own_tmp(&step, added) {
                    symlink(&target, link)?;
                }
            }
            self.copy_links(&real.join(target), added)?;
            real = step.canonicalize()?;
        }
        Ok(())
    }
}

/// Mounts an empty, size-limited file system at `point`, which is outside the programs' root.
pub fn mount_tmpfs(point: &Path, size: ByteSize, added: &mut AddedMounts) -> Result<()> {
    fs::create_dir_all(point)?;
    let options = CString::new(format!("size={},nr_inodes=8192,mode=700", size.0))?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    mount("tmpfs", point, "tmpfs", flags, &*options).context("cannot mount a working folder")?;
    added.mounts.push(point.into());
    Ok(())
}

fn rebased(path: &Path, base: &Path) -> PathBuf {
    base.join(path.strip_prefix("/").unwrap_or(path))
}

fn make_read_only(point: &Path) -> Result<()> {
    // What the launcher cannot reach, a program cannot either.
    let Ok(stat) = statvfs(point) else { return Ok(()) };
    let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
    // A user namespace may not lift these.
    flags.set(MountFlags::NODEV, stat.f_flag.contains(StatVfsMountFlags::NODEV));
    flags.set(MountFlags::NOEXEC, stat.f_flag.contains(StatVfsMountFlags::NOEXEC));
    mount_remount(point, flags, "").with_context(|| format!("cannot make {} read-only", point.display()))
}

fn mount_points() -> Result<Vec<PathBuf>> {
    let table = fs::read("/proc/self/mounts")?;
    Ok(table.split(|&b| b == b'\n').filter_map(|line| line.split(|&b| b == b' ').nth(1)).map(unescape).collect())
}

/// The kernel writes spaces and backslashes in octal, like `\040`.
fn unescape(field: &[u8]) -> PathBuf {
    let mut pieces = field.split(|&b| b == b'\\');
    let mut path = pieces.next().unwrap_or_default().to_vec();
    for (code, rest) in pieces.filter_map(|piece| piece.split_at_checked(3)) {
        path.push(code.iter().fold(0, |byte, digit| byte << 3 | digit & 7));
        path.extend(rest);
    }
    OsString::from_vec(path).into()
}
