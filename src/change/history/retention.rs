//! Keeps the history within its age and size, dropping the oldest changes first.
#![expect(clippy::disallowed_methods, reason = "these are fsmcp's own files")]

use std::time::Duration;
use std::{fs, io};

use super::state_dir::{Ledger, StateDir, numbers_in, private_file};
use crate::change::commit::tree_copy::remove_tree;
use crate::sandbox::DirCache;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

impl StateDir {
    pub(in crate::change) fn bytes_in(&self, id: u64) -> u64 {
        let entries = walkdir::WalkDir::new(self.entry(id)).into_iter().flatten();
        entries
            .filter(|entry| entry.file_type().is_file())
            .filter_map(|entry| entry.metadata().ok())
            .map(|meta| meta.len())
            .sum()
    }

    pub(in crate::change) fn recount(&self) -> Ledger {
        let ids = self.ids();
        Ledger {
            last_id: ids.last().copied().unwrap_or(0).min(u64::MAX / 4),
            oldest_id: ids.first().copied().unwrap_or(1),
            bytes: ids.iter().map(|id| self.bytes_in(*id)).sum(),
            last_review: numbers_in(&self.dir.join("reviews")).last().copied().unwrap_or(0),
        }
    }

    /// Removes one change from the history, unless it is in use, and gives the bytes freed.
    pub(in crate::change) fn drop_change(&self, dirs: &mut DirCache, id: u64) -> io::Result<u64> {
        let bytes = self.bytes_in(id);
        let is_free = self.with_ledger(|ledger| {
            let is_free = !self.is_in_use(id);
            // Delete the record first, so that a crash cannot leave a partial change that looks complete.
            if is_free && fs::remove_file(self.entry(id).join("record")).is_ok() {
                ledger.bytes = ledger.bytes.saturating_sub(bytes);
            }
            Ok(is_free)
        })?;
        if !is_free {
            return Ok(0);
        }
        remove_tree(dirs, &self.entry(id))?;
        Ok(bytes)
    }

    /// Drops changes older than `newest` until the rest are young enough and fit in `limit`.
    pub(in crate::change) fn retain(&self, dirs: &mut DirCache, newest: u64, limit: u64) -> io::Result<()> {
        let mut pruning = None;
        loop {
            let Ledger { oldest_id, bytes, .. } = self.with_ledger(|ledger| Ok(*ledger))?;
            let entry = self.entry(oldest_id);
            let written =
                fs::metadata(entry.join("record")).or_else(|_| fs::metadata(&entry)).and_then(|meta| meta.modified());
            let is_young = written.is_ok_and(|written| written.elapsed().unwrap_or_default() <= KEPT_FOR);
            if oldest_id >= newest || is_young && bytes <= limit {
                return Ok(());
            }
            if pruning.is_none() {
                let lock = private_file().create(true).open(self.dir.join("pruning"))?;
                if lock.try_lock().is_err() {
                    return Ok(());
                }
                pruning = Some(lock);
            }
            if let Err(cause) = self.drop_change(dirs, oldest_id) {
                tracing::warn!("change {oldest_id} cannot be dropped from the history: {cause}");
            }
            // Skips a long gap in the ids, such as `history --prune` leaves, in one step.
            let is_gap = (1..=2).all(|step| !self.entry(oldest_id + step).exists());
            let next = if is_gap {
                self.ids().into_iter().find(|id| *id > oldest_id).unwrap_or(newest)
            } else {
                oldest_id + 1
            };
            self.with_ledger(|ledger| {
                ledger.oldest_id = next;
                // With one change left, recounting is cheap and corrects any drift.
                if next >= newest && ledger.last_id == newest {
                    ledger.bytes = self.bytes_in(newest);
                }
                Ok(())
            })?;
        }
    }
}
