//! A piped dry run is a patch with which `git apply` makes the very same change.

use crate::support::{Scratch, run, snapshot};

/// Checks the patch of a command that is run in `from`, when it is applied in `to`.
#[track_caller]
fn check(scratch: &Scratch, (from, to): (&str, &str), words: &[&str], input: &str) {
    let fsmcp = |more: &[&str]| run(scratch.command(words).args(more).current_dir(scratch.path(from)), input).expect(0);
    let contents = || -> Vec<_> {
        let files = snapshot(&scratch.root).into_iter().filter(|(path, _)| !path.starts_with(".git"));
        files.map(|(path, (_, content))| (path, content)).collect()
    };
    scratch.git("", &["init", "-q"], b"");
    let (before, patch) = (contents(), fsmcp(&["--dry-run"]).bytes);
    assert_eq!(contents(), before);
    fsmcp(&[]);
    let changed = contents();
    assert_ne!(changed, before);
    scratch.cli(&["undo"]);
    scratch.git(to, &["apply"], &patch);
    assert_eq!(contents(), changed);
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn in_every_encoding_and_ending() {
    let scratch = Scratch::new();
    let contents: [&[u8]; 6] = [
        b"one\n",
        b"one",
        b"one\r\ntwo\nthree\r\n",
        b"\xef\xbb\xbfone\n",
        b"caf\xe9 one cr\xe8me br\xfbl\xe9e\n",
        b"-- a\n++ b\none\rtwo\n",
    ];
    (0..).zip(contents).for_each(|(number, content)| _ = scratch.put(format!("{number}.txt"), content));
    check(&scratch, (".", "."), &["replace", "one", "1"], "");
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn under_odd_names() {
    let scratch = Scratch::new();
    let on_unix = ["quote\"d", "tab\tbed", "back\\slash", "new\nline", "trailing ", "x 2020-01-01 00:00:00"];
    for name in ["a b/c d.txt", "-dash", "日本.txt"].into_iter().chain(on_unix.into_iter().filter(|_| cfg!(unix))) {
        scratch.put(name, "one\n");
    }
    check(&scratch, (".", "."), &["replace", "one", "two"], "");
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn for_new_files_appends_and_backups() {
    let scratch = Scratch::new();
    check(&scratch, (".", "."), &["write", "new/dir/a.txt"], "one\ntwo");
    check(&scratch, (".", "."), &["write", "new/dir/a.txt", "--append"], " more\n");
    let patch = scratch.cli(&["edit", "new/dir/a.txt", "--old", "one", "--new", "1", "--backup", "--dry-run"]).bytes;
    scratch.git("", &["apply"], &patch);
    assert_eq!(scratch.text("new/dir/a.txt"), "1\ntwo more\n");
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn from_a_subdirectory() {
    let scratch = Scratch::new();
    scratch.put("sub/in.txt", "one\n");
    scratch.put("top.txt", "one\n");
    check(&scratch, ("sub", "sub"), &["edit", "in.txt", "--old", "one", "--new", "two"], "");
    check(&scratch, ("sub", "."), &["-a", "..", "edit", "../top.txt", "--old", "one", "--new", "two"], "");
}

#[test]
fn but_for_utf_16_which_is_explained() {
    let scratch = Scratch::new();
    scratch.put("wide.txt", b"\xff\xfeo\0n\0e\0");
    let refused = scratch.attempt(&["edit", "wide.txt", "--old", "one", "--new", "two", "--dry-run"]).expect(2);
    assert!(refused.stdout.is_empty() && refused.stderr.contains("UTF-16"), "{}", refused.stderr);
}
