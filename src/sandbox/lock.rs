//! Keeps other fsmcp processes from changing a tree while this one does.
//!
//! The top of the tree is locked exclusively and each directory above it shared, from the top down. So changes
//! in separate trees run side by side, nested ones take turns, none can deadlock, and no lock file is needed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::platform::DirLock;
use crate::error::{Code, Error, Result};
use crate::job::Job;

/// A deeper tree is locked at this depth, to spare descriptors.
const DEEPEST: usize = 12;

#[derive(Debug)]
pub struct TreeLock {
    top: PathBuf,
    _held: Vec<DirLock>,
}

impl TreeLock {
    pub fn take(top: &Path, job: &Job) -> Result<Self> {
        let mut levels: Vec<&Path> = top.ancestors().filter(|level| !level.as_os_str().is_empty()).collect();
        levels.reverse();
        levels.truncate(DEEPEST);
        let top = levels.last().copied().unwrap_or(top);
        let mut held = Vec::new();
        for level in levels.iter().copied().filter(|level| *level != top).chain([top]) {
            let mut lock = DirLock::new(level);
            while !lock.try_take(level == top) {
                job.check().map_err(|stop| match stop.code {
                    Code::Timeout => Error::about(Code::Timeout, level, "stayed locked by another process")
                        .hint("Try again once the other change has finished."),
                    _ => stop,
                })?;
                std::thread::sleep(Duration::from_micros(500));
            }
            held.push(lock);
        }
        Ok(Self { top: top.to_owned(), _held: held })
    }

    pub fn covers(&self, path: &Path) -> bool {
        path.starts_with(&self.top)
    }
}
