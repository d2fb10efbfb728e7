//! Says what a walk left out, and what would include it.

use crate::advice::{Note, Term, advice};
use crate::display::{Shown, clipped};
use crate::sandbox::{Skip, Skipped};

pub fn skip_notes(skipped: &Skipped) -> Vec<Note> {
    let each = skipped.kinds.iter().map(|(why, tally)| {
        let first = tally.first.file_name().unwrap_or_default().shown();
        let (first, more) = (clipped(&first, 60), if tally.count > 1 { ", …" } else { "" });
        let note = |what: &str| Note::new(format!("skipped {} {what} ({first}{more})", tally.count));
        match why {
            Skip::Ignored => note("ignored by git").advise(advice![Term::IncludeIgnored, " includes them"]),
            Skip::Hidden => note("hidden").advise(advice![Term::IncludeHidden, " includes them"]),
            Skip::TooLarge => note("too large").advise(advice!["raise ", Term::MaxFileSize, " to include them"]),
            Skip::Binary => note("binary"),
            Skip::Document => note("PDF or Office documents").advise(advice![Term::Documents, " looks inside them"]),
            Skip::Denied => note("denied by a rule"),
            Skip::Unreadable => note("unreadable"),
            Skip::Special => note("pipes, sockets or devices"),
            Skip::TooDeep => note("past the limit of 512 directories deep"),
            Skip::LongLine => note("from a line past the limit of 256 MiB onwards"),
        }
    });
    each.chain(skipped.timed_out.then(|| cut_short(None))).collect()
}

/// For a result that the time limit ended, with the error that says what held the call up, if that is known.
pub fn cut_short(cause: Option<&crate::error::Error>) -> Note {
    let stuck = cause.and_then(|cause| cause.path.as_ref()).map(|path| format!(", waiting for {}", path.shown()));
    Note::new(format!("the time limit ended this early{}, so the result is partial", stuck.unwrap_or_default()))
        .advise("narrow it, or raise --request-timeout")
        .advise(advice![Term::Timeout, " limits it too"])
}
