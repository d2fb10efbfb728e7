//! Options, variables and the config file, each with its real effect.

use std::fs;
use std::process::Command;

use crate::support::{Client, Scratch, json, run, until};

fn allowed(command: &mut Command) -> Vec<String> {
    let body = Client::spawn(command).started().ok("list_allowed_directories", json!({})).body;
    body.lines().skip(1).map(|line| line.rsplit(std::path::MAIN_SEPARATOR).next().unwrap().to_owned()).collect()
}

#[test]
fn directories_add_up_but_the_variable_gives_way() {
    let scratch = Scratch::new();
    let [a, b, comma] = ["a", "b", "c,d"].map(|name| scratch.path(name));
    [&a, &b, &comma].into_iter().for_each(|path| fs::create_dir(path).unwrap());
    let (both, config) = (format!("{},{}", a.display(), b.display()), scratch.put("dirs.txt", "b\n"));
    assert_eq!(allowed(&mut scratch.server(&["--allowed-dirs", &both])), ["a", "b"]);
    assert_eq!(allowed(scratch.server(&[]).env("FS_ALLOWED_DIRS", &both)), ["a", "b"]);
    assert_eq!(allowed(scratch.server(&[]).arg(&comma).env("FS_ALLOWED_DIRS", &both)), ["c,d"]);
    assert_eq!(allowed(scratch.server(&[]).arg(&a).env("FS_CONFIG_FILE", config)), ["a", "b"]);
}

#[test]
fn a_config_file_works_as_editors_save_it() {
    let scratch = Scratch::new();
    scratch.put("my work/f", "");
    let text = "\u{feff}# mine\r\n\r\n  \"my work\"  \r\n--tools compact,standard\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(allowed(scratch.server(&["--config-file"]).arg(scratch.put("dirs.txt", bytes))), ["my work"]);
    }
}

#[test]
fn options_beat_variables_which_beat_the_file() {
    let scratch = Scratch::new();
    scratch.put("f", "x".repeat(1500));
    let config = scratch.top.join("config");
    fs::write(&config, "project\n--max-file-size 1KB\n").unwrap();
    let reads = |options: &[&str], variable: &str| {
        let mut command = scratch.server(options);
        command.env("FS_CONFIG_FILE", &config).env("FS_MAX_FILE_SIZE", variable);
        !Client::spawn(&mut command).started().call("read_text_file", json!({"path": "f"})).failed
    };
    assert_eq!([reads(&[], ""), reads(&[], "2KiB"), reads(&["--max-file-size", "1499"], "2KiB")], [false, true, false]);
}

#[test]
fn a_log_holds_calls_and_no_content() {
    let scratch = Scratch::new();
    let log = scratch.top.join("log");
    let mut client = scratch.serve(&["--log-level", "trace", "--log-file", log.to_str().unwrap()]);
    client.ok("write_file", json!({"path": "f", "content": "a private thought"}));
    client.ok("read_text_file", json!({"path": "f"}));
    let text = until(|| fs::read_to_string(&log).ok().filter(|text| text.contains("read_text_file")));
    assert!(!text.contains("private thought"), "{text}");
}

#[test]
fn a_missing_directory_works_whenever_it_is_there() {
    let scratch = Scratch::new();
    let later = scratch.top.join("later");
    assert!(run(scratch.server(&[]).arg(&later), "").expect(2).stderr.contains("later"));
    let mut client = scratch.serve(&[later.to_str().unwrap()]);
    assert!(client.ok("list_allowed_directories", json!({})).text.contains("later is unavailable"));
    for name in ["first", "second"] {
        fs::create_dir(&later).unwrap();
        fs::write(later.join(name), "").unwrap();
        assert_eq!(client.ok("list_directory", json!({"path": later})).body, format!("[FILE] {name}"));
        fs::remove_dir_all(&later).unwrap();
    }
}

#[test]
fn a_wrong_setting_is_named() {
    let scratch = Scratch::new();
    for (variable, value) in [("FS_MAX_OUTPUT", "lots"), ("FS_TOOLS", "some"), ("FS_READ_ONLY", "maybe")] {
        assert!(run(scratch.server(&["."]).env(variable, value), "").expect(2).stderr.contains(variable));
    }
}

#[test]
fn lists_and_sizes_are_read_as_people_write_them() {
    let scratch = Scratch::new();
    let config = scratch.top.join("config");
    fs::write(&config, "--tools compact\n--tools extra\n").unwrap();
    let mut server = scratch.server(&["--config-file", config.to_str().unwrap()]);
    let mut client = Client::spawn(server.env("FS_ALLOWED_DIRS", format!("{},", scratch.root.display()))).started();
    let path = scratch.put("long", "word\n".repeat(300));
    assert_eq!(client.ok("read", json!({"path": path, "end_line": 0})).body, "word\n");
    let search = json!({"path": ".", "pattern": "word", "max_file_size": "1KB", "timeout_secs": 59.5});
    assert!(client.ok("search", search).text.contains("skipped 1 too large"));
    client.ok("disk_usage", json!({"path": "."}));
}
