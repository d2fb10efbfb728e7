//! Keeps other fsmcp processes from changing a tree while this one does.
//!
//! On each mount that a change touches, the common ancestor of its paths gets an exclusive lock, and each directory
//! above it a shared one, up to the mount point. So changes in separate trees run concurrently, nested ones are
//! serialised, a hung mount blocks no other, and no lock file is needed. Locks are taken in path order, which rules out
//! deadlock.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::display::Shown;
use crate::error::{Code, Error, IoContext, Result};
use crate::job::{Job, lock};
use crate::sandbox::is_within;
use crate::sandbox::platform::DirLock;

/// A deeper tree is locked at this depth, to save file descriptors.
const DEEPEST: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LockMode {
    Shared,
    Exclusive,
}

/// The directories to lock for a change, and how.
#[derive(Debug, PartialEq, Eq)]
pub struct LockSet(BTreeMap<PathBuf, LockMode>);

impl LockSet {
    pub fn for_paths<'p>(paths: impl Iterator<Item = &'p Path>, job: &Job) -> Result<Self> {
        let parents: BTreeSet<&Path> = paths.filter_map(Path::parent).map(no_deeper_than_locks).collect();
        // Maps each mount point to the common ancestor of the paths on it.
        let mut tops: BTreeMap<&Path, &Path> = BTreeMap::new();
        for parent in parents {
            job.working_on(parent);
            let directory = lockable(parent)?;
            let top = tops.entry(mount_top(directory)).or_insert(directory);
            *top = top.ancestors().find(|above| is_within(directory, above)).unwrap_or(top);
        }
        let mut modes = BTreeMap::new();
        for (mount, top) in tops {
            for above in top.ancestors().skip(1).take_while(|above| is_within(above, mount)) {
                modes.entry(above.to_owned()).or_insert(LockMode::Shared);
            }
            modes.insert(lockable(top)?.to_owned(), LockMode::Exclusive);
        }
        Ok(Self(modes))
    }

    /// Whether a change to this path could touch what is locked exclusively.
    pub fn overlaps(&self, path: &Path) -> bool {
        let mut tops = self.0.iter().filter(|(_, mode)| **mode == LockMode::Exclusive);
        tops.any(|(top, _)| is_within(path, top) || is_within(top, path))
    }
}

fn no_deeper_than_locks(directory: &Path) -> &Path {
    directory.ancestors().nth(directory.components().count().saturating_sub(DEEPEST)).unwrap_or(directory)
}

/// The nearest directory at or above this one that exists and can be locked. Every process finds the same one.
fn lockable(directory: &Path) -> Result<&Path> {
    for level in directory.ancestors() {
        if DirLock::open(level).doing("lock", level)?.is_some() {
            return Ok(level);
        }
    }
    Err(Error::about(Code::Io, directory, "cannot be locked for a change, and nor can any directory above it")
        .hint("Check their permissions."))
}

fn mount_top(directory: &Path) -> &Path {
    let device = DirLock::device(directory);
    directory.ancestors().take_while(|level| DirLock::device(level) == device).last().unwrap_or(directory)
}

pub struct TreeLock {
    pub set: LockSet,
    held: Arc<Mutex<Vec<DirLock>>>,
}

impl TreeLock {
    pub fn take(set: LockSet, job: &Job) -> Result<Self> {
        let mut held = Vec::new();
        for (directory, mode) in &set.0 {
            job.working_on(directory);
            let mut part = match (DirLock::open(directory).doing("lock", directory)?, mode) {
                (Some(part), _) => part,
                // No process of this user's can hold it exclusively either.
                (None, LockMode::Shared) => continue,
                (None, LockMode::Exclusive) => {
                    return Err(Error::about(Code::Conflict, directory, "was removed while the change waited for it")
                        .hint("Look again, and send the change anew."));
                }
            };
            let blocker = || format!("another change, which has {} locked", directory.shown());
            job.wait_for(blocker, || Ok(part.try_take(*mode).doing("lock", directory)?.then_some(())))?;
            held.push(part);
        }
        Ok(Self { set, held: Arc::new(Mutex::new(held)) })
    }

    /// Releases the locks if the job is abandoned before it has changed anything, so that a thread which is blocked on
    /// one disk keeps no directory locked on another.
    pub fn release_on_abandon(&self, job: &Job) {
        let held = Arc::downgrade(&self.held);
        job.on_abandon(move || {
            if let Some(held) = held.upgrade() {
                lock(&held).clear();
            }
        });
    }
}
