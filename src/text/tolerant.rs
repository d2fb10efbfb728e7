//! Matches whole lines with their outer whitespace ignored, and re-indents the new text to suit the file.

use std::collections::BTreeMap;
use std::ops::Range;

use similar::DiffTag;

use super::edit::{find_all, stretch_for};
use super::endings::without_ending;

/// The runs of whole lines that match `old`, each with its last ending.
pub(super) fn matches(text: &str, old: &str, sole: bool) -> Vec<Range<usize>> {
    if old.trim().is_empty() {
        return Vec::new();
    }
    // With each line trimmed and wrapped in delimiters that it cannot contain, one substring search finds the matches.
    let fence = |line: &str, fenced: &mut String| fenced.extend(["\n\r", line.trim(), "\n"]);
    let stretch = stretch_for(text, old.lines().map(str::trim));
    let (mut needle, mut haystack) = (String::new(), String::with_capacity(stretch.len()));
    for line in old.lines() {
        fence(line, &mut needle);
    }
    let (mut starts, mut at) = (Vec::new(), stretch.start);
    for line in text[stretch].split_inclusive('\n') {
        starts.push((haystack.len(), at));
        fence(line, &mut haystack);
        at += line.len();
    }
    starts.push((haystack.len(), at));
    let original =
        |fenced: usize| starts.binary_search_by_key(&fenced, |start| start.0).ok().map(|line| starts[line].1);
    find_all(&haystack, &needle, sole)
        .into_iter()
        .filter_map(|range| Some(original(range.start)?..original(range.end)?))
        .collect()
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// An indent's width, where a tab is one level of `unit`.
fn width(line: &str, unit: usize) -> usize {
    indent(line).chars().map(|character| if character == '\t' { unit } else { 1 }).sum()
}

/// The commonest step, in spaces, by which lines are indented further than the line before.
fn step_of<'a>(lines: impl Iterator<Item = &'a str>) -> Option<usize> {
    let (mut votes, mut previous) = ([0_usize; 9], None);
    for line in lines.filter(|line| !is_blank(line)) {
        let spaces = (!indent(line).contains('\t')).then(|| indent(line).len());
        if let Some(step @ (2..=4 | 8)) =
            spaces.zip(previous).map(|(spaces, previous): (usize, usize)| spaces.abs_diff(previous))
        {
            votes[step] += 1;
        }
        previous = spaces;
    }
    (2..votes.len()).rev().filter(|step| votes[*step] > 0).max_by_key(|step| votes[*step])
}

fn uses_tabs<'a>(lines: impl Iterator<Item = &'a str>) -> Option<bool> {
    let balance: isize = lines
        .filter(|line| !is_blank(line))
        .map(|line| isize::from(line.starts_with('\t')) - isize::from(line.starts_with("  ")))
        .sum();
    (balance != 0).then_some(balance > 0)
}

pub(super) struct Fitter<'a> {
    old: Vec<&'a str>,
    /// Each new line, the old line that it stands nearest to, and whether it is that line unchanged.
    new: Vec<(&'a str, usize, bool)>,
    /// One level in the caller's text, in spaces.
    unit: usize,
    /// The old lines that are not blank, by width.
    by_width: BTreeMap<usize, Vec<usize>>,
    file_step: Option<usize>,
    file_uses_tabs: Option<bool>,
    /// Whether the last line's ending goes too, since no line is left to carry it.
    removes_lines: bool,
}

