//! Streamable HTTP, on a port that the system picks.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::support::{Scratch, Value, json, run, until};

const TOKEN: &str = "a-token-of-the-tests-own";

struct Server {
    process: Child,
    address: String,
    /// What it said at its start.
    notes: String,
}

impl Server {
    fn start(scratch: &Scratch, token: Option<&str>, options: &[&str]) -> Self {
        let mut command = scratch.server(&[options, &["--http", "0"]].concat());
        let mut process = command
            .arg(&scratch.root)
            .envs(token.map(|token| ("FS_HTTP_TOKEN", token)))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let notes: String =
            BufReader::new(process.stderr.as_mut().unwrap()).lines().take(2).map(Result::unwrap).collect();
        let address = notes.split_once("http://").unwrap().1.split_once("/mcp").unwrap().0.to_owned();
        Self { process, address, notes }
    }

    /// Sends a request's head. Each of `headers` takes the place of the usual one of its name.
    fn begin(&self, headers: &[(&str, &str)], length: usize) -> TcpStream {
        let (bearer, length) = (format!("Bearer {TOKEN}"), length.to_string());
        let usual = [
            ("Host", &*self.address),
            ("Authorization", &bearer),
            ("Content-Type", "application/json"),
            ("Accept", "application/json, text/event-stream"),
            ("Content-Length", &length),
        ];
        let all: std::collections::BTreeMap<_, _> = usual.into_iter().chain(headers.iter().copied()).collect();
        let lines: String = all.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut link = TcpStream::connect(&self.address).unwrap();
        link.write_all(format!("POST /mcp HTTP/1.0\r\n{lines}\r\n").as_bytes()).unwrap();
        link
    }

    fn send(&self, headers: &[(&str, &str)], mut message: Value) -> TcpStream {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        let mut link = self.begin(headers, body.len());
        link.write_all(body.as_bytes()).unwrap();
        link
    }

    fn caller(&self, name: &'static str, is_stateless: bool) -> Caller<'_> {
        let params =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": name, "version": "1"}});
        let session = (!is_stateless).then(|| {
            let reply = whole(self.send(&[], json!({"id": 0, "method": "initialize", "params": params})));
            let session = reply.lines().find_map(|line| line.strip_prefix("mcp-session-id: ")).unwrap().to_owned();
            whole(self.send(&[("Mcp-Session-Id", &session)], json!({"method": "notifications/initialized"})));
            session
        });
        Caller { server: self, name, session }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}

fn whole(mut link: TcpStream) -> String {
    let mut reply = String::new();
    link.read_to_string(&mut reply).unwrap();
    reply
}

struct Caller<'a> {
    server: &'a Server,
    name: &'static str,
    session: Option<String>,
}

impl Caller<'_> {
    fn begin(&self, tool: &str, mut params: Value) -> TcpStream {
        params["name"] = tool.into();
        let headers = match &self.session {
            Some(session) => vec![("Mcp-Session-Id", session.as_str())],
            None => {
                let meta = &mut params["_meta"];
                meta["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
                meta["io.modelcontextprotocol/clientInfo"] = json!({"name": self.name, "version": "1"});
                if meta["io.modelcontextprotocol/clientCapabilities"].is_null() {
                    meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
                }
                vec![("MCP-Protocol-Version", "2026-07-28"), ("Mcp-Method", "tools/call"), ("Mcp-Name", tool)]
            }
        };
        self.server.send(&headers, json!({"id": 1, "method": "tools/call", "params": params}))
    }

    fn call(&self, tool: &str, arguments: Value) -> String {
        whole(self.begin(tool, json!({"arguments": arguments})))
    }
}

#[test]
fn each_client_has_its_own_memory_and_name_in_both_eras() {
    for is_stateless in [false, true] {
        let scratch = Scratch::new();
        let (audit, write) = (scratch.top.join("audit"), |text| json!({"path": "f", "content": text}));
        scratch.put("f", "start");
        let server = Server::start(&scratch, Some(TOKEN), &["--audit-log", audit.to_str().unwrap()]);
        let [one, other] = ["one", "other"].map(|name| server.caller(name, is_stateless));
        for caller in [&one, &other] {
            assert!(caller.call("read_text_file", json!({"path": "f"})).contains("start"));
        }
        other.call("write_file", write("second"));
        assert!(one.call("write_file", write("first")).contains("somebody else") && scratch.text("f") == "second");
        assert!(one.call("undo", json!({})).contains("by other #2"));
        assert!(std::fs::read_to_string(audit).unwrap().contains(r#""client":"one #1""#));
    }
}

#[test]
fn strangers_are_refused_before_their_body_is_read() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, Some(TOKEN), &["--http-host", "files.example"]);
    for (header, status) in [
        (("Authorization", ""), "401"),
        (("Authorization", "Bearer a-token-of-the-tests-ow"), "401"),
        (("Origin", "https://example.com"), "403"),
        (("Origin", "http://localhost:1"), "403"),
        (("Origin", "null"), "403"),
        (("Host", "rebound.example"), "403"),
        (("Content-Length", "67108865"), "413"),
    ] {
        assert_eq!(&whole(server.begin(&[header], 1000))[9..12], status, "{header:?}");
    }
    let named = [("Host", "files.example"), ("Origin", "https://files.example")];
    assert!(whole(server.send(&named, json!({"id": 1, "method": "ping"}))).starts_with("HTTP/1.0 400"));
}

#[test]
fn a_burst_of_connections_that_have_sent_nothing_yet_is_kept() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, Some(TOKEN), &[]);
    let mut burst: Vec<TcpStream> = (0..300).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    assert!(server.caller("one", false).call("list_allowed_directories", json!({})).contains("Allowed"));
    let mut first = burst.swap_remove(0);
    first.write_all(b"POST /mcp HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
    assert!(whole(first).starts_with("HTTP/1.0 401"));
}

