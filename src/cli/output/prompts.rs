//! Interactive prompts, which restore the terminal on Ctrl-C.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::time::Duration;

use dialoguer::console::Term;

use super::screen::Screen;
use crate::error::{Code, Error, Result};
use crate::interrupt;

/// The exit status after Ctrl-C, as shells report it.
pub const INTERRUPTED: u8 = 130;
/// How long a change under way may take to roll back.
const GRACE: Duration = Duration::from_secs(30);
/// How long the command then has to print its outcome.
const EXIT_DELAY: Duration = Duration::from_millis(300);

pub fn end_tidily_on_signal() {
    interrupt::on_signal(GRACE, || {
        std::thread::sleep(EXIT_DELAY);
        std::process::exit(INTERRUPTED.into());
    });
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub fn interrupted() -> Error {
    Error::new(Code::Cancelled, "Interrupted")
}

fn declined() -> Error {
    Error::new(Code::Rejected, "Declined")
}

fn ask<T>(screen: &mut Screen, question: impl FnOnce() -> dialoguer::Result<T>) -> Result<T> {
    screen.flush();
    // The default signal action would end the process with the cursor still hidden.
    end_tidily_on_signal();
    // Discard type-ahead, so that an earlier key press cannot answer the question.
    #[cfg(unix)]
    let _ = rustix::termios::tcflush(io::stderr(), rustix::termios::QueueSelector::IFlush);
    screen.without_progress(question).map_err(|cause| {
        let terminal = Term::stderr();
        if terminal.is_term() {
            _ = terminal.show_cursor().and_then(|()| terminal.write_line(""));
        }
        match io::Error::from(cause).kind() {
            io::ErrorKind::Interrupted => interrupted(),
            _ => Error::argument("There is no terminal to ask on")
                .hint("Run it in one, or preview with --dry-run and then run it plainly."),
        }
    })
}

/// Asks a question that takes y or n. Escape or q gives None.
pub fn confirm(screen: &mut Screen, question: &str) -> Result<Option<bool>> {
    ask(screen, || dialoguer::Confirm::new().with_prompt(question).interact_opt())
}

/// Fails unless the answer is yes.
pub fn require(screen: &mut Screen, question: &str) -> Result<()> {
    if confirm(screen, question)? == Some(true) { Ok(()) } else { Err(declined()) }
}

pub fn line(screen: &mut Screen, question: &str) -> Result<String> {
    ask(screen, || dialoguer::Input::new().with_prompt(question).allow_empty(true).interact_text())
}

pub fn choose<'a, T: Display>(screen: &mut Screen, question: &str, choices: &'a [T]) -> Result<&'a T> {
    let chosen =
        ask(screen, || dialoguer::Select::new().with_prompt(question).items(choices).default(0).interact_opt())?;
    chosen.and_then(|at| choices.get(at)).ok_or_else(declined)
}
