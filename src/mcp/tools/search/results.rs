//! Collects a search's results as they come, and renders one page of them.

use std::fmt::Write;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use super::nothing_found;
use crate::advice::Note;
use crate::display::{self, Shown};
use crate::mcp::reply::pages::{Items, largest};
use crate::mcp::reply::{Renderer, Reply};
use crate::ops::search::{Matches, Output};

/// The results of one page: matching lines, or files.
pub(super) struct Results {
    output: Output,
    context: u64,
    /// How many are wanted.
    most: usize,
    pub files: Vec<Matches>,
    /// Results in `files` that belong to earlier pages.
    earlier: usize,
    /// All results in `files`.
    held: usize,
    bytes: usize,
    pub has_more: bool,
    /// For a count: the matching lines and files of all pages.
    total_lines: u64,
    total_files: u64,
}

impl Results {
    pub(super) fn new(output: Output, context: u64, most: usize, earlier: usize) -> Self {
        Self {
            output,
            context,
            most,
            files: Vec::new(),
            earlier,
            held: 0,
            bytes: 0,
            has_more: false,
            total_lines: 0,
            total_files: 0,
        }
    }

    /// Keeps a piece, and says whether the page wants more.
    pub(super) fn take(&mut self, piece: Matches, budget: usize) -> ControlFlow<()> {
        self.total_lines += piece.count;
        self.total_files += 1;
        if !self.has_more {
            let was_full = self.bytes > budget;
            self.add(piece);
            self.has_more = was_full || self.found() > self.most;
        }
        if self.has_more && self.output != Output::Count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub(super) fn page(&self, renderer: &Renderer, mut notes: Vec<Note>, is_partial: bool) -> Reply {
        let count = self.found().min(self.most);
        let wanted = self.context as usize;
        // The match itself must show, however much context was asked for.
        let context = largest(wanted, |context| self.render(count.min(1), context as u64).len() <= renderer.budget / 2);
        if context < wanted {
            notes.push(format!("context was cut to {context} lines at the ends to fit").into());
        }
        if self.output == Output::Count && self.total_lines > 0 {
            let lines = display::count(self.total_lines, "matching line");
            let files = display::count(self.total_files, "file");
            let extent = if is_partial { "so far" } else { "in all" };
            notes.insert(0, format!("{lines} in {files} {extent}").into());
        }
        let render =
            |shown| if shown == 0 { nothing_found(is_partial).to_owned() } else { self.render(shown, context as u64) };
        renderer.page(Items { count, has_more: self.has_more, render: &render }, notes)
    }

    fn results_in(&self, file: &Matches) -> usize {
        if self.output.has_lines() { file.count as usize } else { 1 }
    }

    fn add(&mut self, piece: Matches) {
        // What lies wholly on earlier pages is dropped, but for the last piece, which may hold this page's context.
        if self.held <= self.earlier {
            let tail = self.files.pop().filter(|last| last.path == piece.path);
            let kept = tail.as_ref().map_or(0, |tail| tail.lines.len().saturating_sub(self.context as usize));
            self.files =
                tail.map(|mut tail| Matches { lines: tail.lines.split_off(kept), ..tail }).into_iter().collect();
            let held = self.files.iter().flat_map(|file| &file.lines).filter(|line| line.is_match).count();
            self.earlier = self.earlier - self.held + held;
            self.held = held;
            self.bytes = 0;
        } else {
            self.bytes +=
                piece.path.as_os_str().len().min(8) + piece.lines.iter().map(|line| line.text.len() + 3).sum::<usize>();
        }
        self.held += self.results_in(&piece);
        match self.files.last_mut().filter(|last| last.path == piece.path) {
            Some(last) => last.lines.extend(piece.lines),
            None => self.files.push(piece),
        }
    }

    /// Where a later page can resume: each file, with the number of results before it. The first is left out, since
    /// it may be held only in part.
    pub(super) fn starts(&self, offset: usize) -> Vec<(usize, PathBuf)> {
        let mut before = offset + self.held - self.earlier;
        let start = |file: &Matches| {
            before -= self.results_in(file);
            (before, file.path.clone())
        };
        let mut starts: Vec<_> = self.files.iter().skip(1).rev().map(start).collect();
        starts.reverse();
        starts
    }

    pub(super) fn found(&self) -> usize {
        self.held.saturating_sub(self.earlier)
    }

    /// The first `shown` results, with up to `context` lines around each.
    fn render(&self, shown: usize, context: u64) -> String {
        let mut text = String::new();
        let mut to_skip = self.earlier;
        let mut left = shown;
        for file in &self.files {
            let count = match self.output {
                Output::Files | Output::Count => 1,
                Output::Definitions => file.lines.len(),
                Output::Lines | Output::Symbols => file.lines.iter().filter(|line| line.is_match).count(),
            };
            let wanted = to_skip.min(count)..to_skip.saturating_add(left).min(count);
            to_skip = to_skip.saturating_sub(count);
            left -= wanted.len();
            if wanted.is_empty() {
                continue;
            }
            match self.output {
                Output::Files => _ = writeln!(text, "{}", file.path.shown()),
                Output::Count => _ = writeln!(text, "{}:{}", file.path.shown(), file.count),
                Output::Definitions => write_definitions(&mut text, file, wanted),
                Output::Lines | Output::Symbols => write_matches(&mut text, file, wanted, context),
            }
        }
        text.pop();
        text
    }
}

fn write_definitions(text: &mut String, file: &Matches, wanted: Range<usize>) {
    _ = writeln!(text, "{}", file.path.shown());
    for line in &file.lines[wanted] {
        if let Some(symbol) = &line.symbol {
            _ = writeln!(text, "{symbol}: {}", display::sanitized(&line.text));
        }
    }
}

/// `wanted` indexes the file's matching lines, and is not empty.
fn write_matches(text: &mut String, file: &Matches, wanted: Range<usize>, context: u64) {
    let numbers: Vec<u64> = file.lines.iter().filter(|line| line.is_match).map(|line| line.number).collect();
    let (first, last) = (numbers[wanted.start], numbers[wanted.end - 1]);
    if !text.is_empty() {
        text.push('\n');
    }
    _ = writeln!(text, "{}", file.path.shown());
    let with_context = first.saturating_sub(context)..=last.saturating_add(context);
    let mut symbol = None;
    for line in file.lines.iter().filter(|line| with_context.contains(&line.number)) {
        if symbol != line.symbol.as_ref() {
            symbol = line.symbol.as_ref();
            _ = writeln!(text, "{}", symbol.map_or("(top level)".to_owned(), ToString::to_string));
        }
        // Another page's match is only context here.
        let mark = if line.is_match && (first..=last).contains(&line.number) { ':' } else { '-' };
        _ = writeln!(text, "{}{mark}{}", line.number, line.text);
    }
}
