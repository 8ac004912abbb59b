//! Modified UTF-8 (JVMS 4.4.7): NUL takes two bytes, and each surrogate is encoded by itself.

use std::fmt;
use std::ops::Deref;

/// Borrowed text in modified UTF-8.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Utf8<'a>(pub &'a [u8]);

impl<'a> Utf8<'a> {
    /// The UTF-16 code units. A byte that starts no well-formed sequence stands for itself.
    pub fn code_units(self) -> impl Iterator<Item = u16> + use<'a> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let payload = |byte: u8| u16::from(byte & 0x3f);
            let (unit, length) = match *rest {
                [] => return None,
                [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, ..] => (u16::from(a & 0x1f) << 6 | payload(b), 2),
                [a @ 0xe0..=0xef, b @ 0x80..=0xbf, c @ 0x80..=0xbf, ..] => {
                    (u16::from(a & 0x0f) << 12 | payload(b) << 6 | payload(c), 3)
                }
                [a, ..] => (a.into(), 1),
            };
            rest = &rest[length..];
            Some(unit)
        })
    }

    pub fn to_utf16(self) -> Vec<u16> {
        let mut units = Vec::with_capacity(self.len());
        units.extend(self.code_units());
        units
    }

    /// A class name as Java source spells it: `java.lang.String`.
    pub fn dotted(self) -> String {
        self.to_string().replace('/', ".")
    }
}

/// Encodes UTF-16 code units as modified UTF-8.
pub fn encode_utf16(units: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(units.len());
    let continuation = |bits: u16| 0x80 | (bits & 0x3f) as u8;
    for &unit in units {
        match unit {
            1..=0x7f => bytes.push(unit as u8),
            0 | 0x80..=0x7ff => bytes.extend([0xc0 | (unit >> 6) as u8, continuation(unit)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, continuation(unit >> 6), continuation(unit)]),
        }
    }
    bytes
}

impl Deref for Utf8<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.0
    }
}

/// The encodings agree on text without NUL or supplementary characters; other text needs [`encode_utf16`].
impl<'a> From<&'a str> for Utf8<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self(text.as_bytes())
    }
}

impl PartialEq<&str> for Utf8<'_> {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.0 == other.as_bytes()
    }
}

impl fmt::Display for Utf8<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match str::from_utf8(self.0) {
            Ok(text) => f.pad(text),
            Err(_) => f.pad(&String::from_utf16_lossy(&self.to_utf16())),
        }
    }
}

impl fmt::Debug for Utf8<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}
