//! Every tool, while another thread swaps a directory and a file for links that lead outside.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use super::{every_use, holds_secret};
use crate::support::{Scratch, json, snapshot};

fn exchange(one: &Path, other: &Path) {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    // A tool may just have moved or deleted one of them.
    _ = renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE);
}

#[test]
fn no_byte_outside_is_read_or_changed() {
    let scratch = Scratch::new();
    fs::write(scratch.outside.join("telltale"), "").unwrap();
    let (before, mut client, mut reads) = (snapshot(&scratch.outside), scratch.serve(&["--tools", "all"]), 0);
    for round in 0..8 {
        let (real, link, target) = match round % 2 {
            0 => ("d", "door", scratch.outside.clone()),
            _ => ("d/secret.txt", "hatch", scratch.outside.join("secret.txt")),
        };
        ["d/secret.txt", "plain/other"].into_iter().for_each(|name| _ = scratch.put(name, "harmless"));
        symlink(target, scratch.path(link)).unwrap();
        let pair = [real, link].map(|name| scratch.path(name));
        let replies = std::thread::scope(|scope| {
            let calls = scope.spawn(|| {
                let mut replies = Vec::new();
                for (tool, arguments, _) in every_use("d", "secret.txt") {
                    replies.extend([(); 2].map(|()| client.call(tool, arguments.clone())));
                }
                let changes = replies.iter().rev().filter(|reply| reply.text.contains("[fsmcp: change "));
                let undos: Vec<_> = changes.map(|reply| client.call("undo", json!({"id": reply.change()}))).collect();
                replies.into_iter().chain(undos).collect::<Vec<_>>()
            });
            while !calls.is_finished() {
                exchange(&pair[0], &pair[1]);
                std::thread::sleep(std::time::Duration::from_micros(20));
            }
            calls.join().unwrap()
        });
        for text in replies.iter().map(|reply| reply.message.to_string()) {
            assert!(!["91c2", "Y2xhc3NpZmllZC", "telltale"].iter().any(|sign| text.contains(sign)), "{text}");
            reads += usize::from(text.contains("harmless"));
        }
        assert_eq!(snapshot(&scratch.outside), before);
        assert!(!holds_secret(&scratch.root) && !holds_secret(&scratch.state));
        fs::remove_dir_all(&scratch.root).unwrap();
    }
    assert!(reads > 0, "no call got through, so nothing was shown");
}
