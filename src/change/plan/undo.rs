//! Plans the reverse of a recorded change. It is a plan like any other, so rules, review and rollback hold for it.

use std::path::{Path, PathBuf};

use super::Plan;
use super::move_copy::is_respelling;
use super::overlay::OverlayNode;
use super::precondition::judge_tree_entry;
use super::preview::{Draft, Effect, Verb};
use super::step::{Mutation, New};
use crate::change::Content;
use crate::change::commit::fingerprint::{Fingerprint, hash_part};
use crate::change::history::History;
use crate::change::history::record::{Action, Incoming, Tail};
use crate::display::{self, Shown};
use crate::error::{Code, Error, IoContext, Result};
use crate::sandbox::{Kind, Need, Place, Presence, Restrictions};

pub fn plan_undo(plan: &mut Plan, id: u64) -> Result<()> {
    if !plan.keeps {
        return Err(Error::new(Code::History, "Undo is off under --no-undo").hint("Run it without that option."));
    }
    let history = History::open(plan.context)?;
    history.change(id)?;
    // After an undo and a redo, the change to undo is the latest redo.
    let mut latest = id;
    while let Some(undo) = history.state_dir.undone_by(latest) {
        latest = history.state_dir.undone_by(undo).ok_or_else(|| {
            Error::new(Code::InvalidArgument, format!("Change {id} has already been undone, by change {undo}"))
                .hint(format!("To bring it back, undo change {undo}."))
        })?;
    }
    let record = history.record(latest)?;
    plan.strict = true;
    plan.undoes = Some((latest, record.header.steps_back));
    let actions: Vec<&Action> = record.actions().collect();
    for (number, action) in actions.into_iter().enumerate().rev() {
        let slot = history.state_dir.slot(latest, number);
        let undone = match action {
            Action::Swap { path, new, old, .. } => plan.undo_swap(path, new, old.as_ref().map(|old| (slot, old))),
            Action::Append(tail) => plan.undo_append(tail),
            Action::Truncate(tail) => plan.undo_truncate(tail, slot),
        };
        undone.map_err(|error| error.during(format_args!("Change {id} cannot be undone")))?;
    }
    Ok(())
}

fn later_work(path: &Path, what: &str) -> Error {
    Error::about(Code::Conflict, path, format!("{what} since, and that work would be lost"))
        .hint("Undo the later changes first, or move it out of the way.")
}

fn gone(path: &Path) -> Error {
    Error::about(Code::Conflict, path, "has been moved or deleted since").hint("Undo the later changes first.")
}

fn damaged(path: &Path, slot: &Path) -> Error {
    Error::about(Code::History, path, format!("has a damaged copy in the history, at {}", slot.shown()))
        .hint("Other changes are not affected.")
}

