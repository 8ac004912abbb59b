//! The exceptions of checks that keep failing in compiled code.
//!
//! Each is a copy of a model, with its own message and stack trace. Running its five constructors, and then skipping
//! their frames, would take as long again.

use std::sync::OnceLock;
use vm_core::object::Global;
use vm_core::{ExceptionKind, Handle, JResult, JavaError, Thread, Thrown, vm};

/// One for each kind of check, in the order in which they are first needed.
static MODELS: [OnceLock<(ExceptionKind, Global)>; 5] = [const { OnceLock::new() }; 5];

pub fn throw(thread: &Thread, error: JavaError) -> Thrown {
    thread.scope(|| make(thread, error).map_or_else(|thrown| thrown, |exception| thread.throw_object(exception)))
}

fn make(thread: &Thread, error: JavaError) -> JResult<Handle> {
    let known = vm().known();
    let exception = thread.handle_of(thread.clone_object(model(thread, error.kind)?)?);
    if let Some(message) = error.message {
        let message = thread.new_string(&message)?;
        exception.set_object(known.throwable_message, message);
    }
    // That is how a throwable says that it may still get a cause.
    exception.set_object(known.throwable_cause, exception);
    vm().host.fill_stack_trace(thread, exception).map(|()| exception)
}

fn model(thread: &Thread, kind: ExceptionKind) -> JResult<Handle> {
    if let Some((_, model)) = MODELS.iter().map_while(OnceLock::get).find(|(known, _)| *known == kind) {
        return Ok(model.handle());
    }
    let model = thread.new_exception(kind.bare())?;
    // Its own trace would keep classes loaded.
    model.set_object(vm().known().throwable_backtrace, None);
    MODELS.iter().any(|place| place.get_or_init(|| (kind, Global::new(model))).0 == kind);
    Ok(model)
}
