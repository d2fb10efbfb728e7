//! The text of a PDF, page by page.
//!
//! `hayro_syntax` parses the file. `content` follows a page's drawing to place each glyph of its `fonts`, `runs`
//! joins glyphs into runs of words, `columns` puts those in reading order and `lines` writes them out.

mod annotations;
mod columns;
mod content;
mod fonts;
mod lines;
mod runs;

use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro_syntax::{LoadPdfError, Pdf};

use super::begin_section;
use super::failure::{Failure, Parsed};
use content::Reader;

pub fn text(bytes: Vec<u8>) -> Parsed<String> {
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Failure::Encrypted,
        LoadPdfError::Invalid => Failure::Damaged,
    })?;
    let mut reader = Reader::default();
    let mut text = String::new();
    let (mut characters, mut unknown, mut damaged) = (0, 0, pdf.pages().is_empty());
    for (index, page) in pdf.pages().iter().enumerate() {
        begin_section(&mut text, format_args!("Page {}", index + 1));
        // One bad page should not cost the reader all the others.
        match catch_unwind(AssertUnwindSafe(|| reader.read(page))).unwrap_or(Err(Failure::Damaged)) {
            Ok(runs) if runs.is_empty() => text.push_str("[no text on this page]\n"),
            Ok(runs) => {
                for character in runs.iter().flat_map(|run| run.text.chars()).filter(|character| *character != ' ') {
                    characters += 1;
                    unknown += usize::from(character == char::REPLACEMENT_CHARACTER);
                }
                for block in columns::in_reading_order(runs) {
                    lines::write(&block, &mut text);
                }
            }
            Err(Failure::Damaged) => {
                damaged = true;
                text.push_str("[this page is damaged]\n");
            }
            Err(failure) => return Err(failure),
        }
    }
    match characters - unknown {
        0 if damaged => Err(Failure::Damaged),
        0 if unknown == 0 => Err(if reader.saw_pictures { Failure::Scan } else { Failure::Blank }),
        known if known < unknown / 20 || known == 0 => Err(Failure::UnmappedFonts),
        _ => Ok(text),
    }
}

#[cfg(test)]
mod tests;
