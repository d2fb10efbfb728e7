//! The index spares a walk most of a tree, and may never change a result. Each test runs on both of its paths.

use std::cell::RefCell;
use std::fs;
use std::process::Command;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::support::{Client, Scratch, json, seeded, until};

const WORDS: [&str; 9] =
    ["kelvin", "KELVIN", "\u{212a}elvin", "ma\u{17f}ter", "master", "crème", "CRÈME", "服务器地址", "plain"];

/// Of the tree's 1,101 files, up to 100 may be too recent for a filter, and 111 hold words.
const MOST: usize = 750;

fn encoded(words: &[usize], form: usize) -> Vec<u8> {
    let text: String = words.iter().map(|word| format!("La préférée est {} à Genève\n", WORDS[*word])).collect();
    match form {
        0 => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        1 => encoding_rs::GBK.encode(&format!("这是一个用于测试的中文配置文件\n{text}")).0.into_owned(),
        2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        3 => [b"\0", text.as_bytes()].concat(),
        _ => text.into_bytes(),
    }
}

/// A tree that is large enough to be indexed, with a word of its own in every tenth file.
fn tree() -> Scratch {
    // The usual temporary directory may be in memory, where stamps are not trusted and nothing is indexed.
    let scratch = Scratch::inside(env!("CARGO_TARGET_TMPDIR").as_ref());
    for file in 0..1100 {
        let content =
            if file % 10 == 0 { encoded(&[file / 10 % 9], file / 10 % 5) } else { format!("filler {file}\n").into() };
        scratch.put(format!("d{}/f{file}", file % 7), content);
    }
    // One that is streamed, with its word across the end of the first piece.
    scratch.put("d0/long", format!("{}kelvin\n{}", "x".repeat((64 << 10) - 3), "filler\n".repeat(40_000)));
    scratch
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    /// The kernel reports changes.
    Events,
    /// Each file is looked at.
    Stats,
}

/// Those that this machine has.
fn ways() -> Vec<Way> {
    #[cfg(target_os = "linux")]
    if linux::has_fanotify() {
        return vec![Way::Events, Way::Stats];
    }
    vec![Way::Stats]
}

/// For each walk so far: how many entries it had no report for, and how many files it ruled out after a `stat`.
fn work(scratch: &Scratch) -> Vec<(usize, usize)> {
    let counts = regex::Regex::new(r"(\d+) entries were unwatched, and filters ruled out (\d+)").unwrap();
    let log = fs::read_to_string(scratch.top.join("log")).unwrap();
    counts.captures_iter(&log).map(|line| (line[1].parse().unwrap(), line[2].parse().unwrap())).collect()
}

fn passes(scratch: &Scratch) -> usize {
    fs::read_to_string(scratch.top.join("log")).unwrap().matches("indexed").count()
}

fn files_with(client: &mut Client, word: &str) -> Vec<String> {
    let found = client.ok("search", json!({"pattern": word, "output": "files"})).body;
    found.lines().filter_map(|path| Some(path.rsplit_once('/')?.1.to_owned())).collect()
}

/// A server that has indexed the tree, and is shown to search it in this way.
fn warmed(scratch: &Scratch, way: Way) -> Client {
    warmed_with(scratch, way, |command| command)
}

fn warmed_with(scratch: &Scratch, way: Way, adjust: fn(&mut Command) -> &mut Command) -> Client {
    let log = scratch.top.join("log");
    let mut command = scratch.server(&["--log-level", "debug", "--log-file", log.to_str().unwrap()]);
    adjust(&mut command);
    #[cfg(target_os = "linux")]
    if way == Way::Stats {
        linux::forbid_fanotify(&mut command);
    }
    let mut client = Client::spawn(command.arg(&scratch.root)).started();
    until(|| {
        files_with(&mut client, "anything");
        let (unwatched, looked_at) = work(scratch).pop()?;
        let is_that_way =
            if way == Way::Events { unwatched < 200 && looked_at < 200 } else { unwatched > 1100 && looked_at > MOST };
        (passes(scratch) > 0 && is_that_way).then_some(())
    });
    client
}

