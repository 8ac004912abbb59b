//! HotSpot's options that mean nothing here, and those that ask for what this VM lacks.

use super::match_form;

pub const IGNORED: &[&str] = &[
    "-server",
    "-client",
    "-XXaltjvm=<dir>",
    "-Xcheck:jni",
    "-Xdiag",
    "-Xdebug",
    "-Xnoagent",
    "-Xfuture",
    "-Xnoclassgc",
    "-verbose:jni",
    "-verbose:module",
    "-splash:<image>",
    "--illegal-access=<mode>",
];

/// `-XX:` options, as switches or with a value.
pub const IGNORED_TUNING: &str = "\
    AlwaysPreTouch AutoCreateSharedArchive CICompilerCount ClassUnloading CompactStrings CompressedClassSpaceSize \
    ConcGCThreads CrashOnOutOfMemoryError CreateCoredumpOnCrash DebugNonSafepoints DisableAttachMechanism \
    DisplayVMOutputToStderr DoEscapeAnalysis EnableDynamicAgentLoading ErrorFile ExplicitGCInvokesConcurrent \
    FreqInlineSize G1HeapRegionSize G1ReservePercent GCTimeRatio HeapDumpOnOutOfMemoryError HeapDumpPath \
    InitialCodeCacheSize InitialRAMPercentage InitiatingHeapOccupancyPercent MaxGCPauseMillis MaxHeapFreeRatio \
    MaxInlineLevel MaxInlineSize MaxJavaStackTraceDepth MaxMetaspaceSize MaxTenuringThreshold MetaspaceSize \
    MinHeapFreeRatio MinRAMPercentage NativeMemoryTracking NewRatio OmitStackTraceInFastThrow OptimizeStringConcat \
    ParallelRefProcEnabled PerfDisableSharedMem PreserveFramePointer PrintWarnings \
    SegmentedCodeCache SharedArchiveFile SoftRefLRUPolicyMSPerMB SurvivorRatio \
    UnlockDiagnosticVMOptions UnlockExperimentalVMOptions UseAdaptiveSizePolicy UseBiasedLocking \
    UseCompactObjectHeaders UseCompressedClassPointers UseCompressedOops UseContainerSupport UseG1GC \
    UseGCOverheadLimit UseLargePages UseNUMA UseParallelGC UsePerfData UseSerialGC UseShenandoahGC \
    UseStringDeduplication UseTLAB UseTransparentHugePages UseZGC ZGenerational";

pub const REFUSED: [(&str, &str); 6] = [
    ("-javaagent:<jar>", "agents"),
    ("-agentlib:<name>", "agents and debuggers"),
    ("-agentpath:<path>", "agents and debuggers"),
    ("-Xrun<name>", "agents and debuggers"),
    ("-XX:StartFlightRecording<settings>", "Flight Recorder"),
    ("-XX:FlightRecorderOptions<settings>", "Flight Recorder"),
];

/// Whether an option that the table lacks is one to pass over.
pub fn accept(argument: &str) -> Result<bool, String> {
    if let Some((_, feature)) = REFUSED.iter().find(|(form, _)| match_form(form, argument).is_some()) {
        return Err(format!("{argument}: Merapi does not support {feature}"));
    }
    let tuning =
        argument.strip_prefix("-XX:").and_then(|rest| rest.strip_prefix(['+', '-']).or(rest.split_once('=').unzip().0));
    let is_tuning = IGNORED_TUNING.split(' ').any(|name| Some(name) == tuning);
    Ok(is_tuning || IGNORED.iter().any(|form| match_form(form, argument).is_some()))
}
