//! Runs a growing tree of tasks on all cores, and hands their results over in the tree's own order.
//!
//! The earliest task always goes first, so a caller that has enough can stop early, and few directories are
//! open at once. Each calling thread has a pool of its own: a shared one would let one stalled directory hold up all.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::job::lock;

/// A shorter walk would not repay starting threads, or waking them.
const START_AFTER: Duration = Duration::from_micros(400);
const WAKE_AFTER: Duration = Duration::from_micros(60);

static THREADS: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from).min(12));

thread_local!(static POOL: Cell<Option<ThreadPool>> = const { Cell::new(None) });

/// Runs `worker` on this thread and on one more for each other core. If none can be started, this one does all the work.
fn on_all_cores(worker: impl Fn() + Sync) {
    let start = || ThreadPoolBuilder::new().num_threads(*THREADS - 1).build().ok();
    let Some(pool) = POOL.take().or_else(|| (*THREADS > 1).then(start).flatten()) else { return worker() };
    pool.in_place_scope(|scope| {
        for _ in 1..*THREADS {
            scope.spawn(|_| worker());
        }
        worker();
    });
    POOL.set(Some(pool));
}

fn has_pool() -> bool {
    let pool = POOL.take();
    let is_there = pool.is_some();
    POOL.set(pool);
    is_there
}

/// A task's place in the tree. Depth-first order is the keys' own order.
type Key = Vec<u32>;

struct Queue<Task, Output, Emit> {
    waiting: BTreeMap<Key, Task>,
    /// Tasks that are running, and results that wait for earlier ones.
    begun: BTreeMap<Key, Option<Output>>,
    emit: Emit,
    stopped: bool,
    idle: usize,
}

/// A drop guard that stops and wakes the other workers when one exits, even by a panic.
struct StopGuard<'a, Task, Output, Emit>(&'a Mutex<Queue<Task, Output, Emit>>, &'a Condvar);

impl<Task, Output, Emit> Drop for StopGuard<'_, Task, Output, Emit> {
    fn drop(&mut self) {
        lock(self.0).stopped = true;
        self.1.notify_all();
    }
}

/// `work` gives a task's result and its children, whose results come right after its own.
pub fn run<Task: Send, Output: Send, Local>(
    first: Task,
    local: impl Fn() -> Local + Sync,
    work: impl Fn(&mut Local, Task) -> (Output, Vec<Task>) + Sync,
    emit: impl FnMut(Output) -> ControlFlow<()> + Send,
) {
    let waiting = BTreeMap::from([(Key::new(), first)]);
    let queue = Mutex::new(Queue { waiting, begun: BTreeMap::new(), emit, stopped: false, idle: 0 });
    let changed = Condvar::new();
    // With a time, it returns early, saying so, once that has passed and there is work for others too.
    let worker = |alone_until: Option<Instant>| {
        let mut local = local();
        let mut held = lock(&queue);
        while !held.stopped {
            if held.waiting.len() > 1 && alone_until.is_some_and(|until| Instant::now() > until) {
                return true;
            }
            let Some((key, task)) = held.waiting.pop_first() else {
                if held.begun.is_empty() {
                    break;
                }
                held.idle += 1;
                held = changed.wait(held).unwrap_or_else(PoisonError::into_inner);
                held.idle -= 1;
                continue;
            };
            held.begun.insert(key.clone(), None);
            drop(held);
            let (output, children) = work(&mut local, task);
            let children: Vec<_> = (0..).zip(children).map(|(at, child)| ([&key[..], &[at]].concat(), child)).collect();
            held = lock(&queue);
            held.waiting.extend(children);
            held.begun.insert(key, Some(output));
            held.emit_ready();
            if held.idle > 0 && held.waiting.len() > 1 {
                changed.notify_all();
            }
        }
        false
    };
    if worker(Some(Instant::now() + if has_pool() { WAKE_AFTER } else { START_AFTER })) {
        on_all_cores(|| {
            let _ending = StopGuard(&queue, &changed);
            worker(None);
        });
    }
}

/// Runs tasks that have no results or children on all cores. `local` makes each thread's scratch space.
pub fn for_each<Task: Send, Local>(
    tasks: impl Iterator<Item = Task> + Send,
    local: impl Fn() -> Local + Sync,
    work: impl Fn(&mut Local, Task) + Sync,
) {
    let is_single = tasks.size_hint().1.is_some_and(|most| most <= 1);
    let tasks = Mutex::new(tasks);
    let worker = || {
        let mut local = local();
        while let Some(task) = { lock(&tasks).next() } {
            work(&mut local, task);
        }
    };
    if is_single { worker() } else { on_all_cores(worker) }
}

impl<Task, Output, Emit: FnMut(Output) -> ControlFlow<()>> Queue<Task, Output, Emit> {
    fn emit_ready(&mut self) {
        while !self.stopped
            && let Some(next) = self.begun.first_entry()
            && next.get().is_some()
            && self.waiting.first_key_value().is_none_or(|(earliest, _)| earliest > next.key())
            && let Some(output) = next.remove()
        {
            self.stopped = (self.emit)(output).is_break();
        }
    }
}
