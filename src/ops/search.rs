//! Finds the lines that match a pattern, in a file or a tree, and gives them in order as they are found.

use std::ffi::OsStr;
use std::io;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use grep_matcher::Matcher;
use grep_regex::RegexMatcher;
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};
use serde::Serialize;

use super::long_lines::LineGauge;
use super::several::{passes_over, skip_for};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::index::{Cursor, Index, Lookup, Scanned, scan};
use crate::sandbox::{Found, Globs, Kind, OpenFile, Place, Scope, Skip, Skipped, Visit, Walk};
use crate::text::{self, Encoding, Pattern, Source};
use crate::{display, document, limits};

/// A file named directly emits its lines in batches of this many.
const PIECE: usize = 2048;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Output {
    #[default]
    Lines,
    Files,
    Count,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub scope: Scope,
    pub pattern: Pattern,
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
}

#[derive(Debug, Serialize)]
pub struct Line {
    pub number: u64,
    pub text: String,
    pub is_match: bool,
    /// In bytes of `text`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Range<usize>>,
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

fn run(
    context: &Context,
    index: Option<&Arc<Index>>,
    request: &Request,
    mut emit: impl FnMut(Matches) -> ControlFlow<()> + Send,
) -> Result<Skipped> {
    let matcher = request.pattern.within_lines()?;
    let (start, walk, include) = context.open_scope(&request.scope)?;
    let worker = || Worker::new(context, request, matcher.clone());
    context.job.begin("searching");
    if start.kind() != Some(Kind::Directory) {
        return worker().search_named(&start, &mut emit);
    }
    // The index knows files only as they read without a named encoding.
    let index = index.filter(|_| request.encoding.is_none());
    let lookup = index.map(|index| Lookup::new(index, &request.pattern)).transpose()?;
    let recall = |stamp: &_| index?.listing(stamp);
    let walk = Walk { recall: lookup.as_ref().is_some_and(Lookup::is_worthwhile).then_some(&recall), ..walk };
    let visit = |(worker, include): &mut (Worker, Globs), entry: &Visit, found: &mut Found<Matches>| {
        if entry.is_candidate(include, &mut found.skipped)
            && !entry.is_unwanted()
            && let Err(why) = worker.search_entry(entry, lookup.as_ref(), found)
        {
            found.skipped.add(why, entry.path);
        }
    };
    let skipped = walk.run(&start, || (worker(), include.clone()), visit, emit)?;
    if let Some(lookup) = lookup {
        lookup.finish(context, &request.scope, start.path);
    }
    Ok(skipped)
}

/// The allowed directories that exist and lie in no other.
pub fn everywhere(context: &Context) -> Vec<PathBuf> {
    let roots = || context.sandbox.roots().filter(|root| root.is_available()).map(|root| &root.path);
    roots().filter(|root| !roots().any(|other| other != *root && root.starts_with(other))).cloned().collect()
}

/// Searches each of `paths` in place of the scope's own.
pub fn run_on_each(
    context: &Context,
    index: Option<&Arc<Index>>,
    paths: &[PathBuf],
    mut request: Request,
    mut emit: impl FnMut(Matches) -> ControlFlow<()> + Send,
) -> Result<Skipped> {
    let (mut skipped, mut flow) = (Skipped::default(), ControlFlow::Continue(()));
    for path in paths {
        if paths.len() > 1 && passes_over(context, path, request.scope.include_ignored, &mut skipped) {
            continue;
        }
        request.scope.path.clone_from(path);
        let searched = run(context, index, &request, |matches| {
            flow = emit(matches);
            flow
        });
        match searched {
            Ok(more) => skipped.absorb(more),
            Err(error) => skipped.add(skip_for(&error).filter(|_| paths.len() > 1).ok_or(error)?, path),
        }
        if flow.is_break() || skipped.timed_out {
            break;
        }
    }
    Ok(skipped)
}

struct Worker<'a> {
    context: &'a Context,
    request: &'a Request,
    matcher: RegexMatcher,
    searcher: Searcher,
    buffer: Vec<u8>,
    cursor: Cursor,
}

