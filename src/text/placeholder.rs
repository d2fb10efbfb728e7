//! Recognises the line that a model leaves in place of text that it did not bother to repeat.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

const LONGEST: usize = 120;

/// The line must be nothing but such a phrase, as a comment, in brackets or after an ellipsis. A bare `...` is code in
/// several languages, and prose may well speak of the rest of a file.
static PLACEHOLDER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let opening = r"(?:(?://+|#+|/\*+|\{/\*|<!--|--|;+|%+|'|\[|\(|<)\s*)+";
    let closing = r"(?:\s*(?:\.+|…|\*+/\}?|-->|\]|\)|>))*";
    let dots = r"(?:\.{3,}|…)";
    let things = "(?:file|code|content|contents|lines|text|document|implementation|class|function|functions|method|methods\
                  |module|script|config|configuration|imports|tests|component|logic|styles|sections|rows|entries)";
    let subject = format!(
        r"(?:(?:keep )?(?:all )?(?:the )?(?:(?:rest|remainder) of|existing|previous|remaining|original|other|unchanged) (?:\w+ ){{0,3}}?{things})"
    );
    let same = "(?:(?:is |are |remains? |stays? |left )?(?:unchanged|the same|same as before|as before|as is|omitted)|(?:goes |go )?here)(?: for brevity)?";
    let by_dots = format!(r"(?:{opening})?{dots}\s*[(\[]?{subject}(?: {same})?|{opening}{subject}\s*{dots}");
    // After an ellipsis in a comment, any noun will do.
    let any_noun = format!(
        r"{opening}{dots}\s*[(\[]?(?:(?:keep )?(?:the )?(?:rest of|existing|remaining)(?: [\w.]+){{1,4}}?(?: {same})?|unchanged|same as before)"
    );
    let by_words =
        format!(r"{opening}(?:{dots}\s*)?(?:(?:{subject}|(?:the )?rest) {same}|(?:\w+ ){{0,3}}omitted for brevity)");
    Regex::new(&format!(r"(?i-u)^\s*(?:{by_dots}|{any_noun}|{by_words}){closing}\s*$")).ok()
});

fn is_placeholder(line: &str) -> bool {
    // Most text is spared compiling the pattern.
    let hints = ["...", "…", "nchanged", "same", "before", "as is", "mitted", "here", "NCHANGED"];
    line.len() <= LONGEST
        && hints.iter().any(|hint| line.contains(hint))
        && PLACEHOLDER.as_ref().is_some_and(|placeholder| placeholder.is_match(line))
}

pub fn has_placeholder(text: &str) -> bool {
    text.lines().any(is_placeholder)
}

/// The placeholder in `new`, if `new` has more of them than `old`, and has lost lines.
pub fn gained_placeholder<'a>(old: &str, new: &'a str) -> Option<&'a str> {
    let gained: Vec<&str> = new.lines().filter(|line| is_placeholder(line)).collect();
    let first = gained.first()?;
    let had = old.lines().filter(|line| is_placeholder(line)).count();
    let is_shorter = new.lines().count() - gained.len() < old.lines().count() - had;
    // New lines may make up for the lost ones in number.
    let kept: HashSet<&str> = new.lines().map(str::trim).collect();
    let lost = old.lines().filter(|line| !kept.contains(line.trim())).count();
    (gained.len() > had && (is_shorter || lost >= 5)).then(|| first.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_and_their_lookalikes() {
        for line in [
            "# ... rest of the file unchanged ...",
            "... rest of the file unchanged ...",
            "    // ... existing code ...",
            "// Rest of the code remains the same",
            "/* … remaining methods unchanged … */",
            "<!-- rest of document omitted for brevity -->",
            "{/* ... rest of the component ... */}",
            "[Rest of file unchanged]",
            "# (rest of the implementation stays the same)",
            "// ... (previous code remains unchanged)",
            "// existing code...",
            "<!-- ... rest of the HTML unchanged ... -->",
            "# ... existing routes ...",
            "// ... (unchanged) ...",
            "// ... same as before ...",
            "# ... keep existing imports",
            "-- other tables omitted for brevity",
        ] {
            assert!(is_placeholder(line), "{line}");
        }
        for line in [
            "    ...",
            "# ...",
            "const { a, ...rest } = props;",
            "  ...rest,",
            "  ...rest",
            "The rest of the file is unchanged.",
            "# Process the rest of the file",
            "# Remaining lines",
            "// the rest of the file is unchanged by this call, so skip it",
            "print('... existing code ...')",
            "// Loading...",
        ] {
            assert!(!is_placeholder(line), "{line}");
        }
    }
}
