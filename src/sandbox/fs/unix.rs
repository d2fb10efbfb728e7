//! The system calls behind `Folder` on Linux and macOS.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};

use rustix::fs::{self, Access, AtFlags, FileType, Gid, Mode, OFlags, RenameFlags, Stat, Uid, XattrFlags};
use rustix::io::Errno;
use walkdir::cursor::Dir;

use crate::sandbox::{Entry, Kind, LockMode, Meta, Open, Owner, Stamp};

/// The name of a directory relative to its own handle.
pub const ITSELF: &str = ".";

const NO_FOLLOW: OFlags = OFlags::NOFOLLOW.union(OFlags::CLOEXEC);
const LIST: OFlags = NO_FOLLOW.union(OFlags::DIRECTORY);
/// With O_PATH, traversing a directory needs no read permission.
#[cfg(target_os = "linux")]
const PASS: OFlags = LIST.union(OFlags::PATH);
#[cfg(not(target_os = "linux"))]
const PASS: OFlags = LIST;

/// Opens a real path, and fails if any component has become a symlink.
pub(in crate::sandbox) fn open_root(path: &Path) -> io::Result<Dir> {
    #[cfg(target_os = "linux")]
    match fs::openat2(fs::CWD, path, PASS, Mode::empty(), fs::ResolveFlags::NO_SYMLINKS) {
        // Kernels before 5.6 and some seccomp filters lack openat2.
        Err(Errno::NOSYS | Errno::PERM) => {}
        opened => return Ok(opened?.into()),
    }
    // Opening each parent needs read permission on macOS, which its privacy settings may withhold.
    #[cfg(target_os = "macos")]
    if path.is_absolute() {
        let flags = OFlags::DIRECTORY | OFlags::CLOEXEC | OFlags::from_bits_retain(libc::O_NOFOLLOW_ANY as u32);
        return Ok(fs::open(path, flags, Mode::empty())?.into());
    }
    let mut names = path.components().filter(|part| *part != Component::RootDir);
    let top = Dir::from(fs::open("/", PASS, Mode::empty())?);
    names.try_fold(top, |dir, name| enter_dir(&dir, name.as_os_str()))
}

pub(in crate::sandbox) fn enter_dir(dir: &Dir, name: &OsStr) -> io::Result<Dir> {
    Ok(fs::openat(dir, name, PASS, Mode::empty())?.into())
}

pub(in crate::sandbox) fn open_dir(dir: &Dir, name: &OsStr) -> io::Result<Dir> {
    Ok(OwnedFd::from(open_dir_file(dir, name)?).into())
}

pub(in crate::sandbox) fn open_dir_file(dir: &Dir, name: &OsStr) -> io::Result<File> {
    Ok(fs::openat(dir, name, LIST, Mode::empty())?.into())
}

pub(in crate::sandbox) fn open_file(dir: &Dir, name: &OsStr, how: Open) -> io::Result<File> {
    let create = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL;
    let (flags, mode) = match how {
        Open::Read => (OFlags::RDONLY, 0),
        Open::Append => (OFlags::WRONLY | OFlags::APPEND, 0),
        Open::Write => (OFlags::RDWR, 0),
        Open::Create => (create, 0o666),
        Open::CreatePrivate => (create, 0o600),
    };
    // Without NONBLOCK, opening a pipe would wait for its other end.
    Ok(fs::openat(dir, name, flags | NO_FOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY, Mode::from_raw_mode(mode))?.into())
}

pub(in crate::sandbox) fn meta_at(dir: &Dir, name: &OsStr) -> io::Result<Meta> {
    Ok(meta(&fs::statat(dir, name, AtFlags::SYMLINK_NOFOLLOW)?))
}

pub fn meta_of(file: &File) -> io::Result<Meta> {
    Ok(meta(&fs::fstat(file)?))
}

