//! Writes a file, or appends to it.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::Engine;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::advice::{Note, Term};
use crate::display::Shown;
use crate::error::{Error, Result};
use crate::mcp::call::Call;
use crate::mcp::call::row::Tool;
use crate::mcp::call::schema::{PathArg, Role};
use crate::mcp::reply::Reply;
use crate::ops::write::{self, Data, Mode};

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
    if is_overwritten && let Some(detail) = report.steps.first().and_then(|step| step.detail.clone()) {
        report.notes.push(Note::new(detail));
    }
    Ok(call.render.sentence(&report, || format!("Successfully wrote to {}", request.path.shown())))
}

impl Tool for WriteFile {
    fn run(self, call: &Call) -> Result<Reply> {
        let mode = if self.append == Some(true) { Mode::Append } else { Mode::Overwrite };
        write(call, &write::Request { path: self.path.into(), data: Data::Text(self.content), mode, make_dirs: true })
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
        write(call, &write::Request { path: self.path.into(), data, mode, make_dirs: self.make_dirs == Some(true) })
    }
}
