//! Lists a directory or a tree, whole or by name. Listings, trees and finding by name are all this.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::several::passes_over;
use crate::context::Context;
use crate::error::Result;
use crate::index::Lookup;
use crate::sandbox::{Globs, Kind, Meta, Place, Skipped, Visit, Walk};
use crate::text::Pattern;
use crate::{display, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// A glob, or without wildcards a part of a name.
    #[default]
    Either,
    Glob,
    Regex,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub pattern: Option<String>,
    pub syntax: Syntax,
    /// A glob with a capital letter in it is always case-sensitive.
    pub case_sensitive: bool,
    pub exclude: Vec<String>,
    /// None goes all the way down.
    pub depth: Option<usize>,
    pub include_hidden: bool,
    pub include_ignored: bool,
    /// Whether to look up sizes, times and modes.
    pub details: bool,
    /// Whether to look up where links point.
    pub targets: bool,
    /// Takes only files that were modified at this time or later.
    pub changed_since: Option<Timestamp>,
}

impl Request {
    /// All that one directory holds.
    pub fn one_level() -> Self {
        Self { depth: Some(1), include_hidden: true, include_ignored: true, targets: true, ..Self::default() }
    }

    /// The names that are wanted below `top`. None is all.
    fn matcher(&self, top: &Path) -> Result<Option<Globs>> {
        let pattern = self.pattern.as_deref().unwrap_or_default();
        if pattern.is_empty() || Globs::matches_everything(pattern) {
            return Ok(None);
        }
        let globs = match self.syntax {
            Syntax::Regex => {
                Pattern { text: pattern.to_owned(), regex: true, case_sensitive: true, word: false }.syntax()?;
                Globs::from_regex(pattern, self.case_sensitive)?
            }
            Syntax::Either if !pattern.contains(['*', '?', '[', '{', '/']) => {
                Globs::containing(pattern, self.case_sensitive)?
            }
            Syntax::Either | Syntax::Glob => {
                let ignores_case = !self.case_sensitive && !pattern.contains(char::is_uppercase);
                Globs::with_case(&[pattern], top, ignores_case)?
            }
        };
        Ok(Some(globs))
    }
}

#[derive(Debug, Serialize)]
pub struct Item {
    #[serde(serialize_with = "display::serialize_path")]
    pub path: PathBuf,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub depth: usize,
    /// For a directory, whether its entries follow.
    #[serde(skip)]
    pub is_entered: bool,
    #[serde(flatten)]
    pub details: Option<Details>,
    #[serde(flatten)]
    pub link: Option<Box<Link>>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Details {
    pub size: u64,
    pub modified: Timestamp,
    pub mode: u32,
}

impl Details {
    fn of(meta: Meta) -> Self {
        Self { size: meta.size(), modified: meta.modified(), mode: meta.permissions() }
    }
}

#[derive(Debug, Serialize)]
pub struct Link {
    #[serde(serialize_with = "display::serialize_path")]
    pub target: PathBuf,
    /// None if the symlink dangles, or its target may not be read.
    pub target_type: Option<Kind>,
}

impl Item {
    pub fn name(&self) -> &std::ffi::OsStr {
        // `Path::file_name` parses the path, which is a tenth of a listing's time.
        let path = self.path.as_os_str().as_encoded_bytes();
        let start = memchr::memrchr(std::path::MAIN_SEPARATOR as u8, path).map_or(0, |separator| separator + 1);
        // SAFETY: the bytes come from an `OsStr`, and are split just after an ASCII character.
        unsafe { std::ffi::OsStr::from_encoded_bytes_unchecked(&path[start..]) }
    }

    /// Whether it is a directory, or a link to one.
    pub fn leads_to_directory(&self) -> bool {
        self.link.as_ref().map_or(Some(self.kind), |link| link.target_type) == Some(Kind::Directory)
    }

