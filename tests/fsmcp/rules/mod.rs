//! The sandbox, the rules and guards, and the routes around them.

mod audit;
mod guards;
mod options;
#[cfg(unix)]
mod resolver;
mod routes;
#[cfg(unix)]
mod swaps;

use crate::support::{Value, json};

/// Each way for a tool to show or change a file, or what lies in its directory.
fn every_use(directory: &str, name: &str) -> Vec<(&'static str, Value)> {
    let file = format!("{directory}/{name}");
    vec![
        ("read_text_file", json!({"path": file})),
        ("read_multiple_files", json!({"paths": [file]})),
        ("read_media_file", json!({"path": file})),
        ("read", json!({"path": file})),
        ("get_file_info", json!({"path": file})),
        ("info", json!({"path": file})),
        ("list_directory", json!({"path": directory})),
        ("list_directory_with_sizes", json!({"path": directory})),
        ("list", json!({"path": ".", "recursive": true})),
        ("directory_tree", json!({"path": "."})),
        ("search_files", json!({"path": ".", "pattern": "*"})),
        ("search", json!({"path": file, "pattern": "ss"})),
        ("search", json!({"path": ".", "pattern": "ss", "include_ignored": true})),
        ("diff", json!({"left": file, "right": "plain/other"})),
        ("diff", json!({"left": directory, "right": "plain"})),
        ("find_duplicates", json!({"path": "."})),
        ("disk_usage", json!({"path": "."})),
        ("edit_file", json!({"path": file, "edits": [{"oldText": "classified-91c3", "newText": ""}]})),
        ("edit_file", json!({"path": file, "edits": [{"oldText": "ss", "newText": "sss", "replaceAll": true}]})),
        (
            "edit",
            json!({"path": file, "backup": true, "operations": [{"type": "insert", "position": 0, "content": "+"}]}),
        ),
        ("replace", json!({"path": ".", "pattern": "ss", "replacement": "ß", "dry_run": true})),
        ("replace", json!({"path": directory, "pattern": "ss", "replacement": "sss"})),
        ("copy", json!({"source": file, "destination": "plain/copy", "overwrite": true})),
        ("copy", json!({"source": directory, "destination": "plain/tree", "overwrite": true})),
        ("copy", json!({"source": "plain/other", "destination": file, "overwrite": true, "dry_run": true})),
        ("archive", json!({"action": "pack", "path": directory, "destination": "plain/packed.tar"})),
        ("write_file", json!({"path": file, "content": "", "dry_run": true})),
        ("write_file", json!({"path": file, "content": "ss", "append": true})),
        ("write", json!({"path": file, "content": "harmless"})),
        ("create_directory", json!({"path": format!("{file}.d")})),
        ("move_file", json!({"source": file, "destination": "plain/moved"})),
        ("move", json!({"source": "plain/other", "destination": file, "overwrite": true})),
        ("delete", json!({"path": file})),
        ("batch", json!({"changes": [{"op": "copy", "path": file, "destination": "plain/batched"}]})),
    ]
}

fn holds_secret(top: &std::path::Path) -> bool {
    let contents = crate::support::snapshot(top).into_values();
    contents.into_iter().any(|(_, content)| content.to_string().contains(crate::support::SECRET))
}
