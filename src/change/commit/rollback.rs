//! Rolls a change back, last record line first, after a failure or a crash.

use std::path::Path;

use super::apply::Transaction;
use super::tree_copy::{TreeCopier, move_piecemeal, remove_tree};
use crate::change::history::record::{Action, RecordLine, TempRole};
use crate::display::Shown;
use crate::error::{Code, Error, IoContext, Result};
use crate::job::Job;

impl Transaction<'_> {
    /// Reverts every recorded line, last first. Returns a note on each path that had to be left as it is.
    pub fn roll_back(&mut self) -> Result<Vec<String>> {
        let (mut notes, mut number) = (Vec::new(), self.record.actions().count());
        self.resolver.dirs.close_all();
        while let Some(line) = self.record.last().cloned() {
            match &line {
                RecordLine::Applied(_) => {}
                RecordLine::Staging(path) => remove_tree(&mut self.resolver.dirs, path).doing("clear away", path)?,
                RecordLine::Piecemeal { from, to } => {
                    move_piecemeal(&mut self.resolver.dirs, to, from).doing("restore", from)?
                }
                RecordLine::Action(action) => {
                    number -= 1;
                    if let Some(changed) = self.revert(number, action)? {
                        notes.push(self.keep_conflicting(number, action, &changed)?);
                    }
                }
            }
            self.record.pop().doing("roll back", &self.record.header.paths[0].0)?;
        }
        if let Some(state_dir) = &self.state_dir {
            state_dir.discard(self.record.header.id);
            // If this fails, pruning only starts a little late.
            _ = state_dir.for_cleanup().release(&self.record.header, 0);
        }
        Ok(notes)
    }

    /// Leaves a path that another program has changed, saves the version that the action displaced, and returns a note.
    fn keep_conflicting(&mut self, number: usize, action: &Action, changed: &Path) -> Result<String> {
        let mut note = format!("{} has been changed since, so it was left as it is", changed.shown());
        let old = self.temporary(action.path(), number, TempRole::Old);
        let mut copier = TreeCopier::default();
        if self.keep(number, &old, &mut copier, &Job::default())? {
            copier
                .finish(&mut self.resolver.dirs)
                .and_then(|()| remove_tree(&mut self.resolver.dirs, &old))
                .doing("keep", &old)?;
        }
        let source = action.source().map(|from| self.temporary(from, number, TempRole::Source));
        for place in [Some(old), self.slot(number), source].into_iter().flatten() {
            if self.exists(&place).unwrap_or(false) {
                note += &format!("; its earlier form is at {}", place.shown());
            }
        }
        Ok(note)
    }
}

/// The error for a commit that failed, once it has been rolled back as far as it can be.
pub fn roll_back_after(transaction: &mut Transaction, error: Error) -> Error {
    // Removes the saved bytes of an append or truncation that failed before it was recorded.
    _ = transaction.clear_slot(transaction.record.actions().count());
    let trouble = match transaction.roll_back() {
        Ok(left) if left.is_empty() => return error,
        Ok(left) => left.join("; "),
        Err(failure) => format!("{failure}; the next call will try again"),
    };
    error.with_code(Code::Incomplete).hint(format!("It could not be wholly taken back: {trouble}."))
}
