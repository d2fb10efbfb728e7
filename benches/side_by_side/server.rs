//! An MCP server under test, on socket pairs as Node clients start one, or on pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Fsmcp,
    Reference,
    RustPeer,
}

impl Who {
    pub const ALL: [Self; 3] = [Self::Fsmcp, Self::Reference, Self::RustPeer];

    pub fn name(self) -> &'static str {
        ["fsmcp", "the reference", "rust-mcp-filesystem"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Sockets,
    Pipes,
}

pub struct Server {
    pub who: Who,
    process: Child,
    input: Box<dyn Write>,
    output: BufReader<Box<dyn Read>>,
    line: Vec<u8>,
    last_id: u64,
}

/// Our ends of the server's input and output, having given the command the others.
fn connect(command: &mut Command, channel: Channel) -> (Box<dyn Write>, Box<dyn Read>) {
    match channel {
        #[cfg(unix)]
        Channel::Sockets => {
            let [(input, stdin), (output, stdout)] = [(); 2].map(|()| std::os::unix::net::UnixStream::pair().unwrap());
            command.stdin(std::os::fd::OwnedFd::from(stdin)).stdout(std::os::fd::OwnedFd::from(stdout));
            (Box::new(input), Box::new(output))
        }
        _ => {
            let [(stdin, input), (output, stdout)] = [(); 2].map(|()| std::io::pipe().unwrap());
            command.stdin(stdin).stdout(stdout);
            (Box::new(input), Box::new(output))
        }
    }
}

impl Server {
    pub fn start(who: Who, mut command: Command, channel: Channel) -> Self {
        let (input, output) = connect(&mut command, channel);
        let process = command.stderr(Stdio::null()).spawn().unwrap();
        drop(command);
        let mut server = Self {
            who,
            process,
            input,
            output: BufReader::with_capacity(256 << 10, output),
            line: Vec::new(),
            last_id: 0,
        };
        server.request("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}));
        server.input.write_all(b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n").unwrap();
        server
    }

    /// The time from the request's first byte to the answer's last, and the result.
    pub fn request(&mut self, method: &str, params: Value) -> (Duration, Value) {
        self.last_id += 1;
        let request =
            format!("{}\n", json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        let started = Instant::now();
        self.input.write_all(request.as_bytes()).unwrap();
        loop {
            self.line.clear();
            self.output.read_until(b'\n', &mut self.line).unwrap();
            let elapsed = started.elapsed();
            let mut message: Value = serde_json::from_slice(&self.line).unwrap();
            if message["id"] == self.last_id && message.get("method").is_none() {
                assert!(
                    message.get("error").is_none() && message["result"]["isError"] != true,
                    "{}: {message}",
                    self.who.name()
                );
                return (elapsed, message["result"].take());
            }
        }
    }

    /// The time, and the reply's first block.
    pub fn call(&mut self, tool: &str, arguments: Value) -> (Duration, String) {
        let (elapsed, result) = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        (elapsed, result["content"][0]["text"].as_str().unwrap_or_default().to_owned())
    }

    /// The time for a call whose reply must pass `check`.
    #[track_caller]
    pub fn time(&mut self, tool: &str, arguments: Value, check: impl FnOnce(&str) -> bool) -> Duration {
        let (elapsed, text) = self.call(tool, arguments);
        assert!(
            check(&text),
            "{} gave a wrong reply to {tool}: {}",
            self.who.name(),
            fsmcp::display::clipped(&text, 500)
        );
        elapsed
    }

    /// Its resident memory, where the system says.
    pub fn memory(&self) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap_or_default();
        let kibibytes =
            status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse::<u64>().ok());
        kibibytes.map_or("unknown".to_owned(), |kibibytes| fsmcp::display::size(kibibytes << 10))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}