#[allow(clippy::unnecessary_cast, reason = "the fields' widths differ between systems")]
fn meta(stat: &Stat) -> Meta {
    Meta {
        kind: match FileType::from_raw_mode(stat.st_mode) {
            FileType::RegularFile => Kind::File,
            FileType::Directory => Kind::Directory,
            FileType::Symlink => Kind::Link,
            _ => Kind::Special,
        },
        stamp: Stamp {
            identity: (stat.st_dev as u64, stat.st_ino as u64),
            size: stat.st_size as u64,
            modified: stat.st_mtime as i128 * 1_000_000_000 + stat.st_mtime_nsec as i128,
            changed: stat.st_ctime as i128 * 1_000_000_000 + stat.st_ctime_nsec as i128,
        },
        mode: stat.st_mode as u32,
        owner: (stat.st_uid, stat.st_gid),
        #[cfg(target_os = "macos")]
        is_offline: stat.st_flags & super::macos::SF_DATALESS != 0,
        #[cfg(not(target_os = "macos"))]
        is_offline: false,
        links: stat.st_nlink as u64,
        allocated: (stat.st_blocks as u64).saturating_mul(512),
    }
}

pub(in crate::sandbox) fn rights(dir: &Dir, name: &OsStr, meta: &Meta) -> [bool; 3] {
    let has = |right| fs::accessat(dir, name, right, AtFlags::empty()).is_ok();
    // Most files are both readable and writable, which takes one system call.
    let has_both = has(Access::READ_OK | Access::WRITE_OK);
    let may_run = (meta.kind != Kind::File || meta.mode & 0o111 != 0) && has(Access::EXEC_OK);
    [has_both || has(Access::READ_OK), has_both || has(Access::WRITE_OK), may_run]
}

/// Whether this process may change its mode.
pub fn is_ours(meta: &Meta) -> bool {
    meta.owner.0 == rustix::process::geteuid().as_raw()
}

pub(in crate::sandbox) fn read_link(dir: &Dir, name: &OsStr) -> io::Result<PathBuf> {
    Ok(OsString::from_vec(fs::readlinkat(dir, name, Vec::new())?.into_bytes()).into())
}

pub(in crate::sandbox) fn make_dir(dir: &Dir, name: &OsStr, private: bool) -> io::Result<()> {
    Ok(fs::mkdirat(dir, name, Mode::from_raw_mode(if private { 0o700 } else { 0o777 }))?)
}

pub(in crate::sandbox) fn make_link(dir: &Dir, name: &OsStr, target: &Path, like: Option<&Entry>) -> io::Result<()> {
    fs::symlinkat(target, dir, name)?;
    if let Some(like) = like {
        let (second, nanosecond) = (like.meta.stamp.modified / 1_000_000_000, like.meta.stamp.modified % 1_000_000_000);
        let time = fs::Timespec { tv_sec: second as _, tv_nsec: nanosecond as _ };
        let times = fs::Timestamps { last_access: time, last_modification: time };
        // Some file systems keep no timestamps for symlinks, which is not worth failing for.
        _ = fs::utimensat(dir, name, &times, AtFlags::SYMLINK_NOFOLLOW);
    }
    Ok(())
}

#[cfg(target_os = "linux")]
pub(in crate::sandbox) fn make_special(dir: &Dir, name: &OsStr, meta: &Meta) -> io::Result<()> {
    match FileType::from_raw_mode(meta.mode) {
        kind @ (FileType::Fifo | FileType::Socket) => {
            Ok(fs::mknodat(dir, name, kind, Mode::from_raw_mode(meta.mode), 0)?)
        }
        _ => Err(io::Error::new(io::ErrorKind::Unsupported, "a device cannot be copied")),
    }
}

#[cfg(not(target_os = "linux"))]
pub(in crate::sandbox) fn make_special(_: &Dir, _: &OsStr, _: &Meta) -> io::Result<()> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "a pipe, socket or device cannot be copied"))
}

