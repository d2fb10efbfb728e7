//! The child's half of parsing: `fsmcp WORKER_ARGUMENT TASK LENGTH` reads that many bytes and writes the result.

use std::io::{self, Read, Write};
use std::process::{self, ExitCode};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use super::failure::{Failure, Parsed};
use super::{Format, caps, office, pdf, picture};

/// The first argument that makes this program a worker.
pub const WORKER_ARGUMENT: &str = "--document-worker";

/// Parsers recurse as deep as a file nests.
const STACK_BYTES: usize = 32 << 20;
const CHECK_EVERY: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
pub enum Task {
    Text(Format),
    Picture,
}

impl Task {
    fn named(name: &str) -> Option<Self> {
        let texts = [Format::Pdf, Format::Docx, Format::Xlsx, Format::Pptx].map(Self::Text);
        texts.into_iter().chain([Self::Picture]).find(|task| task.to_string() == name)
    }

    fn perform(self, bytes: Vec<u8>) -> Parsed<Vec<u8>> {
        let text = match self {
            Self::Picture => return picture::fit(&bytes),
            Self::Text(Format::Pdf) => pdf::text(bytes),
            Self::Text(Format::Docx) => office::docx::text(&bytes),
            Self::Text(Format::Xlsx) => office::xlsx::text(&bytes),
            Self::Text(Format::Pptx) => office::pptx::text(&bytes),
        };
        text.map(String::into_bytes)
    }
}

/// What the task works on, which is also its name on the command line.
impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(format) => format.fmt(out),
            Self::Picture => out.write_str("image"),
        }
    }
}

/// A worker's entry point. Its main thread only enforces the limits, so they hold even without a parent.
pub fn worker() -> ExitCode {
    let mut arguments = std::env::args_os().skip(2).filter_map(|argument| argument.into_string().ok());
    let task = arguments.next().and_then(|name| Task::named(&name));
    let (Some(task), Some(length)) = (task, arguments.next().and_then(|length| length.parse().ok())) else {
        return ExitCode::from(2);
    };
    caps::confine();
    // Nothing reads stderr until the end, so a panic on every page would fill the pipe.
    std::panic::set_hook(Box::new(|_| {}));
    match supervise(task, length) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(failure as u8),
    }
}

fn supervise(task: Task, length: usize) -> Parsed<()> {
    let (done, finished) = mpsc::channel();
    let parser = thread::Builder::new().stack_size(STACK_BYTES);
    parser.spawn(move || done.send(serve(task, length))).map_err(|_| Failure::Memory)?;
    let started = Instant::now();
    while started.elapsed() < caps::TIME {
        match finished.recv_timeout(CHECK_EVERY) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Disconnected) => return Err(Failure::Damaged),
            Err(RecvTimeoutError::Timeout) if caps::memory_exceeded() => return Err(Failure::Memory),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    Err(Failure::Time)
}

fn serve(task: Task, length: usize) -> Parsed<()> {
    let mut bytes = vec![0; length];
    io::stdin().read_exact(&mut bytes)?;
    // Nothing more is ever sent, so this read returns only when the parent has died.
    _ = thread::Builder::new().spawn(|| {
        _ = io::stdin().read_exact(&mut [0]);
        process::exit(1)
    });
    #[cfg(debug_assertions)]
    super::fault::point(task);
    let reply = task.perform(bytes)?;
    if reply.len() as u64 > caps::REPLY_BYTES {
        return Err(Failure::Reply);
    }
    let mut output = io::stdout().lock();
    output.write_all(&reply)?;
    Ok(output.flush()?)
}
