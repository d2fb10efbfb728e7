//! Cuts results into pages that fit the budget, each with the exact arguments for the next.

use std::ops::ControlFlow;

use serde_json::{Map, Value};

use super::call::Call;
use super::reply::{self, Reply};
use crate::error::Result;
use crate::ops::read::{CUT_NOTE, Text};
use crate::shown::{self, for_json};
use crate::text::Span;

/// The least text in a page, which other notes give way to.
const LEAST_ROOM: usize = 16;

/// The largest number up to `most` that `fits`, given that smaller ones fit too.
pub(super) fn largest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, most);
    while low < high {
        let middle = high - (high - low) / 2;
        if fits(middle) { low = middle } else { high = middle - 1 }
    }
    low
}

/// A page of the `found` results that follow `offset`. `render` gives the first so many of them.
pub(super) fn page(
    call: &Call,
    offset: usize,
    found: usize,
    has_more: bool,
    notes: Vec<String>,
    render: impl Fn(usize) -> String,
) -> Reply {
    let mut notes = reply::fit_notes(notes, call.budget / 3);
    let room = call.budget.saturating_sub(reply::bytes_of(&notes));
    let next = |shown: usize| {
        let mut arguments = call.arguments.clone();
        arguments.insert("offset".into(), offset.saturating_add(shown).into());
        // Long arguments would leave no room for results.
        match Value::from(arguments).to_string() {
            json if json.len() < room / 2 => format!("more follow these {shown}; next page: {json}"),
            _ => format!("more follow; add {{\"offset\":{}}}", offset.saturating_add(shown)),
        }
    };
    let whole = render(found);
    if !has_more && whole.len() <= room {
        notes.extend((found == 0 && offset > 0).then(|| format!("offset {offset} is past the last result")));
        return Reply::from(whole).noting(notes);
    }
    let room = room.saturating_sub(reply::bytes_of(&[next(found)]));
    let shown =
        if whole.len() <= room { found } else { largest(found, |shown| render(shown).len() <= room).max(found.min(1)) };
    let body = if shown == found { whole } else { render(shown) };
    let body = if body.len() <= room { body } else { shown::clipped(&body, room).into_owned() };
    Reply::from(body).noting((has_more || shown < found).then(|| next(shown))).noting(notes)
}

/// Collects one result a line, from an offset on, until there are more than a reply can hold.
pub(super) struct Lines {
    offset: usize,
    to_skip: usize,
    budget: usize,
    text: String,
    ends: Vec<usize>,
    has_more: bool,
}

impl Lines {
    pub fn new(call: &Call, offset: Option<usize>) -> Self {
        let offset = offset.unwrap_or(0);
        Self { offset, to_skip: offset, budget: call.budget, text: String::new(), ends: Vec::new(), has_more: false }
    }

    pub fn push(&mut self, write: impl FnOnce(&mut String)) -> ControlFlow<()> {
        if self.to_skip > 0 {
            self.to_skip -= 1;
        } else if self.text.len() > self.budget {
            self.has_more = true;
            return ControlFlow::Break(());
        } else {
            write(&mut self.text);
            self.ends.push(self.text.len());
            self.text.push('\n');
        }
        ControlFlow::Continue(())
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// `footer` ends every page.
    pub fn finish(self, call: &Call, footer: &str, notes: Vec<String>) -> Reply {
        page(call, self.offset, self.ends.len(), self.has_more, notes, |lines| match lines.checked_sub(1) {
            None => footer.to_owned(),
            Some(last) if footer.is_empty() => self.text[..self.ends[last]].to_owned(),
            Some(last) => format!("{}{footer}", &self.text[..=self.ends[last]]),
        })
    }
}

/// The note that ends a file which was cut short, on a line of its own.
pub(super) fn end_with_cut_note(body: &mut String, file: &std::path::Path, progress: &str, next: Map<String, Value>) {
    let arguments: Map<_, _> = [("path".to_owned(), for_json(file).into())].into_iter().chain(next).collect();
    if !body.ends_with('\n') {
        body.push('\n');
    }
    *body += &format!("{CUT_NOTE}{progress}; next page: {}]", Value::from(arguments));
}

/// As much of a file's span as fits in `budget`, notes included. `arguments` spells a span for the next call.
pub(super) fn text_page(
    text: &Text,
    span: Span,
    numbered: bool,
    budget: usize,
    arguments: impl Fn(Span) -> Map<String, Value>,
) -> Result<Reply> {
    // Room is left for a cut note at once, unless all the rest might fit without one.
    let allowance = 200 + text.path.as_os_str().len();
    let mut room =
        if text.length() <= budget as u64 { budget } else { budget.saturating_sub(allowance).max(budget / 2) };
    let mut has_tried_all = room == budget;
    loop {
        let page = text.page(span, room, numbered)?;
        let (mut notes, shown, mut body) = (text.notes(&page), page.text.len(), page.text);
        if shown == 0 && span.skip_bytes > 0 && page.lines_in_file.is_none() {
            notes.push(format!("that is past the end: the file has {}", shown::count(text.length(), "byte")));
        }
        if let Some(next) = page.next {
            let place = if body.ends_with('\n') { "at" } else { "mid-line at" };
            let progress = format!("{place} {} of {}", shown::size(page.extent.end), shown::size(text.length()));
            end_with_cut_note(&mut body, &text.path, &progress, arguments(next));
        }
        let could_all_fit = span.lines.is_some() || text.length() - page.extent.start <= budget as u64;
        match (body.len() + reply::bytes_of(&notes)).saturating_sub(budget) {
            0 if page.next.is_some() && !has_tried_all && could_all_fit => {
                (room, has_tried_all) = (budget, true);
                continue;
            }
            0 => {}
            // A budget too small for the cut note itself is spent on the text.
            _ if body.len() - shown + LEAST_ROOM > budget => {}
            over if room > LEAST_ROOM => {
                (room, has_tried_all) = (room.min(shown).saturating_sub(over).max(LEAST_ROOM), true);
                continue;
            }
            _ => notes = reply::fit_notes(notes, budget.saturating_sub(body.len())),
        }
        return Ok(Reply { is_fitted: true, is_cut: page.next.is_some(), ..Reply::from(body).noting(notes) });
    }
}
