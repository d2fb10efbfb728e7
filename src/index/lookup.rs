//! One walk's use of the index.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use regex::bytes::Regex;

use super::build::{self, TOLERATED};
use super::known::{FileVersion, SETTLED_AFTER, time_before};
use super::{Index, Tree};
use crate::error::Result;
use crate::job::lock;
use crate::sandbox::{Contents, Folder, Globs, Listing, Recall, Sandbox, Sieve, Skip, Stamp, Use, Visit};
use crate::text::Pattern;
use crate::text::grams::Query;

/// A smaller tree is walked quickly enough as it is.
const LEAST_ENTRIES: usize = 1000;
/// A listing of this many entries is kept for its own sake.
const LONG_LISTING: usize = 200;

#[derive(Clone, Copy)]
enum Prefilter {
    Unknown,
    MayMatch,
    CannotMatch(FileVersion),
    Binary(FileVersion),
}

/// One thread's prefilter results for its current range of a listing. Testing the filters in a batch overlaps their
/// cache misses.
#[derive(Default)]
pub struct Cursor {
    listing: Arc<Listing>,
    start: usize,
    prefilters: Vec<Prefilter>,
}

/// What a walk looks for. The regex or query is None where the index is empty or cannot rule anything out.
enum Sought {
    Names(Option<Regex>),
    Text { query: Option<Query>, largest: u64 },
}

pub struct Lookup<'a> {
    index: &'a Arc<Index>,
    sandbox: &'a Arc<Sandbox>,
    sought: Sought,
    settled: i128,
    /// How many files had no valid filter, and how many entries no current recording.
    unfiltered: AtomicUsize,
    unrecorded: AtomicUsize,
    /// The files that a filter and a `stat` spared from being read.
    ruled_out: AtomicUsize,
}

impl<'a> Lookup<'a> {
    fn new(index: &'a Arc<Index>, sandbox: &'a Arc<Sandbox>, sought: Sought) -> Self {
        index.catch_up();
        if let Some(watch) = index.watch() {
            watch.look_for_writers_if_quicker();
        }
        Self {
            index,
            sandbox,
            sought,
            settled: time_before(SETTLED_AFTER),
            unfiltered: AtomicUsize::new(0),
            unrecorded: AtomicUsize::new(0),
            ruled_out: AtomicUsize::new(0),
        }
    }

    /// For a visitor that does nothing for a text file without a match, unless it is larger than `largest`.
    pub fn for_text(index: &'a Arc<Index>, sandbox: &'a Arc<Sandbox>, pattern: &Pattern, largest: u64) -> Result<Self> {
        let query = if index.is_empty() { None } else { Some(Query::for_pattern(&pattern.syntax()?)) };
        Ok(Self::new(index, sandbox, Sought::Text { query: query.filter(Query::is_selective), largest }))
    }

    /// For a visitor that does nothing for an entry that is not `wanted`.
    pub fn for_names(index: &'a Arc<Index>, sandbox: &'a Arc<Sandbox>, wanted: Option<&Globs>) -> Self {
        Self::new(index, sandbox, Sought::Names(index.watch().and(wanted).and_then(Globs::name_finder)))
    }

    fn prefilter(&self, cursor: &mut Cursor, entry: &Visit) -> Option<Prefilter> {
        let (Sought::Text { query: Some(query), .. }, Some(listed)) = (&self.sought, entry.listed) else { return None };
        let listing = &listed.contents.listing;
        if !Arc::ptr_eq(&cursor.listing, listing)
            || !(cursor.start..cursor.start + cursor.prefilters.len()).contains(&listed.at)
        {
            let known = self.index.directory(listed.contents.stamp.as_ref()?)?;
            let files = lock(&known.files);
            let judge = |at| match known.position(listing, at).and_then(|at| files[at].as_ref()) {
                None => Prefilter::Unknown,
                Some(file) => match &file.filter {
                    None => Prefilter::Binary(file.version),
                    Some(filter) if query.may_match(filter) => Prefilter::MayMatch,
                    Some(_) => Prefilter::CannotMatch(file.version),
                },
            };
            cursor.listing = listing.clone();
            cursor.start = listed.at;
            cursor.prefilters.clear();
            cursor.prefilters.extend((listed.at..listed.run_end).map(judge));
        }
        cursor.prefilters.get(listed.at - cursor.start).copied()
    }

