//! The `review` command: a person sees each change that `serve --review` holds, and approves or rejects it.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::time::Duration;

use clap::Args;
use owo_colors::Style;
use serde_json::json;

use crate::change::review::{Proposal, Reviews, Verdict};
use crate::cli::output::screen::{Palette, Screen, sanitized};
use crate::cli::output::{diffs, prompts};
use crate::cli::{Done, Terminal};
use crate::error::{Error, Result};

const POLL: Duration = Duration::from_millis(100);

#[derive(Args)]
pub struct Review {
    /// Print the changes that wait, and end
    #[arg(long, group = "action")]
    list: bool,
    /// Approve one change
    #[arg(long, value_name = "ID", group = "action")]
    approve: Option<u64>,
    /// Reject one change
    #[arg(long, value_name = "ID", group = "action")]
    reject: Option<u64>,
    /// Tell the model why
    #[arg(long, value_name = "TEXT", requires = "reject", allow_hyphen_values = true)]
    reason: Option<String>,
}

fn view(screen: &Screen, proposal: &Proposal, palette: Palette) -> String {
    let heading = format!("review {}: {}, {}", proposal.id, sanitized(&proposal.tool), screen.time(proposal.time));
    format!(
        "{}\n{}",
        palette.paint(&heading, Style::new().yellow()),
        diffs::view(screen, &proposal.steps, palette, true)
    )
}

impl Review {
    pub fn run(&self, Terminal { context, screen }: &mut Terminal) -> Result<Done> {
        let reviews = Reviews::open(context)?;
        // The changes may be anywhere, so their paths are given whole.
        screen.spell_from(None);
        let rejection =
            self.reject.map(|id| (id, Verdict::Rejected(self.reason.clone().unwrap_or_default()), "rejected"));
        if let Some((id, verdict, word)) = self.approve.map(|id| (id, Verdict::Approved, "approved")).or(rejection) {
            reviews.decide(id, &verdict)?;
            if screen.json {
                screen.print_json(&json!({"id": id, "verdict": word}))
            } else {
                screen.line(format!("{word} {id}"))
            }
        } else if screen.json {
            screen.print_json(&reviews.waiting()?);
        } else if self.list {
            let waiting = reviews.waiting()?;
            screen.raw(
                waiting.iter().map(|proposal| view(screen, proposal, screen.palette)).collect::<Vec<_>>().join("\n"),
            );
            if waiting.is_empty() {
                screen.note("no change is waiting");
            }
        } else {
            watch(screen, &reviews)?;
        }
        Ok(Done::Well)
    }
}

/// Asks about each change as it arrives, until the person quits.
fn watch(screen: &mut Screen, reviews: &Reviews) -> Result<()> {
    if !std::io::stderr().is_terminal() {
        return Err(Error::argument("There is no terminal to review on")
            .hint("A script can use --list, --approve ID and --reject ID."));
    }
    let (mut asked, mut is_idle) = (HashSet::new(), false);
    loop {
        let Some(proposal) = reviews.waiting()?.into_iter().find(|proposal| asked.insert(proposal.id)) else {
            if !is_idle {
                is_idle = true;
                screen.tell(&screen.error_palette.paint("Waiting for changes. Ctrl-C ends.\n", Style::new().dimmed()));
            }
            std::thread::sleep(POLL);
            continue;
        };
        is_idle = false;
        screen.tell(&format!("\n{}", view(screen, &proposal, screen.error_palette)));
        let verdict = match prompts::confirm(screen, "Approve? (q quits)")? {
            Some(true) => Verdict::Approved,
            Some(false) => Verdict::Rejected(prompts::line(screen, "Reason for the model")?),
            None => return Ok(()),
        };
        if let Err(late) = reviews.decide(proposal.id, &verdict) {
            screen.note(late.cause);
        }
    }
}
