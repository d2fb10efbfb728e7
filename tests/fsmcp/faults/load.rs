//! Bursts, few descriptors, several servers at once, and a client that stops reading.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::confinement::{Cap, capped};
#[cfg(unix)]
use crate::support::snapshot;
use crate::support::{Client, Scratch, client::STATELESS, json};

fn with_few_descriptors(scratch: &Scratch) -> Client {
    Client::spawn(capped(scratch.server(&[]).arg(&scratch.root), Cap::Descriptors, 256)).started()
}

#[test]
fn a_burst_is_answered_and_its_changes_apply_in_order() {
    let scratch = Scratch::new();
    scratch.put("f", "text");
    let mut client = with_few_descriptors(&scratch);
    let begin = |number| match number % 50 {
        0 => client.begin("write_file", json!({"path": "log", "content": format!("{number} "), "append": true})),
        1 => client.begin("search", json!({"path": "f", "pattern": "x"})),
        _ => client.begin("read_text_file", json!({"path": "f"})),
    };
    let calls: Vec<u64> = (0..3000).map(begin).collect();
    assert!(calls.into_iter().all(|call| !client.finish(call).failed));
    assert_eq!(scratch.text("log"), (0..3000).step_by(50).map(|number| format!("{number} ")).collect::<String>());
}

#[cfg(unix)]
#[test]
fn deep_and_wide_trees_change_with_few_descriptors() {
    let (mut scratch, far) = (Scratch::new(), crate::changes::other_file_system());
    scratch.state = far.path().join("state");
    scratch.put(format!("tree/{}f", "d/".repeat(280)), "word");
    (0..300).for_each(|number| _ = scratch.put(format!("tree/{number}/f"), "word"));
    let (before, mut client) = (snapshot(&scratch.root), with_few_descriptors(&scratch));
    client.ok("replace", json!({"path": ".", "pattern": "word", "replacement": "other"}));
    client.ok("delete", json!({"path": "tree", "recursive": true}));
    [2, 1].into_iter().for_each(|id| _ = client.ok("undo", json!({"id": id})));
    assert!(snapshot(&scratch.root) == before);
}

#[test]
fn servers_that_share_a_file_and_a_history_lose_nothing() {
    let scratch = Scratch::new();
    scratch.put("f", (0..45).map(|number| format!("<{number}>\n")).collect::<String>());
    let mut clients = [(); 3].map(|()| scratch.serve(&[]));
    let edit = |number| json!({"path": "f", "edits": [{"oldText": format!("<{number}>"), "newText": "done"}]});
    let calls: Vec<u64> = (0..45).map(|number| clients[number % 3].begin("edit_file", edit(number))).collect();
    let mut changes: Vec<u64> = (0..45).map(|number| clients[number % 3].finish(calls[number]).change()).collect();
    changes.sort_unstable();
    changes.dedup();
    assert_eq!((scratch.text("f"), changes.len()), ("done\n".repeat(45), 45));
}

#[cfg(unix)]
#[test]
fn a_write_past_the_size_limit_leaves_the_old_file() {
    let scratch = Scratch::new();
    scratch.put("f", "line\n".repeat(18_000));
    let before = snapshot(&scratch.root);
    let mut client = Client::spawn(capped(scratch.server(&[]).arg(&scratch.root), Cap::FileSize, 100_000)).started();
    client.refused("write_file", json!({"path": "f", "content": "\0".repeat(200_000)}));
    client.refused("write_file", json!({"path": "f", "content": "y".repeat(20_000), "append": true}));
    assert!(snapshot(&scratch.root) == before);
}

#[test]
fn a_client_that_stops_reading_loses_no_answer_and_may_leave() {
    let scratch = Scratch::new();
    scratch.put("f", "x".repeat(30_000));
    let meta =
        json!({"io.modelcontextprotocol/protocolVersion": STATELESS, "io.modelcontextprotocol/clientCapabilities": {}});
    let params = json!({"name": "read_text_file", "arguments": {"path": "f"}, "_meta": meta});
    for (calls, comes_back) in [(800, true), (100, false)] {
        let mut command = scratch.server(&[]);
        let mut server = command.arg(&scratch.root).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
        for id in 0..calls {
            writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}))
                .unwrap();
        }
        drop(input);
        let answers = BufReader::new(output).lines().take(if comes_back { usize::MAX } else { 1 });
        let whole = answers.filter(|line| line.as_ref().unwrap().len() > 30_000).count();
        assert_eq!(whole, if comes_back { calls } else { 1 });
        assert!(server.wait().unwrap().success());
    }
}
