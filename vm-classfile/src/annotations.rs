//! Finds which annotations are present (JVMS 4.7.16). Their values are left to the class library.

use smallvec::{SmallVec, smallvec};

use crate::reader::{Reader, Truncated};
use crate::{Attributes, ConstantPool, Utf8};

impl<'a> Attributes<'a> {
    /// The field descriptor of each run-time visible annotation's type, up to the first malformed one.
    pub fn annotation_types(self, pool: &ConstantPool<'a>) -> impl Iterator<Item = Utf8<'a>> {
        let mut reader = Reader::new(self.find(pool, "RuntimeVisibleAnnotations").unwrap_or_default());
        let count = reader.u16().unwrap_or(0);
        (0..count).map_while(move |_| {
            let descriptor = pool.utf8(reader.u16().ok()?);
            skip_elements(&mut reader).ok().map(|()| descriptor)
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
