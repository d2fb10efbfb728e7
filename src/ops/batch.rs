//! Several changes as one: in order, each seeing those before it, and all or none.

use std::path::PathBuf;

use super::{delete, edit, move_copy, write};
use crate::change::Plan;
use crate::error::{Error, Result};
use crate::limits;
use crate::settings::Operation;

#[derive(Debug)]
pub enum BatchItem {
    Write(write::Request),
    Edit(edit::Request),
    Mkdir { path: PathBuf, with_parents: bool },
    Copy { request: move_copy::Request, recursive: bool },
    Move(move_copy::Request),
    Delete(delete::Request),
}

impl BatchItem {
    fn plan(&self, plan: &mut Plan) -> Result<()> {
        let enabled = |operation| plan.context.settings.check_enabled(operation);
        match self {
            Self::Write(request) => enabled(Operation::Write).and_then(|()| write::plan(plan, request)),
            Self::Edit(request) => enabled(Operation::Edit).and_then(|()| edit::plan(plan, request)),
            Self::Mkdir { path, with_parents } => {
                enabled(Operation::Mkdir).and_then(|()| write::plan_directory(plan, path, *with_parents))
            }
            Self::Copy { request, recursive } => {
                enabled(Operation::Copy).and_then(|()| move_copy::plan_copy(plan, request, *recursive))
            }
            Self::Move(request) => enabled(Operation::Move).and_then(|()| move_copy::plan_move(plan, request)),
            Self::Delete(request) => enabled(Operation::Delete).and_then(|()| delete::plan(plan, request)),
        }
    }
}

pub fn plan(plan: &mut Plan, steps: &[BatchItem]) -> Result<()> {
    limits::check_items(steps.len(), "changes")?;
    if steps.is_empty() {
        return Err(Error::argument("The list of changes is empty").hint("Give at least one."));
    }
    for (number, step) in (1..).zip(steps) {
        let earlier_notes = plan.notes.len();
        step.plan(plan).map_err(|error| error.during(format_args!("Step {number} of {}", steps.len())))?;
        let own = plan.notes.split_off(earlier_notes);
        plan.notes.extend(own.into_iter().map(|note| note.during(format_args!("step {number}"))));
    }
    Ok(())
}
