//! Kills, full disks, broken messages, load, signals and the limits.

pub mod confinement;
#[cfg(debug_assertions)]
mod injection;
mod limits;
mod load;
mod messages;
#[cfg(debug_assertions)]
mod recovery;
#[cfg(target_os = "linux")]
mod soak;
#[cfg(debug_assertions)]
mod steps;
#[cfg(unix)]
mod stopping;
