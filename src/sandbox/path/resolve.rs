//! Resolves a caller's path to a `Place`, following symlinks in user space.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::disk_case::StoredNames;
use super::syntax::{self, PathPart};
use crate::display::{Shown, nearest, some_of};
use crate::error::{Code, Error, IoContext, Result};
use crate::job::Job;
use crate::limits;
use crate::sandbox::{DirCache, Entry, Kind, Meta, Need, Open, Root, Sandbox, is_within, platform};

/// Linux's own limit on the symlinks in one path.
const MOST_LINKS: usize = 40;

/// How many names one call compares with missing ones, in search of suggestions.
const NAMES_COMPARED: usize = 100_000;

/// What a plan's earlier steps have made of a real path.
pub enum Planned<'a> {
    /// What is on disk at this path, which differs from the one asked about after a move or a copy.
    Disk(Cow<'a, Path>),
    Gone,
    New(Kind),
    NewLink(&'a Path),
}

pub trait Overlay {
    fn planned<'a>(&'a self, path: &'a Path) -> Planned<'a>;
}

/// The disk as it is.
pub struct Disk;

impl Overlay for Disk {
    fn planned<'a>(&'a self, path: &'a Path) -> Planned<'a> {
        Planned::Disk(path.into())
    }
}

/// What to do with a symlink that is the last component of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    Follow,
    Keep,
}

#[derive(Clone, Debug)]
pub enum Presence {
    Missing { parents: usize },
    Disk(Entry),
    Planned(Kind),
}

#[derive(Clone, Debug)]
pub struct Place {
    /// The real path: absolute, inside an allowed directory, and with no symlink before its last component.
    pub path: PathBuf,
    pub state: Presence,
}

impl Place {
    pub fn kind(&self) -> Option<Kind> {
        match &self.state {
            Presence::Missing { .. } => None,
            Presence::Disk(entry) => Some(entry.meta.kind),
            Presence::Planned(kind) => Some(*kind),
        }
    }

    pub fn entry(&self) -> Option<&Entry> {
        if let Presence::Disk(entry) = &self.state { Some(entry) } else { None }
    }

    /// The size of a regular file on disk, and 0 for anything else.
    pub fn file_size(&self) -> u64 {
        self.entry().filter(|entry| entry.meta.kind == Kind::File).map_or(0, |entry| entry.meta.size())
    }

    /// Fails unless this is a `wanted`.
    pub fn require(&self, wanted: Kind) -> Result<()> {
        let hint = match self.kind() {
            Some(kind) if kind == wanted => return Ok(()),
            None => return Err(Error::about(Code::NotFound, &self.path, "does not exist").hint("Check the path.")),
            Some(Kind::Directory) => "List it, and name a file inside it.",
            Some(Kind::File) => "Read it, or name the directory that holds it.",
            Some(Kind::Link | Kind::Special) => "Only regular files and directories are opened.",
        };
        let found = self.kind().map_or("", Kind::noun);
        Err(Error::about(Code::WrongKind, &self.path, format!("is a {found}, not a {}", wanted.noun())).hint(hint))
    }

    /// The entry on disk, which must be a `wanted`.
    pub fn on_disk(&self, wanted: Kind) -> Result<&Entry> {
        self.require(wanted)?;
        self.entry().ok_or_else(|| Error::about(Code::NotFound, &self.path, "has not been made yet"))
    }

    pub fn open(&self) -> Result<(File, Meta)> {
        self.on_disk(Kind::File)?.open(Open::Read).doing("read", &self.path)
    }
}

pub struct Resolver<'a> {
    pub dirs: DirCache<'a>,
    job: &'a Job,
    names_compared: usize,
    /// Where relative paths start, if not at the allowed directories.
    base: Option<&'a Path>,
    /// For each directory listed so far, its names that can have lookalikes, keyed by `syntax::appearance`.
    lookalikes: HashMap<PathBuf, HashMap<String, Vec<OsString>>>,
    /// None if the on-disk letter case does not matter, as for reading.
    stored_names: Option<StoredNames>,
}

