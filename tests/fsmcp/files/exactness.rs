//! An edit changes the bytes of its match and no others, whatever lies around it.

use bstr::ByteSlice;
use fsmcp::text::{Buffer, Edit};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::samples::SAMPLES;
use crate::support::seeded;

fn edited(bytes: &[u8], encoding: Option<fsmcp::text::Encoding>, old: &str, new: &str) -> Vec<u8> {
    let mut buffer = Buffer::new(bytes, encoding).unwrap();
    Edit::Swap { old: old.to_owned(), new: new.to_owned(), all: true }.apply(&mut buffer, u64::MAX).unwrap();
    buffer.into_bytes().unwrap()
}

fn pieces() -> impl Strategy<Value = Vec<&'static str>> {
    vec(select(&["\n", "\r\n", "\r", " ", "\t", "word", "PHRASE"][..]), 0..12)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn in_any_encoding(sample in select(&SAMPLES[..]), before in pieces(), after in pieces(), is_crlf: bool) {
        let [before, after] = [before, after].map(|pieces| pieces.concat().replace("PHRASE", sample.phrase));
        let (ending, phrase) = (if is_crlf { "\r\n" } else { "\n" }, sample.phrase);
        let file = |middle: String| sample.file(&format!("{before}{middle}{after}"));
        let new = edited(&file(format!("<a{ending}b>")), Some(sample.encoding), "<a\nb>", &format!("<{phrase}\n\nb>"));
        prop_assert_eq!(new, file(format!("<{phrase}{ending}{ending}b>")));
    }

    #[test]
    fn among_invalid_bytes(
        encoding in proptest::option::of(select(vec![encoding_rs::UTF_8, encoding_rs::GBK, encoding_rs::SHIFT_JIS])),
        noise in vec(vec(prop_oneof![0x80..=0xff_u8, select(&b"\n\r a0\\"[..])], 0..24), 2..5),
    ) {
        // Spaces keep the match clear of a character that the noise has begun.
        let file = |word: &str| [&b"start "[..], &noise.join(format!("    {word} ").as_bytes())].concat();
        let (new, expected) = (edited(&file("<old>"), encoding, "<old>", "[newer]"), file("[newer]"));
        prop_assert_eq!(new.as_bstr(), expected.as_bstr());
    }
}
