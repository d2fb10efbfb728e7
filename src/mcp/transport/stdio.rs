//! Standard input and output for the server.
//!
//! On Unix a pipe or socket is used straight from the event loop, since handing each message to another thread
//! would take longer than a small call does. Anything else, and whatever the client is slow to take, uses a thread.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Arc, Mutex};

pub use direct::restore;
use tokio::sync::{mpsc, watch};

use super::framing::Framer;
use crate::job::lock;

const CHUNK: usize = 256 << 10;
/// With this many bytes that the client has not read, no call starts.
pub const BACKLOG_BYTES: usize = 16 << 20;

#[cfg(unix)]
mod direct {
    use std::fs::File;
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;

    use rustix::event::{PollFd, PollFlags, poll};

    /// A non-blocking duplicate of a standard stream, if it is a pipe or a socket.
    pub fn open(stream: impl AsFd) -> Option<File> {
        let file = File::from(stream.as_fd().try_clone_to_owned().ok()?);
        let kind = file.metadata().ok()?.file_type();
        if !kind.is_fifo() && !kind.is_socket() {
            return None;
        }
        rustix::io::ioctl_fionbio(&file, true).ok()?;
        // A large message then passes in one piece. The usual size works too, only more slowly.
        _ = rustix::net::sockopt::set_socket_send_buffer_size(&file, 1 << 20);
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        Some(file)
    }

    pub fn wait_until_writable(file: &File) {
        _ = poll(&mut [PollFd::new(file, PollFlags::OUT)], None);
    }

    /// The streams may be shared with a shell, which expects them to block.
    pub fn restore() {
        _ = rustix::io::ioctl_fionbio(std::io::stdin(), false);
        _ = rustix::io::ioctl_fionbio(std::io::stdout(), false);
    }
}

#[cfg(not(unix))]
mod direct {
    use std::fs::File;

    pub fn open<T>(_: T) -> Option<File> {
        None
    }

    pub fn wait_until_writable(_: &File) {}

    pub fn restore() {}
}

pub enum Input {
    #[cfg(unix)]
    Direct(tokio::io::unix::AsyncFd<File>, Vec<u8>),
    Threaded(mpsc::Receiver<Vec<u8>>),
}

impl Input {
    pub fn open() -> io::Result<Self> {
        #[cfg(unix)]
        if let Some(file) = direct::open(io::stdin()) {
            // SAFETY: the `AsyncFd` owns the file and never hands it out, so its descriptor stays open and the same.
            let file =
                unsafe { tokio::io::unix::AsyncFd::register_with_interest(file, tokio::io::Interest::READABLE) }?;
            return Ok(Self::Direct(file, Vec::with_capacity(CHUNK)));
        }
        let (sender, receiver) = mpsc::channel(4);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; CHUNK];
            while let Ok(read @ 1..) = io::stdin().read(&mut buffer)
                && sender.blocking_send(buffer[..read].to_vec()).is_ok()
            {}
        })?;
        Ok(Self::Threaded(receiver))
    }

    /// Feeds the framer, and returns false at EOF. It is cancel-safe.
    pub async fn read_into(&mut self, framer: &mut Framer) -> bool {
        match self {
            #[cfg(unix)]
            Self::Direct(file, buffer) => {
                buffer.clear();
                // Read into spare capacity, since zeroing the buffer would slow startup.
                let read = |file: &File| Ok(rustix::io::read(file, rustix::buffer::spare_capacity(buffer))?);
                match file.async_io(tokio::io::Interest::READABLE, read).await {
                    Ok(read) => {
                        framer.push(buffer);
                        read > 0
                    }
                    Err(cause) => cause.kind() == ErrorKind::Interrupted,
                }
            }
            Self::Threaded(receiver) => {
                let Some(chunk) = receiver.recv().await else { return false };
                framer.push(&chunk);
                true
            }
        }
    }
}

pub struct Output {
    direct: Option<File>,
    /// Output that the client has not read yet. A writer thread runs whenever it is not empty.
    queue: Mutex<VecDeque<Arc<[u8]>>>,
    /// The bytes in the queue.
    backlog: watch::Sender<usize>,
    is_draining: watch::Sender<bool>,
}

impl Output {
    pub fn open() -> Arc<Self> {
        Arc::new(Self {
            direct: direct::open(io::stdout()),
            queue: Mutex::default(),
            backlog: watch::Sender::new(0),
            is_draining: watch::Sender::new(true),
        })
    }

    /// Follows whether the backlog is within its bound.
    pub fn is_draining(&self) -> watch::Receiver<bool> {
        self.is_draining.subscribe()
    }

    /// Called under the queue's lock.
    fn change_backlog(&self, change: impl FnOnce(&mut usize)) {
        self.backlog.send_modify(change);
        let is_draining = *self.backlog.borrow() <= BACKLOG_BYTES;
        self.is_draining.send_if_modified(|was| std::mem::replace(was, is_draining) != is_draining);
    }

    /// Sends one line, and never waits.
    pub fn send(self: &Arc<Self>, mut bytes: Vec<u8>) {
        bytes.push(b'\n');
        let mut queue = lock(&self.queue);
        let rest = if queue.is_empty() { self.write_what_fits(&bytes) } else { &bytes };
        if rest.is_empty() {
            return;
        }
        self.change_backlog(|backlog| *backlog += rest.len());
        queue.push_back(rest.into());
        if queue.len() == 1 {
            drop(queue);
            let output = self.clone();
            if std::thread::Builder::new().spawn(move || output.drain()).is_err() {
                self.drain();
            }
        }
    }

    /// Gives what is left to write. Nothing is left once the client has gone.
    fn write_what_fits<'a>(&self, mut bytes: &'a [u8]) -> &'a [u8] {
        while let Some(mut file) = self.direct.as_ref().filter(|_| !bytes.is_empty()) {
            match file.write(bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => break,
                Err(_) => return &[],
            }
        }
        bytes
    }

    fn drain(&self) {
        let mut next = lock(&self.queue).front().cloned();
        while let Some(bytes) = next {
            let mut rest = &bytes[..];
            while let Some(file) = self.direct.as_ref().filter(|_| !rest.is_empty()) {
                direct::wait_until_writable(file);
                rest = self.write_what_fits(rest);
            }
            _ = io::stdout().write_all(rest).and_then(|()| io::stdout().flush());
            let mut queue = lock(&self.queue);
            queue.pop_front();
            self.change_backlog(|backlog| *backlog -= bytes.len());
            next = queue.front().cloned();
        }
    }

    /// Waits until the client has no more than `most` bytes left to take.
    pub async fn drained_to(&self, most: usize) {
        if *self.backlog.borrow() > most {
            _ = self.backlog.subscribe().wait_for(|backlog| *backlog <= most).await;
        }
    }
}
