//! Which entries a walk takes: globs, and git's ignore rules with the `ignore` crate's walker as the oracle.

use std::cell::RefCell;
use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use crate::support::{Scratch, json, seeded};

#[test]
fn globs_are_one_dialect() {
    let scratch = Scratch::new();
    scratch.put_each(&["Top.js", "app/[id]/page.tsx", "app/i/x.ts", "lib/app/deep.js"], "");
    let mut client = scratch.serve(&[]);
    for (pattern, exclude, expected) in [
        ("*.js", "", &["Top.js", "lib/app/deep.js"][..]),
        ("*.js", "lib", &["Top.js"]),
        ("*.js", "**/app/**", &["Top.js"]),
        ("**/*.{ts,tsx}", "", &["app/[id]/page.tsx", "app/i/x.ts"]),
        ("app/*", "", &["app/[id]", "app/i"]),
        ("app/[id]/*", "", &["app/[id]/page.tsx", "app/i/x.ts"]),
        ("TOP", "", &["Top.js"]),
    ] {
        let found =
            client.ok("search_files", json!({"path": ".", "pattern": pattern, "excludePatterns": exclude})).body;
        let expected: Vec<String> = expected.iter().map(|name| scratch.path(name).display().to_string()).collect();
        assert_eq!(found, expected.join("\n"), "{pattern} without {exclude}");
    }
}

#[test]
fn what_git_ignores_is_skipped_unless_it_is_named_or_asked_for() {
    let scratch = Scratch::new();
    scratch.put(".gitignore", "build/\n");
    scratch.put_each(&["build/out", ".hidden"], "word");
    let mut client = scratch.serve(&[]);
    let mut found = |path, all| {
        let arguments = json!({"path": path, "pattern": "word", "output": "files", "include_ignored": all});
        client.ok("search", arguments).body.lines().count()
    };
    assert_eq!(found(".", false), 2, "outside a repository nothing is ignored");
    scratch.put(".git/HEAD", "");
    assert_eq!([found(".", false), found(".", true), found("build", false)], [1, 2, 1]);
}

#[test]
fn walks_agree_with_the_ignore_crate() {
    let scratch = Scratch::new();
    let client = RefCell::new(scratch.serve(&[]));
    let directory = || vec(select(&["a", "b", "gen", ".c"][..]), 0..4).prop_map(|names| names.join("/"));
    let file = (directory(), select(&["x.log", "keep.log", "y.txt", "z", ".w"][..]));
    let rules = [
        "*.log",
        "!keep.log",
        "gen/",
        "/a",
        "!a",
        "b/*",
        "!b/gen",
        "**/b/z",
        "a/**/y.txt",
        "z/",
        ".*",
        "# x.log",
        "[yz]*",
        "*",
        "!*/",
        "y.txt ",
        "z\r",
    ];
    let holder = prop_oneof![5 => Just(".gitignore"), 1 => Just(".git/info/exclude")];
    let cases = (vec(file, 1..25), vec((directory(), holder, vec(select(rules.to_vec()), 1..5)), 1..6));
    let outcome = TestRunner::new(seeded(120)).run(&cases, |(files, rule_files)| {
        let top = scratch.path("repo");
        _ = fs::remove_dir_all(&top);
        scratch.put("repo/.git/HEAD", "");
        files.iter().for_each(|(directory, name)| _ = scratch.put(format!("repo/{directory}/{name}"), ""));
        for (directory, holder, rules) in rule_files {
            scratch.put(format!("repo/{directory}/{holder}"), rules.join("\n") + "\n");
        }
        let mut oracle = ignore::WalkBuilder::new(&top);
        oracle.hidden(false).ignore(false).git_global(false).filter_entry(|entry| entry.file_name() != ".git");
        let entries = oracle.sort_by_file_name(Ord::cmp).build().skip(1);
        let expected: Vec<String> = entries.map(|entry| entry.unwrap().path().display().to_string()).collect();
        let found = client.borrow_mut().ok("search_files", json!({"path": top, "pattern": "*"})).body;
        prop_assert_eq!(found.lines().filter(|line| *line != "No matches found").collect::<Vec<_>>(), expected);
        Ok(())
    });
    outcome.unwrap();
}