fn searcher(request: &Request) -> Searcher {
    let shows_lines = request.output == Output::Lines;
    let (before, after) = if shows_lines { request.context } else { (0, 0) };
    let mut builder = SearcherBuilder::new();
    builder.line_number(shows_lines).before_context(before).after_context(after).bom_sniffing(false);
    // 1 MiB of slack, so that a long line hits `LineGauge`'s limit first.
    builder.heap_limit(Some(limits::LINE_BYTES + (1 << 20))).build()
}

impl<'a> Worker<'a> {
    fn new(context: &'a Context, request: &'a Request, matcher: RegexMatcher) -> Self {
        Self { context, request, matcher, searcher: searcher(request), buffer: Vec::new(), cursor: Cursor::default() }
    }

    fn search_entry(&mut self, entry: &Visit, lookup: Option<&Lookup>, found: &mut Found<Matches>) -> Result<(), Skip> {
        let check_size = |size: u64| {
            if self.request.max_file_size.is_some_and(|most| size > most) { Err(Skip::TooLarge) } else { Ok(()) }
        };
        if let Some((size, verdict)) = lookup.and_then(|lookup| lookup.rules_out(&mut self.cursor, entry)) {
            return check_size(size).and(verdict);
        }
        let (file, meta) = entry.open()?;
        check_size(meta.size())?;
        let (file, mut collector) = (OpenFile { file, size: meta.size() }, self.collector(entry.path, None));
        let encoding =
            self.request.encoding.and_then(|named| text::encoding_in_tree(&file.bytes(0..text::EVIDENCE).ok()?, named));
        let searched = self.search(&file, entry.name, encoding, self.request.documents, &mut collector);
        found.items.extend(collector.take());
        if collector.may_have_missed() {
            found.skipped.add(Skip::Guessed, entry.path);
        }
        searched.map_err(|(why, _)| why)
    }

    /// A file named directly is searched at any size and of any kind, and what stops that is an error.
    fn search_named(&mut self, place: &Place, emit: &mut dyn FnMut(Matches) -> ControlFlow<()>) -> Result<Skipped> {
        let file = OpenFile::new(place)?;
        let mut collector = self.collector(&place.path, Some(&mut *emit));
        let searched =
            self.search(&file, place.path.file_name().unwrap_or_default(), self.request.encoding, true, &mut collector);
        let mut skipped = Skipped::default();
        if collector.may_have_missed() {
            skipped.add(Skip::Guessed, &place.path);
        }
        if let Some(matches) = collector.take() {
            _ = emit(matches);
        }
        match (searched, self.context.job.check()) {
            (Ok(()), _) => {}
            (Err(_), Err(stop)) if stop.code == Code::Timeout => skipped.timed_out = true,
            (Err((_, Some(error))), _) | (_, Err(error)) => return Err(error.within(&place.path)),
            (Err((why, None)), _) => skipped.add(why, &place.path),
        }
        Ok(skipped)
    }

    fn collector<'c>(
        &self,
        path: &'c Path,
        emit: Option<&'c mut dyn FnMut(Matches) -> ControlFlow<()>>,
    ) -> Collector<'c>
    where
        'a: 'c,
    {
        Collector { request: self.request, path, emit, lines: Vec::new(), count: 0, handed_over: 0, is_guessed: false }
    }

    fn search(
        &mut self,
        file: &OpenFile,
        name: &OsStr,
        encoding: Option<Encoding>,
        documents: bool,
        collector: &mut Collector,
    ) -> Result<(), (Skip, Option<Error>)> {
        let (job, matcher) = (&self.context.job, &self.matcher);
        let sink = CollectorSink { collector, matcher };
        match scan(file, name, encoding, &mut self.buffer, job).map_err(|why| (why, None))? {
            Scanned::Whole(text, charset) => {
                sink.collector.is_guessed = charset.guessed;
                self.searcher.search_slice(matcher, text.as_bytes(), sink)
            }
            Scanned::Stream(mut reader) => {
                let mut gauge = LineGauge::new(&mut reader, self.searcher.before_context(), job);
                let searched = self.searcher.search_reader(matcher, &mut gauge, sink);
                if gauge.permit.is_some() {
                    // Free the grown buffer before the permit passes to another search.
                    self.searcher = searcher(self.request);
                }
                collector.is_guessed = reader.charset().guessed;
                searched
            }
            Scanned::Document(_) if !documents => return Err((Skip::Document, None)),
            Scanned::Document(format) => {
                self.context
                    .check_size(sink.collector.path, file.size)
                    .map_err(|error| (Skip::TooLarge, Some(error)))?;
                let bytes = file.bytes(0..file.size).map_err(|_| (Skip::Unreadable, None))?;
                let text = document::extract(format, &bytes, job).map_err(|error| (Skip::Unreadable, Some(error)))?;
                self.searcher.search_slice(matcher, text.as_bytes(), sink)
            }
        }
        .map_err(|cause| {
            let error = Error::io("search", collector.path, &cause);
            (if error.code == Code::Limit { Skip::LongLine } else { Skip::Unreadable }, Some(error))
        })
    }
}

