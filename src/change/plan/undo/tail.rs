//! Reverses an append, or the cut that undid one. The file may be a log too large to read whole.

use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::{Reverser, damaged, gone, later_work, merge};
use crate::change::Content;
use crate::change::history::record::Tail;
use crate::change::plan::preview::{Draft, Effect, Verb};
use crate::change::plan::step::Mutation;
use crate::display;
use crate::error::{IoContext, Result};
use crate::sandbox::{Kind, Place};
use crate::seen::Seen;
use crate::text::Charset;
use crate::text::merge::{OnOverlap, Versions};

fn is_shared(file: &Place) -> bool {
    file.entry().is_some_and(|entry| entry.meta.links > 1)
}

impl Reverser<'_, '_> {
    /// The file that a tail belongs to. None if it is gone and the undo is forced, which leaves nothing to do.
    fn file_of(&mut self, tail: &Tail) -> Result<Option<Place>> {
        let place = self.recorded(&tail.path)?;
        if place.kind() == Some(Kind::File) {
            return Ok(Some(place));
        }
        self.overrule(gone(&tail.path))?;
        self.already_gone(&tail.path);
        Ok(None)
    }

    pub(super) fn append(&mut self, number: usize, tail: &Tail) -> Result<()> {
        let Some(file) = self.file_of(tail)? else { return Ok(()) };
        let (source, end) = (self.plan.source(&file)?, tail.at.saturating_add(tail.size));
        let is_in_place = xxh3_64(&source.bytes(tail.at..end).doing("read", &file.path)?) == tail.hash;
        if is_in_place && source.size() == end && !is_shared(&file) {
            return self.cut(&file, tail.at, tail.size);
        }
        let now = match self.plan.read(&file) {
            Ok(now) => now,
            Err(_) if is_in_place && !is_shared(&file) => {
                self.overrule(later_work(&file.path, "is too large to merge, and has grown"))?;
                return self.cut(&file, tail.at, source.size() - tail.at);
            }
            Err(refusal) => return Err(refusal),
        };
        let merged = match self.merge_append(number, &file, tail, &now) {
            Ok(merged) => merged,
            Err(refusal) if is_in_place => {
                self.overrule(refusal)?;
                now[..tail.at as usize].to_vec()
            }
            Err(refusal) => return Err(refusal),
        };
        self.put_merged(&file, &now, merged)
    }

    /// The history has only the file's end, so to the merge all that comes before it is a later insertion.
    fn merge_append(&mut self, number: usize, file: &Place, tail: &Tail, now: &[u8]) -> Result<Vec<u8>> {
        let changed = || later_work(&file.path, "has been changed");
        let known = self.written(number, &[]).ok_or_else(changed)?;
        let context = known.len().checked_sub(tail.size as usize).ok_or_else(changed)?;
        let (is_whole, charset) = (context as u64 == tail.at, Charset::declared(now, None));
        let after = if is_whole {
            known
        } else {
            [&now[..charset.bom], &known[charset.first_line_end(&known[..context]).ok_or_else(changed)?..]].concat()
        };
        let versions = Versions { before: &after[..after.len() - tail.size as usize], after: &after, now };
        merge(&file.path, &versions, OnOverlap::Refuse).or_else(|refusal| {
            self.overrule(refusal)?;
            if is_whole { Ok(versions.before.to_vec()) } else { merge(&file.path, &versions, OnOverlap::Restore) }
        })
    }

    fn cut(&mut self, file: &Place, length: u64, removed: u64) -> Result<()> {
        let plan = &mut *self.plan;
        plan.check_writable(file)?;
        let whole = plan.tree.content(&file.path).ok_or_else(|| gone(&file.path))?;
        let shortened = match &whole {
            Content::Disk(origin) | Content::Prefix(origin, _) => Content::Prefix(origin.clone(), length),
            Content::Bytes(_) | Content::Derived(..) | Content::Stream(_) => {
                plan.read(file)?[..length as usize].to_vec().into()
            }
        };
        plan.remember_undo(file, &shortened)?;
        let preconditions = vec![plan.as_seen(file)];
        plan.rewritable.remove(&file.path);
        plan.tree.set_content(file, shortened.clone());
        let effect =
            Effect::new(Verb::Modify, &file.path, Kind::File).detail(format!("cut by {}", display::size(removed)));
        plan.drafts.push(Draft { effect, sides: Some((whole, shortened)) });
        plan.push(Mutation::Truncate { path: file.path.clone(), length }, preconditions)
    }

    /// Appends again what was cut off. After later edits it goes at the file's new end.
    pub(super) fn truncate(&mut self, number: usize, tail: &Tail) -> Result<()> {
        let Some(file) = self.file_of(tail)? else { return Ok(()) };
        let slot = self.slot(number);
        let plan = &mut *self.plan;
        let added = Content::Disk(slot.clone()).load_whole(&mut plan.resolver.dirs, &slot).ok();
        let added = added.filter(|added| xxh3_64(added) == tail.hash).ok_or_else(|| damaged(&tail.path, &slot))?;
        let old = plan.source(&file)?;
        plan.remember(&file.path, |before| Some(Seen::after_append(Some(before?), &*old, &added)));
        let on_disk = plan.tree.content(&file.path).filter(|_| !is_shared(&file));
        plan.append(&file, added.to_vec())?;
        // An append in place leaves the planned tree as it is, but later steps must see the result.
        if let Some(Content::Disk(origin)) = on_disk {
            plan.tree
                .set_content(&file, Content::Derived(origin, Rc::new(move |old| Ok([old, added.to_vec()].concat()))));
        }
        Ok(())
    }
}
