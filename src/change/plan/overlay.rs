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
pub enum OverlayNode {
    /// Unchanged by the plan: inherited from the parent node.
    #[default]
    Same,
    Gone,
    /// What is now on disk at another path, with all beneath it.
    Disk(PathBuf),
    EmptyDirectory,
    /// With its mode, if it takes that from a file that it replaces.
    File(Content, Option<u32>),
    Link(PathBuf),
}

#[derive(Default)]
pub struct PlannedTree {
    entry: OverlayNode,
    children: BTreeMap<OsString, PlannedTree>,
}

impl Overlay for PlannedTree {
    fn planned<'a>(&'a self, path: &'a Path) -> Planned<'a> {
        let (mut node, mut rest, mut nearest) = (self, path.iter(), None);
        while !node.children.is_empty()
            && let Some(child) = rest.next().and_then(|name| node.children.get(name))
        {
            node = child;
            if !matches!(child.entry, OverlayNode::Same) {
                nearest = Some((&child.entry, rest.as_path()));
            }
        }
        let Some((entry, below)) = nearest else { return Planned::Disk(path.into()) };
        let is_exact = below.as_os_str().is_empty();
        match entry {
            OverlayNode::Disk(origin) if is_exact => Planned::Disk(origin.into()),
            OverlayNode::Disk(origin) => Planned::Disk(origin.join(below).into()),
            OverlayNode::EmptyDirectory if is_exact => Planned::New(Kind::Directory),
            OverlayNode::File(..) if is_exact => Planned::New(Kind::File),
            OverlayNode::Link(target) if is_exact => Planned::NewLink(target),
            OverlayNode::Same
            | OverlayNode::Gone
            | OverlayNode::EmptyDirectory
            | OverlayNode::File(..)
            | OverlayNode::Link(_) => Planned::Gone,
        }
    }
}

impl PlannedTree {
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
        nodes.any(|node| !matches!(node.entry, OverlayNode::Same))
    }

    /// What is at a path, as a node that stays valid when it is put at another path.
    pub fn at(&self, path: &Path) -> OverlayNode {
        match self.planned(path) {
            Planned::Disk(origin) => OverlayNode::Disk(origin.into_owned()),
            Planned::Gone => OverlayNode::Gone,
            Planned::New(_) | Planned::NewLink(_) => {
                self.node(path).map_or(OverlayNode::Gone, |node| node.entry.clone())
            }
        }
    }

    pub fn content(&self, path: &Path) -> Option<Content> {
        match self.at(path) {
            OverlayNode::Disk(origin) => Some(Content::Disk(origin)),
            OverlayNode::File(content, _) => Some(content),
            OverlayNode::Same | OverlayNode::Gone | OverlayNode::EmptyDirectory | OverlayNode::Link(_) => None,
        }
    }

    pub fn set(&mut self, path: &Path, entry: OverlayNode) {
        *self.node_mut(path) = Self { entry, children: BTreeMap::new() };
    }

    /// Gives the file at a place other content.
    pub fn set_content(&mut self, file: &Place, content: Content) {
        let mode = match self.at(&file.path) {
            OverlayNode::File(_, mode) => mode,
            _ => file.entry().map(|entry| entry.meta.permissions()),
        };
        self.set(&file.path, OverlayNode::File(content, mode));
    }

    pub fn relocate(&mut self, from: &Path, to: &Path) {
        let entry = self.at(from);
        let children = std::mem::take(&mut self.node_mut(from).children);
        self.set(from, OverlayNode::Gone);
        *self.node_mut(to) = Self { entry, children };
    }

    /// Calls `visit` on `top` and all beneath it, in pre-order and name order, with each path relative to `top`. A
    /// directory is entered if `visit` returns true.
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
