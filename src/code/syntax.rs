//! Finds a syntax error that a change has added. Grammars reject some valid code, so errors that were there do not count.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tree_sitter::{InputEdit, Node, Point, Tree};

use super::language::{Grammar, Parser};
use super::{Language, c_macros};
use crate::display::clipped;
use crate::text::diff::{self, Change, feeds};

#[derive(Debug, Serialize, Deserialize)]
pub struct SyntaxError {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum SyntaxCheck {
    /// Both versions parse.
    Clean,
    /// There are errors, but none that the change is to blame for.
    NoWorse,
    Broken(SyntaxError),
}

/// The top-level definitions around each change, from both versions. If both parse, the rest need not be looked at.
pub fn excerpts(language: &Language, old: &str, new: &str, changes: Vec<Change>) -> Option<[String; 2]> {
    if !language.is_source() || language.name == "PHP" {
        return None;
    }
    // A line that is not indented and follows a blank one starts a definition.
    let starts_one = |text: &str, feed: &usize| {
        let is_after_blank = text[..*feed].trim_end_matches('\r').ends_with('\n');
        is_after_blank && text[feed + 1..].starts_with(|first: char| !first.is_whitespace() && !"})]".contains(first))
    };
    let mut sides = [String::new(), String::new()];
    let mut changes = changes.into_iter().peekable();
    let mut taken = 0;
    while let Some((mut before, mut after)) = changes.next() {
        let mut above = memchr::memrchr_iter(b'\n', &old.as_bytes()[taken..before.start]).map(|feed| taken + feed);
        let start = above.find(|feed| feed + 1 < before.start && starts_one(old, feed)).map_or(taken, |feed| feed + 1);
        let lead = before.start - start;
        // Changes that come before the next definition join this excerpt.
        let end = loop {
            let mut below = memchr::memchr_iter(b'\n', &old.as_bytes()[before.end..]).map(|feed| before.end + feed);
            let limit = changes.peek().map_or(old.len(), |(next, _)| next.start);
            if let Some(feed) = below.find(|feed| *feed + 1 >= limit || starts_one(old, feed))
                && feed + 1 < limit
            {
                break feed + 1;
            }
            let Some((next_before, next_after)) = changes.next() else { break old.len() };
            before.end = next_before.end;
            after.end = next_after.end;
        };
        sides[0].push_str(&old[start..end]);
        sides[1].push_str(new.get(after.start.checked_sub(lead)?..after.end + end - before.end)?);
        taken = end;
    }
    (sides[1].len() < new.len() / 2).then_some(sides)
}

pub fn added_error(language: &Language, old: &str, new: &str) -> SyntaxCheck {
    let first_error: fn(&str) -> Option<SyntaxError> = match &language.parser {
        Parser::TreeSitter(grammar) => {
            return added_to_source(language, grammar, old, new).unwrap_or(SyntaxCheck::NoWorse);
        }
        Parser::Markdown => return SyntaxCheck::Clean,
        Parser::Json if old.trim().is_empty() || in_json(old).is_none() => in_json,
        Parser::Json | Parser::LooseJson => in_loose_json,
        Parser::Toml => in_toml,
        Parser::Yaml => in_yaml,
    };
    match first_error(new).filter(|_| !new.trim().is_empty()) {
        None => SyntaxCheck::Clean,
        Some(error) if old.trim().is_empty() || first_error(old).is_none() => SyntaxCheck::Broken(error),
        Some(_) => SyntaxCheck::NoWorse,
    }
}

fn in_json(text: &str) -> Option<SyntaxError> {
    let error = serde_json::from_str::<serde::de::IgnoredAny>(text).err()?;
    Some(SyntaxError { line: error.line(), cause: error.to_string().split(" at line ").next()?.to_owned() })
}

fn in_loose_json(text: &str) -> Option<SyntaxError> {
    let options = jsonc_parser::ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        allow_single_quoted_strings: false,
        ..Default::default()
    };
    let error = jsonc_parser::parse_to_value(text, &options).err()?;
    Some(SyntaxError { line: error.line_display(), cause: error.kind().to_string() })
}

fn in_toml(text: &str) -> Option<SyntaxError> {
    let error = toml_edit::Document::parse(text).err()?;
    let line = 1 + error.span().and_then(|span| text.as_bytes().get(..span.start)).map_or(0, feeds);
    Some(SyntaxError { line, cause: error.message().to_owned() })
}

fn in_yaml(text: &str) -> Option<SyntaxError> {
    // A template is YAML only once it has been filled in.
    if text.lines().any(|line| ["{{", "{%", "<%"].iter().any(|mark| line.trim_start().starts_with(mark))) {
        return None;
    }
    let error = saphyr_parser::Parser::new_from_str(text).find_map(Result::err)?;
    Some(SyntaxError { line: error.marker().line(), cause: error.info().to_owned() })
}

struct Flaw {
    bytes: Range<usize>,
    cause: String,
}