#[test]
fn results_are_those_of_a_plain_walk_while_another_process_changes_files() {
    let patterns =
        [&WORDS[..], &["est (kelvin|master)", "[km]a?[es][lt]", r"est \w+ à", "er 10[0-9]+$", "(?i:KEL)vin"]].concat();
    let globs = ["f10*", "*.new", "d1/**/f*0", "moved", "{d2,f7?}", "**/sub/*", "d[0-3]"];
    for way in ways() {
        let scratch = tree();
        scratch.put_each(
            &[".git/HEAD", "d5/.gitignore", "d6/sub/.ignore", "d6/sub/node_modules/x", "d4/sub/f0"],
            "f50*\nmaster\n",
        );
        let clients = RefCell::new([warmed(&scratch, way), scratch.serve(&["--no-index"])]);
        let query = (0..patterns.len(), any::<bool>(), 0..globs.len(), 0..4_usize);
        let case = (0..24_usize, 0..110_usize, vec(0..9_usize, 0..3), 0..5_usize, query);
        let outcome = TestRunner::new(seeded(80)).run(&case, |(change, file, words, form, (pattern, case_sensitive, glob, scope))| {
            let (directory, content) = (format!("d{}", file * 10 % 7), encoded(&words, form));
            let (path, twin) = (scratch.path(format!("{directory}/f{}", file * 10)), scratch.top.join("twin"));
            _ = match change {
                0 | 1 => fs::write(&path, content),
                2 => fs::write(path.with_extension("new"), content),
                3 => fs::rename(&path, scratch.path(format!("d1/moved{file}"))),
                4 => fs::remove_file(&path),
                5 => fs::hard_link(&path, &twin).and_then(|()| fs::write(&twin, content)).and_then(|()| fs::remove_file(&twin)),
                6 => fs::write(scratch.path("d5/.gitignore"), format!("f{}*\n", file % 10)),
                7 => fs::write(scratch.path("d6/sub/.ignore"), ["", "!node_modules", "*"][file % 3]),
                8 => fs::rename(scratch.path("d4/sub"), scratch.path("d3/sub")).or_else(|_| fs::rename(scratch.path("d3/sub"), scratch.path("d4/sub"))),
                9 => fs::read(&path).map(drop),
                _ => Ok(()),
            };
            let (top, exclude, everything) = (if scope == 1 { &directory } else { "." }, if scope == 2 { vec!["d2", "f50*"] } else { vec![] }, scope == 3);
            for (tool, arguments) in [
                ("search", json!({"path": top, "pattern": patterns[pattern], "regex": true, "case_sensitive": case_sensitive, "exclude": exclude, "include_ignored": everything, "max_results": 1000})),
                ("search_files", json!({"path": top, "pattern": globs[glob], "excludePatterns": exclude, "includeIgnored": everything})),
                ("replace", json!({"path": top, "pattern": patterns[pattern], "regex": true, "replacement": "x", "dry_run": true})),
            ] {
                let [indexed, plain] = clients.borrow_mut().each_mut().map(|client| client.call(tool, arguments.clone()).text);
                prop_assert_eq!(indexed, plain, "{:?} {}", way, arguments);
            }
            Ok(())
        });
        outcome.unwrap();
    }
}

#[test]
fn a_write_that_keeps_the_size_and_time_is_seen() {
    for way in ways() {
        let scratch = tree();
        let (mut client, path) = (warmed(&scratch, way), scratch.path("d1/f1"));
        let modified = fs::metadata(&path).unwrap().modified().unwrap();
        fs::write(&path, "quokkas!\n").unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
        assert_eq!(files_with(&mut client, "quokka"), ["f1"]);
        assert_eq!(work(&scratch).pop().unwrap().1 < MOST, way == Way::Events, "only its own directory is looked at");
    }
}

