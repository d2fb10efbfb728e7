//! What a git repository ignores, from the ignore files that lie inside the allowed directories.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::sandbox::{DirCache, Folder, Kind};

/// Git itself passes over an ignore file beyond 100 MB.
const MOST_BYTES: u64 = 100 << 20;

#[derive(Debug)]
struct Layer {
    patterns: Gitignore,
    outer: Option<Arc<Layer>>,
}

#[derive(Clone, Debug, Default)]
pub struct Ignores {
    in_repository: bool,
    innermost: Option<Arc<Layer>>,
}

impl Ignores {
    /// The ignore patterns that `start` inherits from its ancestors.
    #[expect(clippy::disallowed_methods, reason = "only whether a repository begins further up is looked at")]
    pub(in crate::sandbox) fn above(dirs: &mut DirCache, start: &Path) -> Self {
        let Some(root) = dirs.sandbox.root_of(start) else { return Self::default() };
        let in_repository = root.ancestors().skip(1).any(|above| above.join(".git").symlink_metadata().is_ok());
        let mut ignores = Self { in_repository, innermost: None };
        let levels: Vec<&Path> = start.ancestors().skip(1).take_while(|level| level.starts_with(root)).collect();
        for level in levels.into_iter().rev() {
            if let Ok(folder) = dirs.folder(level) {
                ignores = ignores.within(&folder, level, |name| folder.meta(name).is_ok());
            }
        }
        ignores
    }

    /// The patterns that apply inside a directory. `has` says whether it contains a name.
    pub(in crate::sandbox) fn within(&self, folder: &Folder, path: &Path, has: impl Fn(&OsStr) -> bool) -> Self {
        let (git, gitignore) = (OsStr::new(".git"), OsStr::new(".gitignore"));
        let mut ignores = self.clone();
        if has(git) {
            ignores = Self { in_repository: true, innermost: None };
            let info = folder.child(git).and_then(|git| git.child("info".as_ref()));
            ignores.add(path, info.and_then(|info| info.read("exclude".as_ref(), MOST_BYTES)).unwrap_or_default());
        }
        if ignores.in_repository && has(gitignore) {
            ignores.add(path, folder.read(gitignore, MOST_BYTES).unwrap_or_default());
        }
        ignores
    }

    fn add(&mut self, directory: &Path, file: Vec<u8>) {
        let mut builder = GitignoreBuilder::new(directory);
        for line in String::from_utf8_lossy(&file).trim_start_matches('\u{feff}').lines() {
            // Git skips an invalid pattern too.
            _ = builder.add_line(None, line);
        }
        if let Some(patterns) = builder.build().ok().filter(|patterns| !patterns.is_empty()) {
            self.innermost = Some(Arc::new(Layer { patterns, outer: self.innermost.take() }));
        }
    }

    pub(in crate::sandbox) fn hides(&self, path: &Path, name: &OsStr, kind: Kind) -> bool {
        let layers = std::iter::successors(self.innermost.as_deref(), |layer| layer.outer.as_deref());
        let mut verdicts = layers.map(|layer| layer.patterns.matched(path, kind == Kind::Directory));
        name == ".git" || verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