struct Collector<'a> {
    request: &'a Request,
    path: &'a Path,
    /// A callback that streams lines in batches. Set only for a single file, where no reordering is needed.
    emit: Option<&'a mut dyn FnMut(Matches) -> ControlFlow<()>>,
    lines: Vec<Line>,
    count: u64,
    handed_over: u64,
    is_guessed: bool,
}

impl Collector<'_> {
    /// Whether a wrong guess at the file's encoding could have hidden a match.
    fn may_have_missed(&self) -> bool {
        self.is_guessed && self.count == 0 && self.request.pattern.depends_on_encoding()
    }

    fn has_enough(&self) -> bool {
        self.request.most_in_a_file.is_some_and(|most| self.count >= most)
    }

    fn take(&mut self) -> Option<Matches> {
        let count = self.count - std::mem::replace(&mut self.handed_over, self.count);
        (count > 0 || !self.lines.is_empty()).then(|| Matches {
            path: self.path.to_owned(),
            count,
            lines: std::mem::take(&mut self.lines),
        })
    }
}

struct CollectorSink<'s, 'a> {
    collector: &'s mut Collector<'a>,
    matcher: &'s RegexMatcher,
}

impl CollectorSink<'_, '_> {
    /// Whether a matching line would match in composed form too, where a letter cannot be taken without its accent.
    fn has_whole_match(&self, bytes: &[u8]) -> bool {
        let Some(line) = (!bytes.is_ascii()).then(|| str::from_utf8(bytes).ok()).flatten() else { return true };
        let mut is_whole = None;
        _ = self.matcher.find_iter(bytes, |found| !*is_whole.insert(!text::ends_inside_character(line, found.end())));
        is_whole != Some(false)
    }

    /// Keeps a line, and says whether to go on.
    fn push(&mut self, number: Option<u64>, bytes: &[u8], is_match: bool) -> bool {
        let (request, matcher) = (self.collector.request, self.matcher);
        let bytes = bytes.strip_suffix(b"\n").map_or(bytes, |line| line.strip_suffix(b"\r").unwrap_or(line));
        let line = String::from_utf8_lossy(bytes);
        let text = match request.longest_shown.filter(|longest| line.len() > *longest) {
            Some(longest) => {
                text::window(&line, matcher.find(bytes).ok().flatten().map_or(0, |found| found.start()), longest)
            }
            None => (*line).into(),
        };
        let mut spans = Vec::new();
        if is_match && request.spans {
            _ = matcher.find_iter(text.as_bytes(), |found| {
                let span = found.start()..found.end();
                if !span.is_empty() && text.get(span.clone()).is_some() {
                    spans.push(span);
                }
                true
            });
        }
        self.collector.lines.push(Line { number: number.unwrap_or(0), text: text.into_owned(), is_match, spans });
        if self.collector.lines.len() < PIECE || self.collector.emit.is_none() {
            return true;
        }
        let piece = self.collector.take();
        piece.zip(self.collector.emit.as_mut()).is_none_or(|(piece, emit)| emit(piece).is_continue())
    }
}

impl Sink for CollectorSink<'_, '_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        if self.collector.has_enough() {
            return Ok(false);
        }
        if !self.has_whole_match(found.bytes()) {
            return Ok(true);
        }
        self.collector.count += 1;
        Ok(match self.collector.request.output {
            Output::Files => false,
            Output::Count => true,
            Output::Lines => self.push(found.line_number(), found.bytes(), true),
        })
    }

    fn context(&mut self, _: &Searcher, line: &SinkContext) -> io::Result<bool> {
        Ok(!(self.collector.has_enough() && *line.kind() == grep_searcher::SinkContextKind::Before)
            && self.push(line.line_number(), line.bytes(), false))
    }
}
