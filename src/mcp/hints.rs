//! Fits the advice in errors and notes to the tool that was called, so that it names only what can be used.

use super::arguments::same_name;
use super::schema::{self, Schema};
use super::table::{self, Row};
use crate::settings::Settings;
use crate::shown::respell;

pub(super) struct Speller<'a> {
    pub row: &'a Row,
    pub settings: &'a Settings,
}

/// What a schema, or the items of one of its lists, calls a parameter.
fn parameter<'a>(schema: &'a Schema, phrase: &str) -> Option<&'a String> {
    schema::properties(schema).find_map(|(name, inner)| match same_name(name, phrase) {
        true => Some(name),
        false => parameter(inner.get("items")?.as_object()?, phrase),
    })
}

impl Speller<'_> {
    fn offers(&self, tool: &str) -> bool {
        table::offered(self.settings).any(|row| row.name == tool)
    }

    fn own_spelling(&self, phrase: &str) -> Option<String> {
        match self.row.spellings.iter().find(|(general, _)| *general == phrase) {
            Some((_, own)) => Some((*own).to_owned()),
            None if self.offers(phrase) && phrase.contains('_') => Some(phrase.to_owned()),
            None if phrase == "read_media_file" && self.offers("read") => {
                Some("read with `encoding` base64".to_owned())
            }
            None => parameter(self.row.schema(), phrase).map(|name| format!("`{name}`")),
        }
    }

    /// None if it names a tool or a parameter that is not to be had here. Other backticks may be a file name's.
    fn clause(&self, clause: &str) -> Option<String> {
        let is_foreign = |phrase: &str| {
            self.own_spelling(phrase).is_none()
                && table::TABLE.iter().any(|row| row.name == phrase || parameter(row.schema(), phrase).is_some())
        };
        (!clause.split('`').skip(1).step_by(2).any(is_foreign))
            .then(|| respell(clause, |phrase| self.own_spelling(phrase)))
    }

    /// The sentences of the hints that apply.
    pub fn hints(&self, hints: &[String]) -> Vec<String> {
        let sentences = hints.iter().flat_map(|hint| hint.split_inclusive(". "));
        sentences.filter_map(|sentence| self.clause(sentence.trim_end())).collect()
    }

    /// A note is a fact, and after each semicolon a piece of advice.
    pub fn note(&self, note: &str) -> String {
        let mut clauses = note.split("; ");
        let fact = respell(clauses.next().unwrap_or_default(), |phrase| self.own_spelling(phrase));
        [fact].into_iter().chain(clauses.filter_map(|clause| self.clause(clause))).collect::<Vec<_>>().join("; ")
    }
}
