//! The `history` and `undo` commands.

use clap::Args;
use comfy_table::Cell;
use owo_colors::Style;
use serde_json::json;

use super::changing::How;
use crate::change::{self, Change, plan_undo};
use crate::cli::output::{diffs, prompts};
use crate::cli::{Done, Terminal};
use crate::context::Context;
use crate::display::{self, count, some_of};
use crate::error::{Code, Error, Result};

#[derive(Args)]
pub struct History {
    /// Show this change with its diff
    id: Option<u64>,
    /// Include changes made anywhere, and not only in the allowed directories
    #[arg(long)]
    all: bool,
    /// List at most this many [default: 25 on a terminal]
    #[arg(short = 'n', long, value_name = "N", conflicts_with_all = ["id", "prune"])]
    limit: Option<usize>,
    /// Drop these changes from the history for good, to free their space
    #[arg(long)]
    prune: bool,
    /// Do not ask before --prune
    #[arg(short, long, requires = "prune")]
    yes: bool,
}

impl History {
    pub fn run(&self, terminal: &mut Terminal) -> Result<Done> {
        let widened = (self.all || self.id.is_some())
            .then(|| change::unconfined_context(&terminal.context, self.id, self.all))
            .transpose()?;
        let context = widened.unwrap_or_else(|| terminal.context.clone());
        let history = change::History::open(&context)?;
        match self.id.map(|id| history.change(id)) {
            _ if self.prune => self.prune(terminal, &context, &history),
            Some(change) => show(terminal, &history, &change?),
            None => self.list(terminal, &history),
        }
    }

    fn list(&self, Terminal { screen, .. }: &mut Terminal, history: &change::History) -> Result<Done> {
        let most = self.limit.unwrap_or(if screen.is_terminal && !screen.json { 25 } else { usize::MAX });
        let (mut changes, mut notes) = (Vec::new(), Vec::new());
        for change in history.changes() {
            match change {
                Ok(_) if changes.len() == most => {
                    notes.push("there are older changes; -n shows more".to_owned());
                    break;
                }
                Ok(change) => changes.push(change),
                Err(damage) => notes.push(damage.cause),
            }
        }
        if screen.json {
            screen.print_json(&json!({"changes": changes}));
        } else if changes.is_empty() {
            notes.push(
                if self.all { "the history is empty" } else { "no changes here; --all includes other directories" }
                    .to_owned(),
            );
        } else {
            let row = |change: &Change| {
                let paths = some_of(change.paths.iter().map(|path| screen.path(path)), 3);
                [
                    change.id.to_string(),
                    screen.time(change.time),
                    change.tool.clone(),
                    paths,
                    change.remark().unwrap_or_default(),
                ]
                .map(Cell::new)
                .to_vec()
            };
            let rows: Vec<_> = changes.iter().map(row).collect();
            screen.table(&[">ID", "When", "Tool", "Paths", ""], rows);
        }
        screen.notes(notes);
        Ok(Done::Well)
    }

    fn prune(
        &self,
        Terminal { screen, .. }: &mut Terminal,
        context: &Context,
        history: &change::History,
    ) -> Result<Done> {
        if context.settings.policy.read_only {
            return Err(Error::new(Code::Rule, "The history cannot be pruned under the rule --read-only")
                .hint("Run it without that rule."));
        }
        let ids = match self.id {
            Some(id) => vec![history.change(id)?.id],
            None if self.all => history.all_entries(),
            None => history.changes().flatten().map(|change| change.id).collect(),
        };
        if !self.yes && !ids.is_empty() && prompts::can_ask() {
            let question = format!("Drop {} from the history, never to be undone?", count(ids.len(), "change"));
            prompts::require(screen, &question)?;
        }
        let freed = history.prune(&ids)?;
        if screen.json {
            screen.print_json(&json!({"pruned": ids, "freed": freed}));
        } else {
            screen.line(format!("dropped {}, freeing {}", count(ids.len(), "change"), display::size(freed)));
        }
        Ok(Done::Well)
    }
}

fn show(Terminal { screen, .. }: &mut Terminal, history: &change::History, change: &Change) -> Result<Done> {
    let steps = history.steps(change)?;
    if screen.json {
        screen.print_json(&json!({"change": change, "steps": steps}));
    } else {
        let remark = change.remark().map(|remark| format!(" ({remark})")).unwrap_or_default();
        let heading = format!("change {}: {}, {}{remark}", change.id, change.tool, screen.time(change.time));
        screen.line(screen.palette.paint(&heading, Style::new().yellow()));
        screen.raw(diffs::view(screen, &steps, screen.palette, true));
    }
    Ok(Done::Well)
}

#[derive(Args)]
pub struct Undo {
    /// The change, wherever it was made; without one, the latest here that still stands
    id: Option<u64>,
    #[command(flatten)]
    how: How,
}

impl Undo {
    pub fn run(&self, terminal: &mut Terminal) -> Result<Done> {
        let (context, id) = match self.id {
            Some(id) => (change::unconfined_context(&terminal.context, Some(id), true)?, id),
            None => {
                let (change, notes) = change::History::open(&terminal.context)?.last_standing()?;
                terminal.screen.notes(notes);
                terminal.screen.note(format!(
                    "undoing change {} ({}, {})",
                    change.id,
                    change.tool,
                    terminal.screen.time(change.time)
                ));
                (terminal.context.clone(), change.id)
            }
        };
        terminal.change_in(&context, "undo", self.how, |plan| plan_undo(plan, id))
    }
}
