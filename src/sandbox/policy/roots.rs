//! An allowed directory, where it came from, and how a client's roots combine with the configured ones.

use std::path::{Component, Path, PathBuf};

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::sandbox::{expand_home, platform};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RootSource {
    CommandLine,
    Environment,
    ConfigFile,
    CurrentDirectory,
    ReadOnlyDir,
    Client,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Root {
    /// The canonical path, resolved once. A symlink that appears on it later is never followed.
    pub path: PathBuf,
    /// The absolute path as it was spelled.
    pub given: PathBuf,
    pub source: RootSource,
}

impl Root {
    pub fn new(path: &Path, source: RootSource) -> Self {
        let path = expand_home(path);
        let given = std::path::absolute(&path).unwrap_or(path);
        Self { path: real_path(&as_stored(&given)), given, source }
    }

    pub fn is_available(&self) -> bool {
        platform::open_root(&self.path).is_ok()
    }
}

/// An absolute path with each name in the Unicode form, composed or decomposed, under which it exists.
#[expect(clippy::disallowed_methods, reason = "settings name their directories by path")]
fn as_stored(path: &Path) -> PathBuf {
    let mut stored = PathBuf::new();
    for name in path {
        let accented = name.to_str().filter(|text| !text.is_ascii());
        let forms = accented.into_iter().flat_map(|text| [text.to_owned(), text.nfc().collect(), text.nfd().collect()]);
        let found = forms.map(|form| stored.join(form)).find(|path| path.exists());
        stored = found.unwrap_or_else(|| stored.join(name));
    }
    stored
}

/// An absolute path with the links resolved in as much of it as exists.
#[expect(clippy::disallowed_methods, reason = "settings name their directories by path")]
pub fn real_path(path: &Path) -> PathBuf {
    let found = path.ancestors().find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?)));
    let Some((real, missing)) = found else { return path.to_owned() };
    let mut real = platform::plain_spelling(real);
    for part in missing.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            Component::Normal(name) => real.push(name),
            _ => {}
        }
    }
    real
}

/// The directory that a client means by a `file:` URI or a bare path, if there is one.
pub fn root_from_uri(uri: &str) -> Option<Root> {
    let readings = match uri.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:")) {
        None => vec![PathBuf::from(uri)],
        Some(_) => {
            // A client that does not percent-encode sends `#`, `?` and `%` as they stand in the name.
            let encoded = uri.replace('#', "%23").replace('?', "%3F");
            let literal = uri.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
            [encoded, literal].iter().filter_map(|uri| url::Url::parse(uri).ok()?.to_file_path().ok()).collect()
        }
    };
    let absolute = readings.into_iter().map(|path| expand_home(&path)).filter(|path| path.is_absolute());
    absolute.map(|path| Root::new(&path, RootSource::Client)).find(Root::is_available)
}

/// What a client's roots do to the configured directories.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RootsMode {
    #[default]
    Replace,
    Merge,
    /// Only what lies inside both is allowed.
    Within,
    Ignore,
}

impl RootsMode {
    pub(in crate::sandbox) fn combine(self, configured: &[Root], client: &[Root]) -> Vec<Root> {
        let inside = |root: &&Root, others: &[Root]| others.iter().any(|other| root.path.starts_with(&other.path));
        match self {
            _ if client.is_empty() => configured.to_vec(),
            Self::Ignore => configured.to_vec(),
            Self::Merge => [configured, client].concat(),
            Self::Replace => {
                // `--read-only-dir` is a rule, and rules outlast a change of roots.
                let is_kept = |root: &&Root| {
                    root.source == RootSource::ReadOnlyDir || client.iter().any(|same| same.path == root.path)
                };
                client.iter().chain(configured.iter().filter(is_kept)).cloned().collect()
            }
            Self::Within => {
                let narrower = client.iter().filter(|root| inside(root, configured));
                configured.iter().filter(|root| inside(root, client)).chain(narrower).cloned().collect()
            }
        }
    }
}
