//! `Object`, `String` and the object natives of `System`.

use std::time::Duration;
use vm_core::ExceptionKind::{CloneNotSupportedException, IllegalArgumentException};
use vm_core::{Handle, JResult, Thread, vm};

exports! {
    JVM_IHashCode(env) => hash_code,
    JVM_Clone(env) => clone,
    JVM_MonitorWait(env) => wait,
    JVM_MonitorNotify(env) => notify,
    JVM_MonitorNotifyAll(env) => notify_all,
    JVM_InternString(env) => Thread::intern,
    JVM_ArrayCopy(env, class) => array_copy,
}

natives! {
    "java/lang/Object" {
        "getClass" => Handle::class,
        "hashCode" => hash_code,
        "clone" => clone,
        "wait" => wait,
        "wait0" => wait,
        "notify" => notify,
        "notifyAll" => notify_all,
    }
    "java/lang/String" {
        "intern" => Thread::intern,
    }
    "java/lang/StringUTF16" {
        "isBigEndian" => || cfg!(target_endian = "big"),
    }
    "java/lang/System" {
        "identityHashCode" => hash_code,
        "arraycopy" => array_copy,
    }
}

fn hash_code(thread: &Thread, object: Option<Handle>) -> i32 {
    object.map_or(0, |object| thread.identity_hash(object.raw()))
}

fn clone(thread: &Thread, object: Handle) -> JResult<Handle> {
    let known = vm().known();
    if !object.is_instance_of(known.cloneable) || object.is_instance_of(known.reference) {
        return Err(thread.throw(CloneNotSupportedException, object.class().to_string()));
    }
    Ok(thread.handle_of(thread.clone_object(object)?))
}

fn wait(thread: &Thread, object: Handle, millis: i64) -> JResult<()> {
    let millis =
        u64::try_from(millis).map_err(|_| thread.throw(IllegalArgumentException, "timeout value is negative"))?;
    thread.monitor_wait(object, (millis > 0).then(|| Duration::from_millis(millis)))
}

fn notify(thread: &Thread, object: Handle) -> JResult<()> {
    thread.monitor_notify(object.raw(), false)
}

fn notify_all(thread: &Thread, object: Handle) -> JResult<()> {
    thread.monitor_notify(object.raw(), true)
}

fn array_copy(thread: &Thread, source: Handle, from: i32, target: Handle, to: i32, count: i32) -> JResult<()> {
    thread.check(vm_core::object::array_copy(source.raw(), from, target.raw(), to, count))
}
