//! Applies one recorded action. A swap consists of renames, each of which is atomic.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::fingerprint::Fingerprint;
use super::tree_copy::{TreeCopier, move_piecemeal, remove_tree};
use crate::change::history::record::{Action, Incoming, Record, RecordLine, TempRole};
use crate::change::history::state_dir::StateDir;
use crate::change::plan::overlay::PlannedTree;
use crate::error::{IoContext, Result};
use crate::fault;
use crate::job::Job;
use crate::sandbox::{Kind, Open, Resolver};

/// A change in progress: its write-ahead record, and what is needed to apply it or roll it back.
pub struct Transaction<'a> {
    pub resolver: Resolver<'a>,
    pub record: Record,
    pub state_dir: Option<StateDir>,
    /// Whether the process that began it has died, so that any time may have passed.
    pub was_interrupted: bool,
}

impl Transaction<'_> {
    pub fn exists(&mut self, path: &Path) -> io::Result<bool> {
        Ok(self.resolver.dirs.find(path)?.is_some())
    }

    pub fn temporary(&self, beside: &Path, number: usize, role: TempRole) -> PathBuf {
        self.record.header.temporary(beside, number, role)
    }

    pub fn slot(&self, number: usize) -> Option<PathBuf> {
        self.state_dir.as_ref().map(|state_dir| state_dir.slot(self.record.header.id, number))
    }

    fn rename(&mut self, from: &Path, to: &Path, replace: bool) -> io::Result<()> {
        match self.resolver.dirs.rename(from, to, replace) {
            Err(cause) if cause.kind() == ErrorKind::CrossesDevices && !self.exists(to)? => {
                self.record.push(RecordLine::Piecemeal { from: from.into(), to: to.into() })?;
                move_piecemeal(&mut self.resolver.dirs, from, to)
            }
            renamed => renamed,
        }
    }

    /// Does an action. `added` is what an append adds.
    pub fn apply(&mut self, number: usize, action: &Action, added: &[u8]) -> io::Result<()> {
        let (path, new, old) = match action {
            Action::Swap { path, new, old } => (&**path, new, old),
            Action::Append(tail) => {
                let (mut file, _) = self.resolver.dirs.entry(&tail.path)?.open(Open::Append)?;
                file.write_all(added)?;
                fault::point(true)?;
                return file.sync_data();
            }
            Action::Truncate(tail) => {
                let (file, _) = self.resolver.dirs.entry(&tail.path)?.open(Open::Write)?;
                return file.set_len(tail.at).and_then(|()| file.sync_data());
            }
        };
        let (staged, aside) =
            (self.temporary(path, number, TempRole::New), self.temporary(path, number, TempRole::Old));
        let mut is_held_by_link = false;
        if let Some(old) = old {
            // A hard link keeps the old file, so one atomic rename can replace it and the path never vanishes.
            let (parent, name) = self.resolver.dirs.locate(path)?;
            is_held_by_link = old.kind == Kind::File
                && !matches!(new, Incoming::Nothing)
                && parent.hard_link(name, aside.file_name().unwrap_or_default()).is_ok();
            if !is_held_by_link {
                self.rename(path, &aside, false)?;
            }
        }
        match new {
            Incoming::Nothing => Ok(()),
            Incoming::Staged(_) => self.rename(&staged, path, is_held_by_link),
            Incoming::Moved { from, .. } | Incoming::Restored { from, .. } => {
                self.rename(from, path, is_held_by_link)?;
                // Renaming a file onto another of its own hard links does nothing at all.
                if is_held_by_link && self.exists(from)? { remove_tree(&mut self.resolver.dirs, from) } else { Ok(()) }
            }
            Incoming::Carried { from, .. } => {
                self.rename(&staged, path, is_held_by_link)?;
                self.rename(from, &self.temporary(from, number, TempRole::Source), false)
            }
            Incoming::Respelled { from } => {
                self.rename(from, &staged, false).and_then(|()| self.rename(&staged, path, false))
            }
        }
    }

    /// Moves a displaced entry into the history: by rename, unless it has other hard links or the rename fails, and
    /// then by a copy that `copier` has yet to fsync. Returns whether it was copied.
    pub fn keep(&mut self, number: usize, aside: &Path, copier: &mut TreeCopier, job: &Job) -> Result<bool> {
        let entry = self.resolver.dirs.find(aside).doing("keep", aside)?;
        let Some((entry, slot)) = entry.zip(self.slot(number)) else { return Ok(false) };
        // Removes any partial copy left by a crash.
        remove_tree(&mut self.resolver.dirs, &slot).doing("keep", aside)?;
        let is_shared = entry.meta.kind == Kind::File && entry.meta.links > 1;
        if !is_shared && self.resolver.dirs.rename(aside, &slot, false).is_ok() {
            return Ok(false);
        }
        copier.tree(&mut self.resolver, aside, &slot, job)?;
        Ok(true)
    }

    pub fn fingerprint(&mut self, path: &Path, by_content: bool, job: &Job) -> Result<Fingerprint> {
        Fingerprint::of(&mut self.resolver, &PlannedTree::default(), path, by_content, job)
    }
}
