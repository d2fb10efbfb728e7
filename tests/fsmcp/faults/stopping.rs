//! Signals, cancellation and time-outs end a change wholly or not at all.

use std::fs::{self, File};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Scratch, Value, json, snapshot, until};

/// Keeps changes waiting, as another fsmcp process at work in the directory would.
pub fn hold(scratch: &Scratch) -> File {
    let directory = File::open(&scratch.root).unwrap();
    directory.lock().unwrap();
    directory
}

#[test]
fn a_signal_in_the_middle_of_a_batch_leaves_all_or_nothing() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP, Signal::KILL] {
        let scratch = Scratch::new();
        let files: Vec<_> = (0..200).map(|number| scratch.put(number.to_string(), "old")).collect();
        let changes: Vec<Value> =
            files.iter().map(|file| json!({"op": "write", "path": file, "content": "new"})).collect();
        let mut client = scratch.serve(&[]);
        client.begin("batch", json!({"changes": changes}));
        until(|| (0..200).any(|_| fs::read(&files[0]).is_ok_and(|bytes| bytes == b"new")).then_some(()));
        kill_process(Pid::from_child(&client.process), signal).unwrap();
        assert_eq!(client.process.wait().unwrap().success(), signal != Signal::KILL);
        if signal == Signal::KILL {
            scratch.cli(&["list"]);
        }
        let contents: Vec<_> = snapshot(&scratch.root).into_values().collect();
        assert!(contents.len() == 200 && contents.iter().all(|content| *content == contents[0]));
    }
}

#[test]
fn a_cancelled_change_is_never_made() {
    let scratch = Scratch::new();
    let (mut client, held) = (scratch.serve(&[]), hold(&scratch));
    let arguments = json!({"path": "cancelled"});
    let call = client
        .send("tools/call", json!({"name": "create_directory", "arguments": arguments, "_meta": {"progressToken": 7}}));
    until(|| {
        client.request("ping", json!({}));
        client.notifications.iter().any(|note| note["params"]["progressToken"] == 7).then_some(())
    });
    client.notify("notifications/cancelled", json!({"requestId": call}));
    // Changes take turns, so this one is answered only once the first has stopped.
    client.ok("create_directory", json!({"path": "next", "dry_run": true}));
    drop(held);
    client.end_input();
    assert!(client.process.wait().unwrap().success() && snapshot(&scratch.root).is_empty());
}

#[test]
fn a_lock_that_is_never_given_up_ends_in_an_error() {
    let scratch = Scratch::new();
    let (mut client, _held) = (scratch.serve(&["--request-timeout", "0.5"]), hold(&scratch));
    client.refused("create_directory", json!({"path": "d"}));
    assert!(snapshot(&scratch.root).is_empty());
}

#[test]
fn a_directory_that_fills_while_its_delete_waits_is_kept() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("d")).unwrap();
    let (mut client, held) = (scratch.serve(&["--no-undo"]), hold(&scratch));
    let call =
        client.send("tools/call", json!({"name": "delete", "arguments": {"path": "d"}, "_meta": {"progressToken": 7}}));
    until(|| client.request("ping", json!({})).get("result").and(client.notifications.first()).map(drop));
    scratch.put("d/arrived", "text");
    drop(held);
    assert!(client.finish(call).text.contains("not empty") && scratch.path("d/arrived").exists());
}

#[test]
fn a_held_history_stops_a_change_at_its_deadline_and_no_read() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&["--request-timeout", "1"]);
    client.ok("write_file", json!({"path": "f", "content": "text"}));
    // A change that another process has under way makes every call look at the history.
    let other = File::create(scratch.state.join("active/99")).unwrap();
    let ledger = File::open(scratch.state.join("ledger")).unwrap();
    [&other, &ledger].into_iter().for_each(|file| file.lock().unwrap());
    let call = client.begin("write_file", json!({"path": "g", "content": "text"}));
    assert_eq!(client.ok("read_text_file", json!({"path": "f"})).body, "text");
    let reply = client.finish(call);
    assert!(reply.failed && reply.text.contains("has the undo history in"), "{}", reply.text);
    drop(ledger);
    client.ok("write_file", json!({"path": "h", "content": "text"}));
    assert!(!scratch.path("g").exists());
}

#[test]
fn a_lock_that_cannot_be_taken_for_want_of_descriptors_is_not_held() {
    use super::confinement::{Cap, capped};
    let mut failures = Vec::new();
    for most in 4..24 {
        let scratch = Scratch::new();
        scratch.put("a/b/c/d/e/f", "old");
        let _held = hold(&scratch);
        let mut command = scratch.command(["write", "a/b/c/d/e/f", "--no-undo", "--request-timeout", "0.05"]);
        failures.push(crate::support::run(capped(&mut command, Cap::Descriptors, most), "new").stderr);
        assert_eq!(scratch.text("a/b/c/d/e/f"), "old", "with {most} descriptors");
    }
    assert!(["Cannot lock", "locked"].iter().all(|cause| failures.iter().any(|failure| failure.contains(cause))));
}
