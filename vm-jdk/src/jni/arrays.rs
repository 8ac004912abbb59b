//! Arrays, critical sections and direct buffers.

use super::{c_copy, c_slice, free_copy, report_copy};
use crate::config;
use std::cell::Cell;
use std::ops::Range;
use vm_core::ExceptionKind::{ArrayIndexOutOfBoundsException, ArrayStoreException};
use vm_core::object::Primitive;
use vm_core::object::layout::ELEMENTS_OFFSET;
use vm_core::{ClassRef, Handle, JResult, JavaError, Thread, Value};

// The modes of `Release…ArrayElements`.
const COMMIT: i32 = 1;
const ABORT: i32 = 2;

thread_local! {
    static CRITICAL_DEPTH: Cell<u32> = const { Cell::new(0) };
}

pub fn new(thread: &Thread, element: ClassRef, length: i32) -> JResult<Handle> {
    Ok(thread.handle_of(thread.allocate_array(element.array_class(thread)?, length)?))
}

pub fn new_of_objects(thread: &Thread, length: i32, element: ClassRef, initial: Option<Handle>) -> JResult<Handle> {
    element.initialize(thread)?;
    let array = new(thread, element, length)?;
    if initial.is_some() {
        (0..length).try_for_each(|index| set_element(thread, array, index, initial))?;
    }
    Ok(array)
}

fn checked_index(thread: &Thread, array: Handle, index: i32) -> JResult<usize> {
    let valid = usize::try_from(index).ok().filter(|&index| index < array.length());
    valid.ok_or_else(|| thread.raise(JavaError::index_out_of_bounds(index, array.length())))
}

pub fn element(thread: &Thread, array: Handle, index: i32) -> JResult<Option<Handle>> {
    Ok(array.element(checked_index(thread, array, index)?))
}

pub fn set_element(thread: &Thread, array: Handle, index: i32, value: Option<Handle>) -> JResult<()> {
    let (index, class) = (checked_index(thread, array, index)?, array.class());
    if let Some(misfit) = value.filter(|value| class.component.is_some_and(|element| !value.is_instance_of(element))) {
        let (element, rows) = (class.innermost_element(), "[]".repeat(class.dimensions() - 1));
        let text = format!("type mismatch: can not store {} to {element}[{index}]{rows}", misfit.class());
        return Err(thread.throw(ArrayStoreException, text));
    }
    array.set_element(index, value);
    Ok(())
}

pub fn elements<T: Primitive>(thread: &Thread, array: Handle, is_copy: *mut u8) -> JResult<*mut T> {
    array.with_elements(|elements| c_copy(thread, elements, is_copy))
}

pub fn release_elements<T: Primitive>(array: Handle, copy: *mut T, mode: i32) {
    if mode != ABORT {
        // SAFETY: C code hands back the copy that `elements` made of this array.
        array.with_elements(|elements| elements.copy_from_slice(unsafe { c_slice(copy, elements.len()) }));
    }
    if mode != COMMIT {
        free_copy(copy);
    }
}

fn region(thread: &Thread, array: Handle, start: i32, count: i32) -> JResult<Range<usize>> {
    let (end, length) = (i64::from(start) + i64::from(count), array.length());
    let complaint = match count {
        ..0 => format!("Length {count} is negative"),
        _ if start < 0 || end > length as i64 => {
            format!("Array region {start}..{end} out of bounds for length {length}")
        }
        _ => return Ok(start as usize..end as usize),
    };
    Err(thread.throw(ArrayIndexOutOfBoundsException, complaint))
}

pub fn get_region<T: Primitive>(thread: &Thread, array: Handle, start: i32, count: i32, buffer: *mut T) -> JResult<()> {
    let range = region(thread, array, start, count)?;
    // SAFETY: C code passes a buffer of `count` elements.
    array.with_elements(|elements| unsafe { c_slice(buffer, range.len()) }.copy_from_slice(&elements[range]));
    Ok(())
}

pub fn set_region<T: Primitive>(thread: &Thread, array: Handle, start: i32, count: i32, buffer: *mut T) -> JResult<()> {
    let range = region(thread, array, start, count)?;
    // SAFETY: C code passes a buffer of `count` elements.
    array.with_elements(|elements| elements[range].copy_from_slice(unsafe { c_slice(buffer, count as usize) }));
    Ok(())
}

/// `GetPrimitiveArrayCritical`
pub extern "C" fn enter_critical(thread: &Thread, array: Handle, is_copy: *mut u8) -> usize {
    if !thread.is_in_vm() {
        thread.enter_vm();
    }
    CRITICAL_DEPTH.set(CRITICAL_DEPTH.get() + 1);
    report_copy(is_copy, false);
    array.raw().address() + ELEMENTS_OFFSET
}

/// `ReleasePrimitiveArrayCritical`
pub extern "C" fn leave_critical(thread: &Thread) {
    if CRITICAL_DEPTH.replace(CRITICAL_DEPTH.get().saturating_sub(1)) == 1 {
        thread.leave_vm();
    }
}

pub fn new_direct_buffer(thread: &Thread, address: usize, capacity: i64) -> JResult<Handle> {
    let (descriptor, capacity) = match config().jdk.version {
        ..21 => ("(JI)V", Value::Int(capacity as i32)),
        _ => ("(JJ)V", Value::Long(capacity)),
    };
    thread.construct(class!(thread, "java/nio/DirectByteBuffer")?, descriptor, &[(address as i64).into(), capacity])
}

fn direct(thread: &Thread, buffer: Option<Handle>) -> JResult<Option<Handle>> {
    let direct = class!(thread, "sun/nio/ch/DirectBuffer")?;
    Ok(buffer.filter(|buffer| buffer.is_instance_of(direct)))
}

pub fn buffer_address(thread: &Thread, buffer: Option<Handle>) -> JResult<i64> {
    let address = field!(thread, "java/nio/Buffer", "address")?;
    Ok(direct(thread, buffer)?.map_or(0, |buffer| buffer.get(address)))
}

pub fn buffer_capacity(thread: &Thread, buffer: Option<Handle>) -> JResult<i32> {
    let capacity = field!(thread, "java/nio/Buffer", "capacity")?;
    Ok(direct(thread, buffer)?.map_or(-1, |buffer| buffer.get(capacity)))
}
