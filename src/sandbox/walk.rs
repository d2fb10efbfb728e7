//! Walks a tree by handle, in parallel, and reports in name order. Links are shown and never followed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;

use super::folder::Listing;
use super::gitignore::Ignores;
use super::rules::Standing;
use super::{Folder, Globs, Handles, Kind, Place, Restrictions, Rules, Sandbox, Stamp, ordered, platform, slashed};
use crate::error::{Code, Error, IoContext, Result};
use crate::job::Job;
use crate::limits;

/// Entries in one task: enough to outweigh the queue, few enough to share a large directory out.
const RUN: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    Ignored,
    Hidden,
    TooLarge,
    Binary,
    Document,
    Denied,
    Unreadable,
    Special,
    TooDeep,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tally {
    pub count: u64,
    #[serde(serialize_with = "crate::shown::serialize_path")]
    pub first: PathBuf,
}

/// What a walk left out, and why.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Skipped {
    #[serde(flatten)]
    pub kinds: BTreeMap<Skip, Tally>,
    /// Whether the time limit ended the walk before its end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub timed_out: bool,
}

impl Skipped {
    pub fn add(&mut self, why: Skip, path: &Path) {
        self.kinds.entry(why).or_insert_with(|| Tally { count: 0, first: path.to_owned() }).count += 1;
    }

    pub fn absorb(&mut self, later: Self) {
        for (why, tally) in later.kinds {
            self.kinds.entry(why).and_modify(|sum| sum.count += tally.count).or_insert(tally);
        }
    }

    /// For a caller that must have seen everything.
    pub fn require_complete(&self, job: &Job) -> Result<()> {
        if self.timed_out {
            job.check()?;
        }
        match self.kinds.get(&Skip::TooDeep) {
            None => Ok(()),
            Some(tally) => Err(too_deep(&tally.first)),
        }
    }
}

pub fn too_deep(path: &Path) -> Error {
    Error::about(Code::Limit, path, "is past the limit of 512 directories deep").hint("Work on its parts separately.")
}

/// What a visitor makes of the entries that it is shown.
pub struct Found<T> {
    pub items: Vec<T>,
    pub skipped: Skipped,
}

/// Where an entry stands in its directory.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub listing: &'a Arc<Listing>,
    pub at: usize,
    /// The entries from `at` up to this one come next on the same thread.
    pub run_end: usize,
    /// The directory's own from before it was listed, if the walk has `recall`.
    pub stamp: Option<&'a Stamp>,
}

pub struct Visit<'a> {
    pub folder: &'a Folder,
    pub name: &'a OsStr,
    pub path: &'a Path,
    pub kind: Kind,
    /// 1 for the starting directory's own entries, 0 for a file named directly.
    pub depth: usize,
    /// Whether it is a directory whose entries follow.
    pub is_entered: bool,
    /// None for a file named directly.
    pub listed: Option<Listed<'a>>,
    start_length: usize,
    rules: &'a Rules,
    standing: Standing,
    stopped: &'a AtomicBool,
}

impl Visit<'_> {
    /// The path below the start, with `/` between names.
    pub fn relative(&self) -> Cow<'_, [u8]> {
        match slashed(self.path) {
            Cow::Borrowed(path) => path[self.start_length..].into(),
            Cow::Owned(path) => path[self.start_length..].to_vec().into(),
        }
    }

    pub fn matches(&self, globs: &Globs) -> bool {
        globs.matches_name(self.name.as_encoded_bytes()) || globs.matches_path(|| self.relative())
    }

    pub fn restrictions(&self) -> Restrictions {
        self.rules
            .in_force(self.rules.step(self.standing, self.path, self.name.as_encoded_bytes(), self.kind), self.kind)
    }

    /// Whether the caller has had enough, so that long work on one entry can be dropped.
    pub fn is_unwanted(&self) -> bool {
        self.stopped.load(Relaxed)
    }
}

