//! A file's pages join up to just what was asked for, however the next one is called.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::samples::SAMPLES;
use crate::support::{Client, Scratch, Value, json, seeded};

/// What a model does with the next page's arguments.
#[derive(Clone, Copy, Debug)]
enum Habit {
    Alone,
    OverTheFirst,
    OverTheLast,
}

/// The text of all the pages. Where lines are numbered, a line that is cut has its number only once.
fn joined(client: &mut Client, tool: &str, first: &Value, habit: Habit, budget: usize) -> String {
    let (mut text, mut arguments) = (String::new(), first.clone());
    loop {
        let reply = client.ok(tool, arguments.clone());
        assert!(reply.text.len() <= budget, "{}", reply.text);
        let page = match reply.body.split_once("[fsmcp: cut ") {
            Some((page, note)) if note.starts_with("mid-line") => page.strip_suffix('\n').unwrap(),
            Some((page, _)) => page,
            None => &reply.body,
        };
        let is_continued = first["lineNumbers"] == true && !text.is_empty() && !text.ends_with('\n');
        text += if is_continued { page.split_once(':').unwrap().1 } else { page };
        let Some(Value::Object(next)) = reply.next_page() else { return text };
        assert!(!page.is_empty() && text.len() < 1 << 20, "paging does not get on");
        arguments = match habit {
            Habit::Alone => json!({}),
            Habit::OverTheFirst => first.clone(),
            Habit::OverTheLast => arguments,
        };
        arguments.as_object_mut().unwrap().extend(next);
    }
}

#[test]
fn pages_join_up() {
    let scratch = Scratch::new();
    let budgets = [300, 420, 700].map(|bytes| bytes + scratch.root.as_os_str().len());
    let clients =
        budgets.map(|budget| RefCell::new(scratch.serve(&["--tools", "all", "--max-output", &budget.to_string()])));
    let line = (prop_oneof![4 => 0..3_usize, 1 => 10..30_usize], select(&["\n", "\r\n"][..]));
    let habit = select(&[Habit::Alone, Habit::OverTheFirst, Habit::OverTheLast][..]);
    let call = (0..7, 0..6_usize, 1..14_usize, any::<bool>(), habit, 0..3_usize);
    let cases = (select(&SAMPLES[..]), vec(line, 1..14), select(&["", "no ending"][..]), call);
    let outcome = TestRunner::new(seeded(120)).run(&cases, |(sample, lines, last, call)| {
        let (kind, skipped, count, numbered, habit, size) = call;
        let body: String = lines.iter().map(|(repeats, ending)| sample.phrase.repeat(*repeats) + ending).collect();
        let text = format!("> {}\n{body}{last}", sample.phrase);
        scratch.put("f", sample.file(&text));
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let (total, budget, prompt) = (lines.len(), budgets[size], sample.bytes("> ").len());
        let (mut first, range) = match kind {
            0 => (json!({}), 0..total),
            1 => (json!({"tail": count}), total.saturating_sub(count)..total),
            2 => (json!({"offset": skipped + 1, "limit": count}), skipped..skipped + count),
            3 => (json!({"offset": 1, "byteOffset": prompt}), 0..total),
            4 => (json!({"byteOffset": prompt, "limit": count}), 0..count),
            5 => (
                json!({"start_line": skipped, "end_line": skipped + count - 1, "max_size": budget}),
                skipped..skipped + count,
            ),
            _ => (json!({"byte_offset": prompt, "max_size": budget}), 0..total),
        };
        let (tool, numbered) = if kind < 5 { ("read_text_file", numbered) } else { ("read", false) };
        first["path"] = "f".into();
        if numbered {
            first["lineNumbers"] = true.into();
        }
        let shown = |(at, line): (usize, &&str)| {
            let line = if matches!(kind, 3 | 4 | 6) { line.trim_start_matches("> ") } else { line };
            if numbered { format!("{}:{line}", at + 1) } else { line.to_owned() }
        };
        let expected: String = lines.iter().enumerate().filter(|(at, _)| range.contains(at)).map(shown).collect();
        prop_assert_eq!(joined(&mut clients[size].borrow_mut(), tool, &first, habit, budget), expected);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn an_encoding_that_shows_only_late_holds_from_there_on() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&["--max-output", "9000"]);
    for sample in SAMPLES {
        let text = "plain\n".repeat(3000) + &format!("{}\n", sample.phrase).repeat(400);
        scratch.put("f", sample.file(&text));
        assert!(joined(&mut client, "read_text_file", &json!({"path": "f"}), Habit::Alone, 9000) == text, "{sample:?}");
    }
}

#[test]
fn a_cut_page_cannot_be_written_over_its_file() {
    let scratch = Scratch::new();
    let text = "a line of some length\n".repeat(10_000);
    scratch.put("f", &text);
    let mut client = scratch.serve(&[]);
    let page = client.ok("read_text_file", json!({"path": "f"})).body;
    assert!((29_000..=30_000).contains(&page.len()));
    client.refused("write_file", json!({"path": "./f", "content": page.replace("a line", "changed")}));
    client.refused("batch", json!({"changes": [{"op": "write", "path": "f", "content": page}]}));
    client.ok("write_file", json!({"path": "transcript", "content": page}));
    assert!(scratch.serve(&["--max-output", "0"]).ok("read_text_file", json!({"path": "f"})).text == text);
}

#[cfg(target_os = "linux")]
#[test]
fn parts_of_a_ten_gigabyte_file_take_little_memory() {
    use std::os::unix::fs::FileExt;

    const FAR: u64 = 10_000_000_000;
    let scratch = Scratch::new();
    let path = scratch.put("huge.log", (1..=3000).map(|number| format!("line {number}\n")).collect::<String>());
    std::fs::File::options().write(true).open(path).unwrap().write_all_at(b"\nnearly\nthe end\n", FAR).unwrap();
    let mut client = scratch.serve(&[]);
    let mut read = |mut arguments: Value| {
        arguments["path"] = "huge.log".into();
        client.call("read_text_file", arguments).body
    };
    assert_eq!(read(json!({"offset": 2999, "limit": 2})), "line 2999\nline 3000\n");
    assert_eq!(read(json!({"tail": 2})), "nearly\nthe end\n");
    assert_eq!(read(json!({"byteOffset": FAR + 1, "limit": 1})), "nearly\n");
    assert!(read(json!({"offset": 3001, "limit": 1})).contains("[fsmcp: cut mid-line"));
    assert!(read(json!({})).contains("`tail`"));
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.process.id())).unwrap();
    let kibibytes: u64 = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
    assert!(kibibytes < 80 << 10, "{kibibytes} KiB");
}
