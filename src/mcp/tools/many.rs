//! Reads several files in one reply, whose budget they share fairly.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::reading::{OFFSET_AND_LIMIT, read_one};
use crate::error::{Error, Result};
use crate::mcp::call::Call;
use crate::mcp::reply::{self, Reply};
use crate::mcp::table::Tool;
use crate::shown::{self, Shown, clipped};

/// Read several files at once, PDF and Office files too. One that fails does not stop the rest. Long ones share the
/// reply fairly, and read_text_file gives their next pages.
#[derive(Deserialize, JsonSchema)]
pub struct ReadMultipleFiles {
    paths: Vec<PathBuf>,
}

const SEPARATOR: &str = "\n---\n";
/// Enough for a few lines and the note that cuts them, less its path.
const LEAST_SHARE: u64 = 400;

/// One file's part of the reply.
#[derive(Default)]
struct Section {
    text: String,
    notes: Vec<String>,
    is_cut: bool,
}

impl Section {
    /// `share` counts all that the section adds to the reply.
    fn read(call: &Call, path: &Path, share: usize) -> Result<Self> {
        let name = path.shown();
        let mut room = share.saturating_sub(name.len() + SEPARATOR.len() + 3);
        loop {
            let reply = read_one(call, path, room)?;
            let notes = reply.notes.iter().map(|note| format!("{name}: {}", call.speller().note(note))).collect();
            let section = Self { text: format!("{name}:\n{}\n", reply.body), notes, is_cut: reply.is_cut };
            // Naming the file in each note takes room that the page did not know of.
            match section.bytes().saturating_sub(share) {
                over if over > 0 && room > over && !section.notes.is_empty() => room -= over,
                _ => return Ok(section),
            }
        }
    }

    fn failed(call: &Call, path: &Path, error: &Error, share: usize) -> Self {
        let named = error.path.as_ref().map(|path| format!("{}: ", path.shown())).unwrap_or_default();
        let (cause, hints) = (error.message.trim_start_matches(&named), call.speller().hints(&error.hints));
        let cause = format!("{}. {}", cause.replace('\n', ". "), hints.join(" "));
        let opening = format!("{}: Error - ", clipped(&path.shown(), 4096));
        let cause = clipped(cause.trim_end(), share.saturating_sub(opening.len() + SEPARATOR.len()).max(40));
        Self { text: opening + &cause, ..Self::default() }
    }

    fn bytes(&self) -> usize {
        self.text.len() + SEPARATOR.len() + reply::bytes_of(&self.notes)
    }
}

impl ReadMultipleFiles {
    /// The first paths, as many as can each have the least share: their sizes with their frames, and their places.
    fn admitted(&self, call: &Call, room: usize) -> Vec<(u64, usize)> {
        let (mut resolver, mut files, mut owed) = (call.context.resolver(), Vec::new(), 0);
        for (at, path) in self.paths.iter().enumerate() {
            let place = resolver.readable(path).ok();
            let size = place.as_ref().and_then(|place| Some(place.entry()?.meta.size())).unwrap_or(300);
            let cut = LEAST_SHARE + place.map_or(0, |place| place.path.as_os_str().len() as u64);
            let frame = (path.shown().len() + SEPARATOR.len() + 3) as u64;
            owed += frame + size.min(cut);
            if owed > room as u64 && at > 0 {
                break;
            }
            files.push((frame + size, at));
        }
        files
    }

    fn unread_note(&self, read: usize) -> Option<String> {
        let (first, left) = (self.paths.get(read)?.shown(), shown::count(self.paths.len() - read, "path"));
        Some(format!("the last {left} did not fit; ask again for them, from {} on", clipped(&first, 200)))
    }
}

impl Tool for ReadMultipleFiles {
    const SPELLINGS: &'static [(&'static str, &'static str)] = &[
        ("encoding", "the encoding parameter of read_text_file"),
        ("head", "read_text_file's `head`"),
        ("tail", "`tail`"),
        OFFSET_AND_LIMIT,
    ];

    fn run(self, call: &Call) -> Result<Reply> {
        if self.paths.is_empty() {
            return Err(Error::argument("The list of paths is empty").hint("Give at least one."));
        }
        let mut files = self.admitted(call, call.budget - (call.budget / 8).min(400));
        let unread: Vec<String> = self.unread_note(files.len()).into_iter().collect();
        let mut room = call.budget.saturating_sub(reply::bytes_of(&unread));
        let mut sections: Vec<Section> = files.iter().map(|_| Section::default()).collect();
        // Smallest first, so that what a small file does not need goes to the larger ones.
        files.sort_unstable();
        for (left, &(size, at)) in (1..=files.len()).rev().zip(&files) {
            call.context.job.unhurried().check()?;
            let (path, share) = (&self.paths[at], (room / left).max(size.min(LEAST_SHARE) as usize).min(room));
            sections[at] =
                Section::read(call, path, share).unwrap_or_else(|error| Section::failed(call, path, &error, share));
            room = room.saturating_sub(sections[at].bytes());
        }
        // Size says little of a document's text, and nothing of a failure, so room may be left for those that were cut.
        files.retain(|(_, at)| sections[*at].is_cut);
        for (left, &(_, at)) in (1..=files.len()).rev().zip(&files) {
            let held = sections[at].bytes();
            if room / left > LEAST_SHARE as usize
                && let Ok(longer) = Section::read(call, &self.paths[at], held + room / left)
            {
                room = (room + held).saturating_sub(longer.bytes());
                sections[at] = longer;
            }
        }
        let (texts, notes): (Vec<_>, Vec<_>) =
            sections.into_iter().map(|section| (section.text, section.notes)).unzip();
        Ok(Reply::from(texts.join(SEPARATOR)).noting(unread).noting(notes.concat()))
    }
}
