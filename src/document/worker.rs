//! The child's half of parsing. A request is a line, `LENGTH TASK`, and that many bytes. A reply is its length in eight
//! bytes, and that many. A failure is an exit status.

use std::io::{self, BufRead, Read, Write};
use std::process::{self, ExitCode};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use super::edit::{self, Refusal};
use super::failure::{Failure, Parsed};
use super::marks::Pictures;
use super::{Format, caps, compose, pdf, photo, picture};
use crate::code::{self, Language};

/// The first argument that makes this program a worker.
pub const WORKER_ARGUMENT: &str = "--document-worker";

/// Parsers recurse as deep as a file nests.
const STACK_BYTES: usize = 32 << 20;
const CHECK_EVERY: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
pub enum Task {
    Text(Format),
    /// One of a document's pictures, by its number.
    Embedded(Format, usize),
    /// A PDF's page as an image.
    Page(usize),
    /// On a file and then the change that is wanted, with the length of the first. An empty file is a new one.
    Edit(Format, usize),
    Picture,
    Photo,
    Outline(&'static Language),
    /// On two versions of a file, with the length of the first.
    Syntax(&'static Language, usize),
}

impl Task {
    fn named(name: &str) -> Option<Self> {
        match name.split(' ').collect::<Vec<_>>()[..] {
            ["outline", language] => Language::named(language).map(Self::Outline),
            ["syntax", language, split] => Some(Self::Syntax(Language::named(language)?, split.parse().ok()?)),
            ["text", format] => Format::named(format).map(Self::Text),
            ["embedded", format, number] => Some(Self::Embedded(Format::named(format)?, number.parse().ok()?)),
            ["edit", format, split] => Some(Self::Edit(Format::named(format)?, split.parse().ok()?)),
            ["page", number] => number.parse().ok().map(Self::Page),
            ["picture"] => Some(Self::Picture),
            ["photo"] => Some(Self::Photo),
            _ => None,
        }
    }

    pub fn is_on_source(self) -> bool {
        matches!(self, Self::Outline(_) | Self::Syntax(..))
    }

    pub fn time_limit(self) -> Duration {
        if self.is_on_source() { caps::SOURCE_TIME } else { caps::TIME }
    }

    /// What it works on, for messages.
    pub fn subject(self) -> String {
        match self {
            Self::Text(format) | Self::Embedded(format, _) | Self::Edit(format, _) => format.to_string(),
            Self::Page(_) => Format::Pdf.to_string(),
            Self::Picture | Self::Photo => "image".to_owned(),
            Self::Outline(language) | Self::Syntax(language, _) => format!("{} file", language.name),
        }
    }

    fn perform(self, bytes: Vec<u8>) -> Parsed<Vec<u8>> {
        match self {
            Self::Text(format) => {
                let text = format.read(&bytes, &Pictures::default()).ok_or(Failure::Unsupported)??;
                Ok(text.into_bytes())
            }
            Self::Embedded(format, number) => {
                let pictures = Pictures::wanting(number);
                format.read(&bytes, &pictures).ok_or(Failure::NoSuchPart)??;
                pictures.found().ok_or(Failure::NoSuchPart)
            }
            Self::Page(number) => pdf::render::page(bytes, number),
            Self::Edit(format, split) => {
                let (file, wanted) = bytes.split_at_checked(split).ok_or(Failure::Damaged)?;
                edit_reply(format, file, str::from_utf8(wanted)?)
            }
            Self::Picture => picture::fit(&bytes),
            Self::Photo => Ok(serde_json::to_vec(&photo::describe(&bytes))?),
            Self::Outline(language) => {
                let outline = code::definitions(language, str::from_utf8(&bytes)?).ok_or(Failure::Damaged)?;
                Ok(serde_json::to_vec(&outline)?)
            }
            Self::Syntax(language, split) => {
                let (old, new) = str::from_utf8(&bytes)?.split_at_checked(split).ok_or(Failure::Damaged)?;
                Ok(serde_json::to_vec(&code::added_error(language, old, new))?)
            }
        }
    }
}

/// A header line, and then the new file.
fn edit_reply(format: Format, file: &[u8], wanted: &str) -> Parsed<Vec<u8>> {
    let mut notes = Vec::new();
    let made =
        if file.is_empty() { compose::compose(format, wanted) } else { edit::apply(format, file, wanted, &mut notes) };
    let (header, file): (edit::ReplyHeader, _) = match made {
        Ok(file) => (Ok(notes), file),
        Err(Refusal::Unsafe(cause, fix)) => (Err((cause, fix.to_owned())), Vec::new()),
        Err(Refusal::Failed(failure)) => return Err(failure),
    };
    Ok([serde_json::to_vec(&header)?, file].join(&b'\n'))
}

/// Its name in a request.
impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(format) => write!(out, "text {format}"),
            Self::Embedded(format, number) => write!(out, "embedded {format} {number}"),
            Self::Page(number) => write!(out, "page {number}"),
            Self::Edit(format, split) => write!(out, "edit {format} {split}"),
            Self::Picture => out.write_str("picture"),
            Self::Photo => out.write_str("photo"),
            Self::Outline(language) => write!(out, "outline {}", language.name),
            Self::Syntax(language, split) => write!(out, "syntax {} {split}", language.name),
        }
    }
}

