//! Fault injection: tests can crash a debug build, or fail its I/O, at each step of a commit. Not in release builds.

use std::io;

/// Comes before each call that changes the disk. `FSMCP_FAULT=kill:3` dies at the third; `denied:3` fails it;
/// `full:3` fails it and, if `needs_space`, each one after it; `panic:3` panics there; `pause:3` waits there until
/// standard input ends.
#[cfg(debug_assertions)]
pub fn point(needs_space: bool) -> io::Result<()> {
    use std::sync::LazyLock;
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    static PASSED: AtomicU64 = AtomicU64::new(0);
    static FAULT: LazyLock<Option<(String, u64)>> = LazyLock::new(|| {
        let setting = std::env::var("FSMCP_FAULT").ok()?;
        let (kind, step) = setting.split_once(':')?;
        Some((kind.to_owned(), step.parse().ok()?))
    });
    let Some((kind, step)) = &*FAULT else { return Ok(()) };
    let now = PASSED.fetch_add(1, Relaxed) + 1;
    if now == *step {
        tracing::error!("injected fault");
    }
    match kind.as_str() {
        "kill" if now == *step => std::process::exit(137),
        "panic" if now == *step => panic!("injected fault"),
        "pause" if now == *step => io::copy(&mut io::stdin(), &mut io::sink()).map(drop),
        "denied" if now == *step => Err(io::ErrorKind::PermissionDenied.into()),
        "full" if now == *step || now > *step && needs_space => Err(io::ErrorKind::StorageFull.into()),
        _ => Ok(()),
    }
}

#[cfg(not(debug_assertions))]
pub fn point(_needs_space: bool) -> io::Result<()> {
    Ok(())
}
