//! Keeps what the searcher finds in one file.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use grep_matcher::Matcher;
use grep_regex::RegexMatcher;
use grep_searcher::{Searcher, Sink, SinkContext, SinkMatch};

use super::{Line, Matches, Output, Request};
use crate::sandbox::{Skip, Skipped, Unsearched};
use crate::text;

/// A file named directly emits its lines in batches of this many.
const PIECE: usize = 2048;

pub struct Collector<'a> {
    pub request: &'a Request,
    pub path: &'a Path,
    /// A callback that streams lines in batches. Set only for a single file, where no reordering is needed.
    pub emit: Option<&'a mut dyn FnMut(Matches) -> ControlFlow<()>>,
    pub lines: Vec<Line>,
    pub count: u64,
    /// How much of `count` has been emitted already.
    handed_over: u64,
    pub is_guessed: bool,
    /// What of a document could not be searched, and why.
    pub unsearched: Option<String>,
}

impl<'a> Collector<'a> {
    pub fn new(
        request: &'a Request,
        path: &'a Path,
        emit: Option<&'a mut dyn FnMut(Matches) -> ControlFlow<()>>,
    ) -> Self {
        Self { request, path, emit, lines: Vec::new(), count: 0, handed_over: 0, is_guessed: false, unsearched: None }
    }

    /// Whether a wrong guess at the file's encoding could have hidden a match.
    fn may_have_missed(&self) -> bool {
        self.is_guessed && self.count == 0 && self.request.pattern.depends_on_encoding()
    }

    /// Records whatever may have hidden a match.
    pub fn add_doubts(&mut self, skipped: &mut Skipped) {
        if self.may_have_missed() {
            skipped.add(Skip::Guessed, self.path);
        }
        skipped.unsearched.extend(self.unsearched.take().map(|why| Unsearched { path: self.path.to_owned(), why }));
    }

    fn has_enough(&self) -> bool {
        self.request.most_in_a_file.is_some_and(|most| self.count >= most)
    }

    pub fn take(&mut self) -> Option<Matches> {
        let count = self.count - std::mem::replace(&mut self.handed_over, self.count);
        (count > 0 || !self.lines.is_empty()).then(|| Matches {
            path: self.path.to_owned(),
            count,
            lines: std::mem::take(&mut self.lines),
        })
    }
}

pub struct CollectorSink<'s, 'a> {
    pub collector: &'s mut Collector<'a>,
    pub matcher: &'s RegexMatcher,
}

impl CollectorSink<'_, '_> {
    /// Whether a matching line would match in composed form too, where a letter cannot be taken without its accent.
    fn has_whole_match(&self, bytes: &[u8]) -> bool {
        if bytes.is_ascii() {
            return true;
        }
        let Ok(line) = str::from_utf8(bytes) else { return true };
        let mut is_whole = None;
        _ = self.matcher.find_iter(bytes, |found| {
            let is_split = text::ends_inside_character(line, found.end());
            is_whole = Some(!is_split);
            is_split
        });
        is_whole != Some(false)
    }

    /// Keeps a line, and says whether to go on.
    fn push(&mut self, number: Option<u64>, bytes: &[u8], is_match: bool) -> bool {
        let request = self.collector.request;
        let matcher = self.matcher;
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
        self.collector.lines.push(Line {
            number: number.unwrap_or(0),
            text: text.into_owned(),
            is_match,
            spans,
            symbol: None,
        });
        if self.collector.lines.len() < PIECE || self.collector.emit.is_none() || request.output != Output::Lines {
            return true;
        }
        let piece = self.collector.take();
        piece.zip(self.collector.emit.as_mut()).is_none_or(|(piece, emit)| emit(piece).is_continue())
    }
}

impl Sink for CollectorSink<'_, '_> {
    type Error = io::Error;

    fn matched(&mut self, searcher: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        if self.collector.has_enough() {
            return Ok(false);
        }
        if !self.has_whole_match(found.bytes()) {
            return Ok(true);
        }
        if self.collector.request.output == Output::Count && !searcher.multi_line() {
            self.collector.count += 1;
            return Ok(true);
        }
        // A match may span lines, and each counts.
        for (further, line) in (0..).zip(found.lines()) {
            self.collector.count += 1;
            let goes_on = match self.collector.request.output {
                Output::Files => false,
                Output::Count => true,
                Output::Lines | Output::Symbols | Output::Definitions => {
                    self.push(found.line_number().map(|first| first + further), line, true)
                }
            };
            if !goes_on {
                return Ok(false);
            }
            if self.collector.has_enough() {
                break;
            }
        }
        Ok(true)
    }

    fn context(&mut self, _: &Searcher, line: &SinkContext) -> io::Result<bool> {
        Ok(!(self.collector.has_enough() && *line.kind() == grep_searcher::SinkContextKind::Before)
            && self.push(line.line_number(), line.bytes(), false))
    }
}
