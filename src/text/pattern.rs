//! A search pattern, compiled for finding lines or for replacing across them.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex::{Regex, RegexBuilder};

use super::endings::Unified;
use super::equivalence::in_any_form;
use crate::advice::{Note, Term, advice};
use crate::display::{Shown, clipped};
use crate::error::{Code, Error, Result};
use crate::job::lock;
use crate::limits;

/// A matcher that took no longer to compile is small enough to keep.
const QUICK_TO_COMPILE: Duration = Duration::from_millis(5);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub text: String,
    pub regex: bool,
    pub case_sensitive: bool,
    pub word: bool,
}

impl Pattern {
    /// The pattern as a regular expression, less its case and word settings.
    pub fn source(&self) -> String {
        in_any_form(if self.regex { self.text.clone() } else { regex::escape(&Unified::new(&self.text).text) })
    }

    /// Whether what it finds depends on how bytes outside ASCII are decoded.
    pub fn depends_on_encoding(&self) -> bool {
        !self.text.is_ascii() || self.regex && [r"\x", r"\u", r"\p"].iter().any(|escape| self.text.contains(escape))
    }

    /// A likely reason for finding nothing.
    pub fn advice(&self) -> Option<Note> {
        let looks_like_regex = [".*", ".+", "\\", "|", "^", "["].iter().any(|sign| self.text.contains(sign));

        if self.regex || !looks_like_regex {
            return None;
        }
        Some(Note::new("the pattern was taken literally").advise(advice![
            "set ",
            Term::Regex,
            " if it is a regular expression"
        ]))
    }

    /// Parses the pattern alone, so that an error points into what the caller wrote.
    pub fn syntax(&self) -> Result<regex_syntax::hir::Hir> {
        if self.text.is_empty() {
            return Err(Error::new(Code::InvalidPattern, "The pattern is empty").hint("Give the text to look for."));
        }
        if self.text.len() > limits::PATTERN_BYTES / 64 {
            return Err(self.failure("it exceeds size limit"));
        }
        let mut parser = regex_syntax::ParserBuilder::new();
        parser.case_insensitive(!self.case_sensitive).multi_line(true).crlf(true).utf8(false);
        parser.build().parse(&self.source()).map_err(|cause| self.failure(cause))
    }

    /// Literal text as a document may have set it: wrapped over lines, or with other quotes and dashes.
    pub fn as_typeset(&self) -> Option<Self> {
        if self.regex {
            return None;
        }
        let loosen = |character: char| match character {
            '\'' | '‘' | '’' | 'ʼ' => "['‘’ʼ´`]".to_owned(),
            '"' | '“' | '”' | '„' => "[\"“”„«»]".to_owned(),
            '-' | '‐' | '‑' | '–' | '−' => r"[-‐‑–—−]\n?".to_owned(),
            other => regex::escape(other.encode_utf8(&mut [0; 4])),
        };
        let word = |word: &str| {
            let characters: Vec<char> = word.chars().collect();
            // A word that was broken at its own hyphen has been joined without it.
            let is_inner = |at: usize| {
                at > 0
                    && characters[at - 1].is_alphabetic()
                    && characters.get(at + 1).is_some_and(|next| next.is_lowercase())
            };
            (0..characters.len())
                .map(|at| {
                    if characters[at] == '-' && is_inner(at) {
                        format!("(?:{})?", loosen('-'))
                    } else {
                        loosen(characters[at])
                    }
                })
                .collect::<String>()
        };
        let words: Vec<String> = self.text.split(char::is_whitespace).map(word).collect();
        Some(Self { text: words.join(r"(?:\s|~~|<br>)+"), regex: true, ..self.clone() })
    }

    /// A likely reason for finding nothing line by line.
    pub fn multiline_advice(&self) -> Option<Note> {
        let may_span = self.regex && [r"\s+", r"\s*", r"[\s", r"[^", "(?s"].iter().any(|sign| self.text.contains(sign));
        may_span.then(|| {
            Note::new("each line was searched by itself").advise(advice![Term::Multiline, " lets a match span lines"])
        })
    }

    /// For a search. It has a line terminator unless it spans lines, as it does if it holds a line break.
    pub fn matcher(&self, multiline: bool) -> Result<RegexMatcher> {
        // Compiling it again would take a fifth of the time of a search's next page.
        static LAST: Mutex<Option<(Pattern, bool, RegexMatcher)>> = Mutex::new(None);
        if let Some((pattern, spans_lines, matcher)) = &*lock(&LAST)
            && (pattern, *spans_lines) == (self, multiline)
        {
            return Ok(matcher.clone());
        }
        let started = Instant::now();
        let matcher = self.compile(multiline)?;
        if started.elapsed() < QUICK_TO_COMPILE {
            *lock(&LAST) = Some((self.clone(), multiline, matcher.clone()));
        }
        Ok(matcher)
    }

    fn compile(&self, multiline: bool) -> Result<RegexMatcher> {
        self.syntax()?;
        let mut builder = RegexMatcherBuilder::new();
        // `crlf` makes `$` match before CRLF. Lines still end at LF alone, which keeps the searcher's fast path.
        builder.multi_line(true).crlf(true).line_terminator((!multiline).then_some(b'\n'));
        builder.case_insensitive(!self.case_sensitive).word(self.word).size_limit(limits::PATTERN_BYTES);
        builder.dfa_size_limit(16 << 20).build(&self.source()).or_else(|cause| match cause.kind() {
            grep_regex::ErrorKind::NotAllowed(_) if !multiline => self.compile(true),
            _ => Err(self.failure(cause)),
        })
    }

    /// For text whose CRLFs are read as LF.
    pub(super) fn across_lines(&self) -> Result<Regex> {
        self.syntax()?;
        let source =
            if self.word { format!(r"\b{{start-half}}(?:{})\b{{end-half}}", self.source()) } else { self.source() };
        let mut builder = RegexBuilder::new(&source);
        builder.case_insensitive(!self.case_sensitive).multi_line(true).size_limit(limits::PATTERN_BYTES);
        builder.build().map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: impl ToString) -> Error {
        let cause = cause.to_string();
        let pattern = clipped(&self.text.shown(), 200).into_owned();
        if cause.contains("size limit") {
            return Error::new(Code::Limit, format!("The pattern \"{pattern}\" is past the limit of 64 MiB compiled"))
                .hint("Use a shorter one, or smaller repeat counts.");
        }
        let cause = cause.rsplit("error: ").next().unwrap_or(&cause);
        Error::new(
            Code::InvalidPattern,
            format!("\"{pattern}\" is not a valid regular expression: {}", clipped(cause, 300)),
        )
        .hint(advice!["Put \\ before a character that is meant literally, or turn ", Term::Regex, " off."])
    }
}
