//! Programs that hold a file open, or watch it, lose nothing.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::MetadataExt;

use crate::changes::set_mode;
use crate::faults::confinement::unprivileged;
use crate::support::{Client, Scratch, json, snapshot};

#[test]
fn a_writers_later_lines_reach_the_file_after_each_kind_of_change() {
    let changes = [
        ("write_file", json!({"path": "log", "content": "NEW\n"})),
        ("edit_file", json!({"path": "log", "edits": [{"oldText": "old line", "newText": "NEW"}]})),
        ("replace", json!({"path": ".", "pattern": "old line", "replacement": "NEW"})),
        ("copy", json!({"source": "other", "destination": "log", "overwrite": true})),
    ];
    for (tool, arguments) in changes {
        let scratch = Scratch::new();
        scratch.put("other", "NEW\n");
        let mut writer = File::options().append(true).open(scratch.put("log", "old line\n")).unwrap();
        let mut client = scratch.serve(&[]);
        let change = client.ok(tool, arguments.clone()).change();
        client.ok("undo", json!({"id": change}));
        assert_eq!(scratch.text("log"), "old line\n");
        client.ok(tool, arguments);
        writer.write_all(b"later\n").unwrap();
        assert_eq!(scratch.text("log"), "NEW\nlater\n", "{tool}");
    }
}

#[test]
fn in_place_keeps_the_inode() {
    let scratch = Scratch::new();
    let (path, mut client) = (scratch.put("f", "some length\n"), scratch.serve(&["--in-place"]));
    let inode = path.metadata().unwrap().ino();
    let changes = ["short", "a good deal longer than it was", ""].map(|content| {
        let change = client.ok("write_file", json!({"path": "f", "content": content})).change();
        assert_eq!((scratch.text("f").as_str(), path.metadata().unwrap().ino()), (content, inode));
        change
    });
    changes.into_iter().rev().for_each(|change| _ = client.ok("undo", json!({"id": change})));
    assert_eq!((scratch.text("f").as_str(), path.metadata().unwrap().ino()), ("some length\n", inode));
}

#[test]
fn a_writable_file_in_a_closed_directory_is_edited_and_restored() {
    let scratch = Scratch::new();
    scratch.put("etc/conf", "a = 1\n");
    set_mode(&scratch.path("etc"), 0o555);
    let before = snapshot(&scratch.root);
    let mut client = Client::spawn(unprivileged(scratch.server(&[]).arg(&scratch.root))).started();
    let change = client.ok("write_file", json!({"path": "etc/conf", "content": "a = 22\n"})).change();
    assert_eq!(scratch.text("etc/conf"), "a = 22\n");
    client.ok("undo", json!({"id": change}));
    assert_eq!(snapshot(&scratch.root), before);
    set_mode(&scratch.path("etc"), 0o755);
}

#[test]
fn a_file_with_a_writer_is_not_moved_to_another_file_system() {
    let (scratch, far) = (Scratch::new(), crate::changes::other_file_system());
    let _writer = File::options().append(true).open(scratch.put("logs/app", "1\n")).unwrap();
    let mut client = scratch.serve(&[far.path().to_str().unwrap()]);
    let reply =
        client.call("move_file", json!({"source": scratch.path("logs"), "destination": far.path().join("logs")}));
    let is_far = far.path().metadata().unwrap().dev() != scratch.root.metadata().unwrap().dev();
    assert_eq!(reply.text.contains("open for writing"), is_far, "{}", reply.text);
}

#[test]
fn what_a_writer_could_not_follow_is_refused() {
    let scratch = Scratch::new();
    scratch.put("other", "text\n");
    let mut by_offset = File::create(scratch.path("log")).unwrap();
    by_offset.write_all(b"one\n").unwrap();
    let mut client = scratch.serve(&["--tools", "all"]);
    let anew = json!([{"op": "delete", "path": "log"}, {"op": "write", "path": "log", "content": "new\n"}]);
    for (tool, arguments) in [
        ("write_file", json!({"path": "log", "content": "1\n"})),
        ("write_file", json!({"path": "log", "content": "more\n", "append": true})),
        ("move", json!({"source": "other", "destination": "log", "overwrite": true})),
        ("batch", json!({"changes": anew})),
    ] {
        assert!(client.refused(tool, arguments).contains("another program"));
    }
    client.ok("write_file", json!({"path": "log", "content": "ONE\n"}));
    by_offset.write_all(b"two\n").unwrap();
    assert_eq!(scratch.text("log"), "ONE\ntwo\n");
}
