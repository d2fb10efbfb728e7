//! Carries a plan out. Steps that do not depend on each other form a group: all of it is staged under temporary
//! names, recorded and flushed, and only then swapped in.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use super::action::Work;
use super::clone::{Cloner, check_can_go};
use super::journal::Journal;
use super::overlay::Tree;
use super::plan::{New, Plan, Step, Traits, changed_meanwhile};
use super::print::{Print, hash_part};
use super::record::{Action, FORMAT, Header, Incoming, Line, Record, Role, Tail};
use super::{Content, Effect, Verb, settle};
use crate::error::{Code, Error, IoContext, Result};
use crate::job::Job;
use crate::sandbox::{Entry, Flusher, Kind, Open, Owner, Stamp, platform};

/// Gives the change's number, if the history keeps it.
pub(super) fn commit(plan: &mut Plan, tool: &str, effects: &[Effect]) -> Result<Option<u64>> {
    let context = plan.context;
    plan.resolver.handles.close_all();
    let mut resolver = context.resolver();
    plan.verify_sightings(&mut resolver.handles)?;
    let (record, journal) = begin(plan, tool, effects)?;
    let job = context.job.unhurried();
    job.begin_counted("writing", plan.steps.len());
    let work = Work { resolver, record, journal, was_interrupted: false };
    let mut commit = Commit { plan, job, work, group: Group::default(), done: 0 };
    if let Err(error) = commit.run() {
        // Open files must be closed before Windows will remove them.
        commit.group = Group::default();
        return Err(settle::abandon(&mut commit.work, error));
    }
    let (id, notes) = (commit.work.record.header.id, commit.work.finish(context.settings.undo_limit));
    plan.notes.extend(notes);
    Ok(plan.keeps.then_some(id))
}

/// Opens the record. A change that keeps nothing uses one only for recovery, and can go without.
fn begin(plan: &Plan, tool: &str, effects: &[Effect]) -> Result<(Record, Option<Journal>)> {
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
    let recorded = Journal::open(&plan.context.settings).and_then(|journal| {
        let record = journal.begin(header.clone()).map_err(|cause| journal.failure(cause))?;
        let stored = journal
            .store_preview(record.header.id, &if plan.keeps { super::preview::storable(effects) } else { Vec::new() });
        stored.map_err(|cause| journal.failure(cause)).inspect_err(|_| journal.discard(record.header.id))?;
        Ok((record, Some(journal)))
    });
    match recorded {
        Err(_) if !plan.keeps => Ok((Record::begin(header, None).doing("record", Path::new(tool))?, None)),
        recorded => recorded,
    }
}

/// An action that has been prepared. What was staged gets its print when its group is complete.
struct Prepared {
    action: Action,
    /// How a file stood when it was staged, if what replaces it was made from it.
    unchanged: Option<Stamp>,
    /// The original of a move between file systems, as it was before it was copied.
    original: Option<Print>,
    added: Arc<Vec<u8>>,
}

#[derive(Default)]
struct Group {
    prepared: Vec<Prepared>,
    changed: HashSet<PathBuf>,
    above_changed: HashSet<PathBuf>,
    /// Each staged directory's temporary path. New entries go straight into it, and come in with it.
    directories: HashMap<PathBuf, PathBuf>,
    cloner: Cloner,
}

impl Group {
    fn touches(&self, path: &Path) -> bool {
        self.above_changed.contains(path) || path.ancestors().any(|level| self.changed.contains(level))
    }

    fn claim(&mut self, path: &Path) {
        self.changed.insert(path.to_owned());
        _ = path.ancestors().skip(1).all(|above| self.above_changed.insert(above.to_owned()));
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
    work: Work<'a>,
    group: Group,
    /// The actions of earlier groups.
    done: usize,
}

/// Another program has been at work if a name is suddenly taken or gone.
fn failure(action: &str, path: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        ErrorKind::NotFound | ErrorKind::AlreadyExists | ErrorKind::NotADirectory => changed_meanwhile(path),
        _ => Error::io(action, path, cause),
    }
}

