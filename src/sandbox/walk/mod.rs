//! Walks a tree by handle, in parallel, and reports in name order. Links are shown and never followed.

mod directory;
mod gitignore;
mod recording;
mod replay;
mod repository;
pub mod scheduler;
mod skipped;
mod visit;

use std::ffi::OsStr;
use std::io;
use std::ops::{ControlFlow, Range};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub use self::directory::Contents;
use self::directory::Directory;
use self::gitignore::Ignores;
use self::recording::Outcome;
pub use self::recording::{Recall, Recording, Use};
pub use self::replay::Sieve;
pub use self::skipped::{Skip, Skipped, Unsearched, too_deep};
use self::visit::ListingPosition;
pub use self::visit::{Found, Visit};
use super::{
    DirCache, Disk, Folder, Globs, Kind, Links, Listing, Meta, Need, Place, Resolver, Sandbox, Stamp, is_within,
    platform,
};
use crate::error::{Code, IoContext, Result};
use crate::job::Job;
use crate::limits;

/// Entries in one task: enough to amortise the queue, few enough to split a large directory across threads.
const RUN: usize = 48;

/// Which files below a path are looked in.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub path: PathBuf,
    /// Globs, of which a file must match one if there are any.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub depth: Option<usize>,
    pub include_ignored: bool,
}

impl Scope {
    /// As in ripgrep, a glob with `!` before it leaves out what it matches.
    pub fn with_globs(mut self, globs: impl IntoIterator<Item = String>) -> Self {
        for glob in globs {
            match glob.strip_prefix('!') {
                Some(negated) => self.exclude.push(negated.to_owned()),
                None => self.include.push(glob),
            }
        }
        self
    }
}

/// The top of the git repository that a directory is in, or else the directory itself.
#[expect(clippy::disallowed_methods, reason = "only whether a repository begins further up is looked at")]
pub fn repository_top(directory: &Path) -> &Path {
    directory.ancestors().find(|above| above.join(".git").symlink_metadata().is_ok()).unwrap_or(directory)
}

enum Task {
    /// Some entries of a directory. Only the last can be a directory, so that what is in it comes next in order.
    Entries(Arc<Directory>, Range<usize>),
    /// What a recording says is left out at this point.
    Skipped(Skipped),
}

/// What all the tasks of one walk share.
#[derive(Clone, Copy)]
struct Shared<'a> {
    /// Where the part below the start begins in a path.
    start_length: usize,
    stopped: &'a AtomicBool,
}

type Opened = (Folder, Arc<Listing>, Option<Stamp>);

