//! Opens real paths inside the allowed directories, and keeps the last few open. A symlink on the way is an error.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::sandbox::{Entry, Folder, Sandbox, platform};

/// How many directories stay open, so that a deep tree needs few descriptors.
const KEPT_OPEN: usize = 8;

pub struct DirCache<'a> {
    pub sandbox: &'a Sandbox,
    /// The most recently used last.
    open: Vec<(PathBuf, Arc<Folder>)>,
}

/// `Path::starts_with` for real paths, where comparing bytes is enough and much faster.
pub fn is_within(path: &Path, top: &Path) -> bool {
    let top = top.as_os_str().as_encoded_bytes();
    let is_separator = |byte: &u8| std::path::is_separator(char::from(*byte));
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(top);
    rest.is_some_and(|rest| rest.first().is_none_or(is_separator) || top.last().is_some_and(is_separator))
}

impl<'a> DirCache<'a> {
    pub fn new(sandbox: &'a Sandbox) -> Self {
        Self { sandbox, open: Vec::new() }
    }

    fn top_of(&self, path: &Path) -> io::Result<&'a Path> {
        let state_dir = || self.sandbox.state_dir.as_deref().filter(|state_dir| is_within(path, state_dir));
        let outside = || io::Error::new(ErrorKind::PermissionDenied, "it is outside the allowed directories");
        self.sandbox.root_of(path).or_else(state_dir).ok_or_else(outside)
    }

    pub fn folder(&mut self, path: &Path) -> io::Result<Arc<Folder>> {
        let above = self.open.iter().enumerate().filter(|(_, (open, _))| is_within(path, open));
        let nearest = above.max_by_key(|(_, (open, _))| open.as_os_str().len()).map(|(at, _)| at);
        let (mut reached, mut folder) = match nearest {
            Some(at) => self.open.remove(at),
            None if let Some(folder) = self.open_at_once(path) => return Ok(folder),
            None => {
                let top = self.top_of(path)?;
                (top.to_owned(), Arc::new(Folder::root(top)?))
            }
        };
        self.remember(reached.clone(), &folder);
        if reached.as_os_str().len() == path.as_os_str().len() {
            return Ok(folder);
        }
        for part in path.strip_prefix(&reached).map_err(io::Error::other)?.components() {
            let Component::Normal(name) = part else { return Err(ErrorKind::InvalidFilename.into()) };
            folder = Arc::new(folder.child(name)?);
            reached.push(name);
            self.remember(reached.clone(), &folder);
        }
        Ok(folder)
    }

    /// Opens a directory in one system call, if it is there under that very path, with no symlink on the way.
    pub(in crate::sandbox) fn open_at_once(&mut self, path: &Path) -> Option<Arc<Folder>> {
        let climbs = || path.components().any(|part| part == Component::ParentDir);
        if !cfg!(target_os = "linux") || self.sandbox.root_of(path).is_none() || climbs() {
            return None;
        }
        if let Some((_, folder)) = self.open.iter().find(|(open, _)| open.as_os_str() == path.as_os_str()) {
            return Some(folder.clone());
        }
        let folder = Arc::new(Folder::root(path).ok()?);
        self.remember(path.to_owned(), &folder);
        Some(folder)
    }

    fn remember(&mut self, path: PathBuf, folder: &Arc<Folder>) {
        if self.open.len() == KEPT_OPEN {
            self.open.remove(0);
        }
        self.open.push((path, folder.clone()));
    }

    /// The open parent of a path, and its name there.
    pub fn locate<'p>(&mut self, path: &'p Path) -> io::Result<(Arc<Folder>, &'p OsStr)> {
        if self.top_of(path)?.as_os_str().len() == path.as_os_str().len() {
            return Ok((self.folder(path)?, OsStr::new(platform::ITSELF)));
        }
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidFilename)?;
        Ok((self.folder(parent)?, name))
    }

    pub fn entry(&mut self, path: &Path) -> io::Result<Entry> {
        let (parent, name) = self.locate(path)?;
        Ok(Entry { meta: parent.meta(name)?, name: name.to_owned(), parent })
    }

    /// The entry, or None if nothing is there.
    pub fn find(&mut self, path: &Path) -> io::Result<Option<Entry>> {
        match self.entry(path) {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            found => found.map(Some),
        }
    }

    pub fn rename(&mut self, from: &Path, to: &Path, replace: bool) -> io::Result<()> {
        let ((source, name), (destination, new_name)) = (self.locate(from)?, self.locate(to)?);
        self.forget(from);
        self.forget(to);
        source.rename(name, &destination, new_name, replace)
    }

    pub fn exchange(&mut self, one: &Path, other: &Path) -> io::Result<()> {
        let ((parent, name), (other_parent, other_name)) = (self.locate(one)?, self.locate(other)?);
        self.forget(one);
        self.forget(other);
        parent.exchange(name, &other_parent, other_name)
    }

    pub fn hard_link(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let ((source, name), (destination, new_name)) = (self.locate(from)?, self.locate(to)?);
        source.hard_link(name, &destination, new_name)
    }

    pub fn close_all(&mut self) {
        self.open.clear();
    }

    /// Evicts the handles at and below a path that is being renamed or removed.
    pub fn forget(&mut self, path: &Path) {
        self.open.retain(|(open, _)| !is_within(open, path));
    }
}
