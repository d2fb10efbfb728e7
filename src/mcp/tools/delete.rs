//! Deletes a file, a link or a directory.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::advice::Term;
use crate::display::Shown;
use crate::error::{Code, Error, Result};
use crate::mcp::call::Call;
use crate::mcp::call::row::{Offers, Tool};
use crate::mcp::call::schema::PathArg;
use crate::mcp::reply::Reply;
use crate::ops::delete;
use crate::settings::Settings;

/// Delete a file, link or directory. It can be undone.
#[derive(Deserialize, JsonSchema)]
pub struct Delete {
    #[schemars(extend("aliases" = ["file_path"]))]
    path: PathArg,
    /// Needed for a directory that is not empty
    #[schemars(extend("term" = Term::Recursive))]
    recursive: Option<bool>,
    /// A missing path is no error
    force: Option<bool>,
    /// Keep nothing for undo, if the user allows it
    permanent: Option<bool>,
}

impl Tool for Delete {
    fn spell(term: Term, _: Offers, settings: &Settings) -> Option<String> {
        let condition = if settings.allow_permanent { "" } else { ", if the server has --allow-permanent" };
        (term == Term::Permanent).then(|| format!("`permanent`{condition}"))
    }

    fn run(self, call: &Call) -> Result<Reply> {
        let [recursive, force, permanent] = [self.recursive, self.force, self.permanent].map(|flag| flag == Some(true));
        if permanent && !call.context.settings.allow_permanent {
            return Err(Error::about(
                Code::Rule,
                &self.path,
                "cannot be deleted with permanent: the server was not started with --allow-permanent",
            )
            .hint("Leave that parameter out, or ask the user."));
        }
        let request = delete::Request { path: self.path.into(), recursive, force, permanent };
        let report = call.change(false, |plan| delete::plan(plan, &request))?;
        Ok(call.render.sentence(&report, || match report.steps.first().and_then(|step| step.detail.as_ref()) {
            Some(detail) => format!("Successfully deleted {} ({detail})", request.path.shown()),
            None => "Nothing to delete".to_owned(),
        }))
    }
}
