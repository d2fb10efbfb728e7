//! Runs a command on a terminal of its own, and types at it.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null_mut;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::support::until;

pub struct Terminal {
    child: Child,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    reader: Option<JoinHandle<()>>,
}

impl Terminal {
    /// The terminal is 80 columns wide.
    pub fn run(mut command: Command) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: the call takes null for what is not wanted, and once it succeeds both descriptors are ours alone.
        let (keyboard, theirs) = unsafe {
            assert_eq!(libc::openpty(&raw mut ours, &raw mut theirs, null_mut(), null_mut(), null_mut()), 0);
            (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
        };
        fcntl_setfd(&keyboard, FdFlags::CLOEXEC).and(fcntl_setfd(&theirs, FdFlags::CLOEXEC)).unwrap();
        tcsetwinsize(&theirs, Winsize { ws_row: 50, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        command.stdin(theirs.try_clone().unwrap()).stdout(theirs.try_clone().unwrap()).stderr(theirs);
        // SAFETY: setsid is safe between fork and exec. It keeps the child from the terminal of whoever runs the tests.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        let child = command.env("TERM", "xterm").spawn().unwrap();
        let screen = Arc::new(Mutex::new(Vec::new()));
        let (mut source, sink) = (keyboard.try_clone().unwrap(), Arc::clone(&screen));
        let reader = std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = source.read(&mut chunk) {
                sink.lock().unwrap().extend(&chunk[..length]);
            }
        });
        Self { child, keyboard, screen, reader: Some(reader) }
    }

    fn shown(&self) -> String {
        String::from_utf8_lossy(&self.screen.lock().unwrap()).replace("\r\n", "\n")
    }

    /// Presses keys once a question is there and waits for one.
    #[track_caller]
    pub fn answer(&mut self, question: &str, keys: &str) -> &mut Self {
        let takes_keys = || !tcgetattr(&self.keyboard).unwrap().local_modes.contains(LocalModes::ICANON);
        until(|| (self.shown().contains(question) && takes_keys()).then_some(()));
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// All that was shown, once the command has ended with this status.
    #[track_caller]
    pub fn end(&mut self, status: i32) -> String {
        let ended = until(|| self.child.try_wait().unwrap());
        self.reader.take().unwrap().join().unwrap();
        assert_eq!(ended.code(), Some(status), "{}", self.shown());
        self.shown()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}
