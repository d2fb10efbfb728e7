//! The built-in guards, matched against case-folded names.

use crate::sandbox::Kind;

const SECRETS: [&str; 7] = [".ssh", ".gnupg", ".aws", ".netrc", "_netrc", ".git-credentials", ".env"];

/// MCP clients' configuration files, each with the directories in which it is one. None means anywhere.
const CLIENT_FILES: [(&str, &[&str]); 7] = [
    ("claude_desktop_config.json", &[]),
    (".claude.json", &[]),
    (".mcp.json", &[]),
    ("mcp_config.json", &[]),
    ("mcp.json", &[".vscode", ".cursor", "user"]),
    ("config.toml", &[".codex"]),
    ("settings.json", &[".gemini", ".zed", "zed"]),
];

pub const CLIENT_CONFIG: &str = "MCP clients' configuration files";

/// The guard that denies a name, if any does.
pub fn denying(name: &[u8], parent: impl Fn() -> Vec<u8>, kind: Kind) -> Option<&'static str> {
    if let Some(secret) = SECRETS.iter().find(|secret| secret.as_bytes() == name) {
        return Some(secret);
    }
    // A further extension marks a variant or a backup, which holds the same secrets.
    let is_form_of = |base: &str| {
        name.strip_prefix(base.as_bytes()).is_some_and(|ending| {
            let is_sample = [".example", ".sample", ".template"].iter().any(|mark| ending.ends_with(mark.as_bytes()));
            ending.is_empty() || ending.starts_with(b".") && !is_sample
        })
    };
    if is_form_of(".env") {
        return Some(".env.*");
    }
    let mut files = CLIENT_FILES.iter();
    let is_config = files.any(|(file, homes)| {
        is_form_of(file) && (homes.is_empty() || homes.iter().any(|home| home.as_bytes() == parent()))
    });
    // A symlink with such a name would let any directory stand in for the client's.
    let is_home = || CLIENT_FILES.iter().flat_map(|(_, homes)| *homes).any(|home| home.as_bytes() == name);
    (is_config || kind == Kind::Link && name.starts_with(b".") && is_home()).then_some(CLIENT_CONFIG)
}

/// Writing in `.git` can run code, through hooks or config.
pub fn protects(name: &[u8]) -> bool {
    name == b".git"
}
