//! Lets LF and CRLF count as equal, and gives new lines the endings around them.

use std::borrow::Cow;
use std::ops::Range;

/// Text with CRLF normalised to LF, and a map back to offsets in the original.
pub(super) struct Unified<'a> {
    pub text: Cow<'a, str>,
    /// The offset in `text` of each LF that was a CRLF.
    shortened: Vec<usize>,
}

impl<'a> Unified<'a> {
    pub fn new(original: &'a str) -> Self {
        let (mut text, mut shortened, mut copied) = (String::new(), Vec::new(), 0);
        let bytes = original.as_bytes();
        for at in memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) == Some(&b'\n')) {
            text.push_str(&original[copied..at]);
            shortened.push(text.len());
            copied = at + 1;
        }
        Self { text: if copied == 0 { original.into() } else { (text + &original[copied..]).into() }, shortened }
    }

    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let back = |at: usize| at + self.shortened.partition_point(|&feed| feed < at);
        back(range.start)..back(range.end)
    }
}

/// The ending that all of a text's lines have, if it has any and they agree.
pub fn uniform_ending(text: &str) -> Option<&'static str> {
    let mut is_crlf = memchr::memchr_iter(b'\n', text.as_bytes()).map(|feed| text[..feed].ends_with('\r'));
    let first = is_crlf.next()?;
    is_crlf.all(|each| each == first).then_some(if first { "\r\n" } else { "\n" })
}

/// `text` with `ending` in place of each LF and CRLF.
pub fn with_ending<'a>(text: &'a str, ending: &str) -> Cow<'a, str> {
    let unified = Unified::new(text).text;
    if ending == "\n" { unified } else { unified.replace('\n', ending).into() }
}

/// Finds the line ending in use at increasing offsets, in one pass over the text.
pub(super) struct Endings<'a> {
    text: &'a str,
    /// The ending last found, and the position up to which it holds.
    known: Option<(Option<&'static str>, usize)>,
}

impl<'a> Endings<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, known: None }
    }

    /// `new` with the ending of the line at `position`, or as it is if the text has no ending at all.
    pub fn adapt<'n>(&mut self, new: &'n str, position: usize) -> Cow<'n, str> {
        if !new.contains('\n') {
            return new.into();
        }
        if self.known.is_none_or(|(_, until)| position > until) {
            let next = self.text[position..].find('\n').map(|at| at + position);
            let feed = next.or_else(|| self.text.rfind('\n'));
            let ending = feed.map(|feed| if self.text[..feed].ends_with('\r') { "\r\n" } else { "\n" });

            self.known = Some((ending, next.unwrap_or(usize::MAX)));
        }
        self.known.and_then(|(ending, _)| ending).map_or(new.into(), |ending| with_ending(new, ending))
    }
}

/// What remains of `old` and `new` without their common prefix and suffix.
pub(super) fn differing<'a>(old: &str, new: &'a str) -> (Range<usize>, &'a str) {
    fn first(text: &str) -> Option<(char, usize)> {
        if text.starts_with("\r\n") { Some(('\n', 2)) } else { text.chars().next().map(|c| (c, c.len_utf8())) }
    }

    fn last(text: &str) -> Option<(char, usize)> {
        if text.ends_with("\r\n") { Some(('\n', 2)) } else { text.chars().next_back().map(|c| (c, c.len_utf8())) }
    }
    let (mut range, mut new) = (0..old.len(), new);
    while let Some((left, right)) = first(&old[range.clone()]).zip(first(new)).filter(|(left, right)| left.0 == right.0)
    {
        range.start += left.1;
        new = &new[right.1..];
    }
    while let Some((left, right)) = last(&old[range.clone()]).zip(last(new)).filter(|(left, right)| left.0 == right.0) {
        range.end -= left.1;
        new = &new[..new.len() - right.1];
    }
    (range, new)
}

pub fn without_ending(line: &str) -> &str {
    line.strip_suffix('\n').map_or(line, |line| line.strip_suffix('\r').unwrap_or(line))
}
