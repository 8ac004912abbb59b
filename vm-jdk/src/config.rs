//! The launcher's settings that concern the class library rather than the VM's core.

use crate::{AssertionSwitch, Jdk};
use std::path::PathBuf;
use std::sync::OnceLock;
use vm_core::Options;
use vm_core::object::layout::ALIGNMENT;
use vm_core::options::ExecutionMode;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub jdk: Jdk,
    /// The value of `java.home`.
    pub java_home: PathBuf,
    /// System properties; a later one overrides an earlier one.
    pub properties: Vec<(String, String)>,
    /// `RuntimeMXBean.getInputArguments`
    pub vm_arguments: Vec<String>,
    /// In command-line order.
    pub assertions: Vec<AssertionSwitch>,
    /// `-Xbootclasspath/a`
    pub boot_append: Vec<PathBuf>,
    /// `--patch-module`
    pub patches: Vec<(String, Vec<PathBuf>)>,
    pub processors: Option<usize>,
    /// `-Xrs`
    pub reduce_signals: bool,
    pub disable_explicit_gc: bool,
    pub plain_null_pointer_messages: bool,
    /// `-XX:DumpLoadedClassList`
    pub class_list: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum FlagValue {
    Switch(bool),
    Number(i64),
}

static CONFIG: OnceLock<Config> = OnceLock::new();

pub fn config() -> &'static Config {
    CONFIG.get().expect("the VM is configured before it starts")
}

impl Config {
    /// The settings under their `-XX:` names, for `PrintFlagsFinal` and `HotSpotDiagnosticMXBean`.
    pub fn flag_values(&self, options: &Options) -> [(&'static str, FlagValue); 29] {
        use FlagValue::{Number, Switch};
        let direct_memory = self.properties.iter().rfind(|(key, _)| key == "sun.nio.MaxDirectMemorySize");
        [
            ("ActiveProcessorCount", Number(self.processors.map_or(-1, |count| count as i64))),
            ("BackgroundCompilation", Switch(!options.batch_compilation)),
            ("CompactStrings", Switch(true)),
            ("CompileThreshold", Number(options.compile_threshold.map_or(-1, i64::from))),
            ("DeoptimizeALot", Switch(options.deoptimize_a_lot)),
            ("DisableExplicitGC", Switch(self.disable_explicit_gc)),
            ("DumpPerfMapAtExit", Switch(options.perf_map)),
            ("ExitOnOutOfMemoryError", Switch(options.exit_on_out_of_memory)),
            ("GCEveryNthSafepoint", Number(options.gc_every_nth_safepoint.into())),
            ("InitialHeapSize", Number(options.initial_heap as i64)),
            ("MaxDirectMemorySize", Number(direct_memory.and_then(|(_, size)| size.parse().ok()).unwrap_or(0))),
            ("MaxHeapSize", Number(options.max_heap as i64)),
            ("NewSize", Number(options.nursery_size.unwrap_or(0) as i64)),
            ("ObjectAlignmentInBytes", Number(ALIGNMENT as i64)),
            ("PrintCompilation", Switch(options.print_compilation)),
            ("PrintDeoptimization", Switch(options.print_deoptimization)),
            ("PrintInlining", Switch(options.print_inlining)),
            ("ReduceSignalUsage", Switch(self.reduce_signals)),
            ("ReservedCodeCacheSize", Number(options.code_cache_size as i64)),
            ("RestrictContended", Switch(options.restrict_contended)),
            ("ShowCodeDetailsInExceptionMessages", Switch(!self.plain_null_pointer_messages)),
            ("ThreadStackSize", Number(options.stack_size as i64 >> 10)),
            ("TieredStopAtLevel", Number(options.top_level.into())),
            ("UseCompiler", Switch(options.compiles())),
            ("UseCompressedClassPointers", Switch(true)),
            ("UseCompressedOops", Switch(true)),
            ("UseInterpreter", Switch(options.mode != ExecutionMode::Compiled)),
            ("VerifyHeap", Switch(options.verify_heap)),
            ("VerifyIR", Switch(options.verify_ir)),
        ]
    }

    pub fn patches_base(&self) -> bool {
        self.patches.iter().any(|(module, _)| module == "java.base")
    }

    pub(crate) fn install(self) -> Result<(), String> {
        CONFIG.set(self).map_err(|_| "this process already has a VM".into())
    }
}
