//! A file keeps its encoding, byte order mark, line endings and holes.

use crate::support::{Scratch, json, run};

#[test]
fn text_takes_the_form_of_the_file_that_it_replaces() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&["--tools", "all"]);
    let forms: [(&[u8], &[u8]); 5] = [
        (b"\xef\xbb\xbfa\r\nb\r\n", b"\xef\xbb\xbf\xc3\xa9\r\nz\r\n"),
        (b"\xff\xfea\0\n\0", b"\xff\xfe\xe9\0\n\0z\0\n\0"),
        (b"un caf\xe9 tr\xe8s serr\xe9\n", b"\xe9\nz\n"),
        (b"a\rb\r", b"\xc3\xa9\rz\r"),
        (b"mixed\r\nendings\n", b"\xc3\xa9\nz\n"),
    ];
    for (number, (old, new)) in forms.into_iter().enumerate() {
        for tool in ["write_file", "write"] {
            let path = scratch.put(format!("{tool}{number}"), old);
            client.ok(tool, json!({"path": path, "content": "é\nz\n"}));
            assert_eq!(scratch.bytes(&path), new, "{tool} {number}");
        }
    }
}

#[test]
fn text_that_the_files_encoding_cannot_hold_is_refused() {
    let scratch = Scratch::new();
    let (old, mut client) = (b"un caf\xe9 tr\xe8s serr\xe9\n", scratch.serve(&[]));
    scratch.put("f", old);
    assert!(client.refused("write_file", json!({"path": "f", "content": "日本\n"})).contains("`encoding`"));
    assert_eq!(scratch.bytes("f"), old);
}

#[test]
fn a_named_encoding_and_the_terminal_write_exactly_what_was_sent() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for (encoding, bytes) in [("utf-8", &b"\xc3\xa9\n"[..]), ("latin1", b"\xe9\n"), ("utf-16", b"\xff\xfe\xe9\0\n\0")] {
        let path = scratch.put(encoding, "\u{feff}a\r\n");
        client.ok("write_file", json!({"path": path, "content": "é\n", "encoding": encoding}));
        assert_eq!(scratch.bytes(encoding), bytes);
    }
    scratch.put("f", "\u{feff}a\r\n");
    run(&mut scratch.command(["write", "f"]), "é\n").expect(0);
    assert_eq!(scratch.text("f"), "é\n");
}

#[test]
fn an_appended_line_joins_only_the_sessions_own() {
    let scratch = Scratch::new();
    scratch.put("f", "name,n\r\nSmith,12");
    let mut client = scratch.serve(&[]);
    for content in ["3M,", "5\n", "Acme,7"] {
        client.ok("write_file", json!({"path": "f", "content": content, "append": true}));
    }
    scratch.serve(&[]).ok("write_file", json!({"path": "f", "content": "\nLast,1\n", "append": true}));
    assert_eq!(scratch.text("f"), "name,n\r\nSmith,12\r\n3M,5\r\nAcme,7\r\nLast,1\r\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_copy_keeps_its_holes() {
    use std::os::unix::fs::{FileExt, MetadataExt};
    let scratch = Scratch::new();
    let file = std::fs::File::create(scratch.path("disk.img")).unwrap();
    file.write_all_at(b"middle", 8 << 20).and_then(|()| file.set_len(24 << 20)).unwrap();
    scratch.cli(&["copy", "disk.img", "copy.img"]);
    assert!(scratch.bytes("copy.img") == scratch.bytes("disk.img"));
    assert!(scratch.path("copy.img").metadata().unwrap().blocks() <= file.metadata().unwrap().blocks() + 64);
}

#[test]
fn xml_is_written_as_it_declares() {
    let scratch = Scratch::new();
    let xml = |encoding: &str, body: &[u8]| {
        [format!("<?xml version='1.0' encoding='{encoding}'?>\n").as_bytes(), body].concat()
    };
    scratch.put("f", xml("ISO-8859-1", b"<a>tea</a>"));
    let mut client = scratch.serve(&[]);
    client.ok("edit_file", json!({"path": "f", "edits": [{"oldText": "tea", "newText": "café"}]}));
    assert_eq!(scratch.bytes("f"), xml("ISO-8859-1", b"<a>caf\xe9</a>"));
    let converted = String::from_utf8(xml("UTF-8", "<a>café</a>".as_bytes())).unwrap();
    client.ok("write_file", json!({"path": "f", "content": converted}));
    assert_eq!(scratch.text("f"), converted);
}
