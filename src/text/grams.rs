//! A one-hash Bloom filter of the 4-grams in a text, and the grams that a pattern cannot match without.
//!
//! ASCII letters are folded on both sides, so one filter serves searches in either case. A filter can say that a
//! gram is surely absent, and nothing else is ever concluded from it.

use regex_syntax::hir::{Class, Hir, HirKind};

pub use super::filter::Filter;

/// The only characters outside ASCII that fold to a letter in it: the Kelvin sign and the long s.
const FOLDS_INTO_ASCII: [char; 2] = ['\u{212a}', '\u{17f}'];
/// The most literal alternatives tracked for one part of a pattern.
const MOST_SPELLINGS: usize = 16;
const MOST_WORDS: usize = 1 << 15;

fn hash(gram: u32) -> usize {
    (u64::from(gram).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize
}

pub struct FilterBuilder {
    words: Vec<u64>,
    gram: u32,
    /// Set for a text that a search must always read, as to report that its encoding was guessed.
    pub rules_nothing_out: bool,
}

impl FilterBuilder {
    pub fn new(text_bytes: u64) -> Self {
        let words = (text_bytes.min(1 << 30) as usize / 24).next_power_of_two().min(MOST_WORDS);
        Self { words: vec![0; words], gram: 0, rules_nothing_out: false }
    }

    /// Takes the next piece of UTF-8.
    pub fn feed(&mut self, piece: &[u8]) {
        let (mask, mut gram) = (self.words.len() - 1, self.gram);
        for byte in piece {
            gram = gram << 8 | u32::from(byte.to_ascii_lowercase());
            self.words[(hash(gram) / 64) & mask] |= 1 << (hash(gram) % 64);
            // The UTF-8 of `FOLDS_INTO_ASCII`.
            if *byte >= 0xaa && (gram & 0xff_ffff == 0xe2_84aa || gram & 0xffff == 0xc5bf) {
                self.rules_nothing_out = true;
            }
        }
        self.gram = gram;
        // `replace` must read such a file, to report it as binary.
        self.rules_nothing_out |= memchr::memchr(0, piece).is_some();
    }

    /// Halves the filter for as long as most of its bits stay clear.
    pub fn finish(mut self) -> Filter {
        while self.words.len() > 1 {
            let (low, high) = self.words.split_at(self.words.len() / 2);
            let halved: Vec<u64> = low.iter().zip(high).map(|(low, high)| low | high).collect();
            if halved.iter().map(|word| word.count_ones() as usize).sum::<usize>() > halved.len() * 22 {
                break;
            }
            self.words = halved;
        }
        Filter::new(if self.rules_nothing_out { &[u64::MAX] } else { &self.words })
    }
}

/// What a text must hold for a pattern to match in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Gram(usize),
    All(Vec<Query>),
    Any(Vec<Query>),
}

/// The folded texts that part of a pattern can match, where they are few.
type Spellings = Vec<Vec<u8>>;

impl Query {
    const ANYTHING: Self = Self::All(Vec::new());

    pub fn for_pattern(pattern: &Hir) -> Self {
        Self::for_analysis(analyse(pattern)).flattened()
    }

    fn for_analysis(analysis: Result<Spellings, Self>) -> Self {
        match analysis {
            Ok(spellings) => Self::for_spellings(&spellings),
            Err(query) => query,
        }
    }

    /// The same, with the grams that every match needs at the top, and first.
    fn flattened(self) -> Self {
        let needs = |query: Self| match query.flattened() {
            Self::All(parts) => parts,
            other => vec![other],
        };
        match self {
            Self::Gram(_) => self,
            Self::All(parts) => {
                let mut parts: Vec<Self> = parts.into_iter().flat_map(needs).collect();
                parts.sort_by_key(|part| !matches!(part, Self::Gram(_)));
                Self::All(parts)
            }
            Self::Any(branches) => {
                let branches: Vec<Vec<Self>> = branches.into_iter().map(needs).collect();
                let is_shared = |part: &Self| branches.iter().all(|branch| branch.contains(part));
                let mut shared: Vec<Self> =
                    branches.iter().take(1).flatten().filter(|part| is_shared(part)).cloned().collect();
                let own = |branch: &Vec<Self>| {
                    Self::All(branch.iter().filter(|part| !shared.contains(part)).cloned().collect())
                };
                let rest: Vec<Self> = branches.iter().map(own).collect();
                if !rest.contains(&Self::ANYTHING) {
                    shared.push(Self::Any(rest));
                }
                Self::All(shared)
            }
        }
    }

