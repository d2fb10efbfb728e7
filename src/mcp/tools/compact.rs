//! fs-mcp-server's short-named tools. Lines and positions in `read` and `edit` count from 0, as their users expect.

use std::fmt::Write as _;

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::batch::{check_unused, has_text, needed};
use super::changing;
use super::listing::{Remarks, size, tag};
use super::{nonzero, present};
use crate::advice::Term;
use crate::error::{Code, Error, IoContext, Result};
use crate::mcp::call::Call;
use crate::mcp::pages::{end_with_cut_note, text_page};
use crate::mcp::reply::Reply;
use crate::mcp::row::{Offers, Tool};
use crate::mcp::schema::{PathArg, Role};
use crate::ops::read::Text;
use crate::ops::write::{Data, Mode};
use crate::ops::{edit, info, list, transfer, write};
use crate::sandbox::OpenFile;
use crate::settings::Settings;
use crate::shown::{self, Shown, for_json};
use crate::text::{self, Source, Span};

/// List a directory, or with recursive its whole tree less what git ignores.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    path: PathArg,
    /// A glob such as *.txt, or part of a name; default *
    #[schemars(extend("role" = Role::Pattern))]
    pattern: Option<String>,
    recursive: Option<bool>,
    #[schemars(extend("term" = Term::IncludeHidden))]
    include_hidden: Option<bool>,
    /// Show sizes and times; default true
    metadata: Option<bool>,
    #[schemars(extend("term" = Term::IncludeIgnored))]
    include_ignored: Option<bool>,
    /// Entries to skip
    #[serde(rename = "offset")]
    _offset: Option<usize>,
}

impl Tool for List {
    fn run(self, call: &Call) -> Result<Reply> {
        let recursive = self.recursive == Some(true);
        let request = list::Request {
            pattern: self.pattern,
            depth: (!recursive).then_some(1),
            include_hidden: self.include_hidden == Some(true),
            include_ignored: !recursive || self.include_ignored == Some(true),
            details: self.metadata != Some(false),
            ..list::Request::one_level()
        };
        let (start, lines, mut remarks) = (list::start(call.context, &self.path)?, call.lines(), Remarks::default());
        let skipped = list::run(call.context, &start, &request, |item| {
            lines.push(|line| {
                remarks.see(&item);
                line.extend([tag(&item), " ", &item.path.strip_prefix(&start.path).unwrap_or(&item.path).shown()]);
                _ = match item.details {
                    Some(details) if item.leads_to_directory() => write!(line, " ({:.0})", details.modified),
                    Some(details) => write!(line, " ({}, {:.0})", size(details.size), details.modified),
                    None => Ok(()),
                };
            })
        })?;
        let notes = remarks.notes(call, &lines, &skipped);
        Ok(lines.finish("", notes))
    }
}

/// Read a text file in any encoding, the text of a PDF, DOCX, XLSX or PPTX, or any file as base64. Lines count from 0.
/// A long file comes in pages, each ending with the arguments for the next.
#[derive(Deserialize, JsonSchema)]
pub struct Read {
    path: PathArg,
    /// utf8 (the default, which detects others), base64 or binary (both give base64), or a name such as gbk
    #[schemars(extend("term" = Term::Encoding))]
    encoding: Option<String>,
    /// First line, from 0
    start_line: Option<u64>,
    /// Last line, included
    end_line: Option<u64>,
    /// Bytes in the reply; default 1048576
    #[schemars(extend("role" = Role::Size))]
    max_size: Option<usize>,
    /// Bytes to skip from the first line's start
    byte_offset: Option<u64>,
}

impl Tool for Read {
    fn spell(term: Term, _: Offers, _: &Settings) -> Option<String> {
        let own =
            [(Term::ReadBytes, "`encoding` base64"), (Term::ReadPart, "`start_line`, `end_line`, or `byte_offset`")];
        own.into_iter().find(|(known, _)| *known == term).map(|(_, words)| words.to_owned())
    }