#[test]
fn a_token_is_made_and_kept_from_tools() {
    let scratch = Scratch::new();
    let made = Server::start(&scratch, None, &[]);
    let file = std::path::Path::new(made.notes.split_once("token in ").unwrap().1);
    let token = std::fs::read_to_string(file).unwrap();
    assert!(token.len() > 32 && !made.notes.contains(token.trim()));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    assert!(
        whole(made.begin(&[], 0)).contains("401")
            && !whole(made.begin(&[("Authorization", &format!("Bearer {}", token.trim()))], 0)).contains("401 Un")
    );

    let named = scratch.put("token", format!("\u{feff}{TOKEN}\r\n"));
    let server = Server::start(&scratch, None, &["--http-token-file", named.to_str().unwrap()]);
    let reply = server.caller("one", true).call("read_text_file", json!({"path": "token"}));
    assert!(reply.contains("\"isError\":true") && !reply.contains(TOKEN), "{reply}");
    run(scratch.command(["serve", "--http", "0", "."]).env("FS_HTTP_TOKEN", ""), "").expect(2);
}

#[test]
fn roots_only_narrow() {
    let scratch = Scratch::new();
    scratch.put("inner/f", "");
    let server = Server::start(&scratch, Some(TOKEN), &[]);
    for (root, allowed) in [(scratch.path("inner"), "inner\""), (scratch.top.clone(), "project\"")] {
        let meta = json!({"io.modelcontextprotocol/clientCapabilities": {"roots": {}}});
        let params = json!({"_meta": meta, "inputResponses": {"roots": {"roots": [{"uri": root}]}}});
        let reply = whole(server.caller("one", true).begin("list_allowed_directories", params));
        assert!(reply.contains(allowed), "{reply}");
    }
    for words in [&["serve", "--http", "0"][..], &["serve", "--http", ".", "--roots", "merge"]] {
        run(&mut scratch.command(words), "").expect(2);
    }
}

#[test]
fn a_call_reports_progress_and_can_be_cancelled_in_both_eras() {
    for is_stateless in [false, true] {
        let scratch = Scratch::new();
        let server = Server::start(
            &scratch,
            Some(TOKEN),
            &["--review", "--audit-log", scratch.top.join("audit").to_str().unwrap()],
        );
        let (caller, params) = (
            server.caller("one", is_stateless),
            json!({"_meta": {"progressToken": 7}, "arguments": {"path": "f", "content": "x"}}),
        );
        let mut events = BufReader::new(caller.begin("write_file", params)).lines();
        assert!(events.any(|line| line.unwrap().contains("fsmcp review")));
        match &caller.session {
            Some(id) => drop(whole(server.send(
                &[("Mcp-Session-Id", id)],
                json!({"method": "notifications/cancelled", "params": {"requestId": 1}}),
            ))),
            None => drop(events),
        }
        until(|| std::fs::read_to_string(scratch.top.join("audit")).unwrap().contains("cancelled").then_some(()));
        assert!(!scratch.path("f").exists());
    }
}

#[test]
fn ending_a_session_withdraws_its_review() {
    let scratch = Scratch::new();
    let server =
        Server::start(&scratch, Some(&format!("\"{TOKEN}\"")), &["--review", "--http-host", "https://a.test:8"]);
    let caller = server.caller("one", false);
    let waiting = caller.begin("write_file", json!({"arguments": {"path": "f", "content": "x"}}));
    let pending = || scratch.cli(&["review", "--list", "--json"]).json().as_array().unwrap().len();
    until(|| (pending() == 1).then_some(()));
    let (mut link, session) = (TcpStream::connect(&server.address).unwrap(), caller.session.as_ref().unwrap());
    let headers = format!("Host: a.test:8\r\nAuthorization: Bearer {TOKEN}\r\nMcp-Session-Id: {session}");
    write!(link, "DELETE /mcp HTTP/1.0\r\n{headers}\r\n\r\n").unwrap();
    assert!(whole(link).contains(" 204 "));
    until(|| (pending() == 0).then_some(()));
    drop(waiting);
    assert!(!scratch.path("f").exists());
}

#[test]
fn a_config_files_token_lies_beside_it() {
    let scratch = Scratch::new();
    std::fs::write(scratch.top.join("token"), TOKEN).unwrap();
    std::fs::write(scratch.top.join("config"), "--http-token-file token").unwrap();
    let server = Server::start(&scratch, None, &["--config-file", scratch.top.join("config").to_str().unwrap()]);
    assert!(server.caller("one", true).call("list_allowed_directories", json!({})).contains("Allowed"));
}
