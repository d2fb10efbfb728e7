//! A FUSE mount over a real directory, which can ignore letter case, be slow, or hang.
//!
//! A test that uses it is marked `#[ignore = "needs FUSE"]`, which is how `.ci/run` finds it.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, DirEntryExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, SystemTime};

use fuser::{
    BackgroundSession, FileAttr, FileHandle, FileType, Filesystem, FopenFlags, Generation, INodeNo, InitFlags,
    KernelConfig, LockOwner, Mode, OpenFlags, Owner, RenameFlags, ReplyAttr, ReplyCreate, ReplyData, ReplyDirectory,
    ReplyEmpty, ReplyEntry, ReplyOpen, ReplyWrite, Request, SecurityContext, SetAttr, TimeOrNow, WriteFlags,
};

use super::client::PATIENCE;

/// The kernel may cache nothing, so that every look at the mount is a request that can be held up.
const UNCACHED: &Duration = &Duration::ZERO;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// Looking a name up, or asking for attributes.
    Stat,
    List,
    Open,
    Read,
    Create,
    Write,
    Sync,
    Rename,
    Remove,
}

impl Op {
    pub const ALL: &[Self] = {
        use Op::*;
        &[Stat, List, Open, Read, Create, Write, Sync, Rename, Remove]
    };
}

pub struct Mount {
    /// The real directory, where a test can look while the mount hangs.
    pub backing: PathBuf,
    disk: Arc<Disk>,
    _session: BackgroundSession,
    _directory: tempfile::TempDir,
}

impl Mount {
    /// Mounts an empty directory at `point`.
    pub fn new(point: &Path) -> Self {
        Self::start(point, false)
    }

    /// The same, but a name is found in any letter case, and keeps the spelling that it was made with.
    pub fn caseless(point: &Path) -> Self {
        Self::start(point, true)
    }

    fn start(point: &Path, folds_case: bool) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let backing = directory.path().canonicalize().unwrap();
        let disk = Arc::new(Disk { folds_case, ..Disk::default() });
        disk.nodes.lock().unwrap().insert(INodeNo::ROOT, File::open(&backing).unwrap());
        fs::create_dir_all(point).unwrap();
        let session = fuser::spawn_mount(Passthrough(disk.clone()), point, &fuser::Config::default());
        Self { backing, disk, _session: session.expect("FUSE must be mountable"), _directory: directory }
    }

    /// Holds these operations on `name` and all below it until the `Stall` is dropped. "" is the whole mount.
    pub fn hang(&self, ops: &[Op], name: &str) -> Stall<'_> {
        self.delay(ops, name, PATIENCE)
    }

    /// Holds each of them for `time`, or until the `Stall` is dropped.
    pub fn delay(&self, ops: &[Op], name: &str, time: Duration) -> Stall<'_> {
        let rule = Rule { ops: ops.to_vec(), below: self.backing.join(name), time };
        let earlier = self.disk.gate.lock().unwrap().rule.replace(rule);
        assert!(earlier.is_none(), "a mount has one stall at a time");
        Stall(&self.disk)
    }

    /// Whether no request is under way and no file is open.
    pub fn is_idle(&self) -> bool {
        self.disk.under_way.load(Relaxed) == 0 && self.disk.files.lock().unwrap().is_empty()
    }
}

/// Not even a kill ends a process that waits for the mount. So declare this after any `Client`: a failed assertion
/// then drops it first.
#[must_use]
pub struct Stall<'a>(&'a Disk);

impl Stall<'_> {
    /// How many requests it is holding now.
    pub fn held(&self) -> usize {
        self.0.gate.lock().unwrap().held
    }

    pub fn release(self) {}
}

impl Drop for Stall<'_> {
    fn drop(&mut self) {
        self.0.gate.lock().unwrap().rule = None;
        self.0.released.notify_all();
    }
}

struct Rule {
    ops: Vec<Op>,
    below: PathBuf,
    time: Duration,
}

#[derive(Default)]
struct Gate {
    rule: Option<Rule>,
    held: usize,
}

