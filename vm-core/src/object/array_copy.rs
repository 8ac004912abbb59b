//! `System.arraycopy`.

use super::layout::ELEMENTS_OFFSET;
use crate::ExceptionKind::{ArrayIndexOutOfBoundsException, ArrayStoreException, NullPointerException};
use crate::class::FieldOffset;
use crate::heap::cards;
use crate::{ClassRef, JavaError, RawRef};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Copies if the ranges are valid and no element needs a type check; otherwise changes nothing and returns false.
#[inline]
pub fn try_array_copy(source: RawRef, from: i32, target: RawRef, to: i32, count: i32) -> bool {
    if source.is_null() || target.is_null() || (from | to | count) < 0 {
        return false;
    }
    let (class, target_class) = (source.class(), target.class());
    let (from, to, count) = (from as usize, to as usize, count as usize);
    if !target_class.is_array()
        || !class.is_subtype_of(target_class)
        || from + count > source.length()
        || to + count > target.length()
    {
        return false;
    }
    let shift = class.element_shift();
    let source_start = source.address() + ELEMENTS_OFFSET + (from << shift);
    let target_start = target.address() + ELEMENTS_OFFSET + (to << shift);
    if class.is_reference_array() {
        // SAFETY: both ranges were checked above.
        unsafe { copy_references(source_start as _, target_start as _, count) };
        cards::mark_range(target_start..target_start + (count << shift));
    } else {
        // SAFETY: as above.
        unsafe { std::ptr::copy(source_start as *const u8, target_start as *mut u8, count << shift) };
    }
    true
}

/// Copies so that no other thread sees half a reference. Short of the size where it turns to byte-wise string
/// instructions, `memmove` moves aligned words whole.
unsafe fn copy_references(source: *const AtomicU32, target: *mut AtomicU32, count: usize) {
    const CHUNK: usize = 256;
    // SAFETY: the caller checked both ranges, and the order of the chunks suits an overlap.
    let copy_chunk = |start: usize| unsafe { source.add(start).copy_to(target.add(start), CHUNK.min(count - start)) };
    if count == 1 {
        // SAFETY: as above.
        unsafe { (*target).store((*source).load(Relaxed), Relaxed) };
    } else if (target as usize) < source as usize {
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
    let element = |start: i32, index: usize| FieldOffset(ELEMENTS_OFFSET + (start as usize + index) * 4);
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
