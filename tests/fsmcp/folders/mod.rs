//! Walks, archives, and the other tools for looking after folders.

mod archives;
mod care;
mod walks;
