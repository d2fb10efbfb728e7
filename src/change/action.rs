//! Carries one recorded action out, and takes it back. Both are made of renames, each of which is all or nothing,
//! and taking back works from whatever a kill left.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::clone::{Cloner, move_piecemeal, remove_tree};
use super::journal::Journal;
use super::overlay::Tree;
use super::print::{Print, hash_part};
use super::record::{Action, Incoming, Line, Record, Role, Tail};
use crate::error::{IoContext, Result};
use crate::fault;
use crate::job::Job;
use crate::sandbox::{Kind, Open, Resolver};

/// A change under way: its record, and the means to act on it.
pub(super) struct Work<'a> {
    pub resolver: Resolver<'a>,
    pub record: Record,
    pub journal: Option<Journal>,
}

impl Work<'_> {
    pub fn exists(&mut self, path: &Path) -> io::Result<bool> {
        Ok(self.resolver.handles.find(path)?.is_some())
    }

    pub fn temporary(&self, beside: &Path, number: usize, role: Role) -> PathBuf {
        self.record.header.temporary(beside, number, role)
    }

    pub fn slot(&self, number: usize) -> Option<PathBuf> {
        self.journal.as_ref().map(|journal| journal.slot(self.record.header.id, number))
    }

    fn rename(&mut self, from: &Path, to: &Path, replace: bool) -> io::Result<()> {
        match self.resolver.handles.rename(from, to, replace) {
            Err(cause) if cause.kind() == ErrorKind::CrossesDevices && !self.exists(to)? => {
                self.record.push(Line::Piecemeal { from: from.into(), to: to.into() })?;
                move_piecemeal(&mut self.resolver.handles, from, to)
            }
            renamed => renamed,
        }
    }

    /// Does an action. `added` is what an append adds.
    pub fn apply(&mut self, number: usize, action: &Action, added: &[u8]) -> io::Result<()> {
        let (path, new, old) = match action {
            Action::Swap { path, new, old } => (&**path, new, old),
            Action::Append(tail) => {
                let (mut file, _) = self.resolver.handles.entry(&tail.path)?.open(Open::Append)?;
                return file.write_all(added).and_then(|()| fault::point(true)).and_then(|()| file.sync_data());
            }
            Action::Truncate(tail) => {
                let (file, _) = self.resolver.handles.entry(&tail.path)?.open(Open::Write)?;
                return file.set_len(tail.at).and_then(|()| file.sync_data());
            }
        };
        let (staged, aside) = (self.temporary(path, number, Role::New), self.temporary(path, number, Role::Old));
        let mut is_held_by_link = false;
        if let Some(old) = old {
            // With a second name for the old file, one rename can replace it, so that the path is never empty.
            let (parent, name) = self.resolver.handles.locate(path)?;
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
                if is_held_by_link && self.exists(from)? {
                    remove_tree(&mut self.resolver.handles, from)
                } else {
                    Ok(())
                }
            }
            Incoming::Carried { from, .. } => {
                self.rename(&staged, path, is_held_by_link)?;
                self.rename(from, &self.temporary(from, number, Role::Source), false)
            }
            Incoming::Respelled { from } => {
                self.rename(from, &staged, false).and_then(|()| self.rename(&staged, path, false))
            }
        }
    }

    /// Takes back as much of an action as was done. Gives the path that stood in the way, if somebody has changed
    /// it since; then nothing is touched.
    pub fn revert(&mut self, number: usize, action: &Action) -> Result<Option<PathBuf>> {
        let path = action.path();
        let is_back = match action {
            Action::Swap { new, old, .. } => {
                let changed = self.changed_since(number, path, new)?;
                changed.is_none() && self.revert_swap(number, path, new, old.is_some()).doing("restore", path)?
            }
            Action::Append(tail) => self.revert_append(tail).doing("restore", path)?,
            Action::Truncate(tail) => self.revert_truncate(number, tail).doing("restore", path)?,
        };
        Ok((!is_back).then(|| path.to_owned()))
    }

    /// Where an action's new entry lies until it is swapped in.
    fn waiting_place(&self, number: usize, path: &Path, new: &Incoming) -> Option<PathBuf> {
        match new {
            Incoming::Nothing | Incoming::Respelled { .. } => None,
            Incoming::Staged(_) | Incoming::Carried { .. } => Some(self.temporary(path, number, Role::New)),
            Incoming::Moved { from, .. } | Incoming::Restored { from, .. } => Some(from.to_path_buf()),
        }
    }

    /// The first entry that was swapped in and has been changed since.
    fn changed_since(&mut self, number: usize, path: &Path, new: &Incoming) -> Result<Option<PathBuf>> {
        let (Incoming::Staged(print) | Incoming::Carried { print, .. }) = new else { return Ok(None) };
        let is_in = !self.exists(&self.temporary(path, number, Role::New)).doing("restore", path)?;
        if is_in { print.first_change(&mut self.resolver, &Tree::default(), path, &Job::default()) } else { Ok(None) }
    }

    fn revert_swap(&mut self, number: usize, path: &Path, new: &Incoming, had_old: bool) -> io::Result<bool> {
        let (staged, aside) = (self.temporary(path, number, Role::New), self.temporary(path, number, Role::Old));
        match new {
            Incoming::Respelled { from } => {
                if !self.exists(&staged)? && self.exists(path)? {
                    self.resolver.handles.rename(path, &staged, false)?;
                }
                return if self.exists(&staged)? {
                    self.resolver.handles.rename(&staged, from, false).map(|()| true)
                } else {
                    Ok(true)
                };
            }
            Incoming::Carried { from, .. } => {
                let source = self.temporary(from, number, Role::Source);
                if self.exists(&source)? {
                    if self.exists(from)? {
                        return Ok(false);
                    }
                    self.resolver.handles.rename(&source, from, false)?;
                }
            }
            _ => {}
        }
        // The slot counts only if the old entry was moved there, and not merely copied.
        let mut held = None;
        for place in [Some(aside), self.slot(number)].into_iter().flatten().filter(|_| had_old) {
            held = held.or(self.resolver.handles.find(&place)?.map(|entry| (place, entry)));
        }
        if had_old && held.is_none() {
            return Ok(true);
        }
        if let Some((waiting, there)) = self.waiting_place(number, path, new).zip(self.resolver.handles.find(path)?) {
            match (self.resolver.handles.find(&waiting)?, new) {
                (None, _) => self.resolver.handles.rename(path, &waiting, false)?,
                // It was moved, and something else has taken its old name.
                (Some(other), Incoming::Moved { inode, .. })
                    if there.meta.stamp.identity.1 == *inode && other.meta.stamp.identity.1 != *inode =>
                {
                    return Ok(false);
                }
                _ => {}
            }
        }
        match (held, self.resolver.handles.find(path)?) {
            (None, _) => Ok(true),
            (Some((place, _)), None) => self.resolver.handles.rename(&place, path, false).map(|()| true),
            (Some((place, old)), Some(there)) if old.meta.stamp.identity == there.meta.stamp.identity => {
                remove_tree(&mut self.resolver.handles, &place).map(|()| true)
            }
            (Some(_), Some(_)) => Ok(false),
        }
    }

    fn revert_append(&mut self, tail: &Tail) -> io::Result<bool> {
        let Some(entry) = self.resolver.handles.find(&tail.path)?.filter(|entry| entry.meta.size() != tail.at) else {
            return Ok(true);
        };
        let (file, meta) = entry.open(Open::Write)?;
        let is_ours = match meta.size().checked_sub(tail.at) {
            Some(added) if added == tail.size => hash_part(&file, tail.at, added)? == tail.hash,
            // A write that was cut short is known by the copy that was put by for it.
            Some(added) if added < tail.size => {
                let copy = self.resolver.handles.find(&self.temporary(&tail.path, 0, Role::New))?;
                let copy = copy.map(|copy| copy.open(Open::Read)).transpose()?;
                copy.map(|(copy, _)| hash_part(&copy, 0, added)).transpose()? == Some(hash_part(&file, tail.at, added)?)
            }
            _ => false,
        };
        if is_ours {
            file.set_len(tail.at)?;
            _ = tail.modified.try_into().map(|modified| file.set_modified(modified));
        }
        Ok(is_ours)
    }

    fn revert_truncate(&mut self, number: usize, tail: &Tail) -> io::Result<bool> {
        let slot = self.slot(number).ok_or(ErrorKind::NotFound)?;
        let Some((entry, cut)) = self.resolver.handles.find(&tail.path)?.zip(self.resolver.handles.find(&slot)?) else {
            return Ok(true);
        };
        if entry.meta.size() == tail.at {
            io::copy(&mut cut.open(Open::Read)?.0, &mut entry.open(Open::Append)?.0)?;
        } else if entry.meta.size() != tail.at + tail.size {
            return Ok(false);
        }
        remove_tree(&mut self.resolver.handles, &slot).map(|()| true)
    }

    /// Puts what an action set aside into the history: by a rename where that gives the history sole hold of it,
    /// and otherwise by a copy, which `cloner` has yet to flush. Says whether it was copied.
    pub fn keep(&mut self, number: usize, aside: &Path, cloner: &mut Cloner, job: &Job) -> Result<bool> {
        let entry = self.resolver.handles.find(aside).doing("keep", aside)?;
        let Some((entry, slot)) = entry.zip(self.slot(number)) else { return Ok(false) };
        // A copy that a kill cut short.
        remove_tree(&mut self.resolver.handles, &slot).doing("keep", aside)?;
        let is_shared = entry.meta.kind == Kind::File && entry.meta.links > 1;
        if !is_shared && self.resolver.handles.rename(aside, &slot, false).is_ok() {
            return Ok(false);
        }
        cloner.tree(&mut self.resolver, aside, &slot, job).map(|()| true)
    }

    pub fn print(&mut self, path: &Path, by_content: bool, job: &Job) -> Result<Print> {
        Print::of(&mut self.resolver, &Tree::default(), path, by_content, job)
    }
}
