//! A pass over a tree, in the background, that gives each of its files a filter and each directory a recording.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use super::known::{FileVersion, KnownFile, SETTLED_AFTER, time_before};
use super::scan::{Scanned, scan};
use super::{Identity, Index, Misses, Tree};
use crate::display::Shown;
use crate::job::{Job, lock};
use crate::sandbox::watch::{self, Watch};
use crate::sandbox::{
    Contents, Folder, Found, Globs, Kind, Listing, Meta, OpenFile, Recall, Recording, Resolver, Restrictions, Sandbox,
    Sieve, Skip, Stamp, Use, Visit, Walk, platform,
};
use crate::text::grams::{Filter, FilterBuilder};

/// How many more misses than a pass left a walk may have before it starts another.
pub(super) const TOLERATED: Misses = Misses { unfiltered: 100, unrecorded: 1000 };
const LARGEST_FILE: u64 = 256 << 20;
/// Another user's file may be mapped by a process that cannot be seen. One that has not changed for this long is
/// taken not to be.
const AT_REST_AFTER: Duration = Duration::from_secs(3600);

/// Why a file has no filter.
enum Unfiltered {
    TooRecent,
    ForGood,
}

struct Pass<'a> {
    index: &'a Index,
    watch: Option<&'a Watch>,
    top: &'a Path,
    job: Job,
    number: usize,
    /// A ctime before this was at least `SETTLED_AFTER` old when the pass began.
    settled: i128,
    at_rest: i128,
    /// The inodes that could be written through a mapping when the pass began.
    writable: Option<HashSet<u64>>,
    drafts: Mutex<HashMap<Identity, Arc<Recording>>>,
    /// The entries of directories that were too recent to be recorded, and of those that can never be.
    too_recent: AtomicUsize,
    unwatchable: AtomicUsize,
    has_dropped_recordings: Once,
}

/// Starts a pass on a new thread, and returns whether spawning succeeded. A later one lets recent changes settle first.
pub(super) fn start(index: &Arc<Index>, sandbox: &Arc<Sandbox>, tree: Tree, number: usize, is_first: bool) -> bool {
    let (index, sandbox) = (index.clone(), sandbox.clone());
    let started = std::thread::Builder::new().spawn(move || {
        platform::lower_thread_priority();
        let run_after_pause = || {
            std::thread::sleep(SETTLED_AFTER);
            platform::release_freed_memory();
            run(&index, &sandbox, &tree, number).0
        };
        let left_out = if is_first {
            let (left_out, is_partial) = run(&index, &sandbox, &tree, number);
            if is_partial || index.is_full() && index.drop_unseen(number) { run_after_pause() } else { left_out }
        } else {
            run_after_pause()
        };
        platform::release_freed_memory();
        let mut passes = lock(&index.passes);
        let what = if tree.has_text { "indexed" } else { "listed" };
        tracing::debug!("{what} {} in {} bytes", tree.top.shown(), index.bytes());
        passes.left_out.insert(tree, left_out);
        passes.is_running = false;
    });
    started.is_ok()
}

