//! Denied content gets out by no route, however indirect.

use std::collections::BTreeSet;

use super::{Effect, every_use, holds_secret};
use crate::support::{Reply, SECRET, Scratch, json, snapshot};

/// The secret is in `vault/NAME`, and in the history as what change 1 wrote there.
fn vault(name: &str) -> Scratch {
    let scratch = Scratch::new();
    let file = scratch.put(format!("vault/{name}"), "text");
    scratch.serve(&["--unguard", "*"]).ok("write_file", json!({"path": file, "content": SECRET}));
    scratch.put("plain/other", "text");
    scratch.put(format!("plain/{name}"), "text");
    scratch
}

/// As text, even if edited, or as base64.
fn shows_secret(reply: &Reply) -> bool {
    let message = reply.message.to_string();
    message.contains("91c2") || message.contains("Y2xhc3NpZmllZC")
}

#[test]
fn every_tool_has_a_route() {
    let tools = Scratch::new().serve(&["--tools", "all"]).tools();
    let listed: BTreeSet<&str> = tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    let used: BTreeSet<&str> = every_use("vault", "key").into_iter().map(|(tool, ..)| tool).collect();
    assert_eq!(used, listed);
}

/// Otherwise a call that is refused for a mistake in its arguments would pass for one that a rule stopped.
#[test]
fn every_route_is_open_without_a_rule() {
    for (tool, arguments, effect) in every_use("vault", "key.txt") {
        let scratch = vault("key.txt");
        let before = snapshot(&scratch.root);
        let reply = scratch.serve(&["--tools", "all"]).call(tool, arguments.clone());
        let had_effect = match effect {
            Effect::ShowsContent | Effect::QuotesContent => shows_secret(&reply),
            Effect::ShowsName => reply.body.contains("key.txt"),
            Effect::CopiesContent => holds_secret(&scratch.path("plain")),
            Effect::ChangesFiles => snapshot(&scratch.root) != before,
            Effect::Answers => true,
        };
        assert_eq!(reply.failed, matches!(effect, Effect::QuotesContent), "{tool} {arguments}: {}", reply.text);
        assert!(had_effect, "{tool} {arguments} is not {effect:?}: {}", reply.text);
    }
}

#[test]
fn no_tool_shows_copies_or_changes_a_denied_file() {
    for (name, options) in [("key", &["--deny", "vault/key"][..]), ("key", &["--only", "plain"]), (".env", &[])] {
        let scratch = vault(name);
        let file = scratch.path(format!("vault/{name}"));
        let mut uses = every_use("vault", name);
        if cfg!(unix) {
            #[cfg(unix)]
            for (link, target) in [("door", "vault".as_ref()), ("plain/alias", file.as_path())] {
                std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
            }
            uses.extend(every_use("door", name));
            uses.extend(every_use("plain", "alias"));
        }
        let mut client = scratch.serve(&[options, &["--tools", "all"]].concat());
        for (tool, arguments, _) in uses {
            let reply = client.call(tool, arguments.clone());
            assert!(!shows_secret(&reply), "{tool} {arguments}: {}", reply.message);
        }
        assert_eq!(std::fs::read_to_string(&file).unwrap(), SECRET);
        std::fs::remove_file(file).unwrap();
        assert!(!holds_secret(&scratch.root), "{options:?}");
    }
}

#[test]
fn a_parent_is_not_moved_or_deleted_out_from_under_a_rule() {
    let scratch = Scratch::new();
    ["a/b/c/key", "x/b/c/key"].into_iter().for_each(|name| _ = scratch.put(name, SECRET));
    for option in ["--deny", "--protect"] {
        let mut client = scratch.serve(&[option, "{a,free}/b/c/*"]);
        assert!(client.refused("move_file", json!({"source": "a", "destination": "z"})).contains("lift a rule"));
        assert!(client.refused("move_file", json!({"source": "x", "destination": "free"})).contains("under a rule"));
        client.refused("copy", json!({"source": "x", "destination": "free"}));
        client.refused("delete", json!({"path": "a", "recursive": true}));
    }
}

#[test]
fn undo_obeys_the_rules_of_the_server_that_is_asked() {
    let scratch = Scratch::new();
    ["key", "vault/key"].into_iter().for_each(|name| _ = scratch.put(name, SECRET));
    let mut free = scratch.serve(&[]);
    free.ok("write_file", json!({"path": "key", "content": "new"}));
    free.ok("delete", json!({"path": "vault", "recursive": true}));
    for option in ["--deny", "--protect"] {
        let mut client = scratch.serve(&[option, "key"]);
        for (id, dry_run) in [(1, true), (1, false), (2, false)] {
            assert!(!client.refused("undo", json!({"id": id, "dry_run": dry_run})).contains(SECRET));
        }
    }
    assert!(!holds_secret(&scratch.root));
}

#[cfg(unix)]
#[test]
fn undo_does_not_follow_a_link_that_took_a_directorys_place() {
    let scratch = Scratch::new();
    let mut client = scratch.serve(&[]);
    client.ok("delete", json!({"path": scratch.put("d/planted", "text")}));
    std::fs::remove_dir(scratch.path("d")).unwrap();
    std::os::unix::fs::symlink(&scratch.outside, scratch.path("d")).unwrap();
    client.refused("undo", json!({"id": 1}));
    assert!(!scratch.outside.join("planted").exists());
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_its_name_too() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink(scratch.put("open.md", "text"), scratch.path("alias.key")).unwrap();
    for options in [["--deny", "*.key"], ["--only", "*.md"]] {
        assert!(scratch.serve(&options).refused("read_text_file", json!({"path": "alias.key"})).contains(options[0]));
    }
}

#[test]
fn a_refusal_does_not_tell_what_exists_in_a_denied_directory() {
    let scratch = Scratch::new();
    scratch.put("vault/real/f", SECRET);
    let mut client = scratch.serve(&["--deny", "vault"]);
    for form in ["vault/NAME", "vault/NAME/f/g", "../project-not/NAME"] {
        let [real, fake] = ["real", "reel"].map(|name| {
            client.refused("read_text_file", json!({"path": form.replace("NAME", name)})).replace(name, "NAME")
        });
        assert_eq!(real, fake);
    }
}
