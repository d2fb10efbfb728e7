//! Every change, whatever tool asks for it: plan, preview, approval, commit, history and undo.

mod action;
mod budget;
mod clone;
mod precondition;
mod step;
mod commit;
mod content;
mod history;
mod journal;
mod overlay;
mod plan;
mod preview;
mod print;
mod record;
mod recovery;
mod retention;
mod revert;
pub mod review;
mod settle;
mod transfer;
mod undo;

pub use self::content::Content;
pub use self::history::{Change, History, reaching};
pub use self::plan::Plan;
pub use self::step::Traits;
pub use self::preview::{Diffs, Effect, Verb};
pub use self::recovery::recover;
pub use self::undo::plan_undo;
use crate::context::Context;
use crate::error::{Code, Result};
use crate::sandbox::TreeLock;

/// How often a plan is made again when another program keeps changing its files.
const ATTEMPTS: usize = 5;

pub type Approver<'a> = &'a dyn Fn(&[Effect]) -> Result<()>;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The name under which the history shows the change.
    pub tool: &'a str,
    pub dry_run: bool,
    pub diffs: Diffs,
    /// Is shown the preview, and may refuse it.
    pub approver: Option<Approver<'a>>,
}

#[derive(Debug, serde::Serialize)]
pub struct Report {
    /// The number to undo it by, if it changed anything and was recorded.
    pub change: Option<u64>,
    pub dry_run: bool,
    pub steps: Vec<Effect>,
    pub notes: Vec<String>,
}

/// Makes a plan with `planner` and carries it out, wholly or not at all.
///
/// Planning holds no lock. If the files turn out to have changed meanwhile, the plan is made again under the
/// lock, so changes from several processes never lose each other.
pub fn run(context: &Context, options: Options, planner: impl Fn(&mut Plan) -> Result<()>) -> Result<Report> {
    let (mut lock, mut attempt, mut notes): (Option<TreeLock>, _, _) = (None, 0, Vec::new());
    let mut has_recovered = false;
    loop {
        attempt += 1;
        let mut plan = Plan::new(context, options.approver.is_some());
        planner(&mut plan)?;
        plan.check_can_be_kept()?;
        let steps = plan.preview(options.diffs, !options.dry_run)?;
        context.job.check()?;
        let Some(top) = plan::common_directory(plan.paths()).filter(|_| !options.dry_run) else {
            return Ok(Report { change: None, dry_run: options.dry_run, steps, notes: plan.notes });
        };
        if let Some(approve) = options.approver {
            // No directory stays open while a person decides.
            plan.resolver.handles.close_all();
            approve(&steps)?;
        }
        let take_lock = || TreeLock::take(&top, &context.job.unhurried().within(context.settings.request_timeout));
        if !lock.as_ref().is_some_and(|lock| lock.covers(&top)) {
            drop(lock.take());
            lock = Some(take_lock()?);
        }
        // The process that held the lock may have been killed, and have left the files half changed.
        if !has_recovered && recovery::is_due(context) {
            drop(lock.take());
            (notes, has_recovered) = (recover(context), true);
            lock = Some(take_lock()?);
            // What a person has approved is not planned anew: the commit checks that it still holds.
            if options.approver.is_none() {
                continue;
            }
        }
        match commit::commit(&mut plan, options.tool, &steps) {
            Err(error) if error.code == Code::Conflict && options.approver.is_none() && attempt < ATTEMPTS => {}
            done => {
                return done.map(|change| Report {
                    change,
                    dry_run: false,
                    steps,
                    notes: [notes, plan.notes].concat(),
                });
            }
        }
    }
}
