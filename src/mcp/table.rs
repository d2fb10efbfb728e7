//! The tool table. A row's parameter struct gives its description, its schema and its request.

use std::sync::{Arc, LazyLock, OnceLock};

use rmcp::model::ToolAnnotations;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::call::Call;
use super::reply::Reply;
use super::schema::{self, Schema};
use super::tools::{batch, changing as change, compact, extra, listing, many, reading, replace, searching, undo};
use crate::error::{Code, Error, Result};
use crate::ops::Operation;
use crate::settings::{Settings, ToolSet};
use crate::shown::{Shown, clipped, nearest};

pub(super) trait Tool: DeserializeOwned + JsonSchema {
    /// Phrases in hints and notes that this tool spells its own way.
    const SPELLINGS: &'static [(&'static str, &'static str)] = &[];

    fn run(self, call: &Call) -> Result<Reply>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Reads,
    /// Only ever makes something new, and the same call again changes nothing more.
    Adds,
    Changes,
}

pub struct Row {
    pub name: &'static str,
    pub sets: &'static [ToolSet],
    pub operation: Operation,
    pub nature: Nature,
    pub(super) spellings: &'static [(&'static str, &'static str)],
    pub(super) run: fn(Value, &Call) -> Result<Reply>,
    generate: fn() -> Schema,
    described: OnceLock<(String, Arc<Schema>)>,
}

fn row<T: Tool>(name: &'static str, sets: &'static [ToolSet], operation: Operation, nature: Nature) -> Row {
    let run = |arguments, call: &Call| super::arguments::typed::<T>(arguments)?.run(call);
    Row {
        name,
        sets,
        operation,
        nature,
        spellings: T::SPELLINGS,
        run,
        generate: schema::of::<T>,
        described: OnceLock::new(),
    }
}

pub static TABLE: LazyLock<Vec<Row>> = LazyLock::new(|| {
    use Nature::{Adds, Changes, Reads};
    use Operation as Op;
    const STANDARD: &[ToolSet] = &[ToolSet::Standard];
    const COMPACT: &[ToolSet] = &[ToolSet::Compact];
    const BOTH: &[ToolSet] = &[ToolSet::Standard, ToolSet::Compact];
    const EXTRA: &[ToolSet] = &[ToolSet::Extra];
    vec![
        row::<reading::ReadTextFile>("read_text_file", STANDARD, Op::Read, Reads),
        row::<many::ReadMultipleFiles>("read_multiple_files", STANDARD, Op::ReadMany, Reads),
        row::<reading::ReadMediaFile>("read_media_file", STANDARD, Op::ReadMedia, Reads),
        row::<change::WriteFile>("write_file", STANDARD, Op::Write, Changes),
        row::<change::EditFile>("edit_file", STANDARD, Op::Edit, Changes),
        row::<change::CreateDirectory>("create_directory", STANDARD, Op::Mkdir, Adds),
        row::<listing::ListDirectory>("list_directory", STANDARD, Op::List, Reads),
        row::<listing::ListDirectoryWithSizes>("list_directory_with_sizes", STANDARD, Op::List, Reads),
        row::<listing::DirectoryTree>("directory_tree", STANDARD, Op::Tree, Reads),
        row::<searching::SearchFiles>("search_files", STANDARD, Op::Find, Reads),
        row::<change::MoveFile>("move_file", STANDARD, Op::Move, Changes),
        row::<listing::GetFileInfo>("get_file_info", STANDARD, Op::Info, Reads),
        row::<listing::ListAllowed>("list_allowed_directories", STANDARD, Op::Allowed, Reads),
        row::<compact::List>("list", COMPACT, Op::List, Reads),
        row::<compact::Read>("read", COMPACT, Op::Read, Reads),
        row::<compact::Write>("write", COMPACT, Op::Write, Changes),
        row::<compact::Mkdir>("mkdir", COMPACT, Op::Mkdir, Adds),
        row::<compact::Info>("info", COMPACT, Op::Info, Reads),
        row::<compact::Move>("move", COMPACT, Op::Move, Changes),
        row::<listing::ListAllowed>("list_allowed_dirs", COMPACT, Op::Allowed, Reads),
        row::<compact::Edit>("edit", COMPACT, Op::Edit, Changes),
        row::<searching::Search>("search", BOTH, Op::Search, Reads),
        row::<replace::Replace>("replace", BOTH, Op::Replace, Changes),
        row::<change::Copy>("copy", BOTH, Op::Copy, Changes),
        row::<change::Delete>("delete", BOTH, Op::Delete, Changes),
        row::<batch::Batch>("batch", BOTH, Op::Batch, Changes),
        row::<undo::Undo>("undo", BOTH, Op::Undo, Changes),
        row::<extra::Archive>("archive", EXTRA, Op::Archive, Adds),
        row::<extra::FindDuplicates>("find_duplicates", EXTRA, Op::Duplicates, Reads),
        row::<extra::DiskUsage>("disk_usage", EXTRA, Op::Usage, Reads),
        row::<extra::Diff>("diff", EXTRA, Op::Diff, Reads),
    ]
});

