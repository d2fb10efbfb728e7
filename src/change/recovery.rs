//! Finds the changes that killed processes left in the allowed directories, and settles them.

use std::path::Path;
use std::sync::Mutex;

use super::action::Work;
use super::journal::Journal;
use super::plan::common_directory;
use super::record::Record;
use crate::context::Context;
use crate::error::Result;
use crate::job::{Job, lock};
use crate::sandbox::{Handles, Kind, Need, Sandbox, TreeLock};
use crate::shown::Shown;

/// Whether a change lies wholly where this process may make changes.
fn is_in_reach(sandbox: &Sandbox, record: &Record) -> bool {
    // The change itself may have moved or deleted any directory but that of its shallowest path.
    let fixed = record.paths().min_by_key(|path| path.components().count()).and_then(Path::parent);
    record.header.paths.iter().all(|(path, kind)| sandbox.check(path, *kind, Need::Change).is_ok())
        && record.paths().all(|path| sandbox.check(path, Kind::Directory, Need::Nothing).is_ok())
        // While a directory is unmounted, what is in it only seems to be gone.
        && fixed.is_none_or(|fixed| Handles::new(sandbox).folder(fixed).is_ok())
}

/// The abandoned changes within reach, newest first.
fn abandoned(context: &Context) -> Option<(Journal, Vec<Record>)> {
    if context.settings.policy.read_only || !Journal::has_active(&context.settings) {
        return None;
    }
    let journal = Journal::open(&context.settings).ok()?;
    let records = journal.active_ids().into_iter().rev().filter_map(|id| journal.abandoned(id, false));
    let records: Vec<Record> = records.filter(|record| is_in_reach(&context.sandbox, record)).collect();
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
        let outcome = settle(context, &journal, &record)
            .unwrap_or_else(|error| vec![format!("it could not be settled yet: {}", error.message)]);
        if !outcome.is_empty() {
            let (id, first) = (record.header.id, record.header.paths[0].0.shown());
            notes.push(format!("an interrupted change ({id}) to {first} was found: {}", outcome.join("; ")));
        }
    }
    notes.iter().for_each(|note| tracing::warn!("{note}"));
    notes
}

/// Says what was done, which is nothing if another process came first.
fn settle(context: &Context, journal: &Journal, seen: &Record) -> Result<Vec<String>> {
    // The tree is locked before the record is claimed, so whoever holds the tree sees that it is still half changed.
    let _lock = common_directory(seen.paths()).map(|top| TreeLock::take(&top, &context.job)).transpose()?;
    let Some(record) = journal.abandoned(seen.header.id, true) else { return Ok(Vec::new()) };
    let mut work = Work { resolver: context.resolver(), record, journal: Some(journal.clone()), was_interrupted: true };
    if work.record.is_applied() {
        // If the history cannot take what was displaced, the change goes back, as it would have in its own process.
        if journal.is_sealed(seen.header.id) || work.keep_displaced(&Job::default()).is_ok() {
            return Ok([vec!["it was finished".to_owned()], work.finish(context.settings.undo_limit)].concat());
        }
    } else if work.record.is_damaged {
        journal.shelve(seen.header.id);
        return Ok(vec!["its record is damaged, so all was left as it is".to_owned()]);
    }
    Ok([vec!["it was rolled back".to_owned()], work.roll_back()?].concat())
}
