//! The history drops what costs least to lose, and says so.

use std::fs::File;
use std::time::{Duration, SystemTime};

use super::history::listed;
use crate::support::{Client, Reply, Scratch, json};

fn delete(scratch: &Scratch, client: &mut Client, name: &str, size: usize) -> Reply {
    client.ok("delete", json!({"path": scratch.put(name, vec![0; size])}))
}

#[test]
fn large_changes_go_first_and_are_named() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&["--undo-limit", "3MB"]);
    delete(&scratch, &mut client, "thesis", 10);
    delete(&scratch, &mut client, "film", 1_600_000);
    let reply = delete(&scratch, &mut client, "sequel", 1_600_000).text;
    assert!(reply.contains("can no longer be undone: change 2 (delete ") && reply.contains("film"), "{reply}");
    assert_eq!(listed(&scratch), [3, 1]);
    assert!(client.refused("undo", json!({"id": 2})).contains("--undo-limit"));
}

#[test]
fn among_changes_of_one_size_the_oldest_go() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&["--undo-limit", "2MB"]);
    (0..5).for_each(|_| _ = delete(&scratch, &mut client, "f", 700_000));
    assert_eq!(listed(&scratch), [5, 4]);
}

#[test]
fn a_note_names_no_path_out_of_reach_and_a_small_limit_costs_others_nothing() {
    let scratch = Scratch::new();
    let elsewhere = |limit| Client::spawn(scratch.server(&["--undo-limit", limit]).arg(&scratch.outside)).started();
    let outside = scratch.outside.join("f");
    delete(&scratch, &mut scratch.serve(&["--undo-limit", "3MB"]), "private", 1_600_000);
    delete(&scratch, &mut elsewhere("10KB"), outside.to_str().unwrap(), 10);
    assert_eq!(listed(&scratch), [2, 1]);
    let reply = delete(&scratch, &mut elsewhere("3MB"), outside.to_str().unwrap(), 1_600_000).text;
    assert!(reply.contains("change 1 (in another directory") && !reply.contains("private"), "{reply}");
}

#[test]
fn a_copy_past_the_limit_is_undone_at_no_small_changes_cost() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&["--undo-limit", "1MB"]);
    delete(&scratch, &mut client, "thesis", 10);
    let copy = client.ok("copy", json!({"source": scratch.put("film", vec![1; 1_500_000]), "destination": "twin"}));
    client.ok("undo", json!({"id": copy.change()}));
    assert!(!scratch.path("twin").exists());
    assert!(delete(&scratch, &mut client, "note", 10).text.contains("change 3 (undo"));
    assert_eq!(listed(&scratch), [4, 2, 1]);
}

#[cfg(target_os = "linux")]
#[test]
fn holes_take_no_room() {
    let scratch = Scratch::new();
    File::create(scratch.path("disk.img")).unwrap().set_len(50 << 20).unwrap();
    let mut client = scratch.serve(&["--undo-limit", "1MB"]);
    client.ok("delete", json!({"path": "disk.img"}));
    delete(&scratch, &mut client, "note", 10);
    assert_eq!(listed(&scratch), [2, 1]);
}

#[test]
fn changes_go_after_thirty_days_though_no_change_follows() {
    let scratch = Scratch::new();
    ["older", "old"].into_iter().for_each(|name| _ = scratch.cli(&["mkdir", name]));
    for (id, days) in [(1, 31), (2, 29)] {
        let record = File::options().write(true).open(scratch.state.join(format!("changes/{id}/record"))).unwrap();
        record.set_modified(SystemTime::now() - Duration::from_hours(24 * days)).unwrap();
    }
    scratch.serve(&[]).ok("list_directory", json!({"path": "."}));
    assert_eq!([1, 2].map(|id| scratch.state.join(format!("changes/{id}")).exists()), [false, true]);
}

#[test]
fn a_run_with_a_dropped_change_is_undone_only_by_force() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&["--undo-limit", "1MiB"]);
    [("note", 10), ("film", 600_000), ("sequel", 600_000)]
        .into_iter()
        .for_each(|(name, size)| _ = delete(&scratch, &mut client, name, size));
    assert!(client.refused("undo", json!({"since": 1})).contains("change 2 was dropped"));
    assert!(client.ok("undo", json!({"since": 1, "force": true})).text.contains("so it was not undone"));
}