impl<'a> Resolver<'a> {
    pub fn new(sandbox: &'a Sandbox, job: &'a Job, base: Option<&'a Path>) -> Self {
        Self {
            dirs: DirCache::new(sandbox),
            job,
            names_compared: 0,
            base,
            lookalikes: HashMap::new(),
            stored_names: None,
        }
    }

    /// Makes resolved paths use their on-disk letter case.
    pub fn for_changes(self) -> Self {
        Self { stored_names: Some(StoredNames::default()), ..self }
    }

    /// A place under its on-disk letter case. It is missing if the plan has removed that name.
    pub fn as_stored(&mut self, place: Place, overlay: &dyn Overlay) -> Result<Place> {
        let stored = match (overlay.planned(&place.path), &mut self.stored_names, place.entry()) {
            (Planned::Disk(origin), Some(names), Some(entry)) => origin.parent().and_then(|dir| names.of(dir, entry)),
            _ => None,
        };
        let Some(name) = stored else { return Ok(place) };
        let stored = self.place(place.path.with_file_name(name), overlay)?;
        Ok(if stored.kind().is_some() { stored } else { Place { state: stored.state, ..place } })
    }

    /// Something on disk that may be read.
    pub fn readable(&mut self, asked: &Path) -> Result<Place> {
        self.existing(asked, Links::Follow, Need::Read, &Disk)
    }

    pub fn existing(&mut self, asked: &Path, links: Links, need: Need, overlay: &dyn Overlay) -> Result<Place> {
        let place = self.resolve(asked, links, need, overlay)?;
        if place.kind().is_some() { Ok(place) } else { Err(self.not_found(&place)) }
    }

    /// The place that a path means, whether or not anything is there.
    pub fn resolve(&mut self, asked: &Path, links: Links, need: Need, overlay: &dyn Overlay) -> Result<Place> {
        let sandbox = self.dirs.sandbox;
        sandbox.check_usable()?;
        let path = syntax::parse(asked)?;
        let starts: Vec<&Path> = match self.base {
            _ if path.is_absolute() => return self.follow(asked, &path, links, need, overlay),
            Some(base) => vec![base],
            None => sandbox.roots().map(|root| root.path.as_path()).collect(),
        };
        // Choose the directory before applying rules, or a refused change would land in another one instead.
        let start = match starts[..] {
            [only] => only,
            _ => {
                let mut read = |start: &Path| self.follow(asked, &start.join(&path), links, Need::Nothing, overlay);
                choose(asked, starts.into_iter().map(|start| (start, read(start).ok())).collect())?
            }
        };
        self.follow(asked, &start.join(&path), links, need, overlay)
    }

