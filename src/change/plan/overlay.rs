//! The tree as a plan's steps will leave it, so that each step sees those before it without touching the disk.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::change::Content;
use crate::error::{IoContext, Result};
use crate::job::Job;
use crate::limits;
use crate::sandbox::{Kind, Overlay, Place, Planned, Resolver, too_deep};

#[derive(Clone, Default)]
pub enum Becomes {
    /// Whatever its directory holds by this name.
    #[default]
    Same,
    Gone,
    /// What is now on disk at another path, with all beneath it.
    Disk(PathBuf),
    EmptyDirectory,
    File(Content),
    Link(PathBuf),
}

#[derive(Default)]
pub struct Tree {
    becomes: Becomes,
    children: BTreeMap<OsString, Tree>,
}

impl Overlay for Tree {
    fn planned<'a>(&'a self, path: &'a Path) -> Planned<'a> {
        let (mut node, mut rest, mut nearest) = (self, path.iter(), None);
        while !node.children.is_empty()
            && let Some(child) = rest.next().and_then(|name| node.children.get(name))
        {
            node = child;
            if !matches!(child.becomes, Becomes::Same) {
                nearest = Some((&child.becomes, rest.as_path()));
            }
        }
        let Some((becomes, below)) = nearest else { return Planned::Disk(path.into()) };
        let is_exact = below.as_os_str().is_empty();
        match becomes {
            Becomes::Disk(origin) if is_exact => Planned::Disk(origin.into()),
            Becomes::Disk(origin) => Planned::Disk(origin.join(below).into()),
            Becomes::EmptyDirectory if is_exact => Planned::New(Kind::Directory),
            Becomes::File(_) if is_exact => Planned::New(Kind::File),
            Becomes::Link(target) if is_exact => Planned::NewLink(target),
            Becomes::Same | Becomes::Gone | Becomes::EmptyDirectory | Becomes::File(_) | Becomes::Link(_) => {
                Planned::Gone
            }
        }
    }
}

impl Tree {
    fn node(&self, path: &Path) -> Option<&Self> {
        path.iter().try_fold(self, |node, name| node.children.get(name))
    }

    fn node_mut(&mut self, path: &Path) -> &mut Self {
        path.iter().fold(self, |node, name| node.children.entry(name.to_owned()).or_default())
    }

    /// Whether a step so far makes, moves or removes this path or a directory above it.
    pub fn touches(&self, path: &Path) -> bool {
        let mut nodes = path.iter().scan(self, |node, name| {
            *node = node.children.get(name)?;
            Some(*node)
        });
        nodes.any(|node| !matches!(node.becomes, Becomes::Same))
    }

    /// What stands at a path, in a form that holds wherever it is put.
    pub fn at(&self, path: &Path) -> Becomes {
        match self.planned(path) {
            Planned::Disk(origin) => Becomes::Disk(origin.into_owned()),
            Planned::Gone => Becomes::Gone,
            Planned::New(_) | Planned::NewLink(_) => self.node(path).map_or(Becomes::Gone, |node| node.becomes.clone()),
        }
    }

    pub fn content(&self, path: &Path) -> Option<Content> {
        match self.at(path) {
            Becomes::Disk(origin) => Some(Content::Disk(origin)),
            Becomes::File(content) => Some(content),
            Becomes::Same | Becomes::Gone | Becomes::EmptyDirectory | Becomes::Link(_) => None,
        }
    }

    pub fn set(&mut self, path: &Path, becomes: Becomes) {
        *self.node_mut(path) = Self { becomes, children: BTreeMap::new() };
    }

    pub fn relocate(&mut self, from: &Path, to: &Path) {
        let becomes = self.at(from);
        let children = std::mem::take(&mut self.node_mut(from).children);
        self.set(from, Becomes::Gone);
        *self.node_mut(to) = Self { becomes, children };
    }

    /// Shows `visit` a place and all beneath it, parents first and in name order, with each one's path below
    /// `top`. A directory is entered if `visit` gives true.
    pub fn walk(
        &self,
        resolver: &mut Resolver,
        top: &Path,
        job: &Job,
        mut visit: impl FnMut(&Place, &Path) -> Result<bool>,
    ) -> Result<()> {
        let mut pending = vec![(PathBuf::new(), 0)];
        while let Some((below, depth)) = pending.pop() {
            job.check()?;
            job.advance(1);
            let path = join(top, &below);
            job.working_on(&path);
            let place = resolver.place(path, self)?;
            if place.kind().is_none() || !visit(&place, &below)? || place.kind() != Some(Kind::Directory) {
                continue;
            }
            if depth > limits::DIRECTORY_DEPTH {
                return Err(too_deep(top));
            }
            let listing = place.entry().map(|entry| entry.list()).transpose().doing("list", &place.path)?;
            let mut names: Vec<OsString> =
                listing.into_iter().flat_map(|(_, listing)| listing).map(|(name, _)| name.to_os_string()).collect();
            names.extend(self.node(&place.path).into_iter().flat_map(|node| node.children.keys().cloned()));
            names.sort_unstable();
            names.dedup();
            pending.extend(names.into_iter().rev().map(|name| (below.join(name), depth + 1)));
        }
        Ok(())
    }
}

/// `Path::join`, without the trailing separator that an empty `below` would leave.
pub fn join(top: &Path, below: &Path) -> PathBuf {
    if below.as_os_str().is_empty() { top.to_owned() } else { top.join(below) }
}