pub(in crate::sandbox) fn hard_link(dir: &Dir, name: &OsStr, to: &Dir, new_name: &OsStr) -> io::Result<()> {
    Ok(fs::linkat(dir, name, to, new_name, AtFlags::empty())?)
}

pub const CAN_EXCHANGE: bool = true;

pub(in crate::sandbox) fn exchange(dir: &Dir, name: &OsStr, other: &Dir, other_name: &OsStr) -> io::Result<()> {
    match fs::renameat_with(dir, name, other, other_name, RenameFlags::EXCHANGE) {
        // NFS, FAT and most FUSE file systems lack the flag.
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => Err(io::ErrorKind::Unsupported.into()),
        exchanged => Ok(exchanged?),
    }
}

pub(in crate::sandbox) fn is_replaceable(file: &Entry) -> bool {
    let dir = file.parent.dir();
    fs::accessat(dir, ITSELF, Access::WRITE_OK, AtFlags::empty()).is_ok()
}

#[cfg(target_os = "linux")]
pub(in crate::sandbox) fn is_mounted_file(dir: &Dir, name: &OsStr) -> bool {
    let found = fs::statx(dir, name, AtFlags::SYMLINK_NOFOLLOW, fs::StatxFlags::empty());
    found.is_ok_and(|found| found.stx_attributes.contains(fs::StatxAttributes::MOUNT_ROOT))
}

#[cfg(not(target_os = "linux"))]
pub(in crate::sandbox) fn is_mounted_file(_: &Dir, _: &OsStr) -> bool {
    false
}

/// The bytes that a file takes on disk.
pub fn allocated(meta: &std::fs::Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::blocks(meta).saturating_mul(512)
}

pub fn is_sparse(file: &File) -> bool {
    file.metadata().is_ok_and(|meta| allocated(&meta) < meta.len())
}

/// The first run of data at or after an offset, or None if only a hole follows.
pub fn next_data(file: &File, from: u64) -> io::Result<Option<std::ops::Range<u64>>> {
    match fs::seek(file, fs::SeekFrom::Data(from)) {
        Ok(start) => Ok(Some(start..fs::seek(file, fs::SeekFrom::Hole(start))?.max(start + 1))),
        Err(Errno::NXIO) => Ok(None),
        // A file system that does not report holes has none to keep.
        Err(_) => Ok(Some(from..u64::MAX)),
    }
}

/// Tells which files other programs have open for writing.
#[derive(Default)]
pub struct Writers {
    /// Their device and inode numbers, found once by looking through every process.
    #[cfg(target_os = "macos")]
    open: std::cell::OnceCell<super::macos::Offsets>,
}

impl Writers {
    /// False where the system cannot say, as on a network mount.
    #[cfg(target_os = "linux")]
    pub fn has_open(&self, file: &Entry) -> bool {
        // NFS and SMB refuse a lease in the same way for reasons of their own.
        const NETWORK: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];
        let is_local = |file: &File| fs::fstatfs(file).is_ok_and(|system| !NETWORK.contains(&(system.f_type as u32)));
        let is_refused =
            |file: &File| try_read_lease(file).is_err_and(|cause| cause.kind() == io::ErrorKind::WouldBlock);
        file.meta.kind == Kind::File
            && file.open(Open::Read).is_ok_and(|(file, _)| is_refused(&file) && is_local(&file))
    }

    #[cfg(target_os = "macos")]
    pub fn has_open(&self, file: &Entry) -> bool {
        self.open.get_or_init(super::macos::open_for_writing).contains_key(&file.meta.stamp.identity)
    }

    /// The furthest offset at which a program will write next, of those that do not append, as after a shell's `>`.
    #[cfg(target_os = "linux")]
    #[expect(clippy::disallowed_methods, reason = "these are the kernel's files")]
    pub fn offset_in(&self, file: &Entry) -> Option<u64> {
        let entries = |path: PathBuf| std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        let offset = |descriptor: PathBuf| {
            // Comparing names first spares a `stat` of every open file, some of which may lie on a hung mount.
            std::fs::read_link(&descriptor).ok().filter(|target| target.file_name() == Some(&file.name))?;
            fs::stat(&descriptor).ok().filter(|stat| meta(stat).stamp.identity == file.meta.stamp.identity)?;
            let info = descriptor.parent()?.with_file_name("fdinfo").join(descriptor.file_name()?);
            let info = std::fs::read_to_string(info).ok()?;
            let field = |name, radix| {
                u64::from_str_radix(info.lines().find_map(|line| line.strip_prefix(name))?.trim(), radix).ok()
            };
            let flags = OFlags::from_bits_retain(field("flags:", 8)? as u32);
            field("pos:", 10)
                .filter(|_| flags.intersects(OFlags::WRONLY | OFlags::RDWR) && !flags.contains(OFlags::APPEND))
        };
        if !self.has_open(file) {
            return None;
        }
        entries("/proc".into()).flat_map(|process| entries(process.join("fd"))).filter_map(offset).max()
    }

    #[cfg(target_os = "macos")]
    pub fn offset_in(&self, file: &Entry) -> Option<u64> {
        *self.open.get_or_init(super::macos::open_for_writing).get(&file.meta.stamp.identity)?
    }
}

