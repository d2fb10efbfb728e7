//! The tool that replaces text across a tree.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::searching::{NOTHING_FOUND, file_pattern_advice};
use crate::error::Result;
use crate::mcp::call::Call;
use crate::mcp::changes::{self, Part};
use crate::mcp::reply::Reply;
use crate::mcp::table::Tool;
use crate::ops::replace;
use crate::ops::search::Scope;
use crate::shown::{Shown, count};
use crate::text::Pattern;

/// Replace text in every file of a tree, in all or none, as when renaming an identifier. Skips binaries and what git
/// ignores. Gives a count for each file, or diffs in a dry run.
#[derive(Deserialize, JsonSchema)]
pub struct Replace {
    /// A directory or a file
    root_path: PathBuf,
    /// Literal text, unless regex is set
    pattern: String,
    /// With regex, $1 is a group and $$ a dollar sign
    replacement: String,
    regex: Option<bool>,
    /// Whole words only
    word: Option<bool>,
    /// Default true
    case_sensitive: Option<bool>,
    /// Only files that match this glob
    file_pattern: Option<String>,
    /// Globs to leave out
    exclude: Option<Vec<String>>,
    include_ignored: Option<bool>,
}

/// A reply stays short however many files change.
const FILES_NAMED: usize = 50;

impl Tool for Replace {
    fn run(self, call: &Call) -> Result<Reply> {
        let request = replace::Request {
            scope: Scope {
                path: self.root_path,
                include: self.file_pattern.into_iter().collect(),
                exclude: self.exclude.unwrap_or_default(),
                depth: None,
                include_ignored: self.include_ignored == Some(true),
            },
            pattern: Pattern {
                text: self.pattern,
                regex: self.regex == Some(true),
                case_sensitive: self.case_sensitive != Some(false),
                word: self.word == Some(true),
            },
            replacement: self.replacement,
        };
        let mut report = call.change(false, |plan| replace::plan(plan, &request))?;
        let (files, matches) =
            (report.steps.len(), report.steps.iter().filter_map(|step| step.replacements).sum::<usize>());
        let total = format!("{} in {}", count(matches, "match"), count(files, "file"));
        if files > 0 && report.dry_run {
            report.notes.insert(0, format!("would replace {total}"));
            return Ok(changes::steps(call, &report, true));
        }
        if files == 0 {
            report.notes.extend(
                request.pattern.advice().map(str::to_owned).into_iter().chain(file_pattern_advice(&request.scope)),
            );
        }
        let mut lines = vec![if files == 0 { NOTHING_FOUND.to_owned() } else { format!("Replaced {total}") }];
        lines.extend(
            report
                .steps
                .iter()
                .take(FILES_NAMED)
                .map(|step| format!("{}:{}", step.path.shown(), step.replacements.unwrap_or(0))),
        );
        report.notes.extend(
            (files > FILES_NAMED).then(|| {
                format!("{} more files changed too; a search for the new text lists them", files - FILES_NAMED)
            }),
        );
        Ok(changes::lines(call, &report, lines.into_iter().map(Part::Line).collect()))
    }
}
