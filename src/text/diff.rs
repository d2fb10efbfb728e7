//! The hunks of a unified diff, in the bytes that were compared.

use std::hash::Hash;
use std::io::Write;
use std::ops::Range;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use similar::{Algorithm, DiffOp, DiffTag};

/// After this long the diff settles for larger hunks, which are still right.
const PATIENCE: Duration = Duration::from_millis(500);
/// Lines of context, as the reference server gives.
const CONTEXT: usize = 4;

pub(super) fn compare<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + PATIENCE))
}

/// The lines that differ with their context, and how many lines come before them.
fn differing_part<'a>(old: &'a [u8], new: &'a [u8]) -> (&'a [u8], &'a [u8], usize) {
    const BLOCK: usize = 256;
    let same_start = old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    let start = memchr::memrchr_iter(b'\n', &old[..same_start]).nth(CONTEXT).map_or(0, |feed| feed + 1);
    let blocks = old[same_start..].rchunks_exact(BLOCK).zip(new[same_start..].rchunks_exact(BLOCK));
    let same_end = blocks.take_while(|(a, b)| a == b).count() * BLOCK;
    let dropped =
        memchr::memchr_iter(b'\n', &old[old.len() - same_end..]).nth(CONTEXT).map_or(0, |feed| same_end - feed - 1);
    (
        &old[start..old.len() - dropped],
        &new[start..new.len() - dropped],
        memchr::memchr_iter(b'\n', &old[..start]).count(),
    )
}

pub fn hunks(old: &[u8], new: &[u8]) -> Vec<u8> {
    let (old, new, skipped) = differing_part(old, new);
    let (old, new): (Vec<&[u8]>, Vec<&[u8]>) =
        (old.lines_with_terminator().collect(), new.lines_with_terminator().collect());
    let mut out = Vec::new();
    for group in similar::group_diff_ops(positioned(compare(&old, &new)), CONTEXT) {
        let Some((first, last)) = group.first().zip(group.last()) else { continue };
        let extent =
            |lines: Range<usize>| format!("{},{}", skipped + lines.start + usize::from(!lines.is_empty()), lines.len());
        let (before, after) =
            (first.old_range().start..last.old_range().end, first.new_range().start..last.new_range().end);
        _ = writeln!(out, "@@ -{} +{} @@", extent(before), extent(after));
        for (tag, before, after) in group.iter().map(DiffOp::as_tag_tuple) {
            let sides: &[(u8, &[&[u8]])] = if tag == DiffTag::Equal {
                &[(b' ', &old[before])]
            } else {
                &[(b'-', &old[before]), (b'+', &new[after])]
            };
            for (sign, line) in sides.iter().flat_map(|(sign, lines)| lines.iter().map(move |line| (*sign, *line))) {
                out.push(sign);
                out.extend_from_slice(line);
                if !line.ends_with(b"\n") {
                    out.extend_from_slice(b"\n\\ No newline at end of file\n");
                }
            }
        }
    }
    out
}

/// Gives each change its true position on both sides, which the library promises only for a side that it touches.
fn positioned(changes: Vec<DiffOp>) -> Vec<DiffOp> {
    let (mut old_index, mut new_index) = (0, 0);
    let place = |change: DiffOp| {
        let (old_len, new_len) = (change.old_range().len(), change.new_range().len());
        let placed = match change.tag() {
            DiffTag::Equal => DiffOp::Equal { old_index, new_index, len: old_len },
            _ => DiffOp::Replace { old_index, old_len, new_index, new_len },
        };
        (old_index, new_index) = (old_index + old_len, new_index + new_len);
        placed
    };
    changes.into_iter().map(place).collect()
}

/// Each line of some hunks, with the line that it replaces or is replaced by, where there is one.
pub fn paired_lines(hunks: &str) -> Vec<(&str, Option<&str>)> {
    let mut lines: Vec<(&str, Option<&str>)> = hunks.split_terminator('\n').map(|line| (line, None)).collect();
    let mut removed = std::collections::VecDeque::new();
    for at in 0..lines.len() {
        match lines[at].0.as_bytes().first() {
            Some(b'-') => removed.push_back(at),
            Some(b'+') if let Some(old) = removed.pop_front() => {
                (lines[old].1, lines[at].1) = (Some(lines[at].0), Some(lines[old].0))
            }
            Some(b'\\') => {}
            _ => removed.clear(),
        }
    }
    lines
}
