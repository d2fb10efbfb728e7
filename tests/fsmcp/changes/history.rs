//! Who sees which changes, and what is not kept.

use std::fs;

use super::project;
use crate::support::{Client, SECRET, Scratch, json, run};

pub fn listed(scratch: &Scratch) -> Vec<u64> {
    let history = scratch.cli(&["history", "--all", "--json"]).json();
    history["changes"].as_array().unwrap().iter().map(|change| change["id"].as_u64().unwrap()).collect()
}

#[test]
fn only_rescue_reaches_past_the_allowed_directories() {
    let scratch = project();
    Client::spawn(scratch.server(&[]).arg(&scratch.outside)).started().ok("delete", json!({"path": "secret.txt"}));
    let mut client = scratch.serve(&[]);
    assert_eq!(client.ok("undo", json!({})).body, "No changes to undo");
    assert!(!client.refused("undo", json!({"id": 1, "dry_run": true})).contains("secret"));
    run(&mut scratch.command(["undo"]), "").expect(2);
    assert_eq!(listed(&scratch), [1]);
    scratch.cli(&["undo", "1"]);
    assert_eq!(fs::read_to_string(scratch.outside.join("secret.txt")).unwrap(), SECRET);
}

#[cfg(unix)]
#[test]
fn the_history_is_private() {
    let scratch = project();
    scratch.cli(&["delete", "notes.txt"]);
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&scratch.state).unwrap()) & 0o777, 0o700);
}

#[test]
fn pruning_frees_the_space_and_no_number_is_used_again() {
    let scratch = project();
    scratch.cli(&["delete", "-r", "app"]);
    assert_eq!(scratch.cli(&["history", "--prune", "--json"]).json()["pruned"], json!([1]));
    assert_eq!(fs::read_dir(scratch.state.join("changes")).unwrap().count(), 0);
    scratch.cli(&["delete", "notes.txt"]);
    assert_eq!(listed(&scratch), [2]);
}

#[test]
fn what_cannot_be_kept_goes_only_with_the_users_leave() {
    let scratch = project();
    let (path, mut client) = (scratch.put("large", vec![0; 9000]), scratch.serve(&["--undo-limit", "8KB"]));
    let refusal = client.refused("delete", json!({"path": path}));
    assert!(refusal.contains("`permanent`") && refusal.contains("--no-undo"), "{refusal}");
    assert!(client.refused("delete", json!({"path": path, "permanent": true})).contains("--allow-permanent"));
    assert!(path.exists());
    let reply = scratch.serve(&["--allow-permanent"]).ok("delete", json!({"path": path, "permanent": true}));
    assert!(reply.text.contains("cannot be undone") && !path.exists() && listed(&scratch).is_empty());
}

#[test]
fn no_undo_works_without_a_usable_state_directory() {
    let scratch = project();
    fs::write(&scratch.state, "in the way").unwrap();
    let arguments = json!({"path": "notes.txt", "content": "more", "append": true});
    assert!(scratch.serve(&[]).refused("write_file", arguments.clone()).contains("--no-undo"));
    scratch.serve(&["--no-undo"]).ok("write_file", arguments);
    assert_eq!(scratch.text("notes.txt"), "first\nmore");
}
