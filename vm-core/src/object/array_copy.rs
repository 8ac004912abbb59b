//! `System.arraycopy`.

use super::layout::ELEMENTS_OFFSET;
use crate::ExceptionKind::{ArrayIndexOutOfBoundsException, ArrayStoreException, NullPointerException};
use crate::class::FieldOffset;
use crate::heap::cards;
use crate::{ClassRef, JavaError, RawRef};
use std::sync::atomic::AtomicU32;
use vm_classfile::BasicType;

/// Up to this many bytes are copied without a call. They lie on at most two cards.
const SHORT_COPY: usize = 64;

/// Copies if the ranges are valid and no element needs a type check; otherwise changes nothing and returns false.
#[inline(always)]
pub fn try_array_copy(source: RawRef, from: i32, target: RawRef, to: i32, count: i32) -> bool {
    if source.is_null() || target.is_null() {
        return false;
    }
    let class = target.class();
    if source.class() == class {
        copy_elements(class, source, from, target, to, count)
    } else {
        copy_to_supertype(source, from, target, to, count)
    }
}

#[cold]
#[inline(never)]
fn copy_to_supertype(source: RawRef, from: i32, target: RawRef, to: i32, count: i32) -> bool {
    source.class().is_subtype_of(target.class()) && copy_elements(target.class(), source, from, target, to, count)
}

/// Both objects are instances of `class`.
#[inline(always)]
fn copy_elements(class: ClassRef, source: RawRef, from: i32, target: RawRef, to: i32, count: i32) -> bool {
    // A negative number comes out beyond any length.
    let (from, to, count) = (from as u32 as usize, to as u32 as usize, count as u32 as usize);
    if !class.is_array() || from + count > source.length() || to + count > target.length() {
        return false;
    }
    let shift = class.element_shift();
    let source = (source.address() + ELEMENTS_OFFSET + (from << shift)) as *const u8;
    let target = (target.address() + ELEMENTS_OFFSET + (to << shift)) as *mut u8;
    let size = count << shift;
    // SAFETY: both ranges were checked above.
    unsafe {
        match size {
            0 => return true,
            1 => copy_ends::<u8>(source, target, size),
            2..4 => copy_ends::<u16>(source, target, size),
            4..8 => copy_ends::<u32>(source, target, size),
            8..16 => copy_ends::<u64>(source, target, size),
            16..32 => copy_ends::<[u64; 2]>(source, target, size),
            32..=SHORT_COPY => copy_ends::<[u64; 4]>(source, target, size),
            _ => {
                copy_long(source, target, size, class.is_reference_array());
                return true;
            }
        }
    }
    if class.is_reference_array() {
        cards::mark(target as usize);
        cards::mark(target as usize + size - 1);
    }
    true
}

/// Copies between one and two `T`s' worth of bytes. Loading both ends first makes an overlap harmless.
///
/// # Safety
/// Both ranges lie within arrays.
#[inline(always)]
unsafe fn copy_ends<T>(source: *const u8, target: *mut u8, size: usize) {
    let last = size - size_of::<T>();
    // SAFETY: the caller checked both ranges.
    unsafe {
        let ends = (source.cast::<T>().read_unaligned(), source.add(last).cast::<T>().read_unaligned());
        target.cast::<T>().write_unaligned(ends.0);
        target.add(last).cast::<T>().write_unaligned(ends.1);
    }
}

/// # Safety
/// Both ranges lie within arrays.
#[inline(never)]
unsafe fn copy_long(source: *const u8, target: *mut u8, size: usize, holds_references: bool) {
    if holds_references {
        // SAFETY: the caller checked both ranges.
        unsafe { copy_references(source.cast(), target.cast(), size / size_of::<AtomicU32>()) };
        cards::mark_range(target as usize..target as usize + size);
    } else {
        // SAFETY: as above.
        unsafe { source.copy_to(target, size) };
    }
}

/// Copies so that no other thread sees half a reference. Short of the size where it turns to byte-wise string
/// instructions, `memmove` moves aligned words whole.
///
/// # Safety
/// Both ranges lie within arrays.
unsafe fn copy_references(source: *const AtomicU32, target: *mut AtomicU32, count: usize) {
    const CHUNK: usize = 256;
    // SAFETY: the caller checked both ranges, and the order of the chunks suits an overlap.
    let copy_chunk = |start: usize| unsafe { source.add(start).copy_to(target.add(start), CHUNK.min(count - start)) };
    if (target as usize) < source as usize {
        (0..count).step_by(CHUNK).for_each(copy_chunk);
    } else {
        (0..count).step_by(CHUNK).rev().for_each(copy_chunk);
    }
}

/// The whole of `System.arraycopy`, with HotSpot's messages. It reaches no safepoint.
pub fn array_copy(source: RawRef, from: i32, target: RawRef, to: i32, count: i32) -> Result<(), JavaError> {
    if try_array_copy(source, from, target, to, count) {
        return Ok(());
    }
    if source.is_null() || target.is_null() {
        return Err(NullPointerException.bare());
    }
    let mismatch = |text: String| Err(ArrayStoreException.with(format!("arraycopy: {text}")));
    let Some(source_element) = source.class().component else {
        return mismatch(format!("source type {} is not an array", source.class()));
    };
    let Some(target_element) = target.class().component else {
        return mismatch(format!("destination type {} is not an array", target.class()));
    };
    if source_element != target_element && (source_element.is_primitive() || target_element.is_primitive()) {
        let (source, target) = (array_label(source_element), array_label(target_element));
        return mismatch(format!("type mismatch: can not copy {source}[] into {target}[]"));
    }
    check_ranges([("source", source, from), ("destination", target, to)], count)?;
    let element = |start: i32, index: usize| FieldOffset::of_element(BasicType::Reference, start as usize + index);
    for index in 0..count as usize {
        let value = source.get_reference(element(from, index));
        if value.is_null() || value.class().is_subtype_of(target_element) {
            target.set_reference(element(to, index), value);
        } else if target_element.is_subtype_of(source_element) {
            return mismatch(format!(
                "element type mismatch: can not cast one of the elements of {source_element}[] to the type of the \
                 destination array, {target_element}"
            ));
        } else {
            return mismatch(format!("type mismatch: can not copy {source_element}[] into {target_element}[]"));
        }
    }
    Ok(())
}

fn array_label(element: ClassRef) -> String {
    if element.is_primitive() { element.to_string() } else { "object array".into() }
}

fn check_ranges(ranges: [(&str, RawRef, i32); 2], count: i32) -> Result<(), JavaError> {
    let refuse = |text: String| Err(ArrayIndexOutOfBoundsException.with(format!("arraycopy: {text}")));
    let label = |array: RawRef| {
        format!("{}[{}]", array.class().component.map_or_else(String::new, array_label), array.length())
    };
    if let Some((role, array, start)) = ranges.into_iter().find(|&(_, _, start)| start < 0) {
        return refuse(format!("{role} index {start} out of bounds for {}", label(array)));
    }
    if count < 0 {
        return refuse(format!("length {count} is negative"));
    }
    for (role, array, start) in ranges {
        let end = start as usize + count as usize;
        if end > array.length() {
            return refuse(format!("last {role} index {end} out of bounds for {}", label(array)));
        }
    }
    Ok(())
}
