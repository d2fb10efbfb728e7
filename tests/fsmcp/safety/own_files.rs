//! Walks take the user's own files, and only those.

use std::path::Path;

use crate::support::{Scratch, run};

fn git(scratch: &Scratch, words: &[&str]) {
    scratch.git("", words, b"");
}

/// The files in which a search from `directory`, the only allowed one, finds the word.
fn found(scratch: &Scratch, directory: &str, words: &[&str]) -> Vec<String> {
    let mut search = scratch.command([&["search", "-l", "word"], words].concat());
    run(search.current_dir(scratch.path(directory)), "").stdout.lines().map(|path| path.replace('\\', "/")).collect()
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn ignore_files_above_the_allowed_directory_count() {
    let scratch = Scratch::new();
    git(&scratch, &["init"]);
    scratch.put(".gitignore", "dist/\n/packages/app/gen.js\n");
    scratch.put(".git/info/exclude", "*.local\n");
    scratch.put("packages/.ignore", "*.snap\n");
    scratch.put(scratch.home.join(".config/git/ignore"), "*.swp\n");
    for name in ["main.js", "dist/a.js", "gen.js", "a.local", "a.snap", "a.swp"] {
        scratch.put(Path::new("packages/app").join(name), "word");
    }
    assert_eq!(found(&scratch, "packages/app", &[]), ["main.js"]);
    assert_eq!(found(&scratch, "packages/app", &["-I"]).len(), 6);
}

#[test]
fn dependencies_are_skipped_without_a_repository_unless_named() {
    let scratch = Scratch::new();
    scratch.put(".gitignore", "*.txt\n");
    scratch.put("py/pyvenv.cfg", "");
    scratch.put("target/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");
    scratch.put_each(
        &["a.txt", "node_modules/x/i.js", "node_modules/x/node_modules/y.js", "py/m.py", "target/o", ".hg/s"],
        "word",
    );
    assert_eq!(found(&scratch, "", &[]), ["a.txt"]);
    assert_eq!(found(&scratch, "", &["node_modules/x"]).len(), 2);
    assert_eq!(found(&scratch, "", &["py"]), ["py/m.py"]);
    let notes = scratch.cli(&["replace", "word", "other"]).stderr;
    assert!(notes.contains("(.hg, node_modules, py, target)"), "{notes}");
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn what_git_tracks_is_never_skipped_and_a_nested_worktree_is() {
    let scratch = Scratch::new();
    git(&scratch, &["init"]);
    scratch.put(".gitignore", "build/\n*.gen\n");
    scratch.put_each(&["build/kept", "build/junk", "a.gen", "b.gen", "node_modules/kept", "node_modules/junk"], "word");
    git(&scratch, &["add", "-f", "build/kept", "a.gen", "node_modules/kept"]);
    git(&scratch, &["commit", "-m", "first"]);
    git(&scratch, &["worktree", "add", "trees/feature"]);
    assert_eq!(found(&scratch, "", &[]), ["a.gen", "build/kept", "node_modules/kept"]);
    assert_eq!(found(&scratch, "trees/feature", &[]).len(), 3);
    assert!(!scratch.cli(&["search", "word"]).stderr.contains(".git"));
}

#[cfg(unix)]
#[test]
fn a_linked_directory_is_counted() {
    let scratch = Scratch::new();
    scratch.put("real/f", "word");
    std::os::unix::fs::symlink("real", scratch.path("link")).unwrap();
    assert_eq!(scratch.cli(&["search", "word", "--json"]).json()["skipped"]["linked_directory"]["count"], 1);
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn a_glob_brings_no_dependency_or_ignored_directory_back() {
    let scratch = Scratch::new();
    git(&scratch, &["init"]);
    scratch.put(".gitignore", "dist/\n");
    scratch.put_each(&["a", "dist/x/b", "dist/y/c", "node_modules/p/d"], "word");
    assert_eq!(found(&scratch, "", &["a", "dist", "node_modules"]), ["a"]);
    assert_eq!(found(&scratch, "", &["dist/x", "dist/y", "node_modules/p"]).len(), 3);
    scratch.cli(&["replace", "word", "other", "a", "dist", "node_modules"]);
    assert_eq!(found(&scratch, "", &["-I"]).len(), 3);
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn beside_a_bare_repository_the_worktrees_are_searched_and_it_is_not() {
    let scratch = Scratch::new();
    scratch.put("seed/a", "word");
    for words in [&["init"][..], &["add", "a"], &["commit", "-m", "word"], &["clone", "--bare", ".", "../top/store"]] {
        scratch.git("seed", words, b"");
    }
    scratch.put("top/.git", "gitdir: ./store\n");
    scratch.put("top/store/description", "word");
    scratch.git("top", &["worktree", "add", "feature"], b"");
    assert_eq!(found(&scratch, "top", &[]), ["feature/a"]);
}
