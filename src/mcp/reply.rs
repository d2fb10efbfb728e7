//! A tool's reply: the result, then its notes, and never more text than the budget.

use rmcp::model::{CallToolResult, ContentBlock};

use crate::shown::clipped;

#[derive(Debug, Default)]
pub struct Reply {
    pub body: String,
    /// Takes the place of `body`.
    pub media: Option<ContentBlock>,
    pub notes: Vec<String>,
    /// The number of the change that the call made.
    pub change: Option<u64>,
    /// Whether the tool has held it to a budget of its own.
    pub is_fitted: bool,
    /// Whether it is a page of a file that goes on.
    pub is_cut: bool,
}

impl From<String> for Reply {
    fn from(body: String) -> Self {
        Self { body, ..Self::default() }
    }
}

/// A note cut shorter than this would say nothing.
const LEAST_NOTE: usize = 12;
const CUT: &str = "the reply was cut to fit --max-output";

pub(super) fn note_line(note: &str) -> String {
    format!("[fsmcp: {note}]")
}

/// What notes add to a reply.
pub(super) fn bytes_of(notes: &[String]) -> usize {
    notes.iter().map(|note| note.len() + note_line("").len() + 1).sum()
}

/// The first of the notes, as many as fit in `room`.
pub(super) fn fit_notes(mut notes: Vec<String>, room: usize) -> Vec<String> {
    if bytes_of(&notes) <= room {
        return notes;
    }
    let more = |left: usize| format!("{left} more notes");
    let mut used = bytes_of(&[more(notes.len())]);
    let fits = |note: &&String| {
        used += bytes_of(std::slice::from_ref(note));
        used <= room
    };
    let kept = notes.iter().take_while(fits).count();
    if kept == 0 {
        let room = room.checked_sub(bytes_of(&[String::new()])).filter(|room| *room >= LEAST_NOTE);
        return room.map(|room| clipped(&notes[0], room).into_owned()).into_iter().collect();
    }
    let left = more(notes.len() - kept);
    notes.truncate(kept);
    notes.push(left);
    notes
}

impl Reply {
    pub fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Tools fit their own results. This is the last resort, for what none of them foresaw.
    pub(super) fn into_result(mut self, budget: usize) -> CallToolResult {
        if !self.is_fitted {
            self.notes = fit_notes(self.notes, budget.saturating_sub(self.body.len()).max(budget / 3));
            if self.body.len() + bytes_of(&self.notes) > budget {
                self.notes.push(CUT.to_owned());
                let fits = &self.body[..self.body.floor_char_boundary(budget.saturating_sub(bytes_of(&self.notes)))];
                self.body.truncate(fits.rfind('\n').unwrap_or(fits.len()));
            }
        }
        let notes = self.notes.iter().map(|note| note_line(note)).collect::<Vec<_>>().join("\n");
        let first = self.media.unwrap_or_else(|| ContentBlock::text(self.body));
        CallToolResult::success(
            [first].into_iter().chain((!notes.is_empty()).then(|| ContentBlock::text(notes))).collect(),
        )
    }
}
