//! Writes a file's new bytes into the file itself, where a rename cannot work or would do harm.
//!
//! The history holds the old bytes and the new before anything is written, so a write that a crash cut short can be
//! recognised and taken back. What another program appends meanwhile is carried over to the new end.

use std::fs::File;
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use super::apply::Transaction;
use crate::fault;
use crate::sandbox::{Entry, Flush, Open, OpenFile, flush};
use crate::text::Source;

const CHUNK: u64 = 1 << 20;
/// Up to this much growth is appended in one write, which no other program's can land inside.
const ATOMIC_GROWTH: u64 = 16 << 20;

fn open(entry: &Entry) -> io::Result<OpenFile> {
    entry.open(Open::Read).map(|(file, meta)| OpenFile { file, size: meta.size() })
}

fn chunks(size: u64) -> impl Iterator<Item = std::ops::Range<u64>> {
    (0..size).step_by(CHUNK as usize).map(move |at| at..size.min(at + CHUNK))
}

fn starts_with(file: &OpenFile, start: &OpenFile) -> io::Result<bool> {
    for chunk in chunks(start.size) {
        if file.bytes(chunk.clone())? != start.bytes(chunk)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a file is some way between two versions: as long as one, the other or neither, with each byte from either.
fn is_between(file: &OpenFile, old: &OpenFile, new: &OpenFile) -> io::Result<bool> {
    if !(old.size.min(new.size)..=old.size.max(new.size)).contains(&file.size) {
        return Ok(false);
    }
    for chunk in chunks(file.size) {
        let (bytes, old, new) = (file.bytes(chunk.clone())?, old.bytes(chunk.clone())?, new.bytes(chunk)?);
        if !bytes.iter().enumerate().all(|(at, byte)| old.get(at) == Some(byte) || new.get(at) == Some(byte)) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn write_at(mut file: &File, at: u64, bytes: &[u8]) -> io::Result<()> {
    fault::point(false)?;
    file.seek(SeekFrom::Start(at))?;
    file.write_all(bytes)
}

/// Replaces a file's first `length` bytes with `new`, and keeps whatever follows them.
fn replace_start(entry: &Entry, length: u64, new: &OpenFile) -> io::Result<()> {
    let target = OpenFile { file: entry.open(Open::Write)?.0, size: u64::MAX };
    let (file, mut buffer) = (&target.file, vec![0; CHUNK as usize]);
    let mut appended = Vec::new();
    // Growth comes first, so that a full disk is met before any old byte is gone.
    if (1..=ATOMIC_GROWTH).contains(&new.size.saturating_sub(length)) {
        let (mut appender, _) = entry.open(Open::Append)?;
        appender.write_all(&new.bytes(length..new.size)?)?;
        appended = target.bytes(length..appender.stream_position()?.saturating_sub(new.size - length))?;
    }
    for chunk in chunks(new.size) {
        let (bytes, filled) = (new.bytes(chunk.clone())?, target.fill(&mut buffer, chunk.start)?);
        if !buffer[..filled].starts_with(&bytes) {
            write_at(file, chunk.start, &bytes)?;
        }
    }
    if !appended.is_empty() {
        write_at(file, new.size, &appended)?;
    }
    if new.size < length {
        fault::point(false)?;
        let mut moved = 0;
        while let filled @ 1.. = target.fill(&mut buffer, length + moved)? {
            write_at(file, new.size + moved, &buffer[..filled])?;
            moved += filled as u64;
        }
        file.set_len(new.size + moved)?;
    }
    fault::point(true)?;
    flush(file, Flush::Data)
}

impl Transaction<'_> {
    /// The old bytes and the new, as the history holds them.
    fn versions(&mut self, number: usize) -> io::Result<[OpenFile; 2]> {
        let (old, new) = self.slot(number).zip(self.new_bytes(number)).ok_or(ErrorKind::NotFound)?;
        Ok([open(&self.resolver.dirs.entry(&old)?)?, open(&self.resolver.dirs.entry(&new)?)?])
    }

    /// Whether the file still holds the old bytes, with at most something appended.
    pub fn can_write_in_place(&mut self, number: usize, path: &Path) -> io::Result<bool> {
        let [old, _] = self.versions(number)?;
        starts_with(&open(&self.resolver.dirs.entry(path)?)?, &old)
    }

    pub fn write_in_place(&mut self, number: usize, path: &Path) -> io::Result<()> {
        let ([old, new], entry) = (self.versions(number)?, self.resolver.dirs.entry(path)?);
        replace_start(&entry, old.size, &new)
    }

    /// Puts the old bytes back. Returns false if another program has changed the file in some other way.
    pub fn revert_in_place(&mut self, number: usize, path: &Path) -> io::Result<bool> {
        let [old, new] = match self.versions(number) {
            // An earlier try has got as far as clearing them away.
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(true),
            versions => versions?,
        };
        let Some(entry) = self.resolver.dirs.find(path)? else { return Ok(false) };
        let file = open(&entry)?;
        let (has_old, has_new) = (starts_with(&file, &old)?, starts_with(&file, &new)?);
        let written = if has_old && file.size == old.size {
            return Ok(true);
        } else if is_between(&file, &old, &new)? {
            file.size
        } else if has_new && (!has_old || new.size > old.size) {
            new.size
        } else {
            return Ok(has_old);
        };
        replace_start(&entry, written, &old)?;
        if written == file.size {
            // Only its owner may set a file's times.
            _ = old.file.metadata()?.modified().and_then(|time| entry.open(Open::Write)?.0.set_modified(time));
        }
        Ok(true)
    }
}
