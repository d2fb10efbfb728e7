//! fs-mcp-server's tools, whose lines and positions count from 0.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::{Client, Scratch, Value, json};

fn serve(scratch: &Scratch) -> Client {
    scratch.serve(&["--tools", "compact"])
}

#[test]
fn list() {
    let scratch = Scratch::new();
    scratch.put_each(&["a.md", ".hidden", "sub/b.md", "sub/c.rs"], "12345");
    let mut client = serve(&scratch);
    let mut list = |mut arguments: Value| {
        (arguments["path"], arguments["metadata"]) = (".".into(), false.into());
        client.ok("list", arguments).body.replace('\\', "/")
    };
    assert_eq!(list(json!({})), "[FILE] a.md\n[DIR] sub");
    assert_eq!(list(json!({"include_hidden": true, "offset": 0})), "[FILE] .hidden\n[FILE] a.md\n[DIR] sub");
    assert_eq!(list(json!({"recursive": true, "pattern": "*.md"})), "[FILE] a.md\n[FILE] sub/b.md");
    let detailed = client.ok("list", json!({"path": "."}));
    assert!(detailed.body.starts_with("[FILE] a.md (5 B, 2") && detailed.text.contains("`include_hidden`"));
}

#[test]
fn write_modes_and_parents() {
    let scratch = Scratch::new();
    let mut client = serve(&scratch);
    assert!(client.refused("write", json!({"path": "d/f", "content": "a"})).contains("`make_dirs`"));
    client.ok("write", json!({"path": "d/f", "content": "a", "make_dirs": true, "mode": "create"}));
    for mode in ["create", "create_new"] {
        client.refused("write", json!({"path": "d/f", "content": "b", "mode": mode}));
    }
    client.ok("write", json!({"path": "d/f", "content": "AP8", "encoding": "base64", "mode": "append"}));
    client.refused("write", json!({"path": "d/f", "content": "not base64!", "encoding": "base64"}));
    assert_eq!(scratch.bytes("d/f"), b"a\0\xff");
    assert!(client.refused("mkdir", json!({"path": "x/y", "recursive": false})).contains("`recursive`"));
    client.ok("mkdir", json!({"path": "x/y"}));
    scratch.put("g", "other");
    client.refused("move", json!({"source": "g", "destination": "d/f"}));
    client.refused("move", json!({"source": "d", "destination": "x", "overwrite": true}));
    client.ok("move", json!({"source": "g", "destination": "d/f", "overwrite": true}));
    assert_eq!(scratch.text("d/f"), "other");
}

#[test]
fn base64_pages_join_up() {
    let scratch = Scratch::new();
    let bytes: Vec<u8> = (0..=255).cycle().take(2000).collect();
    scratch.put("blob", &bytes);
    let (mut client, mut joined) = (serve(&scratch), String::new());
    let mut next = Some(json!({"path": "blob", "encoding": "binary", "max_size": 900}));
    while let Some(arguments) = next {
        let reply = client.ok("read", arguments);
        assert!(reply.text.len() <= 900);
        joined += reply.body.lines().next().unwrap();
        next = reply.next_page();
    }
    assert_eq!(BASE64_STANDARD.decode(joined).unwrap(), bytes);
}

#[test]
fn info() {
    let scratch = Scratch::new();
    let (path, mut client) = (scratch.put(".profile", "abcd"), serve(&scratch));
    let mut info = |path| serde_json::from_str::<Value>(&client.ok("info", json!({"path": path})).body).unwrap();
    let file = info(".profile");
    let fields = ["exists", "type", "name", "path", "size", "is_hidden"].map(|field| file[field].clone());
    assert_eq!(json!(fields), json!([true, "file", ".profile", path, 4, true]));
    assert_eq!(file["permissions"]["writable"], true);
    assert_eq!((info(".")["type"].take(), info("absent")["exists"].take()), (json!("directory"), json!(false)));
}

#[test]
fn each_kind_of_operation() {
    let scratch = Scratch::new();
    let mut client = serve(&scratch);
    for (operation, expected) in [
        (json!({"type": "replace", "find": "ab", "replace": "$1"}), "é😀 $1\r\nAB ab\r\nend"),
        (json!({"type": "replace", "find": "ab", "replace": "", "occurrence": 1}), "é😀 ab\r\nAB \r\nend"),
        (
            json!({"type": "replace", "find": "ab", "replace": "x", "occurrence": -1, "case_sensitive": false}),
            "é😀 x\r\nx x\r\nend",
        ),
        (json!({"type": "insert", "position": 7, "content": "new\n"}), "é😀 ab\r\nnew\r\nAB ab\r\nend"),
        (json!({"type": "insert", "position": 17, "content": "!"}), "é😀 ab\r\nAB ab\r\nend!"),
        (json!({"type": "delete", "start": 1, "end": 3}), "éab\r\nAB ab\r\nend"),
        (json!({"type": "replace_lines", "start_line": 0, "end_line": 1, "content": "1\n2"}), "1\r\n2\r\nend"),
        (json!({"type": "replace_lines", "start_line": 2, "end_line": 2, "content": "z"}), "é😀 ab\r\nAB ab\r\nz"),
    ] {
        scratch.put("f", "\u{feff}é😀 ab\r\nAB ab\r\nend");
        client.ok("edit", json!({"path": "f", "operations": [operation]}));
        assert_eq!(scratch.text("f"), format!("\u{feff}{expected}"), "{operation}");
    }
}

#[test]
fn operations_apply_all_or_none_with_backups() {
    let scratch = Scratch::new();
    let (mut client, insert) = (serve(&scratch), json!({"type": "insert", "position": 0, "content": "x"}));
    client.refused("edit", json!({"path": "f", "operations": [insert]}));
    for _ in 0..3 {
        client.ok("edit", json!({"path": "f", "operations": [insert], "create_if_missing": true, "backup": true}));
    }
    for wrong in [
        json!({"type": "insert", "position": 5, "content": "y"}),
        json!({"type": "delete", "start": 2, "end": 1}),
        json!({"type": "replace_lines", "start_line": 1, "end_line": 1, "content": ""}),
        json!({"type": "replace", "find": "x", "replace": "y", "occurrence": 4}),
    ] {
        assert!(client.refused("edit", json!({"path": "f", "operations": [insert, wrong]})).contains("Edit 2 of 2"));
    }
    assert_eq!(["f.bak", "f.bak.1", "f"].map(|name| scratch.text(name)), ["x", "xx", "xxx"]);
    assert!(client.ok("search", json!({"path": "f", "pattern": "x"})).text.contains("count from 0"));
}
