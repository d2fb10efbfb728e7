//! What a person at a terminal sees and is asked.

use super::pty::Terminal;
use crate::support::{Scratch, json};

const CTRL_C: &str = "\x03";

fn plain(scratch: &Scratch, words: &[&str]) -> String {
    let mut command = scratch.command(words);
    command.env("NO_COLOR", "1");
    Terminal::run(command).end(0)
}

fn has_cursor(shown: &str) -> bool {
    shown.rfind("\x1b[?25h") >= shown.rfind("\x1b[?25l")
}

#[test]
fn tables_fit_the_width_and_give_sizes_with_units() {
    let scratch = Scratch::new();
    scratch.put("a.txt", [b'x'; 2048]);
    let words: Vec<String> = plain(&scratch, &["list"]).split_whitespace().map(Into::into).collect();
    assert_eq!(words[..6], ["Name", "Size", "Modified", "a.txt", "2.0", "KiB"]);
    scratch.put("long name ".repeat(20) + "end", "");
    for command in ["list", "tools", "usage", "allowed"] {
        let shown = plain(&scratch, &[command]);
        assert!(shown.lines().all(|line| line.chars().count() <= 80), "{shown}");
    }
}

#[test]
fn matches_stand_under_headings_and_are_highlighted() {
    let scratch = Scratch::new();
    scratch.put("a.txt", "one needle\n2\n3\n4\nneedle\n");
    scratch.put("b.txt", "needle\n");
    assert_eq!(
        plain(&scratch, &["search", "needle", "-C1"]),
        "a.txt\n1:one needle\n2-2\n--\n4-4\n5:needle\n\nb.txt\n1:needle\n"
    );
    let coloured = Terminal::run(scratch.command(["search", "needle"])).end(0);
    assert!(coloured.contains(":one \x1b[31;1mneedle\x1b[0m\n"), "{coloured:?}");
}

#[test]
fn a_diff_marks_the_words_that_changed() {
    let scratch = Scratch::new();
    scratch.put("a.txt", "call(first, second)\n");
    let shown = Terminal::run(scratch.command(["edit", "a.txt", "--old", "second", "--new", "third"])).end(0);
    assert!(shown.contains("\x1b[31;7msecond\x1b[0m") && shown.contains("\x1b[32;7mthird\x1b[0m"), "{shown:?}");
}

#[test]
fn no_name_or_content_steers_the_terminal() {
    let (scratch, name) = (Scratch::new(), "a\x1b]0;title\x07\u{202e}.txt");
    for file in [name, "b.txt"] {
        scratch.put(file, "word \x1b[2J\u{9b}31m\rover\n");
    }
    std::os::unix::fs::symlink(name, scratch.path("link")).unwrap();
    let call = json!({"path": name}).to_string();
    let commands: [&[&str]; 21] = [
        &["list"],
        &["tree"],
        &["find", "a"],
        &["info", "link"],
        &["read", name, "b.txt"],
        &["read", "-n", name],
        &["read", "--raw", name],
        &["read", "--json", name],
        &["search", "word"],
        &["search", "-c", "word"],
        &["duplicates"],
        &["usage"],
        &["allowed", name],
        &["call", "read_text_file", &call],
        &["edit", name, "--old", "word", "--new", "\x1b[5m"],
        &["diff", name, "b.txt"],
        &["history"],
        &["history", "1"],
        &["undo", "--dry-run"],
        &["archive", "pack", name, "all.tar"],
        &["archive", "list", "all.tar"],
    ];
    for words in commands {
        let shown = plain(&scratch, words);
        assert!(!shown.contains(['\x1b', '\x07', '\r', '\u{9b}', '\u{202e}']), "{words:?}: {shown:?}");
    }
}

#[test]
fn deleting_a_tree_asks_first() {
    let scratch = Scratch::new();
    let file = scratch.put("old/a.txt", "abc");
    let delete = || Terminal::run(scratch.command(["delete", "-r", "old"]));
    let declined = delete().answer("Go ahead?", "n").end(2);
    assert!(declined.contains("delete old (1 entry, 3 B)") && declined.contains("Nothing was changed."), "{declined}");
    assert!(file.exists());
    delete().answer("Go ahead?", "y").end(0);
    assert!(!file.exists());
    scratch.cli(&["undo"]);
    plain(&scratch, &["delete", "-r", "old", "--yes"]);
    assert!(!file.exists());
}

#[test]
fn ctrl_c_at_a_question_changes_nothing_and_gives_the_cursor_back() {
    let scratch = Scratch::new();
    scratch.put("a.txt", "one");
    scratch.cli(&["mkdir", "made"]);
    let questions: [(&[&str], _); 3] = [
        (&["replace", "one", "two", "--interactive"], "Go ahead?"),
        (&["history", "--prune"], "Drop 1 change"),
        (&["install"], "Client:"),
    ];
    for (words, question) in questions {
        let shown = Terminal::run(scratch.command(words)).answer(question, CTRL_C).end(130);
        assert!(has_cursor(&shown), "{shown:?}");
    }
    assert_eq!(scratch.text("a.txt"), "one");
    scratch.cli(&["undo", "1"]);
}

#[test]
fn a_reviewer_approves_one_change_and_rejects_another_with_a_reason() {
    let scratch = Scratch::new();
    let (mut client, mut terminal) = (scratch.serve(&["--review"]), Terminal::run(scratch.command(["review"])));
    let write = |content| json!({"path": "a.txt", "content": content});
    let first = client.begin("write_file", write("welcome\n"));
    terminal.answer("welcome", "y");
    assert!(!client.finish(first).failed);
    let second = client.begin("write_file", write("unwanted\n"));
    terminal.answer("unwanted", "n").answer("Reason for the model", "too soon\r");
    assert!(client.finish(second).text.contains("rejected the change: too soon"));
    client.begin("write_file", write("later\n"));
    assert!(has_cursor(&terminal.answer("later", "q").end(0)));
    assert_eq!(scratch.text("a.txt"), "welcome\n");
}

#[test]
fn a_reviewer_gets_a_summary_and_then_a_long_diff_in_pages() {
    let scratch = Scratch::new();
    let (mut client, mut terminal) = (scratch.serve(&["--review"]), Terminal::run(scratch.command(["review"])));
    let content: String = (1..=500).map(|line| format!("row {line}\n")).collect();
    let call = client.begin("write_file", json!({"path": "a.txt", "content": content}));
    terminal.answer("(+500 -0)", "").answer("space for a page", "q").answer("Approve?", "y");
    assert!(!client.finish(call).failed);
    client.begin("write_file", json!({"path": "b.txt", "content": "later\n"}));
    assert!(!terminal.answer("later", "q").end(0).contains("row 499"));
}

#[test]
fn install_alone_offers_the_clients_that_are_there() {
    let scratch = Scratch::new();
    let config = scratch.put_at_home(".codex/config.toml", "");
    let mut terminal = Terminal::run(scratch.command(["install"]));
    terminal.answer("codex", "\r").answer("Directory to allow", ".\r").answer("Another", "\r");
    assert!(!terminal.answer("Go ahead?", "y").end(0).contains("cursor"));
    assert!(scratch.text(config).contains(&format!("args = [\"serve\", {:?}, \"--roots\", \"ignore\"", scratch.root)));
}
