//! Text in each kind of encoding, made without fsmcp's own code.

use encoding_rs::{Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub encoding: &'static Encoding,
    pub bom: &'static [u8],
    /// Enough for the encoding to be told. Some of its bytes look like a line feed or a backslash.
    pub phrase: &'static str,
}

pub static SAMPLES: [Sample; 7] = [
    Sample { encoding: UTF_8, bom: b"", phrase: "naïve €5 😀" },
    Sample { encoding: UTF_8, bom: b"\xef\xbb\xbf", phrase: "naïve €5 😀" },
    Sample { encoding: UTF_16LE, bom: b"\xff\xfe", phrase: "Ċ ਅ上 😀 é" },
    Sample { encoding: UTF_16BE, bom: b"\xfe\xff", phrase: "Ċ ਅ上 😀 é" },
    Sample { encoding: WINDOWS_1252, bom: b"", phrase: "un café très serré, à 2 €" },
    Sample { encoding: GBK, bom: b"", phrase: "这是一个简体中文的文件，我们需要修改它" },
    Sample { encoding: SHIFT_JIS, bom: b"", phrase: "これは日本語のソフトの表示です" },
];

impl Sample {
    pub fn bytes(&self, text: &str) -> Vec<u8> {
        match self.encoding.name() {
            "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => self.encoding.encode(text).0.into_owned(),
        }
    }

    pub fn file(&self, text: &str) -> Vec<u8> {
        [self.bom, &self.bytes(text)].concat()
    }
}