impl Plan<'_> {
    /// What is at a recorded path, which must be inside the sandbox and pass through no symlink.
    fn recorded(&mut self, path: &Path) -> Result<Place> {
        self.context.sandbox.check(path, Kind::Directory, Need::Read)?;
        self.context.job.working_on(path);
        let place = self.place(path.to_owned())?;
        // An entry whose name differs only in case still conflicts, unless the plan removes it first.
        let stored = self.resolver.as_stored(place.clone(), &self.tree)?;
        let mut place = if stored.kind().is_some() { place } else { stored };
        let Presence::Missing { parents } = &mut place.state else { return Ok(place) };
        for above in path.ancestors().skip(1) {
            match self.place(above.to_owned())?.kind() {
                None => *parents += 1,
                Some(Kind::Directory) => break,
                Some(_) => return Err(later_work(above, "has taken a directory's place")),
            }
        }
        Ok(place)
    }

    fn undo_swap(&mut self, path: &Path, new: &Incoming, old: Option<(PathBuf, &Fingerprint)>) -> Result<()> {
        let place = self.recorded(path)?;
        match new {
            Incoming::Moved { from, .. } | Incoming::Carried { from, .. } | Incoming::Respelled { from } => {
                let origin = self.recorded(from)?;
                if place.kind().is_none() {
                    return Err(gone(path));
                }
                if origin.kind().is_some() && !is_respelling(&place, &origin) {
                    return Err(later_work(from, "has been made again"));
                }
                self.relocate(&place, &origin, crate::change::Overwrite::Never)?;
            }
            Incoming::Staged(fingerprint) | Incoming::InPlace(fingerprint) | Incoming::Restored { fingerprint, .. }
                if place.kind().is_some() =>
            {
                if let Some(changed) =
                    fingerprint.first_change(&mut self.resolver, &self.tree, path, &self.context.job)?
                {
                    return Err(later_work(&changed, "has been made or changed"));
                }
                // A file replaces a file in one atomic step.
                if let Some((slot, old)) =
                    old.as_ref().filter(|(_, old)| (old.kind, fingerprint.kind) == (Kind::File, Kind::File))
                {
                    return self.restore(&place, slot, old);
                }
                self.remove_waiving(&place, true, Restrictions::WRITABLE)?;
            }
            Incoming::Nothing if place.kind().is_some() => return Err(later_work(path, "has been made again")),
            Incoming::Nothing => {}
            Incoming::Staged(_) | Incoming::InPlace(_) | Incoming::Restored { .. } => return Err(gone(path)),
        }
        let Some((slot, old)) = old else { return Ok(()) };
        let vacant = self.recorded(path)?;
        self.restore(&vacant, &slot, old)
    }

    /// Brings back what the history keeps at `slot`, over a file or into an empty place.
    fn restore(&mut self, place: &Place, slot: &Path, fingerprint: &Fingerprint) -> Result<()> {
        let (path, kept) = (&place.path, self.place(slot.to_owned())?);
        if !fingerprint.is_intact(&kept)? {
            return Err(damaged(path, slot));
        }
        let now = Fingerprint::of(&mut self.resolver, &self.tree, slot, fingerprint.by_content, &self.context.job)?;
        if now != *fingerprint {
            self.notes.push(
                format!("{} changed while it was in the history, as when a program still has it open", path.shown())
                    .into(),
            );
        }
        // Fingerprint by content where that is cheap, so that a new mtime alone does not count as a later change.
        let now = if now.is_cheap_to_hash() && !now.by_content {
            Fingerprint::of(&mut self.resolver, &self.tree, slot, true, &self.context.job)?
        } else {
            now
        };
        let replaces = place.kind().is_some();
        let sides =
            self.tree.content(path).filter(|_| replaces).map(|current| (current, Content::Disk(slot.to_owned())));
        if fingerprint.kind == Kind::File {
            self.remember_undo(place, &Content::Disk(slot.to_owned()))?;
        }
        let mut preconditions = Vec::new();
        if replaces {
            self.context.sandbox.check(path, Kind::File, Need::Change)?;
            preconditions.push(self.as_seen(place));
            self.kept_bytes += place.entry().map_or(0, |entry| entry.meta.size());
        } else {
            self.prepare_vacant(place, true)?;
        }
        self.tree.set(path, OverlayNode::Disk(slot.to_owned()));
        let rules = &self.context.sandbox.rules;
        self.tree.walk(&mut self.resolver, path, &self.context.job, |place, below| {
            judge_tree_entry(rules, place, below, Restrictions::WRITABLE)?;
            Ok(true)
        })?;
        let effect = Effect::new(if replaces { Verb::Modify } else { Verb::Restore }, path, fingerprint.kind);
        self.drafts.push(Draft { effect, sides });
        self.push(Mutation::Put { path: path.clone(), new: New::Kept(slot.to_owned(), now), replaces }, preconditions)
    }

    /// The file that a tail belongs to, which must be `size` bytes long and have no other hard link.
    fn with_size(&mut self, tail: &Tail, size: u64) -> Result<Place> {
        let place = self.recorded(&tail.path)?;
        match place.entry().map(|entry| entry.meta) {
            Some(meta) if (meta.kind, meta.size(), meta.links) == (Kind::File, size, 1) => Ok(place),
            _ => Err(later_work(&tail.path, "has been changed")),
        }
    }

    fn undo_append(&mut self, tail: &Tail) -> Result<()> {
        let place = self.with_size(tail, tail.at.saturating_add(tail.size))?;
        self.check_writable(&place)?;
        if hash_part(&place.open()?.0, tail.at, tail.size).doing("read", &tail.path)? != tail.hash {
            return Err(later_work(&tail.path, "has been changed"));
        }
        let length = usize::try_from(tail.at).unwrap_or(usize::MAX);
        let shortened = Content::Derived(
            place.path.clone(),
            std::rc::Rc::new(move |mut bytes: Vec<u8>| {
                bytes.truncate(length);
                Ok(bytes)
            }),
        );
        let effect =
            Effect::new(Verb::Modify, &place.path, Kind::File).detail(format!("cut by {}", display::size(tail.size)));
        self.remember_undo(&place, &shortened)?;
        self.kept_bytes += tail.size;
        self.drafts.push(Draft { effect, sides: Some((Content::Disk(place.path.clone()), shortened)) });
        self.push(Mutation::Truncate { path: place.path.clone(), length: tail.at }, vec![self.as_seen(&place)])
    }

    fn undo_truncate(&mut self, tail: &Tail, slot: PathBuf) -> Result<()> {
        let place = self.with_size(tail, tail.at)?;
        let kept = self.place(slot.clone())?.open().ok().filter(|(_, meta)| meta.size() == tail.size);
        if kept.and_then(|(file, _)| hash_part(&file, 0, tail.size).ok()) != Some(tail.hash) {
            return Err(damaged(&tail.path, &slot));
        }
        if self.seen(&place.path).is_some() {
            let (old, added) =
                (self.source(&place)?, Content::Disk(slot.clone()).load_whole(&mut self.resolver.dirs, &slot)?);
            self.remember(&place.path, |before| Some(crate::seen::Seen::after_append(before, &*old, &added)));
        }
        self.append_in_place(&place, display::size(tail.size), Content::Disk(slot))
    }
}
