//! The commands about fsmcp's own interfaces: `tools`, `call` and `completions`.

use clap::Args;
use comfy_table::Cell;
use serde_json::{Value, json};

use super::screen::Screen;
use super::{Done, Session, prompts};
use crate::error::{Code, Error, Result};
use crate::logs;
use crate::mcp::table::{self, Row};
use crate::mcp::{self, Caller};
use crate::sandbox::{Kind, Need};

pub(super) fn list(Session { context, screen }: &mut Session) -> Result<Done> {
    if screen.json {
        screen
            .print_json(&json!({"tools": table::offered(&context.settings).map(Row::definition).collect::<Vec<_>>()}));
    } else {
        let row = |row: &Row| {
            [row.name, if row.changes() { "changes" } else { "reads" }, row.description()].map(Cell::new).to_vec()
        };
        screen.table(&["Tool", "Effect", "Description"], table::offered(&context.settings).map(row));
    }
    Ok(Done::Well)
}

#[derive(Args)]
pub(super) struct Call {
    /// The tool, from any set unless --tools is given
    tool: String,
    /// Its arguments as a JSON object; - is standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
}

impl Call {
    pub fn run(&self, session: &mut Session) -> Result<Done> {
        let row = table::find(&session.context.settings, &self.tool)
            .inspect_err(|unknown| drop(logs::record(&self.tool, &[], Err(unknown.code))))
            .map_err(|unknown| unknown.hint("fsmcp tools --tools all lists every tool."))?;
        let arguments = if self.arguments == "-" {
            session.instructions("-".as_ref())
        } else {
            mcp::parse_arguments(self.arguments.as_bytes())
        };
        let Ok(Value::Object(arguments)) = arguments else {
            let error = arguments.err().unwrap_or_else(|| Error::argument("The arguments are not a JSON object"));
            return Err(Error {
                hints: vec![format!("Give them as one quoted word: fsmcp call {} '{{\"path\": \".\"}}'", row.name)],
                ..error
            });
        };
        let Session { context, screen } = session;
        // From outside the allowed directories, a relative path means what it would to a client.
        context.base.take_if(|here| context.sandbox.check(here, Kind::Directory, Need::Nothing).is_err());
        prompts::end_tidily_on_signal();
        let finished = Caller { context: context.clone(), index: None, step_aside: &|| {}, is_closing: &|| false }
            .call(row, arguments);
        if screen.json {
            let mut result = finished.result;
            result.result_type = None;
            screen.print_json(&result);
        } else {
            for block in &finished.result.content {
                let text = block.as_text().map_or_else(|| json!(block).to_string(), |block| block.text.clone());
                screen.content(&text);
                screen.raw(if text.ends_with('\n') && finished.result.content.len() == 1 { "" } else { "\n" });
            }
        }
        screen.flush();
        Ok(if finished.failed { Done::Failed(Code::Io) } else { Done::Well })
    }
}

#[derive(Args)]
pub(super) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, screen: &mut Screen) -> Result<Done> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::definition(), "fsmcp", &mut script);
        if screen.json {
            screen.print_json(&json!({"shell": self.shell.to_string(), "script": String::from_utf8_lossy(&script)}));
        } else {
            screen.raw(script);
        }
        screen.flush();
        Ok(Done::Well)
    }
}
