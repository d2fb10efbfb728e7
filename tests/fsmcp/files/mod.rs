//! The files that people really keep: their encodings, their edits, their pages and their names.

mod diffs;
mod edits;
mod encodings;
mod exactness;
// Windows has no stamps to trust, so nothing is indexed there.
#[cfg(unix)]
mod index;
#[cfg(unix)]
mod links;
mod names;
mod paging;
pub mod samples;
mod searching;
#[cfg(unix)]
mod traits;