    /// If a file need not be read: its size, and why it is skipped unless it simply has no match.
    pub fn rules_out(&self, cursor: &mut Cursor, entry: &Visit) -> Option<(u64, Result<(), Skip>)> {
        let is_unchanged = |version| entry.meta().is_ok_and(|meta| self.index.version_of(&meta) == version);
        match self.prefilter(cursor, entry).unwrap_or(Prefilter::Unknown) {
            Prefilter::CannotMatch(version) if is_unchanged(version) => {
                if tracing::enabled!(tracing::Level::DEBUG) {
                    self.ruled_out.fetch_add(1, Relaxed);
                }
                return Some((version.stamp.size, Ok(())));
            }
            Prefilter::Binary(version) if is_unchanged(version) => {
                return Some((version.stamp.size, Err(Skip::Binary)));
            }
            Prefilter::MayMatch => {}
            Prefilter::Unknown | Prefilter::CannotMatch(_) | Prefilter::Binary(_) => {
                self.unfiltered.fetch_add(1, Relaxed);
            }
        }
        None
    }

    /// Starts a pass over the tree in the background, if this walk had to do too much by itself.
    pub fn finish(self, top: PathBuf, include_ignored: bool) {
        let unfiltered = self.unfiltered.load(Relaxed);
        let unrecorded = self.unrecorded.load(Relaxed);
        let ruled_out = self.ruled_out.load(Relaxed);
        tracing::debug!("{unrecorded} entries were unwatched, and filters ruled out {ruled_out} files after a stat");
        let mut passes = lock(&self.index.passes);
        let wants_text = matches!(self.sought, Sought::Text { .. });
        let serves = |tree: &Tree| {
            top.starts_with(&tree.top) && tree.include_ignored == include_ignored && (tree.has_text || !wants_text)
        };
        let serving = passes.left_out.iter().filter(|(tree, _)| serves(tree));
        let earlier = serving.max_by_key(|(tree, _)| (tree.has_text, tree.top.as_os_str().len()));
        let is_due = match earlier {
            None if wants_text => unfiltered >= LEAST_ENTRIES,
            None => unrecorded >= LEAST_ENTRIES && !include_ignored,
            Some((_, left_out)) => {
                self.sieve().is_some() && unfiltered >= left_out.unfiltered + TOLERATED.unfiltered
                    || unrecorded >= left_out.unrecorded + TOLERATED.unrecorded
            }
        };
        if is_due && !passes.is_running {
            // A recording of names alone must not take the place of one with filters.
            let overlaps = |tree: &Tree| top.starts_with(&tree.top) || tree.top.starts_with(&top);
            let has_text = wants_text || passes.left_out.keys().any(|tree| tree.has_text && overlaps(tree));
            let is_first = earlier.is_none();
            let tree = Tree { top, include_ignored, has_text };
            passes.number += 1;
            passes.is_running = build::start(self.index, self.sandbox, tree, passes.number, is_first);
        }
    }
}

impl Recall for Lookup<'_> {
    fn wants_stamps(&self) -> bool {
        !self.index.is_empty()
    }

    fn listing(&self, stamp: &Stamp) -> Option<Arc<Listing>> {
        self.index.listing(stamp)
    }

    fn opened(&self, folder: &Folder, contents: &Arc<Contents>) -> Use {
        let recorded =
            contents.stamp.and_then(|stamp| lock(&self.index.recordings).by_identity.get(&stamp.identity).cloned());
        if let Some((recording, sandbox)) = recorded
            && Arc::ptr_eq(&sandbox, self.sandbox)
            && recording.fits(contents)
        {
            return Use::Replay(recording);
        }
        self.unrecorded.fetch_add(contents.listing.len(), Relaxed);
        let is_settled = contents.stamp.is_some_and(|stamp| stamp.changed < self.settled);
        if contents.listing.len() >= LONG_LISTING && is_settled && matches!(self.sought, Sought::Names(_)) {
            self.index.keep(folder, contents, self.settled);
        }
        Use::Plain
    }

    fn sieve(&self) -> Option<Sieve<'_>> {
        match &self.sought {
            Sought::Names(finder) => finder.as_ref().map(Sieve::Names),
            Sought::Text { query, largest } => {
                Some(Sieve::Text { query: query.as_ref()?, largest: *largest, changed: &self.unrecorded })
            }
        }
    }
}
