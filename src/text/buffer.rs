//! A file being edited. Changes are made to its text and to its bytes alike, so all other bytes stay as they were.

use std::borrow::Cow;
use std::ops::Range;

use super::endings::{Endings, differing};
use super::{Charset, Encoding, decode, describe_binary};
use crate::error::{Code, Error, Result};

pub struct Buffer {
    text: String,
    pub charset: Charset,
    bom: Vec<u8>,
    /// The bytes after the byte order mark. None if they are valid UTF-8, and so equal `text`.
    raw: Option<Vec<u8>>,
}

pub(super) fn too_long(most: u64) -> Error {
    Error::new(Code::TooLarge, format!("it would grow past the limit of {most} bytes"))
        .hint("Change less at once, or raise --max-file-size.")
}

impl Buffer {
    pub fn new(bytes: &[u8], named: Option<Encoding>) -> Result<Self> {
        let (text, charset) = decode(bytes, named).map_err(|_| describe_binary(bytes, bytes.len() as u64))?;
        let (bom, body) = bytes.split_at(charset.bom);
        let raw = (!charset.is_utf8() || matches!(text, Cow::Owned(_))).then(|| body.to_vec());
        Ok(Self { text: text.into_owned(), charset, bom: bom.to_vec(), raw })
    }

    /// A caller's text in the form of `text`, where lone CRs that end lines are LFs.
    pub(super) fn normalized<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.charset.lone_cr { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces ranges of the text, which must be sorted and not overlap. The text may not grow past `most` bytes.
    pub(super) fn splice<S: AsRef<str>>(
        &mut self,
        changes: impl IntoIterator<Item = (Range<usize>, S)>,
        most: u64,
    ) -> Result<()> {
        // Only the stretch from the first change to the last is built anew, so a small edit copies little.
        let (mut text, mut raw, mut first) = (String::new(), Vec::new(), None);
        let (mut copied, mut raw_copied) = (0, 0);
        let mut endings = Endings::new(&self.text);
        for (range, new) in changes {
            let new = self.normalized(new.as_ref());
            let new = &*new;
            let new = if range.start == 0 && !self.bom.is_empty() { new.trim_start_matches('\u{feff}') } else { new };
            // Context that the caller repeated keeps its own bytes and endings.
            let (changed, new) = differing(&self.text[range.clone()], new);
            let (start, end) = (range.start + changed.start, range.start + changed.end);
            let new = endings.adapt(new, start);
            let (untouched, _) = *first.get_or_insert_with(|| {
                raw_copied = self.raw.as_ref().map_or(0, |old| self.charset.length_of(&self.text[..start], old));
                copied = start;
                (copied, raw_copied)
            });
            if let Some(old) = &self.raw {
                let kept = self.charset.length_of(&self.text[copied..start], &old[raw_copied..]);
                raw.extend_from_slice(&old[raw_copied..raw_copied + kept]);
                raw.extend_from_slice(&self.charset.encode(&new)?);
                raw_copied += kept + self.charset.length_of(&self.text[start..end], &old[raw_copied + kept..]);
            }
            text.push_str(&self.text[copied..start]);
            text.push_str(&new);
            copied = end;
            if (untouched + text.len()) as u64 > most.max(self.text.len() as u64) {
                return Err(too_long(most));
            }
        }
        let Some((start, raw_start)) = first else { return Ok(()) };
        if (self.text.len() - (copied - start) + text.len()) as u64 > most.max(self.text.len() as u64) {
            return Err(too_long(most));
        }
        if text.len() < 1024 {
            self.text.replace_range(start..copied, &text);
        } else {
            // `replace_range` copies one byte at a time.
            self.text.drain(start..copied);
            self.text.insert_str(start, &text);
        }
        if let Some(old) = &mut self.raw {
            old.splice(raw_start..raw_copied, raw);
        }
        Ok(())
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let body = match self.raw {
            None => self.text.into_bytes(),
            // New bytes can combine with an invalid sequence beside them, and decode as something else.
            Some(raw) if !self.charset.encoding.is_single_byte() && self.charset.decode(&raw) != self.text => {
                return Err(Error::new(Code::Encoding, "the new text would merge with invalid bytes beside it")
                    .hint("Include the neighbouring \u{fffd} in the text to replace."));
            }
            Some(raw) => raw,
        };
        Ok(if self.bom.is_empty() { body } else { [self.bom, body].concat() })
    }
}