    /// Follows an absolute path one name at a time.
    fn follow(&mut self, asked: &Path, path: &Path, links: Links, need: Need, overlay: &dyn Overlay) -> Result<Place> {
        let sandbox = self.dirs.sandbox;
        self.job.working_on(path);
        let (mut reached, mut pending) = match self.plain_parent(path, overlay).zip(path.file_name()) {
            Some((parent, name)) => (parent, vec![PathPart::Name(name.to_owned())]),
            None => (PathBuf::new(), syntax::parts(path)),
        };
        let mut last = None;
        let mut followed = 0;
        // Symlinks to the final entry itself. Rules apply to their paths too.
        let mut aliases = Vec::new();
        while let Some(part) = pending.pop() {
            last = None;
            let inside = sandbox.root_of(&reached).is_some();
            let name = match part {
                PathPart::Top(top) => {
                    reached = self.respell(top);
                    continue;
                }
                PathPart::Up if inside || self.is_root_or_ancestor(&reached) => {
                    // Whether a name exists inside a denied directory must not show in the outcome.
                    if inside {
                        sandbox.rules.check(&reached, Kind::Directory, need.min(Need::Read))?;
                    }
                    reached.pop();
                    continue;
                }
                PathPart::Up => return Err(sandbox.denial(asked, &reached)),
                PathPart::Name(name) => name,
            };
            let follows = links == Links::Follow || !pending.is_empty();
            let target = if inside {
                let judge = |path: &Path| judge_spelling(sandbox, path, &pending, need);
                let place = match self.look_up(asked, &reached, &name, overlay) {
                    Ok(place) => place,
                    Err(error) => return judge(&reached.join(name)).and(Err(error)),
                };
                match place.kind() {
                    None => return judge(&place.path).and_then(|()| missing(asked, place.path, pending)),
                    Some(Kind::Link) if follows => {
                        judge(&place.path)?;
                        if pending.is_empty() {
                            aliases.push(place.path.clone());
                        }
                        self.link_target(&place, overlay)?
                    }
                    Some(kind) if kind != Kind::Directory && !pending.is_empty() => {
                        judge(&place.path)?;
                        place.require(Kind::Directory)?;
                        return Ok(place);
                    }
                    Some(_) => {
                        reached.clone_from(&place.path);
                        last = Some(place);
                        continue;
                    }
                }
            } else {
                let next = self.respell(reached.join(name));
                let Some(target) = self.outside_link(&next).filter(|_| follows) else {
                    reached = next;
                    continue;
                };
                target
            };
            followed += 1;
            if followed > MOST_LINKS {
                let looped = Error::about(Code::InvalidPath, asked, "passes through a loop of symbolic links");
                return Err(if inside {
                    looped.hint("Mend or delete the link.")
                } else {
                    sandbox.denial(asked, &reached)
                });
            }
            pending.extend(syntax::parts(&platform::plain_spelling(target)));
        }
        let Some(root) = sandbox.root_of(&reached) else { return Err(sandbox.denial(asked, &reached)) };
        let place = match last {
            Some(place) => place,
            None => self.place(reached, overlay)?,
        };
        check_depth(asked, root, &place.path)?;
        let kind = place.kind().unwrap_or(Kind::Directory);
        sandbox.rules.check(&place.path, kind, need)?;
        for alias in &aliases {
            sandbox.rules.check(alias, kind, need)?;
        }
        if ends_in_separator(asked) && place.kind() == Some(Kind::File) {
            place.require(Kind::Directory)?;
        }
        Ok(place)
    }

    /// A path's parent, if that is already the real path of a directory inside, and so need not be followed.
    fn plain_parent(&mut self, path: &Path, overlay: &dyn Overlay) -> Option<PathBuf> {
        // A change needs each name's on-disk letter case.
        if self.stored_names.is_some() {
            return None;
        }
        let parent: PathBuf = path.parent()?.components().collect();
        let is_on_disk = matches!(overlay.planned(&parent), Planned::Disk(origin) if origin == parent);
        (is_on_disk && self.dirs.open_at_once(&parent).is_some()).then_some(parent)
    }

    /// Whether a path is an allowed directory or an ancestor of one.
    fn is_root_or_ancestor(&self, path: &Path) -> bool {
        self.dirs.sandbox.roots.iter().any(|root| is_within(&root.path, path))
    }

    /// Swaps an allowed directory's given spelling, or another letter case of it, for its real path.
    fn respell(&self, path: PathBuf) -> PathBuf {
        let roots = || self.dirs.sandbox.roots.iter();
        if self.is_root_or_ancestor(&path) {
            return path;
        }
        if let Some(root) = roots().find(|root| root.given == path) {
            return root.path.clone();
        }
        let caseless = cfg!(any(windows, target_os = "macos"));
        let canonical = |path: &Path| {
            let composed = || path.to_string_lossy().nfc().collect::<String>().into_bytes();
            if caseless { syntax::fold(&syntax::slashed(path)).into_owned() } else { composed() }
        };
        let wanted = canonical(&path);
        let mut parents = roots().flat_map(|root| root.path.ancestors());
        parents.find(|parent| canonical(parent) == wanted).map_or(path.clone(), Path::to_owned)
    }

    /// The target of a symlink outside the sandbox, such as macOS's `/tmp`, which may lead inside. Nothing is opened.
    #[expect(clippy::disallowed_methods, reason = "nothing is opened, and the outcome is judged like any path")]
    fn outside_link(&self, path: &Path) -> Option<PathBuf> {
        // Looking at another Windows share would connect to its host.
        let same_volume = |root: &Root| root.path.components().next() == path.components().next();
        let may_be_link = !self.is_root_or_ancestor(path) && self.dirs.sandbox.roots.iter().any(same_volume);
        if may_be_link { path.read_link().ok() } else { None }
    }

