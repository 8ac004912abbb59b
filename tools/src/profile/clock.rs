//! The profiler's clock: `SIGPROF`, which the kernel sends to a running thread as the process uses CPU time.
//!
//! In compiled code the handler takes the stack at once. Anywhere else the thread may be inside the allocator or
//! between two frames, so it only leaves a tick for the thread to report itself. No other thread is ever stopped.

use super::{MAX_FRAMES, note_interruption};
use std::io;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use vm_core::Thread;

/// The kernel rounds this up to its own tick.
const PERIOD_MICROSECONDS: libc::suseconds_t = 2000;

/// Ticks on threads that the VM does not know.
static UNATTACHED_TICKS: AtomicU32 = AtomicU32::new(0);
/// Those on the threads that help with a collection.
static COLLECTOR_TICKS: AtomicU32 = AtomicU32::new(0);

/// A signal handler cannot ask Rust for the thread's name, but it can ask the kernel.
fn is_collector_thread() -> bool {
    let mut name = [0u8; 16];
    // SAFETY: a thread's name has at most 16 bytes.
    unsafe { libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr()) };
    name.starts_with(b"Collector\0")
}

pub fn take_collector_ticks() -> u32 {
    COLLECTOR_TICKS.swap(0, Relaxed)
}

extern "C" fn on_tick(_: libc::c_int, _: &libc::siginfo_t, context: &libc::ucontext_t) {
    let Some(thread) = Thread::try_current() else {
        let ticks = if is_collector_thread() { &COLLECTOR_TICKS } else { &UNATTACHED_TICKS };
        ticks.fetch_add(1, Relaxed);
        return;
    };
    // SAFETY: this is the handler, with its own thread and context.
    match unsafe { vm_jit::interrupted_frames(thread, context, MAX_FRAMES) } {
        Some(frames) => note_interruption(&frames),
        None => thread.defer_tick(),
    }
}

fn set_period(microseconds: libc::suseconds_t) -> io::Result<()> {
    let period = libc::timeval { tv_sec: 0, tv_usec: microseconds };
    let timer = libc::itimerval { it_interval: period, it_value: period };
    // SAFETY: the timer outlives the call, and the old one is not asked for.
    let status = unsafe { libc::setitimer(libc::ITIMER_PROF, &timer, std::ptr::null_mut()) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub fn start() -> io::Result<()> {
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` calls for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_tick as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
        libc::sigaction(libc::SIGPROF, &action, std::ptr::null_mut());
    }
    set_period(PERIOD_MICROSECONDS)
}

/// Gives the ticks that no thread of the VM got, and the CPU time of the process.
pub fn stop() -> (u32, Duration) {
    let _ = set_period(0);
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    (UNATTACHED_TICKS.load(Relaxed), Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
