//! Arguments as models send them.

use crate::support::{Scratch, json};

#[test]
fn spellings_strings_and_fillers_are_understood() {
    let scratch = Scratch::new();
    scratch.put("f", "a\nb\nc\n");
    let mut client = scratch.serve(&["--tools", "all"]);
    for (tool, arguments, expected) in [
        ("read_text_file", json!({"offset": "2", "limit": 1.0, "line_numbers": "True"}), "2:b\n"),
        ("read_text_file", json!({"head": 0, "tail": "1", "offset": null, "encoding": ""}), "c\n"),
        ("read_text_file", json!({"tail": 1, "offset": 1, "limit": "null", "encoding": 0}), "c\n"),
        ("read", json!({"startLine": 1, "endLine": 0, "maxSize": 0}), "b\nc\n"),
        ("read", json!({"start_line": 0, "end_line": 0, "encoding": "UTF-8"}), "a\n"),
    ] {
        let mut arguments = arguments;
        arguments["path"] = "f".into();
        assert_eq!(client.ok(tool, arguments.clone()).text, expected, "{arguments}");
    }
    for exclude in [json!("f"), json!("[\"f\"]"), json!(["f", ""])] {
        let reply = client.ok("search", json!({"path": ".", "pattern": "a", "exclude": exclude, "output": "FILES"}));
        assert_eq!(reply.body, "No matches found");
    }
    client.ok("edit_file", json!({"path": "f", "edits": r#"[{"old_text": "a", "new_text": ""}]"#, "dry_run": "false"}));
    client.ok("edit_file", json!({"path": "f", "edits": {"oldText": "b", "newText": "null"}}));
    assert_eq!(scratch.text("f"), "\nnull\nc\n");
}

#[test]
fn content_is_never_reinterpreted() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for content in ["", "0", "null", "[1, 2]", r#"{"a": "\n"}"#, r"a\nb"] {
        client.ok("write_file", json!({"path": "f", "content": content}));
        assert_eq!(scratch.text("f"), content);
    }
    for content in [json!(0), json!({"a": 1}), json!(["x"]), json!(null)] {
        assert!(client.refused("write_file", json!({"path": "g", "content": content})).contains("content"));
    }
}

#[test]
fn an_unknown_parameter_stops_a_change_and_not_a_read() {
    let scratch = Scratch::new();
    scratch.put("f", "old");
    let mut client = scratch.serve(&[]);
    let error = client.refused("write_file", json!({"path": "f", "content": "new", "dry_rum": true}));
    assert!(error.contains("\"dry_rum\" (did you mean dry_run?)"), "{error}");
    client.refused("edit_file", json!({"path": "f", "edits": [{"oldText": "old", "newText": "new", "regex": true}]}));
    client.refused("write_file", json!({"path": "f", "content": "new", "dryRun": true, "dry_run": false}));
    client.refused("batch", json!({"changes": [{"op": "delete", "path": "f", "destination": "g"}]}));
    client.ok("write_file", json!({"path": "f", "content": "new", "dryRun": true}));
    let reply = client.ok("read_text_file", json!({"path": "f", "colour": true}));
    assert_eq!(reply.text, "old\n[fsmcp: ignored the unknown parameter \"colour\"]");
}

#[test]
fn a_wrong_value_is_named_with_what_would_do() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for (tool, arguments, expected) in [
        ("read_text_file", json!({"path": "f", "head": -1}), "head must be a whole number"),
        ("read_text_file", json!({"path": "f", "head": 1, "tail": 1}), "both tail and head"),
        ("read_text_file", json!({"path": "f", "encoding": "klingon"}), "no encoding named"),
        ("list_directory_with_sizes", json!({"path": ".", "sortBy": "age"}), "\"name\", \"size\", \"modified\""),
        ("move_file", json!({"source": "f"}), "destination is missing"),
        ("read_multiple_files", json!({"paths": vec!["f"; 10_001]}), "10,000"),
    ] {
        let error = client.refused(tool, arguments);
        assert!(error.contains(expected), "{error}");
    }
}
