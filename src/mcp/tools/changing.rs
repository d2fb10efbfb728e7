//! The tools that change one file or directory, less those of the compact set alone.

use schemars::JsonSchema;
use serde::Deserialize;

use super::encoding;
use crate::advice::{Note, Term};
use crate::change::Report;
use crate::error::{Code, Error, Result};
use crate::mcp::call::Call;
use crate::mcp::reply::Reply;
use crate::mcp::row::{Offers, Tool};
use crate::mcp::schema::{PathArg, Role};
use crate::ops::write::{Data, Mode};
use crate::ops::{delete, edit, transfer, write};
use crate::settings::Operation;
use crate::settings::Settings;
use crate::shown::{Shown, count};
use crate::text::Edit;

/// Create a file, with missing parent directories, or replace all its content. To change part of one, use edit_file.
#[derive(Deserialize, JsonSchema)]
pub struct WriteFile {
    path: PathArg,
    #[schemars(extend("role" = Role::Content))]
    content: String,
    /// Add to the end instead
    append: Option<bool>,
}

pub(super) fn write(call: &Call, request: &write::Request) -> Result<Reply> {
    let mut report = call.change(false, |plan| write::plan(plan, request))?;
    let is_overwritten = request.mode == Mode::Overwrite && !report.dry_run;
    report
        .notes
        .extend(report.steps.first().and_then(|step| step.detail.clone()).filter(|_| is_overwritten).map(Note::new));
    Ok(call.render.sentence(&report, || format!("Successfully wrote to {}", request.path.shown())))
}

impl Tool for WriteFile {
    fn run(self, call: &Call) -> Result<Reply> {
        let mode = if self.append == Some(true) { Mode::Append } else { Mode::Overwrite };
        write(call, &write::Request { path: self.path.into(), data: Data::Text(self.content), mode, make_dirs: true })
    }
}

/// Replace text in a file and get the diff. Edits apply in order, all or none. The file keeps its encoding and line
/// endings.
#[derive(Deserialize, JsonSchema)]
pub struct EditFile {
    path: PathArg,
    edits: Vec<TextEdit>,
    /// Such as gbk; default detected
    #[schemars(extend("term" = Term::Encoding))]
    encoding: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    /// Must match one place: exactly, or else as whole lines with indentation ignored
    #[schemars(extend("role" = Role::Content))]
    pub(super) old_text: String,
    #[schemars(extend("role" = Role::Content))]
    pub(super) new_text: String,
    /// Change every match
    #[schemars(extend("term" = Term::ReplaceAll))]
    pub(super) replace_all: Option<bool>,
}

impl From<TextEdit> for Edit {
    fn from(edit: TextEdit) -> Self {
        Self::Swap { old: edit.old_text, new: edit.new_text, all: edit.replace_all == Some(true) }
    }
}

pub(super) fn edit(call: &Call, request: &edit::Request) -> Result<Reply> {
    Ok(call.render.steps(&call.change(true, |plan| edit::plan(plan, request))?, true))
}

impl Tool for EditFile {
    // As the reference spells it.
    const DRY_RUN: &'static str = "dryRun";
    fn run(self, call: &Call) -> Result<Reply> {
        let (edits, encoding) = (self.edits.into_iter().map(Into::into).collect(), encoding(self.encoding.as_deref())?);
        edit(call, &edit::Request { path: self.path.into(), edits, encoding, ..edit::Request::default() })
    }
}

/// Create a directory, with missing parents. Succeeds if it exists.
#[derive(Deserialize, JsonSchema)]
pub struct CreateDirectory {
    path: PathArg,
}

pub(super) fn make_directory(call: &Call, path: &std::path::Path, with_parents: bool) -> Result<Reply> {
    let report = call.change(false, |plan| write::plan_directory(plan, path, with_parents))?;
    Ok(call.render.sentence(&report, || format!("Successfully created directory {}", path.shown())))
}

impl Tool for CreateDirectory {
    fn run(self, call: &Call) -> Result<Reply> {
        make_directory(call, &self.path, true)
    }
}

/// Move or rename a file or directory. Never overwrites.
#[derive(Deserialize, JsonSchema)]
pub struct MoveFile {
    source: PathArg,
    /// The new path; end it with / to go inside that directory
    destination: PathArg,
}

/// Names the destination as it was given, unless that was only a directory to go in.
fn transferred(call: &Call, report: &Report, verb: &str, request: &transfer::Request) -> Reply {
    let step = report.steps.first();
    let inside = step
        .and_then(|step| step.destination.as_ref())
        .filter(|_| crate::sandbox::ends_in_separator(&request.destination));
    let detail = step.and_then(|step| step.detail.as_ref()).map(|detail| format!(" ({detail})")).unwrap_or_default();
    call.render.sentence(report, || {
        format!(
            "Successfully {verb} {} to {}{detail}",
            request.source.shown(),
            inside.unwrap_or(&request.destination).shown()
        )
    })
}

pub(super) fn relocate(call: &Call, request: &transfer::Request) -> Result<Reply> {
    Ok(transferred(call, &call.change(false, |plan| transfer::plan_move(plan, request))?, "moved", request))
}

impl Tool for MoveFile {
    fn spell(term: Term, offers: Offers, _: &Settings) -> Option<String> {
        let batch = offers(Operation::Batch).filter(|_| term == Term::Overwrite)?;
        Some(format!("`overwrite` on a move in {batch}"))
    }

    fn run(self, call: &Call) -> Result<Reply> {
        relocate(
            call,
            &transfer::Request { source: self.source.into(), destination: self.destination.into(), overwrite: false },
        )
    }
}

/// Copy a file or directory, keeping modes, times and links.
#[derive(Deserialize, JsonSchema)]
pub struct Copy {
    source: PathArg,
    /// The new path; end it with / to go inside that directory
    destination: PathArg,
    /// Replace files, and merge into a directory
    #[schemars(extend("term" = Term::Overwrite))]
    overwrite: Option<bool>,
    /// Default true
    #[schemars(extend("term" = Term::Recursive))]
    recursive: Option<bool>,
}

impl Tool for Copy {
    fn run(self, call: &Call) -> Result<Reply> {
        let request = transfer::Request {
            source: self.source.into(),
            destination: self.destination.into(),
            overwrite: self.overwrite == Some(true),
        };
        let mut report =
            call.change(false, |plan| transfer::plan_copy(plan, &request, self.recursive != Some(false)))?;
        let replaced = report.steps.len().saturating_sub(1);
        report
            .notes
            .extend((replaced > 0 && !report.dry_run).then(|| format!("replaced {}", count(replaced, "file")).into()));
        Ok(transferred(call, &report, "copied", &request))
    }
}

/// Delete a file, link or directory. It can be undone.
#[derive(Deserialize, JsonSchema)]
pub struct Delete {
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