    fn run(self, call: &Call) -> Result<Reply> {
        let budget = nonzero(self.max_size).unwrap_or(1 << 20);
        let label = self.encoding.as_deref().map(str::to_ascii_lowercase).filter(|label| label != "utf8");
        let kept = present([("encoding", label.clone().into()), ("max_size", nonzero(self.max_size).into())]);
        if matches!(label.as_deref(), Some("base64" | "binary")) {
            return self.bytes(call, budget, kept);
        }
        let first = self.start_line.unwrap_or(0);
        // After a later start, a last line of 0 can only be a filler.
        let end_line = self.end_line.filter(|last| *last > 0 || first == 0);
        if end_line.is_some_and(|last| last < first) {
            return Err(
                Error::argument("end_line comes before start_line").hint("Swap the two, or leave end_line out.")
            );
        }
        let skip_bytes = self.byte_offset.unwrap_or(0);
        let span =
            Span { first_line: Some(first + 1), skip_bytes, lines: end_line.map(|last| last - first + 1), tail: None };
        let text = Text::open(call.context, &self.path, super::encoding(label.as_deref())?)?;
        if (self.start_line, self.end_line, skip_bytes) == (None, None, 0) {
            text.check_whole()?;
        }
        text_page(
            &text,
            span,
            false,
            budget,
            |note| call.render.word(&note),
            |next| {
                let byte_offset = nonzero(Some(next.skip_bytes)).or(self.byte_offset.and(Some(0)));
                let range = [
                    ("start_line", next.first_line.map(|line| line - 1).into()),
                    ("byte_offset", byte_offset.into()),
                    ("end_line", end_line.into()),
                ];
                present(range).into_iter().chain(kept.clone()).collect()
            },
        )
    }
}

impl Read {
    fn bytes(&self, call: &Call, budget: usize, mut next: serde_json::Map<String, Value>) -> Result<Reply> {
        if nonzero(self.start_line).or(nonzero(self.end_line)).is_some() {
            return Err(
                Error::argument("Base64 has no lines").hint("Use `byte_offset` and `max_size` for part of the file.")
            );
        }
        let place = call.context.resolver().readable(&self.path)?;
        let (file, start) = (OpenFile::new(&place)?, self.byte_offset.unwrap_or(0));
        if self.byte_offset.is_none() {
            call.context
                .check_size(&place.path, file.size)
                .map_err(|error| error.hint("Or read it in pages, from `byte_offset` 0."))?;
        }
        // Whole groups of three, so that the pages' base64 joins up.
        let fitting = |room: usize| (room as u64 / 4 * 3).min(call.context.settings.max_file_size / 3 * 3).max(3);
        let is_cut = file.size.saturating_sub(start) > fitting(budget);
        let room =
            if is_cut { budget.saturating_sub(200 + place.path.as_os_str().len()).max(budget / 2) } else { budget };
        let end = start.saturating_add(fitting(room));
        let mut body = BASE64_STANDARD.encode(file.bytes(start..end).doing("read", &place.path)?);
        if is_cut {
            next.insert("byte_offset".into(), end.into());
            end_with_cut_note(
                &mut body,
                &place.path,
                &format!("at {} of {}", shown::size(end), shown::size(file.size)),
                next,
            );
        }
        Ok(Reply { is_fitted: true, ..body.into() })
    }
}

