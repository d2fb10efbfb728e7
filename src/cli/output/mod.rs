//! What a person sees: the screen, diffs, progress and questions.

pub mod diffs;
pub mod patch;
pub mod progress;
pub mod prompts;
pub mod screen;
pub mod vocabulary;
