//! The one place where bytes become text, and text becomes a file's bytes again.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use super::has_only_stray_nuls;
use crate::advice::{Note, Term, advice};
use crate::display::{Shown, clipped};
use crate::error::{Code, Error, Result};

pub type Encoding = &'static encoding_rs::Encoding;

/// A NUL within this many bytes of the start makes a file binary, much as in git.
pub const SNIFFED: usize = 8192;
/// How much the detector reads, from the first byte that is not ASCII.
const DETECTOR_BYTES: usize = 16 << 10;
const MOST_WORDS_WEIGHED: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charset {
    pub encoding: Encoding,
    /// The length of the byte order mark.
    pub bom: usize,
    pub guessed: bool,
    /// Whether the caller named the encoding, and so vouches that the file is text.
    named: bool,
    /// Whether its lines end in CR alone, as on classic Mac OS. They are then decoded as ending in LF.
    pub lone_cr: bool,
}

/// A file's text, without its byte order mark, and how it was read. Binary content is an error.
pub fn decode(bytes: &[u8], named: Option<Encoding>) -> Result<(Cow<'_, str>, Charset)> {
    let declared = Charset::declared(bytes, named).with_line_ends_of(bytes);
    if declared.is_binary(bytes) {
        return Err(Error::new(Code::Binary, "it is binary"));
    }
    let body = &bytes[declared.bom..];
    if declared.encoding == UTF_8
        && let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(body)
    {
        return Ok((declared.with_line_feeds(text), declared));
    }
    let charset = declared.or_guess(bytes);
    Ok((charset.decode(body), charset))
}

/// How a text is read, if that is not as UTF-8, and any of its lines can be decoded without the others.
pub fn legacy_charset(bytes: &[u8], named: Option<Encoding>) -> Option<Charset> {
    let charset = Charset::declared(bytes, named).with_line_ends_of(bytes).or_guess(bytes);
    let has_plain_lines = charset.encoding.is_ascii_compatible() && !charset.lone_cr;
    (has_plain_lines && !charset.is_utf8() && !charset.is_binary(bytes)).then_some(charset)
}

/// The encoding for one file of a tree for which the caller has named one. The name replaces only a guess, and opens
/// a file with a NUL only if that is otherwise text, or every image in the tree would count.
pub fn encoding_in_tree(bytes: &[u8], named: Encoding) -> Option<Encoding> {
    let (detected, asked) = (Charset::declared(bytes, None), Charset::declared(bytes, Some(named)));
    let applies = if detected.bom > 0 {
        false
    } else if detected.is_binary(bytes) {
        let text = || named.decode_without_bom_handling_and_without_replacement(bytes);
        (asked.is_utf8() || asked.is_wide()) && text().is_some_and(|text| has_only_stray_nuls(&text))
    } else {
        !asked.is_wide() && detected.guess(bytes).guessed
    };
    applies.then_some(named)
}

/// The encoding that an XML declaration promises, if its own ASCII bytes can be in that.
pub fn xml_encoding(text: &[u8]) -> Option<Encoding> {
    use bstr::ByteSlice;
    let (declaration, _) = text[..text.len().min(200)].strip_prefix(b"<?xml ")?.split_once_str("?>")?;
    let label = declaration.split_once_str("encoding")?.1.split(|byte| b"\"'".contains(byte)).nth(1)?;
    encoding_rs::Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible())
}

/// An encoding as a caller names it for writing.
#[derive(Clone, Copy, Debug)]
pub struct NamedEncoding {
    pub encoding: Encoding,
    /// Whether the name implies a byte order mark, as `utf-8-sig` and plain `utf-16` do.
    pub has_bom: bool,
}

impl NamedEncoding {
    pub fn new(label: &str) -> Result<Self> {
        let bare = label.to_ascii_lowercase().replace(['-', '_'], "");
        Ok(Self { encoding: encoding_named(label)?, has_bom: matches!(bare.as_str(), "utf8sig" | "utf16") })
    }

    /// Exactly this text.
    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        let bom = if self.has_bom && !text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        Ok(Charset::declared(&[], Some(self.encoding)).encode(&[bom, text].concat())?.into_owned())
    }
}

