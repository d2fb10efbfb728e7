//! A plain MCP client, which can send anything at all and shows exactly what comes back.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

pub const HANDSHAKE: &str = "2025-11-25";
pub const STATELESS: &str = "2026-07-28";
/// Only so that a hang ends the test.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub process: Child,
    pub version: &'static str,
    /// None for a client without that capability.
    pub roots: Option<Vec<String>>,
    pub answers_roots: bool,
    /// Whether it says that it can ask its user. The questions arrive among the notifications.
    pub can_elicit: bool,
    pub notifications: Vec<Value>,
    /// How long to wait for each message.
    pub patience: Duration,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    answers: HashMap<String, Value>,
    last_id: u64,
}

#[derive(Debug)]
pub struct Reply {
    pub message: Value,
    pub failed: bool,
    /// The first block, or a protocol error's message.
    pub body: String,
    /// All the text blocks.
    pub text: String,
}

impl Reply {
    fn new(message: Value) -> Self {
        let blocks = message["result"]["content"].as_array().into_iter().flatten();
        let texts: Vec<&str> =
            blocks.filter_map(|block| block["text"].as_str()).chain(message["error"]["message"].as_str()).collect();
        let failed = message.get("error").is_some() || message["result"]["isError"] == true;
        Self { failed, body: texts.first().copied().unwrap_or_default().to_owned(), text: texts.join("\n"), message }
    }

    /// The number of the change that it made.
    #[track_caller]
    pub fn change(&self) -> u64 {
        let (_, rest) = self.text.split_once("[fsmcp: change ").unwrap_or_else(|| panic!("no change in {}", self.text));
        rest.split(';').next().unwrap().parse().unwrap()
    }

    /// The arguments for the next page, if there is one.
    pub fn next_page(&self) -> Option<Value> {
        let (_, rest) = self.text.rsplit_once("next page: ")?;
        serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()
    }
}

impl Client {
    pub fn spawn(command: &mut Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let ((sender, messages), output) = (channel(), BufReader::new(process.stdout.take().unwrap()));
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()).ok())
        });
        let (input, notifications, answers) = (process.stdin.take(), Vec::new(), HashMap::new());
        Self {
            process,
            version: HANDSHAKE,
            roots: None,
            answers_roots: true,
            can_elicit: false,
            notifications,
            patience: PATIENCE,
            input,
            messages,
            answers,
            last_id: 0,
        }
    }

    fn capabilities(&self) -> Value {
        let roots = self.roots.is_some().then(|| ("roots", json!({"listChanged": true})));
        roots.into_iter().chain(self.can_elicit.then(|| ("elicitation", json!({})))).collect()
    }

    /// Opens the session, and gives the server's answer.
    pub fn start(&mut self) -> Value {
        if self.version == STATELESS {
            return self.request("server/discover", json!({}));
        }
        let client = json!({"name": "tests", "version": "1"});
        let answer = self.request(
            "initialize",
            json!({"protocolVersion": self.version, "capabilities": self.capabilities(), "clientInfo": client}),
        );
        if answer.get("result").is_some() {
            self.notify("notifications/initialized", json!({}));
        }
        answer
    }

    #[track_caller]
    pub fn started(mut self) -> Self {
        let answer = self.start();
        assert!(answer.get("result").is_some(), "{answer}");
        self
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.input.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn end_input(&mut self) {
        self.input = None;
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(format!("{}\n", json!({"jsonrpc": "2.0", "method": method, "params": params})));
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        self.last_id += 1;
        if self.version == STATELESS {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = STATELESS.into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = self.capabilities();
        }
        self.write(format!("{}\n", json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})));
        self.last_id
    }

    fn roots_result(&self) -> Value {
        json!({"roots": self.roots.iter().flatten().map(|uri| json!({"uri": uri})).collect::<Vec<_>>()})
    }

    /// The answer with this id. A batch's, and one to a request whose id was lost, come under null.
    #[track_caller]
    pub fn wait(&mut self, id: impl Into<Value>) -> Value {
        let id = id.into().to_string();
        loop {
            if let Some(answer) = self.answers.remove(&id) {
                return answer;
            }
            let message = self.messages.recv_timeout(self.patience).expect("the server must answer");
            match message["method"].as_str() {
                Some("roots/list") if self.answers_roots => {
                    self.write(format!(
                        "{}\n",
                        json!({"jsonrpc": "2.0", "id": message["id"], "result": self.roots_result()})
                    ));
                }
                Some(_) => self.notifications.push(message),
                None => _ = self.answers.insert(message["id"].to_string(), message),
            }
        }
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.wait(id)
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    pub fn finish(&mut self, id: u64) -> Reply {
        Reply::new(self.wait(id))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        let mut params = json!({"name": tool, "arguments": arguments});
        let first = self.request("tools/call", params.clone());
        let Some(questions) = first["result"]["inputRequests"].as_object() else { return Reply::new(first) };
        params["inputResponses"] = questions.keys().map(|key| (key.clone(), self.roots_result())).collect();
        Reply::new(self.request("tools/call", params))
    }

    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Reply {
        let reply = self.call(tool, arguments);
        assert!(!reply.failed, "{tool} failed: {}", reply.text);
        reply
    }

    /// The text of a tool error, which must have the promised form.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        let Reply { message, text, .. } = self.call(tool, arguments);
        assert!(message["result"]["isError"] == true, "{tool} was not refused: {text}");
        assert!(text.starts_with("Error: ") && text.ends_with("Nothing was changed."), "{text}");
        text
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}
