//! Changes and undo for a user whom permissions bind.

use super::{other_file_system, project, set_mode};
use crate::faults::confinement::unprivileged;
use crate::support::{Client, Scratch, json, snapshot};

fn serve(scratch: &Scratch) -> Client {
    Client::spawn(unprivileged(scratch.server(&[]).arg(&scratch.root))).started()
}

#[test]
fn a_read_only_directory_is_deleted_and_restored() {
    for is_far in [false, true] {
        let (mut scratch, far) = (project(), other_file_system());
        if is_far {
            scratch.state = far.path().join("state");
        }
        ["app/util", "app"].into_iter().for_each(|name| set_mode(&scratch.path(name), 0o555));
        let (mut client, before) = (serve(&scratch), snapshot(&scratch.root));
        let change = client.ok("delete", json!({"path": "app", "recursive": true})).change();
        assert_eq!(snapshot(&scratch.root).len(), 2);
        client.ok("undo", json!({"id": change}));
        assert_eq!(snapshot(&scratch.root), before);
        scratch.cli(&["history", "--prune"]);
        ["app/util", "app"].into_iter().for_each(|name| set_mode(&scratch.path(name), 0o755));
    }
}

#[test]
fn appending_needs_no_right_to_change_the_directory() {
    let scratch = project();
    set_mode(&scratch.path("app/util"), 0o555);
    let mut client = serve(&scratch);
    let change = client.ok("write_file", json!({"path": "app/util/sum.c", "content": "end", "append": true})).change();
    assert_eq!(scratch.text("app/util/sum.c"), "total += total;\nend");
    client.ok("undo", json!({"id": change}));
    assert_eq!(scratch.text("app/util/sum.c"), "total += total;\n");
    set_mode(&scratch.path("app/util"), 0o755);
}

#[cfg(target_os = "linux")]
#[test]
fn a_batch_that_meets_a_closed_directory_goes_back() {
    let scratch = project();
    set_mode(&scratch.path("app/util"), 0o555);
    let before = snapshot(&scratch.root);
    let changes = json!([
        {"op": "write", "path": "notes.txt", "content": "new"},
        {"op": "move", "path": "app", "destination": "lib"},
        {"op": "delete", "path": "lib/util/sum.c"},
    ]);
    assert!(serve(&scratch).refused("batch", json!({"changes": changes})).contains("Permission denied"));
    assert_eq!(snapshot(&scratch.root), before);
    set_mode(&scratch.path("app/util"), 0o755);
}

#[cfg(target_os = "linux")]
#[test]
fn a_tree_that_could_be_only_partly_removed_stays_whole() {
    let scratch = project();
    set_mode(&scratch.path("app/util"), 0o755);
    // Only the superuser can make a directory for somebody else.
    if std::os::unix::fs::chown(scratch.path("app/util"), Some(4321), None).is_err() {
        return;
    }
    let before = snapshot(&scratch.root);
    assert!(
        serve(&scratch).refused("delete", json!({"path": "app", "recursive": true})).contains("app/util is another")
    );
    assert_eq!(snapshot(&scratch.root), before);
}
