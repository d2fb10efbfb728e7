//! The note on a change that breaks a file's syntax.

use super::SHAPES;
use crate::support::{Scratch, json};

#[test]
fn only_an_added_error_is_noted_with_its_line() {
    let functions: String =
        (0..200).map(|number| format!("int f{number}(void)\n{{\n\treturn {number};\n}}\n\n")).collect();
    let broken = format!("{SHAPES}def (\n");
    let cases = [
        ("a.json", "{\n\"a\": 1,\n\"b\": 2\n}", "1,", "1", Some(3)),
        ("a.json", "{\n\"a\": 1\n}", "1", "1,", Some(3)),
        ("a.json", "{ // why\n\"a\": 1,\n}", "1", "2", None),
        ("tsconfig.json", "{\n\"a\": 1\n}", "1", "1, // why", None),
        ("a.toml", "a = 1\nb = 2\n", "b", "a", Some(2)),
        ("a.yaml", "a:\n  b: 1\n  c: 2\n", "  c", "   c", Some(3)),
        ("a.py", SHAPES, "total(shapes):", "total(shapes:", Some(16)),
        ("a.py", SHAPES, "        return self.side", "        x = 1\n          return self.side", Some(14)),
        ("a.py", &broken, "Its size", "How big", None),
        ("a.c", &functions, "return 100;", "return 100", Some(503)),
        ("a.c", &functions, "return 100;", "list_for_each(a, b) {\n\t\tgo();\n\t}", None),
        ("a.rs", "fn a() {\n    let old_name = 1;\n}\n", "old_name", "new_name", None),
        ("a.rs", "fn a() {\n    let old_name = 1;\n}\n", "old_name", "new name", Some(2)),
        ("a.txt", "(a)", ")", "", None),
    ];
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    for (name, text, old, new, line) in cases {
        let reply =
            client.ok("edit_file", json!({"path": scratch.put(name, text), "oldText": old, "newText": new})).text;
        let noted = line.map_or(!reply.contains("syntax"), |line| {
            reply.contains("syntax") && reply.contains(&format!("line {line}:"))
        });
        assert!(noted, "{name}: {reply}");
    }
    assert!(client.ok("write_file", json!({"path": "new.rs", "content": "fn a() {\n"})).text.contains("syntax"));
}

#[test]
fn the_first_files_that_a_change_breaks_are_named_in_order() {
    let scratch = Scratch::new();
    for number in 10..26 {
        scratch.put(format!("f{number}.json"), if number % 2 == 0 { "[\"word\"]" } else { "[1, \"a\", word]" });
    }
    let arguments = json!({"path": ".", "pattern": "word", "replacement": "w\"", "dry_run": true});
    let reply = scratch.serve(&[]).ok("replace", arguments).text;
    let named = regex::Regex::new(r"syntax error in .*f(\d+)\.json").unwrap();
    let named: Vec<_> = named.captures_iter(&reply).map(|note| note[1].to_owned()).collect();
    assert_eq!(named, ["10", "12", "14", "16", "18"]);
    assert!(reply.contains("the syntax of 3 other files"), "{reply}");
}