pub fn encoding_named(label: &str) -> Result<Encoding> {
    let label = label.to_ascii_lowercase().replace("-sig", "");
    let bare = label.replace(['-', '_'], "");
    // Python's and Windows's spellings, beside the standard's own.
    const OTHER_NAMES: [(&str, &str); 6] = [
        ("cp932", "sjis"),
        ("shiftjis", "sjis"),
        ("cp936", "gbk"),
        ("cp949", "euc-kr"),
        ("cp950", "big5"),
        ("macroman", "macintosh"),
    ];
    let spellings = [
        label.clone(),
        label.replace('_', "-"),
        bare.replace("utf16", "utf-16"),
        OTHER_NAMES.iter().find(|(other, _)| *other == bare).map_or("", |(_, standard)| standard).to_owned(),
        bare,
    ];
    spellings.iter().find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())).ok_or_else(
        || {
            Error::argument(format!("There is no encoding named \"{}\"", clipped(&label.shown(), 60)))
                .hint("Use a name such as utf-8, utf-16le, windows-1252, gbk or shift_jis.")
                .hint(advice!["Without ", Term::Encoding, ", it is detected."])
        },
    )
}

impl Charset {
    /// What the byte order mark or the caller says, or else UTF-8.
    pub fn declared(head: &[u8], named: Option<Encoding>) -> Self {
        let (encoding, bom) = encoding_rs::Encoding::for_bom(head).unwrap_or((named.unwrap_or(UTF_8), 0));
        Self { encoding, bom, guessed: false, named: named.is_some(), lone_cr: false }
    }

    /// Notes whether lines end in CR alone. Beside any LF, a lone CR only redraws a line, and ends none.
    pub(super) fn with_line_ends_of(self, bytes: &[u8]) -> Self {
        let ends = |lone_cr| Self { lone_cr, ..self }.line_ends(bytes).next();
        Self { lone_cr: ends(false).is_none() && ends(true).is_some_and(|end| end < bytes.len()), ..self }
    }

