//! What a client's roots do to the allowed directories, in both protocol eras.

use std::path::Path;

use crate::support::client::{HANDSHAKE, STATELESS};
use crate::support::{Client, Scratch, json, until};

fn uri(path: &Path) -> String {
    url::Url::from_file_path(path).unwrap().into()
}

fn connect(scratch: &Scratch, options: &[&str], version: &'static str, roots: Vec<String>) -> Client {
    let mut client = Client::spawn(&mut scratch.server(options));
    (client.version, client.roots) = (version, Some(roots));
    client.started()
}

fn reaches(client: &mut Client, directory: &Path) -> bool {
    !client.call("list_directory", json!({"path": directory})).failed
}

#[test]
fn each_mode_allows_its_own_directories() {
    let scratch = Scratch::new();
    scratch.put("inner/f", "");
    let places = [scratch.root.clone(), scratch.path("inner"), scratch.outside.clone()];
    let modes = [
        ("replace", [false, true, true]),
        ("merge", [true, true, true]),
        ("within", [false, true, false]),
        ("ignore", [true, true, false]),
    ];
    for version in [HANDSHAKE, STATELESS] {
        for (mode, expected) in modes {
            let options = ["--roots", mode, scratch.root.to_str().unwrap()];
            let mut client = connect(&scratch, &options, version, vec![uri(&places[1]), uri(&places[2])]);
            assert_eq!(places.each_ref().map(|place| reaches(&mut client, place)), expected, "{version} {mode}");
        }
    }
}

#[test]
fn a_withdrawn_root_gives_way_to_the_configured_directory() {
    let scratch = Scratch::new();
    let mut client = connect(&scratch, &[scratch.root.to_str().unwrap()], HANDSHAKE, vec![uri(&scratch.outside)]);
    assert!(client.refused("list_directory", json!({"path": scratch.root})).contains("--roots"));
    client.roots = Some(Vec::new());
    client.notify("notifications/roots/list_changed", json!({}));
    until(|| (!reaches(&mut client, &scratch.outside)).then_some(()));
    assert!(reaches(&mut client, &scratch.root));
}

#[test]
fn a_root_alone_is_enough_however_it_is_spelled() {
    let scratch = Scratch::new();
    let directory = scratch.put("my files/été/f", "").parent().unwrap().to_owned();
    let unescaped = uri(&directory).replace("%20", " ").replace("%C3%A9", "é");
    for root in [uri(&directory), unescaped, directory.display().to_string()] {
        for version in [HANDSHAKE, STATELESS] {
            connect(&scratch, &[], version, vec![root.clone()])
                .ok("write_file", json!({"path": "f", "content": version}));
            assert_eq!(scratch.text("my files/été/f"), version);
        }
    }
}

#[test]
fn the_current_directory_is_never_assumed() {
    let scratch = Scratch::new();
    assert!(
        Client::spawn(&mut scratch.server(&[])).start()["error"]["message"].as_str().unwrap().contains("fsmcp serve")
    );
    connect(&scratch, &[], HANDSHAKE, Vec::new()).refused("list_directory", json!({"path": scratch.home}));
}