/// A worker's entry point. Its main thread only enforces the limits, so they hold even without a parent.
pub fn worker() -> ExitCode {
    caps::confine();
    #[cfg(target_os = "linux")]
    caps::give_up_access();
    // Nothing reads stderr until the end, so a panic on every page would fill the pipe.
    std::panic::set_hook(Box::new(|_| {}));
    let (to_parser, requests) = mpsc::channel();
    let (to_supervisor, begun) = mpsc::channel();
    let (done, finished) = mpsc::channel();
    let parser = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || requests.into_iter().try_for_each(|(task, bytes)| done.send(serve(task, bytes))));
    // This thread reads on during a task, so it sees at once when the parent has died.
    let reader = thread::Builder::new().spawn(move || {
        while let Some((task, bytes)) = read_request() {
            _ = to_parser.send((task, bytes));
            _ = to_supervisor.send(task);
        }
        process::exit(1)
    });
    if parser.is_err() || reader.is_err() {
        return ExitCode::from(Failure::Memory as u8);
    }
    for task in begun {
        if let Err(failure) = supervise(task, &finished) {
            return ExitCode::from(failure as u8);
        }
    }
    ExitCode::SUCCESS
}

fn read_request() -> Option<(Task, Vec<u8>)> {
    let mut input = io::stdin().lock();
    let mut line = String::new();
    input.read_line(&mut line).ok()?;
    let (length, task) = line.trim_end().split_once(' ')?;
    let mut bytes = vec![0; length.parse().ok()?];
    input.read_exact(&mut bytes).ok()?;
    Some((Task::named(task)?, bytes))
}

fn supervise(task: Task, finished: &mpsc::Receiver<Parsed<()>>) -> Parsed<()> {
    let started = Instant::now();
    while started.elapsed() < task.time_limit() {
        match finished.recv_timeout(CHECK_EVERY) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Disconnected) => return Err(Failure::Damaged),
            Err(RecvTimeoutError::Timeout) if caps::memory_exceeded() => return Err(Failure::Memory),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    Err(Failure::Time)
}

fn serve(task: Task, bytes: Vec<u8>) -> Parsed<()> {
    #[cfg(debug_assertions)]
    super::fault::point(task);
    let reply = task.perform(bytes)?;
    if reply.len() as u64 > caps::REPLY_BYTES {
        return Err(Failure::Reply);
    }
    let mut output = io::stdout().lock();
    output.write_all(&(reply.len() as u64).to_le_bytes())?;
    output.write_all(&reply)?;
    Ok(output.flush()?)
}