    pub(super) fn with_line_feeds(self, text: Cow<'_, str>) -> Cow<'_, str> {
        if self.lone_cr { text.replace('\r', "\n").into() } else { text }
    }

    fn or_guess(self, bytes: &[u8]) -> Self {
        if self.bom > 0 || self.named { self } else { self.guess(bytes) }
    }

    /// Detects the encoding of bytes with no byte order mark and no named encoding.
    pub(super) fn guess(self, bytes: &[u8]) -> Self {
        // The detector rules UTF-8 out at one bad byte, which would garble a whole file for a slip in it.
        // Another encoding makes a valid character by chance now and then, but seldom a whole valid word.
        let weigh = |word: &[u8]| match str::from_utf8(word) {
            Ok(_) => 2 * word.len() as i64,
            Err(_) => word
                .utf8_chunks()
                .map(|chunk| chunk.valid().chars().count() as i64 - chunk.invalid().len() as i64)
                .sum(),
        };
        let words = bytes.split(u8::is_ascii).filter(|word| !word.is_empty());
        if words.take(MOST_WORDS_WEIGHED).map(weigh).sum::<i64>() >= 0 {
            return self;
        }
        let end = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + DETECTOR_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..end], bytes[end - 1].is_ascii());
        Self { encoding: detector.guess(None, Utf8Detection::Deny), guessed: true, ..self }
    }

    pub(super) fn is_binary(self, bytes: &[u8]) -> bool {
        let head = &bytes[..bytes.len().min(SNIFFED)];
        let has_nul =
            if self.is_wide() { head.chunks(2).any(|unit| unit == [0, 0]) } else { memchr::memchr(0, head).is_some() };
        let is_known_binary = || infer::get(head).is_some_and(|kind| kind.matcher_type() != infer::MatcherType::Text);
        has_nul && (!self.named || is_known_binary())
    }

    pub fn is_wide(self) -> bool {
        self.encoding == UTF_16LE || self.encoding == UTF_16BE
    }

    pub fn is_utf8(self) -> bool {
        self.encoding == UTF_8
    }

    /// Decodes part of a file, which must start on a character boundary.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.with_line_feeds(self.encoding.decode_without_bom_handling(bytes).0)
    }

    pub fn encode(self, text: &str) -> Result<Cow<'_, [u8]>> {
        if self.lone_cr {
            let text = text.replace("\r\n", "\r").replace('\n', "\r");
            return Ok(Self { lone_cr: false, ..self }.encode(&text)?.into_owned().into());
        }
        if self.is_wide() {
            let bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(bytes).collect());
        }
        // Check the round trip, since some encoders silently substitute a similar character.
        let faithful = |text| Some(self.encoding.encode(text).0).filter(|bytes| self.decode(bytes) == text);
        faithful(text).ok_or_else(|| {
            let mut characters = text.char_indices().map(|(at, character)| &text[at..at + character.len_utf8()]);
            let misfit = characters.find(|character| faithful(character).is_none()).unwrap_or_default();
            let guessed = if self.guessed { " at a guess" } else { "" };
            Error::new(
                Code::Encoding,
                format!("its encoding, {}{guessed}, cannot hold \"{misfit}\"", self.encoding.name()),
            )
            .hint(advice![
                "Set ",
                Term::Encoding,
                " to the right one if that is wrong; most Western files are windows-1252. On a whole write, utf-8 converts the file."
            ])
            .hint("Or leave that character out.")
        })
    }

    /// Where each line ends, just past its line feed, in bytes that begin at a character.
    pub(super) fn line_ends(self, bytes: &[u8]) -> impl DoubleEndedIterator<Item = usize> + use<'_> {
        memchr::memchr_iter(self.line_end_byte(), bytes).filter_map(move |at| match self.encoding {
            wide if wide == UTF_16LE => (at % 2 == 0 && bytes.get(at + 1) == Some(&0)).then_some(at + 2),
            wide if wide == UTF_16BE => (at % 2 == 1 && bytes[at - 1] == 0).then_some(at + 1),
            _ => Some(at + 1),
        })
    }

    pub fn first_line_end(self, bytes: &[u8]) -> Option<usize> {
        self.line_ends(bytes).next()
    }

    pub(super) fn count_lines(self, bytes: &[u8]) -> u64 {
        (if self.is_wide() {
            self.line_ends(bytes).count()
        } else {
            memchr::memchr_iter(self.line_end_byte(), bytes).count()
        }) as u64
    }

    fn line_end_byte(self) -> u8 {
        if self.lone_cr { b'\r' } else { b'\n' }
    }

    /// How many of `bytes` decode to `text`, which must be a prefix of their decoding.
    pub(super) fn length_of(self, text: &str, bytes: &[u8]) -> usize {
        if self.is_wide() {
            return bytes.len().min(2 * text.encode_utf16().count());
        }
        // A line feed is one byte in every encoding but UTF-16, so only the last line needs decoding.
        let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let mut used = lines.checked_sub(1).and_then(|last| self.line_ends(bytes).nth(last)).unwrap_or(0);
        let mut wanted = text.len() - text.rfind('\n').map_or(0, |at| at + 1);
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        while wanted > 0 && used < bytes.len() {
            let (outcome, read, written) =
                decoder.decode_to_utf8_without_replacement(&bytes[used..=used], &mut [0; 16], used + 1 == bytes.len());
            used += read;
            wanted = wanted.saturating_sub(written);
            if let DecoderResult::Malformed(_, read_beyond) = outcome {
                used -= usize::from(read_beyond);
                wanted = wanted.saturating_sub(char::REPLACEMENT_CHARACTER.len_utf8());
                decoder = self.encoding.new_decoder_without_bom_handling();
            }
        }
        used
    }

    pub fn note(self) -> Option<Note> {
        let fact = || format!("the file's encoding is {}", self.encoding.name());
        match (self.is_utf8(), self.guessed) {
            (true, _) => None,
            (false, false) => Some(Note::new(fact())),
            (false, true) => Some(Note::new(fact() + ", at a guess").advise(advice![Term::Encoding, " overrides it"])),
        }
    }
}
