//! Documents and images, through the real binary and its child process.

mod images;
mod text;
#[cfg(debug_assertions)]
mod workers;
