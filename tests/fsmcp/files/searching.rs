//! Searching inside files: each parameter, and pages with context.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::support::{Scratch, Value, json, seeded};

#[test]
fn each_parameter_has_its_effect() {
    let scratch = Scratch::new();
    let top = scratch.put("main.c", "before\r\nint Count(x);\r\nafter\r\n").display().to_string();
    let deep = scratch.put("docs/guide.md", "counter\ncounters\n").display().to_string();
    let (in_top, in_deep) = (format!("{top}\n2:int Count(x);"), format!("{deep}\n1:counter\n2:counters"));
    let mut client = scratch.serve(&[]);
    for (more, expected) in [
        (json!({}), format!("{in_deep}\n\n{in_top}")),
        (json!({"case_sensitive": true}), in_deep.clone()),
        (json!({"word": true}), in_top.clone()),
        (json!({"recursive": false}), in_top.clone()),
        (json!({"exclude": ["docs"]}), in_top.clone()),
        (json!({"offset": 2}), in_top.clone()),
        (json!({"file_pattern": "*.{md,txt}"}), in_deep.clone()),
        (json!({"max_file_size": 20}), in_deep.clone()),
        (json!({"max_results": 2, "timeout_secs": 100}), in_deep),
        (json!({"root_path": "main.c", "max_file_size": 1}), in_top.clone()),
        (json!({"pattern": r"\);$", "regex": true}), in_top),
        (json!({"pattern": "t(x", "context_lines": 1}), format!("{top}\n1-before\n2:int Count(x);\n3-after")),
        (json!({"output": "files"}), format!("{deep}\n{top}")),
        (json!({"output": "count"}), format!("{deep}:2\n{top}:1")),
        (json!({"pattern": "absent"}), "No matches found".to_owned()),
    ] {
        let mut arguments = json!({"root_path": ".", "pattern": "count"});
        arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        assert_eq!(client.ok("search", arguments).body, expected, "{more}");
    }
    assert!(
        client.refused("search", json!({"path": ".", "pattern": "[a", "regex": true})).contains("regular expression")
    );
}

#[test]
fn a_minified_line_is_a_window_and_what_was_skipped_is_counted() {
    let scratch = Scratch::new();
    scratch.put("app.min.js", format!("{0}target{0}", "é".repeat(20_000)));
    scratch.put("blob", "\0target");
    scratch.put("huge", "target\n".repeat(20_000));
    let reply = scratch.serve(&[]).ok("search", json!({"path": ".", "pattern": "target", "max_file_size": 100_000}));
    assert!(reply.body.contains("\n1:…é") && reply.body.contains("étargeté") && reply.body.len() < 800);
    assert!(reply.text.contains("skipped 1 too large (huge)") && reply.text.contains("skipped 1 binary (blob)"));
}

#[test]
fn pages_hold_each_match_once_with_its_context() {
    let scratch = Scratch::new();
    let client = RefCell::new(scratch.serve(&["--max-output", "900"]));
    let cases = (vec(vec(prop::bool::weighted(0.3), 0..40), 3), 0..4_usize, 1..30_usize);
    let outcome = TestRunner::new(seeded(60)).run(&cases, |(files, context, most)| {
        let line = |is_match: bool| if is_match { "a line with the needle in it" } else { "a line of plain hay" };
        let mut expected = Vec::new();
        for (name, lines) in files.iter().enumerate() {
            scratch.put(
                name.to_string(),
                lines.iter().map(|is_match| format!("{}\n", line(*is_match))).collect::<String>(),
            );
            expected.extend((1..).zip(lines).filter(|(_, is_match)| **is_match).map(|(number, _)| (name, number)));
        }
        let mut found: Vec<(usize, usize)> = Vec::new();
        let mut next: Option<Value> =
            Some(json!({"path": ".", "pattern": "needle", "context_lines": context, "max_results": most}));
        while let Some(arguments) = next.filter(|_| !expected.is_empty()) {
            let reply = client.borrow_mut().ok("search", arguments);
            for section in reply.body.split("\n\n") {
                let (path, lines) = section.split_once('\n').unwrap();
                let name: usize = path[path.len() - 1..].parse().unwrap();
                let numbered = |text: &str| {
                    let (number, rest) = text.split_once([':', '-']).unwrap();
                    let number: usize = number.parse().unwrap();
                    assert_eq!(rest, line(files[name][number - 1]));
                    (number, text.contains(':'))
                };
                let (shown, marks): (Vec<usize>, Vec<bool>) = lines.lines().map(numbered).unzip();
                let matches: Vec<usize> =
                    shown.iter().zip(marks).filter(|(_, mark)| *mark).map(|(at, _)| *at).collect();
                let is_near = |number: &usize| matches.iter().any(|at| at.abs_diff(*number) <= context);
                prop_assert_eq!(&shown, &(1..=files[name].len()).filter(is_near).collect::<Vec<_>>(), "{}", reply.text);
                found.extend(matches.into_iter().map(|number| (name, number)));
            }
            next = reply.next_page();
        }
        prop_assert_eq!(found, expected);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_page_deep_in_one_long_file_has_its_context() {
    let scratch = Scratch::new();
    let path = scratch.put("log", "hay\nhay\nneedle\n".repeat(3000));
    let mut client = scratch.serve(&[]);
    for offset in [0, 681, 682, 683, 1364, 1365, 1366, 2998] {
        let arguments =
            json!({"path": "log", "pattern": "needle", "context_lines": 2, "max_results": 1, "offset": offset});
        let reply = client.ok("search", arguments);
        let [a, b, c, d, e] = [1, 2, 3, 4, 5].map(|step| 3 * offset + step);
        assert_eq!(reply.body, format!("{}\n{a}-hay\n{b}-hay\n{c}:needle\n{d}-hay\n{e}-hay", path.display()));
        assert_eq!(reply.next_page().unwrap()["offset"], offset + 1);
    }
}
