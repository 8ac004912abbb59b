//! Strings. C code always gets a copy, since most strings are not stored as UTF-16.

use super::{c_copy, c_slice, free_copy};
use crate::bind::{CText, Unused};
use vm_core::ExceptionKind::StringIndexOutOfBoundsException;
use vm_core::{Handle, JResult, Thread, vm};

pub fn new(thread: &Thread, units: *mut u16, length: i32) -> JResult<Handle> {
    // SAFETY: C code passes a buffer of that length.
    thread.new_string_utf16(unsafe { c_slice(units, length.max(0) as usize) })
}

pub fn new_utf(thread: &Thread, text: Option<CText>) -> JResult<Option<Handle>> {
    text.map(|text| thread.new_string_utf8(text)).transpose()
}

/// The bytes of a string, and the base-2 logarithm of how many make a character.
fn storage(string: Handle) -> (Handle, u8) {
    let known = vm().known();
    (string.get_object(known.string_value).expect("a string has its bytes"), string.get(known.string_coder))
}

pub fn length(string: Handle) -> usize {
    let (bytes, shift) = storage(string);
    bytes.length() >> shift
}

pub fn utf_length(string: Handle) -> usize {
    string.modified_utf8().len()
}

pub fn chars(thread: &Thread, string: Handle, is_copy: *mut u8) -> JResult<*mut u16> {
    c_copy(thread, &string.raw().string_units(), is_copy)
}

pub fn utf_chars(thread: &Thread, string: Handle, is_copy: *mut u8) -> JResult<*mut u8> {
    c_copy(thread, &string.modified_utf8(), is_copy)
}

pub fn release(_string: Unused, copy: *mut u8) {
    free_copy(copy);
}

fn units(thread: &Thread, string: Handle, start: i32, count: i32) -> JResult<Vec<u16>> {
    if start < 0 || count < 0 || start as usize + count as usize > length(string) {
        return Err(thread.raise(StringIndexOutOfBoundsException.bare()));
    }
    let ((bytes, shift), range) = (storage(string), start as usize..start as usize + count as usize);
    Ok(bytes.with_elements(|bytes: &mut [u8]| match shift {
        0 => bytes[range].iter().map(|&byte| byte.into()).collect(),
        _ => bytes.as_chunks().0[range].iter().map(|&pair| u16::from_ne_bytes(pair)).collect(),
    }))
}

pub fn region(thread: &Thread, string: Handle, start: i32, count: i32, buffer: *mut u16) -> JResult<()> {
    let units = units(thread, string, start, count)?;
    // SAFETY: C code passes a buffer for `count` characters.
    unsafe { c_slice(buffer, units.len()) }.copy_from_slice(&units);
    Ok(())
}

pub fn utf_region(thread: &Thread, string: Handle, start: i32, count: i32, buffer: *mut u8) -> JResult<()> {
    let mut text = vm_classfile::encode_utf16(&units(thread, string, start, count)?);
    text.extend((!buffer.is_null()).then_some(0));
    // SAFETY: C code passes a buffer for the text and its end.
    unsafe { c_slice(buffer, text.len()) }.copy_from_slice(&text);
    Ok(())
}
