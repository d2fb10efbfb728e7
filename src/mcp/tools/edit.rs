//! Edits one file.

use schemars::JsonSchema;
use serde::Deserialize;

use super::batch::{check_unused, has_text, needed};
use super::{encoding, nonzero};
use crate::advice::Term;
use crate::error::{Error, Result};
use crate::mcp::call::Call;
use crate::mcp::call::row::Tool;
use crate::mcp::call::schema::{PathArg, Role};
use crate::mcp::reply::Reply;
use crate::ops::edit;
use crate::text::{self};

/// Replace text in a file and get the diff. Edits apply in order, all or none. The file keeps its encoding and line
/// endings.
#[derive(Deserialize, JsonSchema)]
pub struct EditFile {
    #[schemars(extend("aliases" = ["file_path"]))]
    path: PathArg,
    #[schemars(extend("spread" = true))]
    edits: Vec<TextEdit>,
    /// Such as gbk; default detected
    #[schemars(extend("term" = Term::Encoding))]
    encoding: Option<String>,
    #[schemars(extend("term" = Term::Force))]
    force: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    /// Must match one place: exactly, or else as whole lines with indentation ignored
    #[schemars(extend("role" = Role::Content, "aliases" = ["old_string"]))]
    pub(super) old_text: String,
    #[schemars(extend("role" = Role::Content, "aliases" = ["new_string"]))]
    pub(super) new_text: String,
    /// Change every match
    #[schemars(extend("term" = Term::ReplaceAll))]
    pub(super) replace_all: Option<bool>,
}

impl From<TextEdit> for text::Edit {
    fn from(edit: TextEdit) -> Self {
        Self::Swap { old: edit.old_text, new: edit.new_text, all: edit.replace_all == Some(true) }
    }
}

pub(super) fn edit(call: &Call, request: &edit::Request) -> Result<Reply> {
    Ok(call.render.steps(&call.change(true, |plan| edit::plan(plan, request))?, true))
}

impl Tool for EditFile {
    // As the reference server spells it.
    const DRY_RUN: &'static str = "dryRun";
    fn run(self, call: &Call) -> Result<Reply> {
        let (edits, encoding) = (self.edits.into_iter().map(Into::into).collect(), encoding(self.encoding.as_deref())?);
        let force = self.force == Some(true);
        edit(call, &edit::Request { path: self.path.into(), edits, encoding, force, ..edit::Request::default() })
    }
}

/// Edit a file and get the diff. Operations apply in order, all or none. Lines and positions count from 0, and positions
/// are in characters (CRLF is two). The file keeps its encoding and line endings.
#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    #[schemars(extend("aliases" = ["file_path"]))]
    path: PathArg,
    operations: Vec<EditOperation>,
    create_if_missing: Option<bool>,
    /// First copy it to PATH.bak
    backup: Option<bool>,
    #[schemars(extend("term" = Term::Encoding))]
    encoding: Option<String>,
    #[schemars(extend("term" = Term::Force))]
    force: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct EditOperation {
    /// replace takes find and replace; insert, position and content; delete, start and end; replace_lines, start_line,
    /// end_line and content
    #[serde(rename = "type")]
    kind: OperationKind,
    #[schemars(extend("role" = Role::Content))]
    find: Option<String>,
    #[schemars(extend("role" = Role::Content))]
    replace: Option<String>,
    /// Which match, from 0 (the default); -1 is all
    occurrence: Option<i64>,
    /// Default true
    case_sensitive: Option<bool>,
    position: Option<usize>,
    #[schemars(extend("role" = Role::Content))]
    content: Option<String>,
    start: Option<usize>,
    /// Not included
    end: Option<usize>,
    start_line: Option<usize>,
    /// Included
    end_line: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum OperationKind {
    Replace,
    Insert,
    Delete,
    ReplaceLines,
}

impl EditOperation {
    fn edit(self) -> Result<text::Edit> {
        use OperationKind::{Delete, Insert, Replace, ReplaceLines};
        let of = self.kind;
        let kind = match of {
            Replace => "replace",
            Insert => "insert",
            Delete => "delete",
            ReplaceLines => "replace_lines",
        };
        check_unused(
            kind,
            &[
                ("find or replace", (has_text(&self.find) || has_text(&self.replace)) && of != Replace),
                ("content", has_text(&self.content) && matches!(of, Replace | Delete)),
                ("position", nonzero(self.position).is_some() && of != Insert),
                ("start or end", nonzero(self.start).or(nonzero(self.end)).is_some() && of != Delete),
                (
                    "start_line or end_line",
                    nonzero(self.start_line).or(nonzero(self.end_line)).is_some() && of != ReplaceLines,
                ),
            ],
        )?;
        Ok(match of {
            Replace => text::Edit::Replace {
                find: needed(kind, "find", self.find)?,
                new: needed(kind, "replace", self.replace)?,
                occurrence: match self.occurrence.unwrap_or(0) {
                    -1 => None,
                    number => Some(number.try_into().map_err(|_| {
                        Error::argument(format!("occurrence cannot be {number}"))
                            .hint("Count from 0, or give -1 for all.")
                    })?),
                },
                case_sensitive: self.case_sensitive != Some(false),
            },
            Insert => {
                let position = needed(kind, "position", self.position)?;
                text::Edit::Characters { range: position..position, new: needed(kind, "content", self.content)? }
            }
            Delete => text::Edit::Characters {
                range: needed(kind, "start", self.start)?..needed(kind, "end", self.end)?,
                new: String::new(),
            },
            ReplaceLines => text::Edit::Lines {
                first: needed(kind, "start_line", self.start_line)?,
                last: needed(kind, "end_line", self.end_line)?,
                new: needed(kind, "content", self.content)?,
            },
        })
    }
}

pub(super) fn edits(operations: Vec<EditOperation>) -> Result<Vec<text::Edit>> {
    let total = operations.len();
    (1..)
        .zip(operations)
        .map(|(number, operation)| {
            operation.edit().map_err(|error| error.during(format_args!("Edit {number} of {total}")))
        })
        .collect()
}

impl Tool for Edit {
    fn run(self, call: &Call) -> Result<Reply> {
        let request = edit::Request {
            path: self.path.into(),
            edits: edits(self.operations)?,
            encoding: encoding(self.encoding.as_deref())?,
            create_if_missing: self.create_if_missing == Some(true),
            backup: self.backup == Some(true),
            force: self.force == Some(true),
        };
        edit(call, &request)
    }
}
