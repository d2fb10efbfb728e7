//! Renders a change: its diffs and lines, its number, and its notes.

use std::fmt::Write;

use super::call::Call;
use super::pages::largest;
use super::reply::{self, Reply};
use crate::change::{Effect, Report};
use crate::ops::Operation;
use crate::shown::Shown;
use crate::text::{diff, window};

/// Where diffs do not fit, a longer line is shown as a window around its change.
const LONG_LINE: usize = 400;

/// One step or difference: a line, or the two names and hunks of a diff.
pub(super) enum Part<'a> {
    Line(String),
    Diff { names: [String; 2], hunks: &'a str },
}

fn parts(steps: &[Effect], with_diffs: bool) -> Vec<Part<'_>> {
    let part = |step| match step {
        &Effect { diff: Some(ref hunks), ref path, .. } if with_diffs && !hunks.is_empty() => {
            Part::Diff { names: [(); 2].map(|()| path.shown().into_owned()), hunks }
        }
        _ => Part::Line(step.line(|path| path.shown().into_owned(), with_diffs)),
    };
    steps.iter().map(part).collect()
}

/// The reference's form of a diff, in a fence that nothing inside it can close.
fn fenced([old, new]: &[String; 2], hunks: &str) -> String {
    let text = [old, new, hunks];
    let longest =
        text.iter().flat_map(|text| text.split(|character| character != '`')).map(str::len).max().unwrap_or(0);
    let (fence, rule) = ("`".repeat(longest.max(2) + 1), "=".repeat(67));
    let index = if old == new { format!("Index: {old}\n") } else { String::new() };
    format!("{fence}diff\n{index}{rule}\n--- {old}\toriginal\n+++ {new}\tmodified\n{hunks}{fence}\n\n")
}

fn windowed(hunks: &str) -> String {
    let mut text = String::new();
    for (line, counterpart) in diff::paired_lines(hunks) {
        let (sign, line) = line.split_at_checked(1).unwrap_or((line, ""));
        let focus =
            counterpart.map_or(0, |other| line.bytes().zip(other.bytes().skip(1)).take_while(|(a, b)| a == b).count());
        _ = writeln!(text, "{sign}{}", window(line, focus, LONG_LINE));
    }
    text
}

/// The parts in order, as far as they fit with `notes`. `remedy` says how to see the rest.
pub(super) fn fit(call: &Call, parts: &[Part], notes: Vec<String>, remedy: &str) -> Reply {
    let mut notes = reply::fit_notes(notes, call.budget / 3);
    let render = |part: &Part, shape: &dyn Fn(&str) -> String| match part {
        Part::Line(line) => format!("{line}\n"),
        Part::Diff { names, hunks } => fenced(names, &shape(hunks)),
    };
    let trimmed = |body: String| if body.ends_with("`\n\n") { body } else { body.trim_end_matches('\n').to_owned() };
    let room = call.budget.saturating_sub(reply::bytes_of(&notes));
    let whole: String = parts.iter().map(|part| render(part, &str::to_owned)).collect();
    if whole.len() <= room {
        return Reply::from(trimmed(whole)).noting(notes);
    }
    let left_out = |whole: usize| match parts.len() - whole {
        0 => format!("long lines are shown only around their change; {remedy}"),
        left => format!("the last {left} of {} items are left out or cut short; {remedy}", parts.len()),
    };
    let (room, mut body, mut whole) = (room.saturating_sub(reply::bytes_of(&[left_out(0)]) + 20), String::new(), 0);
    for part in parts {
        let text = render(part, &windowed);
        if body.len() + text.len() <= room {
            (body, whole) = (body + &text, whole + 1);
            continue;
        }
        if let Part::Diff { names, hunks } = part {
            let hunks = windowed(hunks);
            let ends: Vec<usize> =
                hunks.match_indices('\n').map(|(at, _)| at + 1).take_while(|end| *end <= room).collect();
            let start = |lines: usize| fenced(names, &hunks[..ends[lines - 1]]);
            body.extend(
                Some(largest(ends.len(), |lines| body.len() + start(lines).len() <= room))
                    .filter(|lines| *lines > 0)
                    .map(start),
            );
        }
        break;
    }
    notes.push(left_out(whole));
    Reply::from(trimmed(body)).noting(notes)
}

fn notes(call: &Call, report: &Report) -> Vec<String> {
    let first = match report.change {
        Some(id) if call.context.settings.check_enabled(Operation::Undo).is_err() => {
            Some(format!("change {id}; the user can take it back"))
        }
        Some(id) => Some(format!("change {id}; undo can take it back")),
        None if report.dry_run => Some("dry run: nothing was changed".to_owned()),
        None => (!report.steps.is_empty()).then(|| "this was not recorded, so it cannot be undone".to_owned()),
    };
    first.into_iter().chain(report.notes.iter().cloned()).collect()
}

/// The steps of a change: with their diffs in a dry run or if `with_diffs`, and otherwise a line each.
pub(super) fn steps(call: &Call, report: &Report, with_diffs: bool) -> Reply {
    lines(call, report, parts(&report.steps, with_diffs || report.dry_run))
}

pub(super) fn lines(call: &Call, report: &Report, parts: Vec<Part>) -> Reply {
    let remedy = match report.change {
        Some(id) => format!("all were applied, and the user can see them with fsmcp history {id}"),
        None if report.dry_run => "preview less at once to see the rest".to_owned(),
        None => "all were applied".to_owned(),
    };
    let parts = if parts.is_empty() { vec![Part::Line("No changes".to_owned())] } else { parts };
    Reply { change: report.change, ..fit(call, &parts, notes(call, report), &remedy) }
}

/// A sentence for a change that was made, or the steps for one that was only previewed.
pub(super) fn sentence(call: &Call, report: &Report, sentence: impl FnOnce() -> String) -> Reply {
    if report.dry_run { steps(call, report, true) } else { lines(call, report, vec![Part::Line(sentence())]) }
}
