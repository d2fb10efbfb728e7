//! The steps of a change, worked out and checked against the rules before anything is touched.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64;

use super::Content;
use super::clone::check_can_go;
use super::overlay::{Becomes, Tree};
use super::preview::{Draft, Effect, Verb, extent};
use super::print::Print;
use crate::context::Context;
use crate::error::{Code, Error, IoContext, Result};
use crate::sandbox::{Handles, Kind, Links, Need, Overlay, Place, Planned, Resolver, Restrictions, Stamp, State};
use crate::shown::{self, Shown, count};

/// What a new file is given, where the usual will not do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub mode: Option<u32>,
    pub modified: Option<SystemTime>,
}

pub(super) enum New {
    /// With its mode, where the usual will not do.
    Directory(Option<u32>),
    File(Content, Traits),
    Link(PathBuf),
    /// The one entry that stands at this path when the step runs, without what is beneath it.
    CopyOf(PathBuf),
    /// What the history keeps at this path, with all beneath it.
    Kept(PathBuf, Print),
}

pub(super) enum Step {
    Put {
        path: PathBuf,
        new: New,
        replaces: bool,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
        replaces: bool,
    },
    /// A new spelling that the file system takes for the same name.
    Respell {
        from: PathBuf,
        to: PathBuf,
    },
    Remove {
        path: PathBuf,
        recursive: bool,
    },
    Append {
        path: PathBuf,
        content: Content,
    },
    Truncate {
        path: PathBuf,
        length: u64,
    },
}

impl Step {
    /// The paths that it changes.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let (first, second) = match self {
            Self::Move { from, to, .. } | Self::Respell { from, to } => (to, Some(from)),
            Self::Put { path, .. }
            | Self::Remove { path, .. }
            | Self::Append { path, .. }
            | Self::Truncate { path, .. } => (path, None),
        };
        [first].into_iter().chain(second).map(PathBuf::as_path)
    }
}

pub struct Plan<'a> {
    pub context: &'a Context,
    pub notes: Vec<String>,
    pub(super) resolver: Resolver<'a>,
    pub(super) tree: Tree,
    pub(super) steps: Vec<Step>,
    pub(super) drafts: Vec<Draft>,
    /// The hash of each file on disk whose content the plan was made from.
    pub(super) read: HashMap<PathBuf, u64>,
    /// What the plan saw on disk. It must still be so if the plan is `strict`.
    pub(super) seen: Vec<(PathBuf, Stamp)>,
    pub(super) strict: bool,
    /// The step and draft of each file whose planned content can still be swapped for another.
    pub(super) rewritable: HashMap<PathBuf, (usize, usize)>,
    /// What the history must hold for this change to be undone.
    pub(super) kept_bytes: u64,
    pub(super) keeps: bool,
    /// The change that this one undoes, and whether that was itself an undo.
    pub(super) undoes: Option<(u64, bool)>,
}

pub(super) fn changed_meanwhile(path: &Path) -> Error {
    Error::about(Code::Conflict, path, "was changed by another program since the preview of this change")
        .hint("Look at it again, and send the change anew.")
}

