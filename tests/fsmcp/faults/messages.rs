//! Whatever arrives gets its answer, and the server goes on.

use crate::support::{Client, Scratch, Value, json};

#[test]
fn a_broken_message_is_answered_by_its_id_where_that_can_be_found() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    let deep = format!(r#"{{"params":{}{},"id":"deep"}}"#, "[".repeat(50_000), "]".repeat(50_000));
    let cases: [(&[u8], Value, i32); 12] = [
        (b"hello", Value::Null, -32700),
        (b"\xc3\x28\0", Value::Null, -32700),
        (br#"{"jsonrpc":"2.0","id":70,"method":"ping""#, json!(70), -32700),
        (b"{\"params\":{\"id\":1,\"a\":\"\xff\"},\"id\":71}", json!(71), -32700),
        (br#"{"params":{"a":"\udc00 \" ,\"id\":2"},"id":"x,}"}"#, json!("x,}"), -32700),
        (deep.as_bytes(), json!("deep"), -32700),
        (b"[]", Value::Null, -32600),
        (b"17", Value::Null, -32600),
        (br#"{"jsonrpc":"1.0","id":72,"method":"ping"}"#, json!(72), -32600),
        (br#"{"jsonrpc":"2.0","id":{},"method":"ping"}"#, Value::Null, -32600),
        (br#"{"jsonrpc":"2.0","id":73,"method":"unheard/of"}"#, json!(73), -32601),
        (br#"{"jsonrpc":"2.0","id":74,"method":"tools/call","params":[1]}"#, json!(74), -32602),
    ];
    for (line, id, code) in cases {
        client.write([line, b"\n"].concat());
        assert_eq!(client.wait(id)["error"]["code"], code, "{}", bstr::BStr::new(line));
        client.ok("list_allowed_directories", Value::Null);
    }
}

#[test]
fn stray_messages_do_not_spoil_the_handshake() {
    let scratch = Scratch::new();
    let mut client = Client::spawn(scratch.server(&[]).arg(&scratch.root));
    client.write("\r\n\nnoise\n{\"jsonrpc\":\"2.0\",\"id\":5,\"result\":{}}\n");
    client.notify("notifications/cancelled", json!({"requestId": 99}));
    client.notify("notifications/initialized", json!({}));
    client.request("ping", json!({}));
    client.request("tools/list", json!({}));
    client.started().ok("list_allowed_directories", json!({}));
}

#[test]
fn a_message_may_come_in_pieces_and_the_last_need_not_end() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    let params = json!({"name": "write_file", "arguments": {"path": "f", "content": "é€"}});
    let message = json!({"jsonrpc": "2.0", "id": 50, "method": "tools/call", "params": params}).to_string();
    message.bytes().for_each(|byte| client.write([byte]));
    client.end_input();
    assert_eq!(client.finish(50).change(), 1);
    assert!(client.process.wait().unwrap().success() && scratch.text("f") == "é€");
}

#[test]
fn a_batch_gets_one_answer_for_all_its_requests() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    let batch = json!([
        {"jsonrpc": "2.0", "id": 61, "method": "tools/call", "params": {"name": "list_allowed_directories"}},
        {"jsonrpc": "2.0", "method": "notifications/progress"},
        {"id": 62},
        {"jsonrpc": "2.0", "id": 63, "method": "ping"},
    ]);
    client.write(format!("{batch}\n"));
    let mut answers = client.wait(Value::Null).as_array().unwrap().clone();
    answers.sort_by_key(|answer| answer["id"].as_u64());
    let outcomes: Vec<_> = answers.iter().map(|answer| (answer["id"].as_u64(), answer["error"].is_null())).collect();
    assert_eq!(outcomes, [(Some(61), true), (Some(62), false), (Some(63), true)]);
}

#[test]
fn a_client_that_never_names_its_roots_gets_the_configured_ones() {
    let scratch = Scratch::new();
    let mut client = Client::spawn(scratch.server(&[]).arg(&scratch.root));
    (client.roots, client.answers_roots) = (Some(Vec::new()), false);
    assert_eq!(client.started().ok("read_text_file", json!({"path": scratch.put("f", "text")})).body, "text");
}
