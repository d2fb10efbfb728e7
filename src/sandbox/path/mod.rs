//! From a path as it was written to the place that it means.

pub mod disk_case;
pub mod resolve;
pub mod syntax;
