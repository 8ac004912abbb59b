//! The natives of `java.lang.Thread`.

use super::{lifecycle, of_object, platform_threads};
use crate::bind::Unused;
use crate::config;
use std::sync::atomic::AtomicI64;
use std::time::Duration;
use vm_core::ExceptionKind::{IllegalArgumentException, InterruptedException, UnsupportedOperationException};
use vm_core::{Handle, JResult, Thread, vm};

/// The JDK numbers threads from here; it keeps the lower numbers for the main thread.
static NEXT_THREAD_ID: AtomicI64 = AtomicI64::new(4);

exports! {
    JVM_StartThread(env) => lifecycle::start,
    JVM_CurrentThread(env, class) => current_thread,
    JVM_CurrentCarrierThread(env, class) => Thread::java_thread,
    JVM_SetCurrentThread(env, receiver) => Thread::set_current_thread,
    JVM_IsThreadAlive(env) => |object| of_object(object).is_some(),
    JVM_GetAllThreads(env, class) => all_threads,
    JVM_GetNextThreadIdOffset(env, class) => || NEXT_THREAD_ID.as_ptr(),
    JVM_HoldsLock(env, class) => holds_lock,
    JVM_Interrupt(env) => interrupt,
    JVM_Yield(env, class) => yield_now,
    JVM_Sleep(env, class) => sleep,
    JVM_SleepNanos(env, class) => sleep,
    JVM_SetNativeThreadName(env) => set_native_name,
    // Linux gives an unprivileged process no priorities, so HotSpot ignores them too.
    JVM_SetThreadPriority(env) => || (),
    JVM_StopThread(env) => stop,
    JVM_SuspendThread(env) => suspend,
    JVM_ResumeThread(env) => |object| of_object(object).into_iter().for_each(Thread::resume),

    JVM_ScopedValueCache(env, class) => scoped_value_cache,
    JVM_SetScopedValueCache(env, class) => Thread::set_scoped_value_cache,
    // The JDK searches the stack only if the VM has cleared a thread's bindings, which this one never does.
    JVM_FindScopedValueBindings(env, class) => || None::<Handle>,
    JVM_EnsureMaterializedForStackWalk_func(env) => || (),

    JVM_IsContinuationsSupported() => || false,
    JVM_RegisterContinuationMethods(env) => no_continuations,
    JVM_TakeVirtualThreadListToUnblock(env) => no_continuations,
    // Notices for debuggers and profilers.
    JVM_VirtualThreadStart(env) => || (),
    JVM_VirtualThreadEnd(env) => || (),
    JVM_VirtualThreadMount(env) => || (),
    JVM_VirtualThreadUnmount(env) => || (),
    JVM_VirtualThreadHideFrames(env) => || (),
    JVM_VirtualThreadDisableSuspend(env) => || (),
    JVM_VirtualThreadPinnedEvent(env) => || (),
}

natives! {
    "java/lang/Thread" {
        "currentThread" => current_thread,
        "currentCarrierThread" => Thread::java_thread,
        "holdsLock" => holds_lock,
        "scopedValueCache" => scoped_value_cache,
        "ensureMaterializedForStackWalk" => || (),
        "clearInterruptEvent" => || (),
    }
    "jdk/internal/misc/Unsafe" {
        "park" => park,
        "unpark" => |_: Unused, object: Option<Handle>| object.and_then(of_object).map_or((), |other| other.parker.unpark()),
    }
}

fn current_thread(thread: &Thread) -> Option<Handle> {
    thread.handle(thread.current_thread())
}

fn scoped_value_cache(thread: &Thread) -> Option<Handle> {
    thread.handle(thread.scoped_value_cache())
}

fn all_threads(thread: &Thread) -> JResult<Handle> {
    thread.new_array_from(vm().known().thread, platform_threads(thread), |object| Ok(Some(object)))
}

fn holds_lock(thread: &Thread, object: Handle) -> bool {
    thread.holds_lock(object.raw())
}

fn interrupt(object: Handle) {
    of_object(object).inspect(|other| other.interrupt());
}

fn yield_now(thread: &Thread) {
    thread.blocking(std::thread::yield_now);
}

fn sleep(thread: &Thread, time: i64) -> JResult<()> {
    let time = u64::try_from(time).map_err(|_| thread.throw(IllegalArgumentException, "timeout value is negative"))?;
    let duration = if config().jdk.version < 21 { Duration::from_millis(time) } else { Duration::from_nanos(time) };
    if thread.sleep(duration) { Ok(()) } else { Err(thread.throw(InterruptedException, "sleep interrupted")) }
}

/// `time` is a deadline in milliseconds since 1970, or a timeout in nanoseconds of which 0 means none.
fn park(thread: &Thread, _: Unused, is_deadline: bool, time: i64) {
    thread.park(match is_deadline {
        true => {
            Some(Duration::from_millis(time.saturating_sub(vm_core::intrinsics::current_time_millis()).max(0) as u64))
        }
        false => (time != 0).then(|| Duration::from_nanos(time.max(0) as u64)),
    });
}

/// Names the OS thread, if it is the calling one.
pub(super) fn set_native_name(thread: &Thread, object: Handle, name: Option<Handle>) {
    if let Some(name) = name.filter(|_| thread.java_thread() == Some(object)) {
        let name = [name.modified_utf8(), vec![0]].concat();
        // SAFETY: the name ends in a zero; the kernel cuts it to size.
        unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
    }
}

fn stop(thread: &Thread, object: Handle, exception: Handle) -> JResult<()> {
    if thread.java_thread() == Some(object) {
        return Err(thread.throw_object(exception));
    }
    thread.stop_world(|_| of_object(object).into_iter().for_each(|target| target.stop(exception)));
    Ok(())
}

/// Stopping the world makes sure that the target no longer runs when this returns.
fn suspend(thread: &Thread, object: Handle) {
    of_object(object).into_iter().for_each(Thread::suspend);
    thread.stop_world(|_| ());
}

fn no_continuations(thread: &Thread) -> JResult<()> {
    Err(thread.throw(UnsupportedOperationException, "Merapi does not support jdk.internal.vm.Continuation"))
}