fn added_to_source(language: &Language, grammar: &Grammar, old: &str, new: &str) -> Option<SyntaxCheck> {
    let (old_code, new_code) = (language.for_parser(old), language.for_parser(new));
    let old_tree = grammar.parse(&old_code, None)?;
    let mut before = flaws(language, old_tree.root_node(), old);
    let new_tree = grammar.parse(&new_code, edited(old_tree, &old_code, &new_code).as_ref())?;
    let mut after = flaws(language, new_tree.root_node(), new);
    let is_balanced = || {
        let open = c_macros::open_brackets(new, &new_code);
        open == [0; 3] || open == c_macros::open_brackets(old, &old_code)
    };
    if language.has_macros() && before.len() + after.len() > 0 && is_balanced() {
        for (flaws, text) in [(&mut before, old), (&mut after, new)] {
            flaws.retain(|flaw| {
                ![flaw.bytes.start, flaw.bytes.end].iter().any(|at| c_macros::may_need_expansion(line_at(text, *at)))
            });
        }
    }
    if after.len() <= before.len() {
        return Some(if before.is_empty() { SyntaxCheck::Clean } else { SyntaxCheck::NoWorse });
    }
    let changed: Vec<Range<usize>> =
        diff::changes(old.as_bytes(), new.as_bytes())?.into_iter().map(|(_, new)| new).collect();
    let known: HashSet<&str> = before.iter().map(|flaw| line_at(old, flaw.bytes.start)).collect();
    let change_in = |flaw: &Flaw| {
        let next = changed.get(changed.partition_point(|change| change.end < flaw.bytes.start))?;
        (next.start <= flaw.bytes.end + 1).then_some(next.start.max(flaw.bytes.start))
    };
    let at_change = after.iter().find_map(|flaw| Some((flaw, change_in(flaw)?)));
    let elsewhere = || {
        after.iter().find(|flaw| !known.contains(line_at(new, flaw.bytes.start))).map(|flaw| (flaw, flaw.bytes.start))
    };
    let (flaw, at) = at_change.or_else(elsewhere)?;
    let line = 1 + feeds(new.as_bytes().get(..at.min(new.trim_end().len()))?);
    Some(SyntaxCheck::Broken(SyntaxError { line, cause: flaw.cause.clone() }))
}

/// The old text's tree, marked so that only what has changed is parsed again.
fn edited(mut tree: Tree, old: &[u8], new: &[u8]) -> Option<Tree> {
    let (mut row, mut counted) = (0, 0);
    for (before, after) in diff::changes(old, new)? {
        row += feeds(&new[counted..after.start]);
        counted = after.start;
        let end_of = |lines: &[u8]| {
            Point::new(row + feeds(lines), lines.len() - memchr::memrchr(b'\n', lines).map_or(0, |feed| feed + 1))
        };
        tree.edit(&InputEdit {
            start_byte: after.start,
            old_end_byte: after.start + before.len(),
            new_end_byte: after.end,
            start_position: Point::new(row, 0),
            old_end_position: end_of(&old[before]),
            new_end_position: end_of(&new[after]),
        });
    }
    Some(tree)
}

/// The line around an offset, cut to 200 bytes on each side.
fn line_at(text: &str, at: usize) -> &str {
    let at = text.floor_char_boundary(at);
    let start = text.ceil_char_boundary(at.saturating_sub(200));
    let near = &text[start..text.floor_char_boundary(at + 200)];
    near.split('\n').nth(feeds(&text.as_bytes()[start..at])).unwrap_or_default()
}

fn flaws(language: &Language, root: Node, text: &str) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let mut cursor = root.walk();
    let is_python = language.name == "Python";
    loop {
        let node = cursor.node();
        if node.is_missing() {
            flaws.push(Flaw { bytes: node.byte_range(), cause: format!("{} is missing", node.kind()) });
        } else if node.is_error() {
            let start = text.get(node.byte_range()).unwrap_or_default().lines().next().unwrap_or_default();
            flaws.push(Flaw {
                bytes: node.byte_range(),
                cause: format!("cannot parse {:?}", clipped(start.trim(), 60)),
            });
        } else if is_python && matches!(node.kind(), "block" | "module") {
            flaws.extend(wrong_indent(node, text));
        }
        if (is_python || node.has_error()) && !node.is_error() && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return flaws;
            }
        }
    }
}

/// Python's grammar accepts an empty block and misaligned statements, which Python does not.
fn wrong_indent(block: Node, text: &str) -> Option<Flaw> {
    let mut cursor = block.walk();
    let mut statements =
        block.named_children(&mut cursor).filter(|child| !child.is_extra() && !child.is_error()).peekable();
    if statements.peek().is_none() && block.kind() == "block" {
        return Some(Flaw { bytes: block.byte_range(), cause: "an indented block is missing".to_owned() });
    }
    let indent =
        |statement: &Node| text.get(statement.start_byte() - statement.start_position().column..statement.start_byte());
    let mut leading =
        statements.filter(|statement| indent(statement).is_some_and(|indent| indent.trim().is_empty())).peekable();
    let usual = if block.kind() == "module" { Some("") } else { indent(leading.peek()?) };
    let stray = leading.find(|statement| indent(statement).map(|own| own.trim_start_matches('\x0c')) != usual)?;
    Some(Flaw {
        bytes: stray.start_byte()..stray.start_byte() + 1,
        cause: "the indent does not match its block".to_owned(),
    })
}
