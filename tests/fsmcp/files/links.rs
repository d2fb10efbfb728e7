//! Symbolic links, and other entries that are not plain files.

use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;

use crate::support::{SECRET, Scratch, json, snapshot};

#[test]
fn writing_follows_a_link_and_the_rest_act_on_it() {
    let scratch = Scratch::new();
    symlink(scratch.put("dir/real", "old"), scratch.path("link")).unwrap();
    symlink("dir", scratch.path("shortcut")).unwrap();
    let mut client = scratch.serve(&[]);
    let listing = client.ok("list_directory", json!({"path": "."}));
    assert!(listing.body == "[DIR] dir\n[FILE] link\n[DIR] shortcut" && listing.text.contains("shortcut -> dir"));
    assert!(client.ok("get_file_info", json!({"path": "shortcut"})).body.ends_with("target: dir"));
    client.ok("write_file", json!({"path": "link", "content": "new"}));
    assert_eq!(client.ok("read_text_file", json!({"path": "shortcut/real"})).body, "new");
    client.ok("copy", json!({"source": "link", "destination": "second"}));
    client.ok("move_file", json!({"source": "link", "destination": "third"}));
    client.ok("delete", json!({"path": "shortcut"}));
    assert!(scratch.path("second").is_symlink() && scratch.path("third").is_symlink());
    assert_eq!(scratch.text("dir/real"), "new");
}

#[test]
fn a_link_to_the_outside_leads_nowhere() {
    let scratch = Scratch::new();
    symlink(&scratch.outside, scratch.path("way")).unwrap();
    symlink(scratch.outside.join("unborn"), scratch.path("loose")).unwrap();
    let (before, mut client) = (snapshot(&scratch.outside), scratch.serve(&[]));
    client.refused("read_text_file", json!({"path": "way/secret.txt"}));
    client.refused("list_directory", json!({"path": "way/"}));
    client.refused("write_file", json!({"path": "loose", "content": "x"}));
    assert_eq!(client.ok("search", json!({"path": ".", "pattern": SECRET})).body, "No matches found");
    assert!(!client.ok("directory_tree", json!({"path": "."})).text.contains("secret"));
    assert_eq!(snapshot(&scratch.outside), before);
}

#[test]
fn pipes_and_sockets_are_listed_and_never_opened() {
    let scratch = Scratch::new();
    let _socket = UnixListener::bind(scratch.path("socket")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success());
    let mut client = scratch.serve(&[]);
    assert_eq!(client.ok("list_directory", json!({"path": "."})).body, "[FILE] pipe\n[FILE] socket");
    for path in ["pipe", "socket"] {
        client.refused("read_text_file", json!({"path": path}));
        client.refused("write_file", json!({"path": path, "content": "x", "append": true}));
    }
    assert!(client.ok("search", json!({"path": ".", "pattern": "x"})).text.contains("skipped 2 pipes"));
}
