//! The commands about fsmcp's own interfaces: `tools`, `call` and `completions`.

use std::sync::Arc;

use clap::Args;
use comfy_table::Cell;
use serde_json::{Value, json};

use crate::cli::output::prompts;
use crate::cli::output::screen::Screen;
use crate::cli::{Done, Terminal, watchdog};
use crate::error::{Code, Error, Result};
use crate::job::Job;
use crate::logs;
use crate::mcp::table;
use crate::mcp::{self, Finished, Host, Invocation, Row};
use crate::sandbox::{Kind, Need};
use crate::settings::ToolSet;

pub fn list(Terminal { context, screen }: &mut Terminal) -> Result<Done> {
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
pub struct Call {
    /// The tool, from any set unless --tools is given
    tool: String,
    /// Its arguments as a JSON object; - is standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
}

impl Call {
    /// The sets under which a server would give the same reply: the default, if that has the tool.
    pub fn tool_sets(&self) -> Vec<ToolSet> {
        let is_standard = table::named(&self.tool).is_some_and(|row| row.sets.contains(&ToolSet::Standard));
        vec![if is_standard { ToolSet::Standard } else { ToolSet::All }]
    }

    pub fn run(&self, terminal: &mut Terminal) -> Result<Done> {
        let row = table::find(&terminal.context.settings, &self.tool).map_err(|unknown| {
            _ = logs::record(&self.tool, None, &Job::default(), &[], Err(unknown.code));
            unknown.hint("fsmcp tools --tools all lists every tool.")
        })?;
        let arguments = if self.arguments == "-" {
            terminal.instructions("-".as_ref())
        } else {
            mcp::parse_arguments(self.arguments.as_bytes())
        };
        let Ok(Value::Object(arguments)) = arguments else {
            let error = arguments.err().unwrap_or_else(|| Error::argument("The arguments are not a JSON object"));
            let example = format!("Give them as one quoted word: fsmcp call {} '{{\"path\": \".\"}}'", row.name);
            return Err(error.without_hints().hint(example));
        };
        let Terminal { context, screen } = terminal;
        // From outside the allowed directories, a relative path means what it would to a client.
        if let Some(here) = &context.base
            && context.sandbox.check(here, Kind::Directory, Need::Nothing).is_err()
        {
            context.base = None;
        }
        prompts::end_tidily_on_signal();
        let settings = &context.settings;
        let call = Arc::new(Invocation::new(row, &arguments, settings.clone(), table::vocabulary(Some(row), settings)));
        context.job = call.job.clone();
        let watched = call.clone();
        let json = screen.json;
        let flags = screen.flags.clone();
        watchdog::watch(&call.job, move || {
            let mut screen = Screen::new(json, flags);
            let done = print(watched.answer(watched.abandon()), &mut screen);
            crate::cli::conclude(Ok(done), false, &mut screen)
        });
        let finished = call.run(context, &Host { step_aside: &|| {}, is_closing: &|| false }, arguments);
        watchdog::stand_down();
        Ok(print(finished, screen))
    }
}

fn print(Finished { mut result, failed }: Finished, screen: &mut Screen) -> Done {
    if screen.json {
        result.result_type = None;
        screen.print_json(&result);
    } else {
        for block in &result.content {
            let text = block.as_text().map_or_else(|| json!(block).to_string(), |block| block.text.clone());
            screen.content(&text);
            if !text.ends_with('\n') || result.content.len() > 1 {
                screen.raw("\n");
            }
        }
    }
    if failed { Done::Failed(Code::Io) } else { Done::Well }
}

#[derive(Args)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, screen: &mut Screen) -> Result<Done> {
        let mut script = Vec::new();
        // Only here, since `call` words the error for an unknown tool itself.
        let tools = clap::builder::PossibleValuesParser::new(table::names());
        let with_tools = |call: clap::Command| {
            call.mut_args(|arg| if arg.get_id() == "tool" { arg.value_parser(tools.clone()) } else { arg })
        };
        // A command has its arguments only once it is built.
        let mut definition = crate::cli::definition();
        definition.build();
        let mut definition = definition.mut_subcommand("call", with_tools);
        clap_complete::generate(self.shell, &mut definition, "fsmcp", &mut script);
        if self.shell == clap_complete::Shell::Bash {
            // If a command has only flags to offer, bash would insert their common `-` where a path belongs.
            let words = r#"COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )"#;
            let flags_on_request =
                format!(r#"[[ ${{cur}} == -* ]] || opts=$(printf '%s\n' ${{opts}} | grep -v '^-'); {words}"#);
            script = bstr::ByteSlice::replace(&script[..], words, flags_on_request);
        }
        if screen.json {
            screen.print_json(&json!({"shell": self.shell.to_string(), "script": String::from_utf8_lossy(&script)}));
        } else {
            screen.raw(script);
        }
        screen.flush();
        Ok(Done::Well)
    }
}
