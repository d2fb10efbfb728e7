//! Deletes a file, a symlink or a directory. It goes into the history unless the delete is permanent.

use std::path::PathBuf;

use crate::change::Plan;
use crate::display::Shown;
use crate::error::Result;
use crate::sandbox::{Links, Need};

#[derive(Debug, Default)]
pub struct Request {
    pub path: PathBuf,
    pub recursive: bool,
    /// A missing path is no error.
    pub force: bool,
    pub permanent: bool,
}

pub fn plan(plan: &mut Plan, request: &Request) -> Result<()> {
    let place = plan.resolve(&request.path, Links::Keep, Need::Change)?;
    if request.permanent {
        plan.make_permanent();
    }
    match place.kind() {
        Some(_) => plan.remove(&place, request.recursive),
        None if request.force => {
            plan.notes.push(format!("{} does not exist", place.path.shown()).into());
            Ok(())
        }
        None => Err(plan.not_found(&place)),
    }
}