struct Directory {
    folder: Folder,
    path: PathBuf,
    listing: Arc<Listing>,
    stamp: Option<Stamp>,
    depth: usize,
    standing: Standing,
    ignores: Ignores,
}

/// Some entries of a directory. Only the last can be a directory, so that what is in it comes next in order.
type Task = (Arc<Directory>, Range<usize>);

/// Gives a directory's listing by its stamp, to spare reading it again.
type Recall<'a> = &'a (dyn Fn(&Stamp) -> Option<Arc<Listing>> + Sync);

type Opened = (Folder, Arc<Listing>, Option<Stamp>);

pub struct Walk<'a> {
    pub sandbox: &'a Sandbox,
    pub job: &'a Job,
    pub max_depth: usize,
    pub include_ignored: bool,
    pub include_hidden: bool,
    pub exclude: Globs,
    pub recall: Option<Recall<'a>>,
}

impl<'a> Walk<'a> {
    /// A walk that takes everything.
    pub fn new(sandbox: &'a Sandbox, job: &'a Job) -> Self {
        Self {
            sandbox,
            job,
            max_depth: usize::MAX,
            include_ignored: true,
            include_hidden: true,
            exclude: Globs::default(),
            recall: None,
        }
    }

    /// Shows `visit` each entry below `start`, on any thread, and gives what it finds to `emit` in order.
    /// A `start` that is a file is visited itself.
    pub fn run<T: Send, Local>(
        &self,
        start: &Place,
        local: impl Fn() -> Local + Sync,
        visit: impl Fn(&mut Local, &Visit, &mut Found<T>) + Sync,
        mut emit: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Result<Skipped> {
        let rules = &self.sandbox.rules;
        let stopped = AtomicBool::new(false);
        let mut skipped = Skipped::default();
        let mut take = |found: Option<Found<T>>| {
            let flow = match found {
                Some(found) => {
                    skipped.absorb(found.skipped);
                    found.items.into_iter().try_for_each(&mut emit)
                }
                None => {
                    skipped.timed_out = true;
                    ControlFlow::Break(())
                }
            };
            stopped.store(flow.is_break(), Relaxed);
            flow
        };
        let nothing = || Found { items: Vec::new(), skipped: Skipped::default() };
        if let Ok(file) = start.on_disk(Kind::File) {
            let (folder, name, path) = (&*file.parent, &*file.name, &*start.path);
            let (start_length, standing) = (path.as_os_str().len() - name.len(), rules.standing(path, Kind::File));
            let mut found = nothing();
            let entry = Visit {
                folder,
                name,
                path,
                kind: Kind::File,
                depth: 0,
                listed: None,
                is_entered: false,
                start_length,
                rules,
                standing,
                stopped: &stopped,
            };
            visit(&mut local(), &entry, &mut found);
            _ = take(Some(found));
            skipped.timed_out = self.job.check().is_err();
        } else {
            let top = self.open_start(start)?;
            let start_length = start.path.join("_").as_os_str().len() - 1;
            let work = |(local, path): &mut (Local, PathBuf), (directory, run): Task| {
                let (mut found, mut below) = (nothing(), Vec::new());
                // The walk begins with a task of no entries, whose children are the start's.
                if run.is_empty() {
                    below = runs(&directory);
                }
                self.job.advance(run.len());
                for (at, (name, kind)) in run.clone().zip(&directory.listing[run.clone()]) {
                    path.clone_from(&directory.path);
                    path.push(name);
                    let Directory { folder, depth, standing, .. } = &*directory;
                    let (kind, depth, standing) = (*kind, depth + 1, *standing);
                    let mut entry = Visit {
                        folder,
                        name,
                        path,
                        kind,
                        depth,
                        listed: Some(Listed {
                            listing: &directory.listing,
                            at,
                            run_end: run.end,
                            stamp: directory.stamp.as_ref(),
                        }),
                        is_entered: false,
                        start_length,
                        rules,
                        standing,
                        stopped: &stopped,
                    };
                    if self.admits(&entry, &directory.ignores, &mut found.skipped) {
                        if kind == Kind::Directory && depth < self.max_depth {
                            match self.enter(&entry, &directory.ignores) {
                                Ok(child) => (below, entry.is_entered) = (runs(&child), true),
                                Err(why) => found.skipped.add(why, path),
                            }
                        }
                        visit(local, &entry, &mut found);
                    }
                }
                // A visitor that ran out of time may have passed over entries, so nothing from here on counts.
                if self.job.check().is_err() { (None, Vec::new()) } else { (Some(found), below) }
            };
            ordered::run((top, 0..0), || (local(), PathBuf::new()), work, &mut take);
        }
        self.job.unhurried().check()?;
        Ok(skipped)
    }

    fn admits(&self, entry: &Visit, ignores: &Ignores, skipped: &mut Skipped) -> bool {
        let why = match () {
            () if entry.matches(&self.exclude) => return false,
            () if !self.include_hidden && entry.name.as_encoded_bytes().starts_with(b".") => Skip::Hidden,
            () if !self.include_ignored && ignores.hides(entry.path, entry.name, entry.kind) => Skip::Ignored,
            () => return true,
        };
        skipped.add(why, entry.path);
        false
    }

    fn list(&self, parent: &Folder, name: &OsStr) -> io::Result<Opened> {
        let fresh = |(folder, listing): (Folder, Listing), stamp| (folder, Arc::new(listing), stamp);
        let Some(recall) = self.recall else { return Ok(fresh(parent.list(name)?, None)) };
        let (folder, itself) = (parent.child(name)?, OsStr::new(platform::ITSELF));
        let stamp = folder.meta(itself)?.stamp;
        match recall(&stamp) {
            Some(listing) => Ok((folder, listing, Some(stamp))),
            None => Ok(fresh(folder.list(itself)?, Some(stamp))),
        }
    }

    fn open_start(&self, start: &Place) -> Result<Arc<Directory>> {
        let entry = start.on_disk(Kind::Directory)?;
        let listed = self.list(&entry.parent, &entry.name).doing("list", &start.path)?;
        let above = match self.include_ignored {
            true => Ignores::default(),
            false => Ignores::above(&mut Handles::new(self.sandbox), &start.path),
        };
        Ok(self.directory(listed, &start.path, 0, self.sandbox.rules.standing(&start.path, Kind::Directory), &above))
    }

    fn enter(&self, entry: &Visit, ignores: &Ignores) -> Result<Arc<Directory>, Skip> {
        let standing = entry.rules.step(entry.standing, entry.path, entry.name.as_encoded_bytes(), entry.kind);
        if entry.rules.in_force(standing, entry.kind).denies() {
            return Err(Skip::Denied);
        }
        if entry.depth > limits::DIRECTORY_DEPTH {
            return Err(Skip::TooDeep);
        }
        let listed = self.list(entry.folder, entry.name).map_err(|_| Skip::Unreadable)?;
        Ok(self.directory(listed, entry.path, entry.depth, standing, ignores))
    }

    fn directory(
        &self,
        listed: Opened,
        path: &Path,
        depth: usize,
        standing: Standing,
        above: &Ignores,
    ) -> Arc<Directory> {
        let (folder, listing, stamp) = listed;
        let has = |wanted: &OsStr| listing.binary_search_by(|(name, _)| OsStr::cmp(name, wanted)).is_ok();
        let ignores = if self.include_ignored { Ignores::default() } else { above.within(&folder, path, has) };
        Arc::new(Directory { folder, path: path.to_owned(), listing, stamp, depth, standing, ignores })
    }
}

fn runs(directory: &Arc<Directory>) -> Vec<Task> {
    let (mut tasks, mut start) = (Vec::new(), 0);
    for (end, (_, kind)) in (1..).zip(directory.listing.iter()) {
        if *kind == Kind::Directory || end - start == RUN || end == directory.listing.len() {
            tasks.push((directory.clone(), std::mem::replace(&mut start, end)..end));
        }
    }
    tasks
}
