//! Several changes as one: in order, each seeing those before it, and all or none.

use std::path::PathBuf;

use super::{delete, edit, mkdir, move_copy, write};
use crate::change::Plan;
use crate::error::{Code, Error, Result};
use crate::limits;
use crate::sandbox::{Links, Need};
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
    fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::Write(write::Request { path, .. })
            | Self::Edit(edit::Request { path, .. })
            | Self::Mkdir { path, .. }
            | Self::Delete(delete::Request { path, .. }) => vec![path.clone()],
            Self::Copy { request, .. } | Self::Move(request) => {
                vec![request.source.clone(), request.destination.clone()]
            }
        }
    }

    fn operation(&self) -> Operation {
        match self {
            Self::Write(_) => Operation::Write,
            Self::Edit(_) => Operation::Edit,
            Self::Mkdir { .. } => Operation::Mkdir,
            Self::Copy { .. } => Operation::Copy,
            Self::Move(_) => Operation::Move,
            Self::Delete(_) => Operation::Delete,
        }
    }

    fn plan(&self, plan: &mut Plan) -> Result<()> {
        plan.context.settings.check_enabled(self.operation())?;
        match self {
            Self::Write(request) => write::plan(plan, request),
            Self::Edit(request) => edit::plan(plan, request),
            Self::Mkdir { path, with_parents } => mkdir::plan(plan, path, *with_parents),
            Self::Copy { request, recursive } => move_copy::plan_copy(plan, request, *recursive),
            Self::Move(request) => move_copy::plan_move(plan, request),
            Self::Delete(request) => delete::plan(plan, request),
        }
    }
}

pub fn plan(plan: &mut Plan, steps: &[BatchItem]) -> Result<()> {
    limits::check_items(steps.len(), "changes")?;
    if steps.is_empty() {
        return Err(Error::argument("The list of changes is empty").hint("Give at least one."));
    }
    for step in steps.iter().skip(1) {
        if let BatchItem::Edit(request) = step {
            for path in request.numbered_paths() {
                plan.remember_unedited(path);
            }
        }
    }
    plan_each(
        plan,
        (1..).zip(steps),
        |(_, step)| step.paths(),
        |plan, (number, step)| {
            let earlier_notes = plan.notes.len();
            step.plan(plan).map_err(|error| error.during(format_args!("Step {number} of {}", steps.len())))?;
            let own = plan.notes.split_off(earlier_notes);
            plan.notes.extend(own.into_iter().map(|note| note.during(format_args!("step {number}"))));
            Ok(())
        },
    )
}

/// Plans every part of a change, and reports all that fail. A failure that an earlier one explains is left out.
pub(super) fn plan_each<T>(
    plan: &mut Plan,
    parts: impl Iterator<Item = T>,
    paths: impl Fn(&T) -> Vec<PathBuf>,
    plan_one: impl Fn(&mut Plan, &T) -> Result<()>,
) -> Result<()> {
    const MOST_FAILURES: usize = 10;
    let mut failures = Vec::new();
    let mut unplanned = Vec::<PathBuf>::new();
    for part in parts {
        let Err(error) = plan_one(plan, &part) else { continue };
        let real = |path: PathBuf| plan.resolve(&path, Links::Keep, Need::Nothing).map_or(path, |place| place.path);
        let own: Vec<PathBuf> = paths(&part).into_iter().map(real).collect();
        let is_last = error.is_interruption() || error.code == Code::Limit || unplanned.len() > 100 * MOST_FAILURES;
        if !own.iter().any(|path| unplanned.iter().any(|other| path.starts_with(other) || other.starts_with(path))) {
            failures.push(error);
        }
        if is_last || failures.len() == MOST_FAILURES {
            break;
        }
        unplanned.extend(own);
    }
    failures.into_iter().reduce(Error::and).map_or(Ok(()), Err)
}
