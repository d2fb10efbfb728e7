//! Finds files of equal content, reading as little as it can: by size, then by prefix hash, then by full hash.

use std::collections::{HashMap, HashSet};
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use crate::context::Context;
use crate::display;
use crate::error::Result;
use crate::sandbox::scheduler;
use crate::sandbox::{DirCache, Found, Kind, Open, OpenFile, Scope, Skip, Skipped, Visit};
use crate::text::Source;

const FILES_IN_A_TASK: usize = 8;
/// Where each round of comparing stops reading.
const ROUNDS: [u64; 3] = [4 << 10, 1 << 20, u64::MAX];

#[derive(Debug, Serialize)]
pub struct Group {
    pub size: u64,
    /// What all the copies but one take up.
    pub wasted: u64,
    #[serde(serialize_with = "display::serialize_paths")]
    pub paths: Vec<PathBuf>,
}

struct Candidate {
    path: PathBuf,
    size: u64,
    /// The hash of the bytes read so far. None if the file could not be read.
    hash: Option<u128>,
}

/// Groups of equal files, the most wasteful first. Hard links to one file count once, since they waste nothing.
pub fn find(context: &Context, path: PathBuf, min_size: u64, exclude: Vec<String>) -> Result<(Vec<Group>, Skipped)> {
    let (start, walk, everything) =
        context.open_scope(&Scope { path, exclude, include_ignored: true, ..Scope::default() })?;
    // This walk opens no file, so its results can be batched.
    let walk = crate::sandbox::Walk { is_prompt: false, ..walk };
    start.require(Kind::Directory)?;
    context.job.begin("comparing");
    let visit = |(): &mut (), entry: &Visit, found: &mut Found<_>| {
        if entry.is_candidate(&everything, &mut found.skipped) {
            match entry.meta() {
                Ok(meta) if meta.is_offline => found.skipped.add(Skip::Offline, entry.path),
                Ok(meta) if meta.size() >= min_size.max(1) => found.items.push((entry.path.to_owned(), meta)),
                Ok(_) => {}
                Err(why) => found.skipped.add(why, entry.path),
            }
        }
    };
    let mut files = Vec::new();
    let mut linked = HashSet::new();
    let mut skipped = walk.run(
        &start,
        || (),
        visit,
        |(path, meta)| {
            if meta.links == 1 || linked.insert(meta.stamp.identity) {
                files.push(Candidate { path, size: meta.size(), hash: Some(0) });
            }
            ControlFlow::Continue(())
        },
    )?;
    // A random seed prevents crafted hash collisions.
    let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
    let mut from = 0;
    for to in ROUNDS {
        keep_alike(&mut files);
        let local = || (DirCache::new(&context.sandbox), vec![0; 128 << 10]);
        scheduler::for_each(files.chunks_mut(FILES_IN_A_TASK), local, |(dirs, buffer), task| {
            for file in task.iter_mut().filter(|file| file.size > from) {
                file.hash = extend_hash(context, dirs, buffer, file, from..to.min(file.size), seed);
            }
            context.job.idle();
        });
        context.job.check_wanted()?;
        skipped.timed_out |= context.job.check().is_err();
        for file in files.iter().filter(|file| file.hash.is_none() && context.job.check().is_ok()) {
            skipped.add(Skip::Unreadable, &file.path);
        }
        from = to;
    }
    keep_alike(&mut files);
    let mut groups: HashMap<_, Vec<PathBuf>> = HashMap::new();
    for file in files {
        groups.entry((file.size, file.hash)).or_default().push(file.path);
    }
    let group =
        |((size, _), paths): ((u64, _), Vec<PathBuf>)| Group { size, wasted: size * (paths.len() as u64 - 1), paths };
    let mut groups: Vec<Group> = groups.into_iter().map(group).collect();
    groups.sort_unstable_by(|left, right| right.wasted.cmp(&left.wasted).then_with(|| left.paths.cmp(&right.paths)));
    Ok((groups, skipped))
}

/// Drops the files whose size and hash so far are unique.
fn keep_alike(files: &mut Vec<Candidate>) {
    let mut counts: HashMap<_, usize> = HashMap::new();
    for file in files.iter() {
        *counts.entry((file.size, file.hash)).or_default() += 1;
    }
    files.retain(|file| file.hash.is_some() && counts[&(file.size, file.hash)] > 1);
}

fn extend_hash(
    context: &Context,
    dirs: &mut DirCache,
    buffer: &mut [u8],
    file: &Candidate,
    part: Range<u64>,
    seed: u64,
) -> Option<u128> {
    context.job.check().ok()?;
    context.job.working_on(&file.path);
    let (parent, name) = dirs.locate(&file.path).ok()?;
    let (opened, _) = parent.open(name, Open::Read).ok().filter(|(_, meta)| meta.size() == file.size)?;
    let source = OpenFile { file: opened, size: part.end };
    let mut hasher = Xxh3::with_seed(seed);
    let mut at = part.start;
    hasher.update(&file.hash?.to_le_bytes());
    context.job.advance(1);
    while at < part.end {
        context.job.check().ok()?;
        let filled = source.fill(buffer, at).ok().filter(|filled| *filled > 0)?;
        hasher.update(&buffer[..filled]);
        at += filled as u64;
    }
    Some(hasher.digest128())
}