impl Commit<'_, '_> {
    fn run(&mut self) -> Result<()> {
        if let Some(((undone, _), journal)) = self.plan.undoes.zip(self.work.journal.as_ref())
            && !journal.holds(undone)
        {
            return Err(Error::new(Code::Conflict, format!("Change {undone} has just been dropped from the history")));
        }
        for step in &self.plan.steps {
            self.job.check()?;
            self.job.advance(1);
            self.add(step)?;
        }
        self.apply_group()?;
        self.note(Line::Applied(self.done))?;
        self.flush_record()?;
        self.work.keep_displaced(&self.job)
    }

    fn note(&mut self, line: Line) -> Result<()> {
        self.work.record.push(line).map_err(|cause| self.history_failure(&cause))
    }

    fn flush_record(&self) -> Result<()> {
        self.work.record.flush().map_err(|cause| self.history_failure(&cause))
    }

    fn history_failure(&self, cause: &io::Error) -> Error {
        self.work
            .journal
            .as_ref()
            .map_or_else(|| Error::new(Code::History, cause.to_string()), |journal| journal.failure(cause))
    }

    fn entry(&mut self, path: &Path) -> Result<Entry> {
        self.work.resolver.handles.entry(path).map_err(|cause| failure("reach", path, &cause))
    }

    fn add(&mut self, step: &Step) -> Result<()> {
        if matches!(step, Step::Put { new: New::CopyOf(source), .. } if self.group.touches(source)) {
            self.apply_group()?;
        }
        if let Step::Put { path, new, replaces: false } = step
            && !matches!(new, New::Kept(..))
            && let Some(inside) = self.group.inside_staged(path)
        {
            return self.make(new, &inside, path, None);
        }
        if step.paths().any(|path| self.group.touches(path)) {
            self.apply_group()?;
        }
        step.paths().for_each(|path| self.group.claim(path));
        let prepared = self.prepare(step)?;
        self.group.prepared.push(prepared);
        Ok(())
    }

    fn number(&self) -> usize {
        self.done + self.group.prepared.len()
    }

    /// The next action's temporary name beside `path`, on record before it is used.
    fn staging(&mut self, path: &Path) -> Result<PathBuf> {
        let staged = self.work.temporary(path, self.number(), Role::New);
        self.note(Line::Staging(staged.as_path().into())).map(|()| staged)
    }

    fn shares_mount(&mut self, from: &Path, to: &Path) -> Result<bool> {
        let mut parent = |path| self.work.resolver.handles.locate(path).map_err(|cause| failure("reach", path, &cause));
        Ok(parent(from)?.0.shares_mount(&parent(to)?.0))
    }

    /// Whether a rename can take something out of the history. A directory changes parents only if it is writable.
    fn can_take_out(&mut self, slot: &Path, path: &Path) -> Result<bool> {
        let kept = self.entry(slot)?;
        Ok((kept.meta.kind != Kind::Directory || kept.rights()[1]) && self.shares_mount(slot, path)?)
    }

    fn stage_tree(&mut self, from: &Path, path: &Path) -> Result<()> {
        let staged = self.staging(path)?;
        self.group.cloner.tree(&mut self.work.resolver, from, &staged, &self.job)
    }

