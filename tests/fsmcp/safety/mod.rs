//! The defaults that keep a person's work safe while an agent works beside them.

mod file_kinds;
mod matching;
#[cfg(target_os = "linux")]
mod other_programs;
mod own_files;
mod secrets;
mod several_paths;
mod unseen;
