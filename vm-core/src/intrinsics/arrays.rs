//! Leaves that hash, compare, fill and copy primitive arrays and raw memory.

use super::Leaf;
use super::binding::leaf;
use super::kernels::hash::polynomial;
use super::kernels::{scan, store};
use super::view::{AnyArray, Array, Memory, Part, Utf16};
use crate::RawRef;
use bytemuck::Pod;

pub const HASH_LATIN1: Leaf = leaf!(partial |text: Array<u8>| Some(polynomial(0, text.read()?)));
pub const HASH_UTF16: Leaf = leaf!(partial |text: Utf16| Some(polynomial(0, text.read()?)));
pub const HASH_BYTES: Leaf = leaf!(|array: Array<i8>| hash_code(array));
pub const HASH_CHARS: Leaf = leaf!(|array: Array<u16>| hash_code(array));
pub const HASH_SHORTS: Leaf = leaf!(|array: Array<i16>| hash_code(array));
pub const HASH_INTS: Leaf = leaf!(|array: Array<i32>| hash_code(array));

#[inline(always)]
fn hash_code<T: Pod + Into<i32>>(array: Array<T>) -> i32 {
    array.read().map_or(0, |elements| polynomial(1, elements))
}

/// The type is an operand of `newarray`, where `boolean` stands for unsigned bytes.
pub const HASH_RANGE: Leaf = leaf!(partial |array: AnyArray, from: i32, count: i32, hash: i32, element_type: i32| {
    Some(match element_type {
        4 => polynomial(hash, array.read::<u8>()?.part(from, count)?),
        5 => polynomial(hash, array.read::<u16>()?.part(from, count)?),
        8 => polynomial(hash, array.read::<i8>()?.part(from, count)?),
        9 => polynomial(hash, array.read::<i16>()?.part(from, count)?),
        10 => polynomial(hash, array.read::<i32>()?.part(from, count)?),
        _ => return None,
    })
});

pub const EQUALS: Leaf =
    leaf!(|a: AnyArray, b: AnyArray| a.0 == b.0 || a.read().zip(b.read()).is_some_and(|(a, b)| scan::equal(a, b)));

/// Without a mismatch, the result is the complement of the number of elements left for the caller to check: none.
pub const MISMATCH: Leaf = leaf!(|a: RawRef, a_offset: i64, b: RawRef, b_offset: i64, count: i32, shift: i32| {
    let size = (count.max(0) as usize) << shift;
    let shared = scan::common_prefix(Memory::at(a, a_offset).read(size), Memory::at(b, b_offset).read(size));
    if shared == size { !0 } else { (shared >> shift) as i32 }
});

/// `value` is the bits of any primitive.
pub const FILL: Leaf = leaf!(writing partial |array: AnyArray, value: i64| {
    array.write().map(|(bytes, shift)| store::fill(bytes, value as u64, shift))
});

pub const FILL_RANGE: Leaf = leaf!(writing partial |array: AnyArray, from: i32, end: i32, value: i64| {
    let (bytes, shift) = array.write()?;
    let offset = |index: i32| (index as u32 as usize) << shift;
    bytes.get_mut(offset(from)..offset(end)).map(|bytes| store::fill(bytes, value as u64, shift))
});

pub const COPY_MEMORY: Leaf = leaf! {
    writing |_unsafe: (), source: RawRef, from: i64, target: RawRef, to: i64, size: i64| {
        Memory::at(source, from).copy_to(Memory::at(target, to), size as usize)
    }
};

pub const SET_MEMORY: Leaf = leaf!(writing |_unsafe: (), base: RawRef, offset: i64, size: i64, value: i32| {
    Memory::at(base, offset).fill(size as usize, value as u8)
});
