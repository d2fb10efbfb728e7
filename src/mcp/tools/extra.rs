//! The tools for looking after folders.

use schemars::JsonSchema;
use serde::Deserialize;

use super::listing::size;
use super::nonzero;
use crate::advice::Term;
use crate::error::Result;
use crate::mcp::call::Call;
use crate::mcp::changes::Part;
use crate::mcp::reply::Reply;
use crate::mcp::row::Tool;
use crate::mcp::schema::{PathArg, Role};
use crate::ops::usage::Share;
use crate::ops::{archive, compare, duplicates, skip_notes, usage};
use crate::sandbox::Kind;
use crate::shown::{Shown, count};
use crate::text::diff::DiffBudget;

/// List, pack or unpack a zip, tar or tar.gz archive. Never overwrites.
#[derive(Deserialize, JsonSchema)]
pub struct Archive {
    action: Action,
    /// The archive, or for pack the file or directory, which is stored under its own name
    path: PathArg,
    /// For pack the new archive, whose ending sets the format; for unpack a directory. Default: beside path, named
    /// after it
    #[schemars(extend("term" = Term::Destination))]
    destination: Option<PathArg>,
    /// Globs to leave out
    #[schemars(extend("term" = Term::Exclude))]
    exclude: Option<Vec<String>>,
    /// For list, entries to skip
    #[serde(rename = "offset")]
    _offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    List,
    Pack,
    Unpack,
}

impl Tool for Archive {
    fn run(self, call: &Call) -> Result<Reply> {
        let request = archive::Request {
            path: self.path.into(),
            destination: self.destination.map(Into::into),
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
                return Ok(call.render.page_of_lines(lines, vec![total.into()]));
            }
        };
        Ok(call.render.steps(&call.change(false, |plan| planner(plan, &request))?, false))
    }
}

/// Find groups of files with equal content, the most wasted space first.
#[derive(Deserialize, JsonSchema)]
pub struct FindDuplicates {
    path: PathArg,
    /// Skip files of fewer bytes; default 1
    #[schemars(extend("role" = Role::Size))]
    min_size: Option<u64>,
    /// Globs to leave out
    #[schemars(extend("term" = Term::Exclude))]
    exclude: Option<Vec<String>>,
    /// Lines to skip
    #[serde(rename = "offset")]
    _offset: Option<usize>,
}

impl Tool for FindDuplicates {
    fn run(self, call: &Call) -> Result<Reply> {
        let (groups, skipped) = duplicates::find(
            call.context,
            self.path.into(),
            self.min_size.unwrap_or(0),
            self.exclude.unwrap_or_default(),
        )?;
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
        Ok(call.render.page_of_lines(lines, skip_notes(&skipped)))
    }
}

/// Show where the space goes: directories by total size, the largest files, and empty directories.
#[derive(Deserialize, JsonSchema)]
pub struct DiskUsage {
    path: PathArg,
    /// Levels of directories to show; default 2
    depth: Option<usize>,
    /// Lines to skip
    #[serde(rename = "offset")]
    _offset: Option<usize>,
}

impl Tool for DiskUsage {
    fn run(self, call: &Call) -> Result<Reply> {
        let usage = usage::measure(call.context, &self.path, nonzero(self.depth).unwrap_or(2))?;
        let directory = |share: &Share| {
            format!("{:>10}  {} ({})", size(share.size), share.path.shown(), count(share.files, "file"))
        };
        let file = |file: &Share| format!("{:>10}  {}", size(file.size), file.path.shown());
        // The one section of bounded length comes first, so that it is on the first page.
        let sections: [(&str, Vec<String>); 3] = [
            ("Largest files", usage.largest_files.iter().map(file).collect()),
            ("Directories", usage.directories.iter().map(directory).collect()),
            ("Empty directories", usage.empty_directories.iter().map(|path| path.shown().into_owned()).collect()),
        ];
        let mut lines = vec![format!("Total: {} in {}", size(usage.total.size), count(usage.total.files, "file"))];
        for (title, section) in sections.into_iter().filter(|(_, section)| !section.is_empty()) {
            lines.push(format!("\n{title}:"));
            lines.extend(section);
        }
        Ok(call.render.page_of_lines(lines, skip_notes(&usage.skipped)))
    }
}

/// Compare two files, or two directories.
#[derive(Deserialize, JsonSchema)]
pub struct Diff {
    left: PathArg,
    right: PathArg,
    /// Lines to skip
    #[serde(rename = "offset")]
    _offset: Option<usize>,
}

impl Tool for Diff {
    fn run(self, call: &Call) -> Result<Reply> {
        let comparison = compare::run(
            call.context,
            &self.left,
            &self.right,
            DiffBudget::page(call.render.offset, call.render.budget),
        )?;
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
        Ok(call.render.page_of_parts(&parts, skip_notes(&comparison.skipped)))
    }
}
