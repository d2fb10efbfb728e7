//! The tools that change files, less those of the compact set alone.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::searching::NOTHING_FOUND;
use super::{encoding, nonzero};
use crate::change::{History, Report, plan_undo};
use crate::error::{Code, Error, Result};
use crate::mcp::call::Call;
use crate::mcp::changes::{self, Part};
use crate::mcp::reply::Reply;
use crate::mcp::table::Tool;
use crate::ops::batch::{self, Step};
use crate::ops::search::Scope;
use crate::ops::write::{Data, Mode};
use crate::ops::{delete, edit, replace, transfer, write};
use crate::shown::{Shown, count, some_of};
use crate::text::{Edit, Pattern};

/// Create a file, with missing parent directories, or replace all its content. To change part of one, use edit_file.
#[derive(Deserialize, JsonSchema)]
pub struct WriteFile {
    path: PathBuf,
    content: String,
    /// Add to the end instead
    append: Option<bool>,
}

pub(super) fn write(call: &Call, request: &write::Request) -> Result<Reply> {
    let mut report = call.change(false, |plan| write::plan(plan, request))?;
    let is_overwritten = request.mode == Mode::Overwrite && !report.dry_run;
    report.notes.extend(report.steps.first().and_then(|step| step.detail.clone()).filter(|_| is_overwritten));
    Ok(changes::sentence(call, &report, || format!("Successfully wrote to {}", request.path.shown())))
}

impl Tool for WriteFile {
    fn run(self, call: &Call) -> Result<Reply> {
        let mode = if self.append == Some(true) { Mode::Append } else { Mode::Overwrite };
        write(call, &write::Request { path: self.path, data: Data::Text(self.content), mode, make_dirs: true })
    }
}

/// Replace text in a file and get the diff. Edits apply in order, all or none. The file keeps its encoding and line
/// endings.
#[derive(Deserialize, JsonSchema)]
pub struct EditFile {
    path: PathBuf,
    edits: Vec<TextEdit>,
    /// Such as gbk; default detected
    encoding: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    /// Must match one place: exactly, or else as whole lines with indentation ignored
    old_text: String,
    new_text: String,
    /// Change every match
    replace_all: Option<bool>,
}

impl From<TextEdit> for Edit {
    fn from(edit: TextEdit) -> Self {
        Self::Swap { old: edit.old_text, new: edit.new_text, all: edit.replace_all == Some(true) }
    }
}

pub(super) fn edit(call: &Call, request: &edit::Request) -> Result<Reply> {
    Ok(changes::steps(call, &call.change(true, |plan| edit::plan(plan, request))?, true))
}

impl Tool for EditFile {
    fn run(self, call: &Call) -> Result<Reply> {
        let (edits, encoding) = (self.edits.into_iter().map(Into::into).collect(), encoding(self.encoding.as_deref())?);
        edit(call, &edit::Request { path: self.path, edits, encoding, ..edit::Request::default() })
    }
}

/// Create a directory, with missing parents. Succeeds if it exists.
#[derive(Deserialize, JsonSchema)]
pub struct CreateDirectory {
    path: PathBuf,
}

pub(super) fn make_directory(call: &Call, path: &std::path::Path, with_parents: bool) -> Result<Reply> {
    let report = call.change(false, |plan| write::plan_directory(plan, path, with_parents))?;
    Ok(changes::sentence(call, &report, || format!("Successfully created directory {}", path.shown())))
}

impl Tool for CreateDirectory {
    fn run(self, call: &Call) -> Result<Reply> {
        make_directory(call, &self.path, true)
    }
}

/// Move or rename a file or directory. Never overwrites.
#[derive(Deserialize, JsonSchema)]
pub struct MoveFile {
    source: PathBuf,
    /// The new path; end it with / to go inside that directory
    destination: PathBuf,
}

