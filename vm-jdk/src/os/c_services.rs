//! Locks and formatted output for the JDK's C code. Any thread may call these, and none touches the heap.

use crate::arch::VaList;
use parking_lot::RawMutex;
use parking_lot::lock_api::RawReentrantMutex;
use std::ffi::{c_char, c_int};

type RawMonitor = RawReentrantMutex<RawMutex, parking_lot::RawThreadId>;

#[unsafe(no_mangle)]
extern "C" fn JVM_RawMonitorCreate() -> Box<RawMonitor> {
    Box::new(RawMonitor::INIT)
}

#[unsafe(no_mangle)]
extern "C" fn JVM_RawMonitorDestroy(_monitor: Option<Box<RawMonitor>>) {}

#[unsafe(no_mangle)]
extern "C" fn JVM_RawMonitorEnter(monitor: &RawMonitor) -> c_int {
    monitor.lock();
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_RawMonitorExit(monitor: &RawMonitor) {
    // SAFETY: the caller entered the monitor.
    unsafe { monitor.unlock() }
}

#[unsafe(no_mangle)]
extern "C" fn JVM_NativePath(path: *mut c_char) -> *mut c_char {
    path
}

unsafe extern "C" {
    fn vsnprintf(buffer: *mut c_char, size: usize, format: *const c_char, arguments: *mut VaList) -> c_int;
    fn vfprintf(file: *mut libc::FILE, format: *const c_char, arguments: *mut VaList) -> c_int;
}

/// `vsnprintf`, but -1 if the text does not fit.
#[unsafe(no_mangle)]
unsafe extern "C" fn jio_vsnprintf(
    buffer: *mut c_char,
    size: isize,
    format: *const c_char,
    list: *mut VaList,
) -> c_int {
    if size <= 0 {
        return -1;
    }
    // SAFETY: the contract is that of `vsnprintf`.
    let length = unsafe { vsnprintf(buffer, size as usize, format, list) };
    if (length as isize) < size { length } else { -1 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn jio_vfprintf(file: *mut libc::FILE, format: *const c_char, list: *mut VaList) -> c_int {
    // SAFETY: the contract is that of `vfprintf`.
    unsafe { vfprintf(file, format, list) }
}

variadic!(
    #[unsafe(no_mangle)]
    jio_snprintf,
    3,
    jio_vsnprintf
);
variadic!(
    #[unsafe(no_mangle)]
    jio_fprintf,
    2,
    jio_vfprintf
);
