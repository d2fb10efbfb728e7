//! Runs contenders in turn, and prints a row of their medians.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::server::Server;

/// A contender that has taken this long in all runs no more.
const ENOUGH: Duration = Duration::from_secs(6);

/// A name, and one timed run of the round with that number.
pub type Contender<'a> = (&'static str, Box<dyn FnMut(usize) -> Duration + 'a>);

pub fn print_heading() {
    println!("| Work | fsmcp | Best peer | Ratio | Target | Other peer |\n|---|--:|---|--:|--:|---|");
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}

pub fn shown(time: Duration) -> String {
    match time.as_secs_f64() * 1000.0 {
        ms if ms < 1.0 => format!("{:.0} µs", ms * 1000.0),
        ms if ms < 20.0 => format!("{ms:.1} ms"),
        ms => format!("{ms:.0} ms"),
    }
}

/// fsmcp comes first. Round 0 warms the caches and is not counted. The contenders take turns in five stretches, so
/// that a change in the machine's load falls on all of them.
pub fn race(work: &str, target: Option<f64>, rounds: usize, mut contenders: Vec<Contender>) {
    let mut times = vec![Vec::new(); contenders.len()];
    _ = contenders[0].1(0);
    // A peer that cannot do the work is left out of this race.
    contenders.retain_mut(|(name, run)| {
        *name == "fsmcp"
            || catch_unwind(AssertUnwindSafe(|| run(0))).inspect_err(|_| eprintln!("{name} failed: {work}")).is_ok()
    });
    for stretch in (1..=rounds).collect::<Vec<_>>().chunks(rounds.div_ceil(5)) {
        for ((_, run), times) in contenders.iter_mut().zip(&mut times) {
            for round in stretch {
                times.extend((times.iter().sum::<Duration>() < ENOUGH).then(|| run(*round)));
            }
        }
    }
    let mut medians: Vec<(Duration, &str)> =
        times.into_iter().map(median).zip(contenders.iter().map(|(name, _)| *name)).collect();
    let (ours, _) = medians.remove(0);
    medians.sort_unstable();
    let [best, other] = [0, 1]
        .map(|place| medians.get(place).map(|(time, name)| format!("{name}, {}", shown(*time))).unwrap_or_default());
    let ratio = medians.first().map(|(time, _)| time.as_secs_f64() / ours.as_secs_f64());
    let missed = if ratio.zip(target).is_some_and(|(ratio, target)| ratio < target) { " missed" } else { "" };
    let (ratio, target) =
        (ratio.map(|ratio| format!("{ratio:.2}x")), target.map(|target| format!("{target}x{missed}")));
    println!(
        "| {work} | {} | {best} | {} | {} | {other} |",
        shown(ours),
        ratio.unwrap_or_default(),
        target.unwrap_or_default()
    );
}

/// Each server as a contender.
pub fn each<'a>(servers: &'a mut [Server], run: &'a dyn Fn(&mut Server, usize) -> Duration) -> Vec<Contender<'a>> {
    servers.iter_mut().map(|server| (server.who.name(), Box::new(move |round| run(server, round)) as _)).collect()
}

/// A command's time from its start to its end, and what it printed.
pub fn run_command(command: &mut Command) -> (Duration, String) {
    let started = Instant::now();
    let output = command.stdin(Stdio::null()).output().unwrap();
    let elapsed = started.elapsed();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    (elapsed, String::from_utf8_lossy(&output.stdout).into_owned())
}
