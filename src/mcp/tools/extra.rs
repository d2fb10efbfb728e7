//! The tools for looking after folders.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::listing::size;
use super::nonzero;
use crate::error::Result;
use crate::mcp::call::Call;
use crate::mcp::changes::{self, Part};
use crate::mcp::reply::Reply;
use crate::mcp::table::Tool;
use crate::ops::usage::Share;
use crate::ops::{archive, compare, duplicates, skip_notes, usage};
use crate::sandbox::Kind;
use crate::shown::{Shown, count};

/// List, pack or unpack a zip, tar or tar.gz archive. Never overwrites.
#[derive(Deserialize, JsonSchema)]
pub struct Archive {
    action: Action,
    /// The archive, or for pack the file or directory, which is stored under its own name
    path: PathBuf,
    /// For pack the new archive, whose ending sets the format; for unpack a directory. Default: beside path, named
    /// after it
    destination: Option<PathBuf>,
    /// Globs to leave out
    exclude: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    List,
    Pack,
    Unpack,
}

/// A reply stays short however much is unpacked.
const STEPS_NAMED: usize = 50;

impl Tool for Archive {
    fn run(self, call: &Call) -> Result<Reply> {
        let request = archive::Request {
            path: self.path,
            destination: self.destination,
            exclude: self.exclude.unwrap_or_default(),
        };
        let planner = match self.action {
            Action::Pack => archive::plan_pack,
            Action::Unpack => archive::plan_unpack,
            Action::List => {
                let members = archive::list(call.context, &request)?;
                let total = format!(
                    "{}, {} unpacked",
                    count(members.len(), "entry"),
                    size(members.iter().map(|member| member.size).sum())
                );
                let lines = members.iter().map(|member| match (member.kind, &member.target) {
                    (Kind::Directory, _) => format!("[DIR] {}", member.path.shown()),
                    (_, Some(target)) => format!("[FILE] {} -> {}", member.path.shown(), target.shown()),
                    _ => format!("[FILE] {} ({})", member.path.shown(), size(member.size)),
                });
                return Ok(changes::fit(
                    call,
                    &lines.map(Part::Line).collect::<Vec<_>>(),
                    vec![total],
                    "narrow the list with `exclude`",
                ));
            }
        };
        let mut report = call.change(false, |plan| planner(plan, &request))?;
        if !report.dry_run && report.steps.len() > STEPS_NAMED {
            let more = report.steps.split_off(STEPS_NAMED).len();
            report.notes.push(format!("and {more} more entries; the `action` list names them all"));
        }
        Ok(changes::steps(call, &report, false))
    }
}

/// Find groups of files with equal content, the most wasted space first.
#[derive(Deserialize, JsonSchema)]
pub struct FindDuplicates {
    path: PathBuf,
    /// Skip files of fewer bytes; default 1
    min_size: Option<u64>,
    /// Globs to leave out
    exclude: Option<Vec<String>>,
}

impl Tool for FindDuplicates {
    fn run(self, call: &Call) -> Result<Reply> {
        let (groups, skipped) =
            duplicates::find(call.context, self.path, self.min_size.unwrap_or(0), self.exclude.unwrap_or_default())?;
        let mut lines = vec![match groups.len() {
            0 => "No duplicates found".to_owned(),
            found => format!(
                "{} of equal files, wasting {}",
                count(found, "group"),
                size(groups.iter().map(|group| group.wasted).sum())
            ),
        }];
        for group in &groups {
            lines.push(format!(
                "\n{} copies of {}, wasting {}",
                group.paths.len(),
                size(group.size),
                size(group.wasted)
            ));
            lines.extend(group.paths.iter().map(|path| path.shown().into_owned()));
        }
        let lines: Vec<Part> = lines.into_iter().map(Part::Line).collect();
        Ok(changes::fit(call, &lines, skip_notes(&skipped), "see the rest with `exclude`, or a narrower `path`"))
    }
}

/// Show where the space goes: directories by total size, the largest files, and empty directories.
#[derive(Deserialize, JsonSchema)]
pub struct DiskUsage {
    path: PathBuf,
    /// Levels of directories to show; default 2
    depth: Option<usize>,
}

impl Tool for DiskUsage {
    fn run(self, call: &Call) -> Result<Reply> {
        let usage = usage::measure(call.context, &self.path, nonzero(self.depth).unwrap_or(2))?;
        let directory = |share: &Share| {
            format!("{:>10}  {} ({})", size(share.size), share.path.shown(), count(share.files, "file"))
        };
        let sections: [(&str, Vec<String>); 3] = [
            ("Directories", usage.directories.iter().map(directory).collect()),
            (
                "Largest files",
                usage
                    .largest_files
                    .iter()
                    .map(|file| format!("{:>10}  {}", size(file.size), file.path.shown()))
                    .collect(),
            ),
            ("Empty directories", usage.empty_directories.iter().map(|path| path.shown().into_owned()).collect()),
        ];
        let mut reply =
            Reply::from(format!("Total: {} in {}", size(usage.total.size), count(usage.total.files, "file")));
        for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
            // Each section has its share, so that a long one cannot push the others out.
            let mut room = call.budget / 4;
            let shown = lines
                .iter()
                .take_while(|line| room.checked_sub(line.len() + 1).map(|left| room = left).is_some())
                .count();
            reply.body += &format!("\n\n{title}:\n{}", lines[..shown].join("\n"));
            let left_out = format!(
                "{} more {} are left out; call again on a directory inside",
                lines.len() - shown,
                title.to_lowercase()
            );
            reply.notes.extend((shown < lines.len()).then_some(left_out));
        }
        Ok(reply.noting(skip_notes(&usage.skipped)))
    }
}

/// Compare two files, or two directories.
#[derive(Deserialize, JsonSchema)]
pub struct Diff {
    left: PathBuf,
    right: PathBuf,
}

impl Tool for Diff {
    fn run(self, call: &Call) -> Result<Reply> {
        let comparison = compare::run(call.context, &self.left, &self.right, call.budget)?;
        let differences = &comparison.differences;
        // Every difference is named before any diff takes room.
        let named = differences.iter().filter(|difference| differences.len() > 1 || difference.diff.is_none());
        let mut parts: Vec<Part> =
            named.map(|difference| Part::Line(difference.line(|path| path.shown().into_owned()))).collect();
        parts.extend(differences.iter().filter_map(|difference| {
            Some(Part::Diff {
                names: [&difference.left, &difference.right].map(|path| path.shown().into_owned()),
                hunks: difference.diff.as_ref()?,
            })
        }));
        if parts.is_empty() {
            parts.push(Part::Line("No differences".to_owned()));
        }
        Ok(changes::fit(
            call,
            &parts,
            skip_notes(&comparison.skipped),
            "compare single files or smaller directories to see the rest",
        ))
    }
}