    /// What is at a real path.
    pub fn place(&mut self, path: PathBuf, overlay: &dyn Overlay) -> Result<Place> {
        let state = match overlay.planned(&path) {
            Planned::Gone => None,
            Planned::New(kind) => Some(Presence::Planned(kind)),
            Planned::NewLink(_) => Some(Presence::Planned(Kind::Link)),
            Planned::Disk(origin) => match self.dirs.find(&origin) {
                Ok(Some(entry)) => Some(Presence::Disk(entry)),
                found => {
                    if let Some(root) =
                        self.dirs.sandbox.root_of(&origin).filter(|root| self.dirs.folder(root).is_err())
                    {
                        return Err(Error::about(Code::NotFound, root, "is an allowed directory, but unavailable now")
                            .hint("It works again once it exists as a real directory: mount it or make it."));
                    }
                    found.doing("reach", &path)?;
                    None
                }
            },
        };
        Ok(Place { path, state: state.unwrap_or(Presence::Missing { parents: 0 }) })
    }

    /// One name in a real directory: the exact one, or else the only one that looks the same.
    fn look_up(&mut self, asked: &Path, directory: &Path, name: &OsStr, overlay: &dyn Overlay) -> Result<Place> {
        let exact = self.place(directory.join(name), overlay)?;
        if let Some(long) = exact.entry().and_then(platform::long_name) {
            return self.place(directory.join(long), overlay);
        }
        if exact.kind().is_some() || !syntax::may_have_lookalike(name) {
            return self.as_stored(exact, overlay);
        }
        let mut alike = Vec::new();
        for other in self.lookalikes_of(directory, name, overlay) {
            let place = self.place(directory.join(other), overlay)?;
            if place.kind().is_some() {
                alike.push(place);
            }
        }
        match alike.len() {
            0 if name.as_encoded_bytes().contains(&b'\\') => Err(syntax::windows_path_error(asked)),
            0 | 1 => Ok(alike.pop().unwrap_or(exact)),
            _ => {
                let names = alike.iter().filter_map(|place| place.path.file_name());
                let names = some_of(names.map(|name| name.to_string_lossy().escape_default().to_string()), 5);
                Err(Error::about(Code::Ambiguous, &exact.path, format!("looks like several names: {names}"))
                    .hint("Give one of them exactly."))
            }
        }
    }

    fn lookalikes_of(&mut self, directory: &Path, name: &OsStr, overlay: &dyn Overlay) -> Vec<OsString> {
        let Planned::Disk(origin) = overlay.planned(directory) else { return Vec::new() };
        let known = self.lookalikes.entry(origin.to_path_buf()).or_insert_with(|| {
            let mut known: HashMap<String, Vec<OsString>> = HashMap::new();
            let listing = self.dirs.entry(&origin).and_then(|entry| entry.list());
            for (name, _) in listing.map(|(_, listing)| listing).unwrap_or_default() {
                if syntax::may_have_lookalike(&name) || matches!(name.shown(), Cow::Owned(_)) {
                    known.entry(syntax::appearance(&name)).or_default().push(name.to_os_string());
                }
            }
            known
        });
        known.get(&syntax::appearance(name)).cloned().unwrap_or_default()
    }

    pub fn link_target(&self, link: &Place, overlay: &dyn Overlay) -> Result<PathBuf> {
        match overlay.planned(&link.path) {
            Planned::NewLink(target) => Ok(target.to_owned()),
            Planned::Disk(_) | Planned::Gone | Planned::New(_) => {
                link.on_disk(Kind::Link)?.read_link().doing("read the link", &link.path)
            }
        }
    }

