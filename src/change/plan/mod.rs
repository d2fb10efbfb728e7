//! The steps of a change, worked out and checked against the rules before anything is touched.

mod budget;
pub mod content;
pub mod digest;
pub mod move_copy;
pub mod net;
pub mod overlay;
pub mod precondition;
pub mod preview;
pub mod step;
mod syntax;
pub mod undo;
pub mod unseen;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::budget::Budget;
use self::overlay::{OverlayNode, PlannedTree};
use self::precondition::{Precondition, Snapshot, changed_meanwhile, judge_tree_entry};
use self::preview::{Draft, Effect, Verb, extent};
use self::step::{FileAttrs, Mutation, New, Step};
use super::Content;
use super::commit::tree_copy::check_removable;
use crate::advice::{HAVE_USER, Note, Term, USER_CAN, advice};
use crate::context::Context;
use crate::display::{self, Shown, count};
use crate::error::{Code, Error, Result};
use crate::sandbox::{Kind, Links, Need, Place, Presence, Resolver, Restrictions};

pub struct Plan<'a> {
    pub context: &'a Context,
    pub notes: Vec<Note>,
    pub(super) resolver: Resolver<'a>,
    pub(super) tree: PlannedTree,
    pub(super) steps: Vec<Step>,
    pub(super) drafts: Vec<Draft>,
    /// Whether all that it touches must stay exactly as it was seen, as for a change that a person approves.
    pub(super) strict: bool,
    /// What its steps have copied. A later step must not bury a write that came too late for the copy.
    copied: BTreeSet<PathBuf>,
    pub(super) budget: Budget,
    /// Step and draft indexes of each file whose planned content can still be replaced in place.
    pub(super) rewritable: HashMap<PathBuf, (usize, usize)>,
    /// The bytes that the history must store for this change to be undone.
    pub(super) kept_bytes: u64,
    pub(super) keeps: bool,
    /// What the session will remember, or forget, if the plan commits.
    remembered: BTreeMap<PathBuf, Option<crate::seen::Seen>>,
    /// For each file that is edited by line number, its content before any step.
    unedited: HashMap<PathBuf, Arc<Vec<u8>>>,
    /// The file that was last read from the disk before any step, which the preview need not read again.
    first_read: Option<(PathBuf, Arc<Vec<u8>>)>,
    /// The changes that this one undoes, newest first.
    pub(super) undoes: Vec<u64>,
    /// Whether it is an undo. A redo, which is the undo of an undo, is not.
    pub(super) steps_back: bool,
    /// Whether its preview is the net difference that it makes, and not each step.
    pub(super) is_net: bool,
}

impl<'a> Plan<'a> {
    pub(super) fn new(context: &'a Context, strict: bool) -> Self {
        Self {
            context,
            notes: Vec::new(),
            resolver: context.resolver().for_changes(),
            tree: PlannedTree::default(),
            steps: Vec::new(),
            drafts: Vec::new(),
            strict,
            copied: BTreeSet::new(),
            budget: Budget::new(context.settings.max_file_size),
            rewritable: HashMap::new(),
            kept_bytes: 0,
            keeps: !context.settings.no_undo,
            remembered: BTreeMap::new(),
            unedited: HashMap::new(),
            first_read: None,
            undoes: Vec::new(),
            steps_back: false,
            is_net: false,
        }
    }

    /// The place that a path means once the steps so far are done.
    pub fn resolve(&mut self, asked: &Path, links: Links, need: Need) -> Result<Place> {
        self.context.job.check()?;
        self.resolver.resolve(asked, links, need, &self.tree)
    }

    pub fn existing(&mut self, asked: &Path, links: Links, need: Need) -> Result<Place> {
        self.context.job.check()?;
        self.resolver.existing(asked, links, need, &self.tree)
    }

    /// What is at a real path once the steps so far are done.
    pub fn place(&mut self, path: PathBuf) -> Result<Place> {
        self.resolver.place(path, &self.tree)
    }

    /// Whether a step so far changes this path.
    pub fn touches(&self, path: &Path) -> bool {
        self.tree.touches(path)
    }

    pub fn not_found(&mut self, place: &Place) -> Error {
        self.resolver.not_found(place)
    }

    /// A file's whole content once the steps so far are done.
    pub fn read(&mut self, file: &Place) -> Result<Arc<Vec<u8>>> {
        file.require(Kind::File)?;
        self.context.check_size(&file.path, file.entry().map_or(0, |entry| entry.meta.size()))?;
        let content = self.tree.content(&file.path).ok_or_else(|| changed_meanwhile(&file.path))?;
        let bytes = content.load_whole(&mut self.resolver.dirs, &file.path)?;
        self.first_read = self.steps.is_empty().then(|| (file.path.clone(), bytes.clone()));
        Ok(bytes)
    }

