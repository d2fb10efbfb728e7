//! Every kind of change is previewed, undone and redone exactly, and undo spares later work.

use std::fs;

use super::{other_file_system, project};
use crate::support::{Scratch, json, snapshot};

fn each_change_goes_back_and_forth(scratch: &Scratch) {
    let (mut client, before) = (scratch.serve(&["--tools", "all"]), snapshot(&scratch.root));
    for (tool, arguments) in [
        ("write_file", json!({"path": "app/main.c", "content": "gone"})),
        ("write_file", json!({"path": "notes.txt", "content": "second\n", "append": true})),
        ("write_file", json!({"path": "a/b/c.txt", "content": ""})),
        ("edit_file", json!({"path": "app/main.c", "edits": [{"oldText": "totals", "newText": "sums"}]})),
        (
            "edit",
            json!({"path": "notes.txt", "backup": true, "operations": [{"type": "delete", "start": 0, "end": 2}]}),
        ),
        ("create_directory", json!({"path": "app/empty/a/b"})),
        ("move_file", json!({"source": "app", "destination": "old/app"})),
        ("move", json!({"source": "notes.txt", "destination": "app/main.c", "overwrite": true})),
        ("move", json!({"source": "notes.txt", "destination": "NOTES.txt"})),
        ("copy", json!({"source": "app", "destination": "twin"})),
        ("copy", json!({"source": "app/util", "destination": "app/empty", "overwrite": true})),
        ("copy", json!({"source": "data.bin", "destination": "app/main.c", "overwrite": true})),
        ("delete", json!({"path": "app", "recursive": true})),
        ("delete", json!({"path": "data.bin"})),
        ("replace", json!({"path": ".", "pattern": "total", "replacement": "sum"})),
        ("archive", json!({"action": "pack", "path": "app", "destination": "app.zip"})),
    ] {
        let mut preview = arguments.clone();
        preview["dry_run"] = true.into();
        client.ok(tool, preview);
        assert_eq!(snapshot(&scratch.root), before, "dry run of {tool} {arguments}");
        let change = client.ok(tool, arguments.clone()).change();
        let after = snapshot(&scratch.root);
        assert_ne!(after, before);
        let undo = client.ok("undo", json!({"id": change})).change();
        assert_eq!(snapshot(&scratch.root), before, "undo of {tool} {arguments}");
        client.ok("undo", json!({"id": undo}));
        assert_eq!(snapshot(&scratch.root), after, "redo of {tool} {arguments}");
        client.ok("undo", json!({"id": change}));
    }
    assert_eq!(snapshot(&scratch.root), before);
}

#[test]
fn each_change_is_undone_and_redone() {
    each_change_goes_back_and_forth(&project());
}

#[test]
fn the_history_may_lie_on_another_file_system() {
    let (mut scratch, far) = (project(), other_file_system());
    scratch.state = far.path().join("state");
    each_change_goes_back_and_forth(&scratch);
}

#[test]
fn a_move_between_file_systems_keeps_everything_both_ways() {
    let (scratch, far) = (project(), other_file_system());
    let (before, app) = (snapshot(&scratch.root), snapshot(&scratch.path("app")));
    let time = || fs::metadata(scratch.path("app/main.c")).unwrap().modified().unwrap();
    let (written, mut client) = (time(), scratch.serve(&[far.path().to_str().unwrap()]));
    let moved = client.ok("move_file", json!({"source": scratch.path("app"), "destination": far.path().join("app")}));
    assert_eq!(snapshot(&far.path().join("app")), app);
    assert!(!scratch.path("app").exists());
    client.ok("undo", json!({"id": moved.change()}));
    assert_eq!((snapshot(&scratch.root), snapshot(far.path()).len(), time()), (before, 0, written));
}

#[test]
fn later_work_is_named_and_spared() {
    for (tool, arguments, later) in [
        ("write_file", json!({"path": "notes.txt", "content": "agent"}), "notes.txt"),
        ("write_file", json!({"path": "notes.txt", "content": "agent", "append": true}), "notes.txt"),
        ("write_file", json!({"path": "new/a", "content": "agent"}), "new/a"),
        ("create_directory", json!({"path": "new"}), "new/b"),
        ("copy", json!({"source": "app", "destination": "twin"}), "twin/util/sum.c"),
        ("delete", json!({"path": "notes.txt"}), "notes.txt"),
        ("move_file", json!({"source": "notes.txt", "destination": "moved"}), "notes.txt"),
        ("replace", json!({"path": ".", "pattern": "total", "replacement": "sum"}), "app/util/sum.c"),
    ] {
        let scratch = project();
        let mut client = scratch.serve(&[]);
        let change = client.ok(tool, arguments).change();
        let (path, before) = (scratch.put(later, "human"), snapshot(&scratch.root));
        let refusal = client.refused("undo", json!({"id": change}));
        assert!(refusal.contains(path.to_str().unwrap()), "{refusal}");
        assert_eq!(snapshot(&scratch.root), before);
    }
}

