//! The terminal commands, and setting clients up.

mod doctor;
mod generated;
mod install;
mod patches;
#[cfg(unix)]
mod people;
mod pipes;
#[cfg(unix)]
mod pty;
mod reference;
mod transcripts;

use std::path::PathBuf;

use crate::support::{Ran, Scratch, run};

impl Scratch {
    /// Runs a command, whatever comes of it.
    fn attempt(&self, words: &[&str]) -> Ran {
        run(&mut self.command(words), "")
    }

    /// Writes a file below the home directory.
    fn put_at_home(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        self.put(self.home.join(name), content)
    }
}
