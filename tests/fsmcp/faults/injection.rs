//! Makes a debug build meet a fault at a chosen step.

use std::io::{BufRead, BufReader};
use std::process::{Output, Stdio};

use crate::support::{Ran, Scratch, Value, run};

pub const KILLED: i32 = 137;

/// None if the command ended before that step.
pub fn with_fault(scratch: &Scratch, fault: &str, step: usize, words: &[&str]) -> Option<Ran> {
    let ran = run(scratch.command(words).env("FSMCP_FAULT", format!("{fault}:{step}")), "");
    let has_met_it = ran.stderr.contains("injected fault");
    assert!(has_met_it || ran.status == 0, "{}{}", ran.stdout, ran.stderr);
    has_met_it.then_some(ran)
}

/// The first scratch directory in which a kill of the call leaves what `is_wanted` looks for.
pub fn killed_when(
    make: impl Fn() -> Scratch,
    (tool, arguments): (&str, Value),
    is_wanted: impl Fn(&Scratch) -> bool,
) -> Scratch {
    let killed = |step| {
        let scratch = make();
        with_fault(&scratch, "kill", step, &["call", tool, &arguments.to_string()]).expect("no kill leaves that");
        scratch
    };
    (1..).map(killed).find(is_wanted).unwrap()
}

/// Runs a command, and does `meanwhile` while it is held before a step. None if it ended before that step.
pub fn paused(scratch: &Scratch, step: usize, words: &[&str], meanwhile: impl FnOnce()) -> Option<Output> {
    let mut command = scratch.command(words);
    command.env("FSMCP_FAULT", format!("pause:{step}")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    let is_held = log.any(|line| line.unwrap().contains("injected fault"));
    if is_held {
        meanwhile();
    }
    let output = child.wait_with_output().unwrap();
    is_held.then_some(output)
}
