//! Changes where letter case does not count. That is so on macOS and Windows, and Linux needs a mount for it.

use crate::support::{Scratch, json, snapshot};

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs FUSE")]
fn names_keep_their_spelling_unless_a_move_changes_it() {
    let scratch = Scratch::new();
    #[cfg(target_os = "linux")]
    let _mount = crate::support::mount::Mount::caseless(&scratch.root);
    scratch.put("docs/readme", "text");
    assert!(scratch.path("DOCS").exists(), "the temporary directory must be one that ignores letter case");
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
