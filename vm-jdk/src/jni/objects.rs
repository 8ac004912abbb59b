//! Exceptions, monitors and questions about objects.

use super::{OK, status};
use crate::bind::{CText, required};
use std::io::Write;
use vm_core::{ClassRef, Handle, Thread, vm};

pub fn throw(thread: &Thread, exception: Handle) -> i32 {
    thread.throw_object(exception);
    OK
}

pub fn throw_new(thread: &Thread, class: ClassRef, message: Option<CText>) -> i32 {
    thread.take_exception();
    let made = match message.map(|message| thread.new_string_utf8(message)) {
        Some(text) => text.and_then(|text| thread.construct(class, "(Ljava/lang/String;)V", &[text.into()])),
        None => thread.construct(class, "()V", &[]),
    };
    status(made.map(|exception| thread.throw_object(exception)))
}

pub fn exception_occurred(thread: &Thread) -> Option<Handle> {
    thread.handle(thread.pending_exception())
}

pub fn has_exception(thread: &Thread) -> bool {
    thread.check_pending().is_err()
}

pub fn clear_exception(thread: &Thread) {
    thread.take_raw_exception();
}

pub fn describe_exception(thread: &Thread) {
    let Some(exception) = thread.take_exception() else { return };
    let name = thread.java_thread().and_then(|object| object.get_object(vm().known().thread_name));
    let _ = write!(std::io::stderr(), "Exception in thread \"{}\" ", name.map(Handle::text).unwrap_or_default());
    let _ = thread.call_virtual(exception, "printStackTrace", "()V", &[]);
    clear_exception(thread);
}

pub fn fatal_error(message: CText) {
    crate::os::crash::die(&format!("FATAL ERROR in native method: {message}"))
}

pub fn is_instance_of(object: Option<Handle>, class: ClassRef) -> bool {
    object.is_none_or(|object| object.is_instance_of(class))
}

pub fn is_virtual_thread(object: Option<Handle>) -> bool {
    object.is_some_and(crate::threads::is_virtual)
}

pub fn monitor_enter(thread: &Thread, object: Option<Handle>) -> i32 {
    status(required(thread, object).map(|object| thread.monitor_enter(object.raw())))
}

pub fn monitor_exit(thread: &Thread, object: Option<Handle>) -> i32 {
    status(required(thread, object).and_then(|object| thread.monitor_exit(object.raw())))
}
