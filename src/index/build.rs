//! A pass over a tree, in the background, that gives each of its files a filter.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::grams::{Filter, FilterBuilder};
use super::scan::{Scanned, scan};
use super::{ENTRY_BYTES, Index, KnownDirectory, KnownFile};
use crate::context::Context;
use crate::display::Shown;
use crate::job::{Job, lock};
use crate::sandbox::{Found, Globs, OpenFile, Scope, Skip, Stamp, Visit, Walk, platform};

/// How many unindexed files a search may read before it triggers a new pass.
pub(super) const TOLERATED_MISSES: usize = 200;
const MOST_BYTES: usize = 150 << 20;
const LARGEST_FILE: u64 = 256 << 20;
/// A file changed more recently could change again within one timestamp tick, and keep its mtime and ctime.
const SETTLED_AFTER: Duration = Duration::from_secs(2);

/// Why a file has no filter.
enum Unfiltered {
    TooRecent,
    ForGood,
}

struct Pass<'a> {
    index: &'a Index,
    job: &'a Job,
    number: usize,
    /// A ctime before this, in nanoseconds since the Unix epoch, was at least `SETTLED_AFTER` old when the pass began.
    settled: i128,
}

/// Starts a pass on a new thread, and returns whether spawning succeeded.
pub(super) fn start(index: &Arc<Index>, context: &Context, scope: Scope, number: usize) -> bool {
    let (index, context) = (index.clone(), Context { job: Job::default(), ..context.clone() });
    let started = std::thread::Builder::new().spawn(move || {
        platform::lower_thread_priority();
        let mut missed = run(&index, &context, &scope, number);
        // Room is made by dropping other trees, and directories that are gone.
        if missed.too_recent >= TOLERATED_MISSES
            || index.bytes.load(Relaxed) > MOST_BYTES && drop_unseen(&index, number)
        {
            std::thread::sleep(SETTLED_AFTER);
            missed = run(&index, &context, &scope, number);
        }
        let mut passes = lock(&index.passes);
        tracing::debug!("indexed {} in {} bytes", scope.path.shown(), index.bytes.load(Relaxed));
        passes.left_out.insert(scope.path, missed.unindexable);
        passes.is_running = false;
    });
    started.is_ok()
}

/// How many files a pass left without a filter, by reason.
#[derive(Default)]
struct Missed {
    unindexable: usize,
    too_recent: usize,
}

fn run(index: &Index, context: &Context, scope: &Scope, number: usize) -> Missed {
    let Ok((start, walk, _)) = context.open_scope(scope) else { return Missed::default() };
    let settled = jiff::Timestamp::now().as_nanosecond() - SETTLED_AFTER.as_nanos() as i128;
    let (pass, everything, mut left) =
        (Pass { index, job: &context.job, number, settled }, Globs::default(), Missed::default());
    let visit = |buffer: &mut Vec<u8>, entry: &Visit, found: &mut Found<Unfiltered>| {
        let directory = pass.directory(entry);
        if entry.is_candidate(&everything, &mut found.skipped)
            && let Err(why) =
                directory.ok_or(Unfiltered::ForGood).and_then(|directory| pass.add(&directory, entry, buffer))
        {
            found.items.push(why);
        }
    };
    _ = Walk { recall: Some(&|stamp| index.listing(stamp)), ..walk }.run(&start, Vec::new, visit, |why| {
        match why {
            Unfiltered::ForGood => left.unindexable += 1,
            Unfiltered::TooRecent => left.too_recent += 1,
        }
        ControlFlow::Continue(())
    });
    left
}

fn drop_unseen(index: &Index, pass: usize) -> bool {
    let unseen: Vec<_> = lock(&index.directories).extract_if(|_, known| known.pass.load(Relaxed) != pass).collect();
    for (_, known) in &unseen {
        index.bytes.fetch_sub(known.bytes(), Relaxed);
    }
    !unseen.is_empty()
}

