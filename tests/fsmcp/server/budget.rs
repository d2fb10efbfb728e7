//! No reply or error passes the budget, and what is left out can be had.

use crate::support::{Client, Scratch, Value, json};

fn crowded() -> Scratch {
    let scratch = Scratch::new();
    for number in 0..60 {
        scratch.put(format!("left/folder-{}/file-{number:02}.txt", number % 12), "a wörd in a line\n".repeat(20));
        scratch.put(format!("flat/file-{number:02}.txt"), b"un caf\xe9 tr\xe8s serr\xe9, word\n".repeat(60));
    }
    scratch.put("long.txt", "wörd ".repeat(3000));
    scratch.put("other.txt", "line\n".repeat(3000));
    scratch.put("drawing.svg", format!("<svg>{}</svg>", "<g/>\n".repeat(3000)));
    scratch
}

#[test]
fn every_tool_and_error_keeps_to_it() {
    let scratch = crowded();
    scratch.serve(&["--tools", "extra"]).ok("archive", json!({"action": "pack", "path": "flat"}));
    let paths: Vec<String> = (0..70).map(|number| format!("flat/file-{number:02}.txt")).collect();
    let deletes: Vec<Value> = paths[..60].iter().map(|path| json!({"op": "delete", "path": path})).collect();
    let long = "é".repeat(9000);
    let calls = [
        ("read_text_file", json!({"path": "long.txt", "lineNumbers": true})),
        ("read_text_file", json!({"path": paths[0], "tail": 50})),
        ("read_text_file", json!({"path": long})),
        ("read_multiple_files", json!({"paths": paths})),
        ("read_media_file", json!({"path": "drawing.svg"})),
        ("list_directory", json!({"path": "flat", long.clone(): 1})),
        ("list_directory_with_sizes", json!({"path": "flat"})),
        ("list", json!({"path": ".", "recursive": true})),
        ("directory_tree", json!({"path": "."})),
        ("directory_tree", json!({"path": "flat"})),
        ("search_files", json!({"path": ".", "pattern": "*"})),
        ("search", json!({"path": ".", "pattern": "wörd", "context_lines": 500})),
        ("search", json!({"path": ".", "pattern": format!("({long}"), "regex": true})),
        ("get_file_info", json!({"path": "flat"})),
        ("info", json!({"path": "flat"})),
        ("write_file", json!({"path": "other.txt", "content": long, "dry_run": true})),
        ("edit_file", json!({"path": "other.txt", "edits": [{"oldText": "line\n".repeat(30) + "x", "newText": ""}]})),
        (
            "edit_file",
            json!({"path": "long.txt", "dryRun": true, "edits": [{"oldText": "ö", "newText": "o", "replaceAll": true}]}),
        ),
        ("replace", json!({"path": "flat", "pattern": "word", "replacement": "mot", "dry_run": true})),
        ("batch", json!({"changes": deletes, "dry_run": true})),
        ("archive", json!({"action": "list", "path": "flat.zip"})),
        ("find_duplicates", json!({"path": "."})),
        ("disk_usage", json!({"path": "."})),
        ("diff", json!({"left": "left", "right": "flat"})),
        ("diff", json!({"left": "long.txt", "right": "other.txt"})),
    ];
    // The least leaves room for a cut note, which holds the file's path.
    for budget in [250 + scratch.root.as_os_str().len(), 700, 5000] {
        let mut client = scratch.serve(&["--tools", "all", "--max-output", &budget.to_string()]);
        for (tool, arguments) in &calls {
            let reply = client.call(tool, arguments.clone());
            assert!(reply.text.len() <= budget, "{tool} passed {budget}: {}", reply.text);
            assert!(!reply.failed || reply.text.ends_with("Nothing was changed."), "{}", reply.text);
            assert!(budget < 700 || !reply.text.contains("the reply was cut"), "{tool} at {budget}: {}", reply.text);
            assert!(*tool != "directory_tree" || serde_json::from_str::<Value>(&reply.body).is_ok(), "{}", reply.text);
        }
    }
}

