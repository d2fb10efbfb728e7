//! A directory handle, and the operations on one name inside it. No call here follows a symlink.

use std::cell::RefCell;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use walkdir::cursor::{Dir, ReadDir, ReadDirBuffer};

use super::name::Name;
use crate::fault;
use crate::sandbox::platform;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    File,
    Directory,
    #[serde(rename = "symlink")]
    Link,
    /// A pipe, a socket or a device.
    Special,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Directory => "directory",
            Self::Link => "symbolic link",
            Self::Special => "pipe, socket or device",
        }
    }

    pub(in crate::sandbox) fn of(kind: walkdir::FileType) -> Self {
        if kind.is_symlink() {
            Self::Link
        } else if kind.is_dir() {
            Self::Directory
        } else if kind.is_file() {
            Self::File
        } else {
            Self::Special
        }
    }
}

/// The `stat` fields that reveal a write: inode, size, mtime and ctime. Times are nanoseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// The device and the inode.
    pub identity: (u64, u64),
    pub size: u64,
    pub modified: i128,
    pub changed: i128,
}

impl Stamp {
    /// Equal but for the ctime, which a rename or a new hard link changes too.
    pub fn same_content(&self, other: &Self) -> bool {
        Self { changed: other.changed, ..*self } == *other
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Meta {
    pub kind: Kind,
    pub stamp: Stamp,
    /// Unix's mode, type bits included. Windows gives 0o444 or 0o666 by its read-only attribute.
    pub mode: u32,
    /// The user and the group.
    pub owner: (u32, u32),
    pub links: u64,
    /// The bytes that it takes on disk.
    pub allocated: u64,
    /// Whether its content is only in the cloud, so that reading it would download it.
    pub is_offline: bool,
}

impl Meta {
    pub fn size(&self) -> u64 {
        self.stamp.size
    }

    pub fn permissions(&self) -> u32 {
        self.mode & 0o7777
    }

    pub fn modified(&self) -> jiff::Timestamp {
        jiff::Timestamp::from_nanosecond(self.stamp.modified).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Open {
    Read,
    Append,
    Write,
    /// A new file with the usual permissions.
    Create,
    /// A new file that nobody else can read until it is given its mode.
    CreatePrivate,
}

/// What becomes of the owner when attributes pass to a new file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Required,
    IfPossible,
    /// A copy belongs to whoever made it.
    Ours,
}

const TEMPORARY: (&str, &str) = (".fsmcp-", ".tmp");

/// The name of a commit's temporary file. Such names are hidden from, and denied to, every tool.
pub fn temporary_name(tag: &str) -> String {
    format!("{}{tag}{}", TEMPORARY.0, TEMPORARY.1)
}

pub fn is_temporary(name: &[u8]) -> bool {
    name.starts_with(TEMPORARY.0.as_bytes()) && name.ends_with(TEMPORARY.1.as_bytes())
}

#[derive(Debug)]
enum Handle {
    Plain(Dir),
    /// walkdir keeps a handle that it has listed, and lends it back.
    Listed(ReadDir),
}

#[derive(Debug)]
pub struct Folder(Handle);

pub type Listing = Vec<(Name, Kind)>;

impl Folder {
    pub(in crate::sandbox) fn root(path: &Path) -> io::Result<Self> {
        platform::open_root(path).map(|dir| Self(Handle::Plain(dir)))
    }

    pub(in crate::sandbox) fn dir(&self) -> &Dir {
        match &self.0 {
            Handle::Plain(dir) => dir,
            Handle::Listed(reader) => reader.dir(),
        }
    }

    pub fn child(&self, name: &OsStr) -> io::Result<Self> {
        platform::enter_dir(self.dir(), name).map(|dir| Self(Handle::Plain(dir)))
    }

    /// Opens a directory and lists it by name.
    pub fn list(&self, name: &OsStr) -> io::Result<(Self, Listing)> {
        let (folder, mut listing) = self.list_all(name)?;
        listing.retain(|(name, _)| !is_temporary(name.as_encoded_bytes()));
        Ok((folder, listing))
    }

    /// The same, with the temporary names of commits under way.
    pub fn list_all(&self, name: &OsStr) -> io::Result<(Self, Listing)> {
        thread_local!(static BUFFER: RefCell<Option<ReadDirBuffer>> = const { RefCell::new(None) });
        let mut reader = platform::open_dir(self.dir(), name)?.read_dir(BUFFER.take().unwrap_or_default())?;
        let mut listing = Vec::new();
        while let Some(entry) = reader.next() {
            let entry = entry?;
            listing.push((Name::new(entry.file_name()), Kind::of(entry.file_type())));
        }
        BUFFER.set(reader.take_buffer());
        listing.sort_unstable_by(|(left, _), (right, _)| left.order(right));
        Ok((Self(Handle::Listed(reader)), listing))
    }

    pub fn meta(&self, name: &OsStr) -> io::Result<Meta> {
        platform::meta_at(self.dir(), name)
    }

    /// Opens a regular file. The type is checked by fstat after opening, so a FIFO swapped in is never read.
    pub fn open(&self, name: &OsStr, how: Open) -> io::Result<(File, Meta)> {
        if how != Open::Read {
            fault::point(how != Open::Write)?;
        }
        let file = platform::open_file(self.dir(), name, how)?;
        let meta = platform::meta_of(&file)?;
        if meta.kind != Kind::File {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
        }
        Ok((file, meta))
    }

    /// At most `most` bytes of a regular file.
    pub fn read(&self, name: &OsStr, most: u64) -> io::Result<Vec<u8>> {
        let (file, meta) = self.open(name, Open::Read)?;
        let mut bytes = Vec::new();
        bytes.try_reserve(usize::try_from(meta.size().min(most)).unwrap_or(usize::MAX))?;
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Opens a directory as a `File`, for its attributes, flock and fsync.
    pub fn open_dir_file(&self, name: &OsStr) -> io::Result<File> {
        platform::open_dir_file(self.dir(), name)
    }

    pub fn as_file(&self) -> io::Result<File> {
        self.open_dir_file(OsStr::new(platform::ITSELF))
    }

    pub fn read_link(&self, name: &OsStr) -> io::Result<PathBuf> {
        platform::read_link(self.dir(), name)
    }

    pub fn make_dir(&self, name: &OsStr, private: bool) -> io::Result<()> {
        fault::point(true)?;
        platform::make_dir(self.dir(), name, private)
    }

    pub fn make_link(&self, name: &OsStr, target: &Path, like: Option<&Entry>) -> io::Result<()> {
        fault::point(true)?;
        platform::make_link(self.dir(), name, target, like)
    }

    /// Makes a pipe or socket like the one that `meta` describes.
    pub fn make_special(&self, name: &OsStr, meta: &Meta) -> io::Result<()> {
        fault::point(true)?;
        platform::make_special(self.dir(), name, meta)
    }

    pub fn hard_link(&self, name: &OsStr, to: &Self, new_name: &OsStr) -> io::Result<()> {
        fault::point(true)?;
        platform::hard_link(self.dir(), name, to.dir(), new_name)
    }

    /// Atomically swaps two entries. Fails with `Unsupported` where the system or the file system cannot.
    pub fn exchange(&self, name: &OsStr, other: &Self, other_name: &OsStr) -> io::Result<()> {
        fault::point(false)?;
        platform::exchange(self.dir(), name, other.dir(), other_name)
    }

    /// Renames, and fails if the new name is taken unless `replace` is set.
    pub fn rename(&self, name: &OsStr, to: &Self, new_name: &OsStr, replace: bool) -> io::Result<()> {
        fault::point(false)?;
        platform::rename(self.dir(), name, to.dir(), new_name, replace)
    }

    pub fn remove(&self, name: &OsStr, kind: Kind) -> io::Result<()> {
        fault::point(false)?;
        platform::remove(self.dir(), name, kind)
    }

    /// Whether both are on one mount, so that a rename between them cannot fail with EXDEV.
    pub fn shares_mount(&self, other: &Self) -> bool {
        platform::share_mount(self.dir(), other.dir())
    }
}

/// An existing directory entry: its open parent, its name, and its metadata at lookup.
#[derive(Clone, Debug)]
pub struct Entry {
    pub parent: Arc<Folder>,
    pub name: OsString,
    pub meta: Meta,
}

impl Entry {
    pub fn open(&self, how: Open) -> io::Result<(File, Meta)> {
        self.parent.open(&self.name, how)
    }

    pub fn list(&self) -> io::Result<(Folder, Listing)> {
        self.parent.list(&self.name)
    }

    pub fn read_link(&self) -> io::Result<PathBuf> {
        self.parent.read_link(&self.name)
    }

    pub fn is_mount_point(&self) -> bool {
        match self.meta.kind {
            Kind::Directory => self.parent.child(&self.name).is_ok_and(|inside| !inside.shares_mount(&self.parent)),
            // Containers are often given single files by a bind mount.
            Kind::File | Kind::Special => platform::is_mounted_file(self.parent.dir(), &self.name),
            Kind::Link => false,
        }
    }

    /// Whether another file can be renamed over it, and have all that it has.
    pub fn can_be_renamed(&self) -> bool {
        !self.is_mount_point() && platform::is_replaceable(self)
    }

    /// Its birth time and atime, where the file system has them.
    pub fn created_and_accessed(&self) -> [Option<SystemTime>; 2] {
        let meta = self.parent.dir().symlink_metadata(&self.name).ok();
        [meta.as_ref().and_then(|meta| meta.created().ok()), meta.and_then(|meta| meta.accessed().ok())]
    }

    /// Whether this process may read, write and run it.
    pub fn rights(&self) -> [bool; 3] {
        platform::rights(self.parent.dir(), &self.name, &self.meta)
    }
}
