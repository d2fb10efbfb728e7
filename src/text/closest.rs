//! Explains an edit that matched nothing by showing the closest lines, in time linear in the file.

use std::collections::HashMap;
use std::fmt::Write;

use super::window;
use crate::error::{Code, Error};

const MOST_LINES_SHOWN: usize = 12;
const MOST_LINE_BYTES: usize = 240;
/// How many of the wanted lines are compared loosely with every line of the file.
const PROBES: usize = 3;

/// The set of byte bigrams in a line, hashed into 512 bits.
struct Bigrams([u64; 8]);

impl Bigrams {
    fn of(line: &str) -> Self {
        let mut bits = [0; 8];
        let mut previous = 0;
        for byte in line.bytes().map(|byte| usize::from(byte.to_ascii_lowercase())) {
            let bit = (previous * 37 + byte) % 512;
            bits[bit / 64] |= 1 << (bit % 64);
            previous = byte;
        }
        Self(bits)
    }

    /// From 0 to 1: the mean of containment and Jaccard similarity, since a match may be only part of a line.
    fn similarity(&self, line: &Self) -> f32 {
        let ones = |combine: fn(u64, u64) -> u64| {
            self.0.iter().zip(line.0).map(|(a, b)| combine(*a, b).count_ones()).sum::<u32>() as f32
        };
        let shared = ones(|a, b| a & b);
        (shared / ones(|a, _| a).max(1.0) + shared / ones(|a, b| a | b).max(1.0)) / 2.0
    }
}

pub(super) fn miss(text: &str, old: &str) -> Error {
    let mut message = "The text to replace was not found".to_owned();

    let (lines, wanted): (Vec<&str>, Vec<&str>) = (text.lines().collect(), old.lines().collect());
    let Some(start) = best_start(&lines, &wanted) else {
        return Error::new(Code::NoMatch, message + ", nor anything like it")
            .hint("Read the file again: it may have changed.");
    };
    let line_at = |step: usize| lines.get(start + step).copied();
    // The first and last wanted lines may be parts of lines.
    let agrees = |step: usize, line: &str| match (line.trim(), wanted[step].trim()) {
        (line, part) if step == 0 && wanted.len() > 1 => line.ends_with(part),
        (line, part) if step > 0 && step + 1 == wanted.len() => line.starts_with(part),
        (line, whole) => line == whole,
    };
    let differs = |step: &usize| line_at(*step).is_none_or(|line| !agrees(*step, line));
    let step = (0..wanted.len())
        .find(differs)
        .or((0..wanted.len()).find(|step| line_at(*step) != Some(wanted[*step])))
        .unwrap_or(0);
    let (actual, sent) = (line_at(step).unwrap_or_default().trim(), wanted[step].trim());
    let (focus, sent_focus) = first_difference(actual, sent);
    message.push_str(". The closest lines are:");
    let first = step.saturating_sub(MOST_LINES_SHOWN / 2).min(wanted.len().saturating_sub(MOST_LINES_SHOWN));
    for (number, line) in (1..).zip(&lines).skip(start + first).take(wanted.len().min(MOST_LINES_SHOWN)) {
        _ = write!(
            message,
            "\n{number}:{}",
            window(line, if number == start + step + 1 { focus } else { 0 }, MOST_LINE_BYTES)
        );
    }
    let mark = |line: &str, at: usize| {
        line[at..].chars().next().map_or("the line's end".to_owned(), |c| format!("'{}'", c.escape_default()))
    };
    _ = match line_at(step) {
        None if sent.is_empty() => write!(message, "\nThe file ends there, but the text goes on with a blank line."),
        None => write!(message, "\nThe file ends there, but the text goes on: {}", window(sent, 0, MOST_LINE_BYTES)),
        Some(_) if actual == sent => {
            write!(message, "\nLine {} differs only in its outer whitespace.", start + step + 1)
        }
        Some(_) => write!(
            message,
            "\nThe first difference is on line {}, where the file has {} for your {}:\n  file:  {}\n  yours: {}",
            start + step + 1,
            mark(actual, focus),
            mark(sent, sent_focus),
            window(actual, focus, MOST_LINE_BYTES),
            window(sent, sent_focus, MOST_LINE_BYTES),
        ),
    };
    Error::new(Code::NoMatch, message).hint("Copy the text from those lines, without their numbers.")
}

/// The offset of the first difference in each line, after aligning `sent` with where its prefix occurs in `actual`.
fn first_difference(actual: &str, sent: &str) -> (usize, usize) {
    let shared = |from: usize| {
        actual[from..].chars().zip(sent.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
    };
    let openings = [64, 32, 16, 8, 4].map(|length| &sent[..sent.floor_char_boundary(length)]);
    let found = openings.into_iter().find_map(|opening| actual.find(opening)).unwrap_or(0);
    let from = if shared(found) > shared(0) { found } else { 0 };
    (from + shared(from), shared(from))
}

/// The line at which `wanted` fits best. Each line of the file votes for the start that would explain it.
fn best_start(lines: &[&str], wanted: &[&str]) -> Option<usize> {
    let mut steps: HashMap<&str, Vec<usize>> = HashMap::new();
    for (step, line) in wanted.iter().map(|line| line.trim()).enumerate().filter(|(_, line)| !line.is_empty()) {
        steps.entry(line).or_default().push(step);
    }
    let mut probes: Vec<(&str, usize)> = steps.iter().map(|(line, steps)| (*line, steps[0])).collect();
    probes.sort_by_key(|(line, step)| (std::cmp::Reverse(line.len()), *step));
    let probes: Vec<(Bigrams, usize)> =
        probes.iter().take(PROBES).map(|(line, step)| (Bigrams::of(line), *step)).collect();
    let mut votes = vec![0.0_f32; lines.len()];
    for (at, line) in lines.iter().map(|line| line.trim()).enumerate() {
        let mut vote = |step: usize, weight: f32| {
            if let Some(start) = at.checked_sub(step) {
                votes[start] += weight;
            }
        };
        // Short lines such as a lone brace weigh less, and a repeated line gets at most four votes, to bound the cost.
        for step in steps.get(line).into_iter().flatten().take(4) {
            vote(*step, (line.len() as f32 / 8.0).min(1.0));
        }
        let pairs = Bigrams::of(line);
        for (probe, step) in &probes {
            vote(*step, probe.similarity(&pairs).powi(2));
        }
    }
    let best = votes.iter().enumerate().rev().max_by(|left, right| left.1.total_cmp(right.1))?;
    (*best.1 >= 0.1).then_some(best.0)
}
