//! Changes where letter case does not count. On Linux, set `TMPDIR` to such a file system to have these run.

use crate::support::{Scratch, json, snapshot};

#[test]
fn names_keep_their_spelling_unless_a_move_changes_it() {
    let scratch = Scratch::new();
    scratch.put("docs/readme", "text");
    if !scratch.path("DOCS").exists() {
        return;
    }
    let (mut client, before) = (scratch.serve(&[]), snapshot(&scratch.root));
    let names =
        || snapshot(&scratch.root).into_keys().map(|name| name.file_name().unwrap().to_owned()).collect::<Vec<_>>();
    let step = |op, path, destination| json!({"op": op, "path": path, "destination": destination});
    for (changes, expected) in [
        (json!([{"op": "write", "path": "DOCS/README", "content": "new"}]), &["docs", "readme"][..]),
        (json!([{"op": "delete", "path": "docs/README"}]), &["docs"]),
        (json!([step("move", "docs/readme", "docs/README")]), &["docs", "README"]),
        (json!([step("move", "docs", "Docs")]), &["Docs", "readme"]),
        (json!([step("move", "docs", "between"), step("move", "between", "DOCS")]), &["DOCS", "readme"]),
    ] {
        let change = client.ok("batch", json!({"changes": changes})).change();
        assert_eq!(names(), expected);
        client.ok("undo", json!({"id": change}));
        assert_eq!(snapshot(&scratch.root), before, "{changes}");
    }
    assert!(client.refused("copy", json!({"source": "docs", "destination": "DOCS/inner"})).contains("into itself"));
}
