//! The runtime, class-loading and compilation beans.

use super::unsupported;
use crate::bind::Unused;
use std::time::{SystemTime, UNIX_EPOCH};
use vm_core::{JResult, Thread, vm};

natives! {
    "sun/management/VMManagementImpl" {
        "getVersion0" => || "4.0",
        "initOptionalSupportFields" => announce_features,
        "getProcessId" => || std::process::id() as i32,
        "getStartupTime" => start_time,
        "getUptime0" => || vm().started.elapsed().as_millis() as i64,
        "getTotalCompileTime" => || vm().compiler.compile_time().as_millis() as i64,
        "getTotalClassCount" => total_class_count,
        "getUnloadedClassCount" => || vm().classes.unloaded_count(),
        "getVerboseClass" => || vm().class_log.is_verbose(),
        "getVerboseGC" => || vm().gc_log.is_verbose(),
    }
    "sun/management/ClassLoadingImpl" {
        "setVerboseClass" => |wanted| vm().class_log.set_verbose(wanted),
    }
    "sun/management/MemoryImpl" {
        "setVerboseGC" => |_: Unused, wanted| vm().gc_log.set_verbose(wanted),
    }
    "com/sun/management/internal/HotSpotDiagnostic" {
        "dumpHeap0" => |thread: &Thread| unsupported(thread, "heap dumps"),
    }
}

fn announce_features(thread: &Thread) -> JResult<()> {
    let class = class!(thread, "sun/management/VMManagementImpl")?;
    let statics = class.mirror();
    fill!(thread, statics: class, {
        "compTimeMonitoringSupport" => true,
        "threadContentionMonitoringSupport" => true,
        "gcNotificationSupport" => true,
        "currentThreadCpuTimeSupport" => true,
        "otherThreadCpuTimeSupport" => true,
        "objectMonitorUsageSupport" => true,
        "synchronizerUsageSupport" => true,
        "threadAllocatedMemorySupport" => true,
    });
    Ok(())
}

fn start_time() -> JResult<i64> {
    once!(i64, {
        let start = SystemTime::now() - vm().started.elapsed();
        Ok(start.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64)
    })
}

fn total_class_count() -> u64 {
    let classes = &vm().classes;
    classes.all().iter().filter(|class| class.file().is_some()).count() as u64 + classes.unloaded_count()
}
