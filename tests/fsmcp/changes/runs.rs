//! A run of changes is one diff and one undo.

use super::project;
use crate::support::{Client, Scratch, json, run, snapshot};

/// Changes of every kind that a patch can hold, which build on each other.
fn work(client: &mut Client) -> u64 {
    let calls = [
        ("write_file", json!({"path": "app/new/log", "content": "draft\n"})),
        ("write_file", json!({"path": "app/new/log", "content": "two\n", "append": true})),
        ("edit_file", json!({"path": "app/new/log", "edits": [{"oldText": "draft", "newText": "one"}]})),
        ("write_file", json!({"path": "app/new/log", "content": "three\n", "append": true})),
        ("write_file", json!({"path": "app/blank", "content": ""})),
        ("edit_file", json!({"path": "app/old.txt", "edits": [{"oldText": "serré", "newText": "léger"}]})),
        ("move_file", json!({"source": "app/util", "destination": "app/my lib"})),
        ("delete", json!({"path": "app/main.c"})),
    ];
    calls.map(|(tool, arguments)| client.ok(tool, arguments).change())[0]
}

fn prepared() -> Scratch {
    let scratch = project();
    scratch.put("app/old.txt", b"un caf\xe9 tr\xe8s serr\xe9\n");
    scratch.cli(&["edit", "notes.txt", "--old", "first", "--new", "earlier"]);
    scratch
}

#[test]
fn it_is_undone_and_redone_as_one_around_later_edits() {
    let scratch = prepared();
    let (mut client, mut before) = (scratch.serve(&[]), snapshot(&scratch.root));
    let first = work(&mut client);
    let preview = client.ok("undo", json!({"since": first, "dry_run": true})).body;
    assert!(preview.contains("-one\n-two\n-three\n") && !preview.contains("draft"), "{preview}");
    scratch.put("notes.txt", "by hand");
    before.get_mut(std::path::Path::new("notes.txt")).unwrap().1 = "by hand".into();
    let after = snapshot(&scratch.root);
    for _ in 0..2 {
        let undo = client.ok("undo", json!({"since": first})).change();
        assert_eq!(snapshot(&scratch.root), before);
        client.ok("undo", json!({"id": undo}));
        assert_eq!(snapshot(&scratch.root), after);
    }
    // One change of a run that was redone is still undone by itself.
    client.ok("undo", json!({"id": first + 7}));
    assert!(scratch.path("app/main.c").exists() && scratch.path("app/blank").exists());
}

#[test]
fn an_overlap_anywhere_in_it_changes_nothing() {
    let scratch = prepared();
    let mut client = scratch.serve(&[]);
    let first = work(&mut client);
    scratch.put("app/new/log", "uno\ntwo\nthree\n");
    let before = snapshot(&scratch.root);
    assert!(client.refused("undo", json!({"since": first})).contains("uno"));
    assert_eq!(snapshot(&scratch.root), before);
    scratch.cli(&["undo", "--since", "1h", "--force"]);
    assert!(!scratch.path("app/new").exists() && scratch.text("notes.txt") == "first\n");
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn git_reverses_its_patch_from_any_directory() {
    for directory in ["", "app"] {
        let scratch = prepared();
        let before = snapshot(&scratch.path("app"));
        scratch.git("", &["init", "-q"], b"");
        let first = work(&mut scratch.serve(&[])).to_string();
        let mut history = scratch.command(["history", "--since", &first, "--diff"]);
        let patch = run(history.current_dir(scratch.path(directory)), "").expect(0).bytes;
        scratch.git(directory, &["apply", "-R"], &patch);
        let contents = |tree: std::collections::BTreeMap<_, (_, _)>| -> Vec<_> {
            tree.into_iter().map(|(path, (_, content))| (path, content)).collect()
        };
        assert_eq!(contents(snapshot(&scratch.path("app"))), contents(before));
    }
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn git_reverses_one_change_in_a_pipe() {
    let scratch = prepared();
    let old = scratch.bytes("app/old.txt");
    let first = work(&mut scratch.serve(&[]));
    for id in [first + 5, first + 7] {
        scratch.git("", &["apply", "-R"], &scratch.cli(&["history", &id.to_string()]).bytes);
    }
    assert!(scratch.bytes("app/old.txt") == old && scratch.path("app/main.c").exists());
}

#[test]
fn rows_name_the_client_and_count_lines() {
    let scratch = prepared();
    scratch.serve(&[]).ok("write_file", json!({"path": "app/main.c", "content": "int total;\na\nb\n"}));
    let changes = &scratch.cli(&["history", "--json"]).json()["changes"];
    let row = |at: usize| json!([changes[at]["client"], changes[at]["lines"]]);
    assert_eq!(row(0), json!(["tests", {"added": 2, "removed": 1}]));
    assert_eq!(row(1), json!(["terminal", {"added": 1, "removed": 1}]));
}

#[test]
fn no_undo_passes_over_a_newer_change_that_is_partly_out_of_reach() {
    let scratch = project();
    scratch.cli(&["mkdir", "app/feature"]);
    scratch.cli(&["mkdir", "elsewhere"]);
    scratch.cli(&["mkdir", "app/both", "both"]);
    let in_app = |words: &[&str]| run(scratch.command(words).current_dir(scratch.path("app")), "");
    for words in [&["undo"][..], &["undo", "--since", "1"]] {
        assert!(in_app(words).expect(2).stderr.contains("Change 3 (mkdir) is newer"));
    }
    in_app(&["undo", "3"]).expect(0);
    in_app(&["undo"]).expect(0);
    assert!(!scratch.path("app/feature").exists() && scratch.path("elsewhere").exists());
}

#[test]
fn what_a_later_change_took_away_does_not_count_as_undone() {
    let scratch = Scratch::new();
    scratch.cli(&["mkdir", "made"]);
    scratch.cli(&["delete", "made"]);
    assert!(run(&mut scratch.command(["undo", "1"]), "").expect(2).stderr.contains("--since 1"));
}

#[test]
fn a_bare_undo_finds_a_change_that_a_run_brought_back() {
    let scratch = prepared();
    scratch.cli(&["mkdir", "made"]);
    for words in [&["undo", "1"][..], &["undo", "--since", "2"], &["undo"]] {
        scratch.cli(words);
    }
    assert_eq!(scratch.text("notes.txt"), "first\n");
}