    fn prepare(&mut self, step: &Step) -> Result<Prepared> {
        let prepared = |action| Prepared { action, unchanged: None, original: None, added: Arc::default() };
        let (path, replaces) = match step {
            Step::Put { path, replaces, .. } | Step::Move { to: path, replaces, .. } => (path, *replaces),
            Step::Respell { to, .. } => (to, false),
            Step::Remove { path, .. } => (path, true),
            Step::Append { path, content } => {
                let added = content.load_whole(&mut self.work.resolver.handles, path)?;
                // The copy lets a rollback tell a write that was cut short from somebody else's.
                self.keep_bytes(&mut added.as_slice()).map_err(|cause| self.history_failure(&cause))?;
                let meta = self.entry(path)?.meta;
                let tail = Tail {
                    path: path.as_path().into(),
                    at: meta.size(),
                    size: added.len() as u64,
                    hash: xxh3_64(&added),
                    modified: meta.modified(),
                };
                return Ok(Prepared { added, ..prepared(Action::Append(tail)) });
            }
            Step::Truncate { path, length } => {
                let (tail, stamp) =
                    self.keep_tail(path, *length).map_err(|cause| failure("keep the end of", path, &cause))?;
                return Ok(Prepared { unchanged: Some(stamp), ..prepared(Action::Truncate(tail)) });
            }
        };
        let old = replaces.then(|| self.entry(path)).transpose()?;
        if old.as_ref().is_some_and(|old| old.meta.kind == Kind::Directory) && !matches!(step, Step::Remove { .. }) {
            return Err(changed_meanwhile(path));
        }
        let mut original = None;
        let new = match step {
            Step::Put { new: New::Kept(slot, print), .. } if self.can_take_out(slot, path)? => {
                Incoming::Restored { from: slot.as_path().into(), print: print.clone() }
            }
            Step::Put { new: New::Kept(slot, _), .. } => {
                self.stage_tree(slot, path).map(|()| Incoming::Staged(Print::default()))?
            }
            Step::Put { new, .. } => {
                let staged = self.staging(path)?;
                self.make(new, &staged, path, old.as_ref())?;
                if self.entry(&staged)?.meta.kind == Kind::Directory {
                    self.group.directories.insert(path.clone(), staged);
                }
                Incoming::Staged(Print::default())
            }
            Step::Move { from, .. } if self.shares_mount(from, path)? => {
                let meta = self.entry(from)?.meta;
                let (kind, inode) = (meta.kind, meta.stamp.identity.1);
                Incoming::Moved {
                    from: from.as_path().into(),
                    kind,
                    inode,
                    size: meta.size(),
                    modified: meta.modified(),
                }
            }
            Step::Move { from, .. } => {
                let can_go = |place: &_, _: &_| check_can_go(place).map(|()| true);
                Tree::default().walk(&mut self.work.resolver, from, &self.job, can_go)?;
                original = Some(self.work.print(from, false, &self.job)?);
                self.stage_tree(from, path)?;
                Incoming::Carried { from: from.as_path().into(), print: Print::default() }
            }
            Step::Respell { from, .. } => Incoming::Respelled { from: from.as_path().into() },
            _ => Incoming::Nothing,
        };
        let unchanged = old
            .as_ref()
            .filter(|_| self.plan.strict || self.plan.read.contains_key(path))
            .filter(|old| old.meta.kind == Kind::File);
        let unchanged = unchanged.map(|old| old.meta.stamp);
        // Hashing all of a tree would make deleting it as slow as copying it.
        let old = old
            .map(|old| self.work.print(path, self.plan.keeps && old.meta.kind == Kind::File, &self.job))
            .transpose()?;
        if matches!(step, Step::Remove { recursive: false, .. }) && old.as_ref().is_some_and(Print::has_entries) {
            return Err(changed_meanwhile(path));
        }
        Ok(Prepared { unchanged, original, ..prepared(Action::Swap { path: path.as_path().into(), new, old }) })
    }

    /// Makes `new` at `staged`, on its way to `path`, where `old` stands.
    fn make(&mut self, new: &New, staged: &Path, path: &Path, old: Option<&Entry>) -> Result<()> {
        let handles = &mut self.work.resolver.handles;
        match new {
            New::Directory(mode) => self.group.cloner.make_dir(handles, staged, None).and_then(|()| {
                mode.map_or(Ok(()), |mode| platform::set_mode(&super::clone::open_dir(handles, staged)?, mode))
            }),
            New::Link(target) => handles.locate(staged).and_then(|(parent, name)| parent.make_link(name, target, None)),
            New::File(content, traits) => return self.write_file(content, *traits, staged, path, old),
            New::CopyOf(from) | New::Kept(from, _) => {
                let source = self.entry(from)?;
                return self.group.cloner.entry(
                    &mut self.work.resolver.handles,
                    (from, &source),
                    staged,
                    Owner::Ours,
                    &self.job,
                );
            }
        }
        .map_err(|cause| failure("make", path, &cause))
    }

