//! Finds which annotations are present (JVMS 4.7.16). Nearly all their values are left to the class library.

use smallvec::{SmallVec, smallvec};

use crate::reader::{Reader, Truncated};
use crate::{Attributes, ConstantPool, Utf8};

impl<'a> Attributes<'a> {
    /// The field descriptor of each run-time visible annotation's type, up to the first malformed one.
    pub fn annotation_types(self, pool: &ConstantPool<'a>) -> impl Iterator<Item = Utf8<'a>> {
        self.annotations(pool).map(|(descriptor, _)| descriptor)
    }

    /// None without an annotation of this type; else its only element if that is a string, or the empty text.
    pub fn annotation_text(self, pool: &ConstantPool<'a>, descriptor: &str) -> Option<Utf8<'a>> {
        Some(match self.annotations(pool).find(|(found, _)| *found == descriptor)?.1 {
            &[0, 1, _, _, b's', high, low, ..] => pool.utf8(u16::from_be_bytes([high, low])),
            _ => Utf8::default(),
        })
    }

    /// Each annotation's type, and the bytes from its elements on.
    fn annotations(self, pool: &ConstantPool<'a>) -> impl Iterator<Item = (Utf8<'a>, &'a [u8])> {
        let mut reader = Reader::new(self.find(pool, "RuntimeVisibleAnnotations").unwrap_or_default());
        let count = reader.u16().unwrap_or(0);
        (0..count).map_while(move |_| {
            let annotation = (pool.utf8(reader.u16().ok()?), reader.rest);
            skip_elements(&mut reader).ok().map(|()| annotation)
        })
    }
}

/// Skips an annotation's name-value pairs. Nesting is unbounded, so this does not recurse.
fn skip_elements(reader: &mut Reader<'_>) -> Result<(), Truncated> {
    struct List {
        remaining: u16,
        named: bool,
    }
    let mut open: SmallVec<[List; 4]> = smallvec![List { remaining: reader.u16()?, named: true }];
    while let Some(list) = open.last_mut() {
        if list.remaining == 0 {
            open.pop();
            continue;
        }
        list.remaining -= 1;
        if list.named {
            reader.u16()?;
        }
        match (reader.u8()?, reader.u16()?) {
            (b'[', remaining) => open.push(List { remaining, named: false }),
            (b'@', _) => open.push(List { remaining: reader.u16()?, named: true }),
            (b'e', _) => _ = reader.u16()?,
            _ => {}
        }
    }
    Ok(())
}
