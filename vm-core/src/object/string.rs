//! `java.lang.String` objects, and the table of interned ones.

use super::{RawRef, WeakGlobal};
use crate::{Handle, JResult, Thread, vm};
use hashbrown::HashTable;
use parking_lot::Mutex;
use std::hash::BuildHasher;
use std::sync::atomic::{Ordering::Release, fence};
use vm_classfile::{BasicType, Utf8};

const LATIN1: u8 = 0;
const UTF16: u8 = 1;

/// Holds its strings weakly. The JDK stores a text in only one way, so equal strings have equal bytes.
#[derive(Default)]
pub(crate) struct StringTable(Mutex<HashTable<(u64, WeakGlobal)>>);

impl StringTable {
    pub fn forget_dead_strings(&self) {
        self.0.lock().retain(|(_, string)| !string.raw().is_null());
    }
}

/// The coder and bytes of a string, valid until the next safepoint.
fn contents<'a>(string: RawRef) -> (u8, &'a [u8]) {
    let known = vm().known();
    // SAFETY: `String.value` is a byte array, and the callers reach no safepoint while they hold it.
    let bytes = string.get_reference(known.string_value).non_null().map(|value| unsafe { &*value.elements::<u8>() });
    (string.get(known.string_coder), bytes.unwrap_or_default())
}

impl RawRef {
    /// The UTF-16 code units of this `String`.
    pub fn string_units(self) -> Vec<u16> {
        match contents(self) {
            (LATIN1, bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
            (_, bytes) => bytes.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair)).collect(),
        }
    }

    /// The text of this `String`, with lone surrogates replaced.
    pub fn string_text(self) -> String {
        String::from_utf16_lossy(&self.string_units())
    }
}

impl Handle {
    /// The text of this `String`, with lone surrogates replaced.
    pub fn text(self) -> String {
        self.raw().string_text()
    }

    /// This `String` in the modified UTF-8 of class files and JNI.
    pub fn modified_utf8(self) -> Vec<u8> {
        match contents(self.raw()) {
            (LATIN1, bytes) if bytes.is_ascii() && !bytes.contains(&0) => bytes.to_vec(),
            _ => vm_classfile::encode_utf16(&self.raw().string_units()),
        }
    }
}

impl Thread {
    pub fn new_string(&self, text: &str) -> JResult<Handle> {
        if text.is_ascii() {
            return self.string_from_bytes(LATIN1, text.as_bytes());
        }
        self.new_string_utf16(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn new_string_utf8(&self, text: Utf8) -> JResult<Handle> {
        if text.is_ascii() { self.string_from_bytes(LATIN1, &text) } else { self.new_string_utf16(&text.to_utf16()) }
    }

    pub fn new_string_utf16(&self, units: &[u16]) -> JResult<Handle> {
        match units.iter().map(|&unit| u8::try_from(unit)).collect::<Result<Vec<u8>, _>>() {
            Ok(latin1) => self.string_from_bytes(LATIN1, &latin1),
            Err(_) => {
                self.string_from_bytes(UTF16, &units.iter().flat_map(|unit| unit.to_ne_bytes()).collect::<Vec<_>>())
            }
        }
    }

    fn string_from_bytes(&self, coder: u8, bytes: &[u8]) -> JResult<Handle> {
        let known = vm().known();
        let value = self.new_primitive_array(BasicType::Byte, bytes)?;
        let string = self.new_object(known.string)?;
        string.set_object(known.string_value, value);
        string.set(known.string_coder, coder);
        fence(Release);
        Ok(string)
    }

    /// The interned string with this text.
    pub fn intern_utf8(&self, text: Utf8) -> JResult<Handle> {
        Ok(self.intern(self.new_string_utf8(text)?))
    }

    /// `String.intern`.
    pub fn intern(&self, string: Handle) -> Handle {
        let key = contents(string.raw());
        let hash = rustc_hash::FxBuildHasher.hash_one(key);
        let mut table = vm().strings.0.lock();
        let same_text = |(other_hash, other): &(u64, WeakGlobal)| {
            *other_hash == hash && other.raw().non_null().is_some_and(|other| contents(other) == key)
        };
        if let Some(interned) = table.find(hash, same_text).and_then(|(_, found)| found.upgrade(self)) {
            return interned;
        }
        table.insert_unique(hash, (hash, WeakGlobal::new(string)), |(hash, _)| *hash);
        string
    }
}
