//! Says what a walk left out, and what would include it.

use crate::sandbox::{Skip, Skipped};
use crate::shown::{Shown, clipped};

pub fn skip_notes(skipped: &Skipped) -> Vec<String> {
    let each = skipped.kinds.iter().map(|(why, tally)| {
        let (what, fix) = match why {
            Skip::Ignored => ("ignored by git", "; `include_ignored` includes them"),
            Skip::Hidden => ("hidden", "; `include_hidden` includes them"),
            Skip::TooLarge => ("too large", "; raise `max_file_size` to include them"),
            Skip::Binary => ("binary", ""),
            Skip::Document => ("PDF or Office documents", "; a search with `documents` looks inside them"),
            Skip::Denied => ("denied by a rule", ""),
            Skip::Unreadable => ("unreadable", ""),
            Skip::Special => ("pipes, sockets or devices", ""),
            Skip::TooDeep => ("past the limit of 512 directories deep", ""),
        };
        let first = tally.first.file_name().unwrap_or_default().shown();
        format!(
            "skipped {} {what} ({}{}){fix}",
            tally.count,
            clipped(&first, 60),
            if tally.count > 1 { ", …" } else { "" }
        )
    });
    let late = "the time limit ended this early, so the result is partial; narrow it, or raise --request-timeout";
    each.chain(skipped.timed_out.then(|| late.to_owned())).collect()
}
