//! `StackTraceElement`s, and the stack traces of threads.

use super::backtrace::{MAX_DEPTH, Recording};
use crate::modules::Module;
use crate::reflect::{class_name, elements};
use crate::threads::of_object;
use vm_classfile::Bci;
use vm_core::thread::World;
use vm_core::{ClassRef, Handle, JResult, MethodRef, Thread, vm};

natives! {
    "java/lang/Thread" {
        "dumpThreads" => traces_of_threads,
        "getStackTrace0" => trace_of_thread,
    }
}

bypassed_exports! { JVM_DumpThreads JVM_GetStackTrace }

const NATIVE_LINE: i32 = -2;
const UNKNOWN_LINE: i32 = -1;

fn element_class(thread: &Thread) -> JResult<ClassRef> {
    class!(thread, "java/lang/StackTraceElement")
}

fn line_number(method: MethodRef, bci: Bci) -> i32 {
    let Some(code) = method.code() else { return NATIVE_LINE };
    code.line_at(method.class().pool(), bci).map_or(UNKNOWN_LINE, i32::from)
}

/// A frame as thread dumps show it.
pub fn frame_text(method: MethodRef, bci: Bci) -> String {
    let class = method.class();
    let module = Module::of(class).named().map_or(String::new(), |module| match &module.version {
        Some(version) => format!("{}@{version}/", module.name),
        None => format!("{}/", module.name),
    });
    let place = match (class.file().and_then(|file| file.source_file()), line_number(method, bci)) {
        (_, NATIVE_LINE) => "Native Method".into(),
        (None, _) => "Unknown Source".into(),
        (Some(file), UNKNOWN_LINE) => file.to_string(),
        (Some(file), line) => format!("{file}:{line}"),
    };
    format!("{class}.{}({module}{place})", method.name())
}

pub(super) fn fill_element(thread: &Thread, element: Handle, method: MethodRef, bci: Bci) -> JResult<()> {
    let class = method.class();
    let module = Module::of(class).named();
    let loader_name = class.loader.object().and_then(|it| it.get_object(field_of!(vm().known().class_loader, "name")));
    let interned =
        |text: Option<&String>| text.map(|text| thread.new_string(text).map(|it| thread.intern(it))).transpose();
    fill!(thread, element: element.class(), {
        "declaringClassObject" => class,
        "classLoaderName" => loader_name,
        "moduleName" => interned(module.map(|module| &module.name)),
        "moduleVersion" => interned(module.and_then(|module| module.version.as_ref())),
        "declaringClass" => class_name(thread, class),
        "methodName" => thread.intern_utf8(method.name()),
        "fileName" => class.file().and_then(|file| file.source_file()).map(|name| thread.intern_utf8(name)).transpose(),
        "lineNumber" => line_number(method, bci),
    });
    Ok(())
}

pub fn new_elements(thread: &Thread, frames: impl ExactSizeIterator<Item = (MethodRef, Bci)>) -> JResult<Handle> {
    let class = element_class(thread)?;
    class.initialize(thread)?;
    thread.new_array_from(class, frames, |(method, bci)| {
        let element = thread.new_object(class)?;
        fill_element(thread, element, method, bci).map(|()| Some(element))
    })
}

/// The frames of the thread that a `java.lang.Thread` stands for, if that is alive.
fn record(thread: &Thread, _stopped: &World, object: Option<Handle>) -> Option<Recording> {
    Some(Recording::of(of_object(object?)?, MAX_DEPTH, |_| false).kept_by(thread))
}

fn trace_of_thread(thread: &Thread, object: Handle) -> JResult<Option<Handle>> {
    let recording = thread.stop_world(|world| record(thread, world, Some(object)));
    recording.map(|recording| recording.to_elements(thread)).transpose()
}

fn traces_of_threads(thread: &Thread, objects: Handle) -> JResult<Handle> {
    let recordings: Vec<_> =
        thread.stop_world(|world| elements(objects).map(|object| record(thread, world, object)).collect());
    let to_elements = |recording: Option<Recording>| recording.map(|it| it.to_elements(thread)).transpose();
    thread.new_array_from(element_class(thread)?.array_class(thread)?, recordings, to_elements)
}
