//! Calls from Java into C.

use super::calls::value_of;
use super::references::dropping_frames;
use crate::arch::CCall;
use crate::bind::word_of;
use vm_classfile::BasicType;
use vm_core::class::NativeFn;
use vm_core::thread::Arguments;
use vm_core::{JResult, Thread, Value};

/// The code of a native method that the C function at `function` implements.
pub fn through_c(function: usize) -> NativeFn {
    Box::new(move |thread, arguments| call(thread, function, arguments))
}

fn call(thread: &Thread, function: usize, arguments: Arguments) -> JResult<Value> {
    let method = arguments.method();
    let mut call = CCall::default();
    call.push(thread.address() as u64, false);
    if method.is_static() {
        call.push(word_of(method.class().mirror().into()), false);
    }
    for value in arguments {
        call.push(word_of(value), matches!(value, Value::Float(_) | Value::Double(_)));
    }
    thread.leave_vm();
    // SAFETY: the function was linked or registered for this method, so it takes these arguments.
    let returned = dropping_frames(|| unsafe { call.call(function) });
    if !thread.is_in_vm() {
        thread.enter_vm();
    }
    thread.check_pending()?;
    let is_float = matches!(method.result_type, BasicType::Float | BasicType::Double);
    // SAFETY: the function returned a value of the method's result type.
    Ok(unsafe { value_of(thread, method.result_type, if is_float { returned.float } else { returned.integer }) })
}
