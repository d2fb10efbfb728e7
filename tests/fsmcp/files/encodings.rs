//! Reading, searching, editing and appending all see one text, and keep a file's encoding.

use super::samples::SAMPLES;
use crate::support::{Scratch, json};

#[test]
fn every_operation_works_in_every_encoding() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for sample in SAMPLES {
        let (phrase, name) = (sample.phrase, sample.encoding.name());
        let text = format!("first\r\n{phrase}\r\nlast\r\n");
        let path = scratch.put("f", sample.file(&text));
        let read = client.ok("read_text_file", json!({"path": "f"}));
        assert_eq!(read.body, text);
        assert_eq!(read.text.contains(name), name != "UTF-8", "{}", read.text);
        assert_eq!(read.text.contains("at a guess"), name != "UTF-8" && sample.bom.is_empty());
        assert_eq!(client.ok("read_text_file", json!({"path": "f", "tail": 2})).body, format!("{phrase}\r\nlast\r\n"));
        let found = client.ok("search", json!({"path": ".", "pattern": phrase})).body;
        assert_eq!(found, format!("{}\n2:{phrase}", path.display()));

        let edit = json!({"oldText": format!("{phrase}\nlast"), "newText": format!("{phrase}\n{phrase}!\nend")});
        assert!(client.ok("edit_file", json!({"path": "f", "edits": [edit]})).body.contains(&format!("+{phrase}!")));
        client.ok("write_file", json!({"path": "f", "content": format!("\u{feff}{phrase}\n"), "append": true}));
        client.ok("replace", json!({"path": ".", "pattern": "first", "replacement": phrase}));
        let expected = format!("{phrase}\r\n{phrase}\r\n{phrase}!\r\nend\r\n{phrase}\r\n");
        assert_eq!(scratch.bytes("f"), sample.file(&expected), "{name}");

        client.ok("write_file", json!({"path": "f", "content": format!("{phrase}\n{phrase}\n")}));
        assert_eq!(scratch.bytes("f"), sample.file(&format!("{phrase}\r\n{phrase}\r\n")), "{name}");
        client.ok("write_file", json!({"path": "f", "content": phrase, "encoding": "utf-8"}));
        assert_eq!(scratch.text("f"), phrase);
    }
}

#[test]
fn text_that_the_encoding_cannot_hold_is_refused() {
    let scratch = Scratch::new();
    let before = SAMPLES[4].file(SAMPLES[4].phrase);
    scratch.put("f", &before);
    let mut client = scratch.serve(&[]);
    let error = client.refused("edit_file", json!({"path": "f", "edits": [{"oldText": "un", "newText": "a → b"}]}));
    assert!(error.contains("windows-1252 at a guess, cannot hold \"→\""), "{error}");
    client.refused("write_file", json!({"path": "f", "content": "→", "append": true}));
    assert_eq!(scratch.bytes("f"), before);
    scratch.put("torn", b"\xff\xfea\0b");
    assert!(client.refused("write_file", json!({"path": "torn", "content": "c", "append": true})).contains("half a"));
}

#[test]
fn a_named_encoding_beats_the_guess() {
    let scratch = Scratch::new();
    scratch.put("short", b"\xe4\xe0");
    scratch.put("wide", SAMPLES[2].bytes("no mark\n"));
    let mut client = scratch.serve(&[]);
    assert_eq!(client.ok("read_text_file", json!({"path": "short", "encoding": "cp1251"})).body, "да");
    client.ok(
        "edit_file",
        json!({"path": "wide", "encoding": "utf_16_le", "edits": [{"oldText": "no", "newText": "a"}]}),
    );
    assert_eq!(scratch.bytes("wide"), SAMPLES[2].bytes("a mark\n"));
}

#[test]
fn binary_content_is_described_and_not_shown() {
    let scratch = Scratch::new();
    let image = crate::fixtures::image("png", 4, 4);
    scratch.put("picture.txt", &image);
    let error = scratch.serve(&[]).refused("read_text_file", json!({"path": "picture.txt"}));
    assert!(error.contains(&format!("(image/png, {} bytes)", image.len())) && error.contains("read_media_file"));
}

#[test]
fn a_few_bad_bytes_do_not_make_utf_8_into_another_encoding() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for word in ["naïve", "✓ done", "日本語"] {
        let file = |value: &str| [word.as_bytes(), b"\n\xff\xfe\x80\nkey=", value.as_bytes()].concat();
        scratch.put("f", file("1"));
        assert!(client.ok("read_text_file", json!({"path": "f"})).body.starts_with(word));
        client.ok("edit_file", json!({"path": "f", "edits": [{"oldText": "=1", "newText": "=é"}]}));
        assert_eq!(scratch.bytes("f"), file("é"));
    }
}

#[test]
fn text_is_appended_to_a_log_with_a_hole_but_not_to_binary() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    let append = json!({"path": "f", "content": "é\n", "append": true});
    scratch.put("f", b"w\0i\0d\0e\0");
    assert!(client.refused("write_file", append.clone()).contains("binary"));
    scratch.put("f", [&[0; 10_000][..], b"line\n"].concat());
    client.ok("write_file", append);
    assert!(scratch.text("f").ends_with("line\né\n"));
}

#[test]
fn the_head_of_a_crlf_file_has_no_half_ending() {
    let scratch = Scratch::new();
    let path = scratch.put("f", "one\r\ntwo\r\nthree\r\n");
    assert_eq!(
        scratch.serve(&[]).ok("read_text_file", json!({"path": path, "head": 2, "encoding": "cp949"})).body,
        "one\r\ntwo"
    );
}
