//! `completions/` and `man/` follow the command line. `UPDATE_GENERATED=1 cargo test` writes them anew.

use std::io;

use clap_complete::{Generator, Shell};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::support::Scratch;
use crate::support::generated::check_directory;

#[test]
fn completions_are_current() {
    let scratch = Scratch::new();
    let script = |shell: Shell| (shell.file_name("fsmcp"), scratch.cli(&["completions", &shell.to_string()]).stdout);
    check_directory("completions", &[Shell::Bash, Shell::Zsh, Shell::Fish, Shell::PowerShell].map(script).into());
}

/// The settings are the same for every command, so only the pages of `fsmcp` and `serve` list them.
fn page(command: &clap::Command) -> io::Result<(String, String)> {
    let lists_settings = matches!(command.get_name(), "fsmcp" | "serve");
    let is_elsewhere = |arg: &clap::Arg| !lists_settings && arg.is_global_set() && arg.get_id() != "json";
    // The library leaves out the help of an option that `-h` hides.
    let shown =
        command.clone().mut_args(|arg| if is_elsewhere(&arg) { arg.hide(true) } else { arg.hide_short_help(false) });
    let (man, mut text) = (Man::new(shown).source("fsmcp").manual("fsmcp manual"), Vec::new());
    man.render_title(&mut text)?;
    man.render_name_section(&mut text)?;
    man.render_synopsis_section(&mut text)?;
    man.render_description_section(&mut text)?;
    man.render_options_section(&mut text)?;
    let mut ending = Roff::new();
    match command.get_after_long_help().map(ToString::to_string) {
        None => man.render_subcommands_section(&mut text)?,
        Some(examples) => {
            ending.control("SH", ["EXAMPLES"]).control("nf", []);
            examples.lines().skip(1).for_each(|example| _ = ending.text([roman(example.trim())]));
            ending.control("fi", []).control("SH", ["SEE ALSO"]);
            ending.text([roman("fsmcp(1), for the settings and rules that every command takes.")]);
        }
    }
    ending.to_writer(&mut text)?;
    // Each section comes with the same preamble.
    let (text, preamble) = (String::from_utf8(text).unwrap(), Roff::new().render());
    Ok((man.get_filename(), preamble.clone() + &text.replace(&preamble, "")))
}

#[test]
fn manual_is_current() {
    let mut top = fsmcp::cli::definition().disable_help_subcommand(true);
    top.build();
    check_directory(
        "man",
        &[&top].into_iter().chain(top.get_subcommands()).map(|command| page(command).unwrap()).collect(),
    );
}
