//! Ends the process on SIGINT, SIGTERM or SIGHUP, after giving changes under way a moment to roll back.
//!
//! Dying sooner is safe too: the next process recovers whatever is left.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::job::{Job, lock};

static CHANGING: Mutex<BTreeMap<u64, Job>> = Mutex::new(BTreeMap::new());

/// Delays the process's exit until it is dropped.
pub struct Guard(u64);

pub fn guard(job: &Job) -> Guard {
    let mut changing = lock(&CHANGING);
    let key = changing.last_key_value().map_or(0, |(last, _)| last + 1);
    changing.insert(key, job.clone());
    Guard(key)
}

impl Drop for Guard {
    fn drop(&mut self) {
        lock(&CHANGING).remove(&self.0);
    }
}

/// Cancels the changes under way, and waits for them for `grace` at most.
pub fn wind_down(grace: Duration) {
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

pub fn on_signal(grace: Duration, end: impl Fn() + Send + 'static) {
    // Without a handler the signal simply kills.
    _ = ctrlc::set_handler(move || {
        wind_down(grace);
        end();
    });
}
