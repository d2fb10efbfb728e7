//! The tool that lists changes and takes one back.

use schemars::JsonSchema;
use serde::Deserialize;

use super::nonzero;
use crate::change::{History, plan_undo};
use crate::error::Result;
use crate::mcp::call::Call;
use crate::mcp::changes::{self, Part};
use crate::mcp::reply::Reply;
use crate::mcp::table::Tool;
use crate::shown::{Shown, some_of};

/// Take a change back exactly, unless that would destroy later work. Without id, lists recent changes.
#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    /// The number in the change's reply
    id: Option<u64>,
}

const CHANGES_LISTED: usize = 20;

impl Tool for Undo {
    const SPELLINGS: &'static [(&'static str, &'static str)] = &[("undo without id", "undo without `id`")];

    fn run(self, call: &Call) -> Result<Reply> {
        if let Some(id) = nonzero(self.id) {
            return Ok(changes::steps(call, &call.change(false, |plan| plan_undo(plan, id))?, false));
        }
        let (mut lines, mut notes) = (Vec::new(), Vec::new());
        for change in History::open(call.context)?.changes() {
            match change {
                Ok(_) if lines.len() == CHANGES_LISTED => {
                    notes.push("older changes are left out; the user can see them with fsmcp history".to_owned());
                    break;
                }
                Ok(change) => {
                    let paths = some_of(change.paths.iter().map(|path| path.shown()), 3);
                    lines.push(Part::Line(format!(
                        "{}: {:.0} {} {paths}{}",
                        change.id,
                        change.time,
                        change.tool,
                        change.remark().map(|remark| format!(" ({remark})")).unwrap_or_default()
                    )));
                }
                Err(damage) => notes.push(damage.message),
            }
        }
        if lines.is_empty() {
            lines.push(Part::Line("No changes to undo".to_owned()));
        } else {
            notes.insert(0, "nothing was undone: give one of these numbers as `id`".to_owned());
        }
        Ok(changes::fit(call, &lines, notes, "the user can see them with fsmcp history"))
    }
}
