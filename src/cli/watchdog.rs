//! Ends a command at its deadline even while its thread is blocked on a disk.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crate::interrupt;
use crate::job::{GRACE, Job};

/// The polling interval, since a deadline can move.
const TICK: Duration = Duration::from_millis(100);
/// How long a change may then take to roll back. The next command finishes whatever is left.
const ROLLBACK: Duration = Duration::from_secs(2);

/// Incremented before and after each write to the screen, so it is odd during one.
static WRITES: AtomicU64 = AtomicU64::new(0);

static IS_ANSWERED: AtomicBool = AtomicBool::new(false);

/// Runs `write`. The watchdog does not fire while it is blocked on a slow reader, such as a pager.
pub(super) fn writing<T>(write: impl FnOnce() -> T) -> T {
    WRITES.fetch_add(1, SeqCst);
    let written = write();
    WRITES.fetch_add(1, SeqCst);
    written
}

/// Once the job is overdue, calls `answer`, which prints an outcome and returns the exit status.
pub(super) fn watch(job: &Job, answer: impl FnOnce() -> u8 + Send + 'static) {
    let job = job.clone();
    // If spawning fails, the command still checks its deadline wherever it is not blocked.
    _ = std::thread::Builder::new().spawn(move || {
        loop {
            let writes = WRITES.load(SeqCst);
            std::thread::sleep(TICK);
            if job.time_left(GRACE) == Some(Duration::ZERO) && writes.is_multiple_of(2) && writes == WRITES.load(SeqCst)
            {
                break;
            }
        }
        if IS_ANSWERED.swap(true, SeqCst) {
            return;
        }
        let status = answer();
        interrupt::wind_down(ROLLBACK);
        std::process::exit(status.into());
    });
}

/// Disarms the watchdog. If it has already fired, this never returns.
pub(super) fn stand_down() {
    if IS_ANSWERED.swap(true, SeqCst) {
        loop {
            std::thread::park();
        }
    }
}
