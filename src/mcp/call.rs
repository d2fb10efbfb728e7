//! One tool call from its arguments to its result, for the server and for `fsmcp call` alike.

use std::sync::Arc;

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Map, Value};

use super::arguments::{Reader, same_name};
use super::framing::parse_json;
use super::hints::Speller;
use super::reply::{self, Reply};
use super::table::Row;
use crate::change::{self, Diffs, Effect, Options, Plan, Report, review::Reviews};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::ops::index::Index;
use crate::settings::Settings;
use crate::shown::clipped;
use crate::{interrupt, logs};

/// How much diff a person is given to review.
const REVIEWED_BYTES: u64 = 32 << 20;

/// What a call needs from whoever makes it.
pub struct Caller<'a> {
    pub context: Context,
    pub index: Option<&'a Arc<Index>>,
    /// Lets the calls behind this one go ahead, while it waits for a person.
    pub step_aside: &'a dyn Fn(),
    /// Whether nobody is left to wait for.
    pub is_closing: &'a dyn Fn() -> bool,
}

pub struct Finished {
    pub result: CallToolResult,
    pub failed: bool,
}

pub(super) struct Call<'a> {
    pub context: &'a Context,
    pub index: Option<&'a Arc<Index>>,
    pub dry_run: bool,
    /// Bytes of text that the tool's reply may take.
    pub budget: usize,
    /// For a tool that reads, its proper arguments, from which the next page's are made.
    pub arguments: Map<String, Value>,
    row: &'a Row,
    caller: &'a Caller<'a>,
}

impl Call<'_> {
    pub fn speller(&self) -> Speller<'_> {
        Speller { row: self.row, settings: &self.context.settings }
    }

    /// Carries a change out, or previews it. `shows_diffs` is for a tool whose reply has them either way.
    pub fn change(&self, shows_diffs: bool, planner: impl Fn(&mut Plan) -> Result<()>) -> Result<Report> {
        let (context, tool) = (self.context, self.row.name);
        let review = |steps: &[Effect]| {
            (self.caller.step_aside)();
            Reviews::open(&context.settings)?.ask(context, tool, steps, self.caller.is_closing)
        };
        let is_reviewed = context.settings.review && !self.dry_run;
        let diffs = match () {
            () if is_reviewed => Diffs::Text(REVIEWED_BYTES),
            () if shows_diffs || self.dry_run => Diffs::Text(self.budget as u64),
            () => Diffs::None,
        };
        let _guard = interrupt::guard(&context.job);
        change::run(
            context,
            Options { tool, dry_run: self.dry_run, diffs, approver: is_reviewed.then_some(&review) },
            planner,
        )
    }
}

impl Caller<'_> {
    pub fn call(&self, row: &Row, arguments: Map<String, Value>) -> Finished {
        let paths = if logs::is_recording() { paths_in(&arguments) } else { Vec::new() };
        let outcome = self.attempt(row, arguments);
        let audited =
            logs::record(row.name, &paths, outcome.as_ref().map(|reply| reply.change).map_err(|error| error.code));
        let settings = &*self.context.settings;
        // Nothing is shown that the audit log does not know of. A change that was made must still be told.
        let outcome = match (outcome, audited) {
            (Ok(reply), Err(failure)) if row.changes() => Ok(reply.noting([failure.message])),
            (outcome, audited) => audited.and(outcome),
        };
        match outcome {
            Ok(mut reply) => {
                reply.notes.iter_mut().for_each(|note| *note = Speller { row, settings }.note(note));
                Finished { result: reply.into_result(settings.max_output), failed: false }
            }
            Err(error) => Finished { result: failure(row, &error, settings), failed: true },
        }
    }

    fn attempt(&self, row: &Row, arguments: Map<String, Value>) -> Result<Reply> {
        let context = &self.context;
        context.sandbox.check_usable()?;
        let mut reader = Reader { strict: row.changes(), notes: Vec::new() };
        let mut proper = reader.object(row.schema(), arguments)?;
        let dry_run = proper.shift_remove(row.dry_run_name()) == Some(true.into());
        let notes =
            reply::fit_notes([reader.notes, change::recover(context)].concat(), context.settings.max_output / 4);
        let budget = context.settings.max_output - reply::bytes_of(&notes);
        let arguments = if row.changes() { Map::new() } else { proper.clone() };
        let call = Call { context, index: self.index, dry_run, budget, arguments, row, caller: self };
        Ok((row.run)(proper.into(), &call)?.noting(notes))
    }
}

pub(super) fn failure(row: &Row, error: &Error, settings: &Settings) -> CallToolResult {
    let assurance = if error.code == Code::Incomplete { "" } else { "Nothing was changed." };
    let room = settings.max_output - "Error: \n ".len() - assurance.len();
    let hints = Speller { row, settings }.hints(&error.hints).join(" ");
    let hints = clipped(&hints, room.saturating_sub(error.message.len()).max(room / 2));
    let (message, ending) = (clipped(&error.message, room - hints.len()), format!("{hints} {assurance}"));
    let ending = ending.trim();
    CallToolResult::error(vec![ContentBlock::text(format!("Error: {message}\n{ending}"))])
}

/// The paths that a call names, as it names them, even if its arguments are wrong in other ways.
pub(super) fn paths_in(arguments: &Map<String, Value>) -> Vec<String> {
    const NAMES: [&str; 7] = ["path", "paths", "root_path", "source", "destination", "left", "right"];
    fn collect(key: &str, value: &Value, paths: &mut Vec<String>) {
        let is_list = matches!(key, "paths" | "changes");
        match value {
            Value::Array(items) => items.iter().for_each(|item| collect(key, item, paths)),
            Value::Object(step) if is_list => paths.extend(paths_in(step)),
            Value::String(text)
                if is_list && let Ok(inner @ (Value::Array(_) | Value::Object(_))) = parse_json(text.as_bytes()) =>
            {
                collect(key, &inner, paths)
            }
            Value::String(path) if NAMES.iter().any(|name| same_name(name, key)) => {
                paths.push(clipped(path, 4096).into_owned())
            }
            _ => {}
        }
    }
    let mut paths = Vec::new();
    arguments.iter().for_each(|(key, value)| collect(&key.to_ascii_lowercase(), value, &mut paths));
    paths
}
