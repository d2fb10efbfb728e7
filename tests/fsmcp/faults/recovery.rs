//! Who settles an interrupted change, and what that leaves alone.

use super::injection::killed_when;
use crate::changes::project;
use crate::support::{Client, Scratch, Value, json, snapshot};

fn batch() -> (&'static str, Value) {
    let changes = json!([
        {"op": "write", "path": "notes.txt", "content": "agent"},
        {"op": "move", "path": "data.bin", "destination": "moved.bin"},
        {"op": "write", "path": "app/main.c", "content": "agent"},
    ]);
    ("batch", json!({"changes": changes}))
}

fn half_done() -> Scratch {
    killed_when(project, batch(), |scratch| scratch.path("moved.bin").exists())
}

#[test]
fn only_a_process_that_may_change_those_files_settles_them() {
    let scratch = half_done();
    let (half, here) = (snapshot(&scratch.root), json!({"path": "."}));
    scratch.serve(&["--read-only"]).ok("list_directory", here.clone());
    scratch.serve(&["--protect", "*.txt"]).ok("list_directory", here.clone());
    Client::spawn(scratch.server(&[]).arg(&scratch.outside)).started().ok("list_directory", here.clone());
    assert_eq!(snapshot(&scratch.root), half);
    assert!(scratch.serve(&[]).ok("list_directory", here).text.contains("rolled back"));
    assert_eq!(snapshot(&scratch.root), snapshot(&project().root));
}

#[test]
fn files_changed_since_the_kill_are_reported_and_left() {
    let scratch = half_done();
    ["notes.txt", "moved.bin"].into_iter().for_each(|name| _ = scratch.put(name, "by a person"));
    let report = scratch.cli(&["list"]).stderr;
    for name in ["notes.txt", "moved.bin"] {
        assert!(report.contains(&format!("{name} has been changed since")), "{report}");
        assert_eq!(scratch.text(name), "by a person");
    }
    let earlier = scratch.state.join("changes").join("1").join("0.kept");
    assert!(report.contains(earlier.to_str().unwrap()), "{report}");
    assert_eq!(std::fs::read_to_string(earlier).unwrap(), "first\n");
    assert!(snapshot(&scratch.root).keys().all(|name| !name.to_string_lossy().contains(".fsmcp")));
}

fn half_undone() -> Scratch {
    let deleted = || {
        let scratch = project();
        scratch.cli(&["delete", "notes.txt", "data.bin"]);
        scratch
    };
    killed_when(deleted, ("undo", json!({"id": 1})), |scratch| scratch.path("data.bin").exists())
}

#[test]
fn work_on_a_file_that_an_interrupted_undo_restored_is_left() {
    let scratch = half_undone();
    scratch.put("data.bin", "by a person");
    assert!(scratch.cli(&["list"]).stderr.contains("data.bin has been changed since"));
    assert_eq!(scratch.text("data.bin"), "by a person");
}

#[test]
fn pruning_spares_a_change_whose_undo_was_interrupted() {
    let scratch = half_undone();
    scratch.cli(&["history", "--all", "--prune", "-a", scratch.outside.to_str().unwrap()]);
    scratch.cli(&["undo"]);
    assert_eq!(snapshot(&scratch.root), snapshot(&project().root));
}

#[test]
fn a_redo_that_was_rolled_back_can_be_tried_again() {
    let undone = || {
        let scratch = project();
        let changes = json!([
            {"op": "write", "path": "app/main.c", "content": "agent"},
            {"op": "delete", "path": "app", "recursive": true},
        ]);
        scratch.cli(&["call", "batch", &json!({"changes": changes}).to_string()]);
        scratch.cli(&["undo"]);
        scratch
    };
    let scratch = killed_when(undone, ("undo", json!({"id": 2})), |scratch| !scratch.path("app").exists());
    assert!(scratch.cli(&["undo", "2"]).stderr.contains("rolled back") && !scratch.path("app").exists());
}

#[test]
fn originals_outlast_the_removal_of_every_temporary_file() {
    let old = snapshot(&project().root);
    for step in 1.. {
        let scratch = project();
        let words = ["replace", "total", "sum"];
        let Some(_) = super::injection::with_fault(&scratch, "kill", step, &words) else { return assert!(step > 10) };
        let litter = snapshot(&scratch.root).into_keys().filter(|path| path.to_string_lossy().contains(".fsmcp-"));
        litter.for_each(|path| std::fs::remove_file(scratch.path(path)).unwrap());
        if scratch.cli(&["history", "--json"]).json()["changes"] != json!([]) {
            scratch.cli(&["undo"]);
        }
        assert_eq!(snapshot(&scratch.root), old, "step {step}");
    }
}

#[test]
fn a_number_that_a_killed_change_took_is_never_given_again() {
    let scratch = killed_when(project, ("delete", json!({"path": "notes.txt"})), |scratch| {
        scratch.state.join("changes/1").exists()
    });
    std::fs::remove_dir(scratch.state.join("changes/1")).unwrap();
    assert_eq!(scratch.cli(&["delete", "notes.txt", "--json"]).json()["change"], 2);
}
