//! C and C++ are parsed without their preprocessor, so the macros that look like no valid code are masked first.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Language;

fn regex(source: &str) -> Option<Regex> {
    Regex::new(&format!("(?m-u){source}")).ok()
}

/// Attributes such as `__init` and `FOO_API`, and loops such as `list_for_each(a, b)`.
static MACROS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    regex(concat!(
        r"(?<conditional>^[ \t]*#[ \t]*(?:if|elif|else|endif)(?:\\\r?\n|[^\n])*)",
        r"|^[ \t]*#(?:\\\r?\n|[^\n])*|//[^\n]*|/\*(?s:.*?)\*/",
        r#"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'"#,
        r"|(?<loop>^[ \t]+\w*(?:for_?each|FOR_?EACH)\w*[ \t]*\()",
        r"|(?<definer>^[A-Z][A-Z0-9_]*\()",
        r"|(?<annotation>\b[A-Z_]*(?:GUARDED_BY|LOCKS_[A-Z]+|LOCK_FUNCTION)\()",
        r"|(?<attribute>\b(?:__[a-z][a-z0-9_]*|noinline\w*|notrace|noinstr|asmlinkage|[A-Z][A-Z0-9_]*_(?:API|EXPORT|INLINE|CONSTEXPR|NOEXCEPT|NODISCARD))\b)",
    ))
});

/// Attributes that take arguments, and so cannot be told from a function by their look.
const WITH_ARGUMENTS: [&[u8]; 10] = [
    b"__acquires",
    b"__releases",
    b"__must_hold",
    b"__printf",
    b"__scanf",
    b"__aligned",
    b"__section",
    b"__alloc_size",
    b"__cond_acquires",
    b"__counted_by",
];

fn blank(text: &mut [u8], range: Range<usize>) {
    for byte in &mut text[range] {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}

/// The offset after the `)` that closes the `(` at `open`, if that is near.
fn after_arguments(text: &[u8], open: usize) -> Option<usize> {
    let mut depth = 0_i32;
    let closes = |byte: &u8| {
        depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
        depth == 0
    };
    text[open..].iter().take(1000).position(closes).map(|length| open + length + 1)
}

/// The text with such macros overwritten, and every other byte in its place.
pub(super) fn masked(text: &str) -> Vec<u8> {
    let text = text.as_bytes();
    let mut masked = text.to_vec();
    let mut branches = Branches::default();
    let Some(macros) = &*MACROS else { return masked };
    // Finding groups is slow, and most matches are comments and strings, which have none.
    let in_code = macros.find_iter(text).filter(|span| !b"/\"'".contains(&text[span.start()]));
    for found in in_code.filter_map(|span| macros.captures_at(text, span.start())) {
        if let Some(line) = found.name("conditional") {
            branches.pass(text, line.range(), &mut masked);
        } else if let Some(head) = found.name("loop")
            && let Some(end) = after_arguments(text, head.end() - 1)
            && !matches!(text[end..].trim_ascii_start().first(), Some(b';' | b',' | b')' | b'.'))
            && let Some(line_start) = masked.get_mut(head.start()..head.start() + 5)
        {
            line_start.copy_from_slice(b"if(1)");
            blank(&mut masked, head.start() + 5..end);
        } else if let Some(head) = found.name("definer")
            && let Some(end) = after_arguments(text, head.end() - 1)
            && text[end..].trim_ascii_start().starts_with(b"{")
            && !head.as_bytes().starts_with(b"TEST")
            && let Some(comma) = memchr::memchr(b',', &text[head.end()..end]).map(|at| head.end() + at)
        {
            // `SYSCALL_DEFINE2(open, int, flags) {` is read as a function named `open`.
            masked[head.end() - 1] = b' ';
            masked[comma] = b'(';
            blank(&mut masked, comma + 1..end - 1);
        } else if let Some(head) = found.name("annotation") {
            blank(&mut masked, head.start()..after_arguments(text, head.end() - 1).unwrap_or(head.start()));
        } else if let Some(word) = found.name("attribute") {
            if WITH_ARGUMENTS.contains(&word.as_bytes())
                && let Some(end) = after_arguments(text, word.end())
                && end > word.end() + 1
            {
                blank(&mut masked, word.start()..end);
            } else if is_attribute(text, word.range()) {
                blank(&mut masked, word.range());
            }
        }
    }
    masked
}

/// Whether a word stands where no name or type could: a declaration is whole without it.
fn is_attribute(text: &[u8], word: Range<usize>) -> bool {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let before = text[..word.start].trim_ascii_end();
    let after = text[word.end..].trim_ascii_start();
    let last_word = |text: &'_ [u8]| text.len() - text.iter().rev().take_while(|byte| is_word(byte)).count();
    let previous = &before[last_word(before)..];
    let name = &text[word];
    // Types such as `__u32`, `__le16` and `__pid_t`.
    let is_type = name.last().is_some_and(u8::is_ascii_digit) || name.ends_with(b"_t") || name.ends_with(b"__");
    if is_type
        || [&b"struct"[..], b"union", b"enum"].contains(&previous)
            && name.starts_with(b"__")
            && !name.starts_with(b"__packed")
    {
        return false;
    }
    match after.first() {
        Some(b'*') => !previous.is_empty() && previous != b"return",
        Some(b'=' | b';' | b'{' | b',' | b')') => {
            let declarator = before[..last_word(before)].trim_ascii_end();
            let follows_name =
                !previous.is_empty() && declarator.last().is_some_and(|byte| is_word(byte) || *byte == b'*');
            let is_keyword = [&b"int"[..], b"long", b"char", b"short", b"const"].contains(&previous);
            follows_name && !is_keyword && after[0] != b',' && after[0] != b')'
                || matches!(before.last(), Some(b']' | b'}')) && after[0] != b'{'
                || before.last() == Some(&b')') && after[0] == b'{'
        }
        Some(next) => is_word(next) || *next == b'~',
        None => false,
    }
}

/// Masks conditionals. Branches that each open a brace cannot be read one after the other, so the later ones go too.
#[derive(Default)]
struct Branches {
    /// For each open conditional: where its current branch starts, and whether an earlier one left a bracket open.
    open: Vec<(usize, bool)>,
}

impl Branches {
    fn pass(&mut self, text: &[u8], line: Range<usize>, masked: &mut [u8]) {
        let directive = text[line.clone()].trim_ascii_start()[1..].trim_ascii_start();
        let mut is_unbalanced = false;
        if !directive.starts_with(b"if")
            && let Some((start, is_dropped)) = self.open.pop()
        {
            if is_dropped {
                blank(masked, start..line.start);
            }
            let weight = |byte: &u8| i64::from(matches!(byte, b'{' | b'(')) - i64::from(matches!(byte, b'}' | b')'));
            let branch = &masked[start..line.start];
            let is_partial =
                || branch.trim_ascii_end().ends_with(b")") && !branch.contains(&b';') && !branch.contains(&b'#');
            is_unbalanced = is_dropped
                || !directive.starts_with(b"endif") && (branch.iter().map(weight).sum::<i64>() != 0 || is_partial());
        }
        if !directive.starts_with(b"endif") {
            self.open.push((line.end, is_unbalanced));
        }
        blank(masked, line);
    }
}

/// Whether a line may be valid only once its macros are expanded: one stands in a declaration, or is given a type.
pub(super) fn may_need_expansion(line: &str) -> bool {
    static SIGNS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        regex(concat!(
            r"\b[A-Z][A-Z0-9_]{2,}(?:\(|[ \t]+\w|[ \t]*\r?$)|\b__+[a-z]|\\\r?$|^[ \t]*#|\bPRI[a-zX]|\bstruct \w+,",
            r"|[(,][ \t]*(?:const|struct|union|enum|unsigned|int|long|char|void)\b[\w \t*]*[,)]|^\w+\(.*\)[ \t]*\r?$",
        ))
    });
    SIGNS.as_ref().is_some_and(|signs| signs.is_match(line.as_bytes()))
}