    fn write_file(
        &mut self,
        content: &Content,
        traits: Traits,
        staged: &Path,
        path: &Path,
        old: Option<&Entry>,
    ) -> Result<()> {
        let fail = |cause| failure("write", path, &cause);
        let handles = &mut self.work.resolver.handles;
        let how = if old.is_some() || traits.mode == Some(0o600) { Open::CreatePrivate } else { Open::Create };
        let (mut file, made) =
            handles.locate(staged).and_then(|(parent, name)| parent.open(name, how)).map_err(fail)?;
        content.write_to(&mut file, handles, path)?;
        if let Some(old) = old {
            let (original, meta) = old.open(Open::Read).or_else(|_| old.open(Open::Append)).map_err(fail)?;
            platform::copy_attributes(&original, &meta, &file, Owner::Required).doing("replace", path)?;
        }
        if let Some(mode) = traits.mode {
            // What the umask took from the new file is taken from this mode too. Some file systems have no modes.
            _ = platform::set_mode(&file, mode & (made.permissions() | (made.permissions() & 0o444) >> 2));
        }
        _ = traits.modified.map(|modified| file.set_modified(modified));
        self.group.cloner.flusher.add(file, Kind::File).map_err(fail)
    }

    /// Copies bytes into the next action's slot, if there is a history, and gives their number and hash.
    fn keep_bytes(&mut self, source: &mut impl Read) -> io::Result<Option<(u64, u64)>> {
        let Some(slot) = self.work.slot(self.number()) else { return Ok(None) };
        let (parent, name) = self.work.resolver.handles.locate(&slot)?;
        let (mut kept, _) = parent.open(name, Open::CreatePrivate)?;
        let size = io::copy(source, &mut kept)?;
        let hash = hash_part(&kept, 0, size)?;
        self.group.cloner.flusher.add(kept, Kind::File).map(|()| Some((size, hash)))
    }

    /// Copies what a truncation will cut off into the history.
    fn keep_tail(&mut self, path: &Path, at: u64) -> io::Result<(Tail, Stamp)> {
        let (mut file, meta) = self.work.resolver.handles.entry(path)?.open(Open::Read)?;
        file.seek(io::SeekFrom::Start(at))?;
        let (size, hash) = self.keep_bytes(&mut file)?.ok_or(ErrorKind::Unsupported)?;
        Ok((Tail { path: path.into(), at, size, hash, modified: meta.modified() }, meta.stamp))
    }

    fn apply_group(&mut self) -> Result<()> {
        let Group { mut prepared, mut cloner, .. } = std::mem::take(&mut self.group);
        let Some(first) = prepared.first().map(|first| first.action.path().to_owned()) else { return Ok(()) };
        cloner.finish(&mut self.work.resolver.handles).map_err(|cause| failure("write", &first, &cause))?;
        for (number, Prepared { action, .. }) in (self.done..).zip(&mut prepared) {
            if let Action::Swap { path, new: Incoming::Staged(print) | Incoming::Carried { print, .. }, .. } = action {
                *print = self.work.print(&self.work.temporary(path, number, Role::New), true, &self.job)?;
            }
            self.note(Line::Action(action.clone()))?;
        }
        self.flush_record()?;
        if self.done == 0 {
            self.plan.verify_content(&mut self.work.resolver.handles)?;
        }
        let mut parents = HashSet::new();
        for prepared in &prepared {
            self.job.check()?;
            self.check_unchanged(prepared)?;
            let action = &prepared.action;
            self.work
                .apply(self.done, action, &prepared.added)
                .map_err(|cause| failure("change", action.path(), &cause))?;
            self.done += 1;
            parents.extend([action.path()].into_iter().chain(action.source()).filter_map(Path::parent));
        }
        let mut flusher = Flusher::default();
        // A directory that can be written but not read cannot be opened to be flushed.
        let mut opened = parents
            .into_iter()
            .filter_map(|parent| self.work.resolver.handles.folder(parent).and_then(|parent| parent.as_file()).ok());
        opened
            .try_for_each(|parent| flusher.add(parent, Kind::Directory))
            .and_then(|()| flusher.finish())
            .doing("flush", &first)
    }

    /// The last look before a swap, for programs that take no part in fsmcp's lock.
    fn check_unchanged(&mut self, prepared: &Prepared) -> Result<()> {
        let path = prepared.action.path();
        if let Some(then) = prepared.unchanged {
            // Linking the same file under another name changes only its status time.
            if (Stamp { changed: then.changed, ..self.entry(path)?.meta.stamp }) != then {
                return Err(changed_meanwhile(path));
            }
        }
        match prepared.original.as_ref().zip(prepared.action.source()) {
            Some((then, from)) if self.work.print(from, false, &self.job)? != *then => Err(changed_meanwhile(from)),
            _ => Ok(()),
        }
    }
}
