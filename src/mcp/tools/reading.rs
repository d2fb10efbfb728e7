//! The reference's tools that read files.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{ContentBlock, ResourceContents};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{encoding, nonzero, present};
use crate::advice::{Note, Term, USER_CAN, advice};
use crate::error::{Code, Error, Result};
use crate::mcp::call::Call;
use crate::mcp::pages::text_page;
use crate::mcp::reply::{self, Reply};
use crate::mcp::row::{Offers, Tool};
use crate::mcp::schema::PathArg;
use crate::ops::media::{self, Medium};
use crate::ops::read::Text;
use crate::sandbox::Place;
use crate::settings::Settings;
use crate::shown;
use crate::text::{Span, without_ending};

/// Read a text file in any encoding, or the text of a PDF, DOCX, XLSX or PPTX. A long file comes in pages, each
/// ending with the arguments for the next.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadTextFile {
    path: PathArg,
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
    #[schemars(extend("term" = Term::Encoding))]
    encoding: Option<String>,
}

pub(super) const RANGE_PARAMETERS: &str = "`head`, `tail`, or `offset` and `limit`";

fn span_arguments(span: Span) -> Map<String, Value> {
    present([
        ("offset", span.first_line.into()),
        ("byteOffset", nonzero(Some(span.skip_bytes)).into()),
        ("limit", span.lines.into()),
    ])
}

impl Tool for ReadTextFile {
    fn spell(term: Term, _: Offers, _: &Settings) -> Option<String> {
        (term == Term::ReadPart).then(|| RANGE_PARAMETERS.to_owned())
    }

    fn run(self, call: &Call) -> Result<Reply> {
        let (head, tail, limit) = (nonzero(self.head), nonzero(self.tail), nonzero(self.limit));
        let (first_line, skip_bytes) = (nonzero(self.offset), self.byte_offset.unwrap_or(0));
        if tail.is_some() && (head.is_some() || first_line.is_some_and(|line| line > 1)) {
            return Err(Error::argument("Cannot specify both tail and head or offset").hint("Leave one of them out."));
        }
        // A next page's arguments may be laid over the call that asked for the tail or the head.
        let tail = tail.filter(|_| skip_bytes == 0).map(|tail| tail.min(limit.unwrap_or(u64::MAX)));
        let first_line = first_line.filter(|_| nonzero(self.tail).is_none());
        let span = Span { first_line, skip_bytes, lines: head.into_iter().chain(limit).min(), tail };
        let text = Text::open(call.context, &self.path, encoding(self.encoding.as_deref())?)?;
        if span == Span::default() {
            text.check_whole()?;
        }
        let numbered = self.line_numbers == Some(true);
        let kept = present([("lineNumbers", numbered.then_some(true).into()), ("encoding", self.encoding.into())]);
        let next = |span: Span| {
            // Laid over this call, the next page's arguments must replace its `byteOffset` too.
            let reset = self.byte_offset.filter(|_| span.skip_bytes == 0).map(|_| ("byteOffset".to_owned(), 0.into()));
            span_arguments(span).into_iter().chain(reset).chain(kept.clone()).collect()
        };
        let mut reply = text_page(&text, span, numbered, call.render.budget, |note| call.render.word(&note), next)?;
        // The reference gives the head without its last line's ending.
        if head.is_some() {
            reply.body.truncate(without_ending(&reply.body).len());
        }
        Ok(reply.noting((text.length() == 0).then(|| "the file is empty".to_owned())))
    }
}

/// As much of the start of a file as fits in `share`.
pub(super) fn first_page(call: &Call, file: Place, share: usize, word: impl Fn(Note) -> String) -> Result<Reply> {
    let text = Text::at(call.context, file, None)?;
    text.check_whole()?;
    text_page(&text, Span::default(), false, share, word, span_arguments)
}

/// View an image (scaled down if large), or get a sound or another binary file as base64.
#[derive(Deserialize, JsonSchema)]
pub struct ReadMediaFile {
    path: PathArg,
}

/// Clients cut a whole result at 1 MiB, and base64 adds a third.
const MOST_MEDIA_BYTES: usize = 750_000;

impl Tool for ReadMediaFile {
    fn run(self, call: &Call) -> Result<Reply> {
        let media = media::read(call.context, &self.path)?;
        let data = || BASE64_STANDARD.encode(&media.bytes);
        let block = match media.medium {
            Medium::Svg => {
                let notes = ["an SVG is given as by read_text_file".to_owned()];
                let (file, room) =
                    (call.context.resolver().readable(&self.path)?, call.render.budget - reply::bytes_of(&notes));
                return Ok(first_page(call, file, room, |note| call.render.word(&note))?.noting(notes));
            }
            Medium::Image => ContentBlock::image(data(), media.mime),
            Medium::Audio | Medium::Other if media.bytes.len() > MOST_MEDIA_BYTES.max(call.render.budget) => {
                let (mime, size) = (media.mime, shown::size(media.bytes.len() as u64));
                return Err(Error::about(
                    Code::TooLarge,
                    &media.path,
                    format!("({mime}, {size}) is past the limit of 750 KB for bytes in a reply"),
                )
                .hint(advice!["Read a document or text with ", Term::ReadText, "."])
                .hint(advice![USER_CAN, "lift the limit with --max-output 0."]));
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
