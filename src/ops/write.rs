//! Writes, appends to or creates a file, and makes directories.

use std::path::{Path, PathBuf};

use super::read::CUT_NOTE;
use crate::advice::{Term, advice};
use crate::change::{FileAttrs, Plan};
use crate::display::{self, Shown};
use crate::document::Format;
use crate::error::{Code, Error, Result};
use crate::sandbox::{Kind, Links, Need, OpenFile, Place, Presence, ends_in_separator};
use crate::text::{self, Pager, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Overwrite,
    Append,
    /// Refuses a file that exists.
    Create,
}

#[derive(Debug)]
pub enum Data {
    Text(String),
    Bytes(Vec<u8>),
}

impl Data {
    /// Treats bytes from a stream as text if they are valid UTF-8 and not a document.
    pub fn sniff(bytes: Vec<u8>) -> Self {
        if Format::of(&bytes, "".as_ref()).is_some() {
            return Self::Bytes(bytes);
        }
        String::from_utf8(bytes).map_or_else(|not_text| Self::Bytes(not_text.into_bytes()), Self::Text)
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }
}

#[derive(Debug)]
pub struct Request {
    pub path: PathBuf,
    pub data: Data,
    pub mode: Mode,
    pub make_dirs: bool,
}

/// The file that a path names, which need not exist.
pub(super) fn target(plan: &mut Plan, path: &Path) -> Result<Place> {
    if ends_in_separator(path) {
        return Err(Error::about(Code::WrongKind, path, "ends in a slash, so it names a directory")
            .hint("Add the file's name."));
    }
    plan.resolve(path, Links::Follow, Need::Change)
}

pub fn plan(plan: &mut Plan, request: &Request) -> Result<()> {
    let (file, bytes) = (target(plan, &request.path)?, request.data.bytes());
    plan.context.check_size(&file.path, bytes.len() as u64)?;
    if let Data::Text(text) = &request.data {
        check_not_a_cut_page(plan, &file, text)?;
    }
    if file.kind().is_none() || request.mode == Mode::Create {
        let created = plan.create(&file, bytes.to_vec().into(), FileAttrs::default(), request.make_dirs);
        return created.map_err(|error| {
            if error.code == Code::NotFound {
                error.hint(advice!["Set ", Term::MakeParents, " to make it."])
            } else {
                error
            }
        });
    }
    file.require(Kind::File)?;
    // A write-only file cannot be sniffed for its format or encoding.
    let old = OpenFile::new(&file).ok();
    if let (Data::Text(_), Some(old)) = (&request.data, &old) {
        check_not_a_document(&file, &old.bytes(0..text::SNIFFED as u64).unwrap_or_default())?;
    }
    match (request.mode, &request.data, old) {
        (Mode::Append, Data::Text(text), Some(old)) if old.size > 0 => {
            let text = text.trim_start_matches('\u{feff}');
            let charset = Pager::new(&old, None, &plan.context.job).and_then(|pager| pager.charset_for_appending(text));
            let encoded = charset.and_then(|charset| Ok((charset.encode(text)?.into_owned(), charset.note())));
            let (bytes, note) = encoded.map_err(|error| error.within(&file.path))?;
            plan.notes.extend(note);
            plan.append(&file, bytes)
        }
        (Mode::Append, ..) => plan.append(&file, bytes.to_vec()),
        _ => {
            let replaced = file
                .entry()
                .map(|entry| format!("replaced {} that it held", display::count(entry.meta.size(), "byte")));
            plan.overwrite(&file, bytes.to_vec().into(), None, replaced)
        }
    }
}

pub fn plan_directory(plan: &mut Plan, path: &Path, with_parents: bool) -> Result<()> {
    let directory = plan.resolve(path, Links::Follow, Need::Read)?;
    if !matches!(directory.state, Presence::Missing { .. }) {
        plan.notes.push(format!("{} already exists", directory.path.shown()).into());
    } else {
        plan.resolve(path, Links::Follow, Need::Change)?;
    }
    let made = plan.make_dir(&directory, with_parents, None);
    made.map_err(|error| {
        if error.code == Code::NotFound {
            error.hint(advice!["Set ", Term::MakeParents, " to make it too."])
        } else {
            error
        }
    })
}

pub(super) fn check_not_a_document(file: &Place, bytes: &[u8]) -> Result<()> {
    match Format::of(bytes, file.path.file_name().unwrap_or_default()) {
        None => Ok(()),
        Some(format) => {
            Err(Error::about(Code::Document, &file.path, format!("is a document ({format}), which text would destroy"))
                .hint("Its text can be read but not changed. Write to a new file, such as a .md or .txt."))
        }
    }
}

/// Refuses text that holds the truncation note from a read of this same file, since it cannot be the whole file.
pub(super) fn check_not_a_cut_page(plan: &mut Plan, file: &Place, text: &str) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct NextPage {
        path: PathBuf,
    }
    for start in memchr::memmem::find_iter(text.as_bytes(), CUT_NOTE) {
        let note = &text.as_bytes()[start..];
        let arguments = memchr::memchr(b'{', &note[..note.len().min(200)]).map(|brace| &note[brace..]);
        let next =
            arguments.and_then(|json| serde_json::Deserializer::from_slice(json).into_iter::<NextPage>().next()?.ok());
        if next.is_some_and(|next| {
            plan.resolve(&next.path, Links::Follow, Need::Read).is_ok_and(|cut| cut.path == file.path)
        }) {
            return Err(Error::about(
                Code::InvalidArgument,
                &file.path,
                "would lose the rest of its text: the content holds the note of a page that was cut short",
            )
            .hint("Edit just the part that changes, or read all the pages and leave their notes out."));
        }
    }
    Ok(())
}
