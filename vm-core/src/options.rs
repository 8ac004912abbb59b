//! The settings that the launcher hands to the VM.

use crate::log::LogOutput;
use std::sync::OnceLock;

/// More get in each other's way.
const MAX_COLLECTOR_THREADS: usize = 8;

/// Which engines run Java code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutionMode {
    /// `-Xint`
    Interpreted,
    /// `-Xmixed`
    Mixed,
    /// `-Xcomp`
    Compiled,
}

/// Which classes the verifier checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verification {
    None,
    /// All but the boot loader's.
    Remote,
    All,
}

/// What a `-XX:CompileCommand` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompileAction {
    Inline,
    DontInline,
    Exclude,
    CompileOnly,
    Blackhole,
}

/// A `-XX:CompileCommand`. The patterns use slashes, and may start or end with `*`.
#[derive(Clone, Debug)]
pub struct CompileCommand {
    pub action: CompileAction,
    pub class_pattern: String,
    pub method_pattern: String,
}

/// A method and its overloads. The class's name has slashes.
#[derive(Clone, Debug)]
pub struct MethodName {
    pub class: String,
    pub method: String,
}

impl MethodName {
    pub fn names(&self, method: &crate::Method) -> bool {
        method.name() == self.method.as_str() && method.class().name == self.class.as_str()
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub mode: ExecutionMode,
    pub verification: Verification,
    pub enable_preview: bool,
    /// Whether `finalize` methods run.
    pub finalization: bool,
    /// Whether stack traces have the frames of hidden classes and methods.
    pub show_hidden_frames: bool,
    /// Whether `@Contended` counts only in the JDK's own classes.
    pub restrict_contended: bool,
    pub exit_on_out_of_memory: bool,
    /// Bytes that the heap may use before it first collects everything.
    pub initial_heap: usize,
    pub max_heap: usize,
    /// Bytes of the nursery, or `None` to let it adapt.
    pub nursery_size: Option<usize>,
    /// Unless it is set, [`Options::collector_threads`] finds it when a collection is first long enough to ask.
    pub collector_threads: OnceLock<usize>,
    pub stack_size: usize,
    /// Threads wait for the compilations that they ask for.
    pub batch_compilation: bool,
    /// 0 interprets, 1 to 3 stop at the template tier, 4 optimises.
    pub top_level: u8,
    /// Calls before a method is compiled, or `None` for the tier's own figure.
    pub compile_threshold: Option<u32>,
    pub code_cache_size: usize,
    pub compile_commands: Vec<CompileCommand>,
    /// Names of optimisation passes to leave out.
    pub disabled_passes: Vec<String>,
    /// Prints the IR of methods whose `Class::method` name contains this text.
    pub print_ir: Option<String>,
    pub print_compilation: bool,
    pub print_inlining: bool,
    pub print_deoptimization: bool,
    pub print_compiler_statistics: bool,
    pub compile_all_at_exit: bool,
    /// Names compiled methods in `/tmp/perf-PID.map`.
    pub perf_map: bool,
    /// A profiler samples the threads, so code must tell which method it is in.
    pub is_sampled: bool,
    /// Reports each bytecode of these methods, which the launcher also excludes from compilation.
    pub traced: Option<MethodName>,
    /// Prints the final IR of these methods.
    pub listed_ir: Option<MethodName>,
    pub listed_machine_code: Option<MethodName>,
    /// Where loaded classes are logged, if anywhere.
    pub class_log: Option<LogOutput>,
    pub gc_log: Option<LogOutput>,
    /// Collects at every Nth safepoint; 0 is off.
    pub gc_every_nth_safepoint: u32,
    pub verify_heap: bool,
    pub verify_ir: bool,
    /// Makes guards in compiled code fail although their condition holds.
    pub deoptimize_a_lot: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            mode: ExecutionMode::Mixed,
            verification: Verification::Remote,
            enable_preview: false,
            finalization: true,
            show_hidden_frames: false,
            restrict_contended: true,
            exit_on_out_of_memory: false,
            initial_heap: 0,
            max_heap: 1 << 30,
            nursery_size: None,
            collector_threads: OnceLock::new(),
            stack_size: 1 << 20,
            batch_compilation: false,
            top_level: 4,
            compile_threshold: None,
            code_cache_size: 240 << 20,
            compile_commands: Vec::new(),
            disabled_passes: Vec::new(),
            print_ir: None,
            print_compilation: false,
            print_inlining: false,
            print_deoptimization: false,
            print_compiler_statistics: false,
            compile_all_at_exit: false,
            perf_map: false,
            is_sampled: false,
            traced: None,
            listed_ir: None,
            listed_machine_code: None,
            class_log: None,
            gc_log: None,
            gc_every_nth_safepoint: 0,
            verify_heap: false,
            verify_ir: false,
            deoptimize_a_lot: false,
        }
    }
}

impl Options {
    pub fn collector_threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_COLLECTOR_THREADS));
        *self.collector_threads.get_or_init(cores)
    }

    /// The options under which the snapshot for a run with these is made, or `None` if it can have none.
    pub fn for_snapshot(&self) -> Option<Options> {
        // Every field is named, so that whoever adds one decides whether it changes how a class is built or translated.
        #[rustfmt::skip]
        let Options {
            verification: Verification::None | Verification::Remote, finalization: true, traced: None,
            mode: _, top_level: _, enable_preview: _, exit_on_out_of_memory: _, initial_heap: _, max_heap: _,
            nursery_size: _, stack_size: _, batch_compilation: _, compile_threshold: _, code_cache_size: _,
            compile_commands: _, disabled_passes: _, print_ir: _, print_compilation: _, print_inlining: _,
            print_deoptimization: _, print_compiler_statistics: _, perf_map: _, listed_ir: _, listed_machine_code: _,
            class_log: _, gc_log: _, collector_threads: _, show_hidden_frames: _, is_sampled: _, restrict_contended: _,
            gc_every_nth_safepoint: _, verify_heap: _, verify_ir: _, deoptimize_a_lot: _, compile_all_at_exit: _,
        } = self else { return None };
        let top_level = if self.profiles() { 4 } else { self.compiles().into() };
        Some(Options { top_level, max_heap: 2 << 20, ..Options::default() })
    }

    pub fn compiles(&self) -> bool {
        self.mode != ExecutionMode::Interpreted && self.top_level > 0
    }

    /// Whether the interpreter records branches and receivers for the optimising tier.
    pub fn profiles(&self) -> bool {
        self.compiles() && self.top_level >= 4
    }
}
