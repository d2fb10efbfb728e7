//! Lets a server's later searches pass over files that cannot match, by a gram filter for each, in memory only.
//!
//! Every search still looks at each file's stamp, and a filter counts only while that stamp is the one it was made
//! under. So a search right after a write sees it, with no watcher that could miss one.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::io::Read;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use super::grams::{Filter, FilterBuilder, Query};
use super::read::OpenFile;
use super::scan::{Scanned, scan};
use super::search::{Scope, is_candidate};
use crate::context::Context;
use crate::job::{Job, lock};
use crate::sandbox::{Found, Globs, Open, Skip, Stamp, Visit, platform};

const MOST_BYTES: usize = 150 << 20;
/// What an entry costs beside its filter.
const ENTRY_BYTES: usize = 200;
/// A smaller tree is searched quickly enough as it is.
const LEAST_FILES: usize = 1000;
/// Files that a search may read for want of a filter before the index is brought up to date.
const TOLERATED_MISSES: usize = 200;
/// A file changed more recently could change again within one tick of its clock, and keep its stamp.
const SETTLED_AFTER: Duration = Duration::from_secs(2);
const SHARDS: usize = 64;

struct Known {
    stamp: Stamp,
    /// None for a binary file.
    filter: Option<Filter>,
    /// The last pass that saw the file.
    pass: usize,
}

impl Known {
    fn bytes(&self) -> usize {
        ENTRY_BYTES + self.filter.as_ref().map_or(0, Filter::bytes)
    }
}

/// Inodes come from the system and not from a caller, so they need no defence against collisions.
#[derive(Default)]
struct InodeHasher(u64);

impl Hasher for InodeHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u64((*byte).into()));
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = (self.0 ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type Shard = HashMap<(u64, u64), Known, BuildHasherDefault<InodeHasher>>;

#[derive(Default)]
struct Passes {
    is_running: bool,
    number: usize,
    /// For each tree indexed, how many of its files cannot have a filter, so that missing them starts no new pass.
    left_out: HashMap<PathBuf, usize>,
}

pub struct Index {
    shards: [RwLock<Shard>; SHARDS],
    bytes: AtomicUsize,
    passes: Mutex<Passes>,
}

/// One search's use of the index.
pub(super) struct Lookup<'a> {
    index: &'a Arc<Index>,
    query: Query,
    /// False when looking would be a wasted system call: nothing is indexed, or the pattern has no grams.
    is_worthwhile: bool,
    misses: AtomicUsize,
}

impl Default for Index {
    fn default() -> Self {
        Self {
            shards: std::array::from_fn(|_| RwLock::default()),
            bytes: AtomicUsize::new(0),
            passes: Mutex::default(),
        }
    }
}

impl Index {
    fn shard(&self, stamp: &Stamp) -> &RwLock<Shard> {
        // Files of one directory have neighbouring inodes, so a thread mostly stays with one lock.
        &self.shards[(stamp.identity.1 >> 6) as usize % SHARDS]
    }

