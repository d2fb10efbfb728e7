//! Memory and descriptors stay flat over 200,000 mixed calls:
//! `cargo test --release --test fsmcp soak -- --ignored --nocapture`

use std::fs;

use crate::changes::project;
use crate::support::{Client, json};

/// Resident kilobytes, descriptors and threads.
fn usage(client: &Client) -> [usize; 3] {
    let process = format!("/proc/{}", client.process.id());
    let status = fs::read_to_string(format!("{process}/status")).unwrap();
    let field = |name| status.split(name).nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
    [field("VmRSS:"), fs::read_dir(format!("{process}/fd")).unwrap().count(), field("Threads:")]
}

/// Twenty calls that leave the tree as it was.
fn round(client: &mut Client, number: usize) {
    let edit = json!({"path": "notes.txt", "edits": [{"oldText": "first", "newText": number.to_string()}]});
    let changes =
        json!([{"op": "copy", "path": "app/util", "destination": "twin"}, {"op": "delete", "path": "data.bin"}]);
    for (tool, arguments) in [("edit_file", edit), ("batch", json!({"changes": changes}))] {
        let change = client.ok(tool, arguments).change();
        client.ok("undo", json!({"id": change}));
    }
    for _ in 0..2 {
        let calls = [
            ("read_text_file", json!({"path": "app/main.c"}), false),
            ("read_multiple_files", json!({"paths": ["notes.txt", "app/util/sum.c"]}), false),
            ("list_directory", json!({"path": "app"}), false),
            ("directory_tree", json!({"path": "."}), false),
            ("search", json!({"path": ".", "pattern": format!("total|{number}"), "regex": true}), false),
            ("search_files", json!({"path": ".", "pattern": "*.c"}), false),
            ("read_text_file", json!({"path": format!("missing-{number}")}), true),
            ("get_file_info", json!({"path": "../project-not"}), true),
        ];
        for (call, fails) in calls.map(|(tool, arguments, fails)| (client.begin(tool, arguments), fails)) {
            assert_eq!(client.finish(call).failed, fails);
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn memory_and_descriptors_stay_flat() {
    const ROUNDS_IN_A_TENTH: usize = 1000;
    let scratch = project();
    let mut client = scratch.serve(&["--undo-limit", "2MB"]);
    let tenth = |tenth| {
        (tenth * ROUNDS_IN_A_TENTH..(tenth + 1) * ROUNDS_IN_A_TENTH).for_each(|number| round(&mut client, number));
        let [memory, descriptors, threads] = usage(&client);
        let calls = (tenth + 1) * ROUNDS_IN_A_TENTH * 20;
        println!("{calls:>7} calls: {memory} KiB resident, {descriptors} descriptors, {threads} threads");
        (memory, descriptors)
    };
    let figures: Vec<_> = (0..10).map(tenth).collect();
    assert!(figures[9].0 <= figures[1].0 + 4096 && figures[9].1 <= figures[0].1, "{figures:?}");
}
