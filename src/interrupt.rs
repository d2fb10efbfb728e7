//! Ends the process on SIGINT, SIGTERM or SIGHUP, but only once each change under way has finished or rolled back.
//!
//! Dying sooner is safe too: the next process recovers whatever is left.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use crate::job::{Job, lock};

static CHANGING: Mutex<BTreeMap<u64, Job>> = Mutex::new(BTreeMap::new());

static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// Delays the process's exit until it is dropped.
pub struct Guard(u64);

pub fn guard(job: &Job) -> Guard {
    let mut changing = lock(&CHANGING);
    if IS_ENDING.load(SeqCst) {
        job.cancel();
    }
    let key = changing.last_key_value().map_or(0, |(last, _)| last + 1);
    changing.insert(key, job.clone());
    Guard(key)
}

impl Drop for Guard {
    fn drop(&mut self) {
        lock(&CHANGING).remove(&self.0);
    }
}

/// Cancels the changes under way and any that follow, and waits for them for `grace` at most.
pub fn wind_down(grace: Duration) {
    IS_ENDING.store(true, SeqCst);
    let started = Instant::now();
    while started.elapsed() < grace {
        let changing = lock(&CHANGING);
        if changing.is_empty() {
            return;
        }
        for job in changing.values() {
            job.cancel();
        }
        drop(changing);
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn on_signal(end: impl Fn() + Send + 'static) {
    // Without a handler the signal simply kills.
    _ = ctrlc::set_handler(move || {
        wind_down(Duration::MAX);
        end();
    });
}