/// Names the destination as it was given, unless that was only a directory to go in.
fn transferred(call: &Call, report: &Report, verb: &str, request: &transfer::Request) -> Reply {
    let step = report.steps.first();
    let inside = step
        .and_then(|step| step.destination.as_ref())
        .filter(|_| crate::sandbox::ends_in_separator(&request.destination));
    let detail = step.and_then(|step| step.detail.as_ref()).map(|detail| format!(" ({detail})")).unwrap_or_default();
    changes::sentence(call, report, || {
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
    const SPELLINGS: &'static [(&'static str, &'static str)] = &[("overwrite", "`overwrite` on a move in `batch`")];

    fn run(self, call: &Call) -> Result<Reply> {
        relocate(call, &transfer::Request { source: self.source, destination: self.destination, overwrite: false })
    }
}

/// Copy a file or directory, keeping modes, times and links.
#[derive(Deserialize, JsonSchema)]
pub struct Copy {
    source: PathBuf,
    /// The new path; end it with / to go inside that directory
    destination: PathBuf,
    /// Replace files, and merge into a directory
    overwrite: Option<bool>,
    /// Default true
    recursive: Option<bool>,
}

impl Tool for Copy {
    fn run(self, call: &Call) -> Result<Reply> {
        let request = transfer::Request {
            source: self.source,
            destination: self.destination,
            overwrite: self.overwrite == Some(true),
        };
        let mut report =
            call.change(false, |plan| transfer::plan_copy(plan, &request, self.recursive != Some(false)))?;
        let replaced = report.steps.len().saturating_sub(1);
        report.notes.extend((replaced > 0 && !report.dry_run).then(|| format!("replaced {}", count(replaced, "file"))));
        Ok(transferred(call, &report, "copied", &request))
    }
}

/// Delete a file, link or directory. It can be undone.
#[derive(Deserialize, JsonSchema)]
pub struct Delete {
    path: PathBuf,
    /// Needed for a directory that is not empty
    recursive: Option<bool>,
    /// A missing path is no error
    force: Option<bool>,
    /// Keep nothing for undo, if the user allows it
    permanent: Option<bool>,
}

impl Tool for Delete {
    const SPELLINGS: &'static [(&'static str, &'static str)] =
        &[("permanent", "`permanent`, if the server has --allow-permanent")];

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
        let request = delete::Request { path: self.path, recursive, force, permanent };
        let report = call.change(false, |plan| delete::plan(plan, &request))?;
        Ok(changes::sentence(call, &report, || match report.steps.first().and_then(|step| step.detail.as_ref()) {
            Some(detail) => format!("Successfully deleted {} ({detail})", request.path.shown()),
            None => "Nothing to delete".to_owned(),
        }))
    }
}

/// Replace text in every file of a tree, in all or none, as when renaming an identifier. Skips binaries and what git
/// ignores. Gives a count for each file, or diffs in a dry run.
#[derive(Deserialize, JsonSchema)]
pub struct Replace {
    /// A directory or a file
    root_path: PathBuf,
    /// Literal text, unless regex is set
    pattern: String,
    /// With regex, $1 is a group and $$ a dollar sign
    replacement: String,
    regex: Option<bool>,
    /// Whole words only
    word: Option<bool>,
    /// Default true
    case_sensitive: Option<bool>,
    /// Only files that match this glob
    file_pattern: Option<String>,
    /// Globs to leave out
    exclude: Option<Vec<String>>,
    include_ignored: Option<bool>,
}

/// A reply stays short however many files change.
const FILES_NAMED: usize = 50;

impl Tool for Replace {
    fn run(self, call: &Call) -> Result<Reply> {
        let request = replace::Request {
            scope: Scope {
                path: self.root_path,
                include: self.file_pattern.into_iter().collect(),
                exclude: self.exclude.unwrap_or_default(),
                depth: None,
                include_ignored: self.include_ignored == Some(true),
            },
            pattern: Pattern {
                text: self.pattern,
                regex: self.regex == Some(true),
                case_sensitive: self.case_sensitive != Some(false),
                word: self.word == Some(true),
            },
            replacement: self.replacement,
        };
        let mut report = call.change(false, |plan| replace::plan(plan, &request))?;
        let (files, matches) =
            (report.steps.len(), report.steps.iter().filter_map(|step| step.replacements).sum::<usize>());
        let total = format!("{} in {}", count(matches, "match"), count(files, "file"));
        if files > 0 && report.dry_run {
            report.notes.insert(0, format!("would replace {total}"));
            return Ok(changes::steps(call, &report, true));
        }
        let mut lines = vec![if files == 0 { NOTHING_FOUND.to_owned() } else { format!("Replaced {total}") }];
        lines.extend(
            report
                .steps
                .iter()
                .take(FILES_NAMED)
                .map(|step| format!("{}:{}", step.path.shown(), step.replacements.unwrap_or(0))),
        );
        report.notes.extend(
            (files > FILES_NAMED).then(|| {
                format!("{} more files changed too; a search for the new text lists them", files - FILES_NAMED)
            }),
        );
        Ok(changes::lines(call, &report, lines.into_iter().map(Part::Line).collect()))
    }
}

/// Make many changes in one call: in order, each seeing those before it, all or none, and undone as one.
#[derive(Deserialize, JsonSchema)]
pub struct Batch {
    changes: Vec<Change>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    op: Op,
    path: PathBuf,
    /// For copy and move; end it with / to go inside that directory. Missing directories are made
    destination: Option<PathBuf>,
    /// For write
    content: Option<String>,
    /// For edit
    old_text: Option<String>,
    new_text: Option<String>,
    replace_all: Option<bool>,
    /// For delete
    recursive: Option<bool>,
    /// For copy and move
    overwrite: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Op {
    Write,
    Edit,
    Mkdir,
    Copy,
    Move,
    Delete,
}

/// Refuses a value that a kind of step would silently pass over.
pub(super) fn check_unused(kind: &str, strays: &[(&str, bool)]) -> Result<()> {
    match strays.iter().find(|(_, is_stray)| *is_stray) {
        None => Ok(()),
        Some((name, _)) => {
            Err(Error::argument(format!("{kind} takes no {name}"))
                .hint("Leave it out, or choose another kind of step."))
        }
    }
}

pub(super) fn needed<T>(kind: &str, name: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Error::argument(format!("{kind} needs {name}")).hint("Add it."))
}

pub(super) fn has_text(text: &Option<String>) -> bool {
    text.as_ref().is_some_and(|text| !text.is_empty())
}

impl Change {
    fn step(self) -> Result<Step> {
        let (op, path, kind) = (self.op, self.path, &format!("{:?}", self.op).to_lowercase());
        check_unused(
            kind,
            &[
                ("destination", self.destination.is_some() && !matches!(op, Op::Copy | Op::Move)),
                ("content", has_text(&self.content) && op != Op::Write),
                ("oldText or newText", (has_text(&self.old_text) || has_text(&self.new_text)) && op != Op::Edit),
            ],
        )?;
        let (source, overwrite) = (path.clone(), self.overwrite == Some(true));
        let transfer = || {
            needed(kind, "destination", self.destination).map(|destination| transfer::Request {
                source,
                destination,
                overwrite,
            })
        };
        Ok(match op {
            Op::Write => Step::Write(write::Request {
                path,
                data: Data::Text(needed(kind, "content", self.content)?),
                mode: Mode::Overwrite,
                make_dirs: true,
            }),
            Op::Edit => {
                let edit = TextEdit {
                    old_text: needed(kind, "oldText", self.old_text)?,
                    new_text: needed(kind, "newText", self.new_text)?,
                    replace_all: self.replace_all,
                };
                Step::Edit(edit::Request { path, edits: vec![edit.into()], ..edit::Request::default() })
            }
            Op::Mkdir => Step::Mkdir { path, with_parents: self.recursive != Some(false) },
            Op::Copy => Step::Copy { request: transfer()?, recursive: self.recursive != Some(false) },
            Op::Move => Step::Move(transfer()?),
            Op::Delete => Step::Delete(delete::Request {
                path,
                recursive: self.recursive == Some(true),
                ..delete::Request::default()
            }),
        })
    }
}

pub(super) fn steps(changes: Vec<Change>) -> Result<Vec<Step>> {
    let total = changes.len();
    (1..)
        .zip(changes)
        .map(|(number, change)| change.step().map_err(|error| error.during(format_args!("Step {number} of {total}"))))
        .collect()
}

impl Tool for Batch {
    fn run(self, call: &Call) -> Result<Reply> {
        let steps = steps(self.changes)?;
        Ok(changes::steps(call, &call.change(false, |plan| batch::plan(plan, &steps))?, false))
    }
}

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
