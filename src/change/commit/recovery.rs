//! Finds the changes that killed processes left in the allowed directories, and settles them.

use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::apply::Transaction;
use crate::advice::Note;
use crate::change::history::record::Record;
use crate::change::history::state_dir::StateDir;
use crate::context::Context;
use crate::display::Shown;
use crate::error::Result;
use crate::job::{Job, lock};
use crate::sandbox::{DirCache, Kind, LockSet, Need, TreeLock};

/// How long other calls wait for a recovery. Past this it may be stuck, on a disk that they do not need.
const PATIENCE: Duration = Duration::from_millis(500);

/// When the recovery that is under way in this process began.
static RECOVERING_SINCE: Mutex<Option<Instant>> = Mutex::new(None);
static RECOVERED: Condvar = Condvar::new();

/// The right to recover. Other calls wait for its holder, or they would see the files half restored.
struct Turn;

impl Turn {
    /// None if the holder is taking too long.
    fn take() -> Option<Self> {
        let mut since = lock(&RECOVERING_SINCE);
        while let Some(began) = *since {
            let left = PATIENCE.checked_sub(began.elapsed())?;
            since = RECOVERED.wait_timeout(since, left).unwrap_or_else(PoisonError::into_inner).0;
        }
        *since = Some(Instant::now());
        Some(Self)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *lock(&RECOVERING_SINCE) = None;
        RECOVERED.notify_all();
    }
}

/// Whether a change lies wholly where this process may make changes.
fn is_in_reach(Context { sandbox, job, .. }: &Context, record: &Record) -> bool {
    // The change itself may have moved or deleted any directory but that of its shallowest path.
    let fixed = record.paths().min_by_key(|path| path.components().count()).and_then(Path::parent);
    // While a directory is unmounted, what is in it only seems to be gone.
    let is_mounted = |fixed: &Path| {
        job.working_on(fixed);
        DirCache::new(sandbox).folder(fixed).is_ok()
    };
    record.header.paths.iter().all(|(path, kind)| sandbox.check(path, *kind, Need::Change).is_ok())
        && record.paths().all(|path| sandbox.check(path, Kind::Directory, Need::Nothing).is_ok())
        && fixed.is_none_or(is_mounted)
}

/// The abandoned changes within reach that `matter`, newest first.
fn abandoned(context: &Context, matters: impl Fn(&Record) -> bool) -> Option<(StateDir, Vec<Record>)> {
    if context.settings.policy.read_only {
        return None;
    }
    context.job.working_on(context.settings.policy.state_dir.as_ref()?);
    if !StateDir::has_active(&context.settings) {
        return None;
    }
    let state_dir = StateDir::open(context).ok()?;
    let records = state_dir.active_ids().into_iter().rev().filter_map(|id| state_dir.abandoned(id));
    let records: Vec<Record> = records.filter(|record| matters(record) && is_in_reach(context, record)).collect();
    (!records.is_empty()).then_some((state_dir, records))
}

/// Finishes or rolls back each change that a killed process left in these directories, and says what it did.
pub fn recover(context: &Context) -> Vec<Note> {
    let Some(_turn) = Turn::take() else {
        return vec!["another call is still checking for an interrupted change, part of which may show".into()];
    };
    abandoned(context, |_| true)
        .map(|(state_dir, records)| settle_all(context, &state_dir, &records))
        .unwrap_or_default()
}

/// Settles the abandoned changes to what `held` has locked, whose last holder may have been killed. Gives None if
/// there are none; otherwise the lock has been let go.
pub fn recover_under(context: &Context, held: &mut Option<TreeLock>) -> Option<Vec<Note>> {
    let set = &held.as_ref()?.set;
    let (state_dir, records) = abandoned(context, |record| record.paths().any(|path| set.overlaps(path)))?;
    *held = None;
    Some(settle_all(context, &state_dir, &records))
}

fn settle_all(context: &Context, state_dir: &StateDir, records: &[Record]) -> Vec<Note> {
    let mut notes = Vec::new();
    for record in records {
        let outcome = settle(context, state_dir, record)
            .unwrap_or_else(|error| vec![format!("it could not be settled yet: {error}")]);
        if !outcome.is_empty() {
            let (id, first) = (record.header.id, record.header.paths[0].0.shown());
            let note = format!("an interrupted change ({id}) to {first} was found: {}", outcome.join("; "));
            tracing::warn!("{note}");
            notes.push(note.into());
        }
    }
    notes
}

/// Says what was done, which is nothing if another process came first.
fn settle(context: &Context, state_dir: &StateDir, seen: &Record) -> Result<Vec<String>> {
    // The tree is locked before the record is claimed, so whoever holds the tree sees that it is still half changed.
    let _lock = TreeLock::take(LockSet::for_paths(seen.paths(), &context.job)?, &context.job)?;
    let Some(record) = state_dir.claim(seen.header.id)? else { return Ok(Vec::new()) };
    let mut transaction =
        Transaction { resolver: context.resolver(), record, state_dir: Some(state_dir.clone()), was_interrupted: true };
    if transaction.record.is_applied() {
        // If the history cannot take what was displaced, the change goes back, as it would have in its own process.
        if state_dir.is_sealed(seen.header.id) || transaction.keep_displaced(&Job::default()).is_ok() {
            return Ok([vec!["it was finished".to_owned()], transaction.finish(context.settings.undo_limit)].concat());
        }
    } else if transaction.record.is_damaged {
        state_dir.shelve(seen.header.id);
        return Ok(vec!["its record is damaged, so all was left as it is".to_owned()]);
    }
    Ok([vec!["it was rolled back".to_owned()], transaction.roll_back()?].concat())
}
