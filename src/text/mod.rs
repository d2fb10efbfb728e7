//! Bytes as text: decoding, paging, matching, editing and diffs. Nothing here touches the disk.

mod binary;
mod buffer;
mod charset;
mod closest;
pub mod diff;
mod edit;
mod endings;
mod equivalence;
mod filter;
pub mod grams;
mod lines;
pub mod marked;
pub mod merge;
mod page;
pub mod patch;
mod pattern;
mod placeholder;
mod reader;
mod replacer;
mod tolerant;

pub use self::binary::{describe_binary, has_only_stray_nuls, is_text};
pub use self::buffer::Buffer;
pub use self::charset::{
    Charset, Encoding, NamedEncoding, SNIFFED, decode, encoding_in_tree, encoding_named, legacy_charset, xml_encoding,
};
pub use self::edit::Edit;
pub use self::endings::{uniform_ending, with_ending, without_ending};
pub use self::equivalence::ends_inside_character;
pub use self::lines::{LineEdit, replace_lines, take_lines};
pub use self::page::{EVIDENCE, Page, Pager, Source, Span};
pub use self::pattern::Pattern;
pub use self::placeholder::{gained_placeholder, has_placeholder};
pub use self::reader::Utf8Stream;
pub use self::replacer::Replacer;

/// At most about `most` bytes of a line around byte `focus`, with an ellipsis at each cut.
pub fn window(line: &str, focus: usize, most: usize) -> std::borrow::Cow<'_, str> {
    if line.len() <= most {
        return line.into();
    }
    let start = line.ceil_char_boundary(focus.saturating_sub(most / 3).min(line.len() - most));
    let end = line.floor_char_boundary(start + most);
    let (before, after) = (if start > 0 { "…" } else { "" }, if end < line.len() { "…" } else { "" });
    format!("{before}{}{after}", &line[start..end]).into()
}
