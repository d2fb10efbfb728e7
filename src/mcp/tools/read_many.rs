//! Reads several files in one reply, whose budget they share fairly.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::read::first_page;
use crate::advice::Term;
use crate::display::{self, Shown, clipped, for_json};
use crate::error::{Error, Result};
use crate::mcp::call::Call;
use crate::mcp::call::row::{Offers, Tool};
use crate::mcp::call::schema::PathArg;
use crate::mcp::reply::{self, Reply};
use crate::sandbox::{Disk, Links, Need, Resolver};
use crate::settings::{Operation, Settings};

/// Read several files at once, PDF and Office files too. One that fails does not stop the rest. Long ones share the
/// reply fairly, and read_text_file gives their next pages.
#[derive(Deserialize, JsonSchema)]
pub struct ReadMultipleFiles {
    paths: Vec<PathArg>,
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
    fn read(call: &Call, resolver: &mut Resolver, path: &Path, share: usize) -> Result<Self> {
        call.context.job.check()?;
        let name = path.shown();
        let room = share.saturating_sub(reply::weight(&format!("{name}:\n\n")) + reply::weight(SEPARATOR));
        let reply = first_page(call, resolver.readable(path)?, room, |note| call.render.word(&note.during(&name)))?;
        Ok(Self { text: format!("{name}:\n{}\n", reply.body), notes: reply.notes, is_cut: reply.is_cut })
    }

    fn failed(call: &Call, path: &Path, error: &Error, share: usize) -> Self {
        let cause = format!("{}. {}", error.cause, error.hints(&*call.render.vocabulary).join(" "));
        let opening = format!("{}: Error - ", clipped(&path.shown(), 4096));
        let cause = clipped(cause.trim_end(), share.saturating_sub(opening.len() + reply::weight(SEPARATOR)).max(40));
        Self { text: opening + &cause, ..Self::default() }
    }

    fn bytes(&self) -> usize {
        // The separator's two line feeds count as lines.
        reply::weight(&self.text) + reply::weight(SEPARATOR) + reply::bytes_of(&self.notes)
    }
}

impl ReadMultipleFiles {
    /// The first paths, as many as can each have the least share: each one's size, framing included, and its index.
    fn admitted(&self, call: &Call, resolver: &mut Resolver, room: usize) -> Result<Vec<(u64, usize)>> {
        let (mut files, mut owed) = (Vec::new(), 0);
        for (at, path) in self.paths.iter().enumerate() {
            call.context.job.check()?;
            let place = resolver.resolve(path, Links::Follow, Need::Read, &Disk).ok();
            let size = place.as_ref().and_then(|place| Some(place.entry()?.meta.size())).unwrap_or(300);
            let cut = LEAST_SHARE + place.map_or(0, |place| place.path.as_os_str().len() as u64);
            let frame = (reply::weight(&format!("{}:\n\n", path.shown())) + reply::weight(SEPARATOR)) as u64;
            owed += frame + size.min(cut);
            if owed > room as u64 && at > 0 {
                break;
            }
            files.push((frame + size, at));
        }
        Ok(files)
    }

    /// How to ask for the paths that follow the first `read`, in no more than `room` bytes.
    fn unread_note(&self, read: usize, room: usize) -> Option<String> {
        let (first, rest) = (self.paths.get(read)?.shown(), &self.paths[read..]);
        let fact = format!("the last {} did not fit", display::count(rest.len(), "path"));
        let next = json!({"paths": rest.iter().map(|path| for_json(path)).collect::<Vec<_>>()}).to_string();
        Some(if fact.len() + next.len() + 30 <= room {
            format!("{fact}; next page: {next}")
        } else {
            format!("{fact}; ask again for them, from {} on", clipped(&first, 200))
        })
    }
}

impl Tool for ReadMultipleFiles {
    fn spell(term: Term, offers: Offers, _: &Settings) -> Option<String> {
        let own = [(Term::Encoding, "`encoding`"), (Term::ReadPart, super::read::RANGE_PARAMETERS)];
        let (_, words) = own.into_iter().find(|(known, _)| *known == term)?;
        Some(format!("{}'s {words}", offers(Operation::Read)?))
    }

    fn run(self, call: &Call) -> Result<Reply> {
        if self.paths.is_empty() {
            return Err(Error::argument("The list of paths is empty").hint("Give at least one."));
        }
        // One resolver for all, which bounds the search for names like those that are missing.
        let (mut resolver, for_note) = (call.context.resolver(), call.render.budget / 8);
        let mut files = self.admitted(call, &mut resolver, call.render.budget - for_note)?;
        let unread: Vec<String> = self.unread_note(files.len(), for_note).into_iter().collect();
        let mut room = call.render.budget.saturating_sub(reply::bytes_of(&unread));
        let mut sections: Vec<Section> = files.iter().map(|_| Section::default()).collect();
        // Smallest first, so that what a small file does not need goes to the larger ones.
        files.sort_unstable();
        for (left, &(size, at)) in (1..=files.len()).rev().zip(&files) {
            call.context.job.check_wanted()?;
            let (path, share) = (&self.paths[at], (room / left).max(size.min(LEAST_SHARE) as usize).min(room));
            sections[at] = Section::read(call, &mut resolver, path, share)
                .unwrap_or_else(|error| Section::failed(call, path, &error, share));
            room = room.saturating_sub(sections[at].bytes());
        }
        // Size says little of a document's text, and nothing of a failure, so room may be left for those that were cut.
        files.retain(|(_, at)| sections[*at].is_cut);
        for (left, &(_, at)) in (1..=files.len()).rev().zip(&files) {
            let held = sections[at].bytes();
            if room / left > LEAST_SHARE as usize
                && let Ok(longer) = Section::read(call, &mut resolver, &self.paths[at], held + room / left)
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
