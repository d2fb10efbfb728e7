//! Another program works in the same files while a change is being committed.

use std::fs;
use std::io::Write;

use super::injection::paused;
use crate::support::{Client, Scratch, Value, json, snapshot, until};

fn append(scratch: &Scratch, name: &str, text: &str) {
    fs::File::options().append(true).open(scratch.path(name)).unwrap().write_all(text.as_bytes()).unwrap();
}

/// A batch whose last step comes in a later group than its first, after a copy.
fn long_batch(last: Value) -> String {
    json!({"changes": [
        {"op": "write", "path": "a", "content": "x"},
        {"op": "move", "path": "a", "destination": "b"},
        {"op": "copy", "path": "tree", "destination": "copy"},
        last,
    ]})
    .to_string()
}

fn is_copying(scratch: &Scratch) -> bool {
    fs::read_dir(&scratch.root)
        .unwrap()
        .flatten()
        .any(|entry| entry.file_name().to_str().unwrap().starts_with(".fsmcp-") && entry.path().join("one").exists())
}

/// Runs a call once for each step of its copy, with `interfere` at that step, and gives each run to `judge`.
fn during_the_copy(words: &[&str], interfere: impl Fn(&Scratch), judge: impl Fn(&Scratch, bool, &str)) {
    let mut runs = 0;
    for step in 1.. {
        let scratch = Scratch::new();
        scratch.put_each(&["tree/one", "tree/two", "f", "d/old"], "one\n");
        let mut has_interfered = false;
        let Some(output) = paused(&scratch, step, words, || {
            has_interfered = is_copying(&scratch);
            if has_interfered {
                interfere(&scratch);
            }
        }) else {
            break;
        };
        if has_interfered {
            runs += 1;
            judge(&scratch, output.status.success(), &String::from_utf8_lossy(&output.stdout));
        }
    }
    assert!(runs >= 3, "only {runs} steps fell within the copy");
}

#[test]
fn an_edit_keeps_a_line_that_is_appended_before_its_step() {
    let batch = long_batch(json!({"op": "edit", "path": "f", "oldText": "one", "newText": "ONE"}));
    during_the_copy(
        &["call", "batch", &batch],
        |scratch| append(scratch, "f", "by hand\n"),
        |scratch, succeeded, reply| assert!(succeeded && scratch.text("f") == "ONE\nby hand\n", "{reply}"),
    );
}

#[test]
fn what_a_write_displaces_can_be_restored_however_late_it_was_saved() {
    let batch = long_batch(json!({"op": "write", "path": "f", "content": "agent\n"}));
    during_the_copy(
        &["call", "batch", &batch],
        |scratch| drop(scratch.put("f", "two\n")),
        |scratch, succeeded, reply| {
            assert!(succeeded, "{reply}");
            scratch.cli(&["undo"]);
            assert_eq!(scratch.text("f"), "two\n");
        },
    );
}

#[test]
fn rules_are_judged_when_a_step_is_reached() {
    for last in [
        json!({"op": "delete", "path": "d", "recursive": true}),
        json!({"op": "move", "path": "d", "destination": "e"}),
    ] {
        during_the_copy(
            &["call", "batch", &long_batch(last), "--protect", "d/*.key"],
            |scratch| drop(scratch.put("d/new.key", "key")),
            |scratch, succeeded, reply| {
                assert!(!succeeded && reply.contains("--protect") && reply.contains("Nothing was changed"), "{reply}");
                assert!(scratch.path("d/new.key").exists() && !scratch.path("b").exists());
            },
        );
    }
}

#[test]
fn an_approved_change_holds_only_for_what_was_shown() {
    for (last, touched) in [
        (json!({"op": "write", "path": "f", "content": "agent\n"}), "f"),
        (json!({"op": "delete", "path": "d", "recursive": true}), "d/old"),
        (json!({"op": "delete", "path": "d", "recursive": true}), "d/new"),
        (json!({"op": "copy", "path": "f", "destination": "g"}), "f"),
        (json!({"op": "move", "path": "b", "destination": "f", "overwrite": true}), "f"),
    ] {
        let scratch = Scratch::new();
        scratch.put_each(&["tree/one", "f", "d/old"], "one\n");
        let mut client = scratch.serve(&["--review"]);
        let call = client.begin("batch", serde_json::from_str(&long_batch(last.clone())).unwrap());
        let id = until(|| scratch.cli(&["review", "--list", "--json"]).json()[0]["id"].as_u64());
        scratch.put(touched, "by hand\n");
        let before = snapshot(&scratch.root);
        scratch.cli(&["review", "--approve", &id.to_string()]);
        assert!(client.finish(call).text.contains("was changed by another program"), "{last}");
        assert_eq!(snapshot(&scratch.root), before, "{last}");
    }
}

#[test]
fn a_panic_in_a_call_is_answered_and_the_next_call_clears_up() {
    let batch: Value = serde_json::from_str(&long_batch(json!({"op": "delete", "path": "f"}))).unwrap();
    let mut panics = 0;
    for step in (1..).step_by(2) {
        let scratch = Scratch::new();
        scratch.put_each(&["tree/one", "f"], "one\n");
        let before = snapshot(&scratch.root);
        let mut server = scratch.server(&[]);
        let mut client = Client::spawn(server.arg(&scratch.root).env("FSMCP_FAULT", format!("panic:{step}"))).started();
        let reply = client.call("batch", batch.clone());
        if !reply.failed {
            break;
        }
        panics += 1;
        assert!(reply.text.contains("a fault of its own"), "{}", reply.text);
        client.ok("list_directory", json!({"path": "."}));
        let after = snapshot(&scratch.root);
        let is_whole = after.len() == 5 && scratch.path("copy/one").exists() && !scratch.path("f").exists();
        assert!(after == before || is_whole && !reply.text.contains("Nothing was changed"), "{step}: {after:?}");
        client.ok("write_file", json!({"path": "later", "content": ""}));
    }
    assert!(panics > 5);
}

/// Runs a call once for each of its steps, with `interfere` at that step. `judge` is also told whether it succeeded.
fn at_each_step(words: &[&str], interfere: impl Fn(&Scratch) -> bool, judge: impl Fn(&Scratch, usize)) {
    let runs = (1..).map_while(|step| {
        let scratch = Scratch::new();
        scratch.put("d/f", "one\n");
        let mut has_interfered = false;
        paused(&scratch, step, words, || has_interfered = interfere(&scratch))?;
        Some(has_interfered.then(|| judge(&scratch, step)))
    });
    assert!(runs.flatten().count() >= 5);
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
#[test]
fn a_save_by_rename_at_any_step_of_an_edit_survives() {
    at_each_step(
        &["edit", "d/f", "--old", "one", "--new", "ONE"],
        |scratch| {
            let saved = scratch.put("d/.f.swp", scratch.text("d/f") + "by hand\n");
            fs::rename(saved, scratch.path("d/f")).is_ok()
        },
        |scratch, step| assert_eq!(scratch.text("d/f"), "ONE\nby hand\n", "step {step}"),
    );
}

#[test]
fn a_line_too_late_for_a_copy_is_not_deleted_with_its_original() {
    let changes =
        json!([{"op": "copy", "path": "d", "destination": "e"}, {"op": "delete", "path": "d", "recursive": true}]);
    at_each_step(
        &["call", "batch", &json!({"changes": changes}).to_string()],
        |scratch| scratch.path("d/f").exists().then(|| append(scratch, "d/f", "by hand\n")).is_some(),
        |scratch, step| assert_eq!(scratch.text("e/f"), "one\nby hand\n", "step {step}"),
    );
}
