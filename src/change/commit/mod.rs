//! Commits a plan. Independent steps form a group, which is staged under temporary names, recorded and fsynced, and
//! only then renamed into place.

mod apply;
pub mod fingerprint;
mod finish;
pub mod recovery;
mod revert;
mod rollback;
pub mod tree_copy;

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use self::apply::Transaction;
use self::fingerprint::{Fingerprint, hash_part};
use self::tree_copy::{TreeCopier, check_removable};
use super::history::record::{Action, FORMAT, Header, Incoming, Record, RecordLine, Tail, TempRole};
use super::history::state_dir::StateDir;
use super::plan::Plan;
use super::plan::overlay::PlannedTree;
use super::plan::precondition::{Precondition, changed_meanwhile};
use super::plan::step::{FileAttrs, Mutation, New, Step};
use super::{Content, Effect, Verb};
use crate::error::{Code, Error, IoContext, Result};
use crate::job::{Job, Phase};
use crate::sandbox::{Entry, Flusher, Kind, Open, Owner, Stamp, platform};

/// Returns the change's id, if the history keeps it.
pub(super) fn commit(plan: &mut Plan, tool: &str, effects: &[Effect]) -> Result<Option<u64>> {
    let context = plan.context;
    plan.resolver.dirs.close_all();
    let resolver = context.resolver();
    let (record, state_dir) = begin(plan, tool, effects)?;
    let job = context.job.clone();
    job.begin_counted("writing", plan.steps.len());
    let transaction = Transaction { resolver, record, state_dir, was_interrupted: false };
    let mut commit = Commit { plan, job, transaction, group: Group::default(), done: 0 };
    if let Err(error) = commit.run() {
        // Open files must be closed before Windows will remove them.
        commit.group = Group::default();
        let error = rollback::roll_back_after(&mut commit.transaction, error);
        if error.code != Code::Incomplete {
            commit.job.enter(Phase::Untouched)?;
        }
        return Err(error);
    }
    let id = commit.transaction.record.header.id;
    let notes = commit.transaction.finish(context.settings.undo_limit);
    plan.notes.extend(notes.into_iter().map(Into::into));
    Ok(plan.keeps.then_some(id))
}

/// Opens the record. A change without undo needs one only for crash recovery, and can go without.
fn begin(plan: &Plan, tool: &str, effects: &[Effect]) -> Result<(Record, Option<StateDir>)> {
    let time = Timestamp::now();
    let changed = effects.iter().flat_map(|effect| {
        let paths = (effect.action != Verb::Copy).then_some(&effect.path).into_iter().chain(&effect.destination);
        paths.map(|path| (path.as_path().into(), effect.kind))
    });
    let header = Header {
        format: FORMAT,
        id: 0,
        time,
        tool: tool.to_owned(),
        tag: format!("{:x}p{:x}", time.as_nanosecond() as u64, std::process::id()),
        keeps: plan.keeps,
        undoes: plan.undoes.map(|(id, _)| id),
        steps_back: plan.undoes.is_some_and(|(_, was_back)| !was_back),
        paths: changed.collect(),
    };
    let recorded = StateDir::open(plan.context).and_then(|state_dir| {
        let record = state_dir.begin(header.clone()).map_err(|cause| state_dir.failure(&cause))?;
        let stored = state_dir.store_preview(
            record.header.id,
            &if plan.keeps { super::plan::preview::storable(effects) } else { Vec::new() },
        );
        stored.map_err(|cause| state_dir.failure(&cause)).inspect_err(|_| state_dir.discard(record.header.id))?;
        Ok((record, Some(state_dir)))
    });
    match recorded {
        Err(error) if !plan.keeps && !error.is_interruption() => {
            Ok((Record::begin(header, None).doing("record", Path::new(tool))?, None))
        }
        recorded => recorded,
    }
}

/// An action that is ready to apply. Staged entries are fingerprinted once their group is complete.
struct Prepared {
    action: Action,
    /// The stamp of the entry that it displaces or truncates, taken when that entry was recorded.
    stamp: Option<Stamp>,
    /// The original of a move between file systems, as it was before it was copied.
    original: Option<Fingerprint>,
    added: Arc<Vec<u8>>,
}

impl From<Action> for Prepared {
    fn from(action: Action) -> Self {
        Self { action, stamp: None, original: None, added: Arc::default() }
    }
}

