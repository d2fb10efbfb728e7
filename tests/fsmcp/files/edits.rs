//! How an edit finds its place, fits in, and explains a miss.

use crate::support::{Scratch, json};

/// Each case is a file, the text to find, the new text, and the file afterwards.
fn assert_edits(cases: &[[&str; 4]], is_reindented: bool) {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for [before, old, new, after] in cases {
        scratch.put("f", before);
        let reply = client.ok("edit_file", json!({"path": "f", "edits": [{"oldText": old, "newText": new}]}));
        assert_eq!(scratch.text("f"), *after, "{old:?} in {before:?}");
        assert_eq!(reply.text.contains("re-indented"), is_reindented, "{old:?}");
    }
}

#[test]
fn an_exact_match_keeps_the_endings_around_it() {
    let cases = [
        ["a\r\nb\r\n", "a\nb", "a\nx\nb", "a\r\nx\r\nb\r\n"],
        ["a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"],
        ["a\r\nb\nc\r\n", "b", "1\n2", "a\r\n1\n2\nc\r\n"],
        ["a\r\nb\nc\r\nd", "a\nb\nc\nd", "a\nb\nc\nd\ne", "a\r\nb\nc\r\nd\r\ne"],
        ["a\r\nb\r\n", "\nb", "", "a\r\n"],
        ["a\rb\r", "b", "c", "a\rc\r"],
        ["\u{feff}a\n", "\u{feff}a", "\u{feff}b", "\u{feff}b\n"],
        ["cost: ?", "?", r"$& $1 $$ \1", r"cost: $& $1 $$ \1"],
    ];
    assert_edits(&cases, false);
}

#[test]
fn a_match_but_for_whitespace_takes_the_indentation_of_the_file() {
    let cases = [
        [
            "all:\n\tcc a.c\n",
            "all:\n    cc a.c",
            "all:\n    cc a.c\n    strip a\nclean:\n    rm a",
            "all:\n\tcc a.c\n\tstrip a\nclean:\n\trm a\n",
        ],
        [
            "class A:\n    def f():\n        go()\n",
            "def f():\n    go()",
            "def f():\n    if ok:\n        go()\n\n    stop()",
            "class A:\n    def f():\n        if ok:\n            go()\n\n        stop()\n",
        ],
        [
            "a {\n    b {\n        c\n    }\n}\n",
            "b {\n  c\n}",
            "b {\n  d {\n    c\n  }\n}",
            "a {\n    b {\n        d {\n            c\n        }\n    }\n}\n",
        ],
        ["a:\n  b:\n    c: 1\n", "\tb:\n\t\tc: 1", "\tb:\n\t\tc:\n\t\t\td: 1", "a:\n  b:\n    c:\n      d: 1\n"],
        [
            "{\r\n\t\tx();\r\n}",
            "    x();\n",
            "    if (y) {\n        x();\n    }\n",
            "{\r\n\t\tif (y) {\r\n\t\t\tx();\r\n\t\t}\r\n}",
        ],
        ["f(\n\t\tx\n\t)\n", "        x\n    )", "        x\n    )\nend", "f(\n\t\tx\n\t)\nend\n"],
        ["a\n\t\tx\n\t\ty\n", "x\n        y", "x\n        if q:\n            y", "a\n\t\tx\n\t\tif q:\n\t\t\ty\n"],
        ["keep  \n\told\n", "keep\n  old", "keep\n  new", "keep  \n\tnew\n"],
        ["a\n\tgone\nb\n", "  gone\n", "", "a\nb\n"],
        ["\t/*\n\t * a\n\t */\n", "/*\n * a\n */", "/*\n * a\n * b\n */", "\t/*\n\t * a\n\t * b\n\t */\n"],
    ];
    assert_edits(&cases, true);
}

#[test]
fn a_doubtful_edit_is_refused_with_what_is_needed_to_mend_it() {
    let scratch = Scratch::new();
    let before = "fn total(a: u8) {\n\tsum += a;\n}\nlet name = “x”;\n\tsum += a;\naaa\n";
    scratch.put("f", before);
    let mut client = scratch.serve(&[]);
    for (old, expected) in [
        ("sum += a;", "2 matches, at lines 2, 5"),
        ("  sum += a;", "2 matches, at lines 2, 5"),
        ("aa", "2 matches"),
        ("", "is empty"),
        ("fn  total(a: u8) {", "\n1:fn total(a: u8) {\n"),
        ("fn total(a: u8) {\n\tsum -= a;\n}", "on line 2, where the file has '+' for your '-'"),
        ("let name = \"x\";", "has '\\u{201c}' for your"),
        ("sum += a;\naaa\n\n", "goes on with a blank line"),
        ("QQQQ", "nor anything like it"),
    ] {
        let edits = json!([{"oldText": "}", "newText": "}"}, {"oldText": old, "newText": "x"}]);
        let error = client.refused("edit_file", json!({"path": "f", "edits": edits}));
        assert!(error.contains("Edit 2 of 2") && error.contains(expected), "{error}");
    }
    assert_eq!(scratch.text("f"), before);
    client.ok(
        "edit_file",
        json!({"path": "f", "edits": [{"oldText": "  sum += a;\n", "newText": "", "replaceAll": true}]}),
    );
    assert_eq!(scratch.text("f"), before.replace("\tsum += a;\n", ""));
}

#[test]
fn a_miss_in_a_long_file_finds_its_lines() {
    let scratch = Scratch::new();
    let lines: Vec<String> = (1..=50_000).map(|number| format!("let value_{number} = {number};\n")).collect();
    scratch.put("f", lines.concat());
    let old = lines[40_000..40_200].concat().replace("= 40100", "= 7");
    let error =
        scratch.serve(&[]).refused("edit_file", json!({"path": "f", "edits": [{"oldText": old, "newText": ""}]}));
    assert!(error.contains("\n40100:let value_40100 = 40100;\n"), "{error}");
}

#[test]
fn lines_that_end_in_cr_alone_are_lines_in_every_tool() {
    let scratch = Scratch::new();
    let (path, mut client) = (scratch.put("old.csv", "a,1\rb,2\r"), scratch.serve(&[]));
    assert_eq!(client.ok("read_text_file", json!({"path": path, "tail": 1})).body, "b,2\r");
    assert!(client.ok("search", json!({"path": ".", "pattern": "^b", "regex": true})).body.ends_with("\n2:b,2"));
    client.ok("edit_file", json!({"path": path, "edits": [{"oldText": "a,1\nb,2", "newText": "b,2\nc,3"}]}));
    client.ok("write_file", json!({"path": path, "content": "d,4\n", "append": true}));
    client.ok("replace", json!({"path": ".", "pattern": "3$", "replacement": "9", "regex": true}));
    assert_eq!(scratch.text("old.csv"), "b,2\rc,9\rd,4\r");
    assert_eq!(scratch.cli(&["read", "old.csv", "--head", "2"]).stdout, "b,2\rc,9\r");
}