/// Takes a read lease and gives it back. Linux grants one only while nobody has the file open for writing.
#[cfg(target_os = "linux")]
fn try_read_lease(file: &File) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;
    // A broken lease sends SIGIO, which would end the process. SIGURG is ignored.
    let commands = [(F_SETSIG, libc::SIGURG), (libc::F_SETLEASE, libc::F_RDLCK), (libc::F_SETLEASE, libc::F_UNLCK)];
    for (command, value) in commands {
        // SAFETY: these commands take one integer and touch no memory, and `file` keeps the descriptor open.
        if unsafe { libc::fcntl(file.as_raw_fd(), command, value) } != 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

pub(in crate::sandbox) fn rename(dir: &Dir, name: &OsStr, to: &Dir, new_name: &OsStr, replace: bool) -> io::Result<()> {
    if !replace {
        match fs::renameat_with(dir, name, to, new_name, RenameFlags::NOREPLACE) {
            // NFS and some FUSE file systems lack RENAME_NOREPLACE, so fall back to checking first.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) if meta_at(to, new_name).is_err() => {}
            renamed => return Ok(renamed?),
        }
    }
    Ok(fs::renameat(dir, name, to, new_name)?)
}

pub(in crate::sandbox) fn remove(dir: &Dir, name: &OsStr, kind: Kind) -> io::Result<()> {
    Ok(fs::unlinkat(dir, name, if kind == Kind::Directory { AtFlags::REMOVEDIR } else { AtFlags::empty() })?)
}

pub(in crate::sandbox) fn share_mount(left: &Dir, right: &Dir) -> bool {
    let device = |dir: &Dir| fs::fstat(dir).map(|stat| stat.st_dev).ok();
    // Bind mounts share a device id, so probe with a rename of `.`: it always fails, but with EXDEV only across mounts.
    device(left) == device(right) && fs::renameat(left, ITSELF, right, ITSELF) != Err(Errno::XDEV)
}

/// Copies the owner, xattrs and mode, in that order, since chown clears setuid bits and an ACL changes the mode.
pub fn copy_attributes(from: &File, meta: &Meta, to: &File, owner: Owner) -> io::Result<()> {
    let mut mode = meta.permissions();
    if meta_of(to)?.owner != meta.owner {
        let (user, group) = (Uid::from_raw(meta.owner.0), Gid::from_raw(meta.owner.1));
        match (owner != Owner::Ours).then(|| fs::fchown(to, Some(user), Some(group))) {
            Some(Ok(())) => {}
            Some(Err(cause)) if owner == Owner::Required => {
                return Err(io::Error::new(cause.kind(), "its owner and group could not be kept"));
            }
            // Drop setuid and setgid, or the program would run as a different owner.
            _ if meta.kind == Kind::File => mode &= !0o6000,
            _ => {}
        }
    }
    copy_extended_attributes(from, to, owner == Owner::Required)?;
    #[cfg(target_os = "macos")]
    if owner != Owner::Ours {
        super::macos::copy_birth_and_flags(from, to);
    }
    match set_mode(to, mode) {
        // FAT and many network shares have one mode for all their files.
        Err(cause) if owner == Owner::Required && meta_of(to)?.permissions() != mode => Err(cause),
        _ => Ok(()),
    }
}

fn copy_extended_attributes(from: &File, to: &File, required: bool) -> io::Result<()> {
    let wanted = match sized(fs::flistxattr_query(from), |buffer| fs::flistxattr(from, buffer)) {
        Err(cause) if required && !matches!(cause, Errno::NOTSUP | Errno::NOSYS) => return Err(cause.into()),
        names => names.unwrap_or_default(),
    };
    for name in wanted.split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        let copied = sized(fs::fgetxattr_query(from, name), |buffer| fs::fgetxattr(from, name, buffer))
            .and_then(|value| fs::fsetxattr(to, name, &value, XattrFlags::empty()));
        // The system manages these xattrs, and may refuse to let us set them.
        let is_the_systems = name.starts_with(b"security.") || name.starts_with(b"com.apple.");
        if required
            && !is_the_systems
            && let Err(cause) = copied
        {
            let name = OsStr::from_bytes(name).display();
            return Err(io::Error::new(cause.kind(), format!("its attribute {name} could not be kept")));
        }
    }
    // A new file inherits its directory's default ACL, which the old one may not have had.
    const ACL: &[u8] = b"system.posix_acl_access";
    if required && !wanted.split(|&byte| byte == 0).any(|name| name == ACL) {
        _ = fs::fremovexattr(to, ACL);
    }
    #[cfg(target_os = "macos")]
    {
        use std::os::fd::AsRawFd;
        // SAFETY: both descriptors stay open for the call, and copyfile takes a null state.
        let status =
            unsafe { libc::fcopyfile(from.as_raw_fd(), to.as_raw_fd(), std::ptr::null_mut(), libc::COPYFILE_ACL) };
        let cause = io::Error::last_os_error();
        if status != 0 && required && cause.raw_os_error() != Some(libc::ENOTSUP) {
            return Err(cause);
        }
    }
    Ok(())
}