impl<'a> Plan<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self {
            context,
            notes: Vec::new(),
            resolver: context.resolver().for_changes(),
            tree: Tree::default(),
            steps: Vec::new(),
            drafts: Vec::new(),
            read: HashMap::new(),
            seen: Vec::new(),
            strict: false,
            rewritable: HashMap::new(),
            kept_bytes: 0,
            keeps: !context.settings.no_undo,
            undoes: None,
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

    pub fn not_found(&mut self, place: &Place) -> Error {
        self.resolver.not_found(place)
    }

    /// A file's whole content. The plan then holds only while the file keeps it.
    pub fn read(&mut self, file: &Place) -> Result<Arc<Vec<u8>>> {
        file.require(Kind::File)?;
        self.context.check_size(&file.path, file.entry().map_or(0, |entry| entry.meta.size()))?;
        let content = self.tree.content(&file.path).ok_or_else(|| changed_meanwhile(&file.path))?;
        let bytes = content.load_whole(&mut self.resolver.handles, &file.path)?;
        if let Content::Disk(origin) = content {
            self.rely_on(origin, xxh3_64(&bytes));
        }
        Ok(bytes)
    }

    /// Makes the plan hold only while a file on disk has the content with this hash.
    pub fn rely_on(&mut self, origin: PathBuf, hash: u64) {
        self.read.entry(origin).or_insert(hash);
    }

    pub(super) fn observe(&mut self, place: &Place) {
        self.seen.extend(sighting(&self.tree, place));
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
    pub fn create(&mut self, file: &Place, content: Content, traits: Traits, with_parents: bool) -> Result<()> {
        self.put_new(file, with_parents, New::File(content.clone(), traits), Kind::File)?;
        self.rewritable.insert(file.path.clone(), (self.steps.len() - 1, self.drafts.len()));
        let effect = Effect::new(Verb::Create, &file.path, Kind::File);
        self.drafts.push(Draft { effect, sides: Some((Vec::new().into(), content)) });
        Ok(())
    }

    /// Gives a file that exists new content. `detail` says more about it in the preview.
    pub fn overwrite(&mut self, file: &Place, content: Content, detail: Option<String>) -> Result<()> {
        self.check_replaceable(file)?;
        let old = self.tree.content(&file.path);
        self.tree.set(&file.path, Becomes::File(content.clone()));
        // Many edits to one file cost one write.
        if let Some(&(step, draft)) = self.rewritable.get(&file.path)
            && let Step::Put { new: New::File(planned, _), .. } = &mut self.steps[step]
            && let Some((_, shown)) = &mut self.drafts[draft].sides
        {
            (*planned, *shown) = (content.clone(), content);
            return Ok(());
        }
        self.rewritable.insert(file.path.clone(), (self.steps.len(), self.drafts.len()));
        self.steps.push(Step::Put {
            path: file.path.clone(),
            new: New::File(content.clone(), Traits::default()),
            replaces: true,
        });
        let effect = Effect { detail, ..Effect::new(Verb::Modify, &file.path, Kind::File) };
        self.drafts.push(Draft { effect, sides: old.map(|old| (old, content)) });
        Ok(())
    }

    /// Adds to a file that exists: in place, unless another hard link would show the addition too.
    pub fn append(&mut self, file: &Place, bytes: Vec<u8>) -> Result<()> {
        if bytes.is_empty() {
            return file.require(Kind::File);
        }
        if file.entry().is_none_or(|entry| entry.meta.links > 1) {
            let joined = [self.read(file)?.as_slice(), &bytes].concat();
            return self.overwrite(file, joined.into(), None);
        }
        self.append_in_place(file, shown::size(bytes.len() as u64), bytes.into())
    }

    pub(super) fn append_in_place(&mut self, file: &Place, size: String, content: Content) -> Result<()> {
        self.check_writable(file)?;
        let effect = Effect::new(Verb::Append, &file.path, Kind::File).detail(size);
        self.drafts.push(Draft { effect, sides: Some((Content::Disk(file.path.clone()), content.clone())) });
        self.steps.push(Step::Append { path: file.path.clone(), content });
        Ok(())
    }

    pub fn remove(&mut self, place: &Place, recursive: bool) -> Result<()> {
        self.remove_sparing(place, recursive, Restrictions::default())
    }

    /// Removes a place, where `waived` rules do not count against directories.
    pub(super) fn remove_sparing(&mut self, place: &Place, recursive: bool, waived: Restrictions) -> Result<()> {
        self.context.sandbox.check_removable(&place.path)?;
        let (entries, bytes) = self.check_tree(&place.path, recursive, waived, check_can_go)?;
        let kind = place.kind().unwrap_or(Kind::File);
        let detail = extent(kind, entries, bytes);
        self.kept_bytes += bytes;
        self.rewritable.clear();
        self.tree.set(&place.path, Becomes::Gone);
        self.steps.push(Step::Remove { path: place.path.clone(), recursive });
        self.drafts.push(Effect::new(Verb::Delete, &place.path, kind).detail(detail).into());
        Ok(())
    }

    /// Checks that the rules let a whole tree come or go and that each entry passes `check`, and gives its entries and bytes.
    pub(super) fn check_tree(
        &mut self,
        top: &Path,
        recursive: bool,
        waived: Restrictions,
        check: fn(&Place) -> Result<()>,
    ) -> Result<(u64, u64)> {
        let (rules, tree) = (&self.context.sandbox.rules, &self.tree);
        let (mut entries, mut bytes) = (0, 0);
        tree.walk(&mut self.resolver, top, &self.context.job, |place, _| {
            if entries > 0 && !recursive {
                return Err(Error::about(Code::NotEmpty, top, "is a directory that is not empty")
                    .hint("Set `recursive` to delete it with all that it holds."));
            }
            let kind = place.kind().unwrap_or(Kind::File);
            check(place)?;
            let held = rules.restrictions(&place.path, kind);
            // A directory takes its guarded entries along.
            let held = if entries > 0 { held.without(Restrictions::GUARDS) } else { held };
            rules.refuse(&place.path, kind, if kind == Kind::Directory { held.without(waived) } else { held })?;
            entries += 1;
            bytes += place.file_size();
            self.seen.extend(sighting(tree, place));
            Ok(true)
        })?;
        Ok((entries, bytes))
    }

    fn put_new(&mut self, place: &Place, with_parents: bool, new: New, kind: Kind) -> Result<()> {
        self.context.sandbox.check(&place.path, kind, Need::Change)?;
        self.make_way(place, with_parents)?;
        self.tree.set(
            &place.path,
            match &new {
                New::File(content, _) => Becomes::File(content.clone()),
                New::Link(target) => Becomes::Link(target.clone()),
                _ => Becomes::EmptyDirectory,
            },
        );
        self.steps.push(Step::Put { path: place.path.clone(), new, replaces: false });
        Ok(())
    }

    /// Checks that nothing is at a place, and plans the directories that are missing above it.
    pub(super) fn make_way(&mut self, place: &Place, with_parents: bool) -> Result<()> {
        let State::Missing { parents } = place.state else {
            return Err(Error::about(Code::AlreadyExists, &place.path, "already exists").hint("Choose another name."));
        };
        let missing: Vec<&Path> = place.path.ancestors().skip(1).take(parents).collect();
        if let (Some(top), false) = (missing.last(), with_parents) {
            return Err(Error::about(Code::NotFound, top, "does not exist, so nothing can be put in it"));
        }
        for parent in missing.into_iter().rev() {
            self.tree.set(parent, Becomes::EmptyDirectory);
            self.steps.push(Step::Put { path: parent.to_owned(), new: New::Directory(None), replaces: false });
        }
        Ok(())
    }

    pub(super) fn check_writable(&mut self, file: &Place) -> Result<()> {
        file.require(Kind::File)?;
        self.context.sandbox.check(&file.path, Kind::File, Need::Change)?;
        self.observe(file);
        // The mode is looked at too, since it binds the superuser in no other way.
        match file.entry() {
            Some(entry) if entry.meta.mode & 0o222 == 0 || !entry.rights()[1] => {
                Err(Error::about(Code::PermissionDenied, &file.path, "has no write permission")
                    .hint("If it is meant to change, have the user make it writable."))
            }
            _ => Ok(()),
        }
    }

    /// Checks that a file may give way to another, and counts it as kept.
    pub(super) fn check_replaceable(&mut self, file: &Place) -> Result<()> {
        self.check_writable(file)?;
        let Some(meta) = file.entry().map(|entry| entry.meta) else { return Ok(()) };
        self.kept_bytes += meta.size();
        if meta.links > 1 {
            let others = count(meta.links - 1, "other hard link");
            self.notes.push(format!("{} had {others}, where the old content stays", file.path.shown()));
        }
        Ok(())
    }

    pub(super) fn check_can_be_kept(&self) -> Result<()> {
        let limit = self.context.settings.undo_limit;
        if !self.keeps || self.kept_bytes <= limit {
            return Ok(());
        }
        let (needed, limit) = (shown::size(self.kept_bytes), shown::size(limit));
        let first = self.drafts.first().map_or(Path::new(""), |draft| &draft.effect.path);
        Err(Error::about(
            Code::Limit,
            first,
            format!("cannot be kept for undo: that takes {needed}, past the limit of {limit}"),
        )
        .hint("A delete goes ahead for good with `permanent`. The user can also raise --undo-limit, or set --no-undo."))
    }

    /// The directory that holds all that the plan changes, unless it changes nothing.
    pub(super) fn top(&self) -> Option<PathBuf> {
        common_directory(self.steps.iter().flat_map(Step::paths))
    }

    /// Lets go of the disk while a person decides. Afterwards all must still be as they were shown it.
    pub(super) fn await_approval(&mut self) {
        self.resolver.handles.close_all();
        self.strict = true;
    }

    /// Fails if a file that the plan was made from has other content now.
    pub(super) fn verify_content(&self, handles: &mut Handles) -> Result<()> {
        for (path, hash) in &self.read {
            let now = handles
                .locate(path)
                .and_then(|(parent, name)| parent.read(name, self.context.settings.max_file_size.saturating_add(1)));
            if !now.is_ok_and(|now| xxh3_64(&now) == *hash) {
                return Err(changed_meanwhile(path));
            }
        }
        Ok(())
    }

    /// Fails if a strict plan would find anything different now.
    pub(super) fn verify_sightings(&self, handles: &mut Handles) -> Result<()> {
        for (path, stamp) in self.seen.iter().filter(|_| self.strict) {
            if handles.find(path).doing("check", path)?.is_none_or(|entry| entry.meta.stamp != *stamp) {
                return Err(changed_meanwhile(path));
            }
        }
        Ok(())
    }
}

/// Where on disk a place now is, and its stamp.
pub(super) fn sighting(tree: &Tree, place: &Place) -> Option<(PathBuf, Stamp)> {
    let Planned::Disk(origin) = tree.planned(&place.path) else { return None };
    Some((origin.into_owned(), place.entry()?.meta.stamp))
}

pub(super) fn common_directory<'p>(mut paths: impl Iterator<Item = &'p Path>) -> Option<PathBuf> {
    let mut top = paths.next()?.parent()?.to_owned();
    for parent in paths.filter_map(Path::parent) {
        while !crate::sandbox::is_within(parent, &top) && top.pop() {}
    }
    Some(top)
}
