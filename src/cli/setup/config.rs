//! A client's config file, whatever its format: the servers in it, and its text with fsmcp's entry set or gone.

use std::path::{Path, PathBuf};

use super::clients::{Account, Client};
use super::{current_dir, json, toml};
use crate::error::{Code, Error, Result};
use crate::text;

/// How a client starts one server.
#[derive(Clone, Debug, Default)]
pub(super) struct ServerEntry {
    pub name: String,
    pub command: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// The setting that turns it off, if it has one.
    pub off_by: Option<&'static str>,
}

/// What is wrong with a config's text, as words to follow its path.
pub(super) type Parsed<T> = std::result::Result<T, String>;

pub(super) struct Config {
    pub client: Client,
    pub file: PathBuf,
    /// The project that it is for, unless it is the user's.
    pub project: Option<PathBuf>,
}

impl Config {
    pub fn of_user(client: Client, account: &Account) -> Self {
        Self { client, file: client.user_file(account), project: None }
    }

    pub fn of_project(client: Client, project: &Path) -> Option<Self> {
        Some(Self { client, file: client.project_file(project)?, project: Some(project.to_owned()) })
    }

    pub fn chosen(client: Client, for_project: bool) -> Result<Self> {
        if !for_project {
            return Ok(Self::of_user(client, &Account::current()?));
        }
        Self::of_project(client, &current_dir()?).ok_or_else(|| {
            Error::argument(format!("{client} has no config for a project"))
                .hint("Leave --project out, and name the project's directory.")
        })
    }

    fn unusable(&self, cause: String) -> Error {
        Error::about(Code::InvalidSettings, &self.file, cause).hint("Mend that by hand, and try again.")
    }

    pub fn decode(&self, bytes: &[u8]) -> Result<String> {
        text::decode(bytes, None).map(|(text, _)| text.into_owned()).map_err(|_| self.unusable("is not text".into()))
    }

    pub fn entries(&self, text: &str) -> Result<Vec<ServerEntry>> {
        let read = if self.client == Client::Codex { toml::entries } else { json::entries };
        read(text, self.client).map_err(|cause| self.unusable(cause))
    }

    /// The text with the entry's command and arguments. Its other keys, such as `env`, stay.
    pub fn with(&self, text: &str, entry: &ServerEntry) -> Result<String> {
        let set = if self.client == Client::Codex { toml::with } else { json::with };
        set(text, self.client, entry).map_err(|cause| self.unusable(cause))
    }

    pub fn without(&self, text: &str, name: &str) -> Result<String> {
        let remove = if self.client == Client::Codex { toml::without } else { json::without };
        remove(text, self.client, name).map_err(|cause| self.unusable(cause))
    }
}
