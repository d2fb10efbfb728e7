//! The reference's tools that read files.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{ContentBlock, ResourceContents};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{encoding, nonzero, present};
use crate::error::{Code, Error, Result};
use crate::mcp::call::Call;
use crate::mcp::pages::text_page;
use crate::mcp::reply::{self, Reply};
use crate::mcp::table::Tool;
use crate::ops::media::{self, Medium};
use crate::ops::read::Text;
use crate::shown::{self, Shown, clipped};
use crate::text::Span;

/// Read a text file in any encoding, or the text of a PDF, DOCX, XLSX or PPTX. A long file comes in pages, each
/// ending with the arguments for the next.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadTextFile {
    path: PathBuf,
    /// Only the first N lines
    head: Option<u64>,
    /// Only the last N lines
    tail: Option<u64>,
    /// First line to read, from 1
    offset: Option<u64>,
    /// How many lines
    limit: Option<u64>,
    /// Bytes to skip from that line's start
    byte_offset: Option<u64>,
    /// Prefix each line with N:
    line_numbers: Option<bool>,
    /// Such as gbk; default detected
    encoding: Option<String>,
}

fn span_arguments(span: Span) -> Map<String, Value> {
    present([
        ("offset", span.first_line.into()),
        ("byteOffset", nonzero(Some(span.skip_bytes)).into()),
        ("limit", span.lines.into()),
    ])
}

impl Tool for ReadTextFile {
    const SPELLINGS: &'static [(&'static str, &'static str)] = &[("offset and limit", "`offset` and `limit`")];

    fn run(self, call: &Call) -> Result<Reply> {
        let (head, tail, limit) = (nonzero(self.head), nonzero(self.tail), nonzero(self.limit));
        let (first_line, skip_bytes) = (nonzero(self.offset), self.byte_offset.unwrap_or(0));
        let is_continuing = first_line.is_some_and(|line| line > 1) || skip_bytes > 0;
        if tail.is_some() && (head.is_some() || first_line.is_some_and(|line| line > 1)) {
            return Err(Error::argument("Cannot specify both tail and head or offset").hint("Leave one of them out."));
        }
        // A next page's arguments may be laid over the call that asked for the tail or the head.
        let tail = tail.filter(|_| !is_continuing).map(|tail| tail.min(limit.unwrap_or(u64::MAX)));
        let span = Span { first_line, skip_bytes, lines: head.into_iter().chain(limit).min(), tail };
        let text = Text::open(call.context, &self.path, encoding(self.encoding.as_deref())?)?;
        if span == Span::default() {
            text.check_whole()?;
        }
        let numbered = self.line_numbers == Some(true);
        let kept = present([("lineNumbers", numbered.then_some(true).into()), ("encoding", self.encoding.into())]);
        let next = |span: Span| {
            // Laid over this call, the next page's arguments must replace its `byteOffset` too.
            let reset = (skip_bytes > 0 && span.skip_bytes == 0).then(|| ("byteOffset".to_owned(), 0.into()));
            span_arguments(span).into_iter().chain(reset).chain(kept.clone()).collect()
        };
        let mut reply = text_page(&text, span, numbered, call.budget, next)?;
        // The reference gives the head without its last line feed.
        if head.is_some() && reply.body.ends_with('\n') && !reply.body.ends_with("\n\n") {
            reply.body.pop();
        }
        Ok(reply.noting((text.length() == 0).then(|| "the file is empty".to_owned())))
    }
}

/// Read several files at once. One that fails does not stop the rest, and long ones share the reply fairly.
#[derive(Deserialize, JsonSchema)]
pub struct ReadMultipleFiles {
    paths: Vec<PathBuf>,
}

const SEPARATOR: &str = "\n---\n";

impl Tool for ReadMultipleFiles {
    const SPELLINGS: &'static [(&'static str, &'static str)] = &[("encoding", "read_text_file's `encoding`")];