impl Pass<'_> {
    /// The record of an entry's directory as it is listed now, with the filters that an earlier record had.
    fn directory(&self, entry: &Visit) -> Option<Arc<KnownDirectory>> {
        let (listed, index) = (entry.listed?, self.index);
        let stamp = *listed.stamp?;
        if let Some(known) = index.directory(&stamp).filter(|known| Arc::ptr_eq(&known.listing, listed.listing)) {
            known.pass.store(self.number, Relaxed);
            return Some(known);
        }
        // Make the system calls before taking the mutex, since searches wait for it.
        entry.folder.as_file().ok().filter(platform::stamp_is_reliable)?;
        let mut directories = lock(&index.directories);
        let earlier = directories.get(&stamp.identity).cloned();
        match &earlier {
            Some(known) if Arc::ptr_eq(&known.listing, listed.listing) => return earlier,
            None if index.bytes.load(Relaxed) > MOST_BYTES => return None,
            _ => {}
        }
        let carried =
            |at| earlier.as_ref().and_then(|known| lock(&known.files)[known.position(listed.listing, at)?].take());
        let known = Arc::new(KnownDirectory {
            stamp: Some(stamp).filter(|stamp| stamp.changed < self.settled),
            listing: listed.listing.clone(),
            files: Mutex::new((0..listed.listing.len()).map(carried).collect()),
            pass: AtomicUsize::new(self.number),
        });
        index.bytes.fetch_add(ENTRY_BYTES * known.listing.len(), Relaxed);
        index.bytes.fetch_sub(earlier.map_or(0, |earlier| earlier.bytes()), Relaxed);
        directories.insert(stamp.identity, known.clone());
        Some(known)
    }

    fn add(&self, directory: &KnownDirectory, entry: &Visit, buffer: &mut Vec<u8>) -> Result<(), Unfiltered> {
        let (at, stamp) = (
            entry.listed.ok_or(Unfiltered::ForGood)?.at,
            entry.folder.meta(entry.name).map_err(|_| Unfiltered::ForGood)?.stamp,
        );
        if lock(&directory.files)[at].as_ref().is_some_and(|known| known.stamp == stamp) {
            return Ok(());
        }
        if stamp.changed >= self.settled {
            return Err(Unfiltered::TooRecent);
        }
        if self.index.bytes.load(Relaxed) > MOST_BYTES || stamp.size > LARGEST_FILE {
            return Err(Unfiltered::ForGood);
        }
        let known = KnownFile { stamp, filter: self.filter(entry, stamp, buffer)? };
        self.index.bytes.fetch_add(known.bytes(), Relaxed);
        self.index.bytes.fetch_sub(lock(&directory.files)[at].replace(known).map_or(0, |old| old.bytes()), Relaxed);
        Ok(())
    }

    /// The filter of the text that a search would see while the file has this stamp. A binary file has none.
    fn filter(&self, entry: &Visit, stamp: Stamp, buffer: &mut Vec<u8>) -> Result<Option<Filter>, Unfiltered> {
        let opened = entry.open().ok();
        let (file, _) = opened.filter(|(file, _)| platform::stamp_is_reliable(file)).ok_or(Unfiltered::ForGood)?;
        let (file, mut builder) = (OpenFile { file, size: stamp.size }, FilterBuilder::new(stamp.size));
        let is_text = match scan(&file, entry.name, None, buffer, self.job) {
            Ok(Scanned::Whole(text, charset)) => {
                builder.rules_nothing_out |= charset.guessed;
                builder.feed(text.as_bytes());
                true
            }
            Ok(Scanned::Stream(mut reader)) => {
                let mut piece = vec![0; 64 << 10];
                while let read @ 1.. = reader.read(&mut piece).map_err(|_| Unfiltered::ForGood)? {
                    builder.feed(&piece[..read]);
                }
                builder.rules_nothing_out |= reader.charset().guessed;
                true
            }
            Err(Skip::Binary) => false,
            Ok(Scanned::Document(_)) | Err(_) => return Err(Unfiltered::ForGood),
        };
        let is_unchanged = platform::meta_of(&file.file).is_ok_and(|meta| meta.stamp == stamp);
        if is_unchanged { Ok(is_text.then(|| builder.finish())) } else { Err(Unfiltered::TooRecent) }
    }
}
