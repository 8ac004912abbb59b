//! Reading and writing fields. The field knows its type and whether it is static, so one function serves them all.

use super::calls::value_of;
use crate::bind::call_from_c;
use std::sync::atomic::Ordering::{Release, SeqCst};
use std::sync::atomic::fence;
use vm_core::{FieldRef, Handle, Thread, Value};

fn holder(object: Option<Handle>, field: FieldRef) -> Handle {
    object.filter(|_| !field.is_static()).unwrap_or(field.class().mirror())
}

pub fn get(thread: &Thread, object: Option<Handle>, field: FieldRef) -> Value {
    let bits = holder(object, field).raw().get_bits_volatile(field.offset, field.basic_type);
    // SAFETY: a reference field holds null or an object.
    unsafe { Value::from_bits(thread, field.basic_type.kind(), bits) }
}

pub fn set(thread: &Thread, object: Option<Handle>, field: FieldRef, word: u64) {
    // SAFETY: C code passes a value of the field's type.
    let value = unsafe { value_of(thread, field.basic_type, word) };
    fence(Release);
    holder(object, field).set_value(field.offset, field.basic_type, value);
    if field.flags.is_volatile() {
        fence(SeqCst);
    }
}

/// A `jfloat` travels in the low half of the register that holds a `jdouble`.
pub extern "C" fn get_floating(_env: usize, object: u64, field: u64) -> f64 {
    f64::from_bits(call_from_c(get, &[object, field]))
}

pub extern "C" fn set_floating(_env: usize, object: u64, field: u64, value: f64) {
    call_from_c(set, &[object, field, value.to_bits()]);
}