impl Row {
    pub fn changes(&self) -> bool {
        self.nature != Nature::Reads
    }

    /// The reference spells it in camelCase on its one tool that has it.
    pub(super) fn dry_run_name(&self) -> &'static str {
        if self.name == "edit_file" { "dryRun" } else { "dry_run" }
    }

    fn described(&self) -> &(String, Arc<Schema>) {
        self.described.get_or_init(|| {
            let mut schema = (self.generate)();
            if self.changes() {
                schema["properties"][self.dry_run_name()] = json!({"type": "boolean", "description": "Preview only"});
            }
            let description = schema.shift_remove("description");
            (description.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned(), Arc::new(schema))
        })
    }

    pub fn description(&self) -> &str {
        &self.described().0
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.described().1
    }

    pub fn definition(&'static self) -> rmcp::model::Tool {
        let hints = ToolAnnotations::new().read_only(!self.changes()).open_world(false);
        let hints = if self.changes() {
            hints.destructive(self.nature == Nature::Changes).idempotent(self.nature == Nature::Adds)
        } else {
            hints
        };
        rmcp::model::Tool::new(self.name, self.description(), self.schema().clone()).annotate(hints)
    }

    fn is_in(&self, settings: &Settings) -> bool {
        settings.tools.iter().any(|set| *set == ToolSet::All || self.sets.contains(set))
    }

    fn is_offered(&self, settings: &Settings) -> bool {
        self.is_in(settings)
            && settings.check_enabled(self.operation).is_ok()
            && !(self.changes() && settings.policy.read_only)
    }
}

pub fn offered(settings: &Settings) -> impl Iterator<Item = &'static Row> {
    TABLE.iter().filter(|row| row.is_offered(settings))
}

/// `read_file` is the reference's older name, which works but is not listed.
fn named(name: &str) -> Option<&'static Row> {
    let name = if name == "read_file" { "read_text_file" } else { name };
    TABLE.iter().find(|row| row.name == name)
}

fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a Row>) -> Error {
    let error = Error::new(Code::InvalidArgument, format!("Unknown tool: {}", clipped(&name.shown(), 100)));
    match nearest(name, known.map(|row| row.name), 3) {
        near if near.is_empty() => error.hint("Use one from the tool list."),
        near => error.hint(format!("Did you mean {}?", near.join(" or "))),
    }
}

/// The row for a call. Only listed tools can be called.
pub fn find(settings: &Settings, name: &str) -> Result<&'static Row> {
    let Some(row) = named(name) else { return Err(unknown(name, offered(settings))) };
    let why = match () {
        () if row.is_offered(settings) => return Ok(row),
        () if !row.is_in(settings) => {
            format!("The user can add it with --tools {}.", format!("{:?}", row.sets[0]).to_lowercase())
        }
        () if settings.policy.read_only && row.changes() => "The rule --read-only takes it away.".to_owned(),
        () => "The rule --disable takes it away.".to_owned(),
    };
    Err(Error { hints: vec![why], ..unknown(name, std::iter::empty()) })
}

/// For `--disable`.
pub fn operation_of(name: &str) -> Result<Operation> {
    let refusal = || Error { code: Code::InvalidSettings, ..unknown(name, TABLE.iter()).during("--disable") };
    named(name).map(|row| row.operation).ok_or_else(refusal)
}
