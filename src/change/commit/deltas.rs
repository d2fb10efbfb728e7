//! Tells the history what each step writes into text files, for later merges and for its count of lines.

use std::io;
use std::path::Path;

use super::{Commit, Prepared};
use crate::change::Content;
use crate::change::history::record::{Action, Incoming};
use crate::change::plan::step::{Mutation, New};
use crate::sandbox::{Kind, Open, OpenFile};
use crate::text::{self, Source};

/// How much of a file's end is kept as the context of an append.
const APPEND_CONTEXT: u64 = 16 << 10;

impl Commit<'_, '_> {
    /// None unless a regular file is there that starts as text does.
    fn open_text(&mut self, path: &Path) -> Option<OpenFile> {
        let entry = self.transaction.resolver.dirs.entry(path).ok().filter(|entry| entry.meta.kind == Kind::File)?;
        let file = entry.open(Open::Read).map(|(file, meta)| OpenFile { file, size: meta.size() }).ok()?;
        text::is_text(&file.bytes(0..text::SNIFFED as u64).ok()?).then_some(file)
    }

    fn read_text(&mut self, path: &Path) -> Option<Vec<u8>> {
        let file = self.open_text(path).filter(|file| file.size <= self.plan.context.settings.max_file_size)?;
        file.bytes(0..file.size).ok()
    }

    /// For a new file that shares its directory's action.
    pub(super) fn count_new_file(&mut self, new: &New) {
        if let (Some(log), New::File(Content::Bytes(bytes), _)) = (&mut self.written, new)
            && text::is_text(bytes)
        {
            log.lines.count(&[], bytes);
        }
    }

    /// For the action that comes next.
    pub(super) fn log_delta(&mut self, mutation: &Mutation, prepared: &Prepared) -> io::Result<()> {
        let Some(mut log) = self.written.take() else { return Ok(()) };
        let number = self.number();
        match (mutation, &prepared.action) {
            (Mutation::Put { new: New::CopyOf(..) | New::File(Content::Stream(_), _), replaces: false, .. }, _) => {}
            (Mutation::Put { .. } | Mutation::Remove { .. }, Action::Swap { path, new, old, .. }) => {
                let (old, new) = if let Incoming::InPlace(_) = new {
                    (self.transaction.slot(number), self.transaction.new_bytes(number))
                } else {
                    (old.as_ref().map(|_| path.to_path_buf()), self.transaction.waiting_place(number, path, new))
                };
                match [old, new].map(|side| self.read_text(&side?)) {
                    [Some(old), Some(new)] => log.replaced(number, &old, &new)?,
                    [old, new] => log.lines.count(&old.unwrap_or_default(), &new.unwrap_or_default()),
                }
            }
            (_, Action::Append(tail)) => {
                if let Some(file) = self.open_text(&tail.path) {
                    log.appended(
                        number,
                        &file.bytes(tail.at.saturating_sub(APPEND_CONTEXT)..tail.at)?,
                        &prepared.added,
                    )?;
                }
            }
            (_, Action::Truncate(tail)) => {
                if let Some(file) = self.open_text(&tail.path) {
                    log.lines.count(&file.bytes(tail.at..tail.at + tail.size)?, &[]);
                }
            }
            (_, Action::Swap { .. }) => {}
        }
        self.written = Some(log);
        Ok(())
    }
}
