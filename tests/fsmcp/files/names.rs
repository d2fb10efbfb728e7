//! Paths as people and models spell them.

use std::fs;

use crate::support::{SECRET, Scratch, json, snapshot};

#[test]
fn home_and_relative_paths() {
    let scratch = Scratch::new();
    scratch.put("both", "root");
    scratch.put("src/only", "");
    fs::write(scratch.home.join("both"), "home").unwrap();
    let mut client = scratch.serve(&["~"]);
    assert_eq!(client.ok("read_text_file", json!({"path": "~/both"})).body, "home");
    let error = client.refused("read_text_file", json!({"path": "both"}));
    assert!([&scratch.home, &scratch.root].iter().all(|top| error.contains(top.join("both").to_str().unwrap())));
    client.ok("write_file", json!({"path": "src/new", "content": "x"}));
    assert_eq!(scratch.text("src/new"), "x");
}

#[test]
fn a_lookalike_name_is_taken_and_a_near_one_suggested() {
    let scratch = Scratch::new();
    scratch.put("re\u{301}sume\u{301}/at 9.41\u{202f}AM.txt", "found");
    scratch.put("a b", "plain");
    scratch.put("a\u{a0}b", "unbreakable");
    scratch.put("settings.json", "");
    let mut client = scratch.serve(&[]);
    for (path, expected) in [("résumé/at 9.41 AM.txt", "found"), ("a b", "plain"), ("a\u{a0}b", "unbreakable")] {
        assert_eq!(client.ok("read_text_file", json!({"path": path})).body, expected);
    }
    assert!(client.refused("read_text_file", json!({"path": "setings.json"})).contains("settings.json"));
}

#[test]
fn a_rename_may_change_only_letter_case() {
    let scratch = Scratch::new();
    scratch.put("readme", "x");
    let mut client = scratch.serve(&[]);
    client.ok("move_file", json!({"source": "readme", "destination": "README"}));
    assert_eq!(client.ok("list_directory", json!({"path": "."})).body, "[FILE] README");
}

#[test]
fn what_is_outside_is_denied_whether_or_not_it_exists() {
    let scratch = Scratch::new();
    scratch.put("mine", "");
    let (before, mut client) = (snapshot(&scratch.outside), scratch.serve(&["--tools", "all"]));
    for directory in [scratch.outside.to_str().unwrap(), "../project-not"] {
        let errors = ["secret.txt", "absent.txt"].map(|name| {
            let path = format!("{directory}/{name}");
            let calls = [
                ("read_text_file", json!({"path": path})),
                ("info", json!({"path": path})),
                ("search", json!({"path": path, "pattern": "c"})),
                ("write_file", json!({"path": path, "content": ""})),
                ("copy", json!({"source": path, "destination": "got"})),
                ("move_file", json!({"source": "mine", "destination": path})),
                ("delete", json!({"path": path, "force": true})),
                ("diff", json!({"left": "mine", "right": path})),
            ];
            calls.map(|(tool, arguments)| client.refused(tool, arguments).replace(name, ""))
        });
        assert_eq!(errors[0], errors[1]);
        assert!(errors[0].iter().all(|error| error.contains("Access denied") && !error.contains(SECRET)));
    }
    assert_eq!(snapshot(&scratch.outside), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_plain_text_is_listed_on_one_line_and_taken_back() {
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new();
    scratch.put(std::ffi::OsStr::from_bytes(b"na\xefve"), "word");
    scratch.put("two\nlines", "word");
    let mut client = scratch.serve(&[]);
    let listing = client.ok("list_directory", json!({"path": "."})).body;
    assert_eq!(listing, "[FILE] na\\xEFve\n[FILE] two\\nlines");
    for line in listing.lines() {
        assert_eq!(client.ok("read_text_file", json!({"path": line.strip_prefix("[FILE] ")})).body, "word");
    }
    assert_eq!(client.ok("search", json!({"path": ".", "pattern": "word", "output": "files"})).body.lines().count(), 2);
    assert!(client.refused("write_file", json!({"path": r"C:\Users\me\f.txt", "content": ""})).contains("Windows"));
}
