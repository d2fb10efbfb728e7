//! `batch` and `replace`: many files, one change, all or none.

use super::project;
use crate::support::{Scratch, json, snapshot};

#[test]
fn steps_see_those_before_them_in_a_dry_run_too() {
    let scratch = project();
    let (mut client, before) = (scratch.serve(&[]), snapshot(&scratch.root));
    let mut changes = vec![
        json!({"op": "move", "path": "app/util", "destination": "lib/"}),
        json!({"op": "edit", "path": "lib/util/sum.c", "oldText": "+=", "newText": "-="}),
        json!({"op": "copy", "path": "lib/util/sum.c", "destination": "app/util"}),
        json!({"op": "delete", "path": "lib", "recursive": true}),
    ];
    assert!(client.ok("batch", json!({"changes": changes, "dry_run": true})).body.contains("+total -= total;"));
    changes.push(json!({"op": "delete", "path": "lib"}));
    assert!(client.refused("batch", json!({"changes": changes})).contains("Step 5 of 5"));
    assert_eq!(snapshot(&scratch.root), before);
    let change = client.ok("batch", json!({"changes": changes[..4]})).change();
    assert_eq!(scratch.text("app/util"), "total -= total;\n");
    client.ok("undo", json!({"id": change}));
    assert_eq!(snapshot(&scratch.root), before);
}

#[test]
fn a_directory_deleted_after_a_change_inside_it_comes_back_without_litter() {
    let scratch = project();
    std::fs::hard_link(scratch.path("app/util/sum.c"), scratch.outside.join("twin")).unwrap();
    let (mut client, before) = (scratch.serve(&[]), snapshot(&scratch.root));
    let changes = json!([
        {"op": "write", "path": "app/util/sum.c", "content": "new"},
        {"op": "delete", "path": "app", "recursive": true},
    ]);
    let change = client.ok("batch", json!({"changes": changes})).change();
    client.ok("undo", json!({"id": change}));
    assert_eq!(snapshot(&scratch.root), before);
}

#[test]
fn replace_keeps_each_files_encoding_and_endings() {
    let scratch = project();
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    scratch.put("wide.txt", wide("\u{feff}total é\r\n"));
    let mut client = scratch.serve(&[]);
    client.ok("replace", json!({"path": ".", "pattern": "total", "replacement": "$0x", "word": true}));
    assert_eq!(scratch.text("app/main.c"), "int $0x;\r\nint totals;\r\n");
    assert_eq!(scratch.bytes("wide.txt"), wide("\u{feff}$0x é\r\n"));
    assert_eq!(scratch.bytes("data.bin"), b"\0total\xfe");
    client.ok("replace", json!({"path": "app", "pattern": r"(\w+) (\w+);", "replacement": "$2: $1", "regex": true}));
    assert_eq!(scratch.text("app/main.c"), "int $0x;\r\ntotals: int\r\n");
}

#[test]
fn replace_changes_no_file_if_one_is_protected() {
    let scratch = project();
    let before = snapshot(&scratch.root);
    let arguments = json!({"path": ".", "pattern": "total", "replacement": "sum"});
    assert!(scratch.serve(&["--protect", "sum.c"]).refused("replace", arguments).contains("--protect sum.c"));
    assert_eq!(snapshot(&scratch.root), before);
}

#[test]
fn replace_skips_a_small_file_that_is_past_a_smaller_limit() {
    let scratch = Scratch::new();
    let (_, _, mut client) =
        (scratch.put("over", "a".repeat(2000)), scratch.put("under", "a"), scratch.serve(&["--max-file-size", "1000"]));
    assert!(
        client
            .ok("replace", json!({"path": ".", "pattern": "a", "replacement": "b"}))
            .text
            .contains("skipped 1 too large")
    );
    assert_eq!([scratch.text("over"), scratch.text("under")], ["a".repeat(2000), "b".to_owned()]);
}
