//! Which changes stand, given that an undo is a change too and can be undone in its turn.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::record::{Action, Header};
use super::state_dir::StateDir;
use super::{Change, History};
use crate::advice::Note;
use crate::change::commit::fingerprint::Fingerprint;
use crate::error::{Code, Error, Result};
use crate::sandbox::{DirCache, Need};

#[derive(Clone, Copy)]
pub(in crate::change) struct Standing {
    pub id: u64,
    /// Its latest redo, unless that redid other changes too.
    pub redo: Option<u64>,
}

impl Standing {
    pub fn latest(self) -> u64 {
        self.redo.unwrap_or(self.id)
    }
}

impl StateDir {
    /// The change that undid this one, the one that undid that, and so on.
    fn reversals(&self, id: u64) -> impl Iterator<Item = u64> {
        std::iter::successors(self.undone_by(id), |later| self.undone_by(*later))
    }

    pub(super) fn stands(&self, id: u64) -> bool {
        self.reversals(id).count().is_multiple_of(2)
    }
}

impl History<'_> {
    fn is_partly_in_reach(&self, header: &Header) -> bool {
        header.paths.iter().any(|(path, kind)| self.context.sandbox.check(path, *kind, Need::Read).is_ok())
    }

    /// A change in reach, no older than `first`, that stood when it was dropped for its size.
    pub(in crate::change) fn dropped_since(&self, first: u64) -> Option<u64> {
        self.state_dir
            .dropped()
            .find(|header| header.id >= first && self.is_partly_in_reach(header))
            .map(|header| header.id)
    }

    /// The paths of the changes after one that stand and are no undo, but for those that are being reversed.
    pub(in crate::change) fn touched_after(&self, id: u64, reversed: &[u64]) -> HashSet<PathBuf> {
        let later = self
            .state_dir
            .ids()
            .into_iter()
            .filter(|later| *later > id && !reversed.contains(later) && self.state_dir.stands(*later));
        let headers = later.filter_map(|later| self.state_dir.header(later)).filter(|header| header.undoes.is_none());
        headers.flat_map(|header| header.paths).map(|(path, _)| path.0).collect()
    }

    /// A change that stands, with the redo that brought it back.
    pub(in crate::change) fn standing(&self, id: u64) -> Result<Standing> {
        self.change(id)?;
        let reversals: Vec<u64> = self.state_dir.reversals(id).collect();
        let Some(&last) = reversals.last() else { return Ok(Standing { id, redo: None }) };
        let is_alone = |later: &u64| self.state_dir.header(*later).is_some_and(|header| header.also_undoes.is_empty());
        if self.state_dir.stands(id) {
            return Ok(Standing { id, redo: reversals.iter().all(is_alone).then_some(last) });
        }
        let undone =
            Error::new(Code::InvalidArgument, format!("Change {id} has already been undone, by change {last}"));
        Err(if self.change(last).is_ok() {
            undone.hint(format!("To bring it back, undo change {last}."))
        } else {
            undone
        })
    }

    /// The changes to reverse, the one last made or redone first, in order to get back to before a change.
    pub(in crate::change) fn standing_since(&self, first: u64) -> Result<Vec<Standing>> {
        self.change(first)?;
        let mut records = Vec::new();
        for id in self.state_dir.ids().into_iter().filter(|id| *id >= first && self.state_dir.stands(*id)) {
            let Some(change) = self.visible(id)? else {
                self.check_wholly_outside(id)?;
                continue;
            };
            // An undo within the run cancels out with what it undid.
            let (earlier, within): (Vec<u64>, Vec<u64>) = change.undone.iter().partition(|undone| **undone < first);
            match (earlier.iter().min(), within.is_empty()) {
                (_, true) => records.push(self.standing(id)?),
                (None, false) => {}
                (Some(start), false) => {
                    let cause = format!("Change {id} undid a run that begins before change {first}, at change {start}");
                    return Err(Error::argument(cause).hint("Start at the beginning of that run, or after it."));
                }
            }
        }
        records.sort_unstable_by_key(|change| std::cmp::Reverse(change.latest()));
        Ok(records)
    }

    /// Refuses to pass over a change that lies partly in reach, since what came before it may depend on its part here.
    fn check_wholly_outside(&self, id: u64) -> Result<()> {
        match self.state_dir.header(id).filter(|header| self.is_partly_in_reach(header)) {
            None => Ok(()),
            Some(Header { tool, .. }) => {
                let tool = crate::display::Shown::shown(&tool);
                let cause =
                    format!("Change {id} ({tool}) is newer, and also touches files that are out of reach from here");
                Err(Error::new(Code::Conflict, cause)
                    .hint(format!("fsmcp history {id} shows it. Name the change to undo.")))
            }
        }
    }

    /// Whether a change has an effect that an undo would step back from. An undo has none, and a redo only while
    /// something that it brought back stands.
    fn is_undoable(&self, header: &Header) -> bool {
        let brought_back = || header.undone().filter_map(|undo| self.state_dir.header(undo));
        let is_spent = |undo: Header| undo.undoes.is_some() && !undo.undone().any(|id| self.state_dir.stands(id));
        !header.steps_back && self.state_dir.stands(header.id) && !brought_back().any(is_spent)
    }

    /// The newest change that stands and is no undo, and a note on each damaged change that was skipped.
    pub fn last_standing(&self) -> Result<(Change, Vec<Note>)> {
        let mut damaged = Vec::new();
        for id in self.state_dir.ids().into_iter().rev() {
            match self.visible(id) {
                Err(damage) => damaged.push(damage.cause),
                Ok(_) if !self.state_dir.header(id).is_some_and(|header| self.is_undoable(&header)) => {}
                Ok(Some(change)) => return Ok((change, damaged.into_iter().map(Note::new).collect())),
                Ok(None) => self.check_wholly_outside(id)?,
            }
        }
        let none = Error::new(Code::NotFound, "There is no change to undo in the allowed directories");
        Err(damaged.into_iter().fold(none, Error::hint).hint("fsmcp history --all lists those made elsewhere."))
    }

    /// Where the history keeps what an action displaced from `path`. An undo may have taken it out, and then a redo
    /// has it.
    pub(in crate::change) fn locate(&self, id: u64, action: usize, path: &Path, wanted: &Fingerprint) -> PathBuf {
        let mut dirs = DirCache::new(&self.context.sandbox);
        let mut exists = |slot: &PathBuf| dirs.find(slot).is_ok_and(|entry| entry.is_some());
        let own = self.state_dir.slot(id, action);
        if exists(&own) {
            return own;
        }
        let mut alike = Vec::new();
        for redo in self.state_dir.reversals(id).skip(1).step_by(2).filter_map(|redo| self.record(redo).ok()) {
            for (number, action) in redo.actions().enumerate().filter(|(_, action)| action.path() == path) {
                if let Action::Swap { old: Some(old), .. } = action
                    && (old.kind, old.size) == (wanted.kind, wanted.size)
                {
                    alike.push((self.state_dir.slot(redo.header.id, number), old == wanted));
                }
            }
        }
        alike.retain(|(slot, _)| exists(slot));
        // A tree's fingerprint goes by times, which the undo and the redo may have changed.
        let is_only = alike.len() == 1;
        alike.into_iter().find(|(_, is_equal)| *is_equal || is_only).map_or(own, |(slot, _)| slot)
    }
}