/// Write a file. To change part of one, use edit.
#[derive(Deserialize, JsonSchema)]
pub struct Write {
    path: PathArg,
    #[schemars(extend("role" = Role::Content))]
    content: String,
    /// How content is given; default utf8
    encoding: Option<ContentEncoding>,
    /// Default overwrite; create and create_new refuse a file that exists
    mode: Option<WriteMode>,
    /// Make missing parent directories
    #[schemars(extend("term" = Term::MakeParents))]
    make_dirs: Option<bool>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ContentEncoding {
    Utf8,
    Base64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum WriteMode {
    Overwrite,
    Append,
    Create,
    CreateNew,
}

impl Tool for Write {
    fn run(self, call: &Call) -> Result<Reply> {
        let data = if self.encoding == Some(ContentEncoding::Base64) {
            let lenient = GeneralPurpose::new(
                &base64::alphabet::STANDARD,
                GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
            );
            let invalid = |cause| {
                Error::argument(format!("content is not valid base64: {cause}"))
                    .hint("Correct it, or leave `encoding` out to write it as text.")
            };
            Data::Bytes(lenient.decode(self.content.replace(['\n', '\r', ' ', '\t'], "")).map_err(invalid)?)
        } else {
            Data::Text(self.content)
        };
        let mode = match self.mode {
            None | Some(WriteMode::Overwrite) => Mode::Overwrite,
            Some(WriteMode::Append) => Mode::Append,
            Some(WriteMode::Create | WriteMode::CreateNew) => Mode::Create,
        };
        changing::write(
            call,
            &write::Request { path: self.path.into(), data, mode, make_dirs: self.make_dirs == Some(true) },
        )
    }
}

/// Create a directory. Succeeds if it exists.
#[derive(Deserialize, JsonSchema)]
pub struct Mkdir {
    path: PathArg,
    /// Make missing parents; default true
    #[schemars(extend("term" = Term::MakeParents))]
    recursive: Option<bool>,
}

impl Tool for Mkdir {
    fn run(self, call: &Call) -> Result<Reply> {
        changing::make_directory(call, &self.path, self.recursive != Some(false))
    }
}

/// Say whether a path exists, and give its type, size, times and permissions as JSON.
#[derive(Deserialize, JsonSchema)]
pub struct Info {
    path: PathArg,
}

impl Tool for Info {
    fn run(self, call: &Call) -> Result<Reply> {
        #[derive(serde::Serialize)]
        struct Existing {
            exists: bool,
            #[serde(flatten)]
            info: info::Info,
        }
        let (json, notes) = match info::describe(call.context, &self.path) {
            Ok(info) => (json!(Existing { exists: true, info }), Vec::new()),
            Err(missing) if missing.code == Code::NotFound => {
                (json!({"exists": false, "path": for_json(&self.path)}), missing.hints(&*call.render.vocabulary))
            }
            Err(error) => return Err(error),
        };
        Ok(Reply::from(format!("{json:#}")).noting(notes))
    }
}

/// Move or rename a file or directory.
#[derive(Deserialize, JsonSchema)]
pub struct Move {
    source: PathArg,
    /// The new path; end it with / to go inside that directory
    destination: PathArg,
    /// Replace a file that is there
    #[schemars(extend("term" = Term::Overwrite))]
    overwrite: Option<bool>,
}

impl Tool for Move {
    fn run(self, call: &Call) -> Result<Reply> {
        changing::relocate(
            call,
            &transfer::Request {
                source: self.source.into(),
                destination: self.destination.into(),
                overwrite: self.overwrite == Some(true),
            },
        )
    }
}

/// Edit a file and get the diff. Operations apply in order, all or none. Lines and positions count from 0, and positions
/// are in characters (CRLF is two). The file keeps its encoding and line endings.
#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    path: PathArg,
    operations: Vec<Operation>,
    create_if_missing: Option<bool>,
    /// First copy it to PATH.bak
    backup: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Operation {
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

impl Operation {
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

pub(super) fn edits(operations: Vec<Operation>) -> Result<Vec<text::Edit>> {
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
        let (create_if_missing, backup) = (self.create_if_missing == Some(true), self.backup == Some(true));
        changing::edit(
            call,
            &edit::Request {
                path: self.path.into(),
                edits: edits(self.operations)?,
                encoding: None,
                create_if_missing,
                backup,
            },
        )
    }
}