#[test]
fn a_change_to_what_git_tracks_or_excludes_is_seen() {
    for way in ways() {
        let scratch = tree();
        scratch.git(".", &["init", "-q"], b"");
        scratch.put("d1/deep/secret", "quokka");
        let mut client = warmed(&scratch, way);
        scratch.put(".git/info/exclude", "secret\n");
        assert!(files_with(&mut client, "quokka").is_empty());
        scratch.git(".", &["add", "-f", "d1/deep/secret"], b"");
        assert_eq!(files_with(&mut client, "quokka"), ["secret"]);
    }
}

#[test]
fn the_pages_of_a_search_make_up_the_whole() {
    for way in ways() {
        let scratch = tree();
        let (mut client, mut plain) = (warmed(&scratch, way), scratch.serve(&["--no-index"]));
        for offset in (0..1000).step_by(100) {
            let arguments = json!({"pattern": "filler", "offset": offset, "context_lines": 1});
            assert_eq!(client.ok("search", arguments.clone()).body, plain.ok("search", arguments).body);
            if offset == 500 {
                client.ok("write_file", json!({"path": "d0/early", "content": "filler"}));
            }
        }
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::fd::AsRawFd;
    use std::os::unix::process::CommandExt;

    use super::*;
    use crate::faults::confinement::unprivileged;

    pub fn has_fanotify() -> bool {
        // SAFETY: the calls take only integers, and the descriptor is nobody else's.
        let is_allowed = unsafe { libc::close(libc::fanotify_init(libc::FAN_REPORT_FID, 0)) == 0 };
        let system = rustix::fs::statfs(env!("CARGO_TARGET_TMPDIR")).unwrap().f_type as u32;
        is_allowed && [0xef53, 0x5846_5342].contains(&system)
    }

    /// As a container's seccomp profile does.
    pub fn forbid_fanotify(command: &mut Command) {
        let step = |code: u32, jf, k| libc::sock_filter { code: code as u16, jt: 0, jf, k };
        let mut program = [
            step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
            step(libc::BPF_JMP | libc::BPF_JEQ, 1, libc::SYS_fanotify_init as u32),
            step(libc::BPF_RET, 0, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32),
            step(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
        ];
        // SAFETY: the closure makes only system calls, on a program that outlives them.
        unsafe {
            command.pre_exec(move || {
                let filter = libc::sock_fprog { len: 4, filter: program.as_mut_ptr() };
                libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &raw const filter);
                Ok(())
            })
        };
    }

    /// The first 8 bytes of a file, whose descriptor is closed.
    fn mapped(scratch: &Scratch, name: &str) -> &'static mut [u8] {
        let file = fs::File::options().read(true).write(true).open(scratch.path(name)).unwrap();
        // SAFETY: the file has these 8 bytes, nothing shortens it, and the mapping outlasts its last use.
        unsafe {
            let start = libc::mmap(std::ptr::null_mut(), 8, libc::PROT_WRITE, libc::MAP_SHARED, file.as_raw_fd(), 0);
            assert_ne!(start, libc::MAP_FAILED);
            std::slice::from_raw_parts_mut(start.cast::<u8>(), 8)
        }
    }

    fn wait_until_at_rest(client: &Client) {
        let switches = || -> Vec<String> {
            let threads = fs::read_dir(format!("/proc/{}/task", client.process.id())).unwrap();
            let statuses: String =
                threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("status")).ok()).collect();
            statuses.lines().filter(|line| line.contains("ctxt_switches")).map(str::to_owned).collect()
        };
        until(|| {
            let before = switches();
            std::thread::sleep(std::time::Duration::from_millis(500));
            (switches() == before).then_some(())
        });
    }

    #[test]
    fn writes_through_mappings_are_seen_and_an_idle_server_rests() {
        for way in ways() {
            let scratch = tree();
            // Only the first write to a page stamps the file.
            let early = mapped(&scratch, "d1/f1");
            early.copy_from_slice(b"wombats!");
            let mut client = warmed(&scratch, way);
            // The kernel merges this read's events with those of the mapping.
            let (late, _) = (mapped(&scratch, "d2/f2"), fs::read(scratch.path("d2/f2")));
            for word in ["quokkas!", "numbats!"] {
                wait_until_at_rest(&client);
                early.copy_from_slice(word.as_bytes());
                late.copy_from_slice(word.as_bytes());
                assert_eq!(files_with(&mut client, word), ["f1", "f2"]);
            }
        }
    }

    /// Where the tests run as root, a server without its rights may not look at them.
    #[test]
    fn a_write_through_a_hidden_mapping_is_seen_once_that_is_gone() {
        if ways()[0] != Way::Events {
            return;
        }
        let scratch = tree();
        let bytes = mapped(&scratch, "d1/f1");
        bytes.copy_from_slice(b"wombats!");
        let mut client = warmed_with(&scratch, Way::Events, unprivileged);
        bytes.copy_from_slice(b"quokkas!");
        // SAFETY: this is the whole mapping, which is not used again.
        assert_eq!(unsafe { libc::munmap(bytes.as_mut_ptr().cast(), 8) }, 0);
        // A child that another test has forked holds the mapping until it runs its program.
        until(|| (files_with(&mut client, "quokkas") == ["f1"]).then_some(()));
    }

    #[test]
    fn unsearchable_and_very_deep_directories_are_as_in_a_plain_walk() {
        for way in ways() {
            let scratch = tree();
            scratch.put("d1/closed/quokka", "quokka");
            let deepen = format!("for n in $(seq 25); do mkdir {0} && cd -P {0}; done", "long".repeat(50));
            let script = format!("chmod 444 d1/closed && {deepen} && echo quokka > quokka");
            assert!(Command::new("bash").args(["-c", &script]).current_dir(&scratch.root).status().unwrap().success());
            let plain = Client::spawn(unprivileged(scratch.server(&["--no-index"]).arg(&scratch.root))).started();
            let mut clients = [warmed_with(&scratch, way, unprivileged), plain];
            for tool in ["search", "search_files"] {
                let [indexed, plain] = clients.each_mut().map(|client| client.ok(tool, json!({"pattern": "quokka"})));
                assert_eq!(indexed.text, plain.text);
                assert!(indexed.text.contains("long/quokka"), "{}", indexed.text);
            }
            crate::changes::set_mode(&scratch.path("d1/closed"), 0o755);
        }
    }

    #[test]
    fn a_write_is_seen_after_events_were_lost() {
        let scratch = tree();
        let mut client = warmed(&scratch, ways()[0]);
        let signal =
            |signal| rustix::process::kill_process(rustix::process::Pid::from_child(&client.process), signal).unwrap();
        signal(rustix::process::Signal::STOP);
        // The kernel merges the events of one process for a file, so it takes many processes to fill its queue.
        for _ in 0..20 {
            Command::new("sh").args(["-c", "cat d*/f* > /dev/null"]).current_dir(&scratch.root).status().unwrap();
        }
        fs::write(scratch.path("d1/f1"), "quokka").unwrap();
        signal(rustix::process::Signal::CONT);
        assert_eq!(files_with(&mut client, "quokka"), ["f1"]);
        assert!(work(&scratch).pop().unwrap().1 > MOST, "each file is looked at");
    }

    #[test]
    #[ignore = "needs the right to mount"]
    fn a_new_mount_is_searched() {
        let scratch = tree();
        scratch.put("d1/under/hidden", "quokka");
        let (mut client, point) = (warmed(&scratch, ways()[0]), scratch.path("d1/under"));
        assert!(Command::new("mount").args(["-t", "tmpfs", "none"]).arg(&point).status().unwrap().success());
        scratch.put("d1/under/mounted", "quokka");
        let found = files_with(&mut client, "quokka");
        Command::new("umount").arg(&point).status().unwrap();
        assert_eq!(found, ["mounted"]);
    }
}
