//! What a walk's visitor is given, and gives back.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Contents, Recording, Skip, Skipped};
use crate::job::Job;
use crate::sandbox::policy::rules::RuleMatches;
use crate::sandbox::{Folder, Globs, Kind, Meta, Open, Restrictions, Rules, slashed};

/// A visitor's output.
pub struct Found<T> {
    pub items: Vec<T>,
    pub skipped: Skipped,
}

impl<T> Default for Found<T> {
    fn default() -> Self {
        Self { items: Vec::new(), skipped: Skipped::default() }
    }
}

/// An entry's position in its directory's listing.
#[derive(Clone, Copy)]
pub struct ListingPosition<'a> {
    pub contents: &'a Contents,
    pub at: usize,
    /// The entries from `at` up to this one come next on the same thread.
    pub run_end: usize,
    /// The recording of the directory that the walk is making.
    pub draft: Option<&'a Recording>,
}

pub struct Visit<'a> {
    /// Opens its directory, if nothing has yet.
    pub(super) parent: &'a dyn Fn() -> Option<&'a Folder>,
    pub name: &'a OsStr,
    pub path: &'a Path,
    pub kind: Kind,
    /// 1 for the starting directory's own entries, 0 for a file named directly.
    pub depth: usize,
    /// Whether it is a directory whose entries follow.
    pub is_entered: bool,
    /// None for a file named directly.
    pub listed: Option<ListingPosition<'a>>,
    pub(super) start_length: usize,
    pub(super) rules: &'a Rules,
    pub(super) rule_matches: RuleMatches,
    pub(super) job: &'a Job,
    pub(super) stopped: &'a AtomicBool,
}

impl Visit<'_> {
    /// The directory that holds it.
    pub fn folder(&self) -> Result<&Folder, Skip> {
        (self.parent)().ok_or(Skip::Unreadable)
    }

    pub fn meta(&self) -> Result<Meta, Skip> {
        self.folder()?.meta(self.name).map_err(|_| Skip::Unreadable)
    }

    pub fn link_target(&self) -> Option<PathBuf> {
        self.folder().ok()?.read_link(self.name).ok()
    }

    /// The path below the start, with `/` between names.
    pub fn relative(&self) -> Cow<'_, [u8]> {
        match slashed(self.path) {
            Cow::Borrowed(path) => path[self.start_length..].into(),
            Cow::Owned(path) => path[self.start_length..].to_vec().into(),
        }
    }

    pub fn matches(&self, globs: &Globs) -> bool {
        globs.matches_name(self.name.as_encoded_bytes()) || globs.matches_path(|| self.relative())
    }

    pub fn restrictions(&self) -> Restrictions {
        let rule_matches = self.rules.step(self.rule_matches, self.path, self.name.as_encoded_bytes(), self.kind);
        self.rules.in_force(rule_matches, self.kind)
    }

    /// Whether it is a file to look in. One that is wanted but cannot be read is counted as skipped.
    pub fn is_candidate(&self, include: &Globs, skipped: &mut Skipped) -> bool {
        let is_wanted = || include.is_empty() || self.depth == 0 || self.matches(include);
        let why = match self.kind {
            Kind::Directory | Kind::Link => return false,
            Kind::File | Kind::Special if !is_wanted() => return false,
            Kind::Special => Skip::Special,
            Kind::File if self.restrictions().denies() => Skip::Denied,
            Kind::File => return true,
        };
        skipped.add(why, self.path);
        false
    }

    /// Opens it for reading.
    pub fn open(&self) -> Result<(File, Meta), Skip> {
        self.job.working_on(self.path);
        self.job.check().map_err(|_| Skip::Unreadable)?;
        // Only these systems have such files, and a walk must not download a whole drive.
        let may_be_offline = cfg!(any(windows, target_os = "macos")) && self.depth > 0;
        if may_be_offline && self.meta().is_ok_and(|meta| meta.is_offline) {
            return Err(Skip::Offline);
        }
        self.folder()?.open(self.name, Open::Read).map_err(|_| Skip::Unreadable)
    }

    /// Whether the caller has stopped the walk, so that long work on one entry can be dropped.
    pub fn is_unwanted(&self) -> bool {
        self.stopped.load(Relaxed)
    }
}
