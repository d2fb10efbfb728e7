//! Joins glyphs, in the order drawn, into runs: words that follow each other closely on one line.
//!
//! A PDF need not hold any spaces, so they are read from the gaps. Distances are in ems, the size of the type.

use kurbo::{Point, Vec2};
use unicode_normalization::char::compose;

/// Wider than any kerning, and narrower than the tightest space.
const WORD_GAP: f64 = 0.13;
/// A gap that may part two cells or two columns.
pub const CELL_GAP: f64 = 1.0;
/// Subscripts and superscripts stay within this distance of their line.
const LINE_DRIFT: f64 = 0.5;

/// Which way text runs across the page.
#[derive(Clone, Copy)]
pub struct Direction {
    degrees: i32,
    along: Vec2,
}

impl Direction {
    pub fn of(step: Vec2) -> Self {
        let exact = step.atan2().to_degrees();
        let square = (exact / 90.0).round() * 90.0;
        // Each line of a crooked scan has a slant of its own.
        let degrees = if (exact - square).abs() < 5.0 { square } else { exact.round() };
        Self { degrees: (degrees as i32).rem_euclid(360), along: Vec2::from_angle(degrees.to_radians()) }
    }
}

/// Measured with the page turned so that the text is level: rightwards along it, and downwards across it.
#[derive(Debug)]
pub struct Run {
    pub text: String,
    pub degrees: i32,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    /// Its place in the order of drawing.
    pub drawn: usize,
}

impl Run {
    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() <= LINE_DRIFT * self.size.max(other.size)
    }
}

#[derive(Default)]
pub struct Runs {
    runs: Vec<Run>,
    /// Where the last glyph began.
    last: Point,
    after_space: bool,
    glyphs: usize,
}

impl Runs {
    pub fn add(&mut self, text: &str, direction: Direction, start: Point, end: Point, size: f64) {
        if text == " " {
            self.after_space = true;
            return;
        }
        self.glyphs += 1;
        let Direction { degrees, along } = direction;
        let (from, to) = (along.dot(start.to_vec2()), along.dot(end.to_vec2()));
        let (left, right, baseline) = (from.min(to), from.max(to), start.to_vec2().cross(along));
        let last = std::mem::replace(&mut self.last, Point::new(left, baseline));
        let after_space = std::mem::take(&mut self.after_space);
        if let Some(run) = self.runs.last_mut()
            && let em = size.max(run.size)
            && run.degrees == degrees
            && (baseline - last.y).abs() <= LINE_DRIFT * em
            && (last.x - 0.4 * em..run.right + CELL_GAP * em).contains(&left)
            && !(left < last.x && text.contains(super::lines::is_right_to_left))
        {
            let overlaps = left < run.right - 0.2 * em;
            // Bold type is sometimes faked by drawing each glyph twice.
            let repeated = overlaps && (left - last.x).abs() < 0.1 * em && run.text.ends_with(text);
            if !(repeated || overlaps && put_under_accent(&mut run.text, text)) {
                if is_word_gap(&run.text, text, (left - run.right) / em, after_space) {
                    run.text.push(' ');
                } else if last.y - baseline > 0.2 * em && size < 0.9 * em && is_between_digits(&run.text, text) {
                    // An exponent or a footnote's number would otherwise change the figure before it.
                    run.text.push('^');
                }
                run.text.push_str(text);
            }
            run.right = run.right.max(right);
            if size > run.size {
                (run.size, run.baseline) = (size, baseline);
            }
        } else {
            self.drop_blank_run();
            let drawn = self.runs.len();
            self.runs.push(Run { text: text.to_owned(), degrees, left, right, baseline, size, drawn });
        }
    }

    /// Some glyphs stand for no text.
    fn drop_blank_run(&mut self) {
        self.runs.pop_if(|run| run.text.trim().is_empty());
    }

    /// How many glyphs have been added, not counting spaces.
    pub fn glyphs(&self) -> usize {
        self.glyphs
    }

    pub fn finish(mut self) -> Vec<Run> {
        self.drop_blank_run();
        self.runs
    }
}

pub fn is_word_gap(before: &str, after: &str, ems: f64, space_drawn: bool) -> bool {
    // Chinese and Japanese are justified by spreading their characters.
    let ideographic = |character| matches!(character, '\u{3000}'..='\u{9FFF}' | '\u{FF00}'..='\u{FFEF}');
    let least = if space_drawn {
        0.02
    } else if before.ends_with(ideographic) && after.starts_with(ideographic) {
        0.6
    } else {
        WORD_GAP
    };
    ems > least && !before.is_empty() && !after.is_empty() && !before.ends_with(' ')
}

fn is_between_digits(before: &str, after: &str) -> bool {
    before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric)
}

/// TeX draws "é" as an accent and then a letter beneath it. Says whether `text` ended in such an accent.
fn put_under_accent(text: &mut String, letter: &str) -> bool {
    const ACCENTS: &str = "`´ˆ˜¯˘˙¨˚˝ˇ¸";
    const COMBINING: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30A}\u{30B}\u{30C}\u{327}";
    let mark = ACCENTS.chars().zip(COMBINING.chars()).find(|(accent, _)| text.ends_with(*accent));
    let letter = letter.parse().ok().map(|letter| if letter == 'ı' { 'i' } else { letter });
    let Some(accented) = letter.zip(mark).and_then(|(letter, (_, mark))| compose(letter, mark)) else { return false };
    text.pop();
    text.push(accented);
    true
}
