//! Reverts one recorded action from any partial state. It is idempotent, since it may be killed too.

use std::io;
use std::path::{Path, PathBuf};

use super::apply::Transaction;
use super::fingerprint::hash_part;
use super::tree_copy::remove_tree;
use crate::change::history::record::{Action, Incoming, Tail, TempRole};
use crate::change::plan::overlay::PlannedTree;
use crate::error::{IoContext, Result};
use crate::job::Job;
use crate::sandbox::{Entry, Kind, Open};

impl Transaction<'_> {
    /// Reverts as much of an action as was applied. If another program has changed a path since, leaves it alone and
    /// returns it.
    pub fn revert(&mut self, number: usize, action: &Action) -> Result<Option<PathBuf>> {
        let path = action.path();
        let is_reverted = match action {
            Action::Swap { new, old, .. } => {
                if let Incoming::Carried { from, .. } = new
                    && !self.return_source(number, from).doing("restore", from)?
                {
                    return Ok(Some(from.to_path_buf()));
                }
                if let Some(changed) = self.changed_since(number, path, new)? {
                    return Ok(Some(changed));
                }
                if let Incoming::Respelled { from } = new {
                    self.revert_respelling(number, path, from).doing("restore", path)?;
                    return Ok(None);
                }
                self.revert_swap(number, path, new, old.is_some())
            }
            Action::Append(tail) => self.revert_append(number, tail),
            Action::Truncate(tail) => self.revert_truncate(number, tail),
        };
        if is_reverted.doing("restore", path)? { Ok(None) } else { Ok(Some(path.to_owned())) }
    }

    fn in_slot(&mut self, number: usize) -> io::Result<Option<Entry>> {
        self.slot(number).map_or(Ok(None), |slot| self.resolver.dirs.find(&slot))
    }

    pub fn clear_slot(&mut self, number: usize) -> io::Result<()> {
        self.slot(number).map_or(Ok(()), |slot| remove_tree(&mut self.resolver.dirs, &slot))
    }

    /// Renames the source of a cross-device move back, unless its name has been taken.
    fn return_source(&mut self, number: usize, from: &Path) -> io::Result<bool> {
        let source = self.temporary(from, number, TempRole::Source);
        match (self.exists(&source)?, self.exists(from)?) {
            (true, false) => {
                self.resolver.dirs.rename(&source, from, false)?;
                Ok(true)
            }
            (is_aside, _) => Ok(!is_aside),
        }
    }

    /// Where an action's new entry is before it is renamed into place.
    fn waiting_place(&self, number: usize, path: &Path, new: &Incoming) -> Option<PathBuf> {
        match new {
            Incoming::Nothing | Incoming::Respelled { .. } => None,
            Incoming::Staged(_) | Incoming::Carried { .. } => Some(self.temporary(path, number, TempRole::New)),
            Incoming::Moved { from, .. } | Incoming::Restored { from, .. } => Some(from.to_path_buf()),
        }
    }

    /// The first entry that was swapped in and has been changed since.
    fn changed_since(&mut self, number: usize, path: &Path, new: &Incoming) -> Result<Option<PathBuf>> {
        let Some(waiting) = self.waiting_place(number, path, new) else { return Ok(None) };
        if self.exists(&waiting).doing("restore", path)? {
            return Ok(None);
        }
        match new {
            Incoming::Staged(fingerprint)
            | Incoming::Carried { fingerprint, .. }
            | Incoming::Restored { fingerprint, .. } => {
                fingerprint.first_change(&mut self.resolver, &PlannedTree::default(), path, &Job::default())
            }
            // Checked only after a crash: a live log changes at any moment, and must not block a normal rollback.
            Incoming::Moved { kind, size, modified, .. } if self.was_interrupted => {
                let now = self.resolver.dirs.find(path).doing("restore", path)?.map(|entry| entry.meta);
                let is_changed = now.is_some_and(|now| {
                    now.kind != *kind || *kind == Kind::File && (now.size(), now.modified()) != (*size, *modified)
                });
                Ok(is_changed.then(|| path.to_owned()))
            }
            Incoming::Nothing | Incoming::Moved { .. } | Incoming::Respelled { .. } => Ok(None),
        }
    }

    fn revert_respelling(&mut self, number: usize, path: &Path, from: &Path) -> io::Result<()> {
        let staged = self.temporary(path, number, TempRole::New);
        if !self.exists(&staged)? && self.exists(path)? {
            self.resolver.dirs.rename(path, &staged, false)?;
        }
        if self.exists(&staged)? { self.resolver.dirs.rename(&staged, from, false) } else { Ok(()) }
    }

    /// Where the entry that an action displaced lies now.
    fn displaced(&mut self, number: usize, path: &Path) -> io::Result<Option<(PathBuf, Entry)>> {
        let aside = self.temporary(path, number, TempRole::Old);
        match self.resolver.dirs.find(&aside)? {
            // The slot then holds at most a copy. Remove it, or a retry could mistake it for the original.
            Some(entry) => {
                self.clear_slot(number)?;
                Ok(Some((aside, entry)))
            }
            None => Ok(self.slot(number).zip(self.in_slot(number)?)),
        }
    }

    fn revert_swap(&mut self, number: usize, path: &Path, new: &Incoming, had_old: bool) -> io::Result<bool> {
        let held = if had_old { self.displaced(number, path)? } else { None };
        if had_old && held.is_none() {
            return Ok(true);
        }
        if let Some((waiting, there)) = self.waiting_place(number, path, new).zip(self.resolver.dirs.find(path)?) {
            match (self.resolver.dirs.find(&waiting)?, new) {
                (None, _) => self.resolver.dirs.rename(path, &waiting, false)?,
                // It was moved, and something else has taken its old name.
                (Some(other), Incoming::Moved { inode, .. })
                    if there.meta.stamp.identity.1 == *inode && other.meta.stamp.identity.1 != *inode =>
                {
                    return Ok(false);
                }
                _ => {}
            }
        }
        match (held, self.resolver.dirs.find(path)?) {
            (None, _) => Ok(true),
            (Some((place, _)), None) => {
                self.resolver.dirs.rename(&place, path, false)?;
                Ok(true)
            }
            (Some((place, old)), Some(there)) if old.meta.stamp.identity == there.meta.stamp.identity => {
                remove_tree(&mut self.resolver.dirs, &place)?;
                Ok(true)
            }
            (Some(_), Some(_)) => Ok(false),
        }
    }

    fn revert_append(&mut self, number: usize, tail: &Tail) -> io::Result<bool> {
        let mut is_reverted = true;
        if let Some(entry) = self.resolver.dirs.find(&tail.path)?.filter(|entry| entry.meta.size() != tail.at) {
            let (file, meta) = entry.open(Open::Write)?;
            is_reverted = match meta.size().checked_sub(tail.at) {
                Some(added) if added == tail.size => hash_part(&file, tail.at, added)? == tail.hash,
                // A partial append is ours if it matches the saved copy or, without one, if it has only just failed.
                Some(added) if added < tail.size => match self.in_slot(number)? {
                    Some(copy) => hash_part(&copy.open(Open::Read)?.0, 0, added)? == hash_part(&file, tail.at, added)?,
                    None => !self.was_interrupted,
                },
                _ => false,
            };
            if is_reverted {
                file.set_len(tail.at)?;
                if let Ok(modified) = tail.modified.try_into() {
                    _ = file.set_modified(modified);
                }
            }
        }
        self.clear_slot(number)?;
        Ok(is_reverted)
    }

    fn revert_truncate(&mut self, number: usize, tail: &Tail) -> io::Result<bool> {
        let Some((entry, cut)) = self.resolver.dirs.find(&tail.path)?.zip(self.in_slot(number)?) else {
            return Ok(true);
        };
        let Some(back) = entry.meta.size().checked_sub(tail.at).filter(|back| *back <= tail.size) else {
            return Ok(false);
        };
        // An earlier try may have put part of it back.
        let (mut cut, _) = cut.open(Open::Read)?;
        if hash_part(&cut, 0, back)? != hash_part(&entry.open(Open::Read)?.0, tail.at, back)? {
            return Ok(false);
        }
        if back < tail.size {
            let (mut file, _) = entry.open(Open::Append)?;
            io::copy(&mut cut, &mut file).and_then(|_| file.sync_data())?;
        }
        drop(cut);
        self.clear_slot(number)?;
        Ok(true)
    }
}
