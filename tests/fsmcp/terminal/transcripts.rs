//! Snapshots of whole commands: stdout, stderr and the exit status. `INSTA_UPDATE=always cargo test` writes them anew.

use regex::Regex;

use crate::support::{Scratch, Value, json, run, until};

/// What every command is given on standard input.
const INPUT: &str = r#"[{"op": "mkdir", "path": "box"}, {"op": "move", "path": "b.txt", "destination": "box/"}]"#;

const READING: &str = "
    list
    list -Alr
    tree
    find .txt
    find absent
    read a.txt b.txt
    read a.txt --lines 2:3 -n
    read a.txt --tail 1
    search two -C 1
    search -c TWO
    search -s -l TWO
    info a.txt
    allowed --deny *.key
    allowed a.txt --protect *.txt
    duplicates
    usage
    diff a.txt src/c.txt
    call read_text_file {\"path\":\"a.txt\",\"head\":1}";

const CHANGING: &str = "
    edit a.txt --old two --new 2 --dry-run
    edit a.txt --old two --new 2
    replace one 1
    replace one 1 .
    write made/list.json
    mkdir empty
    copy src lib
    move lib/c.txt empty/
    delete -r lib
    batch -
    archive pack src src.tar
    archive list src.tar
    archive unpack src.tar out
    undo
    history -n 3
    history 1
    history --prune
    review --list
    install cursor . --project
    doctor
    uninstall cursor --project";

const FAILING: &str = "
    read absent
    read ../project-not/secret.txt
    read .env
    edit a.txt --old four --new 4
    delete src
    copy a.txt b.txt
    mkdir made --read-only
    search --regex (
    undo
    call read_text_file {}
    read --head";

const MISTAKES: &str = "
    src
    read_text_file
    redo
    serch two
    ls -la
    find a.txt b.txt c.txt
    find -e rs
    grep -r two
    search -t rust two
    search --color=always two
    cat -5 a.txt
    write a.txt hello
    edit a.txt two 2
    edit a.txt --old two
    cp -f a.txt b.txt
    install src";

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.put("a.txt", "one\ntwo\nthree\n");
    scratch.put("b.txt", "one\ntwo\nthree\n");
    scratch.put("src/c.txt", "one\nTwo\n");
    scratch.put(".hidden", "");
    scratch
}

/// Takes out what differs between runs and systems.
fn steady(scratch: &Scratch, text: &str) -> String {
    // A Windows path in a diff of JSON, given as JSON, has four backslashes for each one.
    let slashed = |text: &str| Regex::new(r"\\+").unwrap().replace_all(text, "/").into_owned();
    let binary = fsmcp::sandbox::real_path(env!("CARGO_BIN_EXE_fsmcp").as_ref());
    let mut text = slashed(&text.replace("\\n", "␊").replace("\\\"", "'"));
    for (path, name) in [(&binary, "FSMCP"), (&scratch.top, "")] {
        text = text.replace(&slashed(path.to_str().unwrap()), name);
    }
    let changing = [
        (r"\d{4}-\d\d-\d\dT[\d:.]+Z", "TIME"),
        // Not every file system keeps the time of creation.
        (r#""created":null"#, r#""created":"TIME""#),
        (r"created\tTIME\n", ""),
        (r#"(mode"?[:\t]"?)\d+"#, "${1}MODE"),
        (r#"("directory",[^{}]*?"size":|"freed":)\d+"#, "${1}SIZE"),
        (r"(freeing |\.bak \()[\d.]+ \w+", "${1}SIZE"),
        (r#"("detail":")\d+ B(","?|"\},\{"action":"modify")"#, "${1}SIZE$2"),
        (r"fsmcp\.exe", "fsmcp"),
        // A path with a space in it is quoted.
        (r#"fsmcp: "FSMCP""#, "fsmcp: FSMCP"),
        (&regex::escape(env!("CARGO_PKG_VERSION")), "VERSION"),
    ];
    changing.iter().fold(text, |text, (pattern, name)| Regex::new(pattern).unwrap().replace_all(&text, *name).into())
}

fn transcript(commands: &str, more: &[&str]) -> String {
    let scratch = project();
    let mut text = String::new();
    for command in commands.trim().lines() {
        let words: Vec<&str> = command.split_whitespace().chain(more.iter().copied()).collect();
        let ran = run(&mut scratch.command(&words), INPUT);
        let stderr: String = ran.stderr.lines().map(|line| format!("{}\n", format!("2> {line}").trim_end())).collect();
        text += &format!("$ fsmcp {}\n{}{stderr}[exit {}]\n\n", words.join(" "), ran.stdout, ran.status);
    }
    steady(&scratch, &text)
}

#[test]
fn as_text() {
    for (name, commands) in [("reading", READING), ("changing", CHANGING), ("failing", FAILING), ("mistakes", MISTAKES)]
    {
        insta::assert_snapshot!(name, transcript(commands, &[]));
    }
}

#[test]
fn as_json() {
    for (name, commands) in [("reading_json", READING), ("changing_json", CHANGING), ("failing_json", FAILING)] {
        insta::assert_snapshot!(name, transcript(commands, &["--json"]));
    }
}

#[test]
fn a_waiting_review() {
    let scratch = project();
    let mut client = scratch.serve(&["--review"]);
    let call = client.begin("write_file", json!({"path": "d.txt", "content": "new\n"}));
    let waiting = until(|| Some(scratch.cli(&["review", "--list", "--json"])).filter(|ran| ran.json() != json!([])));
    let ran = [waiting, scratch.cli(&["review", "--list"]), scratch.cli(&["review", "--approve", "1", "--json"])];
    assert!(!client.finish(call).failed);
    insta::assert_snapshot!("review", steady(&scratch, &ran.map(|ran| ran.stdout).concat()));
}

#[test]
fn the_long_results_have_their_keys() {
    let scratch = Scratch::new();
    let keys = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    assert_eq!(keys(&scratch.cli(&["completions", "fish", "--json"]).json()), "shell script");
    assert_eq!(keys(&scratch.cli(&["tools", "--json"]).json()["tools"][0]), "name description inputSchema annotations");
}
