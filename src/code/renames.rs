//! Tells a change that only swaps names, and so leaves a file's tokens of the same kinds and need not be parsed.

use std::collections::HashSet;

use super::Language;
use super::language::{Grammar, Parser};
use crate::text::diff::Change;

/// Beside one of these, a word may be an escape, a directive, or a literal's prefix or delimiter.
const CHANGES_MEANING: &[u8] = b"\\#@\"'`";

pub fn only_renames(language: &Language, old: &str, new: &str, changes: &[Change]) -> bool {
    // In these, a name may end a here-document.
    if matches!(language.name, "Ruby" | "PHP" | "shell") {
        return false;
    }
    let Parser::TreeSitter(grammar) = &language.parser else { return false };
    let mut swapped = HashSet::new();
    for (before, after) in changes {
        let (old, new) = (&old[before.clone()], &new[after.clone()]);
        let has_special_literal = [r"\u{", "R\""].iter().any(|start| old.contains(start));
        let (old, new) = (pieces(old), pieces(new));
        if old.len() != new.len() || has_special_literal {
            return false;
        }
        for at in (0..old.len()).filter(|at| old[*at] != new[*at]) {
            let left = old[..at].last().and_then(|piece| piece.last());
            let right = old.get(at + 1).and_then(|piece| piece.first());
            let is_in_number = matches!(old[..at], [.., [b'0'..=b'9', ..], b"."]);
            if is_in_number || left.into_iter().chain(right).any(|beside| CHANGES_MEANING.contains(beside)) {
                return false;
            }
            swapped.extend([old[at], new[at]]);
        }
    }
    swapped.into_iter().all(|word| is_plain_name(grammar, word))
}

/// Words, and what lies between them.
fn pieces(text: &str) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.as_bytes().chunk_by(|one, next| is_word(one) == is_word(next)).collect()
}

/// A grammar does not list the built-in types that it knows, such as `int` and `size_t`, so no word like those counts.
/// Nor does one so short that it could be a flag.
fn is_plain_name(grammar: &Grammar, word: &[u8]) -> bool {
    let Ok(word) = str::from_utf8(word) else { return false };
    word.len() > 3
        && word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.contains(|letter: char| letter.is_ascii_uppercase() || letter == '_')
        && !word.ends_with("_t")
        && !grammar.knows(word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::diff;

    #[test]
    fn only_a_swap_of_plain_names_is_a_rename() {
        for (language, old, new, expected) in [
            ("C", "return -EINVAL;\n", "return -EBUSY;\n", true),
            ("TypeScript", "a.getUser(getUser);\nb;\nc(oldName);\n", "a.loadUser(loadUser);\nb;\nc(new_name);\n", true),
            ("C", "return -EINVAL;\n", "return -EBUSY\n", false),
            ("C", "old_name = 1;\n", "new name = 1;\n", false),
            ("C", "old_name = 1;\n", "size_t = 1;\n", false),
            ("C", "old_name = 1;\n", "1st_name = 1;\n", false),
            ("C", "old_name = 1;\n", "TRUE = 1;\n", false),
            ("C++", "co_return x;\n", "go_back x;\n", false),
            ("C++", "R\"END_A(x)END_A\";\n", "R\"END_B(x)END_A\";\n", false),
            ("C++", "R\"a-END_A-x(\n", "R\"a-END_B-x(\n", false),
            ("Rust", "macro_rules! m {}\n", "macro_rulez! m {}\n", false),
            ("Rust", "'\\u{FFFD}'\n", "'\\u{REPLACEMENT}'\n", false),
            ("Python", "x = 1.E100\n", "x = 1.Name\n", false),
            ("Python", "isOpen = 1\n", "None = 1\n", false),
            ("Ruby", "class Name; end\n", "class a_name; end\n", false),
            ("JSON", "[null_]\n", "[Null]\n", false),
        ] {
            let changes = diff::changes(old.as_bytes(), new.as_bytes()).unwrap();
            assert_eq!(only_renames(Language::named(language).unwrap(), old, new, &changes), expected, "{new}");
        }
    }
}
