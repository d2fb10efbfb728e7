//! Shows where the space goes.

use schemars::JsonSchema;
use serde::Deserialize;

use super::list::size;
use super::nonzero;
use crate::display::{Shown, count};
use crate::error::Result;
use crate::mcp::call::Call;
use crate::mcp::call::row::Tool;
use crate::mcp::call::schema::PathArg;
use crate::mcp::reply::Reply;
use crate::ops::skip_notes;
use crate::ops::usage::{self, Share};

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
