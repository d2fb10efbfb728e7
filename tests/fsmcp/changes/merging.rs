//! Undo goes around later work, refuses only a real overlap, and always has a way through.

use std::fs;

use super::project;
use crate::files::samples::SAMPLES;
use crate::support::{Client, Scratch, json, snapshot};

fn edit(client: &mut Client, old: &str, new: &str) -> u64 {
    client.ok("edit_file", json!({"path": "f", "edits": [{"oldText": old, "newText": new}]})).change()
}

#[test]
fn in_every_encoding_there_and_back() {
    for sample in SAMPLES {
        let scratch = Scratch::new();
        let text = |first: &str, last: &str| sample.file(&format!("{first}\r\n{0}\r\n{last}\r\n{0}", sample.phrase));
        scratch.put("f", text("top", "old"));
        let mut client = scratch.serve(&[]);
        let change = edit(&mut client, "old", "new");
        scratch.put("f", text("by hand", "new"));
        let undo = client.ok("undo", json!({"id": change})).change();
        assert_eq!(scratch.bytes("f"), text("by hand", "old"), "{}", sample.encoding.name());
        scratch.put("f", text("by hand again", "old"));
        client.ok("undo", json!({"id": undo}));
        assert_eq!(scratch.bytes("f"), text("by hand again", "new"));
    }
}

#[test]
fn in_a_large_file_and_in_any_order() {
    let scratch = Scratch::new();
    let lines: String = (0..120_000).map(|line| format!("line {line};\n")).collect();
    scratch.put("f", &lines);
    let mut client = scratch.serve(&[]);
    let changes = [5, 6, 90_000].map(|line| edit(&mut client, &format!("line {line};"), &format!("edit {line};")));
    [0, 2, 1].into_iter().for_each(|at| _ = client.ok("undo", json!({"id": changes[at]})));
    assert!(scratch.text("f") == lines);
}

#[test]
fn an_append_is_taken_out_from_among_later_lines() {
    for earlier in [3, 5000] {
        let scratch = Scratch::new();
        let old: String = (0..earlier).map(|line| format!("entry {line}\n")).collect();
        scratch.put("f", &old);
        let mut client = scratch.serve(&[]);
        let change = client.ok("write_file", json!({"path": "f", "content": "agent\n", "append": true})).change();
        scratch.put("f", format!("title\n{old}agent\nlater\n"));
        client.ok("undo", json!({"id": change}));
        assert!(scratch.text("f") == format!("title\n{old}later\n"));
    }
}

#[cfg(unix)]
#[test]
fn a_later_mode_is_kept() {
    let scratch = Scratch::new();
    let (path, mut client) = (scratch.put("f", "old\n"), scratch.serve(&[]));
    let change = edit(&mut client, "old", "new");
    super::set_mode(&path, 0o750);
    client.ok("undo", json!({"id": change}));
    let mode = std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap());
    assert_eq!((scratch.text("f").as_str(), mode & 0o777), ("old\n", 0o750));
}

#[test]
fn an_overlap_is_shown_with_only_the_ways_out_that_work() {
    let scratch = Scratch::new();
    scratch.put("f", "a\nold\nz\n");
    let mut client = scratch.serve(&[]);
    let change = edit(&mut client, "old", "draft");
    edit(&mut client, "draft", "final");
    let refusal = client.refused("undo", json!({"id": change}));
    let shown =
        "line 2, which the change touches too:\n<<<<<<< now\nfinal\n||||||| after the change\ndraft\n=======\nold\n";
    assert!(refusal.contains(shown) && refusal.contains("`since` 1") && refusal.contains("`force`"), "{refusal}");
    scratch.put("f", "a\nby hand\nz\n");
    assert!(!client.refused("undo", json!({"id": change})).contains("`since`"));
}

#[test]
fn force_gets_past_every_kind_of_later_work_and_can_be_undone() {
    type Later = fn(&Scratch);
    let save: Later = |scratch| _ = scratch.put("notes.txt", "by hand");
    let remove: Later = |scratch| fs::remove_file(scratch.path("notes.txt")).unwrap();
    let flatten: Later = |scratch| {
        fs::remove_dir_all(scratch.path("app/util")).unwrap();
        scratch.put("app/util", "by hand");
    };
    for (tool, arguments, later, restored) in [
        ("write_file", json!({"path": "notes.txt", "content": "agent"}), save, "notes.txt"),
        ("write_file", json!({"path": "notes.txt", "content": "agent"}), remove, "notes.txt"),
        ("write_file", json!({"path": "notes.txt", "content": "agent", "append": true}), save, "notes.txt"),
        ("copy", json!({"source": "data.bin", "destination": "notes.txt", "overwrite": true}), save, "notes.txt"),
        ("delete", json!({"path": "notes.txt"}), save, "notes.txt"),
        ("move_file", json!({"source": "notes.txt", "destination": "moved"}), save, "notes.txt"),
        ("delete", json!({"path": "app/util/sum.c"}), flatten, "app/util/sum.c"),
    ] {
        let scratch = project();
        let (mut client, old) = (scratch.serve(&[]), scratch.text(restored));
        let change = client.ok(tool, arguments.clone()).change();
        later(&scratch);
        let before = snapshot(&scratch.root);
        assert!(client.refused("undo", json!({"id": change})).contains("`force`"), "{arguments}");
        let forced = client.ok("undo", json!({"id": change, "force": true})).change();
        assert_eq!(scratch.text(restored), old, "{arguments}");
        client.ok("undo", json!({"id": forced}));
        assert_eq!(snapshot(&scratch.root), before, "{arguments}");
    }
}

#[test]
fn a_file_added_to_a_new_directory_stays() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    let change = client.ok("write_file", json!({"path": "new/deep/agent", "content": "x"})).change();
    scratch.put("new/by hand", "y");
    client.ok("undo", json!({"id": change}));
    assert_eq!(snapshot(&scratch.path("new")).into_keys().collect::<Vec<_>>(), ["by hand"].map(std::path::Path::new));
}

#[test]
fn a_bare_undo_gets_past_a_change_that_was_taken_back_by_hand() {
    let scratch = project();
    scratch.cli(&["edit", "notes.txt", "--old", "first", "--new", "last"]);
    scratch.cli(&["copy", "notes.txt", "spare"]);
    fs::remove_file(scratch.path("spare")).unwrap();
    (0..2).for_each(|_| _ = scratch.cli(&["undo"]));
    assert_eq!(scratch.text("notes.txt"), "first\n");
}
