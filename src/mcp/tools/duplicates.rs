//! Finds files of equal content.

use schemars::JsonSchema;
use serde::Deserialize;

use super::list::size;
use crate::advice::Term;
use crate::display::{Shown, count};
use crate::error::Result;
use crate::mcp::call::Call;
use crate::mcp::call::row::Tool;
use crate::mcp::call::schema::{PathArg, Role};
use crate::mcp::reply::Reply;
use crate::ops::{duplicates, skip_notes};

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
