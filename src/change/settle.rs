//! Ends a change one way or the other: finishes it or rolls it back, in its own process or after a kill.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::action::Work;
use super::clone::{Cloner, move_piecemeal, remove_tree};
use super::journal::Journal;
use super::plan::common_directory;
use super::record::{Action, Incoming, Line, Record, Role};
use crate::context::Context;
use crate::error::{Code, Error, IoContext, Result};
use crate::job::{Job, lock};
use crate::sandbox::{Handles, Kind, Need, TreeLock, is_within};
use crate::shown::Shown;

/// Something that an action left under a temporary name.
struct Aside {
    number: usize,
    path: PathBuf,
    /// Whether undo needs it. The original of a move between file systems is not needed.
    is_displaced: bool,
}

impl Work<'_> {
    /// Where each thing that was set aside lies now, since later actions may have moved its directory.
    fn asides(&self) -> Vec<Aside> {
        let mut asides: Vec<Aside> = Vec::new();
        for (number, action) in self.record.actions().enumerate() {
            let Action::Swap { path, new, old } = action else {
                asides.push(Aside { number, path: self.temporary(action.path(), 0, Role::New), is_displaced: false });
                continue;
            };
            let mut follow = |from: &Path, to: &Path| {
                for aside in asides.iter_mut().filter(|aside| is_within(&aside.path, from)) {
                    aside.path = to.join(aside.path.strip_prefix(from).unwrap_or(from));
                }
            };
            let displaced = old.as_ref().map(|old| (self.temporary(path, number, Role::Old), old.kind));
            let source = action
                .source()
                .filter(|_| matches!(new, Incoming::Carried { .. }))
                .map(|from| self.temporary(from, number, Role::Source));
            if let Some((aside, Kind::Directory)) = &displaced {
                follow(path, aside);
            }
            match (new, &source) {
                (Incoming::Moved { from, kind: Kind::Directory, .. } | Incoming::Respelled { from }, _) => {
                    follow(from, path)
                }
                (Incoming::Carried { from, print }, Some(source)) if print.kind == Kind::Directory => {
                    follow(from, source)
                }
                _ => {}
            }
            asides.extend(displaced.map(|(path, _)| Aside { number, path, is_displaced: true }));
            asides.extend(source.map(|path| Aside { number, path, is_displaced: false }));
        }
        asides
    }

    /// Puts all that the change displaced into the history. Until this is done, it can still be rolled back.
    pub fn keep_displaced(&mut self, job: &Job) -> Result<()> {
        let Some(journal) = self.journal.clone().filter(|_| self.record.header.keeps) else { return Ok(()) };
        let (mut cloner, mut has_copies) = (Cloner::default(), false);
        for aside in self.asides().iter().filter(|aside| aside.is_displaced) {
            let kept = self.keep(aside.number, &aside.path, &mut cloner, job);
            has_copies |= kept
                .map_err(|error| if error.code == Code::Cancelled { error } else { journal.failure(error.message) })?;
        }
        if has_copies {
            cloner.finish(&mut self.resolver.handles).map_err(|cause| journal.failure(cause))
        } else {
            Ok(())
        }
    }

    /// Clears the temporary names away and closes the record. The change stands whatever happens here, so trouble
    /// comes back as notes, and the next call tries again.
    pub fn finish(&mut self, undo_limit: u64) -> Vec<String> {
        let mut notes = Vec::new();
        let Some(journal) = self.journal.clone() else { return self.clear_asides() };
        // Says that the history has all it needs, so that a half-cleared tree is never kept again in its place.
        let sealed = journal.seal(self.record.header.id);
        notes.extend(sealed.as_ref().err().map(|cause| journal.failure(cause).message));
        if sealed.is_ok() {
            notes.extend(self.clear_asides());
        }
        if !notes.is_empty() {
            return notes;
        }
        if !self.record.header.keeps {
            journal.discard(self.record.header.id);
            return notes;
        }
        let bytes = self.record.actions().map(|action| match action {
            Action::Swap { new, old, .. } => {
                let taken = if let Incoming::Restored { print, .. } = new { print.size } else { 0 };
                (old.as_ref().map_or(0, |old| old.size) as i64).saturating_sub_unsigned(taken)
            }
            Action::Truncate(tail) => tail.size as i64,
            Action::Append(_) => 0,
        });
        let completed = journal.complete(&self.record, bytes.fold(0, i64::saturating_add));
        self.record.file = None;
        let retained =
            completed.and_then(|()| journal.retain(&mut self.resolver.handles, self.record.header.id, undo_limit));
        notes.extend(retained.err().map(|cause| journal.failure(cause).message));
        notes
    }

    fn clear_asides(&mut self) -> Vec<String> {
        let asides = self.asides();
        let clear =
            |aside: Aside| remove_tree(&mut self.resolver.handles, &aside.path).doing("clear away", &aside.path).err();
        asides.into_iter().filter_map(clear).map(|error| error.message).collect()
    }

    /// Takes back all that the record says, last first. Gives a note on each path that had to be left as it is.
    pub fn roll_back(&mut self) -> Result<Vec<String>> {
        let (mut notes, mut number) = (Vec::new(), self.record.actions().count());
        self.resolver.handles.close_all();
        while let Some(line) = self.record.last().cloned() {
            match &line {
                Line::Applied(_) => {}
                Line::Staging(path) => remove_tree(&mut self.resolver.handles, path).doing("clear away", path)?,
                Line::Piecemeal { from, to } => {
                    move_piecemeal(&mut self.resolver.handles, to, from).doing("restore", from)?
                }
                Line::Action(action) => {
                    number -= 1;
                    match self.revert(number, action)? {
                        Some(changed) => notes.push(self.spare(number, action, &changed)?),
                        // A copy that was made for the history.
                        None => self
                            .slot(number)
                            .map_or(Ok(()), |slot| remove_tree(&mut self.resolver.handles, &slot))
                            .doing("restore", action.path())?,
                    }
                }
            }
            self.record.pop().doing("roll back", &self.record.header.paths[0].0)?;
        }
        self.journal.iter().for_each(|journal| journal.discard(self.record.header.id));
        Ok(notes)
    }

    /// Leaves a path that somebody has changed, and saves what the action had set aside for it.
    fn spare(&mut self, number: usize, action: &Action, changed: &Path) -> Result<String> {
        let mut note = format!("{} has been changed since, so it was left as it is", changed.shown());
        let old = self.temporary(action.path(), number, Role::Old);
        let mut cloner = Cloner::default();
        if self.keep(number, &old, &mut cloner, &Job::default())? {
            cloner
                .finish(&mut self.resolver.handles)
                .and_then(|()| remove_tree(&mut self.resolver.handles, &old))
                .doing("keep", &old)?;
        }
        let source = action.source().map(|from| self.temporary(from, number, Role::Source));
        for place in [Some(old), self.slot(number), source].into_iter().flatten() {
            if self.exists(&place).unwrap_or(false) {
                note += &format!("; its earlier form is at {}", place.shown());
            }
        }
        Ok(note)
    }
}