    /// Keeps the texts that may match. Each gram is tested in a short loop without a branch, so that the cache misses of
    /// many filters overlap.
    pub fn sift(&self, texts: &mut Vec<(usize, &Filter)>) {
        match self {
            Self::Gram(hash) => {
                let mut kept = 0;
                for at in 0..texts.len() {
                    let text @ (_, filter) = texts[at];
                    texts[kept] = text;
                    kept += usize::from(filter.may_hold(*hash));
                }
                texts.truncate(kept);
            }
            Self::All(parts) => {
                for part in parts {
                    if texts.is_empty() {
                        return;
                    }
                    part.sift(texts);
                }
            }
            Self::Any(_) => texts.retain(|(_, filter)| self.may_match(filter)),
        }
    }

    fn for_spellings(spellings: &Spellings) -> Self {
        let grams = |text: &Vec<u8>| {
            // A line feed in a pattern matches CRLF too.
            let within_lines = text.array_windows().filter(|gram| !gram.contains(&b'\n'));
            let mut grams: Vec<&[u8; 4]> = within_lines.take(64).collect();
            // A gram that spans two words is rarer, so it rules more out.
            grams.sort_by_key(|[_, second, third, _]| second.is_ascii_alphabetic() && third.is_ascii_alphabetic());
            Self::All(grams.into_iter().map(|gram| Self::Gram(hash(u32::from_be_bytes(*gram)))).collect())
        };
        Self::Any(spellings.iter().map(grams).collect())
    }

    pub fn may_match(&self, filter: &Filter) -> bool {
        match self {
            Self::Gram(hash) => filter.may_hold(*hash),
            Self::All(parts) => parts.iter().all(|part| part.may_match(filter)),
            Self::Any(parts) => parts.iter().any(|part| part.may_match(filter)),
        }
    }

    /// Whether it can rule any text out.
    pub fn is_selective(&self) -> bool {
        match self {
            Self::Gram(_) => true,
            Self::All(parts) => parts.iter().any(Self::is_selective),
            Self::Any(parts) => parts.iter().all(Self::is_selective),
        }
    }
}

/// Every literal that a pattern can match, if they are few, or else a query for the grams that it requires.
fn analyse(pattern: &Hir) -> Result<Spellings, Query> {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => Ok(vec![Vec::new()]),
        HirKind::Literal(literal) => Ok(vec![literal.0.to_ascii_lowercase()]),
        HirKind::Capture(group) => analyse(&group.sub),
        HirKind::Class(class) => members(class).ok_or(Query::ANYTHING),
        HirKind::Repetition(repeat) => match (repeat.min, repeat.max, analyse(&repeat.sub)) {
            (0, Some(1), Ok(spellings)) if spellings.len() < MOST_SPELLINGS => {
                Ok([spellings, vec![Vec::new()]].concat())
            }
            (0, ..) => Err(Query::ANYTHING),
            (_, _, once) => Err(Query::for_analysis(once)),
        },
        HirKind::Alternation(branches) => {
            let branches: Vec<_> = branches.iter().map(analyse).collect();
            match branches.iter().cloned().collect::<Result<Vec<_>, _>>().map(|spellings| spellings.concat()) {
                Ok(spellings) if spellings.len() <= MOST_SPELLINGS => Ok(spellings),
                _ => Err(Query::Any(branches.into_iter().map(Query::for_analysis).collect())),
            }
        }
        HirKind::Concat(parts) => {
            let (mut needs, mut stretch): (Vec<Query>, Spellings) = (Vec::new(), vec![Vec::new()]);
            for part in parts.iter().map(analyse) {
                let fits = |next: &Spellings| {
                    stretch.len() * next.len() <= MOST_SPELLINGS && stretch.iter().all(|start| start.len() < 256)
                };
                stretch = match part {
                    Ok(next) if fits(&next) => {
                        stretch.iter().flat_map(|start| next.iter().map(|end| [&start[..], end].concat())).collect()
                    }
                    part => {
                        needs.push(Query::for_spellings(&stretch));
                        part.unwrap_or_else(|query| {
                            needs.push(query);
                            vec![Vec::new()]
                        })
                    }
                };
            }
            if needs.is_empty() {
                Ok(stretch)
            } else {
                Err(Query::All([needs, vec![Query::for_spellings(&stretch)]].concat()))
            }
        }
    }
}

