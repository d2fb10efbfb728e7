//! The parent's half of parsing: starts a worker, feeds it, and kills it when the call ends.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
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

/// Does `task` on `bytes` in a worker, and returns what it wrote.
pub fn run(task: Task, bytes: &[u8], job: &Job) -> Result<Vec<u8>> {
    let _slot = WorkerPermit::take(job)?;
    let broken = |cause: io::Error| {
        Error::new(Code::Io, format!("Cannot run the process that reads the {task}: {cause}"))
            .hint("Try again, and restart fsmcp if that fails.")
    };
    let mut child = start(task, bytes.len()).map_err(broken)?;
    // Keep the worker's stdin open until it exits, because it takes EOF to mean that the parent has died.
    let mut pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let exchanged = thread::scope(|scope| {
        let (done, finished) = mpsc::channel();
        let pipes = &mut pipes;
        let talker = thread::Builder::new().spawn_scoped(scope, move || {
            if let (Some(input), Some(output), Some(errors)) = pipes {
                _ = done.send(exchange(bytes, input, output, errors));
            }
        });
        let exchanged = talker.map_err(broken).and_then(|_| wait_for(&finished, task, job));
        if exchanged.is_err() {
            _ = child.kill();
        }
        exchanged
    });
    let status = child.wait();
    let WorkerOutput { output, complaint } = exchanged?;
    let status = status.map_err(broken)?;
    // SIGKILL comes only from outside, such as the OOM killer, so the file may be valid.
    #[cfg(unix)]
    if std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGKILL) {
        return Err(broken(io::Error::other("it was killed, perhaps for want of memory")));
    }
    let failure = match status.code() {
        Some(0) => return Ok(output),
        // A failed allocation aborts like any other crash, and only the message on stderr tells them apart.
        _ if complaint.contains("memory allocation") => Failure::Memory,
        code => code.and_then(Failure::from_status).unwrap_or(Failure::Damaged),
    };
    Err(failure.error(task))
}

fn start(task: Task, length: usize) -> io::Result<Child> {
    // This link reaches the running program even after an upgrade has replaced its file.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.args([WORKER_ARGUMENT, &task.to_string(), &length.to_string()]).env_remove("RUST_BACKTRACE");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "fsmcp");
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

struct WorkerOutput {
    output: Vec<u8>,
    complaint: String,
}

/// A worker reads everything before it writes, so one thread can do both without deadlock.
fn exchange(bytes: &[u8], input: &mut ChildStdin, output: &mut ChildStdout, errors: &mut ChildStderr) -> WorkerOutput {
    let mut reply = WorkerOutput { output: Vec::new(), complaint: String::new() };
    // A pipe fails only when the worker has ended, and then its status says why.
    _ = input.write_all(bytes);
    _ = output.take(caps::REPLY_BYTES).read_to_end(&mut reply.output);
    _ = errors.take(4096).read_to_string(&mut reply.complaint);
    reply
}

fn wait_for(finished: &mpsc::Receiver<WorkerOutput>, task: Task, job: &Job) -> Result<WorkerOutput> {
    let started = Instant::now();
    while started.elapsed() < caps::TIME {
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