impl<'a> Fitter<'a> {
    /// The file's own way of indenting is taken from the lines around byte `near`.
    pub fn new(text: &str, near: usize, old_text: &'a str, new_text: &'a str) -> Self {
        const AROUND: usize = 100;
        let start = memchr::memrchr_iter(b'\n', &text.as_bytes()[..near]).nth(AROUND).map_or(0, |feed| feed + 1);
        let around = || text[start..].lines().take(2 * AROUND);
        let old: Vec<&str> = old_text.lines().collect();
        let body = if old_text.ends_with('\n') { without_ending(new_text) } else { new_text };
        let lines: Vec<&str> = body.split('\n').map(|line| line.strip_suffix('\r').unwrap_or(line)).collect();
        let mut new = Vec::new();
        for change in super::diff::compare(&old, &lines) {
            let (tag, from, to) = change.as_tag_tuple();
            let nearest = |step: usize| (from.start + step).min(from.end.max(1) - 1);
            new.extend(to.enumerate().map(|(step, line)| (lines[line], nearest(step), tag == DiffTag::Equal)));
        }
        let file_step = step_of(around());
        // A step of 8 is more often two levels, after a first line that was sent without its indent.
        let old_step = step_of(old.iter().copied());
        let unit = old_step
            .filter(|step| *step < 8)
            .or(step_of(lines.iter().copied()))
            .or(old_step)
            .or(file_step)
            .unwrap_or(4);
        let mut by_width: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (at, line) in old.iter().enumerate().filter(|(_, line)| !is_blank(line)) {
            by_width.entry(width(line, unit)).or_default().push(at);
        }
        let removes_lines = new_text.is_empty() && old_text.ends_with('\n');
        Self { old, new, unit, by_width, file_step, file_uses_tabs: uses_tabs(around()), removes_lines }
    }

    /// The range to replace for one match, and the text to put there.
    pub fn fit(&self, text: &str, range: Range<usize>) -> (Range<usize>, String) {
        if self.removes_lines {
            return (range, String::new());
        }
        let matched: Vec<&str> = text[range.clone()].lines().collect();
        let tabs = uses_tabs(matched.iter().copied()).or(self.file_uses_tabs);
        let step = self.step_shown_by(&matched).or(self.file_step).unwrap_or(self.unit);
        let lines: Vec<String> = (self.new.iter())
            .map(|&(line, near, unchanged)| match self.model_for(line, near) {
                _ if unchanged => matched.get(near).copied().unwrap_or(line).to_owned(),
                _ if is_blank(line) => String::new(),
                Some(model) => self.indent_like(line, self.old[model], matched[model], tabs, step) + line.trim_start(),
                None => line.to_owned(),
            })
            .collect();
        (range.start..range.start + without_ending(&text[range]).len(), lines.join("\n"))
    }

    /// The file's indent width for one of the caller's levels, if two matched lines reveal it.
    fn step_shown_by(&self, matched: &[&str]) -> Option<usize> {
        let mut levels = self.by_width.iter().rev().map(|(width, lines)| (*width, indent(matched[lines[0]])));
        let ((deep, deep_indent), (shallow, shallow_indent)) = (levels.next()?, levels.next()?);
        let scaled = deep_indent.len().checked_sub(shallow_indent.len())? * self.unit;
        Some(scaled / (deep - shallow)).filter(|step| (2..=8).contains(step) && scaled.is_multiple_of(deep - shallow))
    }

    /// The old line to take an indent from: the nearest one as deep, or else the deepest shallower one.
    fn model_for(&self, line: &str, near: usize) -> Option<usize> {
        let (_, lines) =
            self.by_width.range(..=width(line, self.unit)).next_back().or(self.by_width.first_key_value())?;
        lines.get(lines.partition_point(|&line| line <= near).saturating_sub(1)).copied()
    }

    /// `actual`'s indent, shifted by as many levels as `line` is indented relative to `model`.
    fn indent_like(&self, line: &str, model: &str, actual: &str, tabs: Option<bool>, step: usize) -> String {
        let (wanted, from) = (width(line, self.unit), width(model, self.unit));
        let (levels, spaces) = (wanted.abs_diff(from) / self.unit, wanted.abs_diff(from) % self.unit);
        let level = if tabs.unwrap_or(indent(line).contains('\t')) { "\t".to_owned() } else { " ".repeat(step) };
        let mut indent = indent(actual).to_owned();
        if wanted >= from {
            return indent + &level.repeat(levels) + &" ".repeat(spaces);
        }
        let spaces = spaces.min(indent.len() - indent.trim_end_matches(' ').len());
        indent.truncate(indent.floor_char_boundary(indent.len().saturating_sub(levels * level.len() + spaces)));
        indent
    }
}
