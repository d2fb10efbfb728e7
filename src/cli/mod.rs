//! The terminal door: arguments to a request, and an outcome to tables, colour or JSON.

mod changing;
mod command;
mod diffs;
mod folders;
mod history;
mod listing;
mod mistakes;
mod progress;
mod prompts;
mod reading;
mod review;
mod screen;
mod searching;
mod setup;
mod tools;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::{ArgMatches, FromArgMatches};

pub use self::command::definition;
use self::command::{Cli, Command};
use self::screen::Screen;
use crate::context::Context;
use crate::error::{Code, Error, IoContext, Result};
use crate::job::Job;
use crate::mcp::{self, table};
use crate::sandbox::{Root, Sandbox, Source, platform};
use crate::settings::{Options, Settings, ToolSet};
use crate::{change, logs};

/// How long a tool call may take unless the user says otherwise. A command has no limit.
const CALL_TIMEOUT: Duration = Duration::from_secs(30);

/// How a command that met no error ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Done {
    Well,
    Changed(u64),
    NothingFound,
    /// It has said what went wrong itself.
    Failed(Code),
}

struct Session {
    context: Context,
    screen: Screen,
}

pub fn main() -> ExitCode {
    platform::prepare_process();
    let mut definition = definition();
    let words = command::with_command_first(&definition, std::env::args_os().collect());
    let parsed =
        command::parse_quickly(&definition, &words).map_or_else(|| definition.try_get_matches_from_mut(&words), Ok);
    let parsed = parsed.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let (cli, matches) = match parsed {
        Ok(parsed) => parsed,
        Err(failure) => return misuse(&failure, &words),
    };
    let changes_files = cli.command.changes_files();
    ExitCode::from(match run(cli.command, cli.options, &matches, cli.json) {
        Ok(Done::Well | Done::Changed(_)) => 0,
        Ok(Done::NothingFound) => 1,
        Ok(Done::Failed(_)) => 2,
        Err(error) => {
            let mut screen = Screen::new(cli.json);
            let is_interrupted = error.code == Code::Cancelled;
            screen.error(&if is_interrupted { prompts::interrupted() } else { error.clone() });
            if changes_files && !cli.json && error.code != Code::Incomplete {
                screen.tell("Nothing was changed.\n");
            }
            if is_interrupted { prompts::INTERRUPTED } else { 2 }
        }
    })
}

/// Prints help, or what is wrong with the command line.
fn misuse(failure: &clap::Error, words: &[OsString]) -> ExitCode {
    let (text, hint) = (failure.to_string(), mistakes::likely_fix(failure, words));
    let mut screen = Screen::new(failure.use_stderr() && words.iter().any(|word| word == "--json"));
    if screen.json || hint.is_some() {
        screen.error(&Error { hints: hint.into_iter().collect(), ..Error::argument(mistakes::cause_of(failure)) });
    } else if words.iter().any(|word| word.to_string_lossy().contains(crate::shown::steers_display)) {
        screen.tell(&screen::harmless(&text));
    } else {
        _ = failure.print();
    }
    ExitCode::from(if failure.use_stderr() { 2 } else { 0 })
}