pub struct Walk<'a> {
    pub sandbox: &'a Sandbox,
    pub job: &'a Job,
    pub max_depth: usize,
    pub include_ignored: bool,
    pub include_hidden: bool,
    pub exclude: Globs,
    pub recall: Option<&'a dyn Recall>,
    /// The entries before this path are passed over.
    pub resumes_at: Option<&'a Path>,
    /// Whether each result is emitted before the next entry is visited, for visitors that may block.
    pub is_prompt: bool,
    /// Whether links to directories, and links that lead outside, count as skipped.
    pub counts_links: bool,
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
            resumes_at: None,
            is_prompt: false,
            counts_links: false,
        }
    }

    /// Calls `visit` on each entry below `start`, on any thread, and passes the results to `emit` in order. A `start`
    /// that is a file is visited itself.
    pub fn run<T: Send, Local>(
        &self,
        start: &Place,
        local: impl Fn() -> Local + Sync,
        visit: impl Fn(&mut Local, &Visit, &mut Found<T>) + Sync,
        mut emit: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Result<Skipped> {
        let stopped = AtomicBool::new(false);
        let mut skipped = Skipped::default();
        let mut take = |found: Found<T>| {
            skipped.absorb(found.skipped);
            let flow = found.items.into_iter().try_for_each(&mut emit);
            let is_over = flow.is_break() || skipped.timed_out;
            stopped.store(is_over, Relaxed);
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        if let Ok(file) = start.on_disk(Kind::File) {
            let entry = Visit {
                parent: &|| Some(&file.parent),
                name: &file.name,
                path: &start.path,
                kind: Kind::File,
                depth: 0,
                listed: None,
                is_entered: false,
                start_length: start.path.as_os_str().len() - file.name.len(),
                rules: &self.sandbox.rules,
                rule_matches: self.sandbox.rules.matches_of(&start.path, Kind::File),
                job: self.job,
                stopped: &stopped,
            };
            let mut found = Found::default();
            visit(&mut local(), &entry, &mut found);
            found.skipped.timed_out = self.job.check().is_err();
            _ = take(found);
        } else {
            let top = self.open_start(start)?;
            let shared = Shared { start_length: start.path.join("_").as_os_str().len() - 1, stopped: &stopped };
            let work = |(local, path): &mut (Local, PathBuf), task: Task| match task {
                Task::Skipped(skipped) => (Found { items: Vec::new(), skipped }, Vec::new()),
                Task::Entries(directory, run) => {
                    let outcome = self.work(&directory, run, path, shared, |entry, found| visit(local, entry, found));
                    self.job.idle();
                    outcome
                }
            };
            scheduler::run(Task::Entries(top, 0..0), || (local(), PathBuf::new()), work, &mut take);
        }
        self.job.check_wanted()?;
        Ok(skipped)
    }

    /// Visits a task's entries. Gives what was found, and the tasks that come next in order. `path` is scratch space.
    fn work<T>(
        &self,
        directory: &Arc<Directory>,
        run: Range<usize>,
        path: &mut PathBuf,
        shared: Shared,
        mut visit: impl FnMut(&Visit, &mut Found<T>),
    ) -> (Found<T>, Vec<Task>) {
        // The walk begins with a task of no entries, whose children are the start's.
        let mut next = if run.is_empty() { self.tasks_in(directory, shared) } else { Vec::new() };
        let contents = &*directory.contents;
        let mut found = Found::default();
        let mut visited = 0;
        self.job.working_on(&contents.path);
        for (at, (name, kind)) in run.clone().zip(&contents.listing[run.clone()]) {
            if self.is_prompt && !found.items.is_empty() {
                next.push(Task::Entries(directory.clone(), at..run.end));
                break;
            }
            visited += 1;
            path.clone_from(&contents.path);
            path.push(name);
            let mut entry = Visit {
                parent: &|| directory.folder(),
                name,
                path,
                kind: *kind,
                depth: directory.depth + 1,
                listed: Some(ListingPosition { contents, at, run_end: run.end, draft: directory.draft() }),
                is_entered: false,
                start_length: shared.start_length,
                rules: &self.sandbox.rules,
                rule_matches: contents.rule_matches,
                job: self.job,
                stopped: shared.stopped,
            };
            if !self.admits(&entry, directory, at, &mut found.skipped) {
                continue;
            }
            if entry.kind == Kind::Directory && entry.depth < self.max_depth {
                match self.enter(&entry, directory, at) {
                    Ok(child) => {
                        next = self.tasks_in(&child, shared);
                        entry.is_entered = true;
                    }
                    Err(why) => {
                        found.skipped.add(why, path);
                        if matches!(why, Skip::Ignored | Skip::Dependency) {
                            continue;
                        }
                    }
                }
            } else if entry.kind == Kind::Link && entry.depth < self.max_depth && self.counts_links {
                self.count_link(&entry, &mut found.skipped);
            }
            visit(&entry, &mut found);
            if entry.kind == Kind::File {
                directory.record(at, || Outcome::File);
            }
        }
        self.job.advance(visited);
        if self.job.check().is_ok() {
            return (found, next);
        }
        // A visitor that ran out of time may have passed over entries, or read a file in part.
        (Found { items: Vec::new(), skipped: Skipped { timed_out: true, ..Skipped::default() } }, Vec::new())
    }

    fn count_link(&self, entry: &Visit, skipped: &mut Skipped) {
        let link = entry.path;
        let mut resolver = Resolver::new(self.sandbox, self.job, None);
        // Most links lead straight to a file, which takes a few system calls to see and dozens to resolve.
        let direct = entry.link_target().and_then(|target| {
            let ups = target.components().take_while(|part| *part == Component::ParentDir).count();
            let name = |part| if let Component::Normal(name) = part { Some(name) } else { None };
            let below: PathBuf = target.components().skip(ups).map(name).collect::<Option<_>>()?;
            let from = link.ancestors().nth(ups + 1).filter(|from| self.sandbox.root_of(from).is_some())?;
            resolver.place(from.join(below), &Disk).ok()?.kind()
        });
        if direct == Some(Kind::File) {
            return;
        }
        match resolver.resolve(link, Links::Follow, Need::Read, &Disk) {
            Ok(end) if end.kind() == Some(Kind::Directory) => skipped.add(Skip::LinkedDirectory, link),
            Err(refusal) if refusal.code == Code::AccessDenied => skipped.add(Skip::LinkOutside, link),
            Ok(_) | Err(_) => {}
        }
    }

    fn tasks_in(&self, directory: &Arc<Directory>, shared: Shared) -> Vec<Task> {
        if let (Use::Replay(recording), Some(sieve)) = (&directory.usage, self.recall.and_then(Recall::sieve)) {
            return replay::tasks(self, sieve, directory, recording, shared);
        }
        let listing = &directory.contents.listing;
        let mut start = self.first_entry(&directory.contents);
        let mut tasks = Vec::new();
        for (end, (_, kind)) in (1..).zip(listing.iter()).skip(start) {
            if *kind == Kind::Directory || end - start == RUN || end == listing.len() {
                tasks.push(Task::Entries(directory.clone(), start..end));
                start = end;
            }
        }
        tasks
    }

    fn first_entry(&self, directory: &Contents) -> usize {
        let inside = self.resumes_at.filter(|path| is_within(path, &directory.path));
        let name = inside.and_then(|path| path.strip_prefix(&directory.path).ok()?.iter().next());
        name.map_or(0, |name| directory.position(name).unwrap_or_else(|next| next))
    }

    fn admits(&self, entry: &Visit, directory: &Directory, at: usize, skipped: &mut Skipped) -> bool {
        // Nobody needs telling that `.git` was left out.
        if entry.matches(&self.exclude) || !self.include_ignored && entry.name == ".git" {
            return false;
        }
        let why = if !self.include_hidden && entry.name.as_encoded_bytes().starts_with(b".") {
            Skip::Hidden
        } else if !self.include_ignored
            && let Some(why) = directory.skips(at, entry.path)
        {
            why
        } else {
            return true;
        };
        skipped.add(why, entry.path);
        false
    }

    fn list(&self, parent: &Folder, name: &OsStr, is_start: bool) -> io::Result<Opened> {
        let fresh = |(folder, listing): (Folder, Listing), stamp| (folder, Arc::new(listing), stamp);
        let Some(recall) = self.recall.filter(|recall| is_start || recall.wants_stamps()) else {
            return Ok(fresh(parent.list(name)?, None));
        };
        let folder = parent.child(name)?;
        let itself = OsStr::new(platform::ITSELF);
        // A directory without search permission can still be listed.
        let Ok(Meta { stamp, .. }) = folder.meta(itself) else { return Ok(fresh(parent.list(name)?, None)) };
        match recall.listing(&stamp) {
            Some(listing) => Ok((folder, listing, Some(stamp))),
            None => Ok(fresh(folder.list(itself)?, Some(stamp))),
        }
    }

    /// Why a walk from its parent would not enter a directory, if it would not.
    pub fn would_skip(&self, directory: &Place) -> Option<Skip> {
        let path = &directory.path;
        let mut dirs = DirCache::new(self.sandbox);
        let folder = dirs.folder(path).ok().filter(|_| !self.include_ignored)?;
        Ignores::above(&mut dirs, path).within(&folder, path, |name| folder.meta(name.as_ref()).is_ok()).err()
    }

    fn open_start(&self, start: &Place) -> Result<Arc<Directory>> {
        let entry = start.on_disk(Kind::Directory)?;
        let path = start.path.clone();
        let (folder, listing, stamp) = self.list(&entry.parent, &entry.name, true).doing("list", &path)?;
        let rule_matches = self.sandbox.rules.matches_of(&path, Kind::Directory);
        let mut contents = Contents { path, listing, stamp, rule_matches, ignores: None };
        if !self.include_ignored {
            let above = Ignores::above(&mut DirCache::new(self.sandbox), &start.path);
            contents.ignores = Some(above.within_named(&folder, &start.path, |name| contents.holds(name)));
        }
        Ok(self.opened(folder, contents, 0))
    }

    fn opened(&self, folder: Folder, contents: Contents, depth: usize) -> Arc<Directory> {
        let contents = Arc::new(contents);
        let usage = self.recall.map_or(Use::Plain, |recall| recall.opened(&folder, &contents));
        Directory::open(folder, contents, depth, usage)
    }

    fn enter(&self, entry: &Visit, parent: &Arc<Directory>, at: usize) -> Result<Arc<Directory>, Skip> {
        if let Use::Replay(recording) = &parent.usage
            && let Some(child) = recording.current_child(at, self.include_ignored)
        {
            return Ok(Directory::recorded(parent, child, entry.depth));
        }
        let rule_matches = entry.rules.step(entry.rule_matches, entry.path, entry.name.as_encoded_bytes(), entry.kind);
        if entry.rules.in_force(rule_matches, entry.kind).denies() {
            return Err(Skip::Denied);
        }
        if entry.depth > limits::DIRECTORY_DEPTH {
            return Err(Skip::TooDeep);
        }
        self.job.working_on(entry.path);
        let (folder, listing, stamp) = self.list(entry.folder()?, entry.name, false).map_err(|_| Skip::Unreadable)?;
        let mut contents = Contents { path: entry.path.to_owned(), listing, stamp, rule_matches, ignores: None };
        if !self.include_ignored
            && let Some(outer) = &parent.contents.ignores
        {
            contents.ignores = Some(outer.within(&folder, entry.path, |name| contents.holds(name))?);
        }
        let child = self.opened(folder, contents, entry.depth);
        if let Use::Record(draft) = &child.usage {
            parent.record(at, || Outcome::Directory(draft.clone()));
        }
        Ok(child)
    }
}
