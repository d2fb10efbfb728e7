//! The text and advance width of each character code in a font, cached.
//!
//! Font rendering libraries bring name tables that the dynamic loader must relocate at every startup. Text extraction
//! needs much less than rendering does.

mod composite;
mod simple;
mod standard;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hayro_cmap::{BfString, CMap, CMapName};
use hayro_syntax::object::{Dict, Object};
use unicode_normalization::UnicodeNormalization;

use composite::Composite;
use simple::Simple;

pub struct Glyph {
    pub text: String,
    /// Along the line, as a share of the font size.
    pub advance: f64,
    /// Word spacing applies to the one-byte code 32, whatever it shows.
    pub takes_word_spacing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Code {
    value: u32,
    bytes: u8,
}

enum Kind<'a> {
    Simple(Box<Simple<'a>>),
    Composite(Box<Composite>),
}

pub struct Font<'a> {
    kind: Kind<'a>,
    /// The font's `ToUnicode` CMap, which overrides its encoding.
    to_unicode: Option<CMap>,
    one_byte: RefCell<Vec<Option<Rc<Glyph>>>>,
    longer: RefCell<HashMap<Code, Rc<Glyph>>>,
    /// The height of the letters, as a share of the font size.
    pub em: f64,
    pub vertical: bool,
}

impl<'a> Font<'a> {
    /// A font that is missing or broken is read as Helvetica, as viewers do.
    pub fn new(font: &Dict<'a>) -> Self {
        let (em, vertical, kind) = match Composite::new(font) {
            Some(composite) => (1.0, composite.vertical, Kind::Composite(Box::new(composite))),
            None => {
                let simple = Simple::new(font);
                (simple.em(), false, Kind::Simple(Box::new(simple)))
            }
        };
        let to_unicode = font.get("ToUnicode").and_then(character_map);
        Self { kind, to_unicode, one_byte: RefCell::new(vec![None; 256]), longer: RefCell::default(), em, vertical }
    }

    pub fn glyphs(&self, mut string: &[u8]) -> impl Iterator<Item = Rc<Glyph>> {
        std::iter::from_fn(move || {
            let code = match &self.kind {
                Kind::Simple(_) => Code { value: (*string.first()?).into(), bytes: 1 },
                Kind::Composite(font) => font.first_code(string)?,
            };
            string = &string[code.bytes.into()..];
            let load = || Rc::new(self.load(code));
            Some(match code.bytes {
                1 => self.one_byte.borrow_mut()[code.value as usize].get_or_insert_with(load).clone(),
                _ => self.longer.borrow_mut().entry(code).or_insert_with(load).clone(),
            })
        })
    }

    fn load(&self, code: Code) -> Glyph {
        let given = self.to_unicode.as_ref().and_then(|map| look_up(map, code.value));
        let (text, width) = match &self.kind {
            Kind::Simple(font) => (given.or_else(|| font.text(code.value as u8)), font.width(code.value as u8)),
            Kind::Composite(font) => (given.or_else(|| font.text(code)), font.width(code)),
        };
        Glyph {
            text: plain(text.as_deref().unwrap_or("\u{FFFD}")),
            advance: width / 1000.0,
            takes_word_spacing: code == Code { value: 32, bytes: 1 },
        }
    }
}

/// An embedded or predefined CMap.
fn character_map(source: Object<'_>) -> Option<CMap> {
    match source {
        Object::Stream(stream) => CMap::parse(&stream.decoded().ok()?, hayro_cmap::load_embedded),
        Object::Name(name) => predefined_map(CMapName::from_bytes(&name)),
        _ => None,
    }
}

fn predefined_map(name: CMapName<'_>) -> Option<CMap> {
    match name {
        // Nearly every file uses only these, which spares it unpacking the others.
        CMapName::IdentityH => Some(CMap::identity_h()),
        CMapName::IdentityV => Some(CMap::identity_v()),
        _ => CMap::parse(hayro_cmap::load_embedded(name)?, hayro_cmap::load_embedded),
    }
}

fn look_up(map: &CMap, code: u32) -> Option<String> {
    match map.lookup_bf_string(code)? {
        // Producers write these for a character that they do not know.
        BfString::Char('\0' | '\u{FFFD}' | '\u{FFFF}') => None,
        BfString::Char(character) => Some(character.to_string()),
        BfString::String(text) => Some(text),
    }
}

/// Spells out ligatures and other presentation forms, which no search would match.
pub fn plain(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        match character {
            '\u{2F00}'..='\u{2FDF}' | '\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFE}' => {
                plain.extend(character.nfkc())
            }
            '\u{AD}' => plain.push('-'),
            // Word's bullets, as the Symbol and Wingdings fonts number them.
            '\u{F0B7}' | '\u{F0A7}' => plain.push('•'),
            _ if character.is_whitespace() => plain.push(' '),
            _ if character.is_control() || matches!(character, '\u{200B}' | '\u{FEFF}') => {}
            _ => plain.push(character),
        }
    }
    // Right-to-left lines are reversed later, so reverse this glyph's letters now to keep them in order.
    if plain.contains(super::lines::is_right_to_left) { plain.chars().rev().collect() } else { plain }
}
