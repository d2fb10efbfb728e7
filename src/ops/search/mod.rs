//! Finds the lines that match a pattern, in a file or a tree, and gives them in order as they are found.

mod collector;
mod documents;
mod long_lines;
mod symbols;
mod worker;

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use serde::Serialize;

use self::worker::Worker;
use super::several::{passes_over, skip_for};
use crate::advice::Note;
use crate::code::{Language, Symbol};
use crate::context::Context;
use crate::display;
use crate::error::Result;
use crate::index::Lookup;
use crate::sandbox::{Found, Globs, Kind, Scope, Skipped, Visit, Walk};
use crate::text::{Encoding, Pattern};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Output {
    #[default]
    Lines,
    Files,
    Count,
    /// Lines, each with the name of what encloses it.
    Symbols,
    /// The definitions whose names match.
    Definitions,
}

impl Output {
    pub fn has_lines(self) -> bool {
        matches!(self, Self::Lines | Self::Symbols | Self::Definitions)
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub scope: Scope,
    pub pattern: Pattern,
    /// Whether a match may span lines even if the pattern has no line break.
    pub multiline: bool,
    pub output: Output,
    /// Lines to show before and after each match.
    pub context: (usize, usize),
    pub max_file_size: Option<u64>,
    pub documents: bool,
    pub encoding: Option<Encoding>,
    /// No more matching lines than this are wanted from one file.
    pub most_in_a_file: Option<u64>,
    /// A longer line is shown as a window around its match.
    pub longest_shown: Option<usize>,
    /// Whether to say where in each line the matches are.
    pub spans: bool,
    /// The files before this one are passed over.
    pub resumes_at: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
pub struct Line {
    pub number: u64,
    pub text: String,
    pub is_match: bool,
    /// In bytes of `text`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Range<usize>>,
    /// What encloses it, or what it defines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<Label>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Label {
    pub name: String,
    pub first_line: u64,
    pub last_line: u64,
}

impl From<&Symbol> for Label {
    fn from(symbol: &Symbol) -> Self {
        Self { name: symbol.name.clone(), first_line: symbol.first_line, last_line: symbol.last_line }
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} ({}-{})", display::sanitized(&self.name), self.first_line, self.last_line)
    }
}

/// What was found in one file. A file named directly may come in several pieces.
#[derive(Debug, Serialize)]
pub struct Matches {
    #[serde(serialize_with = "display::serialize_path")]
    pub path: PathBuf,
    pub count: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Line>,
}

impl Matches {
    /// Has the session remember the lines that it is about to be shown, for edits that go by their numbers.
    pub fn mark_seen(&self, context: &Context, request: &Request) {
        let is_whole = |line: &&Line| request.longest_shown.is_none_or(|longest| line.text.len() + 8 < longest);
        let hits = self.lines.iter().filter(|line| line.is_match).filter(is_whole);
        if let Some(memory) = context.memory().filter(|_| matches!(request.output, Output::Lines | Output::Symbols)) {
            memory.record_hits(&self.path, hits.map(|line| (line.number, &*line.text)).collect());
        }
    }
}

fn run(
    context: &Context,
    request: &Request,
    mut emit: impl FnMut(Matches) -> ControlFlow<()> + Send,
) -> Result<Skipped> {
    let own_name = symbols::own_name(&request.pattern).filter(|_| request.output == Output::Definitions);
    let pattern = own_name.as_ref().unwrap_or(&request.pattern);
    let matcher = pattern.matcher(request.multiline)?;
    let (start, walk, include) = context.open_scope(&request.scope)?;
    let worker = || Worker::new(context, request, matcher.clone());
    context.job.begin("searching");
    if start.kind() != Some(Kind::Directory) {
        return worker().search_named(&start, &mut emit);
    }
    // The index knows files only as they read without a named encoding.
    let index = context.index.as_ref().filter(|_| request.encoding.is_none());
    let largest = request.max_file_size.unwrap_or(u64::MAX);
    let lookup = index.map(|index| Lookup::for_text(index, &context.sandbox, pattern, largest)).transpose()?;
    let walk =
        Walk { recall: lookup.as_ref().map(|lookup| lookup as _), resumes_at: request.resumes_at.as_deref(), ..walk };
    let visit = |(worker, include): &mut (Worker, Globs), entry: &Visit, found: &mut Found<Matches>| {
        if entry.is_candidate(include, &mut found.skipped)
            && (request.output != Output::Definitions || Language::is_possible(entry.name))
            && !entry.is_unwanted()
            && let Err(why) = worker.search_entry(entry, lookup.as_ref(), found)
        {
            found.skipped.add(why, entry.path);
        }
    };
    let skipped = walk.run(&start, || (worker(), include.clone()), visit, emit)?;
    if let Some(lookup) = lookup.filter(|_| request.scope.depth.is_none()) {
        lookup.finish(start.path, request.scope.include_ignored);
    }
    Ok(skipped)
}

/// The allowed directories that exist and lie in no other.
pub fn everywhere(context: &Context) -> Vec<PathBuf> {
    let roots = || context.sandbox.roots().filter(|root| root.is_available()).map(|root| &root.path);
    roots().filter(|root| !roots().any(|other| other != *root && root.starts_with(other))).cloned().collect()
}

/// Searches each of `paths` in place of the scope's own. Where they overlap, a file is reported once.
pub fn run_on_each(
    context: &Context,
    paths: &[PathBuf],
    mut request: Request,
    mut emit: impl FnMut(Matches) -> ControlFlow<()> + Send,
) -> Result<Skipped> {
    let mut skipped = Skipped::default();
    let mut flow = ControlFlow::Continue(());
    let mut reported = HashSet::new();
    for path in paths {
        if paths.len() > 1 && passes_over(context, path, request.scope.include_ignored, &mut skipped) {
            continue;
        }
        request.scope.path.clone_from(path);
        // Kept apart until this path is done, since a file named directly comes in pieces.
        let mut newly_reported = Vec::new();
        let searched = run(context, &request, |matches| {
            if paths.len() > 1 {
                if reported.contains(&matches.path) {
                    return ControlFlow::Continue(());
                }
                newly_reported.push(matches.path.clone());
            }
            flow = emit(matches);
            flow
        });
        reported.extend(newly_reported);
        match searched {
            Ok(more) => skipped.absorb(more),
            Err(error) => match skip_for(&error) {
                Some(why) if paths.len() > 1 => skipped.add(why, path),
                _ => return Err(error),
            },
        }
        if flow.is_break() || skipped.timed_out {
            break;
        }
    }
    Ok(skipped)
}

impl Request {
    /// A hash of all that decides its results in one tree, whichever page of them is wanted.
    pub fn identity(&self, context: &Context, top: &Path) -> u64 {
        let whole = Self { most_in_a_file: None, resumes_at: None, ..self.clone() };
        let rules = std::sync::Arc::as_ptr(&context.sandbox);
        xxhash_rust::xxh3::xxh3_64(format!("{whole:?} {top:?} {rules:?}").as_bytes())
    }

    /// Likely reasons why nothing was found.
    pub fn reasons_for_nothing(&self) -> impl Iterator<Item = Note> {
        let only_definitions = (self.output == Output::Definitions)
            .then(|| "only the names of definitions in source files were searched".into());
        [self.pattern.advice(), self.pattern.multiline_advice().filter(|_| !self.multiline), only_definitions]
            .into_iter()
            .flatten()
    }
}
