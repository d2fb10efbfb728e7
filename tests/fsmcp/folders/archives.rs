//! Packing and unpacking, and archives that must be refused whole.

use std::fs;
use std::process::Command;

use tar::EntryType;

use crate::fixtures;
use crate::support::{Client, Scratch, json, snapshot};

fn serve(scratch: &Scratch) -> Client {
    scratch.serve(&["--tools", "standard,extra"])
}

fn with_tree() -> Scratch {
    let scratch = Scratch::new();
    scratch.put("tree/café/notes.txt", "notes");
    scratch.put(format!("tree/{}", "long".repeat(30)), "");
    fs::create_dir(scratch.path("tree/empty")).unwrap();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{PermissionsExt, symlink};
        fs::set_permissions(scratch.put("tree/run", "#!/bin/sh"), fs::Permissions::from_mode(0o750)).unwrap();
        fs::set_permissions(scratch.path("tree/café"), fs::Permissions::from_mode(0o700)).unwrap();
        symlink("../run", scratch.path("tree/café/link")).unwrap();
    }
    scratch
}

/// Each entry is a kind, a name, and its content or its link's target. Names are written unchecked.
fn tar(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (kind, name, text) in entries {
        let (mut header, (content, target)) =
            (tar::Header::new_gnu(), if kind.is_file() { (*text, "") } else { ("", *text) });
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.as_old_mut().linkname[..target.len()].copy_from_slice(target.as_bytes());
        header.set_entry_type(*kind);
        header.set_mode(0o644);
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn each_format_gives_back_what_it_took_as_one_change() {
    let scratch = with_tree();
    let mut client = serve(&scratch);
    for archive in ["t.zip", "t.tar", "t.tar.gz"] {
        client.ok("archive", json!({"action": "pack", "path": "tree", "destination": archive}));
        let listing = client.ok("archive", json!({"action": "list", "path": archive, "exclude": ["empty"]})).body;
        assert!(listing.contains("notes.txt (5 B)") && !listing.contains("empty"), "{listing}");
        let before = snapshot(&scratch.root);
        let change = client.ok("archive", json!({"action": "unpack", "path": archive})).change();
        assert_eq!(snapshot(&scratch.path("t/tree")), snapshot(&scratch.path("tree")), "{archive}");
        assert!(client.refused("archive", json!({"action": "unpack", "path": archive})).contains("`destination`"));
        client.refused("archive", json!({"action": "pack", "path": "tree", "destination": archive}));
        client.ok("undo", json!({"id": change}));
        assert_eq!(snapshot(&scratch.root), before);
    }
    client.ok("archive", json!({"action": "pack", "path": "tree", "destination": "backups/", "exclude": ["café"]}));
    assert!(!client.ok("archive", json!({"action": "list", "path": "backups/tree.zip"})).body.contains("notes"));
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "Wine has no git")]
fn archives_that_git_writes_unpack() {
    let scratch = Scratch::new();
    let (long, mut client) = (format!("d/{}", "é".repeat(60)), serve(&scratch));
    scratch.put(format!("repo/{long}"), "content");
    let git = |words: &[&str]| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]).args(words).env("HOME", &scratch.home);
        let inherited = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];
        let git = inherited.iter().fold(&mut git, |git, name| git.env_remove(name));
        assert!(git.current_dir(scratch.path("repo")).output().unwrap().status.success());
    };
    git(&["init"]);
    git(&["add", "."]);
    git(&["commit", "-m", "first"]);
    for format in ["zip", "tar", "tgz"] {
        git(&["archive", "-o", &format!("../a.{format}"), "HEAD"]);
        client.ok("archive", json!({"action": "unpack", "path": format!("a.{format}"), "destination": format}));
        assert_eq!(scratch.text(format!("{format}/{long}")), "content");
    }
}

#[test]
fn one_that_would_leave_or_pass_a_limit_is_refused_whole() {
    use EntryType::{Link, Regular, Symlink};
    let scratch = Scratch::new();
    let (fine, leaves) = ((Regular, "fine", "x"), "would lead out");
    let claiming = |size: u32| {
        let mut bytes = fixtures::zip(&[("fine", "x"), ("liar", "xyz")]);
        let entry = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    let mut client = serve(&scratch);
    for (bytes, expected) in [
        (fixtures::zip(&[("fine", "x"), ("../up", "x")]), leaves),
        (fixtures::zip(&[("fine", "x"), ("a\\..\\..\\up", "x")]), leaves),
        (tar(&[fine, (Regular, "a/../../up", "x")]), leaves),
        (tar(&[fine, (Symlink, "way", ".."), (Regular, "way/up", "x")]), leaves),
        (tar(&[fine, (Symlink, "here", "."), (Symlink, "way", "here/..")]), leaves),
        (tar(&[fine, (Link, "twin", "../archive")]), leaves),
        (tar(&[fine, (Symlink, "fine", "other")]), "already exists"),
        (tar(&[fine, (Regular, "GNUSparseFile.0/disk", "1\n0\n0\n")]), "sparse"),
        (tar(&[fine, (Regular, "cut", &"x".repeat(2000))])[..2000].to_vec(), "damaged"),
        (claiming(200 << 20), "200 times"),
        (claiming(1), "liar"),
        (b"no archive at all".to_vec(), "cannot be read as"),
    ] {
        scratch.put("archive", bytes);
        let before = snapshot(&scratch.root);
        let error = client.refused("archive", json!({"action": "unpack", "path": "archive", "destination": "out"}));
        assert!(error.contains(expected), "{error}");
        assert_eq!(snapshot(&scratch.root), before);
    }
}

#[test]
fn a_large_unpacking_has_a_short_reply() {
    let scratch = Scratch::new();
    scratch.put("many.zip", fixtures::zip(&(0..80).map(|number| (number.to_string(), "")).collect::<Vec<_>>()));
    let reply = serve(&scratch).ok("archive", json!({"action": "unpack", "path": "many.zip"}));
    assert!(reply.body.lines().count() == 50 && reply.text.contains("all 81 steps applied"), "{}", reply.text);
    assert_eq!(snapshot(&scratch.path("many")).len(), 80);
}

#[test]
fn a_tar_that_was_added_to_gives_each_file_s_newest_version() {
    let scratch = Scratch::new();
    scratch.put(
        "t.tar",
        tar(&[(EntryType::Regular, "a", "old"), (EntryType::Regular, "b", "b"), (EntryType::Regular, "a", "new")]),
    );
    serve(&scratch).ok("archive", json!({"action": "unpack", "path": "t.tar"}));
    assert_eq!([scratch.text("t/a"), scratch.text("t/b")], ["new", "b"]);
}
