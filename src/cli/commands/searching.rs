//! The `search` command, with ripgrep's flags where they exist.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use owo_colors::Style;
use serde_json::json;

use super::listing::Reach;
use crate::cli::output::screen::Screen;
use crate::cli::{Done, Terminal};
use crate::display::sanitized;
use crate::error::Result;
use crate::ops::search::{self, Line, Matches, Output};
use crate::ops::skip_notes;
use crate::sandbox::{Kind, Scope};
use crate::settings;
use crate::text::{Encoding, Pattern, encoding_named};

/// On a terminal, a longer line is shown as a window around its match.
const LONG_LINE: usize = 500;

// Which files are looked in.
#[derive(Args)]
pub struct FileFilter {
    /// Only files that match, or with ! before it all but those; repeatable
    #[arg(short, long)]
    glob: Vec<String>,
    #[arg(long, hide = true)]
    hidden: bool,
    /// The encoding of files that are not UTF-8, where the guess is wrong
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    encoding: Option<String>,
    #[command(flatten)]
    reach: Reach,
}

impl FileFilter {
    pub fn encoding(&self) -> Result<Option<Encoding>> {
        self.encoding.as_deref().map(encoding_named).transpose()
    }

    pub fn scope(&self, path: &Path) -> Scope {
        Scope {
            path: path.to_owned(),
            include: Vec::new(),
            exclude: self.reach.exclude.clone(),
            depth: self.reach.depth(),
            include_ignored: self.reach.no_ignore,
        }
        .with_globs(self.glob.clone())
    }
}

#[derive(Args)]
pub struct Search {
    /// Literal text, unless --regex is given
    pattern: String,
    /// Directories or files
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take the pattern as a regular expression
    #[arg(long)]
    regex: bool,
    /// Mind letter case
    #[arg(short = 's', long)]
    case_sensitive: bool,
    /// Match whole words only
    #[arg(short, long, alias = "word-regexp")]
    word: bool,
    /// Print only the files' paths
    #[arg(short = 'l', long, conflicts_with = "count")]
    files_with_matches: bool,
    /// Print how many lines match in each file
    #[arg(short, long)]
    count: bool,
    /// Name the function or class that encloses each match
    #[arg(long, conflicts_with_all = ["count", "files_with_matches"])]
    symbols: bool,
    /// Find where a name is defined
    #[arg(long, conflicts_with_all = ["count", "files_with_matches", "symbols"])]
    definitions: bool,
    /// Let \s and the like match line breaks
    #[arg(short = 'U', long)]
    multiline: bool,
    /// Show this many lines around each match
    #[arg(short = 'C', long, value_name = "N")]
    context: Option<u16>,
    /// Show this many lines before each match
    #[arg(short = 'B', long, value_name = "N", hide_short_help = true)]
    before_context: Option<u16>,
    /// Show this many lines after each match
    #[arg(short = 'A', long, value_name = "N", hide_short_help = true)]
    after_context: Option<u16>,
    /// Look inside PDF, Office, mail, gzip and other documents too
    #[arg(long)]
    documents: bool,
    /// Stop after this many matching lines, or files with -l or -c
    #[arg(long, value_name = "N")]
    max_results: Option<std::num::NonZeroU64>,
    /// Stop after this many matching lines in each file
    #[arg(short, long, value_name = "N", hide_short_help = true)]
    max_count: Option<u64>,
    /// Skip larger files
    #[arg(long, value_name = "SIZE", value_parser = settings::size, hide_short_help = true)]
    max_filesize: Option<u64>,
    /// End each path with NUL
    #[arg(short = '0', long)]
    null: bool,
    #[command(flatten)]
    filter: FileFilter,
    // These are the defaults, accepted for compatibility with ripgrep.
    #[arg(short, long, hide = true, overrides_with = "case_sensitive")]
    ignore_case: bool,
    #[arg(short = 'F', long, hide = true, overrides_with = "regex")]
    fixed_strings: bool,
    #[arg(short = 'n', long, hide = true)]
    line_number: bool,
}

/// Cuts a file's matches down to `most` lines, and the context after the last of them.
fn keep_first(file: &mut Matches, most: u64, after: usize) {
    if let Some((at, _)) = file.lines.iter().enumerate().filter(|(_, line)| line.is_match).nth(most as usize - 1) {
        let last = file.lines[at].number + after as u64;
        let context = file.lines[at + 1..].iter().take_while(|line| !line.is_match && line.number <= last).count();
        file.lines.truncate(at + 1 + context);
        file.count = most;
    }
}

