//! The listings and filters that count while their stamps are unchanged.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Index;
use crate::job::lock;
use crate::sandbox::{Contents, Folder, Listing, Meta, Stamp, platform};
use crate::text::grams::Filter;

/// What an entry costs beside its filter.
const ENTRY_BYTES: usize = 450;
/// This leaves room for the rest of the process within 150 MiB.
const MOST_BYTES: usize = 126 << 20;
/// A file changed more recently could change again within one timestamp tick, and keep its mtime and ctime.
pub(super) const SETTLED_AFTER: Duration = Duration::from_secs(2);

/// The time so long ago, in nanoseconds since the Unix epoch.
pub(super) fn time_before(span: Duration) -> i128 {
    jiff::Timestamp::now().as_nanosecond() - span.as_nanos() as i128
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct FileVersion {
    pub stamp: Stamp,
    /// How many writers were seen to close it. One that had it mapped may have left its stamp as it was.
    closes: u32,
}

#[derive(Clone)]
pub(super) struct KnownFile {
    pub version: FileVersion,
    /// None for a binary file.
    pub filter: Option<Filter>,
}

/// Files are stored by directory, in listing order, so that a search reads memory sequentially.
pub(super) struct KnownDirectory {
    /// The stamp for which `listing` is valid. None if the directory had changed too recently to trust it.
    stamp: Option<Stamp>,
    listing: Arc<Listing>,
    /// One for each entry of the listing.
    pub files: Mutex<Vec<Option<KnownFile>>>,
    /// The last pass that saw it.
    pub pass: AtomicUsize,
}

impl KnownDirectory {
    /// The index in its own listing of the name at index `at` in `current`.
    pub fn position(&self, current: &Arc<Listing>, at: usize) -> Option<usize> {
        if Arc::ptr_eq(&self.listing, current) {
            return Some(at);
        }
        self.listing.binary_search_by(|(name, _)| name.order(&current[at].0)).ok()
    }
}

impl Index {
    pub(super) fn bytes(&self) -> usize {
        self.entries.load(Relaxed) * ENTRY_BYTES + Filter::bytes_of_all()
    }

    pub(super) fn is_nearly_full(&self) -> bool {
        self.bytes() > MOST_BYTES / 16 * 15
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes() > MOST_BYTES
    }

    pub(super) fn version_of(&self, file: &Meta) -> FileVersion {
        FileVersion { stamp: file.stamp, closes: self.watch().map_or(0, |watch| watch.closes_by_writers(file)) }
    }

    pub(super) fn directory(&self, stamp: &Stamp) -> Option<Arc<KnownDirectory>> {
        lock(&self.directories).get(&stamp.identity).cloned()
    }

    /// A directory's listing, if it cannot have changed.
    pub(super) fn listing(&self, stamp: &Stamp) -> Option<Arc<Listing>> {
        self.directory(stamp).filter(|known| known.stamp == Some(*stamp)).map(|known| known.listing.clone())
    }

    /// Keeps a directory as it is listed now, with the filters that it had. A ctime before `settled` can be trusted.
    pub(super) fn keep(&self, folder: &Folder, contents: &Contents, settled: i128) -> Option<Arc<KnownDirectory>> {
        let (stamp, listing) = (contents.stamp?, &contents.listing);
        if let Some(known) = self.directory(&stamp).filter(|known| Arc::ptr_eq(&known.listing, listing)) {
            return Some(known);
        }
        // Make the system calls before taking the mutex, since searches wait for it.
        if !folder.as_file().is_ok_and(|file| platform::stamp_is_reliable(&file)) {
            return None;
        }
        let mut directories = lock(&self.directories);
        let earlier = directories.get(&stamp.identity).cloned();
        if earlier.is_none() && self.is_full() {
            return None;
        }
        let carried = |at| earlier.as_ref().and_then(|known| lock(&known.files)[known.position(listing, at)?].clone());
        let known = Arc::new(KnownDirectory {
            stamp: Some(stamp).filter(|stamp| stamp.changed < settled),
            listing: listing.clone(),
            files: Mutex::new((0..listing.len()).map(carried).collect()),
            pass: AtomicUsize::new(0),
        });
        self.entries.fetch_add(listing.len(), Relaxed);
        self.entries.fetch_sub(earlier.map_or(0, |earlier| earlier.listing.len()), Relaxed);
        directories.insert(stamp.identity, known.clone());
        Some(known)
    }

    /// Drops other trees, and directories that are gone. Says whether there were any.
    pub(super) fn drop_unseen(&self, pass: usize) -> bool {
        let unseen: Vec<_> = lock(&self.directories).extract_if(|_, known| known.pass.load(Relaxed) != pass).collect();
        for (identity, known) in &unseen {
            self.entries.fetch_sub(known.listing.len(), Relaxed);
            lock(&self.recordings).by_identity.remove(identity);
        }
        !unseen.is_empty()
    }
}
