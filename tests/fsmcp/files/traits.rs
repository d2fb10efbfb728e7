//! What a file keeps besides its content.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use crate::support::{Scratch, json};

#[test]
fn a_replaced_file_keeps_its_mode_owner_and_attributes() {
    let scratch = Scratch::new();
    let path = scratch.put("run.sh", "old");
    // Only root can give a file away, and only some file systems have attributes.
    _ = chown(&path, Some(4321), Some(4321));
    _ = rustix::fs::setxattr(&path, "user.origin", b"test", rustix::fs::XattrFlags::empty());
    fs::set_permissions(&path, Permissions::from_mode(0o751)).unwrap();
    let traits = || {
        let (meta, mut value) = (fs::metadata(&path).unwrap(), [0; 4]);
        _ = rustix::fs::getxattr(&path, "user.origin", &mut value[..]);
        (meta.mode(), meta.uid(), meta.gid(), value)
    };
    let (before, mut client) = (traits(), scratch.serve(&[]));
    client.ok("edit_file", json!({"path": "run.sh", "edits": [{"oldText": "old", "newText": "new"}]}));
    client.ok("write_file", json!({"path": "run.sh", "content": "newer"}));
    assert_eq!(traits(), before);
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    client.refused("write_file", json!({"path": "run.sh", "content": "never"}));
}

#[test]
fn a_log_keeps_its_writer_and_a_hard_link_its_old_content() {
    let scratch = Scratch::new();
    let mut writer = File::options().append(true).open(scratch.put("log", "1")).unwrap();
    let mut client = scratch.serve(&[]);
    client.ok("write_file", json!({"path": "log", "content": "2", "append": true, "force": true}));
    writer.write_all(b"3").unwrap();
    drop(writer);
    client.ok("read_text_file", json!({"path": "log"}));
    fs::hard_link(scratch.path("log"), scratch.path("twin")).unwrap();
    assert!(client.ok("write_file", json!({"path": "log", "content": "new"})).text.contains("hard link"));
    assert_eq!([scratch.text("log"), scratch.text("twin")], ["new", "123"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_move_crosses_file_systems() {
    let Ok(elsewhere) = tempfile::tempdir_in("/dev/shm") else { return };
    let scratch = Scratch::new();
    fs::set_permissions(scratch.put("dir/tool", "x"), Permissions::from_mode(0o700)).unwrap();
    let (before, destination) = (crate::support::snapshot(&scratch.path("dir")), elsewhere.path().join("dir"));
    let mut client = scratch.serve(&[elsewhere.path().to_str().unwrap()]);
    client.ok("move_file", json!({"source": scratch.path("dir"), "destination": destination}));
    assert_eq!(crate::support::snapshot(&destination), before);
    assert!(!scratch.path("dir").exists());
}
