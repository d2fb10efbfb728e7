//! A write never buries what the model has not seen.

use crate::support::{Client, Scratch, Value, json};

/// Each way of writing all of `f`.
fn writes() -> [(&'static str, Value); 5] {
    [
        ("write_file", json!({"path": "f", "content": "mine\n"})),
        ("write", json!({"path": "f", "content": "mine\n"})),
        ("write", json!({"path": "f", "content": "bWluZQo=", "encoding": "base64"})),
        ("batch", json!({"changes": [{"op": "write", "path": "./f", "content": "mine\n"}]})),
        ("copy", json!({"source": "mine", "destination": "f", "overwrite": true})),
    ]
}

fn forced(mut arguments: Value) -> Value {
    let step = if arguments["changes"].is_array() { &mut arguments["changes"][0] } else { &mut arguments };
    step["force"] = true.into();
    arguments
}

fn having_read(content: &str) -> (Scratch, Client) {
    let scratch = Scratch::new();
    scratch.put("f", content);
    scratch.put("mine", "mine\n");
    let mut client = scratch.serve(&["--tools", "all", "--max-output", "2000"]);
    client.ok("read_text_file", json!({"path": "f"}));
    (scratch, client)
}

fn write(path: &str) -> Value {
    json!({"path": path, "content": "mine\n"})
}

#[test]
fn a_save_since_the_read_stops_every_kind_of_write_until_it_is_forced() {
    for (tool, arguments) in writes() {
        let (scratch, mut client) = having_read("one\n");
        scratch.put("f", "two\n");
        assert!(client.refused(tool, arguments.clone()).contains("`force`"), "{tool}");
        assert_eq!(scratch.text("f"), "two\n");
        client.ok(tool, forced(arguments));
        assert_eq!(scratch.text("f"), "mine\n");
    }
}

#[test]
fn the_same_content_saved_again_raises_no_alarm() {
    for (tool, arguments) in writes() {
        let (scratch, mut client) = having_read("one\n");
        std::fs::rename(scratch.put("saved", "one\n"), scratch.path("f")).unwrap();
        client.ok(tool, arguments);
    }
}

#[test]
fn the_sessions_own_changes_keep_its_memory_true() {
    let (_scratch, mut client) = having_read("one\n");
    client.ok("edit_file", json!({"path": "f", "edits": [{"oldText": "one", "newText": "1"}]}));
    client.ok("replace", json!({"path": ".", "pattern": "1", "replacement": "2"}));
    let appended = client.ok("write_file", json!({"path": "f", "content": "3\n", "append": true})).change();
    let undone = client.ok("undo", json!({"id": appended})).change();
    client.ok("undo", json!({"id": undone}));
    client.ok("move_file", json!({"source": "f", "destination": "dir/g"}));
    client.ok("move_file", json!({"source": "dir", "destination": "box"}));
    client.ok("write_file", write("box/g"));
}

#[test]
fn the_sessions_own_changes_hide_nobody_elses() {
    let own = [
        ("edit_file", json!({"path": "f", "edits": [{"oldText": "one", "newText": "1"}]}), "f"),
        ("replace", json!({"path": ".", "pattern": "one", "replacement": "1"}), "f"),
        ("write_file", json!({"path": "f", "content": "3\n", "append": true}), "f"),
        ("move_file", json!({"source": "f", "destination": "g"}), "g"),
    ];
    for (tool, arguments, path) in own {
        let (scratch, mut client) = having_read("one\ntwo\n");
        scratch.put("f", "one\nTWO\n");
        client.ok(tool, arguments);
        client.refused("write_file", write(path));
        client.ok("read_text_file", json!({"path": path}));
        client.ok("write_file", write(path));
    }
}

#[test]
fn undoing_a_forced_write_makes_the_save_unseen_again() {
    let (scratch, mut client) = having_read("one\n");
    scratch.put("f", "two\n");
    let change = client.ok("write_file", forced(write("f"))).change();
    client.ok("undo", json!({"id": change}));
    client.refused("write_file", write("f"));
}

#[test]
fn a_file_is_known_once_its_pages_are_followed_to_the_end() {
    let (_scratch, mut client) = having_read(&"a line of some length\n".repeat(300));
    let mut next = Some(json!({"path": "f"}));
    while let Some(arguments) = next {
        assert!(client.refused("write_file", write("f")).contains("only in part"));
        next = client.ok("read_text_file", arguments).next_page();
    }
    assert!(client.ok("write_file", write("f")).text.contains("300 lines"));
}

#[test]
fn line_numbers_from_an_outdated_read_are_refused() {
    let (scratch, mut client) = having_read("one\ntwo\n");
    scratch.put("f", "zero\none\ntwo\n");
    let operations = json!([{"type": "replace_lines", "start_line": 0, "end_line": 0, "content": "1"}]);
    client.refused("edit", json!({"path": "f", "operations": operations}));
}

#[test]
fn a_placeholder_is_refused_wherever_it_would_replace_lines() {
    let (old, lazy) = ("a()\nb()\nc()\nd()\n", "a()\n// ... existing code ...\n");
    let (scratch, mut client) = having_read(old);
    client.refused("write_file", json!({"path": "f", "content": lazy}));
    client.refused("edit_file", json!({"path": "f", "edits": [{"oldText": old, "newText": lazy}]}));
    client.refused("batch", json!({"changes": [{"op": "edit", "path": "f", "oldText": old, "newText": lazy}]}));
    let refusal = crate::support::run(&mut scratch.command(["write", "f", "--json"]), lazy).expect(2);
    assert_eq!(refusal.json()["error"]["code"], "unseen");
    assert_eq!(scratch.text("f"), old);
    client.ok("write_file", json!({"path": "new", "content": lazy}));
    client.ok("write_file", json!({"path": "f", "content": format!("{old}{lazy}")}));
}

#[test]
fn a_delete_and_a_write_in_one_batch_are_a_write() {
    let (scratch, mut client) = having_read("one\n");
    let anew = json!({"changes": [{"op": "delete", "path": "f"}, {"op": "write", "path": "f", "content": "mine\n"}]});
    client.ok("batch", anew.clone());
    scratch.put("f", "two\n");
    client.refused("batch", anew);
}

#[test]
fn reading_the_lines_again_is_enough_for_an_edit_by_number() {
    let (scratch, mut client) = having_read("one\ntwo\n");
    scratch.put("f", "zero\none\ntwo\n");
    client.ok("read", json!({"path": "f", "start_line": 1, "end_line": 1}));
    let operations = json!([{"type": "replace_lines", "start_line": 1, "end_line": 1, "content": "1"}]);
    client.ok("edit", json!({"path": "f", "operations": operations}));
    client.refused("write_file", write("f"));
}

#[test]
fn a_restored_file_is_unseen_only_if_it_was_when_it_went() {
    for is_saved in [false, true] {
        let (scratch, mut client) = having_read("one\n");
        client.ok("move_file", json!({"source": "f", "destination": "d/f"}));
        if is_saved {
            scratch.put("d/f", "by hand\n");
        }
        let first = client.ok("delete", json!({"path": "d", "recursive": true})).change();
        if !is_saved {
            client.ok("write_file", json!({"path": "d/f", "content": "another\n"}));
        }
        client.ok("undo", json!({"since": first}));
        assert_eq!(client.call("write_file", write("d/f")).failed, is_saved);
    }
}