/// What `call` puts into a buffer of the size that was asked for beforehand.
fn sized(size: Result<usize, Errno>, call: impl Fn(&mut [u8]) -> Result<usize, Errno>) -> Result<Vec<u8>, Errno> {
    let mut buffer = vec![0; size?];
    let filled = if buffer.is_empty() { 0 } else { call(&mut buffer)? };
    buffer.truncate(filled);
    Ok(buffer)
}

pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    Ok(fs::fchmod(file, Mode::from_raw_mode(mode as _))?)
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

/// Whether `flush_many` on one file covers all the others on its device.
pub(in crate::sandbox) const FLUSHES_WHOLE_DEVICES: bool = cfg!(target_os = "linux");

/// syncfs on Linux, and a plain fsync elsewhere. On macOS a later `sync_all` flushes the drive's cache.
pub(in crate::sandbox) fn flush_many(file: &File) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    return Ok(fs::syncfs(file)?);
    #[cfg(not(target_os = "linux"))]
    return Ok(fs::fsync(file)?);
}

/// Whether the next write to this file or directory changes its stamp, unless it is to a page that is mapped and dirty.
#[cfg(target_os = "linux")]
pub fn stamp_is_reliable(file: &File) -> bool {
    // ext4, XFS, Btrfs, F2FS, ZFS and overlayfs.
    const RELIABLE: [u32; 6] = [0xef53, 0x5846_5342, 0x9123_683e, 0xf2f5_2010, 0x2fc1_2fc1, 0x794c_7630];
    fs::fstatfs(file).is_ok_and(|system| RELIABLE.contains(&(system.f_type as u32)))
}