#[derive(Default)]
struct Disk {
    folds_case: bool,
    /// By real inode number. Each stays open for good, so it follows renames and its number is never used again.
    nodes: Mutex<HashMap<INodeNo, File>>,
    files: Mutex<HashMap<FileHandle, Arc<File>>>,
    last_handle: AtomicU64,
    under_way: AtomicU64,
    gate: Mutex<Gate>,
    released: Condvar,
}

impl Disk {
    /// A path that reaches a node wherever it is now, even after it was removed.
    fn path(&self, node: INodeNo) -> PathBuf {
        format!("/proc/self/fd/{}", self.nodes.lock().unwrap()[&node].as_raw_fd()).into()
    }

    /// The path of the entry that `name` means, whether it exists or not.
    fn child(&self, parent: INodeNo, name: &OsStr) -> PathBuf {
        let parent = self.path(parent);
        let entries = self.folds_case.then(|| fs::read_dir(&parent).ok()).flatten().into_iter().flatten();
        let stored = entries.flatten().map(|entry| entry.file_name()).find(|stored| stored.eq_ignore_ascii_case(name));
        parent.join(stored.as_deref().unwrap_or(name))
    }

    fn attributes(&self, node: INodeNo) -> io::Result<FileAttr> {
        Ok(FileAttr { ino: node, ..FileAttr::try_from(&fs::metadata(self.path(node))?)? })
    }

    /// Makes an entry known as a node.
    fn enter(&self, path: &Path) -> io::Result<FileAttr> {
        let file = File::options().read(true).custom_flags(libc::O_PATH | libc::O_NOFOLLOW).open(path)?;
        let node = INodeNo(file.metadata()?.ino());
        self.nodes.lock().unwrap().entry(node).or_insert(file);
        self.attributes(node)
    }

    fn keep_open(&self, file: File) -> FileHandle {
        let handle = FileHandle(self.last_handle.fetch_add(1, Relaxed));
        self.files.lock().unwrap().insert(handle, Arc::new(file));
        handle
    }

    fn file(&self, handle: FileHandle) -> Arc<File> {
        self.files.lock().unwrap()[&handle].clone()
    }

    fn set_attributes(&self, node: INodeNo, changes: SetAttr) -> io::Result<FileAttr> {
        let path = self.path(node);
        if changes.uid.or(changes.gid).is_some() {
            std::os::unix::fs::chown(&path, changes.uid, changes.gid)?;
        }
        if let Some(size) = changes.size {
            File::options().write(true).open(&path)?.set_len(size)?;
        }
        match changes.mtime {
            Some(TimeOrNow::SpecificTime(time)) => File::open(&path)?.set_modified(time)?,
            Some(TimeOrNow::Now) => File::open(&path)?.set_modified(SystemTime::now())?,
            None => {}
        }
        if let Some(mode) = changes.mode {
            fs::set_permissions(&path, PermissionsExt::from_mode(mode.bits().into()))?;
        }
        self.attributes(node)
    }

    fn list(&self, node: INodeNo) -> io::Result<Vec<(OsString, INodeNo, FileType)>> {
        let describe = |entry: fs::DirEntry| {
            let kind = FileType::from_std(entry.file_type()?).ok_or(ErrorKind::Unsupported)?;
            Ok((entry.file_name(), INodeNo(entry.ino()), kind))
        };
        fs::read_dir(self.path(node))?.map(|entry| describe(entry?)).collect()
    }

    /// Waits for as long as the stall asks, if it covers this operation.
    fn pass_gate(&self, op: Op, node: INodeNo, name: &OsStr) {
        let path = fs::read_link(self.path(node)).unwrap().join(name);
        let mut gate = self.gate.lock().unwrap();
        let rule = gate.rule.as_ref().filter(|rule| rule.ops.contains(&op) && path.starts_with(&rule.below));
        if let Some(time) = rule.map(|rule| rule.time) {
            gate.held += 1;
            (gate, _) = self.released.wait_timeout_while(gate, time, |gate| gate.rule.is_some()).unwrap();
            gate.held -= 1;
        }
    }
}

/// Has files, directories and hard links, but no symbolic links or extended attributes.
struct Passthrough(Arc<Disk>);

impl Passthrough {
    fn serve(&self, op: Op, node: INodeNo, work: impl FnOnce(&Disk) + Send + 'static) {
        self.serve_entry(op, node, "".as_ref(), |disk, _| work(disk));
    }

