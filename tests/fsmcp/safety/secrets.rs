//! Secrets are guarded by default, and their lookalikes are not.

use crate::support::{Client, Scratch, json};

#[test]
fn the_homes_hidden_entries_are_denied_but_for_what_is_allowed_inside_them() {
    let scratch = Scratch::new();
    let in_home = |name: &str| scratch.put(scratch.home.join(name), "token");
    let denied = [".bashrc", ".kube/config", ".config/gh/hosts.yml", ".config/nvim/.env"].map(in_home);
    let open = ["notes.txt", "code/.npmrc", ".config/nvim/init.lua"].map(in_home);
    let mut server = scratch.server(&[]);
    let mut client = Client::spawn(server.arg(&scratch.home).arg(scratch.home.join(".config/nvim"))).started();
    for path in denied {
        client.refused("read_text_file", json!({"path": path}));
        client.refused("write_file", json!({"path": path, "content": ""}));
    }
    open.iter().for_each(|path| _ = client.ok("read_text_file", json!({"path": path})));
    client.refused("write_file", json!({"path": scratch.home.join(".zshenv"), "content": ""}));
    let found = client.ok("search", json!({"path": scratch.home, "pattern": "token", "output": "files"})).body;
    assert!(found.contains("notes.txt") && !found.contains("kube") && !found.contains("hosts"), "{found}");
}

#[test]
fn names_are_denied_protected_or_free() {
    let scratch = Scratch::new();
    scratch.put("py/.env/pyvenv.cfg", "");
    let mut client = scratch.serve(&[]);
    let cases = [
        (
            (false, false),
            ".env~ .env-prod .env_local prod.env .dev.vars .env.bak id_ed25519 id_rsa.old tls.key a/privkey.pem a.p12 example.com.key github_rsa",
        ),
        ((true, false), ".claude/settings.json .claude/settings.local.json opencode.json .cursor/hooks.json"),
        (
            (true, true),
            ".env.dist .env.tmpl .env.example.md private-ca-cert.pem .env.d.ts example.env py/.env/bin/activate id_rsa.pub cert.pem talk.key .claude/notes.md",
        ),
    ];
    for (expected, names) in cases {
        for name in names.split(' ') {
            scratch.put(name, "x");
            let mut may = |tool, arguments| !client.call(tool, arguments).text.contains("built-in guard");
            let read = may("read_text_file", json!({"path": name}));
            assert_eq!((read, may("write_file", json!({"path": name, "content": "y"}))), expected, "{name}");
        }
    }
}