fn run(command: Command, mut options: Options, matches: &ArgMatches, json: bool) -> Result<Done> {
    let mut screen = Screen::new(json);
    let (positional, timeout) = match &command {
        Command::Completions(completions) => return completions.run(&mut screen),
        Command::Install(install) => return install.run(screen, &options, matches),
        Command::Uninstall(uninstall) => return uninstall.run(screen, &options),
        Command::Doctor => return setup::doctor(&mut screen),
        Command::Serve { dirs } => (&dirs[..], Some(CALL_TIMEOUT)),
        Command::Call(_) => (&[][..], Some(CALL_TIMEOUT)),
        _ => (&[][..], None),
    };
    if matches!(command, Command::Call(_)) && options.tools.is_empty() && std::env::var_os("FS_TOOLS").is_none() {
        options.tools = vec![ToolSet::All];
    }
    let mut settings = Settings::load(options, positional, timeout, table::operation_of)?;
    logs::start(&settings)?;
    screen.outlasts_reader = settings.audit_log.is_some();
    if let Command::Serve { .. } = command {
        settings.check_dirs()?;
        let sandbox = Sandbox::new(&settings.dirs, &settings.policy)?;
        if prompts::can_ask() {
            screen.notes(&["waiting for an MCP client on standard input; fsmcp install sets one up".to_owned()]);
        }
        return mcp::serve(Arc::new(settings), Arc::new(sandbox)).map(|()| Done::Well);
    }
    // Rescue must work even from a directory that has been deleted.
    let here = std::env::current_dir().doing("find", "the current directory".as_ref());
    let base = if command.needs_directories() { Some(here?) } else { here.ok() };
    if settings.dirs.is_empty() {
        settings.dirs.extend(base.iter().map(|here| Root::new(here, Source::CurrentDirectory)));
    } else if command.needs_directories() {
        settings.check_dirs()?;
    }
    let paths = paths_in(matches);
    screen.spell_from(base.as_deref().filter(|_| !paths.iter().any(|path| PathBuf::from(path).is_absolute())));
    let sandbox = Arc::new(Sandbox::new(&settings.dirs, &settings.policy)?);
    let context =
        Context { job: Job::default().within(settings.request_timeout), settings: Arc::new(settings), sandbox, base };
    let mut session = Session { context, screen };
    if let Command::Call(call) = &command {
        return call.run(&mut session);
    }
    let outcome = session.run(&command);
    session.screen.flush();
    let recorded = match &outcome {
        Ok(Done::Failed(code)) | Err(Error { code, .. }) => Err(*code),
        Ok(Done::Changed(id)) => Ok(Some(*id)),
        Ok(_) => Ok(None),
    };
    // The command has run by now, so a failure here cannot be one that changed nothing.
    let audited = logs::record(matches.subcommand_name().unwrap_or_default(), &paths, recorded);
    audited.map_err(|failure| Error { code: Code::Incomplete, ..failure }).and(outcome)
}

/// The paths that the command line names.
fn paths_in(matches: &ArgMatches) -> Vec<String> {
    let own = matches.subcommand().map_or(matches, |(_, own)| own);
    let named =
        ["path", "paths", "source", "destination", "left", "right"].map(|name| own.try_get_raw(name).ok().flatten());
    named.into_iter().flatten().flatten().map(|path| crate::shown::for_json(path.as_ref()).into_owned()).collect()
}

impl Session {
    fn run(&mut self, command: &Command) -> Result<Done> {
        command.operation().map_or(Ok(()), |operation| self.context.settings.check_enabled(operation))?;
        self.screen.notes(&change::recover(&self.context));
        if command.operation().is_some() {
            self.screen.show_progress(&self.context.job);
        }
        match command {
            Command::List(list) => list.run(self),
            Command::Tree(tree) => tree.run(self),
            Command::Find(find) => find.run(self),
            Command::Read(read) => read.run(self),
            Command::Info(info) => info.run(self),
            Command::Allowed(allowed) => allowed.run(self),
            Command::Search(search) => search.run(self),
            Command::Write(write) => write.run(self),
            Command::Edit(edit) => edit.run(self),
            Command::Mkdir(mkdir) => mkdir.run(self),
            Command::Copy(copy) => copy.copy(self),
            Command::Move(relocation) => relocation.relocate(self),
            Command::Delete(delete) => delete.run(self),
            Command::Replace(replace) => replace.run(self),
            Command::Batch(batch) => batch.run(self),
            Command::History(history) => history.run(self),
            Command::Undo(undo) => undo.run(self),
            Command::Review(review) => review.run(self),
            Command::Archive(archive) => archive.run(self),
            Command::Duplicates(duplicates) => duplicates.run(self),
            Command::Usage(usage) => usage.run(self),
            Command::Diff(diff) => diff.run(self),
            Command::Tools => tools::list(self),
            // These have run before there was a session.
            Command::Serve { .. }
            | Command::Call(_)
            | Command::Completions(_)
            | Command::Install(_)
            | Command::Uninstall(_)
            | Command::Doctor => Ok(Done::Well),
        }
    }
}