    /// Each request has a thread of its own, so that one that is held keeps no other waiting.
    fn serve_entry(&self, op: Op, parent: INodeNo, name: &OsStr, work: impl FnOnce(&Disk, &OsStr) + Send + 'static) {
        let (disk, name) = (self.0.clone(), name.to_owned());
        disk.under_way.fetch_add(1, Relaxed);
        std::thread::spawn(move || {
            disk.pass_gate(op, parent, &name);
            work(&disk, &name);
            disk.under_way.fetch_sub(1, Relaxed);
        });
    }
}

fn answer_entry(reply: ReplyEntry, outcome: io::Result<FileAttr>) {
    match outcome {
        Ok(attributes) => reply.entry(UNCACHED, &attributes, Generation(0)),
        Err(cause) => reply.error(cause.into()),
    }
}

fn answer_attributes(reply: ReplyAttr, outcome: io::Result<FileAttr>) {
    match outcome {
        Ok(attributes) => reply.attr(UNCACHED, &attributes),
        Err(cause) => reply.error(cause.into()),
    }
}

fn answer(reply: ReplyEmpty, outcome: io::Result<()>) {
    match outcome {
        Ok(()) => reply.ok(),
        Err(cause) => reply.error(cause.into()),
    }
}

impl Filesystem for Passthrough {
    fn init(&mut self, _: &Request, config: &mut KernelConfig) -> io::Result<()> {
        // Otherwise the kernel queues all of a directory's look-ups behind one that is held.
        config.add_capabilities(InitFlags::FUSE_PARALLEL_DIROPS).map_err(|_| ErrorKind::Unsupported.into())
    }

    fn lookup(&self, _: &Request, parent: INodeNo, name: &OsStr, reply: ReplyEntry) {
        self.serve_entry(Op::Stat, parent, name, move |disk, name| {
            answer_entry(reply, disk.enter(&disk.child(parent, name)));
        });
    }

    fn getattr(&self, _: &Request, node: INodeNo, _: Option<FileHandle>, reply: ReplyAttr) {
        self.serve(Op::Stat, node, move |disk| answer_attributes(reply, disk.attributes(node)));
    }

    fn setattr(&self, _: &Request, node: INodeNo, changes: SetAttr, _: Option<FileHandle>, _: bool, reply: ReplyAttr) {
        self.serve(Op::Write, node, move |disk| answer_attributes(reply, disk.set_attributes(node, changes)));
    }

    fn readdir(&self, _: &Request, node: INodeNo, _: FileHandle, offset: u64, mut reply: ReplyDirectory) {
        self.serve(Op::List, node, move |disk| match disk.list(node) {
            Ok(entries) => {
                for (next, (name, node, kind)) in (1..).zip(entries).skip(offset as usize) {
                    let is_full = reply.add(node, next, kind, name);
                    if is_full {
                        break;
                    }
                }
                reply.ok();
            }
            Err(cause) => reply.error(cause.into()),
        });
    }

    fn open(&self, _: &Request, node: INodeNo, flags: OpenFlags, _: bool, reply: ReplyOpen) {
        let writes = flags.0 & libc::O_ACCMODE != libc::O_RDONLY;
        self.serve(Op::Open, node, move |disk| match File::options().read(true).write(writes).open(disk.path(node)) {
            Ok(file) => reply.opened(disk.keep_open(file), FopenFlags::FOPEN_DIRECT_IO),
            Err(cause) => reply.error(cause.into()),
        });
    }

    fn create(
        &self,
        _: &Request,
        parent: INodeNo,
        name: &OsStr,
        mode: Mode,
        _: Mode,
        _: OpenFlags,
        _: bool,
        _: Owner,
        _: &[SecurityContext],
        reply: ReplyCreate,
    ) {
        self.serve_entry(Op::Create, parent, name, move |disk, name| {
            let path = disk.child(parent, name);
            let made = File::options().read(true).write(true).create_new(true).mode(mode.bits().into()).open(&path);
            match made.and_then(|file| Ok((disk.enter(&path)?, disk.keep_open(file)))) {
                Ok((attributes, handle)) => {
                    reply.created(UNCACHED, &attributes, Generation(0), handle, FopenFlags::FOPEN_DIRECT_IO);
                }
                Err(cause) => reply.error(cause.into()),
            }
        });
    }