/// Gives what is left out for good, and whether much else was too recent.
fn run(index: &Index, sandbox: &Arc<Sandbox>, tree: &Tree, number: usize) -> (Misses, bool) {
    let watch = index.watch.get_or_init(Watch::start).as_deref().filter(|_| !tree.include_ignored);
    let lapses = watch.map(|watch| watch.catch_up().0);
    let pass = Pass {
        index,
        watch,
        top: &tree.top,
        job: Job::default(),
        number,
        settled: time_before(SETTLED_AFTER),
        at_rest: time_before(AT_REST_AFTER),
        writable: watch::open_for_writing(),
        drafts: Mutex::default(),
        too_recent: AtomicUsize::new(0),
        unwatchable: AtomicUsize::new(0),
        has_dropped_recordings: Once::new(),
    };
    let (mut unfiltered, mut too_recent) = (0, 0);
    let visit = |buffer: &mut Vec<u8>, entry: &Visit, found: &mut Found<Unfiltered>| {
        if tree.has_text && entry.is_candidate(&Globs::default(), &mut found.skipped) {
            found.items.extend(pass.add(entry, buffer).err());
        }
    };
    let walk = Walk { recall: Some(&pass), include_ignored: tree.include_ignored, ..Walk::new(sandbox, &pass.job) };
    _ = Resolver::new(sandbox, &pass.job, None).readable(&tree.top).and_then(|start| {
        walk.run(&start, Vec::new, visit, |why| {
            match why {
                Unfiltered::ForGood => unfiltered += 1,
                Unfiltered::TooRecent => too_recent += 1,
            }
            ControlFlow::Continue(())
        })
    });
    // A file may have been opened between the first look and its mark.
    if let Some(watch) = watch {
        watch.look_for_writers();
    }
    index.catch_up();
    let drafts = std::mem::take(&mut *lock(&pass.drafts));
    let mut recordings = lock(&index.recordings);
    let changing = drafts.values().filter(|draft| tree.has_text && !draft.has_same_files());
    let unrecorded = pass.unwatchable.load(Relaxed) + changing.map(|draft| draft.contents.listing.len()).sum::<usize>();
    if lapses == Some(recordings.lapses) {
        recordings.by_identity.retain(|_, (earlier, _)| earlier.has_same_entries());
        recordings.by_identity.extend(drafts.into_iter().map(|(identity, draft)| (identity, (draft, sandbox.clone()))));
    }
    let is_partial = too_recent >= TOLERATED.unfiltered || pass.too_recent.load(Relaxed) >= TOLERATED.unrecorded;
    (Misses { unfiltered, unrecorded }, is_partial)
}

impl Recall for Pass<'_> {
    fn wants_stamps(&self) -> bool {
        true
    }

    fn listing(&self, stamp: &Stamp) -> Option<Arc<Listing>> {
        self.index.listing(stamp)
    }

    fn opened(&self, folder: &Folder, contents: &Arc<Contents>) -> Use {
        let left_out = |count: &AtomicUsize| {
            count.fetch_add(contents.listing.len(), Relaxed);
            Use::Plain
        };
        let Some(known) = self.index.keep(folder, contents, self.settled) else { return left_out(&self.unwatchable) };
        known.pass.store(self.number, Relaxed);
        let Some(watch) = self.watch else { return left_out(&self.unwatchable) };
        let Some(signals) = watch.directory(folder) else { return left_out(&self.unwatchable) };
        // The mark came after the listing, so the stamp must show that nothing changed in between.
        let version = signals.version();
        let now = folder.meta(platform::ITSELF.as_ref()).ok().map(|meta| meta.stamp);
        let Some(stamp) = now.filter(|now| contents.stamp == Some(*now) && now.changed < self.settled) else {
            return left_out(&self.too_recent);
        };
        let watch_rules = |name: &OsStr| {
            let is_trusted = |meta: Meta| meta.kind == Kind::File && self.check_at_rest(&meta).is_ok();
            folder.meta(name).is_ok_and(|meta| watch.file(folder, name, &meta, &signals))
                && folder.meta(name).is_ok_and(is_trusted)
        };
        let draft = Arc::new(Recording::new(contents, signals.clone(), version, watch_rules));
        lock(&self.drafts).insert(stamp.identity, draft.clone());
        Use::Record(draft)
    }

    fn sieve(&self) -> Option<Sieve<'_>> {
        None
    }
}

