//! The net difference between the disk and a plan's outcome, for a run of changes that is shown as one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Plan;
use super::overlay::{OverlayNode, PlannedTree};
use super::preview::{Diffs, Draft, Effect, Verb};
use super::undo::{UndoRequest, reverse};
use crate::change::Content;
use crate::context::Context;
use crate::error::Result;
use crate::sandbox::{Kind, Need};

/// An entry on one side.
struct Side {
    kind: Kind,
    content: Option<Content>,
    is_executable: bool,
}

impl Side {
    /// Where on disk the entry is now, if it is there unchanged.
    fn origin(&self) -> Option<&Path> {
        if let Some(Content::Disk(origin)) = &self.content { Some(origin) } else { None }
    }
}

type Sides = BTreeMap<PathBuf, Side>;

/// What recorded changes have done, as the net difference from the files without them to the files now.
pub fn net_changes(context: &Context, request: UndoRequest, diffs: Diffs) -> Result<Vec<Effect>> {
    let mut plan = Plan::new(context, true);
    reverse(&mut plan, request)?;
    let [now, without] = plan.net_sides()?;
    let moves = without.iter().filter_map(|(path, side)| Some((path.clone(), side.origin()?.to_owned()))).collect();
    plan.drafts = plan.net_drafts(&without, &now, moves)?;
    plan.is_net = false;
    plan.preview(diffs, false)
}

impl Plan<'_> {
    /// Every entry that its steps touch: on disk, and once they are done.
    fn net_sides(&mut self) -> Result<[Sides; 2]> {
        let mut tops: Vec<PathBuf> = self.paths().map(Path::to_owned).collect();
        tops.sort_unstable();
        tops.dedup_by(|next, top| next.starts_with(top));
        let (disk, mut sides) = (PlannedTree::default(), [Sides::new(), Sides::new()]);
        for (tree, side) in [&disk, &self.tree].into_iter().zip(&mut sides) {
            for top in &tops {
                tree.walk(&mut self.resolver, top, &self.context.job, |place, _| {
                    let kind = place.kind().unwrap_or(Kind::File);
                    let mode = match tree.at(&place.path) {
                        OverlayNode::File(_, mode) => mode,
                        _ => place.entry().map(|entry| entry.meta.mode),
                    };
                    // A directory takes its guarded entries along, but their content is never shown.
                    let may_read = self.context.sandbox.check(&place.path, kind, Need::Read).is_ok();
                    if may_read {
                        let is_executable = mode.is_some_and(|mode| mode & 0o100 != 0);
                        side.insert(
                            place.path.clone(),
                            Side { kind, content: tree.content(&place.path), is_executable },
                        );
                    }
                    Ok(may_read)
                })?;
            }
        }
        Ok(sides)
    }

    /// The drafts of what the plan does in the end.
    pub(super) fn net_of_steps(&mut self) -> Result<Vec<Draft>> {
        let [now, planned] = self.net_sides()?;
        let moves = planned.iter().filter_map(|(path, side)| Some((side.origin()?.to_owned(), path.clone()))).collect();
        self.net_drafts(&now, &planned, moves)
    }

    /// `moves` pairs an old path with a new one that holds the very same entry.
    fn net_drafts(&mut self, old: &Sides, new: &Sides, mut moves: BTreeMap<PathBuf, PathBuf>) -> Result<Vec<Draft>> {
        let is_only_in =
            |own: &Sides, other: &Sides, path: &PathBuf| own.contains_key(path) && !other.contains_key(path);
        moves.retain(|from, to| {
            is_only_in(old, new, from) && is_only_in(new, old, to) && old[from].kind != Kind::Directory
        });
        let arrived: BTreeSet<&PathBuf> = moves.values().collect();
        let paths: BTreeSet<&PathBuf> = old.keys().chain(new.keys()).filter(|path| !arrived.contains(path)).collect();
        let mut drafts = Vec::new();
        for path in paths {
            self.context.job.check()?;
            let alone = |verb, side: &Side, sides: &Sides| {
                // A directory shows through its entries.
                let is_implied = sides.range(path.clone()..).nth(1).is_some_and(|(next, _)| next.starts_with(path));
                let verb = if (verb, side.kind) == (Verb::Create, Kind::Directory) { Verb::Mkdir } else { verb };
                let (own, empty) = (side.content.clone().filter(|_| side.kind == Kind::File), Vec::new().into());
                let sides = own.map(|own| if verb == Verb::Delete { (own, empty) } else { (empty, own) });
                let effect = Effect { is_executable: side.is_executable, ..Effect::new(verb, path, side.kind) };
                (!is_implied).then_some(Draft { effect, sides })
            };
            match (old.get(path), new.get(path)) {
                (Some(side), None) if moves.contains_key(path) => {
                    let destination = moves.get(path).cloned();
                    drafts.push(Effect { destination, ..Effect::new(Verb::Move, path, side.kind) }.into());
                }
                (Some(before), Some(after)) if before.kind == after.kind => {
                    let sides = before.content.clone().zip(after.content.clone());
                    if before.kind == Kind::File && sides.as_ref().is_some_and(|sides| self.differ(sides)) {
                        drafts.push(Draft { effect: Effect::new(Verb::Modify, path, Kind::File), sides });
                    }
                }
                (before, after) => {
                    drafts.extend(before.and_then(|side| alone(Verb::Delete, side, old)));
                    drafts.extend(after.and_then(|side| alone(Verb::Create, side, new)));
                }
            }
        }
        Ok(drafts)
    }

    fn differ(&mut self, (old, new): &(Content, Content)) -> bool {
        if matches!((old, new), (Content::Disk(one), Content::Disk(other)) if one == other) {
            return false;
        }
        let most = self.context.settings.max_file_size;
        let [old, new] = [old, new].map(|side| side.load(&mut self.resolver.dirs, most).ok().flatten());
        old.is_none() || old != new
    }
}
