//! The life of the VM: starting the class library, and shutting down.

mod properties;
mod snapshot;

pub(crate) use properties::system_properties;
pub use snapshot::make_snapshot;

use crate::host::JdkHost;
use crate::{Config, config, image, jni, os, threads, unsafe_access};
use std::io::PipeReader;
use std::sync::atomic::Ordering::Relaxed;
use vm_core::engines::{Compiler, Interpreter};
use vm_core::memory::Snapshot;
use vm_core::{Handle, JResult, Options, Thread, Vm, vm};

/// Why the VM did not start.
pub enum BootError {
    Message(String),
    /// The class library has printed the reason.
    Reported,
}

impl From<String> for BootError {
    fn from(message: String) -> BootError {
        BootError::Message(message)
    }
}

/// Creates the VM, with the calling thread as its `main` thread, which it leaves inside the VM.
pub fn create_vm(
    options: Options,
    settings: Config,
    snapshot: Option<Snapshot>,
    interpreter: &'static dyn Interpreter,
    compiler: &'static dyn Compiler,
) -> Result<&'static Thread, BootError> {
    settings.install()?;
    os::fill_standard_streams();
    image::open(config())?;
    jni::load_libjava()?;
    os::crash::install_handlers();
    let vm = Vm::create(options, snapshot, interpreter, compiler, &JdkHost)?;
    let signals = os::signals::install_handlers().map_err(|error| format!("cannot handle signals: {error}"))?;
    let thread =
        threads::attach_bare(vm.options.stack_size).map_err(|error| format!("cannot make the main stack: {error}"))?;
    match thread.scope(|| start_class_library(thread, signals)) {
        Ok(true) => Ok(thread),
        Ok(false) => Err(BootError::Reported),
        Err(_) => Err(format!("the class library failed to start: {}", describe_failure(thread)).into()),
    }
}

fn start_class_library(thread: &'static Thread, signals: PipeReader) -> JResult<bool> {
    let initialize = |names: &[&str]| names.iter().try_for_each(|name| thread.boot_class(name)?.initialize(thread));
    let phase = |name, descriptor, arguments: &[_]| thread.call_static("java/lang/System", name, descriptor, arguments);
    vm().bootstrap(thread)?;
    unsafe_access::set_constants(thread)?;
    initialize(&["java/lang/String", "java/lang/System", "java/lang/Class"])?;
    threads::create_main_thread(thread)?;
    initialize(&["java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"])?;
    phase("initPhase1", "()V", &[])?;
    os::signals::start_dispatcher(thread, signals)?;
    // The VM makes the two errors without their constructors. Reflection waits for the third class to be ready.
    initialize(&[
        "java/lang/OutOfMemoryError",
        "java/lang/StackOverflowError",
        "java/lang/invoke/MethodHandleNatives",
    ])?;
    if phase("initPhase2", "(ZZ)I", &[false.into(), false.into()])?.int() != 0 {
        return Ok(false);
    }
    vm().is_booting.store(false, Relaxed);
    phase("initPhase3", "()V", &[]).map(|_| true)
}

/// The pending exception and its causes, for when `System.err` may not exist.
fn describe_failure(thread: &Thread) -> String {
    let known = vm().known();
    let cause = |&exception: &Handle| exception.get_object(known.throwable_cause).filter(|&cause| cause != exception);
    let describe = |exception: Handle| match exception.get_object(known.throwable_message) {
        Some(message) => format!("{}: {}", exception.class(), message.text()),
        None => exception.class().to_string(),
    };
    std::iter::successors(thread.take_exception(), cause)
        .take(8)
        .map(describe)
        .collect::<Vec<_>>()
        .join("\nCaused by: ")
}

/// Waits for the other threads that are not daemons, then runs the shutdown hooks.
pub fn shut_down(thread: &Thread) {
    thread.take_exception();
    threads::wait_for_other_user_threads(thread);
    let _ = thread.call_static("java/lang/Shutdown", "shutdown", "()V", &[]);
    thread.take_exception();
}

/// Ends the process. C code's exit handlers run outside the VM, which they may still call.
pub fn halt(thread: &Thread, status: i32) -> ! {
    if let Some(path) = &config().class_list
        && let Err(error) = std::fs::write(path, snapshot::class_list())
    {
        vm_core::log_line(format_args!("Warning: cannot write {}: {error}", path.display()));
    }
    vm_core::vm().compiler.before_exit(thread);
    thread.leave_vm();
    jni::run_exit_hook(status);
    std::process::exit(status)
}
