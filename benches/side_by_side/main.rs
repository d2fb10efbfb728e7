//! Times fsmcp and its peers side by side, checks each reply, and prints medians and ratios.
//!
//! `cargo bench -- [SECTION]...` runs some of: calls, trees, search, warm, http, folders, unix, growth.
//! `docs/performance.md` says where the peers and inputs come from.
#![allow(clippy::disallowed_methods, reason = "the inputs are made by path")]

mod calls;
mod fff;
mod growth;
mod http;
mod race;
mod search;
mod server;
mod setup;
mod trees;
mod unix_tools;

use setup::Setup;

type Section = (&'static str, fn(&Setup));

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let setup = Setup::find();
    let sections: [Section; 8] = [
        ("calls", calls::run),
        ("trees", trees::run),
        ("search", search::run),
        ("warm", search::warm),
        ("http", http::run),
        ("folders", trees::folders),
        ("unix", unix_tools::run),
        ("growth", growth::run),
    ];
    for (name, run) in sections {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            run(&setup);
        }
    }
}
