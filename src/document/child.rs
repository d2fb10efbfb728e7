//! The parent's half of parsing: starts a worker, feeds it, and kills it when the call ends.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::caps;
use super::failure::Failure;
use super::worker::{Task, WORKER_ARGUMENT};
use crate::error::{Code, Error, Result};
use crate::job::{Job, lock};

/// How soon a cancellation is noticed.
const CHECK_EVERY: Duration = Duration::from_millis(20);
/// How long a worker waits for another task. Starting one takes longer than most tasks.
const KEPT_FOR: Duration = Duration::from_secs(60);
/// A worker that has parsed more than this may hold much memory, and is not kept.
const KEPT_AFTER_BYTES: usize = 1 << 20;
/// A request of this size is written without waiting for the worker.
const FITS_IN_PIPE: usize = 16_000;

/// Workers that wait for a task, with the time of their last.
static IDLE: Mutex<Vec<(Worker, Instant)>> = Mutex::new(Vec::new());

struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Does `task` on `bytes` in a worker, and returns what it wrote.
pub fn run(task: Task, bytes: &[u8], job: &Job) -> Result<Vec<u8>> {
    let _permit = WorkerPermit::take(job)?;
    let mut worker = idle_or_new().map_err(|cause| cannot_run(task, cause))?;
    // Its stdin stays open until it is dropped, because it takes EOF to mean that the parent has died.
    let mut pipes = worker.0.stdin.take().zip(worker.0.stdout.take());
    let exchanged =
        pipes.as_mut().map_or(Ok(None), |(input, output)| exchange(task, bytes, input, output, &mut worker, job));
    if let Some(reply) = exchanged? {
        if bytes.len().max(reply.len()) <= KEPT_AFTER_BYTES {
            (worker.0.stdin, worker.0.stdout) = pipes.unzip();
            keep(worker);
        }
        return Ok(reply);
    }
    Err(cause_of_death(worker, task))
}

fn cannot_run(task: Task, cause: io::Error) -> Error {
    Error::new(Code::Io, format!("Cannot run the process that reads the {}: {cause}", task.subject()))
        .hint("Try again, and restart fsmcp if that fails.")
}

/// The error for a worker that ended without a reply.
fn cause_of_death(mut worker: Worker, task: Task) -> Error {
    let mut complaint = String::new();
    if let Some(errors) = worker.0.stderr.take() {
        _ = errors.take(4096).read_to_string(&mut complaint);
    }
    let status = match worker.0.wait() {
        Ok(status) => status,
        Err(cause) => return cannot_run(task, cause),
    };
    // SIGKILL comes only from outside, such as the OOM killer, so the file may be valid.
    #[cfg(unix)]
    if std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGKILL) {
        return cannot_run(task, io::Error::other("it was killed, perhaps for want of memory"));
    }
    // A failed allocation aborts like any other crash, and only the message on stderr tells them apart.
    if complaint.contains("allocat") {
        return Failure::Memory.error(task);
    }
    status.code().and_then(Failure::from_status).unwrap_or(Failure::Damaged).error(task)
}

fn idle_or_new() -> io::Result<Worker> {
    let idle = lock(&IDLE).pop();
    if let Some((mut worker, _)) = idle
        && matches!(worker.0.try_wait(), Ok(None))
    {
        return Ok(worker);
    }
    start()
}

fn start() -> io::Result<Worker> {
    // This link reaches the running program even after an upgrade has replaced its file.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(&program);
    command.arg(WORKER_ARGUMENT).env_remove("RUST_BACKTRACE").env_remove("FS_HTTP_TOKEN");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "fsmcp");
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map(Worker)
}

/// Puts a worker among the idle ones, which a thread ends as their time runs out.
fn keep(worker: Worker) {
    static IS_REAPING: Mutex<bool> = Mutex::new(false);
    let reap = || {
        loop {
            thread::sleep(KEPT_FOR);
            let mut is_reaping = lock(&IS_REAPING);
            let mut idle = lock(&IDLE);
            idle.retain(|(_, since)| since.elapsed() < KEPT_FOR);
            if idle.is_empty() {
                *is_reaping = false;
                return;
            }
        }
    };
    let mut is_reaping = lock(&IS_REAPING);
    *is_reaping = *is_reaping || thread::Builder::new().spawn(reap).is_ok();
    if *is_reaping {
        lock(&IDLE).push((worker, Instant::now()));
    }
}

/// None if the worker has ended, and then its status says why. It reads everything before it writes, so one thread can
/// do both without deadlock.
fn exchange(
    task: Task,
    bytes: &[u8],
    input: &mut ChildStdin,
    output: &mut ChildStdout,
    worker: &mut Worker,
    job: &Job,
) -> Result<Option<Vec<u8>>> {
    let mut send =
        || input.write_all(format!("{} {task}\n", bytes.len()).as_bytes()).and_then(|()| input.write_all(bytes));
    // A thread to wait in takes as long as a small task.
    let is_sent = bytes.len() <= FITS_IN_PIPE && send().is_ok();
    if is_sent && answers_soon(output) {
        return Ok(receive(output));
    }
    thread::scope(|scope| {
        let (done, finished) = mpsc::channel();
        let talk = move || done.send((is_sent || send().is_ok()).then(|| receive(output)).flatten());
        let talker = thread::Builder::new().spawn_scoped(scope, talk);
        let exchanged = talker.map_err(|cause| cannot_run(task, cause)).and_then(|_| wait_for(&finished, task, job));
        exchanged.inspect_err(|_| _ = worker.0.kill())
    })
}

#[cfg(unix)]
fn answers_soon(output: &ChildStdout) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    CHECK_EVERY
        .try_into()
        .is_ok_and(|patience| poll(&mut [PollFd::new(output, PollFlags::IN)], Some(&patience)) == Ok(1))
}

#[cfg(windows)]
fn answers_soon(_: &ChildStdout) -> bool {
    false
}

fn receive(output: &mut ChildStdout) -> Option<Vec<u8>> {
    let mut length = [0; 8];
    output.read_exact(&mut length).ok()?;
    let mut reply = vec![0; u64::from_le_bytes(length).min(caps::REPLY_BYTES) as usize];
    output.read_exact(&mut reply).ok().map(|()| reply)
}

fn wait_for(finished: &mpsc::Receiver<Option<Vec<u8>>>, task: Task, job: &Job) -> Result<Option<Vec<u8>>> {
    let started = Instant::now();
    while started.elapsed() < task.time_limit() {
        match finished.recv_timeout(CHECK_EVERY) {
            Ok(reply) => return Ok(reply),
            Err(RecvTimeoutError::Timeout) => job.check()?,
            Err(RecvTimeoutError::Disconnected) => return Err(Failure::Damaged.error(task)),
        }
    }
    Err(Failure::Time.error(task))
}

static RUNNING: Mutex<usize> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

/// A semaphore permit to run one worker.
struct WorkerPermit;

impl WorkerPermit {
    fn take(job: &Job) -> Result<Self> {
        let mut running = lock(&RUNNING);
        loop {
            job.check()?;
            if *running < caps::WORKERS_AT_ONCE {
                *running += 1;
                return Ok(Self);
            }
            running = FREED.wait_timeout(running, CHECK_EVERY).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Drop for WorkerPermit {
    fn drop(&mut self) {
        *lock(&RUNNING) -= 1;
        FREED.notify_one();
    }
}
