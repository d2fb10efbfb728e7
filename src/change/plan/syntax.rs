//! Says where a change breaks a file's syntax, and refuses one that would break a notebook.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Plan;
use super::preview::{Draft, Effect, Verb};
use crate::advice::Note;
use crate::code::{Language, SyntaxError};
use crate::display::{Shown, count};
use crate::document::{self, Format, Notebook};
use crate::error::{Code, Error, Result};
use crate::job::Job;
use crate::limits::SOURCE_BYTES;
use crate::sandbox::scheduler;
use crate::text::decode;

/// A change to many files is not held up for longer.
const MOST_TIME: Duration = Duration::from_secs(1);
const MOST_NOTES: usize = 5;
/// Files are loaded this many bytes at a time, and then checked on all cores.
const BYTES_AT_ONCE: usize = 4 << 20;

/// A changed file whose language is known, or may be.
struct Candidate<'a> {
    effect: &'a Effect,
    sides: [Arc<Vec<u8>>; 2],
    /// None until it has been checked.
    verdict: Option<Option<SyntaxError>>,
}

/// One change's check of its files, and what that has found so far.
struct Checker<'a> {
    job: &'a Job,
    deadline: Instant,
    waiting: Vec<Candidate<'a>>,
    waiting_bytes: usize,
    broken: Vec<(&'a Path, SyntaxError)>,
    unchecked: usize,
}

impl<'a> Checker<'a> {
    fn new(job: &'a Job) -> Self {
        let deadline = Instant::now() + MOST_TIME;
        Self { job, deadline, waiting: Vec::new(), waiting_bytes: 0, broken: Vec::new(), unchecked: 0 }
    }

    fn add(&mut self, effect: &'a Effect, sides: [Arc<Vec<u8>>; 2]) -> Result<()> {
        self.waiting_bytes += sides[0].len() + sides[1].len();
        self.waiting.push(Candidate { effect, sides, verdict: None });
        if self.waiting_bytes < BYTES_AT_ONCE { Ok(()) } else { self.check_waiting() }
    }

    fn check_waiting(&mut self) -> Result<()> {
        let check = |(): &mut (), Candidate { effect, sides, verdict }: &mut Candidate| {
            if Instant::now() >= self.deadline {
                return;
            }
            let name = effect.path.file_name().unwrap_or_default();
            *verdict = match sides.each_ref().map(|side| decode(side, effect.encoding)) {
                [Ok((old, _)), Ok((new, _))] => document::added_error(name, &old, &new, self.job).ok(),
                _ => Some(None),
            };
        };
        scheduler::for_each(self.waiting.iter_mut(), || (), check);
        for Candidate { effect, verdict, .. } in self.waiting.drain(..) {
            self.unchecked += usize::from(verdict.is_none());
            self.broken.extend(verdict.flatten().map(|error| (&*effect.path, error)));
        }
        self.waiting_bytes = 0;
        self.job.check()
    }
}

impl Plan<'_> {
    pub(in crate::change) fn check_syntax(&mut self) -> Result<()> {
        // An undo may bring back what was broken before.
        if !self.undoes.is_empty() {
            return Ok(());
        }
        let mut checker = Checker::new(&self.context.job);
        for draft in &self.drafts {
            let Draft { effect, sides: Some(_) } = draft else { continue };
            if Format::names_notebook(effect.path.file_name().unwrap_or_default()) {
                let Ok([old, new]) = draft.load(&mut self.resolver.dirs, u64::MAX) else { continue };
                check_notebook(&old, &new).map_err(|error| error.within(&effect.path))?;
                continue;
            }
            let Some(largest) = largest_checked(effect) else { continue };
            if Instant::now() > checker.deadline {
                checker.unchecked += 1;
            } else if let Ok(sides) = draft.load(&mut self.resolver.dirs, largest) {
                checker.add(effect, sides)?;
            }
        }
        checker.check_waiting()?;
        let Checker { broken, unchecked, .. } = checker;
        let notes = broken.iter().take(MOST_NOTES).map(|(path, error)| {
            format!("this leaves a syntax error in {}, near line {}: {}", path.shown(), error.line, error.cause.shown())
        });
        let more = broken.len().checked_sub(MOST_NOTES).filter(|more| *more > 0);
        let more = more.map(|more| format!("it breaks the syntax of {} too", count(more, "other file")));
        let unchecked =
            (unchecked > 0).then(|| format!("{} could not be checked for new errors", count(unchecked, "file")));
        self.notes.extend(notes.chain(more).chain(unchecked).map(Note::new));
        Ok(())
    }
}

/// The size up to which a file is checked. None if it has no syntax.
fn largest_checked(effect: &Effect) -> Option<u64> {
    let name = effect.path.file_name().unwrap_or_default();
    match Language::of(name, "") {
        Some(language) if language.has_syntax() => Some(SOURCE_BYTES),
        // Only a small file's first line is worth reading to learn its language.
        None if Language::is_possible(name) && effect.action != Verb::Append => Some(256 << 10),
        Some(_) | None => None,
    }
}

/// Refuses to turn a notebook, or an empty file, into something that is none.
pub(super) fn check_notebook(old: &[u8], new: &[u8]) -> Result<()> {
    match Notebook::parse(new) {
        Err(error) if old.is_empty() || Notebook::parse(old).is_ok() => {
            Err(Error::new(Code::Document, format!("after this change, {}", error.cause))
                .hint("Change its cells as a read shows them. A new one's text may be cells too, each after a line such as \"--- cell (code) ---\"."))
        }
        Ok(_) | Err(_) => Ok(()),
    }
}
