//! The tool that lists changes and takes one back.

use schemars::JsonSchema;
use serde::Deserialize;

use super::nonzero;
use crate::advice::Note;
use crate::change::{Change, History, plan_undo};
use crate::display::{Shown, some_of};
use crate::error::Result;
use crate::mcp::call::Call;
use crate::mcp::call::row::Tool;
use crate::mcp::reply::Reply;
use crate::mcp::reply::pages::Items;

/// Take a change back exactly, unless that would destroy later work. Without id, lists recent changes.
#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    /// The number in the change's reply
    id: Option<u64>,
}

const CHANGES_LISTED: usize = 20;

fn line(change: &Change) -> String {
    let paths = some_of(change.paths.iter().map(|path| path.shown()), 3);
    let remark = change.remark().map(|remark| format!(" ({remark})")).unwrap_or_default();
    format!("{}: {:.0} {} {paths}{remark}", change.id, change.time, change.tool)
}

impl Tool for Undo {
    fn run(self, call: &Call) -> Result<Reply> {
        if let Some(id) = nonzero(self.id) {
            return Ok(call.render.steps(&call.change(false, |plan| plan_undo(plan, id))?, false));
        }
        let (history, mut notes) = (History::open(call.context)?, Vec::new());
        let sound =
            history.changes().filter_map(|change| change.map_err(|damage| notes.push(damage.cause.into())).ok());
        let mut changes = sound.skip(call.render.offset);
        let lines: Vec<String> = changes.by_ref().take(CHANGES_LISTED).map(|change| line(&change)).collect();
        let has_more = changes.next().is_some();
        drop(changes);
        if !lines.is_empty() {
            notes.insert(0, Note::new("nothing was undone").advise("give one of these numbers as `id`"));
        }
        let render = |shown| if shown == 0 { "No changes to undo".to_owned() } else { lines[..shown].join("\n") };
        Ok(call.render.page(Items { count: lines.len(), has_more, render: &render }, notes))
    }
}
