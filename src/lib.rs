//! fsmcp's core and its two doors. `docs/architecture.md` is the map.

mod advice;
pub mod change;
pub mod cli;
pub mod context;
pub mod display;
pub mod document;
pub mod error;
mod fault;
mod index;
mod interrupt;
pub mod job;
pub mod limits;
mod logs;
pub mod mcp;
pub mod ops;
pub mod sandbox;
pub mod settings;
pub mod text;
