//! What each rule option allows and refuses.

use crate::support::{Client, Scratch, json, run, snapshot};

/// "rw", "r" or "".
#[track_caller]
pub fn access(client: &mut Client, path: &str) -> String {
    let read = client.call("read_text_file", json!({"path": path}));
    let write = client.call("write_file", json!({"path": path, "content": "", "dry_run": true}));
    [(read, 'r'), (write, 'w')].into_iter().filter(|(reply, _)| !reply.failed).map(|(_, letter)| letter).collect()
}

#[test]
fn each_rule_decides_and_is_named() {
    let (scratch, files) = (Scratch::new(), ["docs/a.md", "docs/B.Key", "src/docs/c.md", "src/d.rs"]);
    files.into_iter().for_each(|name| _ = scratch.put(name, "text"));
    let absolute = format!("{}/src/*.rs", scratch.root.display());
    for (option, value, expected) in [
        ("--deny", "*.KEY", ["rw", "", "rw", "rw"]),
        ("--deny", "docs", ["", "", "", "rw"]),
        ("--deny", "docs/**", ["", "", "rw", "rw"]),
        ("--deny", "**/docs/*.{md,txt}", ["", "rw", "", "rw"]),
        ("--deny", &absolute, ["rw", "rw", "rw", ""]),
        ("--only", "*.md", ["rw", "", "rw", ""]),
        ("--protect", "SRC", ["rw", "rw", "r", "r"]),
        ("--writable", "docs/*", ["rw", "rw", "r", "r"]),
    ] {
        let mut client = scratch.serve(&[option, value]);
        assert_eq!(files.map(|name| access(&mut client, name)), expected, "{option} {value}");
        let refused = files[expected.iter().position(|access| *access != "rw").unwrap()];
        assert!(client.refused("delete", json!({"path": refused})).contains(&format!("{option} {value}")));
    }
}

#[test]
fn read_only_offers_and_allows_no_change() {
    let scratch = Scratch::new();
    scratch.put("f", "text");
    let mut client = scratch.serve(&["--read-only", "--tools", "all"]);
    assert!(client.tools().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    assert_eq!(access(&mut client, "f"), "r");
    assert!(run(&mut scratch.command(["delete", "f", "--read-only"]), "").expect(2).stderr.contains("--read-only"));
    assert!(!scratch.state.exists());
}

#[test]
fn a_read_only_directory_holds_inside_a_writable_one() {
    let scratch = Scratch::new();
    scratch.put("deps/lib/f", "text");
    let before = snapshot(&scratch.root);
    let mut client = scratch.serve(&["--read-only-dir", scratch.path("deps/lib").to_str().unwrap()]);
    assert_eq!(access(&mut client, "deps/lib/f"), "r");
    client.refused("create_directory", json!({"path": "deps/lib/new"}));
    client.refused("delete", json!({"path": "deps", "recursive": true}));
    client.refused("move_file", json!({"source": "deps", "destination": scratch.path("other")}));
    assert_eq!(snapshot(&scratch.root), before);
    client.ok("copy", json!({"source": "deps", "destination": scratch.path("mine")}));
    assert_eq!(access(&mut client, "mine/lib/f"), "rw");
}

#[test]
fn rules_outlast_a_change_of_roots() {
    let scratch = Scratch::new();
    scratch.put("conf/keys/f", "text");
    for rule in ["conf/keys/*", "keys"] {
        let mut client = Client::spawn(scratch.server(&["--deny", rule]).arg(&scratch.root));
        client.roots = Some(vec![scratch.path("conf/keys").display().to_string()]);
        assert!(client.started().refused("read_text_file", json!({"path": "f"})).contains("--deny"));
    }
}

#[test]
fn a_disabled_operation_is_gone_under_each_name_and_from_batch() {
    let scratch = Scratch::new();
    scratch.put("f", "text");
    let mut client = scratch.serve(&["--tools", "all", "--disable", "move"]);
    assert!(client.tools().iter().all(|tool| tool["name"] != "move" && tool["name"] != "move_file"));
    assert_eq!(client.call("move_file", json!({})).message["error"]["code"], -32602);
    let changes = |op| json!({"changes": [{"op": op, "path": "f", "destination": "g"}]});
    assert!(client.refused("batch", changes("move")).contains("--disable"));
    client.ok("batch", changes("copy"));
}
