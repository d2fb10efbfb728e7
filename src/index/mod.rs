//! An in-memory n-gram filter for each file, which lets a server's later searches skip files that cannot match.
//!
//! Every search still stats each file and directory, and uses a filter or a listing only if its `Stamp` is unchanged.
//! So a search right after a write sees it, with no file watcher that could miss an event.

mod build;
mod grams;
mod lookup;
mod scan;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use self::grams::Filter;
pub use self::lookup::{Cursor, Lookup};
pub use self::scan::{Scanned, scan};
use crate::job::lock;
use crate::sandbox::{Listing, Stamp};

/// What an entry costs beside its filter.
const ENTRY_BYTES: usize = 200;

struct KnownFile {
    stamp: Stamp,
    /// None for a binary file.
    filter: Option<Filter>,
}

impl KnownFile {
    fn bytes(&self) -> usize {
        self.filter.as_ref().map_or(0, Filter::bytes)
    }
}

/// Files are stored by directory, in listing order, so that a search reads memory sequentially.
struct KnownDirectory {
    /// The stamp for which `listing` is valid. None if the directory had changed too recently to trust it.
    stamp: Option<Stamp>,
    listing: Arc<Listing>,
    /// One for each entry of the listing.
    files: Mutex<Vec<Option<KnownFile>>>,
    /// The last pass that saw it.
    pass: AtomicUsize,
}

impl KnownDirectory {
    fn bytes(&self) -> usize {
        lock(&self.files).iter().map(|file| ENTRY_BYTES + file.as_ref().map_or(0, KnownFile::bytes)).sum()
    }

    /// The index in `listing` of the name at index `at` in `current`.
    fn position(&self, current: &Arc<Listing>, at: usize) -> Option<usize> {
        if Arc::ptr_eq(&self.listing, current) {
            return Some(at);
        }
        self.listing.binary_search_by(|(name, _)| name.order(&current[at].0)).ok()
    }
}

#[derive(Default)]
struct Passes {
    is_running: bool,
    number: usize,
    /// For each tree indexed, how many of its files cannot have a filter, so that missing them starts no new pass.
    left_out: HashMap<PathBuf, usize>,
}

#[derive(Default)]
pub struct Index {
    /// By device and inode, so that a directory is still known after a move.
    directories: Mutex<HashMap<(u64, u64), Arc<KnownDirectory>>>,
    bytes: AtomicUsize,
    passes: Mutex<Passes>,
}

impl Index {
    fn directory(&self, stamp: &Stamp) -> Option<Arc<KnownDirectory>> {
        lock(&self.directories).get(&stamp.identity).cloned()
    }

    /// A directory's listing, if it cannot have changed.
    pub fn listing(&self, stamp: &Stamp) -> Option<Arc<Listing>> {
        self.directory(stamp).filter(|known| known.stamp == Some(*stamp)).map(|known| known.listing.clone())
    }

    fn is_empty(&self) -> bool {
        self.bytes.load(Relaxed) == 0
    }
}
