//! Has a worker parse source code.

use std::ffi::OsStr;
use std::sync::Mutex;

use serde::de::DeserializeOwned;

use super::cache::{self, Cache};
use super::failure::Failure;
use super::worker::Task;
use crate::code::{self, Language, Outline, SyntaxCheck, SyntaxError};
use crate::error::{Code, Error, Result};
use crate::job::Job;
use crate::limits::SOURCE_BYTES;
use crate::text::diff;

static RECENT: Mutex<Cache> = Mutex::new(Cache::new(4 << 20));

/// A change that was previewed, or is planned again, is not parsed again either.
fn ask<T: DeserializeOwned>(task: Task, text: &str, job: &Job) -> Result<T> {
    serde_json::from_str(&cache::run(&RECENT, task, text.as_bytes(), job)?).map_err(|_| Failure::Damaged.error(task))
}

pub fn check_parsable(size: u64) -> Result<()> {
    if size <= SOURCE_BYTES {
        return Ok(());
    }
    Err(Error::new(Code::Limit, "it is past the limit of 8 MiB for parsing").hint("Search it, or read it by lines."))
}

/// None if the language has no outline. Errors carry no path.
pub fn outline(language: &'static Language, text: &str, job: &Job) -> Result<Option<Outline>> {
    if !language.has_outline() {
        return Ok(None);
    }
    check_parsable(text.len() as u64)?;
    ask(Task::Outline(language), text, job).map(Some)
}

/// The first syntax error that `new` has and `old` had not.
pub fn added_error(name: &OsStr, old: &str, new: &str, job: &Job) -> Result<Option<SyntaxError>> {
    let Some(language) = Language::of(name, new).filter(|language| language.has_syntax()) else { return Ok(None) };
    let judge = |old: &str, new: &str| ask(Task::Syntax(language, old.len()), &[old, new].concat(), job);
    let changes = language.is_source().then(|| diff::changes(old.as_bytes(), new.as_bytes())).flatten();
    if changes.as_ref().is_some_and(|changes| code::only_renames(language, old, new, changes)) {
        return Ok(None);
    }
    if let Some([old, new]) = changes.and_then(|changes| code::excerpts(language, old, new, changes))
        && matches!(judge(&old, &new)?, SyntaxCheck::Clean)
    {
        return Ok(None);
    }
    Ok(match judge(old, new)? {
        SyntaxCheck::Broken(error) => Some(error),
        SyntaxCheck::Clean | SyntaxCheck::NoWorse => None,
    })
}
