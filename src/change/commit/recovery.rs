//! Crash recovery: finishes or rolls back the changes that killed processes left in the allowed directories.

use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::apply::Transaction;
use crate::advice::Note;
use crate::change::history::record::{Header, Record};
use crate::change::history::state_dir::StateDir;
use crate::context::Context;
use crate::display::Shown;
use crate::error::Result;
use crate::job::{Job, lock};
use crate::sandbox::{DirCache, Kind, LockSet, Need, TreeLock};

/// How long other calls wait for a recovery. Past this it may be stuck, on a disk that they do not need.
const MAX_WAIT: Duration = Duration::from_millis(500);

struct Recovering {
    /// When the recovery that is under way in this process began.
    since: Option<Instant>,
    waiters: usize,
}

static RECOVERING: Mutex<Recovering> = Mutex::new(Recovering { since: None, waiters: 0 });
static RECOVERED: Condvar = Condvar::new();

/// A process-wide guard for recovery. Other calls wait for it, or they would see files half restored.
struct RecoveryGuard;

impl RecoveryGuard {
    /// None if the holder is taking too long.
    fn take() -> Option<Self> {
        let mut state = lock(&RECOVERING);
        while let Some(began) = state.since {
            let left = MAX_WAIT.checked_sub(began.elapsed())?;
            state.waiters += 1;
            state = RECOVERED.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0;
            state.waiters -= 1;
        }
        state.since = Some(Instant::now());
        Some(Self)
    }
}

impl Drop for RecoveryGuard {
    fn drop(&mut self) {
        let mut state = lock(&RECOVERING);
        state.since = None;
        // Notifying is a system call, which every tool call would pay for.
        if state.waiters > 0 {
            RECOVERED.notify_all();
        }
    }
}

/// Whether a change lies wholly where this process may make changes.
fn is_in_reach(Context { sandbox, job, .. }: &Context, record: &Record) -> bool {
    // The change may have moved or deleted any directory except the parent of its shallowest path.
    let fixed = record.paths().min_by_key(|path| path.components().count()).and_then(Path::parent);
    // Files on an unmounted volume look deleted, so recovery must wait until it is back.
    let is_mounted = |fixed: &Path| {
        job.working_on(fixed);
        DirCache::new(sandbox).folder(fixed).is_ok()
    };
    record.header.paths.iter().all(|(path, kind)| sandbox.check(path, *kind, Need::Change).is_ok())
        && record.paths().all(|path| sandbox.check(path, Kind::Directory, Need::Nothing).is_ok())
        && fixed.is_none_or(is_mounted)
}

/// The abandoned changes inside the sandbox for which `matters` is true, newest first.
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

/// News of rollbacks that ended after their calls were answered, each with the change's first path.
static UNREPORTED: Mutex<Vec<(PathBuf, String)>> = Mutex::new(Vec::new());

/// Leaves the outcome of an abandoned change for the next call that can reach its files.
pub(super) fn report_later(header: &Header, outcome: &str) {
    let first = header.paths[0].0.to_path_buf();
    let note = format!("a change to {} ran past its time limit. {}", first.shown(), outcome.trim_end_matches('.'));
    tracing::warn!("{note}");
    lock(&UNREPORTED).push((first, note));
}

/// Finishes or rolls back each change that a killed process left in these directories, and says what it did.
pub fn recover(context: &Context) -> Vec<Note> {
    let Some(_turn) = RecoveryGuard::take() else {
        return vec!["another call is still checking for an interrupted change, part of which may show".into()];
    };
    crate::change::history::retention::expire_now_and_then(context);
    let is_ours = |(path, _): &mut (PathBuf, String)| context.sandbox.check(path, Kind::File, Need::Read).is_ok();
    let mut notes: Vec<Note> = lock(&UNREPORTED).extract_if(.., is_ours).map(|(_, note)| note.into()).collect();
    if let Some((state_dir, records)) = abandoned(context, |_| true) {
        notes.extend(recover_all(context, &state_dir, &records));
    }
    notes
}

/// Recovers abandoned changes that overlap the lock `held`, whose last holder may have been killed. Returns None if
/// there are none; otherwise it releases the lock.
pub fn recover_under(context: &Context, held: &mut Option<TreeLock>) -> Option<Vec<Note>> {
    let set = &held.as_ref()?.set;
    let (state_dir, records) = abandoned(context, |record| record.paths().any(|path| set.overlaps(path)))?;
    *held = None;
    Some(recover_all(context, &state_dir, &records))
}

fn recover_all(context: &Context, state_dir: &StateDir, records: &[Record]) -> Vec<Note> {
    let mut notes = Vec::new();
    for record in records {
        let outcome = recover_one(context, state_dir, record)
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

/// Returns what was done, which is nothing if another process recovered it first.
fn recover_one(context: &Context, state_dir: &StateDir, seen: &Record) -> Result<Vec<String>> {
    // Lock the tree before claiming the record, so that any other holder of the lock still sees it as abandoned.
    let _lock = TreeLock::take(LockSet::for_paths(seen.paths(), &context.job)?, &context.job)?;
    let Some(record) = state_dir.claim(seen.header.id)? else { return Ok(Vec::new()) };
    let mut transaction =
        Transaction { resolver: context.resolver(), record, state_dir: Some(state_dir.clone()), begun: None };
    if transaction.record.is_applied() {
        // If the displaced files cannot be stored, roll back, as the original process would have.
        if state_dir.is_sealed(seen.header.id) || transaction.keep_displaced(&Job::default()).is_ok() {
            return Ok([vec!["it was finished".to_owned()], transaction.finish(context)].concat());
        }
    } else if transaction.record.is_damaged {
        state_dir.shelve(seen.header.id);
        return Ok(vec!["its record is damaged, so all was left as it is".to_owned()]);
    }
    let left = transaction.roll_back()?;
    let outcome = if left.is_empty() { "it was rolled back" } else { "it was rolled back, but not wholly" };
    Ok([vec![outcome.to_owned()], left].concat())
}
