//! Duplicates, disk usage and comparing, and a folder tidied by its content.

use std::fs;

use crate::fixtures;
use crate::support::{Reply, Scratch, Value, json, snapshot};

/// The result with paths relative to the root, and with `/` between names.
fn relative(scratch: &Scratch, reply: Reply) -> String {
    reply.body.replace(&format!("{}{}", scratch.root.display(), std::path::MAIN_SEPARATOR), "").replace('\\', "/")
}

#[test]
fn duplicates_are_equal_to_their_last_byte_and_the_most_wasteful_come_first() {
    let scratch = Scratch::new();
    let long = "x".repeat(1 << 20);
    for (name, ending) in [("big1", "a"), ("big2", "a"), ("nearly", "b")] {
        scratch.put(name, long.clone() + ending);
    }
    scratch.put_each(&["a", "b", "sub/c"], "same");
    scratch.put_each(&["empty1", "empty2"], "");
    fs::hard_link(scratch.path("nearly"), scratch.path("twin")).unwrap();
    let mut client = scratch.serve(&["--tools", "extra"]);
    let mut find = |arguments| relative(&scratch, client.ok("find_duplicates", arguments));
    assert_eq!(
        find(json!({"path": "."})),
        "2 groups of equal files, wasting 1.00 MB\n\n2 copies of 1.00 MB, wasting 1.00 MB\nbig1\nbig2\n\n\
         3 copies of 4 B, wasting 8 B\na\nb\nsub/c"
    );
    assert_eq!(find(json!({"path": ".", "min_size": 5, "exclude": ["big2"]})), "No duplicates found");
}

#[test]
fn usage_adds_up() {
    let scratch = Scratch::new();
    for (name, size) in [("a/one", 10), ("b/deep/two", 300), ("b/three", 20)] {
        scratch.put(name, "x".repeat(size));
    }
    fs::create_dir(scratch.path("a/unused")).unwrap();
    let reply = scratch.serve(&["--tools", "extra"]).ok("disk_usage", json!({"path": ".", "depth": 1}));
    let expected = [
        "Total: 330 B in 3 files",
        "Largest files:\n     300 B  b/deep/two\n      20 B  b/three\n      10 B  a/one",
        "Directories:\n     320 B  b (2 files)\n      10 B  a (1 file)",
        "Empty directories:\na/unused",
    ];
    assert_eq!(relative(&scratch, reply), expected.join("\n\n"));
}

#[test]
fn diff_names_each_difference_and_then_shows_it() {
    let scratch = Scratch::new();
    let files = [("same", "s", "s"), ("text", "old\n", "new\n"), ("blob", "\0a", "\0b"), ("marked", "\u{feff}m", "m")];
    for (name, left, right) in files {
        scratch.put(format!("l/{name}"), left);
        scratch.put(format!("r/{name}"), right);
    }
    scratch.put_each(&["l/gone/inner", "r/added"], "");
    let mut client = scratch.serve(&["--tools", "extra"]);
    let text = relative(&scratch, client.ok("diff", json!({"left": "l", "right": "r"})));
    let named = "only in right: r/added\ndiffer: l/blob and r/blob (binary)\nonly in left: l/gone (directory)\n\
                 differ: l/marked and r/marked (the same text in different bytes)\ndiffer: l/text and r/text\n```diff";
    assert!(text.starts_with(named) && text.contains("@@ -1,1 +1,1 @@\n-old\n+new\n"), "{text}");
    assert_eq!(client.ok("diff", json!({"left": "l/same", "right": "r/same"})).body, "No differences");
    client.refused("diff", json!({"left": "l", "right": "r/same"}));
}

#[test]
fn forty_downloads_are_sorted_by_content_in_three_calls_and_put_back_in_one() {
    let scratch = Scratch::new();
    let filler = "More words of no interest.\n".repeat(45);
    for number in 0..40 {
        let content = match number % 4 {
            0 => fixtures::pdf(&[&format!("Invoice {number}"), &filler, &filler]),
            1 => fixtures::docx(&[&format!("Lease {number}"), &filler]),
            2 => fixtures::xlsx(&[("Invoice", &[&[&number.to_string()]])]),
            _ => fixtures::image("png", number, 2),
        };
        scratch.put(format!("download ({number})"), content);
    }
    let (before, mut client) = (snapshot(&scratch.root), scratch.serve(&[]));
    let listing = client.ok("list_directory", json!({"path": "."})).body;
    let paths: Vec<&str> = listing.lines().map(|line| line.strip_prefix("[FILE] ").unwrap()).collect();
    let read = client.ok("read_multiple_files", json!({"paths": paths})).body;
    let file_away = |(path, section): (&&str, &str)| {
        let kind = ["Invoice", "Lease", "image"].into_iter().find(|kind| section.contains(kind)).unwrap();
        json!({"op": "move", "path": path, "destination": format!("{kind}/")})
    };
    let changes: Vec<Value> = paths.iter().zip(read.split("\n---\n")).map(file_away).collect();
    let change = client.ok("batch", json!({"changes": changes})).change();
    assert_eq!(["Invoice", "Lease", "image"].map(|name| snapshot(&scratch.path(name)).len()), [20, 10, 10]);
    client.ok("undo", json!({"id": change}));
    assert_eq!(snapshot(&scratch.root), before);
}
