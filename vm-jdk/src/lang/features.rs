//! What the JDK asks about the VM's optional parts: class data sharing, counters, vectors, the foreign linker.

use crate::bind::Unused;
use crate::jni::new_direct_buffer;
use vm_core::ExceptionKind::{IllegalArgumentException, UnsupportedOperationException};
use vm_core::object::layout::size_shift;
use vm_core::{ClassRef, Handle, JResult, Thread, vm};

/// The widest vector that the compiler's back end has.
const VECTOR_BYTES: i32 = 16;

exports! {
    JVM_SupportsCX8() => || true,
    JVM_IsPreviewEnabled() => || vm().options.enable_preview,
    JVM_IsForeignLinkerSupported() => || false,
    JVM_IsStaticallyLinked() => || false,
    JVM_PrintWarningAtDynamicAgentLoad() => || true,

    // There is no class archive, so nothing is shared, recorded or dumped.
    JVM_GetCDSConfigStatus() => || 0,
    JVM_IsCDSDumpingEnabled(env) => || false,
    JVM_IsSharingEnabled(env) => || false,
    JVM_IsDumpingClassList(env) => || false,
    JVM_NeedsClassInitBarrierForCDS(env) => || false,
    JVM_GetRandomSeedForDumping() => || 0i64,
    JVM_InitializeFromArchive(env) => || (),
    JVM_LogLambdaFormInvoker(env) => || (),
    JVM_RegisterLambdaProxyClassForArchiving(env) => || (),
    JVM_LookupLambdaProxyClassFromArchive(env) => || None::<Handle>,
    JVM_DefineArchivedModules(env) => no_archive,
    JVM_DumpClassListToFile(env) => no_archive,
    JVM_DumpDynamicArchive(env) => no_archive,
}

natives! {
    "jdk/internal/misc/CDS" {
        "initializeFromArchive" => || (),
    }
    "jdk/internal/perf/Perf" {
        "registerNatives" => || (),
        "createLong" => |thread: &Thread, _: Unused, _: Handle, _: i32, _: i32, value: i64| {
            counter(thread, &value.to_ne_bytes(), size_of::<i64>())
        },
        "createByteArray" => |thread: &Thread, _: Unused, _: Handle, _: i32, _: i32, value: Handle, size: i32| {
            counter(thread, &value.to_vec(), size.max(0) as usize)
        },
        "attach" => no_shared_counters,
        "attach0" => no_shared_counters,
        "detach" => || (),
        "highResCounter" => || vm().started.elapsed().as_nanos() as i64,
        "highResFrequency" => || 1_000_000_000i64,
    }
    "jdk/internal/vm/vector/VectorSupport" {
        "registerNatives" => || 0,
        "getCPUFeatures" => || "",
        "getMaxLaneCount" => |element: ClassRef| {
            if element.is_primitive() { VECTOR_BYTES >> size_shift(element.basic_type) } else { -1 }
        },
    }
}

fn no_archive(thread: &Thread) -> JResult<()> {
    Err(thread.throw(UnsupportedOperationException, "Merapi does not support class data sharing"))
}

fn no_shared_counters(thread: &Thread) -> JResult<()> {
    Err(thread.throw(IllegalArgumentException, "Merapi does not share performance counters"))
}

/// A buffer on a counter's memory, which lasts as long as the VM.
fn counter(thread: &Thread, value: &[u8], size: usize) -> JResult<Handle> {
    let mut bytes = value.to_vec();
    bytes.resize(size, 0);
    new_direct_buffer(thread, bytes.leak().as_mut_ptr() as usize, size as i64)
}
