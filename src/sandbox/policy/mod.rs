//! What may be reached: the allowed directories, the rules and the built-in guards.

pub mod guards;
pub mod roots;
pub mod rules;