    fn read(
        &self,
        _: &Request,
        node: INodeNo,
        handle: FileHandle,
        offset: u64,
        size: u32,
        _: OpenFlags,
        _: Option<LockOwner>,
        reply: ReplyData,
    ) {
        let mut bytes = vec![0; size as usize];
        self.serve(Op::Read, node, move |disk| match disk.file(handle).read_at(&mut bytes, offset) {
            Ok(read) => reply.data(&bytes[..read]),
            Err(cause) => reply.error(cause.into()),
        });
    }

    fn write(
        &self,
        _: &Request,
        node: INodeNo,
        handle: FileHandle,
        offset: u64,
        bytes: &[u8],
        _: WriteFlags,
        _: OpenFlags,
        _: Option<LockOwner>,
        reply: ReplyWrite,
    ) {
        let bytes = bytes.to_vec();
        self.serve(Op::Write, node, move |disk| match disk.file(handle).write_all_at(&bytes, offset) {
            Ok(()) => reply.written(bytes.len() as u32),
            Err(cause) => reply.error(cause.into()),
        });
    }

    fn fsync(&self, _: &Request, node: INodeNo, _: FileHandle, _: bool, reply: ReplyEmpty) {
        self.serve(Op::Sync, node, |_| reply.ok());
    }

    fn release(
        &self,
        _: &Request,
        _: INodeNo,
        handle: FileHandle,
        _: OpenFlags,
        _: Option<LockOwner>,
        _: bool,
        reply: ReplyEmpty,
    ) {
        self.0.files.lock().unwrap().remove(&handle);
        reply.ok();
    }

    fn mkdir(
        &self,
        _: &Request,
        parent: INodeNo,
        name: &OsStr,
        mode: Mode,
        _: Mode,
        _: Owner,
        _: &[SecurityContext],
        reply: ReplyEntry,
    ) {
        self.serve_entry(Op::Create, parent, name, move |disk, name| {
            let path = disk.child(parent, name);
            let made = fs::DirBuilder::new().mode(mode.bits().into()).create(&path);
            answer_entry(reply, made.and_then(|()| disk.enter(&path)));
        });
    }

    fn link(&self, _: &Request, node: INodeNo, parent: INodeNo, name: &OsStr, reply: ReplyEntry) {
        use rustix::fs::{AtFlags, CWD, linkat};
        self.serve_entry(Op::Create, parent, name, move |disk, name| {
            let linked = linkat(CWD, disk.path(node), CWD, disk.child(parent, name), AtFlags::SYMLINK_FOLLOW);
            answer_entry(reply, linked.map_err(io::Error::from).and_then(|()| disk.attributes(node)));
        });
    }

    fn rename(
        &self,
        _: &Request,
        parent: INodeNo,
        name: &OsStr,
        new_parent: INodeNo,
        new_name: &OsStr,
        flags: RenameFlags,
        _: Option<Owner>,
        reply: ReplyEmpty,
    ) {
        use rustix::fs::{CWD, renameat_with};
        let (name, flags) = (name.to_owned(), rustix::fs::RenameFlags::from_bits_retain(flags.bits()));
        self.serve_entry(Op::Rename, new_parent, new_name, move |disk, new_name| {
            let (from, to) = (disk.child(parent, &name), disk.child(new_parent, new_name));
            let renamed = renameat_with(CWD, from, CWD, &to, flags).map_err(io::Error::from);
            // What replaces an entry takes the spelling that was asked for, not the old entry's.
            answer(reply, renamed.and_then(|()| fs::rename(&to, to.with_file_name(new_name))));
        });
    }

    fn unlink(&self, _: &Request, parent: INodeNo, name: &OsStr, reply: ReplyEmpty) {
        self.serve_entry(Op::Remove, parent, name, move |disk, name| {
            answer(reply, fs::remove_file(disk.child(parent, name)));
        });
    }

    fn rmdir(&self, _: &Request, parent: INodeNo, name: &OsStr, reply: ReplyEmpty) {
        self.serve_entry(Op::Remove, parent, name, move |disk, name| {
            answer(reply, fs::remove_dir(disk.child(parent, name)));
        });
    }
}
