//! Path parsing and resolution.

pub mod disk_case;
pub mod resolve;
pub mod syntax;
