//! How threads join and leave the VM.

use super::{attribute, is_daemon};
use crate::config;
use parking_lot::{Condvar, Mutex};
use std::sync::{Arc, OnceLock, mpsc};
use vm_core::ExceptionKind::IllegalThreadStateException;
use vm_core::object::Global;
use vm_core::thread::{NATIVE_STACK_RESERVE, ThreadStatus};
use vm_core::{Handle, JResult, Thread, vm};

const NORMAL_PRIORITY: i32 = 5;
/// A thread that asks for a smaller stack gets this.
const MIN_STACK_SIZE: usize = 128 << 10;

/// The live threads that are not daemons.
static USER_THREADS: Mutex<usize> = Mutex::new(0);
static USER_THREAD_ENDED: Condvar = Condvar::new();
static MAIN_GROUP: OnceLock<Global> = OnceLock::new();

/// Makes OS threads on which Java code can use `stack_size` bytes.
pub fn os_thread(stack_size: usize) -> std::thread::Builder {
    std::thread::Builder::new().stack_size(stack_size.saturating_add(NATIVE_STACK_RESERVE))
}

/// Attaches the calling OS thread, as yet without a `java.lang.Thread`.
pub fn attach_bare(stack_size: usize) -> std::io::Result<&'static Thread> {
    Thread::attach(stack_size).inspect(|thread| thread.jni_functions.set(crate::jni::function_table()))
}

/// Attaches the calling OS thread under a new `java.lang.Thread`, by default in the main group.
pub fn attach(name: Option<&str>, group: Option<Handle>, daemon: bool) -> Option<&'static Thread> {
    let thread = attach_bare(vm().options.stack_size).ok()?;
    let group = group.or(MAIN_GROUP.get().map(Global::handle));
    let adopted = thread.scope(|| {
        let object = construct_own_object(thread, name, group, daemon)?;
        if config().jdk.version < 21 {
            thread.call_virtual(group.expect("the VM has booted"), "add", "(Ljava/lang/Thread;)V", &[object.into()])?;
        }
        announce(thread, object);
        Ok(())
    });
    adopted.map_err(|_: vm_core::Thrown| thread.detach()).ok().map(|()| thread)
}

pub fn create_main_thread(thread: &'static Thread) -> JResult<()> {
    let class = class!(thread, "java/lang/ThreadGroup")?;
    let system = thread.construct(class, "()V", &[])?;
    let arguments = [system.into(), thread.new_string("main")?.into()];
    let main = thread.construct(class, "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", &arguments)?;
    MAIN_GROUP.get_or_init(|| Global::new(main));
    construct_own_object(thread, Some("main"), Some(main), false).map(|object| announce(thread, object))
}

/// The constructor asks for the current thread, so the object is that already.
fn construct_own_object(thread: &Thread, name: Option<&str>, group: Option<Handle>, daemon: bool) -> JResult<Handle> {
    let class = vm().known().thread;
    class.initialize(thread)?;
    let object = thread.new_object(class)?;
    thread.set_java_thread(object);
    if let Some(priority) = class.field_named("priority") {
        object.set(priority.offset, NORMAL_PRIORITY);
    }
    let descriptor = match name {
        Some(_) => "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
        None => "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V",
    };
    let name = name.map(|name| thread.new_string(name)).transpose()?;
    thread.call_virtual(object, "<init>", descriptor, &[group.into(), name.into()])?;
    let (owner, offset) = attribute(object, "daemon");
    owner.set(offset, daemon);
    Ok(object)
}

/// Makes `object` the live `java.lang.Thread` of `thread`.
fn announce(thread: &'static Thread, object: Handle) {
    thread.set_java_thread(object);
    object.set(field_of!(vm().known().thread, "eetop"), thread.address() as u64);
    ThreadStatus::Runnable.store_in(object);
    *USER_THREADS.lock() += usize::from(!is_daemon(object));
    crate::management::thread_started(thread, object);
}

/// `Thread.start0`. It returns once the new thread is alive.
pub fn start(thread: &Thread, object: Handle) -> JResult<()> {
    if super::of_object(object).is_some() {
        return Err(thread.raise(IllegalThreadStateException.bare()));
    }
    let (owner, offset) = attribute(object, "stackSize");
    let stack_size = match owner.get::<i64>(offset) {
        wanted @ 1.. => (wanted as usize).clamp(MIN_STACK_SIZE, isize::MAX as usize / 2),
        _ => vm().options.stack_size,
    };
    // This thread keeps the root, which only a thread inside the VM may drop.
    let (root, (alive, is_alive)) = (Arc::new(Global::new(object)), mpsc::sync_channel(1));
    let shared_root = Arc::downgrade(&root);
    let spawned = os_thread(stack_size).spawn(move || {
        let Ok(thread) = attach_bare(stack_size) else { return };
        let object = thread.handle_of(shared_root.upgrade().expect("the starter is waiting").handle().raw());
        announce(thread, object);
        let _ = alive.send(());
        super::natives::set_native_name(thread, object, object.get_object(vm().known().thread_name));
        let _ = thread.call_virtual(object, "run", "()V", &[]);
        detach(thread);
    });
    if spawned.is_ok() && thread.blocking(|| is_alive.recv()).is_ok() {
        return Ok(());
    }
    Err(thread
        .out_of_memory("unable to create native thread: possibly out of memory or process/resource limits reached"))
}

/// Ends the calling thread's life in the VM, reporting its pending exception as uncaught.
pub fn detach(thread: &Thread) {
    let object = thread.handle_of(thread.java_thread().expect("the thread was announced").raw());
    if let Some(exception) = thread.take_exception() {
        report_uncaught(thread, object, exception);
    }
    let exit = method!(thread, "java/lang/Thread", "exit", "()V");
    let _ = exit.and_then(|exit| thread.call(exit, &[object.into()]));
    thread.take_exception();
    crate::management::thread_ended(thread, object);
    thread.synchronized(object, || {
        ThreadStatus::Terminated.store_in(object);
        object.set(field_of!(vm().known().thread, "eetop"), 0u64);
        let _ = thread.monitor_notify(object.raw(), true);
    });
    let was_daemon = is_daemon(object);
    thread.detach();
    if !was_daemon {
        *USER_THREADS.lock() -= 1;
        USER_THREAD_ENDED.notify_all();
    }
}

fn report_uncaught(thread: &Thread, object: Handle, exception: Handle) {
    let dispatch = method!(thread, "java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
    let _ = dispatch.and_then(|dispatch| thread.call(dispatch, &[object.into(), exception.into()]));
    if let Some(failure) = thread.take_exception() {
        let name = object.get_object(vm().known().thread_name).map(Handle::text).unwrap_or_default();
        let text =
            format!("\nException: {} thrown from the UncaughtExceptionHandler in thread \"{name}\"\n", failure.class());
        let _ = std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes());
    }
}

pub fn wait_for_other_user_threads(thread: &Thread) {
    let own = usize::from(thread.java_thread().is_some_and(|object| !is_daemon(object)));
    thread.blocking(|| USER_THREAD_ENDED.wait_while(&mut USER_THREADS.lock(), |count| *count > own));
}
