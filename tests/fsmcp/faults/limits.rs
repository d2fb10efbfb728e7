//! Past each limit comes an error that names it, under a cap on memory, and the server goes on.

use super::confinement::{Cap, capped};
use crate::fixtures;
use crate::support::{Client, Scratch, Value, json};

fn serve(scratch: &Scratch) -> Client {
    let mut command = scratch.server(&["--tools", "all", "--request-timeout", "100"]);
    Client::spawn(capped(command.arg(&scratch.root), Cap::Memory, 400 << 20)).started()
}

#[track_caller]
fn names(client: &mut Client, tool: &str, arguments: Value, limit: &str) {
    let reply = client.call(tool, arguments);
    assert!(reply.failed && reply.text.contains(limit), "{tool}: {}", reply.text);
    client.ok("list_allowed_directories", json!({}));
}

#[test]
fn one_message() {
    let scratch = Scratch::new();
    let mut client = serve(&scratch);
    client.write(r#"{"method":"tools/call","params":{"name":"write_file","arguments":{"path":"f","content":""#);
    (0..64).for_each(|_| client.write("x".repeat(1 << 20)));
    client.write("\"}},\"jsonrpc\":\"2.0\",\"id\":900}\n");
    assert!(client.finish(900).text.contains("64 MiB") && !scratch.path("f").exists());
    client.ok("list_allowed_directories", json!({}));
}

#[test]
fn a_message_of_countless_tiny_values() {
    let scratch = Scratch::new();
    let (mut client, list) = (serve(&scratch), format!("[{}0]", "0,".repeat(4_000_000)));
    client.write(format!("{{\"jsonrpc\":\"2.0\",\"id\":900,\"method\":\"ping\",\"params\":{list}}}\n"));
    assert!(client.finish(900).text.contains("500,000 values"));
    assert!(client.call("batch", json!({"changes": list})).failed);
    client.ok("write_file", json!({"path": "commas", "content": ",".repeat(600_000), "dry_run": true}));
}

#[test]
fn items_in_one_call() {
    let scratch = Scratch::new();
    scratch.put("f", "a");
    let mut client = serve(&scratch);
    let edits = |count| vec![json!({"oldText": "a", "newText": "a"}); count];
    names(&mut client, "edit_file", json!({"path": "f", "edits": edits(10_001)}), "10,000");
    names(&mut client, "read_multiple_files", json!({"paths": vec!["f"; 10_001]}), "10,000");
    names(&mut client, "batch", json!({"changes": vec![json!({"op": "mkdir", "path": "d"}); 10_001]}), "10,000");
    client.ok("edit_file", json!({"path": "f", "edits": edits(10_000)}));
}

#[cfg(unix)]
#[test]
fn calls_waiting() {
    let scratch = Scratch::new();
    let (mut client, held) = (serve(&scratch), super::stopping::hold(&scratch));
    let calls: Vec<u64> = (0..4097).map(|_| client.begin("create_directory", json!({"path": "d"}))).collect();
    assert!(client.finish(calls[4096]).text.contains("4,096"));
    drop(held);
    assert!(calls[..4096].iter().all(|call| !client.finish(*call).failed));
}

#[cfg(target_os = "linux")]
#[test]
fn directory_depth() {
    let scratch = Scratch::new();
    let mut client = serve(&scratch);
    names(&mut client, "create_directory", json!({"path": "e/".repeat(600)}), "512");
    scratch.put(format!("{}f", "d/".repeat(520)), "text");
    names(&mut client, "delete", json!({"path": "d", "recursive": true}), "512");
    names(&mut client, "copy", json!({"source": "d", "destination": "e"}), "512");
    assert!(client.call("search", json!({"path": ".", "pattern": "text"})).text.contains("512"));
    assert_eq!(client.ok("list_directory", json!({"path": "d/".repeat(500)})).body, "[DIR] d");
}

#[test]
fn compiled_pattern() {
    let scratch = Scratch::new();
    let mut client = serve(&scratch);
    let pattern = "((a{1000}){1000}){1000}";
    names(
        &mut client,
        "search",
        json!({"path": ".", "pattern": pattern, "regex": true, "case_sensitive": true}),
        "64 MiB",
    );
    names(&mut client, "replace", json!({"path": ".", "pattern": pattern, "replacement": "", "regex": true}), "64 MiB");
    names(&mut client, "search_files", json!({"path": ".", "pattern": "{a,b}".repeat(40)}), "limit");
    let wide = format!("{}{}", "{a,b}".repeat(11), "*x".repeat(10_000));
    names(&mut client, "search_files", json!({"path": ".", "pattern": "*", "excludePatterns": [wide]}), "256 KiB");
}

fn tar_header(size: u64) -> [u8; 512] {
    let mut header = tar::Header::new_gnu();
    header.set_path("f").unwrap();
    header.set_size(size);
    header.set_cksum();
    *header.as_bytes()
}

#[test]
fn unpacked_from_one_archive() {
    let scratch = Scratch::new();
    let mut client = serve(&scratch);
    // The directory at the end of a zip file declares each entry's size.
    let mut zip = fixtures::zip(&[("f", "0".repeat(1000))]);
    let entry = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[entry + 24..entry + 28].copy_from_slice(&(101_u32 << 20).to_le_bytes());
    names(&mut client, "archive", json!({"action": "unpack", "path": scratch.put("a.zip", zip)}), "200 times");
    // Elsewhere the file would not be sparse.
    if cfg!(unix) {
        let tar = scratch.put("b.tar", tar_header(9 << 30));
        std::fs::File::options().write(true).open(&tar).unwrap().set_len(10 << 30).unwrap();
        names(&mut client, "archive", json!({"action": "unpack", "path": tar}), "8 GiB");
    }
    assert!(!scratch.path("a").exists() && !scratch.path("b").exists());
}

#[test]
#[ignore = "reads an archive of 256 MB"]
fn entries_in_one_archive() {
    let scratch = Scratch::new();
    let tar = scratch.put("a.tar", tar_header(0).repeat(500_001));
    names(&mut serve(&scratch), "archive", json!({"action": "unpack", "path": tar}), "500,000");
}

#[test]
fn unpacked_from_one_document() {
    let scratch = Scratch::new();
    let path = scratch.put("a.docx", fixtures::oversized_docx());
    names(&mut serve(&scratch), "read_text_file", json!({"path": path}), "GiB");
}

#[test]
fn a_batch_that_doubles_a_tree() {
    let scratch = Scratch::new();
    let mut changes = vec![json!({"op": "write", "path": "t/0/f", "content": "x"})];
    for number in 1..=30 {
        changes.push(json!({"op": "copy", "path": "t", "destination": "u"}));
        changes.push(json!({"op": "move", "path": "u", "destination": format!("t/{number}")}));
    }
    names(&mut serve(&scratch), "batch", json!({"changes": changes, "dry_run": true}), "50,000");
}

#[test]
fn edits_that_double_a_file() {
    let scratch = Scratch::new();
    scratch.put("f", "a".repeat(600_000));
    let mut client = serve(&scratch);
    let edits = vec![json!({"oldText": "a", "newText": "aa", "replaceAll": true}); 60];
    names(&mut client, "edit_file", json!({"path": "f", "edits": edits}), "2,000,000");
    let replacement = "$0".repeat(100_000);
    names(
        &mut client,
        "replace",
        json!({"path": "f", "pattern": "a+", "replacement": replacement, "regex": true}),
        "limit",
    );
}

#[test]
fn new_content_in_one_change() {
    let scratch = Scratch::new();
    scratch.put("f", format!("mark\n{}", "x".repeat(40 << 20)));
    let steps = |number: usize| {
        let path = number.to_string();
        [
            json!({"op": "copy", "path": "f", "destination": path}),
            json!({"op": "edit", "path": path, "oldText": "mark", "newText": "other"}),
        ]
    };
    let changes: Vec<Value> = (0..1000).flat_map(steps).collect();
    let mut command = scratch.server(&["--request-timeout", "100"]);
    let mut client = Client::spawn(capped(command.arg(&scratch.root), Cap::Memory, 800 << 20)).started();
    names(&mut client, "batch", json!({"changes": changes, "dry_run": true}), "512.0 MiB");
}

/// A sparse file whose second line is so long. Past its first 8 KiB, NULs do not make a file binary.
#[cfg(unix)]
fn with_long_line(scratch: &Scratch, name: &str, length: u64) {
    use std::os::unix::fs::FileExt;
    let file = std::fs::File::options().write(true).open(scratch.put(name, format!("short\n{}", "x".repeat(9000))));
    file.unwrap().write_all_at(b"needle\n", length).unwrap();
}

#[cfg(unix)]
#[test]
fn searches_of_long_lines_take_turns() {
    let scratch = Scratch::new();
    with_long_line(&scratch, "f", 60 << 20);
    let mut client = serve(&scratch);
    let search =
        json!({"path": "f", "pattern": "needle", "output": "count", "case_sensitive": true, "timeout_secs": 100});
    let calls: Vec<u64> = (0..8).map(|_| client.begin("search", search.clone())).collect();
    assert!(calls.into_iter().all(|call| client.finish(call).body.ends_with(":1")));
}

#[cfg(unix)]
#[test]
fn one_line() {
    let scratch = Scratch::new();
    with_long_line(&scratch, "f", 1200 << 20);
    let mut client = serve(&scratch);
    names(&mut client, "search", json!({"path": "f", "pattern": "needle"}), "256 MiB");
    let reply = client.ok("search", json!({"path": ".", "pattern": "needle", "max_file_size": "2GB"}));
    assert!(reply.body == "No matches so far" && reply.text.contains("256 MiB"), "{}", reply.text);
}

#[test]
fn lines_in_one_diff() {
    let scratch = Scratch::new();
    scratch.put("blank", "\n".repeat(1_100_000));
    scratch.put("full", "a\n".repeat(1_100_000));
    let mut client = scratch.serve(&["--tools", "all"]);
    assert!(client.ok("diff", json!({"left": "blank", "right": "full"})).text.contains("too large"));
    let write = json!({"path": "blank", "content": "a\n".repeat(1_100_000), "dry_run": true});
    assert!(client.ok("write_file", write).text.contains("no diff: too large"));
}
