//! Goes through recordings without a system call, and makes tasks of just the entries that can matter to a walk.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use regex::bytes::Regex;

use super::directory::Directory;
use super::recording::{Outcome, Recording};
use super::{RUN, Shared, Skip, Skipped, Task, Walk};
use crate::sandbox::{Kind, slashed};
use crate::text::grams::Query;

/// What a visitor does nothing for.
#[derive(Clone, Copy)]
pub enum Sieve<'a> {
    /// Entries in whose names this has no match.
    Names(&'a Regex),
    /// Directories, and text files of at most this size that cannot match. `changed` counts the entries of
    /// directories in which some file has changed.
    Text { query: &'a Query, largest: u64, changed: &'a AtomicUsize },
}

struct Replay<'a> {
    walk: &'a Walk<'a>,
    sieve: Sieve<'a>,
    top: &'a Arc<Directory>,
    shared: Shared<'a>,
    tasks: Vec<Task>,
    entries: usize,
    path: PathBuf,
}

pub(super) fn tasks(
    walk: &Walk,
    sieve: Sieve,
    top: &Arc<Directory>,
    recording: &Arc<Recording>,
    shared: Shared,
) -> Vec<Task> {
    let mut replay = Replay { walk, sieve, top, shared, tasks: Vec::new(), entries: 0, path: PathBuf::new() };
    replay.directory(recording, top.depth);
    replay.tasks
}

impl Sieve<'_> {
    /// Whether the remaining directories should become tasks, so that threads share them and a walk can stop early.
    fn has_done_enough(self, entries: usize, tasks: usize) -> bool {
        match self {
            Self::Names(_) => entries >= 10_000 || tasks >= 200,
            Self::Text { .. } => entries >= 3000 || tasks >= 24,
        }
    }

    /// The indexes of the entries that the visitor may want, in order.
    fn wanted(self, recording: &Recording) -> Vec<usize> {
        let mut wanted = Vec::new();
        match self {
            Self::Names(regex) => {
                let names = &recording.names;
                // The entry whose name begins at byte `from`.
                let (mut at, mut from) = (0, 0);
                while let Some(end) = regex.shortest_match_at(names, from).filter(|end| *end < names.len()) {
                    at += memchr::memchr_iter(b'/', &names[from..end]).count();
                    wanted.push(at);
                    at += 1;
                    from = end + 1 + memchr::memchr(b'/', &names[end..]).unwrap_or(0);
                }
            }
            Self::Text { query, largest, changed } => {
                let outcomes = &recording.outcomes;
                let is_current = recording.has_same_files();
                if !is_current {
                    changed.fetch_add(outcomes.len(), Relaxed);
                }
                let mut texts = Vec::with_capacity(outcomes.len());
                for (at, outcome) in outcomes.iter().enumerate() {
                    match outcome.get() {
                        Some(Outcome::Directory(_)) => {}
                        Some(Outcome::Text { filter, size }) if is_current && u64::from(*size) <= largest => {
                            texts.push((at, filter));
                        }
                        _ => wanted.push(at),
                    }
                }
                query.sift(&mut texts);
                wanted.extend(texts.into_iter().map(|(at, _)| at));
                wanted.sort_unstable();
            }
        }
        wanted
    }
}

impl Replay<'_> {
    fn directory(&mut self, recording: &Arc<Recording>, depth: usize) {
        let walk = self.walk;
        let mut wanted = self.sieve.wanted(recording).into_iter().peekable();
        let mut directory = (depth == self.top.depth).then(|| self.top.clone());
        self.entries += recording.outcomes.len();
        let mut others = recording.others().iter().copied().peekable();
        let first = walk.first_entry(&recording.contents);
        while let Some(at) = wanted.peek().into_iter().chain(others.peek()).min().copied() {
            let is_wanted = wanted.next_if_eq(&at).is_some();
            others.next_if_eq(&at);
            if at < first {
                continue;
            }
            let is_hidden =
                !walk.include_hidden && recording.contents.listing[at].0.as_encoded_bytes().starts_with(b".");
            match recording.outcomes[at].get().filter(|_| !is_hidden) {
                Some(Outcome::File | Outcome::Text { .. }) if !is_wanted => continue,
                Some(Outcome::Skipped(why)) if !walk.include_ignored => {
                    if !self.is_excluded(recording, at) {
                        self.skip(*why);
                    }
                    continue;
                }
                Some(Outcome::Directory(_))
                    if !is_wanted
                        && !self.sieve.has_done_enough(self.entries, self.tasks.len())
                        && let Some(child) = recording.current_child(at, walk.include_ignored) =>
                {
                    if depth + 1 < walk.max_depth && (walk.exclude.is_empty() || !self.is_excluded(recording, at)) {
                        self.directory(child, depth + 1);
                    }
                    continue;
                }
                Some(Outcome::File | Outcome::Text { .. } | Outcome::Skipped(_) | Outcome::Directory(_)) | None => {}
            }
            self.visit(directory.get_or_insert_with(|| Directory::recorded(self.top, recording, depth)), at);
        }
    }

    /// Leaves the entry's path in `self.path`.
    fn is_excluded(&mut self, recording: &Recording, at: usize) -> bool {
        self.path.clone_from(&recording.contents.path);
        self.path.push(&recording.contents.listing[at].0);
        !self.walk.exclude.is_empty() && self.walk.exclude.matches(&slashed(&self.path)[self.shared.start_length..])
    }

    /// Counts the entry at `self.path` as skipped.
    fn skip(&mut self, why: Skip) {
        if let Some(Task::Skipped(skipped)) = self.tasks.last_mut() {
            skipped.add(why, &self.path);
        } else {
            let mut skipped = Skipped::default();
            skipped.add(why, &self.path);
            self.tasks.push(Task::Skipped(skipped));
        }
    }

    fn visit(&mut self, directory: &Arc<Directory>, at: usize) {
        match self.tasks.last_mut() {
            Some(Task::Entries(last, run))
                if Arc::ptr_eq(last, directory)
                    && run.end == at
                    && run.len() < RUN
                    && directory.contents.listing[at - 1].1 != Kind::Directory =>
            {
                run.end += 1;
            }
            _ => self.tasks.push(Task::Entries(directory.clone(), at..at + 1)),
        }
    }
}