/// The abandoned changes that lie wholly where this process may make changes.
fn abandoned(context: &Context) -> Option<(Journal, Vec<Record>)> {
    if context.settings.policy.read_only || !Journal::has_active(&context.settings) {
        return None;
    }
    let (journal, sandbox) = (Journal::open(&context.settings).ok()?, &context.sandbox);
    let is_ours = |record: &Record| {
        record.header.paths.iter().all(|(path, kind)| sandbox.check(path, *kind, Need::Change).is_ok())
            && record.paths().all(|path| sandbox.check(path, Kind::Directory, Need::Nothing).is_ok())
            // While a directory is unmounted, what is in it only seems to be gone.
            && record.paths().next().and_then(Path::parent).is_none_or(|first| Handles::new(sandbox).folder(first).is_ok())
    };
    let records: Vec<Record> = journal.claim_abandoned().into_iter().filter(is_ours).collect();
    (!records.is_empty()).then_some((journal, records))
}

pub(super) fn is_due(context: &Context) -> bool {
    abandoned(context).is_some()
}

/// Finishes or rolls back each change that a killed process left in these directories, and says what it did.
pub fn recover(context: &Context) -> Vec<String> {
    // A second call must wait for the first, or it would see the files half restored.
    static RECOVERING: Mutex<()> = Mutex::new(());
    let _alone = lock(&RECOVERING);
    let Some((journal, records)) = abandoned(context) else { return Vec::new() };
    let mut notes = Vec::new();
    for record in records {
        let (id, first) = (record.header.id, record.header.paths[0].0.shown().into_owned());
        let work = Work { resolver: context.resolver(), record, journal: Some(journal.clone()) };
        let outcome = settle(context, work, &journal)
            .unwrap_or_else(|error| vec![format!("it could not be settled yet: {}", error.message)]);
        notes.push(format!("an interrupted change ({id}) to {first} was found: {}", outcome.join("; ")));
    }
    notes.iter().for_each(|note| tracing::warn!("{note}"));
    notes
}

fn settle(context: &Context, mut work: Work, journal: &Journal) -> Result<Vec<String>> {
    let _lock = common_directory(work.record.paths()).map(|top| TreeLock::take(&top, &context.job)).transpose()?;
    if !work.record.is_applied() {
        return Ok([vec!["it was rolled back".to_owned()], work.roll_back()?].concat());
    }
    if !journal.is_sealed(work.record.header.id) {
        work.keep_displaced(&Job::default())?;
    }
    Ok([vec!["it was finished".to_owned()], work.finish(context.settings.undo_limit)].concat())
}

/// The error for a commit that failed, once it has been rolled back as far as it can be.
pub(super) fn abandon(work: &mut Work, error: Error) -> Error {
    let trouble = match work.roll_back() {
        Ok(left) if left.is_empty() => return error,
        Ok(left) => left.join("; "),
        Err(failure) => format!("{}; the next call will try again", failure.message),
    };
    Error { code: Code::Incomplete, ..error }.hint(format!("It could not be wholly taken back: {trouble}."))
}