    pub fn file_size(&self) -> u64 {
        self.details.filter(|_| !self.leads_to_directory()).map_or(0, |details| details.size)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Name,
    Size,
    Modified,
}

/// Sorts the largest or newest first, or by name, ignoring case.
pub fn sort(items: &mut [Item], order: Order) {
    match order {
        Order::Size => items.sort_by_key(|item| std::cmp::Reverse(item.details.map_or(0, |details| details.size))),
        Order::Modified => items.sort_by_key(|item| std::cmp::Reverse(item.details.map(|details| details.modified))),
        Order::Name => items.sort_by_cached_key(|item| {
            // As in Unicode's collation: punctuation, then digits, then letters; and small letters before capitals.
            let rank = |byte: &u8| {
                b"_-,;:!?.".iter().position(|mark| mark == byte).map_or(byte.to_ascii_lowercase(), |at| b'!' + at as u8)
            };
            let name = item.name().as_encoded_bytes();
            name.iter().map(rank).chain([0]).chain(name.iter().map(|byte| !byte)).collect::<Vec<u8>>()
        }),
    }
}

/// The directory to list.
pub fn start(context: &Context, path: &Path) -> Result<Place> {
    let start = context.resolver().readable(path)?;
    start.require(Kind::Directory)?;
    Ok(start)
}

pub fn run(
    context: &Context,
    start: &Place,
    request: &Request,
    emit: impl FnMut(Item) -> ControlFlow<()> + Send,
) -> Result<Skipped> {
    let wanted = request.matcher(&start.path)?;
    let lookup = context.index.as_ref().map(|index| Lookup::for_names(index, &context.sandbox, wanted.as_ref()));
    let walk = Walk {
        recall: lookup.as_ref().map(|lookup| lookup as _),
        max_depth: request.depth.unwrap_or(usize::MAX),
        include_ignored: request.include_ignored,
        include_hidden: request.include_hidden,
        exclude: Globs::new(&request.exclude, &start.path)?,
        counts_links: true,
        ..context.walk()
    };
    context.job.begin("listing");
    // Each thread clones the matcher, to avoid contention on the regex's cache.
    let skipped = walk.run(
        start,
        || wanted.clone(),
        |wanted, entry, found| {
            let is_recent = |since| {
                let is_open = entry.kind != Kind::Directory && !entry.restrictions().denies();
                is_open && entry.meta().is_ok_and(|meta| meta.modified() >= since)
            };
            if wanted.as_ref().is_none_or(|wanted| entry.matches(wanted)) && request.changed_since.is_none_or(is_recent)
            {
                found.items.push(describe(context, request, entry));
            }
        },
        emit,
    )?;
    if let Some(lookup) = lookup.filter(|_| request.depth.is_none()) {
        lookup.finish(start.path.clone(), request.include_ignored);
    }
    Ok(skipped)
}

/// Lists each directory among `paths`, and gives each file as an entry by itself, as `ls` does.
pub fn collect_each(context: &Context, paths: &[PathBuf], request: &Request) -> Result<(Vec<Item>, Skipped)> {
    let mut items = Vec::new();
    let mut skipped = Skipped::default();
    for path in paths {
        if paths.len() > 1 && passes_over(context, path, request.include_ignored, &mut skipped) {
            continue;
        }
        let place = context.resolver().readable(path)?;
        if let Some(meta) = place.entry().map(|entry| entry.meta).filter(|meta| meta.kind != Kind::Directory) {
            let details = Some(Details::of(meta));
            items.push(Item { path: place.path, kind: meta.kind, depth: 0, is_entered: false, details, link: None });
        } else {
            let (found, left_out) = collect(context, &place, request)?;
            items.extend(found);
            skipped.absorb(left_out);
        }
    }
    Ok((items, skipped))
}

/// The paths, with each glob replaced by the files that it matches. A name that exists is no glob.
pub fn expand_globs(context: &Context, paths: &[&Path]) -> Result<(Vec<PathBuf>, Skipped)> {
    let mut files = Vec::new();
    let mut skipped = Skipped::default();
    for path in paths {
        let is_wild =
            |part: &std::path::Component| part.as_os_str().as_encoded_bytes().iter().any(|byte| b"*?[{".contains(byte));
        let top: PathBuf = path.components().take_while(|part| !is_wild(part)).collect();
        let glob = path.strip_prefix(&top).ok().and_then(Path::to_str).filter(|glob| !glob.is_empty());
        let before = files.len();
        if let Some(glob) = glob.filter(|_| context.resolver().readable(path).is_err()) {
            let request = Request {
                pattern: Some(format!("./{glob}")),
                syntax: Syntax::Glob,
                case_sensitive: true,
                depth: (!glob.contains("**")).then(|| Path::new(glob).components().count()),
                include_hidden: true,
                targets: true,
                ..Request::default()
            };
            let tops = if top.as_os_str().is_empty() { super::search::everywhere(context) } else { vec![top] };
            for start in tops.iter().filter_map(|top| start(context, top).ok()) {
                skipped.absorb(run(context, &start, &request, |item| {
                    if !item.leads_to_directory() {
                        files.push(item.path);
                    }
                    if files.len() > limits::ITEMS_IN_A_CALL {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                })?);
            }
        }
        if files.len() == before {
            files.push(path.to_path_buf());
        }
        limits::check_items(files.len(), "files")?;
    }
    Ok((files, skipped))
}

pub fn collect(context: &Context, start: &Place, request: &Request) -> Result<(Vec<Item>, Skipped)> {
    let mut items = Vec::new();
    let skipped = run(context, start, request, |item| {
        items.push(item);
        ControlFlow::Continue(())
    })?;
    Ok((items, skipped))
}

fn describe(context: &Context, request: &Request, entry: &Visit) -> Item {
    let follows = request.targets && entry.kind == Kind::Link;
    let mut item = Item {
        path: entry.path.to_owned(),
        kind: entry.kind,
        depth: entry.depth,
        is_entered: entry.is_entered,
        details: None,
        link: None,
    };
    // Of what is denied, a listing shows only the name.
    if !request.details && !follows || entry.restrictions().denies() {
        return item;
    }
    let mut end = None;
    if follows {
        end = context.resolver().readable(entry.path).ok().and_then(|place| Some(place.entry()?.meta));
        let target = entry.link_target();
        item.link = target.map(|target| Box::new(Link { target, target_type: end.map(|end| end.kind) }));
    }
    if request.details {
        item.details = end.or_else(|| entry.meta().ok()).map(Details::of);
    }
    item
}
