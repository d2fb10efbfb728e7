//! The history on disk: its format, a newer one, and damage.

use std::fs;

use super::history::listed;
use super::project;
use crate::support::{json, snapshot};

/// `format-1` was written by the first release, in `/sample`. It is never made anew.
#[cfg(unix)]
#[test]
fn a_history_of_format_1_is_shown_and_undone() {
    let scratch = crate::support::Scratch::new();
    let sample = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fsmcp/changes/format-1");
    for (name, (_, content)) in snapshot(&sample) {
        let path = scratch.top.join(&name);
        if sample.join(name).is_dir() {
            fs::create_dir_all(&path).unwrap();
        } else {
            let placed = content.to_string().replace("/sample/", &format!("{}/", scratch.top.display()));
            fs::write(&path, placed).unwrap();
        }
        super::set_mode(&path, if path.is_dir() { 0o755 } else { 0o644 });
    }
    assert_eq!(listed(&scratch), [5, 4, 3, 2, 1]);
    assert!(scratch.cli(&["history", "1"]).stdout.contains("-old text"));
    for id in ["5", "6", "3", "8", "1"] {
        scratch.cli(&["undo", id]);
    }
    let tree = snapshot(&scratch.root).into_iter().map(|(name, (_, content))| format!("{} {content}", name.display()));
    let expected = ["edited old text\n", "folder ", "folder/inner within\n", "log one\n", "named travels\n"];
    assert_eq!(tree.collect::<Vec<_>>(), expected);
}

#[test]
fn a_newer_format_is_left_untouched() {
    let scratch = project();
    scratch.cli(&["delete", "data.bin"]);
    fs::write(scratch.state.join("format"), "3\n").unwrap();
    fs::write(scratch.state.join("active/7"), "unknown").unwrap();
    let (before, mut client) = (snapshot(&scratch.top), scratch.serve(&[]));
    for (tool, arguments) in [("undo", json!({})), ("undo", json!({"id": 1})), ("delete", json!({"path": "notes.txt"}))]
    {
        assert!(client.refused(tool, arguments).contains("format 3"));
    }
    client.ok("read_text_file", json!({"path": "notes.txt"}));
    assert_eq!(snapshot(&scratch.top), before);
}

#[test]
fn a_damaged_entry_is_reported_and_blocks_nothing_else() {
    type Damage = fn(Vec<u8>) -> Vec<u8>;
    let damages: [(&str, Damage); 5] = [
        ("record", |_| Vec::new()),
        ("record", |_| b"\xff\0{[\n".to_vec()),
        ("record", |bytes| bytes[..bytes.len() - 5].to_vec()),
        ("0", |bytes| bytes.to_ascii_uppercase()),
        ("0", |_| Vec::new()),
    ];
    for (name, damage) in damages {
        let scratch = project();
        let mut client = scratch.serve(&[]);
        ["data.bin", "notes.txt"].into_iter().for_each(|path| _ = client.ok("delete", json!({"path": path})));
        let damaged = scratch.state.join("changes/2").join(name);
        fs::write(&damaged, damage(fs::read(&damaged).unwrap())).unwrap();
        assert!(client.refused("undo", json!({"id": 2})).contains("damaged"));
        assert!(client.ok("undo", json!({})).body.contains("data.bin"));
        assert_eq!(client.ok("undo", json!({"id": 1})).change(), 3);
        assert!(!scratch.path("notes.txt").exists());
    }
}

#[test]
fn a_lost_or_damaged_ledger_is_worked_out_again() {
    let scratch = project();
    let ledger = scratch.state.join("ledger");
    scratch.cli(&["mkdir", "one"]);
    fs::remove_file(&ledger).unwrap();
    scratch.cli(&["mkdir", "two"]);
    fs::write(&ledger, "?".repeat(9000)).unwrap();
    scratch.cli(&["mkdir", "three"]);
    assert_eq!(listed(&scratch), [3, 2, 1]);
}

#[test]
fn a_damaged_record_of_an_interrupted_change_removes_nothing() {
    let scratch = project();
    scratch.cli(&["mkdir", "made"]);
    let record = scratch.state.join("changes/1/record");
    let header = fs::read_to_string(&record).unwrap().lines().next().unwrap().to_owned();
    fs::remove_file(record).unwrap();
    fs::write(scratch.state.join("active/1"), format!("{header}\n{}\n", json!({"staging": scratch.path("notes.txt")})))
        .unwrap();
    let before = snapshot(&scratch.root);
    assert!(scratch.cli(&["list"]).stderr.contains("damaged"));
    assert_eq!((snapshot(&scratch.root), scratch.cli(&["list"]).stderr), (before, String::new()));
}
