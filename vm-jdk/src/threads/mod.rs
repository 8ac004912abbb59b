//! Java threads, each on an OS thread: their start and end, and the natives of `java.lang.Thread`.
//!
//! `Thread.eetop` holds the address of the VM's thread while that is alive. The VM has no continuations, so the JDK
//! binds each virtual thread to an OS thread too.

mod lifecycle;
mod natives;

pub use lifecycle::{attach, detach, os_thread};
pub(crate) use lifecycle::{attach_bare, create_main_thread, wait_for_other_user_threads};

use vm_core::{Handle, Thread, vm};

/// The VM's side of a `java.lang.Thread` that is alive. It is valid until the caller's next safepoint.
pub fn of_object(object: Handle) -> Option<&'static Thread> {
    // SAFETY: only this module writes the field, and clears it before the thread detaches.
    unsafe { (object.get::<u64>(field_of!(vm().known().thread, "eetop")) as *const Thread).as_ref() }
}

/// The `java.lang.Thread`s of the live platform threads.
pub fn platform_threads(thread: &Thread) -> Vec<Handle> {
    let objects = vm().threads.list().into_iter().filter_map(|other| thread.handle(other.java_thread()?.raw()));
    objects.filter(|&object| of_object(object).is_some() && !is_virtual(object)).collect()
}

pub fn is_virtual(object: Handle) -> bool {
    object.class().ancestry().any(|class| class.name == "java/lang/BaseVirtualThread")
}

/// The object and offset of a field that JDK 17 has in `Thread`, and later ones in its `holder`.
fn attribute(object: Handle, name: &str) -> (Handle, vm_core::class::FieldOffset) {
    let known = vm().known();
    let holder = known.thread_holder.and_then(|holder| object.get_object(holder));
    let (owner, class) = holder.map_or((object, known.thread), |holder| (holder, holder.class()));
    (owner, class.field_named(name).expect("every supported JDK has the field").offset)
}

pub fn is_daemon(object: Handle) -> bool {
    let (owner, offset) = attribute(object, "daemon");
    owner.get(offset)
}
