//! The report of a fault in native code or in the VM itself.

use super::signals::{name_of, swap_handler};
use libc::{c_int, c_void, siginfo_t};
use std::ffi::CStr;
use std::io::Write;
use std::sync::OnceLock;
use std::time::Duration;
use vm_core::thread::{Frame, Tier};
use vm_core::{Thread, vm};

const MAX_FRAMES: usize = 64;
/// Threads often meet a fault together. The later ones wait this long for the first one's report.
const TIME_TO_REPORT: Duration = Duration::from_secs(10);

pub fn install_handlers() {
    for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE] {
        swap_handler(signal, Some(on_fault as *const () as usize), libc::SA_SIGINFO | libc::SA_NODEFER);
    }
    std::panic::set_hook(Box::new(|panic| {
        let backtrace = std::backtrace::Backtrace::capture();
        let shown = backtrace.status() == std::backtrace::BacktraceStatus::Captured;
        die(&if shown { format!("{panic}\n{backtrace}") } else { panic.to_string() })
    }));
}

extern "C" fn on_fault(signal: c_int, info: &siginfo_t, context: &mut libc::ucontext_t) {
    // Java code, or the VM on its behalf, has touched a mapped file beyond its end. C code gets no such help.
    if let Some(thread) = Thread::try_current().filter(|thread| thread.is_in_vm())
        && (signal, info.si_code) == (libc::SIGBUS, libc::BUS_ADRERR)
        // SAFETY: the context is that of a fault in an instruction's data.
        && unsafe { crate::arch::skip_instruction(context) }
    {
        return thread.report_fault();
    }
    // SAFETY: these four signals all carry an address.
    let address = unsafe { info.si_addr() };
    let place = describe_code(crate::arch::program_counter(context));
    // SAFETY: this is the handler.
    let compiled_frames = |thread: &Thread| unsafe { vm().compiler.interrupted_frames(thread, context, MAX_FRAMES) };
    report(&format!("{} at address {address:p}, in {place}", name_of(signal)), compiled_frames)
}

fn describe_code(address: usize) -> String {
    // SAFETY: `dladdr` fills the structure with null or C strings.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(address as *const c_void, &mut found) == 0 {
            return format!("compiled code at {address:#x}");
        }
        let text = |name: *const libc::c_char| name.as_ref().map(|name| CStr::from_ptr(name).to_string_lossy());
        let (file, symbol) = (text(found.dli_fname).unwrap_or_default(), text(found.dli_sname).unwrap_or_default());
        format!("{file}+{:#x} {symbol}", address - found.dli_fbase as usize)
    }
}

/// Prints the reason and the thread's Java stack, and aborts.
pub fn die(reason: &str) -> ! {
    report(reason, |_| None)
}

fn report(reason: &str, compiled_frames: impl FnOnce(&Thread) -> Option<Vec<Frame>>) -> ! {
    static REPORTER: OnceLock<libc::pid_t> = OnceLock::new();
    // SAFETY: the call has no preconditions.
    let own_id = unsafe { libc::gettid() };
    let mut out = std::io::stderr();
    if REPORTER.set(own_id).is_ok() {
        let _ = writeln!(out, "Merapi {} has crashed: {reason}", crate::VM_VERSION);
        if let Some(thread) = Thread::try_current() {
            let name = thread.java_thread().and_then(|object| object.get_object(vm().known().thread_name));
            let _ = writeln!(out, "Java stack of thread \"{}\":", name.map(|name| name.text()).unwrap_or_default());
            for frame in compiled_frames(thread).unwrap_or_else(|| thread.frames(MAX_FRAMES)) {
                let _ = writeln!(out, "\tat {}", describe_frame(frame));
            }
        }
    } else if REPORTER.get() != Some(&own_id) {
        std::thread::sleep(TIME_TO_REPORT);
    }
    std::process::abort()
}

fn describe_frame(Frame { method, bci, tier }: Frame) -> String {
    let line = method.code().and_then(|code| code.line_at(method.class().pool(), bci));
    match (tier, line) {
        (Tier::Native, _) => format!("{method} (native)"),
        (_, Some(line)) => format!("{method} (line {line}, bytecode {}, {tier:?})", bci.0),
        (_, None) => format!("{method} (bytecode {}, {tier:?})", bci.0),
    }
}