/// How many more brackets of each kind are opened than closed, outside comments, strings and directives.
pub(super) fn open_brackets(text: &str, masked: &[u8]) -> [isize; 3] {
    let mut code = masked.to_vec();
    let spans = MACROS.iter().flat_map(|macros| macros.find_iter(text.as_bytes()));
    for span in
        spans.filter(|span| span.as_bytes().trim_ascii_start().first().is_some_and(|first| b"#/\"'".contains(first)))
    {
        blank(&mut code, span.range());
    }
    let count = |byte| memchr::memchr_iter(byte, &code).count() as isize;
    [b"()", b"[]", b"{}"].map(|[open, close]| count(*open) - count(*close))
}

/// False if a match on this line of C is surely a use, which spares parsing most of the files that mention a name.
pub fn may_define(language: &Language, line: &str, at: usize) -> bool {
    let Some((before, rest)) = line.split_at_checked(at).filter(|_| language.name == "C") else { return true };
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let lead = before.trim_end_matches(is_word).trim();
    let after = rest.trim_start_matches(is_word).trim();
    if let Some(directive) = lead.strip_prefix('#') {
        return directive.trim() == "define";
    }
    let is_comment = lead.starts_with(['*', '/']) && !lead.contains("*/") && line.starts_with([' ', '\t', '/']);
    if is_comment || lead.contains(['=', '"']) && !lead.ends_with(',') {
        return false;
    }
    if lead.starts_with('}') || lead.starts_with("typedef") {
        return true;
    }
    if matches!(lead.rsplit([' ', '\t', '(']).next(), Some("struct" | "union" | "enum")) {
        return after.is_empty() || after.starts_with(['{', '/']);
    }
    if !line.starts_with([' ', '\t']) {
        return true;
    }
    // What is indented may be a value of an enum, or a function in a file that indents those.
    let is_plain =
        lead.chars().all(|c| is_word(c) || " \t*,={".contains(c)) && !matches!(lead, "return" | "case" | "else");
    is_plain && !after.contains(';') && !(lead.is_empty() && after.starts_with(['(', '-', '.', '[', ')']))
}
