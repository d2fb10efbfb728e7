//! Every call answers by its deadline, even on a disk that does not, and holds up no call elsewhere.
//!
//! The mount hangs until the test releases it, so an answer that comes at all shows that the deadline held.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use crate::support::mount::{Mount, Op, Stall};
use crate::support::{Client, Reply, Scratch, json};

/// Far past each time limit here, and far short of the time for which the mount can hang.
const WAIT: Duration = Duration::from_secs(15);
const SHORT: &[&str] = &["--request-timeout", "1"];
const LONG: &[&str] = &["--request-timeout", "600"];

/// The allowed directory holds the mount `share`, and that holds `file`.
fn mounted() -> (Scratch, Mount) {
    let scratch = Scratch::new();
    let mount = Mount::new(&scratch.path("share"));
    scratch.put("share/file", "old");
    (scratch, mount)
}

fn serve(scratch: &Scratch, options: &[&str]) -> Client {
    let mut client = scratch.serve(options);
    client.patience = WAIT;
    client
}

#[track_caller]
fn eventually<T: PartialEq<U> + std::fmt::Debug, U: std::fmt::Debug>(mut look: impl FnMut() -> T, expected: U) {
    let started = Instant::now();
    loop {
        let seen = look();
        if seen == expected {
            return;
        }
        assert!(started.elapsed() < WAIT, "{seen:?} never became {expected:?}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Each file as `name=content`. Unlike a snapshot, it bears with files that go while it looks.
fn files(directory: &Path) -> Vec<String> {
    let describe = |entry: fs::DirEntry| {
        format!("{}={}", entry.file_name().display(), fs::read_to_string(entry.path()).unwrap_or_default())
    };
    let mut files: Vec<String> = fs::read_dir(directory).unwrap().flatten().map(describe).collect();
    files.sort();
    files
}

/// The numbers of the changes that `undo` lists, the latest first.
fn history(client: &mut Client) -> Vec<u64> {
    let listing = client.ok("undo", json!({})).body;
    listing.lines().filter_map(|line| line.split_once(':')?.0.parse().ok()).collect()
}

#[track_caller]
fn assert_timed_out(reply: &Reply, stall: &Stall) {
    assert!(reply.failed && reply.text.contains("time limit"), "{}", reply.text);
    assert!(stall.held() > 0, "nothing is waiting for the mount: {}", reply.text);
}

#[track_caller]
fn assert_partial(reply: &Reply, found: &Path) {
    assert!(reply.body.contains(found.to_str().unwrap()), "{}", reply.text);
    assert!(reply.text.contains("time limit") && !reply.body.contains("time limit"), "{}", reply.text);
}

/// Once the mount is released, a write to `share/file` that was reported as failed must leave no trace.
#[track_caller]
fn assert_write_is_taken_back(client: &mut Client, mount: &Mount) {
    eventually(|| mount.is_idle(), true);
    eventually(|| files(&mount.backing), ["file=old"]);
    eventually(|| history(client), [0; 0]);
    // This waits its turn behind the failed write, so it shows that nothing of that one was still to come.
    let change =
        client.ok("write_file", json!({"path": "share/file", "content": "+", "append": true, "force": true})).change();
    assert_eq!(files(&mount.backing), ["file=old+"]);
    assert_eq!(history(client), [change]);
}

#[test]
#[ignore = "needs FUSE"]
fn a_call_on_a_hung_mount_says_what_it_waited_for() {
    let (scratch, mount) = mounted();
    let (share, file) = (scratch.path("share"), scratch.path("share/file"));
    let mut client = serve(&scratch, SHORT);
    let stall = mount.hang(Op::ALL, "");
    for (tool, arguments) in [
        ("read_text_file", json!({"path": file})),
        ("list_directory", json!({"path": share})),
        ("get_file_info", json!({"path": file})),
        ("write_file", json!({"path": file, "content": "new"})),
    ] {
        let reply = client.call(tool, arguments);
        assert_timed_out(&reply, &stall);
        assert!(reply.text.contains(share.to_str().unwrap()), "{tool}: {}", reply.text);
    }
    stall.release();
    assert_write_is_taken_back(&mut client, &mount);
}

#[test]
#[ignore = "needs FUSE"]
fn a_write_that_hangs_before_its_rename_is_never_made() {
    for op in [Op::Create, Op::Write, Op::Sync] {
        let (scratch, mount) = mounted();
        let mut client = serve(&scratch, SHORT);
        let stall = mount.hang(&[op], "");
        let reply = client.call("write_file", json!({"path": "share/file", "content": "new"}));
        assert_timed_out(&reply, &stall);
        assert!(reply.text.ends_with("Nothing was changed."), "{op:?}: {}", reply.text);
        stall.release();
        assert_write_is_taken_back(&mut client, &mount);
    }
}

#[test]
#[ignore = "needs FUSE"]
fn a_write_that_hangs_in_its_rename_is_rolled_back() {
    let (scratch, mount) = mounted();
    let mut client = serve(&scratch, SHORT);
    let stall = mount.hang(&[Op::Rename], "");
    let reply = client.call("write_file", json!({"path": "share/file", "content": "new"}));
    assert_timed_out(&reply, &stall);
    // The rename cannot be called back, so for a moment the new content will be there.
    assert!(!reply.text.contains("Nothing was changed."), "{}", reply.text);
    stall.release();
    assert_write_is_taken_back(&mut client, &mount);
}

#[test]
#[ignore = "needs FUSE"]
fn a_copy_from_a_hung_file_is_never_made_and_frees_its_destination() {
    for op in [Op::Open, Op::Read] {
        let (scratch, mount) = mounted();
        let healthy = scratch.path("healthy");
        fs::create_dir(&healthy).unwrap();
        let mut client = serve(&scratch, SHORT);
        let stall = mount.hang(&[op], "file");
        let reply = client.call("copy", json!({"source": "share/file", "destination": "healthy/copy"}));
        assert_timed_out(&reply, &stall);
        assert!(reply.text.ends_with("Nothing was changed."), "{op:?}: {}", reply.text);
        let during = client.ok("write_file", json!({"path": "healthy/other", "content": "text"})).change();
        stall.release();

        eventually(|| mount.is_idle(), true);
        eventually(|| files(&healthy), ["other=text"]);
        eventually(|| history(&mut client), [during]);
        let after = client.ok("write_file", json!({"path": "healthy/copy", "content": "+", "append": true})).change();
        assert_eq!(files(&healthy), ["copy=+", "other=text"]);
        assert_eq!(history(&mut client), [after, during]);
    }
}

#[test]
#[ignore = "needs FUSE"]
fn a_stuck_write_holds_up_no_write_outside_its_mount() {
    let (scratch, mount) = mounted();
    let mut client = serve(&scratch, LONG);
    let stall = mount.hang(&[Op::Write], "");
    let stuck = client.begin("write_file", json!({"path": "share/file", "content": "new"}));
    eventually(|| stall.held(), 1);
    client.ok("write_file", json!({"path": "beside", "content": "text"}));
    assert_eq!(scratch.text("beside"), "text");
    stall.release();
    client.finish(stuck).change();
    assert_eq!(files(&mount.backing), ["file=new"]);
}

#[test]
#[ignore = "needs FUSE"]
fn changes_to_a_stuck_file_wait_and_apply_in_order() {
    let (scratch, mount) = mounted();
    let mut client = serve(&scratch, LONG);
    // An append writes before it syncs, so one that went out of turn would show in the file.
    let stall = mount.hang(&[Op::Sync], "");
    let mut calls = vec![client.begin("write_file", json!({"path": "share/file", "content": "1"}))];
    eventually(|| stall.held(), 1);
    for content in ["2", "3", "4"] {
        calls.push(client.begin("write_file", json!({"path": "share/file", "content": content, "append": true})));
    }
    // A later change elsewhere is through, so the appends have had their chance to jump the queue.
    client.ok("write_file", json!({"path": "beside", "content": "text"}));
    assert_eq!(fs::read_to_string(mount.backing.join("file")).unwrap(), "old");
    stall.release();
    let changes: Vec<u64> = calls.into_iter().map(|call| client.finish(call).change()).collect();
    assert!(changes.is_sorted(), "{changes:?}");
    assert_eq!(files(&mount.backing), ["file=1234"]);
}

#[test]
#[ignore = "needs FUSE"]
fn many_stuck_reads_hold_up_no_read_elsewhere() {
    let (scratch, mount) = mounted();
    scratch.put("beside", "text");
    let mut client = serve(&scratch, LONG);
    let stall = mount.hang(&[Op::Open], "file");
    let stuck: Vec<u64> = (0..40).map(|_| client.begin("read_text_file", json!({"path": "share/file"}))).collect();
    eventually(|| stall.held(), 40);
    assert_eq!(client.ok("read_text_file", json!({"path": "beside"})).body, "text");
    stall.release();
    for call in stuck {
        assert_eq!(client.finish(call).body, "old");
    }
}

#[test]
#[ignore = "needs FUSE"]
fn a_search_gives_what_came_before_a_hung_file() {
    let (scratch, mount) = mounted();
    scratch.put_each(&["share/a", "share/b", "share/hung", "share/z"], "needle");
    let mut client = serve(&scratch, LONG);
    let stall = mount.hang(&[Op::Open], "hung");
    let reply = client.ok("search", json!({"path": ".", "pattern": "needle", "timeout_secs": 1}));
    assert_partial(&reply, &scratch.path("share/a"));
    assert_partial(&reply, &scratch.path("share/b"));
    assert_eq!(stall.held(), 1);
}

#[test]
#[ignore = "needs FUSE"]
fn a_search_of_slow_files_stops_at_its_time_limit() {
    let (scratch, mount) = mounted();
    let first = scratch.put("share/a", "needle");
    (0..60).for_each(|number| _ = scratch.put(format!("share/slow/{number}"), "needle"));
    let mut client = serve(&scratch, LONG);
    let _stall = mount.delay(&[Op::Open], "slow", Duration::from_secs(3));
    let reply = client.ok("search", json!({"path": ".", "pattern": "needle", "timeout_secs": 1}));
    assert_partial(&reply, &first);
    // None of them opens within the limit.
    assert!(!reply.body.contains("share/slow"), "{}", reply.text);
}

#[test]
#[ignore = "needs FUSE"]
fn a_search_for_names_gives_those_before_a_hung_directory() {
    let (scratch, mount) = mounted();
    scratch.put_each(&["share/a.txt", "share/b/c.txt", "share/hung/d.txt", "share/z.txt"], "");
    let mut client = serve(&scratch, SHORT);
    let stall = mount.hang(&[Op::List], "hung");
    let reply = client.ok("search_files", json!({"path": ".", "pattern": "*.txt"}));
    assert_partial(&reply, &scratch.path("share/a.txt"));
    assert_partial(&reply, &scratch.path("share/b/c.txt"));
    assert_eq!(stall.held(), 1);
}

#[test]
#[ignore = "needs FUSE"]
fn a_command_on_a_hung_file_prints_its_error() {
    let (scratch, mount) = mounted();
    for words in [
        &["read", "--request-timeout", "1", "share/file"][..],
        &["call", "--request-timeout", "1", "read_text_file", r#"{"path": "share/file"}"#],
    ] {
        let stall = mount.hang(&[Op::Open], "file");
        let ((output, input), (sender, lines)) = (std::io::pipe().unwrap(), channel());
        let mut process = scratch.command(words).stdout(input.try_clone().unwrap()).stderr(input).spawn().unwrap();
        // The process cannot end while one of its threads waits for the mount, but it can print.
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let (line, held) = (lines.recv_timeout(WAIT), stall.held());
        stall.release();
        let status = process.wait().unwrap();
        let line = line.expect("the command must print its error");
        assert!(line.contains("time limit") && held == 1 && !status.success(), "{words:?}: {line} ({status})");
    }
}

#[test]
#[ignore = "needs FUSE"]
fn a_late_rollback_that_cannot_finish_is_reported_by_the_next_call() {
    let (scratch, mount) = mounted();
    let mut client = serve(&scratch, SHORT);
    scratch.put("first", "old\n");
    let stall = mount.hang(&[Op::Rename], "");
    let changes = ["first", "share/file"].map(|path| json!({"op": "write", "path": path, "content": "new\n"}));
    assert_timed_out(&client.call("batch", json!({"changes": changes})), &stall);
    scratch.put("first", "by hand\n");
    stall.release();
    let mut news = || client.ok("list_allowed_directories", json!({})).text;
    crate::support::until(|| news().contains("first has been changed since").then_some(()));
    assert_eq!(scratch.text("first"), "by hand\n");
}