impl Search {
    pub fn run(&self, Terminal { context, screen }: &mut Terminal) -> Result<Done> {
        let output = if self.files_with_matches {
            Output::Files
        } else if self.count {
            Output::Count
        } else if self.symbols {
            Output::Symbols
        } else if self.definitions {
            Output::Definitions
        } else {
            Output::Lines
        };
        let around = |own: Option<u16>| usize::from(own.or(self.context).unwrap_or(0));
        let mut left = self.max_results.map_or(u64::MAX, Into::into);
        let request = search::Request {
            scope: self.filter.scope(Path::new(".")),
            encoding: self.filter.encoding()?,
            pattern: Pattern {
                text: self.pattern.clone(),
                regex: self.regex,
                case_sensitive: self.case_sensitive,
                word: self.word,
            },
            multiline: self.multiline,
            output,
            context: (around(self.before_context), around(self.after_context)),
            max_file_size: self.max_filesize,
            documents: self.documents,
            most_in_a_file: self.max_count.into_iter().chain(output.has_lines().then_some(left)).min(),
            longest_shown: (screen.is_terminal && !screen.json).then_some(LONG_LINE),
            resumes_at: None,
            spans: screen.is_terminal || screen.json,
        };
        let mut printer =
            Printer { output, null: self.null, has_context: request.context != (0, 0), last: None, buffer: Vec::new() };
        let mut files = Vec::<Matches>::new();
        let mut total = 0;
        let skipped = search::run_on_each(context, &self.paths, request.clone(), |mut file| {
            keep_first(&mut file, left, request.context.1);
            left -= if output.has_lines() { file.count } else { 1 };
            total += file.count;
            match files.last_mut().filter(|last| last.path == file.path) {
                _ if !screen.json => printer.print(screen, &file),
                Some(last) => {
                    last.count += file.count;
                    last.lines.extend(file.lines);
                }
                None => files.push(file),
            }
            if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let is_found = total > 0;
        if screen.json {
            screen.print_json(&json!({"files": files, "skipped": skipped}));
        } else if !is_found && screen.is_terminal {
            let nothing = "nothing matches";
            screen.note(request.reasons_for_nothing().next().map_or(nothing.into(), |reason| reason.during(nothing)));
        } else if output == Output::Count && screen.is_terminal {
            screen.note(format!("{} in all", crate::display::count(total, "matching line")));
        }
        screen.notes(skip_notes(&skipped));
        Ok(if is_found { Done::Well } else { Done::NothingFound })
    }
}

struct Printer {
    output: Output,
    null: bool,
    has_context: bool,
    /// The file and the line printed last.
    last: Option<(PathBuf, u64)>,
    buffer: Vec<u8>,
}

impl Printer {
    fn print(&mut self, screen: &mut Screen, file: &Matches) {
        if self.output == Output::Files {
            return screen.path_line(screen.relative(&file.path), Kind::File, self.null);
        }
        let palette = screen.palette;
        let shown = screen.path(&file.path);
        let heading = palette.paint(&shown, Style::new().magenta().bold());
        let is_null = self.null && !screen.is_terminal;
        let name =
            if is_null { screen.relative(&file.path).as_os_str().as_encoded_bytes() } else { heading.as_bytes() };
        let lead = |out: &mut Vec<u8>, mark: u8| out.extend(name.iter().chain([&if is_null { 0 } else { mark }]));
        let out = &mut self.buffer;
        out.clear();
        if self.output == Output::Count {
            lead(out, b':');
            _ = writeln!(out, "{}", file.count);
        }
        let mut previous = self.last.as_ref().filter(|(path, _)| *path == file.path).map(|(_, line)| *line);
        if screen.is_terminal && previous.is_none() && !file.lines.is_empty() {
            _ = writeln!(out, "{}{heading}", if self.last.is_some() { "\n" } else { "" });
        }
        let mut symbol = None;
        for line in &file.lines {
            // As in `git grep --show-function`.
            if let Some(label) = line.symbol.as_ref().filter(|label| symbol != Some(*label)) {
                if !screen.is_terminal {
                    lead(out, b'=');
                }
                _ = writeln!(out, "{}", palette.paint(&label.to_string(), Style::new().cyan()));
            }
            symbol = line.symbol.as_ref();
            let mark = if line.is_match { b':' } else { b'-' };
            if screen.is_terminal {
                if self.has_context && previous.is_some_and(|previous| previous + 1 < line.number) {
                    out.extend(b"--\n");
                }
                let number = line.number.to_string();
                _ = writeln!(
                    out,
                    "{}{}{}",
                    palette.paint(&number, Style::new().green()),
                    char::from(mark),
                    highlighted(screen, line)
                );
            } else {
                lead(out, mark);
                _ = writeln!(out, "{}{}{}", line.number, char::from(mark), line.text);
            }
            previous = Some(line.number);
        }
        self.last = previous.filter(|_| screen.is_terminal).map(|line| (file.path.clone(), line));
        screen.raw(&self.buffer);
    }
}

fn highlighted(screen: &Screen, line: &Line) -> String {
    let mut text = String::new();
    let mut done = 0;
    for span in &line.spans {
        text.push_str(&sanitized(&line.text[done..span.start]));
        text.push_str(&screen.palette.paint(&sanitized(&line.text[span.clone()]), Style::new().red().bold()));
        done = span.end;
    }
    text + &sanitized(&line.text[done..])
}
