//! A file name in a listing. Short ones are stored inline, since allocating each is a large part of a walk's time.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::ops::Deref;
use std::path::Path;

const SHORT: usize = 30;

#[derive(Clone, Debug)]
pub struct Name(Storage);

#[derive(Clone, Debug)]
enum Storage {
    /// The length, and the bytes with zeros after them.
    Short(u8, [u8; SHORT]),
    Long(Box<OsStr>),
}

impl Name {
    pub fn new(name: &OsStr) -> Self {
        let (bytes, mut padded) = (name.as_encoded_bytes(), [0; SHORT]);
        let Some(start) = padded.get_mut(..bytes.len()) else { return Self(Storage::Long(name.into())) };
        start.copy_from_slice(bytes);
        Self(Storage::Short(bytes.len() as u8, padded))
    }

    /// Byte order. The first eight bytes, compared as one integer, nearly always decide it.
    pub fn order(&self, other: &Self) -> Ordering {
        let start = |name: &Self| match &name.0 {
            Storage::Short(_, padded) => padded.first_chunk().copied().map(u64::from_be_bytes),
            Storage::Long(long) => long.as_encoded_bytes().first_chunk().copied().map(u64::from_be_bytes),
        };
        start(self).cmp(&start(other)).then_with(|| OsStr::cmp(self, other))
    }
}

impl Deref for Name {
    type Target = OsStr;

    fn deref(&self) -> &OsStr {
        match &self.0 {
            // SAFETY: these are all the bytes of the `OsStr` that `new` was given.
            Storage::Short(length, padded) => unsafe {
                OsStr::from_encoded_bytes_unchecked(&padded[..usize::from(*length)])
            },
            Storage::Long(long) => long,
        }
    }
}

impl AsRef<Path> for Name {
    fn as_ref(&self) -> &Path {
        Path::new(&**self)
    }
}
