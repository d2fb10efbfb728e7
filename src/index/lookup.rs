//! One search's use of the index.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::grams::Query;
use super::{Index, build};
use crate::context::Context;
use crate::error::Result;
use crate::job::lock;
use crate::sandbox::{Listing, Scope, Skip, Stamp, Visit};
use crate::text::Pattern;

/// A smaller tree is searched quickly enough as it is.
const LEAST_FILES: usize = 1000;

#[derive(Clone, Copy)]
enum Prefilter {
    Unknown,
    MayMatch,
    CannotMatch(Stamp),
    Binary(Stamp),
}

/// One thread's prefilter results for its current range of a listing. Testing the filters in a batch overlaps their
/// cache misses.
#[derive(Default)]
pub struct Cursor {
    listing: Arc<Listing>,
    start: usize,
    prefilters: Vec<Prefilter>,
}

pub struct Lookup<'a> {
    index: &'a Arc<Index>,
    /// None if the index cannot help, which saves a `stat` for each file: it is empty, or the pattern has no grams.
    query: Option<Query>,
    /// How many files had no valid filter.
    misses: AtomicUsize,
    /// The files that a filter spared from being read. They are counted only for the debug log.
    ruled_out: Option<AtomicUsize>,
}

impl<'a> Lookup<'a> {
    pub fn new(index: &'a Arc<Index>, pattern: &Pattern) -> Result<Self> {
        let query =
            (!index.is_empty()).then(|| pattern.syntax()).transpose()?.map(|syntax| Query::for_pattern(&syntax));
        let ruled_out = tracing::enabled!(tracing::Level::DEBUG).then(AtomicUsize::default);
        Ok(Self { index, query: query.filter(Query::is_selective), misses: AtomicUsize::new(0), ruled_out })
    }

    pub fn is_worthwhile(&self) -> bool {
        self.query.is_some()
    }

    fn prefilter(&self, cursor: &mut Cursor, entry: &Visit) -> Option<Prefilter> {
        let (query, listed) = (self.query.as_ref()?, entry.listed?);
        if !Arc::ptr_eq(&cursor.listing, listed.listing)
            || !(cursor.start..cursor.start + cursor.prefilters.len()).contains(&listed.at)
        {
            let known = self.index.directory(listed.stamp?)?;
            let files = lock(&known.files);
            let judge = |at| match known.position(listed.listing, at).and_then(|at| files[at].as_ref()) {
                None => Prefilter::Unknown,
                Some(file) => match &file.filter {
                    None => Prefilter::Binary(file.stamp),
                    Some(filter) if query.may_match(filter) => Prefilter::MayMatch,
                    Some(_) => Prefilter::CannotMatch(file.stamp),
                },
            };
            cursor.listing = listed.listing.clone();
            cursor.start = listed.at;
            cursor.prefilters.clear();
            cursor.prefilters.extend((listed.at..listed.run_end).map(judge));
        }
        cursor.prefilters.get(listed.at - cursor.start).copied()
    }

    /// If a file need not be read: its size, and why it is skipped unless it simply has no match.
    pub fn rules_out(&self, cursor: &mut Cursor, entry: &Visit) -> Option<(u64, Result<(), Skip>)> {
        let is_unchanged = |stamp| entry.folder.meta(entry.name).is_ok_and(|meta| meta.stamp == stamp);
        match self.prefilter(cursor, entry).unwrap_or(Prefilter::Unknown) {
            Prefilter::CannotMatch(stamp) if is_unchanged(stamp) => {
                if let Some(ruled_out) = &self.ruled_out {
                    ruled_out.fetch_add(1, Relaxed);
                }
                return Some((stamp.size, Ok(())));
            }
            Prefilter::Binary(stamp) if is_unchanged(stamp) => return Some((stamp.size, Err(Skip::Binary))),
            Prefilter::MayMatch => {}
            Prefilter::Unknown | Prefilter::CannotMatch(_) | Prefilter::Binary(_) => {
                self.misses.fetch_add(1, Relaxed);
            }
        }
        None
    }

    /// Starts a pass over the tree in the background, if this search had to read too many of its files.
    pub fn finish(self, context: &Context, scope: &Scope, top: PathBuf) {
        if let Some(ruled_out) = &self.ruled_out {
            tracing::debug!("filters ruled out {} files", ruled_out.load(Relaxed));
        }
        let mut passes = lock(&self.index.passes);
        let above = passes.left_out.iter().filter(|(indexed, _)| top.starts_with(indexed));
        let is_due = match above.map(|(_, files)| *files).max() {
            None => self.misses.into_inner() >= LEAST_FILES,
            Some(left_out) => self.is_worthwhile() && self.misses.into_inner() >= left_out + build::TOLERATED_MISSES,
        };
        if is_due && !passes.is_running {
            passes.number += 1;
            passes.is_running = build::start(self.index, context, Scope { path: top, ..scope.clone() }, passes.number);
        }
    }
}