/// A small class's members, folded. A text that holds one of `FOLDS_INTO_ASCII` has no filter, so those drop out.
fn members(class: &Class) -> Option<Spellings> {
    let mut members: Spellings = match class {
        Class::Unicode(class) => {
            let characters =
                class.iter().flat_map(|range| range.start()..=range.end()).filter(|c| !FOLDS_INTO_ASCII.contains(c));
            characters.take(9).map(|character| character.to_ascii_lowercase().to_string().into_bytes()).collect()
        }
        Class::Bytes(class) => class
            .iter()
            .flat_map(|range| range.start()..=range.end())
            .take(9)
            .map(|byte| vec![byte.to_ascii_lowercase()])
            .collect(),
    };
    let is_whole = (1..9).contains(&members.len());
    members.sort_unstable();
    members.dedup();
    (is_whole && members.len() <= 4).then_some(members)
}

#[cfg(test)]
mod tests {
    use grep_matcher::Matcher;
    use proptest::prelude::*;

    use super::*;
    use crate::text::Pattern;

    fn filter_of(text: &str) -> Filter {
        let mut builder = FilterBuilder::new(4096);
        for piece in text.as_bytes().chunks(3) {
            builder.feed(piece);
        }
        builder.finish()
    }

    #[test]
    fn a_filter_rules_out_what_is_absent() {
        let filter = filter_of("static int Parse_Header(void)");
        for (text, is_possible) in
            [("parse_header", true), ("parse_footer", false), (r"parse_\w+(footer|trailer)", false), (r"\w+", true)]
        {
            let pattern = Pattern { text: text.to_owned(), regex: true, case_sensitive: false, word: false };
            assert_eq!(Query::for_pattern(&pattern.syntax().unwrap()).may_match(&filter), is_possible, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1500, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_filter_never_rules_out_a_match(
            text in "[aAkK\u{212a}s\u{17f}éÉ ]{8,40}",
            (start, length) in (0..8_usize, 3..12_usize),
            forms in prop::collection::vec(0..14_usize, 12),
            case_sensitive: bool,
        ) {
            // The pattern is a piece of the text with its characters disguised, so that most patterns match.
            let disguise = |(c, form): (char, &usize)| match form {
                0 => format!("{c}+"),
                1 => format!("{c}x?"),
                2 => format!("[{c}z]"),
                3 => format!("({c}|kkkk)"),
                4 => ".".to_owned(),
                5 => format!("(?i:{})", c.to_uppercase()),
                6 => format!("(ssss)*{c}"),
                _ => c.to_string(),
            };
            let source = text.chars().skip(start).take(length).zip(&forms).map(disguise).collect();
            let pattern = Pattern { text: source, regex: true, case_sensitive, word: false };
            let plain = text.replace(FOLDS_INTO_ASCII, "k");
            for text in [&text, &plain] {
                if pattern.matcher(false).unwrap().is_match(text.as_bytes()).unwrap() {
                    let filter = filter_of(text);
                    let mut texts = vec![(0, &filter)];
                    Query::for_pattern(&pattern.syntax().unwrap()).sift(&mut texts);
                    prop_assert_eq!(texts.len(), 1);
                }
            }
        }
    }
}