#[derive(Default)]
struct Group<'p> {
    prepared: Vec<(&'p Step, Prepared)>,
    changed: HashSet<PathBuf>,
    above_changed: HashSet<PathBuf>,
    /// Each staged directory's temporary path. New entries are made directly inside it, and share its rename.
    directories: HashMap<PathBuf, PathBuf>,
    copier: TreeCopier,
}

impl Group<'_> {
    fn touches(&self, path: &Path) -> bool {
        self.above_changed.contains(path) || path.ancestors().any(|level| self.changed.contains(level))
    }

    fn claim(&mut self, path: &Path) {
        self.changed.insert(path.to_owned());
        for above in path.ancestors().skip(1) {
            if !self.above_changed.insert(above.to_owned()) {
                break;
            }
        }
    }

    fn inside_staged(&self, path: &Path) -> Option<PathBuf> {
        path.ancestors()
            .skip(1)
            .find_map(|above| Some(self.directories.get(above)?.join(path.strip_prefix(above).ok()?)))
    }
}

struct Commit<'p, 'a> {
    plan: &'p Plan<'a>,
    job: Job,
    transaction: Transaction<'a>,
    group: Group<'p>,
    /// How many actions have been applied.
    done: usize,
}

/// A name that unexpectedly exists or is missing means a concurrent change by another program.
fn failure(action: &str, path: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        ErrorKind::NotFound | ErrorKind::AlreadyExists | ErrorKind::NotADirectory => changed_meanwhile(path),
        _ => Error::io(action, path, cause),
    }
}

