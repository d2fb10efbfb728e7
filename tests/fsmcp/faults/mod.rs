//! Kills, full disks, broken messages, load, signals and the limits.

pub mod confinement;
#[cfg(target_os = "linux")]
mod deadlines;
#[cfg(debug_assertions)]
pub mod injection;
mod limits;
mod load;
#[cfg(debug_assertions)]
mod meanwhile;
mod messages;
#[cfg(debug_assertions)]
mod recovery;
#[cfg(target_os = "linux")]
mod soak;
#[cfg(debug_assertions)]
mod steps;
#[cfg(unix)]
mod stopping;
