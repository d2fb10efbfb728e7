//! Undo, changes across files, the history and review.

mod batches;
mod caseless;
mod elicitation;
mod history;
mod journal;
mod merging;
#[cfg(unix)]
mod permissions;
mod retention;
mod review;
mod runs;
mod sequences;
mod undoing;

use std::path::Path;

use crate::support::Scratch;

/// A small tree with what is easily lost: line endings, a mode, an empty directory, binary content and a link.
pub fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.put("app/main.c", "int total;\r\nint totals;\r\n");
    scratch.put("app/util/sum.c", "total += total;\n");
    scratch.put("notes.txt", "first\n");
    scratch.put("data.bin", b"\0total\xfe");
    std::fs::create_dir(scratch.path("app/empty")).unwrap();
    set_mode(&scratch.path("app/main.c"), 0o750);
    #[cfg(unix)]
    std::os::unix::fs::symlink("main.c", scratch.path("app/current")).unwrap();
    scratch
}

pub fn set_mode(_path: &Path, _mode: u32) {
    #[cfg(unix)]
    std::fs::set_permissions(_path, std::os::unix::fs::PermissionsExt::from_mode(_mode)).unwrap();
}

/// A directory on another file system than the scratch directories, where the machine has one to hand.
pub fn other_file_system() -> tempfile::TempDir {
    cfg!(unix).then(|| tempfile::tempdir_in("/dev/shm").ok()).flatten().unwrap_or_else(|| tempfile::tempdir().unwrap())
}
