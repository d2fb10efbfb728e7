//! Why a client would not load an entry that starts well by itself.

use std::path::Path;

use serde_json::Value;

use super::clients::{Account, Client};
use super::config::{Config, ServerEntry};
use super::{json, toml};
use crate::display::Shown;
use crate::error::{Code, Error};
use crate::sandbox::real_path;

fn text_of(file: &Path) -> String {
    let bytes = std::fs::read(file).unwrap_or_default();
    crate::text::decode(&bytes, None).map(|(text, _)| text.into_owned()).unwrap_or_default()
}

fn json_of(file: &Path) -> Value {
    serde_json::from_str(&text_of(file)).unwrap_or_default()
}

/// What Claude Code keeps for the project that `here` is in.
fn claude_project(account: &Account, here: &Path) -> Value {
    let state = json_of(&Client::ClaudeCode.user_file(account));
    let top = here.ancestors().find(|above| above.join(".git").exists()).unwrap_or(here);
    let projects = state["projects"].as_object().into_iter().flatten();
    projects
        .filter(|(path, _)| real_path(path.as_ref()) == real_path(top))
        .map(|(_, own)| own.clone())
        .next()
        .unwrap_or_default()
}

/// False only for a client that is known to hold a project's entry back.
fn is_trusted(client: Client, name: &str, account: &Account, project: &Path) -> bool {
    let covers = |trusted: &Path| real_path(project).starts_with(real_path(trusted));
    match client {
        Client::ClaudeCode => {
            let settings = [".claude/settings.json", ".claude/settings.local.json"].map(|file| project.join(file));
            let files = settings.into_iter().chain([account.home.join(".claude/settings.json")]);
            files.map(|file| json_of(&file)).chain([claude_project(account, project)]).any(|own| {
                let mut approved = own["enabledMcpjsonServers"].as_array().into_iter().flatten();
                own["enableAllProjectMcpServers"] == true || approved.any(|approved| approved == name)
            })
        }
        Client::Codex => {
            toml::trusted_projects(&text_of(&client.user_file(account))).iter().any(|path| covers(path.as_ref()))
        }
        Client::Gemini => {
            let folders = json_of(&client.user_file(account).with_file_name("trustedFolders.json"));
            folders.as_object().into_iter().flatten().any(|(path, level)| match level.as_str() {
                Some("TRUST_FOLDER") => covers(path.as_ref()),
                Some("TRUST_PARENT") => Path::new(path).parent().is_some_and(covers),
                _ => false,
            })
        }
        Client::ClaudeDesktop | Client::Vscode | Client::Cursor | Client::Opencode | Client::Zed => true,
    }
}

pub(super) fn problems(config: &Config, entry: &ServerEntry, account: &Account, here: &Path) -> Vec<Error> {
    let (client, mut problems) = (config.client, Vec::new());
    let mut add =
        |cause: String, fix: String| problems.push(Error::new(Code::InvalidSettings, cause).at(&config.file).hint(fix));
    if let Some(cause) = json::too_loose(&text_of(&config.file), client) {
        add(format!("{client} refuses this file: {cause}"), "Take that out.".to_owned());
    }
    if let Some(setting) = entry.off_by {
        add(format!("The entry is turned off by {setting}"), "Take that out.".to_owned());
    }
    if client == Client::ClaudeCode && claude_project(account, here)["mcpServers"].get(&entry.name).is_some() {
        let fix = format!("To use this one, run there: claude mcp remove --scope local {}", entry.name.shown());
        add(format!("In {}, a local entry of the same name takes its place", here.shown()), fix);
    }
    if config.project.as_deref().is_some_and(|project| !is_trusted(client, &entry.name, account, project)) {
        add(
            format!("{client} loads a project's entry only once you trust it"),
            format!("Start {client} here, and say yes when it asks."),
        );
    }
    problems
}