    fn run(self, call: &Call) -> Result<Reply> {
        if self.paths.is_empty() {
            return Err(Error::argument("The list of paths is empty").hint("Give at least one."));
        }
        let mut resolver = call.context.resolver();
        let mut room = call.budget - (call.budget / 8).min(400);
        // Each file is owed all of itself, or else enough for a few lines and the note that cuts it.
        let (mut files, mut owed) = (Vec::new(), 0);
        for (at, path) in self.paths.iter().enumerate() {
            let size = resolver.readable(path).ok().and_then(|place| Some(place.entry()?.meta.size())).unwrap_or(300);
            let frame = path.shown().len() + SEPARATOR.len() + 3;
            owed += frame + size.min(400 + path.as_os_str().len() as u64) as usize;
            if owed > room && at > 0 {
                break;
            }
            files.push((size, at, path));
            room = room.saturating_sub(frame);
        }
        // Smallest first, so that what a small file does not need goes to the larger ones.
        files.sort_unstable();
        let (mut sections, mut notes) = (vec![String::new(); files.len()], vec![Vec::new(); files.len()]);
        for (left, (size, at, path)) in (1..=files.len()).rev().zip(files) {
            call.context.job.unhurried().check()?;
            let share = (room / left).max(size.min(400) as usize).min(room);
            (sections[at], room) = match read_one(call, path, share) {
                Ok(reply) => {
                    notes[at] = reply.notes.iter().map(|note| format!("{}: {note}", path.shown())).collect();
                    (
                        format!("{}:\n{}\n", path.shown(), reply.body),
                        room.saturating_sub(reply.body.len() + reply::bytes_of(&notes[at])),
                    )
                }
                Err(error) => {
                    let cause = clipped(&error.to_string().replace('\n', ". "), share.max(40)).into_owned();
                    (format!("{}: Error - {cause}", clipped(&path.shown(), 4096)), room.saturating_sub(cause.len() + 8))
                }
            };
        }
        let unread = self.paths.get(sections.len()).map(|first| {
            let (left, first) = (self.paths.len() - sections.len(), clipped(&first.shown(), 200).into_owned());
            format!("the last {} did not fit; ask again for them, from {first} on", shown::count(left, "path"))
        });
        Ok(Reply::from(sections.join(SEPARATOR)).noting(unread).noting(notes.concat()))
    }
}

fn read_one(call: &Call, path: &Path, share: usize) -> Result<Reply> {
    let text = Text::open(call.context, path, None)?;
    text.check_whole()?;
    text_page(&text, Span::default(), false, share, span_arguments)
}

/// View an image (scaled down if large), or get a sound or another binary file as base64.
#[derive(Deserialize, JsonSchema)]
pub struct ReadMediaFile {
    path: PathBuf,
}

/// Clients cut a whole result at 1 MiB, and base64 adds a third.
const MOST_MEDIA_BYTES: usize = 750_000;

impl Tool for ReadMediaFile {
    fn run(self, call: &Call) -> Result<Reply> {
        let media = media::read(call.context, &self.path)?;
        let data = || BASE64_STANDARD.encode(&media.bytes);
        let block = match media.medium {
            Medium::Svg => {
                return Ok(
                    read_one(call, &self.path, call.budget - 60)?.noting(["an SVG is given as its text".to_owned()])
                );
            }
            Medium::Image => ContentBlock::image(data(), media.mime),
            _ if media.bytes.len() > MOST_MEDIA_BYTES.max(call.budget) => {
                let (mime, size) = (media.mime, shown::size(media.bytes.len() as u64));
                return Err(Error::about(
                    Code::TooLarge,
                    &media.path,
                    format!("({mime}, {size}) is past the limit of 750 KB for bytes in a reply"),
                )
                .hint(
                    "Read a document or text with read_text_file. The user can lift the limit with --max-output 0.",
                ));
            }
            Medium::Audio => ContentBlock::audio(data(), media.mime),
            Medium::Other => {
                let uri = url::Url::from_file_path(&media.path).map(String::from).unwrap_or_default();
                ContentBlock::resource(ResourceContents::blob(data(), uri).with_mime_type(media.mime))
            }
        };
        Ok(Reply { media: Some(block), ..Reply::default() }.noting(media.note))
    }
}
