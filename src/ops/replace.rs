//! Replaces a pattern in every file of a tree, or in none.
//!
//! The plan holds a closure for each file and not its new content, so memory is bounded by the largest files.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::skip_notes;
use super::write::check_not_a_document;
use crate::advice::{Term, advice};
use crate::change::{Content, Plan};
use crate::display::count;
use crate::document::Format;
use crate::error::{Code, Result};
use crate::sandbox::{Found, Globs, Kind, OpenFile, Restrictions, Scope, Skip, Visit};
use crate::text::{self, Buffer, Pattern, Replacer, Source};

#[derive(Debug)]
pub struct Request {
    pub scope: Scope,
    pub pattern: Pattern,
    pub replacement: String,
}

struct Hit {
    path: PathBuf,
    matches: usize,
    /// Of the content that the matches were counted in.
    hash: u64,
    is_changed: bool,
}

fn rewrite(replacer: &Replacer, bytes: &[u8], most: u64) -> Result<(Vec<u8>, usize)> {
    let mut buffer = Buffer::new(bytes, None)?;
    let matches = replacer.apply(&mut buffer, most)?;
    Ok((buffer.into_bytes()?, matches))
}

fn examine(replacer: &Replacer, entry: &Visit, most: u64) -> Result<Option<Result<Hit>>, Skip> {
    let (file, meta) = entry.open()?;
    let file = OpenFile { file, size: meta.size() };
    let mut bytes = file.bytes(0..text::SNIFFED as u64).map_err(|_| Skip::Unreadable)?;
    if Format::of(&bytes, entry.name).is_some() {
        return Err(Skip::Document);
    }
    text::decode(&bytes, Some(encoding_rs::UTF_8)).map_err(|_| Skip::Binary)?;
    if file.size > most {
        return Err(Skip::TooLarge);
    }
    if file.size > bytes.len() as u64 {
        bytes = file.bytes(0..file.size).map_err(|_| Skip::Unreadable)?;
    }
    // A NUL anywhere rules a file out: text before binary data, as in an installer, may hold the data's offset.
    let (text, _) = text::decode(&bytes, None)
        .ok()
        .filter(|(text, _)| memchr::memchr(0, text.as_bytes()).is_none())
        .ok_or(Skip::Binary)?;
    if !replacer.is_match(&text) {
        return Ok(None);
    }
    let hit = |(new, matches): (Vec<u8>, usize)| {
        (matches > 0).then(|| Hit {
            path: entry.path.to_owned(),
            matches,
            hash: xxh3_64(&bytes),
            is_changed: new != bytes,
        })
    };
    Ok(rewrite(replacer, &bytes, most).map(hit).map_err(|error| error.within(entry.path)).transpose())
}

pub fn plan(plan: &mut Plan, request: &Request) -> Result<()> {
    let (context, replacer) = (plan.context, Arc::new(Replacer::new(&request.pattern, &request.replacement)?));
    let (start, walk, include) = context.open_scope(&request.scope)?;
    let most = context.settings.max_file_size;
    if start.kind() != Some(Kind::Directory) {
        // A file named directly is never skipped: what would skip it is an error.
        let bytes = plan.read(&start)?;
        check_not_a_document(&start, &bytes)?;
        Buffer::new(&bytes, None).map_err(|error| error.within(&start.path))?;
    }
    context.job.begin("searching");
    let mut hits = Vec::new();
    let visit = |(replacer, include): &mut (Replacer, Globs), entry: &Visit, found: &mut Found<Result<Hit>>| {
        if !entry.is_candidate(include, &mut found.skipped) {
            return;
        }
        // `.git` is skipped even when ignored files are included.
        let is_guarded = entry.depth > 0 && entry.restrictions() != entry.restrictions().without(Restrictions::GUARDS);
        let examined = if is_guarded { Err(Skip::Denied) } else { examine(replacer, entry, most) };
        match examined {
            Ok(hit) => found.items.extend(hit),
            Err(why) => found.skipped.add(why, entry.path),
        }
    };
    let skipped = walk.run(
        &start,
        || ((*replacer).clone(), include.clone()),
        visit,
        |hit| {
            let flow = if hit.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
            hits.push(hit);
            flow
        },
    )?;
    skipped.require_complete(&context.job)?;
    let (unchanged, changed): (Vec<_>, Vec<_>) =
        hits.into_iter().partition(|hit| matches!(hit, Ok(Hit { is_changed: false, .. })));
    if !unchanged.is_empty() {
        plan.notes.push(format!("in {}, the matches equal their replacement", count(unchanged.len(), "file")).into());
    }
    for hit in changed {
        let (Hit { path, matches, hash, .. }, replacer) = (hit?, replacer.clone());
        let content = Content::Derived(
            path.clone(),
            std::rc::Rc::new(move |old| rewrite(&replacer, &old, most).map(|(new, _)| new)),
        );
        let file = plan.place(path)?;
        plan.overwrite(&file, content, Some(hash), Some(count(matches, "replacement"))).map_err(|error| {
            let leave_out = advice!["To change only the other files, name it in ", Term::Exclude, "."];
            if matches!(error.code, Code::Rule | Code::PermissionDenied) { error.hint(leave_out) } else { error }
        })?;
        plan.count_replacements(matches);
    }
    plan.notes.extend(skip_notes(&skipped));
    Ok(())
}
