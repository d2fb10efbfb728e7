//! The structure of source code: its definitions, and its syntax errors. Text comes in; the disk is never touched.
//!
//! The parsers are C that a file may crash or stall, so `definitions` and `added_error` are only called in a worker.

mod c_macros;
mod definitions;
mod headings;
mod language;
mod outline;
mod renames;
mod syntax;

pub use self::c_macros::may_define;
pub use self::definitions::definitions;
pub use self::language::Language;
pub use self::outline::{Outline, Symbol, SymbolRole};
pub use self::renames::only_renames;
pub use self::syntax::{SyntaxCheck, SyntaxError, added_error, excerpts};
