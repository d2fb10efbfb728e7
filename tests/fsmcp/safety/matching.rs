//! No silent miss, and no edit in the wrong place.

use crate::support::{Client, Scratch, json};

#[test]
fn lines_added_after_a_short_indent_stay_in_their_block() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for (old, new, expected) in [
        ("    go()", "    go()\n    log()", "        go()\n        log()\n"),
        ("    go()", "    go()\n        log()", "        go()\n        log()\n"),
        ("go()", "go()\n        log()", "        go()\n        log()\n"),
        ("go()", "go()\n\ndef g():", "        go()\n\ndef g():\n"),
        ("go()", "go()\nlog()", "        go()\n"),
    ] {
        scratch.put("f.py", "def f():\n    if x:\n        go()\n");
        let reply = client.call("edit_file", json!({"path": "f.py", "edits": [{"oldText": old, "newText": new}]}));
        assert_eq!(scratch.text("f.py"), format!("def f():\n    if x:\n{expected}"), "{}", reply.text);
    }
}

#[test]
fn a_backslash_group_is_refused_only_in_a_regex() {
    let scratch = Scratch::new();
    scratch.put("f", "ab");
    let mut client = scratch.serve(&[]);
    let replace = |regex| json!({"path": "f", "pattern": "(a)|ab", "replacement": r"\1", "regex": regex});
    assert!(client.refused("replace", replace(true)).contains("$1"));
    client.ok("replace", replace(false));
}

#[test]
fn composed_and_decomposed_text_match_alike() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for (pattern, other) in [("café 한", "cafe\u{301} \u{1112}\u{1161}\u{11ab}"), ("u\u{308}ber", "über")] {
        scratch.put("f", format!("{pattern}\n{other}\n"));
        assert!(client.ok("search", json!({"path": ".", "pattern": pattern, "output": "count"})).body.ends_with("f:2"));
        client.ok("replace", json!({"path": ".", "pattern": pattern, "replacement": "x"}));
        assert_eq!(scratch.text("f"), "x\nx\n");
    }
    for (text, part) in [("cafe\u{301}", "cafe"), ("\u{1112}\u{1161}\u{11ab}", "하")] {
        scratch.put("f", text);
        client.ok("replace", json!({"path": ".", "pattern": part, "replacement": "x"}));
        assert_eq!(scratch.text("f"), text);
    }
}

#[test]
fn an_allowed_directory_opens_under_either_form() {
    let scratch = Scratch::new();
    scratch.put("Re\u{301}sume\u{301}/f", "text");
    let mut client = Client::spawn(scratch.server(&[]).arg(scratch.path("Résumé"))).started();
    for name in ["Résumé/f", "Re\u{301}sume\u{301}/f"] {
        assert_eq!(client.ok("read_text_file", json!({"path": scratch.path(name)})).body, "text");
    }
}

#[test]
fn a_lower_case_glob_finds_any_case() {
    let scratch = Scratch::new();
    scratch.put_each(&["SCAN.PDF", "a.pdf"], "");
    assert_eq!(scratch.cli(&["find", "*.pdf"]).stdout.lines().count(), 2);
    assert_eq!(scratch.cli(&["find", "*.PDF"]).stdout, "SCAN.PDF\n");
}

#[test]
fn encoding_opens_a_source_file_with_a_nul() {
    let scratch = Scratch::new();
    scratch.put("f.js", "split('\0');\nold();\n");
    let mut client = scratch.serve(&[]);
    assert!(client.refused("read_text_file", json!({"path": "f.js"})).contains("`encoding`"));
    assert!(
        client.ok("search", json!({"path": ".", "pattern": "old", "encoding": "utf-8"})).body.ends_with("2:old();")
    );
    scratch.put("data", b"\0\0\0\x03old\0");
    client.ok("replace", json!({"path": ".", "pattern": "old", "replacement": "new", "encoding": "utf-8"}));
    assert_eq!(scratch.bytes("data"), b"\0\0\0\x03old\0");
    assert_eq!(
        client.ok("read_text_file", json!({"path": "f.js", "encoding": "utf-8"})).body,
        "split('\0');\nnew();\n"
    );
}

#[test]
fn a_miss_that_a_guess_may_have_caused_says_so() {
    let scratch = Scratch::new();
    scratch.put("prices.csv", b"item,price\ntea,\xa312\n");
    let mut client = scratch.serve(&[]);
    let guessed = client.ok("search", json!({"path": ".", "pattern": "£12"})).text;
    assert!(guessed.contains("2:tea,£12") || guessed.contains("is a guess"), "{guessed}");
    assert!(!client.ok("search", json!({"path": ".", "pattern": "absent"})).text.contains("guess"));
    let named = client.ok("search", json!({"path": ".", "pattern": "£12", "encoding": "windows-1252"}));
    assert!(named.body.ends_with("2:tea,£12"));
}