    pub(super) fn push(&mut self, mutation: Mutation, preconditions: Vec<Precondition>) -> Result<()> {
        self.budget.add_step(mutation.paths().map(|path| path.as_os_str().len()).sum())?;
        if let Mutation::Put { new: New::File(content, _), .. } | Mutation::Append { content, .. } = &mutation {
            self.budget.add_content(content.bytes_in_memory())?;
        }
        self.steps.push(Step { mutation, preconditions });
        Ok(())
    }

    /// Whether what is at and below a path must stay exactly as it was seen.
    fn is_strict_about(&self, path: &Path) -> bool {
        let holds_copied = || self.copied.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path));
        self.strict || path.ancestors().any(|level| self.copied.contains(level)) || holds_copied()
    }

    /// The precondition that a place is of the kind that the rules judged and, where the plan is strict, is unchanged.
    pub(super) fn as_seen(&self, place: &Place) -> Precondition {
        Precondition::Unchanged(place.path.clone(), snapshot(place, &self.tree, self.is_strict_about(&place.path)))
    }

    /// Keeps nothing of this change, so that it cannot be undone.
    pub fn make_permanent(&mut self) {
        self.keeps = false;
    }

    pub fn make_dir(&mut self, directory: &Place, with_parents: bool, mode: Option<u32>) -> Result<()> {
        if directory.kind().is_some() {
            return directory.require(Kind::Directory);
        }
        self.put_new(directory, with_parents, New::Directory(mode), Kind::Directory)?;
        self.drafts.push(Effect::new(Verb::Mkdir, &directory.path, Kind::Directory).into());
        Ok(())
    }

    pub fn make_link(&mut self, link: &Place, target: PathBuf) -> Result<()> {
        let effect = Effect::new(Verb::Create, &link.path, Kind::Link).detail(format!("link to {}", target.shown()));
        self.put_new(link, true, New::Link(target), Kind::Link)?;
        self.drafts.push(effect.into());
        Ok(())
    }

    /// Makes a file that must not exist yet.
    pub fn create(&mut self, file: &Place, content: Content, attrs: FileAttrs, with_parents: bool) -> Result<()> {
        self.put_new(file, with_parents, New::File(content.clone(), attrs), Kind::File)?;
        if content.in_memory().is_some() || self.seen(&file.path).is_some() {
            self.remember(&file.path, |before| {
                Some(crate::seen::Seen::after_write(before, None, content.in_memory()?))
            });
        }
        self.rewritable.insert(file.path.clone(), (self.steps.len() - 1, self.drafts.len()));
        let effect = Effect::new(Verb::Create, &file.path, Kind::File);
        self.drafts.push(Draft { effect, sides: Some((Vec::new().into(), content)) });
        Ok(())
    }

    /// Gives a file that exists new content. `made_from` is the XXH3 hash of the old content, if the new depends on
    /// it. `detail` says more about the step in the preview.
    pub fn overwrite(
        &mut self,
        file: &Place,
        content: Content,
        made_from: Option<u64>,
        detail: Option<String>,
    ) -> Result<()> {
        self.check_replaceable(file)?;
        let mut preconditions = vec![self.as_seen(file)];
        if let Some(hash) = made_from {
            preconditions.push(Precondition::Unchanged(file.path.clone(), Snapshot::of_content(hash)));
        }
        let read = self.first_read.take().filter(|(path, _)| self.steps.is_empty() && *path == file.path);
        let old = read.map(|(_, bytes)| Content::Bytes(bytes)).or_else(|| self.tree.content(&file.path));
        self.tree.set_content(file, content.clone());
        // Many edits to one file cost one write.
        if let Some(&(step, draft)) = self.rewritable.get(&file.path)
            && let Mutation::Put { new: New::File(planned, _), .. } = &mut self.steps[step].mutation
            && let Some((_, shown)) = &mut self.drafts[draft].sides
        {
            self.budget.release_content(planned.bytes_in_memory());
            self.budget.add_content(content.bytes_in_memory())?;
            *planned = content.clone();
            *shown = content;
            return Ok(());
        }
        self.rewritable.insert(file.path.clone(), (self.steps.len(), self.drafts.len()));
        let new = New::File(content.clone(), FileAttrs::default());
        self.push(Mutation::Put { path: file.path.clone(), new, replaces: true }, preconditions)?;
        let effect = Effect { detail, ..Effect::new(Verb::Modify, &file.path, Kind::File) };
        self.drafts.push(Draft { effect, sides: old.map(|old| (old, content)) });
        Ok(())
    }

    /// Whether a file's owner may run it. None where the system has no such mode.
    pub fn is_executable(&self, file: &Place) -> Option<bool> {
        cfg!(unix).then(|| file.entry().is_some_and(|entry| entry.meta.mode & 0o100 != 0))
    }

    /// Sets whether a file that a step has just written can be run.
    pub fn set_executable(&mut self, file: &Path, is_executable: bool) {
        let Some(&(step, draft)) = self.rewritable.get(file) else { return };
        if let Mutation::Put { new: New::File(_, attrs), .. } = &mut self.steps[step].mutation {
            attrs.is_executable = Some(is_executable);
        }
        let effect = &mut self.drafts[draft].effect;
        let said = if is_executable { "executable" } else { "not executable" };
        effect.detail = Some(effect.detail.as_ref().map_or(said.to_owned(), |detail| format!("{detail}; {said}")));
        effect.changes_mode = true;
    }

    /// Records that a file which a step has just written holds text from another, whose content had this XXH3 hash.
    pub fn quotes(&mut self, file: &Path, source: &Path, hash: u64) {
        if let Some(&(step, _)) = self.rewritable.get(file)
            && !self.touches(source)
        {
            self.steps[step].preconditions.push(Precondition::Unchanged(source.to_owned(), Snapshot::of_content(hash)));
            self.copied.insert(source.to_owned());
        }
    }

    /// Adds to a file that exists: in place, unless another hard link would show the addition too.
    pub fn append(&mut self, file: &Place, bytes: Vec<u8>) -> Result<()> {
        if bytes.is_empty() {
            return file.require(Kind::File);
        }
        if file.entry().is_none_or(|entry| entry.meta.links > 1) {
            let old = self.read(file)?;
            let joined = [old.as_slice(), &bytes].concat();
            return self.overwrite(file, joined.into(), Some(xxhash_rust::xxh3::xxh3_64(&old)), None);
        }
        self.append_in_place(file, display::size(bytes.len() as u64), bytes.into())
    }

    fn append_in_place(&mut self, file: &Place, size: String, content: Content) -> Result<()> {
        self.check_writable(file)?;
        let effect = Effect::new(Verb::Append, &file.path, Kind::File).detail(size);
        self.drafts.push(Draft { effect, sides: self.tree.content(&file.path).map(|old| (old, content.clone())) });
        self.push(Mutation::Append { path: file.path.clone(), content }, vec![self.as_seen(file)])
    }

    pub fn remove(&mut self, place: &Place, recursive: bool) -> Result<()> {
        self.remove_waiving(place, recursive, Restrictions::default())
    }

    /// Removes a file, unless it changes between now and then.
    pub fn remove_unchanged(&mut self, file: &Place) -> Result<()> {
        self.copied.insert(file.path.clone());
        self.remove(file, false)
    }

    /// Like `remove`, but the `waived` rules do not apply to directories.
    pub(super) fn remove_waiving(&mut self, place: &Place, recursive: bool, waived: Restrictions) -> Result<()> {
        self.context.sandbox.check_removable(&place.path)?;
        let top = &place.path;
        let rules = &self.context.sandbox.rules;
        let is_strict = self.is_strict_about(top);
        let (mut entries, mut bytes) = (0, 0);
        let mut snapshots = HashMap::new();
        self.tree.walk(&mut self.resolver, top, &self.context.job, |place, below| {
            if entries > 0 && !recursive {
                return Err(Error::about(Code::NotEmpty, top, "is a directory that is not empty").hint(advice![
                    "Set ",
                    Term::Recursive,
                    " to delete it with all that it holds."
                ]));
            }
            check_removable(place)?;
            judge_tree_entry(rules, place, below, waived)?;
            entries += 1;
            bytes += place.file_size();
            self.kept_bytes += place.entry().map_or(0, |entry| entry.meta.allocated);
            if is_strict {
                snapshots.insert(below.to_owned(), Snapshot::exact(place, &self.tree));
            }
            Ok(true)
        })?;
        let mut preconditions = vec![Precondition::Removable { top: top.clone(), waived }];
        if is_strict {
            preconditions.push(Precondition::TreeUnchanged(top.clone(), snapshots));
        }
        let kind = place.kind().unwrap_or(Kind::File);

        self.rewritable.clear();
        self.remember_removal(top)?;
        self.tree.set(top, OverlayNode::Gone);
        self.drafts.push(Effect::new(Verb::Delete, top, kind).detail(extent(kind, entries, bytes)).into());
        self.push(Mutation::Remove { path: top.clone(), recursive }, preconditions)
    }

    fn put_new(&mut self, place: &Place, with_parents: bool, new: New, kind: Kind) -> Result<()> {
        self.context.sandbox.check(&place.path, kind, Need::Change)?;
        self.prepare_vacant(place, with_parents)?;
        self.tree.set(
            &place.path,
            match &new {
                New::File(content, _) => OverlayNode::File(content.clone(), None),
                New::Link(target) => OverlayNode::Link(target.clone()),
                New::Directory(_) => OverlayNode::EmptyDirectory,
                New::CopyOf(source, _) | New::Kept(source, _) => self.tree.at(source),
            },
        );
        self.push(Mutation::Put { path: place.path.clone(), new, replaces: false }, Vec::new())
    }

    /// Checks that nothing is at a place, and plans the directories that are missing above it.
    pub(super) fn prepare_vacant(&mut self, place: &Place, with_parents: bool) -> Result<()> {
        let Presence::Missing { parents } = place.state else {
            return Err(Error::about(Code::AlreadyExists, &place.path, "already exists").hint("Choose another name."));
        };
        let missing: Vec<&Path> = place.path.ancestors().skip(1).take(parents).collect();
        if !with_parents && let Some(top) = missing.last() {
            return Err(Error::about(Code::NotFound, top, "does not exist, so nothing can be put in it"));
        }
        for parent in missing.into_iter().rev() {
            self.tree.set(parent, OverlayNode::EmptyDirectory);
            self.push(
                Mutation::Put { path: parent.to_owned(), new: New::Directory(None), replaces: false },
                Vec::new(),
            )?;
        }
        Ok(())
    }

    pub(super) fn check_writable(&mut self, file: &Place) -> Result<()> {
        file.require(Kind::File)?;
        self.context.sandbox.check(&file.path, Kind::File, Need::Change)?;

        // Check the mode bits too, since access(2) always lets root write.
        match file.entry() {
            Some(entry) if entry.meta.mode & 0o222 == 0 || !entry.rights()[1] => {
                Err(Error::about(Code::PermissionDenied, &file.path, "has no write permission").hint(advice![
                    "If it is meant to change, ",
                    HAVE_USER,
                    "make it writable."
                ]))
            }
            _ => Ok(()),
        }
    }

    /// Checks that a file may be replaced, and adds its size to `kept_bytes`.
    pub(super) fn check_replaceable(&mut self, file: &Place) -> Result<()> {
        self.check_writable(file)?;
        let Some(meta) = file.entry().map(|entry| entry.meta) else { return Ok(()) };
        self.kept_bytes += meta.allocated;
        if meta.links > 1 {
            let others = count(meta.links - 1, "other hard link");
            self.notes.push(format!("{} had {others}, where the old content stays", file.path.shown()).into());
        }
        Ok(())
    }

    pub(super) fn check_can_be_kept(&self) -> Result<()> {
        let limit = self.context.settings.undo_limit;
        // An undo was promised, so it is never refused for the size of what it takes away.
        if !self.keeps || self.kept_bytes <= limit || !self.undoes.is_empty() {
            return Ok(());
        }
        let (needed, limit) = (display::size(self.kept_bytes), display::size(limit));
        Err(Error::about(
            Code::Limit,
            self.first_path(),
            format!("cannot be kept for undo: that takes {needed}, past the limit of {limit}"),
        )
        .hint(advice!["A delete goes ahead for good with ", Term::Permanent, "."])
        .hint(advice![USER_CAN, "raise --undo-limit, or set --no-undo."]))
    }

    /// An undo that finds its work already done is still recorded, so that the next one steps further back.
    pub(super) fn is_empty(&self) -> bool {
        self.steps.is_empty() && (self.undoes.is_empty() || self.drafts.is_empty())
    }

    pub(super) fn first_path(&self) -> &Path {
        self.drafts.first().map_or(Path::new(""), |draft| &draft.effect.path)
    }

    /// Every path that its steps change.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.steps.iter().flat_map(|step| step.mutation.paths())
    }
}

pub(super) fn snapshot(place: &Place, overlay: &PlannedTree, exact: bool) -> Snapshot {
    if exact { Snapshot::exact(place, overlay) } else { Snapshot::of_kind(place.kind().unwrap_or(Kind::File)) }
}
