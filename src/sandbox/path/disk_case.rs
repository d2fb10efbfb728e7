//! The on-disk letter case of a name. On a case-insensitive file system, a change made in another case would rename the
//! file, and a plan would take two spellings for two files.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::syntax::fold;
use crate::sandbox::{Entry, platform};

/// The names in each directory that had to be listed so far.
#[derive(Default)]
pub struct StoredNames(HashMap<PathBuf, HashSet<OsString>>);

pub fn differ_only_in_case(one: &OsStr, other: &OsStr) -> bool {
    one != other && fold(one.as_encoded_bytes()) == fold(other.as_encoded_bytes())
}

impl StoredNames {
    /// The name that an entry really has in `directory`, if it was found under another.
    pub fn of(&mut self, directory: &Path, entry: &Entry) -> Option<OsString> {
        // One `stat` in another case detects a case-sensitive directory, which need not be listed.
        let others = [entry.name.to_ascii_uppercase(), entry.name.to_ascii_lowercase()];
        let other = others.into_iter().find(|other| *other != entry.name);
        if other.map_or(entry.name.is_ascii(), |other| entry.parent.meta(&other).is_err()) {
            return None;
        }
        let names = self.0.entry(directory.to_owned()).or_insert_with(|| {
            let listing = entry.parent.list(platform::ITSELF.as_ref()).map(|(_, listing)| listing);
            listing.into_iter().flatten().map(|(name, _)| name.to_os_string()).collect()
        });
        if names.contains(&entry.name) {
            return None;
        }
        names.iter().filter(|name| differ_only_in_case(name, &entry.name)).min().cloned()
    }
}
