//! Every other tool and command at a usual size and at ten times that, to show what grows faster than its work.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use crate::race::{median, run_command, shown};
use crate::server::Server;
use crate::setup::{Setup, log_text, source_text};

const ROUNDS: usize = 3;

/// Each work's times, in the order in which the works were first done.
#[derive(Default)]
struct Times(Vec<(&'static str, BTreeMap<usize, Vec<Duration>>)>);

struct Round<'a> {
    setup: &'a Setup,
    server: &'a mut Server,
    times: &'a mut Times,
    scale: usize,
}

pub fn run(setup: &Setup) {
    let (mut server, mut times) = (setup.ours(&["--tools", "all"]), Times::default());
    for scale in [1, 10] {
        let tree = setup.put_tree(&format!("tree{scale}"), 500 * scale);
        for _ in 0..ROUNDS {
            let mut round = Round { setup, server: &mut server, times: &mut times, scale };
            round.reads(tree.to_str().unwrap());
            round.changes(tree.to_str().unwrap());
            round.commands(tree.to_str().unwrap());
        }
    }
    println!("| Work, at its usual size | Usual | Ten times | Growth |\n|---|--:|--:|--:|");
    for (work, mut by_scale) in times.0 {
        let [usual, large] = [1, 10].map(|scale| median(by_scale.remove(&scale).unwrap()));
        println!(
            "| {work} | {} | {} | {:.1}x |",
            shown(usual),
            shown(large),
            large.as_secs_f64() / usual.as_secs_f64()
        );
    }
    long_history(setup);
}

impl Round<'_> {
    fn note(&mut self, work: &'static str, time: Duration) {
        let at = self.times.0.iter().position(|(known, _)| *known == work).unwrap_or(self.times.0.len());
        self.times.0.extend((at == self.times.0.len()).then(|| (work, BTreeMap::new())));
        self.times.0[at].1.entry(self.scale).or_default().push(time);
    }

    /// Times a call whose reply must hold `expected`.
    #[track_caller]
    fn call(&mut self, work: &'static str, tool: &str, arguments: Value, expected: &str) {
        let time = self.server.time(tool, arguments, |reply| reply.contains(expected));
        self.note(work, time);
    }

    fn undo(&mut self, work: &'static str, expected: &str) {
        let (_, history) = self.server.call("undo", json!({}));
        self.call(work, "undo", json!({"id": history.split(':').next().unwrap()}), expected);
    }

    fn reads(&mut self, tree: &str) {
        let paths: Vec<String> = (0..50 * self.scale).map(|file| format!("{tree}/d{}/f{file}.c", file / 50)).collect();
        self.call(
            "`read_multiple_files`, 50 files",
            "read_multiple_files",
            json!({"paths": paths}),
            &format!("// {}\n", paths.len() - 1),
        );
        let (path, line) = (self.setup.put("deep.log", log_text(20_000_000 * self.scale)), 390_000 * self.scale);
        self.call(
            "100 lines from deep in 20 MB",
            "read_text_file",
            json!({"path": path, "offset": line + 1, "limit": 100}),
            &format!("{line:09}"),
        );
        self.call(
            "`search` in one file of 20 MB",
            "search",
            json!({"path": path, "pattern": format!("request {line:09}")}),
            &format!("{}:", line + 1),
        );
        self.call("`find_duplicates`, 500 files", "find_duplicates", json!({"path": tree}), "No duplicates");
        self.call(
            "`disk_usage`, 500 files",
            "disk_usage",
            json!({"path": tree}),
            &format!("{} files", 500 * self.scale),
        );
    }

    fn changes(&mut self, tree: &str) {
        let (copy, files) = (format!("{tree}-copy"), 500 * self.scale);
        self.call("`copy`, 500 files", "copy", json!({"source": tree, "destination": copy}), "copied");
        self.call("`diff`, two trees of 500 files", "diff", json!({"left": tree, "right": copy}), "No differences");
        self.call(
            "`replace` in 500 files",
            "replace",
            json!({"path": copy, "pattern": "EINVAL", "replacement": "EBUSY"}),
            &format!("in {files} files"),
        );
        self.undo("`undo` of that", "modify");
        let moves: Vec<Value> = (0..files).map(|file| json!({"op": "move", "path": format!("{copy}/d{}/f{file}.c", file / 50), "destination": format!("{copy}/group {}/", file % 7)})).collect();
        self.call("`batch` of 500 moves", "batch", json!({"changes": moves}), "move");
        let moved = format!("{copy}-moved");
        self.call(
            "`move_file`, 500 files in a directory",
            "move_file",
            json!({"source": copy, "destination": moved}),
            "moved",
        );
        self.call("`delete`, 500 files", "delete", json!({"path": moved, "recursive": true}), "deleted");
        self.undo("`undo` of the delete", "restore");
        let archive = format!("{moved}/all.zip");
        self.call(
            "`archive` pack, 500 files",
            "archive",
            json!({"action": "pack", "path": tree, "destination": archive}),
            "all.zip",
        );
        self.call("`archive` unpack, 500 files", "archive", json!({"action": "unpack", "path": archive}), "f0.c");
        std::fs::remove_dir_all(moved).unwrap();
        let (path, content) = (self.setup.scratch.join("written.c"), source_text(460_000 * self.scale));
        self.call("`write_file`, 460 KB", "write_file", json!({"path": path, "content": content}), "wrote");
        let edits: Vec<Value> = (0..100)
            .map(|n| json!({"oldText": format!("\"step {}\"", n * 30 * self.scale), "newText": "NULL"}))
            .collect();
        self.call("`edit_file`, 100 edits in 460 KB", "edit_file", json!({"path": path, "edits": edits}), "NULL");
    }

    fn commands(&mut self, tree: &str) {
        let commands: [(_, &[&str], _); 8] = [
            ("`fsmcp list -r`, 500 files", &["list", "-r"], "f499.c"),
            ("`fsmcp tree`, 500 files", &["tree"], "f499.c"),
            ("`fsmcp search`, 8,000 matches", &["search", "EINVAL"], "f499.c"),
            (
                "`fsmcp replace --dry-run` in 500 files",
                &["replace", "EINVAL", "EBUSY", "--dry-run"],
                "+\t\treturn -EBUSY",
            ),
            ("`fsmcp copy`, 500 files", &["copy", tree, "../command-copy"], "copy"),
            ("`fsmcp delete -r`, 500 files", &["delete", "-r", "../command-copy"], "delete"),
            ("`fsmcp read --tail 100` of 20 MB", &["read", "../deep.log", "--tail", "100"], "served"),
            ("`fsmcp read` of 460 KB", &["read", "../written.c"], "handler"),
        ];
        for (work, words, expected) in commands {
            let (time, printed) =
                run_command(self.setup.fsmcp(words).arg("-a").arg(&self.setup.scratch).current_dir(tree));
            assert!(printed.contains(expected), "{work}");
            self.note(work, time);
        }
    }
}

fn long_history(setup: &Setup) {
    let (state, path) = (setup.scratch.with_file_name("long-history"), setup.scratch.join("note.txt"));
    let mut server = setup.ours(&["--state-dir", state.to_str().unwrap()]);
    let write = |number: usize| {
        server.time("write_file", json!({"path": path, "content": number.to_string()}), |reply| reply.contains("wrote"))
    };
    let times: Vec<Duration> = (0..10_200).map(write).collect();
    let [first, last] = [&times[..200], &times[10_000..]].map(|times| shown(median(times.to_vec())));
    println!("\nA small write takes {first} with an empty history, and {last} with 10,000 changes in it.");
}
