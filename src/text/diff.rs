//! The hunks of a unified diff, in the bytes that were compared.

use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use memchr::memmem;
use similar::{Algorithm, DiffOp, DiffTag};

/// The deadline for Myers diff. Past it the hunks are still correct, but not minimal.
const DIFF_TIMEOUT: Duration = Duration::from_millis(500);
/// Lines of context, as the reference server gives.
const CONTEXT: usize = 4;

/// Where a diff does not fit a page, a longer line is shown as a window around its change.
pub const LONG_LINE: usize = 400;

/// A run of whole lines that differ, as bytes of the old text and of the new.
pub type Change = (Range<usize>, Range<usize>);

/// Limits how many bytes of diff are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiffBudget {
    skipped_lines: usize,
    bytes: usize,
    longest_counted: usize,
}

impl DiffBudget {
    pub const UNLIMITED: Self = Self::bytes(usize::MAX);

    pub const fn bytes(bytes: usize) -> Self {
        Self { skipped_lines: 0, bytes, longest_counted: usize::MAX }
    }

    /// Enough to fill a page of `bytes` that starts after `skipped_lines`, however its long lines are shown.
    pub fn page(skipped_lines: usize, bytes: usize) -> Self {
        Self { skipped_lines, bytes, longest_counted: LONG_LINE }
    }

    pub fn is_spent(&self) -> bool {
        self.bytes == 0
    }

    pub fn spend(&mut self, hunks: &str) {
        for line in hunks.split_inclusive('\n') {
            match self.skipped_lines.checked_sub(1) {
                Some(left) => self.skipped_lines = left,
                None => self.bytes = self.bytes.saturating_sub(line.len().min(self.longest_counted)),
            }
        }
    }
}

pub fn compare<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DIFF_TIMEOUT))
}

