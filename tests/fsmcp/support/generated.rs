//! Keeps generated files current: a test fails when one has drifted, and `UPDATE_GENERATED=1` writes it anew.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

pub type Files = BTreeMap<String, String>;

const ADVICE: &str = "is out of date; run UPDATE_GENERATED=1 cargo test";

fn is_updating() -> bool {
    std::env::var_os("UPDATE_GENERATED").is_some()
}

/// `name` starts at the top of the project.
#[track_caller]
pub fn check_file(name: &str, wanted: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if is_updating() {
        fs::write(&path, wanted).unwrap();
    }
    assert!(fs::read_to_string(path).is_ok_and(|found| found == wanted), "{name} {ADVICE}");
}

/// A directory that holds these files and no others.
#[track_caller]
pub fn check_directory(name: &str, wanted: &Files) {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if is_updating() {
        _ = fs::remove_dir_all(&directory);
        fs::create_dir(&directory).unwrap();
    }
    for (file, text) in wanted {
        check_file(&format!("{name}/{file}"), text);
    }
    assert_eq!(fs::read_dir(directory).unwrap().count(), wanted.len(), "{name} {ADVICE}");
}
