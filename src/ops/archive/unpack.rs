//! Plans unpacking an archive, which never overwrites and never leaves its destination.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::members::{Allowance, Archive, Member};
use super::{Request, by_name, is_excluded};
use crate::advice::{Term, advice};
use crate::change::{Content, FileAttrs, Plan};
use crate::display::{Shown, clipped};
use crate::error::{Code, Error, IoContext, Result};
use crate::ops::skip_notes;
use crate::sandbox::{Globs, Kind, Links, Need, Place, Restrictions, Skip, Skipped};

fn escapes(member: &Member) -> Error {
    Error::new(
        Code::AccessDenied,
        format!("its entry \"{}\" would lead out of the destination", clipped(&member.path.shown(), 200)),
    )
    .hint("An archive like this is refused whole.")
}

/// The caller did not choose an entry's name, so the usual advice does not help.
fn with_unpack_hints(error: Error) -> Error {
    let way_round = advice!["To unpack the rest, name it in ", Term::Exclude, "."];
    if error.code == Code::AlreadyExists {
        let elsewhere = advice!["Unpacking never overwrites: name another place as ", Term::Destination, "."];
        return error.without_hints().hint(elsewhere).hint(way_round);
    }
    if error.code == Code::Rule { error.hint(way_round) } else { error }
}

/// A member's name as a relative path. None if it is absolute or holds `..` (zip slip).
fn safe_relative_path(name: &Path) -> Option<PathBuf> {
    name.components()
        .filter(|part| *part != Component::CurDir)
        .map(|part| matches!(part, Component::Normal(_)).then_some(part))
        .collect()
}

/// Whether a symlink `depth` directories down stays inside. `..` after a name is refused, since that name may be a
/// symlink too.
fn stays_inside(target: &Path, depth: usize) -> bool {
    let parts = || target.components().filter(|part| *part != Component::CurDir);
    let up = parts().take_while(|part| *part == Component::ParentDir).count();
    up <= depth && parts().skip(up).all(|part| matches!(part, Component::Normal(_))) && !target.as_os_str().is_empty()
}

pub fn plan(plan: &mut Plan, request: &Request) -> Result<()> {
    let source = plan.existing(&request.path, Links::Follow, Need::Read)?;
    let (archive, members, note) = Archive::open(&source, request.encoding, &plan.context.job)?;
    plan.notes.extend(note);
    let beside = || match by_name(&source.path).filter(|(_, stem)| !stem.trim_matches('.').is_empty()) {
        Some((_, stem)) => source.path.with_file_name(stem),
        None => source.path.with_added_extension("unpacked"),
    };
    let destination = plan.resolve(&request.destination.clone().unwrap_or_else(beside), Links::Follow, Need::Read)?;
    let exclude = Globs::new(&request.exclude, &destination.path)?;
    plan.make_dir(&destination, true, None)?;
    let allowance = Allowance::new(source.entry().map_or(0, |entry| entry.meta.size()));
    let mut unpacker = Unpacker {
        archive: Rc::new(RefCell::new(archive)),
        top: destination.path,
        allowance,
        sizes: HashMap::new(),
        skipped: Skipped::default(),
    };
    // A tar that was appended to holds a file's newer version after its older one.
    let files = members.iter().filter(|member| member.kind == Kind::File && member.target.is_none());
    let newest: HashMap<&Path, u64> = files.map(|member| (&*member.path, member.position)).collect();
    let is_outdated = |member: &Member| {
        member.kind == Kind::File && newest.get(&*member.path).is_some_and(|newest| *newest > member.position)
    };
    for member in members.iter().filter(|member| !is_outdated(member)) {
        let name = safe_relative_path(&member.path).ok_or_else(|| escapes(member).within(&source.path))?;
        if !is_excluded(&exclude, &name) && !unpacker.passes_over(plan, member, &name) {
            unpacker.add(plan, member, name).map_err(|error| with_unpack_hints(error).within(&source.path))?;
        }
    }
    plan.notes.extend(skip_notes(&unpacker.skipped));
    Ok(())
}

struct Unpacker {
    archive: Rc<RefCell<Archive>>,
    top: PathBuf,
    allowance: Allowance,
    /// Of the files so far, for hard links to them.
    sizes: HashMap<PathBuf, u64>,
    skipped: Skipped,
}

impl Unpacker {
    /// Leaves out what a built-in guard keeps from being written, such as `.git` and `.env`, and counts it.
    fn passes_over(&mut self, plan: &Plan, member: &Member, name: &Path) -> bool {
        let rules = &plan.context.sandbox.rules;
        let path = self.top.join(name);
        let is_guarded = |path: &Path, kind| {
            let held = rules.restrictions(path, kind);
            held != held.without(Restrictions::GUARDS)
        };
        let is_passed = is_guarded(&path, member.kind) && !is_guarded(&self.top, Kind::Directory);
        if is_passed {
            let top = path.ancestors().skip(1).take_while(|above| is_guarded(above, Kind::Directory)).last();
            self.skipped.add(Skip::Denied, top.unwrap_or(&path));
        }
        is_passed
    }

    fn place(&self, plan: &mut Plan, member: &Member, name: &Path) -> Result<(Place, usize)> {
        let place = plan.resolve(&self.top.join(name), Links::Keep, Need::Read)?;
        let depth = place.path.strip_prefix(&self.top).map_err(|_| escapes(member))?.iter().count();
        Ok((place, depth))
    }

    fn add(&mut self, plan: &mut Plan, member: &Member, name: PathBuf) -> Result<()> {
        let (place, depth) = self.place(plan, member, &name)?;
        match (member.kind, &member.target) {
            // The owner needs rwx to unpack into it.
            (Kind::Directory, _) => plan.make_dir(&place, true, member.mode.map(|mode| mode & 0o777 | 0o700)),
            (Kind::Link, Some(target)) if stays_inside(target, depth.saturating_sub(1)) => {
                plan.make_link(&place, target.clone())
            }
            (Kind::Link, _) => Err(escapes(member)),
            (Kind::Special, _) => {
                self.skipped.add(Skip::Special, &place.path);
                Ok(())
            }
            (Kind::File, Some(earlier)) => {
                let (earlier, size) = safe_relative_path(earlier)
                    .and_then(|earlier| self.sizes.get_key_value(&earlier))
                    .ok_or_else(|| escapes(member))?;
                self.allowance.spend(*size, 0)?;
                let (original, _) = self.place(plan, member, earlier)?;
                plan.copy(&original, &place, crate::change::Overwrite::Never).map(drop)
            }
            (Kind::File, None) => {
                self.allowance.spend(member.size, 0)?;
                self.sizes.insert(name, member.size);
                let archive = self.archive.clone();
                let job = plan.context.job.clone();
                let path = place.path.clone();
                let position = member.position;
                let size = member.size;
                let extract = move |file: &mut std::fs::File| {
                    let extracted = archive.borrow_mut().extract(position, size, file, &job);
                    job.check().and_then(|()| extracted.doing("unpack", &path))
                };
                let attrs = FileAttrs {
                    mode: member.mode.map(|mode| mode & 0o777 | 0o400),
                    modified: member.modified,
                    is_executable: None,
                };
                plan.create(&place, Content::Stream(Rc::new(extract)), attrs, true)
            }
        }
    }
}
