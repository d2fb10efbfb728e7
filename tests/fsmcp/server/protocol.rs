//! Each protocol version, over pipes and sockets, and what holds for every call.

use crate::support::client::STATELESS;
use crate::support::{Client, Scratch, json};

#[test]
fn every_version_opens_and_reads() {
    let scratch = Scratch::new();
    scratch.put("greeting", "good day\n");
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", STATELESS] {
        let mut client = Client::spawn(scratch.server(&[]).arg(&scratch.root));
        client.version = version;
        let opened = client.start()["result"].take();
        match opened["supportedVersions"].as_array() {
            Some(versions) => assert!(versions.contains(&version.into())),
            None => assert_eq!(opened["protocolVersion"], version),
        }
        assert!(opened["instructions"].as_str().unwrap().contains("edit_file to change part of a file"));
        let reply = client.ok("read_text_file", json!({"path": "greeting"}));
        assert_eq!(reply.text, "good day\n");
        assert!(reply.message["result"].get("structuredContent").is_none());
    }
}

/// Node starts its children on socket pairs.
#[cfg(unix)]
#[test]
fn sockets_serve_as_pipes_do() {
    use std::io::{Write, read_to_string};
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;

    let scratch = Scratch::new();
    scratch.put("greeting", "good day");
    let [(mut requests, input), (answers, output)] = [(); 2].map(|()| UnixStream::pair().unwrap());
    let mut process = scratch
        .server(&[])
        .arg(&scratch.root)
        .stdin(OwnedFd::from(input))
        .stdout(OwnedFd::from(output))
        .spawn()
        .unwrap();
    let meta =
        json!({"io.modelcontextprotocol/protocolVersion": STATELESS, "io.modelcontextprotocol/clientCapabilities": {}});
    let params = json!({"name": "read_text_file", "arguments": {"path": "greeting"}, "_meta": meta});
    writeln!(requests, "{}", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})).unwrap();
    drop(requests);
    let answer: serde_json::Value = serde_json::from_str(&read_to_string(answers).unwrap()).unwrap();
    assert_eq!(answer["result"]["content"][0]["text"], "good day");
    assert!(process.wait().unwrap().success());
}

#[test]
fn only_listed_tools_and_the_older_name_can_be_called() {
    let scratch = Scratch::new();
    scratch.put("f", "x");
    let mut client = scratch.serve(&[]);
    assert_eq!(client.ok("read_file", json!({"path": "f"})).body, "x");
    for tool in ["read", "archive", "read_txt_file"] {
        assert_eq!(client.call(tool, json!({"path": "f"})).message["error"]["code"], -32602, "{tool}");
    }
    assert!(scratch.serve(&["--tools", "compact"]).call("read_file", json!({"path": "f"})).failed);
}

#[test]
fn changes_sent_together_apply_in_order_and_none_is_lost() {
    let scratch = Scratch::new();
    scratch.put("counter", "<0>");
    let mut client = scratch.serve(&[]);
    let step = |n: u32| json!({"path": "counter", "edits": [{"oldText": format!("<{n}>"), "newText": format!("<{}>", n + 1)}]});
    let calls: Vec<u64> = (0..20).map(|n| client.begin("edit_file", step(n))).collect();
    client.end_input();
    assert!(calls.into_iter().all(|id| !client.finish(id).failed));
    assert!(client.process.wait().unwrap().success());
    assert_eq!(scratch.text("counter"), "<20>");
}