fn all_pages(client: &mut Client, tool: &str, first: Value) -> Vec<String> {
    let (mut lines, mut next) = (Vec::new(), Some(first));
    while let Some(arguments) = next {
        let reply = client.ok(tool, arguments);
        let is_footer = |line: &&str| line.is_empty() || line.starts_with("Total: ") || line.starts_with("Combined ");
        // Each page fences its part of a diff anew.
        let is_frame =
            |line: &&str| ["```", "===", "Index: ", "--- ", "+++ "].iter().any(|start| line.starts_with(start));
        lines.extend(reply.body.lines().filter(|line| !is_footer(line) && !is_frame(line)).map(str::to_owned));
        next = reply.next_page();
    }
    lines
}

#[test]
fn a_listing_in_pages_is_the_whole_listing() {
    let scratch = crowded();
    let [mut small, mut whole] = ["1000", "0"].map(|budget| scratch.serve(&["--tools", "all", "--max-output", budget]));
    whole.ok("archive", json!({"action": "pack", "path": "flat"}));
    (0..60).for_each(|number| _ = whole.ok("create_directory", json!({"path": format!("made/{number}")})));
    scratch.put("numbers", (0..400).map(|number| format!("{number}\n")).collect::<String>());
    for (tool, arguments) in [
        ("list_directory", json!({"path": "flat"})),
        ("list_directory_with_sizes", json!({"path": "flat", "sortBy": "size"})),
        ("list", json!({"path": "left", "recursive": true})),
        ("search_files", json!({"path": ".", "pattern": "file-"})),
        ("search", json!({"path": "left", "pattern": "line", "output": "count"})),
        ("search", json!({"path": "flat", "pattern": "café", "output": "files", "max_results": 7})),
        ("archive", json!({"action": "list", "path": "flat.zip"})),
        ("archive", json!({"action": "unpack", "path": "flat.zip", "destination": "out", "dry_run": true})),
        ("find_duplicates", json!({"path": "."})),
        ("disk_usage", json!({"path": "."})),
        ("diff", json!({"left": "left", "right": "flat"})),
        ("diff", json!({"left": "numbers", "right": "other.txt"})),
        ("replace", json!({"path": "left/folder-1", "pattern": "line", "replacement": "row", "dry_run": true})),
        ("write_file", json!({"path": "numbers", "content": "none\n", "dry_run": true})),
        ("undo", json!({})),
    ] {
        let lines = all_pages(&mut small, tool, arguments.clone());
        assert!(lines.len() >= 60);
        assert_eq!(lines, all_pages(&mut whole, tool, arguments), "{tool}");
    }
}

#[test]
fn a_page_of_a_preview_is_never_applied() {
    let scratch = crowded();
    let arguments = json!({"path": "left", "pattern": "line", "replacement": "row", "offset": 40});
    assert!(scratch.serve(&[]).refused("replace", arguments).contains("only pages a preview"));
}

#[test]
fn a_large_tree_keeps_its_top() {
    let scratch = crowded();
    let reply = scratch.serve(&["--max-output", "3000"]).ok("directory_tree", json!({"path": "."}));
    let tree: Value = serde_json::from_str(&reply.body).unwrap();
    assert_eq!(tree[1], json!({"name": "flat", "type": "directory", "children": [], "truncated": true}));
    assert_eq!(tree[2]["children"].as_array().unwrap().len(), 12);
    assert_eq!(tree[4]["name"], "other.txt");
}

#[test]
fn several_files_share_it_fairly_and_fill_it() {
    let scratch = crowded();
    scratch.put("small", "all of me");
    scratch.put("large.bin", [0xff, 0, 1].repeat(20_000));
    scratch.put_each(&["prose", "more prose"], &"a line of some length\n".repeat(1000));
    let paths = ["prose", "small", "large.bin", "more prose"];
    let reply = scratch.serve(&["--max-output", "8000"]).ok("read_multiple_files", json!({"paths": paths}));
    let sections: Vec<&str> = reply.body.split("\n---\n").collect();
    assert_eq!(sections[1], "small:\nall of me\n");
    assert!(sections[2].starts_with("large.bin: Error - it is binary"));
    assert!([0, 3].iter().all(|at| sections[*at].len() > 2800 && sections[*at].contains("next page: ")));
    assert!((7400..=8000).contains(&reply.text.len()), "{}", reply.text.len());
}