impl<'p> Commit<'p, '_> {
    fn run(&mut self) -> Result<()> {
        if let Some(((undone, _), state_dir)) = self.plan.undoes.zip(self.transaction.state_dir.as_ref())
            && !state_dir.holds(undone)?
        {
            return Err(Error::new(Code::Conflict, format!("Change {undone} has just been dropped from the history")));
        }
        for step in &self.plan.steps {
            self.job.check()?;
            self.job.advance(1);
            self.add(step)?;
        }
        self.apply_group()?;
        self.push_record(RecordLine::Applied(self.done))?;
        self.flush_record()?;
        self.transaction.keep_displaced(&self.job)?;
        self.job.enter(Phase::Committed(self.plan.keeps.then_some(self.transaction.record.header.id)))
    }

    fn push_record(&mut self, line: RecordLine) -> Result<()> {
        self.transaction.record.push(line).map_err(|cause| self.history_failure(&cause))
    }

    fn flush_record(&self) -> Result<()> {
        if let Some(state_dir) = &self.transaction.state_dir {
            self.job.working_on(&state_dir.dir);
        }
        self.transaction.record.flush().map_err(|cause| self.history_failure(&cause))
    }

    fn history_failure(&self, cause: &io::Error) -> Error {
        self.transaction
            .state_dir
            .as_ref()
            .map_or_else(|| Error::new(Code::History, cause.to_string()), |state_dir| state_dir.failure(cause))
    }

    fn entry(&mut self, path: &Path) -> Result<Entry> {
        self.transaction.resolver.dirs.entry(path).map_err(|cause| failure("reach", path, &cause))
    }

    fn add(&mut self, step: &'p Step) -> Result<()> {
        let mutation = &step.mutation;
        if let Some(path) = mutation.paths().next() {
            self.job.working_on(path);
        }
        if matches!(mutation, Mutation::Put { new: New::CopyOf(source, _), .. } if self.group.touches(source)) {
            self.apply_group()?;
        }
        if let Mutation::Put { path, new, replaces: false } = mutation
            && !matches!(new, New::Kept(..))
            && let Some(inside) = self.group.inside_staged(path)
        {
            return self.make(new, &inside, path, None);
        }
        if mutation.paths().any(|path| self.group.touches(path)) {
            self.apply_group()?;
        }
        for path in mutation.paths() {
            self.group.claim(path);
        }
        // If preparing fails, a broken precondition is the likely cause. Its error says more and allows a retry.
        let prepared = self.prepare(mutation).or_else(|error| self.check(&step.preconditions).and(Err(error)))?;
        self.group.prepared.push((step, prepared));
        Ok(())
    }

    fn check(&mut self, preconditions: &[Precondition]) -> Result<()> {
        preconditions.iter().try_for_each(|precondition| precondition.check(&mut self.transaction.resolver, &self.job))
    }

    fn number(&self) -> usize {
        self.done + self.group.prepared.len()
    }

    /// The next action's temporary name beside `path`, on record before it is used.
    fn staging(&mut self, path: &Path) -> Result<PathBuf> {
        let staged = self.transaction.temporary(path, self.number(), TempRole::New);
        self.push_record(RecordLine::Staging(staged.as_path().into()))?;
        Ok(staged)
    }

    fn shares_mount(&mut self, from: &Path, to: &Path) -> Result<bool> {
        let mut parent =
            |path| self.transaction.resolver.dirs.locate(path).map_err(|cause| failure("reach", path, &cause));
        Ok(parent(from)?.0.shares_mount(&parent(to)?.0))
    }

    /// Whether an entry can be renamed out of the history. Reparenting a directory needs write permission on it.
    fn can_take_out(&mut self, slot: &Path, path: &Path) -> Result<bool> {
        let kept = self.entry(slot)?;
        Ok((kept.meta.kind != Kind::Directory || kept.rights()[1]) && self.shares_mount(slot, path)?)
    }

    fn stage_tree(&mut self, from: &Path, path: &Path) -> Result<()> {
        let staged = self.staging(path)?;
        self.group.copier.tree(&mut self.transaction.resolver, from, &staged, &self.job)
    }

    fn prepare(&mut self, mutation: &Mutation) -> Result<Prepared> {
        match mutation {
            Mutation::Put { path, new, replaces } => {
                let old = self.replaced(path, *replaces)?;
                let incoming = self.stage(new, path, old.as_ref())?;
                self.swap(path, incoming, old)
            }
            Mutation::Move { from, to, replaces } => self.prepare_move(from, to, *replaces),
            Mutation::Respell { from, to } => self.swap(to, Incoming::Respelled { from: from.as_path().into() }, None),
            Mutation::Remove { path, .. } => {
                let old = self.entry(path)?;
                self.swap(path, Incoming::Nothing, Some(old))
            }
            Mutation::Append { path, content } => self.prepare_append(path, content),
            Mutation::Truncate { path, length } => {
                let (tail, stamp) =
                    self.keep_tail(path, *length).map_err(|cause| failure("keep the end of", path, &cause))?;
                Ok(Prepared { stamp: Some(stamp), ..Action::Truncate(tail).into() })
            }
        }
    }

    /// The entry that a step replaces, if it replaces one. That is never a directory.
    fn replaced(&mut self, path: &Path, replaces: bool) -> Result<Option<Entry>> {
        let old = replaces.then(|| self.entry(path)).transpose()?;
        let is_directory = old.as_ref().is_some_and(|old| old.meta.kind == Kind::Directory);
        if is_directory { Err(changed_meanwhile(path)) } else { Ok(old) }
    }

    fn swap(&mut self, path: &Path, new: Incoming, old: Option<Entry>) -> Result<Prepared> {
        let stamp = old.as_ref().map(|old| old.meta.stamp);
        // Hashing all of a tree would make deleting it as slow as copying it.
        let by_content = self.plan.keeps && old.as_ref().is_some_and(|old| old.meta.kind == Kind::File);
        let old = old.map(|_| self.transaction.fingerprint(path, by_content, &self.job)).transpose()?;
        Ok(Prepared { stamp, ..Action::Swap { path: path.into(), new, old }.into() })
    }

    /// Readies `new` to take the place of `old`.
    fn stage(&mut self, new: &New, path: &Path, old: Option<&Entry>) -> Result<Incoming> {
        if let New::Kept(slot, fingerprint) = new {
            if self.can_take_out(slot, path)? {
                return Ok(Incoming::Restored { from: slot.as_path().into(), fingerprint: fingerprint.clone() });
            }
            self.stage_tree(slot, path)?;
        } else {
            let staged = self.staging(path)?;
            self.make(new, &staged, path, old)?;
            if self.entry(&staged)?.meta.kind == Kind::Directory {
                self.group.directories.insert(path.to_owned(), staged);
            }
        }
        Ok(Incoming::Staged(Fingerprint::default()))
    }

    fn prepare_move(&mut self, from: &Path, to: &Path, replaces: bool) -> Result<Prepared> {
        let old = self.replaced(to, replaces)?;
        if self.shares_mount(from, to)? {
            let meta = self.entry(from)?.meta;
            let (kind, inode, size, modified) = (meta.kind, meta.stamp.identity.1, meta.size(), meta.modified());
            return self.swap(to, Incoming::Moved { from: from.into(), kind, inode, size, modified }, old);
        }
        PlannedTree::default().walk(&mut self.transaction.resolver, from, &self.job, |place, _| {
            check_removable(place)?;
            Ok(true)
        })?;
        let original = Some(self.transaction.fingerprint(from, false, &self.job)?);
        self.stage_tree(from, to)?;
        let swap = self.swap(to, Incoming::Carried { from: from.into(), fingerprint: Fingerprint::default() }, old)?;
        Ok(Prepared { original, ..swap })
    }

    fn prepare_append(&mut self, path: &Path, content: &Content) -> Result<Prepared> {
        let added = content.load_whole(&mut self.transaction.resolver.dirs, path)?;
        // The copy lets a rollback tell our own partial write from another program's.
        self.keep_bytes(&mut added.as_slice()).map_err(|cause| self.history_failure(&cause))?;
        let meta = self.entry(path)?.meta;
        let (at, size, hash) = (meta.size(), added.len() as u64, xxh3_64(&added));
        let tail = Tail { path: path.into(), at, size, hash, modified: meta.modified() };
        Ok(Prepared { added, ..Action::Append(tail).into() })
    }

    /// Creates `new` at the temporary path `staged`. It will later replace `old` at `path`.
    fn make(&mut self, new: &New, staged: &Path, path: &Path, old: Option<&Entry>) -> Result<()> {
        let dirs = &mut self.transaction.resolver.dirs;
        match new {
            New::Directory(mode) => self.group.copier.make_dir(dirs, staged, None).and_then(|()| {
                mode.map_or(Ok(()), |mode| platform::set_mode(&super::commit::tree_copy::open_dir(dirs, staged)?, mode))
            }),
            New::Link(target) => dirs.locate(staged).and_then(|(parent, name)| parent.make_link(name, target, None)),
            New::File(content, attrs) => return self.write_file(content, *attrs, staged, path, old),
            New::CopyOf(from, seen) => {
                self.copy_entry(from, staged)?;
                // After the copy, so that a write during it is caught too.
                return seen.check(&mut self.transaction.resolver, from);
            }
            New::Kept(from, _) => return self.copy_entry(from, staged),
        }
        .map_err(|cause| failure("make", path, &cause))
    }

    fn copy_entry(&mut self, from: &Path, to: &Path) -> Result<()> {
        let source = self.entry(from)?;
        self.group.copier.entry(&mut self.transaction.resolver.dirs, (from, &source), to, Owner::Ours, &self.job)
    }

    fn write_file(
        &mut self,
        content: &Content,
        attrs: FileAttrs,
        staged: &Path,
        path: &Path,
        old: Option<&Entry>,
    ) -> Result<()> {
        let fail = |cause| failure("write", path, &cause);
        let dirs = &mut self.transaction.resolver.dirs;
        let how = if old.is_some() || attrs.mode == Some(0o600) { Open::CreatePrivate } else { Open::Create };
        let (mut file, made) = dirs.locate(staged).and_then(|(parent, name)| parent.open(name, how)).map_err(fail)?;
        content.write_to(&mut file, dirs, path)?;
        if let Some(old) = old {
            let (original, meta) = old.open(Open::Read).or_else(|_| old.open(Open::Append)).map_err(fail)?;
            platform::copy_attributes(&original, &meta, &file, Owner::Required).doing("replace", path)?;
        }
        if let Some(mode) = attrs.mode {
            // Applies the umask, inferred from the new file's mode. Some file systems have no modes.
            _ = platform::set_mode(&file, mode & (made.permissions() | (made.permissions() & 0o444) >> 2));
        }
        if let Some(modified) = attrs.modified {
            _ = file.set_modified(modified);
        }
        self.group.copier.flusher.add(file, Kind::File).map_err(fail)
    }

    /// Copies bytes into the next action's slot, if there is a history. Returns their length and hash.
    fn keep_bytes(&mut self, source: &mut impl Read) -> io::Result<Option<(u64, u64)>> {
        let Some(slot) = self.transaction.slot(self.number()) else { return Ok(None) };
        let (parent, name) = self.transaction.resolver.dirs.locate(&slot)?;
        let (mut kept, _) = parent.open(name, Open::CreatePrivate)?;
        let size = io::copy(source, &mut kept)?;
        let hash = hash_part(&kept, 0, size)?;
        self.group.copier.flusher.add(kept, Kind::File)?;
        Ok(Some((size, hash)))
    }

    /// Copies what a truncation will cut off into the history.
    fn keep_tail(&mut self, path: &Path, at: u64) -> io::Result<(Tail, Stamp)> {
        let (mut file, meta) = self.transaction.resolver.dirs.entry(path)?.open(Open::Read)?;
        file.seek(io::SeekFrom::Start(at))?;
        let (size, hash) = self.keep_bytes(&mut file)?.ok_or(ErrorKind::Unsupported)?;
        Ok((Tail { path: path.into(), at, size, hash, modified: meta.modified() }, meta.stamp))
    }

    fn apply_group(&mut self) -> Result<()> {
        let Group { mut prepared, mut copier, .. } = std::mem::take(&mut self.group);
        let Some(first) = prepared.first().map(|(_, first)| first.action.path().to_owned()) else { return Ok(()) };
        self.job.working_on(&first);
        copier.finish(&mut self.transaction.resolver.dirs).map_err(|cause| failure("write", &first, &cause))?;
        for (number, (_, Prepared { action, .. })) in (self.done..).zip(&mut prepared) {
            if let Action::Swap {
                path,
                new: Incoming::Staged(fingerprint) | Incoming::Carried { fingerprint, .. },
                ..
            } = action
            {
                *fingerprint = self.transaction.fingerprint(
                    &self.transaction.temporary(path, number, TempRole::New),
                    true,
                    &self.job,
                )?;
            }
            self.push_record(RecordLine::Action(action.clone()))?;
        }
        self.flush_record()?;
        let mut parents = HashSet::new();
        for (step, prepared) in &prepared {
            let action = &prepared.action;
            self.job.working_on(action.path());
            self.job.check()?;
            self.check(&step.preconditions)?;
            self.check_record_holds(step, prepared)?;
            self.job.enter(Phase::Applying)?;
            self.transaction
                .apply(self.done, action, &prepared.added)
                .map_err(|cause| failure("change", action.path(), &cause))?;
            self.done += 1;
            parents.extend([action.path()].into_iter().chain(action.source()).filter_map(Path::parent));
        }
        let mut flusher = Flusher::default();
        // A directory that can be written but not read cannot be opened to be flushed.
        let mut opened = parents.into_iter().filter_map(|parent| {
            self.transaction.resolver.dirs.folder(parent).and_then(|parent| parent.as_file()).ok()
        });
        opened
            .try_for_each(|parent| flusher.add(parent, Kind::Directory))
            .and_then(|()| flusher.finish())
            .doing("flush", &first)
    }

    /// Checks that the record still describes what the action is about to displace, or undo could not restore it.
    fn check_record_holds(&mut self, step: &Step, prepared: &Prepared) -> Result<()> {
        let path = prepared.action.path();
        if let Some(then) = prepared.stamp {
            let place = self.transaction.resolver.place(path.to_owned(), &PlannedTree::default())?;
            let entry = place.entry().ok_or_else(|| changed_meanwhile(path))?;
            let holds = match &prepared.action {
                Action::Swap { old: Some(old), .. }
                    if (old.kind, entry.meta.kind) == (Kind::Directory, Kind::Directory) =>
                {
                    let is_recursive = matches!(step.mutation, Mutation::Remove { recursive: true, .. });
                    is_recursive || entry.list().is_ok_and(|(_, listing)| listing.is_empty())
                }
                _ if then.same_content(&entry.meta.stamp) => true,
                // A log that is still being appended to may be deleted or overwritten anyway.
                Action::Swap { old: Some(old), .. } => !step.needs_unchanged(path) && old.is_intact(&place)?,
                Action::Swap { old: None, .. } | Action::Append(_) | Action::Truncate(_) => false,
            };
            if !holds {
                return Err(changed_meanwhile(path));
            }
        }
        match prepared.original.as_ref().zip(prepared.action.source()) {
            Some((then, from)) if self.transaction.fingerprint(from, false, &self.job)? != *then => {
                Err(changed_meanwhile(from))
            }
            _ => Ok(()),
        }
    }
}
