//! Text from documents and notebooks, images that fit a model, and parsed source. Bytes come in; the disk is never
//! touched.
//!
//! Parsers of these formats can panic, hang or exhaust memory, so they run only in a child process: `child` is the
//! parent's half of that, and `worker` the child's.

mod cache;
mod caps;
mod child;
mod compose;
mod container;
mod converted;
mod edit;
mod failure;
#[cfg(debug_assertions)]
mod fault;
mod format;
mod gzip;
mod html;
mod mail;
mod marks;
mod notebook;
mod odf;
mod office;
mod pdf;
mod photo;
mod picture;
mod record;
pub mod sections;
mod sheet;
mod source;
mod symbols;
mod worker;

#[cfg(test)]
#[path = "../../tests/fsmcp/fixtures/mod.rs"]
mod fixtures;

use std::borrow::Cow;
use std::ffi::OsStr;
use std::sync::{Arc, Mutex};

pub use edit::CellEdit;
pub use format::Format;
pub use gzip::Gunzipped;
pub use notebook::{EMPTY_NOTEBOOK, Notebook, Showing, is_view};
pub use photo::{Photo, is_photo};
pub use picture::Picture;
pub use source::{added_error, check_parsable, outline};
pub use worker::{WORKER_ARGUMENT, worker};

use crate::error::{Code, Error, Result};
use crate::job::Job;
use crate::text::{self, Encoding};
use cache::Cache;
use worker::Task;

static RECENT: Mutex<Cache> = Mutex::new(Cache::new(32 << 20));

/// A document's text in reading order. Errors carry no path.
pub fn extract(format: Format, bytes: &[u8], job: &Job) -> Result<Arc<str>> {
    // JSON is safe to parse here.
    if format == Format::Notebook {
        return Ok(Notebook::parse(bytes)?.view(Showing::Everything).into());
    }
    cache::run(&RECENT, Task::Text(format), bytes, job)
}

/// The text of a file that can be edited, as a read shows it.
pub fn editable_text<'a>(bytes: &'a [u8], name: &OsStr, encoding: Option<Encoding>) -> Result<Cow<'a, str>> {
    if Format::viewed(bytes, name, encoding) == Some(Format::Notebook) {
        return Ok(Notebook::parse(bytes)?.view(Showing::Everything).into());
    }
    Ok(text::decode(bytes, encoding).map_err(|_| text::describe_binary(bytes, bytes.len() as u64))?.0)
}

/// The texts of two versions of a document that can be edited, either of which may be absent.
pub fn texts_to_compare(sides: [&[u8]; 2], name: &OsStr, job: &Job) -> Option<[Arc<str>; 2]> {
    let format_of = |bytes| Format::of(bytes, name).filter(|format| format.is_editable());
    sides.into_iter().find_map(format_of)?;
    let [old, new] =
        sides.map(|bytes| if bytes.is_empty() { Some("".into()) } else { extract(format_of(bytes)?, bytes, job).ok() });
    Some([old?, new?])
}

/// The new file, and notes on it. Errors carry no path.
fn edited(format: Format, bytes: &[u8], wanted: &str, job: &Job) -> Result<(Vec<u8>, Vec<String>)> {
    let reply = child::run(Task::Edit(format, bytes.len()), &[bytes, wanted.as_bytes()].concat(), job)?;
    let (header, file) = bstr::ByteSlice::split_once_str(&*reply, "\n").unwrap_or_default();
    match serde_json::from_slice::<edit::ReplyHeader>(header) {
        Ok(Ok(notes)) => Ok((file.to_vec(), notes)),
        Ok(Err((cause, fix))) => Err(Error::new(Code::Document, cause).hint(fix)),
        Err(cause) => Err(Error::new(Code::Document, format!("the worker's reply is broken: {cause}"))),
    }
}

/// A Word or PowerPoint file whose text is the one wanted.
pub fn with_text(format: Format, bytes: &[u8], wanted: &str, job: &Job) -> Result<Vec<u8>> {
    edited(format, bytes, wanted, job).map(|(file, _)| file)
}

pub fn with_cells(bytes: &[u8], edits: &[CellEdit], job: &Job) -> Result<(Vec<u8>, Vec<String>)> {
    edited(Format::Xlsx, bytes, &serde_json::to_string(edits).unwrap_or_default(), job)
}

/// A new Word file from Markdown, or Excel file from CSV.
pub fn compose(format: Format, text: &str, job: &Job) -> Result<Vec<u8>> {
    with_text(format, &[], text, job)
}

pub fn is_viewable(bytes: &[u8]) -> bool {
    picture::format_of(bytes).is_some()
}

/// An image in a form that clients accept, or `None` if the bytes are no image. Errors carry no path.
pub fn picture(bytes: Vec<u8>, job: &Job) -> Result<Option<Picture>> {
    if !is_viewable(&bytes) {
        return Ok(None);
    }
    let reply = child::run(Task::Picture, &bytes, job)?;
    Ok(Picture::from_reply(bytes, &reply))
}

/// The bytes of the picture that a document's text marks with this number.
pub fn embedded_picture(format: Format, bytes: &[u8], number: usize, job: &Job) -> Result<Vec<u8>> {
    if format == Format::Notebook {
        return Notebook::parse(bytes)?
            .picture(number)
            .ok_or_else(|| failure::Failure::NoSuchPart.error(Task::Text(format)));
    }
    child::run(Task::Embedded(format, number), bytes, job)
}

/// A PDF's page, counted from 1, as a PNG.
pub fn page_image(bytes: &[u8], number: usize, job: &Job) -> Result<Vec<u8>> {
    child::run(Task::Page(number), bytes, job)
}

/// None if the bytes cannot be read as one.
pub fn photo(bytes: &[u8], job: &Job) -> Option<Photo> {
    serde_json::from_slice(&child::run(Task::Photo, bytes, job).ok()?).ok()?
}