impl Pass<'_> {
    /// Fails unless the next write to a file is sure to change its stamp.
    fn check_at_rest(&self, file: &Meta) -> Result<(), Unfiltered> {
        let is_mapped = match self.writable.as_ref() {
            Some(inodes) if inodes.contains(&file.stamp.identity.1) => true,
            Some(_) if watch::would_show_writer(file) => false,
            _ => file.stamp.changed >= self.at_rest,
        };
        if is_mapped || self.index.watch().is_some_and(|watch| watch.is_open(file)) {
            return Err(Unfiltered::ForGood);
        }
        if file.stamp.changed < self.settled { Ok(()) } else { Err(Unfiltered::TooRecent) }
    }

    fn add(&self, entry: &Visit, buffer: &mut Vec<u8>) -> Result<(), Unfiltered> {
        let listed = entry.listed.ok_or(Unfiltered::ForGood)?;
        let directory =
            listed.contents.stamp.and_then(|stamp| self.index.directory(&stamp)).ok_or(Unfiltered::ForGood)?;
        let at = directory.position(&listed.contents.listing, listed.at).ok_or(Unfiltered::ForGood)?;
        let meta = || entry.meta().map_err(|_| Unfiltered::ForGood);
        let before = meta()?;
        let folder = entry.folder().map_err(|_| Unfiltered::ForGood)?;
        let draft = match (listed.draft, self.watch) {
            (Some(draft), Some(watch)) if watch.file(folder, entry.name, &before, &draft.signals) => Some(draft),
            _ => None,
        };
        self.check_at_rest(&before)?;
        let version = self.index.version_of(&before);
        let kept = {
            let known = &mut lock(&directory.files)[at];
            known.take_if(|known| known.version != version);
            known.clone()
        };
        let is_new = kept.is_none();
        let known = kept.map_or_else(|| self.read(entry, version, buffer), Ok)?;
        if meta()?.stamp != before.stamp {
            return Err(Unfiltered::TooRecent);
        }
        // What a rule or a guard holds back is counted by each walk.
        let is_plain = entry.restrictions() == entry.restrictions().without(Restrictions::GUARDS);
        if is_plain
            && let Some(draft) = draft
            && let Some(filter) = &known.filter
        {
            draft.set_text(listed.at, filter.clone(), before.size() as u32);
        }
        if is_new {
            lock(&directory.files)[at] = Some(known);
        }
        Ok(())
    }

    /// Says whether there is room for more filters. The tree's earlier recordings go if need be, since they hold
    /// outdated ones.
    fn make_room(&self) -> bool {
        if self.index.is_nearly_full() {
            self.has_dropped_recordings.call_once(|| {
                let is_elsewhere = |recording: &Recording| !recording.contents.path.starts_with(self.top);
                lock(&self.index.recordings).by_identity.retain(|_, (recording, _)| is_elsewhere(recording));
                platform::release_freed_memory();
            });
        }
        !self.index.is_full()
    }

    /// Makes the filter of the text that a search would see.
    fn read(&self, entry: &Visit, version: FileVersion, buffer: &mut Vec<u8>) -> Result<KnownFile, Unfiltered> {
        let stamp = version.stamp;
        if stamp.size > LARGEST_FILE || !self.make_room() {
            return Err(Unfiltered::ForGood);
        }
        let (file, _) = entry.open().map_err(|_| Unfiltered::ForGood)?;
        if !platform::stamp_is_reliable(&file) {
            return Err(Unfiltered::ForGood);
        }
        let file = OpenFile { file, size: stamp.size };
        let mut builder = FilterBuilder::new(stamp.size);
        let filter: Option<Filter> = match scan(&file, entry.name, None, buffer, &self.job) {
            Ok(Scanned::Whole(text, charset)) => {
                builder.rules_nothing_out |= charset.guessed;
                builder.feed(text.as_bytes());
                Some(builder.finish())
            }
            Ok(Scanned::Stream(mut reader)) => {
                let mut piece = vec![0; 64 << 10];
                while let read @ 1.. = reader.read(&mut piece).map_err(|_| Unfiltered::ForGood)? {
                    builder.feed(&piece[..read]);
                }
                builder.rules_nothing_out |= reader.charset().guessed;
                Some(builder.finish())
            }
            Err(Skip::Binary) => None,
            Ok(Scanned::Document(_)) | Err(_) => return Err(Unfiltered::ForGood),
        };
        let is_unchanged = platform::meta_of(&file.file).is_ok_and(|meta| meta.stamp == stamp);
        if is_unchanged { Ok(KnownFile { version, filter }) } else { Err(Unfiltered::TooRecent) }
    }
}
