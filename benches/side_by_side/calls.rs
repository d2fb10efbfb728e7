//! Start-up and the everyday calls, over sockets and over pipes.

use std::time::Instant;

use serde_json::{Value, json};

use crate::race::{Contender, each, print_heading, race};
use crate::server::{Channel, Server, Who};
use crate::setup::{Setup, log_text, source_text};

pub fn run(setup: &Setup) {
    for channel in [Channel::Sockets, Channel::Pipes] {
        println!("{channel:?}:\n");
        print_heading();
        start_up(setup, channel);
        let mut servers = setup.servers(channel);
        let idle = servers[0].memory();
        reads(setup, &mut servers);
        listings(setup, &mut servers);
        edits(setup, &mut servers);
        println!("\nfsmcp's memory when idle: {idle}\n");
    }
}

fn start_up(setup: &Setup, channel: Channel) {
    let contender = |who: Who| -> Option<Contender> {
        setup.server_command(who)?;
        let run = move |_| {
            let (command, started) = (setup.server_command(who).unwrap(), Instant::now());
            let mut server = Server::start(who, command, channel);
            let shaken = started.elapsed();
            let (listed, result) = server.request("tools/list", json!({}));
            assert!(result["tools"].as_array().unwrap().len() >= 13);
            shaken + listed
        };
        Some((who.name(), Box::new(run)))
    };
    race("Start to `tools/list`", Some(1.0), 25, Who::ALL.into_iter().filter_map(contender).collect());
}

fn reads(setup: &Setup, servers: &mut [Server]) {
    for (work, target, rounds, text) in
        [("Small read", 2.0, 1000, source_text(2000)), ("Read 460 KB", 1.2, 100, source_text(460_000))]
    {
        let path = setup.put("src/read.c", &text);
        race(
            work,
            Some(target),
            rounds,
            each(servers, &|server, _| server.time("read_text_file", json!({"path": path}), |reply| reply == text)),
        );
    }
    let path = setup.put("src/info.c", "12345");
    race(
        "File info",
        Some(2.0),
        1000,
        each(servers, &|server, _| {
            server.time("get_file_info", json!({"path": path}), |reply| reply.contains("size: 5"))
        }),
    );
    let path = setup.put("big.log", log_text(100_000_000));
    let tail = |server: &mut Server, _| {
        let (tool, count) =
            if server.who == Who::RustPeer { ("tail_file", "lines") } else { ("read_text_file", "tail") };
        server.time(tool, json!({"path": path, count: 100}), |reply| {
            reply.contains("001999999") && (99..=100).contains(&reply.lines().count())
        })
    };
    race("Tail of 100 MB", Some(2.0), 100, each(servers, &tail));
}

fn listings(setup: &Setup, servers: &mut [Server]) {
    let Some(path) = setup.linux.as_ref().map(|linux| linux.join("include/linux")) else { return };
    let entries = std::fs::read_dir(&path).unwrap().count();
    let is_whole = |reply: &str| reply.lines().filter(|line| line.starts_with('[')).count() == entries;
    for (tool, work) in [("list_directory", ""), ("list_directory_with_sizes", " with sizes")] {
        race(
            &format!("List {entries} entries{work}"),
            Some(2.0),
            100,
            each(servers, &|server, _| server.time(tool, json!({"path": path}), is_whole)),
        );
    }
}

fn edits(setup: &Setup, servers: &mut [Server]) {
    let text = source_text(460_000);
    let edit = |n: usize| json!({"oldText": format!("\treturn run(dev, \"step {n}\");"), "newText": format!("\tlog(dev);\n\treturn run(dev, \"stage {n}\");")});
    for (work, target, name, dry_run) in [
        ("Preview 5 edits in 460 KB", 2.0, "src/edit.c", true),
        ("Apply them, flushed and undoable", 1.0, "src/edit.c", false),
        ("Preview them where no syntax is checked", 2.0, "src/edit.txt", true),
        ("Apply them there", 1.0, "src/edit.txt", false),
    ] {
        let run = |server: &mut Server, round: usize| {
            // Other edits each time, since fsmcp remembers what it has parsed.
            let first = 2 * round + usize::from(dry_run);
            let edits: Vec<Value> = [100, 900, 1700, 2500, 3300].map(|n| edit(first + n)).into();
            // A new, flushed file each time, so that no contender pays for what the last one left unwritten.
            _ = std::fs::remove_file(setup.scratch.join(name));
            let path = setup.put(name, &text);
            std::fs::File::options().append(true).open(&path).unwrap().sync_all().unwrap();
            let time = server.time("edit_file", json!({"path": path, "edits": edits, "dryRun": dry_run}), |reply| {
                reply.matches("stage").count() == 5
            });
            assert_eq!(std::fs::read_to_string(&path).unwrap().matches("stage").count(), if dry_run { 0 } else { 5 });
            time
        };
        race(work, Some(target), 40, each(servers, &run));
    }
}