/// Only APFS: a network share's metadata comes from a cache.
#[cfg(not(target_os = "linux"))]
pub fn stamp_is_reliable(file: &File) -> bool {
    fs::fstatfs(file).is_ok_and(|system| system.f_fstypename.iter().map(|&byte| byte as u8).take(5).eq(*b"apfs\0"))
}

/// Lets other work go first, but not so far that this thread starves beside a build.
pub fn lower_thread_priority() {
    // On Linux, setpriority affects only the calling thread.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, 3);
    #[cfg(target_os = "macos")]
    // SAFETY: the call takes two integers and affects only this thread.
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0)
    };
}

/// glibc keeps what one thread has freed from all the others, and from the system.
pub fn release_freed_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes an integer, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0)
    };
}

/// Raises the open file limit, tunes malloc, and ignores SIGXFSZ so that a write past the size limit is an error.
pub fn prepare_process() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let limit = getrlimit(Resource::Nofile);
    // macOS refuses more than 10,240 whatever its hard limit says.
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(10_240);
    if limit.current.is_some_and(|current| current < wanted) {
        _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
    }
    #[cfg(target_os = "macos")]
    super::macos::allow_downloads();
    // By default glibc returns large freed buffers to the kernel, and page faults then dominate the next call.
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets two of the allocator's thresholds.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 6 << 20);
    }
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// One directory's part of a `TreeLock`.
#[derive(Debug)]
pub(in crate::sandbox) struct DirLock(OwnedFd);

impl DirLock {
    /// None for a directory that is missing, may not be read, or is on a file system without locks. One above the
    /// allowed directories is opened only to be locked.
    pub(in crate::sandbox) fn open(path: &Path) -> io::Result<Option<Self>> {
        let directory = match fs::open(path, LIST, Mode::empty()) {
            Err(Errno::NOENT | Errno::NOTDIR | Errno::LOOP | Errno::ACCESS | Errno::PERM) => return Ok(None),
            opened => opened?,
        };
        // Probes for flock support: unlocking an unlocked file fails only where there is none.
        match fs::flock(&directory, fs::FlockOperation::Unlock) {
            Err(cause) if [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS].contains(&cause) => Ok(None),
            Err(cause) => Err(cause.into()),
            Ok(()) => Ok(Some(Self(directory))),
        }
    }

    #[allow(clippy::unnecessary_cast, reason = "the field's width differs between systems")]
    pub(in crate::sandbox) fn device(path: &Path) -> Option<u64> {
        fs::lstat(path).ok().map(|stat| stat.st_dev as u64)
    }

    /// Does not block. Returns false if a conflicting lock is held.
    pub(in crate::sandbox) fn try_take(&mut self, mode: LockMode) -> io::Result<bool> {
        let operation = match mode {
            LockMode::Shared => fs::FlockOperation::NonBlockingLockShared,
            LockMode::Exclusive => fs::FlockOperation::NonBlockingLockExclusive,
        };
        match fs::flock(&self.0, operation) {
            Err(Errno::WOULDBLOCK | Errno::INTR) => Ok(false),
            Err(cause) => Err(cause.into()),
            Ok(()) => Ok(true),
        }
    }
}

pub(in crate::sandbox) fn plain_spelling(path: PathBuf) -> PathBuf {
    path
}

/// The long form of a Windows 8.3 short name. Unix has none.
pub(in crate::sandbox) fn long_name(_: &Entry) -> Option<OsString> {
    None
}

/// Whether standard input holds data or has ended without any. None while it is open and empty.
pub fn peek_input() -> Option<bool> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let input = io::stdin();
    let is_ready = poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&Timespec::default())) != Ok(0);
    is_ready.then(|| rustix::io::ioctl_fionread(&input).is_ok_and(|waiting| waiting > 0))
}
