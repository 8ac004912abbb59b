//! `System`, `Runtime` and `jdk.internal.misc.VM`.

use crate::{boot, config};
use std::time::{Duration, SystemTime};
use vm_core::intrinsics::{current_time_millis, nano_time};
use vm_core::{Handle, JResult, Thread, vm};

exports! {
    JVM_CurrentTimeMillis(env, class) => current_time_millis,
    JVM_NanoTime(env, class) => || nano_time() as i64,
    JVM_GetNanoTimeAdjustment(env, class) => nano_time_adjustment,
    JVM_GetProperties(env) => properties,
    JVM_InitAgentProperties(env) => agent_properties,
    JVM_GetVmArguments(env) => |thread: &Thread| string_array(thread, &config().vm_arguments),
    JVM_GetTemporaryDirectory(env) => || "/tmp",
    JVM_GC() => collect_garbage,
    JVM_MaxObjectInspectionAge() => millis_since_full_collection,
    JVM_TotalMemory() => || vm().heap.usage().capacity,
    JVM_FreeMemory() => free_memory,
    JVM_MaxMemory() => || vm().heap.max_size(),
    // A notice for JFR.
    JVM_BeforeHalt() => || (),
    JVM_Halt() => |thread: &Thread, status: i32| -> () { boot::halt(thread, status) },
}

natives! {
    "java/lang/System" {
        "registerNatives" => || (),
        "currentTimeMillis" => current_time_millis,
        "nanoTime" => || nano_time() as i64,
    }
    "jdk/internal/misc/VM" {
        "getNanoTimeAdjustment" => nano_time_adjustment,
    }
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Nanoseconds from `seconds` after 1970 to now, or -1 if that is over 2³² seconds away.
fn nano_time_adjustment(seconds: i64) -> i64 {
    let now = since_epoch();
    match (now.as_secs() as i64).saturating_sub(seconds) {
        elapsed if elapsed.unsigned_abs() >= 1 << 32 => -1,
        elapsed => elapsed * 1_000_000_000 + i64::from(now.subsec_nanos()),
    }
}

fn string_array(thread: &Thread, texts: &[String]) -> JResult<Handle> {
    thread.new_array_from(vm().known().string, texts, |text| thread.new_string(text).map(Some))
}

fn properties(thread: &Thread) -> JResult<Handle> {
    string_array(thread, &boot::system_properties().into_iter().flat_map(<[String; 2]>::from).collect::<Vec<_>>())
}

fn agent_properties(thread: &Thread, properties: Handle) -> JResult<Handle> {
    let command = config().properties.iter().rfind(|(key, _)| key == "sun.java.command").map_or("", |(_, value)| value);
    let arguments = config().vm_arguments.join(" ");
    for (key, value) in [("sun.java.command", command), ("sun.jvm.flags", ""), ("sun.jvm.args", &arguments)] {
        let entry = [thread.new_string(key)?.into(), thread.new_string(value)?.into()];
        thread.call_virtual(properties, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", &entry)?;
    }
    Ok(properties)
}

fn collect_garbage(thread: &Thread) {
    if !config().disable_explicit_gc {
        thread.collect_garbage();
    }
}

fn millis_since_full_collection() -> i64 {
    let [_, full] = vm().heap.statistics();
    full.last.map_or(vm().started, |last| last.end).elapsed().as_millis() as i64
}

fn free_memory() -> usize {
    let usage = vm().heap.usage();
    usage.capacity - usage.used
}
