//! The help and `docs/terminal.md` keep up with the code.

use std::collections::BTreeSet;

use regex::Regex;

use crate::support::Scratch;

const MANUAL: &str = include_str!("../../../docs/terminal.md");

fn section(heading: &str) -> &'static str {
    MANUAL.split("\n## ").find(|section| section.starts_with(heading)).unwrap()
}

fn captures(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

#[test]
fn the_manual_lists_every_error_code() {
    let source = include_str!("../../../src/error.rs").split("pub enum Code {").nth(1).unwrap();
    let boundary = Regex::new("([a-z])([A-Z])").unwrap();
    let variants = captures(r"(?m)^    (\w+),", source.split("\n}").next().unwrap());
    let codes: BTreeSet<_> = variants.iter().map(|name| boundary.replace_all(name, "${1}_$2").to_lowercase()).collect();
    assert_eq!(captures(r"(?m)^\| `(\w+)` \|", section("Errors")), codes);
}

#[test]
fn every_command_is_in_the_manual_with_its_json() {
    let (described, shaped) = (captures(r"`(\w+)", section("Commands")), captures(r"`(\w+)", section("JSON")));
    for name in fsmcp::cli::definition().get_subcommands().map(clap::Command::get_name) {
        assert!(described.contains(name) && (shaped.contains(name) || name == "serve"), "{name}");
    }
}

#[test]
fn every_command_has_a_short_help_and_examples_that_parse() {
    let (scratch, word) = (Scratch::new(), Regex::new(r"'[^']*'|\S+").unwrap());
    for command in fsmcp::cli::definition().get_subcommands() {
        let short = scratch.cli(&[command.get_name(), "-h"]).stdout;
        assert!(short.lines().count() <= 35, "{short}");
        for example in command.get_after_long_help().unwrap().to_string().lines().skip(1) {
            let words = word.find_iter(example).map(|found| found.as_str());
            let words = words.take_while(|word| !word.starts_with(['<', '>', '|'])).map(|word| word.trim_matches('\''));
            fsmcp::cli::definition().try_get_matches_from(words).unwrap_or_else(|wrong| panic!("{example}: {wrong}"));
        }
    }
}
