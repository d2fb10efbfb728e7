//! The terminal commands, and setting clients up.

mod generated;
