//! The MCP door: transport, roots, the tool table, lenient arguments and replies within budget.

mod arguments;
mod call;
mod changes;
mod framing;
mod hints;
mod pages;
mod relay;
mod reply;
mod roots;
mod schema;
mod server;
mod stdio;
pub mod table;
mod tools;
mod transport;

pub use self::arguments::parse as parse_arguments;
pub use self::call::{Caller, Finished};
pub use self::framing::{Framer, interpret};
pub use self::server::serve;
pub use self::tools::{batch_from_json, edits_from_json};
