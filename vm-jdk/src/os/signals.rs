//! `jdk.internal.misc.Signal`. A handler only counts the signal; a thread hands it to Java code.

use crate::bind::CText;
use crate::{config, threads};
use libc::{SA_RESTART, SIG_ERR, SIG_IGN, c_int, sighandler_t};
use std::io::{PipeReader, Read};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use vm_core::{JResult, Thread, vm};

/// What the JDK passes and gets for a handler in Java.
const JAVA_HANDLER: sighandler_t = 2;

macro_rules! signal_names {
    ($($signal:ident)*) => { [$((stringify!($signal), libc::$signal)),*] };
}

const SIGNALS: [(&str, c_int); 33] = signal_names! {
    SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGIOT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE SIGALRM
    SIGTERM SIGSTKFLT SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH
    SIGIO SIGPOLL SIGPWR SIGSYS
};

/// The pipe that carries the numbers of signals to the dispatcher.
static QUEUE: AtomicI32 = AtomicI32::new(-1);

exports! {
    JVM_FindSignal() => find,
    JVM_RegisterSignal() => register,
    JVM_RaiseSignal() => raise,
}

pub fn name_of(signal: c_int) -> &'static str {
    SIGNALS.iter().find(|&&(_, number)| number == signal).map_or("an unknown signal", |(name, _)| name)
}

/// Installs `handler`, or with `None` only looks. Returns the previous one, or `SIG_ERR`.
pub(super) fn swap_handler(signal: c_int, handler: Option<sighandler_t>, flags: c_int) -> sighandler_t {
    // SAFETY: all zeros is a valid `sigaction`, and the handlers are this module's or the JDK's.
    unsafe {
        let [mut new, mut old]: [libc::sigaction; 2] = std::mem::zeroed();
        (new.sa_sigaction, new.sa_flags) = (handler.unwrap_or(0), flags);
        let new = handler.map_or(std::ptr::null(), |_| &raw const new);
        if libc::sigaction(signal, new, &mut old) == 0 { old.sa_sigaction } else { SIG_ERR }
    }
}

/// Signals wait in the returned queue until [`start_dispatcher`] gets it.
pub fn install_handlers() -> std::io::Result<PipeReader> {
    // Unlike `SIG_IGN`, a handler is not inherited by child processes.
    extern "C" fn ignore(_: c_int) {}
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        swap_handler(signal, Some(ignore as *const () as sighandler_t), SA_RESTART);
    }
    let (reader, writer) = std::io::pipe()?;
    QUEUE.store(writer.into_raw_fd(), Relaxed);
    if !config().reduce_signals {
        swap_handler(libc::SIGQUIT, Some(enqueue as *const () as sighandler_t), SA_RESTART);
    }
    Ok(reader)
}

pub fn start_dispatcher(thread: &Thread, queue: PipeReader) -> JResult<()> {
    let spawned = threads::os_thread(vm().options.stack_size).spawn(|| run_dispatcher(queue));
    spawned.map(drop).map_err(|error| thread.out_of_memory(&format!("unable to create the signal thread: {error}")))
}

extern "C" fn enqueue(signal: c_int) {
    // SAFETY: `write` may be called in a handler, and `errno` is put back for the interrupted code.
    unsafe {
        let errno = *libc::__errno_location();
        libc::write(QUEUE.load(Relaxed), [signal as u8].as_ptr().cast(), 1);
        *libc::__errno_location() = errno;
    }
}

/// Most programs never get a signal, so the thread joins the VM only while it has one to deliver.
fn run_dispatcher(mut queue: PipeReader) {
    let mut signal = [0];
    while queue.read_exact(&mut signal).is_ok() {
        if let Some(thread) = threads::attach(Some("Signal Dispatcher"), None, true) {
            let _ = dispatch(thread, signal[0].into());
            threads::detach(thread);
        }
    }
}

fn dispatch(thread: &Thread, signal: c_int) -> JResult<()> {
    if signal == libc::SIGQUIT {
        return crate::management::print_thread_dump(thread);
    }
    thread.call_static("jdk/internal/misc/Signal", "dispatch", "(I)V", &[signal.into()]).map(drop)
}

fn find(name: CText) -> i32 {
    let is_named = |known: &str| name == known || name == &known["SIG".len()..];
    SIGNALS.iter().find(|(known, _)| is_named(known)).map_or(-1, |&(_, number)| number)
}

/// Why Java code may not use a signal that ends the VM: `-Xrs`, or a parent such as `nohup` that ignores it.
fn refusal(signal: c_int) -> Option<sighandler_t> {
    match signal {
        libc::SIGHUP | libc::SIGINT | libc::SIGTERM if config().reduce_signals => Some(SIG_ERR),
        libc::SIGHUP | libc::SIGINT | libc::SIGTERM => {
            Some(swap_handler(signal, None, 0)).filter(|&old| old == SIG_IGN)
        }
        _ => None,
    }
}

fn register(signal: c_int, handler: sighandler_t) -> sighandler_t {
    if matches!(signal, libc::SIGFPE | libc::SIGILL | libc::SIGSEGV | libc::SIGQUIT) {
        return SIG_ERR;
    }
    let enqueue = enqueue as *const () as sighandler_t;
    let old = refusal(signal).unwrap_or_else(|| {
        swap_handler(signal, Some(if handler == JAVA_HANDLER { enqueue } else { handler }), SA_RESTART)
    });
    if old == enqueue { JAVA_HANDLER } else { old }
}

fn raise(signal: c_int) -> bool {
    // SAFETY: raising a signal has no preconditions.
    refusal(signal).is_none() && unsafe { libc::raise(signal) } == 0
}
