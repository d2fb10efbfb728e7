//! The MCP door: transport, sessions, the tool table, lenient arguments and replies within budget.

mod admission;
mod arguments;
mod call;
mod changes;
mod framing;
mod instructions;
mod order;
mod pages;
mod relay;
mod reply;
mod roots;
mod row;
mod schema;
mod serve;
mod server;
mod session;
mod stdio;
pub mod table;
mod tools;
mod transport;
mod vocabulary;

pub use self::arguments::parse as parse_arguments;
pub use self::call::{Finished, Host, Invocation};
pub use self::row::Row;
pub use self::serve::serve;
pub use self::tools::{batch_from_json, edits_from_json};