    /// Says which part of a path is missing, and which names are close to it.
    pub fn not_found(&mut self, place: &Place) -> Error {
        let parents = if let Presence::Missing { parents } = place.state { parents } else { 0 };
        let absent = place.path.ancestors().nth(parents).unwrap_or(&place.path);
        let error = match parents {
            0 => Error::about(Code::NotFound, &place.path, "does not exist"),
            _ => Error::about(Code::NotFound, &place.path, format!("does not exist, and nor does {}", absent.shown())),
        };
        let Some((directory, name)) = absent.parent().zip(absent.file_name()) else { return error };
        let mut listing = Vec::new();
        if self.names_compared < NAMES_COMPARED {
            listing = self.dirs.entry(directory).and_then(|entry| entry.list()).map_or(listing, |(_, names)| names);
            self.names_compared += listing.len();
        }
        let others = listing.iter().filter(|(other, _)| **other != *name).map(|(other, _)| other.shown());
        match nearest(&name.shown(), others, 3) {
            near if near.is_empty() => error.hint(format!("List {} to see what is there.", directory.shown())),
            near => error.hint(format!("Nearest names in {}: {}", directory.shown(), near.join(", "))),
        }
    }
}

pub fn ends_in_separator(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().last().is_some_and(|&byte| std::path::is_separator(byte.into()))
}

/// Applies the rules lexically, to `reached` plus the components not yet resolved.
fn judge_spelling(sandbox: &Sandbox, reached: &Path, pending: &[PathPart], mut need: Need) -> Result<()> {
    let mut spelled = reached.to_owned();
    for part in pending.iter().rev() {
        let PathPart::Name(name) = part else {
            need = need.min(Need::Read);
            break;
        };
        spelled.push(name);
    }
    check_depth(&spelled, sandbox.root_of(&spelled).unwrap_or(reached), &spelled)?;
    sandbox.rules.check(&spelled, Kind::Directory, need)
}

fn check_depth(asked: &Path, root: &Path, path: &Path) -> Result<()> {
    let below = &path.as_os_str().as_encoded_bytes()[root.as_os_str().len()..];
    if below.iter().filter(|&&byte| std::path::is_separator(byte.into())).count() <= limits::DIRECTORY_DEPTH + 1 {
        return Ok(());
    }
    let cause = "is past the limit of 512 directories deep";
    Err(syntax::invalid(asked, cause, "Use a shallower path.").with_code(Code::Limit))
}

/// The place named by a path whose names from `absent` on do not exist.
fn missing(asked: &Path, absent: PathBuf, pending: Vec<PathPart>) -> Result<Place> {
    let mut place = Place { path: absent.clone(), state: Presence::Missing { parents: pending.len() } };
    for part in pending.into_iter().rev() {
        match part {
            PathPart::Name(name) if name.as_encoded_bytes().contains(&b'\\') => {
                return Err(syntax::windows_path_error(asked));
            }
            PathPart::Name(name) => place.path.push(name),
            PathPart::Top(_) | PathPart::Up => {
                return Err(Error::about(Code::NotFound, &absent, "does not exist").hint("Give the path without `..`."));
            }
        }
    }
    Ok(place)
}

/// The one allowed directory that a relative path means: where it exists, or else where its parent does.
fn choose<'a>(asked: &Path, mut readings: Vec<(&'a Path, Option<Place>)>) -> Result<&'a Path> {
    let rank = |place: &Option<Place>| match place.as_ref().map(|place| &place.state) {
        None => 0,
        Some(Presence::Missing { parents: 1.. }) => 1,
        Some(Presence::Missing { .. }) => 2,
        Some(Presence::Disk(_) | Presence::Planned(_)) => 3,
    };
    let best = readings.iter().map(|(_, place)| rank(place)).max().unwrap_or(0);
    readings.retain(|(_, place)| rank(place) == best);
    let candidates: BTreeSet<&Path> = readings.iter().flat_map(|(_, place)| place).map(|place| &*place.path).collect();
    if let (0 | 1, Some((start, _))) = (candidates.len(), readings.first()) {
        return Ok(start);
    }
    let cause = if best == 3 { "exists in several allowed directories" } else { "does not exist, and could mean" };
    let candidates = some_of(candidates.iter().map(|path| path.shown()), 20);
    Err(Error::about(Code::Ambiguous, asked, format!("{cause}: {candidates}")).hint("Give the absolute path."))
}
