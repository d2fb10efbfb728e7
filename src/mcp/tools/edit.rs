//! Edits one file.

use schemars::JsonSchema;
use serde::Deserialize;

use super::items::{check_unused, convert_each, has_text, needed};
use super::{encoding, nonzero};
use crate::advice::Term;
use crate::document::CellEdit;
use crate::error::{Error, Result};
use crate::mcp::call::Call;
use crate::mcp::call::row::Tool;
use crate::mcp::call::schema::{PathArg, Role};
use crate::mcp::reply::Reply;
use crate::ops::edit::{self, Item, Quotation};
use crate::text::{self, LineEdit};

/// Replace text or lines in a file and get the diff. Edits apply in order, all or none; line numbers all mean the file
/// as it was read. It keeps its encoding and line endings. DOCX and PPTX too, keeping their formatting.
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
    pub(super) old_text: Option<String>,
    #[schemars(extend("role" = Role::Content, "aliases" = ["new_string"]))]
    pub(super) new_text: Option<String>,
    /// Change every match
    #[schemars(extend("term" = Term::ReplaceAll))]
    pub(super) replace_all: Option<bool>,
    /// In place of oldText; from 1
    pub(super) start_line: Option<usize>,
    /// Included
    pub(super) end_line: Option<usize>,
    /// Or insert after this line; 0 is the top
    pub(super) after_line: Option<usize>,
    /// In place of newText: path:17-18
    pub(super) new_text_from: Option<String>,
    /// XLSX: the cell to set, as Sheet1!B4
    pub(super) cell: Option<String>,
    /// For cell, in place of newText
    pub(super) formula: Option<String>,
}

impl TextEdit {
    pub(super) fn has_line_numbers(&self) -> bool {
        [self.start_line, self.end_line, self.after_line].into_iter().any(|line| nonzero(line).is_some())
    }

    pub(super) fn item(mut self) -> Result<Item> {
        match self.cell.take().filter(|cell| !cell.is_empty()) {
            Some(cell) => self.cell_item(cell),
            None => self.text_item(),
        }
    }

    fn cell_item(self, cell: String) -> Result<Item> {
        let is_formula = has_text(&self.formula);
        let strays = [
            ("oldText", has_text(&self.old_text)),
            ("line numbers", self.has_line_numbers() || self.new_text_from.is_some()),
            ("newText beside a formula", is_formula && has_text(&self.new_text)),
        ];
        check_unused("An edit of a cell", &strays)?;
        let content =
            needed("An edit of a cell", "newText or formula", if is_formula { self.formula } else { self.new_text })?;
        Ok(Item::Cell(CellEdit { cell, content, is_formula }))
    }

    fn text_item(self) -> Result<Item> {
        check_unused("An edit without a cell", &[("formula", has_text(&self.formula))])?;
        if self.new_text_from.is_some() {
            check_unused("An edit with newTextFrom", &[("newText", has_text(&self.new_text))])?;
        }
        let new = needed("An edit", "newText", self.new_text.or(self.new_text_from.as_ref().map(|_| String::new())))?;
        let first = nonzero(self.start_line);
        let last = nonzero(self.end_line);
        let all = self.replace_all == Some(true);
        let has_old = has_text(&self.old_text);
        // Beside another way to say where, a 0 is only a filler.
        let after = self.after_line.filter(|line| *line > 0 || !has_old && first.is_none() && last.is_none());
        let edit = match (first, last, after) {
            (None, None, None) => {
                text::Edit::Swap { old: needed("An edit", "oldText, startLine or afterLine", self.old_text)?, new, all }
            }
            (None, None, Some(line)) if !has_old => text::Edit::Numbered(LineEdit { lines: line..line, new }),
            (Some(first), _, None) if !has_old => {
                text::Edit::Numbered(LineEdit { lines: edit::line_range(first, last.unwrap_or(first))?, new })
            }
            _ => {
                return Err(Error::argument("An edit must say where it goes in just one way")
                    .hint("Give oldText, or startLine and endLine, which count from 1, or afterLine."));
            }
        };
        Ok(Item::Text(edit, self.new_text_from.as_deref().map(Quotation::parse).transpose()?))
    }
}

fn edit(call: &Call, request: &edit::Request) -> Result<Reply> {
    let mut report = call.change(true, |plan| edit::plan(plan, request))?;
    if !call.dry_run {
        for diff in report.steps.iter_mut().filter_map(|step| step.diff.as_mut()) {
            *diff = text::marked::without_long_deletions(diff);
        }
    }
    Ok(call.render.steps(&report, true))
}

impl Tool for EditFile {
    // As the reference server spells it.
    const DRY_RUN: &'static str = "dryRun";
    fn run(self, call: &Call) -> Result<Reply> {
        let edits = convert_each("Edit", self.edits, TextEdit::item)?;
        let encoding = encoding(self.encoding.as_deref())?;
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
    pub(super) fn item(self) -> Result<Item> {
        self.edit().map(Item::from)
    }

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

impl Tool for Edit {
    fn run(self, call: &Call) -> Result<Reply> {
        let request = edit::Request {
            path: self.path.into(),
            edits: convert_each("Edit", self.operations, EditOperation::item)?,
            encoding: encoding(self.encoding.as_deref())?,
            create_if_missing: self.create_if_missing == Some(true),
            backup: self.backup == Some(true),
            force: self.force == Some(true),
        };
        edit(call, &request)
    }
}
