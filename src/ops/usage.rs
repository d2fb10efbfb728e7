//! Says where the space in a tree goes.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::context::Context;
use crate::display;
use crate::error::Result;
use crate::sandbox::{Found, Kind, Meta, Skip, Skipped, Visit};

const LARGEST_SHOWN: usize = 20;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Share {
    /// The files' lengths, with each hard-linked file counted once.
    pub size: u64,
    pub files: u64,
    #[serde(serialize_with = "display::serialize_path")]
    pub path: PathBuf,
}

#[derive(Debug, Serialize)]
pub struct Usage {
    pub total: Share,
    /// Down to the depth asked for, the largest first.
    pub directories: Vec<Share>,
    pub largest_files: Vec<Share>,
    #[serde(serialize_with = "display::serialize_paths")]
    pub empty_directories: Vec<PathBuf>,
    pub skipped: Skipped,
}

struct Walked {
    path: PathBuf,
    depth: usize,
    is_entered: bool,
    file: Option<Meta>,
}

pub fn measure(context: &Context, path: &Path, depth: usize) -> Result<Usage> {
    let start = super::list::start(context, path)?;
    context.job.begin("measuring");
    let visit = |(): &mut (), entry: &Visit, found: &mut Found<Walked>| {
        let mut file = None;
        if entry.kind == Kind::File {
            let meta = if entry.restrictions().denies() { Err(Skip::Denied) } else { entry.meta() };
            match meta {
                Ok(meta) => file = Some(meta),
                Err(why) => found.skipped.add(why, entry.path),
            }
        }
        found.items.push(Walked {
            path: entry.path.to_owned(),
            depth: entry.depth,
            is_entered: entry.is_entered,
            file,
        });
    };
    let share = |path| Share { size: 0, files: 0, path };
    let mut directories = Vec::new();
    let mut empty_directories = Vec::new();
    let mut largest = BinaryHeap::new();
    let mut linked = HashSet::new();
    // A stack of the directories that the walk is inside, each with whether it has any entry so far.
    let mut open = vec![(share(start.path.clone()), true)];
    let mut close_to = |open: &mut Vec<(Share, bool)>, level: usize| {
        while open.len() > level
            && let Some((done, has_entries)) = open.pop()
            && let Some((parent, _)) = open.last_mut()
        {
            parent.size += done.size;
            parent.files += done.files;
            if !has_entries {
                empty_directories.push(done.path);
            } else if open.len() <= depth {
                directories.push(done);
            }
        }
    };
    let skipped = context.walk().run(
        &start,
        || (),
        visit,
        |walked| {
            close_to(&mut open, walked.depth);
            let size = walked
                .file
                .filter(|meta| meta.links == 1 || linked.insert(meta.stamp.identity))
                .map(|meta| meta.size());
            if let Some((parent, has_entries)) = open.last_mut() {
                parent.size += size.unwrap_or(0);
                parent.files += u64::from(walked.file.is_some());
                *has_entries = true;
            }
            match size {
                Some(size)
                    if largest.len() < LARGEST_SHOWN
                        || largest.peek().is_some_and(|Reverse(least): &Reverse<Share>| size > least.size) =>
                {
                    largest.push(Reverse(Share { size, files: 1, path: walked.path }));
                    if largest.len() > LARGEST_SHOWN {
                        largest.pop();
                    }
                }
                _ if walked.is_entered => open.push((share(walked.path), false)),
                _ => {}
            }
            ControlFlow::Continue(())
        },
    )?;
    // A directory that the time limit cut off may only seem empty.
    for (_, has_entries) in &mut open {
        *has_entries |= skipped.timed_out;
    }
    close_to(&mut open, 1);
    let mut largest_files: Vec<Share> = largest.into_iter().map(|Reverse(file)| file).collect();
    for shares in [&mut directories, &mut largest_files] {
        shares.sort_unstable_by(|left, right| right.size.cmp(&left.size).then_with(|| left.path.cmp(&right.path)));
    }
    let total = open.pop().map_or_else(|| share(start.path), |(total, _)| total);
    Ok(Usage { total, directories, largest_files, empty_directories, skipped })
}