#[test]
fn a_change_is_undone_only_once() {
    let scratch = project();
    let mut client = scratch.serve(&[]);
    client.ok("delete", json!({"path": "notes.txt"}));
    client.ok("undo", json!({"id": 1}));
    assert!(client.refused("undo", json!({"id": 1})).contains("already been undone, by change 2"));
    assert!(client.refused("undo", json!({"id": 9})).contains("no change 9"));
}

#[test]
fn a_bare_undo_steps_further_back_each_time_after_the_server_is_killed() {
    let scratch = project();
    for content in ["second", "third"] {
        scratch.serve(&[]).ok("write_file", json!({"path": "notes.txt", "content": content}));
    }
    for content in ["second", "first\n"] {
        scratch.cli(&["undo"]);
        assert_eq!(scratch.text("notes.txt"), content);
    }
}

#[cfg(unix)]
#[test]
fn a_directory_is_deleted_and_restored_without_being_copied() {
    use std::os::unix::fs::MetadataExt;
    let scratch = project();
    let inode = || fs::metadata(scratch.path("app/util/sum.c")).unwrap().ino();
    let before = inode();
    scratch.cli(&["delete", "-r", "app"]);
    assert_eq!(fs::metadata(scratch.state.join("changes/1/0/util/sum.c")).unwrap().ino(), before);
    scratch.cli(&["undo"]);
    assert_eq!(inode(), before);
}

#[test]
fn the_history_is_not_changed_through_another_hard_link() {
    let scratch = project();
    fs::hard_link(scratch.path("notes.txt"), scratch.outside.join("twin")).unwrap();
    scratch.cli(&["delete", "notes.txt"]);
    fs::write(scratch.outside.join("twin"), "scribble").unwrap();
    scratch.cli(&["undo"]);
    assert_eq!(scratch.text("notes.txt"), "first\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_comes_back() {
    let (scratch, name) = (project(), <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9"));
    scratch.put(name, "kept");
    crate::support::run(&mut scratch.command(["delete".as_ref(), name]), "").expect(0);
    scratch.cli(&["undo"]);
    assert_eq!(scratch.text(name), "kept");
}

#[test]
fn a_file_that_gets_its_content_back_gets_a_new_time() {
    let (scratch, long_ago) = (project(), std::time::UNIX_EPOCH + std::time::Duration::from_hours(300_000));
    let path = scratch.path("notes.txt");
    fs::File::options().write(true).open(&path).unwrap().set_modified(long_ago).unwrap();
    scratch.cli(&["edit", "notes.txt", "--old", "first", "--new", "last"]);
    scratch.cli(&["undo"]);
    assert!(fs::metadata(path).unwrap().modified().unwrap() > long_ago);
}

#[test]
fn a_new_time_that_undo_gave_is_no_later_work() {
    let scratch = Scratch::new();
    let (_, _, mut client) = (scratch.put("a", "x1"), scratch.put("d/a", "x2"), scratch.serve(&[]));
    let changes = json!([
        {"op": "delete", "path": "d", "recursive": true},
        {"op": "copy", "path": "a", "destination": "d/a"},
        {"op": "edit", "path": "d/a", "oldText": "x", "newText": "y"},
    ]);
    let batch = client.ok("batch", json!({"changes": changes})).change();
    let undo = client.ok("undo", json!({"id": batch})).change();
    let edit = client.ok("write_file", json!({"path": "d/a", "content": "later"})).change();
    client.ok("undo", json!({"id": edit}));
    client.ok("undo", json!({"id": undo}));
    assert_eq!(scratch.text("d/a"), "y1");
}

#[test]
fn a_change_that_was_undone_and_redone_while_its_directory_was_gone_is_still_undone() {
    let scratch = project();
    let (mut client, before) = (scratch.serve(&[]), snapshot(&scratch.root));
    client.ok("delete", json!({"path": "app/util/sum.c"}));
    client.ok("delete", json!({"path": "app/util"}));
    [1, 3, 2, 1].into_iter().for_each(|id| _ = client.ok("undo", json!({"id": id})));
    assert_eq!(snapshot(&scratch.root), before);
}
