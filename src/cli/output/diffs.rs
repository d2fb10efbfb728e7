//! Shows changes to a person, with the changed words marked.

use std::time::Duration;

use owo_colors::Style;
use similar::{ChangeTag, TextDiff};

use super::screen::{Palette, Screen};
use crate::change::Effect;
use crate::display::sanitized;
use crate::text::diff;

/// A longer line is coloured whole.
const MARKED_UP_TO: usize = 2000;

/// One side of a changed line, with the words that the other side lacks marked.
fn marked(line: &str, other: &str, colour: Style, palette: Palette) -> String {
    // Punctuation ends a word too, so that a change inside `call(a,b)` marks no more than it must.
    fn words(text: &str) -> Vec<&str> {
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        text.split_inclusive(|c| !is_word(c))
            .flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len())))
            .filter(|word| !word.is_empty())
            .collect()
    }
    let (own, others) = (words(line), words(other));
    let compared = TextDiff::configure().timeout(Duration::from_millis(20)).diff_slices(&others, &own);
    if compared.ratio() < 0.4 {
        return palette.paint(line, colour).into_owned();
    }
    let pieces: Vec<_> = compared.iter_all_changes().filter(|change| change.tag() != ChangeTag::Delete).collect();
    let runs = pieces.chunk_by(|left, right| left.tag() == right.tag()).map(|run| {
        let style = if run[0].tag() == ChangeTag::Insert { colour.reversed() } else { colour };
        palette.paint(&run.iter().map(|piece| piece.value()).collect::<String>(), style).into_owned()
    });
    runs.collect()
}

pub fn coloured(hunks: &str, palette: Palette) -> String {
    let mut text = String::new();
    let is_marked = palette.is_on() && hunks.len() <= 1 << 20;
    for (line, counterpart) in diff::paired_lines(hunks) {
        // A carriage return is worth showing only where it is what changed.
        let hides_ending = counterpart.is_none_or(|other| other.ends_with('\r'));
        let clean = |line| sanitized(str::strip_suffix(line, '\r').filter(|_| hides_ending).unwrap_or(line));
        let line = clean(line);
        let style = match line.as_bytes().first() {
            Some(b'-') => Style::new().red(),
            Some(b'+') => Style::new().green(),
            Some(b'@') => Style::new().cyan(),
            Some(b'\\') => Style::new().dimmed(),
            _ => Style::new(),
        };
        match counterpart.filter(|other| is_marked && line.len().max(other.len()) <= MARKED_UP_TO) {
            Some(other) => text.extend([
                palette.paint(&line[..1], style),
                marked(&line[1..], &clean(other)[1..], style, palette).into(),
            ]),
            None => text.push_str(&palette.paint(&line, style)),
        }
        text.push('\n');
    }
    text
}

/// Steps for a person, as in a dry run, a review or the history.
pub fn view(screen: &Screen, steps: &[Effect], palette: Palette, with_diffs: bool) -> String {
    let show = |step: &Effect| {
        let hunks = step.diff.as_deref().filter(|hunks| with_diffs && !hunks.is_empty());
        let line = step.line(|path| screen.path(path), with_diffs);
        let style = if hunks.is_some() { Style::new().bold() } else { Style::new() };
        format!(
            "{}\n{}",
            palette.paint(&sanitized(&line), style),
            hunks.map(|hunks| coloured(hunks, palette)).unwrap_or_default()
        )
    };
    steps.iter().map(show).collect()
}
