//! One call's cancellation, deadline and progress, shared by the threads that work on it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Code, Error, Result};

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    done: AtomicU64,
    /// With `done` as it stood when the stage began.
    stage: Mutex<Stage>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stage {
    pub activity: &'static str,
    pub done: u64,
    /// 0 where it is not known.
    pub total: u64,
    /// The bytes done and the size of a large file that is being copied.
    pub file: Option<(u64, u64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Job {
    shared: Arc<Shared>,
    deadline: Option<(Instant, Duration)>,
}

impl Job {
    /// The same job, ending no later than `limit` from now.
    pub fn within(&self, limit: Option<Duration>) -> Self {
        let asked = limit.and_then(|limit| Some((Instant::now().checked_add(limit)?, limit)));
        Self { shared: self.shared.clone(), deadline: self.deadline.into_iter().chain(asked).min() }
    }

    /// The same job, which only cancellation ends.
    pub fn unhurried(&self) -> Self {
        Self { shared: self.shared.clone(), deadline: None }
    }

    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        if self.shared.cancelled.load(Relaxed) {
            return Err(Error::new(Code::Cancelled, "The call was cancelled"));
        }
        match self.deadline {
            Some((end, limit)) if Instant::now() >= end => {
                Err(Error::new(Code::Timeout, format!("The call ran past its time limit of {} s", limit.as_secs_f64()))
                    .hint("Ask for less at once, or raise --request-timeout."))
            }
            _ => Ok(()),
        }
    }

    pub fn begin(&self, activity: &'static str) {
        self.begin_counted(activity, 0);
    }

    pub fn begin_counted(&self, activity: &'static str, total: usize) {
        *lock(&self.shared.stage) = Stage { activity, done: self.done(), total: total as u64, file: None };
    }

    /// Counts entries dealt with.
    pub fn advance(&self, entries: usize) {
        self.shared.done.fetch_add(entries as u64, Relaxed);
    }

    /// Says how far the copy of a large file has got, after a stride of it. A stride counts as an entry, and adds one
    /// to the total.
    pub fn advance_in_file(&self, bytes: u64, size: u64, stride: u64) {
        let mut stage = lock(&self.shared.stage);
        stage.file = (bytes + stride <= size).then_some((bytes, size));
        stage.total += u64::from(stage.total > 0);
        self.advance(1);
    }

    /// The entries dealt with in all stages.
    pub fn done(&self) -> u64 {
        self.shared.done.load(Relaxed)
    }

    /// What the job is doing now, and how far it has got with that.
    pub fn stage(&self) -> Stage {
        let stage = *lock(&self.shared.stage);
        Stage { done: self.done() - stage.done, ..stage }
    }
}

/// Locks a mutex whatever became of its last holder, so that one failed call cannot stop the rest.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
