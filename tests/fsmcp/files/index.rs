//! The search index spares a search most files, and may never change a result.

use std::cell::RefCell;
use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::support::{Client, Scratch, json, seeded, until};

const WORDS: [&str; 9] =
    ["kelvin", "KELVIN", "\u{212a}elvin", "ma\u{17f}ter", "master", "crème", "CRÈME", "服务器地址", "plain"];

/// Of the tree's 1,101 files, up to 200 may be too recent for a filter, and 111 hold words.
const MOST: usize = 750;
/// A pattern that gives the filters nothing to go by.
const TOO_VAGUE: &str = "[km]a?[es][lt]";

fn encoded(words: &[usize], form: usize) -> Vec<u8> {
    let text: String = words.iter().map(|word| format!("La préférée est {} à Genève\n", WORDS[*word])).collect();
    match form {
        0 => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        1 => encoding_rs::GBK.encode(&format!("这是一个用于测试的中文配置文件\n{text}")).0.into_owned(),
        2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        3 => [b"\0", text.as_bytes()].concat(),
        _ => text.into_bytes(),
    }
}

/// A tree that is large enough to be indexed, with a word of its own in every tenth file.
fn tree() -> Scratch {
    // The usual temporary directory may be in memory, where stamps are not trusted and nothing is indexed.
    let scratch = Scratch::inside(env!("CARGO_TARGET_TMPDIR").as_ref());
    for file in 0..1100 {
        let content =
            if file % 10 == 0 { encoded(&[file / 10 % 9], file / 10 % 5) } else { format!("filler {file}\n").into() };
        scratch.put(format!("d{}/f{file}", file % 7), content);
    }
    // One that is streamed, with its word across the end of the first piece.
    scratch.put("d0/long", format!("{}kelvin\n{}", "x".repeat((64 << 10) - 3), "filler\n".repeat(40_000)));
    scratch
}

fn logging(scratch: &Scratch, log: &str, options: &[&str]) -> Client {
    let log = scratch.top.join(log);
    scratch.serve(&[&["--log-level", "debug", "--log-file", log.to_str().unwrap()], options].concat())
}

/// How many files the filters ruled out in each search so far.
fn ruled_out(scratch: &Scratch, log: &str) -> Vec<usize> {
    let log = fs::read_to_string(scratch.top.join(log)).unwrap();
    let counts = log.lines().filter_map(|line| line.split_once("filters ruled out ")?.1.strip_suffix(" files"));
    counts.map(|count| count.parse().unwrap()).collect()
}

/// A server that has finished indexing the tree.
fn warmed(scratch: &Scratch) -> Client {
    let mut client = logging(scratch, "log", &[]);
    client.ok("search", json!({"path": ".", "pattern": "anything"}));
    until(|| fs::read_to_string(scratch.top.join("log")).unwrap().contains("indexed").then_some(()));
    assert_eq!(ruled_out(scratch, "log"), [0], "the first search has no filters to go by");
    client
}

#[test]
fn results_are_the_same_with_and_without_it_while_files_change() {
    let scratch = tree();
    let clients = RefCell::new([warmed(&scratch), logging(&scratch, "plain-log", &["--no-index"])]);
    let patterns =
        [&WORDS[..], &["est (kelvin|master)", TOO_VAGUE, r"est \w+ à", "er 10[0-9]+$", "(?i:KEL)vin"]].concat();
    let case = (0..6_usize, 0..110_usize, vec(0..9_usize, 0..3), 0..5_usize, 0..patterns.len(), any::<bool>());
    let outcome = TestRunner::new(seeded(60)).run(&case, |(change, file, words, form, pattern, case_sensitive)| {
        let path = scratch.path(format!("d{}/f{}", file * 10 % 7, file * 10));
        match change {
            0 => fs::write(&path, encoded(&words, form)).unwrap(),
            1 => fs::write(path.with_extension("new"), encoded(&words, form)).unwrap(),
            2 => _ = fs::rename(&path, scratch.path(format!("d1/moved{file}"))),
            3 => _ = fs::remove_file(&path),
            _ => {}
        }
        let arguments = json!({"path": ".", "pattern": patterns[pattern], "regex": true, "case_sensitive": case_sensitive, "max_results": 1000});
        let [indexed, plain] = clients.borrow_mut().each_mut().map(|client| client.ok("search", arguments.clone()).text);
        prop_assert_eq!(indexed, plain);
        let count = *ruled_out(&scratch, "log").last().unwrap();
        prop_assert!(count > MOST || patterns[pattern] == TOO_VAGUE, "{} ruled out {count}", patterns[pattern]);
        Ok(())
    });
    outcome.unwrap();

    assert_eq!(ruled_out(&scratch, "log").len(), 1 + 60, "each search must log its own count");
    let plain_log = fs::read_to_string(scratch.top.join("plain-log")).unwrap();
    assert!(
        plain_log.contains("search") && !plain_log.contains("filters") && !plain_log.contains("indexed"),
        "{plain_log}"
    );
}

#[test]
fn a_write_that_keeps_the_size_and_time_is_seen() {
    let scratch = tree();
    let (mut client, path) = (warmed(&scratch), scratch.path("d1/f1"));
    assert!(client.ok("search", json!({"path": ".", "pattern": "quokka"})).body.starts_with("No matches"));
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    fs::write(&path, "quokkas!\n").unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    assert_eq!(
        client.ok("search", json!({"path": ".", "pattern": "quokka"})).body,
        format!("{}\n1:quokkas!", path.display())
    );
    // The file had a filter that ruled it out, and only that one stopped counting.
    let counts = ruled_out(&scratch, "log");
    assert!(counts[1] > MOST && counts[2] == counts[1] - 1, "{counts:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_through_a_mapping_is_seen_and_an_idle_server_rests() {
    use std::os::fd::AsRawFd;
    let scratch = tree();
    let file = fs::File::options().read(true).write(true).open(scratch.path("d1/f1")).unwrap();
    // SAFETY: the file has these 8 bytes, nothing shortens it, and the mapping is never undone.
    let mapped = unsafe {
        let start = libc::mmap(std::ptr::null_mut(), 8, libc::PROT_WRITE, libc::MAP_SHARED, file.as_raw_fd(), 0);
        assert_ne!(start, libc::MAP_FAILED);
        std::slice::from_raw_parts_mut(start.cast::<u8>(), 8)
    };
    // Only the first write to a page stamps the file.
    mapped.copy_from_slice(b"wombats!");
    let mut client = warmed(&scratch);
    mapped.copy_from_slice(b"quokkas!");
    assert!(client.ok("search", json!({"path": ".", "pattern": "quokka"})).body.ends_with("1:quokkas!"));
    assert!(ruled_out(&scratch, "log")[1] > MOST);

    let switches = || -> Vec<String> {
        let threads = fs::read_dir(format!("/proc/{}/task", client.process.id())).unwrap();
        let statuses: String =
            threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("status")).ok()).collect();
        statuses.lines().filter(|line| line.contains("ctxt_switches")).map(str::to_owned).collect()
    };
    until(|| {
        let before = switches();
        std::thread::sleep(std::time::Duration::from_millis(500));
        (switches() == before).then_some(())
    });
}
