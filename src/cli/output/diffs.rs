//! Shows changes: to a person with the changed words marked, and to a pipe as a patch that `git apply` takes.

use std::path::Path;
use std::time::Duration;

use owo_colors::Style;
use similar::{ChangeTag, TextDiff};

use super::screen::{Palette, Screen, sanitized};
use crate::change::{Effect, Verb};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::sandbox::{real_path, slashed};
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
    for (line, counterpart) in diff::paired_lines(hunks) {
        // A carriage return is worth showing only where it is what changed.
        let hides_ending = counterpart.is_none_or(|other| other.ends_with('\r'));
        let clean = |line: &str| {
            sanitized(if hides_ending && line.ends_with('\r') { &line[..line.len() - 1] } else { line }).into_owned()
        };
        let line = clean(line);
        let style = match line.as_bytes().first() {
            Some(b'-') => Style::new().red(),
            Some(b'+') => Style::new().green(),
            Some(b'@') => Style::new().cyan(),
            Some(b'\\') => Style::new().dimmed(),
            _ => Style::new(),
        };
        match counterpart.filter(|other| line.len().max(other.len()) <= MARKED_UP_TO) {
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

/// A name in a patch's header, quoted as git quotes it.
pub fn patch_name(prefix: &str, path: &Path) -> String {
    let path = slashed(path);
    let name =
        [prefix.as_bytes(), if prefix.is_empty() { &path } else { path.strip_prefix(b"/").unwrap_or(&path) }].concat();
    match str::from_utf8(&name)
        .ok()
        .filter(|name| !name.contains(|c| crate::display::steers_display(c) || matches!(c, '"' | '\\')))
    {
        // The tab tells where a name with spaces ends.
        Some(name) => format!("{name}{}", if name.contains(' ') { "\t" } else { "" }),
        None => {
            let escape = |byte: &u8| {
                if byte.is_ascii_graphic() && !b"\"\\".contains(byte) {
                    char::from(*byte).to_string()
                } else {
                    format!("\\{byte:03o}")
                }
            };
            format!("\"{}\"", name.iter().map(escape).collect::<String>())
        }
    }
}

/// The steps in each file's own bytes. Steps that are no change of text stand as plain lines.
pub fn patch(steps: &[Effect], context: &Context) -> Result<Vec<u8>> {
    // Git takes no `..`, so names start at the current directory, or else at the allowed one that holds them all.
    let roots = context.sandbox.roots().map(|root| root.path.clone());
    let mut starts = context.base.as_deref().map(real_path).into_iter().chain(roots);
    let start = starts.find(|start| steps.iter().all(|step| step.path.starts_with(start))).unwrap_or_default();
    let relative = |path: &Path| path.strip_prefix(&start).unwrap_or(path).to_owned();
    let mut patch = Vec::new();
    for step in steps {
        match (&step.raw_diff, &step.diff) {
            (Some(hunks), _) if !hunks.is_empty() => {
                let name = relative(&step.path);
                let old = if step.action == Verb::Create { "/dev/null".to_owned() } else { patch_name("a/", &name) };
                patch.extend(
                    format!("--- {old}\n+++ {}\n", patch_name("b/", &name)).bytes().chain(hunks.iter().copied()),
                );
            }
            (None, Some(_)) => {
                return Err(Error::about(
                    Code::Encoding,
                    &step.path,
                    "is UTF-16, which git takes for binary, so no patch can change it",
                )
                .hint("Preview it on a terminal, or with --json."));
            }
            _ => patch.extend(
                step.line(|path| crate::display::Shown::shown(&relative(path)).into_owned(), true)
                    .bytes()
                    .chain([b'\n']),
            ),
        }
    }
    Ok(patch)
}
