//! The kinds of edit, and how each finds its place.

use std::ops::Range;

use memchr::memmem;

use super::endings::{Unified, without_ending};
use super::{Buffer, Pattern, closest, tolerant};
use crate::error::{Code, Error, Result};
use crate::shown::{count, some_of};

#[derive(Clone, Debug)]
pub enum Edit {
    /// The one place that `old` matches, exactly or else but for whitespace; or with `all`, every place.
    Swap { old: String, new: String, all: bool },
    /// The exact match numbered `occurrence` from 0, or every one.
    Replace { find: String, new: String, occurrence: Option<usize>, case_sensitive: bool },
    /// Characters counted from 0, with the end left out.
    Characters { range: Range<usize>, new: String },
    /// Lines counted from 0, with the last included and its ending kept.
    Lines { first: usize, last: usize, new: String },
}

impl Edit {
    pub fn new_text(&self) -> &str {
        let (Self::Swap { new, .. }
        | Self::Replace { new, .. }
        | Self::Characters { new, .. }
        | Self::Lines { new, .. }) = self;
        new
    }

    /// Makes the edit, and gives a note if its match was not exact. The text may not grow past `most` bytes.
    pub fn apply(&self, buffer: &mut Buffer, most: u64) -> Result<Option<String>> {
        let (text, new) = (buffer.text(), self.new_text());
        let ranges = match self {
            Self::Swap { old, all, .. } => {
                let old = nonempty(old.strip_prefix('\u{feff}').unwrap_or(old))?;
                let ranges = exact_matches(text, old, !all);
                if ranges.is_empty() {
                    return swap_tolerantly(buffer, old, new, *all, most).map(Some);
                }
                check_unique(text, &ranges, *all)?;
                ranges
            }
            Self::Replace { find, occurrence, case_sensitive, .. } => {
                let find = nonempty(find)?;
                let ranges =
                    if *case_sensitive { exact_matches(text, find, false) } else { caseless_matches(text, find)? };
                match occurrence {
                    _ if ranges.is_empty() => return Err(closest::miss(text, find)),
                    None => ranges,
                    Some(wanted) => {
                        let out_of_range = || beyond("Occurrence", *wanted, count(ranges.len(), "match"));
                        vec![ranges.get(*wanted).ok_or_else(out_of_range)?.clone()]
                    }
                }
            }
            Self::Characters { range, .. } => {
                let at = |position: usize| {
                    let found = text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(position);
                    found.ok_or_else(|| beyond("Position", position, count(text.chars().count(), "character")))
                };
                check_order(range.start, range.end)?;
                std::iter::once(at(range.start)?..at(range.end)?).collect()
            }
            Self::Lines { first, last, .. } => {
                check_order(*first, *last)?;
                let lines = || text.split_inclusive('\n').chain(text.is_empty().then_some(""));
                let line = lines().nth(*last).ok_or_else(|| beyond("Line", *last, count(lines().count(), "line")))?;
                let start_of = |number: usize| lines().take(number).map(str::len).sum::<usize>();
                let range = start_of(*first)..start_of(*last) + without_ending(line).len();
                let new = if line.ends_with('\n') { without_ending(new) } else { new };
                return buffer.splice([(range, new)], most).map(|()| None);
            }
        };
        buffer.splice(ranges.into_iter().map(|range| (range, new)), most).map(|()| None)
    }
}

fn nonempty(old: &str) -> Result<&str> {
    let empty = || {
        Error::argument("The text to find is empty").hint("Give text that the file holds, or write or append instead.")
    };
    Some(old).filter(|old| !old.is_empty()).ok_or_else(empty)
}

fn check_order(start: usize, end: usize) -> Result<()> {
    if start <= end {
        return Ok(());
    }
    Err(Error::argument(format!("The range ends at {end}, before its start at {start}")).hint("Swap the two."))
}

fn beyond(what: &str, number: usize, extent: String) -> Error {
    Error::argument(format!("{what} {number} is out of range: the file has {extent}")).hint("Counting starts at 0.")
}

/// Matches that do not overlap. With `sole`, a single match is followed by any second one that overlaps it.
pub(super) fn find_all(text: &str, needle: &str, sole: bool) -> Vec<Range<usize>> {
    let mut starts: Vec<usize> = memmem::find_iter(text.as_bytes(), needle).collect();
    if let (true, &[only]) = (sole, &starts[..]) {
        let around = &text.as_bytes()[only + 1..text.len().min(only + 2 * needle.len())];
        starts.extend(memmem::find(around, needle.as_bytes()).map(|at| only + 1 + at));
    }
    starts.into_iter().map(|start| start..start + needle.len()).collect()
}

fn exact_matches(text: &str, old: &str, sole: bool) -> Vec<Range<usize>> {
    if !old.contains('\n') {
        return find_all(text, old, sole);
    }
    // A match holds the longest line, so only the stretch around that line's finds needs its endings unified.
    let old = Unified::new(old).text;
    let longest = old.split('\n').max_by_key(|line| line.len()).unwrap_or_default().as_bytes();
    let mut finds = memmem::find_iter(text.as_bytes(), longest);
    let Some(first) = finds.next() else { return Vec::new() };
    let (last, reach) = (finds.last().unwrap_or(first), 2 * old.len() + longest.len() + 2);
    let start = text.floor_char_boundary(first.saturating_sub(reach));
    let unified = Unified::new(&text[start..text.ceil_char_boundary(last + reach)]);
    let ranges = find_all(&unified.text, &old, sole).into_iter().map(|range| unified.original(range));
    ranges.map(|range| start + range.start..start + range.end).collect()
}

fn caseless_matches(text: &str, find: &str) -> Result<Vec<Range<usize>>> {
    let regex = Pattern { text: find.to_owned(), regex: false, case_sensitive: false, word: false }.across_lines()?;
    let unified = Unified::new(text);
    Ok(regex.find_iter(&unified.text).map(|found| unified.original(found.range())).collect())
}

/// The line, from 1, on which each range starts.
fn lines_of<'a>(text: &'a str, ranges: impl Iterator<Item = &'a Range<usize>>) -> impl Iterator<Item = usize> {
    ranges.scan((0, 1), |(counted, line), range| {
        *line += memchr::memchr_iter(b'\n', &text.as_bytes()[*counted..range.start]).count();
        *counted = range.start;
        Some(*line)
    })
}

fn check_unique(text: &str, ranges: &[Range<usize>], all: bool) -> Result<()> {
    if all || ranges.len() == 1 {
        return Ok(());
    }
    let lines = some_of(lines_of(text, ranges.iter()), 20);
    Err(Error::new(Code::Ambiguous, format!("The text to replace has {} matches, at lines {lines}", ranges.len()))
        .hint("Add a neighbouring line to single one out, or set `replaceAll` to change them all."))
}

fn swap_tolerantly(buffer: &mut Buffer, old: &str, new: &str, all: bool, most: u64) -> Result<String> {
    let text = buffer.text();
    let ranges = tolerant::matches(text, old, !all);
    if ranges.is_empty() {
        return Err(closest::miss(text, old));
    }
    check_unique(text, &ranges, all)?;
    let lines = some_of(lines_of(text, ranges.iter()), 20);
    let fitter = tolerant::Fitter::new(text, old, new);
    let changes: Vec<_> = ranges.into_iter().map(|range| fitter.fit(text, range)).collect();
    buffer.splice(changes, most)?;
    Ok(format!(
        "matched at line {lines} only with whitespace ignored, so the new text was re-indented to suit the file"
    ))
}
