//! Commands as a shell gives them their paths and their input.

use std::process::Stdio;

use crate::support::{Scratch, run, snapshot};

#[test]
fn replace_refuses_piped_text_but_not_an_empty_or_idle_input() {
    let scratch = Scratch::new();
    let text = scratch.put("f", "a");
    let replace = |old: &str, new: &str| scratch.command(["replace", old, new]);
    run(&mut replace("a", "b"), "a\n").expect(2);
    assert_eq!(replace("a", "b").stdin(std::fs::File::open(text).unwrap()).output().unwrap().status.code(), Some(2));
    run(&mut replace("a", "b"), "").expect(0);
    assert!(replace("b", "c").stdin(Stdio::null()).output().unwrap().status.success());
    let mut idle = replace("c", "d").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let _held_open = idle.stdin.take();
    assert!(idle.wait().unwrap().success());
    run(replace("d", "e").arg("f"), "meant for the calling script").expect(0);
    assert_eq!(scratch.text("f"), "e");
}

#[test]
fn a_glob_may_name_files_of_every_kind() {
    let scratch = Scratch::new();
    scratch.put_each(&["a", "dir/b", "id_rsa", "unnamed"], "old\n");
    scratch.put("blob", b"old\0");
    let glob = ["a", "blob", "dir", "dir/b", "id_rsa"];
    let searched = scratch.cli(&[&["search", "-l", "old"], &glob[..]].concat());
    assert!(searched.stdout.starts_with("a\n") && searched.stderr.contains("denied"), "{}", searched.stderr);
    scratch.cli(&[&["replace", "old", "old!"], &glob[..]].concat());
    assert_eq!(
        ["a", "dir/b", "id_rsa", "unnamed"].map(|name| scratch.text(name)),
        ["old!\n", "old!\n", "old\n", "old\n"]
    );
    assert_eq!(scratch.cli(&["list", "a", "dir"]).stdout.replace('\\', "/"), "a\ndir/b\n");
    run(&mut scratch.command(["replace", "old", "new", "a", "missing"]), "").expect(2);
}

#[cfg(unix)]
#[test]
fn a_stray_link_does_not_end_a_glob() {
    let scratch = Scratch::new();
    scratch.put("z", "old");
    std::os::unix::fs::symlink("nowhere", scratch.path("dangling")).unwrap();
    std::os::unix::fs::symlink(&scratch.outside, scratch.path("out")).unwrap();
    for command in [&["list"][..], &["search", "-l", "old"]] {
        assert_eq!(scratch.cli(&[command, &["dangling", "out", "z"]].concat()).stdout, "z\n");
    }
}

#[test]
fn several_sources_move_into_a_directory_or_not_at_all() {
    let scratch = Scratch::new();
    scratch.put_each(&["a", "b", "c", "other/a", "box/keep"], "");
    let before = snapshot(&scratch.root);
    run(&mut scratch.command(["move", "a", "b", "c", "--overwrite"]), "").expect(2);
    run(&mut scratch.command(["move", "a", "other/a", "box", "--overwrite"]), "").expect(2);
    assert_eq!(snapshot(&scratch.root), before);
    scratch.cli(&["move", "a", "b", "box"]);
    assert_eq!(scratch.cli(&["list", "box"]).stdout, "a\nb\nkeep\n");
    scratch.cli(&["undo"]);
    assert_eq!(snapshot(&scratch.root), before);
}
