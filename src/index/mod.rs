//! What lets a server's later walks pass over most of a tree: listings, a gram filter for each file, and recordings.
//!
//! A filter or a listing counts only while its `Stamp` is unchanged, which costs a `stat` of each entry. A recording
//! saves that too, but counts only while the kernel reports no change to its directory. So a walk sees every write.

mod bookmarks;
mod build;
mod known;
mod lookup;
mod scan;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use self::bookmarks::Bookmark;
use self::known::KnownDirectory;
pub use self::lookup::{Cursor, Lookup};
pub use self::scan::{Scanned, scan};
use crate::job::lock;
use crate::sandbox::watch::Watch;
use crate::sandbox::{Recording, Sandbox};

/// A directory's device and inode, by which it is still known after a move.
type Identity = (u64, u64);

/// What a pass covers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Tree {
    top: PathBuf,
    include_ignored: bool,
    /// Whether its files get filters. A tree that was only searched by name gets none.
    has_text: bool,
}

/// The work that a walk has to do in spite of the index.
#[derive(Clone, Copy, Debug)]
struct Misses {
    /// Files that are read for want of a filter.
    unfiltered: usize,
    /// Entries of directories that have no current recording.
    unrecorded: usize,
}

#[derive(Default)]
struct Passes {
    is_running: bool,
    number: usize,
    /// For each tree indexed, the misses that no further pass would mend.
    left_out: HashMap<Tree, Misses>,
}

#[derive(Default)]
struct Recordings {
    /// Each with the sandbox whose rules it followed.
    by_identity: HashMap<Identity, (Arc<Recording>, Arc<Sandbox>)>,
    /// The watch's count of lapses when they were made.
    lapses: u64,
}

#[derive(Default)]
pub struct Index {
    directories: Mutex<HashMap<Identity, Arc<KnownDirectory>>>,
    /// How many entries those directories have.
    entries: AtomicUsize,
    passes: Mutex<Passes>,
    /// Started by the first pass.
    watch: OnceLock<Option<Arc<Watch>>>,
    recordings: Mutex<Recordings>,
    bookmarks: Mutex<Vec<Bookmark>>,
}

impl Index {
    fn is_empty(&self) -> bool {
        self.entries.load(Relaxed) == 0
    }

    fn watch(&self) -> Option<&Watch> {
        self.watch.get()?.as_deref()
    }

    /// Drains the kernel's events, and returns the running count of changes.
    fn catch_up(&self) -> u64 {
        let Some((lapses, changes)) = self.watch().map(Watch::catch_up) else { return 0 };
        let mut recordings = lock(&self.recordings);
        if lapses > recordings.lapses {
            *recordings = Recordings { by_identity: HashMap::new(), lapses };
        }
        changes
    }

    fn covers(&self, path: &Path) -> bool {
        lock(&self.passes).left_out.keys().any(|tree| path.starts_with(&tree.top))
    }
}