    pub(super) fn lookup(self: &Arc<Self>, query: Query) -> Lookup<'_> {
        let is_worthwhile = self.bytes.load(Relaxed) > 0 && query.is_selective();
        Lookup { index: self, query, is_worthwhile, misses: AtomicUsize::new(0) }
    }

    /// Gives each file in a scope a filter, and says how many cannot have one.
    fn build(&self, context: &Context, scope: &Scope, pass: usize) -> usize {
        let Ok((start, walk, _)) = scope.open(context) else { return 0 };
        let (mut left_out, everything) = (0, Globs::default());
        for is_last in [false, true] {
            let (recent, refused) = (AtomicUsize::new(0), AtomicUsize::new(0));
            let visit = |buffer: &mut Vec<u8>, entry: &Visit, found: &mut Found<()>| {
                if is_candidate(entry, &everything, &mut found.skipped) {
                    _ = self
                        .add(entry, buffer, pass, &context.job)
                        .map_err(|is_recent| if is_recent { &recent } else { &refused }.fetch_add(1, Relaxed));
                }
            };
            _ = walk.run(&start, Vec::new, visit, |()| ControlFlow::Continue(()));
            left_out = refused.into_inner();
            // Room is made by dropping other trees, and files that are gone.
            let has_made_room = !is_last && self.bytes.load(Relaxed) > MOST_BYTES && self.drop_unseen(pass);
            if is_last || !has_made_room && recent.into_inner() < TOLERATED_MISSES {
                break;
            }
            std::thread::sleep(SETTLED_AFTER);
        }
        tracing::debug!("indexed {} in {} bytes", crate::shown::Shown::shown(&start.path), self.bytes.load(Relaxed));
        left_out
    }

    fn drop_unseen(&self, pass: usize) -> bool {
        let before = self.bytes.load(Relaxed);
        for shard in &self.shards {
            let mut shard = shard.write().unwrap_or_else(PoisonError::into_inner);
            let dropped: usize = shard.extract_if(|_, known| known.pass != pass).map(|(_, known)| known.bytes()).sum();
            self.bytes.fetch_sub(dropped, Relaxed);
        }
        self.bytes.load(Relaxed) < before
    }

    /// Makes sure that a file has a filter. The error says whether it is only too recent for one.
    fn add(&self, entry: &Visit, buffer: &mut Vec<u8>, pass: usize, job: &Job) -> Result<(), bool> {
        let stamp = entry.folder.meta(entry.name).map_err(|_| false)?.stamp;
        let shard = || self.shard(&stamp).write().unwrap_or_else(PoisonError::into_inner);
        if shard()
            .get_mut(&stamp.identity)
            .filter(|known| known.stamp == stamp)
            .map(|known| known.pass = pass)
            .is_some()
        {
            return Ok(());
        }
        if jiff::Timestamp::now().as_nanosecond() - stamp.changed < SETTLED_AFTER.as_nanos() as i128 {
            return Err(true);
        }
        let (file, _) = entry.folder.open(entry.name, Open::Read).map_err(|_| false)?;
        if self.bytes.load(Relaxed) > MOST_BYTES || stamp.size > 256 << 20 || !platform::stamp_is_reliable(&file) {
            return Err(false);
        }
        let (file, mut builder) = (OpenFile { file, size: stamp.size }, FilterBuilder::new(stamp.size));
        let is_text = match scan(&file, entry.name, buffer, job) {
            Ok(Scanned::Whole(text)) => {
                builder.feed(text.as_bytes());
                true
            }
            Ok(Scanned::Stream(mut reader)) => {
                let mut piece = vec![0; 64 << 10];
                while let read @ 1.. = reader.read(&mut piece).map_err(|_| false)? {
                    builder.feed(&piece[..read]);
                }
                true
            }
            // Whether it is a document can depend on which of its names it is reached by.
            Err(Skip::Binary) if platform::meta_of(&file.file).is_ok_and(|meta| meta.links == 1) => false,
            _ => return Err(false),
        };
        if !platform::meta_of(&file.file).is_ok_and(|meta| meta.stamp == stamp) {
            return Err(true);
        }
        let known = Known { stamp, filter: is_text.then(|| builder.finish()), pass };
        self.bytes.fetch_add(known.bytes(), Relaxed);
        self.bytes.fetch_sub(shard().insert(stamp.identity, known).map_or(0, |old| old.bytes()), Relaxed);
        Ok(())
    }
}

impl Lookup<'_> {
    /// If a file need not be read: its size, and why it is skipped unless it simply has no match.
    pub fn rules_out(&self, entry: &Visit) -> Option<(u64, Result<(), Skip>)> {
        let verdict = self.is_worthwhile.then(|| entry.folder.meta(entry.name).ok()).flatten().and_then(|meta| {
            let shard = self.index.shard(&meta.stamp).read().unwrap_or_else(PoisonError::into_inner);
            let known = shard.get(&meta.stamp.identity).filter(|known| known.stamp == meta.stamp)?;
            Some(match &known.filter {
                None => Some((meta.size(), Err(Skip::Binary))),
                Some(filter) => (!self.query.may_match(filter)).then_some((meta.size(), Ok(()))),
            })
        });
        verdict.unwrap_or_else(|| {
            self.misses.fetch_add(1, Relaxed);
            None
        })
    }

    /// Starts a pass over the tree in the background, if this search had to read too many of its files.
    pub fn finish(self, context: &Context, scope: &Scope, top: PathBuf) {
        let mut passes = lock(&self.index.passes);
        let left_out =
            passes.left_out.iter().filter(|(indexed, _)| top.starts_with(indexed)).map(|(_, files)| *files).max();
        let has_looked = self.is_worthwhile || left_out.is_none();
        if passes.is_running
            || !has_looked
            || self.misses.into_inner() < left_out.map_or(LEAST_FILES, |files| files + TOLERATED_MISSES)
        {
            return;
        }
        passes.number += 1;
        let (index, pass) = (self.index.clone(), passes.number);
        let (context, scope) =
            (Context { job: Job::default(), ..context.clone() }, Scope { path: top.clone(), ..scope.clone() });
        let started = std::thread::Builder::new().spawn(move || {
            platform::lower_thread_priority();
            let left_out = index.build(&context, &scope, pass);
            let mut passes = lock(&index.passes);
            passes.left_out.insert(top, left_out);
            passes.is_running = false;
        });
        passes.is_running = started.is_ok();
    }
}