/// The length of the common prefix or, with `rchunks`, of the common suffix.
fn shared<'a, Chunks: Iterator<Item = &'a [u8]>>(
    old: &'a [u8],
    new: &'a [u8],
    chunks: impl Fn(&'a [u8], usize) -> Chunks,
) -> usize {
    const BLOCK: usize = 256;
    let blocks =
        chunks(old, BLOCK).zip(chunks(new, BLOCK)).take_while(|(a, b)| a == b && a.len() == BLOCK).count() * BLOCK;
    blocks + chunks(old, 1).skip(blocks).zip(chunks(new, 1).skip(blocks)).take_while(|(a, b)| a == b).count()
}

/// The length of the first so many lines, or of all if there are fewer.
fn first_lines(text: &[u8], lines: usize) -> usize {
    memchr::memchr_iter(b'\n', text).nth(lines - 1).map_or(text.len(), |feed| feed + 1)
}

/// Where two texts that have just diverged match again, if that is near and unambiguous. Diffing only up to there keeps
/// a few edits in a large file as cheap as in a small one.
fn resync_point(old: &[u8], new: &[u8]) -> Option<(usize, usize)> {
    [32, 256].into_iter().find_map(|distance| {
        let start = first_lines(old, distance);
        // From the line feed before it, so that it is found only at the start of a line.
        let anchor = old
            .get(start.checked_sub(1)?..start + first_lines(&old[start..], 16))
            .filter(|anchor| anchor.len() > 200)?;
        let finder = memmem::Finder::new(anchor);
        let near = |text: &'_ [u8]| finder.find(&text[..text.len().min(2 * start + anchor.len())]);
        let found = near(new).filter(|found| near(&new[found + 1..]).is_none() && near(old) == Some(start - 1))?;
        Some((start, found + 1))
    })
}

/// Counts line feeds.
pub fn feeds(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Compares very many lines pair by pair, if none seems to have moved, as after a replacement within lines.
fn rewritten_in_place(old: &[u8], new: &[u8]) -> Option<Vec<Change>> {
    const LEAST_LINES: usize = 20_000;
    let lines = feeds(old);
    if lines < LEAST_LINES || lines != feeds(new) || old.last() != new.last() {
        return None;
    }
    let mut changes: Vec<Change> = Vec::new();
    let (mut from, mut to) = (0, 0);
    let mut next_sample = 0;
    for (number, (before, after)) in old.lines_with_terminator().zip(new.lines_with_terminator()).enumerate() {
        let (old_end, new_end) = (from + before.len(), to + after.len());
        if before != after {
            if number >= next_sample {
                next_sample = number + lines / 256;
                let near = &old[from.saturating_sub(1 << 16)..old.len().min(from + (1 << 16))];
                if near.lines_with_terminator().any(|line| line == after) {
                    return None;
                }
            }
            match changes.last_mut().filter(|(last, _)| last.end == from) {
                Some((removed, added)) => (removed.end, added.end) = (old_end, new_end),
                None => changes.push((from..old_end, to..new_end)),
            }
        }
        (from, to) = (old_end, new_end);
    }
    Some(changes)
}

/// None past the limit on lines.
pub fn changes(old: &[u8], new: &[u8]) -> Option<Vec<Change>> {
    let same_lines = |old: &[u8], new: &[u8]| {
        memchr::memrchr(b'\n', &old[..shared(old, new, <[u8]>::chunks)]).map_or(0, |feed| feed + 1)
    };
    let start = same_lines(old, new);
    let same_end = &old[old.len() - shared(&old[start..], &new[start..], <[u8]>::rchunks)..];
    let dropped = same_end.len() - first_lines(same_end, 1);
    let (old, new) = (&old[..old.len() - dropped], &new[..new.len() - dropped]);
    let deadline = Instant::now() + DIFF_TIMEOUT;
    let (mut from, mut to) = (start, start);
    let mut changes = Vec::new();
    let mut lines_left = crate::limits::DIFF_LINES;
    while from < old.len() || to < new.len() {
        let (old_part, new_part) = resync_point(&old[from..], &new[to..]).unwrap_or((old.len() - from, new.len() - to));
        lines_left = lines_left.checked_sub(feeds(&old[from..from + old_part]) + feeds(&new[to..to + new_part]))?;
        if let Some(rewritten) = rewritten_in_place(&old[from..from + old_part], &new[to..to + new_part]) {
            changes.extend(
                rewritten
                    .into_iter()
                    .map(|(old, new)| (from + old.start..from + old.end, to + new.start..to + new.end)),
            );
            (from, to) = (from + old_part, to + new_part);
            continue;
        }

        let before: Vec<&[u8]> = old[from..from + old_part].lines_with_terminator().collect();
        let after: Vec<&[u8]> = new[to..to + new_part].lines_with_terminator().collect();
        for change in similar::capture_diff_slices_deadline(Algorithm::Myers, &before, &after, Some(deadline)) {
            let length = |lines: &[&[u8]]| lines.iter().map(|line| line.len()).sum::<usize>();
            let (old_end, new_end) =
                (from + length(&before[change.old_range()]), to + length(&after[change.new_range()]));
            if change.tag() != DiffTag::Equal {
                changes.push((from..old_end, to..new_end));
            }
            (from, to) = (old_end, new_end);
        }
        let same = same_lines(&old[from..], &new[to..]);
        (from, to) = (from + same, to + same);
    }
    Some(changes)
}

/// The first line of `old`, from 1, whose number means another line in `new`.
pub fn first_renumbered(old: &[u8], new: &[u8]) -> Option<usize> {
    let Some(changes) = changes(old, new) else { return Some(1) };
    let (moved, _) =
        changes.into_iter().find(|(before, after)| feeds(&old[before.clone()]) != feeds(&new[after.clone()]))?;
    Some(1 + feeds(&old[..moved.start]))
}

/// None past the limit on lines.
pub fn text_hunks(old: &str, new: &str) -> Option<String> {
    String::from_utf8(hunks(old.as_bytes(), new.as_bytes())?).ok()
}

pub fn hunks(old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let mut out = Vec::new();
    // How many lines of each side come before byte `counted` of the old one.
    let (mut old_line, mut new_line) = (0, 0);
    let mut counted = 0;
    let share_context = |one: &Range<usize>, next: &Range<usize>| {
        first_lines(&old[one.end..next.start], 2 * CONTEXT) == next.start - one.end
    };
    for group in changes(old, new)?.chunk_by(|(one, _), (next, _)| share_context(one, next)) {
        let (first, last) = (group[0].0.start, group[group.len() - 1].0.end);
        let start = memchr::memrchr_iter(b'\n', &old[..first]).nth(CONTEXT).map_or(0, |feed| feed + 1);
        let end = last + first_lines(&old[last..], CONTEXT);
        let mut at = start;
        let hunk_start = out.len();
        let (mut old_length, mut new_length) = (0, 0);
        let mut write = |sign: u8, text: &[u8]| {
            for line in text.lines_with_terminator() {
                let ending: &[u8] = if line.ends_with(b"\n") { b"" } else { b"\n\\ No newline at end of file\n" };
                out.push(sign);
                out.extend_from_slice(line);
                out.extend_from_slice(ending);
                old_length += usize::from(sign != b'+');
                new_length += usize::from(sign != b'-');
            }
        };
        for (before, after) in group {
            write(b' ', &old[at..before.start]);
            write(b'-', &old[before.clone()]);
            write(b'+', &new[after.clone()]);
            at = before.end;
        }
        write(b' ', &old[at..end]);
        let passed = feeds(&old[counted..start]);
        let extent = |line: usize, length: usize| format!("{},{length}", line + passed + usize::from(length > 0));
        let header = format!("@@ -{} +{} @@\n", extent(old_line, old_length), extent(new_line, new_length));
        out.splice(hunk_start..hunk_start, header.into_bytes());
        counted = end;
        old_line += passed + old_length;
        new_line += passed + new_length;
    }
    Some(out)
}

/// Each line of some hunks, with the line that it replaces or is replaced by, where there is one.
pub fn paired_lines(hunks: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut lines = hunks.split_terminator('\n');
    // The counterparts still to come for the run of removed or added lines that is being read.
    let (mut added, mut removed, mut previous) = (None, None, ' ');
    std::iter::from_fn(move || {
        let from_here = lines.clone();
        let line = lines.next()?;
        let sign = line.chars().next().unwrap_or(' ');
        if sign == '-' && previous != '-' {
            let changed = from_here.filter(|line| !line.starts_with('\\'));
            let is_removed = |line: &&str| line.starts_with('-');
            added = Some(changed.clone().skip_while(is_removed).take_while(|line| line.starts_with('+')).fuse());
            removed = Some(changed.take_while(is_removed).fuse());
        }
        let counterpart = match sign {
            '\\' => return Some((line, None)),
            '-' => added.as_mut().and_then(Iterator::next),
            '+' => removed.as_mut().and_then(Iterator::next),
            _ => {
                removed = None;
                None
            }
        };
        previous = sign;
        Some((line, counterpart))
    })
}
