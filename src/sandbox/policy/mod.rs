//! What may be reached: the allowed directories, the rules and the built-in guards.

mod guards;
pub mod roots;
pub mod rules;
