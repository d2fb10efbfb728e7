//! Says which directories are allowed, and what may be done with one path.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::context::Context;
use crate::display;
use crate::sandbox::{Disk, Kind, Links, Need, Restrictions, RootSource};

#[derive(Debug, Serialize)]
pub struct Allowed {
    pub directories: Vec<Directory>,
    pub rules: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    ReadWrite,
    ReadOnly,
    Denied,
    Unavailable,
}

impl Access {
    pub fn words(self) -> &'static str {
        match self {
            Self::ReadWrite => "read and write",
            Self::ReadOnly => "read-only",
            Self::Denied => "denied by a rule",
            Self::Unavailable => "unavailable",
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Directory {
    #[serde(serialize_with = "display::serialize_path")]
    pub path: PathBuf,
    pub source: RootSource,
    pub access: Access,
}

pub fn directories(context: &Context) -> Allowed {
    let rules = &context.sandbox.rules;
    let directories = context.sandbox.roots().map(|root| {
        let held = rules.restrictions(&root.path, Kind::Directory).without(Restrictions::WRITABLE);
        context.job.working_on(&root.path);
        let access = if !root.is_available() {
            Access::Unavailable
        } else if held.denies() {
            Access::Denied
        } else if held.is_empty() {
            Access::ReadWrite
        } else {
            Access::ReadOnly
        };
        Directory { path: root.path.clone(), source: root.source, access }
    });
    Allowed { directories: directories.collect(), rules: rules.texts().map(str::to_owned).collect() }
}

#[derive(Debug, Serialize)]
pub struct PathAccess {
    /// The resolved path, or the path as given if it may not be read.
    #[serde(serialize_with = "display::serialize_path")]
    pub path: PathBuf,
    pub read: bool,
    pub change: bool,
    /// Why access is refused, if it is.
    pub reason: Option<String>,
}

pub fn judge(context: &Context, path: &Path) -> PathAccess {
    let attempt = |need| -> crate::error::Result<PathBuf> {
        let place = context.resolver().resolve(path, Links::Follow, need, &Disk)?;
        context.sandbox.check(&place.path, place.kind().unwrap_or(Kind::File), need)?;
        Ok(place.path)
    };
    let (read, change) = (attempt(Need::Read), attempt(Need::Change));
    PathAccess {
        reason: read.as_ref().err().or(change.as_ref().err()).map(ToString::to_string),
        read: read.is_ok(),
        change: change.is_ok(),
        path: read.unwrap_or_else(|_| path.to_owned()),
    }
}
