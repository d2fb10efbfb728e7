//! Under `--review` a change waits for a person, and every other ending leaves all as it was.

use super::project;
use crate::support::{Client, Scratch, Value, json, snapshot, until};

pub fn waiting(scratch: &Scratch) -> Vec<Value> {
    scratch.cli(&["review", "--list", "--json"]).json().as_array().unwrap().clone()
}

/// Gives the call's id and the proposal's.
fn propose(scratch: &Scratch, client: &mut Client, tool: &str, arguments: Value) -> (u64, String) {
    let earlier = waiting(scratch).len();
    let call = client.begin(tool, arguments);
    (call, until(|| waiting(scratch).get(earlier).map(|proposal| proposal["id"].to_string())))
}

fn overwrite() -> Value {
    json!({"path": "notes.txt", "content": "agent\n"})
}

#[test]
fn approval_applies_what_was_shown_and_rejection_gives_its_reason() {
    let scratch = project();
    let mut client = scratch.serve(&["--review"]);
    let (call, id) = propose(&scratch, &mut client, "write_file", overwrite());
    assert!(scratch.cli(&["review", "--list"]).stdout.contains("-first\n+agent\n"));
    scratch.cli(&["review", "--reject", &id, "--reason", "not that file"]);
    assert!(client.finish(call).text.contains("rejected the change: not that file"));
    assert_eq!(scratch.text("notes.txt"), "first\n");
    let (call, id) = propose(&scratch, &mut client, "write_file", overwrite());
    scratch.cli(&["review", "--approve", &id]);
    assert_eq!((client.finish(call).change(), scratch.text("notes.txt").as_str()), (1, "agent\n"));
}

#[test]
fn a_waiting_change_holds_up_nothing() {
    let scratch = project();
    let mut client = scratch.serve(&["--review"]);
    propose(&scratch, &mut client, "write_file", overwrite());
    let (second, id) = propose(&scratch, &mut client, "delete", json!({"path": "data.bin"}));
    assert_eq!(client.ok("read_text_file", json!({"path": "notes.txt"})).body, "first\n");
    client.ok("delete", json!({"path": "notes.txt", "dry_run": true}));
    scratch.cli(&["mkdir", "meanwhile"]);
    scratch.cli(&["review", "--approve", &id]);
    assert!(!client.finish(second).failed && waiting(&scratch).len() == 1);
}

#[test]
fn a_file_changed_since_the_preview_is_left_alone() {
    for (tool, arguments, changed) in [
        ("write_file", overwrite(), "notes.txt"),
        ("write_file", json!({"path": "new", "content": "agent"}), "new"),
        ("delete", json!({"path": "app", "recursive": true}), "app/util/added.c"),
        ("move_file", json!({"source": "notes.txt", "destination": "moved"}), "notes.txt"),
        ("copy", json!({"source": "app", "destination": "twin"}), "app/main.c"),
    ] {
        let scratch = project();
        let mut client = scratch.serve(&["--review"]);
        let (call, id) = propose(&scratch, &mut client, tool, arguments);
        scratch.put(changed, "by a person");
        let before = snapshot(&scratch.root);
        assert!(scratch.cli(&["review", "--approve", &id]).stderr.contains("but then failed"), "{tool}");
        assert!(client.finish(call).text.contains("since the preview"), "{tool}");
        assert_eq!(snapshot(&scratch.root), before);
    }
}

#[test]
fn time_out_cancellation_end_of_input_and_a_kill_withdraw_it() {
    let scratch = project();
    let mut hasty = scratch.serve(&["--review", "--review-timeout", "0.1"]);
    assert!(hasty.refused("write_file", overwrite()).contains("timed out"));
    let endings: [fn(&mut Client, u64); 3] = [
        |client, call| client.notify("notifications/cancelled", json!({"requestId": call})),
        |client, call| {
            client.end_input();
            assert!(client.finish(call).text.contains("input ended") && client.process.wait().unwrap().success());
        },
        |client, _| client.process.kill().unwrap(),
    ];
    for end in endings {
        let mut client = scratch.serve(&["--review"]);
        let (call, id) = propose(&scratch, &mut client, "write_file", overwrite());
        end(&mut client, call);
        until(|| waiting(&scratch).is_empty().then_some(()));
        crate::support::run(&mut scratch.command(["review", "--approve", &id]), "").expect(2);
        assert_eq!(scratch.text("notes.txt"), "first\n");
    }
}

#[test]
fn two_approved_edits_of_one_file_both_land() {
    let scratch = project();
    let mut client = scratch.serve(&["--review"]);
    let proposals = [("int total;", "long total;"), ("totals", "sums")].map(|(old, new)| {
        propose(
            &scratch,
            &mut client,
            "edit_file",
            json!({"path": "app/main.c", "edits": [{"oldText": old, "newText": new}]}),
        )
    });
    for (call, id) in proposals {
        scratch.cli(&["review", "--approve", &id]);
        assert!(!client.finish(call).failed);
    }
    assert_eq!(scratch.text("app/main.c"), "long total;\r\nint sums;\r\n");
}

#[test]
fn a_waiting_change_sends_progress_that_names_the_command() {
    let scratch = project();
    let mut client = scratch.serve(&["--review"]);
    client.send("tools/call", json!({"name": "write_file", "arguments": overwrite(), "_meta": {"progressToken": "p"}}));
    let sent = until(|| {
        client.request("ping", json!({}));
        client.notifications.pop().filter(|note| note["params"]["message"].to_string().contains("fsmcp review"))
    });
    assert_eq!(sent["params"]["progressToken"], "p");
}
