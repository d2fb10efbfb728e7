//! A directory that a walk is in.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Skip;
use super::gitignore::Ignores;
use super::recording::{Outcome, Recording, Use};
use crate::sandbox::fs::name::Name;
use crate::sandbox::policy::rules::RuleMatches;
use crate::sandbox::{Folder, Listing, Stamp};

/// What a directory holds, and what decides which of that is walked.
pub struct Contents {
    pub path: PathBuf,
    pub listing: Arc<Listing>,
    /// Taken before it was listed, if the walk has `recall`.
    pub stamp: Option<Stamp>,
    pub(super) rule_matches: RuleMatches,
    /// None in a walk that includes what is ignored.
    pub(super) ignores: Option<Ignores>,
}

impl Contents {
    /// Where a name is in the listing, or else where it would be.
    pub(super) fn position(&self, name: &OsStr) -> Result<usize, usize> {
        let wanted = Name::new(name);
        self.listing.binary_search_by(|(name, _)| name.order(&wanted))
    }

    pub(super) fn holds(&self, name: &str) -> bool {
        self.position(name.as_ref()).is_ok()
    }
}

pub(super) struct Directory {
    pub contents: Arc<Contents>,
    pub depth: usize,
    pub usage: Use,
    /// One that is known from a recording is opened only when it is needed.
    folder: OnceLock<Option<Folder>>,
    above: Option<Arc<Directory>>,
}

impl Directory {
    pub fn open(folder: Folder, contents: Arc<Contents>, depth: usize, usage: Use) -> Arc<Self> {
        // A recording's ignore patterns are compiled already.
        let contents = if let Use::Replay(recording) = &usage { recording.contents.clone() } else { contents };
        Arc::new(Self { contents, depth, usage, folder: Some(folder).into(), above: None })
    }

    pub fn recorded(above: &Arc<Self>, recording: &Arc<Recording>, depth: usize) -> Arc<Self> {
        let contents = recording.contents.clone();
        let usage = Use::Replay(recording.clone());
        Arc::new(Self { contents, depth, usage, folder: OnceLock::new(), above: Some(above.clone()) })
    }

    pub fn folder(&self) -> Option<&Folder> {
        // For a path that is too long for one system call.
        let name_by_name = || {
            let above = self.above.as_ref()?;
            let mut names = self.contents.path.strip_prefix(&above.contents.path).ok()?.iter();
            let first = above.folder()?.child(names.next()?).ok()?;
            names.try_fold(first, |folder, name| folder.child(name).ok())
        };
        self.folder.get_or_init(|| Folder::root(&self.contents.path).ok().or_else(name_by_name)).as_ref()
    }

    pub fn draft(&self) -> Option<&Recording> {
        if let Use::Record(draft) = &self.usage { Some(draft) } else { None }
    }

    pub fn record(&self, at: usize, outcome: impl FnOnce() -> Outcome) {
        if let Some(draft) = self.draft() {
            draft.outcomes[at].get_or_init(outcome);
        }
    }

    /// Why an entry is ignored, if it is.
    pub fn skips(&self, at: usize, path: &Path) -> Option<Skip> {
        if let Use::Replay(recording) = &self.usage
            && let Some(outcome) = recording.outcomes[at].get()
        {
            return if let Outcome::Skipped(why) = outcome { Some(*why) } else { None };
        }
        let why = self.contents.ignores.as_ref()?.skips(path, self.contents.listing[at].1)?;
        self.record(at, || Outcome::Skipped(why));
        Some(why)
    }
}
